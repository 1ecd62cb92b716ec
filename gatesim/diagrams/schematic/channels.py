"""Routing one channel: each signal gets an upright track, in the order that crosses least.

A signal comes in level from the left, runs along its track, and leaves level to the right at each
of its exits. If it leaves at the height where another comes in, the other's track must be further
left, or the two would share a stretch of line. A loop of such demands is broken by a dogleg.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

_OVERLAP, _CROSSING, _NEAR_MISS = 10**6, 2, 1
"""What each fault costs. Two signals must never share a stretch of line."""
_NEAR = 8
"""Two level lines that are closer than this look like one wire, if they run side by side."""
_ROUNDS = 3


class Passage(NamedTuple):
    """A signal's way across a channel, or one half of a dogleg."""

    net: int
    entry: float
    exits: tuple[float, ...]
    """From the top down."""
    starts: bool = True
    """It comes from the channel's left side, and not from the other half."""
    ends: bool = True

    @property
    def extent(self) -> tuple[float, float]:
        return min(self.entry, self.exits[0]), max(self.entry, self.exits[-1])

    @property
    def corners(self) -> int:
        """The ends of its track at which it does not also go straight on."""
        return sum(end != self.entry or end not in self.exits for end in self.extent)


def tracks(passages: Sequence[Passage]) -> dict[Passage, int]:
    """Each passage's track, counted from 1 at the left. A straight one needs none, and has 0."""
    turning = [passage for passage in passages if passage.exits != (passage.entry,)]
    order = _ordered(_with_doglegs(turning, passages))
    extents = [passage.extent for passage in order]
    taken: list[int] = []
    for top, bottom in extents:
        beside = (
            track
            for track, (upper, lower) in zip(taken, extents, strict=False)
            if upper - _NEAR < bottom and top < lower + _NEAR
        )
        taken.append(max(beside, default=0) + 1)
    straight = {passage: 0 for passage in passages if passage.exits == (passage.entry,)}
    return straight | dict(zip(order, taken, strict=True))


def crossings(routed: Mapping[Passage, int]) -> int:
    """In a channel whose passages are listed from the left."""
    return sum(_crossings(left, right) for left, right in combinations(routed, 2))


def _with_doglegs(passages: Sequence[Passage], everything: Sequence[Passage]) -> list[Passage]:
    """The passages, each before any that leaves at the height where it comes in."""
    leaving = {y: passage for passage in passages for y in passage.exits if y != passage.entry}
    used = sorted({y for passage in everything for y in (passage.entry, *passage.exits)})
    later: dict[Passage, None] = {}  # From the right to the left.
    firsts = []
    for start in passages:
        path: dict[Passage, None] = {}
        passage: Passage | None = start
        while passage and passage not in later and passage not in path:
            path[passage] = None
            passage = leaving.get(passage.entry)
        later |= dict.fromkeys(reversed(path))
        if passage and passage in path:  # A loop, which the last passage closes.
            firsts.append(next(reversed(path)))
    halves = {}
    for passage in firsts:
        top, bottom = passage.extent
        gaps = pairwise(used[bisect_left(used, top) : bisect_right(used, bottom)])
        upper, lower = max(gaps, key=lambda gap: gap[1] - gap[0])
        used.insert(used.index(lower), y := (upper + lower) / 2)
        halves[passage] = (
            passage._replace(exits=(y,), ends=False),
            passage._replace(entry=y, starts=False),
        )
    whole = [passage for passage in reversed(later) if passage not in halves]
    return [*(pair[0] for pair in halves.values()), *whole, *(pair[1] for pair in halves.values())]


def _ordered(passages: Sequence[Passage]) -> list[Passage]:
    """Each passage in turn moves to its best place among the others."""
    extents = [passage.extent for passage in passages]
    # What it costs to have one passage left of another, more than to have it on the right.
    excess: list[dict[int, int]] = [{} for _ in passages]
    for a, (top, bottom) in enumerate(extents):
        for b, (upper, lower) in enumerate(extents[:a]):
            if upper - _NEAR < bottom and top < lower + _NEAR:
                difference = _cost(passages[a], passages[b]) - _cost(passages[b], passages[a])
                excess[a][b], excess[b][a] = difference, -difference
    order = list(range(len(passages)))
    for _ in range(_ROUNDS):
        before = list(order)
        for passage in before:
            order.remove(passage)
            costs = list(accumulate((-excess[passage].get(other, 0) for other in order), initial=0))
            order.insert(costs.index(min(costs)), passage)
        if order == before:
            break
    return [passages[index] for index in order]


def _cost(left: Passage, right: Passage) -> int:
    if left.net == right.net:
        return 0 if left.starts else _OVERLAP
    exits, y = left.exits, right.entry
    near = exits[bisect_right(exits, y - _NEAR) : bisect_left(exits, y + _NEAR)]
    return _OVERLAP if y in near else _CROSSING * _crossings(left, right) + _NEAR_MISS * len(near)


def _crossings(left: Passage, right: Passage) -> int:
    """Of the left one's exits and the right one's entry, each with the other's track."""
    (top, bottom), (upper, lower) = right.extent, left.extent
    exits = bisect_left(left.exits, bottom) - bisect_right(left.exits, top)
    return max(0, exits) + (right.starts and upper < right.entry < lower)
