"""The Boolean program: the one form of a two-valued circuit that runners, SAT and writers take.

Variable 0 is the constant low, variables 1 to n are the inputs, and each gate defines the next
variable. A literal is twice a variable, plus 1 if it is inverted, as in AIGER. The functions
below name the arithmetic on literals. Loops over every gate spell it out, since a call costs more.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self, TypeVar

LOW, HIGH = 0, 1

AND, XOR, MAJ, XOR3, MUX = range(5)
"""a & b; a ^ b; the majority of three; a ^ b ^ c; b if a else c.

A MAJ and an XOR3 of the same operands are a full adder, which the runners execute as one step.
"""

FAN_IN = (2, 2, 3, 3, 3)

Gate = tuple[int, int, int, int]
"""An operation and three literals. With a fan-in of 2, the third is LOW."""


class _Bitwise(Protocol):
    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...


_Bits = TypeVar("_Bits", bound=_Bitwise)


def literal_of(variable: int, inverted: bool = False) -> int:
    return 2 * variable + inverted


def variable_of(literal: int) -> int:
    return literal >> 1


def is_inverted(literal: int) -> bool:
    return bool(literal & 1)


def inverse(literal: int) -> int:
    return literal ^ 1


def inverted_if(literal: int, condition: int) -> int:
    return literal ^ bool(condition)


def uninverted(literal: int) -> int:
    return literal & -2


def translated(literal: int, new: Sequence[int] | Mapping[int, int]) -> int:
    """What a literal becomes when each variable becomes the literal `new[variable]`."""
    return new[literal >> 1] ^ (literal & 1)


def operate(operation: int, a: _Bits, b: _Bits, c: _Bits) -> _Bits:
    """An operation on every bit of its operands. Both runners execute this very function."""
    if operation == AND:
        return a & b
    if operation == XOR:
        return a ^ b
    if operation == MAJ:
        return a & b | c & (a | b)
    if operation == XOR3:
        return a ^ b ^ c
    return c ^ a & (b ^ c)


@dataclass(frozen=True)
class Program:
    inputs: int
    gates: Sequence[Gate]
    outputs: Sequence[int]

    @property
    def first_gate(self) -> int:
        """The variable that `gates[0]` defines."""
        return self.inputs + 1


class Cone(NamedTuple):
    """Variables in rising order. The gates read only each other, the leaves and the constant."""

    leaves: Sequence[int]
    gates: Sequence[int]


def cone_of(program: Program, literals: Iterable[int], known: Container[int] = ()) -> Cone:
    """All that the literals depend on, back to inputs and `known` variables."""
    first, definitions = program.first_gate, program.gates
    seen = {0}
    leaves, gates = [], []
    stack = list(map(variable_of, literals))
    while stack:
        variable = stack.pop()
        if variable not in seen:
            seen.add(variable)
            if variable < first or variable in known:
                leaves.append(variable)
            else:
                gates.append(variable)
                _, a, b, c = definitions[variable - first]
                stack += (a >> 1, b >> 1, c >> 1)
    return Cone(sorted(leaves), sorted(gates))


def cut_out(program: Program, cone: Cone, outputs: Iterable[int] = ()) -> Program:
    """The cone as a program whose inputs are its leaves."""
    first, definitions = program.first_gate, program.gates
    new = {variable: 2 * place for place, variable in enumerate((0, *cone.leaves, *cone.gates))}
    gates = []
    for variable in cone.gates:
        operation, a, b, c = definitions[variable - first]
        gates.append((operation, new[a >> 1] | a & 1, new[b >> 1] | b & 1, new[c >> 1] | c & 1))
    return Program(len(cone.leaves), tuple(gates), tuple(translated(x, new) for x in outputs))


class Logic:
    """A program under construction. It folds constants, and never makes the same gate twice.

    Long constructions call `tick` many times a second. It may raise, to give up at a deadline.
    """

    def __init__(self, inputs: int, tick: Callable[[], object] = lambda: None) -> None:
        self.tick = tick
        self.inputs = tuple(map(literal_of, range(1, inputs + 1)))
        """The literals of the inputs."""
        self.gates: list[Gate] = []
        self._literals: dict[Gate, int] = {}

    def and_(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a <= HIGH or a ^ b <= 1:
            return b if a in (HIGH, b) else LOW
        return self._gate((AND, a, b, LOW))

    def or_(self, a: int, b: int) -> int:
        return self.and_(a ^ 1, b ^ 1) ^ 1

    def xor(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a <= HIGH or a ^ b <= 1:
            return a ^ b
        return self._gate((XOR, a & -2, b & -2, LOW)) ^ ((a ^ b) & 1)

    def majority(self, a: int, b: int, c: int) -> int:
        a, b, c = sorted((a, b, c))
        if a <= HIGH:
            return self.or_(b, c) if a else self.and_(b, c)
        if a ^ b <= 1:
            return a if a == b else c
        if b ^ c <= 1:
            return b if b == c else a
        flip = a & 1
        return self._gate((MAJ, a ^ flip, b ^ flip, c ^ flip)) ^ flip

    def xor3(self, a: int, b: int, c: int) -> int:
        a, b, c = sorted((a, b, c))
        if a <= HIGH or a ^ b <= 1:
            return self.xor(self.xor(a, b), c)
        if b ^ c <= 1:
            return a ^ b ^ c
        return self._gate((XOR3, a & -2, b & -2, c & -2)) ^ ((a ^ b ^ c) & 1)

    def mux(self, select: int, high: int, low: int) -> int:
        if select & 1:
            select, high, low = select ^ 1, low, high
        if select == LOW or high == low:
            return low
        if high ^ low == 1:
            return self.xor(select, low)
        if high in (HIGH, select):
            return self.or_(select, low)
        if high in (LOW, select ^ 1):
            return self.and_(select ^ 1, low)
        if low in (LOW, select):
            return self.and_(select, high)
        if low in (HIGH, select ^ 1):
            return self.or_(select ^ 1, high)
        flip = low & 1
        return self._gate((MUX, select, high ^ flip, low ^ flip)) ^ flip

    def all_of(self, literals: Iterable[int]) -> int:
        """A balanced tree over the sorted literals, so that overlapping cubes share gates."""
        level = sorted(literals) or [HIGH]
        while len(level) > 1:
            level = [*map(self.and_, level[::2], level[1::2]), *level[len(level) & -2 :]]
        return level[0]

    def any_of(self, literals: Iterable[int]) -> int:
        return inverse(self.all_of(map(inverse, literals)))

    def apply(self, operation: int, a: int, b: int, c: int) -> int:
        if operation == AND:
            return self.and_(a, b)
        if operation == XOR:
            return self.xor(a, b)
        if operation == MAJ:
            return self.majority(a, b, c)
        return self.xor3(a, b, c) if operation == XOR3 else self.mux(a, b, c)

    def include(self, program: Program, inputs: Sequence[int]) -> list[int]:
        """Copy a program in, with these literals as its inputs. Gives its outputs."""
        new = [LOW, *inputs]
        for operation, a, b, c in program.gates:
            operands = new[a >> 1] ^ (a & 1), new[b >> 1] ^ (b & 1), new[c >> 1] ^ (c & 1)
            new.append(self.apply(operation, *operands))
        return [translated(literal, new) for literal in program.outputs]

    def program(self, outputs: Sequence[int]) -> Program:
        """The gates that the outputs need, renumbered."""
        whole = Program(len(self.inputs), self.gates, outputs)
        needed = cone_of(whole, outputs).gates
        if len(needed) == len(self.gates):
            return Program(whole.inputs, tuple(self.gates), tuple(outputs))
        return cut_out(whole, Cone(range(1, whole.first_gate), needed), outputs)

    def _gate(self, gate: Gate) -> int:
        literal = self._literals.get(gate)
        if literal is None:
            self.gates.append(gate)
            literal = self._literals[gate] = 2 * (len(self.inputs) + len(self.gates))
        return literal
