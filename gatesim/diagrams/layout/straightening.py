"""Shifting blocks up and down, a few at a time, to take corners out of the wires."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

_CORNER = 150
"""A corner is as bad as this much rise in an edge of strength 1."""
_SHORTEST_STEP = 10
"""A shorter step in a wire looks like a slip of the pen, and counts as two more corners."""
_LARGEST_MOVE = 24
"""A move that takes more blocks and edges with it is seldom a gain, and slow to judge."""
_ROUNDS = 3


class Gap(NamedTuple):
    """`lower` is at least `size` below `upper`."""

    upper: str
    lower: str
    size: int


class Pull(NamedTuple):
    """An edge, which is level when `head` is `drop` below `tail`."""

    tail: str
    head: str
    drop: int
    strength: int
    corners: int
    """How many it has if it is not level."""

    def cost(self, rise: int) -> int:
        corners = self.corners + 2 * (abs(rise) < _SHORTEST_STEP) if self.corners and rise else 0
        return self.strength * abs(rise) + _CORNER * corners


def straighten(heights: dict[str, int], gaps: Sequence[Gap], pulls: Sequence[Pull]) -> None:
    """Level each wire in turn, by moving one of its ends, wherever the whole gains by it."""
    shifter = _Shifter(heights, gaps, _keeping_balance(heights, pulls))
    waiting = shifter.pulls
    for _ in range(_ROUNDS):
        moved = {name for pull in waiting if pull.corners for name in shifter.level(pull)}
        waiting = [pull for pull in shifter.pulls if pull.tail in moved or pull.head in moved]


def _keeping_balance(heights: dict[str, int], pulls: Sequence[Pull]) -> list[Pull]:
    """A gate that stands midway between its sources is as in a textbook, and counts as level."""
    rises = [heights[pull.head] - heights[pull.tail] - pull.drop for pull in pulls]
    totals: defaultdict[str, int] = defaultdict(int)
    uneven = set()
    for pull, rise in zip(pulls, rises, strict=True):
        totals[pull.head] += rise
        if pull.corners < 2 or 0 < abs(rise) < _SHORTEST_STEP:
            uneven.add(pull.head)
    balanced = {head for head, total in totals.items() if not total} - uneven
    return [
        pull._replace(drop=pull.drop + rise) if pull.head in balanced else pull
        for pull, rise in zip(pulls, rises, strict=True)
    ]


class _Shifter:
    def __init__(self, heights: dict[str, int], gaps: Sequence[Gap], pulls: Sequence[Pull]) -> None:
        self.heights, self.pulls = heights, pulls
        self.ahead: defaultdict[tuple[str, int], list[tuple[str, int]]] = defaultdict(list)
        """For a block and a way, 1 for down or -1 for up: its neighbours, and the gap to each."""
        for upper, lower, size in gaps:
            self.ahead[upper, 1].append((lower, size))
            self.ahead[lower, -1].append((upper, size))
        self.pulls_on: defaultdict[str, list[Pull]] = defaultdict(list)
        for pull in pulls:
            self.pulls_on[pull.tail].append(pull)
            self.pulls_on[pull.head].append(pull)

    def level(self, pull: Pull) -> dict[str, int]:
        """Make the best of the moves that level this wire, if any gains, and give its shifts."""
        if not (rise := self._rise(pull)):
            return {}
        ends = (pull.head, -rise), (pull.tail, rise)
        moves = (self._move(*end, drag) for end in ends for drag in (False, True))
        gain, best = max(((self._gain(move), move) for move in moves), key=lambda pair: pair[0])
        if gain <= 0:
            return {}
        for name, shift in best.items():
            self.heights[name] += shift
        return best

    def _rise(self, pull: Pull) -> int:
        return self.heights[pull.head] - self.heights[pull.tail] - pull.drop

    def _move(self, first: str, shift: int, drag: bool) -> dict[str, int]:
        """The shifts of a block and all that it pushes; with `drag`, of all level with them."""
        heights, way = self.heights, 1 if shift > 0 else -1
        distances, queue, extent = {first: abs(shift)}, [first], 0
        for name in queue:  # The list grows as blocks are reached.
            if (extent := extent + 1 + len(self.pulls_on[name])) > _LARGEST_MOVE:
                return {}
            slacks = [
                (other, way * (heights[other] - heights[name]) - size)
                for other, size in self.ahead[name, way]
            ]
            for pull in self.pulls_on[name] if drag else ():
                if pull.corners and not self._rise(pull):
                    slacks.append((pull.head if pull.tail == name else pull.tail, 0))
            for other, slack in slacks:
                if distances[name] - slack > distances.get(other, 0):
                    distances[other] = distances[name] - slack
                    queue.append(other)
        return {name: way * distance for name, distance in distances.items()}

    def _gain(self, shifts: dict[str, int]) -> int:
        gain = 0
        for pull in {pull for name in shifts for pull in self.pulls_on[name]}:
            if change := shifts.get(pull.head, 0) - shifts.get(pull.tail, 0):
                rise = self._rise(pull)
                gain += pull.cost(rise) - pull.cost(rise + change)
        return gain
