import csv
import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

GOOD = "inputs: [x0, x1]\nnodes:\n  y: x0 xor x1\n"
BAD = "inputs: [x0, x1]\nnodes:\n  y: x0 or x1\n"
BROKEN = "inputs: [x0, x1]\nnodes:\n  y: x0 or x2\n"
# Only factoring the product of two large primes would settle this.
HARD = """
inputs: [a39..a0, b39..b0]
buses: {a: [a39..a0], b: [b39..b0]}
nodes: {y: 1}
expect: {y: a * b != 1000000000039 * 999999999989}
"""


def write(**files):
    for stem, text in files.items():
        Path(f"{stem}.yaml").write_text(text, encoding="utf-8")


def test_a_proof_of_expect(command):
    result = command("check", "adder32")
    assert (result.exit_code, result.output) == (
        0,
        "adder32: equal to its `expect` on all 2^64 rows\n",
    )


def test_a_verdict_a_file(command):
    write(good=GOOD, bad=BAD, broken=BROKEN)
    result = command("check", "good.yaml", "broken.yaml", "bad.yaml", "--against", "xor")
    assert result.exit_code == 2
    assert result.stdout.splitlines() == [
        "good.yaml: equal to xor on all 4 rows",
        "broken.yaml: error",
        "bad.yaml: different from xor",
        "  On x0=1 x1=1:",
        "    y: expected 0, actual 1",
        "    gatesim run bad.yaml x0=1 x1=1 --explain",
        "",
        "3 circuits: 1 equal, 1 different, 1 with an error",
    ]
    assert result.stderr.startswith("broken.yaml:3:12: there is no signal `x2`")


@pytest.mark.parametrize(
    ("names", "status"),
    [("good good", 0), ("good hard", 3), ("hard bad good", 1), ("bad absent", 2), ("plain", 2)],
)
def test_exit_status(command, names, status):
    expect = "expect: {y: x0 xor x1}"
    write(good=GOOD + expect, bad=BAD + expect, hard=HARD, plain=GOOD)
    files = [f"{name}.yaml" for name in names.split()]
    assert command("check", *files, "--timeout", 0.3).exit_code == status


def test_undecided(command):
    write(hard=HARD)
    assert command("check", "hard.yaml", "--timeout", 0.2).output.splitlines() == [
        "hard.yaml: undecided against its `expect`",
        "  Neither a proof nor a difference was found for `y`.",
        "  A longer --timeout may settle it.",
    ]


def test_nothing_to_check(command):
    write(plain=GOOD)
    assert command("check", "plain.yaml").stderr.splitlines() == [
        "plain.yaml: there is nothing to check: the circuit has no `expect`",
        "  Add one, as in `expect: {y: a xor b}`, or give --against or --prove.",
    ]


def test_a_missing_output(command):
    write(half="inputs: [a, b]\nnodes:\n  sum: a xor b\n  c: a and b\n")
    result = command("check", "half.yaml", "--against", "half_adder")
    assert result.exit_code == 1
    assert result.output.splitlines() == [
        "half.yaml: different from half_adder",
        "  The reference has `carry`, which the circuit lacks.",
        "  The circuit's outputs are `sum`, `c`.",
        "  If only the names differ, match the ports in order with --by-position.",
    ]


def test_a_table_is_read_beside_each_circuit(command):
    Path("spec.csv").write_text("a,b,carry,sum\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,0\n")
    write(no_carry="inputs: [a, b]\nnodes:\n  sum: a xor b\n")
    result = command("check", "half_adder", "no_carry.yaml", "--against", "spec.csv")
    assert "half_adder: equal" in result.output
    assert "The reference has `carry`, which the circuit lacks." in result.output


