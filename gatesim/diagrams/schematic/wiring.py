"""The wires of a schematic: each signal's stretches, joined into lines and junctions."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from gatesim.diagrams.figure import End, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.placing import Places, placed
from gatesim.diagrams.schematic.planning import best_arrangement

_TRACK_PITCH = 10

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


def lay_out(figure: Figure) -> Schematic:
    figure, layering, sized, heights, channels, routed = best_arrangement(figure)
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
        xs = {passage: left + _TRACK_PITCH * track for passage, track in routed[channel].items()}
        halves = {passage.net: x for passage, x in xs.items() if not passage.starts}
        for passage, x in xs.items():
            tail, heads = nets[passage.net]
            found = stretches[sources.get(tail, tail)]
            if passage.starts:
                start = complex(side(tail, channel, 1), passage.entry)
                found.append((start, complex(x, passage.entry)))
            found += pairwise(complex(x, stop) for stop in sorted({passage.entry, *passage.exits}))
            ends = [complex(side(head, channel, -1), y(head, -1)) for head in heads]
            for end in ends if passage.ends else [complex(halves[passage.net], passage.exits[0])]:
                found.append((complex(x, end.imag), end))
    for edge in figure.edges:
        if figure.nodes[edge.tail.node].host:
            start = places.shapes[edge.tail.node].corners[1].real + y(edge.head, -1) * 1j
            stretches[edge.tail].append((start, start + sizes.CONSTANT_LEAD))
    return Schematic(figure, places, {tail: _joined(found) for tail, found in stretches.items()})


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
