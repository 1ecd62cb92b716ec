import csv
import json
import random
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

import gatesim
from gatesim import CircuitError
from gatesim.engine.numeric.columns import class_columns

EXPORTED = Path(__file__).with_name("exported")
ANSWERS = json.loads((EXPORTED / "answers.json").read_text())
QONNX = "qonnx.custom_op.general"


def classes(circuit, rows):
    columns = dict(zip(circuit.inputs, np.array(rows).T, strict=True))
    return list(class_columns(circuit, columns, len(rows))[0])


def kinds(circuit):
    return [circuit.kinds[name] for name in circuit.neuron_names]


def by_onnxruntime(path, rows):
    session = onnxruntime.InferenceSession(str(path))
    (given,) = session.get_inputs()
    feeds = ({given.name: np.float32(row).reshape(given.shape)} for row in rows)
    return np.array([session.run(None, feed)[0].ravel() for feed in feeds])


@pytest.fixture
def chain(tmp_path):
    """Save a model whose steps each read the one before: (operator, constants, attributes)."""

    def save(inputs, *steps, shape=None):
        nodes, constants, last = [], [], "t0"
        for number, (operator, *rest) in enumerate(steps, 1):
            attributes = rest.pop() if rest and isinstance(rest[-1], dict) else {}
            names = [c if isinstance(c, str) else f"c{number}_{i}" for i, c in enumerate(rest)]
            for name, value in zip(names, rest, strict=True):
                if not isinstance(value, str):
                    array = value if isinstance(value, np.ndarray) else np.array(value, np.float32)
                    constants.append(numpy_helper.from_array(array, name))
            domain = QONNX if operator.endswith("Quant") else None
            reads, last = [last, *names], f"t{number}"
            nodes.append(helper.make_node(operator, reads, [last], domain=domain, **attributes))
        given = helper.make_tensor_value_info("t0", TensorProto.FLOAT, shape or [1, inputs])
        graph = helper.make_graph(
            nodes, "g", [given], [helper.make_empty_tensor_value_info(last)], constants
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        onnx.save(model, path := tmp_path / "net.onnx")
        return path

    return save


@pytest.mark.parametrize("name", [name for name in ANSWERS if name != "rows"])
def test_real_exports_give_what_their_tools_gave(name):
    path, rows, wanted = EXPORTED / f"{name}.onnx", ANSWERS["rows"], ANSWERS[name]
    circuit = gatesim.load(path)
    if name.startswith("sklearn"):
        assert classes(circuit, rows) == wanted
    else:
        assert gatesim.predict(circuit, rows) == pytest.approx(np.array(wanted), abs=1e-5)
        wanted = list(map(str, np.argmax(wanted, axis=1)))
    assert classes(gatesim.load(path, argmax=True), rows) == wanted
    assert gatesim.loads(gatesim.dumps(circuit)) == circuit


@pytest.mark.parametrize("name", ["TFC_1W1A", "TFC_1W2A"])
@pytest.mark.parametrize("options", [[], ["--input-kind", "bit"]])
def test_published_binarised_networks(corpus, command, name, options):
    folder = corpus / "networks"
    data = ["--data", folder / "mnist100.csv"]
    result = command("run", folder / f"{name}.onnx", "--argmax", *options, *data)
    found = [row["class"] for row in csv.DictReader(result.stdout.splitlines())]
    with open(folder / "mnist100-answers.csv") as answers:
        assert found == [row[name] for row in csv.DictReader(answers)]


def test_a_binarised_network_keeps_its_weights(corpus):
    circuit = gatesim.load(corpus / "networks/TFC_1W1A.onnx", input_kind="bit", argmax=True)
    assert kinds(circuit) == ["sign"] * 192 + ["argmax"] * 10
    assert {w for neuron in circuit.neurons() for w in neuron.weights.values()} == {-1, 1}


def test_acasxu_agrees_with_onnxruntime(corpus):
    path, rows = corpus / "networks/acasxu_1_1.onnx", np.random.default_rng(0).random((50, 5)) - 0.5
    assert gatesim.predict(path, rows) == pytest.approx(by_onnxruntime(path, rows), abs=1e-5)


def random_step(rng, width):
    """Numbers are in quarters, so that float32 is exact and ties are common."""

    def quarters(*shape):
        return np.float32([rng.randint(-6, 6) / 4 for _ in range(np.prod(shape))]).reshape(shape)

    to_float = ("Cast", {"to": TensorProto.FLOAT})
    variance = np.float32(rng.choices([0.25, 1, 4], k=width))
    statistics = quarters(width), quarters(width), quarters(width), variance
    return rng.choice(
        [
            [("MatMul", quarters(width, width))],
            [("Gemm", quarters(width, width), quarters(width), {"transB": 1, "alpha": 0.5})],
            [("BatchNormalization", *statistics, {"epsilon": 0.0})],
            [("Mul", quarters(width)), ("Sub", quarters(1))],
            [("Div", variance), ("Neg",)],
            [("Add", "t0")],
            [("Relu",)],
            [("Abs",)],
            [("Sign",)],
            [("LeakyRelu", {"alpha": 0.25})],
            [("Clip", -0.5, 0.75)],
            [("Min", quarters(width))],
            [("Clip", -1.25, 1.5), (rng.choice(["Round", "Floor", "Ceil"]),)],
            [(rng.choice(["Greater", "GreaterOrEqual", "Less", "LessOrEqual"]), 0.25), to_float],
            [("Gather", np.array(rng.sample(range(width), width)), {"axis": 1})],
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs_agree_with_onnxruntime_on_every_row(chain, seed):
    rng, kind = random.Random(seed), ("bit", "bipolar", "real")[seed % 3]
    path = chain(3, *(step for _ in range(6) for step in random_step(rng, 3)))
    levels = {"bit": (0, 1), "bipolar": (-1, 1), "real": (-1, 0, 0.25, 2)}[kind]
    rows = list(product(levels, repeat=3))
    found = gatesim.predict(gatesim.load(path, input_kind=kind), rows)
    assert found == pytest.approx(by_onnxruntime(path, rows), abs=1e-5)


@pytest.mark.parametrize(
    ("bits", "attributes", "low", "high", "rounding"),
    [
        (2, {"signed": 1, "narrow": 1}, -1, 1, round),
        (3, {"signed": 1, "narrow": 0}, -4, 3, round),
        (4, {"signed": 0, "narrow": 0}, 0, 15, round),
        (2, {"signed": 0, "narrow": 1, "rounding_mode": "FLOOR"}, 0, 2, np.floor),
        (3, {"signed": 0, "narrow": 0, "rounding_mode": "CEIL"}, 0, 7, np.ceil),
    ],
)
@pytest.mark.parametrize("gain", [1, -1])
def test_a_quantiser_is_exact_on_its_ties(chain, bits, attributes, low, high, rounding, gain):
    circuit = gatesim.load(chain(1, ("Mul", gain), ("Quant", 0.3, 1, bits, attributes)))
    assert kinds(circuit).count("step") == high - low
    for x in (Fraction(3, 40) * k for k in range(-70, 70)):
        level = min(max(rounding(gain * x / Fraction(3, 10) + 1), low), high)
        assert gatesim.evaluate(circuit, {"x0": x})["y"] == (level - 1) * Fraction(3, 10)


def test_a_relu_before_a_quantiser_leaves_the_circuit_two_valued(chain):
    steps = (
        ("MatMul", [[1], [1], [1]]),
        ("Relu",),
        ("Quant", 1, 0, 2, {"signed": 0}),
        ("Greater", 1),
    )
    circuit = gatesim.load(chain(3, *steps), input_kind="bit")
    assert set(kinds(circuit)) == {"step"}
    assert gatesim.check(circuit, "majority", by_position=True).verdict == "equal"


def test_a_wide_quantiser_of_input_bits_is_free(chain):
    path = chain(2, ("Quant", 0.01, 0, 8), ("MatMul", [[1], [2]]))
    circuit = gatesim.load(path, input_kind="bit")
    assert [dict(neuron.weights) for neuron in circuit.neurons()] == [{"x0": 1, "x1": 2}]
    with pytest.raises(CircuitError, match="256 levels, and the limit is 4 bits"):
        gatesim.load(path)


def test_log_softmax_gives_only_a_class(chain):
    path = chain(2, ("MatMul", [[1, 0, -1], [0, 1, -1]]), ("LogSoftmax",))
    assert classes(gatesim.load(path, argmax=True), [[1, 2], [-1, -1]]) == ["1", "2"]
    with pytest.raises(CircuitError, match="Give --argmax"):
        gatesim.load(path)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([("Conv", [[[1]]])], "net.onnx: a circuit cannot hold the operator `Conv`"),
        ([("Mul", "t0")], "the Mul node `t1`: it needs a constant"),
        ([("Exp",)], "the Exp node `t1`: it is applied to a value that depends on the inputs"),
        ([("Cast", {"to": TensorProto.INT64})], "it rounds its input"),
        ([("MatMul", [[1], [2], [3]])], "cannot multiply the shapes"),
        ([("MatMul", [[1], [float("nan")]])], "not a finite number"),
        ([("Div", np.array(2))], "it rounds in int64"),
        ([("Sub", np.array(1, np.uint8))], "it wraps around in uint8"),
        ([("Round",)], "its input has no bounds"),
        ([("Div", 0)], "the Div node `t1` is malformed"),
        ([("Add", "nowhere")], "gives the tensor `nowhere`"),
        ([("Softmax", {"axis": 0})], "must cover all of its input"),
        ([("ArgMax", {"axis": 1}), ("Neg",)], "computes with a class"),
        ([("Quant", 1, 0, 2, {"rounding_mode": "UP"})], "UP to 2 bits"),
        ([("Mul", 1e30)] * 20, "more than 400 digits"),
        ([("Expand", np.array([10**6, 10**6, 2]))], "too many numbers"),
        ([("Add", np.zeros((2000, 1, 1), "f")), ("Add", np.zeros((2000, 1), "f"))], "2,000,000"),
    ],
)
def test_what_cannot_be_held_is_refused_by_name(chain, steps, message):
    with pytest.raises(CircuitError) as error:
        gatesim.load(chain(2, *steps))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("shape", "message"), [([1, "n"], "has no fixed size"), ([1, 10**6], "fewer than 1,000,000")]
)
def test_the_size_of_the_inputs(chain, shape, message):
    with pytest.raises(CircuitError, match=message):
        gatesim.load(chain(0, ("Relu",), shape=shape))


