"""Rows of inputs with their targets, from a table, a circuit's truth table, or arrays."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gatesim.data.dataset import Dataset, read_dataset
from gatesim.data.roles import words_of
from gatesim.data.sources import Chosen, DataFrame, TableLike, is_table
from gatesim.data.truth_tables import table_circuit
from gatesim.engine.numeric.columns import class_columns, evaluate_columns
from gatesim.engine.numeric.signals import Array, Decimals
from gatesim.engine.rows import bit_matrix
from gatesim.formats.registry import load
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing, suggestion
from gatesim.model.neuron import LAYER_ACTIVATIONS
from gatesim.model.numbers import as_float, exact

Data = TableLike | Circuit | tuple[ArrayLike, ArrayLike]

_TABLE_INPUTS = 20
_LARGEST = 1e150  # Its square is still a float.


@dataclass(frozen=True, eq=False)
class LabelledRows:
    name: str
    inputs: tuple[str, ...]
    floats: Array
    """Rows × inputs."""
    targets: Mapping[str, Array]
    """Each target's words; or its numbers as floats, with NaN for a don't-care."""
    origin: Dataset | Circuit | Array
    columns_taken: str = ""
    """Which columns of a file became inputs, and which targets."""

    def columns(self) -> Mapping[str, Decimals | Array]:
        """The inputs for the engine, with no digit lost."""
        if isinstance(self.origin, Dataset):
            return self.origin.exact
        array = self.floats if isinstance(self.origin, Circuit) else self.origin
        return dict(zip(self.inputs, array.T, strict=True))

    def exact_rows(self) -> Array:
        """Rows × inputs as exact numbers. This is slow for many rows."""
        columns = (c.text if isinstance(c, Decimals) else c for c in self.columns().values())
        return np.array([list(map(exact, row)) for row in zip(*columns, strict=True)], object)

    def row_name(self, row: int) -> str:
        """How a person would find the row, which is counted from 0 here."""
        if isinstance(self.origin, Dataset):
            return f"line {self.origin.lines[row]}"
        return f"row {row + 1}"


def read_rows(
    data: Data,
    circuit: Circuit | None = None,
    *,
    inputs: Chosen = (),
    targets: Chosen = (),
    drop_missing: bool = False,
    like: LabelledRows | None = None,
) -> LabelledRows:
    """The rows, with the inputs of `circuit` if given. A test set is read `like` the first."""
    if isinstance(data, str | os.PathLike) and not is_table(data, bare=True):
        data = load(data)
    if isinstance(data, str | os.PathLike | DataFrame):
        first = like.origin if like and isinstance(like.origin, Dataset) else None
        dataset = read_dataset(
            data,
            inputs=inputs,
            targets=targets,
            drop_missing=drop_missing,
            circuit=circuit,
            like=first,
        )
        rows = _from_dataset(dataset, circuit)
    elif inputs and not like:
        raise CircuitError("--inputs chooses columns of a table, and the data are not one")
    elif isinstance(data, Circuit):
        rows = _from_circuit(
            data, words_of(list(like.targets) if like else targets), circuit, not like
        )
    elif not (isinstance(data, tuple | list) and len(data) == 2):
        fix = "With one array, give its inputs and its targets apart: `rows[:, :-1], rows[:, -1]`."
        raise CircuitError(
            "data are a file, a data frame, a circuit, or a pair of arrays (X, y)",
            fix="Pass its `.circuit`." if hasattr(data, "circuit") else fix,
        )
    elif targets:
        raise CircuitError("`target` chooses columns of a table; with arrays, the targets are y")
    else:
        rows = _from_arrays(data[0], data[1], circuit)
    if not len(rows.floats) or not rows.inputs or not rows.targets:
        raise CircuitError(f"{rows.name} needs at least one row, one input and one target")
    _check_magnitudes(rows)
    return rows


def _check_magnitudes(rows: LabelledRows) -> None:
    fix = f"Data must be numbers within ±{_LARGEST:g}."
    for name, values in rows.targets.items():
        if values.dtype.kind == "f" and (np.abs(values) >= _LARGEST).any():
            raise CircuitError(f"`{name}` in {rows.name} has a value that is too large", fix=fix)
    if np.einsum("ij,ij", rows.floats, rows.floats) < _LARGEST**2:  # One quick pass, as a rule.
        return
    for row, column in np.argwhere(~(np.abs(rows.floats) < _LARGEST))[:1]:
        raise CircuitError(
            f"`{rows.inputs[column]}` is {rows.floats[row, column]} in {rows.row_name(row)} "
            f"of {rows.name}",
            fix=fix,
        )


def _from_dataset(dataset: Dataset, circuit: Circuit | None) -> LabelledRows:
    targets = listing(column.name for column in dataset.roles.outputs)
    taken = f"{targets}{' as one class,' * dataset.roles.one_hot} from {listing(dataset.inputs)}"
    if dataset.has_free_cells:
        table = table_circuit(dataset.header, dataset.roles)
        return replace(_from_circuit(table, (), circuit, True), columns_taken=taken)
    name = dataset.header.sheet.name
    return LabelledRows(name, dataset.inputs, dataset.features, dataset.targets, dataset, taken)


def _from_circuit(
    table: Circuit, chosen: Sequence[str], circuit: Circuit | None, must_have_all: bool
) -> LabelledRows:
    """`table`'s truth table, at the levels of `circuit`'s inputs where they have any.

    A test set need not have the `chosen` outputs, since its own can be matched by position.
    """
    _check_table(table)
    width = len(table.inputs)
    bits = dict(zip(table.inputs, bit_matrix(range(2**width), width).T, strict=True))
    targets = _table_targets(table, bits)
    if unknown := [name for name in chosen if name not in targets]:
        if must_have_all:
            fix = suggestion(unknown[0], targets) or f"Its outputs are {listing(targets)}."
            raise CircuitError(f"{table.name} has no output {listing(unknown)}", fix=fix)
    elif chosen:
        targets = {name: targets[name] for name in chosen}
    columns = [
        np.take((circuit and circuit.levels(port)) or table.levels(name) or (), bits[name])
        for port, name in _matched_inputs(table.name, table.inputs, circuit).items()
    ]
    floats = np.array(columns, float).reshape(width, 2**width).T
    return LabelledRows(table.name, (circuit or table).inputs, floats, targets, table)


def _check_table(table: Circuit) -> None:
    fix = "Give a CSV file of rows instead."
    if real := [name for name in table.inputs if not table.levels(name)]:
        message = f"{table.name} has no truth table, since it has real inputs: {listing(real)}"
        raise CircuitError(message, fix=fix)
    if len(table.inputs) > _TABLE_INPUTS:
        message = f"the truth table of {table.name} has 2^{len(table.inputs)} rows"
        raise CircuitError(f"{message}, and the limit for data is 2^{_TABLE_INPUTS}", fix=fix)


def _table_targets(table: Circuit, bits: Mapping[str, Array]) -> dict[str, Array]:
    count = 2 ** len(bits)

    def inputs(circuit: Circuit) -> dict[str, Array]:
        return {name: np.take(circuit.levels(name) or (), bits[name]) for name in circuit.inputs}

    def outputs(circuit: Circuit) -> dict[str, Array]:
        ports = circuit.output_signals.items()
        shown = {n: s for n, s in ports if circuit.kinds[s] not in LAYER_ACTIVATIONS}
        found = evaluate_columns(circuit, inputs(circuit), [*shown.values()], count, exact=False)
        return {name: column.astype(float) for name, column in zip(shown, found, strict=True)}

    targets = outputs(table)
    for name, free in outputs(table.dont_care).items() if table.dont_care else ():
        targets[name][free > 0] = np.nan
    classes = class_columns(table, inputs(table), count)
    for classifier, names in zip(table.classifiers, classes, strict=True):
        if table.kinds[classifier.signals[0]] in LAYER_ACTIVATIONS:
            targets[classifier.column] = names.astype(str)
    return targets


def _matched_inputs(source: str, names: Sequence[str], circuit: Circuit | None) -> dict[str, str]:
    """For each input of the circuit, the data's: by name if the names agree, else by position."""
    ports = circuit.inputs if circuit else names
    if circuit and len(names) != len(ports):
        message = f"{circuit.name} has {len(ports)} inputs, and {source} has {len(names)}"
        raise CircuitError(message, fix=f"The circuit's are {listing(ports)}.")
    return dict(zip(ports, ports if set(ports) == set(names) else names, strict=True))


