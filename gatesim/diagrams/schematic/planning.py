"""Choosing the columns, heights and tracks of a schematic."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from gatesim.diagrams.figure import End, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.heights import block_heights
from gatesim.diagrams.layout.layering import Layering, layered, links
from gatesim.diagrams.layout.ordering import ordered
from gatesim.diagrams.layout.pins import with_pins
from gatesim.diagrams.schematic.channels import Run, crossings, tracks

_EFFORT, _MOST_TRIES = 240, 8
"""The edges of all tries together, which then take about a fifth of a second."""
_COLUMN_WIDTH, _LONG_WIRE = 40, 400


class Net(NamedTuple):
    """What crosses a channel from one node's output or one trunk."""

    tail: End
    heads: list[End]


class Plan(NamedTuple):
    """A schematic in which all but the x of things is settled."""

    figure: Figure
    layering: Layering
    sized: sizes.Sizes
    heights: Mapping[str, int]
    nets: list[list[Net]]
    """For each channel."""
    tracks: list[dict[Run, int]]

    def cost(self) -> float:
        """In crossings. Four corners are as bad as one, and so is a long stretch of wire."""
        runs = [run for found in self.tracks for run in found]
        corners = sum(run.corners for run in runs)
        length = sum(run.extent[1] - run.extent[0] for run in runs) + _COLUMN_WIDTH * sum(
            map(len, self.nets)
        )
        return sum(map(crossings, self.tracks)) + corners / 4 + length / _LONG_WIRE


def best_plan(figure: Figure) -> Plan:
    """A small circuit is laid out several ways, with its gates in early or late columns."""
    gates = {name for name, node in figure.nodes.items() if node.kind == "gate"}
    layerings = [layered(figure, figure.terms)]
    tries = min(_MOST_TRIES, max(1, _EFFORT // max(1, len(figure.edges))))
    if tries > 1 and not figure.terms:
        layerings.append(layered(figure, gates))
    plans = []
    # Formulas read best one under another, in the order of their outputs.
    bandings = [True] if figure.terms else [False, True]
    for seed, banded, layering in islice(product(range(tries), bandings, layerings), tries):
        turned, order = ordered(figure, layering, banded, seed)
        plans.append(_plan(with_pins(turned, layering, order, gates), layering, order))
    return min(plans, key=Plan.cost) if tries > 1 else plans[0]


def _plan(figure: Figure, layering: Layering, order: Sequence[str]) -> Plan:
    sized = sizes.sized(figure)
    heights = block_heights(figure, layering, order, sized.rooms)

    def run(number: int, net: Net) -> Run:
        entry = heights[net.tail.node] + sizes.port_drop(figure, net.tail, 1)
        exits = (heights[head.node] + sizes.port_drop(figure, head, -1) for head in net.heads)
        return Run(number, entry, tuple(sorted(exits)))

    nets = list(_nets(figure, layering))
    routed = [tracks([run(*numbered) for numbered in enumerate(channel)]) for channel in nets]
    return Plan(figure, layering, sized, heights, nets, routed)


def _nets(figure: Figure, layering: Layering) -> Iterator[list[Net]]:
    for channel in links(figure, layering):
        heads: defaultdict[End, list[End]] = defaultdict(list)
        for tail, head in channel:
            heads[tail].append(head)
        yield [Net(*net) for net in heads.items()]
