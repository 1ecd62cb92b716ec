"""Exact numbers over many rows, as whole numbers over one denominator."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.model.numbers import Number, simplest

_LARGEST_NARROW = 2**62


class Ratios:
    """On each row the number is `whole / scale`, and `whole` is within `bound`.

    It has the operators of a number, and a comparison gives Ratios that are 0 or 1. The arithmetic
    is in int64 where the bounds show that it cannot overflow, and otherwise in Python's integers.
    """

    def __init__(self, whole: Array, scale: int = 1, bound: int = 1) -> None:
        self.whole, self.scale, self.bound = whole, scale, max(1, bound)

    @classmethod
    def of(cls, numerators: Array, denominators: Array) -> Ratios:
        scale = int(denominators[0])
        if (denominators != scale).any():
            scale = math.lcm(*set(denominators.tolist()))
            numerators = numerators * (scale // denominators.astype(object))
        return cls(numerators, scale, int(max(numerators.max(), -numerators.min())))

    @classmethod
    def ones(cls, rows: int) -> Ratios:
        return cls(np.ones(rows, np.int64))

    def is_nonzero(self) -> Array:
        nonzero: Array = self.whole != 0
        return nonzero

    def number(self, row: int) -> Number:
        return simplest(Fraction(int(self.whole[row]), self.scale))

    def __add__(self, other: Ratios) -> Ratios:
        return self._aligned(np.add, other)

    def __sub__(self, other: Ratios) -> Ratios:
        return self._aligned(np.subtract, other)

    def __mod__(self, other: Ratios) -> Ratios:
        return self._aligned(np.mod, other)

    def __neg__(self) -> Ratios:
        return self * -1

    def __mul__(self, other: Ratios | Number) -> Ratios:
        if not isinstance(other, Ratios):
            numerator, denominator = other.as_integer_ratio()
            other = Ratios(np.array([numerator], object), denominator, abs(numerator))
        bound = self.bound * other.bound
        return Ratios(self._held(bound) * other._held(bound), self.scale * other.scale, bound)

    def __ge__(self, other: Ratios) -> Ratios:
        return Ratios((self - other).whole >= 0)

    def __gt__(self, other: Ratios) -> Ratios:
        return Ratios((self - other).whole > 0)

    def __eq__(self, other: Ratios) -> Ratios:  # type: ignore[override]
        return Ratios((self - other).whole == 0)

    def __ne__(self, other: Ratios) -> Ratios:  # type: ignore[override]
        return Ratios((self - other).whole != 0)

    def _aligned(self, operation: Callable[[Array, Array], Array], other: Ratios) -> Ratios:
        """An operation that needs a common scale, and gives no more than the sum of its sizes."""
        scale = math.lcm(self.scale, other.scale)
        a, b = (x if x.scale == scale else x * (scale // x.scale) for x in (self, other))
        bound = a.bound + b.bound
        return Ratios(operation(a._held(bound), b._held(bound)), scale, bound)

    def _held(self, bound: int) -> Array:
        """The whole numbers, in a type with room for a result within this bound."""
        narrow = self.whole.astype(np.int64) if self.whole.dtype == bool else self.whole
        return narrow.astype(np.int64 if bound < _LARGEST_NARROW else object, copy=False)
