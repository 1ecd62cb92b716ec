"""How near a neuron's sum comes to its threshold, and which of its inputs never matter."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from gatesim.analysis.rule import FiringRule
from gatesim.analysis.subset_sums import LEAST_EFFORT, SubsetSums, search


class Margins(NamedTuple):
    """Distances are in the rule's units. The margin is known exactly if its two bounds meet."""

    least_margin: int
    most_margin: int
    tolerance: Fraction | None
    """None if there is no weight to be wrong."""
    tolerance_exact: bool
    tie: set[int] | None
    """The active sources on a row that ties."""


def find_margins(rule: FiringRule, bipolar: Sequence[bool], effort: int) -> Margins:
    """The margin, and the tolerance: the least, over the rows, of |sum| / (sum of |weight · x|).

    `bipolar` says which of the rule's sources are -1/+1.
    """
    weights, tie = rule.weights, rule.tie
    # A row's sum of |weight · x| is `size` plus the `gains` of its active sources.
    size = largest = 0
    gains = []
    for weight, inverted, signed in zip(weights, rule.inverted, bipolar, strict=True):
        size += weight // 2 if signed else weight * inverted
        largest += weight // 2 if signed else weight
        gains.append(0 if signed else -weight if inverted else weight)
    step = math.gcd(*weights) or 1
    least = max(min(tie % step, -tie % step), -tie, tie - sum(weights))
    for found in _searches(weights, tie, effort, gains):
        most = min(abs(total - tie) for total in found.around(tie) if total is not None)
        if most == least:
            break
    least = most if found.complete else least
    active = found.subset(tie) if most == 0 else None
    if not weights:
        return Margins(least, most, None, True, active)
    if active is not None and size + sum(gains[i] for i in active):
        return Margins(0, 0, Fraction(0), True, active)
    if found.complete:
        return Margins(least, most, _tolerance(found, tie, size), True, active)
    # The positive and negative products differ by the sum less the bias, which limits their size.
    lesser = min(sum(gain for gain in gains if gain > 0), -sum(gain for gain in gains if gain < 0))
    always = largest - sum(map(abs, gains))
    bound = Fraction(least, min(largest, 2 * (lesser + always) + abs(size - tie) + least) or 1)
    size += sum(gains[i] for i in found.settled)
    attained = 0 < least == most and bound == _tolerance(found, tie - found.base, size)
    return Margins(least, most, bound, attained, active)


def _searches(
    weights: Sequence[int], target: int, effort: int, values: Sequence[int] | None = None
) -> Iterator[SubsetSums]:
    """One complete search if the effort allows; else ever longer ones, while they have a chance."""
    step, half = math.gcd(*weights) or 1, (len(weights) + 1) // 2
    if min(1 << half, half * (sum(weights) // step + 1) // 2) <= effort:
        yield search(weights, target, 2 * effort, values)
        return
    yield search(weights, target, LEAST_EFFORT, values)
    for bits in range(LEAST_EFFORT.bit_length(), effort.bit_length() + 2):
        if 4**bits * step >= sum(weights[: 2 * bits]) // 2:  # Enough sums to fill their range.
            yield search(weights, target, 1 << bits, values)


def _tolerance(found: SubsetSums, tie: int, size: int) -> Fraction:
    """The least ratio, by Dinkelbach's method (1967): find a row below p/q until there is none."""
    sums, sizes = found.large.sums, found.large.values()
    smalls = [
        (part - tie, size + gain, bisect_left(sums, tie - part))
        for part, gain in zip(found.small.sums, found.small.values(), strict=True)
    ]
    larges = list(zip(sums, sizes, strict=True))
    p, q = 1, 0
    while True:
        # For each cut, the best large half that puts the sum below the threshold, and above it.
        below = list(accumulate(((-q * s - p * m, s, m) for s, m in larges), min))
        above = list(accumulate(((q * s - p * m, s, m) for s, m in reversed(larges)), min))
        rows = [(s + below[cut - 1][1], m + below[cut - 1][2]) for s, m, cut in smalls if cut]
        rows += [
            (s + above[-cut - 1][1], m + above[-cut - 1][2])
            for s, m, cut in smalls
            if cut < len(sums)
        ]
        gain, distance, magnitude = min((q * abs(s) - p * m, abs(s), m) for s, m in rows)
        if gain >= 0:
            return Fraction(p, q)
        p, q = distance, magnitude


def ignored_count(rule: FiringRule, effort: int) -> int | None:
    """How many of the smallest sources never matter; None if that is out of reach.

    If a source matters then so does every larger one, so those that do not are the smallest.
    """
    if rule.constant is not None:
        return len(rule.weights)
    ignored, mattering, count = 0, len(rule.weights), 1
    while ignored + 1 < mattering:
        verdict = _smallest_matter(rule, count, effort)
        if verdict is None:
            return None
        ignored, mattering = (ignored, count) if verdict else (count, mattering)
        count = (ignored + mattering) // 2
    return ignored


def _smallest_matter(rule: FiringRule, count: int, effort: int) -> bool | None:
    """Whether the others can fall short by so little that the `count` smallest make it up."""
    others, reach = rule.weights[count:], sum(rule.weights[:count])
    if (rule.least - 1) % math.gcd(*others) >= reach:
        return False
    for attempt in (LEAST_EFFORT // 4, effort):
        found = search(others, rule.least, 2 * attempt)
        below, _ = found.around(rule.least)
        if below is not None and below + reach >= rule.least:
            return True
        if found.complete:
            return False
    return None
