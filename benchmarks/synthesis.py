"""Neurons, depth and time of `gatesim synth`, with ABC's verdict on every result.

The published figures are those of Neutzling et al.'s mapper at a fan-in of 8, from the result
tables of TLCollapseVerify. They leave out output inverters, which gatesim's counts include.
"""

import math
import re
import statistics
import subprocess

import gatesim
from benchmarks.measure import GATESIM, Result, abc, corpus, timed
from gatesim.cli.output import UNDECIDED

PUBLISHED = {"c6288": (1424, 29), "c7552": (950, 10), "s13207": (1257, 8), "b14": (2680, 13)}

# No setting was chosen by its results on these.
HELD_OUT = (
    "iscas/c432.bench",
    "iscas/c1355.bench",
    "iscas/c2670.bench",
    "mcnc/alu2.blif",
    "mcnc/des.blif",
    "epfl/bar.aig",
    "epfl/i2c.aig",
    "epfl/sin.aig",
)
LARGE = ("epfl/multiplier.aig", "epfl/mem_ctrl.aig")


def measure(folder):
    yield from small_functions()
    for objective in ("size", "depth"):
        ratios = []
        for name, (neurons, depth) in PUBLISHED.items():
            seconds, ours = synthesised(corpus() / "synthesis" / f"{name}.blif", objective, folder)
            ratios.append((ours[0] / neurons, ours[1] / depth, seconds))
            remark = f"{described(ours)}; published {described((neurons, depth))}"
            yield Result(f"{name}, {objective}", seconds, remark=remark)
        sizes, depths, times = zip(*ratios, strict=True)
        remark = (
            f"{statistics.geometric_mean(sizes):.2f} of the published neurons (geometric mean);"
            f" at worst {max(depths):.2f} of the published depth"
        )
        yield Result(f"All four, {objective}", math.fsum(times), remark=remark)
    for name in (*HELD_OUT, *LARGE):
        source = corpus() / name
        for objective in ("size",) if name in LARGE else ("size", "depth"):
            seconds, ours = synthesised(source, objective, folder)
            outcome = described(ours) if ours else "not proved in the default time"
            remark = f"{outcome}; {as_and_gates(source)}"
            yield Result(f"{source.stem}, {objective}", seconds, remark=remark)


def small_functions():
    for job, spec in {
        "Full adder": gatesim.load("full_adder"),
        "7-input parity": gatesim.from_formula("a xor b xor c xor d xor e xor f xor g"),
        "Seven-segment driver": gatesim.load("seven_segment"),
        "8-bit comparator": gatesim.load("comparator8"),
    }.items():
        seconds, result = timed(lambda spec=spec: gatesim.synthesize(spec))
        assert result.minimal
        remark = f"{described((result.neurons, result.depth))}, the proved minimum"
        yield Result(f"{job}, in Python", seconds, remark=remark)


def synthesised(source, objective, folder):
    """The seconds that the whole command takes, proof included, and neurons and depth if proved."""
    result, netlist = folder / "result.yaml", folder / "result.aig"
    options = ["--cut-latches", "--max-fanin", "8", "--optimize", objective, "-o", result]
    command = [*GATESIM, "synth", source, *options]
    seconds, done = timed(lambda: subprocess.run(command, capture_output=True), repeats=1)
    if done.returncode == UNDECIDED:
        return seconds, None
    done.check_returncode()
    circuit = gatesim.load(result)
    assert max(degree for _, degree in circuit.graph.in_degree) <= 8
    gatesim.save(circuit, netlist)
    verdict = abc(f"read {source}; comb; cec -n -T 600 -C 1000000 {netlist}")
    assert "Networks are equivalent" in verdict, verdict
    return seconds, (len(circuit.neuron_names), circuit.depth)


def as_and_gates(source):
    report = abc(f"read {source}; strash; print_stats")
    gates, levels = re.search(r"and = *(\d+) +lev = *(\d+)", report).groups()
    return f"the source has {int(gates):,} AND gates, depth {levels}"


def described(figures):
    neurons, depth = figures
    return f"{neurons:,} neuron{'s' * (neurons != 1)}, depth {depth}"
