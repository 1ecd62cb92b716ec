"""Covering an AND graph with neurons.

Priority cuts, area flow and exact area are from Mishchenko, Cho, Chatterjee and Brayton,
"Combinational and sequential mapping with priority cuts" (2007). Keeping the cuts that are
threshold functions follows Neutzling, Matos, Reis, Ribas and Mishchenko (2015).
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gatesim.engine.boolean.program import Program
from gatesim.engine.rows import packed, unpacked
from gatesim.model.progress import Progress
from gatesim.synthesis.identify import Identifier
from gatesim.synthesis.network import Bounds, Network, Threshold, swept

_WIDEST_CUT = 8
_KEPT = 2  # Cuts of each width. The narrow ones matter too, since only they leave room to grow.
_TRIED = 6
_ANY_FUNCTION = 3  # A cut this narrow may be no neuron, yet be part of a wider one that is.
_REACH = 120  # How far exact area looks. Long chains would otherwise cost quadratic time.


class Cut(NamedTuple):
    """A gate as a function of `leaves`, which are in rising order."""

    members: frozenset[int]
    leaves: tuple[int, ...]
    table: int
    neuron: Threshold | None


def mapped(
    graph: Program, bounds: Bounds, shallow: bool, identify: Identifier, progress: Progress
) -> Network:
    """Few neurons that compute a program of AND gates; with `shallow`, at the least depth."""
    cover = _Cover(graph, shallow)
    cover.enumerate(int(min(bounds.fanin, _WIDEST_CUT)), identify, progress)
    for _ in range(3):
        cover.count_uses()
        cover.choose_by_flow()
    for _ in range(2):
        cover.count_uses()
        cover.choose_by_area()
    return swept(graph.inputs, cover.neurons(), graph.outputs)


class _Cover:
    """Each list is by variable."""

    def __init__(self, graph: Program, shallow: bool) -> None:
        self.graph, self.shallow = graph, shallow
        size = graph.first_gate + len(graph.gates)
        self.gates = range(graph.first_gate, size)
        self.choices: list[list[Cut]] = [[] for _ in range(size)]
        self.chosen: list[tuple[int, ...]] = [()] * size
        self.level = [0] * size
        self.latest = [math.inf] * size
        self.flow = [0.0] * size  # A signal's share of the neurons behind it, for one reader.
        self.uses = [0] * size
        for literal in (*graph.outputs, *(x for gate in graph.gates for x in gate[1:3])):
            self.uses[literal >> 1] += 1
        self.expected_uses = [float(max(uses, 1)) for uses in self.uses]

    def enumerate(self, width: int, identify: Identifier, progress: Progress) -> None:
        cuts = {signal: [_itself(signal)] for signal in range(1, self.gates.start)}
        unread = self.uses.copy()
        for signal, (_, a, b, _) in enumerate(self.graph.gates, self.gates.start):
            if signal % 256 == 0:
                progress(signal - self.gates.start, len(self.gates))
            by_width: list[dict[frozenset[int], tuple[Cut, Cut]]] = [{} for _ in range(width + 1)]
            for left in cuts[a >> 1]:
                for right in cuts[b >> 1]:
                    if len(members := left.members | right.members) <= width:
                        by_width[len(members)].setdefault(members, (left, right))
            found: list[Cut] = []
            for pairs in filter(None, by_width):
                found += self._best_cuts(pairs, a & 1, b & 1, identify)
            cuts[signal] = [_itself(signal), *found]
            self.choices[signal] = [cut for cut in found if cut.neuron]
            self._choose(signal, min((c.leaves for c in self.choices[signal]), key=self._rank))
            for source in (a >> 1, b >> 1):
                unread[source] -= 1
                if not unread[source]:
                    del cuts[source]

    def count_uses(self) -> None:
        """Count the readers of each signal in the present cover, and find how late it may be."""
        uses = self.uses = [0] * len(self.uses)
        latest = self.latest = [math.inf] * len(uses)
        depth = max((self.level[literal >> 1] for literal in self.graph.outputs), default=0)
        for literal in self.graph.outputs:
            uses[literal >> 1] += 1
            latest[literal >> 1] = depth if self.shallow else math.inf
        for signal in reversed(self.gates):
            for leaf in self.chosen[signal] if uses[signal] else ():
                uses[leaf] += 1
                latest[leaf] = min(latest[leaf], latest[signal] - 1)
        self.expected_uses = [
            max(1, (old + 2 * new) / 3) for old, new in zip(self.expected_uses, uses, strict=True)
        ]

    def choose_by_flow(self) -> None:
        for signal in self.gates:
            self._choose(signal, min(self._in_time(signal), key=self._flow_of))

    def choose_by_area(self) -> None:
        """Give each neuron in turn the cut that adds fewest neurons to the rest of the cover."""
        for signal in self.gates:
            best = self.chosen[signal]
            if not self.uses[signal]:
                best = min(self._in_time(signal), key=self._flow_of)
            elif self._is_local(best):
                self._use(best, -1)
                best = min(self._in_time(signal), key=self._area_of)
                self._use(best, 1)
            self._choose(signal, best)

    def neurons(self) -> Iterator[tuple[int, Threshold]]:
        for signal in filter(self.uses.__getitem__, self.gates):
            cut = next(cut for cut in self.choices[signal] if cut.leaves == self.chosen[signal])
            assert cut.neuron
            yield signal, cut.neuron.reading([0, *(2 * leaf for leaf in cut.leaves)])

    def _best_cuts(
        self,
        pairs: dict[frozenset[int], tuple[Cut, Cut]],
        flip_a: int,
        flip_b: int,
        identify: Identifier,
    ) -> list[Cut]:
        """The best few of the cuts of one width. Tables are made only for those that rank well."""
        found = []
        tried = _TRIED if len(next(iter(pairs))) > 2 else None  # The gate's own two must be there.
        for members in sorted(pairs, key=self._rank)[:tried]:
            left, right = pairs[members]
            leaves = tuple(sorted(members))
            table = _widened(left.table, flip_a, *map(left.members.__contains__, leaves))
            table &= _widened(right.table, flip_b, *map(right.members.__contains__, leaves))
            neuron = identify(table, len(leaves))
            if neuron or len(leaves) <= _ANY_FUNCTION:
                found.append(Cut(members, leaves, table, neuron))
                if len(found) >= _KEPT and len(leaves) > _ANY_FUNCTION:
                    break
        return found

    def _rank(self, leaves: tuple[int, ...] | frozenset[int]) -> float:
        flow = sum(map(self.flow.__getitem__, leaves))
        return flow + 1e6 * max(map(self.level.__getitem__, leaves)) if self.shallow else flow

    def _flow_of(self, leaves: tuple[int, ...]) -> float:
        return sum(map(self.flow.__getitem__, leaves))

    def _in_time(self, signal: int) -> list[tuple[int, ...]]:
        latest, level = self.latest[signal], self.level.__getitem__
        if latest == math.inf:
            return [cut.leaves for cut in self.choices[signal]]
        return [cut.leaves for cut in self.choices[signal] if max(map(level, cut.leaves)) < latest]

    def _choose(self, signal: int, leaves: tuple[int, ...]) -> None:
        self.chosen[signal] = leaves
        self.level[signal] = 1 + max(map(self.level.__getitem__, leaves))
        self.flow[signal] = (1 + self._flow_of(leaves)) / self.expected_uses[signal]

    def _use(self, leaves: tuple[int, ...], change: int) -> None:
        """Add or remove a reader of the leaves, and of whatever that brings in or frees."""
        pending = list(leaves)
        for leaf in pending:
            self.uses[leaf] += change
            if self.uses[leaf] == (change > 0):
                pending += self.chosen[leaf]

    def _is_local(self, leaves: tuple[int, ...]) -> bool:
        """Whether few neurons hang on these leaves alone."""
        pending, lost = list(leaves), dict[int, int]()
        for leaf in pending:
            lost[leaf] = lost.get(leaf, 0) + 1
            if lost[leaf] == self.uses[leaf]:
                pending += self.chosen[leaf]
                if len(pending) > _REACH:
                    return False
        return True

    def _area_of(self, leaves: tuple[int, ...]) -> float:
        """How many neurons the leaves would bring into the cover."""
        pending, added = list(leaves), set()
        for leaf in pending:
            if not self.uses[leaf] and self.chosen[leaf] and leaf not in added:
                added.add(leaf)
                pending += self.chosen[leaf]
                if len(added) > _REACH:
                    break
        return len(added)


def _itself(signal: int) -> Cut:
    return Cut(frozenset([signal]), (signal,), 0b10, None)


@lru_cache(maxsize=1 << 17)
def _widened(table: int, flip: int, *present: bool) -> int:
    """A table, inverted if `flip`, over more inputs. `present` marks those that it had."""
    levels = unpacked(table, 1 << sum(present)).reshape([1 + had for had in present])
    return packed(np.broadcast_to(levels ^ bool(flip), [2] * len(present)).ravel())
