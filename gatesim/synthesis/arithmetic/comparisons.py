"""Recognising a comparison of a weighted sum, at any width, by its decision diagram.

The linear program of `exact/single.py` works in floats and learns a row at a time, so it cannot
reach the weights of a 32-bit comparator. A diagram gives such weights exactly and at once.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import mul, sub
from random import Random
from typing import NamedTuple

from gatesim.engine.boolean.bdd import MOST_INPUTS, Node, TooLarge, bdds_in_order
from gatesim.engine.boolean.program import (
    Program,
    cone_of,
    cut_out,
    inverted_if,
    literal_of,
    variable_of,
)
from gatesim.engine.runners.integers import simulate_outputs
from gatesim.model.clock import Clock
from gatesim.synthesis.network import Bounds, Threshold

_SAMPLES = 1024
_MOST_PARTIAL_SUMS = 10_000
_MANY_READERS = 4  # A comparison inside a circuit usually selects between several signals.
_WIDER_THAN_CUTS = 9  # The mapper's cuts find the narrower ones.
# In gates visited: about a second, which is also what it takes a diagram to outgrow its limit.
_MOST_WORK = 200_000
_DIAGRAM_WORK = 30  # For each gate.


class Comparison(NamedTuple):
    """The literal is high when the neuron's sum reaches `least`; or, with `exactly`, equals it."""

    literal: int
    neuron: Threshold
    exactly: bool


def comparisons_in(graph: Program, bounds: Bounds, clock: Clock) -> Iterator[Comparison]:
    """The outputs and the much-read gates that compare a wide sum of the inputs with a number."""
    readers = Counter(variable_of(x) for _, *operands in graph.gates for x in operands)
    busy = [variable for variable, count in readers.most_common() if count >= _MANY_READERS]
    # A small graph gets about three diagrams of its own size.
    work, most_work = 0, min(_MOST_WORK, 3 * _DIAGRAM_WORK * len(graph.gates))
    for variable in dict.fromkeys([*busy, *map(variable_of, graph.outputs)]):
        clock.tick()
        cone = cone_of(graph, [literal_of(variable)])
        work += len(cone.gates)
        if _WIDER_THAN_CUTS <= len(cone.leaves) <= min(bounds.fanin, MOST_INPUTS):
            program, leaves = cut_out(graph, cone, [literal_of(variable)]), [0, *cone.leaves]
            binate, inverted, isolated = _sampled(program)
            work += _DIAGRAM_WORK * len(cone.gates) * (isolated or not binate)
            rare = replace(program, outputs=[inverted_if(program.outputs[0], inverted)])
            try:
                if not binate and (neuron := _inequality(program, clock)):
                    yield Comparison(literal_of(variable), neuron.renumbered(leaves), False)
                elif isolated and (neuron := _equation(rare, clock)):
                    yield Comparison(
                        literal_of(variable, inverted), neuron.renumbered(leaves), True
                    )
            except TooLarge:
                work += _MOST_WORK // 2
        if work >= most_work:
            return


def inequality(program: Program, clock: Clock) -> Threshold | None:
    """A neuron over the input variables that equals the one output. None proves nothing."""
    if program.inputs <= MOST_INPUTS and not _sampled(program).binate:
        with suppress(TooLarge):
            return _inequality(program, clock)
    return None


def _inequality(program: Program, clock: Clock) -> Threshold | None:
    """From the lightest input up, give each the least weight that suits every node at its depth."""
    order = _structural_order(program)
    chow = dict(zip(order, _chow_parameters(_layers(program, order, clock)), strict=True))
    order.sort(key=lambda variable: -abs(chow[variable]))
    layers = _layers(program, order, clock)
    # For each node, the thresholds that make it of the weights so far: the inputs below it.
    spans: dict[Node, tuple[float, float]]
    spans = {node: (-math.inf, 0) if node else (1, math.inf) for node in layers[-1]}
    terms, weight = [], 0
    for depth, variable in reversed([*enumerate(order)]):
        falls = chow[variable] < 0
        pairs = {}
        for node in layers[depth]:
            low, high = node.space.split(node, depth)
            pairs[node] = (spans[high], spans[low]) if falls else (spans[low], spans[high])
        weight = int(max(weight, *(least - most for (least, _), (_, most) in pairs.values())))
        spans = {
            node: (max(off_least, on_least + weight), min(off_most, on_most + weight))
            for node, ((off_least, off_most), (on_least, on_most)) in pairs.items()
        }
        if any(least > most for least, most in spans.values()):
            return None
        terms.append((weight, literal_of(variable, falls)))
    ((least, most),) = spans.values()
    return Threshold.over(terms[::-1], int(least if least > -math.inf else most))


