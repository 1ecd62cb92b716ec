import pytest
from netlist_files import read, refusal
from random_circuits import plain_bits

from gatesim import Note

SIZES = ".i 2\n.o 1\n"


@pytest.mark.parametrize(
    ("type_", "bits", "free"),
    [
        ("", "1000", "0010"),
        (".type f", "1000", None),
        (".type fd", "1000", "0010"),
        (".type fr", "1000", "0011"),
        (".type fdr", "1000", "0011"),
        (".type r", "1011", None),
        (".type dr", "1011", "0010"),
    ],
)
def test_what_each_type_means(type_, bits, free):
    circuit = read("t.pla", f"{SIZES}{type_}\n00 1\n01 0\n10 -\n11 ~\n.e\n")
    assert plain_bits(circuit) == [bits]
    assert (circuit.dont_care and plain_bits(circuit.dont_care)[0]) == free


def test_a_row_that_is_on_and_free_is_free():
    circuit = read("t.pla", f"{SIZES}1- 1\n11 -\n")
    assert (plain_bits(circuit), plain_bits(circuit.dont_care)) == (["0011"], ["0001"])


@pytest.mark.parametrize(
    "text",
    [
        ".i 3\n.o 2\n1-0 10\n011 11\n",
        "a title\n\n.i 3\n.o 2\n.p 1\n120|1~# comment\n011\t44\n.end\nanything",
        ".i 3\n.o 2\n.phase 01\n1 - 0  1 0\n01111",
        ".o 2\n.i 3\n1-\n0 1\n0\n011\n11\n",
    ],
)
def test_layouts(text):
    assert plain_bits(read("t.pla", text)) == ["00011010", "00010000"]


def test_unnamed_ports_are_named_as_in_abc():
    circuit = read("t.pla", ".i 11\n.o 3\n.ob z1\n")
    assert circuit.inputs[::10] == ("x00", "x10")
    assert circuit.outputs == ("z1", "z1_2", "z2")


def test_an_output_with_the_name_of_an_input():
    with pytest.warns(Note, match="t gives two ports one name: `a` is now `a_2`"):
        circuit = read("t.pla", f"{SIZES}.ilb a b\n.ob a\n01 1\n")
    assert (circuit.outputs, plain_bits(circuit)) == (("a_2",), ["0100"])


def test_missing_rows_and_no_end_get_a_note():
    with pytest.warns(Note, match="t.pla has 1 of the 2 rows that `.p` promises, and no `.e`"):
        read("t.pla", f"{SIZES}.p 2\n01 1\n")


def test_rows_that_contradict_each_other():
    assert refusal("t.pla", f"{SIZES}.type fr\n00 0\n1- 1\n-1 0\n").splitlines() == [
        "t.pla:6: this row makes `z0` 0 on inputs for which it is already 1",
        "    -1 0",
        "  t.pla:5: it is 1 here",
        "    1- 1",
        "  Mend one of the two rows.",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{SIZES}01 11\n", "3: this row does not have 2 input(s) and 1 output(s)"),
        (f"{SIZES}0 1\n11 1\n", "3: this row does not have"),
        (f"{SIZES}0 11\n", "3: this row does not have"),
        (f"{SIZES}01 1\n11\n.e", "4: this row does not have"),
        (f"{SIZES}01 1\n1", "4: this row does not have"),
        (f"{SIZES}0~ 1\n", "3:2: '~' cannot be in this part of a row"),
        (f"{SIZES}.ilb a b c\n", "3:10: `.ilb` has 3 names, but `.i` is 2"),
        (f"{SIZES}.type esop\n", "3:7: `esop` is not a PLA type"),
        (f"{SIZES}.i 3\n", "3: `.i` is given twice"),
        (f"{SIZES}.names a\n", "3:1: `.names` is not a PLA statement"),
        (f"01 1\n{SIZES}", "1: `.i` and `.o` must come before the rows"),
        (".i two\n", "1: `.i` needs one whole number"),
        (".mv 3 1 4 2\n", "1: `.mv` is for multiple-valued functions"),
        (".i 1000000000\n.o 1\n", "1: the circuit would have more than 2,000,000 nodes"),
    ],
)
def test_mistakes(text, message):
    assert refusal("t.pla", text).startswith(f"t.pla:{message}")
