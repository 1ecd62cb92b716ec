"""The third step of a layout: how high each block is, so that the edges are as level as can be.

The sum of the edges' rises is made least. That linear program is the dual of a least-cost flow
(Gansner, Koutsofios, North and Vo, 1993), whose solution says which differences of height all best
layouts share. The result is midway between the highest and the lowest of those layouts, which
makes the picture of a symmetric circuit symmetric.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import networkx as nx

from gatesim.diagrams.figure import Figure
from gatesim.diagrams.layout.layering import Layering, links
from gatesim.diagrams.layout.sizes import CLUSTER_HEADING, GRID, on_grid, port_drop
from gatesim.diagrams.layout.straightening import Gap, Pull, straighten
from gatesim.diagrams.render.geometry import Rect

_CLEARANCE, _LABEL_CLEARANCE = 10, 15
"""Between the blocks of a column: in general, and where a weight may be written between them."""
_MOST_PULLS = 1500
"""The flow takes about a second for so many. A larger figure is only straightened."""


def block_heights(
    figure: Figure, layering: Layering, order: Sequence[str], rooms: Mapping[str, Rect]
) -> dict[str, int]:
    """The y of each block's middle. All are on the grid in a schematic."""
    grid = GRID if figure.schematic else 1
    gaps, pulls = _gaps(figure, layering, order, rooms), list(_pulls(figure, layering))
    bounds = gaps + (list(_optimal_gaps(gaps, pulls)) if len(pulls) <= _MOST_PULLS else [])
    highest = _packed(order, bounds)
    lowest = _packed(order[::-1], [Gap(lower, upper, size) for upper, lower, size in bounds])
    heights = {name: (highest[name] - lowest[name]) // (2 * grid) * grid for name in order}
    straighten(heights, gaps, pulls)
    return heights


def _gaps(
    figure: Figure, layering: Layering, order: Sequence[str], rooms: Mapping[str, Rect]
) -> list[Gap]:
    """Between the neighbours in each column."""
    thin = Rect(0, 0, 0)
    heading = Rect(CLUSTER_HEADING / 2 * 1j, 0, CLUSTER_HEADING)
    rooms = {**rooms, **{frame.top: heading for frame in layering.frames.values()}}
    columns = layering.columns(order)
    gaps, has_weights = [], any(node.kind == "neuron" for node in figure.nodes.values())
    outputs = {name for name, node in figure.nodes.items() if node.kind == "output"}
    for upper, lower in dict.fromkeys(pair for column in columns for pair in pairwise(column)):
        clearance = _LABEL_CLEARANCE if has_weights and upper not in outputs else _CLEARANCE
        reach = rooms.get(upper, thin).corners[1] - rooms.get(lower, thin).corners[0]
        # An even gap between two nodes has a line of the grid midway, for a gate that reads both.
        is_even = figure.schematic and upper in figure.nodes and lower in figure.nodes
        gaps.append(Gap(upper, lower, on_grid(reach.imag + clearance, GRID * (1 + is_even))))
    return gaps


def _pulls(figure: Figure, layering: Layering) -> Iterator[Pull]:
    """Strengths run from 1 to 6. Where not all can be level, the stronger pull wins."""
    neurons = {name for name, node in figure.nodes.items() if node.kind == "neuron"}
    for channel in links(figure, layering):
        branches = Counter(link.tail for link in channel)
        for tail, head in (link for link in channel if link.tail != link.head):
            drop = port_drop(figure, tail, 1) - port_drop(figure, head, -1)
            strength = 2 if head.node in figure.nodes else 3  # A trunk stays by its source.
            if tail.node in neurons or head.node in neurons:
                yield Pull(tail.node, head.node, drop, strength, corners=0)
            elif branches[tail] > 1 and head.node in figure.nodes:
                yield Pull(tail.node, head.node, drop, strength, corners=1)
            else:  # A lone wire, or a trunk, which had best run straight on from its source.
                yield Pull(tail.node, head.node, drop, 6, corners=2)
    # These keep frames snug, and keep an input that nothing reads with the others.
    for upper, lower in (*layering.frames.values(), *pairwise(figure.first)):
        yield Pull(upper, lower, 0, 1, corners=0)
    for layer in figure.layers:
        yield Pull(layer[0], layer[-1], 0, 1, corners=0)


def _optimal_gaps(gaps: Sequence[Gap], pulls: Sequence[Pull]) -> Iterator[Gap]:
    """The further gaps that hold in just the best layouts, by complementary slackness."""
    network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for upper, lower, size in gaps:
        network.add_edge(upper, lower, weight=-size)
    for tail, head, drop, strength, _ in (pull for pull in pulls if pull.tail != pull.head):
        network.add_edge(tail, head, weight=-drop, capacity=strength)
        network.add_edge(head, tail, weight=drop, capacity=strength)
    flows = nx.network_simplex(network)[1] if network else {}
    for upper, lower, key, arc in network.edges(keys=True, data=True):
        flow = flows[upper][lower][key]
        if flow < arc.get("capacity", 0):
            yield Gap(upper, lower, -arc["weight"])
        if flow > 0:
            yield Gap(lower, upper, arc["weight"])


def _packed(order: Sequence[str], gaps: Iterable[Gap]) -> dict[str, int]:
    """The least heights from 0 that keep the gaps, by Bellman and Ford's method."""
    under: defaultdict[str, list[Gap]] = defaultdict(list)
    for gap in gaps:
        under[gap.upper].append(gap)
    heights, queue, waiting = dict.fromkeys(order, 0), deque(order), set(order)
    while queue:
        waiting.remove(name := queue.popleft())
        for _, lower, size in under[name]:
            if heights[lower] < heights[name] + size:
                heights[lower] = heights[name] + size
                if lower not in waiting:
                    waiting.add(lower)
                    queue.append(lower)
    return heights
