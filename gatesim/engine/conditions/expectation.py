"""What an `expect` formula means.

It is written once, for any type with the operators of a number: Python's own for one row,
`ratios.Ratios` for many rows, and `arithmetic.Sum` for all rows. `one` is that type's 1.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from gatesim.model.formulas.terms import Term
from gatesim.model.gates import GATES

Quantity = Any
"""A number, Ratios or a Sum."""

_OPERATORS: dict[str, Callable[..., Quantity]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "%": operator.mod,
    "negate": operator.neg,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def formula_value(
    terms: Sequence[Term], value_of: Callable[[str], Quantity], one: Quantity
) -> Quantity:
    values: list[Quantity] = []
    for term in terms:
        operands = [values[position] for position in term.operands]
        if term.op == "name":
            value = value_of(str(term.value))
        elif term.op == "number":
            value = term.value
        elif term.op in GATES:
            value = _gate_value(term.op, operands, one)
        else:
            value = _OPERATORS[term.op](*operands)
        values.append(one * value)  # This turns truths and constants into the type of `one`.
    return values[-1]


def bus_value(bits: Sequence[Quantity], one: Quantity) -> Quantity:
    """The unsigned number with these bits, most significant first."""
    return _total([one * bit * 2**place for place, bit in enumerate(reversed(bits))])


def _gate_value(gate: str, operands: Sequence[Quantity], one: Quantity) -> Quantity:
    highs = _total([one * (operand > one * 0) for operand in operands])
    if gate in ("xor", "xnor"):
        high = highs % (one * 2)
    elif gate in ("and", "nand"):
        high = highs >= one * len(operands)
    elif gate == "majority":
        high = highs * 2 > one * len(operands)
    else:
        high = highs >= one
    return one - high if gate in ("nand", "nor", "xnor", "not") else high


def _total(values: list[Quantity]) -> Quantity:
    """Added in pairs, since adding to a Sum copies it."""
    while len(values) > 1:
        values = [*map(operator.add, values[::2], values[1::2]), *values[len(values) & -2 :]]
    return values[0]
