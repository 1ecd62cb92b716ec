"""Numbers that are known only to lie between bounds."""

from __future__ import annotations

from typing import Any

import numpy as np

from gatesim.engine.numeric.signals import EXACT_BELOW, Array
from gatesim.model.numbers import Number, as_float


class Interval:
    """For each of some cases, the number is from `low` to `high`.

    It has the operators of a number, and a comparison gives an Interval within 0 and 1. Results
    are rounded outward, unless they are whole numbers that floats hold exactly.
    """

    def __init__(self, low: Any, high: Any, is_whole: bool = True) -> None:
        self.low: Array = np.asarray(low, float)
        self.high: Array = np.asarray(high, float)
        self.is_whole = is_whole

    @classmethod
    def around(cls, low: Any, high: Any, is_whole: bool) -> Interval:
        """From the rounded results of one operation."""
        if is_whole and (np.maximum(-low, high) < EXACT_BELOW).all():
            return cls(low, high)
        low, high = np.nextafter(low, -np.inf), np.nextafter(high, np.inf)
        return cls(np.fmax(low, -np.inf), np.fmin(high, np.inf), False)  # These replace any NaN.

    def __add__(self, other: Interval) -> Interval:
        is_whole = self.is_whole and other.is_whole
        return Interval.around(self.low + other.low, self.high + other.high, is_whole)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low, self.is_whole)

    def __sub__(self, other: Interval) -> Interval:
        return self + -other

    def __mul__(self, other: Interval | Number) -> Interval:
        if not isinstance(other, Interval):
            other = Interval.around(as_float(other), as_float(other), other.denominator == 1)
        ends = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval.around(np.min(ends, 0), np.max(ends, 0), self.is_whole and other.is_whole)

    def __mod__(self, other: Interval) -> Interval:
        if not (self.is_whole and other.is_whole):
            return Interval(0, other.high, False)
        wraps = self.low // other.low != self.high // other.low
        low = np.where(wraps, 0, self.low % other.low)
        return Interval(low, np.where(wraps, other.low - 1, self.high % other.low))

    def __ge__(self, other: Interval) -> Interval:
        return Interval(self.low >= other.high, self.high >= other.low)

    def __gt__(self, other: Interval) -> Interval:
        return Interval(self.low > other.high, self.high > other.low)

    def __eq__(self, other: Interval) -> Interval:  # type: ignore[override]
        return (self >= other) * (other >= self)

    def __ne__(self, other: Interval) -> Interval:  # type: ignore[override]
        return Interval(1, 1) - (self == other)
