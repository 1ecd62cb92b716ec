"""Exact weighted sums of signals: what a network computes between two activations.

Scaling, batch normalisation and dense layers only change a sum, so they cost no neurons.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.model import limits
from gatesim.model.errors import CircuitError
from gatesim.model.numbers import Number, as_integers, exact, simplest

Bound = Number | float
"""A number, or an infinity for no bound."""

_SURE_DIGITS = 15  # No two decimals with so few digits round to the same float64.
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])  # 10^23 is not a float64.


@dataclass(slots=True)  # It never changes, but a frozen one is three times as slow to make.
class Sum:
    """`scale × Σ weight × signal + offset`, clipped to the range from `low` to `high`.

    The weights are whole and apart from the scale, so that a quantised layer keeps its small ones.
    A clip is only recorded, since a threshold that follows it needs no neuron for it.
    """

    weights: Mapping[int, int]
    """By the number of the signal."""
    scale: Number = 1
    offset: Number = 0
    low: Bound = -math.inf
    high: Bound = math.inf

    @property
    def is_clipped(self) -> bool:
        return self.low != -math.inf or self.high != math.inf

    def unclipped(self) -> Sum:
        return Sum(self.weights, self.scale, self.offset)

    def clipped(self, low: Bound, high: Bound) -> Sum:
        bounds = min(max(self.low, low), high), min(max(self.high, low), high)
        return Sum(self.weights, self.scale, self.offset, *bounds)

    def value(self, signals: Mapping[int, Number]) -> Number:
        total = sum(weight * signals[signal] for signal, weight in self.weights.items())
        return exact(min(max(self.scale * total + self.offset, self.low), self.high))

    def __mul__(self, factor: Number) -> Sum:
        if not factor:
            return Sum(dict.fromkeys(self.weights, 0))
        if factor == 1:
            return self
        bounds = sorted((self.low * factor, self.high * factor)) if self.is_clipped else ()
        return Sum(self.weights, self.scale * factor, self.offset * factor, *bounds)

    def __add__(self, other: Sum | Number) -> Sum:
        """Two sums can be added only if neither is clipped."""
        if not isinstance(other, Sum):
            if not other:
                return self
            bounds = (self.low + other, self.high + other) if self.is_clipped else ()
            return Sum(self.weights, self.scale, self.offset + other, *bounds)
        (own, theirs), denominator = as_integers([self.scale, other.scale])
        weights = {signal: own * weight for signal, weight in self.weights.items()}
        for signal, weight in other.weights.items():
            weights[signal] = weights.get(signal, 0) + theirs * weight
        # Terms cancel in `x + (sign(x) - x)`, which is how a sign is usually trained.
        weights = {signal: weight for signal, weight in weights.items() if weight}
        return Sum(weights, Fraction(1, denominator), self.offset + other.offset)

    def __sub__(self, other: Sum | Number) -> Sum:
        return self + other * -1

    def __rsub__(self, other: Number) -> Sum:
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__


def each(function: Callable[..., Any], *arrays: Any) -> Array:
    """The function on each element, as an array of objects."""
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays), object)


def exact_array(numbers: Array) -> Array:
    """Each float as the decimal that it prints as."""
    distinct, places = np.unique(numbers, return_inverse=True)
    exacts = each(exact, distinct.astype(np.int64) if numbers.dtype == bool else distinct)
    return np.asarray(exacts[places], object).reshape(numbers.shape)


def product(sums: Sequence[Sum], matrix: Array) -> list[Sum]:
    """A row of unclipped sums times a matrix of numbers."""
    terms = sorted(
        (signal, row, weight) for row, s in enumerate(sums) for signal, weight in s.weights.items()
    )
    limits.check_size(matrix.shape[1], len(terms) * matrix.shape[1])
    distinct, places = np.unique(matrix, return_inverse=True)
    if not np.isfinite(distinct).all():
        raise CircuitError("one of its weights is not a finite number")
    wholes, denominator = _as_wholes(distinct)
    whole = wholes[places].reshape(matrix.shape)
    scales, scale_denominator = as_integers(s.scale for s in sums)
    offsets, offset_denominator = as_integers(s.offset for s in sums)
    shifts = np.array(offsets, object) @ whole

    factors = np.array([scales[row] * weight for _, row, weight in terms], object)
    parts = whole[[row for _, row, _ in terms]] * factors[:, None]
    distinct_signals, starts = np.unique([signal for signal, _, _ in terms], return_index=True)
    signals = distinct_signals.tolist()
    columns = (np.add.reduceat(parts, starts) if terms else parts).T.tolist()
    scale = simplest(Fraction(1, denominator * scale_denominator))
    return [
        Sum(
            dict(zip(signals, column, strict=True)),
            scale,
            simplest(Fraction(shift, denominator * offset_denominator)),
        )
        for column, shift in zip(columns, shifts, strict=True)
    ]


def _as_wholes(numbers: Array) -> tuple[Array, int]:
    """As `as_integers` of each number's `exact` value, but several times quicker."""
    floats = numbers.astype(float)
    digits_before_point = np.floor(np.log10(abs(floats) + (floats == 0))).astype(int) + 1
    places = (_SURE_DIGITS - digits_before_point).clip(0, len(_EXACT_POWERS) - 1)
    digits = np.rint(floats * _EXACT_POWERS[places])
    is_short = (digits / _EXACT_POWERS[places] == floats) & (abs(digits) < 10**_SURE_DIGITS)
    others, scale = as_integers(map(Decimal, map(repr, numbers[~is_short].tolist())))  # type: ignore[arg-type]
    denominator = math.lcm(scale, 10 ** int(places.max()))
    factors = np.array([denominator // 10**power for power in range(len(_EXACT_POWERS))], object)
    wholes = np.where(is_short, digits, 0).astype(np.int64).astype(object) * factors[places]
    wholes[~is_short] = np.array(others, object) * (denominator // scale)
    divisor = math.gcd(denominator, *wholes)
    return wholes // divisor, denominator // divisor
