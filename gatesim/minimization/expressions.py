"""A formula as a tree: the two-level forms of a cover, and the proof that one is right."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from operator import and_, or_, xor
from typing import NamedTuple

from gatesim.minimization.cubes import Cube
from gatesim.minimization.functions import BooleanFunction
from gatesim.minimization.spaces import Rows, TableSpace

Product = Sequence[tuple[str, bool]]
"""Inputs, each with whether it must be high."""

INVERSE_OF = {"not": "and", "nand": "and", "nor": "or", "xnor": "xor"}
"""The gates that invert their result, each with the gate that does not."""
_JOINS = {"and": and_, "or": or_, "xor": xor}


class GateTree(NamedTuple):
    """`op` is and, or, xor, one of INVERSE_OF, or "at least". With no operands it is a constant."""

    op: str
    operands: tuple[Expression, ...]
    least: int = 0
    """For "at least"."""


Expression = GateTree | str
"""A string is an input's name."""


def literal(name: str, high: bool) -> Expression:
    return name if high else GateTree("not", (name,))


def products(
    cubes: Sequence[Cube], function: BooleanFunction, order: Mapping[str, int]
) -> list[Product]:
    """The cubes by name, as a book orders them: A'B before AB', and AB before AC before BC."""
    inputs = function.inputs
    ranked = [
        sorted((order[inputs[i]], high, inputs[i]) for i, high in cube.literals(len(inputs)))
        for cube in cubes
    ]
    return [[(name, high) for _, high, name in product] for product in sorted(ranked)]


def two_level(form: str, cover: Sequence[Product]) -> Expression:
    """The form `sop` or `nand` from a cover of the high rows; `pos` or `nor` from the low rows."""
    if form in ("pos", "nor"):
        cover = [[(name, not high) for name, high in product] for product in cover]
    inner, outer = ("and", "or") if form in ("sop", "nand") else ("or", "and")
    if form in ("sop", "pos") or not cover or not all(cover):
        return _joined(outer, [_joined(inner, [literal(*pair) for pair in term]) for term in cover])
    return _from_one_gate(form, cover)


def _joined(op: str, operands: Sequence[Expression]) -> Expression:
    return operands[0] if len(operands) == 1 else GateTree(op, tuple(operands))


def _from_one_gate(op: str, terms: Sequence[Product]) -> Expression:
    """By De Morgan's law, both levels can be NANDs, or NORs. So can an inverter: `nand(a, a)`."""

    def gate(operands: Sequence[Expression]) -> Expression:
        if len(operands) > 1:
            return GateTree(op, tuple(operands))
        (only,) = operands
        is_inverter = isinstance(only, GateTree) and len(set(only.operands)) == 1
        return (
            only.operands[0]
            if isinstance(only, GateTree) and is_inverter
            else GateTree(op, (only, only))
        )

    return gate([gate([name if high else gate([name]) for name, high in term]) for term in terms])


def names_read(expression: Expression) -> Iterator[str]:
    """The input of each literal."""
    if isinstance(expression, str):
        yield expression
    else:
        for operand in expression.operands:
            yield from names_read(operand)


def agrees(expression: Expression, function: BooleanFunction) -> bool:
    """Whether the expression is the function, on every row that is not a don't-care."""
    function.space.start_job()
    highs = high_rows(expression, function)
    return bool(highs & function.on == function.on and not highs & function.off)


def high_rows(expression: Expression, function: BooleanFunction) -> Rows:
    """The rows, over the function's inputs, on which the expression is high."""
    variables = dict(zip(function.inputs, function.space.variables, strict=True))
    every = function.space.every()
    none = every ^ every
    is_table = isinstance(function.space, TableSpace)
    depths = {name: depth for depth, name in enumerate(function.inputs)}

    def depth(operand: Expression) -> int:
        return depths[next(names_read(operand))]

    def rows(expression: Expression) -> Rows:
        if isinstance(expression, str):
            return variables[expression]
        op, inner = expression.op, expression.operands
        # A decision diagram is quickest to build from the bottom up.
        operands = map(rows, inner if is_table else sorted(inner, key=depth)[::-1])
        if op == "at least":
            reached = [every] + [none] * expression.least
            for high in operands:
                reached[1:] = [more | (fewer & high) for fewer, more in pairwise(reached)]
            return reached[-1]
        join = _JOINS[INVERSE_OF.get(op, op)]
        result = reduce(join, operands, every if join is and_ else none)
        return result ^ every if op in INVERSE_OF else result

    return rows(expression)
