"""Comparing a sum with a number, as a threshold neuron does."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from gatesim.formats.networks.sums import Sum
from gatesim.model.neuron import LEVELS
from gatesim.model.numbers import Number, simplest

LARGEST_QUANTISED = 2**16
"""Whole weights past this came from floats, and read better as those."""


class Rise(NamedTuple):
    """One step of a staircase. Rises sort in the order in which a growing sum passes them."""

    at: Number
    strict: bool
    """Whether the sum has to exceed `at`, and not just reach it."""


class Comparer:
    """Gives the neurons that compare one sum with numbers. `kinds` has each signal's kind."""

    def __init__(self, total: Sum, kinds: Sequence[str]) -> None:
        self._total = total.unclipped()
        divisor = math.gcd(*total.weights.values()) * (1 if total.scale > 0 else -1) or 1
        self._weights = {signal: weight // divisor for signal, weight in total.weights.items()}
        self._scale = Fraction(total.scale * divisor)
        self._is_quantised = max(map(abs, self._weights.values()), default=0) <= LARGEST_QUANTISED
        by_kind: dict[str, list[int]] = {}
        for signal, weight in self._weights.items():
            by_kind.setdefault(kinds[signal], []).append(weight)
        self.can_tie = not (self._is_quantised and by_kind.keys() <= LEVELS.keys())
        """Whether a neuron's sum may be 0. If not, the totals are `_start` plus so many `_gap`s."""
        self._start = self._gap = 0
        for kind, weights in () if self.can_tie else by_kind.items():
            low, high = LEVELS[kind]
            self._start += low * sum(weights)
            self._gap = math.gcd(self._gap, (high - low) * math.gcd(*weights))

    def threshold(self, rise: Rise) -> Sum:
        """A sum that is positive past the rise; in lowest terms, if its weights are quantised.

        Over two-valued signals, its bias lies midway between two totals that can occur.
        """
        if not self._is_quantised:
            return self._total - rise.at
        needed = (rise.at - self._total.offset) / self._scale
        if not self.can_tie:
            gap = self._gap or 1
            gaps = (needed - self._start) / gap
            least = self._start + gap * (math.floor(gaps) + 1 if rise.strict else math.ceil(gaps))
            needed = least - Fraction(gap, 2)
        return Sum(self._weights, 1, simplest(-needed))
