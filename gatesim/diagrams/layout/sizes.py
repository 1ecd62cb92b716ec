"""How large each node is, and where its text and ports are, measured from its middle.

All lengths are in points. The small numbers in the formulas are margins round text.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from gatesim.diagrams.figure import End, Figure, FigureNode, Line, Port
from gatesim.diagrams.render.geometry import Rect
from gatesim.diagrams.render.lettering import text_width

GRID = 5
"""A schematic's wires and pins are on multiples of this, so that level wires meet."""
WEIGHT_SIZE, DETAIL_SIZE = 11.0, 10.0
LEADING = 1.15
RING = 3.0
"""Between the two circles of an output neuron."""
BIAS_RADIUS, BIAS_ARROW = 8.0, 22.0
CAPTION_HEIGHT = 18.0
CLUSTER_MARGIN, CLUSTER_HEADING = 10, 10
CONSTANT_LEAD = 10
"""The wire from a constant to the pin beside it."""
BUS_LEAD = 30
"""The level start of a bus, on which its width is marked."""
GATE_LEAD = 10
"""From the side of a gate's slot to its body. A bubble fits in it."""
ELLIPSIS_HEIGHT = 20

_PORT_PITCH, _CLOSE_PITCH, _LANE_PITCH = 20, 10, 16
"""From one to the next: the ports of a box, the pins of a wide gate, and a neuron's lanes."""
_WIDEST_SHARED = {"neuron": 68, "input": 90}
"""Nodes of a kind share one size up to this width, so that one long name does not swell all."""
_LEAST_SPREAD, _MOST_SPREAD = 36, 110
"""The height kept for each input. Only a few inputs get the least, and many may be closer."""
_FEW_INPUTS = 6


class Sizes(NamedTuple):
    shapes: Mapping[str, Rect]
    """Each node's outermost outline. A gate's is its slot, at whose sides its wires end."""
    rooms: Mapping[str, Rect]
    """The space to keep for each node that stands in a column, with all that is attached to it."""


def sized(figure: Figure) -> Sizes:
    shapes = _schematic_shapes(figure) if figure.schematic else _shared_shapes(figure)
    corners = {
        name: _own_corners(node, shapes[name])
        for name, node in figure.nodes.items()
        if not node.host
    }
    for name, node in figure.nodes.items():
        if node.host:
            top_left = shapes[node.host].corners[0]
            if node.kind == "bias":
                corners[node.host].append((top_left.imag - BIAS_ARROW - 2 * BIAS_RADIUS) * 1j)
            else:
                corners[node.host].append(top_left.real - CONSTANT_LEAD - shapes[name].width)
    rooms = {name: Rect.around(points) for name, points in corners.items()}
    return Sizes(shapes, rooms if figure.schematic else rooms | _spread_inputs(figure, rooms))


def on_grid(length: float, step: int = GRID) -> int:
    return step * math.ceil(length / step)


def font_size(node: FigureNode, line: Line) -> float:
    if node.kind in ("bias", "constant", "ellipsis"):
        return DETAIL_SIZE
    if line.role in ("gate", "activation"):
        return 8.0 if node.small else 9.0
    return 10.0 if node.small else 13.0 if line.role == "name" else 11.0


def heading_width(label: str) -> float:
    return text_width(label, DETAIL_SIZE) + 16


# Shapes


def _schematic_shapes(figure: Figure) -> dict[str, Rect]:
    """The inputs are bare names too, and the threshold gates of a layer share a width."""
    shapes = {
        name: _bare_name(node, -1) if node.kind == "input" else _snug_shape(node)
        for name, node in figure.nodes.items()
    }
    for layer in figure.layers:
        units = [name for name in layer if figure.nodes[name].symbol == "threshold"]
        width = max((shapes[name].width for name in units), default=0)
        shapes |= {name: shapes[name]._replace(width=width) for name in units}
    return shapes


