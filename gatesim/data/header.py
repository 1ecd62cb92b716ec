"""A table's columns as signals, with each bus opened into its bits, and finding them by name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from gatesim.data.columns import Column
from gatesim.data.sheets.cells import folded
from gatesim.data.sheets.lines import is_row
from gatesim.data.sheets.sheet import Sheet
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing, suggestion
from gatesim.model.formulas.tokens import LETTER

_VECTOR = re.compile(r"(.+?) *\[(\d{1,4})(?:(?:\.\.|:)(\d{1,4}))?\]")
_WHOLE_NUMBER = re.compile("-?1[01]*")
_ROW_LABELS = ("id", "no", "#", "row", "index")


class Header:
    """`columns` are the signals from left to right. With no header line, they have no names."""

    def __init__(self, sheet: Sheet, circuit: Circuit | None = None, of_bits: bool = False) -> None:
        """A column that is named for a bus of `circuit` takes the names of its bits."""
        self.sheet, self.is_named = sheet, sheet.layout.header is not None
        layout = sheet.layout
        plain = [Column(sheet, position, layout.name(position)) for position in layout.used]
        self.row_label = plain[0] if self.is_named and _is_row_label(plain[0]) else None
        self.columns: list[Column] = []
        for column in plain:
            is_label = column is self.row_label
            self.columns += [column] if is_label else _signals(column, circuit, of_bits)
            if len(self.columns) > min(limits.NODES, limits.FILE_BYTES // len(sheet)):
                message = "with a column for each bit of its buses, the table would be too large"
                raise CircuitError(message, sheet.at, "Check the widths in the header.")
        self._by_name: dict[str, list[Column]] = {}
        for column in self.columns if self.is_named else ():
            self._by_name.setdefault(folded(column.name), []).append(column)

    def find(self, name: str) -> list[Column]:
        """The columns with this name or, failing that, with this name in another letter case."""
        alike = self._by_name.get(folded(name), [])
        return [column for column in alike if column.name == name] or alike

    def choose(self, words: Iterable[str], last: bool = False) -> list[Column]:
        """What a user means by names, numbers from 1, ranges, and lists of them with commas.

        Of two columns with one name, the first is meant, or else the `last`.
        """
        chosen = []
        for word in words:
            for part in [word] if self._one(word, last) else word.split(","):
                chosen += self._one(part.strip(), last) or self._range(part.strip())
        return list(dict.fromkeys(chosen))

    def _one(self, word: str, last: bool = False) -> list[Column]:
        if found := self.find(word):
            return [found[-1 if last else 0]]
        layout = self.sheet.layout
        if word.isdecimal():
            return [
                column for column in self.columns if word == str(layout.number(column.position))
            ]
        buses = (column for column in self.columns if column.bus)
        return [
            c for c in buses if folded(word) in (folded(c.bus), folded(layout.name(c.position)))
        ]

    def _range(self, word: str) -> list[Column]:
        for joint in re.finditer(r"\.\.|[-:]", word):
            first, last = self._one(word[: joint.start()]), self._one(word[joint.end() :])
            if first and last:
                start, stop = self.columns.index(first[0]), self.columns.index(last[-1])
                return self.columns[start : stop + 1] or self.columns[stop : start + 1][::-1]
        raise self.missing([word])

    def ports(self, circuit: Circuit, outputs: bool = False) -> dict[str, Column]:
        """The columns of those of a circuit's inputs, or outputs, that the header names.

        An input that is also an output may have two columns, and the first is the input.
        """
        exact = {c.name for c in self.columns}.intersection([*circuit.inputs, *circuit.outputs])
        both = set(circuit.inputs).intersection(circuit.outputs)
        ports = {}
        for name in circuit.outputs if outputs else circuit.inputs:
            # `A` must not stand in for a missing `a` when the circuit has both.
            found = [
                column for column in self.find(name) if name in exact or column.name not in exact
            ]
            if len(found) > 1 + (name in both):
                raise self.twice(*found[:2])
            if found:
                ports[name] = found[-1 if outputs else 0]
        return ports

    def inputs_of(self, circuit: Circuit) -> list[Column]:
        """A column for each of a circuit's inputs: by name or, with no header, the first ones."""
        inputs, outputs, width = circuit.inputs, len(circuit.outputs), len(self.columns)
        if self.is_named:
            ports = self.ports(circuit)
            if missing := [name for name in inputs if name not in ports]:
                raise self.missing(missing)
            return renamed(ports.values(), inputs)
        fix = "Add a header that names the inputs."
        if width - len(inputs) not in (0, 1, outputs, outputs + len(circuit.classifiers)):
            message = f"the file has no header and {width} columns, and {circuit.name} has "
            raise CircuitError(f"{message}{len(inputs)} inputs", self.sheet.at, fix)
        is_one_real = len(inputs) == 1 and not circuit.levels(inputs[0])
        rows = (line.strip() for line in self.sheet.lines if is_row(line, ","))
        if is_one_real and all(re.fullmatch(r"[-+−]?\d+,\d+([eE][-+]?\d+)?", row) for row in rows):
            message = "each line could be two columns, or one number with a decimal comma"
            raise CircuitError(message, self.sheet.at, fix)
        return renamed(self.columns[: len(inputs)], inputs)

    def check_names(self, columns: Iterable[Column]) -> None:
        """These columns are to become signals, so each needs a name of its own."""
        seen: dict[str, Column] = {}
        for column in columns:
            if not column.name:
                raise CircuitError(f"{column.title} has no name", self.sheet.at, "Give it one.")
            if seen.setdefault(column.name, column) is not column:
                raise self.twice(seen[column.name], column)

    def missing(self, names: Sequence[str]) -> CircuitError:
        known = [column.name for column in self.columns]
        fix = f"The columns are {listing(known)}."
        if not self.is_named:
            last = self.sheet.layout.number(self.columns[-1].position)
            fix = f"The file has no header, so give a number from 1 to {last}."
        elif len(names) == 1 and (nearest := suggestion(names[0], known)):
            fix = f"{nearest} {fix}"
        return CircuitError(f"there is no column {listing(names)}", self.sheet.at, fix)

    def twice(self, first: Column, second: Column) -> CircuitError:
        message = f"{first.title} and {second.title} have the same name"
        return CircuitError(message, self.sheet.at, "Rename or delete one of them.")


