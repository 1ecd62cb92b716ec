"""A table's cells as values: a whole data set to learn from, or rows for a circuit's inputs."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gatesim.data.columns import Column
from gatesim.data.header import Header, renamed
from gatesim.data.numbers import read_numbers
from gatesim.data.roles import Roles, choose_columns, one_hot_group
from gatesim.data.sheets.cells import as_bits
from gatesim.data.sheets.reading import read_sheet
from gatesim.data.sources import Chosen, TableLike
from gatesim.engine.numeric.signals import Array, Decimals
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, counted, listing
from gatesim.model.memory import collector_paused


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of inputs with their targets. TRUE and FALSE are 1 and 0, or an input's own levels."""

    header: Header
    roles: Roles
    circuit: Circuit | None

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.roles.inputs)

    @property
    def lines(self) -> Sequence[int]:
        """The line of the file that each row is on."""
        return self.roles.inputs[0].sheet.row_lines

    @property
    def has_free_cells(self) -> bool:
        """Whether it is a truth table with don't-cares."""
        columns = [*self.roles.inputs, *self.roles.outputs]
        return all(c.is_bits for c in columns) and any("-" in c.marks for c in columns)

    @cached_property
    def features(self) -> Array:
        """Rows × inputs, as floats."""
        columns = self.roles.inputs
        for column in columns:
            refuse_gaps([column])
            if column.is_words:
                fix = "Inputs must be numbers. Make it the --target, or leave it out of --inputs."
                raise column.error(max(0, column.marks.find("!")), "a number", fix)
        floats = [c.floats if isinstance(c, Decimals) else c for c in self.exact.values()]
        for column, values in zip(columns, floats, strict=True):
            for row in np.flatnonzero(np.isinf(values))[:1]:
                message = f"`{column.name}` is too large to learn from"
                raise CircuitError(message, column.place(row), "Scale it down.")
        return np.array(floats, float).T

    @cached_property
    def targets(self) -> dict[str, Array]:
        """Each target's words, or its numbers as floats."""
        columns = self.roles.outputs
        refuse_gaps(columns)
        if self.roles.one_hot:
            names, highs = [c.name for c in columns], [c.marks.encode() for c in columns]
            chosen = np.argmax([np.frombuffer(marks, "S1") == b"1" for marks in highs], axis=0)
            return {"class": np.array(names)[chosen]}
        if len(columns) == 1 and columns[0].is_words:
            return {columns[0].name: np.array(columns[0].classes())}
        floats = [None if c.bits else c.sheet.numbers(c.position) for c in columns]
        if any(values is None for values in floats):
            floats = [numbers.floats for numbers in read_numbers(columns)]
        return {c.name: np.array(values, float) for c, values in zip(columns, floats, strict=True)}

    @cached_property
    def exact(self) -> Mapping[str, Decimals | Array]:
        """Each input with no digit lost, as `engine.numeric` takes it."""
        return read_inputs(self.roles.inputs, self.circuit)


def read_dataset(
    source: TableLike,
    *,
    inputs: Chosen = (),
    targets: Chosen = (),
    drop_missing: bool = False,
    circuit: Circuit | None = None,
    like: Dataset | None = None,
) -> Dataset:
    """The rows for `circuit`, or for a new one. A test file is read `like` the training set."""
    if circuit and not circuit.inputs:
        raise CircuitError(f"{circuit.name} has no inputs to give data to")
    wanted = like.inputs if like and like.header.is_named else circuit.inputs if circuit else ()
    with collector_paused():
        header = Header(read_sheet(source, wanted), circuit)
        if like:
            roles = _columns_like(header, like)
        else:
            roles = choose_columns(header, "train", inputs, targets, circuit)
        if circuit:
            roles = roles._replace(inputs=_for_ports(header, roles.inputs, circuit))
        if drop_missing:
            roles = _without_gaps(roles)
        return Dataset(header, roles, circuit)


