import json
import random
from math import comb

import numpy as np
import pytest
from random_circuits import plain_rows, random_circuit

import gatesim
from gatesim.engine.exact import trace
from gatesim.tables import filtering, high_rows

# Each condition, and what it means for a row's values by name.
CONDITIONS = {
    "{y} and not {a}": lambda a, b, h, y: y > 0 and a <= 0,
    "{h} -> {y}": lambda a, b, h, y: h <= 0 or y > 0,
    "{a} + {b} - {y} >= 1": lambda a, b, h, y: a + b - y >= 1,
    "{h} == {b} xor {y}": lambda a, b, h, y: (h == b) != (y > 0),
    "at least 2 of ({a}, not {b}, {y})": lambda a, b, h, y: (a > 0) + (b <= 0) + (y > 0) >= 2,
}


@pytest.mark.parametrize("seconds", [0, 0.0501, 1e9], ids=["enumeration", "handover", "sat"])
@pytest.mark.parametrize("seed", range(15))
def test_matching_rows_equal_brute_force(seed, seconds, monkeypatch):
    clock = iter(np.arange(0, 1e4, 0.03))
    monkeypatch.setattr(high_rows, "seconds_to_run", lambda program: seconds)
    monkeypatch.setattr(high_rows, "monotonic", lambda: next(clock))
    monkeypatch.setattr("gatesim.solvers.rows._BLOCK_INPUTS", 2)
    monkeypatch.setattr(filtering, "_BATCH_CELLS", 1)
    rng = random.Random(seed)
    inputs = rng.choice([2, 3, 6])
    circuit = random_circuit(rng, inputs, neurons=6)
    a, b = rng.sample(circuit.inputs, 2)
    names = {"a": a, "b": b, "h": rng.choice(circuit.neuron_names), "y": circuit.outputs[0]}
    text, holds = list(CONDITIONS.items())[seed % len(CONDITIONS)]

    def matches(row):
        values = dict(zip(circuit.inputs, row, strict=False))
        values |= trace(circuit, values).values
        return holds(*(values[circuit.signal(name)] for name in names.values()))

    every = list(filter(matches, plain_rows(circuit)))
    for rows in (None, slice(1, 12), slice(-3, None), slice(5, None), slice(999, None)):
        expected = every[rows or slice(None)]
        table = gatesim.truth_table(circuit, where=text.format(**names), rows=rows)
        assert list(table) == expected
        assert len(table) == len(expected)
        assert json.loads(table.text("json"))["rows"] == list(map(list, expected))
        highs = np.array(expected).reshape(len(expected), inputs + 3)[:, inputs:].T > 0
        assert list(table.counts().values()) == highs.sum(axis=1).tolist()
        packed = np.packbits(highs, axis=1, bitorder="little")
        assert np.array_equal(table.packed(), packed)
        assert b"".join(table.stream("bits")) == packed.tobytes()


def test_the_six_rows_of_a_64_input_adder():
    table = gatesim.truth_table("adder32", buses=True, where="s == 5")
    assert list(table) == [(a, 5 - a, 5) for a in range(6)]


def test_rows_far_into_a_huge_number_of_matches():
    most = 2**32 - 1
    table = gatesim.truth_table("adder32", buses=True, where="a > b", rows=slice(-2, None))
    assert list(table) == [(most, b, most + b) for b in (most - 2, most - 1)]
    before = comb(10**9, 2)  # The pairs with b < a < 10^9.
    table = gatesim.truth_table(
        "adder32", buses=True, where="a > b", rows=slice(before, before + 1)
    )
    assert list(table) == [(10**9, 0, 10**9)]


def test_a_count_needs_no_listing():
    table = gatesim.truth_table("adder32", where="a == b")
    assert table.row_count == 2**32
    assert (table.counts()["s0"], table.counts()["s32"]) == (0, 2**31)
    assert repr(table).endswith("2^32 rows in all")
    with pytest.raises(gatesim.CircuitError, match=r"has 2\^32 rows, and the limit for text"):
        table.text()


def test_more_inputs_than_a_machine_word():
    circuit = gatesim.loads("inputs: [x69..x0]\nbuses: {x: [x69..x0]}\nnodes:\n  y: x0 and x69")
    table = gatesim.truth_table(circuit, buses=True, where=["y", f"x < {2**69 + 4}"])
    assert list(table) == [(2**69 + 1, 1), (2**69 + 3, 1)]


def test_fixed_inputs_and_sigmoids():
    table = gatesim.truth_table("adder4", {"a": 9}, buses=True, where="s > 22")
    assert list(table) == [(9, 14, 23), (9, 15, 24)]
    table = gatesim.truth_table("sigmoid_xnor", where="y > 0.99")
    assert [row[:2] for row in table] == [(0, 0), (1, 1)]
    assert table.counts() == {"y": 2}


def test_a_sigmoid_of_too_many_inputs_is_refused():
    weights = ", ".join(f"x{i}: 1" for i in range(40))
    node = f"y: {{weights: {{{weights}}}, bias: -1.5, activation: sigmoid}}"
    circuit = gatesim.loads(f"inputs: [x0..x39]\nnodes:\n  {node}")
    with pytest.raises(gatesim.CircuitError, match="each must be tried"):
        gatesim.truth_table(circuit, where="y")
    (row,) = gatesim.truth_table(circuit, where="y", rows=slice(1))
    assert row[:40] == (0,) * 38 + (1, 1)


def test_a_dont_care_matches_no_condition_on_it():
    circuit = gatesim.from_formula("F(A,B) = m(1) + d(3)")
    assert gatesim.truth_table(circuit, where="not F").text("csv") == "A,B,F\n0,0,0\n1,0,0\n"
    assert gatesim.truth_table(circuit, where="B").text("csv") == "A,B,F\n0,1,1\n1,1,-\n"


def test_a_mistake_is_shown_at_its_column():
    with pytest.raises(gatesim.CircuitError, match="--where:1:7: there is no signal or bus `q`"):
        gatesim.truth_table("xor", where="y and q")
