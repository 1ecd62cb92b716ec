"""Removing crossings: each block in turn is lifted out and put back where it makes the fewest.

This is global sifting (Bachmaier, Brandenburg, Brunner and Hübner, 2011). All columns follow one
order of the blocks, so a trunk moves as a whole, and trunks never cross each other. As in
simulated annealing, the early rounds let a block take a slightly worse place, to get out of ruts.

In a channel a net has one tail on the left and its heads on the right. Two nets cross if the one
whose tail is higher has a head below a head of the other. In a schematic a net is all that leaves
one tail, since it is drawn as one upright line; between neurons each edge is a net of its own.
"""

import math
import random
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from gatesim.diagrams.figure import End, Figure
from gatesim.diagrams.layout.layering import Layering, Link, links

_COMPARISONS = 150_000
"""Of one net with another, over all rounds: about a tenth of a second."""
_MOST_ROUNDS = 24
_HEAT_PER_ROUND = 0.25
"""The further crossings that a move may cost, for each round that is still to come."""

# A block's rank is a multiple of _PORTS, so that adding a port's number keeps the order. Ranks
# start far apart, so that a block can move between two others with no renumbering.
_PORTS = 2**12
_APART = _PORTS * 2**32
_FORBIDDEN = 10**9

Chain = Sequence[Sequence[str]]
"""Bands of nodes, each of which stays above the next."""

Changes = defaultdict[float, int]
"""How the crossings change as the moving block passes below each rank."""


@dataclass(slots=True, eq=False)
class _Net:
    tail: End
    heads: list[End]
    goes_on: bool
    """Its tail is a trunk, and one of its heads."""
    rivals: "list[_Net]"
    """The nets of its channel that it could cross."""
    source: float = 0
    """The rank of the tail."""
    top: float = 0
    bottom: float = 0
    """The ranks of the highest and lowest heads."""


