import pytest
from netlist_files import read, refusal
from random_circuits import plain_bits

PORTS = "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\n"


@pytest.mark.parametrize(
    ("gate", "bits", "neurons"),
    [
        ("AND(a, b, c)", "00000001", 1),
        ("nand(a,b,c)", "11111110", 1),
        ("OR ( a , b )", "00111111", 1),
        ("NOR(a, a, c)", "10100000", 1),
        ("XOR(a, b, c)", "01101001", 2),
        ("XNOR(a, b)", "11000011", 2),
        ("XOR(a, a, c)", "01010101", 2),
        ("NOT(c)", "10101010", 1),
        ("BUFF(b)", "00110011", 0),
        ("vdd", "11111111", 1),
        ("gnd", "00000000", 1),
        ("AND(a, vdd)", "00001111", 2),
        ("LUT 0x2 ( a, c )", "00001010", 1),
        ("LUT 0xd ( a, c )", "11110101", 1),
        ("LUT 0xd8 ( a, b, c )", "01010011", 5),
    ],
)
def test_gates(gate, bits, neurons):
    circuit = read("t.bench", f"{PORTS}y = {gate}  # comment\n")
    assert (plain_bits(circuit), len(circuit.neuron_names)) == ([bits], neurons)


def test_numeric_names_use_before_definition_and_an_output_that_is_an_input():
    text = "INPUT(1)\nINPUT(0)\nOUTPUT(3)\nOUTPUT(1)\n3 = NOT(2)\n2 = AND(1, 0)\n"
    circuit = read("t.bench", text)
    assert (circuit.inputs, circuit.outputs) == (("1", "0"), ("3", "1"))
    assert plain_bits(circuit) == ["1110", "0011"]


def test_generated_names_avoid_the_files():
    circuit = read("t.bench", f"{PORTS}OUTPUT(y.1)\ny = XOR(a, b)\ny.1 = NOT(c)\n")
    assert plain_bits(circuit) == ["00111100", "10101010"]


LATCHED = "q = DFF(d)\nINPUT(a)\np = DFFRSE(q, gnd, gnd, gnd, gnd)\nOUTPUT(d)\nd = NOR(a, p)\n"


def test_a_latch_is_refused_with_the_way_round():
    assert refusal("t.bench", LATCHED) == (
        "t.bench:1: `q` is a latch, and a circuit has no memory\n"
        "    q = DFF(d)\n"
        "  Give --cut-latches (in Python, cut_latches=True) to turn each latch into an input and an"
        " output."
    )


def test_cut_latches_follow_the_declared_ports_in_file_order():
    circuit = read("t.bench", LATCHED, cut_latches=True)
    assert (circuit.inputs, circuit.outputs) == (("a", "q", "p"), ("d", "q_in", "p_in"))
    assert plain_bits(circuit) == ["10100000", "10100000", "00110011"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("y = NANDD(a, b)", "t.bench:5:5: `NANDD` is not a BENCH gate"),
        ("y = AND(a, b", "t.bench:5: this is no port or gate"),
        ("y = AND(a b)", "t.bench:5: the inputs of `y` need one comma between each two"),
        ("y = AND(a,, b)", "t.bench:5: the inputs of `y` need one comma between each two"),
        ("y = NOT(a, b)", "t.bench:5:5: NOT takes 1 input(s), not 2"),
        ("y = AND()", "t.bench:5:5: AND takes 1 or more input(s), not 0"),
        ("y = LUT(a)", "t.bench:5:5: a LUT, and no other gate, has a table"),
        ("y = LUT 0x10 (a, b)", "t.bench:5: the table of `y` has more than 4 rows"),
        (f"y = LUT 0x1 ({'a,' * 16}a)", "t.bench:5: a LUT may have at most 16 inputs"),
        ("y = DFFRSE(a, b, gnd, gnd, gnd)", "t.bench:5: latch `y` has controls other than `gnd`"),
        ("y = NOT(a)\ny = BUFF(b)", "t.bench:6: `y` is defined twice"),
        ("y = NOT(z)\nz = NOT(y)", "t.bench:5: there is a loop through `y`, `z`"),
        ("y = BUFF(y)", "t.bench:5: there is a loop through `y`"),
    ],
)
def test_mistakes(lines, message):
    assert refusal("t.bench", PORTS + lines).startswith(message)
