"""Colours, and how a weight's sign and size show in its line."""

from typing import NamedTuple

from gatesim.model.numbers import Number


class Theme(NamedTuple):
    paper: str
    ink: str
    quiet: str
    """Second lines of text, and wires with no weight."""
    faint: str
    """The outlines of bias nodes and clusters."""
    neuron: str
    panel: str
    """The fill of bias nodes and boxes."""
    positive: str
    negative: str
    lit: str
    lit_ink: str

    @property
    def monochrome(self) -> bool:
        return self.positive == self.negative


_BLACK, _WHITE = "#000000", "#ffffff"

# Blue and vermilion are from Okabe and Ito's palette for colour-blind readers, adjusted so that
# small text has a contrast of at least 4.5 with the paper.
THEMES = {
    "light": Theme(
        paper=_WHITE,
        ink="#1c2430",
        quiet="#59636f",
        faint="#a3abb5",
        neuron="#f3f6fa",
        panel="#ececec",
        positive="#0072b2",
        negative="#c44e00",
        lit="#ffe28a",
        lit_ink="#1c2430",
    ),
    "dark": Theme(
        paper="#14181f",
        ink="#e9edf2",
        quiet="#a6b0bc",
        faint="#66707d",
        neuron="#202732",
        panel="#2e3238",
        positive="#56b4e9",
        negative="#f59449",
        lit="#f2cf63",
        lit_ink="#14181f",
    ),
    "print": Theme(_WHITE, _BLACK, _BLACK, _BLACK, _WHITE, _WHITE, _BLACK, _BLACK, _BLACK, _WHITE),
}

THINNEST, THICKEST, PLAIN = 0.6, 2.4, 1.1


class Stroke(NamedTuple):
    colour: str
    width: float = PLAIN
    dashed: bool = False


def weight_stroke(
    weight: Number | None, largest: Number, theme: Theme, labelled: bool = False
) -> Stroke:
    """Width shows the size. Colour shows the sign, or dashes if neither colour nor a label does."""
    if weight is None:
        return Stroke(theme.quiet)
    if weight == 0:
        return Stroke(theme.quiet, THINNEST)
    width = THINNEST + (THICKEST - THINNEST) * abs(float(weight / largest))
    colour = theme.positive if weight > 0 else theme.negative
    return Stroke(colour, round(width, 2), theme.monochrome and weight < 0 and not labelled)
