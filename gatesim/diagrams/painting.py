"""The marks that both styles share: nodes with text in them, frames, and the width of a bus."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence

from gatesim.diagrams.figure import Figure, FigureNode
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.render.geometry import Rect, straight
from gatesim.diagrams.render.marks import Mark, MarkGroup, Path, Shape, Text
from gatesim.diagrams.render.themes import Stroke, Theme

BUS_WIDTH = 2.8


def about(signal: str | None, bus: Sequence[str] = (), **more: str | None) -> dict[str, str | None]:
    """What a group shows, for programs that read the SVG."""
    return {"signal": signal, "bus": json.dumps(bus) if bus else None, **more}


def node_group(node: FigureNode, shape: Rect, theme: Theme, plain_ports: bool = False) -> MarkGroup:
    """With `plain_ports`, an input is only its name, as an output is."""
    marks = [*_outlines(node, shape, theme, plain_ports), *_lettering(node, shape, theme)]
    kind = f"node {node.kind}" + " lit" * node.lit
    outputs = json.dumps([port.bus or [port.signal] for port in node.outputs]) if node.box else None
    subject = about(node.signal, node.bus, box=node.box, outputs=outputs)
    return MarkGroup(kind, marks, node.tooltip, subject)


def _outlines(node: FigureNode, shape: Rect, theme: Theme, plain_ports: bool) -> Iterator[Shape]:
    fills = {"neuron": theme.neuron, "box": theme.neuron, "bias": theme.panel}
    ink = Stroke(theme.ink)
    strokes = {"neuron": ink, "box": ink, "bias": Stroke(theme.faint, 0.8)}
    stroke = strokes.get(node.kind, ink if node.kind == "input" and not plain_ports else None)
    if node.ringed:
        yield Shape(shape, theme.paper, stroke, "ring")
        shape = shape.grown(-sizes.RING)
    yield Shape(shape, theme.lit if node.lit else fills.get(node.kind, theme.paper), stroke, "body")
    if node.kind == "ellipsis":
        top = complex(shape.centre.real, shape.corners[0].imag)
        for drop in (3, 9, 15):
            yield Shape(Rect(top + drop * 1j, 2.6, 2.6, 1.3), theme.ink, None, "dot")


def _lettering(node: FigureNode, shape: Rect, theme: Theme) -> Iterator[Mark]:
    for line, y in zip(node.lines, sizes.line_offsets(node), strict=True):
        quiet = node.kind == "bias" or line.role in ("gate", "activation")
        colour = theme.lit_ink if node.lit else theme.quiet if quiet else theme.ink
        yield Text(shape.centre + y * 1j, line.text, sizes.font_size(node, line), colour, line.role)
    inset = shape.width / 2 - 5
    for place, port in enumerate(node.inputs if node.kind == "box" else ()):
        at = shape.centre + complex(-inset, sizes.port_offset(node, node.inputs, place))
        yield Text(at, port.text, sizes.DETAIL_SIZE, theme.ink, "pin", "start")
    for place, port in enumerate(node.outputs):
        at = shape.centre + complex(inset, sizes.port_offset(node, node.outputs, place))
        yield Text(at, port.text, sizes.DETAIL_SIZE, theme.ink, "port", "end")
    if node.caption:
        at = shape.centre + (shape.height + sizes.CAPTION_HEIGHT) / 2 * 1j
        yield from _backed(Text(at, node.caption, sizes.DETAIL_SIZE, theme.ink, "caption"), theme)


def _backed(text: Text, theme: Theme) -> list[Mark]:
    """Text on a patch of paper, which hides any line that runs under it."""
    return [Shape(text.rect._replace(radius=4), theme.paper), text]


def frame_groups(figure: Figure, frames: Mapping[str, Rect], theme: Theme) -> list[MarkGroup]:
    groups = []
    for cluster in (cluster for cluster in figure.clusters if cluster.id in frames):
        frame = frames[cluster.id]
        marks: list[Mark] = [Shape(frame._replace(radius=8), None, Stroke(theme.faint, 0.8))]
        if cluster.label:
            at = frame.corners[0] + complex(8, sizes.CLUSTER_HEADING)
            heading = Text(at, cluster.label, sizes.DETAIL_SIZE, theme.quiet, anchor="start")
            marks += _backed(heading, theme)
        groups.append(MarkGroup("cluster", marks, cluster.label, {"box": cluster.box}))
    return groups


def bus_marks(start: complex, width: int, colour: str) -> list[Mark]:
    """A slash through the start of a bus, and the number of its bits."""
    at = start + sizes.BUS_LEAD / 2
    slash = Path(straight(at - 3 + 5j, at + 3 - 5j), Stroke(colour), role="slash")
    return [slash, Text(at - 2 - 10.5j, str(width), 9.0, colour, "width")]


def bounds(groups: Iterable[MarkGroup]) -> Rect:
    points: list[complex] = []
    for group in groups:
        for mark in group.marks:
            points += mark.curve[::3] if isinstance(mark, Path) else mark.rect.corners
    return Rect.around(points or [0])
