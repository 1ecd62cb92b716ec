"""Options mean the same in every command, and the examples in `--help` work."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from gatesim.cli.main import COMMANDS
from gatesim.formats.watching import FileWatcher

TOGGLE = "INPUT(e)\nOUTPUT(y)\nq = DFF(y)\ny = AND(e, q)\n"
LINE = "inputs: {x: real, y: real}\nnodes: {up: {weights: {x: -1, y: 1}}}\n"
POINTS = "x,y,up\n0,2,1\n2,0.5,0\n"
HELP_FILES = {
    "s27.bench": TOGGLE,
    "line.yaml": LINE,
    "model.yaml": LINE,
    "trained.yaml": "inputs: [a, b]\nnodes: {y: 0.31*a + 0.27*b > 0.4}\n",
    "points.csv": POINTS,
    "rows.csv": POINTS,
    "flowers.csv": "species,petal\nrose,1\niris,5\n",
    "answer.csv": "a,y\n0,1\n1,0\n",
    "submissions/one.yaml": "inputs: [a]\nnodes: {y: not a}\n",
    "adder.blif": ".model m\n.inputs a b\n.outputs s\n.names a b s\n01 1\n10 1\n.end\n",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_examples_work(name, command, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    monkeypatch.setattr(FileWatcher, "wait_for_change", lambda self: sys.exit(0))
    Path("submissions").mkdir()
    for path, text in HELP_FILES.items():
        Path(path).write_text(text)
    examples = re.findall(r"^ +gatesim (.*)$", command(name, "--help").stdout, re.MULTILINE)
    assert examples
    for example in examples:
        result = command(*shlex.split(example.replace("*", "one")))
        assert result.exit_code == ("--single" in example), f"{example}\n{result.output}"


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "watch"])
def test_a_missing_folder_is_found_before_the_work(name, command):
    result = command(name, "nowhere.yaml", "-o", "no/result")
    assert result.exit_code == 2
    assert result.stderr == "cannot write no/result: there is no folder no\n"


@pytest.mark.parametrize(
    ("name", "word", "start"),
    [
        ("table", "tex", "\\begin{tabular}"),
        ("table", "MD", "| x0 |"),
        ("draw", "gv", "digraph"),
        ("convert", "verilog", "// Written"),
        ("train", "blif", ".model"),
    ],
)
def test_a_format_has_other_names(name, word, start, command):
    assert command(name, "and", "--format", word).stdout.startswith(start)


def test_cut_latches_applies_to_every_netlist(command):
    Path("t.bench").write_text(TOGGLE)
    trained = command("train", "t.bench", "--test", "t.bench", "--cut-latches")
    assert "100% on the test data" in trained.stderr
    assert command("train", "t.bench", "--circuit", "t.bench", "--cut-latches").exit_code == 0
    assert command("plot", "t.bench", "--data", "t.bench", "--cut-latches").exit_code == 0


def test_steps_go_to_a_file_named_as_a_table(command):
    result = command("train", "not", "--steps", "--start", "zeros", "-o", "steps.csv")
    assert result.stdout == ""
    assert Path("steps.csv").read_text().splitlines()[1] == "1,1,0,1,0,0,1,0,0.1"


def test_saved_grades_say_why_a_file_is_broken(command):
    Path("broken.yaml").write_text("inputs: [x0]\nnodes: {y: not x9}\n")
    Path("renamed.yaml").write_text("inputs: [x0, x1]\nnodes: {out: x0 xor x1}\n")
    result = command("check", "broken.yaml", "renamed.yaml", "--against", "xor", "-o", "grades.txt")
    grades = Path("grades.txt").read_text()
    assert (result.exit_code, result.stdout) == (2, "")
    assert grades.startswith("broken.yaml: error\n  broken.yaml:2:16: there is no signal `x9`")
    assert "match the ports in order with --by-position" in grades
    assert grades.endswith("2 circuits: 1 different, 1 with an error\n")


def test_a_missing_reference_is_reported_once(command):
    result = command("check", "and", "or", "--against", "answer.csv")
    assert result.output == "cannot read answer.csv: No such file or directory\n"


def test_plot_takes_any_neuron_as_a_cone(command):
    assert "xor: n0" in command("plot", "xor", "--cone", "n0", "-o", "-").stdout


def test_an_example_is_not_saved_under_another_format(command):
    assert command("examples", "xor", "-o", "xor.v").exit_code == 2


def test_every_formula_is_checked(command):
    result = command("check", "-e", "x0 or x1", "-e", "x0 and x1", "--against", "and")
    assert result.exit_code == 1
    assert result.stdout.endswith("2 circuits: 1 equal, 1 different\n")


@pytest.mark.parametrize(
    "line",
    [
        "train xor --hidden 4 --hidden 3",
        "train xor --shuffle --no-shuffle",
        "table xor -o a.csv --output=b.csv",
        "check xor --against or --against xor",
    ],
)
def test_an_option_given_twice_is_refused(line, command):
    result = command(*line.split())
    assert (result.exit_code, "can be given only once" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "line", ["convert", "synth", "check --against and", "info", "plot", "train", "draw"]
)
def test_every_command_notes_a_tie(line, command):
    Path("tie.yaml").write_text(
        "inputs: [x0, x1]\nnodes: {y: {weights: {x0: 1, x1: 1}, threshold: 2}}\n"
    )
    note = command("table", "tie.yaml").stderr
    assert "`y` ties when x0=1 x1=1" in note
    assert command(*line.split(), "tie.yaml").stderr.count(note) == 1
