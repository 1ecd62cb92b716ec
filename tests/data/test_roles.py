"""Which columns are inputs, through the commands that ask."""

from itertools import product
from pathlib import Path

import pytest

import gatesim
from gatesim import CircuitError, Note

HALF_ADDER = "a,b,sum,carry / 0,0,0,0 / 0,1,1,0 / 1,0,1,0 / 1,1,0,1"
ENCODER = "d3,d2,d1,d0,y1,y0 / 0,0,0,1,0,0 / 0,0,1,-,0,1 / 0,1,-,-,1,0 / 1,-,-,-,1,1"
SEGMENTS = "1111110 0110000 1101101 1111001 0110011 1011011 1011111 1110000 1111111 1111011"
BCD = "w,x,y,z,a,b,c,d,e,f,g / " + " / ".join(
    ",".join(f"{digit:04b}{lit}") for digit, lit in enumerate(SEGMENTS.split())
)
ONE_HOT = "p,q,cat,dog,eel / .1,.2,1,0,0 / .9,.1,0,1,0 / .5,.9,0,0,1 / .2,.1,1,0,0"
GAPS = "a,b,y / 1,1,0 / 2,?,0 / 8,9,1 / 9,7,1"


@pytest.fixture
def table(command):
    def write(text, name="t.csv"):
        Path(name).write_text(text.replace(" / ", "\n") + "\n")
        return name

    return write


def ports(circuit):
    return " ".join(circuit.inputs), " ".join(circuit.outputs)


def test_a_half_adder_with_no_sum_does_not_pass(table, command):
    Path("c.yaml").write_text("inputs: [a, b, cin]\nnodes: {carry: a and b}")
    result = gatesim.check("c.yaml", table(HALF_ADDER))
    assert (result.verdict, result.missing) == ("different", ("sum",))
    result = command("check", "c.yaml", "--against", "t.csv")
    assert "read t.csv with inputs `a`, `b` and outputs `sum`, `carry`" in result.stderr
    result = command("check", "c.yaml", "--against", "t.csv", "--by-position")
    assert (result.exit_code, "--inputs a..b" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "text",
    ["y,b,a / 0,0,0 / 1,1,0 / 1,0,1 / 0,1,1", "b,Y,a / 0,0,0 / 1,1,0 / 0,1,1 / 1,0,1"],
)
def test_an_output_that_counts_is_still_checked(table, text):
    assert gatesim.check(gatesim.from_formula("a xor b"), table(text)).verdict == "equal"
    assert gatesim.check(gatesim.from_formula("a or b"), "t.csv").verdict == "different"
    other = gatesim.loads("inputs: [a, b]\nnodes: {z: a xor b}")
    assert gatesim.check(other, "t.csv").verdict == "different"


def test_check_takes_inputs_that_the_circuit_ignores(table, command):
    table("a,b,y / 1,-,1 / 0,0,0 / 0,1,0")
    assert "give --inputs" in command("check", "-e", "a", "--against", "t.csv").stderr
    assert command("check", "-e", "a", "--against", "t.csv", "--inputs", "a,b").exit_code == 0


def test_check_takes_a_target(table, command):
    table(HALF_ADDER)
    for formula, status in (("a and b", 0), ("a or b", 1)):
        result = command("check", "-e", formula, "--against", "t.csv", "--target", "carry")
        assert result.exit_code == status
    assert gatesim.check("half_adder", "t.csv", target="sum").unchecked == ("carry",)


def test_a_target_does_not_read_another_output(command):
    command("table", "full_adder", "-o", "fa.csv")
    assert command("synth", "fa.csv", "--target", "sum", "--single").exit_code == 1


@pytest.mark.parametrize(
    ("text", "options", "wanted"),
    [
        ("A,B,AND,XOR / 0,0,0,0 / 0,1,0,1 / 1,0,0,1 / 1,1,1,0", {}, ("A B", "AND XOR")),
        (ENCODER, {"inputs": "d3..d0"}, ("d3 d2 d1 d0", "y1 y0")),
        (ENCODER, {"inputs": "1-4", "target": 6}, ("d3 d2 d1 d0", "y0")),
        (ENCODER, {"inputs": [1, "D2,3:4"]}, ("d3 d2 d1 d0", "y1 y0")),
        (ENCODER, {"target": ["y1", "y0"]}, ("d3 d2 d1 d0", "y1 y0")),
        ("a,b,,p,q / 1,-,,1,0 / 0,0,,0,1", {}, ("a b", "p q")),
        ("a b | p q / 1 - | 1 0 / 0 0 | 0 1", {}, ("a b", "p q")),
        ("label,u,v / 0,0,0 / 1,0,1 / 1,1,0 / 0,1,1", {"target": "label"}, ("u v", "label")),
        ("a,b,y,,note / 0,0,0,, / 0,1,1,,odd / 1,1,0,,", {}, ("a b", "y")),
        ("#,a,b,y / 1,0,0,0 / 2,0,1,1 / 3,1,0,1 / 4,1,1,1", {}, ("a b", "y")),
        ("no,b,y / 0,0,0 / 0,1,1 / 1,0,1 / 1,1,1", {}, ("no b", "y")),
        ("a,b,y / 1,-,1 / 0,0,0", {}, ("a b", "y")),
        ("a[3] y / 000 0 / 011 1 / 100 1 / 111 0", {}, ("a2 a1 a0", "y")),
        ("a[2] s[2] / 00 01 / 11 10", {}, ("a1 a0", "s1 s0")),
        ("000 / 011 / 101 / 110", {}, ("x0 x1", "y")),
        (BCD, {}, ("w x y z", "a b c d e f g")),
    ],
)
@pytest.mark.filterwarnings("ignore::gatesim.Note")
def test_the_ports_of_synth(table, text, options, wanted):
    assert ports(gatesim.synthesize(table(text), timeout=0.3, **options).circuit) == wanted


