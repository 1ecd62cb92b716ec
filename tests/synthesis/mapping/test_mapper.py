import math
import random
import subprocess
import sys

import pytest
from functions import agrees, all_weights, from_bits, largest_fanin, rows_of
from random_circuits import plain_bits, random_circuit

import gatesim
from gatesim.engine.boolean.ands import as_ands
from gatesim.engine.boolean.program import Logic
from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.model.clock import Clock
from gatesim.synthesis.mapping.graphs import rewritten


def as_gates(name, folder):
    """A bundled circuit as AND gates, so that its neurons are no hint."""
    gatesim.save(gatesim.load(name), folder / "gates.aig")
    return gatesim.load(folder / "gates.aig")


def test_a_multiplier_within_a_bound_on_fanin(tmp_path):
    result = gatesim.synthesize(as_gates("multiplier4", tmp_path), max_fanin=8)
    assert result.neurons <= 16 + 14 and largest_fanin(result.circuit) <= 8 and not result.minimal
    assert result.merged_fanin is None


def test_aigverse_is_not_needed(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "aigverse", None)
    spec = as_gates("alu4", tmp_path)
    result = gatesim.synthesize(spec, max_fanin=6, max_depth=6)
    assert result.depth <= 6 and gatesim.check(result.circuit, "alu4")


@pytest.mark.parametrize(
    ("fanin", "weight", "aim"),
    [
        (2, 1, {}),
        (2, 50, {"optimize": "depth"}),
        (3, 2, {"max_depth": 12}),
        (5, 1, {"optimize": "depth"}),
        (20, 2, {}),
        (20, 50, {"max_depth": 3}),
    ],
)
def test_bounds_hold(fanin, weight, aim):
    rng = random.Random(f"{fanin} {weight}")
    spec = random_circuit(rng, inputs=7, neurons=12, outputs=6, fan_in=5)
    result = gatesim.synthesize(spec, max_fanin=fanin, max_weight=weight, **aim)
    assert plain_bits(result.circuit) == plain_bits(spec)
    assert largest_fanin(result.circuit) <= fanin and result.depth <= aim.get("max_depth", 99)
    assert max(map(abs, all_weights(result.circuit))) <= weight


def test_parity_inside_a_circuit_takes_a_neuron_for_each_digit():
    text = f"xor({', '.join(f'x{i}' for i in range(15))}) and " + " and ".join("abcdefg")
    assert gatesim.synthesize(gatesim.from_formula(text)).neurons == 4


def test_equal_numbers_inside_a_circuit_take_two_neurons_within_the_bounds():
    same = " and ".join(f"(a{i} xnor b{i})" for i in range(16))
    result = gatesim.synthesize(gatesim.from_formula(same), max_fanin=25, max_weight=255)
    assert result.neurons <= 2 * 2 + 1 and largest_fanin(result.circuit) <= 25


def test_collapsing_goes_past_the_widest_cut():
    text = "(p xor q) or " + " or ".join(f"x{i}" for i in range(40))
    assert gatesim.synthesize(gatesim.from_formula(text), max_fanin=64).neurons == 2


def test_free_rows_of_a_larger_table_are_used():
    rng = random.Random(0)
    bits = "".join(rng.choice([str(a ^ b), "-"]) for a, _, _, b, _, _, _ in rows_of(7))
    result = gatesim.synthesize(from_bits(bits))
    assert result.neurons == 2 and agrees(plain_bits(result.circuit)[0], bits)


@pytest.mark.parametrize("shallow", [False, True])
def test_reshaping_keeps_the_function(shallow):
    """Redundant gates, as here, trip aigverse's balancing under its default options."""
    for seed in range(4):
        rng, logic = random.Random(seed), Logic(5)
        pool = [*logic.inputs]
        for _ in range(60):
            operands = (rng.choice(pool) ^ rng.getrandbits(1) for _ in range(3))
            pool.append(logic.apply(rng.choice([0, 0, 0, 1, 2, 3, 4]), *operands))
        program = logic.program(pool[-12:])
        graph = rewritten(as_ands(program), shallow, Clock(math.inf))
        assert truth_integers(graph) == truth_integers(program)


def test_fewer_neurons_than_the_best_published_at_its_depth(corpus):
    source = corpus / "synthesis" / "c6288.blif"
    result = gatesim.synthesize(source, max_fanin=25, max_weight=255, max_depth=29)
    assert result.neurons <= 1102 // 2 and result.depth <= 29
    rng = random.Random(0)
    spec = gatesim.load(source)
    for _ in range(5):
        row = {name: rng.getrandbits(1) for name in spec.inputs}
        assert gatesim.evaluate(result.circuit, row) == gatesim.evaluate(spec, row)


def test_abc_agrees(corpus, tool, tmp_path):
    source = corpus / "iscas" / "c432.bench"
    gatesim.save(gatesim.synthesize(source).circuit, tmp_path / "result.aig")
    script = f"cec -n {source} {tmp_path / 'result.aig'}"
    answer = subprocess.run([tool("berkeley-abc"), "-q", script], capture_output=True, text=True)
    assert "Networks are equivalent" in answer.stdout


def test_a_long_chain_over_many_inputs():
    """Any stretch of ANDs and ORs is a threshold function, with Fibonacci weights."""
    length = 2100
    nodes = [f"  g{i + 1}: {'and' if i % 2 else 'or'}(g{i}, x{i})" for i in range(length)]
    spec = gatesim.loads("\n".join([f"inputs: [g0, x0..x{length - 1}]", "nodes:", *nodes]))
    result = gatesim.synthesize(spec)
    assert result.neurons <= length // 10
    assert (result.merged_fanin, result.merged_weight) == (32, 255)


def test_mapping_compiles_nothing_and_gives_the_same_bytes_in_every_process():
    script = (
        "import sys, gatesim;"
        "print(gatesim.dumps(gatesim.synthesize('multiplier4').circuit), 'numba' in sys.modules)"
    )
    first, second = (subprocess.check_output([sys.executable, "-c", script]) for _ in range(2))
    assert first == second and first.split()[-1] == b"False"
