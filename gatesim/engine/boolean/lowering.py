"""From neurons to a Boolean program. This is where "when does it fire" is decided."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from gatesim.engine.boolean.program import Logic, Program
from gatesim.engine.boolean.threshold import at_least
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError
from gatesim.model.graph import raw_tables
from gatesim.model.memory import collector_paused
from gatesim.model.neuron import LEVELS, Neuron
from gatesim.model.numbers import Number, as_integers

_WIDEST_TEMPLATE = 4


class IntegerForm(NamedTuple):
    """A neuron fires when the weights of its high sources add up to `least` or more."""

    weights: dict[str, int]
    least: int


def integer_form(
    neuron: Neuron, kinds: Mapping[str, str], fixed: Mapping[str, Number] | None = None
) -> IntegerForm:
    """A step or sign neuron's rule in whole numbers. Its sources are two-valued or `fixed`."""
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


def needed_signals(circuit: Circuit, signals: Iterable[str]) -> set[str]:
    """The signals, and the neurons and inputs that they depend on."""
    _, sources, _ = raw_tables(circuit.graph)
    wanted = set(signals)
    cone = circuit.cone(wanted)
    return wanted.union(cone, *map(sources.__getitem__, cone))


def first_non_boolean(
    circuit: Circuit, signals: Iterable[str] | None = None, fixed: Iterable[str] = ()
) -> str | None:
    """The first signal that is not two-valued and so stops `signals` from being lowered, if any."""
    kinds = circuit.kinds
    if LEVELS.keys() >= set(kinds.values()):
        return None
    used = needed_signals(circuit, circuit.output_signals.values() if signals is None else signals)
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
) -> dict[str, int]:
    """Add the cones of `signals` to `logic`, given a literal for each input that is not `fixed`.

    `inputs` may hold neurons too, whose cones then end there. Gives a literal for every signal in
    the cones.
    """
    kinds, fixed = circuit.kinds, fixed or {}
    if name := first_non_boolean(circuit, signals, fixed):
        raise CircuitError(
            f"{circuit.name} is not a two-valued circuit: `{name}` is {kinds[name]}",
            fix="This needs bit or bipolar inputs, and step or sign neurons.",
        )
    literals = {**inputs, **{name: int(value > 0) for name, value in fixed.items()}}
    # A netlist has few kinds of neuron. The graph shares equal attributes, so identity finds them.
    templates: dict[tuple[object, ...], Program] = {}
    nodes, sources, _ = raw_tables(circuit.graph)
    plain = not fixed and {"bit", "step"} >= set(kinds.values())
    with collector_paused():
        for name in _unknown_neurons(circuit, signals, literals):
            logic.tick()
            edges = sources[name]
            operands = [literals[source] for source in edges]
            if plain and len(edges) <= _WIDEST_TEMPLATE:
                key = (id(nodes[name]), *map(id, edges.values()))
                if key not in templates:
                    templates[key] = _template(integer_form(circuit.neuron(name), kinds))
                (literals[name],) = logic.include(templates[key], operands)
            else:
                weights, least = integer_form(circuit.neuron(name), kinds, fixed)
                terms = [(weight, literals[source]) for source, weight in weights.items()]
                literals[name] = at_least(logic, terms, least)
    return literals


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


obstacle = first_non_boolean
