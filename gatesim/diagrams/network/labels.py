"""Finding each weight a spot on its own edge, where no other edge comes near."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import NamedTuple

from gatesim.diagrams.figure import Edge, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.render.geometry import Curve, Rect, along, segments
from gatesim.diagrams.render.lettering import text_width

_CELL = 3.0  # The page is a grid of squares of this side, each free or not.
_MOST_SPOTS = 30
_SEGMENTS = 3  # How far back from its neuron a label may go: a channel, a trunk and a channel.
_NEEDED, _WANTED = 4, 8
"""The margins round a label that other edges must keep out of, and had better keep out of."""
_FROM_CROSSINGS = 11

Cell = tuple[int, int]


class Labels(NamedTuple):
    spots: dict[int, Rect]
    """By the edge's position in the figure."""
    crowded: set[str]
    """The neurons with a weight that found no spot."""


def place_labels(
    figure: Figure, curves: Sequence[Curve], shapes: Mapping[str, Rect], texts: Iterable[Rect]
) -> Labels:
    """Greedy: the labels of the shortest edges go first, each to its best free spot."""
    spots, loose = {}, []
    rising = {
        edge.tail.node
        for edge, curve in zip(figure.edges, curves, strict=True)
        if (start := curve[1] - curve[0]).real < -start.imag
    }
    for index, edge in enumerate(figure.edges):
        if edge.label and (spot := _fixed_spot(figure, edge, curves[index], shapes, rising)):
            spots[index] = spot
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
    taken = {cell for rect in (*shapes.values(), *texts, *spots.values()) for cell in _cells(rect)}
    crowded = set()
    for index in sorted(loose, key=lambda index: len(courses[index])):
        edge = figure.edges[index]
        track = [point for piece in points[index][-_SEGMENTS:] for point in piece]
        choices = _spots_on(edge, track, traffic)
        free = (spot for spot in choices if taken.isdisjoint(_cells(spot)))
        if spot := _clearest(free, traffic, courses[index]):
            spots[index] = spot
            taken.update(_cells(spot))
        else:
            crowded.add(edge.head.node)
    return Labels(spots, crowded)


def _fixed_spot(
    figure: Figure, edge: Edge, curve: Curve, shapes: Mapping[str, Rect], rising: set[str]
) -> Rect | None:
    """Beside the short edge from a neuron's own bias node, or in the edge's lane.

    The neurons in `rising` have an edge that leaves steeply upward, where the bias would be.
    """
    size, neuron, shape = _label_size(edge), figure.nodes[edge.head.node], shapes[edge.head.node]
    if figure.nodes[edge.tail.node].host:
        run = (size.width / 2 + 2) * (-1 if neuron.id in rising and not neuron.inputs else 1)
        return size._replace(centre=curve[0] + complex(run, sizes.BIAS_ARROW / 2))
    if edge.head.port is None:
        return None
    start, end = sizes.lane_span(neuron, shape)
    offset = complex((start + end) / 2, sizes.port_drop(figure, edge.head, -1))
    return size._replace(centre=shape.centre + offset)


def _clearest(spots: Iterable[Rect], traffic: Counter[Cell], own: set[Cell]) -> Rect | None:
    """The first of the spots that other edges come near least."""

    def others(area: Rect) -> int:
        cells = _cells(area)
        return sum(filter(None, map(traffic.get, cells))) - len(own.intersection(cells))

    crossings = [complex(*cell) * _CELL for cell in own if traffic[cell] > 1]
    nearness = {}
    for spot in spots:
        is_apart = not any(map(spot.grown(_FROM_CROSSINGS).holds, crossings))
        if is_apart and not others(spot.grown(_NEEDED)):
            nearness[spot] = others(spot.grown(_WANTED))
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
