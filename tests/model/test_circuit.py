import copy
import dataclasses
import pickle

import networkx as nx
import pytest

from gatesim import CircuitError, draw, dumps, load, loads

NETWORK = """
inputs: {x: real}
outputs: [out.0, big]
nodes:
  idle: {weights: {x: 1}}
  h: {weights: {x: 1}, activation: relu}
  out: {units: 2, inputs: [h], weights: [[1], [-1]], activation: softmax}
  big: {weights: {x: 1}, classes: [small, large]}
"""


def test_the_graph_is_a_frozen_dag_with_weights_and_biases():
    graph = load("half_adder").graph
    assert nx.is_frozen(graph)
    assert nx.is_directed_acyclic_graph(graph)
    assert graph.edges["n0", "carry"]["weight"] == -4
    assert (graph.nodes["sum"]["bias"], graph.nodes["sum"]["activation"]) == (3, "step")
    assert nx.dag_longest_path_length(graph, weight=None) == 3


@pytest.mark.parametrize(
    "edit",
    [
        lambda c: c.graph.add_edge("x0", "y"),
        lambda c: c.graph.remove_node("y"),
        lambda c: c.graph.edges["n0", "y"].update(weight=1),
        lambda c: c.graph.nodes["y"].pop("bias"),
        lambda c: nx.set_edge_attributes(c.graph, 0, "weight"),
        lambda c: c.graph.graph.clear(),
        lambda c: c.expect.clear(),
        lambda c: c.kinds.clear(),
        lambda c: setattr(c, "graph", None),
    ],
)
def test_a_circuit_cannot_be_changed(edit):
    circuit = load("xor")
    with pytest.raises((TypeError, nx.NetworkXError, dataclasses.FrozenInstanceError)):
        edit(circuit)
    assert circuit == load("xor")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))])
@pytest.mark.parametrize("name", ["alu4", "decoder"])
def test_copies(name, clone):
    circuit = load(name)
    text = dumps(circuit)
    assert (clone(circuit), hash(clone(circuit))) == (circuit, hash(circuit))
    assert dumps(clone(circuit)) == text


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))])
def test_copies_at_the_deepest_nesting(clone):
    use = "{{inputs: [a], nodes: {{y: {{use: c{}, inputs: [a]}}}}}}"
    levels = "".join(f"  c{i}: {use.format(i - 1)}\n" for i in range(1, 100))
    circuit = loads(
        "inputs: [a]\nnodes: {y: {use: c99, inputs: [a]}}\n"
        f"circuits:\n  c0: {{inputs: [a], nodes: {{y: not a}}}}\n{levels}"
    )
    assert dumps(clone(circuit)) == dumps(circuit)


def test_a_notebook_shows_the_diagram_of_all_but_a_large_circuit():
    assert load("xor")._repr_svg_() == draw("xor").render("svg").decode()
    assert load("adder", params={"n": 200})._repr_svg_() is None


def test_an_error_survives_pickling():
    with pytest.raises(CircuitError) as caught:
        loads("nodes: {y: a, z: b}")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def gate(fields, inputs="[a, b]"):
    return loads(f"inputs: {inputs}\nnodes: {{y: {{weights: {{a: 1, b: 0.5}}, {fields}}}}}")


def test_equality_ignores_spelling_but_not_meaning():
    assert gate("bias: -1") == gate("threshold: 2/2, fire_on_tie: false")
    assert gate("bias: -1") != gate("bias: -1, fire_on_tie: true")
    assert gate("bias: -1") != gate("bias: -1", "[b, a]")
    assert gate("bias: -1") != gate("bias: -1", "{a: bit, b: bipolar}")


def test_a_cone_takes_a_softmax_layer_whole():
    assert loads(NETWORK).cone(["out.0"]) == ["h", "out.0", "out.1"]


def test_classifiers():
    assert loads(NETWORK).classifiers == (
        ("out.class", ("out.0", "out.1"), ("0", "1")),
        ("big.class", ("big",), ("small", "large")),
    )


def test_signal_follows_outputs_and_suggests_names():
    circuit = load("adder4")
    assert (circuit.signal("s4"), circuit.signal("a0")) == ("fa3.carry", "a0")
    with pytest.raises(CircuitError, match=r"Did you mean `fa3\.carry`"):
        circuit.signal("fa3.cary")


@pytest.mark.parametrize(
    ("outputs", "depth"), [("[a]", 0), ("[zero]", 1), ("[q, p]", 2), ("[r, a]", 3), ("[]", 0)]
)
def test_depth_counts_the_neurons_on_the_way_to_an_output(outputs, depth):
    nodes = "{zero: 0, p: not a, q: a or zero, r: q and p}"
    assert loads(f"inputs: [a]\noutputs: {outputs}\nnodes: {nodes}").depth == depth
