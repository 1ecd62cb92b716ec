"""The second step of a layout: one order of all blocks, from the top down.

Each node starts at the mean height of what it reads. This is the barycentre method (Sugiyama,
Tagawa and Toda, 1981). Sifting then fits the trunks in and removes crossings, while the ports stay
in their declared order.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from statistics import fmean

from gatesim.diagrams.figure import Figure
from gatesim.diagrams.layout.layering import Layering
from gatesim.diagrams.layout.pins import upside_down_boxes, with_outputs_reversed
from gatesim.diagrams.layout.sifting import Chain, sifted


def ordered(
    figure: Figure, layering: Layering, banded: bool, seed: int = 0
) -> tuple[Figure, list[str]]:
    """The order, and the figure with any boxes' outputs turned over if that uncrosses them.

    If `banded`, what serves only one output is kept in the order of the outputs, though that may
    cost crossings. Another seed may give another order.
    """
    last, heights = set(figure.last), _barycentres(figure, layering)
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


def _barycentres(figure: Figure, layering: Layering) -> dict[str, float]:
    """A first height for each node, from 0 to 1. Ports and layers are spread evenly."""
    sources: defaultdict[str, set[str]] = defaultdict(set)
    for edge in figure.edges:
        if edge.tail.node in layering.spans:
            sources[edge.head.node].add(edge.tail.node)
    heights = {
        name: (place + 0.5) / len(column)
        for column in (figure.first, figure.last, *figure.layers)
        for place, name in enumerate(column)
    }
    for name in figure.nodes:
        if name in layering.spans and name not in heights:
            heights[name] = fmean([heights[source] for source in sources[name]] or [0.5])
    return heights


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
