"""What is to be trained: a circuit, given or made to suit the data, beside its rows and targets."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gatesim.data.labelled_rows import LabelledRows
from gatesim.data.targets import Target, answers, distinct, is_two_valued, match_targets
from gatesim.engine.numeric.signals import Array
from gatesim.model import limits
from gatesim.model.building.builder import Builder
from gatesim.model.building.editing import from_networkx
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError
from gatesim.model.names import unused_name
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import Number, exact

_MOST_CLASSES = 1000
_HIDDEN_ACTIVATION = "tanh"
_SAMPLE_ROWS = 5_000  # Enough to set a slider's ends. All rows would slow the rule by a tenth.


class Task(NamedTuple):
    circuit: Circuit
    rows: LabelledRows
    targets: Sequence[Target]


def task_for(circuit: Circuit, rows: LabelledRows) -> Task:
    """The circuit gains the classes' names and the inputs' ranges, where it learns them here."""
    targets = match_targets(circuit, rows)
    known = {answer.node: answer.classes for answer in answers(circuit)}
    learnt = {a.node: a.classes for a, _ in targets if a.classes and a.classes != known[a.node]}
    real = {n for n in circuit.inputs if circuit.kinds[n] == "real" and n not in circuit.ranges}
    ranges = _ranges(circuit.inputs, rows.floats, real)
    if learnt or ranges:
        graph = circuit.graph.copy()
        graph.graph["ranges"] = {**circuit.ranges, **ranges}
        graph.graph["classes"] = {**circuit.classes, **learnt}
        circuit = from_networkx(graph)
    return Task(circuit, rows, targets)


def blank_circuit(
    rows: LabelledRows, hidden: int | None, activation: str | None, smooth: bool, ties: bool
) -> Circuit:
    """A node for each target, with zero weights, after a hidden layer if one is asked for.

    `smooth` rules out step and sign neurons; `ties` says that sums of exactly 0 are to be expected.
    """
    builder = Builder(Path(rows.name).stem)
    for name, kind in zip(rows.inputs, _input_kinds(rows), strict=True):
        builder.add_input(name, kind)
    sources, taken = list(rows.inputs), {*rows.inputs, *rows.targets}
    if hidden:
        limits.check_size(hidden, hidden * len(sources))
        layer = unused_name("hidden", taken)
        unit = Neuron(layer, dict.fromkeys(sources, 0), 0, _HIDDEN_ACTIVATION)
        builder.add_layer(layer, [unit] * hidden)
        sources = [f"{layer}.{i}" for i in range(hidden)]
    values = {name: distinct(column) for name, column in rows.targets.items()}
    kinds = {name: activation or _suited(values[name], len(rows.floats)) for name in values}
    if not activation and (smooth or hidden or not {*kinds.values()} <= {"step", "sign"}):
        kinds = {n: {"step": "sigmoid", "sign": "tanh"}.get(k, k) for n, k in kinds.items()}
    for target, kind in kinds.items():
        # `class` is the column in which a classifier's answers will appear.
        name = unused_name("y", taken) if target == "class" else unused_name(target, builder)
        tie_rule = False if ties and kind in ("step", "sign") else None
        unit = Neuron(name, dict.fromkeys(sources, 0), 0, kind, tie_rule)
        if kind != "linear":
            _check_classes(target, values[target], kind)
        if kind == "softmax":
            builder.add_layer(name, [unit] * len(values[target]))
        else:
            builder.add_neuron(unit)
    return builder.build()


def _ranges(
    inputs: Sequence[str], floats: Array, wanted: Collection[str]
) -> dict[str, tuple[Number, Number]]:
    """The least and the greatest value of each wanted input, unless they are the same."""
    sample = np.ascontiguousarray(floats[:: len(floats) // _SAMPLE_ROWS | 1].T)
    found = zip(inputs, sample.min(axis=1), sample.max(axis=1), strict=True)
    return {n: (exact(low), exact(high)) for n, low, high in found if n in wanted and low < high}


def _input_kinds(rows: LabelledRows) -> list[str]:
    if isinstance(rows.origin, Circuit):
        return [rows.origin.kinds[name] for name in rows.inputs]
    for kind, low in (("bit", 0), ("bipolar", -1)):
        # The first row settles most real data at no cost.
        if all(((part == 1) | (part == low)).all() for part in (rows.floats[0], rows.floats)):
            return [kind] * len(rows.inputs)
    return ["real"] * len(rows.inputs)


def _suited(values: Array, rows: int) -> str:
    """The activation for a target with these distinct values."""
    if is_two_valued(values) or len(values) == 2:
        return "sign" if set(values.tolist()) in ({-1, 1}, {-1}) else "step"
    if values.dtype.kind == "U":
        return "softmax"
    # Whole numbers are class labels when they count off a list, or are few and often repeated.
    count = len(values)
    counts_off = values[0] in (0, 1) and (np.diff(values) == 1).all()
    is_listed = counts_off and (count <= 4 or 2 * count <= rows) and count <= _MOST_CLASSES
    is_repeated = (values % 1 == 0).all() and 2 < count <= min(20, rows // 5)
    return "softmax" if is_listed or is_repeated else "linear"


def _check_classes(target: str, values: Array, kind: str) -> None:
    fix = "Is it the target? Choose another column with --target."
    if len(values) == 1 and not is_two_valued(values):
        raise CircuitError(f"`{target}` is `{values[0]}` on every row", fix=fix)
    if kind == "softmax" and len(values) > _MOST_CLASSES:
        message = f"`{target}` has more than {_MOST_CLASSES:,} classes, which is the limit"
        raise CircuitError(message, fix=fix)
