"""Sets of rows too many to list, as reduced ordered binary decision diagrams (Bryant, 1986)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from operator import and_, or_, xor
from typing import NamedTuple

from gatesim.engine.boolean.program import Program, is_inverted, operate, variable_of

MOST_INPUTS = 300
"""Work on a diagram recurses once for each input, and Python's stack must hold that."""

_MOST_STEPS = 500_000
"""About a second of work, and 100 MB."""


class TooLarge(Exception):
    """A decision diagram, or something made from one, has outgrown its limit."""


class BddSpace:
    """The nodes of diagrams over the same inputs. The input at `depth` 0 is decided first."""

    def __init__(self, inputs: int) -> None:
        if inputs > MOST_INPUTS:
            raise TooLarge
        self._nodes: dict[tuple[Node, Node, int], Node] = {}
        self._results: dict[tuple[object, Node, Node], Node] = {}
        self._none, self._all = Node(self, inputs, 0), Node(self, inputs, 1 << inputs)
        self.variables = [self.join(self._none, self._all, depth) for depth in range(inputs)]

    def every(self, depth: int = 0) -> Node:
        return self._all

    def split(self, rows: Node, depth: int) -> tuple[Node, Node]:
        """What remains when the input at this depth is low, and when it is high."""
        return rows.branches if rows.depth == depth else (rows, rows)

    def join(self, low: Node, high: Node, depth: int) -> Node:
        if low is high:
            return low
        if (node := self._nodes.get((low, high, depth))) is None:
            node = self._nodes[low, high, depth] = Node(self, depth, (low.count + high.count) // 2)
            node.branches = low, high
        return node

    def start_job(self) -> None:
        """Forget the results so far, so that the next job has the whole limit on steps."""
        self._results.clear()

    def apply(self, operator: Callable[[int, int], int], a: Node, b: Node) -> Node:
        """AND, OR or XOR."""
        if a is b:
            return self._none if operator is xor else a
        if a.depth > b.depth:
            a, b = b, a
        if b is self._none:
            return b if operator is and_ else a
        if a is self._none:
            return a if operator is and_ else b
        if b is self._all and operator is not xor:
            return a if operator is and_ else b
        if (result := self._results.get((operator, a, b))) is None:
            if len(self._results) > _MOST_STEPS:
                raise TooLarge
            (a_low, a_high), (b_low, b_high) = a.branches, self.split(b, a.depth)
            low, high = self.apply(operator, a_low, b_low), self.apply(operator, a_high, b_high)
            result = self._results[operator, a, b] = self.join(low, high, a.depth)
        return result


class Node:
    """A choice on the input at `depth`, or a constant. Equal sets of rows are the same node."""

    __slots__ = ("branches", "count", "depth", "space")
    branches: tuple[Node, Node]

    def __init__(self, space: BddSpace, depth: int, count: int) -> None:
        self.space, self.depth, self.count = space, depth, count

    def bit_count(self) -> int:
        """The number of rows, by the name that a truth table's integer has for it."""
        return self.count

    def __bool__(self) -> bool:
        return self.count > 0

    def __and__(self, other: Node) -> Node:
        return self.space.apply(and_, self, other)

    def __or__(self, other: Node) -> Node:
        return self.space.apply(or_, self, other)

    def __xor__(self, other: Node) -> Node:
        return self.space.apply(xor, self, other)


class Bdds(NamedTuple):
    space: BddSpace
    order: list[int]
    """The program's input variables that anything reads, by depth."""
    outputs: list[Node]


def bdds_of(program: Program) -> Bdds:
    """The rows on which each output is high. Raises TooLarge, as for a multiplier it must."""
    # Inputs that are read far more often decide more, and go on top. The rest keep the order in
    # which gates read them, so that those which meet in a gate stay near each other.
    read = [literal for _, *operands in program.gates for literal in operands]
    uses = Counter(map(variable_of, (*read, *program.outputs)))
    order = [variable for variable in reversed(uses) if 0 < variable <= program.inputs]
    order.sort(key=lambda variable: -uses[variable].bit_length())
    return bdds_in_order(program, order)


def bdds_in_order(
    program: Program, order: list[int], tick: Callable[[], object] = lambda: None
) -> Bdds:
    space = BddSpace(len(order))
    every = space.every()
    values = {0: every ^ every, **dict(zip(order, space.variables, strict=True))}

    def value(literal: int) -> Node:
        rows = values[variable_of(literal)]
        return rows ^ every if is_inverted(literal) else rows

    for variable, (operation, *operands) in enumerate(program.gates, program.first_gate):
        tick()
        values[variable] = operate(operation, *map(value, operands))
    return Bdds(space, order, list(map(value, program.outputs)))
