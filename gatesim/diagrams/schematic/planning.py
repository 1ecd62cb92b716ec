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
from gatesim.diagrams.schematic.channels import Passage, crossings, tracks

_EFFORT, _MOST_TRIES = 240, 8
"""The most edges in all tries together, which keeps them to about a fifth of a second."""
_COLUMN_WIDTH, _LONG_WIRE = 40, 400
"""In points: the usual length of a wire across a column, and the length as bad as a crossing."""


class Net(NamedTuple):
    """What crosses a channel from one node's output or one trunk."""

    tail: End
    heads: list[End]


class Arrangement(NamedTuple):
    """A schematic in which everything is placed but the columns' distances from left to right."""

    figure: Figure
    layering: Layering
    sized: sizes.Sizes
    heights: Mapping[str, int]
    nets: list[list[Net]]
    """For each channel."""
    tracks: list[dict[Passage, int]]

    def cost(self) -> float:
        """In crossings. Four corners are as bad as one, and so is a long stretch of wire."""
        passages = [passage for found in self.tracks for passage in found]
        corners = sum(passage.corners for passage in passages)
        length = sum(bottom - top for top, bottom in (passage.extent for passage in passages))
        length += _COLUMN_WIDTH * sum(map(len, self.nets))
        return sum(map(crossings, self.tracks)) + corners / 4 + length / _LONG_WIRE


def best_arrangement(figure: Figure) -> Arrangement:
    """A small circuit is laid out several ways, with its gates in early or late columns."""
    gates = {name for name, node in figure.nodes.items() if node.kind == "gate"}
    layerings = [layered(figure, figure.terms)]
    tries = min(_MOST_TRIES, max(1, _EFFORT // max(1, len(figure.edges))))
    if tries > 1 and not figure.terms:
        layerings.append(layered(figure, gates))
    arrangements = []
    # Formulas read best one under another, in the order of their outputs.
    bandings = [True] if figure.terms else [False, True]
    for seed, banded, layering in islice(product(range(tries), bandings, layerings), tries):
        turned, order = ordered(figure, layering, banded, seed)
        arrangements.append(_arranged(with_pins(turned, layering, order, gates), layering, order))
    return min(arrangements, key=Arrangement.cost) if tries > 1 else arrangements[0]


def _arranged(figure: Figure, layering: Layering, order: Sequence[str]) -> Arrangement:
    sized = sizes.sized(figure)
    heights = block_heights(figure, layering, order, sized.rooms)

    def passage(number: int, net: Net) -> Passage:
        entry = heights[net.tail.node] + sizes.port_drop(figure, net.tail, 1)
        exits = (heights[head.node] + sizes.port_drop(figure, head, -1) for head in net.heads)
        return Passage(number, entry, tuple(sorted(exits)))

    nets = list(_nets(figure, layering))
    routed = [tracks([passage(*numbered) for numbered in enumerate(channel)]) for channel in nets]
    return Arrangement(figure, layering, sized, heights, nets, routed)


def _nets(figure: Figure, layering: Layering) -> Iterator[list[Net]]:
    for channel in links(figure, layering):
        heads: defaultdict[End, list[End]] = defaultdict(list)
        for tail, head in channel:
            heads[tail].append(head)
        yield [Net(*net) for net in heads.items()]
