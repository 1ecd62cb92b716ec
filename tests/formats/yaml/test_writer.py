import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_circuits import random_circuit

from gatesim import CircuitError, dumps, from_formula, load, loads, save
from gatesim.formats.bundled import bundled_names
from gatesim.model.building.builder import Builder
from gatesim.model.building.editing import with_neurons
from gatesim.model.neuron import ACTIVATIONS, INPUT_KINDS, LAYER_ACTIVATIONS, Neuron
from gatesim.model.numbers import Ratio

TIDY = """\
name: tidy
description: >-
  A description that is too long for one line is folded at its spaces, so that nobody has to scroll
  sideways to read it.
activation: relu
fire_on_tie: true
inputs: {x0..x11: real, a: bit, b: bit}
outputs: {p0..p2: out, carry: add.carry}
buses:
  both: [a, b]
nodes:
  add: {use: half, inputs: [a, b]}
  either: add.sum or add.carry
  third: {weights: {x0: 1/3, either: -2/6}, threshold: 1e30, label: "one: third"}
  total: {inputs: [x0..x11], weights: 0.5, bias: 0, activation: step, fire_on_tie: false}
  h: {units: 2, inputs: [third, total], weights: [[1, 2], [3, 4]], bias: [0, 1]}
  out:
    units: 3
    inputs: [h]
    weights:
      - [1, 0]
      - [0, 1]
      - [-0.25, 0.25]
    bias: [0, 0, 1]
    activation: softmax
    classes: [cat, dog, "sea lion"]
expect:
  carry: both == 3

circuits:
  half:
    inputs: [a, b]
    outputs: [sum, carry]
    nodes:
      sum: a xor b
      carry: a and b
"""


def reloaded(circuit):
    text = dumps(circuit)
    again = loads(text)
    assert again == circuit
    assert dumps(again) == text
    return again


def test_a_tidy_file_is_written_as_it_was():
    assert dumps(loads(TIDY)) == TIDY


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_circuits_load_back_with_their_parts(name, tmp_path):
    circuit = load(name)
    (tmp_path / "full_adder.yaml").write_text("not a circuit")
    save(circuit, tmp_path / "saved.yaml")
    again = load(tmp_path / "saved.yaml")
    assert (again, again.name, again.description) == (circuit, name, circuit.description)
    assert list(again.parts) == list(circuit.parts)


def test_long_lists_are_wrapped():
    circuit = loads("""
        inputs: [x0..x99]
        nodes:
          h: {units: 2, inputs: [x0..x99], weights: random}
          y: {inputs: [x0..x99], weights: random}
    """)
    lengths = [len(line) for line in dumps(reloaded(circuit)).splitlines()]
    assert max(lengths) <= 100
    assert len(lengths) < 50


def test_an_edited_part_is_written_as_neurons():
    circuit = load("adder4")
    edited = with_neurons(circuit, [circuit.neuron("fa1.sum")._replace(bias=7)])
    assert list(reloaded(edited).parts) == ["zero", "fa0", "fa2", "fa3"]


def test_an_unstated_tie_rule_stays_unstated():
    nodes = (
        "{p: {weights: {}, fire_on_tie: on}, q: {weights: {}, fire_on_tie: on}, r: {weights: {}}}"
    )
    ties = [neuron.fire_on_tie for neuron in reloaded(loads(f"nodes: {nodes}")).neurons()]
    assert ties == [True, True, None]


@pytest.mark.parametrize(
    "text",
    [
        "inputs: []\noutputs: []",
        "inputs: [a]\noutputs: {y: a, z: a}",
        "outputs: []\nnodes: {y: 1}",
        "inputs: [a]\nnodes: {w: {use: wire, inputs: a}, y: not w}\n"
        "circuits: {wire: {inputs: [p], outputs: {q: p}}}",
        "inputs: [a]\noutputs: [g]\nbuses: {b: [g.y]}\nnodes: {g: {use: not, inputs: a}}",
        "inputs: [a]\nbuses: {h: [h]}\nnodes: {h: {units: 2, inputs: a, weights: 1}}",
        "inputs: [a]\noutputs: {'`h`': h.0}\nnodes: {h: {units: 2, inputs: a, weights: 1}}",
        "activation: sign\ninputs: {a: bit}\nnodes: {y: not a, r: {weights: {}, activation: relu}}",
        "inputs: [a]\nnodes: {y: not a, s: {weights: {a: 1}, activation: sign}}",
        "inputs: [a]\nnodes: {y.1: a, y: not not a}",
    ],
)
def test_corners(text):
    reloaded(loads(text))


