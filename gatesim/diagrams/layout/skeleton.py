"""The graph that dot is asked to lay out.

It has blank nodes of known sizes, and neither labels nor the bias nodes of single neurons: as
nodes of the graph those bend every edge and make dot many times slower. An edge that passes a
column has a waypoint there. The graph runs from the top down and is transposed afterwards, since
dot loses the order within a rank when it turns a graph with clusters on its side.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

import graphviz
import networkx as nx

from gatesim.diagrams.dot import Member, add_nodes
from gatesim.diagrams.figure import Edge, End, Figure, Node
from gatesim.diagrams.layout.sizes import CLUSTER_MARGIN, port_drop, port_offset
from gatesim.diagrams.render.geometry import Rect

_MANY_EDGES = 150
"""Past this, a signal's edges share one trunk, and dot gets few rounds to polish its answer."""

_MOST_WAYPOINTS = 2000
"""About half a second of dot's time, which grows far faster than their number."""

Item = TypeVar("Item")


class Skeleton(NamedTuple):
    source: str
    waypoints: list[list[str]]
    """For each edge of the figure, its nodes in the columns that it passes."""
    detours: list[int]
    """The edges that are left out for their length, to be led round the outside."""


def skeleton(figure: Figure, rooms: Mapping[str, Rect]) -> Skeleton:
    crowded = sum(edge.tail.node in rooms for edge in figure.edges) > _MANY_EDGES
    members = {
        name: Member(figure.nodes[name].cluster, {"label": _spacer(figure.nodes[name], room)})
        for name, room in rooms.items()
    }
    columns, telling = _columns(figure, rooms), _telling_edges(figure)
    nests = _Nests(figure, columns)
    known: dict[object, str] = {}
    links: dict[tuple[str, str], int] = {}
    waypoints: list[list[str]] = []
    spans = [_passed(edge, columns) for edge in figure.edges]
    longest = _longest_affordable(figure, spans)
    detours = [index for index, passed in enumerate(spans) if len(passed) > longest]
    for index, (edge, passed) in enumerate(zip(figure.edges, spans, strict=True)):
        waypoints.append([])
        if edge.tail.node not in rooms or len(passed) > longest:
            continue
        # Edges run as one, for as long as they can, if they start with the same key.
        alike = edge.neuron is None or bool(figure.clusters)
        key: object = edge.tail if crowded else (edge.tail, edge.weight) if alike else index
        for home in nests.homes(edge, passed):
            key = name = known.setdefault((key, home), f"way{len(known)}")
            members[name] = Member(home, {"shape": "point"})
            waypoints[-1].append(name)
        if passed or index in telling:
            chain = [_port(figure, edge.tail, 1), *waypoints[-1], _port(figure, edge.head, -1)]
            for step, link in enumerate(pairwise(chain)):
                # The heavier a link, the harder dot tries to keep it level.
                links[link] = 16 if 0 < step < len(passed) else 4
    graph = graphviz.Digraph(
        graph_attr={"nodesep": "0.2", "ranksep": "0.3", "splines": "none", "newrank": "true"},
        node_attr={"shape": "plain", "label": "", "width": "0.02"},
    )
    if crowded:
        graph.graph_attr |= {"mclimit": "0.2", "nslimit": "1"}
    add_nodes(graph, figure, members, lambda _: {"margin": str(CLUSTER_MARGIN)})
    graph.body += [f"{tail} -> {head} [weight={pull}]\n" for (tail, head), pull in links.items()]
    for name in _adrift(figure, columns, set(detours)):
        graph.edge(figure.first[0], name, minlen=str(columns[name]))
    return Skeleton(str(graph.source), waypoints, detours)


def _passed(edge: Edge, columns: Mapping[str, int]) -> range:
    head = columns[edge.head.node]
    return range(columns.get(edge.tail.node, head) + 1, head)


def _longest_affordable(figure: Figure, spans: Sequence[range]) -> int:
    """How many columns an edge may pass, for the trunks to stay within _MOST_WAYPOINTS."""
    trunks: dict[End, int] = {}
    total = 0
    for length, index in sorted((len(passed), index) for index, passed in enumerate(spans)):
        tail = figure.edges[index].tail
        total += length - trunks.get(tail, 0)
        trunks[tail] = length
        if total > _MOST_WAYPOINTS:
            return max(1, length - 1)
    return max(trunks.values(), default=0)


