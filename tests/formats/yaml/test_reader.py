import json
import math
import subprocess
import sys
from fractions import Fraction
from itertools import product

import pytest
import yaml
from random_circuits import plain_bits, plain_rows

from gatesim import CircuitError, check, dumps, evaluate, from_networkx, loads
from gatesim.engine.exact import trace
from gatesim.formats.yaml.random_weights import random_weight

XOR = """\
description: XOR
inputs: [x0, x1]
nodes:
  n0: {weights: {x0: -0.5, x1: -0.5}, threshold: -0.6}
  n1: {inputs: [x0, x1], weights: [0.5, 0.5], threshold: 0.2}
  y: and(n0, n1)
expect:
  y: x0 xor x1
"""


def bits(text):
    return plain_bits(loads(text))


def neuron(weights, rest):
    inputs = [f"x{i}" for i in range(weights.count(",") + 1)]
    return f"inputs: {inputs}\nnodes:\n  y: {{inputs: {inputs}, weights: [{weights}], {rest}}}"


@pytest.mark.parametrize(
    ("weights", "rest", "expected"),
    [
        ("0.5, 0.5", "threshold: 0.6", "0001"),
        ("0.5, 0.5", "threshold: 0.2", "0111"),
        ("-0.5, -0.5", "threshold: -0.6", "1110"),
        ("0.5, 0.5", "bias: 0.6", "1111"),
        ("1, 1", "bias: -2", "0000"),
        ("1, 1", "bias: -2, fire_on_tie: true", "0001"),
        ("-1, -1", "bias: 2", "1110"),
        ("0.1, 0.2", "threshold: 0.3", "0000"),
        ("1/3, 1/3, 1/3", "threshold: 1, fire_on_tie: true", "00000001"),
        ("1e30, 1", "threshold: 1e30", "0001"),
        ("6, 2, 2", "threshold: 5", "00001111"),
        ("+.5, −0.5", "label: no bias", "0010"),
        ("1, 1", "BIAS: -2, Fire_On_Tie: Yes, Activation: STEP", "0001"),
    ],
)
def test_conventions(weights, rest, expected):
    assert bits(neuron(weights, rest)) == [expected]


def test_xor():
    assert bits(XOR) == ["0110"]


@pytest.mark.parametrize(("tie", "expected"), [("false", -1), ("true", 1)])
def test_sign_is_never_zero(tie, expected):
    circuit = loads(f"""
        activation: sign
        fire_on_tie: {tie}
        inputs: {{a: bipolar, b: Bipolar}}
        nodes:
          y: {{weights: {{a: 1, b: 1}}}}
          z: a and b
    """)
    assert evaluate(circuit, {"a": 1, "b": -1}) == {"y": expected, "z": -1}


def test_real_inputs_are_exact():
    circuit = loads("""
        inputs: {x0..x2: real}
        nodes:
          y: {inputs: x0..x2, weights: [0.4, 0.3, 0.3], threshold: 0.5}
    """)
    row = trace(circuit, {"x0": Fraction("0.6"), "x1": Fraction("0.4"), "x2": Fraction("0.4")})
    assert (row.sums["y"], row.values["y"]) == (Fraction("0.48") - Fraction("0.5"), 0)


def test_the_first_input_is_the_most_significant():
    assert bits("inputs: [b, a]\nnodes:\n  y: b and not a") == ["0010"]


def test_names_are_text_as_written():
    circuit = loads("inputs: [on, off, no, y, null, 1, 010]\nnodes:\n  θ: on and `010`")
    assert circuit.inputs == ("on", "off", "no", "y", "null", "1", "010")
    assert circuit.outputs == ("θ",)


def test_nodes_may_be_named_for_their_gates():
    text = "inputs: [a, b]\nnodes:\n  nand: nand(a, b)\n  or: or(a, b)\n  y: and(nand, or)"
    assert bits(text) == ["0110"]


def test_backticks_make_one_name_of_anything():
    circuit = loads("""
        inputs: ["`a1..a0`", "`<<`", "```q```", "a[1]..a[0]"]
        nodes:
          y: {weights: {"`a1..a0`": 1, "`<<`": 2}}
    """)
    assert circuit.inputs == ("a1..a0", "<<", "`q`", "a[1]", "a[0]")
    assert circuit.neuron("y").weights == {"a1..a0": 1, "<<": 2}


