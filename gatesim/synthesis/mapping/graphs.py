"""Other AND graphs for the same function, so that the mapper has shapes to choose from."""

from functools import partial
from importlib.util import find_spec
from typing import Any

from gatesim.engine.boolean.program import AND, LOW, Logic, Program, variable_of
from gatesim.model.clock import Clock
from gatesim.synthesis.function import SMALL_INPUTS

# aigverse cannot be interrupted, and at either of these limits a pass takes about a second.
_MOST_GATES = 50_000
_MOST_GATES_BY_DEPTH = 30_000_000


def rewritten(graph: Program, shallow: bool, clock: Clock) -> Program:
    """An AND graph made smaller, or shallower, by aigverse; unchanged where that has no wheel."""
    if not find_spec("aigverse") or graph.inputs <= SMALL_INPUTS or _is_too_large(graph):
        return graph
    from aigverse import algorithms
    from aigverse.networks import AigIndexList

    # In an index list, a pair in rising order is an AND.
    pairs = [literal for _, a, b, _ in graph.gates for literal in sorted((a, b))]
    sizes = graph.inputs, len(graph.outputs), len(graph.gates)
    aig: Any = AigIndexList([*sizes, *pairs, *graph.outputs]).to_aig()
    resubstitute = partial(algorithms.aig_resubstitution, preserve_depth=shallow)
    # With either of these options on, as by default, aigverse 0.1.7 can change the function.
    balance = partial(
        algorithms.balancing, cut_size=6, minimize_truth_table=False, sop_both_phases=False
    )
    # Cut rewriting would save 1 or 2% more gates, but builds a database anew on every call.
    shrink = [*2 * [resubstitute, algorithms.sop_refactoring], resubstitute]
    passes: list[Any] = [balance, resubstitute] if shallow else shrink
    for improve in passes:
        clock.tick()
        aig = improve(aig)
    listed = aig.to_index_list()
    logic = Logic(graph.inputs)
    gates = [(AND, a, b, LOW) for a, b in listed.gates()]
    return logic.program(logic.include(Program(graph.inputs, gates, listed.pos()), logic.inputs))


def _is_too_large(graph: Program) -> bool:
    depths = [0] * graph.first_gate
    for _, a, b, _ in graph.gates:
        depths.append(1 + max(depths[variable_of(a)], depths[variable_of(b)]))
    return len(graph.gates) > min(_MOST_GATES, _MOST_GATES_BY_DEPTH / (1 + max(depths)))
