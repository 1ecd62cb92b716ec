import random
from fractions import Fraction

import numpy as np
import pytest
from random_circuits import plain_bits

import gatesim
from gatesim.training import learner

TEXTBOOK = """
inputs: [x0, x1]
nodes:
  y: {weights: {x0: 0.3, x1: -0.1}, threshold: 0.2, fire_on_tie: true}
expect:
  y: x0 or x1
"""


def line_points(seed, count=500):
    points = np.random.default_rng(seed).uniform(0, 400, (count, 2))
    return points, (points[:, 1] > 1.2 * points[:, 0] + 50).astype(int)


def test_the_textbook_exercise_is_exact():
    circuit = gatesim.loads(TEXTBOOK)
    training = gatesim.train("and", circuit=circuit, rate=0.1, fixed_bias=True, steps=True)
    (run,) = training.runs
    ends = [tuple(10 * w for w in step.weights) for step in run.steps if step.row == 4]
    assert ends == [(3, 0, -2), (2, 0, -2), (2, 1, -2), (1, 1, -2), (1, 1, -2)]
    assert [epoch.updates > 0 for epoch in run.epochs] == [True] * 4 + [False]
    assert "{weights: {x0: 0.1, x1: 0.1}, threshold: 0.2" in gatesim.dumps(training.circuit)
    assert training.circuit.expect == {"y": "x0 or x1"}


def test_updates_and_wrong_rows_are_reported_apart():
    training = gatesim.train("and", start="zeros", rate=1, epochs=1)
    assert "the last made 1 update and left 3 rows wrong" in str(training)
    assert "Better weights were seen at the start, with 1 row wrong." in str(training)
    assert "The rows are separable, so the rule only needs more --epochs." in str(training)
    assert training.accuracy == 0.25


@pytest.mark.parametrize("seed", range(30))
def test_steps_match_the_rule_worked_in_fractions(seed):
    rng = random.Random(seed)
    low, rate = rng.choice([0, -1]), Fraction(1, rng.choice([1, 3, 10]))
    rows = [[Fraction(rng.randint(-4, 4), rng.choice([1, 3, 10])) for _ in "abc"] for _ in range(6)]
    targets = [1, low, *(rng.choice([low, 1]) for _ in range(4))]
    training = gatesim.train(rows, targets, start="zeros", rate=rate, epochs=5, steps=True)
    weights, expected = [0] * 4, []
    for row, target in list(zip(rows, targets, strict=True)) * training.epochs:
        total = sum(w * x for w, x in zip(weights, [*row, 1], strict=True))
        output = 1 if total > 0 else low
        weights = [
            w + rate * (target - output) * x for w, x in zip(weights, [*row, 1], strict=True)
        ]
        expected.append((total, output, tuple(weights)))
    assert [step[-3:] for step in training.runs[0].steps] == expected


@pytest.mark.parametrize("low", [0, -1])
@pytest.mark.parametrize(
    ("rows", "highs"), [([[0], [1]], "10"), ([[0, 0], [0, 1], [1, 0], [1, 1]], "1110")]
)
def test_not_and_nand_are_learnt(rows, highs, low):
    for seed in range(10):
        circuit = gatesim.train(rows, [1 if h == "1" else low for h in highs], seed=seed).circuit
        assert plain_bits(circuit) == [highs]
        assert circuit.levels("y") == (low, 1)


def test_xor_names_the_rows_that_conflict():
    training = gatesim.train("xor")
    assert training.accuracy == 0.75
    assert str(training).endswith(
        "No line separates the rows, so no single neuron can fit them. These conflict:\n"
        "  high x0=0 x1=1  (row 2)\n"
        "  high x0=1 x1=0  (row 3)\n"
        "  low  x0=0 x1=0  (row 1)\n"
        "  low  x0=1 x1=1  (row 4)\n"
        "A mix of the high rows equals a mix of the low ones. Try a hidden layer: --hidden 4."
    )


def test_no_hidden_layer_is_suggested_for_rows_that_contradict():
    report = str(gatesim.train([[1.5], [1.5], [3]], [0, 1, 1]))
    assert report.endswith("They have the same inputs, so no circuit on these inputs can fit both.")


def test_wide_noisy_data_get_a_conflict_that_holds():
    rng = np.random.default_rng(0)
    rows, high = rng.normal(size=(400, 12)), rng.random(400) < 0.5
    chosen = gatesim.train(rows, high, epochs=1).runs[0].conflict
    signed = np.column_stack([rows, np.ones(400)])[chosen] * np.where(high[chosen], 1, -1)[:, None]
    mix = np.linalg.svd(signed.T).Vh[-1]
    assert np.allclose(mix @ signed, 0)
    assert len(set(np.sign(mix))) == 1


