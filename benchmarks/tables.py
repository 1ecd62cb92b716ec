"""Truth tables and batches, beside Verilator, NumPy, onnxruntime and polars."""

import filecmp
import statistics
import sys
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np
from threadpoolctl import threadpool_limits

import gatesim
from benchmarks import table_peers as peers
from benchmarks import workloads
from benchmarks.measure import GATESIM, Result, Unavailable, corpus, peak_memory, run, timed
from gatesim.engine.boolean.lowering import lower
from gatesim.engine.boolean.recovery import recover
from gatesim.engine.runners.exhaustive import Runner


def measure(folder):
    import_module("gatesim.engine.runners.kernel")  # This compiles it.
    for job in (loops, dense, csv, predict, memory, long_count):
        try:
            yield from job(folder)
        except Unavailable as reason:
            print(f"{job.__name__} was skipped: {reason}", file=sys.stderr)


def multiplier(folder, width):
    bench = folder / f"multiplier{width}.bench"
    bench.write_text(workloads.multiplier_bench(width))
    gatesim.save(gatesim.load(bench), bench.with_suffix(".aig"))
    return bench.with_suffix(".aig")


def loops(folder):
    for path in (multiplier(folder, 12), corpus() / "epfl/sin.aig"):
        circuit = gatesim.load(path)
        verilated = peers.build_verilator(circuit, folder / path.stem)
        theirs = statistics.median(float(run(verilated, folder / "theirs")) for _ in range(9))
        program = lower(circuit)
        result = np.ones(len(circuit.outputs) << len(circuit.inputs) >> 3, np.uint8)
        # `packed()` recovers adders only where that takes less time than it saves.
        for job, runner in (
            ("", Runner(program)),
            (", adders recovered", Runner(recover(program))),
        ):
            result[:] = 1
            ours, _ = timed(lambda: list(runner.chunks(into=result.data)), 9)  # noqa: B023
            assert result.tobytes() == (folder / "theirs").read_bytes()
            yield Result(f"Simulation loop, {path.stem}{job}", ours, "Verilator", theirs)
        whole, _ = timed(gatesim.truth_table(circuit).packed, 5)
        yield Result(f"`packed()`, {path.stem}, lowering included", whole)


def into_new_file(path, call, repeats=5):
    """The median seconds of a call, without the time that the disk takes to free an old file."""
    times = []
    for _ in range(repeats):
        path.unlink(missing_ok=True)
        times.append(timed(call, 1)[0])
    return statistics.median(times)


def dense(folder):
    for sizes, largest in (([24, 32, 16, 4], 8), ([22, 64, 64, 8], 3), ([24, 16, 16, 16], 10**5)):
        layers = workloads.dense_layers(sizes, largest)
        circuit = workloads.dense_circuit(layers)
        ours, packed = timed(lambda: gatesim.truth_table(circuit).packed(), 5)  # noqa: B023
        forwards = {"NumPy": peers.numpy_forward(layers)}
        if find_spec("onnxruntime"):
            forwards["onnxruntime"] = peers.onnx_forward(layers)
        trials = []
        for name, forward in forwards.items():
            for bits in (12, 14):
                with threadpool_limits(1):
                    seconds, table = timed(
                        partial(peers.dense_table, forward, sizes[0], sizes[-1], bits)
                    )
                assert np.array_equal(table, packed)
                trials.append((seconds, name))
        job = f"`packed()`, dense {'-'.join(map(str, sizes))}, weights to {largest:,}"
        yield Result(job, ours, min(trials)[1], min(trials)[0])


def csv(folder):
    if not find_spec("polars"):
        raise Unavailable("polars is not installed")
    import polars

    circuit = gatesim.load(multiplier(folder, 10))
    table = gatesim.truth_table(circuit)
    frame = polars.DataFrame(table.to_numpy(), schema=list(table.columns), orient="row").rechunk()
    ours, theirs = folder / "ours.csv", folder / "theirs.csv"

    def write():
        with ours.open("wb") as file:
            gatesim.truth_table(circuit).write(file, "csv")

    times = into_new_file(ours, write), into_new_file(theirs, partial(frame.write_csv, theirs))
    assert filecmp.cmp(ours, theirs, shallow=False)
    yield Result("2^20 rows × 40 columns of CSV", times[0], "polars, from a ready table", times[1])


def predict(folder):
    path = corpus() / "iscas/c7552.bench"
    circuit, netlist = gatesim.load(path), peers.bench_gates(path.read_text())
    rows = np.random.default_rng(0).integers(0, 2, (2**20, len(circuit.inputs)), np.uint8)
    ours, result = timed(lambda: gatesim.predict(circuit, rows), 5)
    trials = [
        timed(partial(peers.numpy_gates, netlist, rows, chunk)) for chunk in (8000, 16000, 64000)
    ]
    assert np.array_equal(result, trials[0][1])
    yield Result("`predict`, 2^20 rows of c7552", ours, "NumPy", min(t[0] for t in trials))


def memory(folder):
    for width, options in ((10, []), (13, ["--format", "csv"]), (13, ["--count"])):
        seconds, megabytes = peak_memory(*GATESIM, "table", multiplier(folder, width), *options)
        job = f"`{' '.join(['table', *options])}`, 2^{2 * width} rows"
        yield Result(job, seconds, remark=f"{megabytes:.0f} MB")


def long_count(folder):
    seconds, megabytes = peak_memory(*GATESIM, "table", corpus() / "epfl/log2.aig", "--count")
    yield Result("`table --count`, log2, 2^32 rows", seconds, remark=f"{megabytes:.0f} MB")
