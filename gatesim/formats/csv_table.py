"""A CSV file as named columns of text, read a block of rows at a time."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from gatesim.formats.csv_layout import SAMPLE_LINES, Row, find_layout, folded, split_rows
from gatesim.formats.csv_text import unprotect
from gatesim.formats.files import FilePath, open_file
from gatesim.model.errors import CircuitError, Place, Source, counted, listing, suggestion

_HEAD_BYTES = 2**20
_LONGEST_LINE = 2**25
_SPACES = " \t\x0b\x0c\x1c\x1d\x1e\x1f"


class Block(NamedTuple):
    """Some rows of a table, none of them empty."""

    table: Table
    lines: Sequence[int]
    """The line that each row is on."""
    columns: Sequence[Sequence[str]]
    """The cells of each column. Where every cell is one character, a column is one string."""
    text: str
    first_line: int

    def place(self, row: int, column: int) -> Place:
        line = self.lines[row]
        text = self.text.split("\n")[line - self.first_line]
        return self.table.place(line, text, self.table.layout.used[column])

    def error(self, row: int, column: int, message: str, fix: str | None = None) -> CircuitError:
        return CircuitError(f"{self.table.title(column)}: {message}", self.place(row, column), fix)


class Table:
    """`wanted` are names that the header is expected to have, if the file has a header."""

    def __init__(
        self, stream: BinaryIO, name: str, wanted: Collection[str] = (), truth_table: bool = False
    ) -> None:
        self.name = name
        self._text = _as_text(stream, name)
        sample = list(islice(iter(self._line, ""), SAMPLE_LINES))
        self.layout = layout = find_layout(sample, name, wanted, truth_table)
        self._unread = "".join(sample[layout.skipped :])
        self.names: tuple[str, ...] = ()
        """The name of each column; none if there is no header."""
        self.at = Place(Source(name, "".join(sample)), layout.skipped + 1)
        if header := layout.header:
            self.names = tuple(unprotect(header.cells[i]) for i in layout.used)
            self.at = self.at._replace(line=header.line)
        self.width = len(layout.used)
        self._columns: dict[str, list[int]] = {}
        for column, title in enumerate(self.names):
            self._columns.setdefault(folded(title), []).append(column)
        self.block_characters = min(2**14 * (self.width + 2), 2**23)
        self.decimal_comma = False
        """Whether a number has been seen whose comma can only be a decimal mark."""

    def title(self, column: int) -> str:
        number = f"column {self.layout.used[column] + 1}"
        return f"{number} (`{self.names[column]}`)" if self.names and self.names[column] else number

    def find(self, name: str) -> list[int]:
        """The columns with this name or, failing that, with this name in another letter case."""
        alike = self._columns.get(folded(name), [])
        return [column for column in alike if self.names[column] == name] or alike

    def choose(self, name: str) -> int:
        """The column that a user means by a name, or by a number counted from 1."""
        if found := self.find(name):
            return found[-1]
        if name.isdecimal() and len(name) < 10 and int(name) - 1 in self.layout.used:
            return self.layout.used.index(int(name) - 1)
        raise self.missing([name])

    def missing(self, names: Sequence[str]) -> CircuitError:
        fix = f"The columns are {listing(self.names)}."
        if not self.names:
            fix = f"The file has no header, so give a number from 1 to {self.layout.width}."
        elif len(names) == 1 and (nearest := suggestion(names[0], self.names)):
            fix = f"{nearest} {fix}"
        return CircuitError(f"there is no column {listing(names)}", self.at, fix)

    def check_names(self, columns: Iterable[int]) -> None:
        """These columns are to become signals, so each needs a name of its own."""
        seen: dict[str, int] = {}
        for column in columns if self.names else ():
            name = self.names[column]
            if not name:
                raise CircuitError(f"{self.title(column)} has no name", self.at, "Give it one.")
            if seen.setdefault(name, column) != column:
                raise self.twice(seen[name], column)

    def twice(self, first: int, second: int) -> CircuitError:
        message = f"{self.title(first)} and {self.title(second)} have the same name"
        return CircuitError(message, self.at, "Rename or delete one of them.")

    def place(self, line: int, text: str, position: int) -> Place:
        """Where the cell at a position starts, in the line that has this text."""
        separator = re.escape(self.layout.separator)
        cells = re.finditer(f'(?: *"[^"]*")*[^{separator}]*{separator} *', text)
        start = max((cell.end() for cell in islice(cells, position)), default=0)
        return Place(Source(self.name, "\n" * (line - 1) + text), line, start + 1)

    def blocks(self, characters: int = 0) -> Iterator[Block]:
        """The data, once through. A table with none is an error.

        By default a block has a few thousand rows: few enough to stay in the cache, and enough to
        be worth a call to NumPy for each column.
        """
        characters = characters or self.block_characters
        line, empty = self.layout.skipped + 1, True
        while text := self._unread + self._text.read(characters) + self._line():
            self._unread = ""
            text += "" if text.endswith("\n") else "\n"
            block = self._split_evenly(text, line) or self._split_by_rows(text, line)
            line += block.text.count("\n")
            if block.lines:
                empty = False
                yield block
        if empty:
            raise CircuitError(f"{self.name} has a header and no rows")

    def _line(self) -> str:
        line = self._text.readline(_LONGEST_LINE)
        if len(line) == _LONGEST_LINE:
            raise CircuitError(f"{self.name} has a line of over {_LONGEST_LINE:,} characters")
        return line

    def _split_evenly(self, written: str, first_line: int) -> Block | None:
        """The quick way, for a block with the same cells in each row and no need of its quotes."""
        separator, width, used = self.layout[:3]
        text = _unquoted(written, separator) if '"' in written else written
        if text is None or separator == " ":
            return None
        rows = text.count("\n")
        columns: Sequence[Sequence[str]]
        if len(text) == 2 * width * rows and _single_characters(text, separator, width):
            columns = [text[2 * i :: 2 * width] for i in range(width)]
        else:
            cells = text.replace("\n", f"{separator}\n{separator}").split(separator)
            if len(cells) != rows * (width + 1) + 1 or cells[width :: width + 1] != ["\n"] * rows:
                return None
            columns = [cells[i : -1 : width + 1] for i in range(width)]
            if not text.isascii() or any(s in text for s in _SPACES if s != separator):
                columns = [list(map(str.strip, column)) for column in columns]
        unused = set(range(width)).difference(used)
        if not all(columns[used[0]]) or any(any(columns[i]) for i in unused):
            return None
        lines = range(first_line, first_line + rows)
        return Block(self, lines, [columns[i] for i in used], written, first_line)

    def _split_by_rows(self, text: str, first_line: int) -> Block:
        lines = io.StringIO(text).readlines()
        done, last_line = first_line - 1, first_line + len(lines) - 1

        def overrun() -> Iterator[str]:  # A quoted cell may go on past the end of the block.
            for line in iter(self._line, ""):
                lines.append(line)
                yield line
            # At the end of the file, `csv` would close the quote and drop the rows inside it.
            at = Place(Source(self.name), done + 1)
            raise CircuitError("a quotation mark in this row is never closed", at, "Remove it.")

        numbers, rows = [], []
        source = chain(lines.copy(), overrun())
        for row in split_rows(source, self.layout.separator, self.name, first_line - 1):
            if any(row.cells):
                numbers.append(row.line)
                rows.append(self._used_cells(row, lines[row.line - first_line]))
            if (done := row.last_line) >= last_line:
                break
        return Block(self, numbers, list(zip(*rows, strict=True)), "".join(lines), first_line)

    def _used_cells(self, row: Row, text: str) -> list[str]:
        used, cells = self.layout.used, row.cells
        if len(cells) == len(used) == self.layout.width:
            return cells
        stray = [i for i, cell in enumerate(cells) if cell and i not in used]
        if stray or len(cells) <= used[-1]:
            fix = None
            if row.last_line > row.line:
                fix = "Look for a quotation mark that is never closed."
            elif stray and self.layout.separator == ",":
                fix = "A comma ends a cell. Write numbers with a point, and put text in quotes."
            raise CircuitError(
                f"this row has {counted(len(cells), 'cell')}, "
                f"and the table has {counted(len(used), 'column')}",
                self.place(row.line, text.rstrip("\n"), stray[0] if stray else len(cells) - 1),
                fix,
            )
        return [cells[i] for i in used]


def _unquoted(text: str, separator: str) -> str | None:
    """The text without its quotation marks, if each pair only wraps a plain cell."""
    parts = text.split('"')
    inside = "".join(parts[1::2])
    opening = text.count(f'{separator}"') + text.count('\n"') + text.startswith('"')
    plain = len(parts) == 2 * opening + 1 and separator not in inside and "\n" not in inside
    return "".join(parts) if plain else None


def _single_characters(text: str, separator: str, width: int) -> bool:
    gaps = (separator * (width - 1) + "\n") * (len(text) // (2 * width))
    return text[1::2] == gaps and separator not in text[::2] and " " not in text


@contextmanager
def open_bytes(path: FilePath) -> Iterator[BinaryIO]:
    with open_file(path) as stream:
        yield stream


class _Rejoined(io.RawIOBase):
    """A stream's pieces as a stream again, since a pipe cannot be rewound."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces, self._piece = iter(pieces), io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if count := self._piece.readinto(buffer):
            return count
        self._piece = io.BytesIO(next(self._pieces, b""))
        return self._piece.readinto(buffer)


def _as_text(stream: BinaryIO, name: str) -> io.TextIOWrapper:
    from charset_normalizer import from_bytes

    in_memory = isinstance(stream, io.BytesIO)
    head = stream.read() if in_memory else stream.read(_HEAD_BYTES)
    # Cut at a line's end, so as not to guess from half a character. UTF-16 is cut evenly as it is.
    whole = len(head) != _HEAD_BYTES or b"\0" in head
    sample = head if whole else head[: max(head.rfind(b"\n"), head.rfind(b"\r"))]
    fits = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=9)
    guess = min(fits, key=lambda fit: fit.encoding == "cp1252", default=None)  # It fits nearly all.
    if guess is None or (b"\0" in head[:16] and guess.encoding != "utf_16"):
        raise CircuitError(f"{name} is not a text file", fix="Save it as CSV, in UTF-8.")
    pieces = chain([head], iter(lambda: stream.read(_HEAD_BYTES), b""))
    encoding = "utf_8_sig" if guess.encoding in ("ascii", "utf_8") else guess.encoding
    return io.TextIOWrapper(io.BufferedReader(_Rejoined(pieces)), encoding, errors="replace")
