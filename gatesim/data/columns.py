"""A table's columns: read as bits, numbers or classes."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import overload

import numpy as np

from gatesim.data.sheets.cells import (
    GROUPED,
    MISSING,
    NUMERIC,
    TRUTHS,
    WITH_UNIT,
    as_bits,
    bus_marks,
    folded,
    has_decimal_comma,
    is_value,
    mark_of,
)
from gatesim.data.sheets.sheet import Sheet, has_short_numbers
from gatesim.data.spreadsheet import unprotect
from gatesim.engine.numeric.signals import Array, Decimals
from gatesim.model.errors import CircuitError, Note, Place, listing
from gatesim.model.numbers import as_float, format_number, parse_number

ANY_BIT = "01nf-"
_WHAT_IS_ALLOWED = {
    "01f": "0 or 1",
    "n1f": "-1 or 1",
    ANY_BIT: "a bit: write 0, 1, -1, TRUE, FALSE, or - for either",
}
_FIRST_ROWS = slice(64)


@dataclass(frozen=True, eq=False)
class Column:
    """One signal's cells: a column of the file, or one bit of a column that holds a bus."""

    sheet: Sheet
    position: int
    name: str
    """Empty if the file gives none."""
    bus: str = ""
    bit: int = 0
    """Counted from the left of the cell."""
    bits: int = 0
    """How many the cell holds; 0 if it is a plain column."""

    @property
    def title(self) -> str:
        layout = self.sheet.layout
        number, name = f"column {layout.number(self.position)}", layout.name(self.position)
        return f"{number} (`{name}`)" if name else number

    @cached_property
    def cells(self) -> Sequence[str]:
        return self.sheet.cells(self.position)

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.cells)

    def place(self, row: int) -> Place:
        return self.sheet.place(self.sheet.row_lines[row], self.position)

    def error(self, row: int, expected: str, fix: str | None = None) -> CircuitError:
        cell = self.sheet.cell(row, self.position)
        shown = cell[:40] if cell.isprintable() else ascii(cell[:40])[1:-1]
        cause = f"`{shown}` is not {expected}" if cell else "the cell is empty"
        fix = fix if cell else "Fill it in, or delete the row."
        if cell in ("…", "...", ".."):
            fix = "The table was shortened when it was printed. Save all of it, as CSV."
        return CircuitError(f"{self.title}: {cause}", self.place(row), fix)

    @cached_property
    def marks(self) -> str:
        """A character for each row, as `mark_of` gives."""
        if self.bits:
            return _bus_marks(self.sheet, self.position, self.bits)[self.bit :: self.bits]
        floats = self.sheet.numbers(self.position)
        if floats is None:
            marks = {cell: mark_of(cell) for cell in self.distinct}
            return "".join(map(marks.__getitem__, self.cells))
        # Arithmetic on the characters' codes is several times quicker than choosing among them.
        codes = np.full(len(floats), ord("!"), np.uint8)
        for level, mark in ((0, "0"), (1, "1"), (-1, "n")):
            codes += (floats == level) * np.uint8(ord(mark) - ord("!"))
        return codes.tobytes().decode()

    @cached_property
    def is_bits(self) -> bool:
        """Whether each cell is a bit, a don't-care or missing, and some are bits."""
        if not self.bits:  # These stop at the first other value, and so spare marking every row.
            floats = self.sheet.numbers(self.position)
            cells = self.distinct if floats is None else map(str, floats[_FIRST_ROWS].tolist())
            if "!" in map(mark_of, cells):
                return False
        return "!" not in self.marks and bool(self.marks.strip("?"))

    @cached_property
    def is_words(self) -> bool:
        """One stray word among numbers is a bad number; several, as in 9, 10, J, Q, are labels."""
        if self.bits or self.sheet.numbers(self.position) is not None:
            return False
        cells = {cell for cell in self.distinct if not MISSING.fullmatch(cell)}
        numbers = {cell for cell in cells if NUMERIC.fullmatch(cell)}
        return sum(folded(cell) not in TRUTHS for cell in cells - numbers) > bool(numbers)

    def missing_rows(self) -> list[int]:
        if self.sheet.numbers(self.position) is not None:
            return []
        missing = set(filter(MISSING.fullmatch, self.distinct))
        missing -= {"-"} if "+" in self.distinct else set()  # Then it is a class.
        return [row for row, cell in enumerate(self.cells) if cell in missing] if missing else []

    def checked_marks(self, allowed: str = ANY_BIT) -> str:
        if not (strange := self.marks.encode().translate(None, allowed.encode())):
            return self.marks
        row = self.marks.index(chr(strange[0]))
        if not self.bits:
            raise self.error(row, _WHAT_IS_ALLOWED[allowed], self._likely_fix())
        expected = f"a whole number from 0 to 2^{self.bits} - 1"
        raise self.error(row, expected, "Write it as 5, 0b0101 or 0x5.")

    def _likely_fix(self) -> str | None:
        """For a column that is not all bits, unless a slip of the finger is the likelier cause."""
        layout = self.sheet.layout
        if layout.header and layout.header.line and not any(map(is_value, layout.sample[0].filled)):
            return f"If line {layout.header.line} is a title, put `#` before it."
        if self.marks.count("!") > 1:
            return "To leave a column out, choose the others with --inputs and --target."
        return None

    def classes(self) -> list[str]:
        labels = {cell: unicodedata.normalize("NFC", unprotect(cell)) for cell in self.distinct}
        unprintable = (self.cells.index(cell) for cell in labels if re.search("[\0-\x1f]", cell))
        if rows := self.missing_rows() or sorted(unprintable):
            raise self.error(rows[0], "a class", "Name its class, or delete the row.")
        spellings: dict[str, set[str]] = {}
        for label in sorted(labels.values()):
            spellings.setdefault(folded(label).rstrip("."), set()).add(label)
        for alike in spellings.values():
            if len(alike) > 1:
                warnings.warn(Note(f"{listing(sorted(alike))} are separate classes"), stacklevel=2)
        return list(map(labels.__getitem__, self.cells))