def test_a_formula_from_the_command_line_saves():
    assert reloaded(from_formula("!`a: b` & `#`")).inputs == ("a: b", "#")


@pytest.mark.parametrize("seed", range(20))
def test_random_circuits_load_back(seed):
    reloaded(random_circuit(random.Random(seed), inputs=12, fan_in=12))


ODD = [
    *("a:b", "\\", "<x>", 'a"b', "a|b", "=1+1", "</script>", "<<", "a1..a3", "`a`", "``", "`", "~"),
    *("null", "010", "- a", "? a", "a #b", " a", "a ", "*a", "!a", "---", "random", "é" * 2000),
    *("\ufeff", "\xa0", "𝑥", "h", "h.0x"),
]
TEXTS = st.text(st.characters(exclude_categories=["Cs"]), max_size=8) | st.sampled_from(ODD)
NAMES = st.sampled_from(ODD) | st.text("ax019.`[ ", min_size=1, max_size=4)
RUNS = st.builds(
    lambda prefix, suffix, start, width: [
        f"{prefix}{n:0{width}}{suffix}" for n in range(start, 12)
    ],
    NAMES | st.just(""),
    NAMES | st.just(""),
    st.integers(0, 11),
    st.integers(1, 2),
)
NUMBERS = st.one_of(
    st.integers(-(10**30), 10**30),
    st.fractions(max_denominator=10**20),
    st.floats(allow_nan=False, allow_infinity=False).map(lambda x: Fraction(repr(x))),
    st.builds(Ratio, st.integers(-9, 9), st.integers(1, 9)),
)


@st.composite
def odd_circuits(draw):
    builder = Builder("odd", draw(TEXTS))
    names = list(dict.fromkeys([*draw(RUNS), *draw(st.lists(NAMES, min_size=2, max_size=8))]))
    cut, kind = draw(st.integers(1, len(names))), draw(st.sampled_from(INPUT_KINDS))
    for name in names[:cut]:
        builder.add_input(name, kind)
    for index, name in enumerate(names[cut:][:4], cut):
        weights = dict.fromkeys(names[draw(st.integers(0, index)) : index], draw(NUMBERS))
        tie, label = draw(st.sampled_from([None, False, True])), draw(TEXTS) or None
        activation = draw(st.sampled_from([a for a in ACTIVATIONS if a not in LAYER_ACTIVATIONS]))
        builder.add_neuron(
            Neuron(name, weights, draw(NUMBERS), activation, tie, draw(st.booleans()), label)
        )
        if draw(st.booleans()):
            builder.name_classes(name, draw(st.lists(TEXTS, min_size=2, max_size=2, unique=True)))
    for name in (name for name in reversed(draw(RUNS)) if name not in builder):
        builder.add_output(name, names[len(name) % cut])
    return builder.build()


@settings(max_examples=150)
@given(odd_circuits())
def test_odd_names_and_numbers_load_back(circuit):
    again = loads(dumps(circuit))
    assert again == circuit
    assert again.description == circuit.description.strip()


def with_bias(bias):
    builder = Builder()
    builder.add_neuron(Neuron("y", {}, bias))
    return builder.build()


@pytest.mark.parametrize("bias", [10**400, Fraction(1, 2**1000), Fraction(1, 10**400)])
def test_numbers_at_the_limits_load_back(bias):
    reloaded(with_bias(bias))


@pytest.mark.parametrize("bias", [3**1000, 7**10_000, Fraction(1, 10**900)], ids="abc")
def test_a_number_past_the_limits_is_refused_and_nothing_is_written(bias, tmp_path):
    with pytest.raises(CircuitError, match="cannot be saved: a file holds at most 400 digits"):
        save(with_bias(bias), tmp_path / "c.yaml")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("exponent", [-400, -399, 0, 5, 400])
@pytest.mark.parametrize(
    "digits", ["-0.1", "120", "7" * 400, "." + "7" * 400, "-." + "0" * 399 + "7"], ids=len
)
def test_any_number_that_is_read_can_be_saved(digits, exponent):
    circuit = loads(f"inputs: [a]\nnodes: {{y: {{weights: {{a: {digits}e{exponent}}}}}}}")
    assert loads(dumps(circuit)) == circuit