@pytest.mark.parametrize(
    "data",
    [
        XOR.replace("\n", "\r\n"),
        XOR.replace("\n", "\r"),
        XOR.encode("utf-8-sig"),
        XOR.encode("utf-16"),
        f"\ufeff{XOR}".encode("utf-16-be"),
        f"%YAML 1.1\n---\n{XOR}...\n",
        f"---\n{XOR}---\n",
        XOR.replace("\n", "  # a comment\n\n"),
        XOR.replace("inputs: [x0, x1]\n", "inputs: &both [x0, x1]\n").replace(
            "{inputs: [x0, x1]", "{inputs: *both"
        ),
        json.dumps(yaml.safe_load(XOR)),
        json.dumps(yaml.safe_load(XOR), indent="\t"),
        json.dumps(yaml.load(XOR, yaml.BaseLoader), separators=(",", ":")),
        yaml.safe_dump(yaml.safe_load(XOR)),
        XOR.replace("\n  n", "\n  - n").replace("  y: and", "  - y: and"),
        XOR.replace("{x0: -0.5, x1: -0.5}", "[x0: -0.5, x1: -0.5]"),
        XOR.replace("inputs:", "Inputs:").replace("and(", "AND("),
        XOR + "outputs:\nbuses:\n",
        XOR + "outputs: y\n",
    ],
)
def test_a_file_as_people_save_it_is_the_clean_file(data):
    assert loads(data) == loads(XOR)


def test_merged_keys_give_way_to_written_ones():
    circuit = loads("""
        inputs: [a, b]
        nodes:
          both: &gate {weights: {a: 1, b: 1}, threshold: 1.5}
          either: {threshold: 0.5, <<: *gate}
          first: {<<: [{threshold: -1}, *gate]}
    """)
    assert plain_bits(circuit) == ["0001", "0111", "1111"]


def test_outputs_default_to_the_unread_nodes_in_file_order():
    circuit = loads("inputs: [a]\nnodes:\n  z: not n\n  y: not n\n  n: not a")
    assert circuit.outputs == ("z", "y")


def test_an_output_may_be_renamed_an_input_or_read_again():
    circuit = loads("inputs: [a]\noutputs: [a, n, out: y]\nnodes:\n  n: not a\n  y: not n")
    assert circuit.output_signals == {"a": "a", "n": "n", "out": "y"}
    assert circuit.neuron_names == ("n", "y")


def test_ranges_stand_in_lists_keys_and_calls():
    circuit = loads("""
        inputs: [x08..x10, {r1..r0: real}]
        outputs: {o0..o1: [p, q], c2..c0: "x08..x10"}
        nodes:
          p: {weights: {x08..x10: 1, r1..r0: [2, 3], x09: 4}}
          q: or(x10..x08)
    """)
    assert circuit.inputs == ("x08", "x09", "x10", "r1", "r0")
    assert circuit.kinds["r0"] == "real"
    assert circuit.neuron("p").weights == {"x08": 1, "x09": 5, "x10": 1, "r1": 2, "r0": 3}
    assert circuit.output_signals == {"o0": "p", "o1": "q", "c2": "x08", "c1": "x09", "c0": "x10"}


def test_layers_and_buses_stand_for_their_members():
    circuit = loads("""
        inputs: [a1, a0]
        buses: {a: [a1..a0], all: [a, h]}
        nodes:
          y: {inputs: [h], weights: 1, threshold: 1.5}
          h: {units: 2, inputs: a, weights: [[-1, -1], [1, 1]], bias: [1.5, -0.5], label: [p, q]}
          z: and(h)
    """)
    assert plain_bits(circuit) == ["0110", "0110"]
    assert circuit.buses["all"] == ("a1", "a0", "h.0", "h.1")
    assert circuit.neuron("h.1").label == "q"


def test_softmax_and_classes():
    circuit = loads("""
        inputs: {x: real}
        nodes:
          out: {units: 2, inputs: [x], weights: [[1], [-1]], activation: softmax, classes: [up, no]}
          big: {weights: {x: 1}, threshold: 9, classes: [small, large]}
    """)
    assert circuit.classes == {"out": ("up", "no"), "big": ("small", "large")}
    assert evaluate(circuit, {"x": 1})["out.0"] == pytest.approx(1 / (1 + math.exp(-2)))


def test_the_random_draw_never_changes():
    # printf '0\ny\na' | sha256sum, and so on: the first 16 hex digits, modulo 2001, less 1000.
    assert random_weight(0, "y", "a") == Fraction(0x2C8ACA87C9C2D793 % 2001 - 1000, 1000)
    assert random_weight(7, "θ.1") == Fraction(0x4381D56B7DA5233B % 2001 - 1000, 1000)


def test_random_weights_depend_on_the_seed_and_the_names_alone():
    def drawn(seed, inputs):
        return loads(f"""
            seed: {seed}
            inputs: [a, b]
            nodes:
              y: {{inputs: {inputs}, weights: random, bias: Random}}
              h: {{units: 2, inputs: {inputs}, weights: random, threshold: random}}
              z: {{weights: {{a: random, b: 2}}}}
        """)

    circuit = drawn(3, "[a, b]")
    assert circuit == drawn(3, "[b, a]") != drawn(4, "[a, b]")
    assert circuit.neuron("y").bias == random_weight(3, "y")
    assert circuit.neuron("h.1").weights["b"] == random_weight(3, "h.1", "b")
    assert circuit.neuron("z").weights == {"a": random_weight(3, "z", "a"), "b": 2}


