"""A table's columns as numbers: the nearest floats, and the exact text behind them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import overload

import numpy as np

from gatesim.data.columns import Column
from gatesim.data.sheets.cells import GROUPED, TRUTHS, WITH_UNIT, as_bits, folded, has_decimal_comma
from gatesim.data.sheets.sheet import has_short_numbers
from gatesim.engine.numeric.signals import Array, Decimals
from gatesim.model.errors import CircuitError
from gatesim.model.numbers import as_float, format_number, parse_number


def read_numbers(columns: Sequence[Column]) -> list[Decimals]:
    """Each column as floats, with its exact text. TRUE and FALSE are 1 and 0."""
    _check_commas([c for c in columns if c.sheet.numbers(c.position) is None])
    return list(map(_numbers, columns))


def _check_commas(columns: Sequence[Column]) -> None:
    """Refuse what could be either a decimal mark or a thousands separator."""
    commas = {cell for column in columns for cell in column.distinct if "," in cell}
    if not commas:
        return
    sheet, is_decimal = columns[0].sheet, any(map(has_decimal_comma, commas))
    is_decimal |= sheet.layout.shows_decimal_commas(sheet.text)
    # Spreadsheets separate by semicolons only where the comma is the decimal mark.
    is_decimal |= sheet.layout.separator == ";" and "." not in sheet.text
    doubtful = "." if is_decimal else ","
    for column in columns:
        for row, cell in enumerate(column.cells):
            if doubtful in cell and GROUPED.fullmatch(cell):
                whole, part = cell.split(doubtful)
                raise CircuitError(
                    f"{column.title}: `{cell}` could be {whole}{part} or {whole} and {part}/1000",
                    column.place(row),
                    "Use one decimal mark throughout, and no thousands separators.",
                )


def _numbers(column: Column) -> Decimals:
    if not column.bits and (floats := column.sheet.numbers(column.position)) is not None:
        return Decimals(
            np.asarray(floats, float), _Text(column, range(len(floats))), column.sheet.is_short
        )
    if column.bits or all(folded(cell) in TRUTHS for cell in column.distinct):
        bits = as_bits(column.checked_marks("01f"))
        return Decimals(np.frombuffer(bits.encode(), np.uint8).astype(float) - ord("0"), bits, True)
    cells = [cell.replace(",", ".") for cell in column.cells]
    if all(cells):
        with suppress(ValueError):
            floats = np.loadtxt(cells, delimiter=",", comments=None, ndmin=1)
            if np.isfinite(floats).all():
                return Decimals(floats, cells, has_short_numbers(" ".join(cells)))
    return _unusual_numbers(column)


def _unusual_numbers(column: Column) -> Decimals:
    """Fractions, truths, typographic signs and mistakes."""
    cells, floats, texts = column.cells, {}, {}
    for cell in dict.fromkeys(cells):
        has_power = any(c.isdigit() and not c.isdecimal() for c in cell)  # 10³ would fold to 103.
        text = (cell if has_power else folded(cell)).replace(",", ".")
        try:
            number = TRUTHS[text] if text in TRUTHS else parse_number(text)
        except CircuitError as error:
            row, problem = cells.index(cell), error.problems[0]
            if not problem.message.endswith("is not a number"):
                message = f"{column.title}: {problem.message}"
                raise CircuitError(message, column.place(row), problem.fix) from None
            plain = "Save the numbers without thousands separators, units or brackets."
            fix = plain if WITH_UNIT.match(cell) else problem.fix
            raise column.error(row, "a number", fix) from None
        floats[cell], texts[cell] = as_float(number), format_number(number)
    nearest: Array = np.array([floats[cell] for cell in cells])
    return Decimals(nearest, [texts[cell] for cell in cells], False)


class _Text(Sequence[str]):
    """A column's cells, split only when asked for: few rows ever need more than their floats."""

    def __init__(self, column: Column, rows: range) -> None:
        self._column, self._rows = column, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        return iter(self._column.cells[self._rows.start : self._rows.stop : self._rows.step])

    @overload
    def __getitem__(self, row: int) -> str: ...
    @overload
    def __getitem__(self, row: slice) -> Sequence[str]: ...
    def __getitem__(self, row: int | slice) -> str | Sequence[str]:
        if isinstance(row, slice):
            return _Text(self._column, self._rows[row])
        return self._column.sheet.cell(self._rows[row], self._column.position).replace(",", ".")
