"""Neurons that read the same signals, computed together as one matrix product."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gatesim.engine.exact import activate, softmax
from gatesim.engine.numeric.signals import (
    EXACT_BELOW,
    ROUNDING,
    UNDERFLOW,
    Array,
    Signal,
    largest,
)
from gatesim.model.circuit import Circuit
from gatesim.model.memory import collector_paused
from gatesim.model.neuron import FLOAT_ACTIVATIONS, LAYER_ACTIVATIONS, LEVELS, Neuron
from gatesim.model.numbers import Number, as_float, as_integers

_ACCURACY = 1e-7
"""The most that a sum may lose to cancellation, relative to its size if that is above 1."""
_SINGLE_EXACT_BELOW = 2.0**23
"""As EXACT_BELOW for single precision, which is twice as fast."""


class Sums(NamedTuple):
    """As `Signal`, with a row of values and an error for each neuron. Exact sums have no errors."""

    values: Array
    scale: int
    errors: Array | None = None
    own_errors: Array | None = None
    """The part of the errors that this stage's rounding adds."""

    def floats(self) -> Array:
        return Signal(self.values.ravel(), self.scale, math.inf).floats().reshape(self.values.shape)


def matrix_groups(circuit: Circuit, names: Iterable[str]) -> list[list[Neuron]]:
    """The neurons, grouped by sources and activation. Each group reads only earlier ones."""
    groups: dict[object, list[Neuron]] = {}
    with collector_paused():
        for neuron in circuit.neurons(names):
            layer = neuron.layer if neuron.activation in LAYER_ACTIVATIONS else None
            key = frozenset(neuron.weights), neuron.activation, layer
            groups.setdefault(key, []).append(neuron)
    return list(groups.values())


