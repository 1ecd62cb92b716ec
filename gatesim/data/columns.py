"""A table's columns: read as bits or as classes."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from gatesim.data.sheets.cells import (
    MISSING,
    NUMERIC,
    TRUTHS,
    bus_marks,
    folded,
    is_value,
    mark_of,
)
from gatesim.data.sheets.sheet import Sheet
from gatesim.data.spreadsheet import unprotect
from gatesim.model.errors import CircuitError, Note, Place, listing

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
        import numpy as np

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
