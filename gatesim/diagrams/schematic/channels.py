"""Routing one channel: each signal gets an upright track, in the order that crosses least.

A signal comes in level from the left, runs along its track, and leaves level to the right at each
of its exits. If it leaves at the height where another comes in, the other's track must be further
left, or the two would share a stretch of line. A loop of such demands is broken by a dogleg.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

_OVERLAP = 10**6
_CROSSING, _NEAR_MISS = 2, 1
_NEAR = 8
"""Two level lines that are closer than this look like one wire, if they run side by side."""
_ROUNDS = 3


class Run(NamedTuple):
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


def tracks(runs: Sequence[Run]) -> dict[Run, int]:
    """The runs that are not straight, each with its track, counted from the left."""
    order = _ordered(_with_doglegs([run for run in runs if run.exits != (run.entry,)], runs))
    extents = [run.extent for run in order]
    taken: list[int] = []
    for top, bottom in extents:
        beside = (
            track
            for track, (upper, lower) in zip(taken, extents, strict=False)
            if upper - _NEAR < bottom and top < lower + _NEAR
        )
        taken.append(max(beside, default=-1) + 1)
    return dict(zip(order, taken, strict=True))


def _with_doglegs(runs: Sequence[Run], everything: Sequence[Run]) -> list[Run]:
    """The runs, each before any that leaves at the height where it comes in."""
    leaving = {y: run for run in runs for y in run.exits if y != run.entry}
    used = sorted({y for run in everything for y in (run.entry, *run.exits)})
    later: dict[Run, None] = {}  # From the right to the left.
    firsts = []
    for start in runs:
        path: dict[Run, None] = {}
        run: Run | None = start
        while run and run not in later and run not in path:
            path[run] = None
            run = leaving.get(run.entry)
        later |= dict.fromkeys(reversed(path))
        if run and run in path:  # A loop, which the last run closes.
            firsts.append(next(reversed(path)))
    halves = {}
    for run in firsts:
        top, bottom = run.extent
        gaps = pairwise(used[bisect_left(used, top) : bisect_right(used, bottom)])
        upper, lower = max(gaps, key=lambda gap: gap[1] - gap[0])
        used.insert(used.index(lower), y := (upper + lower) / 2)
        halves[run] = run._replace(exits=(y,), ends=False), run._replace(entry=y, starts=False)
    whole = [run for run in reversed(later) if run not in halves]
    return [*(pair[0] for pair in halves.values()), *whole, *(pair[1] for pair in halves.values())]


def _ordered(runs: Sequence[Run]) -> list[Run]:
    """Each run in turn moves to its best place among the others."""
    extents = [run.extent for run in runs]
    # What it costs to have one run left of another, more than to have it on the right.
    excess: list[dict[int, int]] = [{} for _ in runs]
    for a, (top, bottom) in enumerate(extents):
        for b, (upper, lower) in enumerate(extents[:a]):
            if upper - _NEAR < bottom and top < lower + _NEAR:
                difference = _cost(runs[a], runs[b], extents[a], extents[b])
                difference -= _cost(runs[b], runs[a], extents[b], extents[a])
                excess[a][b], excess[b][a] = difference, -difference
    order = list(range(len(runs)))
    for _ in range(_ROUNDS):
        before = list(order)
        for run in before:
            order.remove(run)
            costs = list(accumulate((-excess[run].get(other, 0) for other in order), initial=0))
            order.insert(costs.index(min(costs)), run)
        if order == before:
            break
    return [runs[index] for index in order]


def _cost(
    left: Run, right: Run, left_extent: tuple[float, float], right_extent: tuple[float, float]
) -> int:
    if left.net == right.net:
        return 0 if left.starts else _OVERLAP
    exits, (top, bottom) = left.exits, right_extent
    near = exits[bisect_right(exits, right.entry - _NEAR) : bisect_left(exits, right.entry + _NEAR)]
    if right.entry in near:
        return _OVERLAP
    crossings = bisect_right(exits, bottom) - bisect_left(exits, top)
    crossings += left_extent[0] <= right.entry <= left_extent[1]
    return _CROSSING * crossings + _NEAR_MISS * len(near)
