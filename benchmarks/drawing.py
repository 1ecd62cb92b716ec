"""Diagrams: start-up beside `gatesim table`, and circuits of about 200 neurons beside plain dot."""

import random
import subprocess
import xml.etree.ElementTree as ET

import gatesim
from benchmarks.measure import GATESIM, Result, corpus, run, timed, tool
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron

PATIENCE = 30


def measure(folder):
    table, _ = timed(lambda: run(*GATESIM, "table", "xor"), repeats=7)
    for format in ("svg", "png", "pdf", "html"):
        command = (*GATESIM, "draw", "xor", "-o", folder / f"xor.{format}")
        seconds, _ = timed(lambda command=command: run(*command), repeats=7)
        remark = "the target is a ratio of 0.5 or more" if format == "svg" else ""
        yield Result(f"draw xor as {format}", seconds, "gatesim table xor", table, remark)
    yield large("dense, 20 layers of 10", layered(10, [10] * 20), folder)
    yield large("dense, 16-64-64-64-8", layered(16, [64, 64, 64, 8]), folder)
    yield large("random, 200 neurons of fan-in 3", tangled(200, 3), folder)
    yield large("random, 200 neurons of fan-in 8", tangled(200, 8), folder)
    yield large("100-bit ripple-carry adder", ripple(100), folder)
    for name in ("iscas/c432.bench", "epfl/int2float.aig"):
        yield large(name, gatesim.load(corpus() / name), folder)


def large(job, circuit, folder):
    """The whole command, beside the system's dot on the DOT file of the same diagram."""
    source, dot, svg = (folder / f"large.{suffix}" for suffix in ("yaml", "dot", "svg"))
    gatesim.save(circuit, source)
    gatesim.draw(circuit, expand=True).save(dot)
    ours, _ = timed(lambda: run(*GATESIM, "draw", source, "--force", "--expand", "-o", svg))
    neurons = len(circuit.neuron_names)
    weights = circuit.graph.number_of_edges() + neurons
    drawn = [g for g in ET.parse(svg).iter() if g.get("class", "").startswith("edge")]
    assert sum("data-neuron" in edge.attrib for edge in drawn) == weights
    remark = f"{neurons} neurons, {weights:,} weights and biases"
    try:
        theirs, _ = timed(lambda: run(tool("dot"), "-Tsvg", dot, timeout=PATIENCE), repeats=1)
    except subprocess.TimeoutExpired:
        theirs, remark = None, f"{remark}; dot was stopped after {PATIENCE} s"
    return Result(f"draw {job}", ours, "dot", theirs, remark)


def layered(inputs, sizes):
    builder, signals, rng = start(inputs)
    for number, size in enumerate(sizes):
        builder.add_layer(f"h{number}", [random_neuron("", signals, rng) for _ in range(size)])
        signals = [f"h{number}.{unit}" for unit in range(size)]
    return builder.build()


def tangled(neurons, fan_in):
    builder, signals, rng = start(16)
    for name in (f"n{number}" for number in range(neurons)):
        builder.add_neuron(random_neuron(name, rng.sample(signals, fan_in), rng))
        signals.append(name)
    return builder.build()


def ripple(bits):
    builder, names, _ = start(2 * bits + 1)
    carry = names.pop()
    for bit in range(bits):
        added = dict.fromkeys([names[bit], names[bits + bit], carry], 1)
        builder.add_neuron(Neuron(carry := f"c{bit}", added, -1.5))
        builder.add_neuron(Neuron(f"s{bit}", {**added, carry: -2}, -0.5))
    return builder.build()


def start(inputs):
    builder, names = Builder(), [f"x{number}" for number in range(inputs)]
    for name in names:
        builder.add_input(name)
    return builder, names, random.Random(0)


def random_neuron(name, sources, rng):
    weights = {source: rng.choice([-3, -2, -1, 1, 2, 3]) for source in sources}
    return Neuron(name, weights, rng.choice([-0.5, 0.5]))
