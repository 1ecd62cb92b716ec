"""Minimal weights for given rows: the whole numbers with the least sum of magnitudes."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gatesim.solvers.linear_program import TOLERANCE, Floats, LinearProgram, RowGeneration, least_of
from gatesim.synthesis.network import Bounds, Threshold

Rows = NDArray[np.signedinteger[Any]]
"""Rows × columns of small whole numbers, most often bits."""

Mask = NDArray[np.bool_]
"""Whether each row is high."""

_SCALES = (1, 1.125, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 8, 12)
_TRUSTED_WEIGHT = 100_000
"""HiGHS takes numbers within 1e-6 for equal, which near a million would hide a whole unit."""


class Fit(NamedTuple):
    """With no neuron, `ruled_out` says that none is within the bounds. Else nothing is known."""

    neuron: Threshold | None
    ruled_out: bool = False


def minimal_neuron(rows: Rows, high: Mask, bounds: Bounds, seconds: float = math.inf) -> Fit:
    """The neuron over the columns whose weights have the least sum of magnitudes.

    The search for whole weights gives up after `seconds`.
    """
    if high.all() or not high.any():
        return Fit(Threshold({}, 0 if high.all() else 1))
    search = _Search(rows, high, bounds.weight)
    weights = search.solve()
    if weights is not None and (
        np.count_nonzero(weights.round()) > bounds.fanin
        or np.abs(weights - weights.round()).max() > TOLERANCE
    ):
        search.program.make_whole(2 * len(weights))
        if bounds.fanin < len(weights):
            search.limit_fanin(int(bounds.fanin))
        weights = search.solve(seconds)
    if weights is None:
        return Fit(None, search.program.is_infeasible() and search.largest <= _TRUSTED_WEIGHT)
    return Fit(_rounded(weights, rows, high, bounds))


def rounded_neuron(rows: Rows, high: Mask, bounds: Bounds) -> Threshold | None:
    """Rounds the best real weights. That is quicker, but can miss a neuron under bounds."""
    if high.all() or not high.any():
        return minimal_neuron(rows, high, bounds).neuron
    if (weights := _Search(rows, high, bounds.weight).solve(widest=2 + bounds.fanin)) is None:
        return None
    enough = 2 * int(np.abs(rows).max(axis=0).sum())  # This scale outweighs any rounding.
    scales = (*_SCALES, *(1 << doublings for doublings in range(4, enough.bit_length() + 1)))
    scaled = (_rounded(weights * scale, rows, high, bounds) for scale in scales)
    return next(filter(None, scaled), None)


def _rounded(weights: Floats, rows: Rows, high: Mask, bounds: Bounds) -> Threshold | None:
    """The nearest whole weights, if in whole numbers they prove right and within the bounds."""
    whole = weights.round().astype(np.int64)
    read = np.flatnonzero(whole)
    sums = rows[:, read] @ whole[read]
    least, most = int(sums[~high].max()) + 1, int(sums[high].min())
    neuron = Threshold({i: w for i, w in enumerate(whole.tolist()) if w}, (least + most) // 2)
    return neuron if least <= most and bounds.allow(neuron.weights.values()) else None


class _Search:
    """The variables are each weight's positive part, each negative part, and the threshold."""

    def __init__(self, rows: Rows, high: Mask, largest: float) -> None:
        self.columns = columns = rows.shape[1]
        self.largest = largest
        signs = np.where(high, 1.0, -1.0)
        signed = rows * signs[:, None]
        costs, lower = np.ones(2 * columns + 1), np.zeros(2 * columns + 1)
        upper = np.full(2 * columns + 1, float(largest))
        costs[-1], lower[-1], upper[-1] = 0, -np.inf, np.inf
        self.program = LinearProgram(costs, lower, upper)
        # The gap between the two groups' means (Chow's parameters) is a fair first guess at the
        # weights, and the rows that it finds hardest are likely to be the ones that matter.
        scores = signs * (rows @ (rows[high].mean(axis=0) - rows[~high].mean(axis=0)))
        groups = map(np.flatnonzero, (high, ~high))
        hardest = np.concatenate([group[least_of(scores[group], columns + 4)] for group in groups])
        matrix = np.column_stack([signed, -signed, -signs])
        self.rows = RowGeneration(self.program, matrix, 1.0 - high, hardest)

    def solve(self, seconds: float = math.inf, widest: float = math.inf) -> Floats | None:
        """The best weights that are right on every row.

        It gives up once the rows so far take more than `widest` weights. More seldom take fewer.
        """

        def weights(solution: Floats) -> Floats:
            return solution[: self.columns] - solution[self.columns : 2 * self.columns]

        def is_too_wide(solution: Floats) -> bool:
            return bool(np.count_nonzero(np.abs(weights(solution)) > TOLERANCE) > widest)

        found = self.rows.solve(seconds, lambda x: math.inf if is_too_wide(x) else TOLERANCE)
        return None if found is None or is_too_wide(found) else weights(found)

    def limit_fanin(self, fanin: int) -> None:
        """Give each column a switch, of which `fanin` may be on."""
        # No function of k bits needs a weight above (k + 1)^((k + 1) / 2) / 2^k (Muroga, 1971).
        k = min(fanin, 16)
        largest = self.largest = min(self.largest, 2 * (k + 1) ** ((k + 1) / 2) // 2**k)
        columns, each = self.columns, np.eye(self.columns)
        self.program.add_switches(columns)
        self.program.require(np.hstack([-each, -each, np.zeros((columns, 1)), largest * each]), 0)
        self.program.require(np.array([[0] * (2 * columns + 1) + [-1] * columns]), -fanin)
