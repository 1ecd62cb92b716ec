"""Sums of products as neurons, for BLIF, PLA and CSV truth tables.

A cube is a string with one of `0`, `1` and `-` (either) for each input. A cover is a list of cubes,
and is high where any of them is.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial

from gatesim.formats.netlists.readers.netlist import Netlist
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import Place
from gatesim.model.gates import cube_neuron
from gatesim.model.neuron import Neuron

Covers = Mapping[str, Sequence[str]]
"""A cover for each output."""

Literal = tuple[str, bool]

_ONES, _ZEROS = (str.maketrans("01-~", bits) for bits in ("0100", "1000"))


def cover_neurons(
    name: str,
    inputs: Sequence[str],
    cubes: Sequence[str],
    new_name: Callable[[], str],
    invert: bool = False,
    made: dict[str, Literal] | None = None,
) -> list[Neuron]:
    """The neurons of a cover, or of its inverse, ending with the one called `name`.

    A single cube or an OR of literals is one neuron. Covers over the same inputs share their
    cubes if they are given the same dict as `made`.
    """
    made = {} if made is None else made
    distinct = dict.fromkeys(cubes)
    if _every_row(len(inputs)) in distinct:
        return [cube_neuron(name, (), invert)]
    if len(distinct) == 1 and cubes[0] not in made:
        literals = _literals(inputs, cubes[0])
        made[cubes[0]] = (name, not invert) if len(literals) > 1 else literals[0]
        return [cube_neuron(name, literals, invert)]
    neurons, misses, edges = [], [], 0
    for cube in distinct:
        if cube not in made:
            literals = _literals(inputs, cube)
            if len(literals) > 1:
                neurons.append(cube_neuron(new_name(), literals))
                edges += len(literals)
                limits.check_size(len(neurons), edges)
            made[cube] = (neurons[-1].name, True) if len(literals) > 1 else literals[0]
        signal, high = made[cube]
        misses.append((signal, not high))
    return [*neurons, cube_neuron(name, misses, not invert)]


@lru_cache(maxsize=1)
def _every_row(inputs: int) -> str:
    """Kept, so that a table's time is its inputs plus its outputs, and not their product."""
    return "-" * inputs


def _literals(inputs: Sequence[str], cube: str) -> list[Literal]:
    return [(net, mark == "1") for net, mark in zip(inputs, cube, strict=True) if mark != "-"]


def cover_circuit(
    name: str,
    inputs: Sequence[str],
    covers: Covers,
    at: Place,
    dont_care: Circuit | None = None,
    invert: bool = False,
) -> Circuit:
    """The two-level circuit whose outputs are these covers, or their inverses."""
    netlist, add_cover = _two_levels(name, inputs, covers, at)
    for output, cubes in covers.items():
        add_cover(output, cubes, invert)
    netlist.dont_care = dont_care
    return netlist.build()


def dont_care_circuit(
    name: str, inputs: Sequence[str], free: Covers, stated: Covers | None, at: Place
) -> Circuit | None:
    """The `dont_care` of a table, or None if plainly nothing is free.

    An output is free inside its `free` cover and, if `stated` is given, outside its cover there.
    """
    if stated and all(_lists_every_row(cubes, len(inputs)) for cubes in stated.values()):
        stated = None
    if not stated:
        return cover_circuit(name, inputs, free, at) if any(free.values()) else None
    netlist, add_cover = _two_levels(name, inputs, free, at)
    for output, cubes in free.items():
        if not cubes:
            add_cover(output, stated[output], True)
            continue
        known, marked = netlist.names.part_of(output), netlist.names.part_of(output)
        add_cover(known, stated[output], False)
        add_cover(marked, cubes, False)
        netlist.add([cube_neuron(output, [(known, True), (marked, False)], invert=True)], at)
    return netlist.build()


def _lists_every_row(cubes: Sequence[str], inputs: int) -> bool:
    return len({cube for cube in cubes if "-" not in cube}) >> inputs > 0


def _two_levels(
    name: str, inputs: Sequence[str], outputs: Covers, at: Place
) -> tuple[Netlist, Callable[[str, Sequence[str], bool], None]]:
    """A netlist with these ports, and a function that adds a cover to it."""
    netlist = Netlist(name, [*inputs, *outputs])
    for port in inputs:
        netlist.add_input(port, at)
    for port in outputs:
        netlist.add_output(port, port, at)
    made: dict[str, Literal] = {}
    new_name = partial(netlist.names.part_of, "cube")

    def add_cover(net: str, cubes: Sequence[str], invert: bool) -> None:
        netlist.add(cover_neurons(net, inputs, cubes, new_name, invert, made), at)

    return netlist, add_cover


def first_conflict(cubes: Sequence[str], values: Sequence[str]) -> tuple[int, int, int] | None:
    """Two rows whose cubes meet, and an output that one makes 1 and the other 0, if there are any.

    `values` has a string for each row, with one of `0`, `1`, `-` and `~` for each output. Rows
    with no `-` in their cubes take linear time. Each of the others is compared with all rows at
    once, as the bits of an integer: no way is known to avoid comparing all pairs.
    """
    high: dict[str, int] = {}
    low: dict[str, int] = {}
    for row, (cube, marks) in enumerate(zip(cubes, values, strict=True)):
        high[cube] = high.get(cube, 0) | _bits(marks, _ONES)
        low[cube] = low.get(cube, 0) | _bits(marks, _ZEROS)
        if high[cube] & low[cube]:
            return _clash(row, (other for other in range(row) if cubes[other] == cube), values)
    wide = [row for row, cube in enumerate(cubes) if "-" in cube]
    opposed_inputs, opposed_outputs = (_opposed(rows) if wide else [] for rows in (cubes, values))
    for row in wide:
        rivals = _union(opposed_outputs, values[row])
        if rivals := rivals and rivals & ~_union(opposed_inputs, cubes[row]):
            return _clash(row, [len(cubes) - rivals.bit_length()], values)
    return None


def _bits(marks: str, table: Mapping[int, int]) -> int:
    return int(marks.translate(table) or "0", 2)


def _opposed(rows: Sequence[str]) -> list[dict[str, int]]:
    """For each column and level, the rows that have the other level. Row 0 is the top bit."""
    columns = map("".join, zip(*rows, strict=True))
    return [{"0": _bits(column, _ONES), "1": _bits(column, _ZEROS)} for column in columns]


def _union(opposed: Sequence[Mapping[str, int]], marks: str) -> int:
    rows = 0
    for column, mark in zip(opposed, marks, strict=True):
        if mark in column:
            rows |= column[mark]
    return rows


def _clash(row: int, others: Iterable[int], values: Sequence[str]) -> tuple[int, int, int]:
    return next(
        (min(row, other), max(row, other), output)
        for other in others
        for output, marks in enumerate(zip(values[row], values[other], strict=True))
        if set(marks) == {"0", "1"}
    )
