"""Improving a network of any size: gather neurons that could compute its signals, and choose.

Cuts of a few AND graphs give the first choices. Each round then picks a small cover, and offers
more choices around it: merged neurons, and neurons rewritten over their neighbours. Effort goes by
the number of gates, never by the clock, so that results repeat.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import NamedTuple

from gatesim.engine.boolean.ands import as_ands
from gatesim.engine.boolean.program import (
    Program,
    literal_of,
    translated,
    variable_of,
)
from gatesim.model.clock import Clock
from gatesim.synthesis.arithmetic.comparisons import comparisons_in
from gatesim.synthesis.mapping.choices import Choices
from gatesim.synthesis.mapping.cover import cover_of, improved, shallowest
from gatesim.synthesis.mapping.cuts import Cuts
from gatesim.synthesis.mapping.graphs import rewritten
from gatesim.synthesis.mapping.merging import offer_merges
from gatesim.synthesis.mapping.patterns import offer_equations, offer_patterns
from gatesim.synthesis.mapping.union import united
from gatesim.synthesis.mapping.window import offer_rewrites
from gatesim.synthesis.network import Bounds, Network, Threshold, swept

_GATES_FOR_A_WIDE_NEURON = 30
"""Cuts never find their way back from this many gates to one neuron."""


class _Effort(NamedTuple):
    most_gates: float
    cut_width: int
    rounds: int


# Larger graphs get narrower cuts and fewer rounds to keep the wait down.
_EFFORTS = (_Effort(4_000, 8, 8), _Effort(15_000, 6, 5), _Effort(inf, 5, 3))
_WORTHWHILE = 0.005  # The share of the neurons that two rounds must save to earn more.


class Mapped(NamedTuple):
    network: Network
    limits: Bounds | None = None
    """What held merging back, if that was more than the bounds."""


def mappings(design: Network, bounds: Bounds, depth: float, clock: Clock) -> Iterator[Mapped]:
    """Networks that equal the design and meet the bounds: the first soon, and later ones better."""
    every = [*design.outputs, *map(literal_of, design.neurons)]
    lowered = as_ands(replace(design, outputs=every).program(clock.tick))
    effort = next(effort for effort in _EFFORTS if len(lowered.gates) <= effort.most_gates)
    choices = Choices(design.inputs, bounds)
    is_wide = len(lowered.gates) > _GATES_FOR_A_WIDE_NEURON * len(design.neurons)
    if is_wide and design.within(bounds) and design.depth() <= depth:
        cover = _as_it_stands(choices, design)
    else:
        cover = _first_cover(choices, design, lowered, depth, effort, clock)
    costs = []
    for done in range(effort.rounds + 1):
        if done > 1:
            offer_merges(choices, cover, clock)
        if done > 1 and done % 2 == 0:
            offer_rewrites(choices, cover, depth, clock)
        if done:
            cover = improved(choices, cover, depth, clock)
        network = swept(shallowest(choices, cover))
        yield Mapped(network, choices.limits if choices.limited else None)
        costs.append(network.cost(depth))
        if len(costs) > 3:
            late, size, levels = min(costs[:-2])
            if min(costs[-2:]) >= (late, size - int(_WORTHWHILE * size), levels):
                return


def _as_it_stands(choices: Choices, design: Network) -> Network:
    while len(choices.neurons) <= max(design.neurons):
        choices.new_signal()
    for signal, neuron in design.neurons.items():
        choices.add(signal, neuron)
    return design


def _first_cover(
    choices: Choices, design: Network, lowered: Program, depth: float, effort: _Effort, clock: Clock
) -> Network:
    """Offer the first choices. The outputs of `lowered` are the design's, and then its neurons."""
    outputs, neurons = (
        lowered.outputs[: len(design.outputs)],
        lowered.outputs[len(design.outputs) :],
    )
    given = replace(lowered, outputs=outputs)
    smaller = rewritten(given, False, clock)
    graphs = [smaller, given, *([rewritten(smaller, True, clock)] if depth < inf else [])]
    union = united(graphs, choices, clock)
    cuts = Cuts(choices, union, effort.cut_width, depth < inf, clock)
    offer_patterns(choices, union, cuts.others)
    of_smaller, of_given, *_ = union.literals
    for literal, neuron, exactly in comparisons_in(given, choices.bounds, clock):
        if exactly:
            offer_equations(choices, translated(literal, of_given), [neuron])
        else:
            choices.add_for(translated(literal, of_given), neuron)
    literals = {signal: literal_of(signal) for signal in range(design.inputs + 1)}
    literals |= {s: translated(x, of_given) for s, x in zip(design.neurons, neurons, strict=True)}
    shown = [translated(output, of_smaller) for output in smaller.outputs]
    covers = [cover_of(design.inputs, cuts.first, shown)]
    own: dict[int, Threshold | None] = {}
    for signal, neuron in design.neurons.items():
        added = choices.add_for(literals[signal], neuron.reading(literals))
        own.setdefault(variable_of(literals[signal]), added)
    allowed = {signal: neuron for signal, neuron in own.items() if neuron}
    if all(signal in allowed or signal <= design.inputs for signal in own):
        shown = [translated(output, literals) for output in design.outputs]
        covers.append(cover_of(design.inputs, allowed, shown))
    return min(covers, key=lambda cover: cover.cost(depth))
