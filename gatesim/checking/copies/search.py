"""Proving outputs equal because the neurons behind them are, one for one.

This needs no lowering, and works for neurons of any kind. Floats that must agree to the last bit
are slow to compare in any other way, and seldom do so unless they are copies.
"""

from gatesim.checking.claims import Claims, Side
from gatesim.checking.findings import Findings, Search
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS


def prove_copies(claims: Claims, findings: Findings) -> None:
    """Prove each output whose neurons are the reference's but for their names and order."""
    if "reference" not in claims.sides:
        return
    known: dict[object, int] = {}
    ours, theirs = (_numbered(claims.sides[role], known) for role in ("circuit", "reference"))
    for number, claim in enumerate(claims.each):
        if (pair := claim.paired) and ours[pair.ours.signal] == theirs[pair.theirs.signal]:
            findings.prove(number)


def prove_reweighted(claims: Claims, findings: Findings) -> Search:
    """Prove the outputs of two-valued circuits that have the same names and wires.

    They may have other weights, so long as each neuron keeps its function.
    """
    side, reference = claims.sides["circuit"], claims.sides.get("reference")
    if not (reference and side.places == reference.places):
        return
    ours, theirs = side.circuit, reference.circuit
    if ours.kinds != theirs.kinds or ours.layers != theirs.layers:
        return
    if not LEVELS.keys() >= set(ours.kinds.values()):
        return
    from gatesim.checking.copies.neurons import namesakes_agree

    for agrees in namesakes_agree(ours, theirs):
        if not agrees:
            return
        yield 0
    for number, claim in enumerate(claims.each):
        if claim.paired and claim.paired.ours == claim.paired.theirs:
            findings.prove(number)


def _numbered(side: Side, known: dict[object, int]) -> dict[str, int]:
    """A number for each signal, which is shared by neurons that are alike."""
    circuit, kinds = side.circuit, side.circuit.kinds
    numbers = {x: known.setdefault((p, kinds[x]), len(known)) for x, p in side.places.items()}
    rules, layers = {}, circuit.layers
    for neuron in circuit.neurons(circuit.cone(side.signals)):
        terms = sorted((numbers[x], *w.as_integer_ratio()) for x, w in neuron.weights.items())
        rule = neuron.activation, bool(neuron.fire_on_tie), neuron.bias, *terms
        rules[neuron.name] = numbers[neuron.name] = known.setdefault(rule, len(known))
        if neuron.activation in LAYER_ACTIVATIONS:  # Each unit depends on its whole layer.
            units = layers[str(neuron.layer)]
            if neuron.name == units[-1]:
                whole = tuple(rules[unit] for unit in units)
                for place, unit in enumerate(units):
                    numbers[unit] = known.setdefault((place, whole), len(known))
    return numbers
