"""Neurons as synthesis holds them: numbered, over 0/1 signals, with whole weights.

Signals and literals are numbered as in a Boolean program: 0 is the constant low, 1 to n are the
inputs, and a literal is a signal or its inverse.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gatesim.engine.boolean.program import (
    LOW,
    Logic,
    Program,
    inverse,
    inverted_if,
    is_inverted,
    literal_of,
    translated,
    variable_of,
)
from gatesim.engine.boolean.threshold import at_least
from gatesim.model.numbers import Number


class Threshold(NamedTuple):
    """Fires when the weights of its high sources add up to `least` or more. No weight is 0."""

    weights: Mapping[int, int]
    least: int

    def inverted(self) -> Threshold:
        return Threshold({source: -w for source, w in self.weights.items()}, 1 - self.least)

    def reading(self, literals: Mapping[int, int] | Sequence[int]) -> Threshold:
        """The same rule with `literals[source]` in place of each source."""
        weights: dict[int, int] = {}
        least = self.least
        for source, weight in self.weights.items():
            literal = literals[source]
            if is_inverted(literal):
                weight, least = -weight, least - weight
            signal = variable_of(literal)
            weights[signal] = weights.get(signal, 0) + weight
        return Threshold({s: w for s, w in weights.items() if s and w}, least)

    def renumbered(self, signals: Sequence[int]) -> Threshold:
        """The same rule with `signals[source]` in place of each source. No two are the same."""
        return Threshold({signals[s]: weight for s, weight in self.weights.items()}, self.least)

    def span(self) -> tuple[int, int]:
        """The least and the greatest sum."""
        weights = self.weights.values()
        return sum(w for w in weights if w < 0), sum(w for w in weights if w > 0)

    def as_wire(self) -> int | None:
        """The literal that this neuron merely repeats, if it is a constant or has one source."""
        lowest, highest = self.span()
        if not lowest < self.least <= highest:
            return int(self.least <= lowest)
        return literal_of(min(self.weights), lowest < 0) if len(self.weights) == 1 else None


class Bounds(NamedTuple):
    """The most sources, and the largest magnitude of a weight, that a neuron may have."""

    fanin: float = math.inf
    weight: float = math.inf

    def allow(self, weights: Collection[Number]) -> bool:
        return len(weights) <= self.fanin and all(-self.weight <= w <= self.weight for w in weights)


@dataclass(frozen=True)
class Network:
    inputs: int
    neurons: Mapping[int, Threshold]
    """By signal, each after those that it reads."""
    outputs: Sequence[int]
    """Literals."""

    def depths(self) -> dict[int, int]:
        """For each signal, the most neurons on a path to it."""
        depths = dict.fromkeys(range(self.inputs + 1), 0)
        for signal, neuron in self.neurons.items():
            depths[signal] = 1 + max(map(depths.__getitem__, neuron.weights), default=0)
        return depths

    def depth(self) -> int:
        return max(self.depths().values())

    def within(self, bounds: Bounds) -> bool:
        return all(bounds.allow(neuron.weights.values()) for neuron in self.neurons.values())

    def size(self) -> int:
        """The neurons that it takes as a circuit: see `with_plain_outputs`."""
        shown = set(self.outputs)
        inverted = filter(is_inverted, shown)
        twins = sum(variable_of(x) <= self.inputs or inverse(x) in shown for x in inverted)
        return len(self.neurons) + twins + (LOW in shown)

    def cost(self, shallow: bool) -> tuple[int, int]:
        return (self.depth(), self.size()) if shallow else (self.size(), self.depth())

    def program(self) -> Program:
        logic = Logic(self.inputs)
        literals = dict(enumerate([0, *logic.inputs]))
        for signal, (weights, least) in self.neurons.items():
            terms = [(weight, literals[source]) for source, weight in weights.items()]
            literals[signal] = at_least(logic, terms, least)
        return logic.program([translated(output, literals) for output in self.outputs])


def swept(inputs: int, neurons: Iterable[tuple[int, Threshold]], outputs: Iterable[int]) -> Network:
    """The network without constants, buffers, inverters, repeats and neurons that nothing needs."""
    literals = {signal: literal_of(signal) for signal in range(inputs + 1)}
    kept: dict[int, Threshold] = {}
    known: dict[tuple[object, ...], int] = {}
    for signal, original in neurons:
        neuron = original.reading(literals)
        literal = neuron.as_wire()
        if literal is None:
            flip = neuron.weights[min(neuron.weights)] < 0
            weights, least = neuron.inverted() if flip else neuron
            key = least, *sorted(weights.items())
            literal = inverted_if(known.setdefault(key, literal_of(signal, flip)), flip)
            kept[signal] = neuron
        literals[signal] = literal
    shown = [translated(output, literals) for output in outputs]
    needed = set(map(variable_of, shown))
    for signal in reversed(kept):
        if signal in needed:
            needed.update(kept[signal].weights)
    return Network(inputs, {s: neuron for s, neuron in kept.items() if s in needed}, shown)


def with_plain_outputs(network: Network) -> Network:
    """The network with a signal for each output, none inverted or the constant.

    Readers can take either polarity, so this adds neurons only for constants, inverted inputs,
    and neurons that are shown both ways.
    """
    shown = set(network.outputs)
    flipped = {variable_of(x) for x in shown if is_inverted(x) and inverse(x) not in shown}
    flipped &= network.neurons.keys()
    literals = {signal: literal_of(signal, signal in flipped) for signal in network.depths()}
    neurons = {
        signal: (neuron.inverted() if signal in flipped else neuron).reading(literals)
        for signal, neuron in network.neurons.items()
    }
    outputs = [translated(output, literals) for output in network.outputs]
    missing = dict.fromkeys(output for output in outputs if is_inverted(output) or output == LOW)
    added = {literal: signal for signal, literal in enumerate(missing, max(literals) + 1)}
    for literal, signal in added.items():
        source = variable_of(literal)
        twin = neurons.get(source) or Threshold({source: 1} if source else {}, 1)
        neurons[signal] = twin.inverted() if is_inverted(literal) else twin
    plain = [literal_of(added[output]) if output in added else output for output in outputs]
    return Network(network.inputs, neurons, plain)
