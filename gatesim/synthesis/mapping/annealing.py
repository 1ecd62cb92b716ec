"""Simulated annealing on a cover.

A move gives one signal another of its neurons, or makes all of a signal's readers do without it.
Signals come into the cover when they gain a reader, and leave it when they lose their last. Only
what a neuron reads matters here, so a neuron is just its sources.
"""

import math
from collections.abc import Sequence
from itertools import compress
from random import Random

from gatesim.model.clock import Clock
from gatesim.synthesis.mapping.catalogue import MOST_ADDED, NEVER, WIRE_COST, Catalogue, Shortlist
from gatesim.synthesis.mapping.choices import Sources
from gatesim.synthesis.network import Network

_HOTTEST, _COLDEST = 0.25, 0.05  # In neurons. At the first, 1 in 55 moves that add one is taken.
_SWEEPS_PER_SHORTLIST = 4
_SWITCHES = 4  # For each signal in each sweep. Most are turned down before they cost any time.
_MOST_READERS = 12  # There is next to no chance that more could all do without a signal.
_SEARCHED = 24  # Of a signal's shortlist. Searching all of it gives covers of the same size.
_COMPARED = 3  # Neurons that are looked at after the first that would do.
_NOISE = 0.3  # Added to the cost of a choice, so that near ties go either way.


