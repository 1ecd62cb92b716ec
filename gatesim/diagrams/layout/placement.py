"""Where the nodes go and how the edges run.

dot orders each column and sets the heights. The gap between two columns then follows what
crosses it, where dot would make all gaps alike.
"""

import json
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from gatesim.diagrams.figure import Edge, End, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.skeleton import skeleton
from gatesim.diagrams.render.geometry import Curve, Rect, straight
from gatesim.diagrams.render.graphviz_process import run_graphviz
from gatesim.diagrams.render.lettering import text_width

_WIRE_GAP, _LABEL_GAP, _WIDEST_GAP = 34, 60, 900
_WIDEST_FIGURE = 25_000  # Steep edges widen the gaps of a deep circuit only so far.
_TRACK_PITCH = 10
_STEEPEST = 3
_RUN_PER_RISE, _LABELLED_RUN_PER_RISE = 0.45, 0.75


class Plan(NamedTuple):
    """dot's answer, in which the columns are still close together."""

    centres: Mapping[str, complex]
    """Of nodes and waypoints."""
    waypoints: Sequence[Sequence[str]]
    frames: Mapping[str, Rect]
    shapes: Mapping[str, Rect]
    rooms: Mapping[str, Rect]


class Layout(NamedTuple):
    shapes: Mapping[str, Rect]
    routes: Sequence[Curve]
    """For each edge. At a round node a route goes on to the centre."""
    frames: Mapping[str, Rect]


class _Stop(NamedTuple):
    """A point on a route, and whether the route is level there."""

    at: complex
    level: bool


def plan(figure: Figure) -> Plan:
    shapes = sizes.node_shapes(figure)
    rooms = sizes.node_rooms(figure, shapes)
    source, waypoints, detours = skeleton(figure, rooms)
    centres, frames = {}, {}
    for item in json.loads(run_graphviz(source, "dot", "json0")).get("objects", ()):
        name = item["name"]
        if "pos" in item:
            centres[name] = _points(item["pos"])[0] - (rooms[name].centre if name in rooms else 0)
        elif name.startswith("cluster") and "bb" in item:
            frames[name] = Rect.around(_points(item["bb"]))
    for index, corners in _lead_round(figure, detours, centres, rooms).items():
        waypoints[index] = [f"round{corner}" for corner in corners]
        centres |= zip(waypoints[index], corners, strict=True)
    return Plan(centres, waypoints, frames, shapes, rooms)


def _lead_round(
    figure: Figure,
    detours: Sequence[int],
    centres: Mapping[str, complex],
    rooms: Mapping[str, Rect],
) -> dict[int, list[complex]]:
    """Two waypoints for each edge, on a track of its signal's own above or below all it passes."""
    if not detours:
        return {}
    xs = sorted({centre.real for centre in centres.values()})
    ys = [
        (centre + corner).imag
        for name, centre in centres.items()
        for corner in rooms.get(name, Rect(0, 0, 0)).grown(sizes.CLUSTER_MARGIN).corners
        if xs[0] < centre.real < xs[-1]
    ]
    top, bottom = min(ys) // _TRACK_PITCH, max(ys) // _TRACK_PITCH + 1
    tracks: dict[End, float] = {}
    taken, corners = set(), {}
    for index in detours:
        edge = figure.edges[index]
        tail, head = centres[edge.tail.node], centres[edge.head.node]
        if edge.tail not in tracks:
            wish = (tail if tail.real == xs[0] else head).imag // _TRACK_PITCH
            track, step = (
                (min(wish, top), -1) if 2 * wish < top + bottom else (max(wish, bottom), 1)
            )
            while track in taken:
                track += step
            taken.add(tracks.setdefault(edge.tail, track))
        first, last = bisect_right(xs, tail.real), bisect_left(xs, head.real) - 1
        corners[index] = [complex(xs[i], tracks[edge.tail] * _TRACK_PITCH) for i in (first, last)]
    return corners


