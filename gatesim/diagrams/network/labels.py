"""Finding each weight a spot on its own edge, where no other edge comes near."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import NamedTuple

from gatesim.diagrams.figure import Edge, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.layering import Layering
from gatesim.diagrams.render.geometry import Curve, Rect, along, segments
from gatesim.diagrams.render.lettering import text_width

_CELL = 3.0  # The page is a grid of squares of this side, each free or not.
_MOST_SPOTS = 30  # Tried on one edge.
_SEGMENTS = 3  # How far back from its neuron a label may go: a channel, a trunk and a channel.
_NEEDED, _WANTED = 4, 8
"""The margins round a label that other edges must keep out of, and had better keep out of."""
_FROM_CROSSINGS = 11
"""A label nearer than this to a crossing could belong to either edge."""

Cell = tuple[int, int]


class Labels(NamedTuple):
    spots: dict[int, Rect]
    """By the edge's position in the figure."""
    crowded: set[int]
    """The columns in which a weight found no spot. Their other weights may have none either."""


def place_labels(
    figure: Figure,
    layering: Layering,
    curves: Sequence[Curve],
    shapes: Mapping[str, Rect],
    texts: Iterable[Rect],
) -> Labels:
    """Greedy: the labels of the shortest edges go first, each to its best free spot."""
    spots, biases, loose = {}, {}, []
    for index, edge in enumerate(figure.edges):
        if edge.label and figure.nodes[edge.tail.node].host:
            biases[index] = _spots_beside(edge, curves[index][0])
            spots[index] = biases[index][0]
        elif edge.label and edge.head.port is not None:
            spots[index] = _spot_in_lane(figure, edge, shapes[edge.head.node])
        elif edge.label:
            loose.append(index)
    if not loose:
        return Labels(spots, set())
    points = {
        index: [list(along(piece, _CELL)) for piece in segments(curve)]
        for index, curve in enumerate(curves)
        if not figure.edges[index].dense
    }
    courses = {
        i: {_cell(point) for piece in found for point in piece} for i, found in points.items()
    }
    traffic = Counter(cell for course in courses.values() for cell in course)
    crowded = set()
    for index, sides in biases.items():
        neuron, own = figure.nodes[figure.edges[index].head.node], courses[index]
        clear = (spot for spot in sides if not _others(spot, traffic, own))
        if neuron.inputs:
            continue  # Its lanes are on the left.
        if spot := next(clear, None):
            spots[index] = spot
        else:
            crowded.add(layering.spans[neuron.id].start)
    taken = {cell for rect in (*shapes.values(), *texts, *spots.values()) for cell in _cells(rect)}
    for index in sorted(loose, key=lambda index: len(courses[index])):
        edge = figure.edges[index]
        if (column := layering.spans[edge.head.node].start) in crowded:
            continue
        track = [point for piece in points[index][-_SEGMENTS:] for point in piece]
        choices = _spots_on(edge, track, traffic)
        free = (spot for spot in choices if taken.isdisjoint(_cells(spot)))
        if spot := _clearest(free, traffic, courses[index]):
            spots[index] = spot
            taken.update(_cells(spot))
        else:
            crowded.add(column)
    return Labels(spots, crowded)


def _spots_beside(edge: Edge, top: complex) -> list[Rect]:
    """To the right and the left of the short upright edge from a neuron's own bias node."""
    size = _label_size(edge)
    offsets = (complex(side * (size.width / 2 + 2), sizes.BIAS_ARROW / 2) for side in (1, -1))
    return [size._replace(centre=top + offset) for offset in offsets]


def _spot_in_lane(figure: Figure, edge: Edge, shape: Rect) -> Rect:
    start, end = sizes.lane_span(figure.nodes[edge.head.node], shape)
    offset = complex((start + end) / 2, sizes.port_drop(figure, edge.head, -1))
    return _label_size(edge)._replace(centre=shape.centre + offset)


def _others(area: Rect, traffic: Counter[Cell], own: set[Cell]) -> int:
    """How much of other edges is in an area."""
    cells = _cells(area)
    return sum(filter(None, map(traffic.get, cells))) - len(own.intersection(cells))


def _clearest(spots: Iterable[Rect], traffic: Counter[Cell], own: set[Cell]) -> Rect | None:
    """The first of the spots that other edges come near least."""
    crossings = [complex(*cell) * _CELL for cell in own if traffic[cell] > 1]
    nearness = {}
    for spot in spots:
        is_apart = all(spot.distance(crossing) > _FROM_CROSSINGS for crossing in crossings)
        if is_apart and not _others(spot.grown(_NEEDED), traffic, own):
            nearness[spot] = _others(spot.grown(_WANTED), traffic, own)
            if not nearness[spot]:
                break
    return min(nearness, key=nearness.__getitem__, default=None)


def _spots_on(edge: Edge, track: Sequence[complex], traffic: Counter[Cell]) -> Iterator[Rect]:
    """Outward from the middle of the longest stretch that no other edge touches."""
    size = _label_size(edge)
    parts = groupby(track, key=lambda point: traffic[_cell(point)] == 1)
    longest = max((list(part) for is_alone, part in parts if is_alone), key=len, default=track)
    ideal = longest[len(longest) // 2]
    stub = int(size.width / 2 / _CELL) + 1  # Some line stays in sight at either end.
    usable = track[stub : len(track) - stub : len(track) // _MOST_SPOTS + 1]
    for point in sorted(usable, key=lambda point: abs(point - ideal)):
        yield size._replace(centre=point)


def _label_size(edge: Edge) -> Rect:
    """With room at each end, so that the line does not read as a minus sign."""
    return Rect(0, text_width(edge.label, sizes.WEIGHT_SIZE) + 7, sizes.WEIGHT_SIZE + 1, 4)


def _cell(point: complex) -> Cell:
    return int(point.real // _CELL), int(point.imag // _CELL)


def _cells(rect: Rect) -> list[Cell]:
    (left, top), (right, bottom) = map(_cell, rect.corners)
    return list(product(range(left, right + 1), range(top, bottom + 1)))
