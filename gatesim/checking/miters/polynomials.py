"""A Boolean function as a polynomial, whose variables are each 0 or 1."""

from collections.abc import Sequence
from functools import cache


@cache
def polynomial_of(table: int, inputs: int) -> Sequence[tuple[int, Sequence[int]]]:
    """Each coefficient, and the inputs that it multiplies. Input k is bit k of the table's row.

    For example, a XOR b is a + b - 2ab. This is Möbius inversion.
    """
    places = range(inputs)
    values = [table >> row & 1 for row in range(1 << inputs)]
    for place in places:
        bit = 1 << place
        values = [v - values[row ^ bit] if row & bit else v for row, v in enumerate(values)]
    return [(v, [k for k in places if row >> k & 1]) for row, v in enumerate(values) if v]