def test_sub_circuits_connect_by_position_port_or_bus():
    circuit = loads("""
        inputs: [p1..p0, q3..q0]
        outputs: {t: twice.s}
        buses: {q: [q3..q0], t: [t4..t0]}
        nodes:
          zero: 0
          add: {use: adder4, inputs: {b: q, a3..a2: [zero, zero], a1: p1, a0: p0}}
          twice: {use: adder4, inputs: [add.s3..add.s0, q]}
          any: or(add.s)
    """)
    for row in plain_rows(circuit):
        p, q, t = (int("".join(map(str, part)), 2) for part in (row[:2], row[2:6], row[6:]))
        assert t == (p + q) % 16 + q
    assert len(circuit.neuron("any").weights) == 5


def test_a_sub_circuit_keeps_its_own_conventions():
    circuit = loads("""
        fire_on_tie: true
        inputs: [a, b]
        nodes:
          outer: {weights: {a: 1, b: 1}, threshold: 1}
          inner: {use: strict, inputs: [a, b]}
        circuits:
          strict: {inputs: [p, q], nodes: {y: {weights: {p: 1, q: 1}, threshold: 1}}}
    """)
    assert plain_bits(circuit) == ["0111", "0001"]


def test_neurons_remember_where_they_were_written():
    assert {name: at[1:3] for name, at in loads(XOR).places.items()} == {"n0": (4, 3), "n1": (5, 3)}


def test_a_long_chain_needs_no_recursion():
    nodes = (f"  n{i + 1}: {{weights: {{n{i}: -1}}, bias: 0.5}}\n" for i in range(100_000))
    circuit = loads("inputs: [n0]\nnodes:\n" + "".join(reversed(list(nodes))))
    assert evaluate(circuit, {"n0": 1}) == {"n100000": 1}


def test_a_circuit_may_be_empty_or_constant():
    assert loads("inputs: []\noutputs: []").outputs == ()
    assert [evaluate(loads(f"nodes: {{y: {n}}}"), {})["y"] for n in (0, 1)] == [0, 1]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_formulas_read_bipolar_signals_as_low_and_high(count):
    circuit = loads(f"inputs: {{x1..x{count}: bipolar}}\nnodes:\n  y: xor(x1..x{count})")
    parities = (str(sum(row) % 2) for row in product((0, 1), repeat=count))
    assert plain_bits(circuit) == ["".join(parities)]


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_json_as_a_program_writes_it(indent):
    neuron = {"weights": {"𝑥": 1}, "label": None}
    layer = {"units": 3, "inputs": ["𝑥"], "weights": 1, "label": [None, "null", r"\ud835\udc65"]}
    empty = dict.fromkeys(["name", "description", "outputs", "buses", "expect", "circuits"])
    whole = {"inputs": ["𝑥"], "nodes": {"y": neuron, "h": layer}, **empty}
    circuit = loads(json.dumps(whole, indent=indent))
    assert (circuit.name, circuit.description, circuit.inputs) == ("circuit", "", ("𝑥",))
    assert [n.label for n in circuit.neurons()] == [None, None, "null", r"\ud835\udc65"]


def test_null_in_quotes_is_text_and_is_saved_so():
    text = 'name: "null"\ninputs: [null]\nnodes: {y: {weights: {null: 1}, label: "null"}}'
    circuit = loads(dumps(loads(text)))
    assert (circuit.name, *circuit.inputs, circuit.neuron("y").label) == ("null",) * 3


def test_pyyaml_without_libyaml():
    script = (
        "import sys; sys.modules['yaml._yaml'] = None\n"
        "import gatesim, yaml\n"
        "print(yaml.__with_libyaml__, gatesim.dumps('adder4'))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == f"False {dumps('adder4')}\n"


def test_ranges_and_the_order_of_ports_are_kept_but_do_not_count():
    plain = "inputs: {x0..x1: real}\noutputs: [y]\nnodes: {y: x0 > x1}\n"
    circuit = loads(plain + "ranges: {x0..x1: [-1, 2.5]}\nports: [y, x0..x1]")
    for copy in (circuit, loads(dumps(circuit)), from_networkx(circuit.graph)):
        assert copy.ranges == dict.fromkeys(["x0", "x1"], (-1, Fraction(5, 2)))
        assert (copy.port_order, copy) == (("y", "x0", "x1"), loads(plain))
    for line, message in [
        ("ranges: {y: [0, 1]}", "`ranges` is for real inputs"),
        ("ranges: {x0: [1, 0]}", "the least value, then the greatest"),
        ("ports: [y, x0]", "each input and output once"),
    ]:
        with pytest.raises(CircuitError, match=message):
            loads(plain + line)


@pytest.mark.parametrize(
    ("expected", "verdict"),
    [("class == dog", "equal"), ("class == 1", "equal"), ("class == cat", "different")],
)
def test_expect_may_read_the_class(expected, verdict):
    layer = "units: 2, inputs: [a, b], weights: [[1, 0], [0, 1]], activation: argmax"
    nodes = f"nodes: {{o: {{{layer}, classes: [cat, dog]}}, y: b > a}}"
    assert check(loads(f"inputs: [a, b]\n{nodes}\nexpect: {{y: {expected}}}")).verdict == verdict