def _bare_name(node: FigureNode, side: int) -> Rect:
    """To the left (-1) or right (1) of the column's middle, so that the names line up."""
    width = _text_width(node) + 8
    return Rect(side * width / 2, width, _text_height(node) + 3, 5)


def _shared_shapes(figure: Figure) -> dict[str, Rect]:
    """The units of a layer share a size, and so do nodes of a kind unless one is far larger."""
    shapes = {name: _snug_shape(node) for name, node in figure.nodes.items()}
    for layer in figure.layers:
        units = [name for name in layer if figure.nodes[name].kind == "neuron"]
        if len({len(figure.nodes[name].lines) for name in units}) == 1:
            shapes |= dict.fromkeys(
                units, max(map(shapes.__getitem__, units), key=lambda s: s.width)
            )
    usual: dict[tuple[str, bool], Rect] = {}
    for name in sorted(shapes, key=lambda name: shapes[name].width):
        node, shape = figure.nodes[name], shapes[name]
        if shape.width <= _WIDEST_SHARED.get(node.kind, 0) and shape.height <= shape.width:
            usual[node.kind, node.small] = shape
    for name, node in figure.nodes.items():
        shared = usual.get((node.kind, node.small), shapes[name])
        if shared.width >= shapes[name].width and shared.height >= shapes[name].height:
            shapes[name] = shared
        if node.ringed:
            shapes[name] = shapes[name].grown(RING)
    return shapes


def _snug_shape(node: FigureNode) -> Rect:
    width, height = _text_width(node), _text_height(node)
    match node.kind:
        case "neuron":
            return _neuron_shape(node)
        case "gate":
            return _gate_slot(node)
        case "output":
            return _bare_name(node, 1)
        case "bias":
            size = 2 * BIAS_RADIUS if node.host else 22
            return Rect(0, size, size, size / 2)
        case "constant":
            return Rect(0, width + 5, height)
        case "ellipsis":
            return Rect(0, width, ELLIPSIS_HEIGHT + height)
        case "box":
            ports = _widest(node.inputs) + _widest(node.outputs) + 30
            width = on_grid(max(width + 16, ports), 2 * GRID)
            return Rect(0, width, height + 12 + _ports_height(node), 5)
    return Rect(0, max(30, width + 12), 26 if len(node.lines) < 2 else height + 10, 6)


def _neuron_shape(node: FigureNode) -> Rect:
    """A circle round the corners of the text or, if that would be large, a pill."""
    corners = [
        complex(text_width(line.text, size := font_size(node, line)), 2 * abs(y) + 0.8 * size)
        for line, y in zip(node.lines, line_offsets(node), strict=True)
    ]
    least = 30 if node.small else 46
    diameter = max([least, *(abs(corner) + 5 for corner in corners)])
    if diameter <= (50 if node.small else _WIDEST_SHARED["neuron"]):
        return Rect(0, diameter, diameter, diameter / 2)
    tall = max(least, _text_height(node) + 14)
    return Rect(0, max(diameter + 4, tall), tall, min(tall / 2, 26))


def _gate_slot(node: FigureNode) -> Rect:
    pins = _pitch(node) * len(node.inputs)
    if node.symbol == "threshold":
        body = on_grid(weights_width(node) + max(20, _text_width(node) + 12), 2 * GRID)
        return Rect(0, body + 2 * GATE_LEAD, max(pins, 30, _text_height(node) + 10))
    if node.symbol == "buffer":
        return Rect(0, 20 + 2 * GATE_LEAD, 22)
    height = max(34, pins - _pitch(node) + 12)
    return Rect(0, (40 if height < 60 else 50) + 2 * GATE_LEAD, height)


# Rooms


