"""The same neurons and wires with small whole weights, each neuron keeping its function."""

import math
import warnings
from collections.abc import Sequence
from functools import cache

import numpy as np

from gatesim.checking.copies.neurons import scaled_to_whole, scaled_together, source_levels
from gatesim.checking.copies.rules import WIDEST_HALVED, Halves, Rule, is_near_multiple, rule_of
from gatesim.model.building.editing import with_neurons
from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock, OutOfTime
from gatesim.model.errors import CircuitError, Note, counted
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import Number
from gatesim.synthesis.argmax_weights import smaller_layers
from gatesim.synthesis.circuits import rescaled
from gatesim.synthesis.function import TABLE_INPUTS
from gatesim.synthesis.identify import WIDEST_MINIMISED
from gatesim.synthesis.network import Bounds
from gatesim.synthesis.weights import Rows, minimal_neuron, rounded_neuron

_FINEST_GRID = 128  # The largest weight of 8 bits.
_BOUNDED_SECONDS = 10  # For each neuron, the search for whole weights within --max-weight.
_HARD = {"sigmoid": "step", "tanh": "sign", "softmax": "argmax"}


def hardened(spec: Circuit) -> Circuit:
    """The circuit with each smooth neuron made the step that it approaches."""
    for name, kind in spec.kinds.items():
        if kind in ("relu", "linear"):
            raise CircuitError(
                f"`{name}` is {kind}, so other weights would change its value",
                fix="Leave out --keep-structure."
                if spec.graph.out_degree(name)
                else "If this is a classifier's last layer, give --argmax.",
            )
    smooth = [neuron for neuron in spec.neurons() if neuron.activation in _HARD]
    steps = (n._replace(activation=_HARD[n.activation], fire_on_tie=None) for n in smooth)
    return with_neurons(spec, steps) if smooth else spec


def quantised(spec: Circuit, largest: float, clock: Clock | None) -> Circuit:
    """Whole weights, if possible within `largest`. Without a clock they are only scaled."""
    smallest = cache(_smallest)  # A netlist has few different rules.

    def with_whole_weights(units: list[Neuron], clock: Clock | None) -> list[Neuron]:
        if (levels := source_levels(units[0], spec.kinds)) is None:
            return scaled_to_whole(units)
        if units[0].activation == "argmax":
            scaled = scaled_to_whole(units)
            if not clock or _largest_weight(scaled) <= 1:
                return scaled
            return min([scaled, *smaller_layers(units, levels, clock)], key=_largest_weight)
        (neuron,) = units
        rule, spans = rule_of(neuron, spec.kinds), tuple(high - low for low, high in levels)
        weights, least = smallest(rule, spans, largest, clock) if clock else rule
        new = rescaled(dict(zip(neuron.weights, weights, strict=True)), least, spec.kinds)
        return [neuron._replace(weights=new.weights, bias=new.bias)]

    changed, late = [], 0
    for units in scaled_together(spec):
        try:
            changed += with_whole_weights(units, clock)
        except OutOfTime:
            changed += with_whole_weights(units, None)
            late += len(units)
    if late:
        message = f"time ran out, so the weights of {counted(late, 'neuron')} are only scaled"
        warnings.warn(Note(message), stacklevel=1)
    return with_neurons(spec, changed)


def _largest_weight(units: Sequence[Neuron]) -> Number:
    return max(unit.largest_weight for unit in units)


def _smallest(rule: Rule, spans: tuple[int, ...], largest: float, clock: Clock) -> Rule:
    """`spans` is how far each source moves from low to high, which decides what is small."""
    clock.tick()
    unit = min(spans, default=1)
    steps = np.array(spans, np.int8) // unit
    found = _on_a_grid(rule) if len(spans) > WIDEST_HALVED else _fitted(rule, steps, largest, clock)

    def size(each: Rule) -> float:
        sizes = [abs(weight) * 2 // span for weight, span in zip(each[0], spans, strict=True)]
        return max(sizes, default=0) // (math.gcd(*sizes) or 1)

    return found if found and size(found) <= size(rule) else rule


def _fitted(rule: Rule, steps: Rows, largest: float, clock: Clock) -> Rule | None:
    """A linear program on the rows nearest the threshold, and on any that it gets wrong."""
    halves, inputs = Halves(rule), len(steps)
    rows, high = halves.every_row() if inputs <= TABLE_INPUTS else halves.nearest()
    while True:
        clock.tick()
        if inputs <= WIDEST_MINIMISED:
            neuron = minimal_neuron(rows * steps, high, Bounds()).neuron
        else:
            neuron = rounded_neuron(rows * steps, high, Bounds())
        if neuron and neuron.largest_weight() > largest:
            seconds = min(_BOUNDED_SECONDS, clock.left())
            neuron = (
                minimal_neuron(rows * steps, high, Bounds(weight=largest), seconds).neuron or neuron
            )
        if not neuron:
            return None
        weights = (neuron.weights.get(place, 0) * int(step) for place, step in enumerate(steps))
        small = tuple(weights), neuron.least
        more, wanted = halves.mistakes(small)
        if not len(more):
            return small
        rows, high = np.vstack([rows, more]), np.concatenate([high, wanted])


def _on_a_grid(rule: Rule) -> Rule | None:
    """For a wide neuron: its weights rounded to a few steps, if the errors never add up to one."""
    weights, least = rule
    top = max(map(abs, weights)) or 1
    shares = np.array([weight / top for weight in weights])
    for steps in range(1, _FINEST_GRID):
        if abs((rounded := (shares * steps).round()) - shares * steps).sum() < 1:
            small = tuple(map(int, rounded))
            for threshold in (least * steps // top + more for more in (0, 1, 2)):
                if is_near_multiple(rule, (small, threshold)):
                    return small, threshold
    return None
