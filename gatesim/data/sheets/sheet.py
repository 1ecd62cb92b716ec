"""A table's rows of data, with each column as numbers or as text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from gatesim.data.sheets.cells import EMPTY
from gatesim.data.sheets.layout import Layout
from gatesim.data.sheets.lines import ALIGNED, Row, is_row, split_rows
from gatesim.model.errors import CircuitError, Place, Source, counted
from gatesim.model.numbers import SHORT_DIGITS

if TYPE_CHECKING:
    from gatesim.data.sheets.grid import Grid
    from gatesim.engine.numeric.signals import Array

_SHORT_TEXT = 2**13
"""`csv` reads so many characters in a small part of the time that NumPy takes to import."""
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789.E", b"0000000000e")


class Sheet:
    """Lines of data. NumPy reads them if they are many and regular, and `csv` otherwise."""

    def __init__(self, name: str, layout: Layout, text: str, first_line: int) -> None:
        """Each line of `text` ends in `\\n`."""
        self.name, self.layout, self.text, self.first_line = name, layout, text, first_line
        self._split_rows: dict[int, Row] = {}
        end = _end_of_rows(text, layout.separator)
        self._grid = _grid_of(text[:end], layout)
        count = len(self._grid.array) if self._grid else text.count("\n", 0, end)
        self.line_count = count + text.count("\n", end)
        self.row_lines: Sequence[int] = range(first_line, first_line + count)
        """The line that each row is on."""
        # A line that has a number where the others do is no rule and no comment.
        if not self._grid or len(self._grid.words) == layout.width:
            rows = [i for i in range(count) if is_row(self.lines[i], layout.separator)]
            if len(rows) < count:
                self.row_lines = [first_line + i for i in rows]
                self._grid = _grid_of("".join(f"{self.lines[i]}\n" for i in rows), layout)
        if not self._grid:
            self.row_lines = [row.line for row in self._rows]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")[:-1]

    def __len__(self) -> int:
        return len(self.row_lines)

    @property
    def at(self) -> Place:
        """The header, or else the first row."""
        return Place(Source(self.name), (self.layout.header or self.layout.sample[0]).line)

    def numbers(self, position: int) -> Array | None:
        """A column as integers or as the nearest floats, if NumPy has read it."""
        grid = self._grid
        return grid.array[:, position] if grid and position not in grid.words else None

    def cells(self, position: int) -> Sequence[str]:
        if self._grid:
            return self._grid.cells(position)
        return [row.cells[position] for row in self._rows]

    def cell(self, row: int, position: int) -> str:
        """One cell, without the cost of splitting every row."""
        if not self._grid:
            return self._rows[row].cells[position]
        if row not in self._split_rows:
            line = self.lines[self.row_lines[row] - self.first_line]
            self._split_rows[row] = next(self._split([line]))
        return self._split_rows[row].cells[position]

    @cached_property
    def is_short(self) -> bool:
        """Whether each number is the shortest spelling of its float, so that no digit is lost."""
        if self._grid and self._grid.is_short:
            return True
        parts = self.text[:_SHORT_TEXT], self.text  # Long numbers mostly show in the first rows.
        return all(has_short_numbers(part, self.layout.separator != ",") for part in parts)

    def without(self, rows: Iterable[int]) -> Sheet:
        lines, starts = list(self.lines), [line - self.first_line for line in self.row_lines]
        starts.append(len(lines))
        for row in rows:
            lines[starts[row] : starts[row + 1]] = [""] * (starts[row + 1] - starts[row])
        return Sheet(self.name, self.layout, "\n".join([*lines, ""]), self.first_line)

    def place(self, line: int, position: int) -> Place:
        """Where the cell at a position starts."""
        text, separator = self.lines[line - self.first_line], re.escape(self.layout.separator)
        pattern = f'(?: *"[^"]*")*[^{separator}]*{separator} *'
        if self.layout.separator == ALIGNED:
            pattern = r"\s*(?:\||[^\s|]+)\s*"
        start = max((c.end() for c in islice(re.finditer(pattern, text), position)), default=0)
        return Place(Source(self.name, "\n" * (line - 1) + text), line, start + 1)

    def _split(self, lines: Sequence[str]) -> Iterator[Row]:
        return split_rows(lines, self.layout.separator, self.name, self.first_line)

    @cached_property
    def _rows(self) -> list[Row]:
        rows, used = list(self._split(self.lines)), set(self.layout.used)
        for row in rows:
            if not len(row.cells) == len(used) == self.layout.width:
                self._check_width(row, used)
        return rows

    def _check_width(self, row: Row, used: set[int]) -> None:
        cells = row.cells
        stray = [i for i, cell in enumerate(cells) if cell not in EMPTY and i not in used]
        if stray or len(cells) <= self.layout.used[-1]:
            fix = None
            if stray and self.layout.separator == ",":
                fix = "A comma ends a cell. Write numbers with a point, and put text in quotes."
            elif len(cells) == 1:
                fix = "If the line is a remark, put `#` before it."
            size = len(row.filled if self.layout.separator in (ALIGNED, "|") else cells)
            raise CircuitError(
                f"this row has {counted(size, 'cell')}, "
                f"and the table has {counted(len(used), 'column')}",
                self.place(row.line, stray[0] if stray else len(cells) - 1),
                fix,
            )


def _grid_of(text: str, layout: Layout) -> Grid | None:
    if len(text) <= _SHORT_TEXT:
        return None
    from gatesim.data.sheets.grid import read_grid

    return read_grid(text, layout)


def _end_of_rows(text: str, separator: str) -> int:
    """Where the rules, comments and blank lines at the end start."""
    end = len(text)
    while end:
        start = text.rfind("\n", 0, end - 1) + 1
        if is_row(text[start : end - 1], separator):
            break
        end = start
    return end


def has_short_numbers(text: str, decimal_commas: bool = False) -> bool:
    """Whether no number has too many digits for a float, or an exponent of three digits."""
    shapes = text.encode().translate(_DIGITS_AS_ZEROS, b"+-," if decimal_commas else b"+-")
    return b"0" * (SHORT_DIGITS + 1) not in shapes and b"0e000" not in shapes
