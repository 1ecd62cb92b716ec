"""Standardising signals for training, and folding the scaling back into short weights."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gatesim.engine.numeric.signals import Array

_SAMPLE_ROWS = 2048  # Enough for the few binary digits that a centre and a gain keep.
DIGITS = range(16)
"""The precisions worth trying in `Scaling.shortened`, coarsest first."""


class Scale(NamedTuple):
    """Training sees `(value - centre) * gain`. Both are arrays, with an entry for each signal."""

    centre: Array
    gain: Array

    def applied(self, rows: Array) -> Array:
        return np.asarray((rows - self.centre) * self.gain)


def standardising(columns: Array) -> list[tuple[float, float]]:
    """For each column, a centre near its mean and a gain near 1 / its standard deviation.

    Both have few binary digits, so that scaling whole numbers in floats rounds nothing.
    """
    sample = np.ascontiguousarray(columns[:: len(columns) // _SAMPLE_ROWS | 1].T)
    means, spreads = sample.mean(axis=1), sample.std(axis=1)
    is_plain = _is_bits(sample) | (np.ptp(sample, axis=1) == 0)
    for i in np.flatnonzero(is_plain):  # Only all the rows can confirm it.
        column = np.ascontiguousarray(columns[:, i])
        is_bits = _is_bits(column)
        is_plain[i] = is_bits or np.ptp(column) == 0
        # No gain fits a constant, but a large one would swamp the other inputs, so it is centred.
        means[i] = 0 if is_bits else column[0] if is_plain[i] else column.mean()
        spreads[i] = column.std()
    fractions, exponents = np.frexp(1 / np.maximum(spreads, 1e-150))
    gains = np.where(is_plain, 1, np.ldexp(np.round(fractions * 16), exponents - 4))
    centres = np.ldexp(np.round(np.ldexp(means, exponents + 4)), -exponents - 4)
    return list(zip(np.where(is_plain, means, centres).tolist(), gains.tolist(), strict=True))


def _is_bits(values: Array) -> Array:
    """Along the last axis: whether they are all 0/1, or all -1/+1."""
    ones = values == 1
    return np.asarray((ones | (values == 0)).all(axis=-1) | (ones | (values == -1)).all(axis=-1))


def scale_of(signals: Iterable[str], pairs: Mapping[str, tuple[float, float]]) -> Scale:
    """The scale of these signals. Those without a centre and gain are left as they are."""
    table = np.array([pairs.get(signal, (0.0, 1.0)) for signal in signals]).reshape(-1, 2)
    return Scale(table[:, 0], table[:, 1])


class Scaling(NamedTuple):
    """Converts a layer's weights (units × sources) and biases between the two sets of units."""

    sources: Scale
    units: Scale

    def scaled(self, weights: Array, bias: Array) -> tuple[Array, Array]:
        """What computes the same function on the scaled signals."""
        return (
            weights / self.sources.gain * self.units.gain[:, None],
            self.units.applied(bias + weights @ self.sources.centre),
        )

    def folded(self, weights: Array, bias: Array) -> tuple[Array, Array]:
        """The inverse of `scaled`."""
        weights = weights * self.sources.gain / self.units.gain[:, None]
        return weights, bias / self.units.gain + self.units.centre - weights @ self.sources.centre

    def shortened(self, weights: Array, bias: Array, digits: int) -> tuple[Array, Array]:
        """`folded`, with each number rounded where it moves its neuron's sum about equally.

        The bias makes up for the rounded weights, which matters for data far from the origin.
        """
        largest = np.maximum(np.abs(weights).max(axis=1, initial=1e-100), np.abs(bias))
        step = largest / self.units.gain / 10**digits
        long, bias = self.folded(weights, bias)
        short = _rounded(long, step[:, None] * self.sources.gain)
        return short, _rounded(bias + (long - short) @ self.sources.centre, step)


def _rounded(numbers: Array, step: Array) -> Array:
    """To the decimal place of `step`. Each result is the float that prints as that decimal."""
    places = np.clip(-np.floor(np.log10(step)), -300, 300)
    up, down = 10 ** np.maximum(places, 0), 10 ** np.maximum(-places, 0)
    return np.asarray(np.round(numbers * up / down) / up * down)
