"""A truth table as its reduced ordered decision diagram (Bryant, 1986).

The diagram shares the equal parts of the table, so it is tiny for an adder or a comparator.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.boolean.program import Logic, Program


def decision_diagram(tables: NDArray[np.bool_], most_gates: float = math.inf) -> Program | None:
    """Multiplexers for these outputs × rows; None if that would take more than `most_gates`."""
    logic = Logic(tables.shape[1].bit_length() - 1)
    literals = tables.astype(np.int64).ravel()  # False and True are the literals LOW and HIGH.
    for select in reversed(logic.inputs):
        # Neighbouring rows differ only in this input. Each pair is packed into one number.
        base = int(literals.max(initial=0)) + 1
        pairs, places = _distinct(literals[1::2] * base + literals[::2], base**2)
        if len(logic.gates) + len(pairs) > most_gates:
            return None
        made = [logic.mux(select, *divmod(pair, base)) for pair in pairs.tolist()]
        literals = np.array(made)[places]
    return logic.program(literals.tolist())


def _distinct(numbers: NDArray[Any], limit: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The distinct numbers, all below `limit`, in order; and each number's place among them."""
    if limit > len(numbers):
        return np.unique(numbers, return_inverse=True)
    occurs = np.bincount(numbers) > 0  # Counting is several times quicker than sorting.
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[numbers]
