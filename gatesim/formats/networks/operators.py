"""What each ONNX operator does to tensors of sums.

A tensor is an array of `Sum`s, with the type `object`, or else a constant.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto

from gatesim.engine.numeric.signals import Array
from gatesim.formats.networks.layers import class_names
from gatesim.formats.networks.network import NetworkBuilder
from gatesim.formats.networks.sums import Sum, each, exact_array, product
from gatesim.formats.networks.thresholds import Rise
from gatesim.model import limits
from gatesim.model.errors import CircuitError
from gatesim.model.numbers import exact

_FLOAT_TYPES = (TensorProto.FLOAT, TensorProto.DOUBLE)
_COMPARISONS = {"Greater": 1, "GreaterOrEqual": 1, "Less": -1, "LessOrEqual": -1}


class Classes(NamedTuple):
    """A tensor that holds the label of the largest score."""

    scores: Sequence[Sum]
    labels: Sequence[str] = ()


class Call(NamedTuple):
    """One node of the graph, with the network that it adds to."""

    name: str
    attributes: Mapping[str, Any]
    network: NetworkBuilder

    def unclipped(self, tensor: Array) -> Array:
        """The tensor with its clips made of neurons. It changes in place, so they are made once."""
        if not is_constant(tensor):
            tensor.flat[:] = self.network.unclipped(list(tensor.flat))
        return tensor

    def staircase(self, tensor: Array, rises: Sequence[Rise], activation: str = "step") -> Array:
        return shaped(self.network.staircase(list(tensor.flat), rises, activation), tensor.shape)


def is_constant(tensor: Array) -> bool:
    return tensor.dtype != object


def shaped(sums: Iterable[Sum], shape: Sequence[int]) -> Array:
    """A tensor of the first so many sums."""
    return np.fromiter(sums, object, math.prod(shape)).reshape(shape)


def numbers(tensor: Any) -> Array:
    """A constant's exact values."""
    if not is_constant(tensor := np.asarray(tensor)):
        raise CircuitError("it needs a constant where it has a value that depends on the inputs")
    return exact_array(tensor)


def elementwise(function: Callable[..., Any], *tensors: Array) -> Array:
    limits.check_size(math.prod(np.broadcast_shapes(*(np.shape(t) for t in tensors))))
    return each(function, *tensors)


def scaled(x: Array, factor: Array, shift: Any = 0) -> Array:
    """`x × factor + shift`, where those are exact."""
    return elementwise(lambda total, k, c: total * k + c, x, factor, shift)


def along(axis: int, values: Array, x: Array) -> Array:
    """A value for each channel, shaped to broadcast with `x`."""
    return values.reshape(-1, *[1] * (x.ndim - 1 - axis % x.ndim)) if values.size > 1 else values


def _add(call: Call, a: Array, b: Array) -> Array:
    if is_constant(a) or is_constant(b):
        a, b = (numbers(t) if is_constant(t) else t for t in (a, b))
    else:
        a, b = call.unclipped(a), call.unclipped(b)
    return elementwise(operator.add if call.name == "Add" else operator.sub, a, b)


def _mul(call: Call, a: Array, b: Array) -> Array:
    return scaled(b, numbers(a)) if is_constant(a) else scaled(a, numbers(b))


def _div(call: Call, x: Array, divisors: Array) -> Array:
    # Exact fractions with many different denominators would add up to numbers of endless length.
    if len(set(numbers(divisors).flat)) > 1:
        return scaled(x, numbers(1 / divisors))
    return scaled(x, each(lambda divisor: 1 / Fraction(divisor), numbers(divisors)))


def _batch_normalization(call: Call, x: Array, *constants: Array) -> Array:
    if call.attributes.get("training_mode"):
        raise CircuitError("it is in training mode", fix="Export the model after `eval()`.")
    gain, bias, mean, variance = (along(1, constant, x) for constant in constants)
    factor = numbers(gain / np.sqrt(variance + call.attributes.get("epsilon", 1e-5)))
    return scaled(x, factor, numbers(bias) - factor * numbers(mean))


def _scaler(call: Call, x: Array) -> Array:
    factor, offset = numbers(call.attributes["scale"]), numbers(call.attributes["offset"])
    return scaled(x, factor, -factor * offset)


def _matmul(call: Call, a: Array, b: Array) -> Array:
    if is_constant(a) and b.ndim <= 2:
        return _matmul(call, b.T, a.T).T
    if not is_constant(b) or b.ndim > 2:
        raise CircuitError("it needs one matrix of constant weights")
    if a.shape[-1] != len(b):
        raise CircuitError(f"it cannot multiply the shapes {a.shape} and {b.shape}")
    matrix, rows = b.reshape(len(b), -1), call.unclipped(a).reshape(-1, len(b))
    limits.check_size(len(rows) * matrix.shape[1], len(rows) * matrix.size)
    # Two dense layers in a row become one, unless that would be too large.
    if sum(len(total.weights) for total in a.flat) * matrix.shape[1] > limits.EDGES:
        rows = shaped(call.network.activate("linear", list(rows.flat)), rows.shape)
    sums = [total for row in rows for total in product(list(row), matrix)]
    return shaped(sums, a.shape[:-1] + b.shape[1:])


def _gemm(call: Call, a: Array, b: Array, bias: Array | None = None) -> Array:
    get = call.attributes.get
    result = _matmul(call, a.T if get("transA") else a, b.T if get("transB") else b)
    shift = 0 if bias is None else numbers(bias) * exact(get("beta", 1))
    return scaled(result, numbers(get("alpha", 1)), shift)


def _linear_model(call: Call, x: Array) -> Array:
    matrix = np.reshape(call.attributes["coefficients"], (-1, x.shape[-1])).T
    return _gemm(call, x, matrix, np.asarray(call.attributes.get("intercepts", 0)))


