"""The circuits of some claims as layers of matrices, through which bounds pass.

The arithmetic is in floats. Each sum is widened by its `slack`, which is more than all that
rounding can do to it, so the bounds are always true ones.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gatesim.checking.bounds.intervals import Interval
from gatesim.checking.claims import Side
from gatesim.engine.boolean.lowering import integer_form
from gatesim.engine.conditions.probes import Probe
from gatesim.engine.numeric.signals import ROUNDING, UNDERFLOW, Array
from gatesim.model.circuit import Circuit
from gatesim.model.graph import Graph
from gatesim.model.neuron import LEVELS, THRESHOLD_ACTIVATIONS, Neuron, duel, high_above
from gatesim.model.numbers import as_float

_LARGEST = 1e100
_FUNCTION_ERROR = 1e-14
"""More than the error of a float sigmoid or tanh, here or in the plain evaluator."""


class Rule(NamedTuple):
    """A neuron in floats, over sources in which every two-valued signal is 0 or 1.

    Besides those of neurons, `activation` may be "threshold", for 1 where the sum is above 0; or
    "all", for 1 where every source is 1. The sum of a threshold is never nearer 0 than `gap`.
    """

    sources: Sequence[Hashable]
    weights: Array
    bias: float
    activation: str
    gap: float = 0


class Layer(NamedTuple):
    """Nodes of one depth and activation. `weights` is nodes × sources."""

    nodes: slice
    sources: Array | slice
    weights: Array
    rises: Array
    """The positive weights, with 0 for the others."""
    falls: Array
    """The negative weights, likewise."""
    biases: Array
    slack: Array
    activation: str


class Bounds(NamedTuple):
    """Nodes × cases of the least and greatest values, and of the least sums."""

    low: Array
    high: Array
    sums: Array


class Network:
    """Its nodes are the front, which reads the inputs of a row, and then the layers behind that.

    Nothing behind the front reads an input: it reads a node that copies the input.
    """

    def __init__(self, sides: Sequence[Side], inputs: int) -> None:
        rules: dict[Hashable, Rule] = {}
        for side in sides:
            rules |= _rules_of(side)
        groups = _by_depth(rules)
        self.numbers = {node: number for number, node in enumerate(n for g in groups for n in g)}
        """Each node's position. A signal's node is its side's role and its name."""
        self.front: list[Layer] = []
        self.behind: list[Layer] = []
        self._reach = np.ones(len(rules))
        for group in groups:
            self._add_layer([rules[node] for node in group], self.numbers[group[0]], inputs)
        self.weights = np.vstack([layer.weights for layer in self.front])
        """Front nodes × inputs."""
        self.biases = np.concatenate([layer.biases[:, 0] for layer in self.front])
        self.slack = np.concatenate([layer.slack[:, 0] for layer in self.front])
        front = [rules[node] for node in self.numbers][: len(self.weights)]
        self.gaps = np.array([rule.gap for rule in front])
        self.is_threshold = np.array([rule.activation == "threshold" for rule in front])
        self.is_finite = bool((self._reach < _LARGEST).all())
        """False if the numbers are too large for floats, and the bounds mean nothing."""

    def bounds(self, least: Array, most: Array) -> Bounds:
        """Given bounds on the sums of the front, as nodes × cases."""
        low, high, sums = (np.empty((len(self.numbers), least.shape[1])) for _ in range(3))
        for layer in self.front:
            nodes = layer.nodes
            sums[nodes] = least[nodes]
            low[nodes], high[nodes] = _activated(layer, least[nodes], most[nodes])
        for layer in self.behind:
            nodes, lows, highs = layer.nodes, low[layer.sources], high[layer.sources]
            if layer.activation == "all":
                low[nodes], high[nodes] = lows.min(axis=0), highs.min(axis=0)
                sums[nodes] = sums[layer.sources].min(axis=0)
                continue
            widths = highs - lows
            least = most = layer.weights @ lows + layer.biases
            if widths.any():
                least, most = least + layer.falls @ widths, most + layer.rises @ widths
            sums[nodes] = least
            low[nodes], high[nodes] = _activated(layer, least, most)
        return Bounds(low, high, sums)

    def node_of(self, side: Side, probe: Probe) -> int:
        return self.numbers[_node(side, *probe)]

    def readings(self, side: Side, bounds: Bounds) -> dict[Probe, Interval]:
        readings = {}
        for probe in side.probes:
            node, kind = self.node_of(side, probe), side.circuit.kinds[probe.signal]
            low, high = bounds.low[node], bounds.high[node]
            if probe.aspect == "high" and kind not in LEVELS:
                low, high = low > high_above(kind), high > high_above(kind)
            readings[probe] = Interval(low, high, probe.aspect != "value")
        return readings

    def _add_layer(self, rules: Sequence[Rule], first: int, inputs: int) -> None:
        is_front = all(isinstance(source, int) for source in rules[0].sources)
        if is_front:
            sources: Sequence[Hashable] = range(inputs)
        else:
            sources = list(dict.fromkeys(source for rule in rules for source in rule.sources))
        columns = {source: column for column, source in enumerate(sources)}
        weights = np.zeros((len(rules), len(sources)))
        for row, rule in zip(weights, rules, strict=True):
            row[[columns[source] for source in rule.sources]] = rule.weights
        numbers = np.array(sources if is_front else [self.numbers[s] for s in sources], np.intp)
        biases, sizes = np.array([[rule.bias] for rule in rules]), abs(weights)
        reach = sizes @ (np.ones(inputs) if is_front else self._reach[numbers])[:, None]
        reach += abs(biases) + 1
        slack = 4 * (len(sources) + 8) * ROUNDING * reach + UNDERFLOW
        nodes, activation = slice(first, first + len(rules)), rules[0].activation
        is_bounded = activation not in ("relu", "linear") and (reach < _LARGEST).all()
        self._reach[nodes] = 1 if is_bounded else 2 * reach[:, 0]
        is_run = len(numbers) and (np.diff(numbers) == 1).all()  # A slice saves a copy.
        reads = slice(numbers[0], numbers[-1] + 1) if is_run else numbers
        rises, falls = weights.clip(min=0), weights.clip(max=0)
        layer = Layer(nodes, reads, weights, rises, falls, biases, slack, activation)
        (self.front if is_front else self.behind).append(layer)


