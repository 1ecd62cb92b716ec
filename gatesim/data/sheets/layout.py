"""Telling, from a table's first lines, its separator, its header and where its data start."""

import csv
import html
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gatesim.data.sheets.cells import EMPTY, MISSING, NUMERIC, WITH_UNIT, folded, is_bit, is_value
from gatesim.data.spreadsheet import unprotect
from gatesim.model.errors import CircuitError, Place, Source

ALIGNED = " "
"""The separator that stands for any run of spaces and tabs."""

SAMPLE_LINES = 200
_RULE = re.compile(
    r"""
    [-=~+:|_\ ]*                                # ----+--, or nothing at all
    | (?=[-=~+:|_\s,;]*$) .* (--|==|~~) .*      # ---,--- has separators, but is not the row -,-
    | ```\w*                                    # A Markdown fence
    """,
    re.VERBOSE,
)
_ALIGNED_COMMENT = re.compile(r"^\s*#(?!N/A|\S+[!?](?:\s|$))|\s#(?:\s|$)")  # Not #DIV/0!.
_WHOLE, _YEAR = re.compile(r"\d{1,9}"), re.compile(r"(19|20)\d\d")
_SPACED_VALUES = re.compile(r"(?<![\w.])(\d+|[-TF]) +(-?\d+|[-TF])(?![\w.])")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell not in EMPTY]


class Layout(NamedTuple):
    separator: str
    header: Row | None
    sample: Sequence[Row]
    """The first rows of data."""
    width: int
    used: tuple[int, ...]
    """The positions in a row of the columns that have anything in them."""

    def name(self, position: int) -> str:
        name = self.header.cells[position] if self.header else ""
        return html.unescape(name) if self.separator == "|" else unprotect(name)

    def number(self, position: int) -> int:
        """How a person would count the column, from 1. Bars are not columns."""
        return (self.used.index(position) if self.separator in (ALIGNED, "|") else position) + 1


def find_layout(
    lines: Sequence[str], name: str, wanted: Collection[str] = (), of_bits: bool = False
) -> Layout:
    """`wanted` are names that a header would have, and `of_bits` says that it is a truth table."""
    lines = lines[: SAMPLE_LINES + next((i for i, s in enumerate(lines) if s[:1] != "#"), 0)]
    names = set(map(folded, wanted))
    separator = _separator(lines, names)
    rows = list(split_rows(lines, separator, name))
    if not rows:
        raise CircuitError(f"{name} has no rows")
    if separator == ALIGNED:
        width = _usual(len(row.cells) for row in rows)
        full = next(lines[row.line - 1] for row in reversed(rows) if len(row.cells) == width)
        rows = [
            row if len(row.cells) == width else _as_names(row, lines[row.line - 1], full, width)
            for row in rows
        ]
    header, sample = _FirstRows(rows, lines, name).header_and_data(names, of_bits)
    if separator == ALIGNED and not header:
        header = _header_in_comment(sample, lines)
    if header and len(sample) > 1 and set(sample[0].filled) == {"-"}:
        sample = sample[1:]  # Under a header, `| - | - |` is a rule.
    if not sample:
        raise CircuitError(f"{name} has a header and no rows")
    width = len(header.cells) if header else _usual(len(row.cells) for row in sample)
    table = [row.cells for row in (header, *sample) if row and len(row.cells) >= min(2, width)]
    used = (i for i in range(width) if any(i < len(c) and c[i] not in EMPTY for c in table))
    return Layout(separator, header, sample, width, tuple(used))


def split_rows(lines: Iterable[str], separator: str, name: str, first: int = 1) -> Iterator[Row]:
    """Each row that is no comment, rule or blank, without the spaces around its cells."""
    reader = csv.reader(
        (_content(line, separator) + "\n" for line in lines),
        delimiter=separator,
        skipinitialspace=True,
        escapechar="\\" if separator == "|" else None,  # As in Markdown.
    )
    line, fix = first, "Close each quotation mark, or remove it."
    try:
        for cells in reader:
            start, line = line, first + reader.line_num
            # A quoted cell may hold a line break, but not enough separators to hide a row.
            if line > start + 1 and "".join(cells).count(separator) >= len(cells) - 1:
                at = Place(Source(name), start)
                raise CircuitError("a quotation mark in this row is never closed", at, fix)
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(start, cells)
    except csv.Error:
        message = f"a cell has more than {csv.field_size_limit():,} characters, which is the limit"
        raise CircuitError(message, Place(Source(name), line), fix) from None


