"""What each text format puts around a table's cells, and how it spells them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gatesim.model.errors import check_choice
from gatesim.model.numbers import Value, format_number
from gatesim.tables import escapes, latex

Cell = Value | str

ROUNDED = "{:z.6f}"
"""How a float is shown to people."""

LARGEST_PLAIN = 10**12
"""A number from here on may be written with an exponent."""


class Frame(NamedTuple):
    """A table but for its cells. A row is gaps[0], a cell, gaps[1], ..., a cell, gaps[-1]."""

    head: str
    gaps: list[str]
    foot: str = ""
    skip: int = 0
    """How much of gaps[0] only separates rows, and so is left off the first."""


class TextFormat(NamedTuple):
    escape: Callable[[str], str]
    number: Callable[[str], str]
    """Adapts a number that is already spelled."""
    frame: Callable[[Sequence[str], int, Sequence[int]], Frame]
    """From the escaped and padded names, the number of inputs, and the column widths."""
    for_people: bool = False
    """Columns are aligned, and floats rounded to six places."""
    dont_care: str = "-"

    def spell(self, cell: Cell) -> str:
        if isinstance(cell, str):
            return self.escape(cell)
        if isinstance(cell, float) and self.for_people and abs(cell) < LARGEST_PLAIN:
            return self.number(ROUNDED.format(cell))
        return self.number(format_number(cell))

    def framed(self, names: Sequence[str], inputs: int, widths: Sequence[int]) -> Frame:
        escaped = map(self.escape, names)
        return self.frame(list(map(self.pad, escaped, widths)), inputs, widths)

    def widths(self, names: Sequence[str], cells: Sequence[int]) -> list[int]:
        """Each column's width, given that of its widest cell; 0 where nothing is aligned."""
        return [
            max(escapes.screen_width(self.escape(name)), cell) if self.for_people else 0
            for name, cell in zip(names, cells, strict=True)
        ]

    @staticmethod
    def pad(text: str, width: int) -> str:
        return " " * (width - escapes.screen_width(text)) + text


def _row_text(gaps: Sequence[str], cells: Sequence[str]) -> str:
    return "".join(gap + cell for gap, cell in zip(gaps, [*cells, ""], strict=True))


def _gaps(count: int, start: str, between: str, end: str) -> list[str]:
    return [start, *[between] * (count - 1), end] if count else [start + end]


def _text(names: Sequence[str], inputs: int, widths: Sequence[int]) -> Frame:
    """Where a heading has spaces in it, as `not p` has, the columns stand further apart."""
    crowded = names[1:] if inputs == 1 else names  # The bar sets a lone input apart.
    between = "   " if any(" " in name.strip() for name in crowded) else " "
    gaps = _gaps(len(names), "", between, "\n")
    if 0 < inputs < len(names):
        gaps[inputs] = " | "
    joints = [gap.replace(" ", "-").replace("|", "+") for gap in gaps]
    rule = _row_text(joints, ["-" * width for width in widths])
    return Frame(_row_text(gaps, names) + rule, gaps)


def _separated(separator: str) -> TextFormat:
    def frame(names: Sequence[str], inputs: int, widths: Sequence[int]) -> Frame:
        gaps = _gaps(len(names), "", separator, "\n")
        return Frame(_row_text(gaps, names), gaps)

    return TextFormat(escapes.for_csv, str, frame)


def _json(names: Sequence[str], inputs: int, widths: Sequence[int]) -> Frame:
    ports = ", ".join(names[:inputs]), ", ".join(names[inputs:])
    head = '{{"inputs": [{}], "outputs": [{}], "rows": ['.format(*ports)
    return Frame(head, _gaps(len(names), ",\n  [", ", ", "]"), "\n]}\n", skip=1)


def _json_number(text: str) -> str:
    """JSON has no number for 1/3 or infinity, so those are strings."""
    return f'"{text}"' if "/" in text or "n" in text else text


def _markdown(names: Sequence[str], inputs: int, widths: Sequence[int]) -> Frame:
    gaps = _gaps(len(names), "| ", " | ", " |\n")
    rule = "".join(f"|{'-' * (width + 1)}:" for width in widths)
    return Frame(f"{_row_text(gaps, names)}{rule}|\n", gaps)


def _latex(names: Sequence[str], inputs: int, widths: Sequence[int]) -> Frame:
    gaps = _gaps(len(names), "  ", " & ", " \\\\\n")
    columns = "|".join(filter(None, ("r" * inputs, "r" * (len(names) - inputs))))
    head = f"\\begin{{tabular}}{{{columns}}}\n{_row_text(gaps, names)}  \\hline\n"
    return Frame(head, gaps, "\\end{tabular}\n")


BY_NAME = {
    "text": TextFormat(str, str, _text, for_people=True),
    "csv": _separated(","),
    "tsv": _separated("\t"),
    "json": TextFormat(escapes.for_json, _json_number, _json, dont_care='"-"'),
    "markdown": TextFormat(escapes.for_markdown, str, _markdown, for_people=True),
    "latex": TextFormat(latex.text, latex.number, _latex, for_people=True),
}


def text_format_named(format: str) -> TextFormat:
    check_choice("table format", str(format), BY_NAME)
    return BY_NAME[format]
