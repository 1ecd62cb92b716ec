"""A figure as DOT, for people to keep, edit and give to any Graphviz."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise, zip_longest
from typing import cast

import graphviz

from gatesim.diagrams.figure import GATE_NAMES, Edge, End, Figure, FigureNode
from gatesim.diagrams.painting import BUS_WIDTH
from gatesim.diagrams.render.lettering import FONTS
from gatesim.diagrams.render.mathematics import Math, html_table
from gatesim.diagrams.render.themes import Stroke, Theme, weight_stroke

Attributes = dict[str, str]

_FONT_SIZE = 13
_LONGEST_TEXT = 1000  # Graphviz refuses a string of 16,384 bytes, and `&` takes five.


def dot_source(figure: Figure, theme: Theme) -> str:
    font = {"fontname": FONTS[0], "fontcolor": theme.ink}
    graph = graphviz.Digraph(
        "circuit",
        graph_attr={
            **font,
            "rankdir": "LR",
            "ranksep": "0.6",
            "newrank": "true",
            "bgcolor": theme.paper,
            "tooltip": _tooltip(figure.title),
        },
        node_attr={**font, "fontsize": str(_FONT_SIZE), "style": "filled", "color": theme.ink},
        edge_attr={**font, "fontsize": "11", "arrowsize": "0.6"},
    )
    _add_nodes(graph, figure, theme)
    largest = figure.largest_weight()
    for edge in figure.edges:
        stroke = weight_stroke(edge.weight, largest, theme, bool(edge.label))
        ends = _end(edge.tail, "out", "e"), _end(edge.head, "in", "w")
        graph.edge(*ends, **_edge_attributes(edge, stroke, theme))
    return str(graph.source)


def literal(text: str) -> str:
    """Text in which DOT finds no escape, entity or HTML. A new line stays one."""
    escaped = graphviz.escape(text).replace("&", "&amp;").replace("\n", "\\n")
    return cast(str, graphviz.nohtml(escaped))


def _tooltip(text: str) -> str:
    """Graphviz undoes the backslashes of a tooltip twice."""
    return literal(_cut(text).replace("\\", "\\\\"))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _add_nodes(graph: graphviz.Digraph, figure: Figure, theme: Theme) -> None:
    """Add the nodes, each in its cluster, and keep the figure's columns together and in order."""
    subgraphs: dict[str | None, graphviz.Digraph] = {None: graph}
    frame = {"style": "rounded", "color": theme.faint, "labeljust": "l", "fontsize": "11"}
    for cluster in figure.clusters:
        attributes = {**frame, "label": literal(_cut(cluster.label))}
        subgraphs[cluster.id] = graphviz.Digraph(cluster.id, graph_attr=attributes)
    for node in figure.nodes.values():
        subgraphs[node.cluster].node(node.id, **_node_attributes(node, figure, theme))
    _add_column(graph, figure.first, "min")
    _add_column(graph, figure.last, "sink")
    last = set(figure.last)
    for layer in figure.layers:
        if last.isdisjoint(layer):
            _add_column(subgraphs[figure.nodes[layer[-1]].cluster], layer, "same")
    for cluster in reversed(figure.clusters):
        subgraphs[cluster.parent].subgraph(subgraphs[cluster.id])


def _add_column(graph: graphviz.Digraph, names: Sequence[str], rank: str) -> None:
    column = graphviz.Digraph(graph_attr={"rank": rank})
    for name in names:
        column.node(name)
    # dot keeps the ends of an edge within a rank in order.
    for upper, lower in pairwise(names):
        column.edge(upper, lower, style="invis")
    graph.subgraph(column)


def _node_attributes(node: FigureNode, figure: Figure, theme: Theme) -> Attributes:
    gate = GATE_NAMES.get((node.symbol, node.inverted), "") if figure.names_gates else ""
    heading = "⋮" if node.kind == "ellipsis" else gate
    lines = list(filter(None, [heading, *(line.text for line in node.lines), node.caption]))
    common = {"label": _label(lines), "tooltip": _tooltip(node.tooltip), "fillcolor": theme.paper}
    size = {"width": "0.4", "height": "0.4"}
    own = {
        "input": {"shape": "box", "style": "filled,rounded", **size},
        "output": {"shape": "plaintext", **size},
        "neuron": {
            "shape": "doublecircle" if node.ringed else "circle",
            "fillcolor": theme.neuron,
            "margin": "0.02",
        },
        "bias": {
            "shape": "circle",
            "width": "0.22",
            "fixedsize": "true",
            "fontsize": "10",
            "color": theme.faint,
            "fillcolor": theme.panel,
            "fontcolor": theme.quiet,
        },
        "gate": {"shape": "box", "fillcolor": theme.neuron},
        "constant": {"shape": "plain", "fontsize": "10"},
        "ellipsis": {"shape": "plain"},
        "box": {"shape": "box", "margin": "0", "fillcolor": theme.neuron},
    }[node.kind]
    if node.kind == "box":
        own["label"] = _box_label(node)
    lit = {"fillcolor": theme.lit, "fontcolor": theme.lit_ink} if node.lit else {}
    return common | own | lit


def _label(lines: Sequence[str]) -> str:
    if not any(isinstance(line, Math) for line in lines):
        return literal("\n".join(lines))
    cells = (
        html_table(line, _FONT_SIZE) if isinstance(line, Math) else _html(line) for line in lines
    )
    rows = "".join(f"<TR><TD>{cell}</TD></TR>" for cell in cells)
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0">{rows}</TABLE>>'


def _box_label(node: FigureNode) -> str:
    heading = "<BR/>".join(_html(line.text) for line in node.lines)
    rows = [f'<TD COLSPAN="2">{heading}</TD>']
    for place, ports in enumerate(zip_longest(node.inputs, node.outputs)):
        left, right = (_html(port.text) if port else "" for port in ports)
        rows.append(
            f'<TD PORT="in{place}" ALIGN="LEFT">{left}</TD>'
            f'<TD PORT="out{place}" ALIGN="RIGHT">{right}</TD>'
        )
    cells = "".join(f"<TR>{row}</TR>" for row in rows)
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="4">{cells}</TABLE>>'


def _html(text: str) -> str:
    return escape(_cut(text)).replace("\\", "\\\\")


def _end(end: End, side: str, compass: str) -> str:
    return end.node if end.port is None else f"{end.node}:{side}{end.port}:{compass}"


def _edge_attributes(edge: Edge, stroke: Stroke, theme: Theme) -> Attributes:
    colour = theme.faint if edge.idle else stroke.colour
    attributes = {"color": colour, "penwidth": str(stroke.width), "tooltip": _tooltip(edge.tooltip)}
    if edge.label:
        attributes |= {"label": edge.label, "fontcolor": stroke.colour}
    if edge.bus:
        attributes |= {"label": str(len(edge.bus)), "penwidth": str(BUS_WIDTH)}
    if edge.inverted:
        attributes["arrowhead"] = "odot"
    if stroke.dashed:
        attributes["style"] = "dashed"
    return attributes
