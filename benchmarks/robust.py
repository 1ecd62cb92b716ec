"""`gatesim robust`, as a whole command, beside the solving time of the pseudo-Boolean solver Exact.

Exact takes seconds for each digit, so this takes 5 of the 100 unless GATESIM_ROWS says otherwise.
"""

import csv
import os
import time
from collections import Counter

import numpy as np

import gatesim
from benchmarks.measure import GATESIM, Result, Unavailable, corpus, run, timed
from gatesim.engine.boolean.lowering import integer_forms

_SECONDS = 10
_ROWS = int(os.environ.get("GATESIM_ROWS", "5"))
_READING = "--input-kind", "bit", "--argmax"


def measure(folder):
    path = corpus() / "networks/TFC_1W1A.onnx"
    digits = np.loadtxt(corpus() / "networks/mnist100.csv", int, delimiter=",", skiprows=1)
    digits = digits[np.linspace(0, 99, _ROWS).astype(int), :784]
    for flips in (8, 12):
        yield _ask("TFC_1W1A", [path, *_READING], digits, flips, folder)[0]
    yield from _trained(folder)
    result, lines = _ask("TFC_1W1A", [path, *_READING], digits, 5, folder)
    network = gatesim.load(path, input_kind="bit", argmax=True)
    seconds, timeouts = 0, 0
    for digit, line in zip(digits, lines, strict=True):
        verdict, taken = _exact(network, digit, int(line["class"]), 5)
        assert verdict in (line["verdict"], "undecided"), line
        seconds, timeouts = seconds + min(taken, _SECONDS), timeouts + (verdict == "undecided")
    remark = f"{result.remark}; Exact left {timeouts} undecided"
    yield result._replace(peer="Exact", theirs=seconds, remark=remark)


def _ask(name, circuit, rows, flips, folder):
    data = folder / "rows.csv"
    header = ",".join(f"x{column}" for column in range(rows.shape[1]))
    np.savetxt(data, rows, "%d", ",", header=header, comments="")
    options = "--data", data, "--flips", flips, "--timeout", _SECONDS, "--format", "csv"
    seconds, output = timed(lambda: run(*GATESIM, "robust", *circuit, *options, check=False), 1)
    lines = list(csv.DictReader(output.splitlines()))
    assert len(lines) == len(rows), output
    tally = sorted(Counter(line["verdict"] for line in lines).items())
    remark = ", ".join(f"{count} {verdict}" for verdict, count in tally)
    return Result(f"{name}, {len(rows)} digits, {flips} flips", seconds, remark=remark), lines


def _trained(folder):
    """scikit-learn's digits with three bits a pixel: a tanh network, and the same with signs."""
    try:
        from sklearn.datasets import load_digits
    except ImportError:
        raise Unavailable("scikit-learn is not installed") from None
    pixels, labels = load_digits(return_X_y=True)
    bits = np.hstack([pixels > level for level in (3, 8, 13)]).astype(int)
    trained = gatesim.dumps(gatesim.train(bits[100:], labels[100:], hidden=64, epochs=100).circuit)
    for activation, flips in (("tanh", 2), ("sign", 2), ("sign", 4)):
        path = folder / "trained.yaml"
        text = trained.replace("inputs: [x0..x191]", "inputs: {x0..x191: bit}", 1)
        path.write_text(text.replace("tanh", activation))
        yield _ask(f"Trained 192-64-10 {activation}", [path], bits[:_ROWS], flips, folder)[0]


def _exact(network, digit, label, flips):
    """Each neuron is a reified constraint, and the digit's own class must not win."""
    try:
        from exact import Exact
    except ImportError:
        raise Unavailable("Exact is not installed (`pip install exact`)") from None
    solver, unit = Exact([("verbosity", "0")]), network.classifiers[0].signals[label]
    forms = integer_forms(network, [unit])
    for name in (*network.inputs, *forms):
        solver.addVariable(name)
    for name, (weights, least) in forms.items():
        solver.addReification(name, True, [(w, source) for source, w in weights.items()], least)
    distance = [(1 - 2 * int(bit), name) for name, bit in zip(network.inputs, digit, strict=True)]
    solver.addConstraint(distance, use_upper_bound=True, upper_bound=flips - int(digit.sum()))
    solver.addConstraint([(1, unit)], use_upper_bound=True, upper_bound=0)
    start = time.perf_counter()
    answer = solver.runFull(optimize=False, timeout=_SECONDS)
    verdicts = {"SAT": "changes", "UNSAT": "robust", "TIMEOUT": "undecided"}
    return verdicts[answer], time.perf_counter() - start
