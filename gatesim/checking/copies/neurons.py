"""Whether a neuron, or an argmax layer, has the same function as another with other weights."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from gatesim.checking.copies.rules import rule_of, rules_agree
from gatesim.checking.copies.winners import Levels, has_same_winners
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import LEVELS, Neuron
from gatesim.model.numbers import Number, as_integers, simplest


def namesakes_agree(circuit: Circuit, other: Circuit) -> Iterator[bool]:
    """For each neuron or argmax layer, whether it is proved to have the function of its namesake.

    The circuits have the same names and kinds, and only step, sign and argmax neurons.
    """
    for units in scaled_together(circuit):
        yield _agree(units, [other.neuron(unit.name) for unit in units], circuit.kinds)


def _agree(units: Sequence[Neuron], others: Sequence[Neuron], kinds: Mapping[str, str]) -> bool:
    wiring = [[([*n.weights], n.activation) for n in each] for each in (units, others)]
    if wiring[0] != wiring[1]:
        return False
    levels = source_levels(units[0], kinds)
    if levels is not None and units[0].activation != "argmax":
        return rules_agree(rule_of(units[0], kinds), rule_of(others[0], kinds))
    if scaled_to_whole(units) == scaled_to_whole(others):
        return True
    return levels is not None and has_same_winners(units, others, levels)


def scaled_together(circuit: Circuit) -> Iterator[list[Neuron]]:
    """Each neuron alone, but the units of an argmax layer together, since their sums compete."""
    for neuron in circuit.neurons():
        if neuron.activation != "argmax":
            yield [neuron]
        elif neuron.layer and circuit.layers[neuron.layer][0] == neuron.name:
            yield [*circuit.neurons(circuit.layers[neuron.layer])]


def source_levels(neuron: Neuron, kinds: Mapping[str, str]) -> Levels | None:
    """The low and high of each source, or None if some source is not two-valued."""
    levels = [LEVELS[kinds[source]] for source in neuron.weights if kinds[source] in LEVELS]
    return levels if len(levels) == len(neuron.weights) else None


def scaled_to_whole(units: Sequence[Neuron]) -> list[Neuron]:
    """The neurons times the one number that makes their weights whole and in lowest terms."""
    whole, scale = as_integers(weight for unit in units for weight in unit.weights.values())
    factor = Fraction(scale, math.gcd(*whole) or 1)

    def times(number: Number) -> Number:
        return simplest(factor * number)

    return [
        unit._replace(weights={s: times(w) for s, w in unit.weights.items()}, bias=times(unit.bias))
        for unit in units
    ]
