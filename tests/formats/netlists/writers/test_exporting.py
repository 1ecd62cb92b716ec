"""Every netlist writer, through its reader."""

import random
from fractions import Fraction

import pytest
from netlist_files import AWKWARD_NAMES, awkward_circuit, odd_outputs_circuit, read, round_trip
from random_circuits import plain_bits, random_circuit

from gatesim import CircuitError, Note, loads
from gatesim.formats.registry import encode

SUFFIXES = [".blif", ".aag", ".aig", ".th"]


def neuron(text, inputs="[a, b]"):
    return loads(f"inputs: {inputs}\nnodes:\n  y: {text}\n", name="t.yaml")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_random_circuits_keep_their_ports_and_function(suffix):
    written = 0
    for seed in range(120):
        rng = random.Random(seed)
        circuit = random_circuit(rng, inputs=4, neurons=rng.randint(1, 6), outputs=4)
        try:
            copy = round_trip(circuit, suffix)
        except CircuitError as error:
            assert suffix == ".th" and "whose tools add in 32 bits" in str(error)
            continue
        assert (copy.inputs, copy.outputs) == (circuit.inputs, circuit.outputs)
        assert plain_bits(copy) == plain_bits(circuit), seed
        written += 1
    assert written > 30


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("text", "inputs", "bits"),
    [
        ("{weights: {a: 0.1, b: 0.2}, threshold: 0.3}", "[a, b]", "0000"),
        ("{weights: {a: 0.1, b: 0.2}, threshold: 0.3, fire_on_tie: true}", "[a, b]", "0001"),
        ("{weights: {a: 1/3, b: 2/3}, threshold: 1, fire_on_tie: true}", "[a, b]", "0001"),
        ("{weights: {a: 1e30, b: 1e30}, threshold: 1e30}", "[a, b]", "0001"),
        ("{weights: {a: 1, b: 1}, activation: sign}", "{a: bipolar, b: bipolar}", "0001"),
        ("b and not a", "[b, a]", "0010"),
    ],
)
def test_conventions_survive(text, inputs, bits, suffix):
    assert plain_bits(round_trip(neuron(text, inputs), suffix)) == [bits]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_constant_repeated_and_pass_through_outputs(suffix):
    circuit = odd_outputs_circuit()
    copy = round_trip(circuit, suffix)
    assert (copy.inputs, copy.outputs) == (circuit.inputs, circuit.outputs)
    assert plain_bits(copy) == plain_bits(circuit)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("text", ["aag 0 0 0 0 0\n", "aag 0 0 0 1 0\n1\n", "aag 1 1 0 0 0\n2\n"])
def test_no_inputs_or_no_outputs(text, suffix):
    circuit = read("t.aag", text)
    copy = round_trip(circuit, suffix)
    assert (copy.inputs, plain_bits(copy)) == (circuit.inputs, plain_bits(circuit))


@pytest.mark.parametrize("suffix", [".aag", ".aig"])
def test_aiger_spells_every_name(suffix):
    assert round_trip(awkward_circuit(), suffix).outputs == tuple(AWKWARD_NAMES)


@pytest.mark.parametrize("suffix", [".blif", ".th"])
def test_forbidden_names_are_escaped_and_stay_distinct(suffix):
    circuit = awkward_circuit()
    with pytest.warns(Note, match="cannot spell every port: `in put` is now `in_put`, `a b` is"):
        copy = round_trip(circuit, suffix)
    spelling = dict(zip(circuit.outputs, copy.outputs, strict=True))
    assert [spelling[name] for name in ("a b", "a#b", "a_b", "θ")] == ["a_b_2", "a_b_3", "a_b", "θ"]
    assert plain_bits(copy) == plain_bits(circuit)


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".v"])
def test_only_two_valued_circuits_are_written(suffix):
    with pytest.raises(CircuitError, match="whose signals have two values: `y` is sigmoid"):
        encode(neuron("{weights: {a: 1}, activation: sigmoid}"), suffix)
    with pytest.raises(CircuitError, match="whose signals have two values: `a` is real"):
        encode(neuron("{weights: {a: 1}}", "{a: real}"), suffix)


def test_th_is_in_lowest_terms_with_the_output_gates_first():
    assert encode(neuron("{weights: {a: 0.4, b: -0.6}, bias: 0.3}"), ".th").decode() == (
        "Threshold logic gate list written by gatesim.\n.model t\n.input a b\n.output y\n"
        ".threshold y_gate y\n1 1\n.threshold a b y_gate\n2 -3 -1\n.end\n"
    )


def test_th_stops_at_32_bits():
    encode(neuron(f"{{weights: {{a: {2**31 - 2}, b: -1}}}}"), ".th")
    for weight in (2**31 - 1, Fraction(1, 2**31)):
        with pytest.raises(CircuitError, match="the threshold of `y` pass 2,147,483,647"):
            encode(neuron(f"{{weights: {{a: {weight}, b: -1}}}}"), ".th")


@pytest.mark.filterwarnings("ignore::gatesim.Note")
def test_th_names_fit_the_buffers_of_its_tools():
    assert max(map(len, encode(awkward_circuit(), ".th").split())) < 490


def test_th_does_not_grow_on_a_second_trip():
    once = round_trip(odd_outputs_circuit(), ".th")
    assert round_trip(once, ".th") == once
