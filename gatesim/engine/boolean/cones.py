"""Parts of a Boolean program, cut out as programs of their own."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from gatesim.engine.boolean.program import Program


class Cone(NamedTuple):
    """Variables in rising order. The gates read only each other, the leaves and the constant."""

    leaves: Sequence[int]
    gates: Sequence[int]


def cone_of(program: Program, literals: Iterable[int], known: Container[int] = ()) -> Cone:
    """All that the literals depend on, back to inputs and `known` variables."""
    first, definitions = program.first_gate, program.gates
    seen = {0}
    leaves, gates = [], []
    stack = [literal >> 1 for literal in literals]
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
    return Program(len(cone.leaves), gates, [new[x >> 1] | x & 1 for x in outputs])
