"""Reading and writing: loops, a large AIG beside networkx alone, and growth in each format."""

import gc
import random
import sys

import networkx as nx

import gatesim
from benchmarks.measure import Result, corpus, peak_memory, timed
from gatesim.formats.registry import encode

SMALL, LARGE = 20_000, 200_000
INPUTS = 64


def measure(folder):
    yield from loops()
    yield from growth(folder)
    yield from largest_aig(corpus() / "epfl/hyp.aig")


def loops():
    """Ten times the width should take about ten times as long."""
    seconds = {}
    for n in (1_000, 10_000):
        seconds[n], adder = timed(lambda n=n: gatesim.load("adder", params={"n": n}))
        assert len(adder.neuron_names) == 2 * n + 1
    remark = f"{seconds[10_000] / seconds[1_000]:.1f} times as long as n = 1,000"
    yield Result("load adder, n = 10,000", seconds[10_000], remark=remark)
    proving, result = timed(lambda: gatesim.check(gatesim.load("adder", params={"n": 1_000})))
    assert result.verdict == "equal"
    yield Result("load and prove adder, n = 1,000", proving)


def largest_aig(path):
    ours, circuit = timed(lambda: gatesim.load(path))
    size = len(circuit.graph), circuit.graph.number_of_edges()
    nodes = [(name, dict(attributes)) for name, attributes in circuit.graph.nodes(data=True)]
    edges = list(circuit.graph.edges(data="weight"))
    del circuit
    gc.collect()
    gc.freeze()  # Or the collector would walk these lists on networkx's time.
    theirs, graph = timed(lambda: plain_graph(nodes, edges))
    gc.unfreeze()
    assert (len(graph), graph.number_of_edges()) == size
    _, megabytes = peak_memory(sys.executable, "-c", f"import gatesim; gatesim.load({str(path)!r})")
    remark = f"{size[0]:,} nodes; {megabytes:.0f} MB at the peak; the target is 0.33× and 1 GB"
    yield Result(f"load {path.name}", ours, "networkx, given the nodes and edges", theirs, remark)


def plain_graph(nodes, edges):
    graph = nx.DiGraph()
    graph.add_nodes_from(nodes)
    graph.add_weighted_edges_from(edges)
    return graph


def growth(folder):
    """Ten times the gates should take about ten times as long."""
    small, large = times(folder, SMALL), times(folder, LARGE)
    for job, seconds in large.items():
        remark = f"{seconds / small[job]:.1f} times as long as {SMALL:,}"
        yield Result(f"{job}, {LARGE:,} gates", seconds, remark=remark)


def times(folder, gates):
    rng = random.Random(gates)
    seconds = {}
    (folder / "t.pla").write_text(random_pla(rng, gates))
    seconds["load .pla"], _ = timed(lambda: gatesim.load(folder / "t.pla"))
    (folder / "t.bench").write_text(random_bench(rng, gates))
    seconds["load .bench"], circuit = timed(lambda: gatesim.load(folder / "t.bench"))
    row = {name: rng.randint(0, 1) for name in circuit.inputs}
    expected = gatesim.evaluate(circuit, row)
    for suffix in (".blif", ".aig", ".aag", ".th", ".v"):
        seconds[f"write {suffix}"], data = timed(lambda suffix=suffix: encode(circuit, suffix))
        if suffix != ".v":
            (path := folder / f"t{suffix}").write_bytes(data)
            seconds[f"load {suffix}"], copy = timed(lambda path=path: gatesim.load(path))
            assert gatesim.evaluate(copy, row) == expected
    return seconds


def random_bench(rng, gates):
    """Each gate reads the one that is INPUTS before it, so that the outputs need them all."""
    lines = [f"INPUT(g{i})\nOUTPUT(g{gates + i})" for i in range(INPUTS)]
    for i in range(INPUTS, gates + INPUTS):
        other = rng.randrange(max(0, i - 1000), i)
        lines.append(f"g{i} = {rng.choice(['AND', 'NAND', 'OR', 'NOR'])}(g{i - INPUTS}, g{other})")
    return "\n".join(lines)


def random_pla(rng, cubes):
    rows = (
        "".join(rng.choices("01---", k=24)) + " " + "".join(rng.choices("1000", k=4))
        for _ in range(cubes)
    )
    return "\n".join([".i 24", ".o 4", *rows, ".e"])
