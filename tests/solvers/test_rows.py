import random
from itertools import islice

import pytest
from random_circuits import random_circuit

from gatesim.engine.boolean.lowering import lower
from gatesim.engine.boolean.program import Logic, inverse
from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.solvers import rows
from gatesim.solvers.rows import high_blocks


@pytest.mark.parametrize("seed", range(30))
def test_the_blocks_are_the_truth_table_in_order(seed, monkeypatch):
    monkeypatch.setattr(rows, "_BLOCK_INPUTS", seed % 10)
    program = lower(random_circuit(random.Random(seed), inputs=8, outputs=1))
    blocks = list(high_blocks(program))
    assert [start for start, _ in blocks] == sorted({start for start, _ in blocks})
    assert [sum(bits << start for start, bits in blocks)] == truth_integers(program)


def test_rows_far_apart_in_a_wide_table():
    logic = Logic(100)
    halves = logic.inputs[:50], logic.inputs[50:]
    equal = inverse(logic.any_of(map(logic.xor, *halves)))
    found = [
        bits.bit_length() - 1 + start
        for start, bits in islice(high_blocks(logic.program([equal])), 5)
    ]
    assert found == [number << 50 | number for number in range(5)]


@pytest.mark.parametrize("seed", range(10))
def test_a_few_scattered_rows_among_many_inputs(seed):
    rng, logic = random.Random(seed), Logic(200)
    start = rng.getrandbits(200)
    wanted = sorted({start ^ rng.getrandbits(rng.randint(1, 200)) for _ in range(12)})
    minterms = (
        logic.all_of(x ^ (bit == "0") for x, bit in zip(logic.inputs, f"{row:0200b}", strict=True))
        for row in wanted
    )
    blocks = high_blocks(logic.program([logic.any_of(minterms)]))
    assert [first + k for first, bits in blocks for k in range(4096) if bits >> k & 1] == wanted
