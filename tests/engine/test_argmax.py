import random
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from random_circuits import WEIGHT_STYLES, plain_bits, plain_rows

import gatesim
from gatesim.engine.boolean import lowering
from gatesim.engine.numeric.columns import class_columns, evaluate_columns
from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron
from gatesim.tables.writers import TEXT_FORMATS, format_rows

VOTE = """
inputs: [a, b]
nodes:
  y:
    units: 3
    inputs: [a, b]
    weights: [[0, 0], [2, -1], [-1, 2]]
    bias: [1, 0, 0]
    activation: argmax
    classes: [even, left, right]
"""


def classifier(seed, hidden="sign", kinds=("bit", "bipolar")):
    """A hidden layer, an argmax layer with many ties, and a neuron that reads it."""
    rng, builder = random.Random(seed), Builder()
    draw = WEIGHT_STYLES[seed % len(WEIGHT_STYLES)]
    inputs = [f"x{i}" for i in range(5)]
    for name in inputs:
        builder.add_input(name, rng.choice(kinds))

    def layer(name, sources, count, activation):
        units = [Neuron("", {s: draw(rng) for s in sources}, 0, activation) for _ in range(count)]
        units = [rng.choice(units)._replace(bias=rng.choice([0, draw(rng)])) for _ in units]
        builder.add_layer(name, units)
        return [f"{name}.{i}" for i in range(count)]

    top = layer("y", layer("h", inputs, 3, hidden) + inputs[:3], rng.randint(1, 6), "argmax")
    builder.add_neuron(Neuron("z", {top[-1]: 1, "x0": 1}, Fraction(-3, 2)))
    for name in (*top, "z"):
        builder.add_output(name)
    return builder.build()


def test_the_first_of_the_largest_sums_wins():
    table = gatesim.truth_table(gatesim.loads(VOTE))
    assert table.columns == ("a", "b", "y.0", "y.1", "y.2", "class")
    assert [row[2:] for row in table] == [
        (1, 0, 0, "even"),
        (0, 0, 1, "right"),
        (0, 1, 0, "left"),
        (1, 0, 0, "even"),
    ]


@pytest.mark.parametrize("most_duelling", [0, 16])
@pytest.mark.parametrize("seed", range(36))
def test_both_lowerings_equal_the_plain_evaluator(seed, most_duelling, monkeypatch):
    monkeypatch.setattr(lowering, "_MOST_DUELLING", most_duelling)
    circuit = classifier(seed)
    columns = truth_integers(lowering.lower(circuit))
    assert [f"{bits:032b}"[::-1] for bits in columns] == plain_bits(circuit)


@pytest.mark.parametrize("most_duelling", [0, 16])
@pytest.mark.parametrize("seed", range(6))
def test_fixed_real_inputs_are_folded_in(seed, most_duelling, monkeypatch):
    monkeypatch.setattr(lowering, "_MOST_DUELLING", most_duelling)
    circuit = classifier(seed, kinds=["real"])
    fixed = dict(zip(circuit.inputs, [Fraction(1, 3), Fraction(-2, 7), 1, 0, 2], strict=True))
    expected = list(gatesim.evaluate(circuit, fixed).values())
    assert truth_integers(lowering.lower(circuit, fixed=fixed)) == expected


@pytest.mark.parametrize("hidden", ["sign", "relu", "tanh"])
@pytest.mark.parametrize("seed", range(18))
def test_matrices_equal_the_plain_evaluator(seed, hidden):
    circuit = classifier(seed, hidden, ["real"])
    rows = np.random.default_rng(seed).choice([0, 1, 0.1, 0.1 + 0.2], (40, 5))
    columns = dict(zip(circuit.inputs, rows.T, strict=True))
    expected = [list(gatesim.evaluate(circuit, row).values()) for row in rows.tolist()]
    assert np.array(evaluate_columns(circuit, columns, circuit.outputs, 40)).T.tolist() == expected
    assert class_columns(circuit, columns, 40)[0].tolist() == [str(r.index(1)) for r in expected]


@pytest.mark.parametrize("suffix", [".yaml", ".aig", ".blif", ".th"])
@pytest.mark.parametrize("seed", range(4))
def test_a_classifier_is_saved_and_exported(seed, suffix, tmp_path):
    circuit = classifier(seed, "step", ["bit"])
    gatesim.save(circuit, tmp_path / f"saved{suffix}")
    assert plain_rows(gatesim.load(tmp_path / f"saved{suffix}")) == plain_rows(circuit)


@pytest.mark.parametrize("outputs", ["", "outputs: [y.2]"])
@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_the_class_is_written_in_every_format(command, format, outputs):
    Path("vote.yaml").write_text(VOTE.replace("left", '"é,f&t"') + outputs, "utf-8")
    Path("rows.csv").write_text("a,b\n0,0\n0,1\n1,0\n1,1\n")
    circuit = gatesim.load("vote.yaml")
    classes = ["even", "right", "é,f&t", "even"]
    rows = [(*row, name) for row, name in zip(plain_rows(circuit), classes, strict=True)]
    expected = b"".join(format_rows(format, circuit.inputs, [*circuit.outputs, "class"], rows))
    for words in (["table", "vote.yaml"], ["run", "vote.yaml", "--data", "rows.csv"]):
        assert command(*words, "--format", format).stdout == expected.decode()


def test_an_explanation_names_the_winner():
    steps = gatesim.explain(gatesim.loads(VOTE), [1, 1]).steps
    assert steps["y.0"].reason() == "no sum in y is larger than 1, so it wins: y.0 = 1"
    assert steps["y.1"].reason() == "y.0 has the same sum and comes first, so it loses: y.1 = 0"
    steps = gatesim.explain(gatesim.loads(VOTE), [0, 1]).steps
    assert steps["y.0"].reason() == "y.2 has a larger sum, so it loses: y.0 = 0"


def test_one_unit_needs_its_whole_layer():
    circuit = gatesim.loads(VOTE + "outputs: [y.2]")
    assert gatesim.truth_table(circuit).counts() == {"y.2": 1}
    assert gatesim.predict(circuit, list(product((0, 1), repeat=2))).tolist() == [
        [0],
        [1],
        [0],
        [0],
    ]


def test_a_unit_is_not_taken_for_a_threshold_neuron():
    circuit = gatesim.loads(VOTE)
    assert "constant" not in str(gatesim.analyze(circuit))
    assert plain_bits(gatesim.synthesize(circuit).circuit) == ["1001", "0010", "0100"]


def test_it_is_for_layers_and_not_for_training():
    with pytest.raises(gatesim.CircuitError, match="argmax is for layers only"):
        gatesim.loads("inputs: [a]\nnodes: {y: {weights: {a: 1}, activation: argmax}}")
    with pytest.raises(gatesim.CircuitError, match="cannot train the argmax layer `y`"):
        gatesim.train("xor", circuit=gatesim.loads(VOTE))
