import random
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from functions import (
    agrees,
    all_weights,
    from_bits,
    from_weights,
    largest_fanin,
    minimal_sums,
    rows_of,
)
from random_circuits import plain_bits

import gatesim
from gatesim.engine.exact import trace
from gatesim.model.clock import Clock, OutOfTime
from gatesim.solvers.linear_program import LinearProgram
from gatesim.synthesis.exact.refutation import refutation
from gatesim.synthesis.exact.single import Attempt
from gatesim.synthesis.function import Function


def single(spec, **options):
    return gatesim.synthesize(spec, single=True, **options)


def assert_refutes(proof, level_of):
    """Check the proof as a student would."""
    assert len(proof.high) == len(proof.low) > 0
    assert {*map(level_of, proof.high)} == {"1"} and {*map(level_of, proof.low)} == {"0"}
    assert [*map(sum, zip(*proof.high, strict=True))] == [*map(sum, zip(*proof.low, strict=True))]


def level_in(spec):
    return lambda row: "01"[
        gatesim.evaluate(spec, dict(zip(spec.inputs, row, strict=True)))["y"] > 0
    ]


@pytest.mark.parametrize(("inputs", "count"), [(1, 4), (2, 14), (3, 104), (4, 1882)])
def test_every_function_has_its_minimal_neuron_or_a_proof(inputs, count):
    """A function with a valid proof has no neuron, so the count that pass is exact."""
    rows = rows_of(inputs)
    ports = from_weights([1] * inputs, 1)
    part, matrix = Function.of(ports, ["y"], Clock(60)), np.array(rows)
    passed = 0
    for marks in product("01", repeat=len(rows)):
        if (bits := "".join(marks)) in minimal_sums(inputs):
            circuit = single(from_bits(bits)).circuit
            assert plain_bits(circuit) == [bits] and len(circuit.neuron_names) == 1
            assert sum(map(abs, all_weights(circuit))) == minimal_sums(inputs)[bits]
            passed += 1
        else:
            proof = refutation(ports, "y", part, Attempt(None, matrix, np.array(marks) == "1"))
            assert len(proof.high) == 2
            assert_refutes(proof, dict(zip(rows, marks, strict=True)).get)
    assert passed == count


def test_tables_with_free_rows():
    rng = random.Random(0)
    for _ in range(150):
        bits = "0" + "".join(rng.choices("01-", [1, 1, rng.choice([0, 3])], k=15))
        fitting = [total for each, total in minimal_sums(4).items() if agrees(each, bits)]
        result = single(from_bits(bits))
        if fitting:
            assert agrees(plain_bits(result.circuit)[0], bits)
            assert sum(map(abs, all_weights(result.circuit))) == min(fitting)
        else:
            assert result.verdict == "impossible"
            assert_refutes(result.refutation, dict(zip(rows_of(4), bits, strict=True)).get)


def test_a_proof_that_needs_three_rows_a_side():
    high, low = ["110000", "001100", "000011"], ["011000", "000110", "100001"]
    levels = {**dict.fromkeys(high, "1"), **dict.fromkeys(low, "0")}
    proof = single(from_bits("".join(levels.get(f"{r:06b}", "-") for r in range(64)))).refutation
    assert ["".join(map(str, row)) for row in proof.high] == sorted(high)
    assert ["".join(map(str, row)) for row in proof.low] == sorted(low)


def test_proofs_from_sparse_tables():
    rng = random.Random(1)
    for _ in range(5):
        levels = {row: rng.choice("01") for row in rng.sample(rows_of(11), 34)}
        result = single(from_bits("".join(levels.get(row, "-") for row in rows_of(11))))
        assert_refutes(result.refutation, levels.get)
        assert len(result.refutation.high) <= 6


@pytest.mark.parametrize("pairs", [2, 7, 20])
def test_wide_proofs_have_two_rows_a_side(pairs):
    spec = gatesim.from_formula(" or ".join(f"(a{i} and b{i})" for i in range(pairs)))
    proof = single(spec).refutation
    assert len(proof.high) == 2
    assert_refutes(proof, level_in(spec))


def test_a_bipolar_proof_is_in_bipolar_values():
    spec = gatesim.loads("inputs: {a: bipolar, b: bipolar}\nnodes: {y: a xor b}")
    assert single(spec).refutation.high == ((-1, 1), (1, -1))


