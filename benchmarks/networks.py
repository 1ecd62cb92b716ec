"""Opening an ONNX network and running 100 digits, as a whole command, beside qonnx's executor."""

import csv
import sys
from importlib.util import find_spec

from benchmarks.measure import GATESIM, Result, Unavailable, corpus, run, timed

_QONNX = """
import sys
import numpy as np
from qonnx.core.modelwrapper import ModelWrapper
from qonnx.core.onnx_exec import execute_onnx
from qonnx.util.cleanup import cleanup_model

model = cleanup_model(ModelWrapper(sys.argv[1]))
(given,), (result,) = model.graph.input, model.graph.output
for row in np.loadtxt(sys.argv[2], np.float32, delimiter=",", skiprows=1)[:, :784]:
    print(execute_onnx(model, {given.name: row.reshape(1, 1, 28, 28)})[result.name].argmax())
"""


def measure(folder):
    if not find_spec("qonnx"):
        raise Unavailable("qonnx is not installed")
    digits = corpus() / "networks/mnist100.csv"
    for name in ("TFC_1W1A", "TFC_1W2A"):
        yield _compare(corpus() / f"networks/{name}.onnx", digits)


def _compare(path, digits):
    ours, table = timed(lambda: run(*GATESIM, "run", path, "--argmax", "--data", digits))
    theirs, classes = timed(lambda: run(sys.executable, "-c", _QONNX, path, digits), repeats=1)
    assert [row["class"] for row in csv.DictReader(table.splitlines())] == classes.split()
    return Result(f"Open {path.stem} and run 100 digits", ours, "qonnx", theirs)
