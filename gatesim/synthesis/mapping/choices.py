"""The signals that a network might have, and for each the neurons that could compute it."""

import math
from collections import defaultdict

from gatesim.engine.boolean.program import inverted_if, is_inverted, literal_of, variable_of
from gatesim.synthesis.network import Bounds, Threshold

MERGE_LIMITS = Bounds(fanin=32, weight=255)
"""Where the user sets no bound, merging stops here. A chain would otherwise grow without end."""

_WIDEST_LOOKED_UP = 3  # Patterns ask mostly for neurons this narrow, and indexing all is slow.

Sources = tuple[int, ...]


def merge_limits(bounds: Bounds) -> Bounds:
    pairs = zip(bounds, MERGE_LIMITS, strict=True)
    return Bounds(*(bound if bound < math.inf else limit for bound, limit in pairs))


class Choices:
    """A neuron that is offered for a signal computes it on every row, whatever else is chosen.

    Two signals may have neurons that read each other. A cover picks neurons that form no loop.
    """

    def __init__(self, inputs: int, bounds: Bounds) -> None:
        self.inputs, self.bounds = inputs, bounds
        self.limits = merge_limits(bounds)
        self.limited = False
        """Whether MERGE_LIMITS has turned away a neuron that the bounds allow."""
        self.neurons: list[dict[Sources, Threshold]] = [{} for _ in range(inputs + 1)]
        """By signal."""
        self.linear: defaultdict[int, dict[Sources, Threshold]] = defaultdict(dict)
        """Neurons whose sum is always `least` or one less, so the signal is linear in it."""
        self._literals: dict[tuple[object, ...], int] = {}

    def new_signal(self) -> int:
        self.neurons.append({})
        return len(self.neurons) - 1

    def offer(self, signal: int, neuron: Threshold, linear: bool = False) -> bool:
        """Add the neuron if it is within the limits, and tell whether it is."""
        if signal in neuron.weights:
            return False
        if not self.limits.allow(neuron.weights.values()):
            self.limited = self.limited or self.bounds.allow(neuron.weights.values())
            return False
        self.add(signal, neuron, linear)
        return True

    def add_for(self, literal: int, neuron: Threshold, linear: bool = False) -> Threshold | None:
        """Add a neuron for a literal, if the bounds allow. Gives it as one for the signal."""
        signal = variable_of(literal)
        if signal <= self.inputs or signal in neuron.weights:
            return None
        if not self.bounds.allow(neuron.weights.values()):
            return None
        plain = neuron.inverted() if is_inverted(literal) else neuron
        self.add(signal, plain, linear)
        return plain

    def add(self, signal: int, neuron: Threshold, linear: bool = False) -> None:
        """Of two neurons with the same sources, the one with the smaller weights stays."""
        sources = neuron.sources()
        if linear:
            self.linear[signal].setdefault(sources, neuron)
        known = self.neurons[signal].get(sources)
        if known is None and len(sources) <= _WIDEST_LOOKED_UP:
            key, inverted = neuron.normal_form()
            self._literals.setdefault(key, literal_of(signal, inverted))
        if known is None or neuron.largest_weight() < known.largest_weight():
            self.neurons[signal][sources] = neuron

    def literal_for(self, neuron: Threshold) -> int:
        """The literal that the neuron computes. Its signal is new, unless one is known."""
        key, inverted = neuron.normal_form()
        if key not in self._literals:
            signal = self.new_signal()
            self._literals[key] = literal_of(signal, inverted)
            self.add(signal, neuron)
        return inverted_if(self._literals[key], inverted)