def sifted(
    figure: Figure,
    layering: Layering,
    order: Sequence[str],
    chains: Sequence[Chain],
    seed: int,
) -> list[str]:
    """A better order, in which each chain keeps its order and each cluster its blocks."""
    sifter = _Sifter(figure, layering, order, chains, seed)
    fixed = {border for frame in layering.frames.values() for border in frame}
    fixed.update(_settled(layering, chains))
    movable = [name for name in order if name not in fixed and sifter.nets[name]]
    movable.sort(key=lambda name: layering.spans[name].start)
    for name in sorted(movable, key=figure.nodes.__contains__):  # The trunks come first.
        sifter.sift(name, heat=0)
    rounds = min(_MOST_ROUNDS, _COMPARISONS // max(1, sifter.comparisons))
    # Seed 0 keeps this order unless a round does better. Other seeds also take an equal one.
    best, saved, most_saved = sifter.order(), 0, -1 if seed else 0
    for left in reversed(range(rounds)):
        heat = 1 + _HEAT_PER_ROUND * max(0, left - 1)
        for name in movable if left % 2 else reversed(movable):
            saved += sifter.sift(name, heat)
        if saved > most_saved:
            best, most_saved = sifter.order(), saved
    return best


def _settled(layering: Layering, chains: Sequence[Chain]) -> Iterator[str]:
    """The nodes of each column whose whole order one chain fixes, such as the inputs."""
    columns = [{*names} for names in layering.columns(layering.spans)]
    for chain in chains:
        names = {band[0] for band in chain if len(band) == 1}
        if names in columns:
            yield from names


class _Sifter:
    def __init__(
        self,
        figure: Figure,
        layering: Layering,
        order: Sequence[str],
        chains: Sequence[Chain],
        seed: int,
    ) -> None:
        self.figure, self.layering, self.comparisons = figure, layering, 0
        self.random = random.Random(seed).random
        steps = [step for chain in chains for step in pairwise(chain)]
        self.above = {name: upper for upper, lower in steps for name in lower}
        self.below = {name: lower for upper, lower in steps for name in upper}
        self.nets: dict[str, list[_Net]] = {name: [] for name in order}
        channels = links(figure, layering)
        for border in (End(name) for frame in layering.frames.values() for name in frame):
            for channel in layering.spans[border.node][:-1]:
                channels[channel].append(Link(border, border))
        for found in channels:
            self._add_channel(found)
        self._renumber(order)

    def _add_channel(self, found: Sequence[Link]) -> None:
        nets: dict[object, _Net] = {}
        channel: list[_Net] = []
        for link in found:
            key = link.tail if self.figure.schematic else link
            net = nets.setdefault(key, _Net(link.tail, [], False, channel))
            net.heads.append(link.head)
            net.goes_on |= link.head == link.tail
        channel += nets.values()
        turning = [net for net in channel if net.heads != [net.tail]]
        for net in channel:
            if net.heads == [net.tail]:
                net.rivals = turning
            for name in dict.fromkeys(end.node for end in (net.tail, *net.heads)):
                self.nets[name].append(net)

    def order(self) -> list[str]:
        return sorted(self.ranks, key=self.ranks.__getitem__)

    def _renumber(self, order: Sequence[str]) -> None:
        self.ranks = {name: _APART * place for place, name in enumerate(order)}
        self.taken = list(self.ranks.values())
        for net in {net: None for nets in self.nets.values() for net in nets}:
            self._update(net)

    def _update(self, net: _Net, lifted: str | None = None) -> None:
        ranks = self.ranks
        net.source = ranks[net.tail.node] + (net.tail.port or 0) % _PORTS
        top, bottom = math.inf, -math.inf
        for name, port in net.heads:
            if name != lifted:
                rank = ranks[name] + (port or 0) % _PORTS
                top, bottom = rank if rank < top else top, rank if rank > bottom else bottom
        net.top, net.bottom = top, bottom

    def sift(self, name: str, heat: float) -> int:
        """Move a block to a good place, and give the crossings that this saves.

        With no heat that is the nearest of the best places. Otherwise chance has a say.
        """
        bounds, costs = _steps(self._changes(name))
        here, reach = bisect_left(bounds, self.ranks[name]) - 1, min(costs) + heat
        near = [place for place, cost in enumerate(costs) if cost <= reach]
        if heat:
            place = min(near, key=lambda place: costs[place] + heat * self.random())
        else:
            place = min(near, key=lambda place: abs(place - here))
        if place != here:
            self._move(name, bounds[place], bounds[place + 1])
        for net in self.nets[name]:
            self._update(net)
        return costs[here] - costs[place]

    def _move(self, name: str, upper: float, lower: float) -> None:
        """To between two ranks, as near as can be to where it is."""
        taken, now = self.taken, self.ranks[name]
        del taken[bisect_left(taken, now)]
        place = bisect_left(taken, upper) + 1 if now < upper else bisect_left(taken, lower)
        before = taken[place - 1] if place else taken[0] - 2 * _APART
        after = taken[place] if place < len(taken) else taken[-1] + 2 * _APART
        self.ranks[name] = rank = (before + after) // (2 * _PORTS) * _PORTS
        insort(taken, rank)
        if min(rank - before, after - rank) < 2 * _PORTS:
            self._renumber(self.order())

    def _changes(self, name: str) -> Changes:
        changes: Changes = defaultdict(int)
        for net in self.nets[name]:
            self._update(net, lifted=name)
        for net in self.nets[name]:
            others = [other for other in net.rivals if other.tail.node != name]
            self.comparisons += len(others)
            if net.tail.node != name:
                _as_head(net, others, changes)
            elif net.goes_on:
                _as_trunk(net, others, changes)
            else:
                _as_tail(net, others, changes)
        self._forbid_places(name, changes)
        return changes

    def _forbid_places(self, name: str, changes: Changes) -> None:
        """A block stays within its chain, a node in its clusters, and both out of other ones."""
        if name in self.above:
            changes[max(map(self.ranks.__getitem__, self.above[name]))] -= _FORBIDDEN
        if name in self.below:
            changes[min(map(self.ranks.__getitem__, self.below[name]))] += _FORBIDDEN
        spans, own = self.layering.spans, self.layering.clusters[name]
        for cluster, (top, bottom) in self.layering.frames.items():
            if spans[top].start < spans[name].stop and spans[name].start < spans[top].stop:
                is_node = name in self.figure.nodes
                inside = -_FORBIDDEN * is_node if cluster in own else _FORBIDDEN
                changes[self.ranks[top]] += inside
                changes[self.ranks[bottom]] -= inside


def _as_head(net: _Net, others: Sequence[_Net], changes: Changes) -> None:
    """The moving block is one of the net's heads."""
    source, top, bottom = net.source, net.top, net.bottom
    for other in others:
        if source < other.source:
            if bottom <= other.top:
                changes[other.top] += 1
        elif source > other.source and top >= other.bottom:
            changes[other.bottom] -= 1


def _as_tail(net: _Net, others: Sequence[_Net], changes: Changes) -> None:
    """The moving block is the net's tail."""
    top, bottom = net.top, net.bottom
    for other in others:
        changes[other.source] += (top < other.bottom) - (bottom > other.top)


def _as_trunk(net: _Net, others: Sequence[_Net], changes: Changes) -> None:
    """The moving block is the net's tail and one of its heads."""
    top, bottom = net.top, net.bottom
    for other in others:
        source = other.source
        crosses_from_above, crosses_from_below = bottom > other.top, top < other.bottom
        if other.top < source and not crosses_from_above:
            changes[other.top] += 1
            crosses_from_above = True
        if other.bottom > source and not crosses_from_below:
            changes[other.bottom] -= 1
            crosses_from_below = True
        if crosses_from_above != crosses_from_below:
            changes[source] += crosses_from_below - crosses_from_above


def _steps(changes: Changes) -> tuple[list[float], list[int]]:
    """The ranks at which the cost changes, and the cost between each and the next."""
    changes.pop(math.inf, None)
    changes.pop(-math.inf, None)
    for rank in [rank for rank in changes if rank % _PORTS]:
        changes[rank - rank % _PORTS] += changes.pop(rank)
    ranks = sorted(filter(changes.get, changes))
    costs = accumulate(map(changes.__getitem__, ranks), initial=0)
    return [-math.inf, *ranks, math.inf], list(costs)
