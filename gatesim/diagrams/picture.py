"""Turning a figure and its layout into marks."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from gatesim.diagrams.figure import Edge, Figure, Node
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.labels import Placement, place_labels
from gatesim.diagrams.layout.placement import Layout, lay_out, plan
from gatesim.diagrams.render.geometry import Curve, Rect, outside
from gatesim.diagrams.render.lettering import number_text
from gatesim.diagrams.render.marks import Group, Mark, Path, Picture, Shape, Text
from gatesim.diagrams.render.themes import THICKEST, Stroke, Theme, weight_stroke
from gatesim.model.numbers import Number

_IDLE_OPACITY = 0.35
_MARGIN = 10
_ARROW_LENGTH = 7.0
_STRETCHES = (1.0, 1.2, 1.5, 2.0)
_FLAWS_PER_STRETCH = 3  # Twice the width is as bad as this many labels across other edges.
_MOST_RETRIED = 150  # Labels. A larger figure is wide enough as it is.


class _Wiring(NamedTuple):
    """An edge cut to the outlines of its nodes. The line stops where the arrowhead starts."""

    line: Curve
    tip: complex


class _Draft(NamedTuple):
    frames: list[Group]
    nodes: list[Group]
    wirings: list[_Wiring]
    labels: Placement


def paint(figure: Figure, theme: Theme) -> Picture:
    draft = _best_draft(figure, theme)
    largest = figure.largest_weight()
    lines, labels = [], []
    for index, (edge, wiring) in enumerate(zip(figure.edges, draft.wirings, strict=True)):
        stroke = weight_stroke(edge.weight, largest, theme, index in draft.labels.spots)
        about = {"signal": edge.signal, "neuron": edge.neuron}
        kind = "edge dense" if edge.dense else "edge"
        lines.append(Group(kind, [_path(edge, wiring, stroke, theme)], edge.tooltip, about))
        if spot := draft.labels.spots.get(index):
            colour = theme.ink if edge.weight is None else stroke.colour
            text = Text(spot.centre, edge.label, sizes.WEIGHT_SIZE, colour)
            backing = Shape(spot, theme.paper)
            labels.append(Group("weight", [backing, text], edge.tooltip, about))
    groups = [*lines, *draft.frames, *labels, *draft.nodes]
    if len(labels) < sum(edge.weight is not None for edge in figure.edges):
        groups.append(_legend(_bounds(groups), largest, figure.digits, theme))
    bounds = _bounds(groups).grown(_MARGIN)
    return Picture(figure.title, figure.description, bounds, theme.paper, groups)


def _best_draft(figure: Figure, theme: Theme) -> _Draft:
    """Move the columns apart until every label has a clean spot, or that stops helping."""
    planned, drafts = plan(figure), {}
    for stretch in _STRETCHES:
        drafts[stretch] = draft = _draft(figure, lay_out(figure, planned, stretch), theme)
        if not draft.labels.flaws or len(draft.labels.spots) > _MOST_RETRIED:
            break

    def cost(stretch: float) -> tuple[int, float]:
        labels = drafts[stretch].labels
        return -len(labels.spots), labels.flaws + _FLAWS_PER_STRETCH * stretch

    return drafts[min(drafts, key=cost)]


def _draft(figure: Figure, layout: Layout, theme: Theme) -> _Draft:
    nodes = [_node(node, layout.shapes[name], theme) for name, node in figure.nodes.items()]
    frames = [
        _frame(layout.frames[cluster.id], cluster.label, theme)
        for cluster in figure.clusters
        if cluster.id in layout.frames
    ]
    wirings = [
        _wiring(edge, route, layout.shapes)
        for edge, route in zip(figure.edges, layout.routes, strict=True)
    ]
    texts = [m.rect for group in (*nodes, *frames) for m in group.marks if isinstance(m, Text)]
    obstacles = [*layout.shapes.values(), *texts]
    labels = place_labels(figure, [wiring.line for wiring in wirings], obstacles)
    return _Draft(frames, nodes, wirings, labels)


def _wiring(edge: Edge, curve: Curve, shapes: Mapping[str, Rect]) -> _Wiring:
    if curve[0] == shapes[edge.tail.node].centre:
        curve = outside(curve, shapes[edge.tail.node])
    backward = curve[::-1]
    if backward[0] == shapes[edge.head.node].centre:
        backward = outside(backward, shapes[edge.head.node].grown(0.5))
    tip, reach = backward[0], _ARROW_LENGTH - 1
    if not edge.dense:  # So many arrowheads would run together.
        backward = outside(backward, Rect(tip, 2 * reach, 2 * reach, reach))
    return _Wiring(backward[::-1], tip)


def _path(edge: Edge, wiring: _Wiring, stroke: Stroke, theme: Theme) -> Path:
    opacity = _IDLE_OPACITY if edge.idle else 1.0
    if edge.dense:  # Small weights fade, so that large ones stand out of the mesh.
        opacity *= stroke.width / THICKEST
    arrow = []
    if heading := wiring.tip - wiring.line[-1]:
        heading /= abs(heading)
        base, wing = wiring.tip - _ARROW_LENGTH * heading, (2 + stroke.width / 2) * heading * 1j
        arrow = [wiring.tip, base + wing, base - wing]
    opacity = 1 if theme.monochrome else round(opacity, 2)
    role = "" if not edge.weight else "positive" if edge.weight > 0 else "negative"
    return Path(wiring.line, stroke, arrow, opacity, role=role)


def _node(node: Node, shape: Rect, theme: Theme) -> Group:
    marks = [*_outlines(node, shape, theme), *_lettering(node, shape, theme)]
    kind = f"node {node.kind}" + " lit" * node.lit
    return Group(kind, marks, node.tooltip, {"signal": node.signal})


def _outlines(node: Node, shape: Rect, theme: Theme) -> Iterator[Shape]:
    fills = {"neuron": theme.neuron, "box": theme.neuron, "bias": theme.panel}
    strokes = {"bias": Stroke(theme.faint, 0.8), "output": None}
    stroke = strokes.get(node.kind, Stroke(theme.ink))
    if node.ringed:
        yield Shape(shape, theme.paper, stroke)
        shape = shape.grown(-sizes.RING)
    yield Shape(shape, theme.lit if node.lit else fills.get(node.kind, theme.paper), stroke, "body")


def _lettering(node: Node, shape: Rect, theme: Theme) -> Iterator[Mark]:
    for line, y in zip(node.lines, sizes.line_offsets(node), strict=True):
        quiet = node.kind == "bias" or line.role in ("gate", "activation")
        colour = theme.lit_ink if node.lit else theme.quiet if quiet else theme.ink
        yield Text(shape.centre + y * 1j, line.text, sizes.font_size(node, line), colour, line.role)
    inset = shape.width / 2 - 5
    for place, port in enumerate(node.inputs):
        at = shape.centre + complex(-inset, sizes.port_offset(node, node.inputs, place))
        yield Text(at, port.text, sizes.DETAIL_SIZE, theme.ink, anchor="start")
    for place, port in enumerate(node.outputs):
        at = shape.centre + complex(inset, sizes.port_offset(node, node.outputs, place))
        yield Text(at, port.text, sizes.DETAIL_SIZE, theme.ink, "port", "end")
    if node.caption:
        at = shape.centre + (shape.height + sizes.CAPTION_HEIGHT) / 2 * 1j
        caption = Text(at, node.caption, sizes.DETAIL_SIZE, theme.ink, "caption")
        yield from _backed(caption, theme)


def _backed(text: Text, theme: Theme) -> list[Mark]:
    """Text on a patch of paper, which hides any line that runs under it."""
    return [Shape(text.rect._replace(radius=4), theme.paper), text]


def _frame(frame: Rect, label: str, theme: Theme) -> Group:
    at = frame.corners[0] + complex(8, sizes.CLUSTER_MARGIN / 2 + 1)
    text = Text(at, label, sizes.DETAIL_SIZE, theme.quiet, anchor="start")
    border = Shape(frame._replace(radius=8), None, Stroke(theme.faint, 0.8))
    return Group("cluster", [border, *_backed(text, theme)], label)


def _legend(bounds: Rect, largest: Number, digits: int, theme: Theme) -> Group:
    """A row of sample lines under the picture, each with its weight."""
    at = complex(bounds.corners[0].real, bounds.corners[1].imag + 24)
    texts = [Text(at, "weight", sizes.WEIGHT_SIZE, theme.quiet, anchor="start")]
    samples = []
    for share in (-4, -1, 1, 4):
        weight = largest * Fraction(share, 4)
        start = complex(texts[-1].rect.corners[1].real + 16, at.imag)
        stroke = weight_stroke(weight, largest, theme)
        samples.append(Path([start, start, start + 26, start + 26], stroke))
        text = number_text(weight, digits)
        texts.append(Text(start + 31, text, sizes.WEIGHT_SIZE, theme.ink, anchor="start"))
    return Group("legend", [*samples, *texts], "Colour shows a weight's sign, and width its size")


def _bounds(groups: Iterable[Group]) -> Rect:
    points: list[complex] = []
    for group in groups:
        for mark in group.marks:
            points += mark.curve[::3] if isinstance(mark, Path) else mark.rect.corners
    return Rect.around(points or [0])
