"""Both runners, at block edges and on any number of threads, against the plain evaluator."""

import random
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from random_circuits import plain_bits, random_circuit

from gatesim.engine.boolean.lowering import lower
from gatesim.engine.boolean.program import Logic
from gatesim.engine.exact import evaluate
from gatesim.engine.rows import row_bits
from gatesim.engine.runners import exhaustive, planning
from gatesim.engine.runners.patterns import run_rows


@pytest.fixture(
    params=[
        (False, False, 1),
        (False, True, 1),
        (True, False, 1),
        (True, True, 2),
        (True, False, 5),
    ],
    ids=lambda p: "{}-recover={}-threads={}".format("kernel" if p[0] else "integers", *p[1:]),
)
def runner(request, monkeypatch):
    compiled, recover, threads = request.param
    plan = planning.Plan(compiled, recover, threads, row_seconds=2e-7, seconds=0)
    monkeypatch.setattr(planning, "plan", lambda *_: plan)


def plain_row(circuit, bits):
    inputs = {
        name: circuit.levels(name)[bit] for name, bit in zip(circuit.inputs, bits, strict=True)
    }
    return [int(value > 0) for value in evaluate(circuit, inputs).values()]


@pytest.mark.parametrize("seed", range(12))
def test_rows_at_block_and_chunk_edges(runner, seed):
    rng = random.Random(seed)
    inputs = (11, 12, 13, 17, 18, 21, 22)[seed % 7]
    circuit = random_circuit(rng, inputs, neurons=14, outputs=16, fan_in=rng.choice([3, 8, 30]))
    columns = exhaustive.truth_integers(lower(circuit))
    edges = [2**bits + step for bits in range(inputs) for step in (-1, 0)]
    for row in {*edges, 2**inputs - 1, *rng.sample(range(2**inputs), 40)}:
        assert [bits >> row & 1 for bits in columns] == plain_row(circuit, row_bits(row, inputs))
    assert exhaustive.count_high(lower(circuit)) == [bits.bit_count() for bits in columns]


def test_every_row_of_a_circuit_of_two_blocks(runner):
    circuit = random_circuit(random.Random(1), inputs=13, neurons=3, fan_in=13)
    columns = exhaustive.truth_integers(lower(circuit))
    assert [f"{bits:08192b}"[::-1] for bits in columns] == plain_bits(circuit)


def test_a_window_of_a_huge_table(runner):
    circuit = random_circuit(random.Random(2), inputs=70, neurons=8, fan_in=70)
    window = range(2**69 - 5000, 2**69 + 9000)
    seen = 0
    for chunk in exhaustive.Runner(lower(circuit), window).chunks():
        for row in range(
            max(chunk.start, window.start), min(chunk.start + chunk.rows, window.stop)
        ):
            seen += 1
            if row % 499 == 0:
                byte, bit = divmod(row - chunk.start, 8)
                found = [packed[byte] >> bit & 1 for packed in chunk.outputs]
                assert found == plain_row(circuit, row_bits(row, 70))
    assert seen == 14000


@pytest.mark.parametrize("row", [0, 4095, 4096, 2**20, 2**22 - 1, None])
def test_scan_finds_the_only_high_row(runner, row):
    logic = Logic(22)
    bits = row_bits(row or 0, 22)
    match = logic.all_of(x ^ 1 ^ bit for x, bit in zip(logic.inputs, bits, strict=True))
    *_, (_, found) = exhaustive.scan_for_high(logic.program([0 if row is None else match]))
    assert found == row


@pytest.mark.parametrize(
    ("count", "inputs"), [*product([0, 1, 63, 4096, 4097], [5]), (400_000, 37)]
)
def test_given_rows(runner, count, inputs):
    circuit = random_circuit(random.Random(count), inputs, neurons=12, outputs=7, fan_in=9)
    rows = np.random.default_rng(count).integers(0, 2, (count, inputs), np.uint8)
    result = run_rows(lower(circuit), rows)
    assert result.shape == (count, 7)
    for row in {*range(0, count, count // 60 + 1), *range(count)[-2:]}:
        assert result[row].tolist() == plain_row(circuit, rows[row].tolist())


def test_given_rows_must_be_bits(runner):
    with pytest.raises(ValueError, match="other than 0 and 1"):
        run_rows(Logic(2).program([2]), np.array([[0, 1], [2, 0]], np.uint8))


def test_a_circuit_with_no_ports_runs(runner):
    assert run_rows(Logic(0).program([1]), np.empty((3, 0), np.uint8)).tolist() == [[1]] * 3
    assert run_rows(Logic(2).program([]), np.ones((3, 2), np.uint8)).shape == (3, 0)


def test_the_kernel_needs_neither_numba_nor_numpy():
    script = "import gatesim.engine.runners.kernel, sys; print(*sys.modules)"
    assert {b"numba", b"numpy"}.isdisjoint(
        subprocess.check_output([sys.executable, "-c", script]).split()
    )
