import random
from fractions import Fraction

import numpy as np
import pytest
from random_circuits import WEIGHT_STYLES

import gatesim
from gatesim.engine.exact import class_of, trace
from gatesim.engine.numeric import columns as numeric
from gatesim.engine.numeric.columns import class_columns, evaluate_columns, high_columns
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron, high_above
from gatesim.model.numbers import exact, format_number

EXACT = ("step", "sign", "relu", "linear")
COLUMNS = (
    lambda rng, n: np.array([rng.randint(-3, 3) for _ in range(n)]),
    lambda rng, n: np.array([rng.randint(-9, 9) / 10 for _ in range(n)]),
    lambda rng, n: np.array([rng.randint(-9, 9) / 10 for _ in range(n)], np.float32),
    lambda rng, n: np.array([rng.random() for _ in range(n)], np.float32),
    lambda rng, n: np.array([rng.choice([0.1 + 0.2, 0.3, rng.random()]) for _ in range(n)]),
    lambda rng, n: np.array([rng.choice([1e300, -1e-320, 5e-324, 0.0, 1.0]) for _ in range(n)]),
    lambda rng, n: np.array([2**62 + rng.randint(-2, 2) for _ in range(n)]),
    lambda rng, n: np.array([Fraction(rng.randint(-5, 5), 3) for _ in range(n)], object),
    lambda rng, n: Fraction(1, 7),
)
EXTREME = lambda rng: rng.randint(-2, 2) * Fraction(10) ** rng.choice([-400, 0, 400])  # noqa: E731


def row_of(columns, row):
    return {name: exact(c[row] if isinstance(c, np.ndarray) else c) for name, c in columns.items()}


def tying_circuit(rng, columns, activations, styles):
    """Most neurons' biases put their sums on 0 for one of the first rows."""
    neurons, names = [], list(columns)

    def build(classes=False):
        builder = Builder()
        for name in columns:
            builder.add_input(name, "real")
        for neuron in neurons:
            builder.add_neuron(neuron)
            builder.add_output(neuron.name)
        if classes:
            draw, sources = rng.choice(styles), rng.sample(names, 2)
            units = [Neuron("", {s: draw(rng) for s in sources}, 0, "softmax") for _ in range(3)]
            builder.add_layer("top", units)
            for unit in range(3):
                builder.add_output(f"top.{unit}")
            if neurons[-1].activation not in ("relu", "linear"):
                builder.name_classes(neurons[-1].name, ["low", "high"])
        return builder.build()

    sources = names[:2]
    for name in (f"n{i}" for i in range(6)):
        sources = rng.choice([sources, rng.sample(names, rng.randint(0, 3))])
        draw = rng.choice(styles)
        weights = {source: draw(rng) for source in sources}
        values = trace(build(), row_of(columns, rng.randrange(3))).values
        finite = all(abs(values[s]) != float("inf") for s in sources)
        tie = sum(w * Fraction(values[s]) for s, w in weights.items()) if finite else 0
        bias = rng.choice([-tie, -tie, draw(rng)])
        neurons.append(Neuron(name, weights, bias, rng.choice(activations), rng.random() < 0.5))
        names.append(name)
    return build(classes=True)


@pytest.mark.parametrize("activations", [EXACT, (*EXACT, "sigmoid", "tanh")])
@pytest.mark.parametrize("seed", range(120))
def test_agrees_with_the_plain_evaluator(seed, activations, monkeypatch):
    monkeypatch.setattr(numeric, "_BLOCK_ROWS", 16)
    rng, rows = random.Random(seed), 24
    kinds = COLUMNS[:3] if seed % 2 else COLUMNS
    styles = WEIGHT_STYLES[:4] if seed % 3 else (*WEIGHT_STYLES, EXTREME)
    columns = {f"x{i}": rng.choice(kinds)(rng, rows) for i in range(3)}
    circuit = tying_circuit(rng, columns, activations, styles)
    traces = [trace(circuit, row_of(columns, row)) for row in range(rows)]
    slack = 1e-4 if any(getattr(c, "dtype", None) == "f4" for c in columns.values()) else 1e-8
    for name in circuit.outputs:
        (found,) = evaluate_columns(circuit, columns, [name], rows)
        expected = [row.values[name] for row in traces]
        (high,) = high_columns(circuit, columns, [name], rows)
        assert high.tolist() == [value > high_above(circuit.kinds[name]) for value in expected]
        if isinstance(expected[0], float):
            assert found.tolist() == pytest.approx(expected, rel=slack, abs=slack), name
        else:
            assert found.tolist() == expected, name
            assert not any(isinstance(value, float) for value in found.tolist())
            (texts,), _ = numeric.spelled_columns(circuit, columns, [name], rows)
            assert list(map(str, texts)) == list(map(format_number, expected))
    for classifier, found in zip(
        circuit.classifiers, class_columns(circuit, columns, rows), strict=True
    ):
        assert found.tolist() == [class_of(circuit, classifier, row) for row in traces]


def test_a_step_on_a_sigmoid_at_one_half_ties():
    circuit = gatesim.loads("""
        inputs: {x: real}
        nodes:
          s: {weights: {x: 3}, threshold: 0.3, activation: sigmoid}
          above: {weights: {s: 1}, threshold: 0.5}
          reaches: {weights: {s: 1}, threshold: 0.5, fire_on_tie: true}
    """)
    found = evaluate_columns(circuit, {"x": np.array([0, 0.1, 0.2])}, ["above", "reaches"], 3)
    assert [column.tolist() for column in found] == [[0, 0, 1], [0, 1, 1]]


def test_a_float_neuron_does_not_lose_a_small_term_between_large_ones():
    circuit = gatesim.loads("""
        inputs: [a, b]
        nodes: {y: {weights: {a: 1e30, b: 1}, threshold: 1e30, activation: tanh}}
    """)
    (found,) = evaluate_columns(circuit, {"a": 1, "b": np.array([0, 1])}, ["y"], 2)
    assert found.tolist() == pytest.approx([0, np.tanh(1)])


def test_no_rows():
    (found,) = evaluate_columns(gatesim.load("relu_xor"), {}, ["y"], 0)
    assert found.shape == (0,)
