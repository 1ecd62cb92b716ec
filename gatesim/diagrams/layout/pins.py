"""Putting the pins of gates and the outputs of boxes in the order that crosses least."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations

from gatesim.diagrams.figure import End, Figure, Port
from gatesim.diagrams.layout.layering import Layering, Link, links


def upside_down_boxes(figure: Figure, layering: Layering, order: Sequence[str]) -> set[str]:
    """The boxes whose output wires mostly cross each other. Boxes of one kind go together."""
    ranks = {name: rank for rank, name in enumerate(order)}
    leaving: defaultdict[str, list[Link]] = defaultdict(list)
    for link in (link for channel in links(figure, layering) for link in channel):
        if link.tail.port is not None:
            leaving[link.tail.node].append(link)

    def balance(wires: list[Link]) -> int:
        """The pairs that do not cross, less those that do."""
        ends = {link.tail.port: (ranks[link.head.node], link.head.port or 0) for link in wires}
        targets = [ends[port] for port in sorted(ends, key=lambda port: port or 0)]
        return sum((a < b) - (a > b) for a, b in combinations(targets, 2))

    alike: defaultdict[object, list[str]] = defaultdict(list)
    for name, node in figure.nodes.items():
        if node.kind == "box":
            alike[node.lines[-1:], len(node.outputs)].append(name)
    turned = (boxes for boxes in alike.values() if sum(balance(leaving[box]) for box in boxes) < 0)
    return {box for boxes in turned for box in boxes}


def with_outputs_reversed(figure: Figure, boxes: Collection[str]) -> Figure:
    nodes = dict(figure.nodes)
    for name in boxes:
        nodes[name] = replace(nodes[name], outputs=nodes[name].outputs[::-1])
    edges = list(figure.edges)
    for index, edge in enumerate(edges):
        name, port = edge.tail
        if name in boxes and port is not None:
            edges[index] = replace(edge, tail=End(name, len(nodes[name].outputs) - 1 - port))
    return replace(figure, nodes=nodes, edges=edges)


def with_pins(
    figure: Figure, layering: Layering, order: Sequence[str], names: Collection[str]
) -> Figure:
    """The figure with a pin on these gates or neurons for each edge, in the order of arrival.

    Any order of pins means the same, since a weight or a bubble goes with its edge.
    """
    ranks = {name: rank for rank, name in enumerate(order)}
    arrivals: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for index, (edge, trunk) in enumerate(zip(figure.edges, layering.trunks, strict=True)):
        tail = figure.nodes[edge.tail.node]
        if edge.head.node in names and not (tail.host and tail.kind == "bias"):
            rank = ranks.get(trunk or tail.id, len(order))  # A constant takes the lowest pin.
            arrivals[edge.head.node].append((rank, edge.tail.port or 0, index))
    nodes, edges = dict(figure.nodes), list(figure.edges)
    for name, arriving in arrivals.items():
        pins: list[Port] = []
        for *_, index in sorted(arriving):
            edge = edges[index] = replace(edges[index], head=End(name, len(pins)))
            pins.append(Port(edge.label, edge.signal, edge.inverted))
        nodes[name] = replace(nodes[name], inputs=tuple(pins))
    return replace(figure, nodes=nodes, edges=edges)
