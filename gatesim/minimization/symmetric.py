"""Signals that only count their inputs, as parity and majority do."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from gatesim.engine.boolean.bdd import BddSpace, Node
from gatesim.engine.boolean.lowering import integer_form
from gatesim.model.circuit import Circuit
from gatesim.model.numbers import Number


def symmetric_rows(
    circuit: Circuit, signal: str, inputs: Sequence[str], fixed: Mapping[str, Number]
) -> Node | None:
    """The rows on which a signal is high, if its neurons treat all of the inputs alike.

    That is so if every input has the first one's weights, or their negatives. Then all that matters
    is the number of votes: high inputs of the first kind, and low ones of the second.
    """
    cone = circuit.cone([signal])
    readers = [set(circuit.graph.succ[name]).intersection(cone) for name in (inputs[0], inputs[-1])]
    if readers[0] != readers[1] or any(circuit.kinds[name] == "argmax" for name in cone):
        return None
    forms = {n.name: integer_form(n, circuit.kinds, fixed) for n in circuit.neurons(cone)}
    weights = [[form.weights.get(name, 0) for form in forms.values()] for name in inputs]
    if any(own not in (weights[0], [-weight for weight in weights[0]]) for own in weights):
        return None
    votes_high = [own == weights[0] for own in weights]

    def is_high(votes: int) -> bool:
        high = {name: votes_high[place] == (place < votes) for place, name in enumerate(inputs)}
        for name, form in forms.items():
            high[name] = sum(w for source, w in form.weights.items() if high[source]) >= form.least
        return high[signal]

    space = BddSpace(len(inputs))
    every = space.every()
    # For each number of votes among the inputs above this depth, the rest of the diagram.
    rest = [every if is_high(votes) else every ^ every for votes in range(len(inputs) + 1)]
    for depth in reversed(range(len(inputs))):
        branches = (pair if votes_high[depth] else pair[::-1] for pair in pairwise(rest))
        rest = [space.join(low, high, depth) for low, high in branches]
    return rest[0]
