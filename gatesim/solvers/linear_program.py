"""Linear programs, in floats, through HiGHS."""

import threading
from typing import Any

import highspy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gatesim.model.waiting import wait_until

Floats = NDArray[np.float64]

_SOLVER_THREAD = threading.Lock()


class LinearProgram:
    """A minimisation in HiGHS whose constraints arrive a few at a time."""

    def __init__(self, costs: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> None:
        self.highs = highspy.Highs()
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("presolve", "off")
        self._whole = False
        size = np.size(costs)
        self.highs.addVars(size, np.full(size, lower, float), np.full(size, upper, float))
        self.highs.changeColsCost(size, np.arange(size, dtype=np.int32), np.asarray(costs, float))

    def require(self, matrix: NDArray[Any], least: ArrayLike) -> None:
        """Add the constraints `matrix @ variables >= least`."""
        count, (rows, columns) = len(matrix), matrix.nonzero()
        bounds = np.full(count, least, float), np.full(count, np.inf)
        starts = np.searchsorted(rows, np.arange(count)).astype(np.int32)
        values = matrix[rows, columns].astype(float)
        self.highs.addRows(count, *bounds, len(rows), starts, columns.astype(np.int32), values)

    def make_whole(self, count: int) -> None:
        """Allow only whole values for the first `count` variables."""
        self.highs.setOptionValue("mip_rel_gap", 0)
        self.highs.setOptionValue("mip_heuristic_run_feasibility_jump", False)  # Slow to start.
        self._whole = True
        whole = np.full(count, highspy.HighsVarType.kInteger.value, np.uint8)
        self.highs.changeColsIntegrality(count, np.arange(count, dtype=np.int32), whole)

    def solve(self) -> Floats | None:
        """The best values of the variables, or None if HiGHS finds none, for whatever reason."""
        if self._whole:
            self._run_interruptibly()
        else:
            self.highs.run()
        if self.highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return np.array(self.highs.getSolution().col_value)

    def is_infeasible(self) -> bool:
        """Whether `solve` found that there are no values, rather than giving up."""
        return bool(self.highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible)

    def _run_interruptibly(self) -> None:
        """Python sees Ctrl-C only while HiGHS is in another thread, of which highspy allows one."""
        wait_until(lambda seconds: _SOLVER_THREAD.acquire(timeout=seconds))
        try:
            self.highs.HandleUserInterrupt = True
            self.highs.startSolve()
            wait_until(self._has_stopped)
        finally:
            self.highs.cancelSolve()
            wait_until(self._has_stopped)
            self.highs.HandleUserInterrupt = False  # Its callback is a reference cycle.
            _SOLVER_THREAD.release()

    def _has_stopped(self, seconds: float) -> bool:
        stopped, _ = self.highs.wait(seconds)
        return bool(stopped)


def least_of(scores: NDArray[Any], count: int) -> NDArray[np.intp]:
    """The positions of the `count` least scores."""
    return np.argsort(scores, kind="stable")[:count]
