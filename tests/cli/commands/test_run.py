import json
import random
from pathlib import Path

import pytest

REAL = "inputs: {a: real, b: real}\nnodes: {y: {weights: {a: 1, b: 1}, threshold: 0.3}}"
PETS = """
inputs: {x: real}
nodes:
  p: {units: 2, inputs: [x], weights: [[1], [-1]], activation: softmax, classes: [cat, "=dog"]}
"""


@pytest.fixture
def run_data(command):
    def run(circuit, data, *options):
        Path("c.yaml").write_text(circuit)
        return command("run", "c.yaml", "--data", "-", *options, input=data)

    return run


def test_one_row(command):
    assert command("run", "xor", "x0=1", "x1=0").output == "y = 1\n"
    assert command("run", "-e", "a and not b", "a=true", "--set", "b=0").output == "y = 1\n"
    assert command("run", "xor", "x1=1", "x0=1", "--format", "csv").output == "x0,x1,y\n1,1,0\n"


def test_buses_in_and_out(command):
    assert command("run", "adder4", "a=5", "b=0b0011").output.endswith("\ns = 8\n")


def test_a_class(command):
    assert command("run", "-", "x=2", input=PETS).output.endswith("\nclass = cat\n")


def test_a_name_that_starts_with_a_dash(command):
    assert command("run", "-e", "not `-a`", "--", "-a=0").output == "y = 1\n"


def test_explain_to_a_file(command):
    command("run", "xor", "x0=1", "x1=1", "--explain", "-o", "why.txt")
    assert "-1 < -0.6, so it does not fire: n0 = 0" in Path("why.txt").read_text("utf-8")


def test_a_slip_gets_a_note(command):
    circuit = "inputs: [a, b]\nnodes: {y: {weights: {a: 0.1, b: 0.2}, threshold: 0.3}}"
    result = command("run", "-", "a=1", "b=1", input=circuit)
    assert result.stdout == "y = 0\n"
    assert result.stderr.startswith("note: <stdin>:2:9: `y` ties when a=1 b=1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["xor", "x0=1"], "no value is given for `x1`"),
        (["xor", "x0=1", "x1=2"], "input `x1` is 0 or 1, not 2"),
        (["xor", "x0"], "`x0` is not NAME=VALUE"),
        (["xor", "--data", "none.csv"], "cannot read none.csv: No such file"),
        (["xor", "--data", "d.csv", "--explain"], "--explain is for one row"),
        (["xor", "--explain", "--format", "csv"], "--explain writes text or latex, not csv"),
        (["-", "--data", "-"], "not both"),
    ],
)
def test_bad_usage(command, arguments, message):
    result = command("run", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("name", ["xor", "bipolar_and", "relu_xor", "adder4"])
def test_a_table_runs_to_itself(command, name):
    table = command("table", name, "--format", "csv").stdout
    assert command("run", name, "--data", "-", input=table).stdout == table
    assert command("run", name, "--data", "-", input=table.partition("\n")[2]).stdout == table


@pytest.mark.parametrize("data", ["t,f\nT,F\nF,F\n", "F,T\n0,1\n0,0\n", "T,F\nF,F\n"])
def test_names_that_look_like_bits(command, data):
    result = command("run", "-e", "t and not f", "--data", "-", input=data)
    assert result.stdout == "t,f,y\n1,0,1\n0,0,0\n"


def test_data_may_give_buses(command):
    by_bus = command("run", "adder4", "--data", "-", input="b,a\n3,0x5\n").stdout
    assert by_bus == command("run", "adder4", "a=5", "b=3", "--format", "csv").stdout


def test_data_is_exact_as_written(run_data):
    rows = ["0.1,0.2,0", "0.1,0.20000000000000000001,1", "1/3,-1/30,0", "0.3,1e-400,1", "1e400,0,1"]
    for row in rows:
        assert run_data(REAL, f"a,b\n{row[:-2]}\n").stdout == f"a,b,y\n{row}\n"


def test_columns_go_by_name(run_data):
    assert run_data(REAL, "id;B;A\nfirst;0,2;0,2\n").stdout == "a,b,y\n0.2,0.2,1\n"


def test_rows_with_gaps_are_left_out_on_request(run_data):
    text = "a,b,note\n0.2,0.2,\n,0.1,x\n0.1,NA,x\n"
    assert "leave out such rows with --drop-missing" in run_data(REAL, text).stderr
    result = run_data(REAL, text, "--drop-missing")
    assert (result.stdout, "2 of the 3 rows" in result.stderr) == ("a,b,y\n0.2,0.2,1\n", True)


def test_classes_are_inert_text(run_data):
    assert (
        run_data(PETS, "x\n0\n-900\n").stdout
        == "x,p.0,p.1,class\n0,0.5,0.5,cat\n-900,0.0,1.0,'=dog\n"
    )


def test_json_gets_numbers_that_it_can_hold(run_data):
    result = run_data(REAL, "a,b\n.5,+1\n007,2.\n", "--format", "json")
    assert json.loads(result.stdout)["rows"] == [[0.5, 1, 1], [7, 2, 1]]


def test_many_blocks(command):
    rng = random.Random(0)
    rows = rng.choices(["0,0,0\n", "0,1,1\n", "1,0,1\n", "1,1,0\n"], k=400_003)
    Path("d.csv").write_text("x0,x1,y\n" + "".join(rows))
    command("run", "xor", "--data", "d.csv", "-o", "out.csv")
    assert Path("out.csv").read_bytes() == Path("d.csv").read_bytes()


def test_a_late_error_has_its_line_and_leaves_the_old_file(run_data):
    Path("out.csv").write_text("old")
    result = run_data(REAL, "a,b\n" + "0.125,0.375\n" * 200_000 + "1,?\n", "-o", "out.csv")
    assert result.stderr.startswith(
        "<stdin>:200002:3: column 2 (`b`): `?` is not a number\n    1,?"
    )
    assert (result.exit_code, Path("out.csv").read_text()) == (2, "old")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("x0,xl\n0,1\n", "there is no column `x1`"),
        ("x0,x1\n0,-1\n", "<stdin>:2:3: column 2 (`x1`): `-1` is not 0 or 1"),
        ("0,1,0,1\n", "the file has no header and 4 columns, and xor has 2 inputs"),
        ("x0,x1,x1\n0,1,0\n", "have the same name"),
        ("x0,x1\n0,1,0\n1,1,0\n", "this row has 3 cells, and the table has 2 columns"),
    ],
)
def test_bad_data(command, data, message):
    result = command("run", "xor", "--data", "-", input=data)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