def test_a_conflict_too_long_to_read_is_not_taken_for_separable_rows():
    rng = np.random.default_rng(0)
    training = gatesim.train(rng.normal(size=(400, 80)), rng.random(400) < 0.5)
    assert "Found no plane that separates the rows." in str(training)
    assert (training.runs[0].conflict, training.epochs) == ([], 160)


def test_a_fixed_bias_is_not_blamed_on_the_epochs():
    def report(table, **options):
        return str(gatesim.train(table, fixed_bias=True, epochs=1, **options))

    assert "separable, but perhaps not with a bias of 0" in report("nand", start="zeros")
    assert "not with a bias of this sign" in report("nand", circuit=gatesim.loads(TEXTBOOK))
    assert "only needs more --epochs" in report("and", circuit=gatesim.loads(TEXTBOOK))


@pytest.mark.parametrize("seed", range(20))
def test_the_line_is_learnt_from_raw_points(seed):
    points, above = line_points(seed)
    training = gatesim.train(points, above, seed=seed)
    assert (gatesim.predict(training.circuit, points)[:, 0] == above).all()
    assert training.accuracy == 1
    assert training.circuit.neuron("y").weights == pytest.approx({"x0": -1.2, "x1": 1}, rel=0.1)


@pytest.mark.parametrize("count", [30, 500])
def test_offsets_tiny_units_and_constant_columns_do_no_harm(count):
    points, above = line_points(1, count)
    rows = np.column_stack([points[:, 0] + 1e9, points[:, 1] * 1e-9, np.full(count, 2024)])
    assert gatesim.train(rows, above).accuracy == 1


def test_training_goes_on_from_a_circuits_weights():
    points, above = line_points(2)
    text = "inputs: {x0..x1: real}\nnodes: {y: {weights: {x0: -1.2, x1: 1}, bias: %s}}"
    right, wrong = gatesim.loads(text % -50), gatesim.loads(text % 5000)
    assert gatesim.train(points, above, circuit=right).circuit == right
    assert gatesim.train(points, above, circuit=wrong).accuracy == 1


def test_the_random_start_is_that_of_a_circuit_file():
    text = (
        "seed: 7\ninputs: [x0, x1]\nnodes: {y: {inputs: [x0, x1], weights: random, bias: random}}"
    )
    assert gatesim.train("and", seed=7, epochs=0).circuit == gatesim.loads(text)


def test_compiling_changes_nothing(monkeypatch):
    points, above = line_points(3)
    plain = gatesim.train(points, above, epochs=20, shuffle=True)
    monkeypatch.setattr(learner, "_CELLS_WORTH_COMPILING", 5000)
    compiled = gatesim.train(points, above, epochs=20, shuffle=True)
    assert compiled.runs[0].epochs == plain.runs[0].epochs
    assert compiled.circuit == plain.circuit


def test_ties_are_exact_on_a_large_table():
    table = gatesim.from_formula("majority(a, b, c, d, e, f, g, h, i)")
    for rate in (0.1, Fraction(1, 3)):
        training = gatesim.train(table, start="zeros", rate=rate)
        assert plain_bits(training.circuit) == plain_bits(table)
        assert training.runs[0].epochs == gatesim.train(table, start="zeros", rate=1).runs[0].epochs


def test_the_best_weights_are_kept_and_measured_truly():
    points, above = line_points(4)
    above[:40] ^= 1
    training = gatesim.train(points, above)
    wrong = np.count_nonzero(gatesim.predict(training.circuit, points)[:, 0] != above)
    assert wrong == 500 - training.score.right == min(e.wrong for e in training.runs[0].epochs)
    assert training.epochs == 100


def test_each_output_of_a_table_gets_a_neuron():
    assert plain_bits(gatesim.train("decoder").circuit) == plain_bits(gatesim.load("decoder"))
    training = gatesim.train("half_adder", steps=True)
    assert [bool(run.conflict) for run in training.runs] == [True, False]
    assert training.steps("csv").startswith("neuron,epoch,row,a,b,target,sum,output,error,")


def test_overflow_is_an_error():
    points, above = line_points(5)
    with pytest.raises(gatesim.CircuitError, match="training diverged: a weight overflowed"):
        gatesim.train(points, above, rate=1e307, scale=False)
