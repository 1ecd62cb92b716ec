import _thread
import ast
import sys
import threading
import time
from concurrent.futures import Future
from pathlib import Path

import pytest

import gatesim
from gatesim.model.waiting import run_program, wait_for


@pytest.mark.parametrize(
    "wait",
    [
        lambda: wait_for(Future()),
        lambda: run_program([sys.executable, "-c", "import time; time.sleep(60)"]),
    ],
)
def test_ctrl_c_ends_a_wait(wait):
    """`interrupt_main` sets a flag and wakes nobody, as Ctrl-C does on Windows."""
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        wait()
    assert time.monotonic() - start < 30


def test_a_program_gets_all_of_its_input_however_late_it_reads():
    code = "import sys, time; time.sleep(0.3); print(len(sys.stdin.read())); sys.exit(4)"
    done = run_program([sys.executable, "-c", code], b"x" * 10**6)
    assert (done.returncode, int(done.stdout)) == (4, 10**6)


def test_nothing_else_waits_without_a_timeout():
    endless = {"join", "wait", "acquire", "communicate"}
    for path in Path(gatesim.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                assert node.func.attr not in endless or node.args or node.keywords, path
                assert ast.unparse(node.func) != "subprocess.run", path
                assert ast.unparse(node) != "pool.shutdown()", path
