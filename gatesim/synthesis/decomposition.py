"""Designs made afresh from a truth table, so that how the source was written does not matter."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from gatesim.engine.boolean.bdd import TooLarge
from gatesim.engine.boolean.decision_diagram import decision_diagram
from gatesim.engine.boolean.program import inverse, inverted_if
from gatesim.engine.rows import bit_matrix, counting_patterns, packed, unpacked
from gatesim.minimization.cubes import Cube
from gatesim.minimization.irredundant import irredundant_cover
from gatesim.minimization.spaces import TableSpace
from gatesim.model.clock import Clock
from gatesim.synthesis.function import Function
from gatesim.synthesis.identify import influences
from gatesim.synthesis.network import Bounds, Network, Wiring
from gatesim.synthesis.weights import Mask, rounded_neuron

_MOST_CUBES = 2_000
_MOST_COFACTORS = 24  # While a bound set is sought. It must come back down to two.
_WIDEST_NEURON = 16


def designs_from_table(function: Function, fanin: float, clock: Clock) -> Iterator[Network]:
    """Two levels; one decision diagram for all the outputs; and each output taken apart."""
    if not function.has_integers:
        return
    inputs, most_gates = len(function.inputs), 2 * len(function.program.gates) + 100
    tables, free = function.integers[: function.outputs], function.integers[function.outputs :]
    with suppress(TooLarge):
        two_levels, tables = _two_levels(tables, free, inputs, fanin, clock)
        yield two_levels
    with suppress(TooLarge):
        wiring = Wiring(inputs)
        yield wiring.network(_diagram(wiring, tables, wiring.inputs, most_gates, clock))
    with suppress(TooLarge):
        wiring = Wiring(inputs)
        yield wiring.network([_decomposed(wiring, table, most_gates, clock) for table in tables])


def _two_levels(
    tables: Sequence[int], free: Sequence[int], inputs: int, fanin: float, clock: Clock
) -> tuple[Network, list[int]]:
    """A sum of products for each output or its inverse, and the tables, free rows filled in."""
    wiring, space, outputs, filled = Wiring(inputs), TableSpace(inputs), [], []
    for table, spare in zip(tables, free, strict=True):
        high, low = table & ~spare, space.every() & ~table & ~spare
        covers: dict[bool, list[Cube]] = {}
        for inverted, (on, off) in ((False, (high, low)), (True, (low, high))):
            clock.tick()
            with suppress(TooLarge):
                most = min(map(len, covers.values()), default=_MOST_CUBES)
                covers[inverted] = irredundant_cover(space, on, off, most)
        if not covers:
            raise TooLarge
        inverted = min(covers, key=lambda side: len(covers[side]))
        products, rows = [], 0
        for cube in covers[inverted]:
            reads = [inverted_if(wiring.inputs[i], not high) for i, high in cube.literals(inputs)]
            products.append(_all_of(wiring, reads, fanin))
            rows |= cube.table(inputs) if spare else 0
        outputs.append(inverted_if(_all_of(wiring, [*map(inverse, products)], fanin), not inverted))
        filled.append(rows ^ space.every() * inverted if spare else table)
    return wiring.network(outputs), filled


def _all_of(wiring: Wiring, literals: list[int], fanin: float) -> int:
    """One neuron, or the shallowest tree of them that the fan-in allows."""
    while len(literals) > fanin:
        size = int(fanin)
        literals = [wiring.all_of(literals[i : i + size]) for i in range(0, len(literals), size)]
    return wiring.all_of(literals)


def _decomposed(wiring: Wiring, table: int, most_gates: int, clock: Clock) -> int:
    """Put one signal for each set of inputs that acts only through it (Ashenhurst, 1957)."""
    literals = wiring.inputs.copy()
    for position in reversed(range(len(literals))):
        low, high = _cofactors(table, len(literals), position)
        if low == high:
            table = low
            _remove(literals, position)
    while not (whole := _one_neuron(wiring, table, literals)):
        bound = _bound_set(table, len(literals), clock)
        if not bound:
            return _diagram(wiring, [table], literals, most_gates, clock)[0]
        others = [position for position in range(len(literals)) if position not in bound]
        chart = _reordered(table, [*bound, *others]).reshape(1 << len(bound), -1)
        second = (chart != chart[0]).any(axis=1)
        inner, read = packed(second), [literals[position] for position in bound]
        found = _one_neuron(wiring, inner, read) or _diagram(
            wiring, [inner], read, most_gates, clock
        )
        literals = [*found, *(literals[position] for position in others)]
        table = packed(chart[[0, second.argmax()]].ravel())
    return whole[0]


def _one_neuron(wiring: Wiring, table: int, literals: Sequence[int]) -> list[int]:
    """The literal of one neuron for the table, or nothing."""
    rows = 1 << len(literals)
    if len(literals) > _WIDEST_NEURON or influences(table, len(literals)) is None:
        return []
    neuron = rounded_neuron(bit_matrix(range(rows), len(literals)), unpacked(table, rows), Bounds())
    return [wiring.add(neuron.reading(literals))] if neuron else []


def _bound_set(table: int, inputs: int, clock: Clock) -> list[int]:
    """The fewest inputs that were found to leave just two functions of the others, if any."""
    best: list[int] = []
    for first in range(inputs):
        chosen = []
        for position, cofactors in _greedy_order([table], inputs, clock, first):
            chosen.append(position)
            if cofactors > _MOST_COFACTORS or len(chosen) == (len(best) or inputs):
                break
            if cofactors == 2 <= len(chosen):
                best = chosen
                break
        if len(best) == 2:
            break
    return best


def _diagram(
    wiring: Wiring, tables: Sequence[int], literals: Sequence[int], most_gates: int, clock: Clock
) -> list[int]:
    """The outputs of a decision diagram, in an order of the inputs that keeps it narrow."""
    order = []
    for position, cofactors in _greedy_order(tables, len(literals), clock):
        order.append(position)
        if cofactors > most_gates:
            raise TooLarge
    diagram = decision_diagram(np.array([_reordered(table, order) for table in tables]), most_gates)
    if not diagram:
        raise TooLarge
    return wiring.include_gates(diagram, [literals[position] for position in order])


def _greedy_order(
    tables: Sequence[int], inputs: int, clock: Clock, first: int | None = None
) -> Iterator[tuple[int, int]]:
    """Each input in turn that leaves the fewest different functions, and how many it leaves."""
    positions, functions = [*range(inputs)], set(tables)
    while positions:
        clock.tick()
        places = range(len(positions)) if first is None else [first]
        after = {
            place: {
                half for table in functions for half in _cofactors(table, len(positions), place)
            }
            for place in places
        }
        # Among equals, an input that decides much leaves functions that are nearly constant.
        rows = 1 << len(positions) - 1
        best = min(after, key=lambda p: (len(after[p]), -_bias(after[p], rows)))
        yield positions[best], len(after[best])
        _remove(positions, best)
        functions, first = after[best], None


def _bias(tables: set[int], rows: int) -> int:
    return sum(abs(2 * table.bit_count() - rows) for table in tables)


def _cofactors(table: int, inputs: int, position: int) -> tuple[int, int]:
    """The table with an input low, and with it high. The first input moves to its position."""
    half = 1 << inputs - 1
    low, high = table & (1 << half) - 1, table >> half
    if position:
        pattern, stride = counting_patterns(inputs - 1)[position - 1], half >> position
        swapped = (low >> stride ^ high) & pattern >> stride
        low, high = low ^ swapped << stride, high ^ swapped
    return low, high


def _remove(items: list[int], position: int) -> None:
    """Do to a list what `_cofactors` does to the inputs."""
    items[position] = items[0]
    del items[0]


def _reordered(table: int, order: Sequence[int]) -> Mask:
    return unpacked(table, 1 << len(order)).reshape([2] * len(order)).transpose(order).ravel()
