"""A picture as the bytes of a file, in any format."""

from gatesim.diagrams.render.marks import Picture
from gatesim.diagrams.render.svg import svg_text
from gatesim.formats.signature import signed


def picture_bytes(picture: Picture, format: str, dpi: float | None = None) -> bytes:
    """`format` is svg, png, pdf or latex. `dpi` is for PNG."""
    if format == "svg":
        data = svg_text(picture).encode()
    elif format == "latex":
        from gatesim.diagrams.render.tikz import tikz_text

        data = tikz_text(picture).encode()
    else:
        from gatesim.diagrams.render.png_pdf import pdf_bytes, png_bytes

        data = png_bytes(picture, dpi) if format == "png" else pdf_bytes(picture)
    return signed(data, format)
