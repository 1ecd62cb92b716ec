"""The first step of a layout: the columns, and what stands in each.

Whatever takes up height in one or more columns is a block: a node, the level trunk of a wire that
passes columns, or the top or bottom border of a cluster. Channel c is the gap after column c.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from gatesim.diagrams.figure import Edge, End, Figure

MANY_EDGES = 150
"""Past this, all edges from one signal share a trunk, whatever their weights."""

Item = TypeVar("Item")


class Link(NamedTuple):
    """A step of one or more edges across a channel."""

    tail: End
    head: End


class FrameBorders(NamedTuple):
    """The blocks that are a cluster's borders."""

    top: str
    bottom: str


class Layering(NamedTuple):
    spans: dict[str, range]
    """The columns of each block."""
    trunks: list[str | None]
    """For each edge, the trunk that takes it past any columns between its ends."""
    frames: dict[str, FrameBorders]
    clusters: dict[str, set[str]]
    """The clusters round each node and each frame, or round either end of each trunk."""

    @property
    def width(self) -> int:
        return max((span.stop for span in self.spans.values()), default=0)

    def columns(self, order: Iterable[str]) -> list[list[str]]:
        """The blocks in each column, in this order."""
        columns: list[list[str]] = [[] for _ in range(self.width)]
        for name in order:
            for column in self.spans[name]:
                columns[column].append(name)
        return columns


def layered(figure: Figure, late: Collection[str] = ()) -> Layering:
    """The nodes in `late` go just before their readers, however long that makes their wires."""
    spans = {name: range(at, at + 1) for name, at in _columns(figure, late).items()}
    nests: dict[str | None, set[str]] = {None: set()}
    for cluster in figure.clusters:
        nests[cluster.id] = {cluster.id, *nests[cluster.parent]}
    clusters = {name: nests[figure.nodes[name].cluster] for name in spans}
    held: defaultdict[str, list[int]] = defaultdict(list)
    for name, span in spans.items():
        for id_ in clusters[name]:
            held[id_].append(span.start)

    routed = [edge for edge in figure.edges if edge.tail.node in spans]
    by_signal = figure.schematic or len(routed) > MANY_EDGES
    known: dict[object, str] = {}
    trunks: list[str | None] = []
    for edge in figure.edges:
        tail, head = spans.get(edge.tail.node), spans[edge.head.node]
        if tail is None or tail.stop == head.start:
            trunks.append(None)
            continue
        key = edge.tail if by_signal else (edge.tail, edge.weight, edge.neuron is None)
        trunks.append(trunk := known.setdefault(key, f"trunk{len(known)}"))
        spans[trunk] = range(tail.stop, max(head.start, spans.get(trunk, tail).stop))
        clusters[trunk] = clusters.get(trunk, clusters[edge.tail.node]) | clusters[edge.head.node]

    frames = {}
    for cluster in (cluster for cluster in figure.clusters if cluster.id in held):
        frames[cluster.id] = frame = FrameBorders(f"{cluster.id}top", f"{cluster.id}bottom")
        spans |= dict.fromkeys(frame, range(min(held[cluster.id]), max(held[cluster.id]) + 1))
        clusters |= dict.fromkeys(frame, nests[cluster.id])
    return Layering(spans, trunks, frames, clusters)


def _columns(figure: Figure, late: Collection[str]) -> dict[str, int]:
    """Each node is just after what it reads, unless its wires are shorter further on."""
    placed = [name for name, node in figure.nodes.items() if not node.host]
    sources: dict[str, set[End]] = {name: set() for name in placed}
    readers: defaultdict[End, list[str]] = defaultdict(list)
    for edge in figure.edges:
        if edge.tail.node in sources:
            sources[edge.head.node].add(edge.tail)
            readers[edge.tail].append(edge.head.node)
    layers = {name: layer for layer in figure.layers for name in layer}
    columns = dict.fromkeys(figure.first, 0)
    for name in placed:
        if name not in columns:
            node = figure.nodes[name]
            earliest = 0 if node.kind in ("constant", "bias") and not node.cluster else 1
            column = max([earliest, *(columns[source.node] + 1 for source in sources[name])])
            # A layer's own bias node comes before its units, and is in no layer or an earlier one.
            columns |= dict.fromkeys(layers.get(name, [name]), column)
    last = set(figure.last)
    end = 1 + max((column for name, column in columns.items() if name not in last), default=0)
    columns |= dict.fromkeys(last, end)

    outputs: defaultdict[str, list[End]] = defaultdict(list)
    for output in readers:
        outputs[output.node].append(output)
    reach = {output: max(map(columns.__getitem__, names)) for output, names in readers.items()}
    fixed = {*figure.first, *layers}
    for name in reversed(placed):
        if name in fixed or not outputs[name]:
            continue
        latest = min(columns[reader] for output in outputs[name] for reader in readers[output]) - 1
        if name not in late:
            # Each step to the right shortens its own wires, and lengthens those that end at it.
            ends = sorted(reach[source] for source in sources[name])
            saved = len(outputs[name])
            latest = min([latest, *ends[saved - 1 : saved]])
        columns[name] = max(columns[name], latest)
        reach |= {source: max(reach[source], columns[name]) for source in sources[name]}
    return {name: columns[name] for name in placed}


def links(figure: Figure, layering: Layering) -> list[list[Link]]:
    """What crosses each channel. A few edges of a dense layer stand for all of it."""
    channels: list[dict[Link, None]] = [{} for _ in range(layering.width - 1)]
    sample = _sample_edges(figure)
    for index, (edge, trunk) in enumerate(zip(figure.edges, layering.trunks, strict=True)):
        if edge.tail.node in layering.spans and (trunk or index in sample):
            for channel, link in end_links(edge, trunk, layering):
                channels[channel][link] = None
    for trunk in filter(None, dict.fromkeys(layering.trunks)):
        onward = Link(End(trunk), End(trunk))
        for channel in layering.spans[trunk][:-1]:
            channels[channel][onward] = None
    return list(map(list, channels))


def end_links(edge: Edge, trunk: str | None, layering: Layering) -> list[tuple[int, Link]]:
    """An edge's first and last steps, each with its channel. They are one if it has no trunk."""
    first, last = layering.spans[edge.tail.node].start, layering.spans[edge.head.node].start - 1
    if trunk is None:
        return [(first, Link(edge.tail, edge.head))]
    return [(first, Link(edge.tail, End(trunk))), (last, Link(End(trunk), edge.head))]


def _sample_edges(figure: Figure) -> set[int]:
    """All edges, but between two dense columns only those of the middle nodes of each."""
    central = {name for layer in figure.layers for name in _middle(layer)}
    sample: set[int] = set()
    for head, run in groupby(enumerate(figure.edges), key=lambda item: item[1].head.node):
        indices = [index for index, _ in run]
        whole = head in central or not figure.edges[indices[0]].dense
        sample.update(indices if whole else _middle(indices))
    return sample


def _middle(items: Sequence[Item]) -> Sequence[Item]:
    return items[(len(items) - 1) // 2 : len(items) // 2 + 1]
