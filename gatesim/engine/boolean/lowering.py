"""From neurons to a Boolean program. This is where "when does it fire" is decided."""

from __future__ import annotations

import math
from collections.abc import Collection, Container, Hashable, Iterable, Mapping, Sequence
from itertools import combinations, filterfalse
from typing import NamedTuple

from gatesim.engine.boolean.adders import add_terms, first_largest
from gatesim.engine.boolean.lookup_tables import lookup_tables
from gatesim.engine.boolean.program import HIGH, Logic, Program
from gatesim.engine.boolean.threshold import at_least, positive_terms
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError
from gatesim.model.memory import collector_paused
from gatesim.model.names import unused_name
from gatesim.model.neuron import LEVELS, THRESHOLD_ACTIVATIONS, Neuron, duel
from gatesim.model.numbers import Number, as_integers

_WIDEST_TEMPLATE = 4  # Wider neurons are seldom alike.
_MOST_DUELLING = 16
"""Duels suit a prover, since equal weights cancel, but grow with the square of an argmax layer."""


class IntegerForm(NamedTuple):
    """A neuron fires when the weights of its high sources add up to `least` or more."""

    weights: dict[str, int]
    least: int

    def in_lowest_terms(self) -> IntegerForm:
        if (divisor := math.gcd(*self.weights.values())) <= 1:
            return self
        weights = {source: weight // divisor for source, weight in self.weights.items()}
        return IntegerForm(weights, -(-self.least // divisor))

    def terms(self, literals: Mapping[str, int]) -> list[tuple[int, int]]:
        return [(weight, literals[source]) for source, weight in self.weights.items()]


def integer_form(
    neuron: Neuron, kinds: Mapping[str, str], fixed: Mapping[str, Number] | None = None
) -> IntegerForm:
    """A step or sign neuron's rule in whole numbers. Its sources are two-valued or `fixed`."""
    assert neuron.activation in THRESHOLD_ACTIVATIONS
    weights, bias = neuron.weights, neuron.bias
    if fixed and not fixed.keys().isdisjoint(weights):
        bias += sum(weight * fixed[source] for source, weight in weights.items() if source in fixed)
        weights = {source: weight for source, weight in weights.items() if source not in fixed}
    (offset, *scaled), _ = as_integers([bias, *weights.values()])
    shares = {}
    for source, weight in zip(weights, scaled, strict=True):
        low, high = LEVELS[kinds[source]]
        shares[source] = weight * (high - low)
        offset += weight * low
    return IntegerForm(shares, -offset if neuron.fire_on_tie else 1 - offset)


def integer_forms(circuit: Circuit, signals: Iterable[str]) -> dict[str, IntegerForm]:
    """The cone of two-valued signals as threshold neurons in lowest terms, sources first.

    An argmax layer brings new neurons, under names that no signal or port has.
    """
    forms, taken, kinds = {}, {*circuit.graph, *circuit.outputs, *circuit.buses}, circuit.kinds
    by_shape: dict[Hashable, IntegerForm] = {}  # A netlist has few kinds of neuron.
    for name in circuit.cone(signals):
        if kinds[name] != "argmax":
            sources = list(circuit.graph.predecessors(name))
            shape = circuit.shape(name), *map(kinds.__getitem__, sources)
            if (alike := by_shape.get(shape)) is None:
                alike = integer_form(circuit.neuron(name), kinds).in_lowest_terms()
                by_shape[shape] = alike
            weights = dict(zip(sources, alike.weights.values(), strict=True))
            forms[name] = IntegerForm(weights, alike.least)
        elif name not in forms:
            duels = _duels(_layer_of(circuit, name), kinds, {}, taken)
            forms |= {duel: form.in_lowest_terms() for duel, form in duels.items()}
    return forms


def _layer_of(circuit: Circuit, unit: str) -> list[Neuron]:
    return list(circuit.neurons(circuit.layers[circuit.graph.nodes[unit]["layer"]]))


def _duels(
    units: Sequence[Neuron],
    kinds: Mapping[str, str],
    fixed: Mapping[str, Number],
    taken: Container[str],
) -> dict[str, IntegerForm]:
    """An argmax layer as a neuron for each pair of units. A unit fires if it wins all its duels."""
    pairs = math.comb(len(units), 2)
    limits.check_size(pairs, pairs * len(units[0].weights))
    forms = {}
    results: list[dict[str, int]] = [{} for _ in units]
    for first, second in combinations(range(len(units)), 2):
        name = unused_name(f"{units[first].name}_beats_{second}", taken)
        forms[name] = integer_form(duel(units[first], units[second], True), kinds, fixed)
        results[first][name], results[second][name] = 1, -1
    for place, unit in enumerate(units):
        forms[unit.name] = IntegerForm(results[place], len(units) - 1 - place)
    return forms


def first_non_boolean(
    circuit: Circuit, signals: Iterable[str] | None = None, fixed: Iterable[str] = ()
) -> str | None:
    """The first signal that is not two-valued and so stops `signals` from being lowered, if any."""
    kinds = circuit.kinds
    if LEVELS.keys() >= set(kinds.values()):
        return None
    used = circuit.ancestors(circuit.output_signals.values() if signals is None else signals)
    used.difference_update(fixed)
    return next((name for name in kinds if name in used and kinds[name] not in LEVELS), None)


def lower(
    circuit: Circuit,
    signals: Sequence[str] | None = None,
    fixed: Mapping[str, Number] | None = None,
) -> Program:
    """The program for `signals`, by default the outputs. Its inputs are those not `fixed`."""
    wanted = list(circuit.output_signals.values() if signals is None else signals)
    free = [name for name in circuit.inputs if name not in (fixed or ())]
    logic = Logic(len(free))
    literals = lower_into(logic, circuit, dict(zip(free, logic.inputs, strict=True)), wanted, fixed)
    return logic.program([literals[signal] for signal in wanted])


def lower_into(
    logic: Logic,
    circuit: Circuit,
    inputs: Mapping[str, int],
    signals: Sequence[str],
    fixed: Mapping[str, Number] | None = None,
    whole_tables: bool = False,
) -> dict[str, int]:
    """Add the cones of `signals` to `logic`, given a literal for each input that is not `fixed`.

    `inputs` may hold neurons too, whose cones then end there. Gives a literal for every signal in
    the cones; but with `whole_tables`, none for the cubes inside a netlist's lookup tables.
    """
    kinds, fixed = circuit.kinds, fixed or {}
    if name := first_non_boolean(circuit, signals, fixed):
        raise CircuitError(
            f"{circuit.name} is not a two-valued circuit: `{name}` is {kinds[name]}",
            fix="This needs bit or bipolar inputs, and step, sign or argmax neurons.",
        )
    literals = {**inputs, **{name: int(value > 0) for name, value in fixed.items()}}
    templates: dict[Hashable, Program] = {}  # A netlist has few kinds of neuron.
    plain = not fixed and {"bit", "step"} >= set(kinds.values())
    sources_of = circuit.graph.predecessors
    with collector_paused():
        cone = _unknown_neurons(circuit, signals, literals)
        tables = lookup_tables(circuit, cone, signals) if whole_tables and plain else {}
        cubes = {cube for table in tables.values() for cube in table.cubes}
        for name in filterfalse(cubes.__contains__, cone):
            logic.tick()
            if table := tables.get(name):
                (literals[name],) = logic.include(
                    table.program, [literals[x] for x in table.inputs]
                )
                continue
            operands = [literals[source] for source in sources_of(name)]
            if plain and len(operands) <= _WIDEST_TEMPLATE:
                shape = circuit.shape(name)
                if shape not in templates:
                    templates[shape] = _template(integer_form(circuit.neuron(name), kinds))
                (literals[name],) = logic.include(templates[shape], operands)
            elif kinds[name] != "argmax":
                form = integer_form(circuit.neuron(name), kinds, fixed)
                literals[name] = at_least(logic, form.terms(literals), form.least)
            elif name not in literals:
                units = _layer_of(circuit, name)
                lower_layer = _by_duels if len(units) <= _MOST_DUELLING else _by_tournament
                wins = lower_layer(logic, units, kinds, fixed, literals)
                for unit, win in zip(units, wins, strict=True):
                    literals.setdefault(unit.name, win)
    return literals


def _by_duels(
    logic: Logic,
    units: Sequence[Neuron],
    kinds: Mapping[str, str],
    fixed: Mapping[str, Number],
    literals: Mapping[str, int],
) -> list[int]:
    known = {source: literals[source] for source in units[0].weights}
    for name, form in _duels(units, kinds, fixed, known).items():
        known[name] = at_least(logic, form.terms(known), form.least)
    return [known[unit.name] for unit in units]


def _by_tournament(
    logic: Logic,
    units: Sequence[Neuron],
    kinds: Mapping[str, str],
    fixed: Mapping[str, Number],
    literals: Mapping[str, int],
) -> list[int]:
    # The sums are compared in binary, so they need one scale, and no negative values.
    numbers = (number for unit in units for number in (unit.bias, *unit.weights.values()))
    scale = as_integers(numbers)[1] * as_integers(fixed.values())[1]
    sums = []
    for unit in units:
        weights = {source: weight * scale for source, weight in unit.weights.items()}
        form = integer_form(Neuron(unit.name, weights, unit.bias * scale), kinds, fixed)
        sums.append(positive_terms(form.terms(literals), form.least))
    most = max(least for _, least in sums)
    totals = [add_terms(logic, [*terms, (most - least, HIGH)]) for terms, least in sums]
    return first_largest(logic, totals)


def _unknown_neurons(circuit: Circuit, signals: Sequence[str], known: Collection[str]) -> list[str]:
    """The cone of the signals, as far back as those that are known."""
    cone = circuit.cone(signals)
    if not any(name in known for name in cone):
        return cone
    needed = set(signals).difference(known)
    for name in reversed(cone):
        if name in needed:
            needed.update(source for source in circuit.graph.pred[name] if source not in known)
    return [name for name in cone if name in needed]


def _template(form: IntegerForm) -> Program:
    logic = Logic(len(form.weights))
    terms = zip(form.weights.values(), logic.inputs, strict=True)
    return logic.program([at_least(logic, terms, form.least)])
