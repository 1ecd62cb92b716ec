"""The third step of a layout: how high each block is, so that the edges are as level as can be.

The sum of the edges' rises is made least. That linear program is the dual of a least-cost flow
(Gansner, Koutsofios, North and Vo, 1993), whose solution says which differences of height all best
layouts share. The result is midway between the highest and the lowest of those layouts, which
makes the picture of a symmetric circuit symmetric.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import networkx as nx

from gatesim.diagrams.figure import End, Figure
from gatesim.diagrams.layout.layering import Layering, links
from gatesim.diagrams.layout.sizes import CLUSTER_HEADING, GRID, on_grid, port_drop
from gatesim.diagrams.render.geometry import Rect

_CLEARANCE, _LABEL_CLEARANCE = 10, 15
_SHORTEST_JOG = 10
_MOST_PULLS = 1200
"""The flow takes about half a second for so many. Larger figures only get the last touches."""


class _Gap(NamedTuple):
    """`lower` is at least `size` below `upper`."""

    upper: str
    lower: str
    size: int


class _Pull(NamedTuple):
    """An edge is level when `head` is `drop` below `tail`."""

    tail: str
    head: str
    drop: int
    strength: int


def block_heights(
    figure: Figure, layering: Layering, order: Sequence[str], rooms: Mapping[str, Rect]
) -> dict[str, int]:
    """The y of each block's middle. All are on the grid in a schematic."""
    grid = GRID if figure.schematic else 1
    gaps, pulls = _gaps(figure, layering, order, rooms), list(_pulls(figure, layering))
    bounds = gaps + (list(_optimal_gaps(gaps, pulls)) if len(pulls) <= _MOST_PULLS else [])
    highest = _packed(order, bounds)
    lowest = _packed(order[::-1], [_Gap(lower, upper, size) for upper, lower, size in bounds])
    heights = {name: (highest[name] - lowest[name]) // (2 * grid) * grid for name in order}
    _touch_up(heights, gaps, pulls, figure, rounds=2 if len(pulls) <= _MOST_PULLS else 8)
    return heights


def _gaps(
    figure: Figure, layering: Layering, order: Sequence[str], rooms: Mapping[str, Rect]
) -> list[_Gap]:
    """Between the neighbours in each column."""
    thin = Rect(0, 0, 0)
    heading = Rect(CLUSTER_HEADING / 2 * 1j, 0, CLUSTER_HEADING)
    rooms = {**rooms, **{frame.top: heading for frame in layering.frames.values()}}
    columns: list[list[str]] = [[] for _ in range(layering.width)]
    for name in order:
        for column in layering.spans[name]:
            columns[column].append(name)
    gaps, has_weights = [], any(node.kind == "neuron" for node in figure.nodes.values())
    clearance = _LABEL_CLEARANCE if has_weights else _CLEARANCE
    for upper, lower in dict.fromkeys(pair for column in columns for pair in pairwise(column)):
        reach = rooms.get(upper, thin).corners[1] - rooms.get(lower, thin).corners[0]
        gaps.append(_Gap(upper, lower, on_grid(reach.imag + clearance)))
    return gaps


def _pulls(figure: Figure, layering: Layering) -> Iterator[_Pull]:
    def drop(end: End, side: int) -> int:
        return port_drop(figure, end, side) if end.node in figure.nodes else 0

    for channel in links(figure, layering):
        branches = Counter(link.tail for link in channel)
        for tail, head in (link for link in channel if link.tail != link.head):
            # A level wire saves two corners if it is alone, and fewer if it is a branch.
            is_alone = figure.schematic and branches[tail] == 1
            strength = 6 if is_alone else 3 if head.node not in figure.nodes else 2
            yield _Pull(tail.node, head.node, drop(tail, 1) - drop(head, -1), strength)
    # These keep frames snug, and keep an input that nothing reads with the others.
    for upper, lower in (*layering.frames.values(), *pairwise(figure.first)):
        yield _Pull(upper, lower, 0, 1)
    for layer in figure.layers:
        yield _Pull(layer[0], layer[-1], 0, 1)


def _optimal_gaps(gaps: Sequence[_Gap], pulls: Sequence[_Pull]) -> Iterator[_Gap]:
    """The further gaps that hold in just the best layouts, by complementary slackness."""
    network: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for upper, lower, size in gaps:
        network.add_edge(upper, lower, weight=-size)
    for tail, head, drop, strength in (pull for pull in pulls if pull.tail != pull.head):
        network.add_edge(tail, head, weight=-drop, capacity=strength)
        network.add_edge(head, tail, weight=drop, capacity=strength)
    flows = nx.network_simplex(network)[1] if network else {}
    for upper, lower, key, arc in network.edges(keys=True, data=True):
        flow = flows[upper][lower][key]
        if flow < arc.get("capacity", 0):
            yield _Gap(upper, lower, -arc["weight"])
        if flow > 0:
            yield _Gap(lower, upper, arc["weight"])


def _packed(order: Sequence[str], gaps: Iterable[_Gap]) -> dict[str, int]:
    """The least heights from 0 that keep the gaps, by Bellman and Ford's method."""
    under: defaultdict[str, list[_Gap]] = defaultdict(list)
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


def _touch_up(
    heights: dict[str, int],
    gaps: Iterable[_Gap],
    pulls: Iterable[_Pull],
    figure: Figure,
    rounds: int,
) -> None:
    """Move single blocks into free space, where that shortens their edges or removes a kink."""
    over, under = defaultdict(list), defaultdict(list)
    for upper, lower, size in gaps:
        over[lower].append((upper, size))
        under[upper].append((lower, size))
    ties = defaultdict(list)
    for tail, head, drop, strength in pulls:
        ties[head] += [(tail, drop)] * strength
        ties[tail] += [(head, -drop)] * strength

    def cost(y: int, wishes: Sequence[int], is_round: bool) -> tuple[int, int]:
        rises = [abs(y - wish) for wish in wishes]
        return sum(rises), 0 if is_round else sum(0 < rise < _SHORTEST_JOG for rise in rises)

    for name in [*ties, *reversed(ties)] * (rounds // 2):
        wishes = [heights[other] + drop for other, drop in ties[name]]
        least = max((heights[other] + size for other, size in over[name]), default=min(wishes))
        most = min((heights[other] - size for other, size in under[name]), default=max(wishes))
        now = heights[name]
        nearest = min(wishes, key=lambda wish: abs(wish - now))
        choices = [
            min(max(y, min(least, now)), max(most, now)) for y in (nearest, median_low(wishes))
        ]
        is_round = name in figure.nodes and figure.nodes[name].kind == "neuron"
        heights[name] = min([now, *choices], key=lambda y: cost(y, wishes, is_round))
