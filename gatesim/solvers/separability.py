"""Can one neuron tell the high rows from the low ones? Either answer comes with exact evidence.

HiGHS does the search in floats, on a few rows at a time. Its answer is only a hint: weights are
checked in exact arithmetic, and a conflict is worked out in whole numbers from the rows it names.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gatesim.engine.numeric.signals import ROUNDING
from gatesim.model.numbers import Number, as_float, as_integers, exact
from gatesim.solvers.linear_program import Floats, LinearProgram, RowGeneration

_LARGEST = 1e150  # Products of two such floats do not overflow.
_NO_MARGIN = 1e-9
_LONGEST_CONFLICT = 20
"""Nobody reads a conflict of more rows, and exact arithmetic on a long one can take minutes."""


@dataclass(frozen=True)
class Separation:
    """`weights · row + bias` is above 0 on every high row and below 0 on every low row."""

    weights: tuple[int, ...]
    bias: int


@dataclass(frozen=True)
class Conflict:
    """High rows and low rows, equal in number, whose inputs have the same sum.

    Each maps a row's index to the number of times that it counts. A neuron's sums over the two
    groups would be equal, so it cannot be above 0 on all of one and on none of the other.
    """

    high: Mapping[int, int]
    low: Mapping[int, int]


def separate(rows: ArrayLike, high: ArrayLike) -> Separation | Conflict | None:
    """Weights that separate the rows, with a wide margin, or a proof that none do.

    `rows` is rows × inputs of finite numbers: bits, integers, Fractions, or floats, which mean
    their shortest decimal spelling. A conflict has at most inputs + 2 rows.
    None says that HiGHS found no weights, and that the conflict which it suggests is too long.
    """
    data = _Rows(np.asarray(rows), np.asarray(high, bool))
    if len(set(data.signs)) < 2:
        return Separation((0,) * data.values.shape[1], 1 if data.signs.sum() > 0 else -1)
    hint, chosen = _widest_margin(data)
    for plane in _roundings(data, hint):
        if not data.wrong(plane):
            return Separation(tuple(plane[:-1]), plane[-1])
    if hint is None and len(chosen) > _LONGEST_CONFLICT:
        return None
    while True:
        found = _exact_simplex([data.signed(row) for row in chosen])
        if isinstance(found, dict):
            return data.conflict((chosen[position], count) for position, count in found.items())
        if not (wrong := data.wrong(found)):
            return Separation(tuple(found[:-1]), found[-1])
        chosen += wrong


class _Rows:
    """The rows as given and as floats. A plane is the weights followed by the bias."""

    def __init__(self, values: NDArray[Any], high: NDArray[np.bool_]) -> None:
        self.values = values
        self.signs = np.where(high, 1, -1)
        floats = np.vectorize(as_float, [float])(values) if values.dtype == object else values
        self.floats = np.clip(floats.astype(float), -_LARGEST, _LARGEST)
        # Reading each number rounds once in its own type, and a dot product once for each term.
        narrow = values.dtype.kind == "f" and values.itemsize < 8
        limits = np.finfo(values.dtype if narrow else float)
        self._rounding = float(limits.eps) + (values.shape[-1] + 4) * ROUNDING
        self._underflow = float(limits.smallest_subnormal) * values.shape[-1] + 1 / _LARGEST

    def signed(self, row: int) -> list[Number]:
        """The row and a 1 for the bias, negated if it is low: a plane must be positive on it."""
        return [int(self.signs[row]) * exact(value) for value in (*self.values[row], 1)]

    def conflict(self, times: Iterable[tuple[int, int]]) -> Conflict:
        counted = sorted((row, count) for row, count in times if count)
        return Conflict(*({r: n for r, n in counted if self.signs[r] == s} for s in (1, -1)))

    def standardised(self) -> tuple[Floats, Floats, Floats]:
        """The floats less each column's centre and over its spread; the centres; the spreads."""
        centre, spread = self.floats.mean(axis=0), self.floats.std(axis=0)
        # Rounding in the mean can give a constant column a tiny spread.
        spread[(spread == 0) | (np.ptp(self.floats, axis=0) == 0)] = 1
        return (self.floats - centre) / spread, centre, spread

    def margins(self, plane: Floats) -> Floats:
        margins: Floats = self.signs * (self.floats @ plane[:-1] + plane[-1])
        return margins

    def wrong(self, plane: Sequence[int]) -> list[int]:
        """A few of the rows that the plane gets wrong, worst first; none only if there are none."""
        largest = max(1, *map(abs, plane))
        scaled = np.array([number / largest for number in plane])
        margins, sizes = self.margins(scaled), np.abs(self.floats)
        error = self._rounding * (sizes @ np.abs(scaled[:-1]) + abs(scaled[-1])) + self._underflow
        doubtful = np.flatnonzero((margins <= error) | (sizes == _LARGEST).any(axis=1))
        wrong = []
        for row in doubtful[np.argsort(margins[doubtful], kind="stable")].tolist():
            if sum(w * x for w, x in zip(plane, self.signed(row), strict=True)) <= 0:
                wrong.append(row)
                if len(wrong) == len(plane):
                    break
        return wrong


