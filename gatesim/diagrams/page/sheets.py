"""The page's pictures: a sheet for the circuit, and one for each sub-circuit in a box."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from gatesim.diagrams import STYLES
from gatesim.diagrams.composition import Composer, instances
from gatesim.diagrams.figure import Figure
from gatesim.diagrams.page.symbols import SymbolSets
from gatesim.diagrams.picture import composer, framed, paint
from gatesim.diagrams.render.svg import svg_text
from gatesim.diagrams.render.themes import Theme
from gatesim.diagrams.schematic.painting import schematic_groups
from gatesim.diagrams.schematic.wiring import lay_out
from gatesim.diagrams.wording import Options, Wording
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import THRESHOLD_ACTIVATIONS
from gatesim.model.numbers import Number

_WIDEST_VALUES: dict[str, Number] = {"bit": 1, "bipolar": -1, "real": Fraction(-1, 8)}
"""For each kind of input, a value whose text is as wide as the page will usually need."""


class View(NamedTuple):
    """One picture: a style, and the names of the boxes that lead to it, from the outermost."""

    style: str = ""
    boxes: Sequence[str] = ()


class Sheets:
    """`data` has each sheet's boxes, and its drawing in each style. The circuit's comes first.

    Given a view, only that is drawn, or the nearest one that exists.
    """

    def __init__(self, circuit: Circuit, options: Options, theme: Theme, only: View | None) -> None:
        self._options, self._theme = replace(options, row=None), theme
        self.pictures: list[str] = []
        self.symbols = SymbolSets(theme)
        self.styles = [options.style]
        # The other style would show what is hidden, and with no threshold there is no gate.
        if not options.hide and set(circuit.kinds.values()) & set(THRESHOLD_ACTIVATIONS):
            self.styles += [s for s in STYLES if s != options.style and self._fits(circuit, s)]
        self._circuits = [circuit]
        self._numbers: dict[tuple[str, Circuit], int | None] = {}
        self.data: list[dict[str, Any]] = []
        for each in self._circuits:  # The list grows as boxes are found.
            self.data.append({"boxes": self._boxes(each), "drawings": {}})
        first, self.first_view = self._nearest(only or View())
        every = product(range(len(self.data)), self.styles)
        for number, style in [(first, self.first_view.style)] if only else every:
            figure = self._composer(self._circuits[number], style).compose()
            self.data[number]["drawings"][style] = self._drawing(_unlit(figure))

    def _nearest(self, view: View) -> tuple[int, View]:
        """A sheet's number, and the view of it."""
        number, path = 0, []
        for name in view.boxes:
            sheets = {box["name"]: box["sheet"] for box in self.data[number]["boxes"]}
            if name not in sheets:
                break
            number = sheets[name]
            path.append(name)
        return number, View(view.style if view.style in self.styles else self.styles[0], path)

    def _composer(self, circuit: Circuit, style: str) -> Composer:
        """Its figure has room for values, which the page will fill in."""
        row = {name: _WIDEST_VALUES[circuit.kinds[name]] for name in circuit.inputs}
        return composer(circuit, replace(self._options, style=style, row=row))

    def _fits(self, circuit: Circuit, style: str) -> bool:
        return self._composer(circuit, style).edge_count() <= limits.DRAWN_EDGES

    def _boxes(self, circuit: Circuit) -> list[dict[str, object]]:
        words = Wording(circuit, self._options, {})
        return [
            {
                "name": box.name,
                "title": words.box_title(box) or "box",
                "inputs": list(box.inputs.items()),
                "sheet": number,
            }
            for box in ([] if self._options.expand else instances(circuit))
            if (number := self._sheet_number(box.use, box.circuit))
        ]

    def _sheet_number(self, use: str, circuit: Circuit) -> int | None:
        """None for a sub-circuit that is too large to draw, whose box stays shut."""
        if (use, circuit) not in self._numbers:
            fits = all(self._fits(circuit, style) for style in self.styles)
            self._numbers[use, circuit] = len(self._circuits) if fits else None
            self._circuits += [circuit] * fits
        return self._numbers[use, circuit]

    def _drawing(self, figure: Figure) -> dict[str, object]:
        if figure.schematic:
            schematic = lay_out(figure)
            picture = framed(figure, schematic_groups(schematic, self._theme), self._theme)
            gates = self.symbols.gates_of(schematic, picture.bounds.corners[0])
        else:
            picture, gates = paint(figure, self._theme), []
        self.pictures.append(svg_text(picture))
        return {"picture": len(self.pictures) - 1, "gates": gates}


def _unlit(figure: Figure) -> Figure:
    figure.nodes = {name: replace(node, lit=False) for name, node in figure.nodes.items()}
    figure.edges = [replace(edge, idle=False, lit=False) for edge in figure.edges]
    return figure
