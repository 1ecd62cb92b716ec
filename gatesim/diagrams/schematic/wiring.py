"""Laying a schematic out, and joining each signal's stretches into lines and junctions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise, product
from typing import NamedTuple

from gatesim.diagrams.figure import End, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.heights import block_heights
from gatesim.diagrams.layout.layering import Layering, layered, links
from gatesim.diagrams.layout.ordering import dot_heights, ordered, with_pins
from gatesim.diagrams.layout.placing import Places, placed
from gatesim.diagrams.schematic.channels import Run, crossings, tracks

_TRACK_PITCH = 10
_EFFORT, _MOST_TRIES = 240, 8
"""The edges of all tries together, which then take about a fifth of a second."""

Stretch = tuple[complex, complex]


class Wire(NamedTuple):
    """All that carries one signal or bus."""

    lines: list[list[complex]]
    """Each is a list of corners. The first starts at the source, and the others at junctions."""
    junctions: list[complex]


class Schematic(NamedTuple):
    figure: Figure
    """With its gates' pins in the order that they are drawn."""
    places: Places
    wires: dict[End, Wire]
    """By their sources."""


class _Net(NamedTuple):
    """What crosses a channel from one node's output or one trunk."""

    tail: End
    heads: list[End]


class _Plan(NamedTuple):
    """A schematic in which all but the x of things is settled."""

    figure: Figure
    layering: Layering
    sized: sizes.Sizes
    heights: Mapping[str, int]
    nets: list[list[_Net]]
    """For each channel."""
    tracks: list[dict[Run, int]]

    def cost(self) -> float:
        """In crossings. A corner is a quarter as bad, and so is each step of height or width."""
        runs = [run for found in self.tracks for run in found]
        corners = sum(run.corners for run in runs)
        length = sum(run.extent[1] - run.extent[0] for run in runs) + 40 * sum(map(len, self.nets))
        return sum(map(crossings, self.tracks)) + corners / 4 + length / 400


def lay_out(figure: Figure) -> Schematic:
    """A small circuit is laid out several ways, and the tidiest is kept."""
    gates = {name for name, node in figure.nodes.items() if node.kind == "gate"}
    layerings = [layered(figure, figure.terms)]
    start = dot_heights(figure, layerings[0])
    tries = min(_MOST_TRIES, max(1, _EFFORT // max(1, len(figure.edges))))
    if tries > 1 and not figure.terms:
        layerings.append(layered(figure, gates))
    plans = []
    # Formulas read best one under another, in the order of their outputs.
    bandings = [True] if figure.terms else [False, True]
    for seed, banded, layering in islice(product(range(tries), bandings, layerings), tries):
        turned, order = ordered(figure, layering, start, banded, seed)
        plans.append(_plan(with_pins(turned, layering, order, gates), layering, order))
    return _wired(min(plans, key=_Plan.cost) if tries > 1 else plans[0])


def _plan(figure: Figure, layering: Layering, order: Sequence[str]) -> _Plan:
    sized = sizes.sized(figure)
    heights = block_heights(figure, layering, order, sized.rooms)

    def run(number: int, net: _Net) -> Run:
        entry = heights[net.tail.node] + sizes.port_drop(figure, net.tail, 1)
        exits = (heights[head.node] + sizes.port_drop(figure, head, -1) for head in net.heads)
        return Run(number, entry, tuple(sorted(exits)))

    nets = list(_nets(figure, layering))
    routed = [tracks([run(*numbered) for numbered in enumerate(channel)]) for channel in nets]
    return _Plan(figure, layering, sized, heights, nets, routed)


def _wired(plan: _Plan) -> Schematic:
    figure, layering, sized, heights, channels, routed = plan
    widths = [_TRACK_PITCH * (max(found.values(), default=0) + 1) for found in routed]
    places = placed(figure, layering, sized, heights, widths)

    def y(end: End, side: int) -> int:
        return heights[end.node] + sizes.port_drop(figure, end, side)

    def side(end: End, channel: int, way: int) -> float:
        """The x at which a wire leaves a node (way 1) or enters it (-1). Trunks meet midway."""
        if shape := places.shapes.get(end.node):
            return shape.centre.real + way * shape.width / 2
        return places.columns[channel + (way < 0)].middle

    sources = {
        End(trunk): e.tail for e, trunk in zip(figure.edges, layering.trunks, strict=True) if trunk
    }
    stretches: defaultdict[End, list[Stretch]] = defaultdict(list)
    for channel, nets in enumerate(channels):
        left = places.columns[channel].right
        xs = {run: left + _TRACK_PITCH * track for run, track in routed[channel].items()}
        halves = {run.net: x for run, x in xs.items() if not run.starts}
        for run, x in xs.items():
            tail, heads = nets[run.net]
            found = stretches[sources.get(tail, tail)]
            if run.starts:
                found.append((complex(side(tail, channel, 1), run.entry), complex(x, run.entry)))
            found += pairwise(complex(x, stop) for stop in sorted({run.entry, *run.exits}))
            ends = [complex(side(head, channel, -1), y(head, -1)) for head in heads]
            for end in ends if run.ends else [complex(halves[run.net], run.exits[0])]:
                found.append((complex(x, end.imag), end))
    for edge in figure.edges:
        if figure.nodes[edge.tail.node].host:
            start = places.shapes[edge.tail.node].corners[1].real + y(edge.head, -1) * 1j
            stretches[edge.tail].append((start, start + sizes.CONSTANT_LEAD))
    return Schematic(figure, places, {tail: _joined(found) for tail, found in stretches.items()})


def _nets(figure: Figure, layering: Layering) -> Iterator[list[_Net]]:
    for channel in links(figure, layering):
        heads: defaultdict[End, list[End]] = defaultdict(list)
        for tail, head in channel:
            heads[tail].append(head)
        yield [_Net(*net) for net in heads.items()]


def _joined(stretches: Sequence[Stretch]) -> Wire:
    """Walk the tree from the source, which starts the first stretch, straight on where it can."""
    around: defaultdict[complex, list[complex]] = defaultdict(list)
    for start, end in stretches:
        if start != end:
            around[start].append(end)
            around[end].append(start)
    source = stretches[0][0]
    lines, branches = [], [(source, around[source][0])]
    for previous, point in branches:  # The list grows at each junction.
        line = [previous]
        while onward := [other for other in around[point] if other != previous]:
            heading = (point - previous).conjugate()
            ahead = next((p for p in onward if not ((p - point) * heading).imag), None)
            if ahead is None:
                line.append(point)
                ahead = onward[0]
            branches += [(point, other) for other in onward if other != ahead]
            previous, point = point, ahead
        lines.append([*line, point])
    return Wire(lines, [point for point, others in around.items() if len(others) > 2])