def _as_names(row: Row, line: str, full_line: str, width: int) -> Row:
    """Names may hold spaces, and row labels may have no name, if the alignment shows as much.

    Either the names stand two or more spaces apart, or each ends where its column's cells do.
    """
    apart = re.split(r"\s{2,}|\t", line.replace("|", "  |  ").strip())
    if len(apart) == width < len(row.cells):
        return Row(row.line, apart)
    ends = [cell.end() for cell in re.finditer(r"\S+", full_line)]
    over = [line[start:end].strip() for start, end in pairwise([0, *ends])]
    fits = len(over) == width > 1 and all(over[1:]) and " ".join(over).split() == row.cells
    return Row(row.line, over) if fits else row


def _header_in_comment(rows: Sequence[Row], lines: Sequence[str]) -> Row | None:
    """`#  a  b  y` is a header if it stands over rows that are numbered in its first column."""
    above = [Row(n, line.split()) for n, line in enumerate(lines[: rows[0].line - 1], 1)]
    is_numbered = [row.cells[0] for row in rows[:3]] in (["0", "1", "2"], ["1", "2", "3"])
    fitting = (
        row for row in above if row.cells[:1] == ["#"] and len(row.cells) == len(rows[0].cells)
    )
    return next(fitting, None) if is_numbered else None


def is_row(line: str, separator: str) -> bool:
    """Whether the line is no comment, rule or blank."""
    return bool(_content(line, separator).strip(f'{separator} \t"'))


def _content(line: str, separator: str) -> str:
    """The line as `csv` should see it, which is nothing for a comment or a rule."""
    if separator == ALIGNED:
        line = " ".join(_ALIGNED_COMMENT.split(line)[0].replace("|", " | ").split())
    elif line.lstrip().startswith("#") and _is_comment(line.strip(), separator):
        return ""
    return "" if _RULE.fullmatch(line) and not _is_free_row(line) else line


def _is_comment(line: str, separator: str) -> bool:
    """Not `#,a,b`, nor `#N/A,1,0`: in those the sign belongs to a cell."""
    first_cell, separated, _ = line.partition(separator)
    return not separated or bool(re.match(r"#+ +\S", first_cell))


def _is_free_row(line: str) -> bool:
    """`- - | -` is a row of don't-cares, and a lone `-` is a missing value."""
    return line.strip() == "-" or ("- " in line and not re.search("--|[=~+:_]", line))


def _separator(lines: Sequence[str], wanted: Collection[str]) -> str:
    lines = [line for line in lines if not (line.lstrip()[:1] == "#" or _RULE.fullmatch(line))]
    if lines and set(wanted) == {folded(lines[0])}:
        return ";"  # There is one column, so any comma is a decimal mark.
    body = [re.sub(r'"[^"]*"', "", line) for line in lines[len(lines) // 2 :]]
    for separator in ";\t,|":
        if 2 * sum(separator in line for line in body) < len(body):
            continue
        # Tabs and bars are also used, along with spaces, only to line columns up.
        counts = {line.count(separator) for line in lines if separator in line}
        padded = separator == "\t" and any("|" in line for line in body)
        padded |= len(counts) > 1 and any("\t\t" in line for line in lines)
        if separator in ";," or not (padded or any(map(_SPACED_VALUES.search, body))):
            return separator
    return ALIGNED


def _is_word(cell: str) -> bool:
    return not (is_value(cell) or MISSING.fullmatch(cell))


def _usual(counts: Iterable[int]) -> int:
    """The commonest count; of equally common ones, the largest."""
    return max((times, count) for count, times in Counter(counts).items())[1]


class _FirstRows:
    """The first rows of a file, judged by how they differ from the rows further down."""

    def __init__(self, rows: Sequence[Row], lines: Sequence[str], name: str) -> None:
        self.rows, self.lines, self.source = rows, lines, Source(name, "\n".join(lines))
        self.body = rows[len(rows) // 2 :][:10]
        self.width = _usual(len(row.filled) for row in self.body)
        self.numeric = {i for row in self.body for i, c in enumerate(row.cells) if is_value(c)}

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
            best = min(headers, key=lambda index: self._misfit(rows[index]))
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

    def _misfit(self, row: Row) -> tuple[int, bool, bool]:
        """A header has a name for each column. A rule may follow it, and a blank line a title."""
        following = "".join(self.lines[row.line : row.line + 1]).strip(" ,;\t")
        off_by = abs(len(row.filled) - self.width) + len(row.filled) - len(set(row.filled))
        return off_by, not following, not _RULE.fullmatch(following)
