"""Rows to try a program on."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from gatesim.engine.rows import counting_patterns

_DENSITY_BITS = 6


class Samples(NamedTuple):
    """An integer for each input, whose bit k is that input in sample k."""

    patterns: Sequence[int]
    size: int

    def row(self, sample: int) -> int:
        """The number of the row that a sample is."""
        return int("0" + "".join("01"[bits >> sample & 1] for bits in self.patterns), 2)


def every_row(inputs: int) -> Samples:
    return Samples(counting_patterns(inputs), 1 << inputs)


def random_rows(inputs: int, doublings: int) -> Samples:
    """2^doublings rows, the same each time.

    The first half rises from all low to nearly all high, which wakes wide ANDs, ORs and counters,
    and puts the rows that are easiest to read first. The second half is uniform.
    """
    generator, size = Random(0), 1 << doublings
    uniform, *digits = counting_patterns(doublings)[: _DENSITY_BITS + 1]
    density = [digits[0] | uniform, *(digit & ~uniform for digit in digits[1:])]
    patterns = []
    for _ in range(inputs):
        bits = 0
        for digit in reversed(density):  # Each round halves the chance, and adds half the digit.
            coins = generator.getrandbits(size)
            bits = bits & coins | digit & (bits | coins)
        patterns.append(bits)
    return Samples(patterns, size)
