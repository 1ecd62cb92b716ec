import math

import numpy as np
import pytest
from random_circuits import plain_rows
from sklearn.datasets import load_digits
from sklearn.metrics import confusion_matrix, log_loss

import gatesim

SIGMOID = """
inputs: {x0..x1: real}
nodes:
  y: {inputs: [x0, x1], weights: random, bias: random, activation: sigmoid}
"""
NETWORK = """
activation: sigmoid
inputs: {x0..x1: real}
nodes:
  h: {units: 3, inputs: [x0, x1], weights: random, bias: random}
  y: {inputs: [h, x0], weights: random, bias: random}
"""


def sigmoid(total):
    return 1 / (1 + math.exp(-total))


@pytest.mark.parametrize("seed", range(5))
def test_three_rows_and_one_sigmoid_neuron(seed):
    rows, circuit = [[1, 1], [1, 2], [3, 1]], gatesim.loads(f"seed: {seed}{SIGMOID}")
    options = {"loss": "squared", "optimizer": "adam", "rate": 0.1, "batch": 2, "epochs": 100}
    training = gatesim.train(rows, [1, 1, 0], circuit=circuit, seed=seed, **options)
    assert (gatesim.predict(training.circuit, rows)[:, 0] > 0.5).tolist() == [True, True, False]
    assert training.epochs == 100


def test_one_step_of_sgd_is_the_step_worked_by_hand():
    circuit = gatesim.loads(SIGMOID.replace("random, bias: random", "[0.2, -0.4], bias: 0.1"))
    options = {"optimizer": "sgd", "loss": "squared", "rate": 0.5, "epochs": 1, "scale": False}
    neuron = gatesim.train([[3, 2]], [1], circuit=circuit, **options).circuit.neuron("y")
    output = sigmoid(0.2 * 3 - 0.4 * 2 + 0.1)
    step = 0.5 * (1 - output) * output * (1 - output)
    expected = [0.2 + 3 * step, -0.4 + 2 * step, 0.1 + step]
    assert [*map(float, [*neuron.weights.values(), neuron.bias])] == pytest.approx(expected, 1e-8)


def test_adams_first_step_is_the_rate():
    circuit = gatesim.loads(SIGMOID.replace("random, bias: random", "[0, 0], bias: 1/3"))
    training = gatesim.train([[3, -2]], [1], circuit=circuit, rate=0.25, epochs=1, fixed_bias=True)
    assert training.circuit.neuron("y").weights == pytest.approx({"x0": 0.25, "x1": -0.25})
    assert training.circuit.neuron("y").bias * 3 == 1


def test_a_hidden_layer_learns_xor():
    circuits = [gatesim.train("xor", hidden=4, seed=seed).circuit for seed in range(20)]
    tables = [[round(row[-1]) for row in plain_rows(circuit)] for circuit in circuits]
    assert tables.count([0, 1, 1, 0]) >= 19


@pytest.mark.parametrize(("hidden", "least"), [(None, 0.96), (32, 0.965)])
@pytest.mark.parametrize("seed", range(3))
def test_digits(hidden, least, seed):
    rows, digits = load_digits(return_X_y=True)
    held = np.arange(len(rows)) % 5 == 4
    test = rows[held], digits[held]
    training = gatesim.train(rows[~held], digits[~held], test=test, hidden=hidden, seed=seed)
    outputs = gatesim.predict(gatesim.loads(gatesim.dumps(training.circuit)), rows[held])
    given = outputs.argmax(axis=1)
    assert training.test.accuracy == np.mean(given == digits[held]) >= least
    assert training.test.loss == pytest.approx(log_loss(digits[held], outputs))
    assert (training.test.confusions["y"].counts == confusion_matrix(digits[held], given)).all()


def test_nine_separable_classes_of_twenty_inputs():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(3000, 20))
    scores = rows @ rng.normal(size=(20, 9))
    clear = np.diff(np.sort(scores)[:, -2:])[:, 0] > 1
    training = gatesim.train(rows[clear], scores[clear].argmax(axis=1))
    assert len(training.circuit.layers["y"]) == 9
    assert training.accuracy == 1


def test_real_targets_get_a_linear_neuron_in_their_own_units():
    rows = np.random.default_rng(0).uniform(0, 100, (60, 2)).round(1)
    training = gatesim.train(rows, (rows @ [2000, -300] + 50_000).round(1))
    assert training.circuit.neuron("y")[1:4] == ({"x0": 2000, "x1": -300}, 50_000, "linear")
    assert training.accuracy is None
    assert "0 RMS in `y` on the training data, R² 1" in str(training)


def test_random_weights_on_large_inputs_still_learn():
    points = np.random.default_rng(0).uniform(0, 400, (300, 2))
    above = points[:, 1] > 1.2 * points[:, 0] + 50
    with pytest.warns(gatesim.Note, match="far too large for data of this size"):
        first = gatesim.train(points, above, circuit=gatesim.loads(NETWORK))
    assert first.accuracy > 0.98
    again = gatesim.train(points, above, circuit=first.circuit, epochs=1, rate=1e-9)
    assert again.loss == pytest.approx(first.loss, rel=0.05)


def test_no_epochs_only_measures():
    circuit = gatesim.load("sigmoid_xnor")
    training = gatesim.train("xor", circuit=circuit, epochs=0)
    assert (training.circuit, training.accuracy) == (circuit, 0)


def test_the_seed_decides_the_file():
    first, again, other = (
        gatesim.dumps(gatesim.train("xor", hidden=3, epochs=50, seed=seed).circuit)
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_decay_shrinks_the_weights():
    def size(decay):
        circuit = gatesim.train("or", decay=decay, epochs=300).circuit
        return sum(circuit.neuron("y").weights.values())

    assert 0 < size(0.1) < size(0) / 2


@pytest.mark.parametrize("epochs", [1, 500])
def test_divergence_is_an_error(epochs):
    options = {"optimizer": "sgd", "rate": 1, "scale": False, "epochs": epochs}
    with pytest.raises(gatesim.CircuitError, match=r"training diverged in epoch \d+: the loss"):
        gatesim.train([[100], [250], [400]], [1.5, 2.5, 9], **options)
