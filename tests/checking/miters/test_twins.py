import random
import subprocess

import numpy as np
import pytest
from random_circuits import random_logic

import gatesim
from gatesim import check, from_formula, from_layers
from gatesim.checking.miters.relations import Relations
from gatesim.engine.boolean.adders import add_terms
from gatesim.engine.boolean.program import Logic, Program
from gatesim.engine.rows import counting_patterns, unpacked
from gatesim.engine.runners.integers import simulate_outputs


def total(program, terms):
    """A weighted sum of literals, on every row."""
    rows = 1 << program.inputs
    chosen = Program(program.inputs, program.gates, [literal for _, literal in terms])
    tables = simulate_outputs(chosen, counting_patterns(program.inputs), rows)
    columns = (unpacked(table, rows).astype(object) for table in tables)
    return sum(weight * column for (weight, _), column in zip(terms, columns, strict=True))


@pytest.mark.parametrize("seed", range(30))
def test_rewriting_keeps_a_sum_whatever_the_gates_are(seed):
    rng = random.Random(seed)
    program = Program(6, random_logic(rng, 6, 60).gates, ())
    terms = [(rng.randint(-9, 9), rng.randrange(40)) for _ in range(12)]
    latest = Relations(program, lambda: None).latest(terms)
    assert latest != terms
    assert (total(program, latest) == total(program, terms)).all()


def test_a_count_is_rewritten_as_its_binary_digits():
    logic = Logic(15)
    terms = [(1, literal) for literal in logic.inputs]
    digits = add_terms(logic, terms)
    latest = Relations(Program(15, logic.gates, ()), lambda: None).latest(terms)
    assert sorted(latest) == list(zip([1, 2, 4, 8], digits, strict=True))


@pytest.fixture
def through_yosys(tool, tmp_path):
    def netlist(circuit):
        gatesim.save(circuit, tmp_path / "design.v")
        script = "read_verilog design.v; synth -flatten; write_blif design.blif"
        subprocess.run([tool("yosys"), "-q", "-p", script], cwd=tmp_path, check=True)
        return gatesim.load(tmp_path / "design.blif")

    return netlist


def inequality(weights, least):
    return " + ".join(f"{weight} * x{i}" for i, weight in enumerate(weights)) + f" >= {least}"


@pytest.mark.parametrize("inputs, choices", [(64, [1]), (120, [1, -1]), (48, range(-60, 61, 7))])
def test_a_wide_neuron_against_its_verilog_through_yosys(inputs, choices, through_yosys):
    weights = random.Random(inputs).choices(choices, k=inputs)
    least = sum(weights) // 2 - 3
    neuron = from_formula(inequality(weights, least))
    netlist = through_yosys(neuron)
    assert check(neuron, netlist).verdict == check(netlist, neuron).verdict == "equal"
    assert check(from_formula(inequality(weights, least + 1)), netlist).verdict == "different"


def test_a_twin_that_is_wrong_on_one_row_in_2_to_the_48_is_not_taken(through_yosys):
    weights = [1, -1, -1] * 16
    rare = " and ".join(f"{'not ' * (i % 5 < 2)}x{i}" for i in range(48))
    neuron = from_formula(inequality(weights, -8))
    result = check(neuron, through_yosys(from_formula(f"({inequality(weights, -8)}) xor ({rare})")))
    (example,) = result.counterexamples
    assert list(example.inputs.values()) == [int(i % 5 >= 2) for i in range(48)]


def test_a_binarised_network_against_its_verilog_through_yosys(through_yosys):
    rng = np.random.default_rng(0)
    layers = [
        (rng.choice([-1, 1], size=(units, inputs)), rng.integers(-2, 3, units) + 0.5, activation)
        for inputs, units, activation in ((44, 14, "sign"), (14, 3, "argmax"))
    ]
    network = from_layers(layers, input_kind="bipolar")
    assert check(network, through_yosys(network)).verdict == "equal"
