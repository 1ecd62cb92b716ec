"""Training from a CSV file, beside NumPy's reader followed by the same training on the array."""

from functools import partial

import numpy as np

import gatesim
from benchmarks.measure import Result, timed


def measure(folder):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(300_000, 20))
    rows = np.column_stack([features, features @ rng.normal(size=20) > 0])
    header = ",".join([*(f"x{i}" for i in range(20)), "y"])
    path = folder / "rows.csv"
    for digits, spelling in (("4 decimals", "%.4f"), ("17 digits", "%.17g")):
        np.savetxt(path, rows, spelling, ",", header=header, comments="")
        theirs, expected = timed(partial(_through_numpy, path))
        ours, training = timed(partial(gatesim.train, path, epochs=1))
        assert training.circuit == expected.circuit
        yield Result(
            f"one epoch from a CSV of 300,000 × 21, {digits}", ours, "`np.loadtxt`", theirs
        )


def _through_numpy(path):
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    return gatesim.train(rows[:, :-1], rows[:, -1], epochs=1)
