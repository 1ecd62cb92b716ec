"""AND graphs for the mapper to cover: one function, in shapes that suit neurons."""

from collections import Counter
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from gatesim.engine.boolean.program import AND, LOW, MAJ, MUX, XOR, XOR3, Logic, Program
from gatesim.engine.rows import packed
from gatesim.synthesis.function import TABLE_INPUTS, Function

Cube = tuple[tuple[int, int], ...]
"""For each literal, its input's place counting from 1 at the last, and 1 if it is inverted."""


def and_graph(program: Program, adders: bool) -> Program:
    """The program in AND gates alone.

    XOR is `(a or b) and not (a and b)`, which two neurons cover. With `adders`, three-input parity
    is spelled as `a + b + c - 2·carry >= 1` on the carry of its full adder: two neurons for both.
    """
    logic = Logic(program.inputs)
    new = [LOW, *logic.inputs]
    triples = _parity_triples(program) if adders else {}
    for variable, (operation, *operands) in enumerate(program.gates, program.first_gate):
        operands, flip = triples.get(variable, (operands, 0))
        a, b, c = (new[operand >> 1] ^ (operand & 1) for operand in operands)
        if variable in triples:
            some = logic.and_(_majority(logic, a, b, c) ^ 1, logic.or_(logic.or_(a, b), c))
            new.append(logic.or_(logic.and_(logic.and_(a, b), c), some) ^ flip)
        elif operation == AND:
            new.append(logic.and_(a, b))
        elif operation == MAJ:
            new.append(_majority(logic, a, b, c))
        elif operation == MUX:
            new.append(logic.or_(logic.and_(a, b), logic.and_(a ^ 1, c)))
        else:
            new.append(_xor(logic, _xor(logic, a, b), c))
    return logic.program([new[literal >> 1] ^ (literal & 1) for literal in program.outputs])


def table_graphs(function: Function, most_gates: int) -> list[Program]:
    """Graphs made afresh from the truth table, where there is one and they are small enough."""
    if len(function.inputs) > TABLE_INPUTS:
        return []
    graphs = (build(function, most_gates) for build in (_sums_of_products, _decision_diagram))
    return [graph for graph in graphs if graph]


def rewritten(graph: Program, shallow: bool) -> Program:
    """An AND graph made smaller, or shallower, by aigverse; unchanged where that is missing."""
    if not find_spec("aigverse"):  # It has no wheel for some platforms.
        return graph
    from aigverse import algorithms
    from aigverse.networks import AigIndexList

    # In an index list, a pair in rising order is an AND.
    pairs = [literal for _, a, b, _ in graph.gates for literal in sorted((a, b))]
    sizes = graph.inputs, len(graph.outputs), len(graph.gates)
    aig: Any = AigIndexList([*sizes, *pairs, *graph.outputs]).to_aig()
    resubstitute = partial(algorithms.aig_resubstitution, preserve_depth=shallow)
    rewrite = partial(algorithms.aig_cut_rewriting, preserve_depth=shallow)
    # With either of these options on, as by default, aigverse 0.1.7 can change the function.
    balance = partial(
        algorithms.balancing, cut_size=6, minimize_truth_table=False, sop_both_phases=False
    )
    for improve in (
        resubstitute,
        rewrite,
        balance if shallow else algorithms.sop_refactoring,
        resubstitute,
        rewrite,
    ):
        aig = improve(aig)
    listed = aig.to_index_list()
    logic = Logic(graph.inputs)
    gates = [(AND, a, b, LOW) for a, b in listed.gates()]
    return logic.program(logic.include(Program(graph.inputs, gates, listed.pos()), logic.inputs))


def _sums_of_products(function: Function, most_gates: int) -> Program | None:
    inputs = len(function.inputs)
    logic, outputs = Logic(inputs), []
    for high, low in zip(function.table.high, function.table.low, strict=True):
        sides = ((high, low), (low, high))
        covers = [_cover(packed(on), packed(~off), inputs)[0] for on, off in sides]
        flip = len(covers[1]) < len(covers[0])
        cubes = ([logic.inputs[-place] ^ low for place, low in cube] for cube in covers[flip])
        outputs.append(logic.any_of(map(logic.all_of, cubes)) ^ flip)
        if len(logic.gates) > most_gates:
            return None
    return logic.program(outputs)


def _decision_diagram(function: Function, most_gates: int) -> Program | None:
    """Multiplexers on each input in turn, from the last; Logic shares those that are equal."""
    logic = Logic(len(function.inputs))
    literals = function.table.high.astype(np.int64).ravel()
    for select in reversed(logic.inputs):
        pairs, places = np.unique(literals[1::2] << 32 | literals[::2], return_inverse=True)
        if len(logic.gates) + len(pairs) > most_gates // 2:
            return None
        made = [logic.mux(select, *divmod(pair, 1 << 32)) for pair in pairs.tolist()]
        literals = np.array(made)[places]
    return logic.program(literals.tolist())


def _cover(needed: int, allowed: int, inputs: int) -> tuple[list[Cube], int]:
    """Cubes that cover the needed rows and only allowed ones, none redundant, and what they cover.

    This is the method of Minato and Morreale. It goes one call deeper for each input.
    """
    if not needed:
        return [], 0
    if allowed.bit_count() == 1 << inputs:
        return [()], allowed
    half = 1 << inputs - 1
    need_1, need_0 = needed >> half, needed & (1 << half) - 1
    allow_1, allow_0 = allowed >> half, allowed & (1 << half) - 1
    cubes_0, done_0 = _cover(need_0 & ~allow_1, allow_0, inputs - 1)
    cubes_1, done_1 = _cover(need_1 & ~allow_0, allow_1, inputs - 1)
    rest, done = _cover(need_0 & ~done_0 | need_1 & ~done_1, allow_0 & allow_1, inputs - 1)
    cubes = [(*cube, (inputs, low)) for low, some in enumerate((cubes_1, cubes_0)) for cube in some]
    return cubes + rest, done_0 | done | (done_1 | done) << half


def _parity_triples(program: Program) -> dict[int, tuple[list[int], int]]:
    """Each gate that is best seen as the parity of three literals: those, and whether inverted.

    The literals are those of a majority gate on the same signals, if there is one.
    """
    gates = dict(enumerate(program.gates, program.first_gate))
    carries = {frozenset(x >> 1 for x in g[1:]): list(g[1:]) for g in gates.values() if g[0] == MAJ}
    readers = Counter(x >> 1 for gate in program.gates for x in gate[1:])
    readers.update(literal >> 1 for literal in program.outputs)
    triples: dict[int, tuple[list[int], int]] = {}
    for variable, (operation, a, b, c) in gates.items():
        options = [([a, b, c], 0, True)] if operation == XOR3 else []
        for inner, other in ((a, b), (b, a)) if operation == XOR else ():
            if (gate := gates.get(inner >> 1)) and gate[0] == XOR:
                alone = readers[inner >> 1] == 1 and inner >> 1 not in triples
                options.append(([gate[1], gate[2], other], inner & 1, alone))
        for literals, flip, alone in options:
            if carry := carries.get(frozenset(x >> 1 for x in literals)):
                triples[variable] = carry, (flip + sum(carry) + sum(literals)) & 1
                break
            if alone:
                triples[variable] = literals, flip
    return triples


def _majority(logic: Logic, a: int, b: int, c: int) -> int:
    return logic.or_(logic.and_(a, b), logic.and_(logic.or_(a, b), c))


def _xor(logic: Logic, a: int, b: int) -> int:
    return logic.and_(logic.or_(a, b), logic.and_(a, b) ^ 1)
