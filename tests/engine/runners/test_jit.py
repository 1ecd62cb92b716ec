"""numba's cache, on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gatesim
from gatesim.engine.rows import BLOCK_BITS

FUNCTION = """
from gatesim.engine.runners.jit import compiled
from gatesim.engine.rows import BLOCK_BITS

@compiled
def block_bits():
    return BLOCK_BITS

print(block_bits())
"""


@pytest.fixture
def run(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(gatesim.__file__).parent, tmp_path / "gatesim", ignore=ignored)
    script = tmp_path / "script.py"
    script.write_text(FUNCTION)
    # No folder can be made inside a file, even by root.
    settings = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(script))
    command = [sys.executable, "-B", script]
    return lambda: int(subprocess.check_output(command, env=os.environ | settings))


def test_code_is_compiled_again_when_what_it_imports_changes(run, tmp_path):
    assert run() == BLOCK_BITS
    assert list(tmp_path.glob("__pycache__/*.nbc"))
    with open(tmp_path / "gatesim/engine/rows.py", "a") as file:
        file.write("BLOCK_BITS = 3\n")
    assert run() == 3


def test_nothing_needs_to_be_writable(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert run() == BLOCK_BITS
