"""How near to a target some of a neuron's weights can add up.

This is subset sum, so it is hard in general. The method is to meet in the middle (Horowitz and
Sahni, 1974): list the sums of two halves of the weights, and pair them. Where the lists would be
too long, the largest weights are settled greedily and only the others are searched.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

LEAST_EFFORT = 256
"""Steps for each half. They list all sums of 8 weights, so a search of 16 is complete."""

_HALF = 128
"""The most weights in a half, which is the width of the bit mask that says which are taken."""


class Half(NamedTuple):
    """The distinct sums of some weights, in rising order, each with its most valuable subset."""

    sums: list[int]
    subsets: list[int]
    """Each is a bit mask of the weights taken, with the subset's value in the bits above."""
    size: int

    def values(self) -> list[int]:
        return [subset >> _HALF for subset in self.subsets]


class SubsetSums(NamedTuple):
    """Subsets made of one from each half, and the `settled` weights, which add up to `base`."""

    small: Half
    large: Half
    settled: list[int]
    base: int
    complete: bool
    """Whether those are all the subsets that there are."""

    def around(self, target: int) -> tuple[int | None, int | None]:
        """The largest sum below the target, and the least sum that reaches it."""
        small, large = self.small.sums, self.large.sums
        cuts = [(part, bisect_left(large, target - self.base - part)) for part in small]
        below = max((part + large[cut - 1] for part, cut in cuts if cut), default=None)
        above = min((part + large[cut] for part, cut in cuts if cut < len(large)), default=None)
        return (
            None if below is None else below + self.base,
            None if above is None else above + self.base,
        )

    def subset(self, target: int) -> set[int] | None:
        """The positions of some weights that add up to exactly the target."""
        large = dict(zip(self.large.sums, self.large.subsets, strict=True))
        for part, subset in zip(self.small.sums, self.small.subsets, strict=True):
            if (other := large.get(target - self.base - part)) is not None:
                return {
                    *(i for i in range(self.small.size) if subset >> i & 1),
                    *(self.small.size + i for i in range(self.large.size) if other >> i & 1),
                    *self.settled,
                }
        return None


def search(
    weights: Sequence[int], target: int, effort: int, values: Sequence[int] | None = None
) -> SubsetSums:
    """Prepare to look near the target. The weights are positive and rising.

    `effort` bounds the steps spent on each half. `values` decide between subsets of equal sum.
    """
    values = values or [0] * len(weights)
    small = _half(weights[: (len(weights) + 1) // 2], values, effort)
    large = _half(weights[small.size :], values[small.size :], effort)
    searched = small.size + large.size
    # The searched weights have most sums near the middle of their range, so aim for that.
    room = target - sum(weights[:searched]) // 2
    settled, base = [], 0
    for position in range(len(weights) - 1, searched - 1, -1):
        if base + weights[position] <= room:
            settled.append(position)
            base += weights[position]
    return SubsetSums(small, large, settled, base, searched == len(weights))


def _half(weights: Sequence[int], values: Sequence[int], effort: int) -> Half:
    """Take weights from the front for as long as the effort lasts."""
    subsets, size = {0: 0}, 0
    for position, (weight, value) in enumerate(zip(weights[:_HALF], values, strict=False)):
        effort -= len(subsets)
        if effort < 0:
            break
        gain, size = (value << _HALF) + (1 << position), position + 1
        for total, subset in list(subsets.items()):
            total, subset = total + weight, subset + gain
            if total not in subsets or subset > subsets[total]:
                subsets[total] = subset
    sums = sorted(subsets)
    return Half(sums, [subsets[total] for total in sums], size)
