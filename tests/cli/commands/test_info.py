import json
import random

import pytest


def neuron(weights, rest):
    inputs = f"[x0..x{len(weights) - 1}]"
    return f"inputs: {inputs}\nnodes: {{y: {{inputs: {inputs}, weights: {weights}, {rest}}}}}"


def test_and(command):
    assert command("info", "-", input=neuron([1, 1], "threshold: 1.5")).output.splitlines()[1:] == [
        "depth 1, largest fan-in 2, largest weight 1",
        "",
        "y = x0 and x1",
        "",
        "neuron  margin  tolerance  function",
        "y       0.5     25%        AND(x0, x1)",
        "",
        "The weakest neuron is `y`: it has margin 0.5, and tolerates weight errors under 25%.",
    ]


@pytest.mark.parametrize(
    ("weights", "rest", "line"),
    [
        ([-1, -1], "bias: 2", "`y` ties on row 11 of `x0`, `x1`."),
        ([6, 2, 2], "threshold: 5", "`y` ignores `x1`, `x2`."),
        ([0.5, 0.5], "bias: 0.6", "`y` is constant."),
        ([1, 1, 1], "threshold: 2.5", "tolerates weight errors under 16.6%"),
        ([1] * 6, "threshold: 3", "and 12 more"),
        ([1, 1], "activation: relu", "relu of 2 inputs"),
    ],
)
def test_remarks(command, weights, rest, line):
    assert line in command("info", "-", input=neuron(weights, rest)).output


def test_what_is_out_of_reach_is_said(command):
    rng = random.Random(0)
    weights = [rng.randint(-(10**17), 10**17) for _ in range(80)]
    output = command("info", "-", input=neuron(weights, "bias: 0.5")).output
    assert "`y` is too wide; out of reach: exact margin, exact tolerance." in output
    assert "The weakest neuron may be `y`: it has margin 0.5 to " in output


def test_json(command):
    found = json.loads(command("info", "xor", "--format", "json").output)
    keys = "inputs", "outputs", "neurons", "edges", "depth", "max_fanin", "max_weight"
    assert [found[key] for key in keys] == [2, 1, 3, 6, 2, 2, 0.5]
    assert [report["gate"] for report in found["reports"]] == ["NAND", "OR", "AND"]


def test_json_holds_a_huge_weight(command):
    result = command("info", "-", "--format", "json", input=neuron(["1e400"], "bias: -0.5"))
    assert json.loads(result.output)["max_weight"] == 10**400


def test_a_large_circuit_gets_a_summary(command):
    summary, full = command("info", "adder32").output, command("info", "adder32", "--all").output
    assert "Gates: " in summary
    assert summary.count("\n") < 12 < 64 < full.count("\n")


def test_a_circuit_with_no_neurons(command):
    assert "0 neurons" in command("info", "-", input="inputs: [a]\noutputs: [a]\nnodes: {}").output


def test_wide_neurons(command, corpus):
    result = command("info", corpus / "th/rand_40_2.th", "--format", "json")
    assert json.loads(result.output)["remarks"]["inexact"] == 0


def test_each_output_with_a_short_formula_is_named(command):
    assert "\ny = x0 xor x1\n" in command("info", "xor_two_neurons").stdout
    assert "\ny = x0 xnor x1\n" in command("info", "sigmoid_xnor").stdout
    found = json.loads(command("info", "adder32", "--format", "json").stdout)["formulas"]
    assert found == {"s0": "a0 xor b0"}
