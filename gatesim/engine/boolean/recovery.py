"""Finding the XORs, multiplexers and full adders that a program spells out in smaller gates.

This is technology mapping onto the program's own operations: list each gate's cuts of up to three
leaves, look up each cut's truth table, and keep the match that swallows most.
"""

from functools import cache
from itertools import permutations, product

from gatesim.engine.boolean.cuts import LEAF_TABLES, cuts_of
from gatesim.engine.boolean.program import (
    FAN_IN,
    LOW,
    MAJ,
    MUX,
    XOR3,
    Logic,
    Program,
    operate,
    translated,
    variable_of,
)
from gatesim.model.memory import collector_paused

Match = tuple[int, tuple[int, ...], int]
"""An operation, its operands as literals over (LOW, leaves...), and whether to invert it."""

_BUFFER = -1


def recover(program: Program) -> Program:
    """An equal program, usually with far fewer gates if it came from a netlist."""
    with collector_paused():
        choices = _choose(program)
        needed = set(map(variable_of, program.outputs))
        for variable in reversed(choices):
            if variable in needed:
                needed.update(choices[variable][0])
        logic = Logic(program.inputs)
        new = dict(enumerate((LOW, *logic.inputs)))
        for variable, (leaves, (operation, operands, invert)) in choices.items():
            if variable in needed:
                local = (LOW, *(new[leaf] for leaf in leaves))
                a, b, c = (translated(operand, local) for operand in operands)
                new[variable] = (
                    a if operation == _BUFFER else logic.apply(operation, a, b, c)
                ) ^ invert
        return logic.program([translated(literal, new) for literal in program.outputs])


def _choose(program: Program) -> dict[int, tuple[tuple[int, ...], Match]]:
    """For each gate: a wire if it is one, else half of a full adder, else its deepest match."""
    matches = _matches()
    options = [
        [(cut, match) for cut, table in cuts.items() if (match := matches[len(cut)].get(table))]
        for cuts in cuts_of(program)
    ]
    sums, carries = (
        {leaves for choices in options for leaves, match in choices if match[0] == operation}
        for operation in (XOR3, MAJ)
    )
    adders = sums & carries

    def cost(option: tuple[tuple[int, ...], Match]) -> tuple[bool, bool, tuple[int, ...]]:
        leaves, (operation, _, _) = option
        return operation != _BUFFER, not (leaves in adders and operation != MUX), leaves[::-1]

    return {v: min(choices, key=cost) for v, choices in enumerate(options, program.first_gate)}


@cache
def _matches() -> list[dict[int, Match]]:
    """By number of leaves, the truth tables that are one operation or none."""
    tables = [t ^ flip for t in (0, *LEAF_TABLES) for flip in (0, 255)]  # By literal.
    matches: list[dict[int, Match]] = []
    for count in range(4):
        found: dict[int, Match] = {
            tables[literal]: (_BUFFER, (literal, LOW, LOW), 0) for literal in range(2 * count + 2)
        }
        for operation, fan_in in enumerate(FAN_IN):
            for order in permutations(range(2, 2 * count + 2, 2), fan_in):
                for *flips, invert in product((0, 1), repeat=fan_in + 1):
                    operands = (*map(int.__xor__, order, flips), LOW)[:3]
                    table = operate(operation, *(tables[operand] for operand in operands))
                    found.setdefault(table ^ 255 * invert, (operation, operands, invert))
        matches.append(found)
    return matches