def _linear_regressor(call: Call, x: Array) -> Array:
    if (transform := call.attributes.get("post_transform", "NONE")) != "NONE":
        raise CircuitError(f"its transform {transform} is not supported")
    return _linear_model(call, x)


def _linear_classifier(call: Call, x: Array) -> Classes:
    scores, get = list(_linear_model(call, x).flat), call.attributes.get
    scores = [scores[0] * -1, scores[0]] if len(scores) == 1 else scores
    if get("post_transform") == "SOFTMAX":
        scores = call.network.activate("softmax", scores)
    elif get("post_transform") == "LOGISTIC" and len(scores) == 2:
        (chance,) = call.network.activate("sigmoid", [(scores[1] - scores[0]) * Fraction(1, 2)])
        scores = [1 - chance, chance]
    return Classes(scores, class_names(get("classlabels_strings", get("classlabels_ints", ()))))


def _clip(call: Call, x: Array, low: Any = None, high: Any = None) -> Array:
    def bound(given: Any, default: float) -> Any:
        return default if given is None or np.all(given == default) else numbers(given)

    call.network.check_room(x.flat)
    low = bound(call.attributes.get("min", low), -math.inf)
    return elementwise(Sum.clipped, x, low, bound(call.attributes.get("max", high), math.inf))


def _extreme(call: Call, a: Array, b: Array) -> Array:
    x, bound = (b, a) if is_constant(a) else (a, b)
    return _clip(call, x, bound) if call.name == "Max" else _clip(call, x, None, bound)


def _leaky_relu(call: Call, x: Array, slope: Any = None) -> Array:
    slope = numbers(call.attributes.get("alpha", 0.01) if slope is None else slope)
    above, below = _clip(call, call.unclipped(x), 0), _clip(call, x, None, 0)
    return elementwise(operator.add, call.unclipped(above), scaled(call.unclipped(below), slope))


def _hard_sigmoid(call: Call, x: Array) -> Array:
    get = call.attributes.get
    return _clip(call, scaled(x, numbers(get("alpha", 0.2)), numbers(get("beta", 0.5))), 0, 1)


def _activation(call: Call, x: Array) -> Array:
    if call.name == "Softmax":
        _check_one_row(call, x, -1)
    return shaped(call.network.activate(call.name.lower(), list(x.flat)), x.shape)


def _argmax(call: Call, x: Array) -> Classes:
    _check_one_row(call, x, 0 if call.name == "ArgMax" else -1)
    if call.attributes.get("select_last_index"):
        raise CircuitError("it takes the last of equal scores, and an argmax layer takes the first")
    return Classes(list(x.flat))


def _check_one_row(call: Call, x: Array, default_axis: int) -> None:
    if x.shape[call.attributes.get("axis", default_axis)] != x.size:
        raise CircuitError(f"it must cover all of its input, which has the shape {x.shape}")


def _sign(call: Call, x: Array) -> Array:
    """ONNX's sign is 0 at 0, so it has two rises."""
    return scaled(call.staircase(x, [Rise(0, False), Rise(0, True)], "sign"), numbers(1), -1)


def _compare(call: Call, a: Array, b: Array) -> Array:
    gap = _add(call._replace(name="Sub"), a, b)
    rise = Rise(0, strict=not call.name.endswith("OrEqual"))
    return call.staircase(scaled(gap, numbers(_COMPARISONS[call.name])), [rise])


def _binarizer(call: Call, x: Array) -> Array:
    threshold = np.asarray(call.attributes.get("threshold", 0))
    return _compare(call._replace(name="Greater"), x, threshold)


def _where(call: Call, condition: Array, high: Array, low: Array) -> Array:
    return scaled(condition, numbers(high) - numbers(low), numbers(low))


def _cast(call: Call, x: Array, like: Array | None = None) -> Array:
    to_float = (
        call.attributes.get("to") in _FLOAT_TYPES if like is None else like.dtype.kind in "fO"
    )
    if not to_float and call.network.two_valued(list(x.flat)) != "step":
        raise CircuitError("it rounds its input, and only a cast to float or double is exact")
    return x


def _dropout(call: Call, x: Array, ratio: Any = None, training: Any = None) -> Array:
    if training:
        raise CircuitError("it is in training mode", fix="Export the model after `eval()`.")
    return x


OPERATORS: dict[str, Callable[..., Array | Classes]] = {
    "Add": _add,
    "Sub": _add,
    "Mul": _mul,
    "Div": _div,
    "Neg": lambda call, x: scaled(x, numbers(-1)),
    "BatchNormalization": _batch_normalization,
    "Scaler": _scaler,
    "MatMul": _matmul,
    "Gemm": _gemm,
    "LinearRegressor": _linear_regressor,
    "LinearClassifier": _linear_classifier,
    "Relu": lambda call, x: _clip(call, x, 0),
    "Clip": _clip,
    "Max": _extreme,
    "Min": _extreme,
    "LeakyRelu": _leaky_relu,
    "PRelu": _leaky_relu,
    "Abs": lambda call, x: _leaky_relu(call, x, -1),
    "HardSigmoid": _hard_sigmoid,
    **dict.fromkeys(["Sigmoid", "Tanh", "Softmax"], _activation),
    **dict.fromkeys(["ArgMax", "LogSoftmax"], _argmax),
    "Sign": _sign,
    **dict.fromkeys(_COMPARISONS, _compare),
    "Binarizer": _binarizer,
    "Not": lambda call, x: scaled(x, numbers(-1), 1),
    "Where": _where,
    "Cast": _cast,
    "CastLike": _cast,
    "Dropout": _dropout,
}
