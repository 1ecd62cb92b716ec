"""Tables as UTF-8 text, a whole block of rows at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from gatesim.model.circuit import Classifier
from gatesim.tables.bits import Packed, spread
from gatesim.tables.escapes import screen_width
from gatesim.tables.text_formats import (
    BY_NAME,
    LARGEST_PLAIN,
    ROUNDED,
    Cell,
    Frame,
    TextFormat,
    text_format_named,
)

TEXT_FORMATS = tuple(BY_NAME)

Block = Sequence[Any]
"""Columns of equal length, each a sequence of cells, a 1-D NumPy array, `Spelled` or `Masked`."""

_CACHED_BYTES = 2**21
_FILLER = b"\0"


class Spelled(list[str]):
    """A column of numbers that are already text."""


class Masked(NamedTuple):
    """A column with don't-cares, as arrays: its values, and which of their bits are free."""

    values: Any
    free: Any
    bits: int


class OneHot(tuple[str, ...]):
    """The cells of a column that is given as one signal for each. Just one is high on a row."""


def class_levels(classifier: Classifier) -> Sequence[Cell]:
    """What `format_two_valued` takes for the class of two-valued signals."""
    is_layer = len(classifier.signals) == len(classifier.classes)
    return OneHot(classifier.classes) if is_layer else classifier.classes


def format_rows(
    format: str, inputs: Sequence[str], outputs: Sequence[str], rows: Iterable[Sequence[Cell]]
) -> Iterator[bytes]:
    """A table that fits in memory."""
    columns = list(zip(*rows, strict=True))
    return format_blocks(format, inputs, outputs, [columns] if columns else [])


