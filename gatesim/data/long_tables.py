"""A long truth table as neurons. One for each row would be as large as the table."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from gatesim.engine.boolean.decision_diagram import decision_diagram
from gatesim.engine.boolean.program import AND, HIGH, LOW, XOR, inverse, is_inverted, variable_of
from gatesim.engine.numeric.signals import Array
from gatesim.model.gates import cube_neuron
from gatesim.model.neuron import Neuron

_SPARSEST = 16
"""The most rows of a whole table to lay out for each row that was given."""


def whole_tables(inputs: Sequence[str], outputs: Mapping[str, str]) -> dict[str, bytes] | None:
    """Each output's `0`, `1` or `-` on every row in order, from columns with a mark for each line.

    None if two lines contradict each other, or if the whole table would be far longer.
    """
    lines = np.arange(len(next(iter(outputs.values()))))
    rows, size, most = np.zeros_like(lines), 1 << len(inputs), _SPARSEST * len(lines)
    is_expanded = False

    def marks_of(column: str) -> Array:
        marks = np.frombuffer(column.encode(), np.uint8)
        return marks[lines] if is_expanded else marks

    for column in inputs:
        if max(size, len(rows)) > most:
            return None
        marks = marks_of(column)
        rows += rows + (marks == ord("1"))
        if "-" in column:  # Such a line stands for two rows.
            free, is_expanded = marks == ord("-"), True
            rows, lines = np.append(rows, rows[free] + 1), np.append(lines, lines[free])
    tables = {}
    for name, column in outputs.items():
        table, marks = np.full(size, ord("-"), np.uint8), marks_of(column)
        stated = marks != ord("-") if "-" in column else ...
        table[rows[stated]] = marks[stated]
        if (table[rows[stated]] != marks[stated]).any():
            return None
        tables[name] = table.tobytes()
    return tables


def diagram_neurons(
    inputs: Sequence[str], tables: Mapping[str, bytes], mark: bytes, new_name: Callable[[], str]
) -> list[Neuron]:
    """Neurons of a decision diagram, ending in one for each table: high where it has the mark."""
    diagram = decision_diagram(
        np.array([np.frombuffer(t, np.uint8) == ord(mark) for t in tables.values()])
    )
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