def _from_arrays(features: Any, labels: Any, circuit: Circuit | None) -> LabelledRows:
    """A data frame's column names are kept."""
    if isinstance(labels, str):
        raise CircuitError(
            "y is a name, and not a target for each row", fix=f"Give `target={labels!r}`."
        )
    try:
        given, wanted = np.asarray(features), np.asarray(labels)
    except ValueError:
        raise CircuitError("the rows of X and of y must all be equally long") from None
    if given.ndim not in (1, 2) or wanted.ndim not in (1, 2) or len(given) != len(wanted):
        message = f"X has the shape {given.shape}, and y has {wanted.shape}"
        raise CircuitError(message, fix="Give rows × inputs, and a target or targets for each row.")
    given = given[:, None] if given.ndim == 1 else given
    given = given.astype(np.int8) if given.dtype == bool else given
    if given.dtype.kind not in "iuf":
        given = np.vectorize(exact, [object])(given)
    names = _column_names(features) or [f"x{i}" for i in range(given.shape[1])]
    matched = _matched_inputs("X", names, circuit)
    if list(matched.values()) != names:
        given = given[:, [names.index(name) for name in matched.values()]]
    floats = np.vectorize(as_float, [float])(given) if given.dtype == object else given
    for column, name in zip(floats.T, matched, strict=True):
        if circuit and (levels := circuit.levels(name)) and not np.isin(column, levels).all():
            message = f"input `{name}` is {levels[0]} or {levels[1]}, and X has other values"
            raise CircuitError(message, fix=f"For other values, declare it `{name}: real`.")
    columns = [wanted] if wanted.ndim == 1 else list(wanted.T)
    unnamed = ["y"] if len(columns) == 1 else [f"y{i}" for i in range(len(columns))]
    targets = dict(zip(_column_names(labels) or unnamed, map(_target, columns), strict=True))
    return LabelledRows("data", tuple(matched), np.asarray(floats, float), targets, given)


def _column_names(frame: Any) -> list[str]:
    names = list(getattr(frame, "columns", [getattr(frame, "name", None)]))
    usable = all(isinstance(name, str) and name for name in names)
    return names if usable and len(set(names)) == len(names) else []


def _target(column: Array) -> Array:
    is_text = [isinstance(cell, str) for cell in column] if column.dtype == object else []
    if column.dtype.kind in "US" or (is_text and all(is_text)):
        return column.astype(str)
    if column.dtype.kind not in "biuf":
        column = np.array([as_float(exact(cell)) for cell in column])
    if not np.isfinite(column).all():
        raise CircuitError("y has a target that is not a finite number", fix="Leave out its row.")
    return column.astype(float)
