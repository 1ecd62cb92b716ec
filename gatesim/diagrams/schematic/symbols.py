"""The distinctive shapes of gates, and the box of a threshold gate.

A gate has a slot, at whose sides its wires end. Its leads, bubbles and body are all inside.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from gatesim.diagrams.figure import FigureNode
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.render.geometry import (
    QUARTER_CIRCLE,
    Curve,
    Rect,
    outline,
    polyline,
    straight,
)
from gatesim.diagrams.render.marks import Mark, Path, Shape, Text
from gatesim.diagrams.render.themes import Stroke, Theme

BODY_WIDTH, WIRE_WIDTH = 1.4, 1.1
"""Of the lines."""
BUBBLE = 3.0
_TALLEST, _WINGED = 92, 50
"""A gate with more pins than fit the tallest body has a short one, and wings on its back."""
_HOLLOW = 7.0
"""How far an OR's back curves in."""
_XOR_GAP = 5.0


def gate_marks(
    node: FigureNode, slot: Rect, theme: Theme, leads: list[Stroke], drops: Sequence[int]
) -> Iterator[Mark]:
    """`leads` has the stroke at each input, then at the output. `drops` has each input's y."""
    ink = Stroke(theme.ink, BODY_WIDTH)
    height = slot.height if node.symbol == "threshold" or slot.height <= _TALLEST else _WINGED
    body = Rect(slot.centre, slot.width - 2 * sizes.GATE_LEAD, height)
    left, right = (corner.real for corner in slot.corners)
    bubbles = []
    for place, (pin, drop) in enumerate(zip(node.inputs, drops, strict=True)):
        start = complex(left, slot.centre.imag + drop)
        end = start + sizes.GATE_LEAD + _back(node, body, slot, drop)
        if pin.inverted:
            bubbles.append(end - BUBBLE - BODY_WIDTH / 2)
            end = bubbles[-1] - BUBBLE
        yield Path(straight(start, end), leads[place], role="lead")
    tip = body.centre + body.width / 2
    if node.inverted:
        bubbles.append(tip + BUBBLE + BODY_WIDTH / 2)
        tip = bubbles[-1] + BUBBLE
    yield Path(straight(tip, complex(right, tip.imag)), leads[-1], role="lead")
    yield Path(_body(node, body), ink, fill=theme.neuron, role="body")
    yield from (Path(curve, ink, role="back") for curve in _backs(node, body, slot))
    for centre in bubbles:
        ring = Rect(centre, 2 * BUBBLE, 2 * BUBBLE, BUBBLE)
        yield Shape(ring, theme.paper, Stroke(theme.ink, WIRE_WIDTH), "bubble")
    if node.symbol == "threshold":
        yield from _threshold_marks(node, body, theme)


def pin_drops(node: FigureNode) -> tuple[int, ...]:
    return tuple(sizes.port_offset(node, node.inputs, place) for place in range(len(node.inputs)))


def _body(node: FigureNode, body: Rect) -> Curve:
    top_left, half = body.corners[0], body.height / 2
    bottom_left, tip = top_left + body.height * 1j, body.centre + body.width / 2
    if node.symbol == "buffer":
        return polyline([top_left, tip, bottom_left, top_left])
    if node.symbol == "and":
        reach = min(half, 0.6 * body.width)
        upper, lower = tip - reach - half * 1j, tip - reach + half * 1j
        front = [upper + QUARTER_CIRCLE * reach, tip - QUARTER_CIRCLE * half * 1j, tip]
        front += [tip + QUARTER_CIRCLE * half * 1j, lower + QUARTER_CIRCLE * reach, lower]
        return straight(top_left, upper) + front + polyline([lower, bottom_left, top_left])[1:]
    if node.symbol == "threshold":
        return outline(body._replace(radius=1))
    shoulder, nose = 0.5 * body.width, complex(-0.2 * body.width, 0.8 * half)
    upper_side = [top_left, top_left + shoulder, tip + nose.conjugate(), tip]
    lower_side = [tip + nose, bottom_left + shoulder, bottom_left]
    return upper_side + lower_side + _arc(bottom_left, top_left)[1:]


def _arc(start: complex, end: complex) -> Curve:
    """A parabola that bulges _HOLLOW to the right."""
    _, second, third, _ = straight(start, end)
    return [start, second + _HOLLOW * 4 / 3, third + _HOLLOW * 4 / 3, end]


def _back_stops(body: Rect, slot: Rect) -> list[float]:
    """The drops at which the pieces of a gate's back meet: the body's, and any wings'."""
    halves = sorted({body.height / 2, slot.height / 2})
    return [-half for half in reversed(halves)] + halves


def _backs(node: FigureNode, body: Rect, slot: Rect) -> Iterator[Curve]:
    """The wings, and the second line of an XOR."""
    corner = complex(body.corners[0].real, body.centre.imag)
    stops = [corner + drop * 1j for drop in _back_stops(body, slot)]
    pieces = list(pairwise(stops))
    for start, end in pieces[::2] if len(pieces) > 1 else ():
        yield straight(start, end) if node.symbol == "and" else _arc(start, end)
    for start, end in pieces if node.symbol == "xor" else ():
        yield _arc(start - _XOR_GAP, end - _XOR_GAP)


def _back(node: FigureNode, body: Rect, slot: Rect, drop: float) -> float:
    """How far to the right of the body's corners a lead meets the gate's back."""
    if node.symbol not in ("or", "xor"):
        return 0
    stops = _back_stops(body, slot)
    top = max(stop for stop in stops[:-1] if stop <= drop)
    share = (drop - top) / (stops[stops.index(top) + 1] - top)
    return 4 * _HOLLOW * share * (1 - share) - _XOR_GAP * (node.symbol == "xor")


def _threshold_marks(node: FigureNode, body: Rect, theme: Theme) -> Iterator[Mark]:
    """The weights down the left, ruled off from the threshold."""
    left = body.centre - body.width / 2
    weights = sizes.weights_width(node)
    if weights:
        ends = (left + complex(weights, side * body.height / 2) for side in (-1, 1))
        yield Path(straight(*ends), Stroke(theme.faint, 0.8), role="divider")
    for place, pin in enumerate(node.inputs if weights else ()):
        at = left + complex(weights / 2, sizes.port_offset(node, node.inputs, place))
        sign = theme.negative if pin.text.lstrip("≈").startswith("−") else theme.ink
        yield Text(at, pin.text, sizes.DETAIL_SIZE, sign, "weight")
    for line, y in zip(node.lines, sizes.line_offsets(node), strict=True):
        colour = theme.ink if line.role == "rule" else theme.quiet
        at = body.centre + complex(weights / 2, y)
        yield Text(at, line.text, sizes.font_size(node, line), colour, line.role)
