"""A schematic as marks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gatesim.diagrams.figure import Edge, End, FigureNode
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.painting import BUS_WIDTH, about, bus_marks, frame_groups, node_group
from gatesim.diagrams.render.geometry import Rect, polyline
from gatesim.diagrams.render.marks import Mark, MarkGroup, Path, Shape, Text
from gatesim.diagrams.render.themes import Stroke, Theme
from gatesim.diagrams.schematic.symbols import WIRE_WIDTH, gate_marks, pin_drops
from gatesim.diagrams.schematic.wiring import Schematic, Wire

_LIT_WIDTH = 2.0


def schematic_groups(schematic: Schematic, theme: Theme) -> list[MarkGroup]:
    figure, places, wires = schematic
    leaving: defaultdict[End, list[Edge]] = defaultdict(list)
    for edge in figure.edges:
        leaving[edge.tail].append(edge)
    groups = frame_groups(figure, places.frames, theme)
    groups += [_wire_group(leaving[tail], wire, theme) for tail, wire in wires.items()]
    arriving = {edge.head: _stroke(edge, theme) for edge in figure.edges}
    for name, node in figure.nodes.items():
        if node.kind != "gate":
            groups.append(node_group(node, places.shapes[name], theme, plain_ports=True))
            continue
        leads = [arriving[End(name, place)] for place in range(len(node.inputs))]
        out = leaving[End(name)]
        leads.append(_stroke(out[0], theme) if out else Stroke(theme.ink, WIRE_WIDTH))
        marks = list(_gate_marks(node, places.shapes[name], theme, leads))
        groups.append(MarkGroup("node gate", marks, node.tooltip, about(node.signal)))
    return groups


def _stroke(edge: Edge, theme: Theme) -> Stroke:
    if edge.bus:
        return Stroke(theme.ink, BUS_WIDTH)
    if edge.lit:
        return Stroke(theme.positive, _LIT_WIDTH)
    return Stroke(theme.faint if edge.idle else theme.ink, WIRE_WIDTH)


def _wire_group(edges: Sequence[Edge], wire: Wire, theme: Theme) -> MarkGroup:
    edge, stroke = edges[0], _stroke(edges[0], theme)
    role = "bus" if edge.bus else "wire"
    marks: list[Mark] = [Path(polyline(line), stroke, role=role) for line in wire.lines]
    size = 3.4 + 1.2 * stroke.width
    marks += [
        Shape(Rect(at, size, size, size / 2), stroke.colour, None, "dot") for at in wire.junctions
    ]
    if edge.bus:
        marks += bus_marks(wire.lines[0][0], len(edge.bus), stroke.colour)
    tooltip = "\n".join(dict.fromkeys(edge.tooltip for edge in edges))
    return MarkGroup(f"edge {role}", marks, tooltip, about(edge.signal, edge.bus))


def _gate_marks(node: FigureNode, slot: Rect, theme: Theme, leads: list[Stroke]) -> Iterator[Mark]:
    yield from gate_marks(node, slot, theme, leads, pin_drops(node))
    if node.caption:
        at = slot.centre + complex(slot.width / 2 - 2, -8.5)
        yield Text(at, node.caption, sizes.DETAIL_SIZE, theme.quiet, "name", "start")
