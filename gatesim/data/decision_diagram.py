"""A long truth table as neurons, through its reduced ordered decision diagram (Bryant, 1986).

A neuron for each row would be as large as the table. The diagram shares the parts of the table that
are equal, so it is far smaller, and is tiny for an adder or a comparator.
"""

from collections.abc import Callable, Mapping, Sequence

from gatesim.formats.netlists.readers.covers import Literal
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
    """Neurons that end in one for each table, high on the rows where it has the mark."""
    neurons: list[Neuron] = []
    nodes: dict[bytes, Literal | bool] = {b"\0": False, b"\1": True}

    def node(bits: bytes) -> Literal | bool:  # It recurs only as deep as there are inputs.
        if bits not in nodes:
            half = len(bits) // 2
            low, high = node(bits[:half]), node(bits[half:])
            select = inputs[-half.bit_length()]
            nodes[bits] = low if low == high else choice(select, low, high)
        return nodes[bits]

    def choice(select: str, low: Literal | bool, high: Literal | bool) -> Literal:
        if isinstance(low, bool):
            return (select, not low) if isinstance(high, bool) else gate((select, True), high, low)
        if isinstance(high, bool):
            return gate((select, False), low, high)
        taken, _ = gate((select, True), high, False)
        other = cube_neuron(new_name(), [(select, False), low])
        neurons.append(other._replace(weights={**other.weights, taken: 2}))
        return other.name, True

    def gate(chosen: Literal, value: Literal, otherwise: bool) -> Literal:
        literals = [chosen, (value[0], value[1] != otherwise)]
        neurons.append(cube_neuron(new_name(), literals, invert=otherwise))
        return neurons[-1].name, True

    is_mark = bytes(byte == mark[0] for byte in range(256))
    for name, table in tables.items():
        root = node(table.translate(is_mark))
        neurons.append(cube_neuron(name, [] if isinstance(root, bool) else [root], root is False))
    return neurons
