"""`gatesim synth` beside the best published networks, with ABC's verdict on every result.

Those are the collapsed networks of Lee, Kuo, Lai and Jiang, from the result tables of
TLCollapseVerify. They leave out output inverters, which gatesim's counts include.
"""

import math
import statistics
import subprocess

import gatesim
from benchmarks.measure import GATESIM, Result, abc, corpus, timed

FANIN, WEIGHT = 25, 255
COLLAPSED = {
    "c6288": (1102, 29),
    "c7552": (713, 10),
    "s13207": (1049, 8),
    "b14": (2218, 13),
    "s38417": (4220, 8),
}


def measure(folder):
    ratios, times = [], []
    for name, (neurons, depth) in COLLAPSED.items():
        source = corpus() / "synthesis" / f"{name}.blif"
        seconds, circuit = synthesised(source, folder, "--max-depth", str(depth))
        assert circuit.depth <= depth
        ratios.append(len(circuit.neuron_names) / neurons)
        times.append(seconds)
        remark = f"{described(circuit)}; collapsed {neurons:,} / {depth}; {ratios[-1]:.2f} of those"
        yield Result(name, seconds, remark=remark)
    remark = f"{statistics.geometric_mean(ratios):.2f} of the collapsed neurons (geometric mean)"
    yield Result("All five", math.fsum(times), remark=remark)


def synthesised(source, folder, *options):
    """The seconds that the whole command takes, proof included, and the circuit."""
    result, netlist = folder / "result.yaml", folder / "result.aig"
    bounds = ["--max-fanin", str(FANIN), "--max-weight", str(WEIGHT)]
    command = [*GATESIM, "synth", source, "--cut-latches", *bounds, *options, "-o", result]
    seconds, _ = timed(lambda: subprocess.run(command, capture_output=True, check=True), repeats=1)
    circuit = gatesim.load(result)
    for neuron in circuit.neurons():
        assert len(neuron.weights) <= FANIN
        assert all(weight % 1 == 0 and abs(weight) <= WEIGHT for weight in neuron.weights.values())
    gatesim.save(circuit, netlist)
    verdict = abc(f"read {source}; comb; cec -n -T 600 {netlist}")
    assert "Networks are equivalent" in verdict, verdict
    return seconds, circuit


def described(circuit):
    return f"{len(circuit.neuron_names):,} / {circuit.depth}"
