import re

import numpy as np
import pytest
from random_circuits import plain_bits

import gatesim

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("targets", "activation", "classes"),
    [
        ([0, 0, 0, 1], "step", None),
        ([False, False, False, True], "step", None),
        ([-1, -1, -1, 1], "sign", None),
        ([1, 1, 1, 2], "step", ("1", "2")),
        (["no", "no", "no", "yes"], "step", ("no", "yes")),
        (["low", "low", "low", "high"], "step", ("low", "high")),
        ([0, 1, 1, 2], "softmax", None),
        ([1, 2, 2, 3], "softmax", ("1", "2", "3")),
        (["k9", "k10", "k10", "K11"], "softmax", ("k9", "k10", "K11")),
        ([3, 5, 10, 12], "linear", None),
        ([0.5, 1, 1, 1.5], "linear", None),
    ],
)
def test_the_output_suits_the_target(targets, activation, classes):
    training = gatesim.train(BITS, targets)
    assert {neuron.activation for neuron in training.circuit.neurons()} == {activation}
    assert training.circuit.classes.get("y") == classes
    assert training.accuracy == 1 or training.loss < 1e-12


@pytest.mark.parametrize(
    ("rows", "kind"),
    [([[0, 1], [1, 1]], "bit"), ([[-1, 1], [1, 1]], "bipolar"), ([[0, -1], [1, 1]], "real")],
)
def test_the_inputs_suit_the_columns(rows, kind):
    circuit = gatesim.train(rows, [0, 1]).circuit
    assert [circuit.kinds[name] for name in circuit.inputs] == [kind, kind]


def test_targets_of_different_kinds_train_together():
    training = gatesim.train(BITS, [[0, 0.5], [0, 1.5], [0, 2.5], [1, 3.5]])
    assert [training.circuit.kinds[name] for name in ("y0", "y1")] == ["sigmoid", "linear"]
    assert training.accuracy == 1
    assert training.score.residuals["y1"].rms < 0.01


def test_a_table_takes_the_levels_and_names_of_the_circuit():
    text = "activation: sign\ninputs: {b: bipolar, a: bipolar}\nnodes: {z: {weights: {a: 0, b: 0}}}"
    table = gatesim.from_formula("a and not b")
    assert plain_bits(gatesim.train(table, circuit=gatesim.loads(text)).circuit) == ["0100"]


@pytest.mark.parametrize("activation", ["step", "sigmoid"])
def test_dont_cares_are_free(tmp_path, activation):
    (tmp_path / "f.pla").write_text(".i 2\n.o 1\n01 1\n10 1\n11 -\n")
    training = gatesim.train(tmp_path / "f.pla", activation=activation)
    assert gatesim.predict(training.circuit, BITS)[:, 0].round().tolist() == [0, 1, 1, 1]
    assert training.accuracy == 1


def test_outputs_without_a_target_keep_their_weights():
    text = "inputs: [x0, x1]\nnodes: {y: {weights: {x1: 0}}, z: 'xor(x0, x1)'}"
    trained = gatesim.train(BITS, [1, 0, 1, 0], circuit=gatesim.loads(text)).circuit
    assert plain_bits(trained) == ["1010", "0110"]
    assert "xor(x0, x1)" in gatesim.dumps(trained)


def test_progress_is_reported():
    calls = []
    gatesim.train("xor", hidden=2, epochs=3, progress=lambda *counts: calls.append(counts))
    assert calls == [(1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("xor", {"circuit": "xor"}, "hidden step neuron `n0`: the perceptron rule has no target"),
        (
            "xor",
            {"hidden": 2, "activation": "step"},
            "cannot train the step neuron `y` by gradient",
        ),
        ("xor", {"hidden": 9, "steps": True, "epochs": 10**6}, "more than 200,000 lines"),
        ("xor", {"hidden": 2, "start": "zeros"}, "hidden neurons cannot start from zeros"),
        (
            "xor",
            {"hidden": 2, "circuit": "and"},
            "--hidden and --activation describe a new circuit",
        ),
        ("xor", {"hidden": 10**9}, "more than 2,000,000 nodes"),
        ("and", {"circuit": "or", "batch": 2}, "the step neuron `y` learns by the perceptron rule"),
        ("and", {"circuit": "majority"}, "majority has 3 inputs, and and has 2"),
        ("and", {"target": "z"}, "and has no output `z`"),
        ("and", {"rate": 0}, "the rate must be above 0"),
        ("and", {"rate": "fast"}, "`fast` is not a number"),
        ("and", {"epochs": -1}, "`epochs` must be a whole number, 0 or more, not -1"),
        ("and", {"optimizer": "adma"}, "there is no optimizer `adma`\n  Did you mean `adam`?"),
        ("adder32", {}, "and the limit for data is 2^20"),
        ("perceptron", {}, "perceptron has no truth table, since it has real inputs"),
        (3, {}, "data are a file, a data frame, a circuit, or a pair"),
        ((BITS, [0, 1]), {}, "X has the shape (4, 2), and y has (2,)"),
        (([[0], [0, 1]], [0, 1]), {}, "must all be equally long"),
        (([], []), {}, "needs at least one row, one input and one target"),
        (([[1], [np.nan]], [0, 1]), {}, "`x0` is nan in row 2 of data"),
        (([[1], [2]], [0, np.nan]), {}, "y has a target that is not a finite number"),
        (([[1], [2]], [0, 1e200]), {}, "`y` in data has a value that is too large"),
        (([[1], [2]], ["a", "a"]), {}, "`y` is `a` on every row"),
        (([[0, 2]], [1]), {"circuit": "and"}, "input `x1` is 0 or 1, and X has other values"),
        ((BITS, list("abcc")), {"circuit": "and"}, "the step output `y` tells 2 classes apart"),
        ((BITS, BITS), {"circuit": "and"}, "cannot match the targets in data, `y0`, `y1`, with"),
        ((BITS, [3, 5, 10, 12]), {"loss": "cross-entropy"}, "cross-entropy is for classes"),
        ((BITS, [1, 1, 1, 2]), {"test": (BITS, [0, 0, 0, 1])}, "`0`, which `y` has no class for"),
    ],
)
def test_what_cannot_be_trained_is_explained(data, options, message):
    with pytest.raises(gatesim.CircuitError, match=re.escape(message)):
        gatesim.train(data, **options)


@pytest.mark.parametrize("count", [5, 64, 1000])
def test_a_trained_circuit_keeps_the_ranges_of_its_real_inputs(count):
    rows = np.random.default_rng(count).integers(-999, 999, (count, 3)) / 4
    rows[:, 2] = 7
    circuit = gatesim.train(rows, rows[:, 0] > 0, epochs=1).circuit
    expected = {f"x{i}": (rows[:, i].min(), rows[:, i].max()) for i in range(2)}
    assert gatesim.loads(gatesim.dumps(circuit)).ranges == expected
    assert gatesim.train(2 * rows, rows[:, 0] > 0, circuit=circuit).circuit.ranges == expected
