"""A data frame of pandas or polars as a table, so that it means what its CSV file would."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

import numpy as np

from gatesim.data.sheets.layout import SAMPLE_LINES, Layout
from gatesim.data.sheets.lines import Row
from gatesim.data.sheets.sheet import Sheet
from gatesim.data.spreadsheet import protect
from gatesim.engine.numeric.signals import EXACT_BELOW, Array, is_narrow, largest, widened
from gatesim.model.errors import CircuitError, Place, Source

_MISSING = ("None", "nan", "<NA>", "NaT")


class FrameSheet(Sheet):
    """Its rows count as lines 1, 2, 3 and so on. A missing value reads as the cell `missing`."""

    is_short = True

    def __init__(self, frame: Any, missing: str) -> None:
        series = [s for _, s in frame.items()] if hasattr(frame, "items") else frame.get_columns()
        if not (series and len(frame)):
            raise CircuitError("the data frame has no rows")
        self.name, self.row_lines, self._missing = "data", range(1, len(frame) + 1), missing
        self._columns = [widened(c) if is_narrow(c) else c for c in map(np.asarray, series)]
        self._is_numbers = list(map(_is_numbers, self._columns))
        names, used = list(frame.columns), tuple(range(len(series)))
        # A frame that was given no names numbers its columns.
        header = None if names == list(used) else Row(0, [protect(str(name)) for name in names])
        first_rows = range(min(len(frame), SAMPLE_LINES))
        sample = [Row(0, [self.cell(row, position) for position in used]) for row in first_rows]
        self.layout = Layout(",", header, sample, len(used), used)

    def numbers(self, position: int) -> Array | None:
        return self._columns[position] if self._is_numbers[position] else None

    def cells(self, position: int) -> Sequence[str]:
        return list(map(self._text, self._columns[position].tolist()))

    def cell(self, row: int, position: int) -> str:
        return self._text(self._columns[position].item(row))

    def without(self, rows: Iterable[int]) -> FrameSheet:
        kept, dropped = copy(self), list(rows)
        kept.row_lines = np.delete(self.row_lines, dropped).tolist()
        kept._columns = [np.delete(column, dropped) for column in self._columns]
        kept._is_numbers = list(map(_is_numbers, kept._columns))
        return kept

    def place(self, line: int, position: int) -> Place:
        return Place(Source(self.name), line)

    def _text(self, value: object) -> str:
        text = str(value).strip()
        if isinstance(value, float):  # One missing value makes floats of a column of integers.
            text = text.removesuffix(".0")
        return self._missing if text in _MISSING and not isinstance(value, str) else text


def _is_numbers(column: Array) -> bool:
    """Whether floats hold every cell. Any other column is read from its text."""
    return column.dtype.kind in "iuf" and len(column) > 0 and largest(column) < EXACT_BELOW
