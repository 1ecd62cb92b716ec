"""The plane that a plot shows: its two inputs and their ranges, and a circuit's values over it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from gatesim.data.labelled_rows import LabelledRows
from gatesim.engine.numeric.columns import evaluate_columns
from gatesim.engine.numeric.signals import Array
from gatesim.model.assignments import some_inputs
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing
from gatesim.model.neuron import LAYER_ACTIVATIONS
from gatesim.model.numbers import Number, as_float

Range = tuple[float, float]

_GRID = 400
"""Points along each side, at which the circuit is evaluated."""
_MARGIN, _CORNER_MARGIN = 0.06, 0.4
"""Shares of a range, added at each end: round data, and round the corners of a truth table."""


class Boundary(NamedTuple):
    """Where a neuron's sum is 0. It is a positive multiple of `normal · point + bias`."""

    name: str
    normal: Array
    bias: float


class Plane(NamedTuple):
    inputs: tuple[str, ...]
    fixed: Mapping[str, Number]
    ranges: Sequence[Range]

    def columns(self, points: Array) -> dict[str, Array | Number]:
        """The inputs, given points × 2. Even a bit input may take any value."""
        return {**self.fixed, **dict(zip(self.inputs, points.T, strict=True))}

    def grid(self, circuit: Circuit, signals: Sequence[str]) -> tuple[Array, Array, Array]:
        """The x and y of a fine grid, and signals × y × x."""
        # Unequal, odd overhangs keep the grid off the lines, where each tie needs exact arithmetic.
        x, y = (
            np.linspace(low - (high - low) * overhang, high, _GRID)
            for (low, high), overhang in zip(self.ranges, (np.pi / 2e3, np.e / 2e3), strict=True)
        )
        points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        found = evaluate_columns(circuit, self.columns(points), signals, len(points), exact=False)
        return x, y, np.array(found, float).reshape(-1, _GRID, _GRID)

    def lines(self, circuit: Circuit, signals: Sequence[str]) -> list[Boundary]:
        """Those of the first-layer neurons that the signals need, where the sum's sign matters."""
        found = []
        for neuron in circuit.neurons(circuit.cone(signals)):
            weights = neuron.weights
            is_first = all(source in circuit.inputs for source in weights)
            normal = [weights.get(name, 0) for name in self.inputs]
            if is_first and any(normal) and neuron.activation not in ("linear", *LAYER_ACTIVATIONS):
                bias = neuron.bias + sum(weights.get(n, 0) * x for n, x in self.fixed.items())
                size = Fraction(max(*normal, -min(normal)))
                *direction, offset = (as_float(number / size) for number in (*normal, bias))
                found.append(Boundary(neuron.name, np.array(direction), offset))
        return found

    def crossing(self, line: Boundary) -> Array | None:
        """The two points at which the line leaves the view, if it is in view."""
        points = []
        for known, other in ((0, 1), (1, 0)):
            low, high = self.ranges[other]
            for edge in self.ranges[known] if line.normal[other] else ():
                value = -(line.bias + line.normal[known] * edge) / line.normal[other]
                if low <= value <= high:
                    points.append((edge, value) if other else (value, edge))
        return np.array([min(points), max(points)]) if len(set(points)) > 1 else None


def plane_of(circuit: Circuit, fixed: Mapping[str, object], rows: LabelledRows | None) -> Plane:
    """A view of the rows if there are any, else of the inputs' ranges, the corners or the lines."""
    values = some_inputs(circuit, fixed)
    inputs = tuple(name for name in circuit.inputs if name not in values)
    if len(inputs) != 2:
        example = next((name for name in inputs[:1:-1] if name.isidentifier()), "NAME")
        fix = f"Fix all but two, as in `--set {example}=1`." if inputs[2:] else None
        message = f"a plot needs two free inputs, and {circuit.name} has {len(inputs)}"
        raise CircuitError(f"{message}: {listing(inputs)}", fix=fix)
    plane = Plane(inputs, values, ())
    if rows:
        points = rows.floats[:, [rows.inputs.index(name) for name in inputs]]
    elif all(name in circuit.ranges for name in inputs):
        points = np.array([[*map(as_float, circuit.ranges[name])] for name in inputs]).T
    else:
        points = _square_showing(plane.lines(circuit, [*circuit.output_signals.values()]))
    ranges = []
    for name, column in zip(inputs, points.T, strict=True):
        if levels := circuit.levels(name):
            ranges.append(_widened(*levels, _CORNER_MARGIN))
        else:
            margin = _MARGIN if rows or name in circuit.ranges else _CORNER_MARGIN
            ranges.append(_widened(column.min(), column.max(), margin))
    return plane._replace(ranges=ranges)


def _square_showing(lines: Sequence[Boundary]) -> Array:
    """The corners of a square about the origin, large enough to show each line well."""
    distances = [abs(line.bias) / np.hypot(*line.normal) for line in lines]
    reach = 2 * max((d for d in distances if 0 < d < 1e100), default=0.5)
    return np.array([[-reach, -reach], [reach, reach]])


def _widened(low: float, high: float, share: float) -> Range:
    margin = share * (high - low) or max(1, abs(low) / 10)
    return float(low - margin), float(high + margin)