def _columns(figure: Figure, rooms: Mapping[str, Rect]) -> dict[str, int]:
    """Each node is just after what it reads, or just before its readers if they are the more."""
    tails: defaultdict[str, list[str]] = defaultdict(list)
    heads: defaultdict[str, list[str]] = defaultdict(list)
    for edge in figure.edges:
        if edge.tail.node in rooms:
            tails[edge.head.node].append(edge.tail.node)
            heads[edge.tail.node].append(edge.head.node)
    layers = {name: layer for layer in figure.layers for name in layer}
    columns = dict.fromkeys(figure.first, 0)
    for name in rooms:
        if name not in columns:
            column = 1 + max((columns[tail] for tail in tails[name]), default=0)
            # A layer's own bias node comes before its units, and is in no layer or an earlier one.
            columns |= dict.fromkeys(layers.get(name, [name]), column)
    last = set(figure.last)
    end = 1 + max((column for name, column in columns.items() if name not in last), default=0)
    columns |= dict.fromkeys(last, end)
    for name in reversed(list(rooms)):
        if columns[name] and name not in layers and len(heads[name]) > len(tails[name]):
            columns[name] = min(columns[head] for head in heads[name]) - 1
    return columns


def _adrift(figure: Figure, columns: Mapping[str, int], detours: set[int]) -> list[str]:
    """One node of each part with no tie to the inputs. dot would start it in their column."""
    ties = nx.Graph(
        (e.tail.node, e.head.node) for i, e in enumerate(figure.edges) if i not in detours
    )
    ties.add_nodes_from(columns)
    nx.add_path(ties, figure.last)
    parts = (part for part in nx.connected_components(ties) if part.isdisjoint(figure.first))
    return sorted(min(filter(columns.__contains__, part)) for part in parts) if figure.first else []


def _telling_edges(figure: Figure) -> set[int]:
    """Between two dense columns, the edges of the middle nodes say all that dot needs."""
    central = {name for layer in figure.layers for name in _middle(layer)}
    telling: set[int] = set()
    for head, run in groupby(enumerate(figure.edges), key=lambda item: item[1].head.node):
        indices = [index for index, _ in run]
        whole = head in central or not figure.edges[indices[0]].dense
        telling.update(indices if whole else _middle(indices))
    return telling


def _middle(items: Sequence[Item]) -> Sequence[Item]:
    return items[(len(items) - 1) // 2 : len(items) // 2 + 1]


class _Nests:
    """The clusters round each node, innermost first, and the columns that each cluster spans."""

    def __init__(self, figure: Figure, columns: Mapping[str, int]) -> None:
        chains: dict[str | None, list[str]] = {None: []}
        for cluster in figure.clusters:
            chains[cluster.id] = [cluster.id, *chains[cluster.parent]]
        self.around = {name: chains[node.cluster] for name, node in figure.nodes.items()}
        self.spans: dict[str, range] = {}
        for name, column in sorted(columns.items(), key=lambda item: item[1]):
            for id_ in self.around[name]:
                self.spans[id_] = range(self.spans.get(id_, [column])[0], column + 1)

    def homes(self, edge: Edge, passed: range) -> list[str | None]:
        """The cluster that an edge is in at each column: it enters early and leaves late."""
        entered, left = self.around[edge.head.node], self.around[edge.tail.node]
        choices = [*(cluster for cluster in entered if cluster not in left), *left]
        return [next((c for c in choices if column in self.spans[c]), None) for column in passed]


def _spacer(node: Node, room: Rect) -> str:
    """A blank HTML label as large as the room, with a thin cell at each height that edges meet."""
    sides = node.inputs, node.outputs
    offsets = {port_offset(node, side, place) for side in sides for place in range(len(side))}
    top, bottom = (round(corner.imag) for corner in room.corners)
    cell = f'<TD FIXEDSIZE="TRUE" HEIGHT="{round(room.width)}" WIDTH="{{}}"{{}}></TD>'
    cells = []
    for offset in sorted(offsets or {0}):
        cells += [cell.format(offset - 1 - top, ""), cell.format(2, f' PORT="y{offset}"')]
        top = offset + 1
    cells.append(cell.format(bottom - top, ""))
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>{"".join(cells)}</TR></TABLE>>'


def _port(figure: Figure, end: End, side: int) -> str:
    return f'{end.node}:"y{port_drop(figure, end, side)}":c'
