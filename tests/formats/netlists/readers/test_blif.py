import pytest
from netlist_files import read, refusal
from random_circuits import plain_bits

from gatesim import Note

PORTS = ".model t\n.inputs a b\n.outputs y\n"
HALF_ADDER = (
    ".model half\n.inputs x y\n.outputs s c\n"
    ".names x y n\n00 1\n.names x y c\n11 1\n.names n c s\n00 1\n.end\n"
)


@pytest.mark.parametrize(
    ("lines", "bits", "neurons"),
    [
        (".names a b y\n10 1", "0010", 1),
        (".names a b y\n10 0", "1101", 1),
        (".names a b y\n1- 1\n-0 1", "1011", 1),
        (".names a b y\n10 1\n01 1", "0110", 3),
        (".names a b y\n10 0\n01 0", "1001", 3),
        (".names a b y\n-- 1\n01 1", "1111", 1),
        (".names a a y\n10 1", "0000", 1),
        (".names a b y", "0000", 1),
        (".names y", "0000", 1),
        (".names y\n 0", "0000", 1),
        (".names y\n1", "1111", 1),
        (".names a \\\n b y # comment\n1\\\n1 \\\n1", "0001", 1),
        (".wire_load_slope 0.0\n.names a b y\n11 1\n.cname g\n.attr src x", "0001", 1),
        (".conn b y", "0101", 0),
        (".names $false\n.names $true\n1\n.names $undef\n.names b y\n0 1", "1010", 1),
        (".names $true $false b y\n101 1", "0101", 3),
    ],
)
def test_covers(lines, bits, neurons):
    circuit = read("t.blif", f"{PORTS}{lines}\n.end\n")
    assert (plain_bits(circuit), len(circuit.neuron_names)) == ([bits], neurons)


def test_several_port_lines_odd_names_and_no_model_or_end():
    circuit = read("t.blif", ".inputs 1\n.inputs [1]\n.outputs $a(<.>)\n.names 1 [1] $a(<.>)\n01 1")
    assert (circuit.inputs, circuit.outputs) == (("1", "[1]"), ("$a(<.>)",))
    assert plain_bits(circuit) == ["0100"]


def test_an_undefined_value_from_yosys_gets_a_note():
    with pytest.warns(Note, match=r"t.blif:5: nothing drives `\$undef`, so it is taken as 0; `y`"):
        assert plain_bits(read("t.blif", f"{PORTS}.names $undef\n.conn $undef y\n")) == ["0000"]


def test_sub_circuits_open_with_names_of_their_own():
    circuit = read(
        "t.blif",
        ".model top\n.inputs a b half_1.n\n.outputs s c\n.subckt full p=a q=b r=half_1.n s=s c=c\n"
        ".end\n.model full\n.inputs p q r\n.outputs s c\n"
        ".subckt half x=p y=q s=t c=u\n.subckt half y=r x=t s=s c=v\n.names u v c\n00 0\n.end\n"
        + HALF_ADDER,
    )
    assert plain_bits(circuit) == ["01101001", "00010111"]
    assert {"full_1.t", "half_1.n_2", "half_2.n"} < set(circuit.neuron_names)


def test_the_circuit_is_the_first_model_that_no_other_uses():
    circuit = read("t.blif", f"{HALF_ADDER}{PORTS}.subckt half x=a y=b c=y\n.model spare\n")
    assert (circuit.outputs, plain_bits(circuit)) == (("y",), ["0001"])


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("t", "t.blif:1: model `t` has gates but no `.outputs`"),
        ("$abstract\\t", "t.blif:1: yosys wrote this model before it was synthesised"),
    ],
)
def test_a_model_with_no_outputs(model, message):
    assert refusal("t.blif", f".model {model}\n.names $false\n.end\n").startswith(message)


def test_a_sub_circuit_may_feed_itself_if_no_gate_does():
    inner = ".model two\n.inputs p q\n.outputs r s\n.names p r\n0 1\n.names q s\n0 1\n"
    assert plain_bits(read("t.blif", f"{PORTS}.subckt two p=a r=n q=n s=y\n{inner}")) == ["0011"]


