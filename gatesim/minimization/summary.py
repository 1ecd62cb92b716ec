"""The outputs of a circuit whose formulas are short, at a cost small enough for `info`."""

from gatesim.engine.boolean.bdd import TooLarge
from gatesim.minimization.answers import find_answers
from gatesim.minimization.functions import BooleanFunction, wired_inputs
from gatesim.minimization.irredundant import irredundant_cover
from gatesim.minimization.named import named_gate
from gatesim.minimization.notation import Words
from gatesim.minimization.selection import select
from gatesim.model.circuit import Circuit

_LONGEST = 100
"""Characters. A formula with more inputs or terms than the next two limits is longer."""
_MOST_INPUTS, _MOST_TERMS = 16, 16
_MOST_OUTPUTS, _MOST_EDGES = 50, 10_000


def short_formulas(circuit: Circuit) -> dict[str, str]:
    """The plainest formula of each output that has a short one, in words."""
    if len(circuit.outputs) > _MOST_OUTPUTS or circuit.graph.number_of_edges() > _MOST_EDGES:
        return {}
    selection = select(circuit, None, ())
    narrow = {
        name: selection.signals[name]
        for name, inputs in wired_inputs(circuit, selection.signals, {}).items()
        if len(inputs) <= _MOST_INPUTS and all(map(circuit.levels, inputs))
    }
    functions = selection._replace(signals=narrow).functions()
    answers = find_answers(selection, {n: f for n, f in functions.items() if _is_simple(f)}, None)
    texts = {name: Words().plainly(answer.expression) for name, answer in answers.items()}
    return {name: text for name, text in texts.items() if len(text) <= _LONGEST}


def _is_simple(function: BooleanFunction) -> bool:
    """Whether its minimum is sure to be quick. Many don't-cares make very many primes."""
    if function.dont_cares and len(function.inputs) > _MOST_INPUTS // 2:
        return False
    try:
        irredundant_cover(function.space, function.on, function.off, _MOST_TERMS)
    except TooLarge:
        return named_gate(function, function.inputs) is not None and not function.dont_cares
    return True
