import random
from itertools import product

import numpy as np
import pytest
from functions import agrees, all_weights, from_bits, largest_fanin, minimal_sums, rows_of
from random_circuits import plain_bits

import gatesim
from gatesim.solvers.separability import Separation, separate


def two_neurons_suffice(bits):
    """Try every first neuron."""
    rows, high = np.array(rows_of(4)), [bit == "1" for bit in bits]
    firsts = ([*map(int, first)] for first in minimal_sums(4) if first[0] == "0")
    return any(isinstance(separate(np.column_stack([rows, x]), high), Separation) for x in firsts)


def test_every_function_of_three_inputs_is_at_its_minimum():
    for bits in map("".join, product("01", repeat=8)):
        result = gatesim.synthesize(from_bits(bits))
        assert result.minimal and plain_bits(result.circuit) == [bits]
        assert result.neurons == (1 if bits in minimal_sums(3) else 2)


@pytest.mark.parametrize(
    "bits", ["0110100110010110", "0001000100011110", "0110100110010111", "0100101101110001"]
)
def test_four_inputs_against_trying_every_first_neuron(bits):
    result = gatesim.synthesize(from_bits(bits))
    assert result.minimal and plain_bits(result.circuit) == [bits]
    assert result.neurons == (2 if two_neurons_suffice(bits) else 3)


@pytest.mark.parametrize(
    ("columns", "neurons"),
    [
        (["01101001", "00010111"], 2),  # A full adder.
        (["0110", "0001"], 2),
        (["0110", "1001"], 3),
        (["0110", "0110", "0011"], 2),  # A repeat, and an input.
        (["0110", "0000", "1100"], 4),
        (["00-1", "0-01", "0--1"], 0),  # Each is an input, where it is not free.
        (["100-", "1-00", "10-0"], 1),
    ],
)
def test_outputs_share_neurons(columns, neurons):
    result = gatesim.synthesize(from_bits(*columns))
    assert (result.neurons, result.minimal) == (neurons, True)
    assert all(map(agrees, plain_bits(result.circuit), columns))


@pytest.mark.parametrize(
    ("bits", "bounds", "neurons"),
    [
        ("0110", {"max_fanin": 2}, 3),
        ("0110", {"max_weight": 1}, 3),
        ("00010111", {"max_fanin": 2}, 4),
        ("00000111", {"max_weight": 1}, 2),
    ],
)
def test_minima_under_bounds(bits, bounds, neurons):
    result = gatesim.synthesize(from_bits(bits), **bounds)
    assert (result.neurons, result.minimal, plain_bits(result.circuit)) == (neurons, True, [bits])
    assert largest_fanin(result.circuit) <= bounds.get("max_fanin", 9)
    assert max(map(abs, all_weights(result.circuit))) <= bounds.get("max_weight", 9)


def test_five_inputs_are_searched_too():
    bits = "".join("01"[sum(row) > 2] for row in rows_of(5))
    result = gatesim.synthesize(from_bits(bits), max_fanin=3, max_weight=1, timeout=30)
    assert (result.neurons, plain_bits(result.circuit)) == (4, [bits])


def test_two_levels_always_suffice():
    rng = random.Random(0)
    for bits in ["0110100110010110", *(f"{rng.getrandbits(16):016b}" for _ in range(10))]:
        result = gatesim.synthesize(from_bits(bits), optimize="depth")
        assert (result.depth, result.minimal, plain_bits(result.circuit)) == (2, True, [bits])


def test_a_search_that_runs_out_of_time_gives_the_best_found():
    rng = random.Random(0)
    columns = [f"{rng.getrandbits(16):016b}" for _ in range(9)]
    result = gatesim.synthesize(from_bits(*columns), timeout=0.5)
    assert not result.minimal and plain_bits(result.circuit) == columns
