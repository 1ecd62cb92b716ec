"""Common slips in written neurons, such as a threshold given as `bias`, or ≥ read as >."""

from collections.abc import Iterator, Mapping

from gatesim.analysis.rule import FiringRule, rule_of
from gatesim.analysis.subset_sums import LEAST_EFFORT, search
from gatesim.model.circuit import Circuit
from gatesim.model.errors import Place, Problem
from gatesim.model.neuron import LEVELS, Neuron
from gatesim.model.numbers import format_number

MOST_NOTES = 3

_MOST_WEIGHTS = 2_000
"""Nobody types more than this. The rest of a generated file is left to `info`."""
_WINDOW_SIGNALS, _WINDOW_NEURONS = 12, 40
"""How far upstream a tie is followed. Every command pays for it, and 2^12 rows cost little."""
_SHOWN_SOURCES = 8


def slips(circuit: Circuit) -> list[Problem]:
    """A note for each of the first few written neurons that is constant, or can tie unawares."""
    notes: dict[Place, Problem] = {}
    sound: set[tuple[Place, str]] = set()  # Every use of a sub-circuit has the same places.
    budget = _MOST_WEIGHTS
    for name, at in circuit.places.items():
        key = at, name.rpartition(".")[2]
        if at in notes or key in sound:
            continue
        neuron = circuit.neuron(name)
        budget -= len(neuron.weights) + 1
        rule = rule_of(neuron, circuit.kinds) if neuron.weights else None
        tie = _tie(rule) if rule and neuron.fire_on_tie is None else None
        if rule is None or (tie is None and rule.constant is None):
            sound.add(key)
        elif note := _note(circuit, neuron, rule, tie):
            notes[at] = note._replace(at=at)
        else:
            budget -= _WINDOW_NEURONS
        if budget < 0 or len(notes) == MOST_NOTES:
            break
    return [*_stray_fields(circuit), *notes.values()][:MOST_NOTES]


def _stray_fields(circuit: Circuit) -> Iterator[Problem]:
    """A `threshold: 1` that is indented too little is a node, and a sound one."""
    for name in filter(circuit.parts.__contains__, ("bias", "threshold", "fire_on_tie")):
        if name in circuit.graph and not circuit.graph.degree[name]:
            fix = "If it belongs to a neuron, indent it as far as that neuron's `weights`."
            yield Problem(f"`{name}` is read as a constant node, which nothing uses", fix=fix)


def _tie(rule: FiringRule) -> set[str] | None:
    """The high sources on a row that ties, if a short search finds one."""
    active = search(rule.weights, rule.tie, LEAST_EFFORT).subset(rule.tie)
    return None if active is None else rule.high_sources(active)


def _note(
    circuit: Circuit, neuron: Neuron, rule: FiringRule, tie: set[str] | None
) -> Problem | None:
    if tie is not None and 0 < len(rule.sources) <= _WINDOW_SIGNALS:
        tie = _tie_in_context(circuit, rule)
    if tie is not None and rule.sources:
        return _tie_note(neuron, rule, tie, circuit.kinds)
    return None if rule.constant is None else _constant_note(neuron, rule, circuit)


def _tie_note(
    neuron: Neuron, rule: FiringRule, high: set[str], kinds: Mapping[str, str]
) -> Problem:
    shown = list(neuron.weights)[:_SHOWN_SOURCES]
    row = " ".join(f"{source}={LEVELS[kinds[source]][source in high]}" for source in shown)
    row += " ..." * (len(shown) < len(neuron.weights))
    outcome = "never fires" if rule.constant is False else "does not fire there"
    return Problem(
        f"`{neuron.name}` ties when {row}: its sum is exactly on the threshold, so it {outcome}",
        fix="Add `fire_on_tie: true` if the rule is >=, or `fire_on_tie: false` to keep >.",
    )


def _constant_note(neuron: Neuron, rule: FiringRule, circuit: Circuit) -> Problem:
    swapped = rule_of(neuron._replace(bias=-neuron.bias), circuit.kinds)
    other = "bias" if neuron.as_threshold else "threshold"
    number = format_number(-neuron.bias if neuron.as_threshold else neuron.bias)
    fix = "No values of its inputs take the sum across the threshold: check the numbers."
    if swapped and swapped.constant is None and neuron.name not in circuit.parts:
        fix = f"Did you mean `{other}: {number}`? A bias is added to the sum; a threshold is not."
    level = LEVELS[neuron.activation][bool(rule.constant)]
    return Problem(f"`{neuron.name}` is constant: it is {level} whatever its inputs are", fix=fix)


def _tie_in_context(circuit: Circuit, rule: FiringRule) -> set[str] | None:
    """As `_tie`, but only on values that the neurons just upstream can give together."""
    from gatesim.engine.boolean.program import Logic, inverse, inverted_if
    from gatesim.engine.boolean.threshold import at_least
    from gatesim.engine.rows import counting_patterns, first_high
    from gatesim.engine.runners.integers import simulate_outputs

    free, window = _window(circuit, rule)
    logic = Logic(len(free))
    literals = dict(zip(free, logic.inputs, strict=True))

    def reaches(rule: FiringRule, least: int) -> int:
        active = map(inverted_if, map(literals.__getitem__, rule.sources), rule.inverted)
        return at_least(logic, list(zip(rule.weights, active, strict=True)), least)

    while window:
        name = next(n for n, inner in window.items() if window.keys().isdisjoint(inner.sources))
        inner = window.pop(name)
        literals[name] = reaches(inner, inner.least)
    tie = logic.and_(reaches(rule, rule.tie), inverse(reaches(rule, rule.tie + 1)))
    program = logic.program([tie, *(literals[source] for source in rule.sources)])
    ties, *columns = simulate_outputs(program, counting_patterns(len(free)), 1 << len(free))
    if not ties:
        return None
    row = first_high(ties)
    return {source for source, bits in zip(rule.sources, columns, strict=True) if bits >> row & 1}


def _window(circuit: Circuit, rule: FiringRule) -> tuple[list[str], dict[str, FiringRule]]:
    """A few signals, and the neurons that lead from them to the rule's sources."""
    seen = list(rule.sources)
    window: dict[str, FiringRule] = {}
    for name in seen:  # The list grows as the window does.
        if len(window) < _WINDOW_NEURONS and "activation" in circuit.graph.nodes[name]:
            inner = rule_of(circuit.neuron(name), circuit.kinds)
            new = [source for source in inner.sources if source not in seen] if inner else []
            if inner and len(seen) + len(new) - len(window) - 1 <= _WINDOW_SIGNALS:
                window[name] = inner
                seen += new
    return [name for name in seen if name not in window], window
