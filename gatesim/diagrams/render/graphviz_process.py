"""Running Graphviz in a process of its own.

Inside this one, a large picture would be deaf to Ctrl-C, and Fontconfig would print its warnings
and keep its settings for good.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping

from gatesim.model.errors import CircuitError
from gatesim.model.waiting import run_program

_NO_LIBRARY = 77
_BUNDLED = f"""
import sys
try:
    from pygraphviz import AGraph
except ImportError as error:
    print(error, file=sys.stderr)
    sys.exit({_NO_LIBRARY})
graph = AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(prog=sys.argv[1], format=sys.argv[2]))
"""


def run_graphviz(
    source: str, engine: str, format: str, environment: Mapping[str, str] | None = None
) -> bytes:
    """Use the Graphviz in pygraphviz's wheel or, if that cannot load, the system's `dot`."""

    def run(*command: str) -> subprocess.CompletedProcess[bytes]:
        return run_program(command, source.encode(), {**os.environ, **(environment or {})})

    # -P keeps the user's own .py files from standing in for modules.
    done = run(sys.executable, "-P", "-c", _BUNDLED, engine, format)
    if done.returncode == _NO_LIBRARY:
        if not (dot := shutil.which("dot")):
            raise CircuitError(
                f"Graphviz cannot be loaded: {_complaint(done)}",
                fix="Install Graphviz (on Debian, `apt install graphviz`), or write an SVG file.",
            )
        done = run(dot, f"-K{engine}", f"-T{format}")
    if done.returncode or not done.stdout:
        raise CircuitError(
            f"Graphviz failed: {_complaint(done)}",
            fix="Draw a part with --cone, or write an SVG file.",
        )
    return done.stdout


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return last_line or f"exit status {done.returncode}"
