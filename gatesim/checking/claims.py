"""What a check sets out to prove: a claim for each output or bus, to hold on every row."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from gatesim.checking.ports import Matching
from gatesim.engine.conditions.expectation import Quantity, bus_value, formula_value
from gatesim.model.circuit import Circuit
from gatesim.model.formulas.parser import parse_arithmetic
from gatesim.model.formulas.terms import Scope, names_in
from gatesim.model.names import unused_name
from gatesim.model.neuron import LEVELS, high_above
from gatesim.model.numbers import Value

NUMERIC = ("relu", "linear")
"""The activations whose values are compared as numbers. All other signals are low or high."""


class Side(NamedTuple):
    """A circuit that takes part, each input's place in the row, and the signals that are read."""

    circuit: Circuit
    places: Mapping[str, int]
    signals: Sequence[str]


class Outcome(NamedTuple):
    """The two ends of a claim. `binding` is 0 on a row where the reference does not care."""

    actual: Quantity
    expected: Quantity
    binding: Quantity

    def broken(self) -> Quantity:
        return self.binding * (self.actual != self.expected)


Readings = Sequence[Mapping[str, Quantity]]
"""For each side, the `reading` of each of its signals."""


class Claims(NamedTuple):
    """`outcomes(readings, one)` has an outcome for each target, in the type that `one` has."""

    inputs: Mapping[str, tuple[int, int]]
    """The inputs of a row, with their low and high values. The circuit's own come first."""
    sides: Sequence[Side]
    """The circuit; then the reference and its don't-cares, if there are any."""
    targets: Sequence[str]
    outcomes: Callable[[Readings, Quantity], list[Outcome]]


def reading(kind: str, value: Value) -> Value:
    """A signal's value as a claim sees it: a number, or 1 for high and 0 for low."""
    return value if kind in NUMERIC else int(value > high_above(kind))


def level(kind: str, bit: Quantity, one: Quantity = 1) -> Quantity:
    """The value that stands for low or high in a signal of this kind."""
    return one * bit * 2 - one if kind in ("bipolar", "sign", "tanh") else bit


def expect_claims(circuit: Circuit) -> Claims:
    """Each entry of the circuit's `expect` holds."""
    buses = circuit.buses
    scope = Scope.of(circuit)
    formulas = {
        target: parse_arithmetic(text, None, scope) for target, text in circuit.expect.items()
    }
    members = {
        name: [circuit.signal(member) for member in buses.get(name, [name])]
        for target, terms in formulas.items()
        for name in (target, *names_in(terms))
    }

    def outcomes(readings: Readings, one: Quantity) -> list[Outcome]:
        values = {
            name: bus_value([readings[0][signal] for signal in signals], one)
            for name, signals in members.items()
        }
        return [
            Outcome(values[target], formula_value(terms, values.__getitem__, one), one)
            for target, terms in formulas.items()
        ]

    read = [signal for signals in members.values() for signal in signals]
    side = Side(circuit, _places(circuit.inputs), list(dict.fromkeys(read)))
    return Claims(_input_levels(circuit), [side], list(formulas), outcomes)


def reference_claims(circuit: Circuit, reference: Circuit, matching: Matching) -> Claims:
    """Each matched output equals the reference's, wherever the reference cares."""
    inputs, partners = _input_levels(circuit), dict(matching.inputs)
    for name, levels in _input_levels(reference).items():
        if name not in partners:
            partners[name] = unused_name(name, inputs)
            inputs[partners[name]] = levels
    places = _places(list(inputs))
    their_places = {name: places[partner] for name, partner in partners.items()}
    ours = [circuit.output_signals[name] for name in matching.outputs.values()]
    theirs = [reference.output_signals[name] for name in matching.outputs]
    sides = [Side(circuit, _places(circuit.inputs), ours), Side(reference, their_places, theirs)]
    free = reference.dont_care.output_signals if reference.dont_care else {}
    if reference.dont_care:
        masks = [free[name] for name in matching.outputs if name in free]
        mask_places = {name: their_places[name] for name in reference.dont_care.inputs}
        sides.append(Side(reference.dont_care, mask_places, masks))

    def outcomes(readings: Readings, one: Quantity) -> list[Outcome]:
        found = []
        for name, our, their in zip(matching.outputs, ours, theirs, strict=True):
            actual, expected = readings[0][our], readings[1][their]
            our_kind, their_kind = circuit.kinds[our], reference.kinds[their]
            if our_kind in NUMERIC or their_kind in NUMERIC:
                actual, expected = level(our_kind, actual, one), level(their_kind, expected, one)
            binding = one - readings[2][free[name]] if name in free else one
            found.append(Outcome(actual, expected, binding))
        return found

    return Claims(inputs, sides, list(matching.outputs.values()), outcomes)


def all_free_claims(claims: Claims) -> Claims | None:
    """Each target is a don't-care on every row. None, if some target has no don't-cares."""
    masks = claims.sides[2:]
    if not masks or len(masks[0].signals) < len(claims.targets):
        return None

    def outcomes(readings: Readings, one: Quantity) -> list[Outcome]:
        return [Outcome(readings[0][signal], one, one) for signal in masks[0].signals]

    return claims._replace(sides=masks, outcomes=outcomes)


def _input_levels(circuit: Circuit) -> dict[str, tuple[int, int]]:
    return {name: LEVELS[circuit.kinds[name]] for name in circuit.inputs}


def _places(names: Sequence[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}
