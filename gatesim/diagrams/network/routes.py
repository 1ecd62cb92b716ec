"""How the edges between neurons run: straight or gently curved, and level along their trunks."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from gatesim.diagrams.figure import End, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.layering import Layering, end_links
from gatesim.diagrams.layout.placing import Places
from gatesim.diagrams.render.geometry import Curve, straight
from gatesim.diagrams.render.lettering import text_width

_WIRE_GAP, _LABEL_GAP, _WIDEST_GAP = 34, 60, 900
_WIDEST_FIGURE = 25_000  # Steep edges widen the channels of a deep circuit only so far.
_STEEPEST = 3
_RUN_PER_RISE, _LABELLED_RUN_PER_RISE = 0.45, 0.75


class _Stop(NamedTuple):
    """A point on a route, and whether the route is level there."""

    at: complex
    level: bool


def channel_widths(
    figure: Figure, layering: Layering, heights: Mapping[str, int], stretch: float
) -> list[float]:
    """Wide enough for the labels, times `stretch`, and to keep the edges from being steep."""
    widths: list[float] = [_WIRE_GAP] * (layering.width - 1)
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
                if edge.label:
                    width = stretch * max(
                        width, min(_LABELLED_RUN_PER_RISE * rise, _WIDEST_GAP / 3)
                    )
            width = min(width, _WIDEST_GAP if channel in (0, len(widths) - 1) else widest)
            widths[channel] = max(width, widths[channel])
    return widths


def routes(
    figure: Figure, layering: Layering, heights: Mapping[str, int], places: Places
) -> Iterator[Curve]:
    """For each edge. At a neuron a route goes on to the centre."""

    def leaving(end: End, side: int, toward: complex | None) -> list[_Stop]:
        """From a node to the side of its column. `side` is -1 for the left, 1 for the right."""
        node, shape = figure.nodes[end.node], places.shapes[end.node]
        column = places.columns[layering.spans[end.node].start]
        border, drop = column.right if side > 0 else column.left, sizes.port_drop(figure, end, side)
        y = shape.centre.imag + drop
        if node.kind != "neuron":
            xs = dict.fromkeys([shape.centre.real + side * shape.width / 2, border])
            is_level = node.kind == "box" or edge.neuron is None
            return [_Stop(complex(x, y), is_level) for x in xs]
        stops = [_Stop(shape.centre, False)]
        if end.port is not None:
            lane_end = shape.centre.real + sizes.lane_span(node, shape)[1]
            return [*stops, _Stop(complex(lane_end, y), True), _Stop(complex(border, y), True)]
        return (
            stops
            if toward is None
            else stops + _elbow(shape.centre, abs(border - column.middle), toward)
        )

    for edge, trunk in zip(figure.edges, layering.trunks, strict=True):
        tail, head = figure.nodes[edge.tail.node], places.shapes[edge.head.node]
        if tail.host and tail.kind == "bias":
            yield straight(places.shapes[tail.id].centre, head.centre)
        elif tail.host:
            start = places.shapes[tail.id].centre + places.shapes[tail.id].width / 2
            yield straight(start, start + sizes.CONSTANT_LEAD)
        elif trunk is None:
            yield _curve(leaving(edge.tail, 1, None) + leaving(edge.head, -1, None)[::-1])
        else:
            first = places.columns[layering.spans[trunk].start]
            last = places.columns[layering.spans[edge.head.node].start - 1]
            start, end = complex(first.left, heights[trunk]), complex(last.right, heights[trunk])
            along = [_Stop(point, True) for point in dict.fromkeys([start, end])]
            yield _curve(leaving(edge.tail, 1, start) + along + leaving(edge.head, -1, end)[::-1])


def _elbow(centre: complex, reach: float, toward: complex) -> list[_Stop]:
    """A bend beside a neuron, for an edge so steep that it would run up the neuron's column."""
    offset = toward - centre
    if abs(offset.imag) <= _STEEPEST * abs(offset.real):
        return []
    # Steeper edges bend further out, which parts those that meet at one neuron.
    run = reach + 2 * math.log2(abs(offset.imag))
    bend = complex(math.copysign(run, offset.real), math.copysign(1.5 * run, offset.imag))
    return [_Stop(centre + bend, False)]


def _curve(stops: Sequence[_Stop]) -> Curve:
    curve = [stops[0].at]
    for start, end in pairwise(stops):
        _, second, third, _ = straight(start.at, end.at)
        handle = (end.at - start.at).real * (0.5 if start.level and end.level else 0.4)
        second = start.at + handle if start.level else second
        curve += [second, end.at - handle if end.level else third, end.at]
    return curve
