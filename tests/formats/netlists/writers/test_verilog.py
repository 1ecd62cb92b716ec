import random
import re
import subprocess

import pytest
from netlist_files import awkward_circuit, odd_outputs_circuit
from random_circuits import plain_bits, random_circuit

from gatesim import CircuitError, Note, load, loads, save
from gatesim.formats.registry import encode

pytestmark = pytest.mark.filterwarnings("ignore::gatesim.Note")


def neuron(weights, rest):
    names = [f"x{i}" for i in range(len(weights))]
    node = f"{{inputs: [{', '.join(names)}], weights: [{', '.join(map(str, weights))}], {rest}}}"
    return loads(f"name: t\ninputs: [{', '.join(names)}]\nnodes:\n  y: {node}\n")


def run(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def icarus(tool, tmp_path):
    """Each output of a circuit's Verilog over all rows, as Icarus simulates it."""

    def simulate(circuit, text=None):
        text = text or encode(circuit, ".v").decode()
        module = re.search(r"^module ([^\s(]+)", text, re.MULTILINE)[1]
        inputs, outputs = len(circuit.inputs), len(circuit.outputs)
        ports = [f"row[{i}]" for i in reversed(range(inputs))]
        ports += (f"out[{i}]" for i in reversed(range(outputs)))
        bench = f"""
            module bench; integer row; wire [{outputs - 1}:0] out;
            {module} tested ({", ".join(ports)});
            initial for (row = 0; row < {2**inputs}; row = row + 1) #1 $display("%b", out);
            endmodule"""
        (tmp_path / "t.v").write_text(text + bench)
        run(tool("iverilog"), "-g2012", "-o", "t.vvp", "t.v", folder=tmp_path)
        rows = run(tool("vvp"), "t.vvp", folder=tmp_path).split()
        return list(map("".join, zip(*rows, strict=True)))

    return simulate


@pytest.mark.parametrize("seed", range(30))
def test_random_circuits_with_ties_and_huge_weights(seed, icarus):
    circuit = random_circuit(random.Random(seed), inputs=5, neurons=14, outputs=14)
    assert icarus(circuit) == plain_bits(circuit)


@pytest.mark.parametrize(
    ("weights", "rest", "bits"),
    [
        ([0.1, 0.2], "threshold: 0.3", "0000"),
        (["1/3"] * 3, "threshold: 1, fire_on_tie: true", "00000001"),
        (["1e30", 1], "threshold: 1e30", "0001"),
        ([1, -1, -1], "fire_on_tie: true", "10001110"),
        ([1, 1, -1], "fire_on_tie: true", "10111111"),
        ([-1, -1], "fire_on_tie: true", "1000"),
        ([2**30, 2**30 - 1, -1], "threshold: 1", "00111111"),
        ([2**31, 2**31 - 1, 1], "threshold: 1", "00111111"),
        (["1e400", "-1e-400"], "threshold: 1e400, fire_on_tie: true", "0010"),
    ],
)
def test_exact_at_every_width(weights, rest, bits, icarus):
    assert icarus(neuron(weights, rest)) == [bits]


@pytest.mark.parametrize("make", [awkward_circuit, odd_outputs_circuit])
def test_names_are_inert_in_icarus_and_yosys(make, icarus, tool, tmp_path):
    circuit = make()
    assert icarus(circuit) == plain_bits(circuit)
    save(circuit, tmp_path / "design.v")
    script = "synth -auto-top; write_verilog -noattr gates.v"
    run(tool("yosys"), "-q", "-p", script, "design.v", folder=tmp_path)
    assert icarus(circuit, (tmp_path / "gates.v").read_text()) == plain_bits(circuit)


def test_an_output_that_is_an_input_gets_a_name_of_its_own():
    with pytest.warns(Note, match="cannot have the name of an input: `a` is now `a_out`"):
        assert b"  assign a_out = a;\n" in encode(odd_outputs_circuit(), ".v")


def test_a_neuron_is_one_comparison_in_lowest_terms():
    text = encode(neuron([0.4, 0.2, -0.6], "bias: 0.3"), ".v")
    assert b"\n  assign y = 2*x0 + x1 + 1 >= 3*x2;\n" in text


def test_a_wide_neuron_wraps():
    text = encode(neuron(range(1, 500), "bias: -999"), ".v")
    assert max(map(len, text.splitlines())) <= 100


def test_numbers_too_wide_for_verilog_are_refused():
    with pytest.raises(CircuitError, match="the weights of `y` need more than 32,768 bits"):
        encode(neuron([f"1/{10**399 + i}" for i in range(30)], "bias: 0"), ".v")


ORIGINALS = {
    "outputs first": "module m(s, c, a, b); output [1:0] s; output c; input [2:0] a, b;"
    " assign {c, s} = a + b; endmodule",
    "odd ranges": "module m(input [0:2] a, output [4:3] s, input [-1:-3] b, output c);"
    " assign s = a - b, c = a > b; endmodule",
    "passed through": "module m(input [2:0] a, b, output [1:0] s, output c);"
    " assign s = {a[0], a[0]}, c = 1; endmodule",
}
CONNECTIONS = {
    "outputs first": "s, c, a, b",
    "odd ranges": "a, s, b, c",
    "passed through": "a, b, s, c",
}


@pytest.mark.parametrize("name", ORIGINALS)
def test_the_original_testbench_runs_unchanged(name, command, tool, tmp_path):
    (tmp_path / "design.v").write_text(ORIGINALS[name])
    (tmp_path / "bench.v").write_text(f"""
        module bench; reg [2:0] a, b; wire [1:0] s, t; wire c, d; integer row;
        m by_order ({CONNECTIONS[name]});
        m by_name (.a(a), .b(b), .s(t), .c(d));
        initial for (row = 0; row < 64; row = row + 1) begin
          {{a, b}} = row; #1 $display(s, c, t, d);
        end endmodule""")
    assert command("synth", "design.v", "--timeout", "0.3", "-o", "neurons.yaml").exit_code == 0
    command("convert", "neurons.yaml", "-o", "neurons.v")
    printed = []
    for module in ("design.v", "neurons.v"):
        run(tool("iverilog"), "-o", "t.vvp", module, "bench.v", folder=tmp_path)
        printed.append(run(tool("vvp"), "t.vvp", folder=tmp_path).split("\n"))
    assert printed[0] == printed[1] and len(printed[0]) == 65
    assert command("check", "neurons.v", "--against", "design.v").exit_code == 0


@pytest.mark.parametrize("options", [["--timeout", "0.3"], ["--keep-structure"]])
def test_signed_ports_fill_a_wider_wire_with_their_sign(options, command, tool, tmp_path):
    (tmp_path / "design.v").write_text(
        "module m(input signed [1:0] a, input signed b, c, output signed [2:0] s, output signed t);"
        " assign s = a + b, t = b | c; endmodule"
    )
    (tmp_path / "bench.v").write_text("""
        module bench; reg [1:0] a; reg b, c; wire signed [7:0] s, t; integer row;
        m under_test (a, b, c, s, t);
        initial for (row = 0; row < 16; row = row + 1) begin
          {a, b, c} = row; #1 $display("%0d %0d", s, t);
        end endmodule""")
    assert command("synth", "design.v", *options, "-o", "neurons.yaml").exit_code == 0
    command("convert", "neurons.yaml", "-o", "neurons.v")
    run(tool("iverilog"), "-o", "t.vvp", "neurons.v", "bench.v", folder=tmp_path)
    wanted = [f"{a + b} {b | c}" for a in (0, 1, -2, -1) for b in (0, -1) for c in (0, -1)]
    assert run(tool("vvp"), "t.vvp", folder=tmp_path).splitlines() == wanted


def test_only_a_bus_or_a_port_can_be_signed():
    with pytest.raises(CircuitError, match="2:10: `signed` is for buses and ports, and `h` is"):
        loads("inputs: [a]\nsigned: [h]\nnodes: {h: not a, y: not h}")


def test_buses_are_vectors(tool, command):
    tool("yosys")
    text = command("convert", "adder4", "--format", "v").stdout
    assert "(\n  input [3:0] a,\n  input [3:0] b,\n  output [4:0] s\n);" in text
    command("convert", "adder4", "-o", "a.v")
    assert command("run", "a.v", "a=9", "b=5").stdout.endswith("s = 14\n")


def test_buses_that_overlap_or_cross_sides(icarus):
    circuit = loads(
        "inputs: [p, q, r]\nbuses: {wire: [p, q], again: [q, r], both: [r, y], one: [y]}\n"
        "nodes: {y: p and not q or r}"
    )
    text = encode(circuit, ".v").decode()
    assert "  input [1:0] \\wire ,\n  input r,\n  output y\n" in text
    wrapper = "module w(input p, q, r, output y); {} m({{p, q}}, r, y); endmodule\n"
    name = re.search(r"^module (\S+)", text, re.MULTILINE)[1]
    assert icarus(circuit, wrapper.format(f"{name} ") + text) == plain_bits(circuit)


def test_a_published_classifier_in_icarus(corpus, tool, tmp_path):
    folder = corpus / "networks"
    save(load(folder / "TFC_1W1A.onnx", input_kind="bit", argmax=True), tmp_path / "net.v")
    rows = (folder / "mnist100.csv").read_text().split()[1::10]
    answers = [line.split(",")[1] for line in (folder / "mnist100-answers.csv").read_text().split()]
    ports = ", ".join([*(f"x[{i}]" for i in range(784)), *(f"y[{i}]" for i in range(10))])
    steps = [f'x = 784\'b{"".join(row.split(",")[:784])}; #1 $display("%b", y);' for row in rows]
    (tmp_path / "bench.v").write_text(
        f"module bench; reg [0:783] x; wire [0:9] y; TFC_1W1A net ({ports});"
        f" initial begin {' '.join(steps)} end endmodule"
    )
    run(tool("iverilog"), "-o", "t.vvp", "net.v", "bench.v", folder=tmp_path)
    printed = run(tool("vvp"), "t.vvp", folder=tmp_path).split()
    assert printed == [f"{1 << 9 - int(digit):010b}" for digit in answers[1::10]]
