"""A truth table as a circuit, whose unstated rows are free."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from gatesim.data.columns import Column
from gatesim.data.header import Header
from gatesim.data.roles import Job, Roles, by_row, choose_columns
from gatesim.data.sheets.cells import as_bits
from gatesim.data.sheets.reading import read_sheet
from gatesim.data.sources import Chosen, TableLike
from gatesim.formats.naming import Names
from gatesim.formats.netlists.readers.covers import Literal, cover_neurons, first_conflict
from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Problem
from gatesim.model.memory import collector_paused
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import simplest

_FEW_ROWS = 64  # Up to here, a neuron for each row is small enough, and reads like the table.
_LEVEL = {"0": "low", "1": "high"}


def read_truth_table(
    source: TableLike, inputs: Chosen, targets: Chosen, like: Circuit | None, by_position: bool
) -> Circuit:
    with collector_paused():
        sheet = read_sheet(source, like.inputs if like else (), of_bits=True)
        header = Header(sheet, like, of_bits=True)
        job: Job = "check" if like else "synth"
        roles = choose_columns(header, job, inputs, targets, like, by_position)
        return table_circuit(header, roles)


def table_circuit(header: Header, roles: Roles) -> Circuit:
    """The circuit that has these columns as its truth table."""
    return _Rows(header, roles).circuit(Path(header.sheet.name).stem)


class _Neurons(NamedTuple):
    high: list[Neuron]
    """Those that compute the outputs."""
    free: list[Neuron]
    """Those that say where each output is free."""


class _Rows:
    """A truth table's cells. A signal has a string with a `0`, `1` or `-` for each row."""

    def __init__(self, header: Header, roles: Roles) -> None:
        self.header, self.roles = header, roles
        self.inputs = {column.name: _bits(column) for column in roles.inputs}
        self.outputs = {column.name: _bits(column) for column in roles.outputs}
        self.bipolar = {c.name for c in (*roles.inputs, *roles.outputs) if "n" in c.marks}
        given = {column.name: column for column in roles.inputs}
        for column in roles.outputs:
            if column.name in given and self.inputs[column.name] != self.outputs[column.name]:
                raise header.twice(given[column.name], column)

    @cached_property
    def cubes(self) -> list[str]:
        """The inputs of each row."""
        return by_row(list(self.inputs.values())) or [""] * len(self.header.sheet)

    def _check_consistent(self) -> None:
        cubes = self.cubes
        if not any("-" in bits for bits in self.inputs.values()) and len(set(cubes)) == len(cubes):
            return
        if found := first_conflict(cubes, by_row(list(self.outputs.values()))):
            first, second, output = found
            column = self.roles.outputs[output]
            name, bits, earlier = column.name, self.outputs[column.name], column.place(first)
            problem = Problem(
                f"this row contradicts line {earlier.line}: `{name}` is {_LEVEL[bits[second]]} "
                "here for the same inputs",
                column.place(second),
                f"Correct one of the two rows or, if `{name}` is an input, give --inputs.",
                ((f"`{name}` is {_LEVEL[bits[first]]} here", earlier),),
            )
            raise CircuitError.of([problem])

    def circuit(self, name: str) -> Circuit:
        own = {output: bits for output, bits in self.outputs.items() if output not in self.inputs}
        new_name = partial(Names([*self.inputs, *own]).part_of, "rows")
        high, free = self._as_diagrams(own, new_name) or self._as_covers(own, new_name)
        builder = self._builder(name, high, self.outputs, self.bipolar)
        for bus, members in self._buses().items():
            builder.add_bus(bus, members)
        if free:
            builder.dont_care = self._builder(name, free, own, self.bipolar - set(own)).build()
        return builder.build()

    def _as_diagrams(
        self, outputs: Mapping[str, str], new_name: Callable[[], str]
    ) -> _Neurons | None:
        """For a long table that is nearly whole."""
        if not outputs or len(self.header.sheet) <= _FEW_ROWS:
            return None
        from gatesim.data.long_tables import diagram_neurons, whole_tables

        if (tables := whole_tables(list(self.inputs.values()), outputs)) is None:
            return None
        inputs, some_free = list(self.inputs), any(b"-" in table for table in tables.values())
        return _Neurons(
            diagram_neurons(inputs, tables, b"1", new_name),
            diagram_neurons(inputs, tables, b"-", new_name) if some_free else [],
        )

    def _as_covers(self, outputs: Mapping[str, str], new_name: Callable[[], str]) -> _Neurons:
        self._check_consistent()
        inputs, cubes = list(self.inputs), self.cubes
        complete = len({cube for cube in cubes if "-" not in cube}) >> len(inputs)
        some_free = not complete or any("-" in bits for bits in outputs.values())
        return _Neurons(
            _covers(inputs, cubes, outputs, "1", new_name),
            _covers(inputs, cubes, outputs, "01", new_name, invert=True) if some_free else [],
        )

    def _builder(
        self, name: str, neurons: Iterable[Neuron], outputs: Iterable[str], bipolar: set[str]
    ) -> Builder:
        builder = Builder(name)
        for signal in self.inputs:
            builder.add_input(signal, "bipolar" if signal in bipolar else "bit")
        for neuron in neurons:
            builder.add_neuron(_with_bipolar(neuron, bipolar) if bipolar else neuron)
        for output in outputs:
            builder.add_output(output)
        return builder

    def _buses(self) -> dict[str, list[str]]:
        """The columns that hold several bits, where all of those are taken."""
        columns: dict[str, list[Column]] = {}
        for column in (*self.roles.inputs, *self.roles.outputs):
            if column.bus and column.bus not in self.inputs and column.bus not in self.outputs:
                columns.setdefault(column.bus, []).append(column)
        return {
            bus: [column.name for column in sorted(bits, key=lambda column: column.bit)]
            for bus, bits in columns.items()
            if len(bits) == bits[0].bits
        }


def _bits(column: Column) -> str:
    marks = column.checked_marks()
    if "0" in marks and "n" in marks:
        raise CircuitError(
            f"{column.title} has both 0 and -1",
            column.place(max(marks.index("0"), marks.index("n"))),
            "Use 0 and 1, or -1 and 1. Write - where the value does not matter.",
        )
    return as_bits(marks)


def _covers(
    inputs: Sequence[str],
    cubes: Sequence[str],
    outputs: Mapping[str, str],
    marks: str,
    new_name: Callable[[], str],
    invert: bool = False,
) -> list[Neuron]:
    """For each output, the cover of the rows on which it has one of the marks."""
    made: dict[str, Literal] = {}
    neurons = []
    for name, bits in outputs.items():
        cover = [cube for cube, mark in zip(cubes, bits, strict=True) if mark in marks]
        neurons += cover_neurons(name, inputs, cover, new_name, invert, made)
    return neurons


def _with_bipolar(neuron: Neuron, bipolar: set[str]) -> Neuron:
    """The same rule when some signals are -1/+1. Such a signal s is the bit (s + 1) / 2."""
    weights = {s: w if s in bipolar else 2 * w for s, w in neuron.weights.items()}
    bias = simplest(2 * neuron.bias) + sum(w for s, w in weights.items() if s in bipolar)
    return Neuron(neuron.name, weights, bias, "sign" if neuron.name in bipolar else "step")
