"""The rows of a table, from CSV, aligned text, Markdown or JSON."""

from __future__ import annotations

import csv
import io
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import BinaryIO

import numpy as np

from gatesim.data.cells import EMPTY
from gatesim.data.grid import Grid
from gatesim.data.layout import ALIGNED, Layout, Row, find_layout, is_row, split_rows
from gatesim.data.spreadsheet import protect
from gatesim.engine.numeric.signals import SHORT_DIGITS, Array
from gatesim.formats.files import FilePath, read_file, read_stream
from gatesim.formats.text import decode
from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, Source, counted

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789.E", b"0000000000e")
_MOST_QUOTED_LINES = 100


def read_sheet(path: FilePath, wanted: Collection[str] = (), of_bits: bool = False) -> Sheet:
    """A whole file. `wanted` and `of_bits` help to find its header."""
    name = os.fspath(path)
    return _first_sheet(decode(read_file(path), name), name, wanted, of_bits)


def stream_sheets(
    stream: BinaryIO, name: str, wanted: Collection[str], size: int
) -> Iterator[Sheet]:
    """A file of any length, as sheets of about `size` bytes."""
    data = _whole_rows(stream, size)
    if b"\0" in data or data.lstrip().startswith(b"{"):  # UTF-16 and JSON cannot be cut at lines.
        data += read_stream(stream, name)
    yield (sheet := _first_sheet(decode(data, name), name, wanted, False))
    while data := _whole_rows(stream, size):
        text = decode(data, name)
        sheet = Sheet(name, sheet.layout, _lines(text), sheet.first_line + len(sheet.lines))
        if len(sheet):
            yield sheet


def _whole_rows(stream: BinaryIO, size: int) -> bytes:
    pieces = [stream.read(size), stream.readline(limits.FILE_BYTES)]
    if len(pieces[-1]) == limits.FILE_BYTES:
        raise CircuitError(f"a line is longer than {limits.FILE_BYTES >> 20} MB, the limit")
    quotes = sum(piece.count(b'"') for piece in pieces)
    while quotes % 2 and len(pieces) < _MOST_QUOTED_LINES:
        pieces.append(stream.readline(size))
        quotes += pieces[-1].count(b'"')
    return b"".join(pieces) + (b"" if pieces[-1].endswith(b"\n") else stream.readline(size))


def _lines(text: str) -> list[str]:
    lines = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")
    return lines if lines[-1] else lines[:-1]


def _first_sheet(text: str, name: str, wanted: Collection[str], of_bits: bool) -> Sheet:
    lines = _lines(_json_as_csv(text, name) if re.match(r'\s*\{\s*"', text) else text)
    layout = find_layout(lines, name, wanted, of_bits)
    first = layout.sample[0].line
    return Sheet(name, layout, lines[first - 1 :], first)


def _json_as_csv(text: str, name: str) -> str:
    """Each row stays on the line where `gatesim table` puts it."""
    try:
        table = json.loads(text, parse_float=str, parse_int=str)
        inputs = len(table["inputs"])
        rows = [list(map(protect, table["inputs"] + table["outputs"])), *table["rows"]]
        lines = io.StringIO()
        writer = csv.writer(lines, lineterminator="\n", quoting=csv.QUOTE_ALL)
        writer.writerows([*row[:inputs], "|", *row[inputs:]] for row in rows)
    except json.JSONDecodeError as error:
        at = Place(Source(name, text), error.lineno, error.colno)
        raise CircuitError(f"this is not JSON: {error.msg}", at) from None
    except (KeyError, TypeError, RecursionError):
        fix = "It needs lists of names under `inputs` and `outputs`, and lists under `rows`."
        raise CircuitError(f"{name} is not a JSON table", fix=fix) from None
    return lines.getvalue()


class Sheet:
    """Lines of data. NumPy reads them if they are regular, and `csv` otherwise."""

    def __init__(self, name: str, layout: Layout, lines: Sequence[str], first_line: int) -> None:
        self.name, self.layout, self.lines, self.first_line = name, layout, lines, first_line
        self.row_lines: Sequence[int] = range(first_line, first_line + len(lines))
        """The line that each row is on."""
        # Most lines end in a digit, which is a quick sign that they are no rule and not blank.
        odd = (i for i, line in enumerate(lines) if not line[-1:].isdigit() or "#" in line)
        if skipped := {i for i in odd if not is_row(lines[i], layout.separator)}:
            self.row_lines = [first_line + i for i in range(len(lines)) if i not in skipped]
            lines = [lines[line - first_line] for line in self.row_lines]
        self._split_rows: dict[int, Row] = {}
        self._grid: Grid | None = None
        try:
            self._grid = Grid(lines, layout)
        except ValueError:
            self.row_lines = [row.line for row in self._rows]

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

    def matrix(self, positions: Sequence[int]) -> Array | None:
        """Rows × these columns as floats, if NumPy has read them all."""
        if not self._grid or not self._grid.words.keys().isdisjoint(positions):
            return None
        return np.asarray(self._grid.array.take(positions, axis=1), float)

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
        return has_short_numbers("\n".join(self.lines), self.layout.separator != ",")

    def without(self, rows: Iterable[int]) -> Sheet:
        lines, starts = list(self.lines), [line - self.first_line for line in self.row_lines]
        starts.append(len(lines))
        for row in rows:
            lines[starts[row] : starts[row + 1]] = [""] * (starts[row + 1] - starts[row])
        return Sheet(self.name, self.layout, lines, self.first_line)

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
            size = len(row.filled if self.layout.separator in (ALIGNED, "|") else cells)
            raise CircuitError(
                f"this row has {counted(size, 'cell')}, "
                f"and the table has {counted(len(used), 'column')}",
                self.place(row.line, stray[0] if stray else len(cells) - 1),
                fix,
            )


def has_short_numbers(text: str, decimal_commas: bool = False) -> bool:
    """Whether no number has too many digits for a float, or an exponent of three digits."""
    shapes = text.encode().translate(_DIGITS_AS_ZEROS, b"+-," if decimal_commas else b"+-")
    return b"0" * (SHORT_DIGITS + 1) not in shapes and b"0e000" not in shapes
