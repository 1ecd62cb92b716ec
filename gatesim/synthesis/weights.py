"""The lightest whole weights that separate given rows."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gatesim.solvers.linear_program import Floats, LinearProgram, least_of
from gatesim.synthesis.network import Bounds, Threshold

Rows = NDArray[np.signedinteger[Any]]
"""Rows × columns of small whole numbers, most often bits."""

Levels = NDArray[np.bool_]
"""Whether each row is high."""

_TOLERANCE = 1e-6
_TRUSTED_WEIGHT = 100_000
"""HiGHS takes numbers within 1e-6 for equal, which near a million would hide a whole unit."""


class Fit(NamedTuple):
    """With no neuron, `ruled_out` says that none is within the bounds. Else nothing is known."""

    neuron: Threshold | None
    ruled_out: bool = False


def lightest(rows: Rows, high: Levels, bounds: Bounds, seconds: float = math.inf) -> Fit:
    """The neuron over the columns whose weights have the least sum of magnitudes.

    The search for whole weights gives up after `seconds`.
    """
    if high.all() or not high.any():
        return Fit(Threshold({}, 0 if high.all() else 1))
    search = _Search(rows, high, bounds.weight)
    weights = search.solve()
    if weights is not None and (
        np.count_nonzero(weights.round()) > bounds.fanin
        or np.abs(weights - weights.round()).max() > _TOLERANCE
    ):
        search.program.make_whole(2 * len(weights))
        search.program.highs.setOptionValue("time_limit", float(seconds))
        if bounds.fanin < len(weights):
            search.limit_fanin(int(bounds.fanin))
        weights = search.solve()
    if weights is None:
        return Fit(None, search.program.is_infeasible() and search.heaviest <= _TRUSTED_WEIGHT)
    return Fit(_rounded(weights, rows, high, bounds))


def light(rows: Rows, high: Levels, bounds: Bounds) -> Threshold | None:
    """A quicker `lightest` that rounds the best real weights. It can miss a neuron under bounds."""
    if high.all() or not high.any():
        return lightest(rows, high, bounds).neuron
    if (weights := _Search(rows, high, bounds.weight).solve()) is None:
        return None
    scales = (1, 1.5, 2, 3, 4, 6, 12, 2 * len(weights))  # The last outweighs any rounding.
    scaled = (_rounded(weights * scale, rows, high, bounds) for scale in scales)
    return next(filter(None, scaled), None)


def _rounded(weights: Floats, rows: Rows, high: Levels, bounds: Bounds) -> Threshold | None:
    """The nearest whole weights, if in whole numbers they prove right and within the bounds."""
    whole = weights.round().astype(np.int64)
    sums = rows @ whole
    least, most = int(sums[~high].max()) + 1, int(sums[high].min())
    neuron = Threshold({i: w for i, w in enumerate(whole.tolist()) if w}, (least + most) // 2)
    return neuron if least <= most and bounds.allow(neuron.weights.values()) else None


class _Search:
    """The variables are each weight's positive part, each negative part, and the threshold."""

    def __init__(self, rows: Rows, high: Levels, heaviest: float) -> None:
        self.columns = columns = rows.shape[1]
        self.heaviest = heaviest
        signs = np.where(high, 1.0, -1.0)
        self.signed = np.column_stack([rows * signs[:, None], -signs])
        self.least = 1.0 - high
        costs, lower = np.ones(2 * columns + 1), np.zeros(2 * columns + 1)
        upper = np.full(2 * columns + 1, float(heaviest))
        costs[-1], lower[-1], upper[-1] = 0, -np.inf, np.inf
        self.program = LinearProgram(costs, lower, upper)
        # The gap between the two groups' means (Chow's parameters) is a fair first guess at the
        # weights, and the rows that it finds hardest are likely to be the ones that matter.
        scores = signs * (rows @ (rows[high].mean(axis=0) - rows[~high].mean(axis=0)))
        for group in map(np.flatnonzero, (high, ~high)):
            self._require(group[least_of(scores[group], columns + 4)])

    def solve(self) -> Floats | None:
        """The best weights, adding rows to the program until they are right on all."""
        columns = self.columns
        while (solution := self.program.solve()) is not None:
            weights = solution[:columns] - solution[columns : 2 * columns]
            slack = self.signed @ np.append(weights, solution[2 * columns]) - self.least
            wrong = np.flatnonzero(slack < -_TOLERANCE)
            if not len(wrong):
                return weights
            self._require(wrong[least_of(slack[wrong], columns + 8)])
        return None

    def limit_fanin(self, fanin: int) -> None:
        """Give each column a switch, of which `fanin` may be on."""
        # No function of k bits needs a weight above (k + 1)^((k + 1) / 2) / 2^k (Muroga, 1971).
        k = min(fanin, 16)
        heaviest = self.heaviest = min(self.heaviest, 2 * (k + 1) ** ((k + 1) / 2) // 2**k)
        columns, each = self.columns, np.eye(self.columns)
        for _ in range(columns):
            self.program.highs.addBinary()
        self.program.require(np.hstack([-each, -each, np.zeros((columns, 1)), heaviest * each]), 0)
        self.program.require(np.array([[0] * (2 * columns + 1) + [-1] * columns]), -fanin)

    def _require(self, batch: NDArray[np.intp]) -> None:
        signed = self.signed[batch]
        matrix = np.hstack([signed[:, :-1], -signed[:, :-1], signed[:, -1:]])
        self.program.require(matrix, self.least[batch])
        self.least[batch] = -np.inf  # So that rounding cannot bring a row up a second time.
