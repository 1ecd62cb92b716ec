"""Neurons as synthesis holds them: numbered, over 0/1 signals, with whole weights.

Signals and literals are numbered as in a Boolean program: 0 is the constant low, 1 to n are the
inputs, and a literal is a signal or its inverse.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gatesim.engine.boolean.ands import as_ands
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

    @classmethod
    def of(cls, weights: Iterable[int], least: int) -> Threshold:
        """A neuron whose sources are the places of its weights, from 0."""
        return cls({place: weight for place, weight in enumerate(weights) if weight}, least)

    @classmethod
    def over(cls, terms: Sequence[tuple[int, int]], least: int) -> Threshold:
        """A neuron from pairs of a weight and a literal."""
        return cls.of((weight for weight, _ in terms), least).reading([x for _, x in terms])

    def sources(self) -> tuple[int, ...]:
        """In rising order. A constant counts as reading signal 0, so that there is always one."""
        return tuple(sorted(self.weights)) or (0,)

    def largest_weight(self) -> int:
        return max(map(abs, self.weights.values()), default=0)

    def normal_form(self) -> tuple[tuple[object, ...], bool]:
        """A key that the neuron shares with its inverse, and whether it is the inverse's own."""
        inverted = bool(self.weights) and self.weights[min(self.weights)] < 0
        weights, least = self.inverted() if inverted else self
        return (least, *sorted(weights.items())), inverted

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
        return len(weights) <= self.fanin and (
            not weights or -self.weight <= min(weights) <= max(weights) <= self.weight
        )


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

    def dues(self, depth: float) -> dict[int, float]:
        """For each signal, the most depth that it may have if the outputs are to be within this."""
        dues = dict.fromkeys([*range(self.inputs + 1), *self.neurons], depth)
        for signal, neuron in reversed([*self.neurons.items()]):
            for source in neuron.weights:
                dues[source] = min(dues[source], dues[signal] - 1)
        return dues

    def shown(self) -> set[int]:
        """The signals that are outputs, either way up."""
        return set(map(variable_of, self.outputs))

    def wires(self) -> int:
        return sum(len(neuron.weights) for neuron in self.neurons.values())

    def within(self, bounds: Bounds) -> bool:
        return all(bounds.allow(neuron.weights.values()) for neuron in self.neurons.values())

    def size(self) -> int:
        """The neurons that it takes as a circuit: see `with_plain_outputs`."""
        shown = set(self.outputs)
        inverted = filter(is_inverted, shown)
        twins = sum(variable_of(x) <= self.inputs or inverse(x) in shown for x in inverted)
        return len(self.neurons) + twins + (LOW in shown)

    def cost(self, depth: float) -> tuple[float, int, int]:
        """First comes being within `depth`, or near it; then few neurons; then little depth."""
        own = self.depth()
        return max(0, own - depth), self.size(), own

    def program(self, tick: Callable[[], object] = lambda: None) -> Program:
        logic = Logic(self.inputs, tick)
        literals = dict(enumerate([LOW, *logic.inputs]))
        for signal, (weights, least) in self.neurons.items():
            tick()
            terms = [(weight, literals[source]) for source, weight in weights.items()]
            literals[signal] = at_least(logic, terms, least)
        return logic.program([translated(output, literals) for output in self.outputs])

    def part(self, places: Iterable[int]) -> Network:
        """The network for the outputs at these places."""
        return self.only([self.outputs[place] for place in places])

    def only(self, outputs: Sequence[int]) -> Network:
        """The network with these literals as its outputs, and just the neurons that they need."""
        needed = set(map(variable_of, outputs))
        for signal in reversed([*self.neurons]):
            if signal in needed:
                needed.update(self.neurons[signal].weights)
        neurons = {signal: neuron for signal, neuron in self.neurons.items() if signal in needed}
        return Network(self.inputs, neurons, outputs)


class Wiring:
    """A network under construction. It has no constants, buffers, inverters or repeats."""

    def __init__(self, inputs: int) -> None:
        self.inputs = [*map(literal_of, range(1, inputs + 1))]
        self._neurons: dict[int, Threshold] = {}
        self._literals: dict[tuple[object, ...], int] = {}

    def add(self, neuron: Threshold) -> int:
        """The literal that the neuron computes."""
        if (wire := neuron.as_wire()) is not None:
            return wire
        key, inverted = neuron.normal_form()
        if key not in self._literals:
            signal = len(self.inputs) + len(self._neurons) + 1
            self._neurons[signal], self._literals[key] = neuron, literal_of(signal, inverted)
        return inverted_if(self._literals[key], inverted)

    def all_of(self, literals: Sequence[int]) -> int:
        return self.add(Threshold.over([(1, literal) for literal in literals], len(literals)))

    def include(self, network: Network, inputs: Sequence[int]) -> list[int]:
        """Copy a network in, with these literals as its inputs. Gives its outputs."""
        literals = dict(enumerate([LOW, *inputs]))
        for signal, neuron in network.neurons.items():
            literals[signal] = self.add(neuron.reading(literals))
        return [translated(output, literals) for output in network.outputs]

    def include_gates(self, program: Program, inputs: Sequence[int]) -> list[int]:
        """As `include`, with a neuron for each AND gate that the program takes."""
        graph, new = as_ands(program), [LOW, *inputs]
        for _, a, b, _ in graph.gates:
            new.append(self.all_of([translated(a, new), translated(b, new)]))
        return [translated(output, new) for output in graph.outputs]

    def network(self, outputs: Sequence[int]) -> Network:
        return Network(len(self.inputs), self._neurons, outputs).only(outputs)


def swept(network: Network) -> Network:
    """The network without constants, buffers, inverters, repeats and neurons that nothing needs."""
    wiring = Wiring(network.inputs)
    return wiring.network(wiring.include(network, wiring.inputs))


def joined(parts: Sequence[tuple[Sequence[int], Network]]) -> Network:
    """One network from several over the same inputs, each with the places of its outputs."""
    wiring = Wiring(parts[0][1].inputs)
    outputs: dict[int, int] = {}
    for places, network in parts:
        outputs.update(zip(places, wiring.include(network, wiring.inputs), strict=True))
    return wiring.network([outputs[place] for place in sorted(outputs)])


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
