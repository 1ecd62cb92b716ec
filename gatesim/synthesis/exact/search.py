"""The fewest neurons for a short table, by SAT.

The solver chooses what each neuron outputs on every row, and the sign of each weight, but never a
weight's size. A neuron exists for those choices unless some high rows and as many low rows
balance. The cases of one or two rows a side are ruled out in advance, and the rest as a linear
program comes upon them. So "no such network" holds for weights of any size.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, count, permutations

import numpy as np
from pysat.card import CardEnc

from gatesim.engine.boolean.program import literal_of
from gatesim.model.clock import Clock, OutOfTime
from gatesim.solvers.sat import Solver
from gatesim.solvers.separability import Conflict, Separation, separate
from gatesim.synthesis.function import CareTable
from gatesim.synthesis.network import Bounds, Network, Threshold
from gatesim.synthesis.weights import Mask, Rows, minimal_neuron

MOST_NEURONS = 24  # Beyond this, writing the clauses alone takes seconds.
_LONGEST_BALANCE = 4  # Clauses for m rows a side number 2m choose m.


class Steps(Clock):
    """A limit that is counted, so that a search stops at the same point on every machine.

    A step is one slice of the solver's work, or one of its answers: some hundredths of a second.
    """

    def __init__(self, steps: float, clock: Clock) -> None:
        super().__init__(clock.left())
        self._steps, self._clock = steps, clock

    def tick(self) -> None:
        self._clock.tick()
        self._steps -= 1
        if self._steps < 0:
            raise OutOfTime


def network_of(
    table: CareTable, size: int, depth: float, bounds: Bounds, clock: Clock
) -> Network | None:
    """A network of at most `size` neurons and `depth`, or None if there is provably none.

    Its inputs are the table's columns. Each output is a neuron, not an input.
    """
    if size < table.distinct_outputs():
        return None
    if size > MOST_NEURONS:
        raise OutOfTime
    solver = Solver()
    search = _Search(solver, table, size)
    search.limit(depth, bounds.fanin)
    while solver.decide(clock.tick):
        if network := search.realise(solver.model(), bounds):
            return network
    return None


class _Search:
    """Neuron j's sources are the table's columns, followed by the neurons before j."""

    def __init__(self, solver: Solver, table: CareTable, size: int) -> None:
        self.add, self.rows, self.inputs = solver.add, table.rows, table.rows.shape[1]
        self._numbers = count(1)
        self.neurons = range(size)
        self.fires = [self._new(len(table.rows)) for _ in self.neurons]
        self.reads = [self._new(self.inputs + j) for j in self.neurons]
        self.negative = [self._new(self.inputs + j) for j in self.neurons]
        self.raises = [[self._raises(j, k) for k in range(j)] for j in self.neurons]
        """For a neuron and an earlier one: on each row, whether that has its helpful level."""
        self.shows = [self._new(size) for _ in table.high]
        self._state_outputs(table)
        for highs, lows in _small_balances(table.rows):
            self._unbalance(highs, lows)

    def limit(self, depth: float, fanin: float) -> None:
        for reads in self.reads:
            if len(reads) > fanin:
                encoded = CardEnc.atmost(reads, int(fanin), top_id=next(self._numbers))
                self._numbers = count(max(encoded.nv, next(self._numbers)) + 1)
                for clause in encoded.clauses:
                    self.add(clause)
        if depth < len(self.neurons):
            depth = int(depth)
            beyond = [self._new(depth + 1) for _ in self.neurons]  # Its depth is above 0, 1, ...
            for j in self.neurons:
                self.add([beyond[j][0]])
                self.add([-beyond[j][depth]])
                for k, read in enumerate(self.reads[j][self.inputs :]):
                    for below in range(depth):
                        self.add([-read, -beyond[k][below], beyond[j][below + 1]])

    def realise(self, model: Sequence[int], bounds: Bounds) -> Network | None:
        """Weights for the solver's choices. Where there are none, those choices are ruled out."""
        true = np.zeros(next(self._numbers), bool)
        true[[literal for literal in model if literal > 0]] = True
        columns = np.column_stack([self.rows, *(true[fires] for fires in self.fires)])
        neurons: dict[int, Threshold] = {}
        for j in self.neurons:
            sources, high = np.flatnonzero(true[self.reads[j]]), true[self.fires[j]]
            neuron, ruled_out = minimal_neuron(columns[:, sources], high, bounds)
            if neuron:
                neurons[self.inputs + 1 + j] = neuron.renumbered((sources + 1).tolist())
                continue
            found = separate(columns[:, sources], high)
            if not (ruled_out or isinstance(found, Conflict)):
                raise OutOfTime  # HiGHS has failed, which rules nothing out.
            self._rule_out(j, found, true)
        if len(neurons) < len(self.neurons):
            return None
        shown = [literal_of(self.inputs + 1 + int(true[shows].argmax())) for shows in self.shows]
        return Network(self.inputs, neurons, shown)

    def _new(self, many: int) -> list[int]:
        return [next(self._numbers) for _ in range(many)]

    def _raises(self, j: int, k: int) -> list[int]:
        negative, raises = self.negative[j][self.inputs + k], self._new(len(self.rows))
        for result, fires in zip(raises, self.fires[k], strict=True):
            for a, b in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
                self.add([a * fires, b * negative, -a * b * result])
        return raises

    def _state_outputs(self, table: CareTable) -> None:
        for shows, high, low in zip(self.shows, table.high, table.low, strict=True):
            self.add(shows)
            for shown, fires in zip(shows, self.fires, strict=True):
                for row in np.flatnonzero(high | low):
                    self.add([-shown, fires[row] if high[row] else -fires[row]])
        for j in self.neurons:  # A hidden neuron may as well be low on the first row.
            self.add([-self.fires[j][0], *(shows[j] for shows in self.shows)])

    def _unbalance(self, highs: Sequence[int], lows: Sequence[int]) -> None:
        """A neuron that is high and low on these rows needs a source that favours the highs."""
        gaps = (self.rows[list(highs)].sum(axis=0) - self.rows[list(lows)].sum(axis=0)).tolist()
        for j in self.neurons:
            fires = self.fires[j]
            clause = [*(-fires[row] for row in highs), *(fires[row] for row in lows)]
            for source, (reads, negative) in enumerate(
                zip(self.reads[j], self.negative[j], strict=True)
            ):
                if source >= self.inputs:
                    raises = self.raises[j][source - self.inputs]
                    votes = [*(raises[row] for row in highs), *(-raises[row] for row in lows)]
                    needs = list(combinations(votes, len(highs)))  # More than half of the votes.
                elif gaps[source]:
                    needs = [(-negative if gaps[source] > 0 else negative,)]
                else:
                    continue
                clause.append(favours := next(self._numbers))
                for need in ((reads,), *needs):
                    self.add([-favours, *need])
            self.add(clause)

    def _rule_out(self, j: int, found: Separation | Conflict | None, true: Mask) -> None:
        rows = list(range(len(self.rows)))
        if isinstance(found, Conflict):
            highs, lows = (
                [r for r in side for _ in range(side[r])] for side in (found.high, found.low)
            )
            if len(highs) <= _LONGEST_BALANCE:
                self._unbalance(highs, lows)
                self._unbalance(lows, highs)
                return
            rows = [*found.high, *found.low]
        # Only the weight bound or a long conflict is in the way: forbid just this very choice.
        read = [k for k in range(j) if true[self.reads[j][self.inputs + k]]]
        chosen = [self.fires[k][row] for k in (*read, j) for row in rows]
        unread = [reads for reads in self.reads[j] if not true[reads]]
        self.add([*unread, *(-number if true[number] else number for number in chosen)])


def _small_balances(rows: Rows) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    """Any row against any other, and any two against two with the same sum."""
    yield from permutations([(row,) for row in range(len(rows))], 2)
    by_sum = defaultdict(list)
    for a, b in combinations_with_replacement(range(len(rows)), 2):
        by_sum[(rows[a] + rows[b]).tobytes()].append((a, b))
    for pairs in by_sum.values():
        yield from permutations(pairs, 2)
