import random

import pytest
from functions import from_bits, rows_of
from random_circuits import plain_bits

import gatesim


def by_count(marks):
    return "".join(marks[sum(row)] for row in rows_of(len(marks) - 1))


@pytest.mark.parametrize(("inputs", "neurons"), [(2, 2), (3, 2), (4, 3), (7, 3), (8, 4), (33, 6)])
def test_parity_takes_a_neuron_for_each_binary_digit(inputs, neurons):
    spec = gatesim.from_formula(" xor ".join(f"x{i}" for i in range(inputs)))
    result = gatesim.synthesize(spec)
    assert (result.neurons, result.minimal) == (neurons, True)
    row = {name: random.Random(name).getrandbits(1) for name in spec.inputs}
    assert gatesim.evaluate(result.circuit, row) == {"y": sum(row.values()) % 2}


def test_counting_five_inputs_takes_three_neurons():
    columns = [by_count(marks) for marks in ("010101", "000011", "001100")]
    result = gatesim.synthesize(from_bits(*columns))
    assert (result.neurons, result.minimal, plain_bits(result.circuit)) == (3, True, columns)


@pytest.mark.parametrize("optimize", ["size", "depth"])
def test_random_symmetric_functions(optimize):
    rng = random.Random(0)
    for _ in range(12):
        marks = "".join(rng.choices("01", k=rng.randint(6, 9)))
        result = gatesim.synthesize(from_bits(by_count(marks)), optimize=optimize)
        assert plain_bits(result.circuit) == [by_count(marks)]
        assert result.neurons <= (marks.count("01") + marks.count("10")) // 2 + 1
        assert optimize == "size" or result.depth <= 2


def test_a_wide_function_that_only_looks_symmetric():
    names = [f"x{i}" for i in range(24)]
    odd_row = " and ".join(f"{'not ' * (i % 2)}{name}" for i, name in enumerate(names))
    result = gatesim.synthesize(gatesim.from_formula(f"xor({', '.join(names)}) or ({odd_row})"))
    row = {name: 1 - i % 2 for i, name in enumerate(names)}
    assert gatesim.evaluate(result.circuit, row) == {"y": 1}
