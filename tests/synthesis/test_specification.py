import numpy as np
import pytest
from functions import agrees
from random_circuits import plain_bits

import gatesim


@pytest.mark.parametrize(
    "bits", ["0110", [0, 1, 1, 0], (False, True, True, False), np.array([0, 1, 1, 0]), iter("0110")]
)
def test_a_sequence_of_bits(bits):
    circuit = gatesim.synthesize(bits).circuit
    assert (circuit.inputs, circuit.outputs, plain_bits(circuit)) == (
        ("x0", "x1"),
        ("y",),
        ["0110"],
    )


@pytest.mark.parametrize("bits", ["011-", [0, 1, 1, None]])
def test_free_rows_among_the_bits(bits):
    assert plain_bits(gatesim.synthesize(bits).circuit) == ["0111"]


@pytest.mark.parametrize(
    ("bits", "message"),
    [
        ([0, 1, 1], "a truth table has 2, 4, 8, ... rows, and this has 3"),
        ([], "this has 0"),
        ([0, 2], "row 1 is 2, which is not a bit"),
        ([[0, 1], [1, 0]], r"row 0 is \[0, 1\], which is not a bit"),
    ],
)
def test_what_is_not_a_sequence_of_bits(bits, message):
    with pytest.raises(gatesim.CircuitError, match=message):
        gatesim.synthesize(bits)


def test_a_truth_table():
    circuit = gatesim.synthesize(gatesim.truth_table("full_adder")).circuit
    assert len(circuit.neuron_names) == 2 and gatesim.check(circuit, "full_adder")


def test_the_rows_that_a_truth_table_lacks_are_free():
    circuit = gatesim.synthesize(gatesim.truth_table("xor", rows=range(3))).circuit
    assert len(circuit.neuron_names) == 1 and agrees(plain_bits(circuit)[0], "011-")


@pytest.mark.parametrize(("name", "bits"), [("relu_xor", "0110"), ("sigmoid_xnor", "1001")])
def test_other_activations_go_by_their_table(name, bits):
    result = gatesim.synthesize(name)
    assert (result.neurons, result.minimal, plain_bits(result.circuit)) == (2, True, [bits])


def test_a_saturated_network_does_not_grow():
    rng = np.random.default_rng(0)
    first = 40 * rng.integers(-9, 10, (3, 17)), 20 - 40 * rng.integers(-3, 4, 3), "tanh"
    spec = gatesim.from_layers([first, ([[1, 1, 1]], [0], "sigmoid")], input_kind="bit")
    circuit = gatesim.synthesize(spec).circuit
    assert len(circuit.neuron_names) <= 4 and gatesim.check(circuit, spec)


def test_an_output_that_goes_below_zero_is_bipolar():
    node = "weights: {a: 3, b: 3}, bias: -1, activation: tanh"
    circuit = gatesim.synthesize(gatesim.loads(f"inputs: [a, b]\nnodes: {{y: {{{node}}}}}")).circuit
    assert [row[-1] for row in gatesim.truth_table(circuit)] == [-1, 1, 1, 1]


@pytest.mark.parametrize(
    ("inputs", "node", "message"),
    [
        ("{a: real}", "{weights: {a: 1}}", "needs two-valued inputs, and circuit has real ones"),
        ("[a]", "{weights: {a: 2}, activation: relu}", "`y` is relu, and is not always 0 or 1"),
        ("[a, x1..x20]", "{weights: {a: 2}, activation: sigmoid}", "21 inputs are too many"),
    ],
)
def test_what_has_no_truth_table_to_go_by(inputs, node, message):
    with pytest.raises(gatesim.CircuitError, match=message):
        gatesim.synthesize(gatesim.loads(f"inputs: {inputs}\nnodes: {{y: {node}}}"))
