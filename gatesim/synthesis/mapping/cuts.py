"""The first choices: each gate as a neuron over the leaves of a cut.

Priority cuts and area flow are from Mishchenko, Cho, Chatterjee and Brayton, "Combinational and
sequential mapping with priority cuts" (2007). Keeping the cuts that are threshold functions follows
Neutzling, Matos, Reis, Ribas and Mishchenko (2015).
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gatesim.engine.boolean.program import is_inverted, literal_of, variable_of
from gatesim.engine.rows import packed, unpacked
from gatesim.model.clock import Clock
from gatesim.synthesis.identify import Identifier
from gatesim.synthesis.mapping.choices import Choices, Sources
from gatesim.synthesis.mapping.merging import collapsed, offer_absorbed
from gatesim.synthesis.mapping.union import Gate, Union
from gatesim.synthesis.network import Threshold

_KEPT = 2  # Cuts of each width. The narrow ones matter too, since only they leave room to grow.
_TRIED = 6
_MOST_CUTS = 24
_ANY_FUNCTION = 3  # A cut this narrow may be no neuron, yet be part of a wider one that is.


class Cut(NamedTuple):
    """A signal as a function of `leaves`, which are in rising order."""

    members: frozenset[int]
    leaves: Sources
    table: int


class Cuts:
    """Offers neurons for every gate of a union. With `timed`, early ones as well as cheap ones."""

    def __init__(self, choices: Choices, union: Union, width: int, timed: bool, clock: Clock):
        self.first: dict[int, Threshold] = {}
        """For each signal, a cheap neuron that reads only signals before it."""
        self.others: dict[tuple[int, Sources], int] = {}
        """The tables of the narrow cuts that are no neuron, by signal and leaves."""
        self._choices, self._readers, self._timed = choices, union.readers, timed
        self._width = int(min(width, choices.limits.fanin))
        self._identify = Identifier(choices.limits)
        signals = range(len(choices.neurons))
        self._cuts = [[Cut(frozenset([signal]), (signal,), 0b10)] for signal in signals]
        self._cheapest: dict[int, Threshold] = {}
        self._flows = [0.0 for _ in signals]  # Its share of the neurons behind it, for one reader.
        self._fastest: dict[int, Threshold] = {}
        self._depths = [0 for _ in signals]
        last = {variable_of(literal): gate for gate in union.gates for literal in gate}
        for gate in union.gates:
            clock.tick()
            self._add(gate)
            for signal in map(variable_of, gate):
                if last[signal] is gate:
                    self._cuts[signal].clear()

    def _add(self, gate: Gate) -> None:
        signal, found = variable_of(gate.result), []
        cuts = self._cuts[signal]
        known = {cut.members for cut in cuts}
        for cut, over_leaves in self._best_cuts(gate):
            if cut.members not in known:
                cuts.append(cut)
            if over_leaves:
                found.append(over_leaves.reading([*map(literal_of, (0, *cut.leaves))]))
                self._choices.add(signal, found[-1])
            else:
                self.others[signal, cut.leaves] = cut.table
        if len(cuts) > _MOST_CUTS:
            itself, *rest = cuts
            cuts[:] = (
                itself,
                *sorted(rest, key=lambda cut: self._flow(cut.leaves))[: _MOST_CUTS - 1],
            )
        cheap = min(found, key=lambda neuron: self._flow(neuron.weights))
        cheap = offer_absorbed(self._choices, signal, cheap, self._cheapest, self._readers)
        flow = (1 + self._flow(cheap.weights)) / max(1, self._readers[signal])
        if signal not in self.first or flow < self._flows[signal]:
            self._cheapest[signal], self._flows[signal] = cheap, flow
        self.first.setdefault(signal, cheap)
        if self._timed:
            self._hasten(signal, [cheap, *found])

    def _best_cuts(self, gate: Gate) -> Iterator[tuple[Cut, Threshold | None]]:
        """The best few of each width. Tables are made only for those that rank well."""
        signal, rights = variable_of(gate.result), self._cuts[variable_of(gate.right)]
        by_width: list[dict[frozenset[int], tuple[Cut, Cut]]] = [{} for _ in range(self._width + 1)]
        for left in self._cuts[variable_of(gate.left)]:
            for right in rights:
                if len(members := left.members | right.members) <= self._width:
                    by_width[len(members)].setdefault(members, (left, right))
        for width, pairs in enumerate(by_width):
            cheap = sorted((members for members in pairs if signal not in members), key=self._flow)
            rankings = [(cheap, _KEPT if width > _ANY_FUNCTION else len(cheap))]
            if self._timed:
                rankings.append((sorted(cheap, key=self._depth), 1))
            neurons: dict[frozenset[int], Threshold | None] = {}
            for ranking, wanted in rankings:
                for members in ranking[: _TRIED if width > 2 else None]:  # The gate's own must be.
                    if members not in neurons:
                        cut = _joined(gate, members, *pairs[members])
                        neuron = neurons[members] = self._identify(cut.table, width)
                        if neuron or width <= _ANY_FUNCTION:
                            yield cut, neuron
                    wanted -= bool(neurons[members])
                    if not wanted:
                        break

    def _hasten(self, signal: int, neurons: list[Threshold]) -> None:
        """Find the earliest neuron. By taking in its latest sources it can outgrow any cut."""
        for neuron in [neuron for neuron in neurons if len(neuron.weights) <= 4]:
            last = self._depth(neuron.weights)
            late = [source for source in neuron.weights if self._depths[source] == last]
            merged = neuron if last and len(late) <= 2 else None
            for source in late:
                if merged and source in merged.weights:
                    merged = collapsed(merged, source, self._fastest[source])
            if merged and self._choices.offer(signal, merged):
                neurons.append(merged)
        if signal in self._fastest:
            neurons.append(self._fastest[signal])
        best = min(
            neurons, key=lambda n: (self._depth(n.weights), sum(map(abs, n.weights.values())))
        )
        self._fastest[signal], self._depths[signal] = best, 1 + self._depth(best.weights)

    def _flow(self, leaves: Collection[int]) -> float:
        return sum(map(self._flows.__getitem__, leaves)) + len(leaves) / 50

    def _depth(self, leaves: Collection[int]) -> int:
        return max(map(self._depths.__getitem__, leaves), default=0)


def _joined(gate: Gate, members: frozenset[int], left: Cut, right: Cut) -> Cut:
    leaves = tuple(sorted(members))
    table = _widened(left.table, is_inverted(gate.left), *map(left.members.__contains__, leaves))
    table &= _widened(
        right.table, is_inverted(gate.right), *map(right.members.__contains__, leaves)
    )
    if is_inverted(gate.result):
        table ^= (1 << 2 ** len(leaves)) - 1
    return Cut(members, leaves, table)


@lru_cache(maxsize=1 << 17)
def _widened(table: int, inverted: bool, *present: bool) -> int:
    """A table, perhaps inverted, over more inputs. `present` marks those that it had."""
    high = unpacked(table, 1 << sum(present)).reshape([1 + had for had in present])
    return packed(np.broadcast_to(high ^ inverted, [2] * len(present)).ravel())
