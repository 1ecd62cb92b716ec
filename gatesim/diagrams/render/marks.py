"""A finished picture as plain shapes and text, which every format paints alike."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from gatesim.diagrams.render.geometry import Curve, Rect
from gatesim.diagrams.render.lettering import text_width
from gatesim.diagrams.render.themes import Stroke

BASELINE = 0.35
"""How far a text's base line is below its middle, in ems."""


class Shape(NamedTuple):
    rect: Rect
    fill: str | None
    stroke: Stroke | None = None
    role: str = ""


class Path(NamedTuple):
    curve: Curve
    stroke: Stroke
    arrow: Sequence[complex] = ()
    """The corners of the arrowhead."""
    opacity: float = 1
    fill: str | None = None
    """For a closed curve."""
    role: str = ""


class Text(NamedTuple):
    at: complex
    """Its y is halfway up the text."""
    text: str
    size: float
    colour: str
    role: str = ""
    anchor: Literal["start", "middle", "end"] = "middle"

    @property
    def rect(self) -> Rect:
        width = text_width(self.text, self.size)
        shift = {"start": width / 2, "middle": 0, "end": -width / 2}[self.anchor]
        return Rect(self.at + shift, width, self.size)


Mark = Shape | Path | Text


class MarkGroup(NamedTuple):
    """The marks of one node, edge, label, cluster or legend."""

    kind: str
    marks: Sequence[Mark]
    tooltip: str = ""
    about: Mapping[str, str | None] = {}
    """The signal and the neuron that it shows, for programs that read the SVG."""


class Picture(NamedTuple):
    title: str
    description: str
    bounds: Rect
    paper: str
    groups: Sequence[MarkGroup]
    """From the back to the front."""
