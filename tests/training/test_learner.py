"""numba's cache, on a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import gatesim

SCRIPT = """
import gatesim, sys
from gatesim.training import learner

learner._CELLS_WORTH_COMPILING = 0
print(gatesim.train([[x] for x in range(600)], [x > 299 for x in range(600)]).accuracy)
print("numba" in sys.modules)
"""


def test_the_rule_compiles_where_nothing_can_be_written(tmp_path):
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(gatesim.__file__).parent, tmp_path / "gatesim", ignore=ignored)
    (tmp_path / "gatesim/training/__pycache__").touch()
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)
    # No folder can be made inside a file, even by root.
    settings = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(script))
    output = subprocess.check_output([sys.executable, "-B", script], env=os.environ | settings)
    assert output.split() == [b"1.0", b"True"]