@pytest.mark.parametrize(
    "steps",
    [
        [("Transpose",), ("Add", "t0")],
        [("Transpose",)],
        [("Gather", np.array([1, 0]))],
        [("Gather", np.array([0, 0]))],
        [("Slice", np.array([0]), np.array([1]))],
        [("Concat", "t0", {"axis": 0})],
        [("Flatten", {"axis": 0})],
        [("Reshape", np.array([-1])), ("Softmax",)],
        [("Gather", np.array(0), {"axis": 1}), ("Add", "t0")],
        [("Gather", np.array([0]), {"axis": 1}), ("ArgMax",)],
        [("Add", [[1, 2], [3, 4]])],
        [("Add", [[[1]]])],
        [("DequantizeLinear", [1, 2], {"axis": 0})],
    ],
)
def test_the_rows_of_a_fixed_batch_may_not_mix(chain, steps):
    with pytest.raises(CircuitError, match="the 2 rows of the model's batch"):
        gatesim.load(chain(0, *steps, shape=[2, 2]))


def test_a_fixed_batch_is_read_as_one_row(chain):
    steps = (
        ("Transpose", {"perm": [0, 2, 1]}),
        ("Reshape", np.array([6, 2])),
        ("Gemm", [[1, 2], [3, -4]], [[1, 2], [3, 4]] * 3),
        ("Reshape", np.array([3, -1])),
        ("Concat", [[7]] * 3, {"axis": 1}),
        ("Mul", [[1, 2, 3, 4, 5]] * 3),
        ("Reshape", np.array([-1])),
    )
    path, rows = chain(0, *steps, shape=[3, 2, 2]), np.arange(12.0).reshape(3, 4)
    assert gatesim.predict(path, rows).ravel().tolist() == by_onnxruntime(path, [rows])[0].tolist()