@lru_cache(maxsize=16)
def network_of(sides: tuple[Side, ...], inputs: int) -> Network:
    with np.errstate(all="ignore"):  # Overflow shows in `is_finite`.
        return Network(sides, inputs)


def _activated(layer: Layer, least: Array, most: Array) -> tuple[Array, Array]:
    if layer.activation == "threshold":
        return least > layer.slack, most >= -layer.slack
    least, most = least - layer.slack, most + layer.slack
    match layer.activation:
        case "relu":
            return np.maximum(least, 0), np.maximum(most, 0)
        case "tanh":
            return np.tanh(least) - _FUNCTION_ERROR, np.tanh(most) + _FUNCTION_ERROR
        case "sigmoid":
            low, high = (0.5 + np.tanh(sums / 2) / 2 for sums in (least, most))
            return low - _FUNCTION_ERROR, high + _FUNCTION_ERROR
        case "softmax":
            return np.zeros_like(least), np.ones_like(most)
    return least, most


def _node(side: Side, signal: str, aspect: str = "high") -> Hashable:
    if signal in side.places:
        return "input", side.places[signal]
    return (side.role, signal, "wins") if aspect == "wins" else (side.role, signal)


def _rules_of(side: Side) -> dict[Hashable, Rule]:
    """The nodes that the side's probes need, each after its sources. An input is its place."""
    circuit, places = side.circuit, side.places
    rules: dict[Hashable, Rule] = {}

    def copy(name: str) -> Hashable:
        node = _node(side, name)
        if name in places:
            rules.setdefault(node, Rule([places[name]], np.ones(1), -0.5, "threshold", 0.5))
        return node

    def add(node: Hashable, name: str, rival: str | None = None) -> None:
        rule = _rule(circuit, name, rival)
        names = list(map(str, rule.sources))
        is_front = places.keys() >= set(names)
        sources = [places[source] if is_front else copy(source) for source in names]
        rules[node] = rule._replace(sources=sources)

    def add_winner(node: Hashable, unit: str) -> None:
        units = next(units for units in circuit.layers.values() if unit in units)
        duels = {(side.role, unit, "against", rival): rival for rival in units if rival != unit}
        for each, rival in duels.items():
            add(each, unit, rival)
        always = Rule([], np.ones(0), 0.5, "threshold", 0.5)
        rules[node] = Rule(list(duels), np.ones(len(duels)), 0, "all") if duels else always

    cone = circuit.cone(side.signals)
    wanted = {probe.signal for probe in side.probes if probe.aspect != "wins"}
    wanted.update(source for name in cone for source in circuit.graph.pred[name])
    for name in filter(wanted.__contains__, cone):
        (add_winner if circuit.kinds[name] == "argmax" else add)(_node(side, name), name)
    for signal, aspect in side.probes:
        if aspect == "wins":
            add_winner(_node(side, signal, aspect), signal)
        elif signal in places:
            copy(signal)
    return rules


