"""Which of a table's first rows is its header, if any is."""

import re
from collections.abc import Sequence
from itertools import pairwise

from gatesim.data.sheets.cells import EMPTY, MISSING, NUMERIC, WITH_UNIT, folded, is_bit, is_value
from gatesim.data.sheets.lines import RULE, Row, commonest
from gatesim.data.spreadsheet import unprotect
from gatesim.model.errors import CircuitError, Place, Source

_WHOLE, _YEAR = re.compile(r"\d{1,9}"), re.compile(r"(19|20)\d\d")


class FirstRows:
    """The first rows of a file, judged by how they differ from the rows further down."""

    def __init__(self, rows: Sequence[Row], lines: Sequence[str], name: str) -> None:
        self.rows, self.lines, self.source = rows, lines, Source(name, "\n".join(lines))
        self.body = rows[len(rows) // 2 :][:10]
        """Rows that are far enough down to be data."""
        self.width = commonest(len(row.filled) for row in self.body)
        self.numeric = {i for row in self.body for i, c in enumerate(row.cells) if is_value(c)}
        """The positions of the columns that hold numbers or bits."""

    def header_and_data(self, wanted: set[str], of_bits: bool) -> tuple[Row | None, Sequence[Row]]:
        """What is above the header is a title. All below it is data, so that no row can vanish."""
        rows, headers = self.rows, list[int]()
        for index, row in enumerate(rows):
            names = {folded(unprotect(cell)) for cell in row.cells}
            if wanted and wanted <= names and not all(map(is_bit, wanted)):
                return row, rows[index + 1 :]
            if headers and self._is_numbers_under(rows[headers[-1]], row):
                break
            if self._is_names(row, rows[index + 1 :], of_bits):
                headers.append(index)
            elif len(row.filled) >= self.width and not self._is_title(row):
                break
        if headers := [index for index in headers if not self._is_title(rows[index])]:
            best = min(headers, key=lambda index: self._unlikeness(rows[index]))
            return rows[best], rows[best + 1 :]
        # With no header, `Bob,,` is a row if the others start with words too.
        first = 0
        while first < len(rows) - 1 and self._is_title(rows[first]):
            if len(rows[first].cells) > 1 and 0 not in self.numeric:
                break
            if not any(map(str.isalpha, self.lines[rows[first].line - 1])):  # As in `0;0;1`.
                break
            first += 1
        if self._is_numbered_names(rows[first], rows[first + 1 :]):
            return rows[first], rows[first + 1 :]
        return None, rows[first:]

    def _is_numbered_names(self, row: Row, below: Sequence[Row]) -> bool:
        """`2019,2020,label` is a header. `400,410,420,label` may be one, or may be a row."""
        numbers = {i: int(cell) for i, cell in enumerate(row.cells) if _WHOLE.fullmatch(cell)}
        words = {(i, cell) for i, cell in enumerate(row.cells) if _is_word(cell)}
        steps = {second - first for first, second in pairwise(numbers.values())}
        known = {cell for other in below for cell in enumerate(other.cells)}
        is_names = words and words.isdisjoint(known) and len(numbers) + len(words) == self.width
        if not (is_names and below and steps and min(steps) > 0):
            return False
        if all(_YEAR.fullmatch(row.cells[i]) for i in numbers):
            return not all(_YEAR.fullmatch(cell) for i, cell in known if i in numbers)
        # Where each row has a word of its own, as in a list of people, a new word is no sign.
        are_classes = sum(i == max(words)[0] for i, _ in known) < len(below)
        if are_classes and len(numbers) > 2 and len(steps) == 1:
            raise self._header_or_row(row)
        return False

    def _header_or_row(self, row: Row) -> CircuitError:
        return CircuitError(
            "this line could be a header that numbers the columns, or a row of data",
            Place(self.source, row.line),
            "Put a header of words in its place, or above it.",
        )

    def _is_numbers_under(self, header: Row, row: Row) -> bool:
        """Under a name for each column, even `0,1,2` is data."""
        return len(header.filled) >= len(row.filled) and all(map(NUMERIC.fullmatch, row.filled))

    def _is_title(self, row: Row) -> bool:
        """A few words with no value; or scikit-learn's counts of rows and inputs, then classes."""
        cells = row.filled
        if len(cells) > 3 and cells[0].isdigit() and cells[1] == str(self.width - 1):
            return all(map(_is_word, cells[2:]))
        return 2 * len(cells) <= self.width and row.cells[0] != "" and all(map(_is_word, cells))

    def _is_names(self, row: Row, below: Sequence[Row], of_bits: bool) -> bool:
        """Whether the row has words where the rows below have numbers."""
        cells = {i: c for i, c in enumerate(row.cells) if i in self.numeric and c not in EMPTY}
        numbers = [cell for cell in cells.values() if NUMERIC.fullmatch(cell)]
        words = list(filter(_is_word, cells.values()))
        if numbers and words and all(map(WITH_UNIT.fullmatch, words)):  # As in `5%,$6,1`.
            return False
        # `x`, `T` and `F` may be names, unless the rows below use them too.
        used_below = {cell for other in below for cell in other.cells}
        bits = [cell for cell in cells.values() if is_bit(cell) and cell in used_below]
        if not self.numeric or (len(words) > len(numbers) and len(words) >= len(bits)):
            return True
        if not below or len(set(row.filled)) < len(row.filled):
            return False
        if not numbers:
            return not bits and all(cell.isalpha() and is_bit(cell) for cell in row.filled)
        body = [cell for other in self.body for cell in other.filled]
        if of_bits and all(map(is_bit, body)) and sum(not is_bit(c) for c in numbers) > 1:
            return True  # Signals may have numbers for names.
        return self._numbers_the_columns(row, below, numbers, bool(words))

    def _numbers_the_columns(
        self, row: Row, below: Sequence[Row], numbers: list[str], has_words: bool
    ) -> bool:
        """pandas names columns 0, 1, 2, ..., which could also be a row of data."""
        counting = [str(number) for number in range(len(numbers) + 1)]
        if len(numbers) < 2 or numbers not in (counting[:-1], counting[1:] if has_words else None):
            return False
        known = {cell for other in below for cell in enumerate(other.cells)}
        if known.issuperset((i, cell) for i, cell in enumerate(row.cells) if cell in numbers):
            return False
        if has_words or not row.cells[0] or len(numbers) == 2:
            return has_words or not row.cells[0]
        raise self._header_or_row(row)

    def _unlikeness(self, row: Row) -> tuple[int, bool, bool]:
        """How unlike a header the row is, to sort by.

        A header has a different name for each column. It is often followed by a rule, and a title
        by a blank line.
        """
        following = "".join(self.lines[row.line : row.line + 1]).strip(" ,;\t")
        off_by = abs(len(row.filled) - self.width) + len(row.filled) - len(set(row.filled))
        return off_by, not following, not RULE.fullmatch(following)


def _is_word(cell: str) -> bool:
    return not (is_value(cell) or MISSING.fullmatch(cell))