def _equation(program: Program, clock: Clock) -> Threshold | None:
    """Weights whose sum is `least` on just the rows where the output is high."""
    order = _structural_order(program)
    layers = _layers(program, order, clock)
    # Each node gets one path to high. Its other branch gives a second, which must weigh the same.
    paths = {node: [0] * len(order) for node in layers[-1] if node}
    basis = [[int(i == j) for i in range(len(order))] for j in range(len(order))]
    for depth in reversed(range(len(order))):
        below, paths = paths, {}
        for node in filter(None, layers[depth]):
            clock.tick()
            first, *second = (
                [*below[branch][:depth], bit, *below[branch][depth + 1 :]]
                for bit, branch in enumerate(node.space.split(node, depth))
                if branch
            )
            paths[node] = first
            if second and not (basis := _orthogonal(basis, [*map(sub, first, *second)])):
                return None
    # Several equations become one when each outweighs all of those before it.
    weights = [0] * len(order)
    for vector in basis:
        scale = 1 + sum(map(abs, weights))
        weights = [weight + scale * more for weight, more in zip(weights, vector, strict=True)]
    for root, path in paths.items():
        # Every high row has this sum. So the two agree if as many rows have it as are high.
        total = sum(map(mul, weights, path))
        if _solutions(weights, total) == root.bit_count():
            return Threshold.of(weights, total).renumbered(order)
    return None


def _orthogonal(basis: list[list[int]], step: Sequence[int]) -> list[list[int]]:
    """A basis for those of the weights that this one spans whose sum a step does not change."""
    sums = [sum(map(mul, vector, step)) for vector in basis]
    pivot = next((place for place, total in enumerate(sums) if total), None)
    if pivot is None:
        return basis
    found = []
    for vector, total in zip(basis, sums, strict=True):
        mixed = [sums[pivot] * a - total * b for a, b in zip(vector, basis[pivot], strict=True)]
        if divisor := math.gcd(*mixed):
            found.append([weight // divisor for weight in mixed])
    return found


def _solutions(weights: Sequence[int], total: int) -> int:
    """How many sets of the weights add up to the total."""
    ways = Counter({total: 1})
    for done, weight in enumerate(weights, 1):
        least, greatest = Threshold.of(weights[done:], 0).span()
        ways.update({need - weight: count for need, count in ways.items()})
        ways = Counter({need: count for need, count in ways.items() if least <= need <= greatest})
        if len(ways) > _MOST_PARTIAL_SUMS:
            raise TooLarge
    return ways[0]


class _Sampled(NamedTuple):
    binate: bool
    """Whether raising some input was seen both to raise and to lower the output."""
    mostly_high: bool
    isolated: bool
    """Whether the rows with the rarer level look like the solutions of an equation: an input that
    was seen to matter on one of them matters on all."""


def _sampled(program: Program) -> _Sampled:
    rng, block = Random(0), (1 << _SAMPLES) - 1
    blocks = range(0, _SAMPLES * (program.inputs + 1), _SAMPLES)
    repeat = sum(1 << start for start in blocks)
    rows = [rng.getrandbits(_SAMPLES) for _ in range(program.inputs)]
    # The first block has the rows, and each other has them with one input flipped.
    patterns = [
        bits * repeat ^ block << start for bits, start in zip(rows, blocks[1:], strict=True)
    ]
    (output,) = simulate_outputs(program, patterns, blocks.stop)
    mostly_high = 2 * (output & block).bit_count() > _SAMPLES
    rare = (~output if mostly_high else output) & block
    binate, isolated = False, True
    for bits, start in zip(rows, blocks[1:], strict=True):
        changed = (output ^ output >> start) & block
        binate |= changed & (output ^ bits) not in (0, changed)
        isolated &= changed & rare in (0, rare)
    return _Sampled(binate, mostly_high, isolated)


def _structural_order(program: Program) -> list[int]:
    """An order that keeps the digits of one place together, the highest place first.

    The lowest digit reaches most gates, and each next place joins it in a slightly larger cone.
    """
    supports = [0, *(1 << variable for variable in range(1, program.first_gate))]
    reach = Counter[int]()
    for _, *operands in program.gates:
        a, b, c = map(variable_of, operands)
        supports.append(supports[a] | supports[b] | supports[c])
    for variable in range(1, program.first_gate):
        reach[variable] = sum(support >> variable & 1 for support in supports)
    lowest = max(reach, key=reach.__getitem__)
    joined = (variable for variable, support in enumerate(supports) if support >> lowest & 1)
    stack = sorted(joined, key=lambda variable: -supports[variable].bit_count())
    seen = {0: None}
    while stack:
        if (variable := stack.pop()) not in seen:
            seen[variable] = None
            if variable >= program.first_gate:
                _, *operands = program.gates[variable - program.first_gate]
                stack += map(variable_of, operands)
    return [variable for variable in reversed(dict.fromkeys([*seen, *reach])) if variable in reach]


def _layers(program: Program, order: list[int], clock: Clock) -> list[dict[Node, int]]:
    """For each depth, the functions that can remain there, and in how many ways."""
    space, _, (root,) = bdds_in_order(program, order, clock.tick)
    layers: list[dict[Node, int]] = [{root: 1}]
    for depth in range(len(order)):
        layers.append(below := Counter[Node]())
        for node, ways in layers[depth].items():
            for branch in space.split(node, depth):
                below[branch] += ways
    return layers


def _chow_parameters(layers: Sequence[dict[Node, int]]) -> Iterator[int]:
    """How many more rows are high with each input high. A neuron's weights are in this order."""
    for depth, layer in enumerate(layers[:-1]):
        gain = 0
        for node, ways in layer.items():
            low, high = node.space.split(node, depth)
            gain += ways * (high.bit_count() - low.bit_count())
        yield gain >> depth