class Stage:
    """Neurons with the same sources and activation. `rounded` is whether any source is a float."""

    def __init__(self, neurons: Sequence[Neuron], rounded: bool) -> None:
        self.neurons, self.rounded = neurons, rounded
        self.names = [neuron.name for neuron in neurons]
        self.sources = list(neurons[0].weights)
        self.activation = neurons[0].activation
        self.gives_floats = self.activation in FLOAT_ACTIVATIONS or (
            rounded and self.activation not in LEVELS
        )
        self.shown = False
        """Whether a float result depends on these values, so that they must be accurate."""
        # Each matrix has a row for each neuron: its weights, then its bias.
        self._numbers: list[Number] = []
        for neuron in neurons:
            self._numbers += [*map(neuron.weights.__getitem__, self.sources), neuron.bias]
        self._shape = len(neurons), len(self.sources) + 1
        self._fires_on_tie = np.array([[bool(neuron.fire_on_tie)] for neuron in neurons])

    @cached_property
    def _floats(self) -> Array:
        return _nearest_floats(self._numbers).reshape(self._shape)

    @cached_property
    def _whole(self) -> tuple[Array, Array, int]:
        """The matrix in whole numbers, as objects and as floats, and its scale."""
        whole, scale = as_integers(self._numbers)
        floats = _nearest_floats(whole)
        return np.array(whole, object).reshape(self._shape), floats.reshape(self._shape), scale

    def sums(self, sources: Sequence[Signal], rows: int, strict: bool) -> Sums:
        """Exact if the sources are and floats can hold the result, or if `strict`."""
        if any(source.error for source in sources):
            return self._rough_sums(sources, rows)
        objects, floats, weight_scale = self._whole
        scale = math.lcm(*{source.scale for source in sources})
        factors = [*(scale // source.scale for source in sources), scale]
        matrix = floats * _nearest_floats(factors)
        bounds = np.array([*(source.bound for source in sources), 1])
        reach = np.max([(abs(matrix) @ bounds).max(), bounds.max(), abs(matrix).max()])
        if reach < EXACT_BELOW:
            matrix = matrix.astype(np.float32) if reach < _SINGLE_EXACT_BELOW else matrix
            totals = _product(matrix, [source.values for source in sources], rows)
            return Sums(totals.astype(np.float64, copy=False), scale * weight_scale)
        if not strict:
            return self._rough_sums(sources, rows)
        matrix = objects * np.array(factors, object)
        return Sums(_product(matrix, [s.objects() for s in sources], rows), scale * weight_scale)

    def _rough_sums(self, sources: Sequence[Signal], rows: int) -> Sums:
        """A dot product of n terms is within n roundings of the sum of their sizes, in any order.

        See Higham, Accuracy and Stability of Numerical Algorithms, section 3.1.
        """
        sizes = np.array([*(_size(source) for source in sources), 1])
        errors = np.array([*(source.error for source in sources), 0])
        weights = abs(self._floats) + UNDERFLOW
        own = (weights @ sizes) * ((len(sizes) + 4) * ROUNDING) + UNDERFLOW * (1 + sizes.sum())
        own[~(weights @ sizes < 1e300)] = math.inf  # The product itself may overflow.
        values = _product(self._floats, [source.floats() for source in sources], rows)
        return Sums(values, 1, own + weights @ errors * (1 + len(sizes) * ROUNDING), own)

    def outputs(self, sums: Sums, doubt: Array) -> list[Signal]:
        """The neurons' signals. Rows on which they may be wrong are marked in `doubt`."""
        if self.activation == "argmax":
            won = self.winners(sums, doubt) == np.arange(len(self.names))[:, None]
            return [Signal(row, 1, 1.0) for row in won.view(np.int8)]
        if self.activation in LEVELS:
            return self._fired(sums, doubt)
        if sums.errors is None and not self.gives_floats:
            values = np.maximum(sums.values, 0) if self.activation == "relu" else sums.values
            return _signals(values, sums.scale, np.zeros(len(values)))
        return self._rough_outputs(sums, doubt)

    def winners(self, sums: Sums, doubt: Array) -> Array:
        """On each row, the unit with the largest sum; of equal ones, the first."""
        totals = sums.values
        if sums.errors is not None:
            rivals = ~(totals < totals.max(axis=0) - 2 * sums.errors.max())
            doubt |= rivals.sum(axis=0) != 1
        elif self.rounded and self.gives_floats:  # The plain evaluator compares these as floats.
            totals = sums.floats()
        return np.asarray(totals.argmax(axis=0))

    def _fired(self, sums: Sums, doubt: Array) -> list[Signal]:
        totals = sums.values
        fires = totals > 0
        if sums.errors is not None:
            doubt |= ~(abs(totals) > sums.errors[:, None]).all(axis=0)
        elif self._fires_on_tie.any():
            fires |= (totals == 0) & self._fires_on_tie
        values = fires.view(np.int8) if self.activation == "step" else 2 * fires.view(np.int8) - 1
        return [Signal(row, 1, 1.0) for row in values]

    def _rough_outputs(self, sums: Sums, doubt: Array) -> list[Signal]:
        if sums.errors is None or sums.own_errors is None:
            totals = sums.floats()
            errors = abs(totals).max(axis=1) * ROUNDING + UNDERFLOW
        else:
            totals, errors = sums.values, sums.errors
            if self.shown and not sums.own_errors.max() <= _ACCURACY:
                sizes = np.maximum(abs(totals), 1)
                doubt |= ~(sums.own_errors[:, None] / sizes <= _ACCURACY).all(axis=0)
        if self.activation not in FLOAT_ACTIVATIONS:
            return _signals(
                np.maximum(totals, 0) if self.activation == "relu" else totals, 1, errors
            )
        if self.activation == "softmax":
            # Only differences count here, so a large sum is no excuse for a large error.
            doubt |= ~(abs(totals).max(axis=0) * ROUNDING <= _ACCURACY)
            values = np.exp(totals - totals.max(axis=0))
            values /= values.sum(axis=0)
            errors = np.full_like(errors, errors.max() + len(errors) * ROUNDING)
        else:
            values = np.tanh(totals) if self.activation == "tanh" else 1 / (1 + np.exp(-totals))
        # None of these functions is steeper than 1.
        errors = errors + 8 * ROUNDING
        return [Signal(row, 1, 1.0, error) for row, error in zip(values, errors, strict=True)]

    def plain_floats(self, sums: Sums) -> Array:
        """The floats that the plain evaluator gets from these exact sums."""
        whole = sums.values if sums.values.dtype == object else sums.values.astype(np.int64)
        rows = list(map(tuple, whole.T.tolist()))
        results = {}
        for row in set(rows):
            totals = [Fraction(value, sums.scale) for value in row]
            if self.activation == "softmax":
                results[row] = softmax(totals)
            else:
                results[row] = [*map(as_float, map(activate, self.neurons, totals))]
        return np.array([results[row] for row in rows]).T


def _size(signal: Signal) -> float:
    """A bound on the signal as a float."""
    if signal.values.dtype == object or signal.scale > EXACT_BELOW:
        return largest(signal.floats())
    return signal.bound / signal.scale


def _nearest_floats(numbers: Sequence[Number]) -> Array:
    try:
        return np.array(numbers, float)
    except OverflowError:
        return np.array(list(map(as_float, numbers)))


def _product(matrix: Array, sources: Sequence[Array], rows: int) -> Array:
    stacked = np.empty((len(sources) + 1, rows), matrix.dtype)
    for row, values in zip(stacked, sources, strict=False):
        row[:] = values
    stacked[-1] = 1
    product: Array = matrix @ stacked
    return product


def _signals(values: Array, scale: int, errors: Array) -> list[Signal]:
    bounds = np.maximum(values.max(axis=1), -values.min(axis=1)).tolist()
    held = values.dtype == object
    return [
        Signal(row, scale, math.inf if held else bound, error)
        for row, bound, error in zip(values, bounds, errors.tolist(), strict=True)
    ]
