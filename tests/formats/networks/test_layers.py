from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

import gatesim
from gatesim import CircuitError
from gatesim.engine.numeric.columns import class_columns

ROWS = np.random.default_rng(0).normal(size=(60, 3))
LABELS = {"two": np.where(ROWS[:, 0] > 0, "up", "down"), "three": 2.0 * ROWS.argmax(axis=1)}

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def test_xor_from_matrices():
    layers = [([[1, 1], [1, 1]], [-0.5, -1.5], "step"), ([1, -1], -0.5, "step")]
    circuit = gatesim.from_layers(layers, input_kind="bit")
    assert gatesim.check(circuit, "xor").verdict == "equal"


def test_a_float32_means_what_it_prints_as():
    circuit = gatesim.from_layers([(np.float32([[0.1, 0.2]]), [-0.3], "linear")], inputs="ab")
    assert circuit.neuron("y").weights == {"a": Fraction(1, 10), "b": Fraction(1, 5)}
    assert gatesim.evaluate(circuit, {"a": 1, "b": 1}) == {"y": 0}


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([], "at least one layer"),
        ([([[1, 2]], [0])], "layer 1 is not"),
        ([([[1, 2]], [0, 0], "relu")], "layer 1 is not"),
        ([([[1, 2]], 0, "relu"), ([[1, 2]], 0, "relu")], "layer 2 has 2 weights for each unit"),
        ([([[1, np.nan]], 0, "relu")], "`nan` is not a number"),
        ([([[1, 2]], 0, "gelu")], "no activation `gelu`"),
        ([(np.broadcast_to(0, (10**5, 10**5)), 0, "relu")], "which is the limit"),
    ],
)
def test_bad_layers(layers, message):
    with pytest.raises(CircuitError, match=message):
        gatesim.from_layers(layers)


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize(
    "model",
    [
        Perceptron(),
        LogisticRegression(),
        RidgeClassifier(),
        *(
            MLPClassifier((4, 3), activation=activation, max_iter=30, random_state=0)
            for activation in ("relu", "tanh", "logistic", "identity")
        ),
    ],
)
def test_a_model_and_its_circuit_agree(model, labels):
    predicted = model.fit(ROWS, LABELS[labels]).predict(ROWS)
    wanted = [label if labels == "two" else str(int(label)) for label in predicted]
    for argmax in (True, False):
        circuit = gatesim.from_sklearn(model, argmax=argmax)
        columns = dict(zip(circuit.inputs, ROWS.T, strict=True))
        assert list(class_columns(circuit, columns, len(ROWS))[0]) == wanted
    if hasattr(model, "predict_proba"):
        chances = model.predict_proba(ROWS)[:, -len(circuit.outputs) :]
        assert gatesim.predict(circuit, ROWS) == pytest.approx(chances)


def test_several_labels_for_a_row():
    model = MLPClassifier((4,), max_iter=30, random_state=0).fit(ROWS, ROWS > 0)
    circuit = gatesim.from_sklearn(model, argmax=True)
    assert (gatesim.predict(circuit, ROWS) == model.predict(ROWS)).all()


def test_other_models_are_refused():
    with pytest.raises(CircuitError, match="cannot make a circuit from a SVC"):
        gatesim.from_sklearn(SVC(kernel="linear").fit(ROWS, LABELS["three"]))
    with pytest.raises(CircuitError, match="is not fitted"):
        gatesim.from_sklearn(Perceptron())


def test_argmax_on_a_circuit_file(command):
    layer = [[1, 0], [0, 1], [1, 1]], [0, 0, -0.5], "softmax"
    gatesim.save(gatesim.from_layers([layer], input_kind="bit", classes="abc"), "c.yaml")
    rows = command("table", "c.yaml", "--argmax", "--format", "csv").stdout.split()
    assert rows[1:] == ["0,0,1,0,0,a", "0,1,0,1,0,b", "1,0,1,0,0,a", "1,1,0,0,1,c"]
    assert command("table", "sigmoid_xnor", "--argmax", "--format", "csv").stdout[-6:] == "1,1,1\n"
    assert command("check", "xor", "--argmax").exit_code == 0
    two = "inputs: [a]\nnodes: {p: {weights: {a: 1}, activation: relu}, q: not a}"
    assert "units of its last layer" in command("table", "-", "--argmax", input=two).stderr


@pytest.mark.parametrize("option", [{"name": 3}, {"inputs": 2}, {"inputs": [1]}, {"classes": 2}])
def test_names_of_the_wrong_type(option):
    with pytest.raises(TypeError, match=f"`{next(iter(option))}`"):
        gatesim.from_layers([([[1]], [0], "step")], **option)
