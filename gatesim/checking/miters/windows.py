"""Proving two signals equal from the few gates just behind them, by a truth table."""

from heapq import heapify, heappop, heappush

from gatesim.engine.boolean.program import Cone, Program, cut_out
from gatesim.engine.rows import counting_patterns
from gatesim.engine.runners.integers import simulate_outputs

_MOST_LEAVES = 14
_MOST_GATES = 400
_MOST_WAITING = 60
_FIRST, _SECOND, _BOTH = 1, 2, 3


def equal_nearby(program: Program, a: int, b: int) -> bool:
    """True only if the literals are equal on every row. False proves nothing."""
    window = _where_cones_meet(program, a >> 1, b >> 1)
    if window is None:
        return False
    leaves, gates = window
    for most in (len(leaves), min(len(leaves) + 3, _MOST_LEAVES), _MOST_LEAVES):
        _deepen(program, leaves, gates, most)
        part = cut_out(program, Cone(list(leaves), sorted(gates)), (a, b))
        x, y = simulate_outputs(part, counting_patterns(part.inputs), 1 << part.inputs)
        if x == y:
            return True
    return False


def _where_cones_meet(program: Program, a: int, b: int) -> tuple[set[int], set[int]] | None:
    """Leaves and gates: walk back from both variables, and stop at whatever both reach."""
    first, definitions = program.first_gate, program.gates
    leaves, gates = set(), set()
    reached = {a: _FIRST, b: _SECOND}
    if b == 0 and a >= first:  # A gate is constant when its operands are related.
        _, x, y, z = definitions[a - first]
        reached = {x >> 1: _FIRST, y >> 1: _SECOND, z >> 1: _SECOND}
        gates.add(a)
    reached[0] = _BOTH
    behind_leaves: set[int] = set()
    # The latest variable goes first, so that all its readers have had their turn.
    queue = [-variable for variable in reached if variable]
    heapify(queue)
    while queue:
        variable = -heappop(queue)
        origin = reached[variable]
        if variable < first:
            leaves.add(variable)
        elif origin == _BOTH or variable in behind_leaves:
            leaves.add(variable)
            _, x, y, z = definitions[variable - first]
            behind_leaves.update((x >> 1, y >> 1, z >> 1))
        else:
            gates.add(variable)
            for literal in definitions[variable - first][1:]:
                if literal >> 1 in reached:
                    reached[literal >> 1] |= origin
                else:
                    reached[literal >> 1] = origin
                    heappush(queue, -(literal >> 1))
        if len(leaves) > _MOST_LEAVES or len(gates) > _MOST_GATES or len(queue) > _MOST_WAITING:
            return None
    return leaves, gates


def _deepen(program: Program, leaves: set[int], gates: set[int], most: int) -> None:
    """Open the leaves that add fewest new ones, to take in how the leaves are related.

    This is the reconvergence-driven cut of Mishchenko and Brayton, 2006.
    """
    first, definitions = program.first_gate, program.gates
    inside = {0, *leaves, *gates}
    for _ in range(2 * _MOST_LEAVES):
        best, fewest = 0, most - len(leaves) + 2
        for leaf in sorted(leaves, reverse=True):
            if leaf >= first:
                _, x, y, z = definitions[leaf - first]
                new = (x >> 1 not in inside) + (y >> 1 not in inside) + (z >> 1 not in inside)
                if new < fewest:
                    best, fewest = leaf, new
        if not best:
            return
        operands = {literal >> 1 for literal in definitions[best - first][1:]} - inside
        leaves ^= {best, *operands}
        gates.add(best)
        inside |= operands
