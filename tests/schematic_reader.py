"""Reading a schematic as a person does: from its lines, dots, bubbles, shapes and lettering.

Tooltips, `data-` attributes and the grouping of marks are ignored. Reading also checks the rules of
drawing: wires are level or upright, never share a stretch, and never run through a symbol.
"""

import re
from fractions import Fraction
from itertools import combinations, pairwise
from typing import NamedTuple

import networkx as nx
from drawings import SVG, Box

PLAIN_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉−", "0123456789-")
# The straight and curved pieces of each outline.
OUTLINES = {"LLL": "buffer", "LCCLL": "and", "CCC": "or"}


class Symbol(NamedTuple):
    kind: str
    pins: list
    """Each is a net, whether it has a bubble, and its weight."""
    rule: str
    inverted: bool
    output: int


class Schematic:
    def __init__(self, svg):
        paths = [(path.get("class"), path.get("d")) for path in svg.iter(f"{SVG}path")]
        self.lines = [_points(course) for role, course in paths if role in ("wire", "lead")]
        self.backs = [_around(_points(course)) for role, course in paths if role == "back"]
        self.dots, self.bubbles = (_circles(svg, role) for role in ("dot", "bubble"))
        self.texts = [
            (complex(float(text.get("x")), float(text.get("y")) - 4), text.get("class"), text.text)
            for text in svg.iter(f"{SVG}text")
        ]
        self.nets = self._nets()
        self.ends = {
            point: net
            for line, net in zip(self.lines, self.nets, strict=True)
            for point in (line[0], line[-1])
            if sum(_touches(other, point) for other in self.lines) == 1
        }
        self.symbols = [self._symbol(course) for role, course in paths if role == "body"]
        driven = {symbol.output for symbol in self.symbols}
        assert len(driven) == len(self.symbols), "two gates drive one wire"
        self.sources, self.outputs = {}, []
        for point, net in sorted(self.ends.items(), key=lambda end: end[0].imag):
            self._read_name(point, net)
        assert driven.isdisjoint(self.sources), "a gate drives an input"

    def _nets(self):
        """Lines are joined where their ends meet, and at dots. Any other touch is a fault."""
        joins = nx.empty_graph(len(self.lines))
        for dot in self.dots:
            meeting = [index for index, line in enumerate(self.lines) if _touches(line, dot)]
            assert len(meeting) > 1, f"the dot at {dot} joins nothing"
            nx.add_path(joins, meeting)
        boxes = list(map(_around, self.lines))
        for (a, first), (b, second) in combinations(enumerate(self.lines), 2):
            if not _near(boxes[a], 1).overlaps(boxes[b]):
                continue
            touches = {p for p in first if _touches(second, p)}
            touches |= {p for p in second if _touches(first, p)}
            for point in touches - set(self.dots):
                assert point in (first[0], first[-1]), f"wires touch at {point} with no dot"
                assert point in (second[0], second[-1]), f"wires touch at {point} with no dot"
                joins.add_edge(a, b)
            assert len(touches) < 2, f"wires share a stretch or make a loop at {touches}"
        for start, end in (stretch for line in self.lines for stretch in pairwise(line)):
            assert start.real == end.real or start.imag == end.imag, "a wire is slanted"
        nets = {index: min(part) for part in nx.connected_components(joins) for index in part}
        return [nets[index] for index in range(len(self.lines))]

    def _symbol(self, course):
        body = _around(_points(course))
        kind = OUTLINES.get(re.sub("[^LC]", "", course), "threshold")
        backs = [back for back in self.backs if 0 <= body.left - back.left < 8]
        if any(back.left < body.left and back.top == body.top for back in backs):
            kind = "xor"
        # Wings carry the back on above and below the body.
        top = min([body.top, *(back.top for back in backs if back.bottom == body.top)])
        bottom = max([body.bottom, *(back.bottom for back in backs if back.top == body.bottom)])
        inside = Box(body.left + 8, top, body.right - 0.5, bottom)
        for line in self.lines:
            assert not any(inside.overlaps(_around(ends)) for ends in pairwise(line))
        pins = []
        for point in [
            p for p in self.ends if top < p.imag < bottom and -13 < p.real - body.left < 8
        ]:
            weight = self._text_in(
                Box(body.left, point.imag - 3, body.right, point.imag + 3), "weight"
            )
            pins.append((self.ends.pop(point), self._has_bubble(point + 3), weight))
        middle = (body.top + body.bottom) / 2
        (tip,) = (
            p for p in self.ends if abs(p.imag - middle) < 0.2 and 0 <= p.real - body.right < 8
        )
        rule = self._text_in(body, "rule")
        return Symbol(kind, pins, rule, self._has_bubble(tip - 3), self.ends.pop(tip))

    def _has_bubble(self, centre):
        return any(abs(bubble - centre) < 1 for bubble in self.bubbles)

    def _text_in(self, box, wanted):
        found = (
            text for at, role, text in self.texts if role == wanted and box.holds(_around([at]))
        )
        return next(found, "").translate(PLAIN_DIGITS)

    def _read_name(self, point, net):
        """A loose end has a name or a constant level with it, unless it is an unused output."""
        starts = any(line[0] == point for line in self.lines)
        side = -1 if starts else 1
        level = [
            (side * (at.real - point.real), text)
            for at, role, text in self.texts
            if role == "name" and abs(at.imag - point.imag) < 2
        ]
        names = [text for away, text in sorted(level) if 0 < away < 6 + 5 * len(text)]
        if starts:
            self.sources[net] = names[0].translate(PLAIN_DIGITS)
        elif names:
            self.outputs.append((names[0].translate(PLAIN_DIGITS), net))

    def evaluate(self, inputs):
        """The outputs from the top down, for inputs of 0 and 1."""
        values = {
            net: inputs[name] if name in inputs else int(name) for net, name in self.sources.items()
        }
        waiting = list(self.symbols)
        while ready := [s for s in waiting if all(net in values for net, _, _ in s.pins)]:
            for symbol in ready:
                values[symbol.output] = int(_fires(symbol, values) != symbol.inverted)
                waiting.remove(symbol)
        return [(name, values[net]) for name, net in self.outputs]


