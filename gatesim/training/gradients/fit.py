"""A network beside its data, in the scaled units of training; and the way back to neurons."""

import math
import warnings
from collections.abc import Iterator, Mapping

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.model.errors import Note
from gatesim.model.neuron import Neuron, high_above
from gatesim.model.numbers import exact
from gatesim.training.gradients.network import FloatNetwork, total_loss
from gatesim.training.scaling import DIGITS, Scaling, scale_of, standardising
from gatesim.training.settings import Settings
from gatesim.training.task import Task

_SATURATED = 10  # A sum that varies by this much over the data leaves a sigmoid almost no slope.
_LOSS_TOLERANCE = 1e-3  # How far rounding the weights may raise the loss.
_BLOCK = 2048  # Rows that stay in the cache.
_MANY_CELLS = 20_000  # With fewer, single precision saves no time that anyone would notice.


class Fit:
    """A network beside its data, both in the scaled units that training works in."""

    def __init__(self, task: Task, cross_entropy: bool, settings: Settings) -> None:
        self.circuit, self.cross_entropy = task.circuit, cross_entropy
        self.fixed_bias = settings.fixed_bias
        wanted = {
            signal: column
            for target in task.targets
            for signal, column in zip(target.answer.signals, target.wanted(), strict=True)
        }
        pairs = _standardised_signals(task) if settings.scales else {}
        scaled = {signal for signal, pair in pairs.items() if pair != (0, 1)}
        self.has_scaled_inputs = not scaled.isdisjoint(task.circuit.inputs)
        self.has_scaled_targets = not scaled.isdisjoint(wanted)
        # Single precision is twice as fast, and ample once many rows are scaled or are bits.
        is_large = settings.scales and task.rows.floats.size > _MANY_CELLS
        dtype = np.float32 if is_large and cross_entropy else np.float64
        self.network = FloatNetwork(task.circuit, wanted, dtype)
        self.rows = (
            scale_of(task.circuit.inputs, pairs).applied(task.rows.floats).astype(dtype, "C")
        )
        self.scalings = [
            Scaling(scale_of(layer.sources, pairs), scale_of(layer.units, pairs))
            for layer in self.network.layers
        ]
        self.layer_targets: dict[int, tuple[Array, bool]] = {}
        """By the number of a layer: rows × units, and whether any of those is a don't-care."""
        free = np.full(len(self.rows), np.nan)
        for number, layer in enumerate(self.network.layers):
            if not wanted.keys().isdisjoint(layer.units):
                table = np.column_stack([wanted.get(unit, free) for unit in layer.units])
                table = self.scalings[number].units.applied(table).astype(dtype)
                self.layer_targets[number] = table, bool(np.isnan(table).any())

    def start(self, start: str | None, rng: np.random.Generator) -> None:
        if start is None:
            self._start_as_written()
            return
        self.network.parameters[:] = 0
        constant = np.append(~self.rows.any(axis=0), np.zeros(len(self.network.position), bool))
        for layer in self.network.layers if start == "random" else ():
            reach = math.sqrt(6 / sum(layer.weights.shape))  # Glorot and Bengio (2010).
            layer.weights[:] = rng.uniform(-reach, reach, layer.weights.shape)
            layer.weights[:, constant[layer.reads]] = 0  # Training would never correct these.
            layer.bias[:] = rng.uniform(-reach, reach, layer.bias.shape) / 2
            if not layer.reads_neurons:  # Start each line near the middle of the data.
                layer.bias[:] -= layer.weights @ self.rows.mean(axis=0)[layer.reads]

    def _start_as_written(self) -> None:
        """Keep the circuit's function, unless the raw data drive its neurons flat."""
        written = self.network.parameters.copy()
        as_scaled = self.mean_loss()
        saturated = False
        for layer, scaling in zip(self.network.layers, self.scalings, strict=True):
            before = np.abs(layer.weights).max(initial=1)
            layer.weights[:], layer.bias[:] = scaling.scaled(layer.weights, layer.bias)
            sizes = np.abs(layer.weights).max(initial=0), np.abs(layer.bias).max()
            saturated |= max(sizes) > _SATURATED * before and bool(scaling.sources.centre.any())
        if saturated and as_scaled < self.mean_loss():
            self.network.parameters[:] = written
            message = "the circuit's weights are far too large for data of this size"
            note = Note(f"{message}, so training starts with them on the standardised inputs")
            warnings.warn(note, stacklevel=2)

    def forward(self, rows: Array) -> Array:
        return self.network.forward(self.rows.take(rows, axis=0))

    def errors(self, values: Array, rows: Array) -> dict[int, Array]:
        """Output - target, for each layer that has targets."""
        errors = {}
        for number, (targets, has_free) in self.layer_targets.items():
            wanted = targets.take(rows, axis=0).T
            errors[number] = values[self.network.layers[number].writes] - wanted
            if has_free:
                errors[number][np.isnan(wanted)] = 0
        return errors

    def targets(self, rows: Array) -> Array:
        """Signals × rows, with NaN where there is no target."""
        targets = np.full((len(self.network.position), len(rows)), np.nan)
        for number, (wanted, _) in self.layer_targets.items():
            targets[self.network.layers[number].writes] = wanted[rows].T
        return targets

    def total_loss(self, errors: Mapping[int, Array]) -> float:
        return sum(
            total_loss(self.network.layers[number].activation, error, self.cross_entropy)
            for number, error in errors.items()
        )

    def mean_loss(self) -> float:
        return sum(loss for loss, _ in self._blocks()) / len(self.rows)

    def _blocks(self) -> Iterator[tuple[float, list[bytes]]]:
        """For each block of rows, its loss and the classes that the outputs give it."""
        for start in range(0, len(self.rows), _BLOCK):
            rows = np.arange(start, min(start + _BLOCK, len(self.rows)))
            values, classes = self.forward(rows), []
            for layer in (self.network.layers[number] for number in self.layer_targets):
                outputs = values[layer.writes]
                if layer.activation == "softmax":
                    classes.append((outputs == outputs.max(axis=0)).tobytes())
                elif layer.activation in ("sigmoid", "tanh"):
                    classes.append((outputs > high_above(layer.activation)).tobytes())
            yield self.total_loss(self.errors(values, rows)), classes

    def rounded(self) -> list[Neuron]:
        """The shortest weights that keep every row's class and, near enough, the loss."""
        trained, blocks = self.network.parameters.copy(), list(self._blocks())
        for digits in DIGITS:
            short = self._shortened(trained, digits)
            for layer, scaling, pair in zip(self.network.layers, self.scalings, short, strict=True):
                layer.weights[:], layer.bias[:] = scaling.scaled(*pair)
            if all(
                classes == old_classes and loss <= old_loss * (1 + _LOSS_TOLERANCE) + 1e-20
                for (loss, classes), (old_loss, old_classes) in zip(
                    self._blocks(), blocks, strict=True
                )
            ):
                break
        return self._neurons(short)

    def unrounded(self) -> list[Neuron]:
        """For unscaled data. The 15 digits that a float is sure of keep 0.1 + 0.2 as 0.3."""
        sure = np.vectorize(lambda number: float(f"{number:.15g}"), [float])
        layers = self.network.layers
        return self._neurons([(sure(layer.weights), sure(layer.bias)) for layer in layers])

    def neurons_at(self, parameters: Array) -> list[Neuron]:
        return self._neurons(self._shortened(parameters, 6))

    def _shortened(self, parameters: Array, digits: int) -> list[tuple[Array, Array]]:
        self.network.parameters[:] = parameters
        return [
            scaling.shortened(layer.weights.astype(float), layer.bias.astype(float), digits)
            for layer, scaling in zip(self.network.layers, self.scalings, strict=True)
        ]

    def _neurons(self, numbers: list[tuple[Array, Array]]) -> list[Neuron]:
        neurons = []
        for layer, (weights, biases) in zip(self.network.layers, numbers, strict=True):
            units = self.circuit.neurons(layer.units)
            for unit, row, bias in zip(units, weights.tolist(), biases.tolist(), strict=True):
                learnt = dict(zip(layer.sources, map(exact, row), strict=True))
                neurons.append(
                    unit._replace(
                        weights={source: learnt[source] for source in unit.weights},
                        bias=unit.bias if self.fixed_bias else exact(bias),
                    )
                )
        return neurons


def _standardised_signals(task: Task) -> dict[str, tuple[float, float]]:
    """The centre and gain of each input, and of each linear output that feeds nothing."""
    circuit = task.circuit
    pairs = dict(zip(circuit.inputs, standardising(task.rows.floats), strict=True))
    for target in task.targets:
        signal = target.answer.node
        if target.answer.activation == "linear" and not circuit.graph.out_degree(signal):
            (pairs[signal],) = standardising(target.values[~np.isnan(target.values), None])
    return pairs
