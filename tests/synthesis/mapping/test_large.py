import random
import subprocess
import sys

import pytest
from functions import agrees, all_weights, from_bits, largest_fanin, rows_of
from random_circuits import plain_bits, random_circuit

import gatesim
from gatesim.engine.boolean.program import Logic
from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.synthesis.mapping.graphs import and_graph, rewritten


def as_gates(name, folder):
    """A bundled circuit as AND gates, so that its neurons are no hint."""
    gatesim.save(gatesim.load(name), folder / "gates.aig")
    return gatesim.load(folder / "gates.aig")


@pytest.mark.parametrize(("name", "most"), [("adder8", 16), ("adder32", 64), ("multiplier4", 30)])
def test_adders_take_two_neurons_a_bit(name, most, tmp_path):
    result = gatesim.synthesize(as_gates(name, tmp_path))
    assert result.neurons <= most and largest_fanin(result.circuit) <= 8 and not result.minimal


def test_aigverse_is_not_needed(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "aigverse", None)
    spec = as_gates("multiplier4", tmp_path)
    for optimize in ("size", "depth"):
        assert plain_bits(gatesim.synthesize(spec, optimize=optimize).circuit) == plain_bits(spec)


def test_depth_comes_first_when_asked(tmp_path):
    spec = as_gates("adder32", tmp_path)
    assert gatesim.synthesize(spec, optimize="depth").depth <= 8


def test_depth_adds_no_neurons_to_a_source_within_the_bounds():
    with pytest.warns(gatesim.Note, match="a result never has more than its source's 65;"):
        result = gatesim.synthesize("adder32", optimize="depth")
    assert result.neurons <= 65 and result.depth <= 16


@pytest.mark.parametrize("fanin", [2, 3, 5, 20])
@pytest.mark.parametrize("weight", [1, 2, 50])
def test_bounds_hold(fanin, weight):
    rng = random.Random(f"{fanin} {weight}")
    spec = random_circuit(rng, inputs=7, neurons=12, outputs=6, fan_in=5)
    optimize = rng.choice(["size", "depth"])
    result = gatesim.synthesize(
        spec, max_fanin=fanin, max_weight=weight, optimize=optimize, timeout=0.5
    )
    assert plain_bits(result.circuit) == plain_bits(spec)
    assert largest_fanin(result.circuit) <= fanin
    assert max(map(abs, all_weights(result.circuit))) <= weight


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
    for seed in range(8):
        rng, logic = random.Random(seed), Logic(5)
        pool = [*logic.inputs]
        for _ in range(60):
            operands = (rng.choice(pool) ^ rng.getrandbits(1) for _ in range(3))
            pool.append(logic.apply(rng.choice([0, 0, 0, 1, 2, 3, 4]), *operands))
        program = logic.program(pool[-12:])
        graph = rewritten(and_graph(program, adders=shallow), shallow)
        assert truth_integers(graph) == truth_integers(program)


@pytest.mark.parametrize(("optimize", "neurons", "depth"), [("size", 736, 60), ("depth", 1424, 36)])
def test_the_published_multiplier(corpus, optimize, neurons, depth):
    source = corpus / "synthesis" / "c6288.blif"
    result = gatesim.synthesize(source, max_fanin=8, optimize=optimize)
    assert result.neurons <= neurons and result.depth <= depth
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
    """Any stretch of ANDs and ORs is a threshold function, so a neuron takes in seven gates."""
    length = 6300
    nodes = [f"  g{i + 1}: {'and' if i % 2 else 'or'}(g{i}, x{i})" for i in range(length)]
    spec = gatesim.loads("\n".join([f"inputs: [g0, x0..x{length - 1}]", "nodes:", *nodes]))
    assert gatesim.synthesize(spec).neurons <= length // 7 + 1