def test_latches_in_sub_circuits_are_cut():
    inner = ".model ff\n.inputs d\n.outputs q\n.latch d q re clock 2\n"
    circuit = read("t.blif", f"{PORTS}.subckt ff d=a q=n\n.subckt ff d=n q=y\n{inner}", True)
    assert circuit.inputs == ("a", "b", "n", "y")
    assert circuit.output_signals == {"y": "y", "n_in": "a", "y_in": "n"}


@pytest.mark.parametrize(
    ("exdc", "free"),
    [
        (".inputs a b\n.outputs y\n.names a b y\n10 1", ["0010", "0000"]),
        (".names b n\n0 1\n.names n z\n1 1", ["0000", "1010"]),
        (".outputs y\n.names b z\n0 1\n.names z a y\n11 1", ["0010", "0000"]),
        (".inputs b a\n.outputs all\n.names a b y\n00 1\n.conn y all", ["1000", "1000"]),
    ],
)
def test_dont_cares_leave_the_function_alone(exdc, free):
    logic = ".outputs z\n.names a b y\n11 1\n.names a z\n0 1\n"
    circuit = read("t.blif", f"{PORTS}{logic}.exdc\n{exdc}\n.end\n")
    assert plain_bits(circuit) == ["0001", "1100"]
    assert (circuit.dont_care.inputs, circuit.dont_care.outputs) == (("a", "b"), ("y", "z"))
    assert plain_bits(circuit.dont_care) == free


def nested(levels, uses):
    models = (f".model m{i}\n.outputs y\n" + f".subckt m{i + 1}\n" * uses for i in range(levels))
    return "".join(models) + f".model m{levels}\n"


def test_a_hierarchy_is_measured_before_it_is_opened():
    assert "more than 2,000,000 nodes, which is the limit" in refusal("t.blif", nested(60, 2))
    assert "models nest more than 100 deep" in refusal("t.blif", nested(2000, 1))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (".names a b y\n1 1", "5: a row of `y` must be 2 of 0, 1 and -, then a space and 0 or 1"),
        (".names a b y\n1x 1", "5: a row of `y` must be 2 of"),
        (".names a b y\n11", "5: a row of `y` must be 2 of"),
        (".names y\n1 1", "5: a row of `y` must be just 0 or 1"),
        (".names a b y\n11 1\n00 0", "6: some rows of `y` end in 1 and some in 0"),
        (".names a b y\n", "4: the file ends before the rows of this `.names`"),
        (".names a \\\n", "4: the file ends inside this statement"),
        (".names", "4: `.names` has the wrong number of words after it"),
        (".latch a", "4: `.latch` has the wrong number of words after it"),
        (".name a y", "4:1: `.name` is not a BLIF statement"),
        ("11 1", "4: this line is no statement, and no `.names` comes just before it"),
        (".end\n.names y", "5: this comes after `.end`"),
        (".model t", "4: model `t` is defined twice"),
        (".gate nand2 a=a b=b O=y", "4: `.gate` brings in a library cell"),
        (".subckt $add A=a", "4: `$add` is a cell of yosys's own"),
        (".subckt half x=a", "4:9: there is no model `half`"),
        (".subckt half x", "4:14: `x` is not PORT=NET"),
        (".subckt half x=a x=b", "4:18: port `x` is connected twice"),
        (f".subckt half z=a\n{HALF_ADDER}", "4:14: model `half` has no port `z`"),
        (f".subckt half x=a s=y\n{HALF_ADDER}", "8: nothing drives `half_1.y`, and output `y`"),
        (".subckt t a=a", "1: a model contains itself, through `t`"),
        (".subckt box\n.model box\n.blackbox", "4: model `box` is a black box"),
        (".conn a y\n.exdc\n.inputs c", "6:9: `c` is an input of the `.exdc`, but not of its"),
        (".conn a y\n.exdc\n.latch a q", "5: an `.exdc` may hold only gates"),
    ],
)
def test_mistakes(lines, message):
    assert refusal("t.blif", PORTS + lines).startswith(f"t.blif:{message}")
