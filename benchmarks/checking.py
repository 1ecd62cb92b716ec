"""Equivalence checking beside ABC's `cec`. Both are timed as whole commands."""

from itertools import pairwise

import numpy as np

import gatesim
from benchmarks.measure import GATESIM, Result, abc, corpus, run, timed, tool

_SLOW = ("sin", "voter")  # ABC takes many seconds on these, so they are timed once.


def measure(folder):
    yield from _adder(folder)
    yield from _through_yosys(folder)
    yield _unrelated_networks(folder)
    data = corpus()
    yield _pair("c499 against c1355", data / "iscas/c499.bench", data / "iscas/c1355.bench")
    for best in sorted((data / "epfl_best").glob("*.blif")):
        name = best.stem.split("_")[0]
        original, repeats = data / f"epfl/{name}.aig", 1 if name in _SLOW else 3
        yield _pair(f"EPFL {name} against its best version", original, best, repeats=repeats)
    yield _neurons(
        "b14.th against b14.blif", data / "th/b14.th", data / "synthesis/b14.blif", folder
    )
    for name in ("c6288", "c7552"):
        netlist, mapped = data / f"synthesis/{name}.blif", folder / f"{name}.th"
        run(*GATESIM, "synth", netlist, "--max-fanin", 8, "-o", mapped)
        yield _neurons(f"{name} against its fan-in 8 neurons", mapped, netlist, folder)
    for name in ("multiplier", "voter", "mem_ctrl"):
        original, mapped = data / f"epfl/{name}.aig", folder / f"{name}.blif"
        abc(f"read {original}; if -K 6; write {mapped}")
        yield _pair(f"EPFL {name} against its 6-input LUTs", original, mapped, repeats=1)


def _adder(folder):
    """ABC reads no `expect`, so it compares the same adder with the `a + b` of yosys."""
    ours, output = timed(lambda: run(*GATESIM, "check", "adder32"))
    assert "equal to" in output
    adder, source, reference = folder / "adder.aig", folder / "sum.v", folder / "sum.blif"
    circuit = gatesim.load("adder32")
    gatesim.save(circuit, adder)
    a, b, s = (", ".join(circuit.buses[bus]) for bus in "abs")
    source.write_text(
        f"module top(input {a}, {b}, output {s}); assign {{{s}}} = {{{a}}} + {{{b}}}; endmodule"
    )
    run(tool("yosys"), "-q", "-p", f"read_verilog {source}; synth; write_blif {reference}")
    theirs, said = timed(lambda: abc(f"cec {adder} {reference}"))
    assert "are equivalent" in said
    yield Result("32-bit adder against `a + b`", ours, "ABC `cec`", theirs)


def _through_yosys(folder):
    """ABC's `cec` is left out: on even the first pair it runs on past its own time limit."""
    generator = np.random.default_rng(0)

    def network(choices, *sizes):
        layers = [
            (generator.choice(choices, (units, inputs)), np.full(units, 0.5), "sign")
            for inputs, units in pairwise(sizes)
        ]
        return gatesim.from_layers(layers, input_kind="bipolar")

    circuits = {
        "A 64-input count": gatesim.from_formula("sum(x0..x63) >= 29"),
        "A neuron with 48 weights up to 100": network(range(-100, 101), 48, 1),
        "A neuron with 784 weights of ±1": network([-1, 1], 784, 1),
        "A 64-24-4 network of ±1": network([-1, 1], 64, 24, 4),
    }
    neurons, source, netlist = (folder / f"wide.{suffix}" for suffix in ("yaml", "v", "blif"))
    for name, circuit in circuits.items():
        for path in (neurons, source):
            gatesim.save(circuit, path)
        script = "read_verilog wide.v; synth; write_blif wide.blif"
        run(tool("yosys"), "-q", "-p", script, cwd=folder)
        ours, output = timed(lambda: run(*GATESIM, "check", neurons, "--against", netlist))
        assert "equal to" in output
        yield Result(f"{name} against its Verilog, through yosys", ours)


def _unrelated_networks(folder):
    paths, generator = [folder / "one.yaml", folder / "other.yaml"], np.random.default_rng(0)
    for path in paths:
        weights = [generator.normal(size=shape).round(3) for shape in ((128, 784), (10, 128))]
        layers = [(matrix, np.full(len(matrix), 0.0005), "step") for matrix in weights]
        gatesim.save(gatesim.from_layers(layers, input_kind="bit"), path)
    command = *GATESIM, "check", paths[0], "--against", paths[1], "--timeout", 1
    seconds, output = timed(lambda: run(*command, check=False))
    assert "different from" in output
    return Result("Two unrelated 784-128-10 networks, `--timeout 1`", seconds)


def _neurons(job, neurons, netlist, folder):
    """ABC reads no threshold gates, so it gets both circuits as gatesim exports them."""
    exported = [folder / "first.aig", folder / "second.aig"]
    for source, path in zip((neurons, netlist), exported, strict=True):
        gatesim.save(gatesim.load(source, cut_latches=True), path)
    return _pair(job, neurons, netlist, exported)


def _pair(job, first, second, for_abc=None, repeats=3):
    options = "--by-position", "--cut-latches"
    command = *GATESIM, "check", first, "--against", second, *options
    ours, output = timed(lambda: run(*command, check=False), repeats)
    theirs, said = timed(lambda: abc("cec -n {} {}".format(*for_abc or (first, second))), repeats)
    assert "equal to" in output or "undecided" in output, output
    assert "NOT EQUIVALENT" not in said, said
    proofs = {"gatesim": "equal to" in output, "ABC": "are equivalent" in said}
    remark = ", ".join(f"{name} undecided" for name, proved in proofs.items() if not proved)
    return Result(job, ours, "ABC `cec`", theirs, remark)
