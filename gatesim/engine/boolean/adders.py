"""Binary addition in a Boolean program."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush

from gatesim.engine.boolean.program import HIGH, LOW, Logic
from gatesim.engine.rows import SWEPT_BITS, pace

_GATE_PACE, _CONSTANT_PACE = SWEPT_BITS + 1, SWEPT_BITS + 2


def add_columns(logic: Logic, columns: Sequence[Sequence[int]]) -> list[int]:
    """The bits, lowest first, of a sum in which each literal of column k counts 2^k.

    Full adders take the slowest literals first, and among equals the shallowest. Constants come
    last, so sums that differ only by a constant share most of their adders.
    """
    inputs = len(logic.inputs)

    def entry(literal: int) -> tuple[int, int, int]:
        if literal == HIGH:
            return _CONSTANT_PACE, 0, literal
        return pace(inputs - literal // 2) if literal // 2 <= inputs else _GATE_PACE, 0, literal

    bits: list[int] = []
    carries: list[tuple[int, int, int]] = []
    while len(bits) < len(columns) or carries:
        given = columns[len(bits)] if len(bits) < len(columns) else ()
        column, carries = [entry(literal) for literal in given if literal != LOW] + carries, []
        heapify(column)
        while len(column) > 1:
            a, b = heappop(column), heappop(column)
            speed, depth, c = heappop(column) if column else (b[0], b[1], LOW)
            if carry := logic.majority(a[2], b[2], c):
                carries.append((speed, depth + 1, carry))
            heappush(column, (speed, depth + 1, logic.xor3(a[2], b[2], c)))
        bits.append(column[0][2] if column else LOW)
    return bits
