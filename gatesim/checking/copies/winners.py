"""Whether two argmax layers on the same sources have the same winner on every row.

With few sources, every row is tried. A wide layer can be compared if its weights are quantised, at
any scale for each unit. A unit's sum then takes few values, and if all the values of all the units
come in the same order in both layers, the winner is the same. Neither way uses floats.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gatesim.model.neuron import Neuron
from gatesim.model.numbers import as_integers

Levels = Sequence[tuple[int, int]]
"""The low and high of each source."""

# These keep the work to seconds.
_MOST_SUMS = 2**22  # Rows times units: 18 sources for ten units.
_MOST_TOTALS = 2**14  # Over all units: ten with 1,600 weights of ±1 each.


def has_same_winners(units: Sequence[Neuron], others: Sequence[Neuron], levels: Levels) -> bool:
    """False proves nothing."""
    if (
        has_few_totals(units)
        and list(map(pattern_of, units)) == list(map(pattern_of, others))
        and ranking_of(units, levels) == ranking_of(others, levels)
    ):
        return True
    return has_few_rows(units, levels) and np.array_equal(
        winners_of(units, levels), winners_of(others, levels)
    )


def has_few_rows(units: Sequence[Neuron], levels: Levels) -> bool:
    return len(units) << len(levels) <= _MOST_SUMS


def has_few_totals(units: Sequence[Neuron]) -> bool:
    return sum(sum(map(abs, pattern_of(unit))) + 1 for unit in units) <= _MOST_TOTALS


def winners_of(units: Sequence[Neuron], levels: Levels) -> NDArray[np.intp]:
    """The first of the units with the largest sum, on each row."""
    whole, _ = as_integers(n for unit in units for n in (unit.bias, *unit.weights.values()))
    kind = np.int64 if sum(map(abs, whole)) < 2**63 else object
    sums, *columns = np.array(whole, kind).reshape(len(units), -1).T[:, None]
    for weights, (low, high) in zip(reversed(columns), reversed(levels), strict=True):
        sums = np.vstack([sums + low * weights, sums + high * weights])
    return np.asarray(sums.argmax(axis=1))


def pattern_of(unit: Neuron) -> list[int]:
    """A unit's weights as whole numbers in lowest terms."""
    whole, _ = as_integers(unit.weights.values())
    divisor = math.gcd(*whole) or 1
    return [weight // divisor for weight in whole]


def ranking_of(units: Sequence[Neuron], levels: Levels) -> list[tuple[int, int]]:
    """Each unit with each total of its pattern, from the sum that loses to all up to the best."""
    sums = {}
    for place, unit in enumerate(units):
        pattern = pattern_of(unit)
        scale = Fraction(unit.largest_weight, max(map(abs, pattern), default=0) or 1)
        ends = [sorted((w * low, w * high)) for w, (low, high) in zip(pattern, levels, strict=True)]
        gap = math.gcd(*(high - low for low, high in ends)) or 1
        for total in range(sum(low for low, _ in ends), sum(high for _, high in ends) + 1, gap):
            sums[place, total] = scale * total + unit.bias, -place
    return sorted(sums, key=sums.__getitem__)
