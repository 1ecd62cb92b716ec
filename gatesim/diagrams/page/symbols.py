"""Every symbol that an edit could turn a gate into, drawn ahead of time to fit the gate's slot."""

from dataclasses import replace
from typing import get_args

from gatesim.diagrams.figure import FigureNode, Line, Port, Symbol
from gatesim.diagrams.render.geometry import Rect
from gatesim.diagrams.render.svg import svg_marks
from gatesim.diagrams.render.themes import Stroke, Theme
from gatesim.diagrams.schematic.symbols import WIRE_WIDTH, gate_marks, pin_drops
from gatesim.diagrams.schematic.wiring import Schematic


class SymbolSets:
    """Gates whose slots and pins are alike share a set, which has the SVG of each symbol."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._numbers: dict[tuple[Rect, tuple[int, ...]], int] = {}
        self.data: list[dict[str, str]] = []

    def gates_of(self, schematic: Schematic, origin: complex) -> list[dict[str, object]]:
        """What the page needs to know of each gate, in the order in which they are drawn."""
        gates: list[dict[str, object]] = []
        for node in schematic.figure.nodes.values():
            if node.kind == "gate":
                slot = schematic.places.shapes[node.id]
                centre = slot.centre - origin
                gates.append(
                    {
                        "neurons": [node.signal, *node.merged],
                        "pins": [pin.signal for pin in node.inputs],
                        "symbol": node.symbol,
                        "centre": [round(centre.real, 1), round(centre.imag, 1)],
                        "set": self._set_number(node, slot._replace(centre=0)),
                    }
                )
        return gates

    def _set_number(self, node: FigureNode, slot: Rect) -> int:
        drops = pin_drops(node)
        if (slot, drops) not in self._numbers:
            self._numbers[slot, drops] = len(self.data)
            self.data.append({s: self._svg(node, s, slot, drops) for s in get_args(Symbol)})
        return self._numbers[slot, drops]

    def _svg(self, node: FigureNode, symbol: Symbol, slot: Rect, drops: tuple[int, ...]) -> str:
        """The plain symbol, then a bubble to lay over each input and over the output."""
        leads = [Stroke(self._theme.ink, WIRE_WIDTH)] * (len(drops) + 1)
        plain, inverted = (
            replace(
                node,
                symbol=symbol,
                lines=(Line("Σ", "rule"),),
                inputs=(Port("", None, bubble),) * len(drops),
                inverted=bubble,
            )
            for bubble in (False, True)
        )
        marks = list(gate_marks(plain, slot, self._theme, leads, drops))
        overlays = gate_marks(inverted, slot, self._theme, leads, drops)
        return svg_marks([*marks, *(mark for mark in overlays if mark.role == "bubble")], 0)
