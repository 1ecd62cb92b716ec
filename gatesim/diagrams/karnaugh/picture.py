"""Karnaugh maps as marks: a grid, an outline round each group, and a key to the terms."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import count, groupby, product
from typing import NamedTuple

from gatesim.diagrams.render.geometry import Curve, Rect, outline, segments, straight
from gatesim.diagrams.render.lettering import printable, subscripted, text_width
from gatesim.diagrams.render.marks import Group, Mark, Path, Picture, Shape, Text
from gatesim.diagrams.render.themes import THEMES, Stroke, Theme
from gatesim.minimization import karnaugh
from gatesim.minimization.karnaugh import Map

# Lengths are in points.
_CELL, _RADIUS = 48, 7
_INSET, _INSET_STEP, _MOST_INSET = 5.5, 3, 14
_OVERHANG = 6
"""How far past the grid a group reaches where it wraps round."""
_LARGE, _SMALL, _TAG = 13, 11, 8.5
_LINE = 19
_OUTWARD = 1j, -1, -1j, 1
_GAP, _MARGIN, _PAGE_WIDTH = 26, 12, 760

# From Okabe and Ito's palette, with a purple and a brown, made dark or light enough for small text.
_ON_WHITE = ("#0072b2", "#c44e00", "#00805c", "#b03f86", "#8f6b00", "#6a4fc2", "#007f8f", "#7a5240")
_ON_DARK = ("#56b4e9", "#f59449", "#3fcf9f", "#e896c6", "#e6cf4a", "#ad9bf5", "#5fd4e0", "#cfa78f")


class _Run(NamedTuple):
    """Adjacent cells along one side. An open end continues at the opposite edge of the map."""

    start: int
    stop: int
    open_start: bool
    open_end: bool


def paint_maps(maps: Sequence[Map], theme: Theme) -> Picture:
    """The maps from left to right, on as many lines as they need."""
    groups: list[Group] = []
    corner, bottom = 0j, 0.0
    sizes = [_bounds(_Painter(one, theme, 0j).groups()) for one in maps]
    pitch = max((size.width for size in sizes), default=0) + 2 * _GAP
    for one, size in zip(maps, sizes, strict=True):
        if corner.real and corner.real + size.width > _PAGE_WIDTH:
            corner = complex(0, bottom + _GAP)
        groups += _Painter(one, theme, corner - size.corners[0]).groups()
        corner, bottom = corner + pitch, max(bottom, corner.imag + size.height)
    title = printable(f"Karnaugh map of {', '.join(one.output for one in maps)}")
    description = printable("; ".join(f"{one.output} = {one.formula}" for one in maps))
    return Picture(title, description, _bounds(groups).grown(_MARGIN), theme.paper, groups)


def _bounds(groups: Sequence[Group]) -> Rect:
    marks = (mark for group in groups for mark in group.marks)
    points = [p for m in marks for p in (m.curve if isinstance(m, Path) else m.rect.corners)]
    return Rect.around(points or [0j])


class _Painter:
    """One map, with the top left of its grid at `origin`."""

    def __init__(self, one: Map, theme: Theme, origin: complex) -> None:
        self.map, self.theme, self.origin = one, theme, origin
        self.columns, self.lines = len(one.across.codes), len(one.down.codes)
        self.levels = _levels(one.groups)
        self.letter_spots: list[complex] = []
        palette = _ON_DARK if theme == THEMES["dark"] else _ON_WHITE
        self.palette = (theme.ink,) if theme.monochrome else palette

    def groups(self) -> list[Group]:
        one = self.map
        outlines, tags = [], []
        for number, group in enumerate(one.groups):
            lines, letters = self._group(number)
            tooltip = printable(f"{group.key}: {group.term}")
            outlines.append(Group("group", lines, tooltip, {"term": printable(group.term)}))
            tags += letters
        return [
            Group("grid", [*self._grid()]),
            Group("axis", [*self._axes()]),
            *outlines,
            Group("group", tags),
            Group("cell", [*self._values()]),
            Group("legend", [*self._key()]),
        ]

    def _at(self, column: float, line: float) -> complex:
        return self.origin + _CELL * complex(column, line)

    def _grid(self) -> Iterator[Mark]:
        """A side of three inputs has a strong middle line: cells that mirror in it adjoin."""
        thin, strong = Stroke(self.theme.faint, 0.5), Stroke(self.theme.ink, 0.9)
        for column in range(1, self.columns):
            ends = self._at(column, 0), self._at(column, self.lines)
            yield Path(straight(*ends), strong if column == 4 else thin, role="line")
        for line in range(1, self.lines):
            ends = self._at(0, line), self._at(self.columns, line)
            yield Path(straight(*ends), strong if line == 4 else thin, role="line")
        frame = Rect.around([self.origin, self._at(self.columns, self.lines)])
        yield Shape(frame, None, strong, "frame")

    def _axes(self) -> Iterator[Mark]:
        one, ink, quiet = self.map, self.theme.ink, self.theme.quiet
        for column, label in enumerate(one.across.labels):
            yield Text(self._at(column + 0.5, 0) - 14j, label, _SMALL, quiet, "code")
        for line, label in enumerate(one.down.labels):
            yield Text(self._at(0, line + 0.5) - 10, label, _SMALL, quiet, "code", "end")
        yield Path(straight(self.origin, self.origin - 34 - 34j), Stroke(ink, 0.9), role="line")
        across, down = _printed(one.across.title), _printed(one.down.title)
        yield Text(self.origin - 20 - 32j, across, _LARGE, ink, "name", "start")
        yield Text(self.origin - 24 - 9j, down, _LARGE, ink, "name", "end")

    def _values(self) -> Iterator[Mark]:
        for line, rows in enumerate(self.map.grid):
            for column, row in enumerate(rows):
                grouped = any(row in group.rows for group in self.map.groups)
                colour = self.theme.ink if grouped else self.theme.quiet
                value = self.map.value(row).replace("-", "–")
                yield Text(self._at(column + 0.5, line + 0.5), value, _LARGE, colour, "value")

    def _stroke(self, number: int) -> Stroke:
        return Stroke(self.palette[number % len(self.palette)], 1.4)

    def _group(self, number: int) -> tuple[list[Mark], list[Mark]]:
        """The outline of each piece of a group, and the letter that sits on it."""
        group, grid, stroke = self.map.groups[number], self.map.grid, self._stroke(number)
        step = min(_INSET_STEP, (_MOST_INSET - _INSET) / max(1, *self.levels))
        inset = _INSET + step * self.levels[number]
        across = _runs([not group.rows.isdisjoint(rows) for rows in zip(*grid, strict=True)])
        down = _runs([not group.rows.isdisjoint(rows) for rows in grid])
        lines: list[Mark] = []
        letters: list[Mark] = []
        for x, y in product(across, down):
            (left, right), (top, bottom) = _extent(x, inset), _extent(y, inset)
            corners = self.origin + complex(left, top), self.origin + complex(right, bottom)
            piece = Rect.around(corners)._replace(radius=_RADIUS)
            if not self.theme.monochrome:
                lines.append(Path(outline(piece), stroke, (), 0.09, stroke.colour, "tint"))
            open_sides = y.open_end, x.open_start, y.open_start, x.open_end
            lines.append(Path(_open_outline(piece, open_sides), stroke, role="outline"))
            spot = self._letter_spot(x, y, piece)
            self.letter_spots.append(spot)
            letters.append(Shape(Rect(spot, _TAG, _TAG, _TAG / 2), self.theme.paper, role="gap"))
            letters.append(Text(spot - 1j, group.key, _TAG, stroke.colour, "key"))
        return lines, letters

    def _letter_spot(self, x: _Run, y: _Run, piece: Rect) -> complex:
        """On the top or bottom of a piece: clear of other letters, in a cell of few groups."""
        top, bottom = (corner.imag for corner in piece.corners)
        edges = [(y.start, top)] * (not y.open_start) + [(y.stop - 1, bottom)] * (not y.open_end)
        choices = []
        for shift, (line, height), column in product((0, -6, 6), edges, range(x.start, x.stop)):
            spot = complex(self._at(column + 0.5, 0).real + shift, height)
            clashes = sum(abs(spot - other) < 1.2 * _TAG for other in self.letter_spots)
            sharing = sum(self.map.grid[line][column] in group.rows for group in self.map.groups)
            choices.append(((clashes, sharing), spot))
        return min(choices, key=lambda choice: choice[0])[1]

    def _key(self) -> Iterator[Mark]:
        """Each letter with its term beside the grid, and the whole formula under it."""
        one, ink = self.map, self.theme.ink
        terms = [_printed(group.term) for group in one.groups]
        pitch = max((text_width(term, _LARGE) for term in terms), default=0) + 2 * _GAP
        height = _CELL * self.lines // _LINE
        for number, (group, term) in enumerate(zip(one.groups, terms, strict=True)):
            column, line = divmod(number, height)
            at = self._at(self.columns, 0) + complex(_GAP + 6 + column * pitch, 8 + line * _LINE)
            stroke = self._stroke(number)
            yield Shape(Rect(at, 20, 15, 5), None, stroke, "outline")
            yield Text(at - 1j, group.key, _SMALL - 1, stroke.colour, "key")
            yield Text(at + 18, term, _LARGE, ink, "term", "start")
        width = _CELL * self.columns + pitch * math.ceil(len(terms) / height)
        for line, text in enumerate(_wrapped(one, width)):
            at = self._at(0, self.lines) + complex(14 * bool(line), _GAP + line * _LINE)
            yield Text(at, text, _LARGE, ink, "formula", "start")


def _levels(groups: Sequence[karnaugh.Group]) -> list[int]:
    """How far each outline is set in. Groups that share a cell differ, the larger outermost."""
    levels: dict[karnaugh.Group, int] = {}
    for group in sorted(groups, key=lambda group: -len(group.rows)):
        taken = {level for other, level in levels.items() if other.rows & group.rows}
        levels[group] = next(level for level in count() if level not in taken)
    return [levels[group] for group in groups]


def _runs(inside: Sequence[bool]) -> list[_Run]:
    wraps = inside[0] and inside[-1] and not all(inside)
    places = ([*run] for held, run in groupby(range(len(inside)), inside.__getitem__) if held)
    return [
        _Run(run[0], run[-1] + 1, wraps and run[0] == 0, wraps and run[-1] + 1 == len(inside))
        for run in places
    ]


def _extent(run: _Run, inset: float) -> tuple[float, float]:
    return (
        _CELL * run.start + (-_OVERHANG if run.open_start else inset),
        _CELL * run.stop - (-_OVERHANG if run.open_end else inset),
    )


def _open_outline(rect: Rect, open_sides: Sequence[bool]) -> Curve:
    """A rounded rectangle without its open sides. Their order is bottom, left, top, right."""
    outward = [way * _RADIUS for way, is_open in zip(_OUTWARD, open_sides, strict=True) if is_open]
    longer = Rect.around([corner + way for corner in rect.corners for way in (0, *outward)])
    # The outline is a corner and a side, four times. An open side takes both its corners with it.
    parts = segments(outline(longer._replace(radius=_RADIUS)))
    gone = {(2 * side + i) % 8 for side in range(4) if open_sides[side] for i in range(3)}
    first = next((i for i in range(8) if i not in gone and (i - 1) % 8 in gone), 0)
    kept = [parts[i % 8] for i in range(first, first + 8) if i % 8 not in gone]
    return [kept[0][0], *(point for part in kept for point in part[1:])]


def _wrapped(one: Map, width: float) -> list[str]:
    """The formula in lines of about this width, broken between its terms."""
    text = f"{one.output} = {one.formula}"
    for group in one.groups:
        text = text.replace(group.term, group.term.replace(" ", "\N{NO-BREAK SPACE}"))
    letters = int(len(text) * max(width, 7 * _CELL) / text_width(text, _LARGE))
    lines = textwrap.wrap(text, letters, break_long_words=False, break_on_hyphens=False)
    return [_printed(line.replace("\N{NO-BREAK SPACE}", " ")) for line in lines]


def _printed(text: str) -> str:
    """With subscripts and true primes: `x0'x1` as x₀′x₁."""
    lettered = re.sub(r"(?<![^\W\d])[^\W\d_]\d+", lambda name: subscripted(name[0]), text)
    return printable(lettered).replace("'", "′")
