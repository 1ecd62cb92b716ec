"""A long truth table as neurons. One for each row would be as large as the table."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from gatesim.engine.boolean.decision_diagram import decision_diagram
from gatesim.engine.boolean.program import AND, HIGH, LOW, XOR, inverse, is_inverted, variable_of
from gatesim.model.gates import cube_neuron
from gatesim.model.neuron import Neuron

_SPARSEST = 16
"""The most rows of a whole table to lay out for each row that was given."""


def whole_tables(cubes: Sequence[str], outputs: Mapping[str, str]) -> dict[str, bytes] | None:
    """Each output's `0`, `1` or `-` on every row in order; None if the cubes are too few for that.

    `outputs` have a mark for each cube, and no two of them conflict.
    """
    size, most = 1 << len(cubes[0]), _SPARSEST * len(cubes)
    if size > most or sum(1 << cube.count("-") for cube in cubes) > most:
        return None
    rows, origins = [], []
    for origin, cube in enumerate(cubes):
        covered = _rows_of(cube) if "-" in cube else [int(cube or "0", 2)]
        rows += covered
        origins += [origin] * len(covered)
    if rows == origins and len(rows) == size:
        return {name: marks.encode() for name, marks in outputs.items()}
    tables = {}
    for name, marks in outputs.items():
        table = ["-"] * size
        for row, origin in zip(rows, origins, strict=True):
            if marks[origin] != "-":
                table[row] = marks[origin]
        tables[name] = "".join(table).encode()
    return tables


def _rows_of(cube: str) -> list[int]:
    rows = [int(cube.replace("-", "0"), 2)]
    for place, mark in enumerate(reversed(cube)):
        if mark == "-":
            rows += [row | 1 << place for row in rows]
    return rows


def diagram_neurons(
    inputs: Sequence[str], tables: Mapping[str, bytes], mark: bytes, new_name: Callable[[], str]
) -> list[Neuron]:
    """Neurons of a decision diagram, ending in one for each table: high where it has the mark."""
    diagram = decision_diagram(np.array([np.frombuffer(t, "S1") == mark for t in tables.values()]))
    assert diagram is not None
    signals, neurons = ["", *inputs], []

    def both(*literals: int) -> Neuron:
        return cube_neuron(new_name(), map(level, literals))

    def level(literal: int) -> tuple[str, bool]:
        return signals[variable_of(literal)], not is_inverted(literal)

    for operation, select, high, low in diagram.gates:
        if operation == AND:
            neurons.append(both(select, high))
        else:
            high, low = (inverse(high), high) if operation == XOR else (high, low)
            taken, other = both(select, high), both(inverse(select), low)
            neurons += taken, other._replace(weights={**other.weights, taken.name: 2})
        signals.append(neurons[-1].name)
    for name, root in zip(tables, diagram.outputs, strict=True):
        neurons.append(cube_neuron(name, [] if root in (LOW, HIGH) else [level(root)], root == LOW))
    return neurons
