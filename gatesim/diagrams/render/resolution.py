"""How fine a PNG is."""

import math
import warnings

from gatesim.model.errors import CircuitError, Note

USUAL_DPI = 200
_LONGEST_SIDE = 32_000  # Pixels. Cairo stops at 32,767.
_USUAL_PIXELS, _MOST_PIXELS = 16e6, 250e6  # Each takes four bytes while it is painted.


def png_dpi(width: float, height: float, wanted: float | None) -> float:
    """For a picture of this size in inches. By default, a large one gets fewer dots per inch."""

    def finest(pixels: float) -> int:
        by_side, by_area = _LONGEST_SIDE / max(width, height), math.sqrt(pixels / width / height)
        return max(1, int(min(by_side, by_area)))

    if wanted is None:
        dpi = min(USUAL_DPI, finest(_USUAL_PIXELS))
        if dpi < 72:
            message = f"so large a PNG is drawn at {dpi} dpi; SVG and PDF keep every detail"
            warnings.warn(Note(message), stacklevel=2)
        return dpi
    if not 1 <= wanted <= finest(_MOST_PIXELS):
        message = f"a PNG of this picture takes from 1 to {finest(_MOST_PIXELS)} dpi"
        raise CircuitError(message, fix="SVG and PDF have no such limit.")
    return wanted
