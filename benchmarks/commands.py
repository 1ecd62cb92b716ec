"""Jobs in which start-up and lowering count: mid-size tables beside ABC, and wide networks."""

import filecmp
import statistics
import sys
from functools import partial

import numpy as np

import gatesim
from benchmarks import workloads
from benchmarks.measure import GATESIM, Result, abc, corpus, run, timed
from benchmarks.table_peers import numpy_forward
from benchmarks.tables import into_new_file, multiplier
from gatesim.engine.rows import counting_patterns


def measure(folder):
    for job in (start_up, wide_neuron, wide_network, tables):
        yield from job(folder)


def start_up(folder):
    ours, theirs = [], []
    for _ in range(15):
        ours.append(timed(lambda: run(*GATESIM, "table", "xor"), 1)[0])
        theirs.append(
            timed(lambda: run(sys.executable, "-c", "import click, networkx, yaml"), 1)[0]
        )
    peer = "importing click, networkx, yaml"
    yield Result("`table xor`", statistics.median(ours), peer, statistics.median(theirs))


def wide_neuron(folder):
    weights = ", ".join(f"1/{k}" for k in range(1, 1001))
    node = f"{{inputs: [x1..x1000], weights: [{weights}], threshold: 1/500, fire_on_tie: true}}"
    (path := folder / "harmonic.yaml").write_text(f"inputs: [x1..x1000]\nnodes: {{y: {node}}}")
    seconds, text = timed(lambda: run(*GATESIM, "table", path, "--rows", "0:100"), 5)
    # Any two of the last inputs weigh more than 1/500, and no one does.
    assert [line[-1] == "1" for line in text.splitlines()[2:]] == [
        row.bit_count() > 1 for row in range(100)
    ]
    yield Result("`table --rows 0:100`, one neuron with weights 1/1 to 1/1000", seconds)


def wide_network(folder):
    rng = np.random.default_rng(0)
    signs = [rng.choice([-1, 1], shape) for shape in ((784, 64), (64, 64), (64, 64), (64, 10))]
    layers = [(weights, weights.sum(axis=0) // 2) for weights in signs]
    path, data, result = folder / "wide.yaml", folder / "rows.csv", folder / "result.csv"
    gatesim.save(workloads.dense_circuit(layers), path)
    for count in (100, 10_000):
        rows = rng.integers(2, size=(count, 784), dtype=np.uint8)
        theirs, expected = timed(partial(numpy_forward(layers), rows), 5)
        circuits = [gatesim.load(path) for _ in range(3)]
        ours, found = timed(lambda: gatesim.predict(circuits.pop(), rows))  # noqa: B023
        assert np.array_equal(found, expected)
        job = f"784-64-64-64-10, {count:,} rows"
        yield Result(f"First `predict`, {job}", ours, "NumPy, from ready matrices", theirs)
        header = ",".join(gatesim.load(path).inputs)
        np.savetxt(data, rows, "%d", ",", header=header, comments="")
        seconds, _ = timed(partial(run, *GATESIM, "run", path, "--data", data, "-o", result))
        assert np.array_equal(np.loadtxt(result, int, delimiter=",", skiprows=1)[:, 784:], expected)
        yield Result(f"`run --data`, {job}", seconds)


def tables(folder):
    rows, ours, theirs = folder / "rows", folder / "ours", folder / "theirs"
    for path in (corpus() / "epfl/sin.aig", *(multiplier(folder, width) for width in (12, 13, 14))):
        inputs = len(gatesim.load(path).inputs)
        with rows.open("wb") as file:
            for pattern in counting_patterns.__wrapped__(inputs):
                file.write(pattern.to_bytes(2**inputs // 8, "little"))
        peer = into_new_file(theirs, partial(abc, f"&r {path}; &lnetsim {rows} {theirs}"), 3)
        own = into_new_file(
            ours, partial(run, *GATESIM, "table", path, "--format", "bits", "-o", ours)
        )
        assert filecmp.cmp(ours, theirs, shallow=False)
        yield Result(f"Whole command to `bits`, {path.stem}", own, "ABC `&lnetsim`", peer)
    for path in (rows, ours, theirs):
        path.unlink()