@pytest.mark.parametrize(
    ("job", "text", "offered"),
    [
        ("synth", ENCODER, "--inputs d3..d0"),
        ("synth", f"{ENCODER} / 0,0,0,0,-,-", "--inputs d3..d0"),
        ("synth", "a,b,y,valid / 0,0,-,0 / 0,1,0,1 / 1,-,1,1", "--inputs a..b"),
        ("synth", "a,p,q / 0,1,0 / 1,0,0", "--inputs a`"),
        ("train", HALF_ADDER, "--inputs a..b"),
        ("train", "p,q,cat,dog / .1,.2,1,0 / .9,.1,0,1", "--inputs p..q --target cat..dog"),
        ("train", "p,q,r,s,t / 1,1,1,0,0 / 0,1,0,1,0 / 1,0,0,0,1", "--inputs p..q"),
        ("train", "size,colour,y / 1,red,0 / 2,blue,1 / 3,red,1", "--inputs"),
        ("train", GAPS, "--drop-missing"),
    ],
)
def test_what_is_doubtful_is_an_error(table, command, job, text, offered):
    result = command(job, table(text))
    assert (result.exit_code, result.stdout) == (2, "")
    assert offered in result.stderr


@pytest.mark.parametrize(
    ("text", "options", "wanted"),
    [
        (BCD, {}, ("w x y z", "a b c d e f g")),
        (HALF_ADDER, {"inputs": "a,b"}, ("a b", "sum carry")),
        (HALF_ADDER, {"inputs": "1..3"}, ("a b sum", "carry")),
        (HALF_ADDER, {"target": "carry"}, ("a b", "carry")),
        (ENCODER, {"inputs": "1..4"}, ("d3 d2 d1 d0", "y1 y0")),
        ("size,colour,y / 1,red,0 / 2,blue,1", {"inputs": "size"}, ("size", "y")),
        ("a[2] b s[2] / 00 1 01 / 11 0 11 / 01 1 10", {}, ("a1 a0 b", "s1 s0")),
        ("u,v,s / .5,1,01 / .2,3,11", {"inputs": "u"}, ("u", "s1 s0")),
        ("id,y / 7,0 / 9,1", {"inputs": "id"}, ("id", "y")),
        ("p,q,cat,dog / .1,.2,1,0 / .9,.1,0,1", {"target": "dog"}, ("p q cat", "dog")),
    ],
)
def test_the_ports_of_train(table, text, options, wanted):
    assert ports(gatesim.train(table(text), epochs=1, **options).circuit) == wanted


def test_an_id_does_not_give_the_answer_away(table):
    training = gatesim.train(table("id,a,b,y / 107,0,0,0 / 512,0,1,1 / 630,1,0,1 / 204,1,1,0"))
    assert training.accuracy < 1
    assert "Columns:  `y` from `a`, `b`\n" in str(training)


def test_one_hot_columns_are_one_class(table):
    circuit = gatesim.train(table(ONE_HOT), test="t.csv", epochs=300, rate=0.1).circuit
    assert (circuit.inputs, circuit.classifiers[0].classes) == (("p", "q"), ("cat", "dog", "eel"))
    assert gatesim.train("t.csv", circuit=circuit, epochs=0).accuracy == 1
    with pytest.raises(CircuitError, match="just one 1 among `cat`, `dog`, `eel`"):
        gatesim.train("t.csv", test=table(f"{ONE_HOT} / 0,0,1,1,0", "u.csv"))


def test_rows_with_gaps_can_be_dropped(table, command):
    result = command("train", table(GAPS), "--drop-missing", "-o", "c.yaml")
    assert "(3 of 3 rows)" in result.stdout
    assert "1 of the 4 rows" in result.stderr
    assert command("plot", "c.yaml", "--data", "t.csv", "--drop-missing").exit_code == 0


def test_only_gaps_in_the_columns_taken_count(table):
    text = "a,b,y / 1,,cat / NA,1,cat / 8,,dog / 9,7,"
    with pytest.warns(Note, match="2 of the 4 rows"):
        training = gatesim.train(table(text), inputs="a", drop_missing=True)
    assert "(2 of 2 rows)" in str(training)


def test_inputs_for_a_given_circuit_go_in_order(table):
    rows = " / ".join(f"{b},{a},{a & (1 - b)}" for a, b in product((0, 1), (0, 1)))
    circuit = gatesim.loads("inputs: [a, b]\nnodes: {y: {weights: {a: 1, b: -1}, bias: -0.5}}")
    training = gatesim.train(table(f"p,q,y / {rows}"), circuit=circuit, inputs="q,p", epochs=0)
    assert training.accuracy == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inputs": "a,c"}, "there is no column `c`"),
        ({"inputs": "1..9"}, r"there is no column `1\.\.9`"),
        ({"inputs": "1..4"}, "none is left to be an output"),
        ({"inputs": "a,b", "target": "b"}, "is both an input and a target"),
    ],
)
def test_bad_choices(table, options, message):
    with pytest.raises(CircuitError, match=message):
        gatesim.synthesize(table(HALF_ADDER), **options)
