"""The page's pictures: a sheet for the circuit, and one for each sub-circuit in a box."""

from dataclasses import replace
from fractions import Fraction

from gatesim.diagrams import STYLES
from gatesim.diagrams.composition import Composer
from gatesim.diagrams.figure import Figure
from gatesim.diagrams.page.symbols import SymbolSets
from gatesim.diagrams.picture import composer, framed, paint
from gatesim.diagrams.render.svg import svg_text
from gatesim.diagrams.render.themes import Theme
from gatesim.diagrams.schematic.painting import schematic_groups
from gatesim.diagrams.schematic.wiring import lay_out
from gatesim.diagrams.wording import Options
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import THRESHOLD_ACTIVATIONS
from gatesim.model.numbers import Number

_WIDEST_VALUES: dict[str, Number] = {"bit": 1, "bipolar": -1, "real": Fraction(-1, 8)}


class Sheets:
    """`data` has each sheet's boxes, and its drawing in each style. The circuit's comes first."""

    def __init__(self, circuit: Circuit, options: Options, theme: Theme) -> None:
        self._options, self._theme = options, theme
        self.pictures: list[str] = []
        self.symbols = SymbolSets(theme)
        self.styles = [options.style]
        # The other style would show what is hidden, and with no threshold there is no gate.
        if not options.hide and set(circuit.kinds.values()) & set(THRESHOLD_ACTIVATIONS):
            self.styles += [s for s in STYLES if s != options.style and self._fits(circuit, s)]
        self._circuits = [circuit]
        self._numbers: dict[tuple[str, Circuit], int | None] = {}
        self.data = [self._sheet(each) for each in self._circuits]  # Boxes make the list grow.

    def _composer(self, circuit: Circuit, style: str) -> Composer:
        """Its figure has room for values, which the page will fill in."""
        row = {name: _WIDEST_VALUES[circuit.kinds[name]] for name in circuit.inputs}
        return composer(circuit, replace(self._options, style=style, row=row))

    def _fits(self, circuit: Circuit, style: str) -> bool:
        return self._composer(circuit, style).edge_count() <= limits.DRAWN_EDGES

    def _sheet(self, circuit: Circuit) -> dict[str, object]:
        composers = {style: self._composer(circuit, style) for style in self.styles}
        drawings = {style: self._drawing(_unlit(c.compose())) for style, c in composers.items()}
        first = composers[self._options.style]
        boxes = [
            {
                "name": box.name,
                "title": first.words.box_title(box) or "box",
                "inputs": list(box.inputs.items()),
                "sheet": number,
            }
            for box in {box.name: box for box in first.boxes.values()}.values()
            if (number := self._sheet_number(box.use, box.circuit))
        ]
        return {"boxes": boxes, "drawings": drawings}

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
