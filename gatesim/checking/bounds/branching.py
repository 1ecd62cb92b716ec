"""Branch and bound over the neurons of the front that bounds leave open.

A case says of some open neurons that they are high or low. It is dropped if no claim can be broken
then, or if no row of the region gives those values. A case that is left at the end is a small
integer program, whose answer is a row that breaks a claim.
"""

from __future__ import annotations

import time
from typing import NamedTuple

import numpy as np

from gatesim.checking.bounds.neighbourhood import Neighbourhood
from gatesim.checking.findings import Search
from gatesim.checking.replay import refute_by_replay
from gatesim.engine.numeric.signals import Array

_BATCH = 512
_ROUNDS, _LAST_ROUNDS = 3, 30
"""How often a case's mix is improved: after each new neuron, and before an integer program."""
_TURNED_SHARE, _KEPT_SHARE, _LEAST_SHARE = 1 / 4, 1 / 64, 1 / 1000
"""A new neuron's share of a mix. One that keeps its value at the centre seldom costs any flips."""
_ALLOWANCE = 1e-5
"""Each demand is eased by this much, which is more than HiGHS's tolerances and any rounding."""


class Cases(NamedTuple):
    """Cases × the open neurons that have been decided, in their order."""

    signs: Array
    """1 for high and -1 for low."""
    mixes: Array
    """The shares in which the neurons' demands are added into one."""

    def where(self, chosen: Array | slice) -> Cases:
        return Cases(self.signs[chosen], self.mixes[chosen])


