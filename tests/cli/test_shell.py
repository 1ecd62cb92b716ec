import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from gatesim.cli import shell


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "os", SimpleNamespace(name="nt"))


def test_windows_gets_double_quotes(windows):
    line = shell.command_line(["run", "-e", "~a & b", r"work\it's.yaml", "a[0]=1", "b=0"])
    assert line == r"""run -e "~a & b" "work\it's.yaml" "a[0]=1" b=0"""


@pytest.mark.parametrize("word", ["%PATH%", "$(dir)", 'a" & dir', "`a b`"])
def test_windows_gets_no_line_that_it_would_misread(word, windows):
    assert shell.command_line(["run", word]) is None


def test_a_pattern_in_a_file_argument_is_expanded(command):
    for name in ("b[1].yaml", "a.yaml"):
        Path(name).write_text("inputs: [a]\nnodes: {y: not a}\nexpect: {y: not a}\n")
    assert command("check", "*.yaml").stdout.endswith("2 circuits: 2 equal\n")
    assert command("table", "b[1].y*", "--count").stdout == "y = 1\n"
    assert "matches 2 files" in command("table", "*.yaml").stderr


def test_a_tilde_is_the_home_folder_only_before_a_slash(command, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, os.getcwd())
    assert command("convert", "-e", "~root & b", "-o", "~/c.yaml").exit_code == 0
    assert Path("c.yaml").exists()
    assert command("run", "~/c.yaml", "root=0", "b=1").stdout == "y = 1\n"