@lru_cache(maxsize=1)  # The bits of a bus are read one after another.
def _bus_marks(sheet: Sheet, position: int, width: int) -> str:
    cells = sheet.cells(position)
    marks = {cell: bus_marks(cell, width) or "!" * width for cell in set(cells)}
    return "".join(map(marks.__getitem__, cells))


def read_numbers(columns: Sequence[Column]) -> list[Decimals]:
    """Each column as floats, with its exact text. TRUE and FALSE are 1 and 0."""
    _check_commas([c for c in columns if c.sheet.numbers(c.position) is None])
    return list(map(_numbers, columns))


def _check_commas(columns: Sequence[Column]) -> None:
    """Refuse what could be either a decimal mark or a thousands separator."""
    commas = {cell for column in columns for cell in column.distinct if "," in cell}
    if not commas:
        return
    sheet, is_decimal = columns[0].sheet, any(map(has_decimal_comma, commas))
    # Spreadsheets separate by semicolons only where the comma is the decimal mark.
    is_decimal |= sheet.layout.separator == ";" and "." not in sheet.text
    doubtful = "." if is_decimal else ","
    for column in columns:
        for row, cell in enumerate(column.cells):
            if doubtful in cell and GROUPED.fullmatch(cell):
                whole, part = cell.split(doubtful)
                raise CircuitError(
                    f"{column.title}: `{cell}` could be {whole}{part} or {whole} and {part}/1000",
                    column.place(row),
                    "Use one decimal mark throughout, and no thousands separators.",
                )


def _numbers(column: Column) -> Decimals:
    if not column.bits and (floats := column.sheet.numbers(column.position)) is not None:
        return Decimals(
            np.asarray(floats, float), _Text(column, range(len(floats))), column.sheet.is_short
        )
    if column.bits or all(folded(cell) in TRUTHS for cell in column.distinct):
        bits = as_bits(column.checked_marks("01f"))
        return Decimals(np.frombuffer(bits.encode(), np.uint8).astype(float) - ord("0"), bits, True)
    cells = [cell.replace(",", ".") for cell in column.cells]
    if all(cells):
        with suppress(ValueError):
            floats = np.loadtxt(cells, delimiter=",", comments=None, ndmin=1)
            if np.isfinite(floats).all():
                return Decimals(floats, cells, has_short_numbers(" ".join(cells)))
    return _unusual_numbers(column)


def _unusual_numbers(column: Column) -> Decimals:
    """Fractions, truths, typographic signs and mistakes."""
    cells, floats, texts = column.cells, {}, {}
    for cell in dict.fromkeys(cells):
        has_power = any(c.isdigit() and not c.isdecimal() for c in cell)  # 10³ would fold to 103.
        text = (cell if has_power else folded(cell)).replace(",", ".")
        try:
            number = TRUTHS[text] if text in TRUTHS else parse_number(text)
        except CircuitError as error:
            row, problem = cells.index(cell), error.problems[0]
            if not problem.message.endswith("is not a number"):
                message = f"{column.title}: {problem.message}"
                raise CircuitError(message, column.place(row), problem.fix) from None
            plain = "Save the numbers without thousands separators, units or brackets."
            fix = plain if WITH_UNIT.match(cell) else problem.fix
            raise column.error(row, "a number", fix) from None
        floats[cell], texts[cell] = as_float(number), format_number(number)
    nearest: Array = np.array([floats[cell] for cell in cells])
    return Decimals(nearest, [texts[cell] for cell in cells], False)


class _Text(Sequence[str]):
    """A column's cells, split only when asked for: few rows ever need more than their floats."""

    def __init__(self, column: Column, rows: range) -> None:
        self._column, self._rows = column, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self._column.cells[self._rows.start : self._rows.stop : self._rows.step])

    @overload
    def __getitem__(self, row: int) -> str: ...
    @overload
    def __getitem__(self, row: slice) -> Sequence[str]: ...
    def __getitem__(self, row: int | slice) -> str | Sequence[str]:
        if isinstance(row, slice):
            return _Text(self._column, self._rows[row])
        return self._column.sheet.cell(self._rows[row], self._column.position).replace(",", ".")
