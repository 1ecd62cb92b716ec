import math
import random

import pytest
from functions import agrees, from_bits, rows_of

from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.model.clock import Clock
from gatesim.synthesis.circuits import as_network
from gatesim.synthesis.function import Function
from gatesim.synthesis.mapping.pruning import prunings
from gatesim.synthesis.network import Bounds


@pytest.mark.parametrize(("depth", "bounds"), [(math.inf, Bounds()), (2, Bounds(16, 20))])
def test_pruning_a_list_of_rows_keeps_the_table_the_bounds_and_the_depth(depth, bounds):
    rng, clock = random.Random(1), Clock(math.inf)
    columns = ["".join(rng.choices("0001-", k=len(rows_of(5)))) for _ in range(3)]
    spec = from_bits(*columns)
    function = Function.of(spec, spec.outputs, clock)
    rows = as_network(spec, function.inputs)
    *_, pruned = prunings(rows, function.table, bounds, depth, clock)
    assert pruned.size() <= 2 * rows.size() / 3
    assert pruned.within(bounds) and pruned.depth() <= depth
    for table, column in zip(truth_integers(pruned.program()), columns, strict=True):
        assert agrees(f"{table:032b}"[::-1], column)
