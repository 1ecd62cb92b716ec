"""Cuts: the sets of up to three earlier signals, or leaves, that a gate is a function of."""

from collections.abc import Iterator
from functools import lru_cache

from gatesim.engine.boolean.program import Gate, Program, operate

Cuts = dict[tuple[int, ...], int]
"""Sorted leaves, and the gate's truth table over them, in which leaf k is LEAF_TABLES[k]."""

LEAF_TABLES = (0xAA, 0xCC, 0xF0)
_MOST_CUTS = 10  # For each gate. It bounds the work, and few gates have more.


def cuts_of(program: Program) -> Iterator[Cuts]:
    """The cuts of each gate in turn."""
    cuts: list[Cuts] = [{(): 0}]
    cuts += ({(variable,): LEAF_TABLES[0]} for variable in range(1, program.first_gate))
    for variable, gate in enumerate(program.gates, program.first_gate):
        found = _joined(gate, cuts)
        cuts.append({(variable,): LEAF_TABLES[0], **dict([*found.items()][-_MOST_CUTS:])})
        yield found


def _joined(gate: Gate, cuts: list[Cuts]) -> Cuts:
    """Each union of one cut from every operand that has few enough leaves."""
    operation, a, b, c = gate
    found: Cuts = {}
    for first, x in cuts[a >> 1].items():
        for second, y in cuts[b >> 1].items():
            both = {*first, *second}
            if len(both) > 3:
                continue
            for third, z in cuts[c >> 1].items():
                leaves = tuple(sorted(both.union(third)))
                if len(leaves) <= 3 and leaves not in found:
                    place = leaves.index
                    found[leaves] = operate(
                        operation,
                        _moved(x, *map(place, first)) ^ 255 * (a & 1),
                        _moved(y, *map(place, second)) ^ 255 * (b & 1),
                        _moved(z, *map(place, third)) ^ 255 * (c & 1),
                    )
    return found


@lru_cache(maxsize=4096)
def _moved(table: int, *places: int) -> int:
    """The truth table after leaf k has become leaf places[k]."""
    rows = (sum((row >> place & 1) << k for k, place in enumerate(places)) for row in range(8))
    return sum((table >> old & 1) << row for row, old in enumerate(rows))
