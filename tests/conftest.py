import os
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from gatesim.cli.main import cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run a gatesim command in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        return CliRunner().invoke(cli, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def corpus():
    """The folder of public netlists and data sets."""
    if not os.environ.get("GATESIM_CORPUS"):
        pytest.skip("GATESIM_CORPUS does not name the folder of public circuits")
    return Path(os.environ["GATESIM_CORPUS"])


@pytest.fixture(scope="session")
def tool():
    """Find another program, or skip the test."""
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture
def typeset(tool, tmp_path):
    """The text of the PDF that pdflatex makes, by default with no package, of a body."""

    def run(body, preamble=""):
        head = f"\\documentclass{{article}}{preamble}"
        document = f"{head}\\begin{{document}}\n{body}\n\\end{{document}}\n"
        (tmp_path / "page.tex").write_text(document, "ascii")
        command = [tool("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "page.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1000:]
        assert "Missing character" not in (tmp_path / "page.log").read_text("latin-1")
        command = [tool("pdftotext"), "page.pdf", "-"]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    return run
