import csv
import io
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import gatesim

POINTS = "u,v,y\n2,3,1\n4,1,0\n1,5,1\n5,2,0\n"
NETWORK = """
activation: sigmoid
inputs: {i1: real, i2: real}
nodes:
  h1: {weights: {i1: 0.15, i2: 0.20}, bias: 0.35}
  h2: {weights: {i1: 0.25, i2: 0.30}, bias: 0.35}
  o1: {weights: {h1: 0.40, h2: 0.45}, bias: 0.60}
  o2: {weights: {h1: 0.50, h2: 0.55}, bias: 0.60}
"""
LINEAR = "inputs: {x: real}\nnodes: {y: {weights: {x: 0.1}, bias: 0, activation: linear}}"
SGD = ["--optimizer", "sgd", "--rate", 0.5, "--epochs", 1]


def numbers(circuit, name="y"):
    neuron = circuit.neuron(name)
    return [*neuron.weights.values(), neuron.bias]


def lines(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("steps", [[], ["--steps"]])
def test_the_rule_takes_the_numbers_as_given(command, steps):
    Path("points.csv").write_text(POINTS)
    options = ["--start", "zeros", "--rate", 1, "--epochs", 1, *steps]
    result = command("train", "points.csv", *options, "-o", "out.yaml")
    assert numbers(gatesim.load("out.yaml")) == [-2, 2, 0]
    assert "Scaling" not in result.output


def test_the_circuit_is_where_the_steps_end(command):
    options = ["--start", "zeros", "--rate", 1, "--epochs", 2, "--steps"]
    result = command("train", "and", *options, "-o", "out.yaml")
    assert result.stdout.split()[-3:] == ["2", "1", "0"]
    assert "Weights:  x0 2, x1 1, bias 0\n" in result.stderr
    assert numbers(gatesim.load("out.yaml")) == [2, 1, 0]


def test_the_rule_is_exact_on_many_decimal_rows():
    rng = np.random.default_rng(0)
    tenths, high = rng.integers(-9, 10, (2000, 2)), rng.integers(2, size=2000)
    weights = [0, 0, 0]
    for cells, target in zip(tenths.tolist(), high.tolist(), strict=True):
        row = [*(Fraction(cell, 10) for cell in cells), 1]
        error = target - (sum(w * x for w, x in zip(weights, row, strict=True)) > 0)
        weights = [w + Fraction(3, 10) * error * x for w, x in zip(weights, row, strict=True)]
    training = gatesim.train(tenths / 10, high, start="zeros", rate=0.3, epochs=1)
    assert numbers(training.circuit) == weights


@pytest.mark.parametrize("steps", [[], ["--steps"]])
def test_back_propagation_takes_the_numbers_as_given(command, steps):
    Path("net.yaml").write_text(NETWORK)
    Path("row.csv").write_text("i1,i2,o1,o2\n.05,.10,.01,.99\n")
    targets = ["--target", "o1", "--target", "o2"]
    command("train", "row.csv", "--circuit", "net.yaml", *targets, *SGD, *steps, "-o", "out.yaml")
    first = gatesim.load("out.yaml").neuron("h1").weights["i1"]
    assert float(first) == pytest.approx(0.149780716, abs=5e-10)


def test_steps_show_back_propagation():
    options = {"optimizer": "sgd", "rate": 0.5, "steps": True}
    circuit = gatesim.loads(NETWORK)
    training = gatesim.train([[0.05, 0.1]], [[0.01, 0.99]], circuit=circuit, **options)
    table = {(line["neuron"], line["source"]): line for line in lines(training.steps("csv"))}
    h1, h2 = (1 / (1 + math.exp(-total)) for total in (0.3775, 0.3925))
    total = 0.4 * h1 + 0.45 * h2 + 0.6
    output = 1 / (1 + math.exp(-total))
    delta = (output - 0.01) * output * (1 - output)
    shown = [float(cell) for cell in list(table["o1", "h1"].values()) if cell not in ("o1", "h1")]
    worked = [total, output, 0.01, delta, h1, 0.4, delta * h1, 0.4 - 0.5 * delta * h1]
    assert shown == pytest.approx([1, 1, *worked])
    assert table["h1", "i1"]["target"] == ""
    for name in circuit.neuron_names:
        last = [float(line["new_weight"]) for key, line in table.items() if key[0] == name]
        assert [*map(float, numbers(training.circuit, name))] == pytest.approx(last, rel=1e-14)


def test_a_batch_moves_by_its_mean_gradient():
    options = {"circuit": gatesim.loads(LINEAR), "optimizer": "sgd", "rate": 0.1, "steps": True}
    training = gatesim.train([[1], [3]], [0.5, 2.3], **options)
    table = [line for line in lines(training.steps("csv")) if line["source"] == "x"]
    assert [line["row"] for line in table] == ["1", "2", "mean"]
    assert [float(line["gradient"]) for line in table] == pytest.approx([-0.4, -6, -3.2])
    assert [line["new_weight"] for line in table[:2]] == ["", ""]
    assert numbers(training.circuit) == [Fraction("0.42"), Fraction("0.12")]


def test_rows_go_in_file_order_unless_shuffled():
    rows, targets = [[1], [3], [2], [4]], [0.5, 2.3, 1.1, 0.7]
    weight, bias = 0.1, 0
    for (x,), target in zip(rows, targets, strict=True):
        error = weight * x + bias - target
        weight, bias = weight - 0.1 * error * x, bias - 0.1 * error
    options = {"circuit": gatesim.loads(LINEAR), "optimizer": "sgd", "rate": 0.1, "batch": 1}
    for shuffle in (None, True):
        circuit = gatesim.train(rows, targets, epochs=1, shuffle=shuffle, **options).circuit
        assert (numbers(circuit) == pytest.approx([weight, bias])) == (not shuffle)


@pytest.mark.parametrize(
    ("targets", "options", "scaled"),
    [
        ([0, 0, 1], {}, "inputs"),
        ([0, 0, 1], {"start": "zeros"}, "inputs"),
        ([0, 0, 1], {"hidden": 2, "rate": 0.1}, "inputs"),
        ([10.5, 20, 99], {}, "inputs and targets"),
        ([0, 0, 1], {"scale": False}, None),
    ],
)
def test_the_report_says_when_data_were_scaled(targets, options, scaled):
    report = str(gatesim.train([[1.5], [20], [90]], targets, epochs=5, **options))
    assert f"Scaling:  {scaled} standardised" in report if scaled else "Scaling" not in report


def test_a_run_no_better_than_chance_says_what_to_try():
    report = str(gatesim.train("xor", activation="sigmoid", start="zeros"))
    assert report.endswith(
        "On the training data, `y` does no better than chance: always answering `0`.\n"
        "Try a hidden layer: --hidden 8."
    )
    assert "chance" not in str(gatesim.train("xor", hidden=4))
    parabola = np.linspace(-3, 3, 20)
    assert "always answering the mean" in str(gatesim.train(parabola[:, None], parabola**2))
    report = str(gatesim.train([[1.5], [9]], [0, 1], test=([[1.5], [9]], [1, 0])))
    assert "On the test data, `y` does no better than chance" in report


def test_steps_show_in_a_notebook():
    training = gatesim.train(gatesim.from_formula("`<b>`"), start="zeros", rate=1, steps=True)
    html = training.steps()._repr_html_()
    assert html.startswith("<table><tr><th>epoch</th><th>row</th><th>&lt;b&gt;</th>")
    assert html.count("<tr>") == 1 + 2 * training.epochs
    assert training.steps("latex")._repr_html_() is None
    long = gatesim.train("xor", epochs=200, steps=True).steps()
    assert long._repr_html_().endswith("</table>... 800 lines in all")