def test_a_large_batch_takes_no_room(chain):
    path = chain(0, ("Reshape", np.array([10**9, 4])), ("Relu",), shape=[10**9, 2, 2])
    assert len(gatesim.load(path).outputs) == 4


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_weight_is_the_decimal_that_it_prints_as(chain, dtype):
    rng = np.random.default_rng(0)
    weights = [*rng.normal(size=300) * 10.0 ** rng.integers(-30, 30, 300), 0, 0.1, 1e15, 999.999]
    weights = np.array(weights, dtype)
    neuron = gatesim.load(chain(len(weights), ("MatMul", weights[:, None]))).neuron("y")
    assert list(neuron.weights.values()) == [Fraction(str(weight)) for weight in weights]


def test_a_convolution_is_refused_before_the_inputs_are_made(chain):
    with pytest.raises(CircuitError, match="cannot hold the operator `Conv`"):
        gatesim.load(chain(0, ("Conv", [[[1]]]), shape=[1, 1, 10**9]))


def test_a_relu_with_no_room_is_refused_before_it_is_made(chain, monkeypatch):
    monkeypatch.setattr("gatesim.model.limits.NODES", 15)
    with pytest.raises(CircuitError, match="the Relu node `t1`: the circuit would have more"):
        gatesim.load(chain(10, ("Relu",)))


