"""The plain evaluator: one row, one neuron at a time. Every faster path is tested against it."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from gatesim.model.assignments import all_inputs
from gatesim.model.circuit import Circuit, Classifier
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS, Neuron, high_above
from gatesim.model.numbers import Number, Value, as_float, simplest


class Trace(NamedTuple):
    """One row: the value of every signal, and the sum of every neuron, bias included."""

    values: dict[str, Value]
    sums: dict[str, Value]


def evaluate(circuit: Circuit, inputs: Mapping[str, object]) -> dict[str, Value]:
    """The outputs for one row, given a value for each input or input bus."""
    values = trace(circuit, all_inputs(circuit, inputs)).values
    return {name: values[signal] for name, signal in circuit.output_signals.items()}


def trace(circuit: Circuit, inputs: Mapping[str, Number]) -> Trace:
    values: dict[str, Value] = dict(inputs)
    sums: dict[str, Value] = {}
    for neuron in circuit.neurons():
        total = weighted_sum(neuron, values)
        rounded = any(isinstance(values[source], float) for source in neuron.weights)
        sums[neuron.name] = as_float(total) if rounded else total
        if neuron.activation not in LAYER_ACTIVATIONS:
            value = activate(neuron, total)
            values[neuron.name] = as_float(value) if rounded and _is_linear(neuron) else value
        elif neuron.name == (units := circuit.layers[str(neuron.layer)])[-1]:
            totals = [weighted_sum(unit, values) for unit in circuit.neurons(units)]
            of_layer = softmax if neuron.activation == "softmax" else argmax
            values.update(zip(units, of_layer(totals), strict=True))
    return Trace(values, sums)


def weighted_sum(neuron: Neuron, values: Mapping[str, Value]) -> Number:
    total: Number = 0
    for source, weight in neuron.weights.items():
        if value := values[source]:
            total += weight * (float_as_fraction(value) if isinstance(value, float) else value)
    return simplest(total + neuron.bias)


def activate(neuron: Neuron, total: Number) -> Value:
    match neuron.activation:
        case "step" | "sign":
            low, high = LEVELS[neuron.activation]
            return high if total > 0 or (total == 0 and neuron.fire_on_tie) else low
        case "relu":
            return max(0, total)
        case "sigmoid":
            small = math.exp(-abs(as_float(total)))
            return (1 if total >= 0 else small) / (1 + small)
        case "tanh":
            return math.tanh(as_float(total))
    return total


def softmax(totals: Sequence[Number]) -> list[float]:
    largest = max(totals)
    powers = [math.exp(as_float(total - largest)) for total in totals]
    whole = math.fsum(powers)
    return [power / whole for power in powers]


def argmax(totals: Sequence[Number]) -> list[int]:
    """1 for the largest, or the first of several, and 0 for the others."""
    winner = totals.index(max(totals))
    return [int(unit == winner) for unit in range(len(totals))]


def class_of(circuit: Circuit, classifier: Classifier, row: Trace) -> str:
    """The class that a row falls in. Of units with equal sums, the first wins."""
    first = classifier.signals[0]
    if circuit.kinds[first] == "argmax":
        return classifier.classes[[row.values[unit] for unit in classifier.signals].index(1)]
    if circuit.kinds[first] != "softmax":
        return classifier.classes[row.values[first] > high_above(circuit.kinds[first])]
    sums = [row.sums[unit] for unit in classifier.signals]
    return classifier.classes[sums.index(max(sums))]


def _is_linear(neuron: Neuron) -> bool:
    return neuron.activation in ("relu", "linear")


def float_as_fraction(value: float) -> Fraction:
    """A float's exact value. One that has overflowed counts as just past the largest."""
    return Fraction(value if math.isfinite(value) else 2**1024 * (1 if value > 0 else -1))
