"""Removing neurons, and levels, from a network by rewriting the neurons that read them."""

import math
from collections.abc import Iterable
from graphlib import TopologicalSorter

from gatesim.model.progress import Progress
from gatesim.synthesis.mapping.window import Rewriter
from gatesim.synthesis.network import Bounds, Network, Threshold, swept

_MOST_READERS = 6


def collapsed(network: Network, bounds: Bounds, keep_depth: bool, progress: Progress) -> Network:
    """The network without each neuron that all of its readers can do without."""
    editor = _Editor(network, bounds, keep_depth)
    for done, signal in enumerate(network.neurons):
        progress(done, len(network.neurons))
        if signal in editor.neurons and signal not in editor.shown:
            editor.remove(signal)
    return editor.network()


def flattened(network: Network, bounds: Bounds) -> Network:
    """The network with each neuron on as early a level as rewriting it alone can reach."""
    editor = _Editor(network, bounds, keep_depth=False)
    levels = network.depths()
    for signal in network.neurons:
        while True:
            level = max(map(levels.__getitem__, editor.neurons[signal].weights), default=0)
            levels[signal] = level + 1
            if not level or not (neuron := editor.rewriter.rewrite(signal, levels, level)):
                break
            editor.replace(signal, neuron)
    return editor.network()


class _Editor:
    """A network that can be changed. Every signal keeps its function."""

    def __init__(self, network: Network, bounds: Bounds, keep_depth: bool) -> None:
        self._original, self._bounds = network, bounds
        self.neurons = dict(network.neurons)
        self.shown = {literal >> 1 for literal in network.outputs}
        self._levels = network.depths()
        self._readers: dict[int, dict[int, None]] = {signal: {} for signal in self._levels}
        for signal, neuron in self.neurons.items():
            for source in neuron.weights:
                self._readers[source][signal] = None
        self.rewriter = Rewriter(self.neurons, self._readers, bounds)
        self._timed = keep_depth
        self._latest = dict.fromkeys(self._levels, network.depth() if keep_depth else math.inf)
        if keep_depth:
            for signal in reversed(self.neurons):
                self._hurry_sources(signal)

    def remove(self, signal: int) -> None:
        """Remove a neuron if each of its readers can be rewritten; otherwise change nothing."""
        readers = sorted(self._readers[signal], key=self._levels.__getitem__)
        before = {reader: self.neurons[reader] for reader in readers}
        for count, reader in enumerate(readers):
            neuron = self._without(reader, signal, search=len(readers) <= _MOST_READERS)
            if neuron is None:
                for changed in reversed(readers[:count]):
                    self.replace(changed, before[changed])
                return
            self.replace(reader, neuron)
        self._drop_unread(source for neuron in before.values() for source in neuron.weights)

    def replace(self, signal: int, neuron: Threshold) -> None:
        for source in self.neurons[signal].weights:
            del self._readers[source][signal]
        for source in neuron.weights:
            self._readers[source][signal] = None
        self.neurons[signal] = neuron
        if self._timed:
            self._retime(signal)

    def network(self) -> Network:
        needs = {signal: neuron.weights for signal, neuron in self.neurons.items()}
        order = [
            (s, self.neurons[s]) for s in TopologicalSorter(needs).static_order() if s in needs
        ]
        return swept(self._original.inputs, order, self._original.outputs)

    def _without(self, reader: int, source: int, search: bool) -> Threshold | None:
        merged = _merged(self.neurons[reader], source, self.neurons[source])
        if merged and self._bounds.allow(merged.weights.values()):
            return merged
        if not search:
            return None
        return self.rewriter.rewrite(reader, self._levels, self._latest[reader], source)

    def _drop_unread(self, signals: Iterable[int]) -> None:
        pending = list(signals)
        for signal in pending:
            if signal in self.neurons and not self._readers[signal] and signal not in self.shown:
                for source in self.neurons.pop(signal).weights:
                    del self._readers[source][signal]
                    pending.append(source)

    def _retime(self, changed: int) -> None:
        """Keep each neuron's level exact, and its latest level before those of its readers."""
        pending = [changed]
        for signal in pending:
            level = 1 + max(map(self._levels.__getitem__, self.neurons[signal].weights), default=0)
            if level != self._levels[signal]:
                self._levels[signal] = level
                pending += self._readers[signal]
        pending = [changed]
        for signal in pending:
            pending += self._hurry_sources(signal)

    def _hurry_sources(self, signal: int) -> list[int]:
        """Make the sources due before the neuron. Gives the neurons among them that were not."""
        due = self._latest[signal] - 1
        late = [s for s in self.neurons[signal].weights if self._latest[s] > due]
        self._latest.update(dict.fromkeys(late, due))
        return [source for source in late if source in self.neurons]


def _merged(outer: Threshold, signal: int, inner: Threshold) -> Threshold | None:
    """One neuron for `outer` and the `inner` that it reads as `signal`, where algebra gives one.

    If `inner` alone fires `outer`, then `outer` is the OR of `inner` and the rest of itself, which
    is a neuron when either of the two is a plain OR. Inverting everything gives the case of AND.
    """
    for flip in (False, True):
        whole = outer.inverted() if flip else outer
        others = dict(whole.weights)
        weight = others.pop(signal)
        part = inner if weight > 0 else inner.inverted()
        rest = Threshold(others, whole.least - min(weight, 0))
        decides = rest.span()[0] + abs(weight) >= rest.least
        apart = others.keys().isdisjoint(part.weights)
        if decides and apart and (either := _either(rest, part) or _either(part, rest)):
            return either.inverted() if flip else either
    return None


def _either(first: Threshold, second: Threshold) -> Threshold | None:
    """The OR of two neurons with no common source, if the second is an OR of literals."""
    enough, needed = first.least - first.span()[0], second.least - second.span()[0]
    if min(enough, needed) <= 0 or any(abs(w) < needed for w in second.weights.values()):
        return None
    added = {source: enough if w > 0 else -enough for source, w in second.weights.items()}
    return Threshold(
        {**first.weights, **added}, first.least + sum(w for w in added.values() if w < 0)
    )