def test_half_precision_weights_keep_their_values(chain):
    path = chain(1, ("MatMul", np.array([[100.125]], np.float16)))
    assert gatesim.evaluate(path, {"x0": 8}) == {"y": 801}


def test_a_binarizer_is_high_above_its_threshold(chain):
    path = chain(1, ("Binarizer", {"threshold": 0.5}))
    assert [gatesim.evaluate(path, {"x0": x})["y"] for x in (0, 0.5, 0.6)] == [0, 0, 1]


def test_weights_are_read_only_from_beside_the_model(chain, tmp_path):
    model = onnx.load(chain(2, ("MatMul", [[3], [4]])))
    (tmp_path / "in").mkdir()
    path = tmp_path / "in/net.onnx"
    onnx.save(model, path, save_as_external_data=True, location="w.bin", size_threshold=0)
    assert gatesim.evaluate(path, {"x0": 1, "x1": 1}) == {"y": 7}
    (tmp_path / "in/w.bin").write_bytes(b"1234")
    with pytest.raises(CircuitError, match="which is cut off"):
        gatesim.load(path)
    (tmp_path / "in/w.bin").rename(tmp_path / "w.bin")
    with pytest.raises(CircuitError, match=r"w\.bin, which is missing"):
        gatesim.load(path)
    for location in ("../w.bin", str(tmp_path / "w.bin")):
        model = onnx.load(path, load_external_data=False)
        model.graph.initializer[0].external_data[0].value = location
        path.write_bytes(model.SerializeToString())
        with pytest.raises(CircuitError, match="which is not beside it"):
            gatesim.load(path)


@pytest.mark.parametrize("name", ["torch_signs", "brevitas_qcdq", "sklearn_mlp_two"])
def test_a_damaged_model_gives_a_circuit_or_a_circuit_error(name, tmp_path):
    rng, path, outcomes = random.Random(0), tmp_path / "net.onnx", set()
    for _ in range(60):
        data = bytearray((EXPORTED / f"{name}.onnx").read_bytes())
        data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            outcomes.add(bool(gatesim.load(path).outputs))
        except CircuitError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_without_the_extra(chain, monkeypatch):
    monkeypatch.setattr("gatesim.formats.registry.find_spec", lambda name: None)
    with pytest.raises(CircuitError, match=r"gatesim\[onnx\]"):
        gatesim.load(chain(1, ("Relu",)))
