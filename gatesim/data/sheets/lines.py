"""Splitting a table's lines into cells, and passing over comments and rules."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gatesim.data.sheets.cells import EMPTY
from gatesim.model.errors import CircuitError, Place, Source

ALIGNED = " "
"""The separator that stands for any run of spaces and tabs."""

RULE = re.compile(
    r"""
    [-=~+:|_\ ]*                                # ----+--, or nothing at all
    | (?=[-=~+:|_\s,;]*$) .* (--|==|~~) .*      # ---,--- has separators, but is not the row -,-
    | ```\w*                                    # A Markdown fence
    """,
    re.VERBOSE,
)
_ALIGNED_COMMENT = re.compile(r"^\s*#(?!N/A|\S+[!?](?:\s|$))|\s#(?:\s|$)")  # Not #DIV/0!.


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell not in EMPTY]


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


def is_row(line: str, separator: str) -> bool:
    """Whether the line is no comment, rule or blank."""
    return bool(_content(line, separator).strip(f'{separator} \t"'))


def _content(line: str, separator: str) -> str:
    """The line as `csv` should see it, which is nothing for a comment or a rule."""
    if separator == ALIGNED:
        line = " ".join(_ALIGNED_COMMENT.split(line)[0].replace("|", " | ").split())
    elif line.lstrip().startswith("#") and _is_comment(line.strip(), separator):
        return ""
    return "" if RULE.fullmatch(line) and not _is_free_row(line) else line


def _is_comment(line: str, separator: str) -> bool:
    """Not `#,a,b`, nor `#N/A,1,0`: in those the sign belongs to a cell."""
    first_cell, separated, _ = line.partition(separator)
    return not separated or bool(re.match(r"#+ +\S", first_cell))


def _is_free_row(line: str) -> bool:
    """`- - | -` is a row of don't-cares, and a lone `-` is a missing value."""
    return line.strip() == "-" or ("- " in line and not re.search("--|[=~+:_]", line))


def commonest(widths: Iterable[int]) -> int:
    """Of equally common ones, the largest."""
    return max((times, width) for width, times in Counter(widths).items())[1]
