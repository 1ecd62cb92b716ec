import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, load, loads
from gatesim.model import limits
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron

LAYER = "h: {units: 2, inputs: [a], weights: 1}"


def test_nodes_come_in_any_order_and_the_graph_in_dependency_order():
    builder = Builder()
    builder.add_formula("y", "n or m")
    builder.add_neuron(Neuron("m", {"n": 1, "a": -1}))
    builder.add_instance("n", "not", load("not"), {"x0": "a"})
    builder.add_input("a")
    circuit = builder.build()
    assert list(circuit.graph) == ["a", "n.y", "m", "y"]
    assert plain_bits(circuit) == ["10"]


def test_ports_that_meet_add_their_weights():
    circuit = loads("""
        inputs: [a]
        nodes:
          add: {use: full_adder, inputs: [a, a, a]}
          g: {use: not, inputs: [a]}
          y: {weights: {g: 1, g.y: 2}}
    """)
    assert circuit.neuron("add.carry").weights == {"a": 3}
    assert circuit.neuron("y").weights == {"g.y": 3}
    assert circuit.outputs == ("add.sum", "add.carry", "y")


def test_the_hidden_neurons_of_a_formula_avoid_written_names():
    circuit = loads("inputs: [y.1]\nnodes:\n  y: not not y.1")
    assert circuit.neuron_names == ("y.2", "y")


def test_only_add_layer_makes_a_layer():
    builder = Builder()
    builder.add_neuron(Neuron("h.1", {}, layer="h"))
    assert builder.build().layers == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nodes: {y: r and a}", "logic reads two-valued signals, and `r` is real"),
        ("nodes: {y: y}", "there is a loop through `y`"),
        ('nodes: {"a\\nb": 1}', "cannot be a name"),
        (f"nodes: {{{LAYER}, h.1: a}}", "`h.1` is defined twice"),
        (f"nodes: {{{LAYER}, y: not h}}", "`h` is not one signal"),
        ("nodes: {g: {use: xor, inputs: [a, a]}, g.n0: a}", "`g.n0`, inside `g`, is defined twice"),
        ("nodes: {g: {use: bipolar_and, inputs: [a, a]}}", "is bipolar, and `a` is bit"),
        ("nodes: {y: not b}\nbuses: {b: [a]}", "`b` is a bus, not one signal"),
        ("nodes: {g: {use: not, inputs: a}}\noutputs: []\nbuses: {g: [a]}", "name of a signal"),
        (
            "nodes: {g: {use: adder4, inputs: [a,a,a,a,a,a,a,a]}, g.s: a}",
            "a bus of `g`, is defined",
        ),
        ("outputs: [a, a]", "output `a` is defined twice"),
        ("outputs: {r: a}", "another signal is called `r`"),
        ("outputs: []\nbuses: {a: [a]}", "bus `a` has the name of a signal"),
        ("outputs: []\nbuses: {b: [a, a]}", "one or more signals, each once"),
        ("outputs: []\nbuses: {b: []}", "one or more signals, each once"),
        ("outputs: []\nbuses: {b: [r]}", "a bus holds bits, and `r` is real"),
        ("outputs: []\nbuses: {b: [c]}", "there is no signal `c`"),
        ("outputs: []\nbuses: [b: a, b: a]", "bus `b` is defined twice"),
        ("nodes: {y: a}\nexpect: {y: y}", "a formula of itself"),
        ("nodes: {y: a}\nexpect: {y: c}", "there is no signal or bus `c`"),
        ("nodes: {y: a}\nexpect: [y: a, y: 1]", "the `expect` of `y` is defined twice"),
        ("nodes: {y: {weights: {a: 1}, classes: [p]}}", "`y` needs 2 different class names"),
        ("nodes: {y: {weights: {a: 1}, classes: [p, p]}}", "`y` needs 2 different class names"),
        (f"nodes: {{{LAYER[:-1]}, classes: [p, q]}}}}", "an argmax layer or a single neuron"),
    ],
)
def test_mistakes(text, message):
    with pytest.raises(CircuitError, match=message):
        loads(f"inputs: {{a: bit, r: real}}\n{text}")


def test_mistakes_come_together():
    builder = Builder()
    builder.add_input("a", "bool")
    builder.add_neuron(Neuron("y", {"b": 1}, activation="rleu"))
    builder.add_layer("h", [Neuron("", {"a": 1}), Neuron("", {})])
    builder.add_formula("z", "y or h.0")
    with pytest.raises(CircuitError) as caught:
        builder.build()
    assert [problem.message for problem in caught.value.problems] == [
        "there is no input kind `bool`",
        "there is no activation `rleu`",
        "layer `h` needs one or more units, with the same inputs and activation",
        "there is no signal `b`",
    ]


@pytest.mark.parametrize(("limit", "size"), [("NODES", 4), ("EDGES", 5)])
def test_a_circuit_may_reach_a_limit_but_not_pass_it(monkeypatch, limit, size):
    def build():
        builder = Builder()
        builder.add_input("a")
        builder.add_input("b")
        builder.add_formula("y", "a xor b")
        return builder.build()

    monkeypatch.setattr(limits, limit, size)
    assert plain_bits(build()) == ["0110"]
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(CircuitError, match=f"more than {size - 1} {limit.lower()}"):
        build()
