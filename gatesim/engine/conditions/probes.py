"""What a formula can read of a circuit: on one row, on many rows, or on all rows as logic."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from gatesim.engine.boolean.lowering import lower_into
from gatesim.engine.boolean.program import Logic
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.exact import Trace, class_of
from gatesim.model.circuit import Circuit, Classifier
from gatesim.model.neuron import high_above
from gatesim.model.numbers import Number, Value

if TYPE_CHECKING:
    from gatesim.engine.conditions.ratios import Ratios
    from gatesim.engine.numeric.signals import Column

NUMERIC = ("relu", "linear")
"""The activations whose values are compared as numbers. All other signals are low or high."""


class Probe(NamedTuple):
    """One number about a signal.

    `high` is 1 or 0. `value` is for signals that are not two-valued. `wins` is 1 where a softmax
    unit gives the class, and otherwise 0.
    """

    signal: str
    aspect: Literal["high", "value", "wins"] = "high"


def compared(circuit: Circuit, signal: str) -> Probe:
    """A signal as `check` compares it."""
    return Probe(signal, "value" if circuit.kinds[signal] in NUMERIC else "high")


def winner(circuit: Circuit, unit: str) -> Probe:
    """Whether a unit of a softmax or argmax layer gives the class."""
    return Probe(unit, "wins" if circuit.kinds[unit] == "softmax" else "high")


def read_row(circuit: Circuit, probes: Collection[Probe], row: Trace) -> dict[Probe, Value]:
    def read(signal: str, aspect: str) -> Value:
        if aspect == "wins":
            classifier, name = _class_given_by(circuit, signal)
            return int(class_of(circuit, classifier, row) == name)
        value = row.values[signal]
        return value if aspect == "value" else int(value > high_above(circuit.kinds[signal]))

    return {probe: read(*probe) for probe in probes}


def read_rows(
    circuit: Circuit, probes: Collection[Probe], inputs: Mapping[str, Column], rows: int
) -> dict[Probe, Ratios]:
    from gatesim.engine.conditions.ratios import Ratios
    from gatesim.engine.numeric.columns import class_columns, high_columns, ratio_columns

    highs, values, wins = (
        [probe.signal for probe in probes if probe.aspect == aspect]
        for aspect in ("high", "value", "wins")
    )
    readings = {}
    for signal, high in zip(highs, high_columns(circuit, inputs, highs, rows), strict=True):
        readings[Probe(signal)] = Ratios(high)
    ratios = ratio_columns(circuit, inputs, values, rows)
    for signal, pairs in zip(values, ratios, strict=True):
        readings[Probe(signal, "value")] = Ratios.of(*pairs.T)
    if wins:
        found = dict(zip(circuit.classifiers, class_columns(circuit, inputs, rows), strict=True))
        for unit in wins:
            classifier, name = _class_given_by(circuit, unit)
            readings[Probe(unit, "wins")] = Ratios(found[classifier] == name)
    return readings


def read_logic(
    circuit: Circuit,
    probes: Collection[Probe],
    logic: Logic,
    literals: Mapping[str, int],
    fixed: Mapping[str, Number],
) -> dict[Probe, Sum]:
    """For a two-valued circuit, given a literal for each input that is not `fixed`."""
    signals = [probe.signal for probe in probes]
    literals = lower_into(logic, circuit, literals, signals, fixed, whole_tables=True)
    return {
        probe: Sum(logic, constant=fixed[probe.signal])
        if probe.aspect == "value"
        else Sum.of_bits(logic, [literals[probe.signal]])
        for probe in probes
    }


def _class_given_by(circuit: Circuit, unit: str) -> tuple[Classifier, str]:
    classifier = next(each for each in circuit.classifiers if unit in each.signals)
    return classifier, classifier.classes[classifier.signals.index(unit)]
