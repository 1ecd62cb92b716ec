"""Telling, from a table's first lines, its separator, its header and where its data start."""

import html
import re
from collections.abc import Collection, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from gatesim.data.sheets.cells import EMPTY, NUMERIC, folded, has_decimal_comma, is_bit
from gatesim.data.sheets.first_rows import FirstRows
from gatesim.data.sheets.lines import ALIGNED, RULE, Row, commonest, split_rows
from gatesim.data.spreadsheet import unprotect
from gatesim.model.errors import CircuitError

SAMPLE_LINES = 200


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

    def shows_decimal_commas(self, text: str) -> bool:
        """Whether the first rows have a number such as `0,5`, and the text has no point at all."""
        cells = (cell for row in self.sample for cell in row.cells)
        return self.separator != "," and any(map(has_decimal_comma, cells)) and "." not in text


def first_lines(text: str) -> list[str]:
    """Enough to tell the layout from, after any comments at the top."""
    lines = (line[1] for line in re.finditer("(.*)\n", text))
    comments: list[str] = []
    for line in lines:
        if not line.startswith("#"):
            return [*comments, line, *islice(lines, SAMPLE_LINES - 1)]
        comments.append(line)
    return comments


def find_layout(
    lines: Sequence[str], name: str, wanted: Collection[str] = (), of_bits: bool = False
) -> Layout:
    """`wanted` are names that a header would have, and `of_bits` says that it is a truth table."""
    names = set(map(folded, wanted))
    separator = _separator(lines, names)
    rows = list(split_rows(lines, separator, name))
    if not rows:
        raise CircuitError(f"{name} has no rows")
    if separator == ALIGNED:
        width = commonest(len(row.cells) for row in rows)
        full = next(lines[row.line - 1] for row in reversed(rows) if len(row.cells) == width)
        rows = [
            row if len(row.cells) == width else _as_names(row, lines[row.line - 1], full, width)
            for row in rows
        ]
    header, sample = FirstRows(rows, lines, name).header_and_data(names, of_bits)
    if separator == ALIGNED and not header:
        header = _header_in_comment(sample, lines)
    if header and len(sample) > 1 and set(sample[0].filled) == {"-"}:
        sample = sample[1:]  # Under a header, `| - | - |` is a rule.
    if not sample:
        raise CircuitError(f"{name} has a header and no rows")
    width = len(header.cells) if header else commonest(len(row.cells) for row in sample)
    # A remark after the table must not make a column of the gap before the first bar.
    table = [row.cells for row in (header, *sample) if row and len(row.cells) >= min(2, width)]
    used = (i for i in range(width) if any(i < len(c) and c[i] not in EMPTY for c in table))
    return Layout(separator, header, sample, width, tuple(used))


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


def _separator(lines: Sequence[str], wanted: Collection[str]) -> str:
    """The first of `;`, tab, `,` and `|` that most rows have; or else spaces."""
    lines = [line for line in lines if not (line.lstrip()[:1] == "#" or RULE.fullmatch(line))]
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
        cells = (cell for line in body for cell in line.split(separator))
        if separator in ";," or not (padded or any(map(_has_spaced_values, cells))):
            return separator
    return ALIGNED


def _has_spaced_values(cell: str) -> bool:
    """Whether two bits or two numbers stand side by side, as in `True False` or `0.5 2`."""
    pairs = pairwise(cell.split())
    return any(all(map(is_bit, pair)) or all(map(NUMERIC.fullmatch, pair)) for pair in pairs)
