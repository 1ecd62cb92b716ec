"""A circuit as matrices of floats: the forward pass, the loss and back-propagation.

`values` has a row for each signal (the inputs, then each layer's units) and a column for each
example, so that a layer is one matrix product into adjacent rows.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.engine.numeric.stages import matrix_groups
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import as_float

_LEAST_PROBABILITY = 1e-16  # Keeps the cross-entropy of a confident mistake finite.


class FloatLayer(NamedTuple):
    """Neurons with the same sources and activation. The arrays are views of the network's."""

    units: tuple[str, ...]
    sources: tuple[str, ...]
    activation: str
    reads: slice | Array
    writes: slice
    reads_neurons: bool
    start: int
    """Where its weights begin among the network's parameters. Its biases follow them."""
    weights: Array
    bias: Array
    weights_gradient: Array
    bias_gradient: Array

    def of_unit(self, unit: int, parameters: Array) -> list[float]:
        """A unit's weights and then its bias, from an array that is laid out as the parameters."""
        first, bias = self.start + unit * len(self.sources), self.start + self.weights.size + unit
        return [*parameters[first : first + len(self.sources)].tolist(), parameters[bias].item()]


class FloatNetwork:
    """The neurons that the given signals need. All weights and biases are in `parameters`."""

    def __init__(self, circuit: Circuit, signals: Iterable[str], dtype: type = np.float64) -> None:
        groups = matrix_groups(circuit, circuit.cone(signals))
        size = sum(len(units) * (len(units[0].weights) + 1) for units in groups)
        self.parameters: Array = np.zeros(size, dtype)
        self.gradient: Array = np.zeros(size, dtype)
        self.is_weight = np.zeros(size, bool)
        self.input_count = len(circuit.inputs)
        self.position = {name: i for i, name in enumerate(circuit.inputs)}
        self.layers: list[FloatLayer] = []
        start = 0
        for units in groups:
            start = self._add_layer(units, start)

    def _add_layer(self, units: list[Neuron], start: int) -> int:
        sources = tuple(units[0].weights)
        reads, first = [self.position[source] for source in sources], len(self.position)
        self.position |= {unit.name: first + i for i, unit in enumerate(units)}
        shape = len(units), len(sources)
        middle = start + len(units) * len(sources)
        end = middle + len(units)
        adjacent = bool(reads) and reads == list(range(reads[0], reads[0] + len(reads)))
        layer = FloatLayer(
            tuple(unit.name for unit in units),
            sources,
            units[0].activation,
            slice(reads[0], reads[-1] + 1) if adjacent else np.array(reads, np.intp),
            slice(first, first + len(units)),
            max(reads, default=0) >= self.input_count,
            start,
            self.parameters[start:middle].reshape(shape),
            self.parameters[middle:end],
            self.gradient[start:middle].reshape(shape),
            self.gradient[middle:end],
        )
        layer.weights[:] = [[as_float(unit.weights[name]) for name in sources] for unit in units]
        layer.bias[:] = [as_float(unit.bias) for unit in units]
        self.is_weight[start:middle] = True
        self.layers.append(layer)
        return end

    def forward(self, rows: Array) -> Array:
        """The `values` for rows × inputs."""
        values = np.empty((len(self.position), len(rows)), self.parameters.dtype)
        values[: self.input_count] = rows.T
        for layer in self.layers:
            sums = np.matmul(layer.weights, values[layer.reads], out=values[layer.writes])
            sums += layer.bias[:, None]
            _activate(layer.activation, sums)
        return values

    def backward(self, values: Array, errors: Mapping[int, Array], cross_entropy: bool) -> Array:
        """Set `gradient` to that of the mean loss, given output - target for some layers.

        That error is the slope of half its square in a neuron's output. It is also the slope of
        the cross-entropy in the sum of a sigmoid, tanh or softmax neuron. Gives the deltas, laid
        out as `values`: the slope of each row's loss in each neuron's sum.
        """
        # A neuron's row holds the slope in its output, until its turn makes that its delta.
        deltas, ones = np.zeros(values.shape, values.dtype), np.ones(values.shape[1], values.dtype)
        for number in reversed(range(len(self.layers))):
            layer, delta = self.layers[number], deltas[self.layers[number].writes]
            if number in errors and not cross_entropy:
                delta += errors[number]
            if not (cross_entropy and layer is self.layers[-1]):  # There it is still 0.
                _through_activation(layer.activation, values[layer.writes], delta)
            if number in errors and cross_entropy:
                delta += errors[number]
            np.matmul(delta, values[layer.reads].T, out=layer.weights_gradient)
            np.matmul(delta, ones, out=layer.bias_gradient)  # Quicker than `sum`.
            if layer.reads_neurons:
                deltas[layer.reads] += layer.weights.T @ delta
        self.gradient *= 1 / values.shape[1]
        return deltas


def total_loss(activation: str, errors: Array, cross_entropy: bool) -> float:
    """The loss summed over the columns of output - target."""
    if not cross_entropy:
        return float(np.vdot(errors, errors)) / 2
    if activation == "softmax":  # `right` is the probability that is given to the right class.
        right = 1 + errors.min(axis=0)
    else:
        right = 1 - np.abs(errors) / (2 if activation == "tanh" else 1)
    return abs(float(np.log(np.maximum(right, _LEAST_PROBABILITY)).sum()))


def _activate(activation: str, sums: Array) -> None:
    """Turn sums into outputs, in place."""
    match activation:
        case "relu":
            np.maximum(sums, 0, out=sums)
        case "tanh":
            np.tanh(sums, out=sums)
        case "sigmoid":  # Written with tanh, which cannot overflow.
            sums[:] = 0.5 + 0.5 * np.tanh(0.5 * sums)
        case "softmax":
            sums -= sums.max(axis=0)
            np.exp(sums, out=sums)
            sums /= sums.sum(axis=0)


def _through_activation(activation: str, outputs: Array, slopes: Array) -> None:
    """The chain rule: turn the loss's slopes in the outputs into those in the sums, in place."""
    match activation:
        case "relu":
            slopes *= outputs > 0
        case "tanh":
            slopes *= 1 - outputs * outputs
        case "sigmoid":
            slopes *= outputs * (1 - outputs)
        case "softmax":
            slopes -= (slopes * outputs).sum(axis=0)
            slopes *= outputs
