"""A picture as PNG or PDF, painted by Graphviz with every place already fixed."""

import struct
from collections.abc import Callable, Iterable, Iterator

import graphviz

from gatesim.diagrams.dot import literal
from gatesim.diagrams.render.fonts import font_environment, note_missing_letters
from gatesim.diagrams.render.geometry import outline
from gatesim.diagrams.render.graphviz_process import run_graphviz
from gatesim.diagrams.render.lettering import FONTS
from gatesim.diagrams.render.marks import Path, Picture, Shape, Text
from gatesim.diagrams.render.mathematics import Math, html_table
from gatesim.diagrams.render.resolution import png_dpi
from gatesim.diagrams.render.themes import Stroke
from gatesim.formats.signature import png_chunk

_PNG_HEADER_BYTES = 33

Flip = Callable[[complex], complex]


def pdf_bytes(picture: Picture) -> bytes:
    return _painted(picture, "pdf", 72)


def png_bytes(picture: Picture, dpi: float | None) -> bytes:
    dpi = png_dpi(picture.bounds.width / 72, picture.bounds.height / 72, dpi)
    image = _painted(picture, "png", dpi)
    # Graphviz does not record the resolution, which gives the picture its size in a document.
    per_metre = round(dpi / 0.0254)
    chunk = png_chunk(b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1))
    return image[:_PNG_HEADER_BYTES] + chunk + image[_PNG_HEADER_BYTES:]


def _painted(picture: Picture, format: str, dpi: float) -> bytes:
    marks = [mark for group in picture.groups for mark in group.marks]
    note_missing_letters("".join(mark.text for mark in marks if isinstance(mark, Text)))
    with font_environment() as environment:
        return run_graphviz(_fixed_dot(picture, dpi), "nop2", format, environment)


def _fixed_dot(picture: Picture, dpi: float) -> str:
    """Shapes and lines are the graph's background, in the xdot language; each text is a node."""
    bounds = picture.bounds
    origin = complex(bounds.corners[0].real, bounds.corners[1].imag)

    def flip(point: complex) -> complex:
        return (point - origin).conjugate()

    graph = graphviz.Graph(
        graph_attr={
            "dpi": str(dpi),
            "pad": "0",
            "margin": "0",
            "bgcolor": picture.paper,
            "notranslate": "true",
        },
        node_attr={"shape": "none", "margin": "0", "fixedsize": "true", "height": "0.01"},
    )
    graph.node_attr["fontname"] = ",".join(FONTS)
    for corner in map(flip, bounds.corners):  # Graphviz crops the page to what is on it.
        graph.node(str(len(graph.body)), "", pos=f"{corner.real},{corner.imag}", width="0.01")
    operations: list[str] = []
    for mark in (mark for group in picture.groups for mark in group.marks):
        if isinstance(mark, Text):
            _add_text(graph, mark, flip)
        else:
            operations += _path(mark, flip) if isinstance(mark, Path) else _shape(mark, flip)
    graph.attr(_background="\n".join(operations))
    return str(graph.source)


def _add_text(graph: graphviz.Graph, text: Text, flip: Flip) -> None:
    centre = flip(text.rect.centre)
    ending = {"start": "\\l", "middle": "", "end": "\\r"}[text.anchor]
    words = text.text
    graph.node(
        str(len(graph.body)),
        f"<{html_table(words, text.size)}>"
        if isinstance(words, Math)
        else graphviz.nohtml(literal(words) + ending),
        pos=f"{centre.real:.2f},{centre.imag:.2f}",
        width=f"{text.rect.width / 72:.3f}",
        fontsize=str(text.size),
        fontcolor=text.colour,
    )


def _shape(shape: Shape, flip: Flip) -> Iterator[str]:
    yield _pen(shape.stroke or Stroke("#00000000"))
    if shape.fill:
        yield _word("C", shape.fill)
    yield _points("b" if shape.fill else "B", outline(shape.rect), flip)


def _path(path: Path, flip: Flip) -> Iterator[str]:
    alpha = f"{round(255 * path.opacity):02x}"
    colour = path.stroke.colour + alpha
    yield _pen(path.stroke._replace(colour=colour))
    if path.fill:
        yield _word("C", path.fill + alpha)
    yield _points("b" if path.fill else "B", path.curve, flip)
    if path.arrow:
        yield from (_word("c", "#00000000"), _word("C", colour), _points("P", path.arrow, flip))


def _pen(stroke: Stroke) -> str:
    style = f"setlinewidth({stroke.width}),{'dashed' if stroke.dashed else 'solid'}"
    return f"{_word('S', style)} {_word('c', stroke.colour)}"


def _word(operation: str, text: str) -> str:
    return f"{operation} {len(text)} -{text}"


def _points(operation: str, points: Iterable[complex], flip: Flip) -> str:
    pairs = [f"{point.real:.2f} {point.imag:.2f}" for point in map(flip, points)]
    return f"{operation} {len(pairs)} {' '.join(pairs)}"
