import random
from fractions import Fraction

import numpy as np
import pytest
from random_circuits import plain_rows, random_circuit

import gatesim
from gatesim import CircuitError, predict
from gatesim.engine.boolean.lowering import lower
from gatesim.engine.runners import planning

TENTHS = "inputs: {a: real, b: real}\nnodes: {y: {weights: {a: 1, b: 1}, threshold: 0.3%s}}"
ROWS = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("seed", range(30))
def test_two_valued_circuits_agree_with_the_plain_evaluator(seed):
    circuit = random_circuit(random.Random(seed), bipolar=seed % 2)
    table = np.array(plain_rows(circuit))
    for dtype in (np.int8, np.int64, np.float32, object):
        found = predict(circuit, table[:, :5].astype(dtype))
        assert found.dtype == np.int8
        assert found.tolist() == table[:, 5:].tolist()
    assert predict(circuit, table[:, :5] > 0).tolist() == table[:, 5:].tolist()


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64, str])
def test_a_float_means_its_shortest_spelling(dtype):
    rows = np.array([[0.1, 0.2], [0.1, 0.21], [0.7, -0.4], [0.1, 0.19]]).astype(dtype)
    assert predict(gatesim.loads(TENTHS % ""), rows).ravel().tolist() == [0, 1, 0, 0]
    on_ties = gatesim.loads(TENTHS % ", fire_on_tie: true")
    assert predict(on_ties, rows).ravel().tolist() == [1, 1, 1, 0]


def test_a_last_digit_decides():
    rows = [[0.1 + 0.2, 0], [0.3, 0], [0.3, 5e-324], [1e308, 1e308], [10**17 + 1, -1e17]]
    assert predict(gatesim.loads(TENTHS % ""), rows).ravel().tolist() == [1, 0, 1, 1, 1]


def test_many_rows_on_the_boundary():
    a = np.random.default_rng(0).integers(-999, 999, 400_000)
    rows = np.column_stack([a / 100, (30 - a + np.arange(len(a)) % 2) / 100])
    assert (predict(gatesim.loads(TENTHS % ""), rows).ravel() == np.arange(len(a)) % 2).all()


def test_result_types():
    linear = gatesim.loads(TENTHS % ", activation: linear")
    assert predict(linear, [[0.1, 0.2], [0.4, 0.2]]).tolist() == [[0.0], [0.3]]
    assert predict(linear, [[Fraction(1, 3), 0]]).tolist() == [[Fraction(1, 30)]]
    assert predict(gatesim.load("relu_xor"), ROWS).ravel().tolist() == [0, 1, 1, 0]
    smooth = predict(gatesim.load("sigmoid_xnor"), ROWS).ravel()
    assert smooth == pytest.approx([0.99995, 0.00005, 0.00005, 0.99995], abs=1e-5)


@pytest.mark.parametrize("name", ["xor", "sigmoid_xnor"])
def test_no_rows(name):
    assert predict(gatesim.load(name), []).shape == (0, 1)


def test_a_data_frame_is_read_by_name():
    class Frame(dict):
        columns = property(list)

        def __getitem__(self, names):
            return np.column_stack([self.get(name) for name in names])

    circuit = gatesim.from_formula("a and not b")
    assert predict(circuit, Frame(b=[0, 1], extra=[7, 7], a=[1, 0])).tolist() == [[1], [0]]
    with pytest.raises(CircuitError, match="the data frame has no column `a`"):
        predict(circuit, Frame(b=[0], c=[0]))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([0, 1], r"xor takes rows of 2 inputs, not an array of shape \(2,\)"),
        ([[0, 1, 1]], r"not an array of shape \(1, 3\)"),
        ([[0, 1], [1]], "the rows differ in length"),
        (np.array([[0, 1], [1, 2]], np.uint8), "row 1, column 1: input `x1` is 0 or 1, not 2"),
        (np.array([[-1, 1]], np.int8), "row 0, column 0: input `x0` is 0 or 1, not -1"),
        ([[0, 256]], "is 0 or 1, not 256"),
        ([[0, 0.5]], "is 0 or 1, not 0.5"),
        ([[0, None]], "row 0, column 1: None is not a number"),
        ([["0", "one"]], "`one` is not a number"),
        ([[0, 1j]], "is not a number"),
    ],
)
def test_bad_rows(rows, message):
    with pytest.raises(CircuitError, match=message):
        predict(gatesim.load("xor"), rows)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_real_input_is_finite(value):
    with pytest.raises(CircuitError, match=f"row 1, column 0: `{value}` is not a number"):
        predict(gatesim.loads(TENTHS % ""), [[0, 0], [value, 0]])


def test_a_wide_network_is_lowered_only_once_enough_rows_have_come(monkeypatch):
    rng = np.random.default_rng(0)
    weights, rows = rng.choice([-1, 1], (60, 400)), rng.integers(2, size=(50, 400))
    layer = f"{{units: 60, inputs: [x1..x400], weights: {weights.tolist()}, fire_on_tie: false}}"
    circuit, lowered = gatesim.loads(f"inputs: [x1..x400]\nnodes: {{y: {layer}}}"), []
    monkeypatch.setattr("gatesim.engine.predict.lower", lambda c: lowered.append(c) or lower(c))
    monkeypatch.setattr(planning, "_MATRIX_EDGE_ROW", 2e-8)  # So that some hundred rows are enough.
    for call in range(10):
        assert (gatesim.predict(circuit, rows) == (rows @ weights.T > 0)).all()
        assert call or not lowered
    assert len(lowered) == 1


def test_weights_with_a_huge_common_denominator_are_not_lowered_for_a_few_rows():
    weights = ", ".join(f"1/{k}" for k in range(1, 501))
    node = f"{{inputs: [x1..x500], weights: [{weights}], threshold: 1/499}}"
    circuit = gatesim.loads(f"inputs: [x1..x500]\nnodes: {{y: {node}}}")
    assert not planning.repays_lowering(circuit, ["y"], 100)
    assert [row[-1] for row in gatesim.truth_table(circuit, rows=range(5))] == [0, 0, 0, 1, 1]
