"""The tables that a student would work by hand, for the perceptron rule and gradient descent."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from gatesim.engine.numeric.signals import Array
from gatesim.model.errors import CircuitError
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import Number
from gatesim.tables.text_formats import Cell, text_format_named
from gatesim.tables.writers import format_rows, html_table
from gatesim.training.gradients.network import FloatLayer, FloatNetwork

_MOST_LINES = 200_000
_NOTEBOOK_LINES = 500

_NeuronLines = tuple[Sequence[Cell], Iterable[Sequence[Cell]]]
"""The cells of a neuron, and those of each of its weights."""


class RuleStep(NamedTuple):
    """One row shown to the perceptron rule. Epochs and rows count from 1."""

    epoch: int
    row: int
    inputs: tuple[Number, ...]
    target: int
    sum: Number
    output: int
    weights: tuple[Number, ...]
    """After the step, with the bias last."""


class DescentStep(NamedTuple):
    """One batch of gradient descent.

    `values`, `targets` and `deltas` are signals × rows, with NaN where there is no target.
    `gradient`, `before` and `after` are laid out as the network's parameters are.
    """

    epoch: int
    rows: Array
    values: Array
    targets: Array
    deltas: Array
    gradient: Array
    before: Array
    after: Array


class StepTable(str):
    """Steps as text. A notebook shows the plain format as a table, and the others as source."""

    _html: str | None = None

    def _repr_html_(self) -> str | None:
        return self._html

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def _written(
    format: str, given: Sequence[str], worked: Sequence[str], lines: Sequence[Sequence[Cell]]
) -> StepTable:
    table = StepTable(b"".join(format_rows(format, given, worked, lines)).decode())
    if format == "text":
        shown = (map(text_format_named(format).spell, line) for line in lines[:_NOTEBOOK_LINES])
        rest = f"... {len(lines):,} lines in all" * (len(lines) > _NOTEBOOK_LINES)
        table._html = html_table(given, worked, shown) + rest
    return table


def check_length(lines: int) -> None:
    if lines > _MOST_LINES:
        message = f"the steps would take more than {_MOST_LINES:,} lines, which is the limit"
        raise CircuitError(message, fix="Give fewer --epochs, or fewer rows.")


def rule_table(
    format: str, inputs: Sequence[str], runs: Sequence[tuple[Neuron, Sequence[RuleStep]]]
) -> StepTable:
    """A line for each row that each neuron was shown."""
    inputs = [name for name in inputs if any(name in neuron.weights for neuron, _ in runs)]
    is_named = len(runs) > 1
    lines: list[list[Cell]] = []
    for neuron, steps in runs:
        at = {source: i for i, source in enumerate(neuron.weights)}
        for epoch, row, values, target, total, output, weights in steps:
            lines.append(
                [
                    *[neuron.name] * is_named,
                    *(epoch, row, *(values[at[n]] if n in at else "" for n in inputs), target),
                    *(total, output, target - output),
                    *(weights[at[n]] if n in at else "" for n in inputs),
                    weights[-1],
                ]
            )
    given = [*["neuron"] * is_named, "epoch", "row", *inputs, "target"]
    worked = ["sum", "output", "error", *(f"w({name})" for name in inputs), "bias"]
    return _written(format, given, worked, lines)


def descent_table(format: str, network: FloatNetwork, steps: Sequence[DescentStep]) -> StepTable:
    """For each row and neuron, a line for each weight. People see a neuron's cells only once."""
    for_people = text_format_named(format).for_people
    lines = [
        [*([""] * len(neuron) if for_people and number else neuron), *weight]
        for step in steps
        for neuron, weights in _batch_lines(network, step)
        for number, weight in enumerate(weights)
    ]
    of_neuron = ["epoch", "row", "neuron", "sum", "output", "target", "delta"]
    of_weight = ["source", "input", "weight", "gradient", "new_weight"]
    return _written(format, of_neuron, of_weight, lines)


def _batch_lines(network: FloatNetwork, step: DescentStep) -> Iterator[_NeuronLines]:
    """The weights change once for a batch, so several rows are followed by their mean."""
    units = [(layer, unit) for layer in network.layers for unit in range(len(layer.units))]
    for column in step.rows.argsort():
        yield from (_row_lines(step, column, layer, unit) for layer, unit in units)
    for layer, unit in units if len(step.rows) > 1 else ():
        numbers = (layer.of_unit(unit, flat) for flat in (step.before, step.gradient, step.after))
        yield (
            [step.epoch, "mean", layer.units[unit], "", "", "", ""],
            zip((*layer.sources, "bias"), repeat(""), *numbers),
        )


def _row_lines(step: DescentStep, column: int, layer: FloatLayer, unit: int) -> _NeuronLines:
    inputs = [*step.values[layer.reads, column].tolist(), 1.0]
    weights = layer.of_unit(unit, step.before)
    total = math.fsum(weight * x for weight, x in zip(weights, inputs, strict=True))
    output, target, delta = (
        array[layer.writes][unit, column].item()
        for array in (step.values, step.targets, step.deltas)
    )
    gradients = [delta * x for x in inputs]
    after: Sequence[Cell] = [""] * len(inputs)
    if len(step.rows) == 1:
        gradients, after = layer.of_unit(unit, step.gradient), layer.of_unit(unit, step.after)
    place = step.epoch, int(step.rows[column]) + 1, layer.units[unit]
    return (
        [*place, total, output, "" if math.isnan(target) else target, delta],
        zip((*layer.sources, "bias"), inputs, weights, gradients, after, strict=True),
    )
