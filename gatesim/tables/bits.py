"""Packed columns: cutting them to a range of rows, and opening them into bytes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gatesim.engine.runners.exhaustive import Chunk


class Packed(NamedTuple):
    """Consecutive rows of some columns. All but a table's last block fill whole bytes."""

    rows: int
    columns: Sequence[bytes | memoryview]


def cut_to(rows: range, chunks: Iterable[Chunk]) -> Iterator[Packed]:
    """Just these rows, moved down so that the first is bit 0 of a byte."""
    spare: list[int] = []
    held = 0
    for chunk in chunks:
        begin, end = max(rows.start - chunk.start, 0), min(rows.stop - chunk.start, chunk.rows)
        if not held and begin % 8 == end % 8 == 0:
            yield Packed(end - begin, [bits[begin // 8 : end // 8] for bits in chunk.outputs])
            continue
        values = [
            (int.from_bytes(bits, "little") & (1 << end) - 1) >> begin for bits in chunk.outputs
        ]
        if held:
            values = [value << held | rest for value, rest in zip(values, spare, strict=True)]
        count = held + end - begin
        held = count % 8 if chunk.start + end < rows.stop else 0
        count -= held
        spare, mask = [value >> count for value in values], (1 << count) - 1
        yield Packed(
            count, [(value & mask).to_bytes((count + 7) // 8, "little") for value in values]
        )


def spread(
    bits: bytes, low: int, high: int, into: bytearray, start: int = 0, step: int = 1
) -> None:
    """For each row r, set into[start + r * step] to `low` or `high`."""
    for bit, table in enumerate(_tables(low, high)):
        into[start + bit * step :: 8 * step] = bits.translate(table)


@lru_cache(maxsize=256)
def _tables(low: int, high: int) -> list[bytes]:
    return [bytes([low] * 2**bit + [high] * 2**bit) * (128 >> bit) for bit in range(8)]
