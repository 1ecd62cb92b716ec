from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, dumps, from_networkx, load, loads
from gatesim.formats.bundled import bundled_names
from gatesim.model.building.editing import with_neurons

RELEASED = sorted((Path(__file__).parents[2] / "formats/released").iterdir())
PARTS = """
inputs: [a, b]
outputs: [y]
nodes:
  g: {use: xor, inputs: [a, b]}
  f: a and not b
  y: g or f
"""


@pytest.mark.parametrize("source", [*bundled_names(), *RELEASED], ids=lambda s: Path(s).name)
def test_the_graph_holds_the_whole_circuit(source):
    circuit = load(source)
    for again in map(from_networkx, (circuit.graph, circuit.graph.copy())):
        assert again == circuit == with_neurons(circuit, [])
        assert (again.parts, again.layers) == (circuit.parts, circuit.layers)


def test_a_graph_made_by_hand():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([(1, "y", 0.1), (0, "y", 0.2)])
    graph.add_node("y", threshold=0.3)
    circuit = from_networkx(graph)
    assert (circuit.inputs, circuit.outputs) == (("1", "0"), ("y",))
    assert circuit.neuron("y").bias == Fraction(-3, 10)
    assert plain_bits(circuit) == ["0000"]


@pytest.mark.parametrize(
    ("edit", "parts"),
    [
        (lambda g: g.edges["a", "g.n0"].update(weight=9), ["f"]),
        (lambda g: g.nodes["f.1"].update(label="not b"), ["g", "y"]),
        (lambda g: g.add_edge("f.1", "z", weight=1), ["g", "y"]),
        (lambda g: g.add_edge("a", "g", weight=1), ["f"]),
        (lambda g: g.nodes["a"].update(kind="real"), []),
        (lambda g: g.graph.update(classes={"y": ["no", "yes"]}), ["g", "f"]),
        (lambda g: g.graph.update(classes={"g.y": ["no", "yes"]}), ["f"]),
        (lambda g: g.graph.update(outputs=["g.n1"]), ["f"]),
    ],
)
def test_an_edit_keeps_the_parts_that_it_leaves_true(edit, parts):
    graph = loads(PARTS).graph.copy()
    edit(graph)
    circuit = from_networkx(graph)
    assert list(circuit.parts) == parts
    assert loads(dumps(circuit)) == circuit


def test_a_layer_lasts_while_its_units_are_alike():
    circuit = load("decoder")
    unit = circuit.neuron("line.3")
    assert with_neurons(circuit, [unit._replace(bias=5)]).layers == circuit.layers
    assert with_neurons(circuit, [unit._replace(weights={"a0": 1})]).layers == {}
    assert circuit == load("decoder")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda g: g.add_edge("x0", "y"), "the edge from `x0` to `y` has no `weight`"),
        (lambda g: g.add_edge("x0", "y", weight=float("nan")), "`nan` is not a number"),
        (lambda g: g.add_edge("y", "n0", weight=1), "there is a loop"),
        (lambda g: g.add_nodes_from([1, "1"]), "the same name as text"),
        (lambda g: g.nodes["y"].update(threshold=1), "both a bias and a threshold"),
        (lambda g: g.nodes["y"].update(fire_on_tie="no"), "must be True or False"),
        (lambda g: g.remove_node("y"), "there is no signal `y`"),
    ],
)
def test_bad_graphs(edit, message):
    graph = load("xor").graph.copy()
    edit(graph)
    with pytest.raises(CircuitError, match=message):
        from_networkx(graph)


@pytest.mark.parametrize("graph", [nx.Graph(), nx.MultiDiGraph(), {}])
def test_only_a_digraph_will_do(graph):
    with pytest.raises(CircuitError, match="a networkx DiGraph, not"):
        from_networkx(graph)
