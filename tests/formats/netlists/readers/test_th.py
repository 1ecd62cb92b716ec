import pytest
from netlist_files import read, refusal
from random_circuits import plain_bits

from gatesim import Note

PORTS = "Any text at all\n.model t\n.input a b\n.output y\n"


@pytest.mark.parametrize(
    ("gates", "bits"),
    [
        (".threshold a b y\n1 1 2\n", "0001"),
        (".threshold n y\n-1 0\n.threshold a b n\n3 -2 +1\n.end", "1100"),
        (".threshold a b a y\n1 0 1 2\n", "0011"),
        (".threshold CONST1 y\n1 1\n", "1111"),
        (".threshold CONST1 y\n-1 0\n", "0000"),
        (".threshold a CONST1 b y\n1 5 1 6\n", "0111"),
        (f".threshold a b y\n{10**30} 1 {10**30 + 1}\n", "0001"),
    ],
)
def test_a_gate_fires_from_its_threshold_upward(gates, bits):
    assert plain_bits(read("t.th", PORTS + gates)) == [bits]


def test_the_numbers_stay_as_written_and_output_buffers_are_renames():
    text = ".inputs 1 2\n.outputs 3\n.threshold 4 3\n1 1\n.threshold 1 2 4\n4 -6 2\n"
    circuit = read("t.th", text)
    (neuron,) = circuit.neurons()
    assert circuit.output_signals == {"3": "4"}
    assert (neuron.weights, neuron.bias, neuron.fire_on_tie) == ({"1": 4, "2": -6}, -2, True)


def test_a_last_number_that_may_be_cut_gets_a_note():
    with pytest.warns(Note, match="t.th ends with no newline or `.end`"):
        read("t.th", f"{PORTS}.threshold a b y\n20 20 3")


@pytest.mark.parametrize(
    ("gates", "message"),
    [
        (".threshold a b y\n", "5: the file ends before the weights of `y`"),
        (
            ".threshold a b y\n1 1\n",
            "6: `y` needs 2 weight(s) and a threshold, but this line has 2",
        ),
        (".threshold a b y\n1 1 1.5\n", "6:5: `1.5` is not a whole number"),
        (f".threshold a y\n1 {'9' * 5000}\n", "6: `9999"),
        (".threshold\n1\n", "5: `.threshold` needs the gate's inputs and then its name"),
        (".threshold a CONST1\n1 1\n", "5:14: `CONST1` is always 1, so it cannot be an input or"),
        (".input CONST1\n", "5:8: `CONST1` is always 1"),
        (".names a y\n", "5:1: `.names` is not a `.th` statement"),
        (".threshold n y\n1 1\n", "5:12: nothing drives `n`, and output `y` depends on it"),
    ],
)
def test_mistakes(gates, message):
    assert refusal("t.th", PORTS + gates).startswith(f"t.th:{message}")


def test_an_error_shows_control_characters_and_does_not_send_them():
    message = refusal("t.th", f"{PORTS}\x1b[2J\n")
    assert "`\\x1b[2J` is not a `.th` statement" in message
    assert "\x1b" not in message
