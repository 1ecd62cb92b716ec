"""The numbers behind the perceptron rule: whole where they can be, compiled where they are many."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.formats.yaml.random_weights import random_weight
from gatesim.model.errors import CircuitError
from gatesim.model.neuron import LEVELS, Neuron
from gatesim.model.numbers import Number, as_float, as_integers, exact, simplest
from gatesim.training.perceptron import present_rows
from gatesim.training.scaling import DIGITS, Scale, Scaling, scale_of
from gatesim.training.settings import Settings

Weights = tuple[Any, ...]
"""The weights and then the bias, in the units of a `Learner`."""

_DEFAULT_RATE = Fraction(1, 10)
_BLOCK = 512  # Rows that stay in the cache.
_COUNTED_ROWS = 8192  # Their sums under a few dozen sets of weights stay in the cache.
_SAMPLE = 8192  # Rows that rule out most roundings of the weights, at little cost.
_DECIMAL_UNITS = [10**places for places in range(7)]  # More would outgrow a float's whole numbers.
_CELLS_WORTH_COMPILING = 3 * 10**6  # Python takes as long over these as numba takes to load.


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """What one neuron is to learn: the values of its sources, and where it should be high."""

    numbers: Array
    """Each row's place in the data, from 0."""
    rows: Array
    """Exact numbers, for an exact run; else the same as `floats`."""
    floats: Array
    high: Array

    @cached_property
    def conflict(self) -> list[int] | None:
        """Rows, by their place here, that no neuron can get right together; none if separable.

        None says that no weights were found, and that a proof would take too many rows.
        """
        from gatesim.solvers.separability import Conflict, separate

        found = separate(self.rows, self.high)
        if isinstance(found, Conflict):
            return sorted([*found.high, *found.low])
        return None if found is None else []

    @property
    def is_separable(self) -> bool:
        return self.conflict == []

    def rules_out(self, bias: Number) -> bool:
        """Whether no weights fit with this bias, which is not 0. Its sign decides the origin."""
        rows = np.vstack([self.rows, np.zeros_like(self.rows[0])])
        return not replace(self, rows=rows, high=np.append(self.high, bias > 0)).is_separable