def _points(text: str) -> list[complex]:
    """Graphviz's `x,y,x,y`, with y upward, transposed."""
    numbers = list(map(float, text.split(",")))
    return [complex(-y, x) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def lay_out(figure: Figure, plan: Plan, stretch: float) -> Layout:
    """`stretch` widens the gaps that hold labels."""
    xs = sorted({centre.real for centre in plan.centres.values()})
    column = {name: bisect_left(xs, centre.real) for name, centre in plan.centres.items()}
    halves = [0.0] * len(xs)
    for name, room in plan.rooms.items():
        halves[column[name]] = max(halves[column[name]], room.width / 2)
    gaps = _gaps(figure, plan, column, stretch)
    lacking = (
        max(0, gaps.get(i, 0) + halves[i] + halves[i + 1] - (right - left))
        for i, (left, right) in enumerate(pairwise(xs))
    )
    shifts = list(accumulate(lacking, initial=0.0))
    lanes = {
        name: Rect(centre + shifts[column[name]], 2 * halves[column[name]], 0)
        for name, centre in plan.centres.items()
    }
    shapes = {name: plan.shapes[name]._replace(centre=lanes[name].centre) for name in plan.rooms}
    for name, node in figure.nodes.items():
        if node.above:
            rise = shapes[node.above].height / 2 + sizes.BIAS_ARROW + sizes.BIAS_RADIUS
            shapes[name] = plan.shapes[name]._replace(centre=shapes[node.above].centre - rise * 1j)
        elif node.kind == "bias":  # Its edges must clear the wider nodes below it.
            shift = max(0, lanes[name].width / 2 - shapes[name].width)
            shapes[name] = shapes[name]._replace(centre=shapes[name].centre + shift)
    routes = [
        _route(list(_stops(figure, edge, way, shapes, lanes)))
        for edge, way in zip(figure.edges, plan.waypoints, strict=True)
    ]
    frames = {}
    for name, frame in plan.frames.items():
        low, high = frame.corners
        first, last = bisect_left(xs, low.real), bisect_right(xs, high.real) - 1
        frames[name] = Rect.around([low + shifts[first], high + shifts[last]])
    return Layout(shapes, routes, frames)


def _gaps(
    figure: Figure, plan: Plan, column: Mapping[str, int], stretch: float
) -> dict[int, float]:
    """The gap after each column: wide enough for its labels, and to keep its edges from steep."""
    gaps: dict[int, float] = {}
    last = max(column.values(), default=0)
    widest = min(_WIDEST_GAP, max(2 * _LABEL_GAP, _WIDEST_FIGURE / (last + 1)))
    for edge, way in zip(figure.edges, plan.waypoints, strict=True):
        if edge.tail.node not in column:
            continue
        for left, right in pairwise([edge.tail.node, *way, edge.head.node]):
            rise = abs((plan.centres[left] - plan.centres[right]).imag)
            gap = _WIRE_GAP + _RUN_PER_RISE * rise
            if edge.neuron and right == edge.head.node:
                gap = max(gap, _LABEL_GAP + 1.3 * text_width(edge.label, sizes.WEIGHT_SIZE))
                if edge.label:
                    gap = stretch * max(gap, min(_LABELLED_RUN_PER_RISE * rise, _WIDEST_GAP / 3))
            gap = min(gap, _WIDEST_GAP if column[left] in (0, last - 1) else widest)
            gaps[column[left]] = max(gap, gaps.get(column[left], 0))
    return gaps


def _stops(
    figure: Figure,
    edge: Edge,
    way: Sequence[str],
    shapes: Mapping[str, Rect],
    lanes: Mapping[str, Rect],
) -> Iterator[_Stop]:
    def leaving(end: End, side: int) -> list[_Stop]:
        """From a node to the side of its column. `side` is -1 for the left, 1 for the right."""
        node, shape = figure.nodes[end.node], shapes[end.node]
        if node.kind == "neuron" and way:
            nearest = lanes[way[0] if side > 0 else way[-1]]
            return [_Stop(shape.centre, False), *_elbow(lanes[end.node], nearest)]
        if node.kind == "neuron" or node.above:
            return [_Stop(shape.centre, False)]
        at = shape.centre + sizes.port_drop(figure, end, side) * 1j
        lane = shape if node.kind == "bias" else lanes[end.node]
        widths = dict.fromkeys([shape.width, lane.width])
        level = node.kind == "box" or edge.neuron is None
        return [_Stop(at + side * width / 2, level) for width in widths]

    yield from leaving(edge.tail, 1)
    for name in way:
        yield from (_Stop(corner, True) for corner in dict.fromkeys(lanes[name].corners))
    yield from reversed(leaving(edge.head, -1))


def _elbow(neuron: Rect, waypoint: Rect) -> list[_Stop]:
    """A bend beside a neuron, for an edge so steep that it would run up the neuron's column."""
    offset = waypoint.centre - neuron.centre
    if abs(offset.imag) <= _STEEPEST * abs(offset.real):
        return []
    # Steeper edges bend further out, which parts those that meet at one neuron.
    run = neuron.width / 2 + 2 * math.log2(abs(offset.imag))
    bend = complex(math.copysign(run, offset.real), math.copysign(1.5 * run, offset.imag))
    return [_Stop(neuron.centre + bend, False)]


def _route(stops: Sequence[_Stop]) -> Curve:
    curve = [stops[0].at]
    for start, end in pairwise(stops):
        _, second, third, _ = straight(start.at, end.at)
        handle = (end.at - start.at).real * (0.5 if start.level and end.level else 0.4)
        second = start.at + handle if start.level else second
        curve += [second, end.at - handle if end.level else third, end.at]
    return curve
