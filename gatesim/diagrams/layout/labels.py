"""Finding each weight a spot on its edge where it covers nothing else."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product, takewhile
from typing import NamedTuple

from gatesim.diagrams.figure import Edge, Figure
from gatesim.diagrams.layout.sizes import BIAS_ARROW, WEIGHT_SIZE
from gatesim.diagrams.render.geometry import Curve, Rect, along, segments
from gatesim.diagrams.render.lettering import text_width

_CELL = 3.0  # The page is a grid of squares of this side, each free or not.
_MOST_SPOTS = 40
_SEGMENTS = 3  # How far back from its neuron a label may go: a gap, a column and a gap.
# Among very many edges, a label stays within so many cells of its neuron, and looks no further.
_MANY_EDGES, _CROWDED_REACH = 400, 40
_CLEARANCE = 4
_CROSSING = 100  # To lie across another edge is this much worse than to come near one.

Cell = tuple[int, int]


class Placement(NamedTuple):
    spots: dict[int, Rect]
    """By the edge's position in the figure. A label for which there is no room is left out."""
    flaws: int
    """How many labels are left out, or lie across an edge that is not theirs."""


def place_labels(figure: Figure, curves: Sequence[Curve], obstacles: Iterable[Rect]) -> Placement:
    """Greedy: the labels of the shortest edges go first, each to its best free spot."""
    pieces = {i: segments(curves[i]) for i, edge in enumerate(figure.edges) if not edge.dense}
    reach = None
    if len(pieces) > _MANY_EDGES:
        pieces, reach = {index: curve[-1:] for index, curve in pieces.items()}, _CROWDED_REACH
    uses = Counter(piece for curve in pieces.values() for piece in curve)
    points = {piece: list(islice(along(piece[::-1], _CELL), reach)) for piece in uses}
    traffic = Counter(cell for track in points.values() for cell in set(map(_cell, track)))
    taken = {cell for obstacle in obstacles for cell in _cells(obstacle)}
    tracks = {}
    for index, curve in pieces.items():
        if figure.edges[index].label:
            own = takewhile(lambda piece: uses[piece] == 1, reversed(curve[-_SEGMENTS:]))
            tracks[index] = [point for piece in own for point in points[piece]]
    ends = Counter(end for edge in figure.edges for end in (("out", edge.tail), ("in", edge.head)))
    spots, clean = {}, 0
    for index in sorted(tracks, key=lambda index: len(tracks[index])):
        edge, track = figure.edges[index], tracks[index]
        if figure.nodes[edge.tail.node].above:
            choices = _spots_beside(edge, curves[index][0])
        else:
            ideal = _ideal(pieces[index], ends["out", edge.tail], ends["in", edge.head])
            choices = _spots_on(edge, track, ideal)
        if best := _best(choices, taken, traffic, set(map(_cell, track))):
            cost, spots[index] = best
            taken.update(_cells(spots[index]))
            clean += cost < _CROSSING
    return Placement(spots, len(tracks) - clean)


def _best(
    choices: Iterable[Rect], taken: set[Cell], traffic: Counter[Cell], own: set[Cell]
) -> tuple[int, Rect] | None:
    """The first of the free spots that other edges trouble least, and how much they do."""

    def others(area: list[Cell]) -> int:
        return sum(filter(None, map(traffic.get, area))) - len(own.intersection(area))

    best = None
    for spot in choices:
        if taken.isdisjoint(covered := _cells(spot)):
            cost = _CROSSING * others(covered)
            if best is None or cost < best[0]:
                cost += others(_cells(spot.grown(_CLEARANCE)))
                best = (cost, spot) if best is None or cost < best[0] else best
                if not cost:
                    break
    return best


def _ideal(pieces: Sequence[Sequence[complex]], fan_out: int, fan_in: int) -> float:
    """The best x: midway, or away from the end at which many edges meet."""
    start, end = pieces[-1][0].real, pieces[-1][-1].real
    if len(pieces) >= _SEGMENTS:
        return (pieces[-2][0].real + start) / 2
    share = 0.5 if max(fan_out, fan_in) < 5 else 0.3 if fan_in > fan_out else 0.8
    return start + share * (end - start)


def _spots_on(edge: Edge, track: Sequence[complex], ideal: float) -> Iterator[Rect]:
    size = _label_size(edge)
    stub = int(size.width / 2 / _CELL) + 1  # Some line stays in sight at either end.
    usable = track[stub : len(track) - stub : len(track) // _MOST_SPOTS + 1]
    for point in sorted(usable, key=lambda point: abs(point.real - ideal)):
        yield size._replace(centre=point)


def _spots_beside(edge: Edge, top: complex) -> Iterator[Rect]:
    """To the right or the left of the short upright edge from a neuron's own bias node."""
    size = _label_size(edge)
    for side in (1, -1):
        yield size._replace(centre=top + complex(side * (size.width / 2 + 2), BIAS_ARROW / 2))


def _label_size(edge: Edge) -> Rect:
    """With room at each end, so that the line does not read as a minus sign."""
    return Rect(0, text_width(edge.label, WEIGHT_SIZE) + 7, WEIGHT_SIZE + 1, 4)


def _cell(point: complex) -> Cell:
    return int(point.real // _CELL), int(point.imag // _CELL)


def _cells(rect: Rect) -> list[Cell]:
    (left, top), (right, bottom) = map(_cell, rect.corners)
    return list(product(range(left, right + 1), range(top, bottom + 1)))