def _own_corners(node: FigureNode, shape: Rect) -> list[complex]:
    """The corners of a node's shape, its caption, its lanes and the start of its buses."""
    if node.kind in ("input", "output") and shape.centre:  # Bare names can be as close as pins.
        shape = shape._replace(height=shape.height - 8)
    _, bottom_right = corners = list(shape.corners)
    caption = text_width(node.caption, DETAIL_SIZE)
    if node.caption and node.kind == "gate":
        corners.append(bottom_right.real + caption)
    elif node.caption:
        bottom = (bottom_right.imag + CAPTION_HEIGHT) * 1j
        corners += [bottom - caption / 2, bottom + caption / 2]
    if node.kind == "neuron" and node.inputs:
        start, half = lane_span(node, shape)[0], _LANE_PITCH * len(node.inputs) / 2 + 1
        corners += [complex(start, -half), complex(start, half)]
    if (node.bus and node.kind == "input") or any(port.bus for port in node.outputs):
        corners += [complex(bottom_right.real + BUS_LEAD, -10)]
    return corners


def _spread_inputs(figure: Figure, rooms: Mapping[str, Rect]) -> dict[str, Rect]:
    """Space the inputs out to face the neurons that read only them, so that their edges part."""
    first = set(figure.first)
    readers = {edge.head.node for edge in figure.edges if edge.tail.node in first and edge.neuron}
    readers -= {e.head.node for e in figure.edges if e.tail.node not in first and e.signal}
    share = sum(round(rooms[name].height) for name in readers) / max(len(first), 1)
    least = _LEAST_SPREAD if len(first) <= _FEW_INPUTS else 0
    height = 2 * round(min(max(share, least), _MOST_SPREAD) / 2)
    return {name: rooms[name]._replace(height=max(height, rooms[name].height)) for name in first}


# Text and ports


def line_offsets(node: FigureNode) -> list[float]:
    """The y of the middle of each line. In a box they stand above the ports."""
    top = -_text_height(node) / 2
    top += {"box": -_ports_height(node) / 2, "ellipsis": ELLIPSIS_HEIGHT / 2}.get(node.kind, 0)
    offsets = []
    for line in node.lines:
        height = LEADING * font_size(node, line)
        offsets.append(top + height / 2)
        top += height
    return offsets


def port_offset(node: FigureNode, side: tuple[Port, ...], place: int) -> int:
    """The y of one port or pin."""
    middle = GRID * round((_text_height(node) / 2 + 3) / GRID) if node.kind == "box" else 0
    return middle + _pitch(node) * (2 * place + 1 - len(side)) // 2


def port_drop(figure: Figure, end: End, side: int) -> int:
    """The y at which an edge meets a node, on the left (side -1) or the right (side 1)."""
    if end.port is None:
        return 0
    node = figure.nodes[end.node]
    return port_offset(node, node.outputs if side > 0 else node.inputs, end.port)


def lane_span(node: FigureNode, shape: Rect) -> tuple[float, float]:
    """From which x to which a neuron's edges run level side by side, each under its label."""
    end = -shape.width / 2 - 14 - 0.3 * _LANE_PITCH * len(node.inputs)
    return end - max(text_width(pin.text, WEIGHT_SIZE) for pin in node.inputs) - 16, end


def weights_width(node: FigureNode) -> int:
    """Of the strip down the left of a threshold gate, in which its weights are written."""
    return math.ceil(_widest(node.inputs)) + 10 if any(pin.text for pin in node.inputs) else 0


def _widest(ports: tuple[Port, ...]) -> float:
    return max((text_width(port.text, DETAIL_SIZE) for port in ports), default=0)


def _pitch(node: FigureNode) -> int:
    if node.kind == "neuron":
        return _LANE_PITCH
    is_close = node.symbol not in (None, "threshold") and len(node.inputs) > 2 and not node.spread
    return _CLOSE_PITCH if is_close else _PORT_PITCH


def _text_width(node: FigureNode) -> float:
    return max((text_width(line.text, font_size(node, line)) for line in node.lines), default=0)


def _text_height(node: FigureNode) -> float:
    return LEADING * sum(font_size(node, line) for line in node.lines)


def _ports_height(node: FigureNode) -> float:
    return _PORT_PITCH * max(len(node.inputs), len(node.outputs))
