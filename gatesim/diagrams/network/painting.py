"""Laying a figure of neurons out, and turning it into marks.

A weight is written on its edge. If any weight of a column finds no clear spot there, all edges into
that column end in lanes: level stretches side by side before each neuron, with a label on each.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from gatesim.diagrams.figure import Edge, Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.heights import block_heights
from gatesim.diagrams.layout.layering import MANY_EDGES, Layering, layered
from gatesim.diagrams.layout.ordering import ordered
from gatesim.diagrams.layout.pins import with_pins
from gatesim.diagrams.layout.placing import placed
from gatesim.diagrams.network.labels import Labels, place_labels
from gatesim.diagrams.network.routes import channel_widths, routes
from gatesim.diagrams.painting import BUS_WIDTH, about, bounds, bus_marks, frame_groups, node_group
from gatesim.diagrams.render.geometry import Curve, Rect, outside
from gatesim.diagrams.render.lettering import number_text
from gatesim.diagrams.render.marks import Mark, MarkGroup, Path, Shape, Text
from gatesim.diagrams.render.themes import THICKEST, Stroke, Theme, weight_stroke
from gatesim.model.numbers import Number

_IDLE_OPACITY = 0.35
_ARROW_LENGTH = 7.0


class _Arrow(NamedTuple):
    """An edge cut to the outlines of its nodes. The line stops where the arrowhead starts."""

    line: Curve
    tip: complex


class _Draft(NamedTuple):
    frames: list[MarkGroup]
    nodes: list[MarkGroup]
    arrows: list[_Arrow]
    labels: Labels


def network_groups(figure: Figure, theme: Theme) -> list[MarkGroup]:
    draft = _clear_draft(figure, theme)
    largest = figure.largest_weight()
    lines, labels = [], []
    for index, (edge, arrow) in enumerate(zip(figure.edges, draft.arrows, strict=True)):
        stroke = weight_stroke(edge.weight, largest, theme, bool(edge.label))
        subject = about(edge.signal, edge.bus, neuron=edge.neuron)
        kind = "edge" + " dense" * edge.dense + " bus" * bool(edge.bus)
        lines.append(
            MarkGroup(kind, _edge_marks(edge, arrow, stroke, theme), edge.tooltip, subject)
        )
        if spot := draft.labels.spots.get(index):
            colour = theme.ink if edge.weight is None else stroke.colour
            text = Text(spot.centre, edge.label, sizes.WEIGHT_SIZE, colour)
            labels.append(
                MarkGroup("weight", [Shape(spot, theme.paper), text], edge.tooltip, subject)
            )
    groups = [*lines, *draft.frames, *labels, *draft.nodes]
    if any(edge.dense and edge.weight is not None for edge in figure.edges):
        groups.append(_legend(bounds(groups), largest, figure.digits, theme))
    return groups


def _clear_draft(figure: Figure, theme: Theme) -> _Draft:
    layering = layered(figure)
    figure, order = ordered(figure, layering, banded=True)
    labelled = [edge.head.node for edge in figure.edges if edge.label]
    columns = {name: layering.spans[name].start for name in labelled}
    with_lanes = set(columns.values()) if len(labelled) > MANY_EDGES else set()
    while True:
        neurons = {name for name, column in columns.items() if column in with_lanes}
        draft = _draft(with_pins(figure, layering, order, neurons), layering, order, theme)
        if draft.labels.crowded <= with_lanes:
            return draft
        with_lanes |= draft.labels.crowded


def _draft(figure: Figure, layering: Layering, order: Sequence[str], theme: Theme) -> _Draft:
    sized = sizes.sized(figure)
    heights = block_heights(figure, layering, order, sized.rooms)
    widths = channel_widths(figure, layering, heights)
    places = placed(figure, layering, sized, heights, widths)
    nodes = [node_group(node, places.shapes[name], theme) for name, node in figure.nodes.items()]
    frames = frame_groups(figure, places.frames, theme)
    curves = routes(figure, layering, heights, places)
    arrows = [_arrow(*pair, places.shapes) for pair in zip(figure.edges, curves, strict=True)]
    texts = [m.rect for group in (*nodes, *frames) for m in group.marks if isinstance(m, Text)]
    labels = place_labels(figure, layering, [arrow.line for arrow in arrows], places.shapes, texts)
    return _Draft(frames, nodes, arrows, labels)


def _arrow(edge: Edge, curve: Curve, shapes: Mapping[str, Rect]) -> _Arrow:
    if curve[0] == shapes[edge.tail.node].centre:
        curve = outside(curve, shapes[edge.tail.node])
    backward = curve[::-1]
    if backward[0] == shapes[edge.head.node].centre:
        backward = outside(backward, shapes[edge.head.node].grown(0.5))
    tip, reach = backward[0], _ARROW_LENGTH - 1
    if not edge.dense:  # So many arrowheads would run together.
        backward = outside(backward, Rect(tip, 2 * reach, 2 * reach, reach))
    return _Arrow(backward[::-1], tip)


def _edge_marks(edge: Edge, arrow: _Arrow, stroke: Stroke, theme: Theme) -> list[Mark]:
    opacity = _IDLE_OPACITY if edge.idle else 1.0
    if edge.dense:  # Small weights fade, so that large ones stand out of the mesh.
        opacity *= stroke.width / THICKEST
    opacity = 1 if theme.monochrome else round(opacity, 2)
    if edge.bus:
        stroke = stroke._replace(width=BUS_WIDTH)
    head = []
    if heading := arrow.tip - arrow.line[-1]:
        heading /= abs(heading)
        base, wing = arrow.tip - _ARROW_LENGTH * heading, (2 + stroke.width / 2) * heading * 1j
        head = [arrow.tip, base + wing, base - wing]
    if edge.bus:
        line = Path(arrow.line, stroke, head, role="bus")
        return [line, *bus_marks(arrow.line[0], len(edge.bus), stroke.colour)]
    role = "" if not edge.weight else "positive" if edge.weight > 0 else "negative"
    return [Path(arrow.line, stroke, head, opacity, role=role)]


def _legend(picture: Rect, largest: Number, digits: int, theme: Theme) -> MarkGroup:
    """A row of sample lines under the picture, each with its weight."""
    at = complex(picture.corners[0].real, picture.corners[1].imag + 24)
    texts = [Text(at, "weight", sizes.WEIGHT_SIZE, theme.quiet, anchor="start")]
    samples = []
    for share in (-4, -1, 1, 4):
        weight = largest * Fraction(share, 4)
        start = complex(texts[-1].rect.corners[1].real + 16, at.imag)
        stroke = weight_stroke(weight, largest, theme)
        samples.append(Path([start, start, start + 26, start + 26], stroke))
        text = number_text(weight, digits)
        texts.append(Text(start + 31, text, sizes.WEIGHT_SIZE, theme.ink, anchor="start"))
    return MarkGroup(
        "legend", [*samples, *texts], "Colour shows a weight's sign, and width its size"
    )