@pytest.mark.parametrize(
    ("weights", "threshold"),
    [
        ([2, 1, 1], 3),
        ([3, 2, 2, 1], 5),
        ([5, 4, 3, 2, 2], 9),
        ([9, 8, 5, 4, 3, 2], 17),
        ([18, 16, 12, 10, 7, 5, 4], 38),
    ],
)
def test_functions_that_need_the_largest_weights(weights, threshold):
    spec = from_weights([1000 * weight + 1 for weight in weights], 1000 * threshold)
    assert all_weights(single(spec).circuit) == weights
    refused = single(spec, max_weight=weights[0] - 1)
    assert refused.verdict == "impossible" and not refused.refutation
    assert refused.reason.endswith(f"`y` with whole weights of at most {weights[0] - 1}")


@pytest.mark.parametrize(("inputs", "largest"), [(1, 1), (2, 1), (3, 2), (4, 3), (5, 5)])
def test_no_function_needs_larger_weights(inputs, largest):
    rows, specs = np.array(rows_of(inputs)), {}
    for weights in combinations_with_replacement(range(largest + 3), inputs):
        for threshold in range(1, sum(weights) + 1):
            specs[(rows @ weights >= threshold).tobytes()] = weights, threshold
    found = (single(from_weights(*spec)).circuit for spec in specs.values())
    assert max(max(all_weights(circuit)) for circuit in found) == largest


@pytest.mark.parametrize("bits", [8, 11])
def test_a_comparator_from_gates(bits):
    lines = [f"inputs: [a{bits - 1}..a0, b{bits - 1}..b0]", "nodes:", "  g0: a0 and not b0"]
    lines += [
        f"  g{i}: (a{i} and not b{i}) or ((a{i} xnor b{i}) and g{i - 1})" for i in range(1, bits)
    ]
    result = gatesim.synthesize(gatesim.loads("\n".join(lines)))
    powers = [2**i for i in reversed(range(bits))]
    assert result.minimal and all_weights(result.circuit) == [*powers, *(-p for p in powers)]


def test_a_wide_product_of_literals():
    signs = random.Random(0).choices([-1, 1], k=90)
    text = " and ".join(f"{'not ' * (sign < 0)}x{i}" for i, sign in enumerate(signs))
    (neuron,) = gatesim.synthesize(gatesim.from_formula(text)).circuit.neurons()
    assert ([*neuron.weights.values()], neuron.bias) == (signs, 0.5 - signs.count(1))


def test_a_source_neuron_is_kept_if_time_runs_out():
    spec = from_weights(random.Random(0).sample(range(2**30), 60), 2**34)
    with pytest.warns(gatesim.Note, match="the source's .*are kept"):
        result = single(spec, timeout=0.2)
    assert all_weights(result.circuit) == all_weights(spec)


def test_free_rows_can_meet_a_bound_on_fanin():
    rng = random.Random(2)
    for _ in range(40):
        bits = "0" + "".join(rng.choices("01-", [1, 1, 4], k=15))
        narrow = [
            each
            for each in minimal_sums(4)
            if agrees(each, bits)
            and sum(any(each[r] != each[r ^ bit] for r in range(16)) for bit in (1, 2, 4, 8)) <= 2
        ]
        result = single(from_bits(bits), max_fanin=2)
        assert bool(result) == bool(narrow)
        assert not result or largest_fanin(result.circuit) <= 2


def test_mixed_kinds_get_the_minimal_weights_and_no_tie():
    spec = gatesim.loads("inputs: {a: bit, b: bipolar}\nnodes: {y: a and b}")
    circuit = single(spec).circuit
    assert all_weights(circuit) == [1, 1] and plain_bits(circuit) == ["0001"]
    assert all(trace(circuit, {"a": a, "b": b}).sums["y"] for a in (0, 1) for b in (-1, 1))


def test_a_rough_neuron_will_do_if_time_runs_out(monkeypatch):
    def too_slow(*arguments):
        raise OutOfTime

    monkeypatch.setattr("gatesim.synthesis.exact.single.minimal_neuron", too_slow)
    with pytest.warns(gatesim.Note, match="the weights may not be the smallest"):
        result = single(gatesim.from_formula(" or ".join(f"x{i}" for i in range(20))))
    (neuron,) = result.circuit.neurons()
    assert len(neuron.weights) == 20 and 0 < -neuron.bias < min(neuron.weights.values())


@pytest.mark.parametrize("bound", [{"max_weight": 9}, {"max_fanin": 9}])
def test_a_solver_that_gives_up_proves_nothing(bound, monkeypatch):
    solve = LinearProgram.solve

    def impatient(program, *limits):
        program._highs.setOptionValue("simplex_iteration_limit", 0)
        return solve(program, *limits)

    monkeypatch.setattr(LinearProgram, "solve", impatient)
    assert single(from_weights([3, 2, 2, 1], 5), **bound).verdict == "undecided"
