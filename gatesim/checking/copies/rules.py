"""Whether two threshold neurons on the same bits have the same function."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.boolean.lowering import integer_form
from gatesim.engine.rows import bit_matrix
from gatesim.model.neuron import Neuron
from gatesim.solvers.linear_program import Positions, least_of

WIDEST_HALVED = 32  # Each half of such a neuron's sources has 65,536 rows.
_LARGEST_IN_A_WORD = 2**45  # A sum, with the number of a half row beside it, must fit in 64 bits.

Rule = tuple[tuple[int, ...], int]
"""A weight for each source as a bit, and the least sum that fires."""

Examples = tuple[NDArray[np.int8], NDArray[np.bool_]]
"""Rows × sources of bits, and whether the rule fires on each row."""


def rule_of(neuron: Neuron, kinds: Mapping[str, str]) -> Rule:
    """Neurons that always fire, or never do, get one rule however large their biases are."""
    form = integer_form(neuron, kinds).in_lowest_terms()
    weights = tuple(form.weights.values())
    lowest, highest = sum(w for w in weights if w < 0), sum(w for w in weights if w > 0)
    return weights, min(max(form.least, lowest), highest + 1)


def rules_agree(one: Rule, other: Rule) -> bool:
    """False proves nothing, unless there are few enough sources to halve."""
    if one == other:
        return True
    small, rule = sorted((one, other), key=_size)
    if len(rule[0]) > WIDEST_HALVED or _size(small) > _LARGEST_IN_A_WORD:
        return is_near_multiple(rule, small)
    return not len(Halves(rule).mistakes(small)[0])


def _size(rule: Rule) -> int:
    weights, least = rule
    return sum(map(abs, weights)) + abs(least)


def is_near_multiple(rule: Rule, small: Rule) -> bool:
    """Whether the rule is so near a multiple of the small one that no row can tell them apart."""
    (weights, least), (small_weights, small_least) = rule, small
    step = Fraction(max(map(abs, weights)), max(map(abs, small_weights)) or 1)
    errors = [w - step * v for w, v in zip(weights, small_weights, strict=True)]
    lowest, highest = sum(e for e in errors if e < 0), sum(e for e in errors if e > 0)
    return step * (small_least - 1) + highest < least <= step * small_least + lowest


class Halves:
    """All rows of a rule as pairs of half rows, which takes the square root of the time to search.

    The second halves are in the order of their sums, so for each first half the rule is low up to
    some place and high from there (Horowitz and Sahni, 1974).
    """

    def __init__(self, rule: Rule) -> None:
        weights, least = rule
        self._split = len(weights) // 2
        first, second = (
            bit_matrix(range(1 << width), width)
            for width in (self._split, len(weights) - self._split)
        )
        sums = _all_sums(weights[self._split :])
        order = np.argsort(sums, kind="stable")
        self._first, self._second, self._sums = first, second[order], sums[order]
        self._needed = least - _all_sums(weights[: self._split])
        self._first_high = np.searchsorted(self._sums, self._needed)

    def every_row(self) -> Examples:
        return self._rows(*np.indices((len(self._first), len(self._second))).reshape(2, -1))

    def nearest(self) -> Examples:
        """The rows nearest the threshold, about 100 for each source."""
        firsts = np.tile(np.arange(len(self._first)), 2)
        seconds = np.r_[self._first_high - 1, self._first_high].clip(0, len(self._second) - 1)
        near = least_of(abs(self._sums[seconds] - self._needed[firsts]), 200 * self._split)
        return self._rows(firsts[near], seconds[near])

    def mistakes(self, small: Rule) -> Examples:
        """Some of the rows on which other weights differ; none only if there are none."""
        weights, count = np.array(small[0], np.int64), len(self._second)
        needed = small[1] - self._first @ weights[: self._split]
        # Each sum carries its place in its last digits, so that the extremes can be traced.
        keys = self._second @ weights[self._split :] * count + np.arange(count)
        has_low, has_high = (np.flatnonzero(self._first_high != end) for end in (0, count))
        best_low = np.maximum.accumulate(keys)[self._first_high[has_low] - 1]
        worst_high = np.minimum.accumulate(keys[::-1])[::-1][self._first_high[has_high]]
        firsts, seconds = np.r_[has_low, has_high], np.r_[best_low, worst_high] % count
        slack = np.r_[
            needed[has_low] - 1 - best_low // count, worst_high // count - needed[has_high]
        ]
        worst = least_of(slack, 8 * len(weights) + 1)
        worst = worst[slack[worst] < 0]
        return self._rows(firsts[worst], seconds[worst])

    def _rows(self, firsts: Positions, seconds: Positions) -> Examples:
        rows = np.hstack([self._first[firsts], self._second[seconds]])
        return rows, seconds >= self._first_high[firsts]


def _all_sums(weights: Sequence[int]) -> NDArray[np.object_]:
    """By row, in Python's integers, since a trained weight can have any number of digits."""
    sums = np.zeros(1, object)
    for weight in reversed(weights):
        sums = np.r_[sums, sums + weight]
    return sums
