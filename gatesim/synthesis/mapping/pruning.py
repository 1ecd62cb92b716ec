"""Doing without a neuron, by fitting its readers afresh to the whole truth table.

A reader may change on any row where no output would notice, and may read any signal that does not
depend on it. This is transduction: Muroga, Kambayashi, Lai and Culliney (1989).
"""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from gatesim.engine.boolean.program import variable_of
from gatesim.model.clock import Clock
from gatesim.solvers.linear_program import Floats
from gatesim.synthesis.function import TABLE_INPUTS, CareTable
from gatesim.synthesis.mapping.cover import cover_of
from gatesim.synthesis.network import Bounds, Network, Threshold, swept
from gatesim.synthesis.weights import rounded_neuron

# Each fit is a linear program with a column for each signal. At these limits a pass takes seconds.
_MOST_NEURONS, _MOST_CELLS = 200, 2**19
_LARGEST_WEIGHT = 2**40  # Floats add these exactly.
_MOST_READERS = 12  # It is rare that more can all be fitted.
_PATIENCE = 40  # Neurons in a row that could not be spared, after which a pass gives up.
_WORTHWHILE = 0.03  # The share of the neurons that a pass must save to earn another.


def can_prune(network: Network) -> bool:
    size = len(network.neurons)
    return (
        network.inputs <= TABLE_INPUTS
        and size <= min(_MOST_NEURONS, _MOST_CELLS >> network.inputs)
        and network.within(Bounds(weight=_LARGEST_WEIGHT))
    )


def prunings(
    network: Network, table: CareTable, bounds: Bounds, depth: float, clock: Clock
) -> Iterator[Network]:
    """Ever smaller networks for the table, within `depth` or else no deeper than the first."""
    depth = max(depth, network.depth())
    while True:
        before, network = network.size(), _Pruner(network, table, bounds, depth).run(clock)
        yield network
        if before - network.size() <= _WORTHWHILE * before:
            return


class _Pruner:
    def __init__(self, network: Network, table: CareTable, bounds: Bounds, depth: float) -> None:
        self._network, self._bounds, self._depth = swept(network), bounds, depth
        self._cared = table.high | table.low
        self._values = np.zeros((max(self._network.depths()) + 1, len(table.rows)))
        """Signals × rows."""
        self._values[1 : network.inputs + 1] = table.rows.T
        _simulate(self._values, self._network.neurons)

    def run(self, clock: Clock) -> Network:
        """Try each hidden neuron once, starting with those that have fewest readers."""
        neurons, failures = self._network.neurons, 0
        counts = Counter(source for neuron in neurons.values() for source in neuron.weights)
        for signal in sorted(neurons.keys() - self._network.shown(), key=lambda s: (counts[s], s)):
            clock.tick()
            readers = [r for r, neuron in self._network.neurons.items() if signal in neuron.weights]
            if len(readers) <= _MOST_READERS and failures < _PATIENCE:
                spared = all(self._refit(reader, without=signal) for reader in readers)
                failures = 0 if spared else failures + 1
        return swept(self._network)

    def _refit(self, signal: int, without: int) -> bool:
        """Give the signal a neuron that does not read `without`, if one is found."""
        network, values = self._network, self._values
        later = _descendants(network, signal)
        flipped = values.copy()
        flipped[signal] = 1 - values[signal]
        _simulate(flipped, later)
        shown = [*map(variable_of, network.outputs)]
        matters = ((flipped[shown] != values[shown]) & self._cared).any(axis=0)
        due, barred = network.dues(self._depth)[signal], {0, signal, without, *later}
        sources = [s for s, depth in network.depths().items() if depth < due and s not in barred]
        rows = values[sources].astype(np.int8).T[matters]
        if not (fitted := rounded_neuron(rows, values[signal, matters] > 0, self._bounds)):
            return False
        changed = {signal: fitted.renumbered(sources)}
        _simulate(values, changed | later)
        self._network = cover_of(network.inputs, {**network.neurons, **changed}, network.outputs)
        return True


def _simulate(values: Floats, neurons: Mapping[int, Threshold]) -> None:
    for signal, (weights, least) in neurons.items():
        values[signal] = np.dot([*weights.values()], values[[*weights]]) >= least


def _descendants(network: Network, signal: int) -> dict[int, Threshold]:
    found: dict[int, Threshold] = {}
    for reader, neuron in network.neurons.items():
        if signal in neuron.weights or not found.keys().isdisjoint(neuron.weights):
            found[reader] = neuron
    return found
