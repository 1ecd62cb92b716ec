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
_ALLOWANCE = 1e-5
"""Each demand is eased by this much, which is more than HiGHS's tolerances and any rounding."""


class Cases(NamedTuple):
    """Cases × the open neurons that have been decided, in their order."""

    signs: Array
    """1 for high and -1 for low."""
    mixes: Array
    """Shares that add up to 1, in which the neurons' demands are added into one."""

    def where(self, chosen: Array | slice) -> Cases:
        return Cases(self.signs[chosen], self.mixes[chosen])


class Branching:
    def __init__(self, near: Neighbourhood) -> None:
        self.near, network = near, near.network
        nodes = near.open_nodes()
        # The neurons that are hardest to turn go first, since turning them soon runs out of flips.
        sums = near.sums[nodes]
        reach = np.where(sums > 0, sums - near.least[nodes], near.most[nodes] - sums)
        self.nodes = nodes = nodes[
            np.argsort(-abs(sums) / (reach + network.slack[nodes]), kind="stable")
        ]
        scale = abs(near.gains[nodes]).max(axis=1, initial=0) + network.slack[nodes]
        self.gains, self.sums = near.gains[nodes] / scale[:, None], near.sums[nodes] / scale
        self.gaps = (network.gaps[nodes] - network.slack[nodes]) / scale - _ALLOWANCE
        self.is_complete = True
        """False once a case has been met that could be neither ruled out nor confirmed."""

    def search(self, deadline: float) -> Search:
        findings = self.near.findings
        stack = [Cases(np.zeros((1, 0)), np.zeros((1, 0)))]
        while stack and findings.pending and self.is_complete:
            cases = stack.pop()
            cases = cases.where(self._may_break(cases))
            cases = cases.where(self._may_be_met(cases, _ROUNDS))
            if cases.signs.shape[1] == len(self.nodes):
                yield from self._settle(cases, deadline)
            else:
                stack += self._split(cases)
            yield 0
        if self.is_complete:
            findings.pending.clear()

    def _may_break(self, cases: Cases) -> Array:
        """False for the cases in which the bounds prove every pending claim."""
        near, (count, depth) = self.near, cases.signs.shape
        least, most = (np.repeat(sums[:, None], count, axis=1) for sums in (near.least, near.most))
        decided = self.nodes[:depth]
        least[decided] = most[decided] = (cases.signs * (1 + 2 * near.network.slack[decided])).T
        _, _, may = near.broken(near.network.bounds(least, most))
        return np.asarray(may.any(axis=0))

    def _split(self, cases: Cases) -> list[Cases]:
        """Batches of the cases with one more neuron decided. The last has it as at the centre."""
        count, depth = cases.signs.shape
        at_centre = 1 if self.sums[depth] > 0 else -1
        signs = np.repeat([-at_centre, at_centre], count)
        shares = np.repeat([1 / 4, 1 / 64], count)
        mixes = np.column_stack([np.tile(cases.mixes, (2, 1)), shares])
        both = Cases(
            np.column_stack([np.tile(cases.signs, (2, 1)), signs]),
            mixes / mixes.sum(axis=1, keepdims=True),
        )
        return [both.where(slice(at, at + _BATCH)) for at in range(0, 2 * count, _BATCH)]

    def _demands(self, signs: Array) -> Array:
        """How much the flips must gain for each neuron, in the direction of its sign."""
        depth = signs.shape[-1]
        demands: Array = self.gaps[:depth] - signs * self.sums[:depth]
        return demands

    def _may_be_met(self, cases: Cases, rounds: int) -> Array:
        """False for the cases that provably no row meets.

        A row that meets every demand meets any mix of them, and a mix is one sum, which is bounded
        as a neuron's is. Each round shifts the mix towards the demands that its best row misses.
        """
        gains, demands = self.gains[: cases.signs.shape[1]], self._demands(cases.signs)
        possible = np.ones(len(demands), bool)
        doubtful = np.arange(len(demands))
        for done in range(rounds):
            signs, mixes = cases.where(doubtful)
            _, flips = self.near.best_gains((signs * mixes) @ gains)
            missed = demands[doubtful] - signs * (flips @ gains.T)
            possible[doubtful] = (mixes * missed).sum(axis=1) <= 0
            worst = missed.max(axis=1, initial=0, keepdims=True)
            mixes = (
                mixes
                * np.exp((missed - worst) * 2 / (1 + self.near.region.flips) / (1 + done) ** 0.5)
                + 1e-3
            )
            cases.mixes[doubtful] = mixes / mixes.sum(axis=1, keepdims=True)
            doubtful = doubtful[possible[doubtful] & (worst[:, 0] > 0)]
        return possible

    def _settle(self, cases: Cases, deadline: float) -> Search:
        """Find a row for each case in which every open neuron is decided, or rule the case out."""
        near = self.near
        cases = cases.where(self._may_be_met(cases, _LAST_ROUNDS))
        for number, signs in enumerate(cases.signs):
            case = cases.where(slice(number, number + 1))
            if not (near.findings.pending and self.is_complete):
                return
            if (
                self._may_break(case).any()
                and (flips := self._flips_for(signs, deadline)) is not None
            ):
                refute_by_replay(near.claims, near.row(flips), near.findings)
                self.is_complete = not (near.findings.pending and self._may_break(case).any())
            yield 0

    def _flips_for(self, signs: Array, deadline: float) -> Array | None:
        from gatesim.solvers.linear_program import LinearProgram

        region, gains, demands = self.near.region, signs[:, None] * self.gains, self._demands(signs)
        is_counted = np.arange(gains.shape[1]) < len(region.counted)
        # A flip is of no use if, with the best that others can add, some demand is still missed.
        best, chosen = self.near.best_gains(gains)
        given_up = np.where(chosen & is_counted, gains, np.inf).min(axis=1, initial=np.inf)
        is_full = (chosen & is_counted).sum(axis=1) == region.flips
        loss = np.where(is_full[:, None] & is_counted, given_up[:, None], 0) - gains
        usable = np.flatnonzero((loss <= (best - demands)[:, None]).all(axis=0))
        if not len(usable):
            return usable if (demands <= 0).all() else None
        program = LinearProgram(np.zeros(len(usable)), 0, 1)
        program.require(gains[:, usable], demands)
        program.require(-1.0 * is_counted[None, usable], -region.flips)
        program.make_whole(len(usable))
        solution = program.solve(max(0, deadline - time.monotonic()))
        if solution is None:
            self.is_complete = program.is_infeasible()
            return None
        return usable[solution > 0.5]
