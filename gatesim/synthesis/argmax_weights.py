"""Small whole weights for an argmax layer, with the same winner on every row of its sources.

The units compete, so their numbers are found together: a linear program gives each winner a lead
of 1, and its solution is scaled up until it can be rounded. There are two ways to list all that
the numbers must satisfy. A wide layer of arbitrary weights suits neither, but it also has rows so
close to a tie that it needs about all the digits that it has.
"""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from gatesim.checking.copies.winners import (
    Levels,
    has_few_rows,
    has_few_totals,
    pattern_of,
    ranking_of,
    winners_of,
)
from gatesim.model.clock import Clock
from gatesim.model.neuron import Neuron
from gatesim.solvers.linear_program import Floats, LinearProgram, least_of

_MOST_NUMBERS = 400
"""The variables of the linear program. This keeps a search to seconds."""

_GROWTH = 1.05  # From one scale to the next, so the result is within 5% of the first that rounds.
_ENOUGH_LEAD = 0.9  # While solving. The rest is left for the solver's own rounding.


def smaller_layers(units: Sequence[Neuron], levels: Levels, clock: Clock) -> Iterator[list[Neuron]]:
    """The layer with new numbers, from each of the two ways that suits it."""
    for way in (_ByRanking, _ByRows):
        if way.suits(units, levels):
            contest = way(units, levels)
            if (numbers := _least_numbers(contest, clock)) is not None:
                yield contest.layer(numbers.astype(np.int64).tolist())


class _ByRows:
    """For few sources: each row's winner must lead. A unit's numbers are its weights and bias."""

    @staticmethod
    def suits(units: Sequence[Neuron], levels: Levels) -> bool:
        numbers = len(units) * (len(levels) + 1)
        return has_few_rows(units, levels) and numbers <= _MOST_NUMBERS

    def __init__(self, units: Sequence[Neuron], levels: Levels) -> None:
        self._units, self._winners = units, winners_of(units, levels)
        columns = np.meshgrid(*levels, [1], indexing="ij")
        self._rows = np.column_stack([column.ravel() for column in columns]).astype(float)
        self.costs = np.tile([1.0] * len(levels) + [0.0], (len(units), 1))

    def unmet(self, numbers: Floats, lead: float) -> Floats:
        """Some constraints that these numbers break, as factors of them; none only if none is."""
        sums, every_row = numbers @ self._rows.T, np.arange(len(self._rows))
        own = sums[self._winners, every_row]
        sums[self._winners, every_row] = -np.inf
        leads = own - sums.max(axis=0)
        short = np.flatnonzero(leads < lead)
        short = short[least_of(leads[short], numbers.size // 2 + 1)]
        factors, each = np.zeros((len(short), *numbers.shape)), np.arange(len(short))
        factors[each, self._winners[short]] = self._rows[short]
        factors[each, sums[:, short].argmax(axis=0)] = -self._rows[short]
        return factors

    def layer(self, numbers: list[list[int]]) -> list[Neuron]:
        return [
            unit._replace(weights=dict(zip(unit.weights, weights, strict=True)), bias=bias)
            for unit, (*weights, bias) in zip(self._units, numbers, strict=True)
        ]


class _ByRanking:
    """For quantised weights with a float scale for each unit, as batch normalisation leaves them.

    A unit's sum is `scale × total + bias`, and its whole total takes few values. If the sums that
    all the units can have stay in their order, so does the winner, however wide the layer is. A
    unit's numbers are its scale and bias.
    """

    @staticmethod
    def suits(units: Sequence[Neuron], levels: Levels) -> bool:
        return has_few_totals(units) and 2 * len(units) <= _MOST_NUMBERS

    def __init__(self, units: Sequence[Neuron], levels: Levels) -> None:
        self._units = units
        self._owners, totals = np.array(ranking_of(units, levels)).T
        self._terms = np.column_stack([totals, np.ones(len(totals))])
        self.costs = np.tile([1.0, 0.0], (len(units), 1))

    def unmet(self, numbers: Floats, lead: float) -> Floats:
        leads = np.diff((self._terms * numbers[self._owners]).sum(axis=1))
        short = np.flatnonzero(leads < lead)
        short = short[:: len(short) // (8 * numbers.size) + 1]  # A few for each number.
        factors, each = np.zeros((len(short), *numbers.shape)), np.arange(len(short))
        factors[each, self._owners[short + 1]] = self._terms[short + 1]
        factors[each, self._owners[short]] -= self._terms[short]
        return factors

    def layer(self, numbers: list[list[int]]) -> list[Neuron]:
        return [
            unit._replace(
                weights={s: scale * w for s, w in zip(unit.weights, pattern_of(unit), strict=True)},
                bias=bias,
            )
            for unit, (scale, bias) in zip(self._units, numbers, strict=True)
        ]


def _least_numbers(contest: _ByRows | _ByRanking, clock: Clock) -> Floats | None:
    """A row of whole numbers for each unit, or None if floats are too coarse to find them."""
    # The variables are each number's positive part, and then each negative part.
    program = LinearProgram(np.tile(contest.costs.ravel(), 2), 0, np.inf)
    numbers: Floats = np.zeros(contest.costs.shape)
    while len(factors := contest.unmet(numbers, _ENOUGH_LEAD)):
        clock.tick()
        matrix = factors.reshape(len(factors), -1)
        program.require(np.hstack([matrix, -matrix]), 1)
        if (solution := program.solve(clock.left())) is None:
            clock.tick()
            return None
        positive, negative = solution.reshape(2, *numbers.shape)
        if np.array_equal(numbers, positive - negative):
            return None
        numbers = positive - negative
    # This ends, since the leads grow with the scale and the errors of rounding do not.
    rounded = ((numbers * _GROWTH**step).round() for step in count())
    return next(whole for whole in rounded if not len(contest.unmet(whole, 1)))
