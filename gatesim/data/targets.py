"""Matching the target columns of data with a circuit's outputs, and their labels with classes."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gatesim.data.labelled_rows import LabelledRows
from gatesim.engine.numeric.columns import evaluate_columns
from gatesim.engine.numeric.signals import Array, Column
from gatesim.model.circuit import Circuit, Classifier
from gatesim.model.errors import CircuitError, listing
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS
from gatesim.model.numbers import exact, format_number

RANGES = {k: LEVELS[k] for k in LEVELS if k != "argmax"} | {"sigmoid": (0, 1), "tanh": (-1, 1)}
"""What a single signal gives for the low class and the high one, at best."""

_LOW_WORDS = ("-", "low")  # The alphabet would put these after their opposites.


class Answer(NamedTuple):
    """One thing that a circuit says about a row: an output, or the class of a layer."""

    name: str
    node: str
    signals: tuple[str, ...]
    activation: str
    classes: tuple[str, ...]
    """Empty for a number."""


class Target(NamedTuple):
    answer: Answer
    values: Array
    """For each row, the number of its class, or the wanted value; NaN for a don't-care."""

    def wanted(self) -> Array:
        """Signals × rows: what each signal should ideally be."""
        answer = self.answer
        if not answer.classes:
            return self.values[None]
        if answer.activation in LAYER_ACTIVATIONS:
            return np.asarray(1.0 * (self.values == np.arange(len(answer.signals))[:, None]))
        low, high = RANGES[answer.activation]
        return np.asarray(low + (high - low) * self.values[None])


def answers(circuit: Circuit, signals: Mapping[str, str] | None = None) -> list[Answer]:
    """Those of the outputs, or else of the given signals by name."""
    classifiers = {signal: c for c in circuit.classifiers for signal in c.signals}
    found = {}
    for name, signal in (signals or circuit.output_signals).items():
        kind = circuit.kinds[signal]
        if kind in LAYER_ACTIVATIONS:
            layer, (_, units, classes) = circuit.graph.nodes[signal]["layer"], classifiers[signal]
            found[layer] = Answer(layer, layer, units, kind, classes)
        else:
            classes = circuit.classes.get(signal) or tuple(map(str, RANGES.get(kind, ())))
            found[name] = Answer(name, signal, (signal,), kind, classes)
    return list(found.values())


def match_targets(circuit: Circuit, rows: LabelledRows) -> list[Target]:
    """By name if all the names agree, else by position. Unnamed classes take the data's names."""
    every = answers(circuit)
    named = {answer.name: answer for answer in every}
    classifying = [
        a for a in every if a.activation in LAYER_ACTIVATIONS or a.node in circuit.classes
    ]
    if named.keys() >= rows.targets.keys():
        chosen = [named[name] for name in rows.targets]
    else:
        chosen = every if len(every) == len(rows.targets) else classifying
    if len(chosen) != len(rows.targets):
        raise CircuitError(
            f"cannot match the targets in {rows.name}, {listing(rows.targets)}, "
            f"with the outputs of {circuit.name}, {listing(named)}",
            fix="Give them the same names, or choose the columns with --target.",
        )
    return [
        _target(answer, answer.node in circuit.classes, f"`{name}` in {rows.name}", column)
        for answer, (name, column) in zip(chosen, rows.targets.items(), strict=True)
    ]


def distinct(column: Array) -> Array:
    """The values in a target column, in the order that its classes take."""
    if column.dtype.kind != "U":
        return np.unique(column[~np.isnan(column)])
    return np.array(sorted(np.unique(column).tolist(), key=_word_order))


def _word_order(word: str) -> tuple[bool, str]:
    """Alphabetical, but with `group 9` before `group 10`."""
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), word.lower())
    return padded not in _LOW_WORDS, padded


def is_two_valued(values: Array) -> bool:
    """Whether the distinct values of a column are those of a bit or of a bipolar signal."""
    return len(values) <= 2 and any(set(values.tolist()) <= {low, 1} for low in (0, -1))


def _target(answer: Answer, is_named: bool, where: str, column: Array) -> Target:
    """`is_named` says that the circuit names its classes, and `where` names the column."""
    values, kind = distinct(column), answer.activation
    is_words = column.dtype.kind == "U"
    if not (is_words or answer.classes):
        return Target(answer, column)
    is_graded = kind in ("sigmoid", "tanh") and not (is_words or is_named or is_two_valued(values))
    if is_graded and RANGES[kind][0] <= values[0] and values[-1] <= 1:
        return Target(answer._replace(classes=()), column)
    labels = values[: len(answer.classes) + 9].tolist()  # Enough to fill a message.
    labels = labels if is_words else [format_number(exact(value)) for value in labels]
    is_reused = is_named and not set(labels).isdisjoint(answer.classes)  # 1 may name the low class.
    if set(labels) <= set(answer.classes):
        numbers = [answer.classes.index(label) for label in labels]
    elif kind in RANGES and is_two_valued(values) and not is_reused:
        numbers = [value > 0 for value in values]
    elif not is_named and len(labels) == len(answer.classes):
        answer, numbers = answer._replace(classes=tuple(labels)), list(range(len(labels)))
    else:
        raise _mismatch(answer, is_named, where, labels)
    if numbers == values.tolist():
        return Target(answer, column)
    classes = np.full(len(column), np.nan)
    for value, number in zip(values, numbers, strict=True):
        classes[column == value] = number
    return Target(answer, classes)


def _mismatch(answer: Answer, is_named: bool, where: str, labels: Sequence[str]) -> CircuitError:
    if is_named:
        unknown = (label for label in labels if label not in answer.classes)
        message = f"{where} has {listing(unknown)}, which `{answer.name}` has no class for"
        return CircuitError(message, fix=f"Its classes are {listing(answer.classes)}.")
    gives = f"tells {len(answer.classes)} classes apart" if answer.classes else "gives a number"
    return CircuitError(
        f"{where} has the values {listing(labels)}, "
        f"but the {answer.activation} output `{answer.name}` {gives}",
        fix="One neuron tells two classes apart, a softmax layer one for each unit, "
        "and a linear neuron gives numbers.",
    )


def respond(
    circuit: Circuit, columns: Mapping[str, Column], rows: int, asked: Sequence[Answer]
) -> list[tuple[Array, Array]]:
    """For each answer: its signals × rows, and each row's class number, or else its value."""
    signals = [signal for answer in asked for signal in answer.signals]
    classifiers = [Classifier(a.name, a.signals, a.classes) for a in asked if a.classes]
    found = evaluate_columns(circuit, columns, signals, rows, exact=False, classifiers=classifiers)
    outputs, classes = iter(found), iter(found[len(signals) :])
    responses = []
    for answer in asked:
        values = np.array([next(outputs) for _ in answer.signals], float)
        responses.append((values, next(classes).astype(np.intp) if answer.classes else values[0]))
    return responses
