"""A two-valued neuron's rule in the form that analysis wants: positive, whole and sorted."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from gatesim.engine.boolean.lowering import integer_form
from gatesim.model.neuron import LEVELS, THRESHOLD_ACTIVATIONS, Neuron


class FiringRule(NamedTuple):
    """The neuron fires when the weights of its active sources add up to `least` or more.

    A source is active when it is high, or when it is low if it is `inverted`. Sources come
    smallest weight first, and those of weight 0 are left out.
    """

    sources: tuple[str, ...]
    weights: tuple[int, ...]
    inverted: tuple[bool, ...]
    least: int
    tie: int
    """The total at which the neuron's own sum is exactly 0."""

    @property
    def constant(self) -> bool | None:
        """True if it always fires, False if it never does, else None."""
        return None if 0 < self.least <= sum(self.weights) else self.least <= 0

    def without_smallest(self, count: int) -> "FiringRule":
        kept = self.sources[count:], self.weights[count:], self.inverted[count:]
        return FiringRule(*kept, self.least, self.tie)

    def high_sources(self, active: Container[int]) -> set[str]:
        """The sources that are high when just those at these positions are active."""
        return {s for i, s in enumerate(self.sources) if (i in active) != self.inverted[i]}


def rule_of(neuron: Neuron, kinds: Mapping[str, str]) -> FiringRule | None:
    """None unless it is a step or sign neuron, and all of its sources are two-valued."""
    reads_bits = all(kinds[source] in LEVELS for source in neuron.weights)
    if neuron.activation not in THRESHOLD_ACTIVATIONS or not reads_bits:
        return None
    weights, least = integer_form(neuron, kinds)
    least -= sum(weight for weight in weights.values() if weight < 0)
    sources = sorted((s for s in weights if weights[s]), key=lambda s: abs(weights[s]))
    return FiringRule(
        tuple(sources),
        tuple(abs(weights[source]) for source in sources),
        tuple(weights[source] < 0 for source in sources),
        least,
        least if neuron.fire_on_tie else least - 1,
    )
