"""A matplotlib figure that is saved whole, the same way each time, and shows in a notebook."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from gatesim.formats.files import FilePath, write_file
from gatesim.formats.signature import signed
from gatesim.formats.suffixes import format_of
from gatesim.model.errors import CircuitError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "png", "pdf")
TRAINING_FORMATS = (*FORMATS, "gif")

INK, FAINT_INK = "#222222", "#777777"
# Okabe and Ito's palette and three of Paul Tol's, all made for colour-blind readers.
COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9"),
    *("#D55E00", "#999933", "#332288", "#882255", "#777777"),
)

_STYLE: dict[Any, Any] = {
    "axes.edgecolor": FAINT_INK,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "legend.frameon": False,
    "lines.solid_capstyle": "round",
    "pdf.fonttype": 42,
    "svg.hashsalt": "gatesim",  # Ids are random without it.
    "text.parse_math": False,  # A name may hold dollar signs.
    "xtick.color": FAINT_INK,
    "xtick.labelcolor": INK,
    "ytick.color": FAINT_INK,
    "ytick.labelcolor": INK,
}
_UNDATED: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_FRAME_MILLISECONDS, _PAUSE_MILLISECONDS = 200, 2000


@contextmanager
def styled() -> Iterator[None]:
    """Our own style, whatever the user's matplotlibrc says. Text takes it as it is made."""
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE]):
        yield


def settle(figure: Figure) -> None:
    """Lay the figure out for good. Otherwise it shifts a little each time that it is drawn."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")


@dataclass(frozen=True, eq=False)
class Plot:
    """`figure` is yours to adjust before saving."""

    figure: Figure
    frames: Callable[[], Iterable[None]] | None = None
    """For a plot that moves: redraws the figure at each moment in turn, and ends where it began."""

    def save(self, path: FilePath) -> None:
        """Write an .svg, .png or .pdf file; or, for a plot of training, a .gif."""
        write_file(path, self.render(format_of(path, TRAINING_FORMATS)))

    def render(self, format: str) -> bytes:
        stream = io.BytesIO()
        with styled():
            if format == "gif" and self.frames:
                self._write_gif(stream, self.frames())
            elif format in FORMATS:
                self.figure.savefig(stream, format=format, dpi=200, metadata=_UNDATED[format])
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
