"""Functions of the number of high inputs alone, at any width.

Their table has one column, that number, and a row for each value of it.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from gatesim.engine.boolean.program import literal_of
from gatesim.model.clock import Clock, OutOfTime
from gatesim.synthesis.exact.search import network_of
from gatesim.synthesis.function import SMALL_INPUTS, TABLE_INPUTS, CareTable, Function
from gatesim.synthesis.network import Bounds, Network, Threshold, swept
from gatesim.synthesis.weights import Mask, minimal_neuron

_SHUFFLES = 32  # Random rows for each count, to guess whether a wide function is symmetric.
_SAMPLED_CELLS = 2**22  # The most bits that those rows may take.
_MOST_SEARCHED_INPUTS = 24  # The search's clauses grow as the cube of the inputs.


def symmetric_network(
    function: Function, bounds: Bounds, depth: float, clock: Clock
) -> tuple[Network, bool] | None:
    """A network whose neurons weigh all inputs alike, if any fits, and whether it is minimal."""
    inputs = len(function.inputs)
    if inputs > bounds.fanin or not (table := _counted(function)):
        return None
    shapes = (False,) if depth == math.inf else (False, True)
    built = (_spread(n, inputs) for flat in shapes for n in _constructions(table, flat, clock))
    fitting = [network for network in built if network.within(bounds)]
    if not fitting:
        return None
    best = min(fitting, key=lambda network: network.cost(depth))
    if inputs > TABLE_INPUTS and function.wrong_row(best, clock):
        return None
    least = max(_fewest_possible(table), table.distinct_outputs())
    with suppress(OutOfTime):
        narrowed = bounds._replace(fanin=bounds.fanin - inputs + 1)  # The count is one column.
        while SMALL_INPUTS < inputs <= _MOST_SEARCHED_INPUTS and best.size() > least:
            smaller = network_of(table, best.size() - 1, max(depth, 2), narrowed, clock)
            if not smaller:
                break
            best = _spread(smaller, inputs)
    is_least = best.size() <= least and best.depth() <= max(depth, 2)
    # The table by count forgets which rows of a count are free, and those might allow fewer.
    return best, is_least and not function.has_free_rows


def _counted(function: Function) -> CareTable | None:
    """The table by count. For a wide function this is a guess from samples, still to be proved."""
    inputs = len(function.inputs)
    if inputs <= TABLE_INPUTS:
        table = function.table
    elif shuffles := min(_SHUFFLES, _SAMPLED_CELLS // inputs**2):
        stairs = np.tile(np.tri(inputs + 1, inputs, -1, np.int8), (shuffles, 1))
        table = function.on(np.random.default_rng(0).permuted(stairs, axis=1))
    else:
        return None
    counts = table.rows.sum(axis=1)
    high, low = (
        np.array([np.bincount(counts[rows], minlength=inputs + 1) > 0 for rows in side])
        for side in (table.high, table.low)
    )
    return None if (high & low).any() else CareTable(np.arange(inputs + 1)[:, None], high, low)


def _constructions(table: CareTable, shallow: bool, clock: Clock) -> Iterator[Network]:
    """Networks over the count, in which the outputs read a pool of standard neurons.

    Those are steps at every other change of level (Minnick, 1961), which always suffice and take
    two levels, or the count's binary digits (Kautz, 1961).
    """
    counts = table.rows[:, 0]
    changes = [_changes(table, output) for output in range(len(table.high))]
    outputs = sorted(range(len(changes)), key=lambda output: len(changes[output]))
    steps = (sorted({count for each in changes for count in each[first::2]}) for first in (1, 0))
    pools = [[counts >= count for count in some] for some in steps]
    if not shallow:
        digits = reversed(range(int(counts[-1]).bit_length()))
        pools.append([counts >> digit & 1 > 0 for digit in digits])
    for pool in pools:
        clock.tick()
        if network := _wired(table, pool, outputs, shallow):
            yield network


def _spread(network: Network, inputs: int) -> Network:
    """A network over the count, as one over the inputs that are counted."""
    neurons = {}
    for signal, (weights, least) in network.neurons.items():
        each = dict.fromkeys(range(1, inputs + 1), weights[1]) if 1 in weights else {}
        others = {source + inputs: weight for source, weight in weights.items() if source > 1}
        neurons[signal + inputs] = Threshold(each | others, least)
    outputs = [output + literal_of(inputs) for output in network.outputs]
    return swept(Network(inputs, neurons, outputs))


def _fewest_possible(table: CareTable) -> int:
    """A lower bound on the neurons of any network, symmetric or not, for the hardest output.

    Fixing the heavier half of the inputs makes the first neuron constant, and leaves a symmetric
    function of the other half: the argument of Wegener (1991) for parity.
    """

    @cache
    def bound(output: int, start: int, inputs: int) -> int:  # Only log2(inputs) calls deep.
        changes = len(_changes(table, output, slice(start, start + inputs + 1)))
        if changes < 2:
            return changes
        starts = range(start, start + inputs - inputs // 2 + 1)
        return max(2, 1 + min(bound(output, first, inputs // 2) for first in starts))

    return max(bound(output, 0, len(table.rows) - 1) for output in range(len(table.high)))


def _changes(table: CareTable, output: int, rows: slice = slice(None)) -> list[int]:
    """The counts at which an output takes another level than it last had."""
    high = table.high[output, rows]
    cared = np.flatnonzero(high | table.low[output, rows])
    changes: list[int] = cared[1:][np.diff(high[cared])].tolist()
    return changes


def _wired(
    table: CareTable, pool: Sequence[Mask], outputs: Sequence[int], shallow: bool
) -> Network | None:
    """The pool and then the outputs, each as one neuron over the count and those before it."""
    columns = [table.rows[:, 0]]  # Column j is signal j + 1.
    neurons: dict[int, Threshold] = {}

    def literal_for(high: Mask, cared: Mask) -> int | None:
        for signal in neurons:
            if (columns[signal - 1] == high)[cared].all():
                return literal_of(signal)
        usable = [s for s, neuron in neurons.items() if not shallow or neuron.weights.keys() <= {1}]
        for sources in ([1], [1, *usable]):
            rows = np.column_stack([columns[source - 1] for source in sources])
            if neuron := minimal_neuron(rows[cared], high[cared], Bounds()).neuron:
                weights = [neuron.weights.get(column, 0) for column in range(len(sources))]
                columns.append((rows @ weights >= neuron.least).astype(int))
                neurons[len(columns)] = neuron.renumbered(sources)
                return literal_of(len(columns))
        return None

    for high in pool:
        literal_for(high, np.ones_like(high))
    shown = {o: literal_for(table.high[o], table.high[o] | table.low[o]) for o in outputs}
    literals = [literal for _, literal in sorted(shown.items()) if literal]
    return Network(1, neurons, literals) if len(literals) == len(outputs) else None
