"""How the edges between neurons run: straight or gently curved, and level along their trunks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from gatesim.diagrams.figure import Edge, End, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.layering import Layering, end_links
from gatesim.diagrams.layout.placing import Places
from gatesim.diagrams.render.geometry import Curve, Rect, straight
from gatesim.diagrams.render.lettering import text_width

# The widths of the channels between columns, in points.
_WIRE_GAP, _LABEL_GAP = 34, 70
"""The least, for plain wires and for edges that carry a weight."""
_RUN_PER_RISE, _LABELLED_RUN_PER_RISE = 0.45, 1.5
"""A channel widens with its steepest edge, and more where weights must stay clear of crossings."""
_WIDEST_FOR_LABELS, _WIDEST_GAP, _WIDEST_FIGURE = 200, 900, 25_000
"""Where that widening stops: for the sake of weights, for any channel, and for all together."""

_CLEARANCE = 4
"""Between an edge and a node that it passes. An edge is tested at steps of this length."""
_MOST_STEPS = 50
_BIAS_LABEL = 24
"""The usual width of a bias's number."""


class _Stop(NamedTuple):
    """A point on a route, and whether the route is level there."""

    at: complex
    level: bool


def channel_widths(figure: Figure, layering: Layering, heights: Mapping[str, int]) -> list[float]:
    """Wide enough for the labels, and to keep the edges from being steep."""
    widths: list[float] = [_WIRE_GAP] * (layering.width - 1)
    fan_out = Counter(edge.tail for edge in figure.edges)
    widest = min(_WIDEST_GAP, max(2 * _LABEL_GAP, _WIDEST_FIGURE / max(1, layering.width)))
    for edge, trunk in zip(figure.edges, layering.trunks, strict=True):
        if figure.nodes[edge.tail.node].host:
            continue
        for channel, (tail, head) in end_links(edge, trunk, layering):
            start = heights[tail.node] + sizes.port_drop(figure, tail, 1)
            rise = abs(heights[head.node] + sizes.port_drop(figure, head, -1) - start)
            width = _WIRE_GAP + _RUN_PER_RISE * rise
            if edge.neuron and head == edge.head and head.port is None:
                width = max(width, _LABEL_GAP + 1.3 * text_width(edge.label, sizes.WEIGHT_SIZE))
                if edge.label and fan_out[edge.tail] > 1:  # Such edges tend to cross.
                    width = max(width, min(_LABELLED_RUN_PER_RISE * rise, _WIDEST_FOR_LABELS))
            width = min(width, _WIDEST_GAP if channel in (0, len(widths) - 1) else widest)
            widths[channel] = max(width, widths[channel])
    return widths


def routes(
    figure: Figure, layering: Layering, heights: Mapping[str, int], places: Places
) -> Iterator[Curve]:
    """For each edge. At a neuron a route goes on to the centre."""
    router = _Router(figure, layering, places)
    for edge, trunk in zip(figure.edges, layering.trunks, strict=True):
        tail, shape = figure.nodes[edge.tail.node], places.shapes[edge.tail.node]
        if tail.host and tail.kind == "bias":
            yield straight(shape.centre, places.shapes[tail.host].centre)
        elif tail.host:
            start = shape.centre + shape.width / 2
            yield straight(start, start + sizes.CONSTANT_LEAD)
        else:
            yield _curve(router.stops(edge, trunk, heights[trunk] if trunk else 0))


