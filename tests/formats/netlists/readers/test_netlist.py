import pytest
from netlist_files import read, refusal
from random_circuits import plain_bits

from gatesim import Note, evaluate
from gatesim.model import limits

UNDRIVEN_STATE = ".inputs a\n.outputs q\n.latch d q\n.names a lost d\n1- 1\n-1 1\n"


def test_an_undriven_net_that_reaches_an_output_is_refused():
    text = "INPUT(a)\nOUTPUT(y)\nOUTPUT(z)\ny = NOT(n)\nn = AND(a, lost)\n"
    fix = "  Define it or make it an input, and see that the file is whole."
    assert refusal("t.bench", text).splitlines() == [
        "t.bench:3:8: nothing drives output `z`",
        "    OUTPUT(z)",
        "           ^",
        fix,
        "t.bench:5:12: nothing drives `lost`, and output `y` depends on it",
        "    n = AND(a, lost)",
        "               ^",
        fix,
    ]


def test_dead_logic_that_reads_an_undriven_net_is_dropped():
    text = "INPUT(a)\nOUTPUT(y)\ny = NOT(a)\nn = AND(a, lost)\nm = NOT(n)\nspare = NOT(y)\n"
    assert read("t.bench", text).neuron_names == ("y", "spare")


def test_an_undriven_net_that_reaches_only_a_latch_is_0_with_a_note():
    with pytest.warns(Note, match="t.blif:4: nothing drives `lost`, so it is taken as 0; `q_in`"):
        circuit = read("t.blif", UNDRIVEN_STATE + ".end\n", cut_latches=True)
    assert plain_bits(circuit) == ["0101", "0011"]


def test_but_not_if_the_file_may_be_cut_off():
    assert "nothing drives `lost`" in refusal("t.blif", UNDRIVEN_STATE, cut_latches=True)


def test_a_repeated_output_keeps_its_place():
    with pytest.warns(Note, match="t gives two ports one name: `y` is now `y_3`"):
        circuit = read("t.bench", "INPUT(y_2)\nOUTPUT(y)\nOUTPUT(y_2)\nOUTPUT(y)\ny = NOT(y_2)\n")
    assert circuit.outputs == ("y", "y_2", "y_3")
    assert plain_bits(circuit) == ["10", "01", "10"]


def test_a_buffer_is_a_rename_only_if_no_gate_reads_it():
    text = "INPUT(a)\nOUTPUT(y)\nOUTPUT(z)\nOUTPUT(w)\ny = BUFF(a)\nz = BUFF(a)\nw = NOT(z)\n"
    assert read("t.bench", text).output_signals == {"y": "a", "z": "z", "w": "w"}


def test_indexed_ports_are_buses():
    text = ".inputs a[0] a[1] a[2]\n.outputs s[2] s[1]\n.conn a[2] s[2]\n.conn a[0] s[1]\n"
    circuit = read("t.blif", text)
    assert circuit.buses == {"a": ("a[2]", "a[1]", "a[0]"), "s": ("s[2]", "s[1]")}
    assert evaluate(circuit, {"a": 4}) == {"s[2]": 1, "s[1]": 0}


@pytest.mark.parametrize(
    "ports",
    [
        ".inputs a[0]",
        ".inputs a[0] a[2]",
        ".inputs a[0] a[01]",
        ".inputs a a[0] a[1]",
        ".inputs a[0]\n.outputs a[1]\n.names a[1]\n1",
        ".inputs a[0] a[1]\n.outputs a\n.conn a[0] a",
    ],
)
def test_what_is_no_bus(ports):
    assert read("t.blif", ports).buses == {}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.bench", "# año\nINPUT(a)\nOUTPUT(y)\ny = NOT(a)\n"),
        ("t.blif", "# año\n.inputs \\\n a\n.outputs y\n.names a y\n0 1\n"),
        ("t.pla", "# año\n.i 1\n.o 1\n.ilb a\n.ob y\n0 1\n"),
        ("t.aag", "aag 1 1 0 1 0\n2\n3\ni0 a\no0 y\nc\naño\n"),
        ("t.th", "año\n.input a\n.output y\n.threshold a y\n-1 0\n"),
    ],
)
def test_files_as_editors_save_them(name, text, saved):
    circuit = read(name, saved(text))
    assert (circuit.inputs, circuit.outputs, plain_bits(circuit)) == (("a",), ("y",), ["10"])


@pytest.mark.parametrize("suffix", ["bench", "blif", "pla", "aag", "aig", "th"])
def test_an_empty_file_is_refused(suffix):
    assert refusal(f"t.{suffix}", "").startswith(f"t.{suffix}")


def test_the_edge_limit_holds(monkeypatch):
    monkeypatch.setattr(limits, "EDGES", 3)
    text = "INPUT(a)\nINPUT(b)\nOUTPUT(y)\nn = OR(a, b)\ny = AND(a, n)\n"
    assert refusal("t.bench", text).startswith(
        "t.bench:5: the circuit would have more than 3 edges"
    )


def test_loops_through_one_net_are_reported_once():
    gates = "".join(f"n{i} = AND(n{(i + 1) % 5}, n0)\n" for i in range(5))
    assert refusal("t.bench", f"OUTPUT(n0)\n{gates}").count("there is a loop") == 1


def test_a_long_chain_in_reverse_order():
    gates = "".join(f"n{i} = NOT(n{i - 1})\n" for i in range(5001, 0, -1))
    assert plain_bits(read("t.bench", f"INPUT(n0)\nOUTPUT(n5001)\n{gates}")) == ["10"]
