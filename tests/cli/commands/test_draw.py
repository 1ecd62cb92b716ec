import os
import subprocess
import sys
from pathlib import Path

import pytest


def process(*arguments, **environment):
    command = [sys.executable, "-m", "gatesim", "draw", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | environment, check=True)


def test_the_default_file_is_the_stem_in_the_current_folder(command):
    Path("lesson").mkdir()
    Path("lesson/mine.yaml").write_text("{name: ../other, inputs: [a], nodes: {y: not a}}")
    assert command("draw", "lesson/mine.yaml").stdout == "Wrote mine.svg\n"
    command("draw", "xor")
    command("draw", "xor", "--format", "html")
    command("draw", "-e", "a and b")
    command("draw", "-", input="{inputs: [a], nodes: {y: not a}}")
    files = ["circuit.svg", "formula.svg", "lesson", "mine.svg", "xor.html", "xor.svg"]
    assert sorted(os.listdir()) == files


@pytest.mark.parametrize(
    ("suffix", "start"),
    [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"digraph"), ("html", b"<!")],
)
def test_every_format_with_no_dot_on_the_path_and_no_warning(tmp_path, suffix, start):
    done = process("xor", "-o", tmp_path / f"a.{suffix}", PATH="")
    assert (done.stdout, done.stderr) == (b"", b"")
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


def test_standard_output(command):
    assert command("draw", "xor", "--format", "dot").stdout.startswith("digraph")
    assert command("draw", "xor", "-o", "-").stdout.startswith("<svg")
    assert command("draw", "xor", "-o", "-", "--format", "png").stdout_bytes[1:4] == b"PNG"
    assert os.listdir() == []


@pytest.mark.parametrize("choice", ["--format=svg", "--format=dot", "--style=gates"])
def test_the_same_input_gives_the_same_bytes(choice):
    arguments = "alu4", "--expand", "--cone", "y2", choice, "-o", "-"
    assert len({process(*arguments, PYTHONHASHSEED=seed).stdout for seed in "12"}) == 1


def test_one_set_takes_many_values(command):
    drawn = command("draw", "-e", "a and b", "--set", "a=1", "b=0", "--format", "dot").stdout
    assert '"a = 1"' in drawn and '"b = 0"' in drawn and "Σ = −0.5 → 0" in drawn


def test_hide_takes_a_list_and_may_be_repeated(command):
    drawn = command("draw", "xor", "--hide", "names,gates", "--hide", "bias", "-o", "-").stdout
    assert [word for word in ("n₀", "NAND", "bias", "weight") if word in drawn] == ["weight"]


def test_a_slip_gets_its_note(command):
    text = "{inputs: [a, b], nodes: {y: {weights: {a: 0.5, b: 0.5}, bias: 0.6}}}"
    assert "threshold" in command("draw", "-", input=text).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--set", "x0=1"], "no value is given for `x1`"),
        (["--cone", "yy"], "Did you mean `y`?"),
        (["--format", "png", "--dpi", "0"], "takes from 1 to"),
        (["-o", "a.jpg"], "cannot tell a format from the name a.jpg"),
        (["-o", "nowhere/a.svg"], "cannot write nowhere/a.svg"),
    ],
)
def test_a_failure_leaves_the_old_file(command, arguments, message):
    Path("old.svg").write_text("old")
    result = command("draw", "xor", *["-o", "old.svg"] * ("-o" not in arguments), *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
