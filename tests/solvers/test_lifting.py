import random

import numpy as np
import pytest

from gatesim.solvers.lifting import dependency


@pytest.mark.parametrize("seed", range(30))
def test_finds_the_dependency_that_was_planted(seed):
    rng = random.Random(seed)
    rank, size = rng.randint(1, 12), 10 ** rng.choice([3, 20, 100])
    free = [[rng.randint(-size, size) for _ in range(rank)] for _ in range(rank + seed % 3)]
    free = np.array([[0] * rank, *free, free[0]], object)
    assert dependency(free) is None
    planted = np.array([rng.randint(-size, size) for _ in range(rank)], object)
    *found, last = dependency(np.column_stack([7 * free, -free @ planted]))
    assert last > 0
    assert [7 * x for x in found] == list(planted * last)


def test_a_column_of_zeros_is_a_dependency():
    assert dependency(np.array([[0, 1], [0, 2]], object)) == [1, 0]
