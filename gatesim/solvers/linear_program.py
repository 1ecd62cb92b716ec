"""Linear and integer programs, in floats. This is the only module that calls HiGHS."""

import math
import threading
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import highspy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gatesim.model.waiting import wait_until

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

TOLERANCE = 1e-6
"""HiGHS takes numbers that are this close for equal."""

_SOLVER_THREAD = threading.Lock()


class LinearProgram:
    """A minimisation whose constraints may arrive a few at a time."""

    def __init__(self, costs: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> None:
        self._highs = highspy.Highs()
        self._set(output_flag=False, presolve="off")
        self._whole = False
        size = np.size(costs)
        self._highs.addVars(size, np.full(size, lower, float), np.full(size, upper, float))
        self._highs.changeColsCost(size, np.arange(size, dtype=np.int32), np.asarray(costs, float))

    def require(self, matrix: NDArray[Any], least: ArrayLike) -> None:
        """Add the constraints `matrix @ variables >= least`."""
        rows, columns = matrix.nonzero()
        starts = np.searchsorted(rows, np.arange(len(matrix)))
        self._add_rows(starts, columns, matrix[rows, columns], least)

    def require_sums(self, groups: Sequence[Sequence[int]], least: ArrayLike) -> None:
        """Add a constraint for each group of variables: that they add up to `least` or more."""
        columns = np.fromiter(chain.from_iterable(groups), np.int32)
        starts = np.cumsum([0, *map(len, groups)])[:-1]
        self._add_rows(starts, columns, np.ones(len(columns)), least)

    def add_switches(self, count: int) -> None:
        """Add variables that are 0 or 1, and cost nothing."""
        for _ in range(count):
            self._highs.addBinary()

    def make_whole(self, count: int) -> None:
        """Allow only whole values for the first `count` variables."""
        self._set(mip_rel_gap=0, mip_heuristic_run_feasibility_jump=False)  # It is slow to start.
        self._whole = True
        whole = np.full(count, highspy.HighsVarType.kInteger.value, np.uint8)
        self._highs.changeColsIntegrality(count, np.arange(count, dtype=np.int32), whole)

    def confine(self, lower: Floats, upper: Floats) -> None:
        """Give every variable new bounds. The next `solve` goes on from the last solution."""
        self._highs.changeColsBounds(
            len(lower), np.arange(len(lower), dtype=np.int32), lower, upper
        )

    def solve(self, seconds: float = math.inf, nodes: int | None = None) -> Floats | None:
        """The best values of the variables, or None if HiGHS proves none best, for any reason.

        It gives up after so many seconds or, in a search for whole values, so many nodes.
        """
        if self._whole:
            self._set(time_limit=float(seconds), mip_max_nodes=nodes or highspy.kHighsIInf)
            self._run_interruptibly()
        else:
            self._set(time_limit=self._highs.getRunTime() + seconds)  # This clock is never reset.
            self._highs.run()
        optimal = self._highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return np.array(self._highs.getSolution().col_value) if optimal else None

    def is_infeasible(self) -> bool:
        """Whether `solve` found that there are no values, rather than giving up."""
        return bool(self._highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible)

    def duals(self) -> Floats:
        """After `solve`, how fast the cost would rise with each constraint's `least`."""
        return np.array(self._highs.getSolution().row_dual)

    def _set(self, **options: Any) -> None:
        for name, value in options.items():
            self._highs.setOptionValue(name, value)

    def _add_rows(
        self, starts: NDArray[Any], columns: NDArray[Any], values: NDArray[Any], least: ArrayLike
    ) -> None:
        bounds = np.full(len(starts), least, float), np.full(len(starts), np.inf)
        entries = starts.astype(np.int32), columns.astype(np.int32), values.astype(float)
        self._highs.addRows(len(starts), *bounds, len(columns), *entries)

    def _run_interruptibly(self) -> None:
        """Python sees Ctrl-C only while HiGHS is in another thread, of which highspy allows one."""
        wait_until(lambda seconds: _SOLVER_THREAD.acquire(timeout=seconds))
        try:
            self._highs.HandleUserInterrupt = True
            self._highs.startSolve()
            wait_until(self._has_stopped)
        finally:
            self._highs.cancelSolve()
            wait_until(self._has_stopped)
            self._highs.HandleUserInterrupt = False  # Its callback is a reference cycle.
            _SOLVER_THREAD.release()

    def _has_stopped(self, seconds: float) -> bool:
        stopped, _ = self._highs.wait(seconds)
        return bool(stopped)


class RowGeneration:
    """Many constraints `matrix @ variables >= least`, of which few matter.

    The program starts with the `first` rows, and gets others only when a solution breaks them.
    """

    def __init__(
        self, program: LinearProgram, matrix: Floats, least: ArrayLike, first: Positions
    ) -> None:
        self.program, self._matrix = program, matrix
        self._least = np.full(len(matrix), least, float)
        self.added: list[int] = []
        """The rows that the program has, in its order."""
        self._add(first)

    def solve(
        self,
        seconds: float = math.inf,
        tolerance: Callable[[Floats], float] = lambda solution: TOLERANCE,
    ) -> Floats | None:
        """As `LinearProgram.solve`. The solution may fall short of a row by its `tolerance`."""
        variables = self._matrix.shape[1]
        while (solution := self.program.solve(seconds)) is not None:
            slack = self._matrix @ solution[:variables] - self._least
            slack[self.added] = np.inf  # So that rounding cannot bring a row up a second time.
            broken = np.flatnonzero(slack < -tolerance(solution))
            if not len(broken):
                break
            self._add(broken[least_of(slack[broken], variables + 8)])
        return solution

    def _add(self, rows: Positions) -> None:
        self.program.require(self._matrix[rows], self._least[rows])
        self.added += rows.tolist()


def least_of(scores: NDArray[Any], count: int) -> Positions:
    """The positions of the `count` least scores."""
    cut = np.partition(scores, count)[count] if count < len(scores) else np.inf
    least = np.flatnonzero(~(scores > cut))  # Sorting only these is ten times quicker.
    return least[np.argsort(scores[least], kind="stable")[:count]]
