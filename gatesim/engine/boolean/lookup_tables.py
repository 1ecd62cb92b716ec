"""Finding the lookup tables of a netlist, which its reader has spelt out as sums of products.

A table of six inputs can be 32 cubes and 80 gates. Made from its truth table, it is a handful.
"""

from collections.abc import Collection, Hashable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from gatesim.engine.boolean.program import HIGH, LOW, Logic, Program
from gatesim.engine.rows import counting_patterns
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import Neuron

_MOST_INPUTS = 8


class LookupTable(NamedTuple):
    inputs: Sequence[str]
    cubes: Collection[str]
    """The neurons that only it reads, and that it replaces."""
    program: Program


class _Cube(NamedTuple):
    """An AND of sources at these levels; or the inverse of that, which is an OR."""

    levels: Sequence[bool]
    inverted: bool

    def table(self, sources: Sequence[int]) -> int:
        """Bits past the last row may be anything."""
        table = -1
        for source, level in zip(sources, self.levels, strict=True):
            table &= source if level else ~source
        return ~table if self.inverted else table


def lookup_tables(
    circuit: Circuit, cone: Sequence[str], kept: Collection[str]
) -> dict[str, LookupTable]:
    """Among step neurons on bits, those that end a table. No `kept` signal is inside a table."""
    sources_of, found = circuit.graph.predecessors, dict[str, LookupTable]()
    read_once = {name for name, readers in circuit.graph.adjacency() if len(readers) == 1}
    private = read_once.intersection(cone).difference(kept)
    shapes: dict[Hashable, _Cube | None] = {}

    def cube(name: str) -> _Cube | None:
        if (shape := circuit.shape(name)) not in shapes:
            shapes[shape] = _as_cube(circuit.neuron(name))
        return shapes[shape]

    for name in cone:
        sources = list(sources_of(name))
        if len(sources) < 3 or not (last := cube(name)):  # Two cubes are few gates as they stand.
            continue
        cubes = {s: each for s in sources if s in private and (each := cube(s))}
        reads = {source: list(sources_of(source)) for source in cubes}
        inputs = list(dict.fromkeys(x for source in sources for x in reads.get(source, [source])))
        if cubes and len(inputs) <= _MOST_INPUTS:
            tables = dict(zip(inputs, counting_patterns(len(inputs)), strict=True))
            tables |= {s: each.table([tables[x] for x in reads[s]]) for s, each in cubes.items()}
            table = last.table([tables[source] for source in sources])
            program = _program(table & (1 << (1 << len(inputs))) - 1, len(inputs))
            found[name] = LookupTable(inputs, cubes, program)
            private.discard(name)
    return found


def _as_cube(neuron: Neuron) -> _Cube | None:
    weights = list(neuron.weights.values())
    if any(abs(weight) != 1 for weight in weights):
        return None
    least = neuron.bias - weights.count(-1)
    if 0 < least + len(weights) < 1:  # Only the greatest sum fires.
        return _Cube([weight > 0 for weight in weights], False)
    return _Cube([weight < 0 for weight in weights], True) if -1 < least < 0 else None


@lru_cache(maxsize=4096)
def _program(table: int, inputs: int) -> Program:
    """Shannon expansion, in which `Logic` turns multiplexers into ANDs and XORs where it can."""
    logic = Logic(inputs)

    @cache
    def expand(part: int, left: int) -> int:
        if not left:
            return HIGH if part else LOW
        high, low = divmod(part, 1 << (1 << left - 1))
        return logic.mux(logic.inputs[-left], expand(high, left - 1), expand(low, left - 1))

    return logic.program([expand(table, inputs)])
