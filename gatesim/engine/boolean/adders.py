"""Binary addition and comparison in a Boolean program."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from itertools import zip_longest

from gatesim.engine.boolean.program import HIGH, LOW, Logic, inverse, variable_of
from gatesim.engine.rows import SWEPT_BITS, first_high, pace

_GATE_PACE, _CONSTANT_PACE = SWEPT_BITS + 1, SWEPT_BITS + 2

_Addend = tuple[int, int, int]
"""A pace, a depth and a literal."""


def add_columns(logic: Logic, columns: Sequence[Sequence[int]]) -> list[int]:
    """The bits, lowest first, of a sum in which each literal of column k counts 2^k.

    Full adders take the slowest literals first, and among equals the shallowest. Constants come
    last, so sums that differ only by a constant share most of their adders.
    """
    inputs = len(logic.inputs)

    def entry(literal: int) -> _Addend:
        if literal == HIGH:
            return _CONSTANT_PACE, 0, literal
        variable = variable_of(literal)
        return pace(inputs - variable) if variable <= inputs else _GATE_PACE, 0, literal

    bits: list[int] = []
    carries: list[_Addend] = []
    while len(bits) < len(columns) or carries:
        given = columns[len(bits)] if len(bits) < len(columns) else ()
        column, carries = [entry(literal) for literal in given if literal != LOW] + carries, []
        heapify(column)
        logic.tick()
        while len(column) > 1:
            (_, _, a), (speed, depth, b) = heappop(column), heappop(column)
            speed, depth, c = heappop(column) if column else (speed, depth, LOW)
            if carry := logic.majority(a, b, c):
                carries.append((speed, depth + 1, carry))
            heappush(column, (speed, depth + 1, logic.xor3(a, b, c)))
        bits.append(column[0][2] if column else LOW)
    return bits


def add_terms(logic: Logic, terms: Sequence[tuple[int, int]]) -> list[int]:
    """The bits, lowest first, of the sum of the high literals' weights. None is negative."""
    columns: list[list[int]] = [[] for _ in range(max(weight for weight, _ in terms).bit_length())]
    for weight, literal in terms:
        while weight:
            columns[first_high(weight)].append(literal)
            weight &= weight - 1
    return add_columns(logic, columns)


def first_largest(logic: Logic, numbers: Sequence[Sequence[int]]) -> list[int]:
    """For each binary number, whether it is the largest, or the first of several such."""
    best, leads = numbers[0], [HIGH]
    for number in numbers[1:]:
        pairs, lead = list(zip_longest(number, best, fillvalue=LOW)), LOW
        for new, old in pairs:  # The highest bit in which they differ decides.
            lead = logic.majority(new, inverse(old), lead)
        best = [logic.mux(lead, new, old) for new, old in pairs]
        leads.append(lead)
    wins, overtaken = [], LOW
    for lead in reversed(leads):
        wins.append(logic.and_(lead, inverse(overtaken)))
        overtaken = logic.or_(overtaken, lead)
    return wins[::-1]