class Branching:
    """Its sums, gains and gaps are the open neurons', scaled so that no gain is more than 1."""

    def __init__(self, near: Neighbourhood) -> None:
        self.near, network, nodes = near, near.network, near.open_nodes()
        # The neurons that are hardest to turn go first, since turning them soon uses up the flips.
        reach = np.where(near.sums > 0, near.sums - near.least, near.most - near.sums)
        hardness = abs(near.sums) / (reach + network.slack)
        self.nodes = nodes = nodes[np.argsort(-hardness[nodes], kind="stable")]
        scale = abs(near.gains[nodes]).max(axis=1, initial=0) + network.slack[nodes]
        self.gains, self.sums = near.gains[nodes] / scale[:, None], near.sums[nodes] / scale
        self.gaps = (network.gaps[nodes] - network.slack[nodes]) / scale - _ALLOWANCE
        self.is_stuck = False
        """Whether some case could be neither ruled out nor confirmed."""

    def search(self, deadline: float) -> Search:
        findings = self.near.findings
        stack = [Cases(np.zeros((1, 0)), np.zeros((1, 0)))]
        while stack and findings.pending and not self.is_stuck:
            cases = stack.pop()
            cases = self._not_ruled_out(cases.where(self._may_break(cases)), _ROUNDS)
            if cases.signs.shape[1] < len(self.nodes):
                stack += self._split(cases)
            else:
                yield from self._settle(self._not_ruled_out(cases, _LAST_ROUNDS), deadline)
            yield 0
        if not self.is_stuck:
            findings.pending.clear()

    def _may_break(self, cases: Cases) -> Array:
        """False for the cases in which the bounds prove every pending claim."""
        near, (count, depth) = self.near, cases.signs.shape
        least, most = (np.repeat(sums[:, None], count, axis=1) for sums in (near.least, near.most))
        decided = self.nodes[:depth]
        least[decided] = most[decided] = (cases.signs * (1 + 2 * near.network.slack[decided])).T
        may_break = np.zeros(count, bool)
        for broken in near.broken(near.network.bounds(least, most)).values():
            may_break |= broken.high > 0
        return may_break

    def _split(self, cases: Cases) -> list[Cases]:
        """The cases with one more neuron decided, in batches. In the last it keeps its value."""
        count, depth = cases.signs.shape
        kept = 1 if self.sums[depth] > 0 else -1
        signs = [np.tile(cases.signs, (2, 1)), np.repeat([-kept, kept], count)]
        mixes = [np.tile(cases.mixes, (2, 1)), np.repeat([_TURNED_SHARE, _KEPT_SHARE], count)]
        both = Cases(np.column_stack(signs), np.column_stack(mixes))
        return [both.where(slice(at, at + _BATCH)) for at in range(0, 2 * count, _BATCH)]

    def _demands(self, signs: Array) -> Array:
        """How much the flips must gain for each neuron, in the direction of its sign."""
        depth = signs.shape[-1]
        demands: Array = self.gaps[:depth] - signs * self.sums[:depth]
        return demands

    def _not_ruled_out(self, cases: Cases, rounds: int) -> Cases:
        """Drop cases that provably no row meets, and improve the mixes of the others.

        A row that meets every demand meets any mix of them, and a mix is one sum, which is bounded
        as a neuron's is. Each round shifts the mix towards the demands that its best row misses:
        this is the method of multiplicative weights, on the dual of a linear program.
        """
        gains, demands = self.gains[: cases.signs.shape[1]], self._demands(cases.signs)
        possible, doubtful = np.ones(len(demands), bool), np.arange(len(demands))
        for step in 2 / (1 + self.near.region.flips) / np.sqrt(1 + np.arange(rounds)):
            if not len(doubtful):
                break
            signs, mixes = cases.where(doubtful)
            flips = self.near.best_flips((signs * mixes) @ gains)
            missed = demands[doubtful] - signs * (flips @ gains.T)
            possible[doubtful] = (mixes * missed).sum(axis=1) <= 0
            worst = missed.max(axis=1, initial=0)
            mixes = mixes * np.exp(step * (missed - worst[:, None])) + _LEAST_SHARE
            cases.mixes[doubtful] = mixes / mixes.sum(axis=1, keepdims=True)
            doubtful = doubtful[possible[doubtful] & (worst > 0)]
        return cases.where(possible)

    def _settle(self, cases: Cases, deadline: float) -> Search:
        """Find a row for each case in which every open neuron is decided, or rule the case out."""
        near = self.near
        for case in (cases.where(slice(at, at + 1)) for at in range(len(cases.signs))):
            if self.is_stuck or not self._may_break(case).any():
                continue
            if (flips := self._flips_for(case.signs[0], deadline)) is not None:
                near.refute_with(flips)
                if self._may_break(case).any():  # The floats cannot tell.
                    refute_by_replay(near.claims, near.row(flips), near.findings)
                self.is_stuck = bool(self._may_break(case).any())
            yield 0

    def _flips_for(self, signs: Array, deadline: float) -> Array | None:
        """Flips that give every open neuron its sign, by an integer program."""
        from gatesim.solvers.linear_program import LinearProgram

        region, gains, demands = self.near.region, signs[:, None] * self.gains, self._demands(signs)
        usable = self._usable_flips(gains, demands)
        if not len(usable):
            return usable if (demands <= 0).all() else None
        program = LinearProgram(np.zeros(len(usable)), 0, 1)
        program.require(gains[:, usable], demands)
        program.require(-1.0 * (usable < len(region.counted))[None], -region.flips)
        program.make_whole(len(usable))
        if (solution := program.solve(max(0, deadline - time.monotonic()))) is None:
            self.is_stuck = not program.is_infeasible()
            return None
        return usable[solution > 0.5]

    def _usable_flips(self, gains: Array, demands: Array) -> Array:
        """A flip is of no use if some demand is still missed with the best that others can add."""
        region, best = self.near.region, self.near.best_flips(gains)
        is_counted = np.arange(gains.shape[1]) < len(region.counted)
        spent = best & is_counted
        # When the best row has used every flip, another can come in only for the weakest of those.
        is_full = spent.sum(axis=1, keepdims=True) == region.flips
        weakest = np.where(spent, gains, np.inf).min(axis=1, keepdims=True, initial=np.inf)
        loss = np.where(is_full & is_counted, weakest, 0) - gains
        spare = (gains * best).sum(axis=1) - demands
        return np.flatnonzero((loss <= spare[:, None]).all(axis=0))
