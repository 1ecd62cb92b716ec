import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import gatesim


def neuron(body):
    return f"inputs: [a, b]\nnodes:\n  y: {{{body}}}\n"


def column(result):
    return "".join(line[-1] for line in result.stdout.splitlines()[2:])


def test_xor(command):
    result = command("table", "xor")
    assert result.stdout == "x0 x1 | y\n------+--\n 0  0 | 0\n 0  1 | 1\n 1  0 | 1\n 1  1 | 0\n"
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("body", "bits", "noted"),
    [
        ("weights: {a: 0.5, b: 0.5}, threshold: 0.6", "0001", ""),
        ("weights: {a: 0.5, b: 0.5}, bias: 0.6", "1111", "threshold"),
        ("weights: {a: 1, b: 1}, bias: -2", "0000", "fire_on_tie"),
        ("weights: {a: 1, b: 1}, bias: -2, fire_on_tie: true", "0001", ""),
        ("weights: {a: -1, b: -1}, bias: 2", "1110", "fire_on_tie"),
        ("weights: {a: 0.1, b: 0.2}, threshold: 0.3", "0000", "fire_on_tie"),
        ("weights: {a: 1e30, b: 1}, threshold: 1e30", "0001", "fire_on_tie"),
    ],
)
def test_conventions(command, body, bits, noted):
    result = command("table", "-", input=neuron(body))
    assert column(result) == bits
    assert noted in result.stderr if noted else not result.stderr


def test_inputs_keep_their_order(command):
    assert column(command("table", "-e", "b and not a")) == "0010"


def test_a_formula_may_read_y(command):
    assert command("table", "-e", "x and y").stdout.startswith("x y | out\n")


def test_set_rows_all_and_count(command):
    lines = command(
        "table", "xor", "--all", "--set", "x0=1", "--rows", "1:", "--format", "csv"
    ).stdout
    assert lines == "x0,x1,n0,n1,y\n1,1,0,1,0\n"
    assert command("table", "xor", "--count").stdout == "y = 2\n"
    assert json.loads(command("table", "xor", "--count", "--format", "json").stdout)["rows"] == [
        [2]
    ]


def test_several_values_may_follow_set(command):
    result = command("table", "adder4", "--buses", "--set", "a=5", "b=0b0011", "--format", "csv")
    assert result.stdout == "a,b,s\n5,3,8\n"
    assert column(command("table", "-e", "a or b", "a=0")) == "01"


def test_real_inputs_must_be_fixed(command):
    text = "inputs: {a: real, b: bit}\nnodes:\n  y: {weights: {a: 1, b: 0.2}, threshold: 0.3}"
    refused = command("table", "-", input=text)
    assert refused.exit_code == 2
    assert "--set a=" in refused.stderr
    fixed = command("table", "-", "--set", "a=0.1", "--format", "csv", input=text)
    assert fixed.stdout == "a,b,y\n0.1,0,0\n0.1,1,0\n"
    assert column(command("table", "-", "--set", "a=0.11", input=text)) == "01"


def test_the_extension_picks_the_format(command):
    command("table", "xor", "-o", "t.tex")
    command("table", "xor", "-o", "t.bits")
    assert Path("t.tex").read_text().startswith(r"\begin{tabular}{rr|r}")
    assert Path("t.bits").read_bytes() == b"\x06"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["adder32"], "the limit for text is 2^26 rows"),
        (["adder32", "--format", "bits"], "the limit for bits is 2^32 rows"),
        (["adder32", "--count"], "the limit for a count is 2^40 rows"),
        (["xor", "--rows", "9:12"], "It has 2^2 rows"),
        (["xor", "--rows", "3"], "START:STOP"),
        (["xor", "--set", "x0=2"], "input `x0` is 0 or 1, not 2"),
        (["xor", "--set", "x=1"], "Did you mean"),
        (["xro"], "Did you mean `xor`?"),
        (["missing.yaml"], "cannot read missing.yaml"),
        ([], "Give one circuit"),
    ],
)
def test_a_refusal_leaves_the_old_file_whole(command, arguments, message):
    Path("out.txt").write_text("old")
    result = command("table", *arguments, "-o", "out.txt")
    assert result.exit_code == 2
    assert message in result.stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.txt", "old")]


def test_a_long_chain_needs_no_recursion(command):
    nodes = "".join(f"  n{i + 1}: {{weights: {{n{i}: -1}}, bias: 0.5}}\n" for i in range(100_000))
    assert column(command("table", "-", input=f"inputs: [n0]\nnodes:\n{nodes}")) == "01"


@pytest.mark.parametrize("words", [["table", "xor"], ["table", "not.csv"]])
def test_a_small_table_imports_nothing_heavy(words, tmp_path):
    (tmp_path / "not.csv").write_text("a,y\n0,1\n1,0\n")
    script = (
        "import sys; from gatesim.cli.main import cli;"
        f"cli({words}, standalone_mode=False);"
        "print({'numpy', 'numba', 'matplotlib', 'graphviz', 'pysat', 'highspy'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=tmp_path)
    assert printed.endswith("set()\n")


WITH_DONT_CARES = {
    "f.pla": ".i 2\n.o 2\n.ilb a b\n.ob y z\n-1 10\n11 -1\n10 0-\n.e\n",
    "f.blif": ".model f\n.inputs a b\n.outputs y z\n.names b y\n1 1\n.names a z\n1 1\n"
    ".exdc\n.inputs a b\n.outputs y z\n.names a b y\n11 1\n.names a b z\n10 1\n.end\n",
    "f.csv": "a,b,y,z\n0,0,0,0\n0,1,1,0\n1,0,0,-\n1,1,x,1\n",
}


@pytest.mark.parametrize("name", WITH_DONT_CARES)
@pytest.mark.parametrize("format", ["text", "csv", "tsv", "json", "markdown", "latex"])
def test_dont_cares_are_dashes(command, name, format):
    Path(name).write_text(WITH_DONT_CARES[name])
    lines = command("table", name, "--format", format).stdout.splitlines()
    rows = ["".join(re.findall(r"[-01']", line)) for line in lines if "0" in line or "1" in line]
    assert rows == ["0000", "0110", "100-", "11-1"]


@pytest.mark.parametrize("name", WITH_DONT_CARES)
def test_a_dont_care_is_not_counted(command, name):
    Path(name).write_text(WITH_DONT_CARES[name])
    assert command("table", name, "--count").stdout == "y = 1\nz = 1\n"
    assert command("table", name, "--count", "--rows", "2:").stdout == "y = 0\nz = 1\n"
    assert command("table", name, "a=1", "--format", "csv").stdout == "a,b,y,z\n1,0,0,-\n1,1,-,1\n"


def test_a_bus_that_is_partly_free_shows_its_bits(command):
    Path("f.pla").write_text(".i 2\n.o 2\n.ilb a b\n.ob s[1] s[0]\n01 10\n10 1-\n11 --\n.e\n")
    lines = command("table", "f.pla", "--buses", "--format", "csv").stdout.split()
    assert lines == ["a,b,s", "0,0,0", "0,1,2", "1,0,0b1-", "1,1,-"]


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "json", "md"])
def test_a_table_with_dont_cares_reads_back(command, suffix):
    Path("f.pla").write_text(WITH_DONT_CARES["f.pla"])
    command("table", "f.pla", "-o", f"f.{suffix}")
    assert command("table", f"f.{suffix}").stdout == command("table", "f.pla").stdout
    assert gatesim.truth_table(f"f.{suffix}").text() == command("table", "f.pla").stdout
