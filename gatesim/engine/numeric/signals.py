"""A signal over many rows: exactly, as whole numbers over a scale, or as floats within an error."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.exact import float_as_fraction
from gatesim.model.numbers import (
    SHORT_DIGITS,
    Number,
    as_float,
    as_integers,
    exact,
    format_number,
    simplest,
)

Array = NDArray[Any]

EXACT_BELOW = 2.0**52
"""Floats hold whole numbers exactly up to twice this; the rest is room for rounding in bounds."""
ROUNDING = 2.0**-52
"""Twice the relative error of one operation. The slack covers the bounds' own rounding."""
UNDERFLOW = 1e-290
"""More than anything that is lost when a result is too small for a float."""

POWERS = 10.0 ** np.arange(SHORT_DIGITS + 1)
_PROBED_ROWS = 16


class Decimals(NamedTuple):
    """Numbers that came as text, with the nearest floats."""

    floats: NDArray[np.float64]
    text: Sequence[str]
    short: bool
    """Whether each float's shortest spelling is known to be the same number as its text."""


Column = Array | Decimals | Number
"""An input's values, or one value for all rows. A float means its shortest decimal spelling."""


class Signal(NamedTuple):
    """On each row the signal is within `error` of `values / scale`, and `values` within `bound`.

    An exact signal has no error, and its values are whole: NumPy's integers or floats or, if too
    large for a float, Python's numbers. Any other has a scale of 1.
    """

    values: Array
    scale: int
    bound: float
    error: float = 0.0

    def floats(self) -> NDArray[np.float64]:
        """The values; for an exact signal, the nearest floats."""
        if self.values.dtype == object or self.scale > EXACT_BELOW:
            return np.array([as_float(number) for number in self.numbers().tolist()])
        return np.asarray(self.values, float) if self.scale == 1 else self.values / self.scale

    def numbers(self) -> Array:
        """An exact signal as integers, or as objects if it has fractions or huge numbers."""
        if self.values.dtype == object:
            distinct, which = self.values, np.arange(len(self.values))
        elif self.scale == 1:
            return self.values.astype(np.int64)
        else:
            distinct, which = np.unique(self.values.astype(np.int64), return_inverse=True)
        numbers = [simplest(Fraction(value, self.scale)) for value in distinct.tolist()]
        return np.array(numbers, object)[which]

    def texts(self) -> Array:
        """An exact signal as `format_number` spells it, through floats where they are the same."""
        power = next((10**k for k in range(SHORT_DIGITS) if 10**k % self.scale == 0), None)
        if power is None or not self.bound * (power // self.scale) < 10**SHORT_DIGITS:
            return np.array(list(map(format_number, self.numbers().tolist())), object)
        floats = self.floats()
        texts = np.array(list(map(repr, floats.tolist())), object)
        # Python gives whole and tiny floats a point or an exponent.
        odd = (floats == np.rint(floats)) | (abs(floats) < 1e-4)
        distinct, which = np.unique(floats[odd], return_inverse=True)
        texts[odd] = np.array([format_number(exact(x)) for x in distinct.tolist()], object)[which]
        return texts

    def ratios(self) -> Array:
        """An exact signal of whole values as rows × (value, scale)."""
        narrow = self.values.dtype != object and self.scale < EXACT_BELOW
        pairs = np.full((len(self.values), 2), self.scale, np.int64 if narrow else object)
        pairs[:, 0] = self.values if narrow else self.objects()
        return pairs

    def objects(self) -> Array:
        """An exact signal's values as Python numbers."""
        held = self.values
        return held if held.dtype == object else held.astype(np.int64).astype(object)


def take_rows(column: Column, rows: slice | NDArray[np.intp]) -> Column:
    if isinstance(column, Decimals):
        if column.short:
            return column.floats[rows]
        text = column.text
        taken = text[rows] if isinstance(rows, slice) else [text[row] for row in rows.tolist()]
        return Decimals(column.floats[rows], taken, False)
    return column[rows] if isinstance(column, np.ndarray) else column


def is_narrow(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.dtype.kind == "f" and column.itemsize < 8


def widened(column: Column) -> Array:
    """The float64s with the same shortest spellings as some narrow floats."""
    return np.asarray(column).astype(str).astype(np.float64)


def input_signal(column: Column, rows: int, strict: bool) -> Signal:
    """An input, exactly if that is cheap, or if `strict` demands it of one that is not narrow."""
    if isinstance(column, Decimals):
        return _exactly(column.text) if strict else _roughly(column.floats)
    if not isinstance(column, np.ndarray):
        one = _exactly([column])
        return one._replace(values=np.repeat(one.values, rows))
    if column.dtype.kind in "biu":
        if (bound := largest(column)) < EXACT_BELOW:
            return Signal(column, 1, bound)
        floats = column.astype(np.float64)
    elif column.dtype.kind == "f" and column.itemsize <= 8:
        floats = np.ascontiguousarray(column)
        if short := _short_decimals(floats):
            return short
    else:
        return _exactly(list(column))
    if not strict:
        return _roughly(floats)
    distinct, which = np.unique(column, return_inverse=True)
    # `Decimal` reads a float's spelling several times quicker than `exact` does.
    signal = _from_ratios([Decimal(repr(value)) for value in distinct.tolist()])
    return signal._replace(values=signal.values[which])


def largest(values: Array) -> float:
    return max(float(values.max()), -float(values.min()))


def from_floats(floats: Array) -> Signal:
    """An exact signal from a neuron's floats, read as the plain evaluator reads them."""
    numbers = floats.tolist()
    finite = np.isfinite(floats).all()
    return _from_ratios(numbers if finite else list(map(float_as_fraction, numbers)))


def _from_ratios(numbers: Sequence[Any]) -> Signal:
    """An exact signal from anything with `as_integer_ratio`."""
    whole, scale = as_integers(numbers)
    bound = as_float(max(map(abs, whole)))
    return Signal(np.array(whole, np.float64 if bound < EXACT_BELOW else object), scale, bound)


def _exactly(values: Sequence[Any]) -> Signal:
    numbers = [exact(value) for value in values]
    if len({number.denominator for number in numbers}) < 1000:
        return _from_ratios(numbers)
    return Signal(np.array(numbers, object), 1, math.inf)  # A common scale would be enormous.


def _roughly(floats: Array) -> Signal:
    bound, limits = largest(floats), np.finfo(floats.dtype)
    error = bound * float(limits.eps) + float(limits.smallest_subnormal) + UNDERFLOW
    return Signal(floats.astype(np.float64, copy=False), 1, bound, error)


def _short_decimals(floats: Array) -> Signal | None:
    """The floats exactly, if a power of ten makes whole numbers of all their spellings.

    Two decimals with as few digits as the type's precision never round to the same float. So one
    that rounds to a float is that float's shortest spelling.
    """
    limit = 10.0 ** np.finfo(floats.dtype).precision
    wide = floats.astype(np.float64, copy=False)
    probed = np.arange(min(len(floats), _PROBED_ROWS))
    for _ in range(4):
        tried = np.rint(wide[probed, None] * POWERS)
        fits = ((tried / POWERS).astype(floats.dtype) == floats[probed, None]) & (
            abs(tried) < limit
        )
        powers = POWERS[fits.all(axis=0)]
        if not len(powers):
            break
        whole = np.rint(wide * powers[0])
        wrong = (whole / powers[0]).astype(floats.dtype, copy=False) != floats
        if not wrong.any():
            bound = largest(whole)
            return Signal(whole, int(powers[0]), bound) if bound < limit else None
        probed = np.flatnonzero(wrong)[:_PROBED_ROWS]
    return None