class _Router:
    def __init__(self, figure: Figure, layering: Layering, places: Places) -> None:
        self.figure, self.spans, self.places = figure, layering.spans, places
        self.beside: defaultdict[tuple[str, bool], list[Rect]] = defaultdict(list)
        """For a node, and whether to look down: the next two shapes in its column."""
        columns = defaultdict(list)
        for name in sorted(places.shapes, key=lambda name: places.shapes[name].centre.imag):
            columns[self.spans[figure.nodes[name].host or name].start].append(name)
        for names in columns.values():
            shapes = [self._obstacle(name).grown(_CLEARANCE) for name in names]
            for place, name in enumerate(names):
                self.beside[name, False] = shapes[max(0, place - 2) : place]
                self.beside[name, True] = shapes[place + 1 : place + 3]

    def _obstacle(self, name: str) -> Rect:
        """A node's shape. That of a neuron's own bias node takes in the label on its right."""
        node, shape = self.figure.nodes[name], self.places.shapes[name]
        if node.host and node.kind == "bias":
            label_corner = shape.corners[1] + complex(_BIAS_LABEL, sizes.BIAS_ARROW - _CLEARANCE)
            return Rect.around([shape.corners[0], label_corner])
        return shape

    def stops(self, edge: Edge, trunk: str | None, height: int) -> list[_Stop]:
        leaving, arriving = self._way_out(edge, edge.tail, 1), self._way_out(edge, edge.head, -1)
        passing = []
        if trunk:
            first = self.places.columns[self.spans[trunk].start]
            last = self.places.columns[self.spans[edge.head.node].start - 1]
            xs = dict.fromkeys([first.left, last.right])
            passing = [_Stop(complex(x, height), True) for x in xs]
        if not edge.dense:  # A mesh is clearest with straight lines.
            leaving += self._elbow(edge.tail, (passing or arriving[::-1])[0].at)
            arriving += self._elbow(edge.head, (passing or leaving)[-1].at)
        return leaving + passing + arriving[::-1]

    def _border(self, name: str, side: float) -> float:
        column = self.places.columns[self.spans[name].start]
        return column.right if side > 0 else column.left

    def _way_out(self, edge: Edge, end: End, side: int) -> list[_Stop]:
        """From a node to the side of its column. `side` is -1 for the left, 1 for the right."""
        node, shape = self.figure.nodes[end.node], self.places.shapes[end.node]
        x, y = shape.centre.real, shape.centre.imag + sizes.port_drop(self.figure, end, side)
        border = self._border(end.node, side)
        if node.kind != "neuron":
            is_level = node.kind == "box" or edge.neuron is None
            rim = x + side * shape.width / 2
            xs = [rim, border] if abs(border - rim) >= sizes.GRID else [rim]
            return [_Stop(complex(x, y), is_level) for x in xs]
        lane = [] if end.port is None else [x + sizes.lane_span(node, shape)[1], border]
        return [_Stop(shape.centre, False), *(_Stop(complex(x, y), True) for x in lane)]

    def _elbow(self, end: End, toward: complex) -> list[_Stop]:
        """A bend at the side of a neuron's column, if a straight edge would hit a node in it."""
        if self.figure.nodes[end.node].kind != "neuron" or end.port is not None:
            return []
        shape = self.places.shapes[end.node]
        offset = toward - shape.centre
        run = self._border(end.node, offset.real) - shape.centre.real
        inside = offset * run / offset.real
        if abs(inside.imag) <= shape.height / 2:
            return []
        steps = min(_MOST_STEPS, int(abs(inside) / _CLEARANCE))
        points = [shape.centre + offset / abs(offset) * _CLEARANCE * step for step in range(steps)]
        if not any(
            any(map(other.holds, points)) for other in self.beside[end.node, offset.imag > 0]
        ):
            return []
        # Steeper edges bend further up or down, which parts those that meet at one neuron.
        rise = shape.height / 2 * math.tanh(inside.imag / shape.height)
        return [_Stop(shape.centre + complex(run, round(rise, 1)), False)]


def _curve(stops: Sequence[_Stop]) -> Curve:
    curve = [stops[0].at]
    for start, end in pairwise(stops):
        _, second, third, _ = straight(start.at, end.at)
        handle = (end.at - start.at).real * (0.5 if start.level and end.level else 0.4)
        second = start.at + handle if start.level else second
        curve += [second, end.at - handle if end.level else third, end.at]
    return curve
