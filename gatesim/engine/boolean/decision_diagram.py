"""A truth table as its reduced ordered decision diagram (Bryant, 1986).

The diagram shares the equal parts of the table, so it is tiny for an adder or a comparator.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.boolean.program import Logic, Program


def decision_diagram(tables: NDArray[np.bool_], most_gates: float = math.inf) -> Program | None:
    """Multiplexers for these outputs × rows; None if that would take more than `most_gates`."""
    logic = Logic(tables.shape[1].bit_length() - 1)
    literals = tables.astype(np.int64).ravel()  # False and True are the literals LOW and HIGH.
    for select in reversed(logic.inputs):
        # Neighbouring rows differ only in this input. Each pair is packed into one number.
        pairs, places = np.unique(literals[1::2] << 32 | literals[::2], return_inverse=True)
        if len(logic.gates) + len(pairs) > most_gates:
            return None
        made = [logic.mux(select, *divmod(pair, 1 << 32)) for pair in pairs.tolist()]
        literals = np.array(made)[places]
    return logic.program(literals.tolist())
