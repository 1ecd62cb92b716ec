"""The order of rows and bits, for the whole project.

Rows count upward from 0 with the first input as the most significant bit, and low before high.
In a packed signal, row r is bit r % 8 of byte r // 8; in a Python integer, bit r.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def row_bits(row: int, inputs: int) -> list[int]:
    """Each input's bit on a row."""
    return [row >> place & 1 for place in range(inputs - 1, -1, -1)]


def row_number(bits: Iterable[int]) -> int:
    """The inverse of `row_bits`."""
    return int("0" + "".join("1" if bit else "0" for bit in bits), 2)


def bit_matrix(rows: Sequence[int], inputs: int) -> NDArray[np.int8]:
    """`row_bits` for each of the rows, as rows × inputs."""
    import numpy as np

    if isinstance(rows, range) and inputs < 64:
        size, data = 8, (rows.start + rows.step * np.arange(len(rows))).astype(">u8").tobytes()
    else:
        size = inputs // 8 + 1
        data = b"".join(int(row).to_bytes(size, "big") for row in rows)
    bits = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(len(rows), 8 * size)
    return bits[:, 8 * size - inputs :].astype(np.int8)


def unpacked(signal: int, rows: int) -> NDArray[np.bool_]:
    """Where a signal is high, from an integer to an array."""
    import numpy as np

    data = np.frombuffer(signal.to_bytes((rows + 7) // 8, "little"), np.uint8)
    return np.unpackbits(data, count=rows, bitorder="little").view(bool)


def packed(high: NDArray[np.bool_]) -> int:
    """The inverse of `unpacked`."""
    import numpy as np

    return int.from_bytes(np.packbits(high, bitorder="little").tobytes(), "little")


def first_high(bits: int) -> int:
    """The lowest bit that is set: for a signal, the first row on which it is high."""
    return (bits & -bits).bit_length() - 1


@cache
def counting_patterns(inputs: int) -> tuple[int, ...]:
    """Each input as an integer, over all 2^inputs rows."""
    patterns: list[int] = []
    for known in range(inputs):
        rows = 1 << known
        patterns = [((1 << rows) - 1) << rows, *(bits | bits << rows for bits in patterns)]
    return tuple(patterns)


BLOCK_BITS = 12
"""The compiled runner takes 2^12 rows a step, so the last 12 inputs are alike in every block."""

SWEPT_BITS = 10
"""The inputs before those change from block to block; any others, only from chunk to chunk."""


def pace(place: int) -> int:
    """How often the input at this bit of the row number changes between blocks; 0 is seldom.

    A sum that takes its terms in this order leaves the least to do again in each block.
    """
    return place - BLOCK_BITS + 1 if BLOCK_BITS <= place < BLOCK_BITS + SWEPT_BITS else 0
