"""The first choices: each gate as a neuron over the leaves of a cut.

Priority cuts and area flow are from Mishchenko, Cho, Chatterjee and Brayton, "Combinational and
sequential mapping with priority cuts" (2007). Keeping the cuts that are threshold functions follows
Neutzling, Matos, Reis, Ribas and Mishchenko (2015).
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from gatesim.engine.boolean.program import is_inverted, variable_of
from gatesim.model.clock import Clock
from gatesim.synthesis.identify import Identifier, all_rows
from gatesim.synthesis.mapping.choices import Choices, Sources
from gatesim.synthesis.mapping.merging import collapsed, offer_absorbed
from gatesim.synthesis.mapping.union import Gate, Union
from gatesim.synthesis.network import Threshold

_KEPT = 2  # Cuts of each width. The narrow ones matter too, since only they leave room to grow.
_TRIED = 4  # Of each width, to find those.
_MOST_CUTS = 16  # For each signal. With 24, the results are no smaller.
_ANY_FUNCTION = 3  # A cut this narrow may be no neuron, yet be part of a wider one that is.


class Cut(NamedTuple):
    """A signal as a function of `leaves`, which are in rising order."""

    members: frozenset[int]
    leaves: Sources
    table: int
    is_neuron: bool = True


class _Operand(NamedTuple):
    """A cut of a gate's operand, and whether the operand is high on just one of its rows."""

    cut: Cut
    members: frozenset[int]
    is_and: bool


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
        for cut, over_leaves in self._best_cuts(gate):
            cuts.append(cut)
            if over_leaves:
                found.append(over_leaves.renumbered((0, *cut.leaves)))
                self._choices.add(signal, found[-1])
            else:
                self.others[signal, cut.leaves] = cut.table
        if len(cuts) > _MOST_CUTS:
            itself, *rest = cuts
            cuts[:] = (
                itself,
                *sorted(rest, key=lambda cut: self._flow(cut.leaves))[: _MOST_CUTS - 1],
            )
        if not found:
            return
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
        is_neuron = {cut.members: cut.is_neuron for cut in self._cuts[variable_of(gate.result)]}
        for width, pairs in sorted(self._pairs(gate).items()):
            cheap = sorted(pairs, key=self._flow)
            rankings = [(cheap[:_TRIED], _KEPT) if width > _ANY_FUNCTION else (cheap, len(cheap))]
            if self._timed and width > _ANY_FUNCTION and len(cheap) > _KEPT:
                rankings.append((sorted(cheap, key=self._depth)[:_TRIED], 1))
            for ranking, wanted in rankings:
                for members in ranking:
                    if members not in is_neuron:
                        leaves = tuple(sorted(members))
                        table = _joined(gate, leaves, *pairs[members])
                        neuron = self._identify(table, width)
                        is_neuron[members] = neuron is not None
                        if neuron or width <= _ANY_FUNCTION:
                            yield Cut(members, leaves, table, neuron is not None), neuron
                    wanted -= is_neuron[members]
                    if not wanted:
                        break

    def _pairs(self, gate: Gate) -> dict[int, dict[frozenset[int], tuple[Cut, Cut]]]:
        """By width and then by their leaves, pairs of the operands' cuts that might make a cut.

        The AND of two functions of separate leaves is a neuron only if both are neurons, and one
        is itself an AND.
        """
        signal, widest = variable_of(gate.result), self._width
        lefts, rights = (self._operands(literal, signal) for literal in (gate.left, gate.right))
        by_width: dict[int, dict[frozenset[int], tuple[Cut, Cut]]] = defaultdict(dict)
        for left, ours, left_is_and in lefts:
            for right, theirs, right_is_and in rights:
                if ours.isdisjoint(theirs) and (width := len(ours) + len(theirs)) > _ANY_FUNCTION:
                    may_fit = (left_is_and and right.is_neuron) or (right_is_and and left.is_neuron)
                    if width > widest or not may_fit:
                        continue
                if len(members := ours | theirs) <= widest:
                    by_width[len(members)].setdefault(members, (left, right))
        return by_width

    def _operands(self, literal: int, reader: int) -> list[_Operand]:
        found = []
        for cut in self._cuts[variable_of(literal)]:
            if reader not in cut.members:
                high_rows = 2 ** len(cut.leaves) - 1 if is_inverted(literal) else 1
                found.append(_Operand(cut, cut.members, cut.table.bit_count() == high_rows))
        return found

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


def _joined(gate: Gate, leaves: Sources, left: Cut, right: Cut) -> int:
    """The table of the gate's signal."""
    a = _widened(left.table, is_inverted(gate.left), *map(left.members.__contains__, leaves))
    b = _widened(right.table, is_inverted(gate.right), *map(right.members.__contains__, leaves))
    return (a & b) ^ ((1 << 2 ** len(leaves)) - 1) if is_inverted(gate.result) else a & b


@lru_cache(maxsize=1 << 17)
def _widened(table: int, inverted: bool, *present: bool) -> int:
    """A table, perhaps inverted, over up to 8 inputs. `present` marks those that it had.

    A row's number fits in a byte, so `translate` looks up all the rows at once.
    """
    digits = f"{~table % (1 << 256) if inverted else table:0256b}".encode()[::-1]
    return int(_old_rows(present).translate(digits), 2)


@cache
def _old_rows(present: tuple[bool, ...]) -> bytes:
    """For each row, the last first, its number when only the inputs that are present count."""
    rows = all_rows(len(present))[::-1, [*present]] @ 2 ** np.arange(sum(present))[::-1]
    return bytes(rows.tolist())
