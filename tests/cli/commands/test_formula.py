import json
import subprocess
import sys
from pathlib import Path

import pytest


def test_json(command):
    found = json.loads(command("formula", "majority", "--form", "sop", "--format", "json").stdout)
    assert (found["y"]["terms"], found["y"]["minimal"]) == (3, True)
    assert found["y"]["formula"] == "(x0 and x1) or (x0 and x2) or (x1 and x2)"


@pytest.mark.parametrize("notation", ["words", "algebra"])
@pytest.mark.parametrize("name", ["full_adder", "seven_segment", "mux", "multiplier4"])
def test_the_lines_read_back_together(command, name, notation):
    lines = command("formula", name, "--notation", notation).stdout.splitlines()
    command("convert", *(word for line in lines for word in ("-e", line)), "-o", "back.yaml")
    assert command("check", "back.yaml", "--against", name).exit_code == 0


def test_a_table_with_missing_rows_and_a_saved_circuit(command):
    Path("t.csv").write_text("a,b,c,y\n0,0,0,0\n0,1,1,1\n1,0,1,1\n1,1,0,0\n")
    assert command("formula", "t.csv", "--inputs", "a,b,c").stdout == "y = c\n"
    assert "\np: c\n" in command("kmap", "t.csv", "--inputs", "a,b,c").stdout
    command("formula", "bipolar_and", "-o", "f.yaml")
    assert command("table", "f.yaml").stdout == command("table", "bipolar_and").stdout


def test_latex_compiles_in_every_form(command, typeset):
    formulas = ["-e", "`ő_%` = x0 xor θ xor `a b`", "-e", "z = x0 + θ + `a b` + d >= 2"]
    forms = [[], *(["--form", form] for form in ("sop", "pos", "nand", "minterms"))]
    texts = [command("formula", *formulas, *form, "--format", "tex").stdout for form in forms]
    assert r"\overline{x_{0}}" in texts[1]
    assert "at least 2 of" in typeset("".join(texts))


def test_what_is_not_proved_minimal_gets_a_note(command):
    result = command("formula", "-e", "or(x0..x19)")
    assert (result.exit_code, result.stdout.count(" or ")) == (0, 19)
    assert "not proved minimal" in result.stderr


def test_a_map_as_a_figure_never_takes_the_diagrams_name(command):
    assert command("kmap", "xor", "--format", "svg").stdout == "Wrote xor-kmap.svg\n"
    command("kmap", "xor", "-o", "map.png")
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name", ["formula", "kmap", "info"])
def test_a_small_job_imports_nothing_heavy(name):
    script = (
        "import sys; from gatesim.cli.main import cli;"
        f"cli([{name!r}, 'xor'], standalone_mode=False);"
        "print({'numpy', 'numba', 'matplotlib', 'graphviz', 'pysat', 'highspy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


@pytest.mark.parametrize("text", ["A'B + C", "A.B + C", "a and b"])
def test_a_formula_without_its_option(command, text):
    assert "put -e before it" in command("formula", text).stderr


def test_maxterms(command):
    result = command("formula", "-e", "F(A,B) = m(1) + d(2)", "--form", "maxterms")
    assert result.stdout == "F(A,B) = ΠM(0,3) · D(2)\n"


def test_latex_ends_no_paragraph_after_its_last_line(command):
    result = command("formula", "-e", "S = A'", "-e", "C = B'", "--format", "latex")
    assert result.stdout == "$S = \\overline{A}$\\par\n$C = \\overline{B}$%\n"


def test_a_picture_is_left_to_draw(command):
    assert "gatesim draw" in command("formula", "xor", "-o", "xor.svg").stderr


@pytest.mark.parametrize(("typed", "meant"), [("simplify", "formula"), ("truth", "table")])
def test_a_guessed_command(command, typed, meant):
    assert f"Did you mean `{meant}`?" in command(typed).stderr