def _rule(circuit: Circuit, name: str, rival: str | None) -> Rule:
    """A neuron, or its duel with another unit of its layer, over the names of its sources."""
    known = _known_rules(circuit.graph)
    if (name, rival) not in known:
        neuron = circuit.neuron(name)
        if rival is not None:
            units = circuit.layers[str(neuron.layer)]
            neuron = duel(neuron, circuit.neuron(rival), units.index(name) < units.index(rival))
        known[name, rival] = _in_floats(neuron, circuit.kinds)
    return known[name, rival]


@lru_cache(maxsize=2)
def _known_rules(graph: Graph) -> dict[tuple[str, str | None], Rule]:
    """Questions about many rows share their neurons."""
    return {}


def _in_floats(neuron: Neuron, kinds: Mapping[str, str]) -> Rule:
    sources, is_threshold = list(neuron.weights), neuron.activation in THRESHOLD_ACTIVATIONS
    if is_threshold and all(kinds[source] in LEVELS for source in sources):
        # The sum moves in whole steps, so the threshold can go midway between two of them.
        weights, least = integer_form(neuron, kinds)
        step = math.gcd(*weights.values()) or 1
        middle = -(-least // step) * 2 * step - step
        unit = 2 * max(step, abs(least), *map(abs, weights.values()))
        scaled = np.array([2 * weight / unit for weight in weights.values()])
        return Rule(sources, scaled, -middle / unit, "threshold", step / unit)
    spans, bias = [], neuron.bias
    for source, weight in neuron.weights.items():
        low, high = LEVELS.get(kinds[source], (0, 1))
        spans.append(as_float(weight if low == 0 else weight * (high - low)))
        bias += low and low * weight
    activation = "threshold" if is_threshold else neuron.activation
    return Rule(sources, np.array(spans), as_float(bias), activation)


def _by_depth(rules: Mapping[Hashable, Rule]) -> list[list[Hashable]]:
    """The nodes in groups of one depth and activation. Each "all" is a group of its own."""
    depths: dict[Hashable, int] = {}
    groups: dict[tuple[int, Hashable], list[Hashable]] = {}
    for node, rule in rules.items():
        depths[node] = 1 + max((depths.get(source, 0) for source in rule.sources), default=0)
        kind = node if rule.activation == "all" else rule.activation
        groups.setdefault((depths[node], kind), []).append(node)
    return [groups[key] for key in sorted(groups, key=lambda key: key[0])]
