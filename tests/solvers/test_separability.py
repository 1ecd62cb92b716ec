from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from gatesim.solvers import separability
from gatesim.solvers.separability import Conflict, Separation, separate


def verified(rows, high):
    """The answer, after its evidence has been checked in fractions."""
    found = separate(rows, high)
    rows = [[Fraction(str(value * 1)) for value in row] for row in rows]
    if isinstance(found, Separation):
        for row, level in zip(rows, high, strict=True):
            total = sum(w * x for w, x in zip(found.weights, row, strict=True)) + found.bias
            assert total > 0 if level else total < 0
        return found
    assert all(high[row] for row in found.high) and not any(high[row] for row in found.low)
    assert min(*found.high.values(), *found.low.values()) > 0
    highs, lows = (
        sum(times * np.array([*rows[row], 1], object) for row, times in side.items())
        for side in (found.high, found.low)
    )
    assert list(highs) == list(lows)
    return found


@pytest.mark.parametrize(("inputs", "count"), [(1, 4), (2, 14), (3, 104)])
def test_counts_the_threshold_functions(inputs, count):
    rows = np.array(list(product([False, True], repeat=inputs)))
    answers = [verified(rows, high) for high in product([0, 1], repeat=len(rows))]
    assert sum(isinstance(answer, Separation) for answer in answers) == count


def test_names_the_rows_of_xor():
    found = separate([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert found == Conflict({1: 1, 2: 1}, {0: 1, 3: 1})


def test_a_row_that_is_both_high_and_low():
    assert separate([[1.5], [1.5]], [1, 0]) == Conflict({0: 1}, {1: 1})


@pytest.mark.parametrize("seed", range(10))
def test_real_rows(seed):
    rng = np.random.default_rng(seed)
    rows = (rng.normal(size=(300, 5)) * [1, 1000, 0.01, 1, 0] + 50).round(4)
    sums = (rows - 50) @ [1, 0.001, -100, 2, 0]
    assert isinstance(verified(rows, sums > 0.3), Separation)
    assert isinstance(verified(rows, abs(sums) > 1), Conflict)


@pytest.mark.parametrize("gap", [Fraction(1, 10**30), Fraction(1, 10**399), 0])
def test_a_gap_too_small_for_floats(gap):
    rows = [[0, 0], [2, 2], [1, 1 + gap], [0, 5], [5, 0]]
    assert isinstance(verified(rows, [0, 0, 1, 1, 0]), Separation if gap else Conflict)


def test_numbers_too_large_for_floats():
    rows = [[10**400], [10**400 + 1], [0]]
    assert isinstance(verified(rows, [0, 1, 0]), Separation)
    assert isinstance(verified(rows, [1, 0, 0]), Conflict)


def test_a_float_means_its_decimal_spelling():
    assert separate([[0.1, 1], [0.2, 2], [0.3, 3]], [1, 0, 1]) == Conflict({0: 1, 2: 1}, {1: 2})


def test_a_conflict_too_long_to_read_is_not_worked_out():
    rng = np.random.default_rng(0)
    assert separate(rng.normal(size=(400, 30)), rng.random(400) < 0.5) is None


def test_a_constant_column_does_not_spoil_the_hint(monkeypatch):
    monkeypatch.delattr(separability, "_exact_simplex")
    rows = np.column_stack([np.random.default_rng(0).normal(size=(400, 30)), np.full(400, 0.1)])
    assert isinstance(verified(rows, rows[:, :5].sum(axis=1) > 1), Separation)


def test_half_precision_floats_mean_their_spellings_too():
    rows = np.array([[0.1, 1], [0.2, 2], [0.3, 3]], np.float16)
    assert separate(rows, [1, 0, 1]) == Conflict({0: 1, 2: 1}, {1: 2})