def renamed(columns: Iterable[Column], names: Iterable[str]) -> list[Column]:
    pairs = zip(columns, names, strict=True)
    return [column if column.name == name else replace(column, name=name) for column, name in pairs]


def _is_row_label(column: Column) -> bool:
    """pandas and R leave their row labels unnamed."""
    is_called_so = folded(column.name).rstrip(".") in _ROW_LABELS
    return not column.name or (is_called_so and not column.is_bits)


def _signals(column: Column, circuit: Circuit | None, of_bits: bool) -> Iterator[Column]:
    """The column itself, or a column for each of the bits that its cells hold."""
    buses = circuit.buses if circuit and column.name not in circuit.graph else {}
    is_bus = any(folded(f"{bus}[{len(buses[bus])}]") == folded(column.name) for bus in buses)
    bus, numbers = _declared_bits(column, of_bits, is_bus)
    own = next((name for name in buses if folded(name) == folded(bus)), None)
    own = bus if bus in buses else own
    if own and len(numbers) in (0, len(buses[own])):
        bus, names = own, list(buses[own])
    else:
        numbers = numbers or range(_run_length(column))[::-1]
        bracketed = circuit and numbers and f"{bus}[{numbers[0]}]" in circuit.graph
        names = [f"{bus}[{n}]" if bracketed else bus and f"{bus}{n}" for n in numbers]
        if bus == column.name and len(own_names := _names_in(bus, circuit)) == len(names) > 1:
            bus, names = "", own_names
    for bit, name in enumerate(names):
        yield replace(column, name=name, bus=bus, bit=bit, bits=len(names))
    if not names:
        yield column


def _names_in(heading: str, circuit: Circuit | None) -> list[str]:
    """Over cells such as `011`, `A B C` names each bit. So does `ABC`, for a circuit with those."""
    if circuit and set(heading) <= {*circuit.inputs, *circuit.outputs}:
        return list(heading)
    return heading.split() if all(map(LETTER.fullmatch, heading.split())) else []


def _declared_bits(column: Column, of_bits: bool, is_bus: bool) -> tuple[str, range]:
    """The name and the bits' numbers that `a[3..0]` or `a[4]` declares; else no numbers."""
    if match := _VECTOR.fullmatch(column.name):
        bus, first = match[1], int(match[2])
        if match[3]:
            step = 1 if first < int(match[3]) else -1
            return bus, range(first, int(match[3]) + step, step)
        # `a[4]` is also what yosys calls one bit of a vector.
        is_wide = any(re.match("0[01xb]", cell) for cell in _sample(column))
        if is_bus or is_wide or _run_length(column) or (of_bits and not column.is_bits):
            return bus, range(first)[::-1]
    return column.name, range(0)


def _run_length(column: Column) -> int:
    """How many bits each cell holds, if they are equally long and some can be no number; else 0."""
    width = len(column.sheet.cell(0, column.position))
    run = re.compile(f"[-01xX]{{{width}}}")
    # The first rows settle most columns, and spare splitting the rest.
    if width < 2 or not all(map(run.fullmatch, _sample(column))):
        return 0
    cells = column.distinct
    is_run = all(map(run.fullmatch, cells)) and not all(map(_WHOLE_NUMBER.fullmatch, cells))
    return width if is_run else 0


def _sample(column: Column) -> set[str]:
    rows = column.sheet.layout.sample
    return {cell for row in rows for cell in row.cells[column.position : column.position + 1]}