class Learner:
    """A neuron and its rows, in the form that `present_rows` takes.

    Rows are multiplied by `row_unit` and weights by `unit`, which changes no output and makes
    every number whole. Large data stay floats, which are just as exact while they hold integers.
    """

    def __init__(
        self, neuron: Neuron, examples: TrainingSet, scale: Scale | None, settings: Settings
    ) -> None:
        self.neuron, self.examples, self.scale = neuron, examples, scale
        self.is_by_hand = settings.is_by_hand
        self.is_exact = examples.rows.dtype == object
        self.low = LEVELS[neuron.activation][0]
        self.targets: Any = np.where(examples.high, 1, self.low)
        self.rows, self.row_unit = self._whole_rows() if self.is_exact else self._float_rows()
        numbers = [settings.rate or _DEFAULT_RATE, *self._start(settings)]
        scaled: list[Any]
        scaled, unit = as_integers(numbers)
        if not self.is_exact:
            unit = unit if unit < 10**12 else 1
            scaled = [as_float(number * unit) for number in numbers]
        self.rate, self.unit = scaled[0], unit * self.row_unit
        self.weights: Any = [weight * self.row_unit for weight in scaled[1:]]
        self.fixed_bias = settings.fixed_bias
        self._cells_seen = 0
        self._lists: tuple[Any, Any] | None = None
        # Lists suit plain Python. They are not worth making if ten epochs would outgrow it.
        if self.is_exact or 10 * self.rows.size < _CELLS_WORTH_COMPILING:
            self._lists = self.rows.tolist(), self.targets.tolist()

    def _whole_rows(self) -> tuple[Array, int]:
        rows = self.examples.rows
        if self.scale:
            rows = self._exact_scaling.sources.applied(rows)
        cells, unit = as_integers(cell for row in rows for cell in (*row, 1))
        return np.array(cells, object).reshape(len(rows), -1), unit

    def _float_rows(self) -> tuple[Array, int]:
        floats, scale = self.examples.floats, self._scaling.sources
        rows = np.empty((len(floats), floats.shape[1] + 1))
        # Whole blocks, since NumPy is slow to broadcast along short rows.
        centres = np.tile(np.append(scale.centre, 0), (min(_BLOCK, len(rows)), 1))
        gains = np.tile(np.append(scale.gain, 1), (len(centres), 1))
        for start in range(0, len(rows), _BLOCK):
            block = rows[start : start + _BLOCK]
            block[:, :-1], block[:, -1] = floats[start : start + _BLOCK], 1
            block -= centres[: len(block)]
            block *= gains[: len(block)]
        for unit in _DECIMAL_UNITS if self.is_by_hand else ():
            # The first block rules out most units at no cost.
            if all((np.rint(part * unit) / unit == part).all() for part in (rows[:_BLOCK], rows)):
                return np.rint(rows * unit), unit
        return rows, 1

    def _start(self, settings: Settings) -> list[Number]:
        sources = [*self.neuron.weights, ""]
        if settings.start == "zeros":
            return [0] * len(sources)
        if settings.start == "random":
            return [random_weight(settings.seed, self.neuron.name, source) for source in sources]
        given = [*self.neuron.weights.values(), self.neuron.bias]
        if not self.scale:
            return given
        # A positive factor changes no output, and this one makes the weights suit the rate.
        scaled = _converted(self._exact_scaling.scaled, given)
        return [Fraction(number) / (max(*scaled, -min(scaled)) or 1) for number in scaled]

    @cached_property
    def _scaling(self) -> Scaling:
        return Scaling(
            self.scale or scale_of(self.neuron.weights, {}), scale_of([self.neuron.name], {})
        )

    @cached_property
    def _exact_scaling(self) -> Scaling:
        return Scaling(*(Scale(*map(np.vectorize(Fraction, [object]), s)) for s in self._scaling))

    def present(self, order: Array) -> tuple[int, Any, int]:
        """`present_rows` on the rows with these numbers."""
        self._cells_seen += len(order) * len(self.weights)
        if not self.is_exact and self._cells_seen > _CELLS_WORTH_COMPILING:
            self._lists = None
        rule = self.rate, self.low, bool(self.neuron.fire_on_tie), self.fixed_bias
        if self._lists:
            rows, targets = self._lists
            return present_rows(rows, targets, order.tolist(), self.weights, *rule)
        self.weights = np.asarray(self.weights)
        return _compiled_rule()(self.rows, self.targets, order, self.weights, *rule)

    def count_wrong(self, snapshots: Sequence[Weights]) -> list[int]:
        """The rows that each gets wrong. One pass over the rows serves them all."""
        weights, counts = np.array(snapshots, self.rows.dtype), np.zeros(len(snapshots), int)
        for start in range(0, len(self.rows), _COUNTED_ROWS):
            block = slice(start, start + _COUNTED_ROWS)
            with np.errstate(all="ignore"):  # `snapshot` reports an overflow.
                sums = weights @ self.rows[block].T
            fires = sums >= 0 if self.neuron.fire_on_tie else sums > 0
            counts += [np.count_nonzero(row) for row in fires != self.examples.high[block]]
        return list(counts.tolist())

    def snapshot(self) -> Weights:
        if not (self.is_exact or math.isfinite(sum(self.weights))):
            raise CircuitError("training diverged: a weight overflowed", fix="Lower the --rate.")
        return tuple(self.weights)

    def unscaled(self, snapshot: Weights) -> list[Number]:
        """The weights and bias, for the data's own units."""
        numbers = [simplest(Fraction(exact(weight), self.unit)) for weight in snapshot]
        return _converted(self._exact_scaling.folded, numbers) if self.scale else numbers

    def neuron_at(self, snapshot: Weights) -> Neuron:
        return self._with(self.unscaled(snapshot))

    def saved(self, snapshot: Weights, wrong: int) -> Neuron:
        """What was worked by the book, as it is; else the shortest weights that do as well."""
        if self.is_by_hand or self.fixed_bias or (self.is_exact and not self.scale):
            return self.neuron_at(snapshot)
        weights = np.array([as_float(Fraction(exact(weight), self.unit)) for weight in snapshot])
        sources = self._scaling.sources
        if len(weights) == 3 and weights[1]:  # Then the weights read as y = mx + c.
            weights /= abs(weights[1]) * sources.gain[1]
        reach = np.abs(sources.centre) + 1 / sources.gain
        size = 0 if len(self.rows) <= _SAMPLE else _SAMPLE
        sample, fires = self.examples.floats[:size], self.rows[:size] @ weights > 0
        for digits in DIGITS:
            (short,), (bias,) = self._scaling.shortened(weights[None, :-1], weights[-1:], digits)
            if ((sample @ short + bias > 0) != fires).any():
                continue
            sums = self.examples.floats @ short + bias
            noise = 1e-13 * (np.abs(short) @ reach + abs(bias))
            is_as_good = np.count_nonzero((sums > 0) != self.examples.high) == wrong
            if is_as_good and np.abs(sums).min() > noise:
                return self._with([*map(exact, short), exact(bias)])
        return self.neuron_at(snapshot)

    def _with(self, numbers: Sequence[Number]) -> Neuron:
        weights = dict(zip(self.neuron.weights, numbers[:-1], strict=True))
        return self.neuron._replace(weights=weights, bias=numbers[-1])


def _converted(
    conversion: Callable[[Array, Array], tuple[Array, Array]], numbers: Sequence[Number]
) -> list[Number]:
    """One neuron's weights and bias, through a conversion that is meant for a layer."""
    weights, bias = conversion(np.array([numbers[:-1]], object), np.array(numbers[-1:], object))
    return [simplest(number) for number in (*weights[0], bias[0])]


@cache
def _compiled_rule() -> Callable[..., tuple[int, Any, int]]:
    from gatesim.engine.jit import compiled

    return compiled(present_rows)
