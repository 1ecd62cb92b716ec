"""Karnaugh maps as marks: a grid, an outline round each group, and a key to the terms."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import count, groupby, product
from typing import NamedTuple

from gatesim.diagrams.karnaugh.lettering import Lettering
from gatesim.diagrams.painting import bounds
from gatesim.diagrams.render.geometry import Curve, Rect, outline, segments, straight
from gatesim.diagrams.render.lettering import printable, text_width
from gatesim.diagrams.render.marks import Mark, MarkGroup, Path, Picture, Shape, Text
from gatesim.diagrams.render.themes import THEMES, Stroke, Theme
from gatesim.minimization.karnaugh import CellGroup, Map

# Lengths are in points. Eight columns fit the text width of a LaTeX article.
_CELL, _RADIUS = 37, 6
_INSET, _INSET_STEP, _MOST_INSET = 4.2, 2.4, 10.5
_OVERHANG = 5
"""How far past the grid a group reaches where it wraps round."""
_LARGE, _SMALL, _LETTER = 11, 9, 7
_LETTER_SHIFTS = 0, -9, 9
"""From the middle of a cell's side to where a group's letter may sit, clear of the next."""
_LINE, _TEXT_WIDTH = 16, 8 * _CELL
_OUTWARD = 1j, -1, -1j, 1
_GAP, _MARGIN = 20, 6

# From Okabe and Ito's palette, with a purple and a brown, made dark or light enough for small text.
_ON_WHITE = ("#0072b2", "#c44e00", "#00805c", "#b03f86", "#8f6b00", "#6a4fc2", "#007f8f", "#7a5240")
_ON_DARK = ("#56b4e9", "#f59449", "#3fcf9f", "#e896c6", "#e6cf4a", "#ad9bf5", "#5fd4e0", "#cfa78f")


class _Span(NamedTuple):
    """Adjacent cells along one side. An open end continues at the opposite edge of the map."""

    start: int
    stop: int
    open_start: bool
    open_end: bool


def paint_maps(maps: Sequence[Map], theme: Theme, lettering: Lettering) -> Picture:
    """The maps from left to right, on as many lines as they need."""
    groups: list[MarkGroup] = []
    corner, bottom = 0j, 0.0
    sizes = [bounds(_Painter(kmap, theme, lettering, 0j).groups()) for kmap in maps]
    pitch = max((size.width for size in sizes), default=0) + 2 * _GAP
    for kmap, size in zip(maps, sizes, strict=True):
        if corner.real and corner.real + size.width > lettering.page_width:
            corner = complex(0, bottom + _GAP)
        groups += _Painter(kmap, theme, lettering, corner - size.corners[0]).groups()
        corner, bottom = corner + pitch, max(bottom, corner.imag + size.height)
    title = printable(f"Karnaugh map of {', '.join(kmap.output for kmap in maps)}")
    description = printable("; ".join(f"{kmap.output} = {kmap.formula}" for kmap in maps))
    return Picture(title, description, bounds(groups).grown(_MARGIN), theme.paper, groups)


class _Painter:
    """One map, with the top left of its grid at `origin`."""

    def __init__(self, kmap: Map, theme: Theme, lettering: Lettering, origin: complex) -> None:
        self.map, self.theme, self.lettering, self.origin = kmap, theme, lettering, origin
        self.columns, self.lines = len(kmap.across.codes), len(kmap.down.codes)
        self.levels = _levels(kmap.groups)
        self.letter_spots: list[complex] = []
        palette = _ON_DARK if theme == THEMES["dark"] else _ON_WHITE
        self.palette = (theme.ink,) if theme.monochrome else palette

    def groups(self) -> list[MarkGroup]:
        kmap = self.map
        outlines, all_letters = [], []
        for number, group in enumerate(kmap.groups):
            lines, letters = self._group(number)
            tooltip = printable(f"{group.key}: {group.term}")
            outlines.append(MarkGroup("group", lines, tooltip, {"term": printable(group.term)}))
            all_letters += letters
        return [
            MarkGroup("grid", [*self._grid()]),
            MarkGroup("axis", [*self._axes()]),
            *outlines,
            MarkGroup("group", all_letters),
            MarkGroup("cell", [*self._values()]),
            MarkGroup("legend", [*self._legend()]),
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
        kmap, ink, quiet = self.map, self.theme.ink, self.theme.quiet
        for column, label in enumerate(kmap.across.labels):
            yield Text(self._at(column + 0.5, 0) - 11j, label, _SMALL, quiet, "code")
        for line, label in enumerate(kmap.down.labels):
            yield Text(self._at(0, line + 0.5) - 8, label, _SMALL, quiet, "code", "end")
        yield Path(straight(self.origin, self.origin - 26 - 26j), Stroke(ink, 0.9), role="line")
        across, down = self.lettering.title(kmap.across), self.lettering.title(kmap.down)
        yield Text(self.origin - 15 - 25j, across, _LARGE, ink, "name", "start")
        yield Text(self.origin - 18 - 6j, down, _LARGE, ink, "name", "end")

    def _values(self) -> Iterator[Mark]:
        for line, rows in enumerate(self.map.grid):
            for column, row in enumerate(rows):
                grouped = any(row in group.rows for group in self.map.groups)
                colour = self.theme.ink if grouped else self.theme.quiet
                value = self.map.value(row).replace("-", "–")
                yield Text(self._at(column + 0.5, line + 0.5), value, _LARGE, colour, "value")

    def _stroke(self, number: int) -> Stroke:
        return Stroke(self.palette[number % len(self.palette)], 1.2)

    def _group(self, number: int) -> tuple[list[Mark], list[Mark]]:
        """The outline of each piece of a group, and the letter that sits on it."""
        group, grid, stroke = self.map.groups[number], self.map.grid, self._stroke(number)
        step = min(_INSET_STEP, (_MOST_INSET - _INSET) / max(1, *self.levels))
        inset = _INSET + step * self.levels[number]
        across = _spans([not group.rows.isdisjoint(rows) for rows in zip(*grid, strict=True)])
        down = _spans([not group.rows.isdisjoint(rows) for rows in grid])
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
            letters.append(
                Shape(Rect(spot, _LETTER, _LETTER, _LETTER / 2), self.theme.paper, role="gap")
            )
            letters.append(Text(spot - 0.8j, group.key, _LETTER, stroke.colour, "key"))
        return lines, letters

    def _letter_spot(self, x: _Span, y: _Span, piece: Rect) -> complex:
        """On the top or bottom of a piece: clear of other letters, in a cell of few groups."""
        top, bottom = (corner.imag for corner in piece.corners)
        edges = [(y.start, top)] * (not y.open_start) + [(y.stop - 1, bottom)] * (not y.open_end)
        choices = []
        for shift, (line, height), column in product(_LETTER_SHIFTS, edges, range(x.start, x.stop)):
            spot = complex(self._at(column + 0.5, 0).real + shift, height)
            clashes = sum(abs(spot - other) < 1.2 * _LETTER for other in self.letter_spots)
            sharing = sum(self.map.grid[line][column] in group.rows for group in self.map.groups)
            choices.append(((clashes, sharing), spot))
        return min(choices, key=lambda choice: choice[0])[1]

    def _legend(self) -> Iterator[Mark]:
        """Each letter with its term, beside a narrow grid or under a wide one, and the formula."""
        kmap, ink = self.map, self.theme.ink
        terms = [self.lettering.printed(group.term) for group in kmap.groups]
        pitch = max((text_width(term, _LARGE) for term in terms), default=0) + 1.6 * _GAP
        below = self._at(0, self.lines) + _GAP * 1j
        if self.columns * _CELL < _TEXT_WIDTH:
            first, height = self._at(self.columns, 0) + _GAP + 6j, _CELL * self.lines // _LINE
        else:
            first, height = below, math.ceil(len(terms) / max(1, _TEXT_WIDTH // pitch))
            below += 1j * (_LINE * height + 6)
        for number, (group, term) in enumerate(zip(kmap.groups, terms, strict=True)):
            column, line = divmod(number, height)
            at, stroke = first + complex(8 + column * pitch, line * _LINE), self._stroke(number)
            yield Shape(Rect(at, 16, 12, 4), None, stroke, "outline")
            yield Text(at - 0.8j, group.key, _SMALL - 1, stroke.colour, "key")
            yield Text(at + 14, term, _LARGE, ink, "term", "start")
        for line, text in enumerate(self.lettering.formula_lines(kmap, _LARGE, _TEXT_WIDTH)):
            at = below + complex(12 * bool(line), line * _LINE)
            yield Text(at, text, _LARGE, ink, "formula", "start")


def _levels(groups: Sequence[CellGroup]) -> list[int]:
    """How far each outline is set in. Groups that share a cell differ, the larger outermost."""
    levels: dict[CellGroup, int] = {}
    for group in sorted(groups, key=lambda group: -len(group.rows)):
        taken = {level for other, level in levels.items() if other.rows & group.rows}
        levels[group] = next(level for level in count() if level not in taken)
    return [levels[group] for group in groups]


def _spans(inside: Sequence[bool]) -> list[_Span]:
    wraps = inside[0] and inside[-1] and not all(inside)
    places = ([*span] for held, span in groupby(range(len(inside)), inside.__getitem__) if held)
    return [
        _Span(span[0], span[-1] + 1, wraps and span[0] == 0, wraps and span[-1] + 1 == len(inside))
        for span in places
    ]


def _extent(span: _Span, inset: float) -> tuple[float, float]:
    return (
        _CELL * span.start + (-_OVERHANG if span.open_start else inset),
        _CELL * span.stop - (-_OVERHANG if span.open_end else inset),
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
