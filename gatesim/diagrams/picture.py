"""From a circuit to a picture, in either style: compose a figure, lay it out, and paint it."""

from gatesim.diagrams.composition import Composer
from gatesim.diagrams.figure import Figure
from gatesim.diagrams.network.composition import NetworkComposer
from gatesim.diagrams.network.painting import network_groups
from gatesim.diagrams.painting import bounds
from gatesim.diagrams.render.marks import MarkGroup, Picture
from gatesim.diagrams.render.themes import Theme
from gatesim.diagrams.schematic.composition import SchematicComposer
from gatesim.diagrams.schematic.painting import schematic_groups
from gatesim.diagrams.schematic.wiring import lay_out
from gatesim.diagrams.wording import Options
from gatesim.model.circuit import Circuit

_MARGIN = 10


def composer(circuit: Circuit, options: Options) -> Composer:
    return (SchematicComposer if options.style == "gates" else NetworkComposer)(circuit, options)


def compose(circuit: Circuit, options: Options) -> Figure:
    return composer(circuit, options).compose()


def paint(figure: Figure, theme: Theme) -> Picture:
    if figure.schematic:
        return framed(figure, schematic_groups(lay_out(figure), theme), theme)
    return framed(figure, network_groups(figure, theme), theme)


def framed(figure: Figure, groups: list[MarkGroup], theme: Theme) -> Picture:
    page = bounds(groups).grown(_MARGIN)
    return Picture(figure.title, figure.description, page, theme.paper, groups)


def picture_of(circuit: Circuit, options: Options, theme: Theme) -> Picture:
    return paint(compose(circuit, options), theme)
