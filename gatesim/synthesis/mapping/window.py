"""Rewriting one neuron as a single neuron over the signals around it (resubstitution).

The signals of a window are simulated over all values of its leaves, so that combinations which
cannot occur are free. That is how a full adder's sum comes to read its carry.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from gatesim.model.clock import Clock
from gatesim.solvers.linear_program import Floats
from gatesim.synthesis.identify import all_rows
from gatesim.synthesis.mapping.choices import Choices
from gatesim.synthesis.network import Bounds, Network, Threshold
from gatesim.synthesis.weights import Mask, rounded_neuron

_MOST_READERS = 6  # Of a signal that is to be spared. Allowing more saves nothing.
_ENOUGH_LEAVES, _MOST_LEAVES = 8, 11  # Each leaf doubles the rows. Only need goes past enough.
_MOST_INNER = 20  # Neurons between the leaves and the target.
_MOST_SIGNALS = 48  # Each is a column of the linear program.
_BUSY = 100  # The readers of a signal with more than this are not searched.
_SAMPLED_ROWS = 96  # From which pairs of leaves are flipped, in the quick test for no neuron.

Shape = tuple[tuple[tuple[int, ...], tuple[int, ...], int], ...]
"""For each neuron of a window, the target last: its sources' positions, its weights, its least."""


def offer_rewrites(choices: Choices, cover: Network, depth: float, clock: Clock) -> None:
    """Offer neurons that would let the cover lose a signal, or come nearer to `depth`."""
    rewriter, shown = _Rewriter(cover, choices.limits), cover.shown()
    depths, due = rewriter.depths, cover.dues(max(depth, cover.depth()))

    def can_do_without(reader: int, signal: int) -> bool:
        for sources in choices.neurons[reader]:
            if all(s != signal and s in depths and depths[s] < due[reader] for s in sources):
                return True
        neuron = rewriter.rewrite(reader, due[reader], without=signal)
        return bool(neuron and choices.offer(reader, neuron))

    for signal in cover.neurons:
        clock.tick()
        if signal not in shown and len(readers := rewriter.readers[signal]) <= _MOST_READERS:
            for reader in readers:
                if not can_do_without(reader, signal):
                    break
        critical = 1 < due[signal] <= depths[signal]
        if critical and (earlier := rewriter.rewrite(signal, depths[signal] - 1)):
            choices.offer(signal, earlier)


class _Rewriter:
    def __init__(self, network: Network, bounds: Bounds) -> None:
        self._neurons, self._bounds = network.neurons, bounds
        self.depths = network.depths()
        self.readers: dict[int, list[int]] = {signal: [] for signal in self.depths}
        for signal, neuron in network.neurons.items():
            for source in neuron.weights:
                self.readers[source].append(signal)

    def rewrite(self, target: int, due: float, without: int = 0) -> Threshold | None:
        """A neuron equal to `target`, at a depth of at most `due`, that does not read `without`."""

        def usable(signal: int) -> bool:
            return signal != without and self.depths[signal] < due

        window = self._window(target, usable)
        if window is None:
            return None
        leaves, inner = window
        signals = [*leaves, *inner]
        position = {signal: i for i, signal in enumerate(signals)}.__getitem__
        shape = tuple(
            (tuple(map(position, weights)), tuple(weights.values()), least)
            for weights, least in map(self._neurons.__getitem__, (*inner, target))
        )
        columns = tuple(place for place, signal in enumerate(signals) if usable(signal))
        neuron = _solve(len(leaves), shape, columns, self._bounds)
        return neuron and neuron.renumbered([signals[column] for column in columns])

    def _window(
        self, target: int, usable: Callable[[int], bool]
    ) -> tuple[list[int], list[int]] | None:
        """The leaves, and the neurons that they determine, each after those that it reads."""
        neurons = self._neurons
        leaves = list(neurons[target].weights)
        seen = set(leaves)
        inner: list[int] = []
        while len(inner) < _MOST_INNER and len(leaves) <= 2 * _MOST_LEAVES:
            growth = {s: len(neurons[s].weights.keys() - seen) - 1 for s in leaves if s in neurons}
            forced = [signal for signal in growth if not usable(signal)]
            opened = min(forced or growth, key=growth.__getitem__, default=None)
            if opened is None or not (
                forced or growth[opened] <= max(0, _ENOUGH_LEAVES - len(leaves))
            ):
                break
            leaves.remove(opened)
            leaves += [source for source in neurons[opened].weights if source not in seen]
            seen.update(neurons[opened].weights)
            inner.append(opened)
        if len(leaves) > _MOST_LEAVES:
            return None
        return leaves, self._determined(leaves, inner, target)

    def _determined(self, leaves: list[int], inner: list[int], target: int) -> list[int]:
        known = set(leaves)
        order = list(leaves)
        pending = inner[::-1]
        while pending:
            signal = pending.pop(0)
            if known.issuperset(self._neurons[signal].weights):
                known.add(signal)
                order.append(signal)
            else:
                pending.append(signal)
        for signal in order:
            if len(order) < _MOST_SIGNALS and len(readers := self.readers[signal]) <= _BUSY:
                for reader in readers:
                    fresh = reader not in known and reader != target
                    if fresh and known.issuperset(self._neurons[reader].weights):
                        known.add(reader)
                        order.append(reader)
        return order[len(leaves) :]


@lru_cache(maxsize=1 << 15)
def _solve(leaves: int, shape: Shape, columns: tuple[int, ...], bounds: Bounds) -> Threshold | None:
    values = np.empty((leaves + len(shape), 1 << leaves))
    values[:leaves] = all_rows(leaves).T
    for signal, (sources, weights, least) in enumerate(shape, leaves):
        if max(map(abs, weights), default=0) > 2**40:  # Floats would not add these exactly.
            return None
        values[signal] = np.dot(weights, values.take(sources, axis=0)) >= least
    rows, high = values.take(columns, axis=0).T, values[-1] > 0
    if _has_opposite_steps(rows, high, leaves):
        return None
    return rounded_neuron(rows.astype(np.int8), high, bounds)


def _has_opposite_steps(rows: Floats, high: Mask, leaves: int) -> bool:
    """Whether one change of the columns takes a high row to a low one, and a low row to a high.

    That rules out a neuron, and spares nearly all of the linear programs that would fail. A change
    is known by a hash, so a collision can only lose a rewrite.
    """
    hashes = (rows @ _keys(rows.shape[1])).astype(np.int64)
    starts = np.flatnonzero(high if 2 * high.sum() < len(high) else ~high)
    for flips in (1, 2):
        ends = starts[:, None] ^ _flips(leaves, flips)
        crossing = high[ends] != high[starts, None]
        steps = (hashes[ends] - hashes[starts, None])[crossing]
        # Sorted by size, with the sign in the last bit, opposite steps are neighbours.
        steps = np.sort(2 * np.abs(steps) + (steps > 0))
        if len(steps) and (steps[0] == 0 or (steps[1:] ^ steps[:-1] == 1).any()):
            return True
        starts = starts[crossing.any(axis=1)]
        starts = starts[:: len(starts) // _SAMPLED_ROWS + 1]
    return False


@cache
def _keys(count: int) -> Floats:
    """Scattered whole numbers, small enough that floats add them exactly."""
    return np.array([pow(7, 99 + i, 2**44 - 17) for i in range(count)], float)


@cache
def _flips(inputs: int, count: int) -> NDArray[np.intp]:
    return np.array([sum(1 << i for i in c) for c in combinations(range(inputs), count)], np.intp)
