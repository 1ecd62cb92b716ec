import os
import subprocess
import sys

import pytest

SCRIPT = """
from gatesim.engine.runners.jit import compiled

print(compiled(lambda number: 2 * number)(21))
"""


@pytest.mark.parametrize("is_writable", [True, False])
def test_code_is_cached_only_where_it_can_be(tmp_path, is_writable):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)
    if not is_writable:
        (tmp_path / "__pycache__").touch()
    # No folder can be made inside a file, even by root.
    settings = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(script))
    assert int(subprocess.check_output([sys.executable, script], env=os.environ | settings)) == 42
    assert bool(list(tmp_path.glob("__pycache__/*.nbc"))) == is_writable
