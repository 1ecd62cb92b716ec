"""The second step of a layout: one order of all blocks, from the top down.

Graphviz's dot orders the nodes. Sifting then fits the trunks in, keeps the ports in their declared
order, and removes the crossings that dot cannot see, since it knows nothing of shared trunks.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from statistics import fmean

import graphviz

from gatesim.diagrams.figure import Figure
from gatesim.diagrams.layout.layering import MANY_EDGES, Layering
from gatesim.diagrams.layout.pins import upside_down_boxes, with_outputs_reversed
from gatesim.diagrams.layout.sifting import Chain, sifted
from gatesim.diagrams.render.graphviz_process import run_graphviz

ORDERING_JOB = "dot", "json0"
"""The Graphviz engine and output format that give the order."""
_MOST_PASSES = 2000
"""Columns passed by all the edges that dot is given. Its time grows far faster than this."""


def ordered(
    figure: Figure, layering: Layering, start: Mapping[str, float], banded: bool, seed: int = 0
) -> tuple[Figure, list[str]]:
    """The order, and the figure with any boxes' outputs turned over if that uncrosses them.

    `start` is from `dot_heights`. If `banded`, what serves only one output is kept in the order of
    the outputs, though that may cost crossings. Another seed may give another order.
    """
    last, heights = set(figure.last), dict(start)
    columns = figure.first, figure.last, *filter(last.isdisjoint, figure.layers)
    chains: list[Chain] = [[[name] for name in column] for column in columns]
    if banded:
        chains.append(_private_cones(figure, layering))
    stacked = []
    for chain in chains:
        names = [name for band in chain for name in sorted(band, key=heights.__getitem__)]
        heights |= zip(names, sorted(heights[name] for name in names), strict=True)
        stacked += names
    # Among equal heights, the order of the keys decides.
    heights = {name: heights[name] for name in (*stacked, *heights)}
    order = _nested_order(figure, layering, heights)
    order = sifted(figure, layering, order, chains, seed)
    if boxes := upside_down_boxes(figure, layering, order):
        figure = with_outputs_reversed(figure, boxes)
        order = sifted(figure, layering, order, chains, seed)
    return figure, order


def dot_heights(figure: Figure, layering: Layering) -> dict[str, float]:
    """How far down its column dot puts each node, from 0 to 1."""
    spans = layering.spans
    names = [name for name in figure.nodes if name in spans]
    # dot stops after its second phase, the ordering, and so never asks for a font.
    graph = graphviz.Digraph(graph_attr={"phase": "2"}, node_attr={"shape": "point"})
    if len(figure.edges) > MANY_EDGES:
        graph.graph_attr["mclimit"] = "0.2"
    for name in names:
        graph.node(name)
    pairs = {(edge.tail.node, edge.head.node): None for edge in figure.edges if not edge.dense}
    lengths = {(a, b): spans[b].start - spans[a].start for a, b in pairs if a in spans}
    passes = 0
    for (tail, head), length in sorted(lengths.items(), key=lambda item: item[1]):
        if (passes := passes + length - 1) <= _MOST_PASSES:
            graph.edge(tail, head, minlen=str(length))
    for ports in (figure.first, figure.last):
        column = graphviz.Digraph(graph_attr={"rank": "same"})
        column.edges(pairwise(ports))  # dot keeps the ends of an edge within a rank in order.
        graph.subgraph(column)
    objects = json.loads(run_graphviz(graph.source, *ORDERING_JOB)).get("objects", ())
    places = {item["name"]: item for item in objects if "order" in item}
    counts: defaultdict[str, int] = defaultdict(int)
    for place in places.values():
        counts[place["rank"]] = max(counts[place["rank"]], int(place["order"]) + 1)
    return {n: (int(places[n]["order"]) + 0.5) / counts[places[n]["rank"]] for n in names}


def _private_cones(figure: Figure, layering: Layering) -> Chain:
    """For each output, the loose nodes that lead to it and to no other."""
    reached: defaultdict[str, set[str]] = defaultdict(set, {name: {name} for name in figure.last})
    for edge in sorted(figure.edges, key=lambda edge: -layering.spans[edge.head.node].start):
        if len(reached[edge.tail.node]) < 2:
            reached[edge.tail.node] |= reached[edge.head.node]
    fixed = {*figure.first, *figure.last, *(name for layer in figure.layers for name in layer)}
    cones: dict[str, list[str]] = {name: [] for name in figure.last}
    for name, node in figure.nodes.items():
        if len(reached[name]) == 1 and not (name in fixed or node.host or node.cluster):
            cones[min(reached[name])].append(name)
    return [cone for cone in cones.values() if cone]


def _nested_order(figure: Figure, layering: Layering, heights: Mapping[str, float]) -> list[str]:
    """The blocks by height, with all that a cluster holds together between its borders."""
    heights = dict(heights)
    ends: defaultdict[str, list[float]] = defaultdict(list)
    for edge, trunk in zip(figure.edges, layering.trunks, strict=True):
        if trunk:
            ends[trunk] += [heights[edge.tail.node], heights[edge.head.node]]
    heights |= {trunk: fmean(found) for trunk, found in ends.items()}
    members: defaultdict[str | None, list[str]] = defaultdict(list)
    for name in heights:
        members[figure.nodes[name].cluster if name in figure.nodes else None].append(name)
    contents: dict[str, list[str]] = {}

    def listed(cluster: str | None) -> Iterator[str]:
        for member in sorted(members[cluster], key=heights.__getitem__):
            yield from contents.get(member, [member])

    for cluster in reversed(figure.clusters):
        if frame := layering.frames.get(cluster.id):
            contents[cluster.id] = [frame.top, *listed(cluster.id), frame.bottom]
            heights[cluster.id] = fmean(heights[member] for member in members[cluster.id])
            members[cluster.parent].append(cluster.id)
    return list(listed(None))