def read_inputs(columns: Sequence[Column], circuit: Circuit | None) -> dict[str, Decimals | Array]:
    """Each column's values: levels where the circuit's input has levels, and else numbers."""
    real = [column for column in columns if not (circuit and circuit.levels(column.name))]
    numbers = dict(zip(real, read_numbers(real), strict=True))
    values: dict[str, Decimals | Array] = {}
    for column in columns:
        if circuit and (levels := circuit.levels(column.name)):
            values[column.name] = _levels(column, levels[0])
        else:
            values[column.name] = numbers[column]
    return values


def _levels(column: Column, low: int) -> Array:
    """1 or `low` for each row."""
    numbers = None if column.bits else column.sheet.numbers(column.position)
    if numbers is not None and ((numbers == 1) | (numbers == low)).all():
        return numbers.astype(np.int8)
    marks = column.checked_marks("01f" if column.bits or low == 0 else "n1f")
    high = np.frombuffer(as_bits(marks).encode(), np.int8) & 1
    return high if low == 0 else 2 * high - 1


def _for_ports(header: Header, columns: list[Column], circuit: Circuit) -> list[Column]:
    """In the order of the circuit's inputs: by name if all the names agree, else as they come."""
    if len(columns) != len(circuit.inputs):
        raise CircuitError(
            f"{circuit.name} has {counted(len(circuit.inputs), 'input')}, "
            f"and the file has {counted(len(columns), 'column')} for them",
            header.sheet.at,
            "Choose the columns with --inputs.",
        )
    named = {column.name: column for column in columns}
    if named.keys() == set(circuit.inputs):
        return [named[name] for name in circuit.inputs]
    return renamed(columns, circuit.inputs)


def _columns_like(header: Header, like: Dataset) -> Roles:
    theirs = [*like.roles.inputs, *like.roles.outputs]
    index = {(column.position, column.bit): i for i, column in enumerate(like.header.columns)}
    indexes = [index[column.position, column.bit] for column in theirs]
    if header.is_named and like.header.is_named:
        names = [like.header.columns[i].name for i in indexes]
        if missing := [name for name in names if not header.find(name)]:
            raise header.missing(missing)
        columns = [header.find(name)[0] for name in names]
    elif len(header.columns) == len(like.header.columns):
        columns = [header.columns[i] for i in indexes]
    else:
        raise CircuitError(
            f"the file has {counted(len(header.columns), 'column')}, "
            f"and {like.header.sheet.name} has {len(like.header.columns)}",
            header.sheet.at,
            "Give both files the same columns.",
        )
    columns, count = renamed(columns, (column.name for column in theirs)), len(like.inputs)
    if like.roles.one_hot and one_hot_group(columns[count:]) != columns[count:]:
        message = f"each row needs just one 1 among {listing(c.name for c in columns[count:])}"
        raise CircuitError(message, header.sheet.at)
    return Roles(columns[:count], columns[count:], like.roles.one_hot)


def refuse_gaps(columns: Sequence[Column]) -> None:
    for column in columns:
        if rows := column.missing_rows():
            error = column.error(rows[0], "a class" if column.is_words else "a number")
            fix = "Fill it in, or leave out such rows with --drop-missing."
            raise CircuitError.of([error.problems[0]._replace(fix=fix)])


def complete_rows(columns: Sequence[Column]) -> list[Column]:
    """The columns without the rows on which any of them has a missing value."""
    if not (rows := {row for column in columns for row in column.missing_rows()}):
        return list(columns)
    kept = columns[0].sheet.without(rows)
    return [replace(column, sheet=kept) for column in columns]


def note_left_out(name: str, rows: int, kept: int) -> None:
    if not kept:
        raise CircuitError(f"every row of {name} has a missing value")
    if kept < rows:
        message = f"{rows - kept:,} of the {rows:,} rows of {name} left out for missing values"
        warnings.warn(Note(message), stacklevel=4)


def _without_gaps(roles: Roles) -> Roles:
    sheet, count = roles.inputs[0].sheet, len(roles.inputs)
    columns = complete_rows([*roles.inputs, *roles.outputs])
    note_left_out(sheet.name, len(sheet), len(columns[0].sheet))
    return Roles(columns[:count], columns[count:], roles.one_hot)