def _widest_margin(data: _Rows) -> tuple[Floats | None, list[int]]:
    """The plane that HiGHS finds best, if it has a margin, and the rows that hold it in place."""
    standard, centre, spread = data.standardised()
    inputs, signs = len(centre), data.signs
    reach = np.array([*np.ones(inputs), np.inf, np.inf])  # The weights, the bias, the margin.
    program = LinearProgram([*np.zeros(inputs + 1), -1], -reach, reach)
    matrix = np.column_stack([standard * signs[:, None], signs, -np.ones(len(signs))])
    rows = RowGeneration(program, matrix, 0, np.array([signs.argmax(), signs.argmin()]))
    if (solution := rows.solve(tolerance=_share_of_margin)) is None:
        return None, rows.added[:2]
    holding = [row for row, dual in zip(rows.added, program.duals(), strict=True) if dual]
    if solution[-1] < _NO_MARGIN:
        return None, holding
    weights = solution[:inputs] / spread
    return np.append(weights, solution[inputs] - weights @ centre), holding


def _share_of_margin(solution: Floats) -> float:
    """Nearly the widest margin will do. Once there is none, no further row can bring one back."""
    margin = float(solution[-1])
    return margin / 1000 if margin >= _NO_MARGIN else math.inf


def _roundings(data: _Rows, plane: Floats | None) -> Iterator[list[int]]:
    """Whole multiples of the plane that keep most of its margin, shortest first."""
    if plane is None:
        return
    plane = plane / np.abs(plane).max()
    margin = data.margins(plane).min()
    for scale in (10.0**digits for digits in range(18)):
        rounded = np.round(plane * scale)
        if data.margins(rounded).min() > 0.9 * margin * scale:
            yield _lowest_terms([int(number) for number in rounded])


def _exact_simplex(vectors: Sequence[Sequence[Number]]) -> dict[int, int] | list[int]:
    """How often to count each vector so that they add up to zero, or a plane positive on all.

    Gordan's theorem says that exactly one exists. This is phase one of the simplex method on
    `sum of λ·vector = 0, sum of λ = 1`, with Edmonds's integer pivots and the lexicographic rule.
    """
    equations, scales = zip(*map(as_integers, zip(*vectors, strict=True)), strict=True)
    height = len(equations) + 1
    # A line is its right-hand side, then the artificial variables, then the λs.
    table = [
        [int(i == height - 1), *(int(i == j) for j in range(height)), *equation]
        for i, equation in enumerate([*equations, [1] * len(vectors)])
    ]
    costs = [sum(column) for column in zip(*table, strict=True)]
    basis, divisor = {}, 1
    while costs[0]:
        enter = max(range(height + 1, len(costs)), key=costs.__getitem__)
        if costs[enter] <= 0:
            duals = costs[1:height]
            return _lowest_terms([-dual * scale for dual, scale in zip(duals, scales, strict=True)])
        leave = _leaving_line(table, enter)
        pivot = table[leave]
        for line in (*table, costs):
            if line is not pivot:
                keep, drop = pivot[enter], line[enter]
                line[:] = [(a * keep - b * drop) // divisor for a, b in zip(line, pivot)]  # noqa: B905
        basis[leave], divisor = enter - height - 1, pivot[enter]
    counts = {vector: table[line][0] for line, vector in basis.items() if table[line][0]}
    return dict(zip(counts, _lowest_terms(list(counts.values())), strict=True))


def _leaving_line(table: list[list[int]], enter: int) -> int:
    lines = [i for i, line in enumerate(table) if line[enter] > 0]
    column = 0
    while len(lines) > 1:
        ratios = {i: Fraction(table[i][column], table[i][enter]) for i in lines}
        least = min(ratios.values())
        lines = [i for i in lines if ratios[i] == least]
        column += 1
    return lines[0]


def _lowest_terms(numbers: list[int]) -> list[int]:
    divisor = math.gcd(*numbers) or 1
    return [number // divisor for number in numbers]
