"""A picture as TikZ, which needs no library and takes the font of the document.

Each mark ends with a style named for its group and role, such as `gatesim/neuron body`. What all
the marks of a style share is put in front of any definition that the author has made, so the
author's always wins, and the file itself need never be edited.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from gatesim.diagrams.render.geometry import is_straight, length_text, segments
from gatesim.diagrams.render.marks import BASELINE, Mark, MarkGroup, Path, Picture, Shape, Text
from gatesim.diagrams.render.mathematics import Math
from gatesim.diagrams.render.themes import THEMES, Stroke
from gatesim.model.errors import CircuitError
from gatesim.tables import latex

_LARGEST_SIDE = 16_000  # Points. TeX's lengths stop at 16,383.
_FONT_SIZE = 10  # Every font has this size; text is scaled from it.
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
_BUILT_IN_COLOURS = {"#000000": "black", "#ffffff": "white"}
# TikZ loads \resizebox, which unlike TikZ's own scale also thins the lines. A caption needs room.
_FIT_WIDTH = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_FIT_HEIGHT = r"\resizebox{!}{\ifdim\height>.85\textheight.85\textheight\else\height\fi}"
_VARIABLE = re.compile(r"(?:^|(?<=\.\.)|(?<=^\+ ))([A-Za-z])([₀-₉ᵢⱼₖₙ][₀-₉,]*|)(?=$|\.\.| [=≈] )")
"""A letter that is a whole name, and its subscript: in x₀, in a₇..a₀, in b = 0.5, or in + b."""


class _Command(NamedTuple):
    verb: str
    options: list[str]
    style: str
    operand: str


def tikz_text(picture: Picture) -> str:
    bounds = picture.bounds
    if max(bounds.width, bounds.height) > _LARGEST_SIDE:
        message = "the picture is larger than TeX can measure"
        raise CircuitError(message, fix="Draw a part with --cone, or write a PDF and include that.")
    writer = _Writer(picture)
    groups = [MarkGroup("paper", [Shape(bounds, picture.paper)])] * (picture.paper != "#ffffff")
    groups += picture.groups
    commands = [writer.command(group, mark) for group in groups for mark in group.marks]
    styles = _shared_options(commands)
    font = rf"font=\fontsize{{{_FONT_SIZE}}}{{{_FONT_SIZE}}}\selectfont"
    whole = ["x=1pt, y=1pt, transform shape, inner sep=0, line cap=round, line join=round", font]
    return "\n".join(
        [
            r"% Needs \usepackage{tikz}. Restyle it by defining any style below, as in",
            r"% \tikzset{gatesim/picture/.style={scale=0.8}}",
            "% It shrinks to fit the line and the page.",
            rf"\noindent{_FIT_HEIGHT}{{%",
            rf"{_FIT_WIDTH}{{%",
            r"\begin{tikzpicture}[",
            *(
                f"  gatesim/{name}/.prefix style={{{', '.join(options)}}},"
                for name, options in {"picture": whole, **styles}.items()
            ),
            "  gatesim/picture]",
            *(rf"\definecolor{{{name}}}{{HTML}}{{{code}}}" for name, code in writer.used.items()),
            *(_line(command, styles[command.style]) for command in commands),
            "\\end{tikzpicture}}}%\n",
        ]
    )


def _shared_options(commands: Iterable[_Command]) -> dict[str, list[str]]:
    shared: dict[str, list[str]] = {}
    for _, options, style, _ in commands:
        shared[style] = [option for option in shared.get(style, options) if option in options]
    return shared


def _line(command: _Command, shared: list[str]) -> str:
    own = [option for option in command.options if option not in shared]
    return f"\\{command.verb}[{', '.join([*own, f'gatesim/{command.style}'])}] {command.operand};"


def _words(text: str, group: MarkGroup) -> str:
    """In a circuit's diagram a name of one letter is italic, as in the document's formulas."""
    if isinstance(text, Math):
        return text.latex
    if not group.kind.startswith(("node", "weight")):
        return latex.text(text)
    first, *rest = _VARIABLE.split(text)
    pieces = [latex.text(first)]
    for letter, lowered, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        subscript = f"_{{{unicodedata.normalize('NFKC', lowered)}}}" if lowered else ""
        pieces += [f"${letter}{subscript}$", latex.text(after)]
    return "".join(pieces)


class _Writer:
    def __init__(self, picture: Picture) -> None:
        top_left, bottom_right = picture.bounds.corners
        self.origin = complex(top_left.real, bottom_right.imag)
        theme = THEMES["dark" if picture.paper == THEMES["dark"].paper else "light"]
        self.names = {colour: name for name, colour in reversed(theme._asdict().items())}
        self.used: dict[str, str] = {}
        """The colours to define: each name with its code."""

    def command(self, group: MarkGroup, mark: Mark) -> _Command:
        kind = group.kind.removeprefix("node ").split()[0]
        style = f"{kind} {mark.role or type(mark).__name__.lower()}"
        if isinstance(mark, Text):
            return self._text(mark, style, _words(mark.text, group))
        return self._path(mark, style) if isinstance(mark, Path) else self._shape(mark, style)

    def _shape(self, shape: Shape, style: str) -> _Command:
        rect, options = shape.rect, self._paint(shape.stroke, shape.fill)
        if rect.width == rect.height == 2 * rect.radius:
            outline = f"{self._point(rect.centre)} circle ({length_text(rect.radius)})"
        else:
            outline = " rectangle ".join(map(self._point, rect.corners))
            options += [f"rounded corners={length_text(rect.radius)}pt"] * (rect.radius > 0)
        return _Command("path", options, style, outline)

    def _path(self, path: Path, style: str) -> _Command:
        tip = path.arrow[0] if path.arrow else path.curve[-1]
        options, steps = self._paint(path.stroke, path.fill), [self._point(path.curve[0])]
        for segment in segments([*path.curve[:-1], tip]):
            _, first, second, end = map(self._point, segment)
            curved = f".. controls {first} and {second} .. {end}"
            steps.append(f"-- {end}" if is_straight(segment) else curved)
        if path.arrow:  # TikZ's own arrowhead follows the line when an author restyles it.
            options.append("-latex")
        if path.opacity < 1:
            options.append(f"opacity={path.opacity}")
        return _Command("path", options, style, " ".join(steps))

    def _text(self, text: Text, style: str, words: str) -> _Command:
        options = [
            f"anchor={_ANCHORS[text.anchor]}",
            f"text={self._colour(text.colour)}",
            f"scale={text.size / _FONT_SIZE:g}",
        ]
        at = self._point(text.at + BASELINE * text.size * 1j)
        return _Command("node", options, style, f"at {at} {{{words}}}")

    def _paint(self, stroke: Stroke | None, fill: str | None) -> list[str]:
        options = [f"fill={self._colour(fill)}"] if fill else []
        if stroke:
            options += [f"draw={self._colour(stroke.colour)}", f"line width={stroke.width:g}pt"]
            options += ["dash pattern=on 6pt off 3pt", "line cap=butt"] * stroke.dashed
        return options

    def _colour(self, colour: str) -> str:
        if colour in _BUILT_IN_COLOURS:
            return _BUILT_IN_COLOURS[colour]
        code = colour.removeprefix("#").upper()
        name = f"gatesim-{self.names.get(colour, code).replace('_', '-')}"
        self.used[name] = code
        return name

    def _point(self, point: complex) -> str:
        offset = point - self.origin
        return f"({length_text(offset.real)},{length_text(-offset.imag)})"