def html_table(inputs: Sequence[str], outputs: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """Cells that are already text, for a notebook. A rule parts the inputs from the outputs."""
    from html import escape

    rule = {len(inputs): ' style="border-left: 1px solid"'} if inputs else {}

    def line(tag: str, cells: Iterable[str]) -> str:
        parts = (f"<{tag}{rule.get(k, '')}>{escape(cell)}</{tag}>" for k, cell in enumerate(cells))
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table>{line('th', [*inputs, *outputs])}{body}</table>"


def format_blocks(
    format: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    blocks: Iterable[Block],
    widths: Sequence[int] = (),
) -> Iterator[bytes]:
    """A table of any length. Columns are as wide as `widths` or the first block needs."""
    style, names = text_format_named(format), [*inputs, *outputs]
    spelled = ([spell_column(style, column) for column in block] for block in blocks)
    first: list[list[str]] = next(spelled, [[] for _ in names])
    needed = [max(map(screen_width, set(column)), default=0) for column in first]
    widths = style.widths(names, list(map(max, needed, widths)) if widths else needed)
    frame = style.framed(names, len(inputs), widths)
    return _in_frame(frame, (_lines(frame, widths, block) for block in chain([first], spelled)))


def spell_column(style: TextFormat, column: Any) -> list[str]:
    if isinstance(column, Masked):
        return _spell_masked(style, column)
    kind = column.dtype.kind if hasattr(column, "dtype") else "O"
    if kind in "iuf" and len(column):
        column = _spell_array(style, column)
    if isinstance(column, Spelled):
        return column if style.number is str else list(map(style.number, column))
    return list(map(style.spell, column.tolist() if hasattr(column, "tolist") else column))


def _spell_masked(style: TextFormat, column: Masked) -> list[str]:
    """`-` in a free cell. A bus with only some bits free is written in binary, as `0b1-0`."""
    import numpy as np

    values, free, bits = column
    cells, every_bit = np.array(spell_column(style, values), object), (1 << bits) - 1
    cells[free == every_bit] = style.dont_care
    for row in np.flatnonzero((free != 0) & (free != every_bit)):
        digits = zip(f"{values[row]:0{bits}b}", f"{free[row]:0{bits}b}", strict=True)
        cells[row] = style.spell("0b" + "".join("-" if f == "1" else d for d, f in digits))
    return list(cells)


def _spell_array(style: TextFormat, column: Any) -> Spelled | list[Cell]:
    import numpy as np

    low, high = column.min().item(), column.max().item()
    if not -LARGEST_PLAIN < low <= high < LARGEST_PLAIN:
        return list(column.tolist())
    if isinstance(low, float):
        return Spelled(map(ROUNDED.format if style.for_people else repr, column.tolist()))
    if high - low >= len(column):
        return Spelled(map(str, column.tolist()))
    spellings = np.array(list(map(str, range(low, high + 1))), object)
    return Spelled(spellings[column.astype(np.int64) - low].tolist())


def _lines(frame: Frame, widths: Sequence[int], columns: list[list[str]]) -> bytes:
    """Every cell and gap goes in one list, so that one join makes the text."""
    count, step = len(columns[0]) if columns else 0, 2 * len(columns) + 1
    pieces = [piece for gap in frame.gaps for piece in (gap, "")][:-1] * count
    for k, (column, width) in enumerate(zip(columns, widths, strict=True)):
        pad = str.rjust if width > 1 and "".join(column).isascii() else TextFormat.pad
        pieces[2 * k + 1 :: step] = map(pad, column, repeat(width)) if width > 1 else column
    return "".join(pieces).encode()


def format_two_valued(
    format: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    levels: Sequence[Sequence[Cell]],
    blocks: Iterable[Packed],
) -> Iterator[bytes]:
    """As `format_blocks`, straight from packed bits and each column's low and high, or `OneHot`."""
    style, names = text_format_named(format), [*inputs, *outputs]
    spelled = [[style.spell(level) for level in column] for column in levels]
    widths = style.widths(names, [max(map(screen_width, texts)) for texts in spelled])
    frame = style.framed(names, len(inputs), widths)
    fields: list[tuple[str, ...]] = []
    for gap, column, texts, width in zip(frame.gaps, levels, spelled, widths, strict=False):
        cells = [style.pad(text, width) for text in texts]
        if isinstance(column, OneHot):
            fields += [("" if place else gap, "", cell) for place, cell in enumerate(cells)]
        else:
            fields.append((gap, *cells))
    return _in_frame(frame, _stamped_lines(fields, frame.gaps[-1], blocks))


def _stamped_lines(
    fields: Sequence[tuple[str, ...]], end: str, blocks: Iterable[Packed]
) -> Iterator[bytes]:
    """Lines of one length, in a buffer that stays in cache and is changed only where it must be.

    Each signal has a field: the gap before it, and its low and high spellings. Where those differ
    in length, the shorter gets filler, which is then removed.
    """
    line, stamps = b"", []
    for gap, *pair in fields:
        texts = [text.encode() for text in pair]
        low, high = (text.rjust(max(map(len, texts)), _FILLER) for text in texts)
        line += gap.encode()
        spellings = enumerate(zip(low, high, strict=True), len(line))
        stamps.append([(offset, a, b) for offset, (a, b) in spellings if a != b])
        line += low
    line += end.encode()
    ragged = any(len(low.encode()) != len(high.encode()) for _, low, high in fields)
    most = max(8, 1 << (_CACHED_BYTES // len(line)).bit_length() >> 1)
    buffer, shown = bytearray(), [b""] * len(fields)
    for rows, columns in blocks:
        for start in range(0, rows, most):
            count = min(most, rows - start)
            size = (count + 7) // 8
            if len(buffer) != 8 * size * len(line):
                buffer, shown = bytearray(line * 8 * size), [b""] * len(fields)
            for column, places in enumerate(stamps):
                bits = bytes(columns[column][start // 8 : start // 8 + size])
                if bits != shown[column]:
                    shown[column] = bits
                    for offset, low_byte, high_byte in places:
                        spread(bits, low_byte, high_byte, buffer, offset, len(line))
            text = bytes(memoryview(buffer)[: count * len(line)])
            yield text.translate(None, _FILLER) if ragged else text


def _in_frame(frame: Frame, lines: Iterable[bytes]) -> Iterator[bytes]:
    """The head waits for the first rows, so that an early error leaves no output."""
    pieces = filter(None, lines)
    yield frame.head.encode() + next(pieces, b"")[frame.skip :]
    yield from pieces
    yield frame.foot.encode()