class Annealer:
    """A cover that changes in place, and stays within `depth`. The lists are by signal."""

    def __init__(self, cover: Network, earliest: Sequence[int], depth: int) -> None:
        self._earliest, self._limit, self._inputs = earliest, depth, cover.inputs
        signals, depths = range(len(earliest)), cover.depths()
        self._chosen: list[Sources] = [() for _ in signals]
        for signal, neuron in cover.neurons.items():
            self._chosen[signal] = neuron.sources()
        self._depths = [depths.get(signal, 0) for signal in signals]
        """More than that of each source, which rules out loops."""
        self._uses = [int(signal <= cover.inputs) for signal in signals]
        """Its readers in the cover, and 1 more for a port."""
        self._add(tuple(cover.shown()))
        self._freed: list[int] = []
        self._shortlist = Shortlist([], [])
        self._random = Random(len(cover.neurons)).random

    def run(self, catalogue: Catalogue, sweeps: int, clock: Clock) -> dict[int, Sources]:
        """The sources of each signal of a small cover."""
        for sweep in range(sweeps):
            clock.tick()
            if sweep % _SWEEPS_PER_SHORTLIST == 0:
                self._freed = [0] * len(self._uses)
                for signal in self._present():
                    self._freed[signal] = self._needed_only_by(signal)
                self._shortlist = catalogue.shortlist(self._uses, self._freed)
            self._sweep(_HOTTEST + (_COLDEST - _HOTTEST) * sweep / (sweeps - 1))
        return {signal: self._chosen[signal] for signal in self._present()}

    def _present(self) -> list[int]:
        return [*compress(range(len(self._uses)), self._uses)][self._inputs + 1 :]

    def _needed_only_by(self, signal: int) -> int:
        lost: dict[int, int] = {}
        gone = [signal]
        for reader in gone:
            for source in self._chosen[reader]:
                lost[source] = lost.get(source, 0) + 1
                if lost[source] == self._uses[source]:
                    gone.append(source)
            if len(gone) > MOST_ADDED:
                break
        return len(gone) - 1

    def _sweep(self, temperature: float) -> None:
        uses, chosen, depths = self._uses, self._chosen, self._depths
        order, readers = self._scheduled()
        for signal in order:
            if not uses[signal]:
                continue
            self._switch(signal, temperature)
            if uses[signal] <= _MOST_READERS:
                still = [r for r in readers[signal] if uses[r] and signal in chosen[r]]
                if len(still) == uses[signal]:
                    self._evict(signal, still, temperature)
            depths[signal] = 1 + max(map(depths.__getitem__, chosen[signal]))

    def _scheduled(self) -> tuple[list[int], dict[int, list[int]]]:
        """The signals in a random order, each after its sources; and the readers of each.

        Each is made as late as it may be, and in its turn becomes as early as it can be. So it has
        all the slack there is when it moves.
        """
        depths = self._depths
        order = sorted(self._present(), key=depths.__getitem__, reverse=True)
        readers: dict[int, list[int]] = {signal: [] for signal in order}
        turns: dict[int, float] = {}
        for signal in order:
            if later := readers[signal]:
                due = min(map(depths.__getitem__, later)) - 1
                turn = min(map(turns.__getitem__, later)) - 1
            else:
                due = turn = self._limit
            turns[signal] = turn - (turn - depths[signal]) * self._random()
            depths[signal] = due
            for source in self._chosen[signal]:
                if source > self._inputs:
                    readers[source].append(signal)
        return sorted(order, key=turns.__getitem__), readers

    def _allowance(self, temperature: float) -> float:
        """How much worse the next move may make the cover (Metropolis's rule)."""
        return -temperature * math.log(1 - self._random())

    def _switch(self, signal: int, temperature: float) -> None:
        uses, prices, neurons = self._uses, self._shortlist.prices, self._shortlist.neurons[signal]
        for _ in range(min(_SWITCHES, len(neurons) - 1)):
            old, new = self._chosen[signal], neurons[int(self._random() * len(neurons))]
            if new == old:
                continue
            allowance, price = self._allowance(temperature), 0.0
            for source in new:
                if not uses[source]:
                    price += prices[source]
            if price > allowance + self._freed[signal]:
                continue
            if not self._plan(new, self._depths[signal], set()):
                continue
            if self._add(new) - self._remove(old) <= allowance:
                self._chosen[signal] = new
            else:
                self._add(old)
                self._remove(new)

    def _evict(self, signal: int, readers: Sequence[int], temperature: float) -> None:
        chosen, depths = self._chosen, self._depths
        depth, depths[signal] = depths[signal], NEVER
        news, planned = [], set[int]()
        for reader in readers:
            new = self._cheapest(reader, depths[reader], planned, without=signal)
            if not (new and self._plan(new, depths[reader], planned)):
                break
            news.append(new)
        depths[signal] = depth
        if len(news) == len(readers):
            olds = [chosen[reader] for reader in readers]
            if self._replace(readers, news) > self._allowance(temperature):
                self._replace(readers, olds)

    def _replace(self, signals: Sequence[int], neurons: Sequence[Sources]) -> float:
        """Give signals of the cover these neurons, all at once. Gives the rise in cost."""
        change = 0.0
        for signal, new in zip(signals, neurons, strict=True):
            old, self._chosen[signal] = self._chosen[signal], new
            if self._uses[signal]:
                change += self._add(new) - self._remove(old)
        return change

    def _add(self, neuron: Sources) -> float:
        """Count a neuron into the cover, with all that it needs. Gives their cost."""
        uses, added, cost = self._uses, [neuron], 0.0
        for sources in added:
            cost += 1 + WIRE_COST * len(sources)
            for source in sources:
                if not uses[source]:
                    added.append(self._chosen[source])
                uses[source] += 1
        return cost

    def _remove(self, neuron: Sources) -> float:
        """The inverse of `_add`."""
        uses, removed, cost = self._uses, [neuron], 0.0
        for sources in removed:
            cost += 1 + WIRE_COST * len(sources)
            for source in sources:
                uses[source] -= 1
                if not uses[source]:
                    removed.append(self._chosen[source])
        return cost

    def _cheapest(self, signal: int, due: int, planned: set[int], without: int = -1) -> Sources:
        """The signal's neuron that seems to add least to the cover, and can be on time; or ()."""
        uses, depths, earliest = self._uses, self._depths, self._earliest
        prices, neurons = self._shortlist
        best: Sources = ()
        least, compared = float(MOST_ADDED), 0
        for sources in neurons[signal][:_SEARCHED]:
            if without in sources:
                continue
            if best and (compared := compared + 1) > _COMPARED:
                break
            cost = WIRE_COST * len(sources)
            for source in sources:
                if uses[source] or source in planned:
                    if depths[source] >= due:
                        break
                elif earliest[source] >= due or (cost := cost + prices[source]) >= least:
                    break
            else:
                if (cost := cost + _NOISE * self._random()) < least:
                    best, least = sources, cost
        return best

    def _plan(self, neuron: Sources, due: int, planned: set[int]) -> bool:
        """Choose neurons for all that `neuron` needs and the cover lacks, if they can be on time.

        Their signals join `planned`. This is at most MOST_ADDED calls deep.
        """
        uses, depths = self._uses, self._depths
        for source in neuron:
            if not uses[source] and source not in planned:
                planned.add(source)
                depths[source] = NEVER
                if len(planned) > MOST_ADDED or self._earliest[source] >= due:
                    return False
                needed = self._chosen[source] = self._cheapest(source, due - 1, planned)
                if not (needed and self._plan(needed, due - 1, planned)):
                    return False
                depths[source] = 1 + max(map(depths.__getitem__, needed))
            if depths[source] >= due:
                return False
        return True