def test_a_broken_reference_is_reported_once(command):
    write(broken=BROKEN)
    result = command("check", "xor", "or", "--against", "broken.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count("there is no signal `x2`") == 1


def test_many_wrong_outputs_are_all_named(command):
    head = "inputs: [x3..x0]\nbuses: {x: [x3..x0]}\n"
    nodes = "nodes:\n" + "".join(f"  y{k}: 0\n" for k in range(10))
    write(zeros=head + nodes + "expect:\n" + "".join(f"  y{k}: x == {k}\n" for k in range(10)))
    lines = command("check", "zeros.yaml").output.splitlines()
    assert lines[-4:] == [
        "  On x=7:",
        "    y7: expected 1, actual 0",
        "    gatesim run zeros.yaml x=7 --explain",
        "  Also wrong, on other rows: `y8`, `y9`.",
    ]


def test_json(command):
    write(bad=BAD, broken=BROKEN)
    arguments = "bad.yaml", "broken.yaml", "--against", "xor", "--format", "json"
    bad, broken = json.loads(command("check", *arguments).stdout)
    assert bad == {
        "circuit": "bad.yaml",
        "verdict": "different",
        "inputs": 2,
        "proved": [],
        "wrong": ["y"],
        "undecided": [],
        "missing": [],
        "unchecked": [],
        "counterexamples": [
            {
                "inputs": {"x0": 1, "x1": 1},
                "ignored": {},
                "wrong": [{"output": "y", "expected": 0, "actual": 1}],
                "command": "gatesim run bad.yaml x0=1 x1=1 --explain",
            }
        ],
    }
    assert (broken["verdict"], broken["error"][:14]) == ("error", "broken.yaml:3:")


def test_a_formula_stands_for_the_only_output_of_a_reference(command):
    Path("spec.csv").write_text("a,b,out\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    assert command("check", "-e", "b xor a", "--against", "spec.csv").exit_code == 0
    assert "out: expected 0" in command("check", "-e", "b or a", "--against", "spec.csv").output


def test_standard_input(command):
    assert command("check", "-", "--against", "xor", input=GOOD).exit_code == 0


def any_high(inputs, more=""):
    """A neuron that fires when any of four inputs is high, and is expected never to."""
    node = f"{{inputs: {inputs}, weights: [1, 1, 1, 1]}}"
    return f"inputs: {inputs}\nnodes:\n  y: {node}\nexpect: {{y: 0}}\n{more}"


@pytest.mark.parametrize(
    ("name", "text", "arguments"),
    [
        ("it's mine.yaml", any_high("""['a b', '$HOME', 'x=1', "θ'[0]*"]"""), []),
        ("dashes.yaml", any_high("['-e', '--explain', '-', '--']"), []),
        ("-dash.yaml", any_high("[a, b, c, d]"), ["--"]),
        ("buses.yaml", any_high("[a, b, c, d]", "buses: {p: [d, b], q: [b, a], r: [y]}"), []),
        (
            "wide.yaml",
            "inputs: [x99..x0]\nbuses: {x: [x99..x0]}\nnodes: {y: x99}\nexpect: {y: 0}",
            [],
        ),
        ("signs.yaml", "inputs: {a: bipolar, b: bipolar}\nnodes: {y: b}\nexpect: {y: 0}", []),
        ("constant.yaml", "inputs: []\nnodes: {y: 1}\nexpect: {y: 0}", []),
        (
            "latch.bench",
            "INPUT(a)\nOUTPUT(y)\nq = DFF(a)\ny = AND(a, q)\n",
            ["--cut-latches", "--against", "zero.yaml"],
        ),
        ("", "`-a` and not `it's`", ["--against", "zero.yaml", "-e"]),
    ],
)
def test_the_line_to_paste_shows_the_wrong_value(command, name, text, arguments):
    write(zero="""inputs: [a, q, '-a', "it's"]\nnodes: {y: 0}""")
    if name:
        Path(name).write_text(text, encoding="utf-8")
    *_, wrong, line = (
        line
        for line in command("check", *arguments, name or text).stdout.splitlines()
        if line[:4].isspace()
    )
    assert wrong == "    y: expected 0, actual 1"
    printed = subprocess.check_output(["sh", "-c", rf"printf '%s\n' {line}"], encoding="utf-8")
    assert printed.splitlines() == shlex.split(line)
    result = command(*shlex.split(line)[1:])
    assert result.exit_code == 0
    assert "y = 1" in result.stdout.splitlines()


def test_ctrl_c_stops_the_solver(tmp_path):
    (tmp_path / "hard.yaml").write_text(HARD)
    arguments = [sys.executable, "-m", "gatesim", "check", "xor", tmp_path / "hard.yaml"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(arguments, **pipes) as process:
        assert process.stdout.readline().startswith("xor: equal")
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1.5)
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, "Interrupted.\n")


def test_a_pass_says_what_it_leaves_out(command):
    Path("spec.csv").write_text("a,b,sum\n0,0,0\n0,1,1\n")
    assert command("check", "half_adder", "--against", "spec.csv").output.splitlines() == [
        "half_adder: equal to spec.csv on every row that it specifies",
        "  Not checked: `carry`.",
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["-e", "not (a and b)", "--against", "not a or not b"], 0, "equal to not a or not b"),
        (["-e", "AB", "--against", "(A' + B')'"], 0, "on all 4 rows"),
        (["-e", "a", "--against", "a or b"], 1, "On a=0 b=1:"),
        (["and", "--against", "0.5*x0 + 0.5*x1 > 0.6"], 0, "equal"),
        (["xor", "--against", "x0"], 1, "y: expected 0, actual 1"),
        (["xor", "--against", "F(p,q) = m(1,2)", "--by-position"], 0, "equal"),
        (["half_adder", "--against", "sum = a xor b; carry = a or b"], 1, "carry: expected 1"),
        (["-e", "sum = a xor b", "-e", "carry = a and b", "--against", "half_adder"], 0, "equal"),
        (["half_adder", "--against", "a xor b"], 2, "does not say which output"),
        (["xor", "--against", "a xor b"], 2, "the reference has no input `x0`, `x1`"),
        (["xor", "--against", "xorr"], 2, "Did you mean `xor`?"),
        (["xor", "--against", "my answer.yaml"], 2, "cannot read my answer.yaml"),
        (["adder4", "--prove", "s > a"], 1, "On a=0 b=0:\n    `s > a` is false, with s=0"),
        (["adder4", "--prove", "s > a", "--assume", "b > 0"], 0, "`s > a` holds on every row that"),
        (["adder4", "--prove", "s >= a", "--prove", "s >= b"], 0, "2 formulas hold on all 256"),
        (["adder4", "--assume", "s > 30"], 2, "no row meets the assumptions"),
        (["xor", "--against", "or", "--prove", "y"], 1, "different from or, and `y` fails"),
    ],
)
def test_formulas_on_the_command_line(command, arguments, status, said):
    result = command("check", *arguments)
    assert result.exit_code == status and said in result.output


def test_a_grade_book(command):
    result = command(
        "check", "xor", "or", "lost.yaml", "--against", "xor_two_neurons", "-o", "a.csv"
    )
    with open("a.csv", newline="") as file:
        header, *lines = csv.reader(file)
    assert header == ["circuit", "verdict", "neurons", "depth", "wrong", "missing", "error"]
    assert lines[0] == ["xor", "equal", "3", "2", "", "", ""]
    assert lines[1] == ["or", "different", "1", "1", "y", "", ""]
    assert lines[2][:4] == ["lost.yaml", "error", "", ""] and "cannot read" in lines[2][6]
    assert result.exit_code == 2


def test_of_several_formulas_none_stands_for_an_output_of_another_name(command):
    result = command("check", "-e", "S = x0 and x1", "-e", "C = x0 or x1", "--against", "and")
    assert (result.exit_code, "`y`, which the circuit lacks" in result.stdout) == (1, True)