def _fires(symbol, values):
    bits = [values[net] != bubble for net, bubble, _ in symbol.pins]
    if symbol.kind == "threshold":
        total = sum(Fraction(weight) * values[net] for net, _, weight in symbol.pins)
        comparison, threshold = symbol.rule.split()
        return total > Fraction(threshold) or (comparison == "≥" and total == Fraction(threshold))
    return {"and": all(bits), "or": any(bits), "xor": sum(bits) % 2, "buffer": bits[0]}[symbol.kind]


def _points(course):
    """The ends of a path's pieces."""
    steps = re.split("[MLC]", course)[1:]
    return [complex(*map(float, step.split()[-1].split(","))) for step in steps]


def _circles(svg, role):
    """Their centres, on the nearest end or corner of a line if the rounding of sizes moved them."""
    rects = (rect for rect in svg.iter(f"{SVG}rect") if rect.get("class") == role)
    centres = [
        complex(float(r.get("x")), float(r.get("y"))) + float(r.get("width")) * (0.5 + 0.5j)
        for r in rects
    ]
    corners = {p for path in svg.iter(f"{SVG}path") for p in _points(path.get("d"))}
    return [next((p for p in corners if abs(p - centre) < 0.3), centre) for centre in centres]


def _around(points):
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return Box(min(xs), min(ys), max(xs), max(ys))


def _near(box, margin):
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def _touches(line, point):
    return any(
        min(a.real, b.real) <= point.real <= max(a.real, b.real)
        and min(a.imag, b.imag) <= point.imag <= max(a.imag, b.imag)
        for a, b in pairwise(line)
    )
