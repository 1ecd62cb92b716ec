"""Which truth tables are single neurons, at the speed that a mapper needs."""

from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from gatesim.engine.boolean.program import is_inverted, literal_of, variable_of
from gatesim.engine.rows import bit_matrix, counting_patterns, packed, unpacked
from gatesim.synthesis.network import Bounds, Network, Threshold, swept
from gatesim.synthesis.weights import Rows, minimal_neuron

WIDEST_MINIMISED = 10
"""Up to this fan-in, minimal weights take only milliseconds."""


@cache
def all_rows(inputs: int) -> Rows:
    """Rows × inputs of bits, in the usual order."""
    rows = bit_matrix(range(1 << inputs), inputs)
    rows.flags.writeable = False
    return rows


class Identifier:
    """Finds the minimal neuron for a table, and remembers it for all tables like it.

    Only a threshold function has its Chow parameters (Chow, 1961). Sorted and without their signs,
    they are a key that every reordering and inversion of its inputs shares.
    """

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._by_table: dict[tuple[int, int], Threshold | None] = {}
        self._by_chow = _by_chow(bounds)

    def __call__(self, table: int, inputs: int) -> Threshold | None:
        """The neuron, whose sources are 1 to `inputs`."""
        try:
            return self._by_table[table, inputs]
        except KeyError:
            neuron = self._by_table[table, inputs] = self._identify(table, inputs)
            return neuron

    def _identify(self, table: int, inputs: int) -> Threshold | None:
        if (ranked := influences(table, inputs)) is None:
            return None
        key = (table.bit_count(), *(influence for influence, _ in ranked))
        literals = [literal for _, literal in ranked]
        if key not in self._by_chow:
            high = unpacked(table, 1 << inputs).reshape([2] * inputs)
            high = high.transpose([variable_of(literal) - 1 for literal in literals])
            high = np.flip(high, tuple(i for i, x in enumerate(literals) if is_inverted(x)))
            self._by_chow[key] = _rising_neuron(packed(high.ravel()), inputs, self._bounds)
        neuron = self._by_chow[key]
        return neuron and neuron.reading(literals)


@lru_cache(maxsize=1 << 14)
def _rising_neuron(table: int, inputs: int, bounds: Bounds) -> Threshold | None:
    """The neuron for a table that every input raises, the first input most and the last least.

    Most tables in logic are an input AND or OR the rest, which needs no linear program.
    """
    rows = 1 << inputs
    if table.bit_count() in (0, rows):
        return Threshold({}, int(not table))
    when_high, when_low = divmod(table, 1 << rows // 2)
    if not when_low or when_high.bit_count() == rows // 2:
        if not (rest := _rising_neuron(when_low or when_high, inputs - 1, bounds)):
            return None
        _, greatest = rest.span()
        weight = rest.least if when_low else greatest - rest.least + 1
        weights = {0: weight} | {place + 1: w for place, w in rest.weights.items()}
        neuron = Threshold(weights, rest.least if when_low else rest.least + weight)
        return neuron if bounds.allow(weights.values()) else None
    for position, (heavier, lighter) in enumerate(pairwise(counting_patterns(inputs))):
        # In a neuron, trading an input for a heavier one never lowers the output.
        if (table & lighter & ~heavier) << (rows >> position + 2) & ~table:
            return None
    return minimal_neuron(all_rows(inputs), unpacked(table, rows), bounds).neuron


@lru_cache(maxsize=4)
def _by_chow(bounds: Bounds) -> dict[tuple[int, ...], Threshold | None]:
    """The keys are few and each costs a linear program, so identifiers share them."""
    return {}


def influences(table: int, inputs: int) -> list[tuple[int, int]] | None:
    """On how many rows each input decides, and its literal that raises the output; most first.

    None if some input both raises and lowers the output, as no neuron's does.
    """
    found = []
    for position, pattern in enumerate(counting_patterns(inputs)):
        when_high = (table & pattern) >> (1 << inputs - 1 - position)
        when_low = table & ~pattern
        rises, falls = when_high & ~when_low, when_low & ~when_high
        if rises and falls:
            return None
        found.append(((rises | falls).bit_count(), literal_of(position + 1, falls > 0)))
    return sorted(found, reverse=True)


def with_minimal_weights(network: Network) -> Network:
    """The network with minimal weights for each neuron that is narrow enough to tabulate."""
    identify = Identifier(Bounds())

    @cache
    def minimal(weights: tuple[int, ...], least: int) -> Threshold | None:
        high = all_rows(len(weights)) @ np.array(weights, object) >= least
        found = identify(packed(high), len(weights))
        # The least sum of magnitudes need not have the least largest weight.
        no_larger = Bounds(weight=max(map(abs, weights)))
        return found if found and no_larger.allow(found.weights.values()) else None

    neurons = dict(network.neurons)
    for signal, (weights, least) in network.neurons.items():
        if 0 < len(weights) <= WIDEST_MINIMISED:
            sources = sorted(weights, key=weights.__getitem__)
            if found := minimal(tuple(map(weights.__getitem__, sources)), least):
                neurons[signal] = found.renumbered([0, *sources])
    return swept(Network(network.inputs, neurons, network.outputs))
