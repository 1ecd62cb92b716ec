"""A picture as SVG, with a title, a description and tooltips.

It has no ids and no style sheet, so any number of pictures can share one web page.
"""

from collections.abc import Iterable, Iterator
from html import escape

from gatesim.diagrams.render.geometry import is_straight, length_text, segments
from gatesim.diagrams.render.lettering import FONTS, runs_width
from gatesim.diagrams.render.marks import BASELINE, Mark, MarkGroup, Path, Picture, Shape, Text
from gatesim.diagrams.render.mathematics import SCRIPT_SCALE, Math, TextRun
from gatesim.diagrams.render.themes import Stroke

_SUBSCRIPT_DROP, _SUPERSCRIPT_DROP = 0.22, -0.4  # Ems.
_SNUG = 0.8  # Estimated widths err on the wide side.


def svg_text(picture: Picture) -> str:
    origin = picture.bounds.corners[0]
    width, height = length_text(picture.bounds.width), length_text(picture.bounds.height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt"'
            f' viewBox="0 0 {width} {height}" role="img" text-anchor="middle"'
            ' stroke-linecap="round" stroke-linejoin="round"'
            f' font-family="{", ".join(FONTS)}, sans-serif">',
            f"<title>{escape(picture.title, quote=False)}</title>",
            f"<desc>{escape(picture.description, quote=False)}</desc>",
            f'<rect width="{width}" height="{height}" fill="{picture.paper}"/>',
            *(_group(group, origin) for group in picture.groups),
            "</svg>\n",
        ]
    )


def _group(group: MarkGroup, origin: complex) -> str:
    about = "".join(f' data-{key}="{escape(name)}"' for key, name in group.about.items() if name)
    title = escape(group.tooltip, quote=False)
    return (
        f'<g class="{group.kind}"{about}><title>{title}</title>{svg_marks(group.marks, origin)}</g>'
    )


def svg_marks(marks: Iterable[Mark], origin: complex) -> str:
    return "".join(_mark(mark, origin) for mark in marks)


def _mark(mark: Mark, origin: complex) -> str:
    if isinstance(mark, Path):
        return _path(mark, origin)
    return _shape(mark, origin) if isinstance(mark, Shape) else _text(mark, origin)


def _shape(shape: Shape, origin: complex) -> str:
    rect, stroke = shape.rect, _stroke(shape.stroke) if shape.stroke else ""
    return (
        f"<rect{_class(shape.role)} {_position(rect.corners[0] - origin)}"
        f' width="{length_text(rect.width)}" height="{length_text(rect.height)}"'
        f' rx="{length_text(rect.radius)}" fill="{shape.fill or "none"}"{stroke}/>'
    )


def _path(path: Path, origin: complex) -> str:
    course = f"M{_points(path.curve[:1], origin)}" + "".join(
        f"L{_points(part[3:], origin)}" if is_straight(part) else f"C{_points(part[1:], origin)}"
        for part in segments(path.curve)
    )
    opacity = f' opacity="{path.opacity}"' if path.opacity < 1 else ""
    paint = f'fill="{path.fill or "none"}"{_stroke(path.stroke)}{opacity}'
    line = f'<path{_class(path.role)} d="{course}" {paint}/>'
    if not path.arrow:
        return line
    corners = _points(path.arrow, origin)
    return f'{line}<polygon points="{corners}" fill="{path.stroke.colour}"{opacity}/>'


def _text(text: Text, origin: complex) -> str:
    anchor = f' text-anchor="{text.anchor}"' if text.anchor != "middle" else ""
    position = _position(text.at + BASELINE * text.size * 1j - origin)
    return (
        f'<text{_class(text.role)} {position}{anchor} font-size="{text.size:g}"'
        f' fill="{text.colour}">{_words(text.text, text.size)}</text>'
    )


def _words(words: str, size: float) -> str:
    return "".join(_spans(words, size)) if isinstance(words, Math) else escape(words, quote=False)


def _spans(math: Math, size: float) -> Iterator[str]:
    """Scripts are placed by `dx` and `dy`, since not every viewer has `baseline-shift`."""
    small, level = SCRIPT_SCALE * size, 0.0
    for base, below, above in math.terms:
        yield _span(base, size, -level * 1j)
        level, back = 0.0, 0.0
        scripts = [(below, _SUBSCRIPT_DROP * size), (above, _SUPERSCRIPT_DROP * size)]
        for runs, drop in sorted(scripts, key=lambda script: runs_width(script[0], small)):
            if runs:  # The wider comes last, and starts where the other did.
                yield _span(runs, small, complex(-back, drop - level))
                level, back = drop, _SNUG * runs_width(runs, small)


def _span(runs: Iterable[TextRun], size: float, shift: complex) -> str:
    place = f'dx="{length_text(shift.real)}" dy="{length_text(shift.imag)}"'
    return f'<tspan {place} font-size="{length_text(size)}">{"".join(map(_run, runs))}</tspan>'


def _run(run: TextRun) -> str:
    style = ' font-style="italic"' * run.italic + ' text-decoration="overline"' * run.overlined
    return f"<tspan{style}>{escape(run.text)}</tspan>"


def _class(role: str) -> str:
    return f' class="{role}"' if role else ""


def _stroke(stroke: Stroke) -> str:
    dashes = ' stroke-dasharray="6 3" stroke-linecap="butt"' if stroke.dashed else ""
    return f' stroke="{stroke.colour}" stroke-width="{stroke.width}"{dashes}'


def _position(point: complex) -> str:
    return f'x="{length_text(point.real)}" y="{length_text(point.imag)}"'


def _points(points: Iterable[complex], origin: complex) -> str:
    return " ".join(
        f"{length_text((p - origin).real)},{length_text((p - origin).imag)}" for p in points
    )
