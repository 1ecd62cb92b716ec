"""How large each node is, and where its text and ports are, measured from its centre."""

import math
from collections import Counter
from collections.abc import Mapping

from gatesim.diagrams.figure import End, Figure, Line, Node, Port
from gatesim.diagrams.render.geometry import Rect
from gatesim.diagrams.render.lettering import text_width

WEIGHT_SIZE, DETAIL_SIZE = 11.0, 10.0
LEADING = 1.15
RING = 3.0
BIAS_RADIUS, BIAS_ARROW = 8.0, 22.0
CAPTION_HEIGHT = 18.0
CLUSTER_MARGIN = 20
_PORT_PITCH = 20
_MOST_SPREAD, _FEW_INPUTS = 110, 6
_WIDEST_SHARED = {"neuron": 68, "input": 90, "output": 90}


def font_size(node: Node, line: Line) -> float:
    if node.kind == "bias":
        return DETAIL_SIZE
    if line.role in ("gate", "activation"):
        return 8.0 if node.small else 9.0
    return 10.0 if node.small else 13.0 if line.role == "name" else 11.0


def node_shapes(figure: Figure) -> dict[str, Rect]:
    """Each node's outermost outline. Nodes of a kind share a size, unless one is far larger."""
    shapes = {name: _snug_shape(node) for name, node in figure.nodes.items()}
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


def node_rooms(figure: Figure, shapes: Mapping[str, Rect]) -> dict[str, Rect]:
    """The space to keep for each node, with its own bias node and its caption."""
    crowned = {node.above for node in figure.nodes.values()}
    units = {name for layer in figure.layers if len(layer) > 1 for name in layer}
    fan_in = Counter(edge.head.node for edge in figure.edges)
    rooms = {}
    for name, node in figure.nodes.items():
        if not node.above:
            over = BIAS_ARROW + 2 * BIAS_RADIUS if name in crowned else 0
            under = CAPTION_HEIGHT if node.caption else 0
            width = max(shapes[name].width, text_width(node.caption, DETAIL_SIZE))
            height = 2 * math.ceil(shapes[name].height / 2) + over + under
            if name in units and not node.small:  # The labels of a layer need room to fan out.
                height = max(height, min(_MOST_SPREAD, 18 * fan_in[name]))
            rooms[name] = Rect((under - over) / 2 * 1j, width, height)
    return rooms | _spread_inputs(figure, rooms)


def _spread_inputs(figure: Figure, rooms: Mapping[str, Rect]) -> dict[str, Rect]:
    """Space the inputs out to face the nodes that read only them, so that their edges part."""
    first = set(figure.first)
    readers = {edge.head.node for edge in figure.edges if edge.tail.node in first}
    readers -= {e.head.node for e in figure.edges if e.tail.node not in first and e.signal}
    share = sum(rooms[name].height for name in readers) / max(len(first), 1)
    least = 36 if len(first) <= _FEW_INPUTS else 0
    height = 2 * round(min(max(share, least), _MOST_SPREAD) / 2)
    return {name: rooms[name]._replace(height=max(height, rooms[name].height)) for name in first}


def _snug_shape(node: Node) -> Rect:
    if node.kind == "bias":
        size = 2 * BIAS_RADIUS if node.above else 22
        return Rect(0, size, size, size / 2)
    widths = [text_width(line.text, font_size(node, line)) for line in node.lines]
    width, height = max(widths, default=0), _text_height(node)
    if node.kind == "box":
        ports = sum(_widest(side) for side in (node.inputs, node.outputs)) + 30
        return Rect(0, max(width + 16, ports), height + 12 + _ports_height(node), 5)
    if node.kind != "neuron":
        return Rect(0, max(30, width + 12), 26 if len(widths) < 2 else height + 10, 6)
    # The corners of the text must be inside the circle.
    corners = [
        complex(line_width, 2 * abs(y) + 0.8 * font_size(node, line))
        for line, line_width, y in zip(node.lines, widths, line_offsets(node), strict=True)
    ]
    diameter = max([30 if node.small else 46, *(abs(corner) + 5 for corner in corners)])
    if diameter <= (50 if node.small else _WIDEST_SHARED["neuron"]):
        return Rect(0, diameter, diameter, diameter / 2)
    tall = max(30 if node.small else 46, height + 14)
    return Rect(0, max(diameter + 4, tall), tall, min(tall / 2, 26))


def line_offsets(node: Node) -> list[float]:
    """The y of the middle of each line. In a box they stand above the ports."""
    top = -(_text_height(node) + _ports_height(node)) / 2
    offsets = []
    for line in node.lines:
        height = LEADING * font_size(node, line)
        offsets.append(top + height / 2)
        top += height
    return offsets


def port_offset(node: Node, side: tuple[Port, ...], place: int) -> int:
    """The y of one port of a box."""
    return round(_text_height(node) / 2 + 3) + _PORT_PITCH * (2 * place + 1 - len(side)) // 2


def port_drop(figure: Figure, end: End, side: int) -> int:
    """The y at which an edge meets a node, on the left (side -1) or the right (side 1)."""
    node = figure.nodes[end.node]
    ports = node.outputs if side > 0 else node.inputs
    return 0 if end.port is None else port_offset(node, ports, end.port)


def _text_height(node: Node) -> float:
    return LEADING * sum(font_size(node, line) for line in node.lines)


def _ports_height(node: Node) -> float:
    return _PORT_PITCH * max(len(node.inputs), len(node.outputs))


def _widest(ports: tuple[Port, ...]) -> float:
    return max((text_width(port.text, DETAIL_SIZE) for port in ports), default=0)
