"""All the choices in flat arrays, so that NumPy can go through them at once."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from gatesim.synthesis.mapping.choices import Choices, Sources

WIRE_COST = 0.02
"""As a share of a neuron. Of two covers of one size, the narrower has more room for merging."""
MOST_ADDED = 24
"""Signals that one change to a cover may bring in."""
NEVER = 1 << 28
"""The depth of a signal that cannot be had."""

_PRICING_PASSES = 3  # Each looks one neuron further back, and the next call goes on from there.
_WORST_LOSS = 1.2  # In neurons. Annealing would hardly ever accept more.


class Shortlist(NamedTuple):
    """Both lists are by signal."""

    prices: list[float]
    """About how many neurons it would take to bring the signal into the cover."""
    neurons: list[Sequence[Sources]]
    """The choices that are worth a try, cheapest first."""


class Catalogue:
    """Neurons are numbered signal by signal, and `_sources` lists those of each in turn."""

    def __init__(self, choices: Choices) -> None:
        every = [*chain.from_iterable(choices.neurons)]
        counts = np.array([*map(len, choices.neurons)])
        self._neurons = np.fromiter(every, object)
        self._signals = np.repeat(np.arange(len(counts)), counts)
        self._fanins = np.fromiter(map(len, every), np.intp)
        self._sources = np.fromiter(chain.from_iterable(every), np.intp)
        self._first_sources = np.cumsum(self._fanins) - self._fanins
        self._computed = np.flatnonzero(counts)
        self._first_neurons = (np.cumsum(counts) - counts)[self._computed]
        self._prices = np.full(len(counts), float(MOST_ADDED))

    def earliest(self) -> list[int]:
        """For each signal, the least depth that any cover gives it."""
        depths = np.zeros(len(self._prices), np.intp)
        found = np.full(len(self._computed), NEVER)
        while (found != depths[self._computed]).any():
            depths[self._computed] = found
            latest = np.maximum.reduceat(depths[self._sources], self._first_sources)
            found = np.minimum(1 + np.minimum.reduceat(latest, self._first_neurons), NEVER)
        listed: list[int] = depths.tolist()
        return listed

    def shortlist(self, uses: Sequence[int], freed: Sequence[int]) -> Shortlist:
        """For a cover in which each signal has so many uses, and alone needs so many neurons."""
        absent, prices = np.array(uses) == 0, self._prices
        for _ in range(_PRICING_PASSES):
            added = np.add.reduceat((prices * absent)[self._sources], self._first_sources)
            least = np.minimum.reduceat(added, self._first_neurons)
            prices[self._computed] = np.minimum(1 + least, MOST_ADDED)
        kept = np.flatnonzero(added < (prices - 1 + freed + _WORST_LOSS)[self._signals])
        costs = (added + WIRE_COST * self._fanins)[kept]
        kept = kept[np.lexsort((costs, self._signals[kept]))]
        neurons = self._neurons[kept].tolist()
        starts = np.searchsorted(self._signals[kept], np.arange(len(uses) + 1)).tolist()
        return Shortlist(prices.tolist(), [neurons[start:end] for start, end in pairwise(starts)])
