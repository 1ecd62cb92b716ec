"""Rectangles and curves. A point is x + yj, in points of 1/72 inch, with y growing downward."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import hypot
from typing import NamedTuple

Curve = list[complex]
"""Cubic Bézier segments end to end: a start, then three points a segment."""

QUARTER_CIRCLE = 0.5523
"""Handles of this length, in radii, make a Bézier segment nearest to a quarter circle."""
_UNSEEN = 0.05  # Points. Files round lengths to a tenth.
_MOST_STEPS = 30  # Only a curve that grazes an outline takes more than five.


class Rect(NamedTuple):
    centre: complex
    width: float
    height: float
    radius: float = 0
    """Of the corners. A circle is a square that is all corners."""

    @classmethod
    def around(cls, points: Iterable[complex]) -> Rect:
        xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
        low, high = complex(min(xs), min(ys)), complex(max(xs), max(ys))
        return cls((low + high) / 2, (high - low).real, (high - low).imag)

    @property
    def corners(self) -> tuple[complex, complex]:
        """The top left and the bottom right."""
        half = complex(self.width, self.height) / 2
        return self.centre - half, self.centre + half

    def grown(self, margin: float) -> Rect:
        radius = self.radius and self.radius + margin
        return Rect(self.centre, self.width + 2 * margin, self.height + 2 * margin, radius)

    def distance(self, point: complex) -> float:
        """From the outline. It is negative inside."""
        offset = point - self.centre
        x = abs(offset.real) - self.width / 2 + self.radius
        y = abs(offset.imag) - self.height / 2 + self.radius
        return (hypot(x, y) if x > 0 and y > 0 else max(x, y)) - self.radius

    def holds(self, point: complex) -> bool:
        return self.distance(point) <= 0


def straight(start: complex, end: complex) -> Curve:
    return [start, (2 * start + end) / 3, (start + 2 * end) / 3, end]


def polyline(corners: Sequence[complex]) -> Curve:
    return [corners[0], *(point for ends in pairwise(corners) for point in straight(*ends)[1:])]


def segments(curve: Curve) -> list[tuple[complex, ...]]:
    return [tuple(curve[start : start + 4]) for start in range(0, len(curve) - 1, 3)]


def is_straight(segment: Sequence[complex]) -> bool:
    """Whether the line between the ends is nowhere visibly off the segment."""
    a, b, c, d = segment
    turn, allowed = (d - a).conjugate(), _UNSEEN * abs(d - a)
    return abs(((b - a) * turn).imag) <= allowed and abs(((c - a) * turn).imag) <= allowed


def outside(curve: Curve, shape: Rect) -> Curve:
    """What is left of a curve that starts inside a shape, from where it first comes out."""
    while len(curve) > 4 and shape.holds(curve[3]):
        curve = curve[3:]
    a, b, c, d = curve[:4]
    # Each step is as long as the way to the outline, so one is enough from the middle of a circle.
    t, distance, velocity = 0.0, shape.distance(a), 3 * (b - a)
    for _ in range(_MOST_STEPS):
        t = min(1, max(0, t - distance / max(abs(velocity), _UNSEEN)))
        # De Casteljau's construction gives the point at t, and the control points after it.
        ab, bc, cd = a + (b - a) * t, b + (c - b) * t, c + (d - c) * t
        before, after = ab + (bc - ab) * t, bc + (cd - bc) * t
        point, velocity = before + (after - before) * t, 3 * (after - before)
        if abs(distance := shape.distance(point)) < _UNSEEN:
            break
    return [point, after, cd, *curve[3:]]


def along(segment: Sequence[complex], step: float) -> Iterator[complex]:
    """Points of a segment, about `step` apart."""
    a, b, c, d = segment
    steps = int((abs(b - a) + abs(c - b) + abs(d - c)) / step) + 1
    first, second, third = 3 * (b - a), 3 * (a - 2 * b + c), d - a + 3 * (b - c)
    for index in range(steps):
        t = index / steps
        yield a + t * (first + t * (second + t * third))


def outline(rect: Rect) -> Curve:
    """The closed curve round a rectangle and its rounded corners."""
    handle = QUARTER_CIRCLE * rect.radius
    inner = complex(rect.width / 2 - rect.radius, rect.height / 2 - rect.radius)
    curve: Curve = []
    for out, x, y in ((1, 1, 1), (1j, -1, 1), (-1, -1, -1), (-1j, 1, -1)):
        pivot, onward = rect.centre + complex(x * inner.real, y * inner.imag), out * 1j
        start, end = pivot + out * rect.radius, pivot + onward * rect.radius
        curve += straight(curve[-1], start)[1:] if curve else [start]
        curve += [start + onward * handle, end + out * handle, end]
    return curve + straight(curve[-1], curve[0])[1:]


def length_text(length: float) -> str:
    """To a tenth of a point, as files have it."""
    return f"{length:z.1f}".removesuffix(".0")
