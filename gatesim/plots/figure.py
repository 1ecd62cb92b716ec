"""A matplotlib figure that is saved whole, the same way each time, and shows in a notebook."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from gatesim.diagrams.render.resolution import USUAL_DPI, png_dpi
from gatesim.formats.files import FilePath, write_file
from gatesim.formats.signature import signed
from gatesim.formats.suffixes import format_of
from gatesim.model.errors import CircuitError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "png", "pdf")
TRAINING_FORMATS = (*FORMATS, "gif")


class Palette(NamedTuple):
    """The colours of a theme."""

    paper: str
    ink: str
    quiet: str
    classes: Sequence[str]
    """For the points of each class in turn, and for curves."""
    scale: Sequence[str]
    """From low numbers to high ones. A line of ink shows well on all of it."""
    regions: Sequence[str] = ()
    """For each class's region. By default, a tint of its points."""

    def of_class(self, number: int) -> str:
        return self.classes[number % len(self.classes)]

    def of_region(self, number: int) -> str:
        from matplotlib.colors import to_hex, to_rgba_array

        if self.regions:
            return self.regions[number % len(self.regions)]
        paper, colour = to_rgba_array([self.paper, self.of_class(number)])
        return to_hex(paper + _TINT * (colour - paper))


_TINT = 0.24
# Okabe and Ito's palette and three of Paul Tol's, all made for colour-blind readers.
_ON_WHITE = "#0072B2 #E69F00 #009E73 #CC79A7 #56B4E9 #D55E00 #999933 #332288 #882255 #777777"
_ON_BLACK = "#56B4E9 #E69F00 #009E73 #CC79A7 #F0E442 #D55E00 #999933 #88CCEE #AA4499 #BBBBBB"
_GREYS = ("#ffffff", "#d4d4d4", "#eeeeee", "#b8b8b8")
PALETTES = {
    "light": Palette(
        "#ffffff", "#222222", "#777777", _ON_WHITE.split(), ("#fdfbe4", "#a5dcb8", "#3f9fd0")
    ),
    "dark": Palette(
        "#14181f", "#e9edf2", "#8a94a0", _ON_BLACK.split(), ("#1b2038", "#1d5a70", "#2f9160")
    ),
    "print": Palette(
        "#ffffff", "#000000", "#000000", ("#ffffff", "#000000"), ("#ffffff", "#999999"), _GREYS
    ),
}

_STYLE: dict[Any, Any] = {
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "legend.frameon": False,
    "lines.solid_capstyle": "round",
    "pdf.fonttype": 42,
    "svg.hashsalt": "gatesim",  # Ids are random without it.
    "text.parse_math": False,  # A name may hold dollar signs.
}
_COLOURED = {
    "paper": ("axes.facecolor", "figure.facecolor"),
    "ink": ("axes.labelcolor", "text.color", "xtick.labelcolor", "ytick.labelcolor"),
    "quiet": ("axes.edgecolor", "grid.color", "xtick.color", "ytick.color"),
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_FRAME_MILLISECONDS, _PAUSE_MILLISECONDS = 200, 2000


@contextmanager
def styled(palette: Palette) -> Iterator[None]:
    """Our own style, whatever the user's matplotlibrc says. Text takes it as it is made."""
    import matplotlib.style

    colours = {key: getattr(palette, name) for name, keys in _COLOURED.items() for key in keys}
    with matplotlib.style.context(["default", _STYLE | colours]):
        yield


def settle(figure: Figure) -> None:
    """Lay the figure out for good. Otherwise it shifts a little each time that it is drawn."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")


@dataclass(frozen=True, eq=False)
class Plot:
    """`figure` is yours to adjust before saving."""

    figure: Figure
    palette: Palette
    frames: Callable[[], Iterable[None]] | None = None
    """For a plot that moves: redraws the figure at each moment in turn, and ends where it began."""

    def save(self, path: FilePath, *, dpi: float | None = None) -> None:
        """Write an .svg, .png or .pdf file, or for training a .gif. `dpi` is for PNG."""
        write_file(path, self.render(format_of(path, TRAINING_FORMATS), dpi=dpi))

    def render(self, format: str = "svg", *, dpi: float | None = None) -> bytes:
        width, height = self.figure.get_size_inches()
        dpi = png_dpi(width, height, dpi) if format == "png" else USUAL_DPI
        stream = io.BytesIO()
        with styled(self.palette):
            if format == "gif" and self.frames:
                self._write_gif(stream, self.frames())
            elif format in FORMATS:
                self.figure.savefig(stream, format=format, dpi=dpi, metadata=_UNDATED[format])
            else:
                fix = f"Choose from {', '.join(FORMATS)}. A gif is for training on two inputs."
                raise CircuitError(f"cannot render this plot as `{format}`", fix=fix)
        return signed(stream.getvalue(), format)

    def _write_gif(self, stream: io.BytesIO, frames: Iterable[None]) -> None:
        from PIL import Image

        images = []
        for _ in frames:
            pixels = io.BytesIO()
            self.figure.savefig(pixels, format="tiff", dpi=100)
            images.append(Image.open(pixels).convert("RGB").quantize())
        first, *rest = images
        times = [_FRAME_MILLISECONDS] * len(rest) + [_PAUSE_MILLISECONDS]
        first.save(stream, "gif", save_all=True, append_images=rest, duration=times, loop=0)

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()
