from itertools import product

import pytest

from gatesim import CircuitError, check, evaluate, load
from gatesim.model.errors import Note

AND = "module gate(input a, b, output y); assign y = a & b; endmodule\n"
OR = "module other(input a, b, output y); assign y = a | b; endmodule\n"
BENCH = "module bench; reg a, b; wire y; gate g(a, b, y); initial #1 $display(y); endmodule\n"


@pytest.fixture
def read(tool, tmp_path):
    tool("yosys")

    def read(text, name="design.v", encoding="utf-8", **options):
        (tmp_path / name).write_text(text, encoding)
        return load(tmp_path / name, **options)

    return read


def test_a_hierarchy_with_a_register(read):
    text = """
        module add #(parameter n = 1) (input [n-1:0] a, b, output [n:0] s);
          assign s = a + b;
        endmodule
        module top (input clock, reset, enable, input [1:0] a, b, output [2:0] s, output reg q);
          add #(2) adder (a, b, s);
          always @(posedge clock or posedge reset) if (reset) q <= 0; else if (enable) q <= s[2];
        endmodule
        """
    with pytest.raises(CircuitError, match=r"design\.v: the module has a register"):
        read(text)
    circuit = read(text, cut_latches=True)
    state = circuit.inputs[-1]
    for reset, enable, q, a, b in product((0, 1), (0, 1), (0, 1), range(4), range(4)):
        row = {"clock": 0, "reset": reset, "enable": enable, state: q, "a": a, "b": b}
        outputs = evaluate(circuit, row)
        assert sum(outputs[f"s[{i}]"] << i for i in range(3)) == a + b
        assert outputs[f"{state}_in"] == (0 if reset else a + b > 3 if enable else q)


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (AND, "-a; write_blif made.blif; `b` [c] $d.v", "utf-8"),
        (f"// größe\n{AND}".replace("\n", "\r\n"), "design.v", "utf-16"),
        (AND + BENCH, "design.v", "utf-8"),
        (OR + AND, "gate.v", "utf-8"),
        (OR.replace("y", "gate") + AND, "gate.v", "utf-8"),
        (f"/* {OR} */ {AND}", "design.v", "utf-8"),
        (
            AND.replace("output y", "output logic y").replace("assign", "always_comb"),
            "g.sv",
            "ascii",
        ),
    ],
)
def test_ways_to_give_an_and_gate(read, tmp_path, text, name, encoding):
    circuit = read(text, name, encoding)
    assert circuit.name == "gate" and check(circuit, "and", by_position=True)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_an_included_file_is_beside_the_design(read, tmp_path):
    (tmp_path / "gate.vh").write_text(AND)
    assert check(read('`include "gate.vh"\n'), "and", by_position=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no module with ports|yosys cannot read"),
        (
            f"\n\n{AND}".replace("a & b", "a &"),
            r"design\.v:3: yosys cannot read this: syntax error",
        ),
        (AND + OR, "the modules `gate`, `other` could each be the circuit"),
        (AND.replace("assign y = a & b", "absent g(a, b, y)"), "absent"),
        (AND.replace("input a, b", "inout a, input b"), "no inout ports: `a`"),
        (AND.replace("a & b", "a ^ y"), "there is a loop"),
        (AND.replace("a & b", "b ? a : 1'bz"), "no tri-state logic"),
        (AND.replace("assign y = a & b", "bufif1 g(y, a, b)"), "no tri-state logic"),
        (AND.replace("a & b", "a & b, y = a | b"), "`y` is wired to more than one driver"),
        (AND.replace("a & b", "a & typo"), "nothing drives `typo`"),
        (AND.replace("assign y = a & b;", "wire [1:0] t; assign t[0] = a, y = ^t;"), r"`t\[1\]`"),
        (f"{AND} module top(input a, output y); gate g(.a(a), .y(y)); endmodule", "drives `g.b`"),
        ("\nmodule m(input [3:0] a, output y); assign y = a[4] | a[0]; endmodule", ":2: this sel"),
    ],
)
def test_errors(read, text, message):
    with pytest.raises(CircuitError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (AND.replace("a & b", "1'bx"), r"design\.v: an output depends on an `x`"),
        (AND.replace("input a", "input signed [1:0] a"), "as unsigned numbers: `a`, `b`"),
    ],
)
def test_notes(read, text, note):
    with pytest.warns(Note, match=note):
        read(text)


def test_an_undriven_wire_that_no_output_needs_is_harmless(read):
    assert check(
        read(AND.replace("assign", "wire u; wire v = u & a; assign")), "and", by_position=True
    )


def test_ports_with_the_names_that_yosys_gives_to_nets(read):
    ports = ", ".join(f"n{i}" for i in range(8))
    circuit = read(f"module m(input {ports}, output y); assign y = ^{{{ports}}}; endmodule")
    assert check(circuit, prove=f"y <-> ({ports.replace(',', ' xor')})")


def test_without_yosys(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CircuitError, match="yosys, which is not on the PATH"):
        read(AND)
