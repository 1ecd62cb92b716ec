"""Simulated annealing on a cover, compiled by numba.

A move gives one signal another of its neurons, or makes all of a signal's readers do without it.
Signals come into the cover when they gain a reader, and leave it when they lose their last.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.jit import compiled
from gatesim.model.clock import Clock

Ints = NDArray[np.int32]

WIRE_COST = 0.02
"""As a share of a neuron. Of two covers of one size, the narrower has more room for merging."""

_NEVER = 1 << 28
_MOST_ADDED = 24  # Signals that one move may bring in.
_MOST_READERS = 32  # A signal that has more is never evicted.
_SWITCHES = 2  # For each signal in each sweep.
_NOISE = 0.3  # Added to the cost of a choice, so that near ties go either way.
_SWEEPS_PER_PRICING = 8

SIGNAL = np.dtype(
    [
        (
            "first",
            np.int32,
        ),  # Its neurons are numbered from `first` up to `end`. An input has none.
        ("end", np.int32),
        ("chosen", np.int32),
        ("uses", np.int32),  # Its readers in the cover, and 1 more for a port.
        ("earliest", np.int32),  # The least depth that any cover gives it.
        ("depth", np.int32),  # More than that of each source, which rules out loops.
        ("due", np.int32),
        ("readers", np.int32),  # How many it had at the start of the sweep.
        ("planned", np.int64),  # The last move that planned to bring it in.
        ("price", np.float64),  # About how many signals it would bring in.
        ("turn", np.float64),
    ],
    align=True,
)


class Search(NamedTuple):
    signals: NDArray[Any]
    """Of SIGNAL."""
    starts: Ints
    sources: Ints
    """Neuron n reads `sources[starts[n] : starts[n + 1]]`."""
    stack: Ints
    """Scratch space, with room for every signal."""


def anneal(
    search: Search, shown: Iterable[int], depth: int, temperatures: Iterable[float], clock: Clock
) -> None:
    """Improve the `chosen` neurons of a cover within `depth`, with a sweep a temperature."""
    signals = search.signals
    signals["uses"], signals["price"] = signals["first"] == signals["end"], _MOST_ADDED
    _start(search, np.array(sorted(shown), np.int32))
    order = np.empty(len(signals), np.int32)
    readers = np.empty((len(signals), _MOST_READERS), np.int32)
    moved = np.empty((3, _MOST_READERS), np.int32)
    moves = 0
    for sweep, temperature in enumerate(temperatures):
        clock.tick()
        if sweep % _SWEEPS_PER_PRICING == 0:
            _update_prices(search)
        present = order[: _readers_first(search, order, readers)]
        _schedule(search, present, depth)
        present = present[np.argsort(signals["turn"][present], kind="stable")]
        moves = _sweep(search, present, readers, moved, temperature, moves)


@compiled
def find_earliest(search: Search) -> None:
    signals = search.signals
    for signal in signals:
        signal.earliest = _NEVER * (signal.first < signal.end)
    changed = True
    while changed:
        changed = False
        for signal in signals:
            for neuron in range(signal.first, signal.end):
                depth = 1
                for source in _sources(search, neuron):
                    depth = max(depth, signals[source].earliest + 1)
                if depth < signal.earliest:
                    signal.earliest, changed = depth, True


@compiled
def _sources(search: Search, neuron: int) -> Ints:
    return search.sources[search.starts[neuron] : search.starts[neuron + 1]]


@compiled
def _start(search: Search, shown: Ints) -> None:
    np.random.seed(len(search.sources))
    for number in shown:
        signal = search.signals[number]
        signal.uses += 1
        if signal.uses == 1:
            _count_uses(search, signal.chosen, True)


@compiled
def _update_prices(search: Search) -> None:
    for signal in search.signals:
        least = 1.0 if signal.uses else float(_MOST_ADDED)
        for neuron in range(signal.first, signal.end):
            if least == 1:
                break
            price = 1.0
            for number in _sources(search, neuron):
                source = search.signals[number]
                price += 0 if source.uses else source.price
            least = min(least, price)
        signal.price = least


@compiled
def _readers_first(search: Search, order: Ints, readers: Ints) -> int:
    """List each signal's readers, and put the cover's neurons in `order`. Gives their number."""
    signals = search.signals
    for signal in signals:
        signal.readers = 0
    for number in range(len(signals)):
        if signals[number].uses and signals[number].first < signals[number].end:
            for source in _sources(search, signals[number].chosen):
                readers[source, signals[source].readers % _MOST_READERS] = number
                signals[source].readers += 1
    done = size = 0
    for number in range(len(signals)):
        signal = signals[number]
        signal.due = signal.readers  # Counts down as they are listed.
        if signal.uses and not signal.readers and signal.first < signal.end:
            order[size] = number
            size += 1
    while done < size:
        for number in _sources(search, signals[order[done]].chosen):
            signal = signals[number]
            signal.due -= 1
            if not signal.due and signal.first < signal.end:
                order[size] = number
                size += 1
        done += 1
    return size


@compiled
def _schedule(search: Search, readers_first: Ints, depth: int) -> None:
    """Make each signal as late as it may be, and draw its turn, which comes after its sources'.

    In its turn it becomes as early as it can be. So each has all the slack there is when it moves.
    """
    signals = search.signals
    for number in readers_first[::-1]:
        signal = signals[number]
        signal.depth, signal.due, signal.turn = _arrival(search, signal.chosen), depth, depth
    for number in readers_first:
        signal = signals[number]
        signal.turn -= (signal.turn - signal.depth) * np.random.random()
        signal.depth = signal.due
        for source in _sources(search, signal.chosen):
            signals[source].due = min(signals[source].due, signal.due - 1)
            signals[source].turn = min(signals[source].turn, signal.turn - 1)


@compiled
def _arrival(search: Search, neuron: int) -> int:
    depth = 1
    for source in _sources(search, neuron):
        depth = max(depth, search.signals[source].depth + 1)
    return depth


@compiled
def _sweep(
    search: Search, present: Ints, readers: Ints, moved: Ints, temperature: float, moves: int
) -> int:
    """Give each signal its turn. `moves` numbers the attempts, and the new count is returned."""
    signals = search.signals
    movers, before, after = moved[0], moved[1], moved[2]
    for number in present:
        signal = signals[number]
        for attempt in range(_SWITCHES + 1):
            evict = attempt == _SWITCHES
            count = signal.readers if evict else 1
            if not signal.uses or (evict and not signal.uses == count <= _MOST_READERS):
                break
            depth, change, done = signal.depth, 0.0, 0
            signal.depth = _NEVER if evict else depth
            while done < count:
                moves += 1
                movers[done] = readers[number, done] if evict else number
                mover = signals[movers[done]]
                if evict:
                    neuron = _cheapest(search, mover, mover.depth, moves)
                else:
                    neuron = mover.first + int((mover.end - mover.first) * np.random.random())
                if not (mover.uses and neuron >= 0 and _plan(search, movers[done], neuron, moves)):
                    break
                before[done], after[done], mover.chosen = mover.chosen, neuron, neuron
                change += _count_uses(search, after[done], True)
                done += 1
            signal.depth = depth
            if done == count:
                for old in before[:done]:
                    change -= _count_uses(search, old, False)
                if change <= 0 or np.random.random() < np.exp(-change / temperature):
                    continue
                for old in before[:done]:
                    _count_uses(search, old, True)
            for place in range(done):
                signals[movers[place]].chosen = before[place]
            for new in after[:done]:
                _count_uses(search, new, False)
        if signal.uses:
            signal.depth = _arrival(search, signal.chosen)
    return moves


@compiled
def _count_uses(search: Search, neuron: int, adding: bool) -> float:
    """Add a neuron to the cover or take it out, with all that only it needs. Gives their cost."""
    stack, size, cost = search.stack, 1, 0.0
    stack[0] = neuron
    while size:
        size -= 1
        sources = _sources(search, stack[size])
        cost += 1 + WIRE_COST * len(sources)
        for number in sources:
            source = search.signals[number]
            source.uses += 1 if adding else -1
            if source.uses == adding:
                stack[size] = source.chosen
                size += 1
    return cost


@compiled
def _cheapest(search: Search, signal: Any, due: int, move: int) -> int:
    """The signal's neuron that seems to add least to the cover, and can be on time; or -1."""
    best, least = -1, float(_MOST_ADDED)
    for neuron in range(signal.first, signal.end):
        cost = 0.0
        for number in _sources(search, neuron):
            source = search.signals[number]
            if source.uses or source.planned == move:
                cost += WIRE_COST if source.depth < due else np.inf
            else:
                cost += WIRE_COST + source.price if source.earliest < due else np.inf
            if cost >= least:
                break
        if cost < least:
            cost += _NOISE * np.random.random()
        if cost < least:
            best, least = neuron, cost
    return best


@compiled
def _plan(search: Search, mover: int, neuron: int, move: int) -> bool:
    """Choose neurons for all that `neuron` needs and the cover lacks, if they can be on time."""
    signals, stack, size, added = search.signals, search.stack, 1, 0
    stack[0], signals[mover].due = mover, signals[mover].depth
    while size:
        signal = signals[stack[size - 1]]
        arrival, missing = 1, -1
        for number in _sources(search, signal.chosen if size > 1 else neuron):
            source = signals[number]
            if source.uses or source.planned == move:
                arrival = max(arrival, source.depth + 1)
            else:
                arrival, missing = max(arrival, source.earliest + 1), number
        if arrival > signal.due or added > _MOST_ADDED:
            return False
        if missing < 0:
            size -= 1
            if size:
                signal.depth = arrival
            continue
        source = signals[missing]
        source.planned, source.depth, source.due = move, _NEVER, signal.due - 1
        source.chosen = _cheapest(search, source, source.due, move)
        if source.chosen < 0:
            return False
        stack[size] = missing
        size, added = size + 1, added + 1
    return True
