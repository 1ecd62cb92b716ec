"""Every example in the manual runs, page by page, in order, in a folder that has only digits.onnx.

A fence with a title is saved under that name. `console` holds commands after `$ `, each with its
output, in which `...` stands for any lines. `pycon` is a doctest, `python` is executed, and other
`yaml` must load as a circuit.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gatesim

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch, tool):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    shutil.copy(ROOT / "docs/digits.onnx", tmp_path)
    names = {}
    for language, title, text in FENCE.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(text, "utf-8")
        elif language == "console":
            for line, expected in COMMAND.findall(text):
                tool(line.split()[0])
                run_command(tool("bash"), line, expected)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(example, clear_globs=False).failed == 0
            names = example.globs
        elif language == "python":
            exec(text, names)
        elif language == "yaml":
            gatesim.loads(text)


def run_command(shell, line, expected):
    result = subprocess.run(
        [shell, "-c", line], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    if not expected.strip():
        assert result.returncode == 0, f"{line}\n{result.stdout}"
        return
    lines = expected.rstrip().splitlines()
    pattern = "".join(r"(?:.*\n)*" if x.strip() == "..." else re.escape(x) + r" *\n" for x in lines)
    assert re.fullmatch(pattern, result.stdout.rstrip() + "\n"), f"$ {line}\n{result.stdout}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = FENCE.sub("", page.read_text("utf-8"))
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
