"""Circuits from weight matrices, and from scikit-learn's models."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gatesim.engine.numeric.signals import Array
from gatesim.model import limits
from gatesim.model.building.builder import Builder, is_layer
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, WrongType, counted, wrong_type
from gatesim.model.memory import collector_paused
from gatesim.model.names import unused_name
from gatesim.model.neuron import LAYER_ACTIVATIONS, Neuron
from gatesim.model.numbers import Number, exact, format_number

_SKLEARN_ACTIVATIONS = {"identity": "linear", "logistic": "sigmoid"}


def from_layers(
    layers: Iterable[tuple[ArrayLike, ArrayLike, str]],
    *,
    inputs: Sequence[str] | None = None,
    input_kind: str = "real",
    classes: Iterable[object] = (),
    name: str = "network",
) -> Circuit:
    """A circuit of dense layers, each given as `(weights, biases, activation)`.

    `weights` has a row for each unit, as in a circuit file and in PyTorch. A float means the
    decimal that it prints as. `inputs` are names, by default x0, x1, ..., and `classes` name the
    units of a last softmax or argmax layer, or the low and high of one last neuron.
    """
    if not isinstance(layers, Iterable) or isinstance(layers, str):
        raise wrong_type("a list of (weights, biases, activation)", layers)
    if not isinstance(name, str):
        raise WrongType(f"`name` of `from_layers` takes text, not {name!r}")
    checked = [_checked(number, layer) for number, layer in enumerate(layers, 1)]
    if not checked:
        raise CircuitError("a network needs at least one layer")
    limits.check_size(sum(len(w) for w, _, _ in checked), sum(w.size for w, _, _ in checked))
    sources = [f"x{i}" for i in range(checked[0][0].shape[1])] if inputs is None else list(inputs)
    builder = Builder(name)
    for source in sources:
        builder.add_input(source, input_kind)
    for number, (weights, biases, activation) in enumerate(checked, 1):
        if weights.shape[1] != len(sources):
            raise CircuitError(
                f"layer {number} has {counted(weights.shape[1], 'weight')} for each unit, "
                f"and {counted(len(sources), 'signal')} to read",
                fix="Give a row of weights for each unit. Matrices from Keras need transposing.",
            )
        with collector_paused():
            units = [
                Neuron("", dict(zip(sources, _exacts(row), strict=True)), bias, activation)
                for row, bias in zip(weights, _exacts(biases), strict=True)
            ]
        node = unused_name("y" if number == len(checked) else f"layer{number}", builder)
        sources = add_units(builder, node, units)
    if names := class_names(classes):
        builder.name_classes(node, names)
    return builder.build()


def from_sklearn(model: Any, *, input_kind: str = "real", argmax: bool = False) -> Circuit:
    """A fitted `Perceptron`, `LogisticRegression`, `MLPClassifier` or other linear classifier.

    The circuit's `class` is the model's prediction, and its outputs are the probabilities, if the
    model has any. With `argmax` they are two-valued instead.
    """
    kinds = {kind.__name__ for kind in type(model).__mro__}
    if not kinds & {"LinearClassifierMixin", "MLPClassifier"}:
        raise WrongType(
            f"cannot make a circuit from a {type(model).__name__}",
            fix="Give a Perceptron, a LogisticRegression or an MLPClassifier. "
            "Export a pipeline with skl2onnx, and load that.",
        )
    if not hasattr(model, "n_features_in_"):
        raise CircuitError(f"the {type(model).__name__} is not fitted", fix="Call its `fit` first.")
    if "MLPClassifier" in kinds:
        hidden = _SKLEARN_ACTIVATIONS.get(model.activation, model.activation)
        layers = [(w.T, b, hidden) for w, b in zip(model.coefs_, model.intercepts_, strict=True)]
        is_multilabel = model.out_activation_ == "logistic" and model.n_outputs_ > 1
    else:
        weights = model.coef_.toarray() if hasattr(model.coef_, "toarray") else model.coef_
        layers = [(np.atleast_2d(weights), model.intercept_, "")]
        is_multilabel = getattr(getattr(model, "_label_binarizer", None), "y_type_", "") == (
            "multilabel-indicator"
        )
    weights, biases, _ = layers[-1]
    is_soft = bool(kinds & {"MLPClassifier", "LogisticRegression"}) and not argmax
    if len(weights) == 1 or is_multilabel:
        layers[-1] = weights, biases, "sigmoid" if is_soft else "step"
    else:
        layers[-1] = weights, biases, "softmax" if is_soft else "argmax"
    return from_layers(
        layers,
        inputs=getattr(model, "feature_names_in_", None),
        input_kind=input_kind,
        classes=() if is_multilabel else model.classes_,
        name=type(model).__name__,
    )


def add_units(builder: Builder, name: str, units: Sequence[Neuron]) -> list[str]:
    """Add the units as one neuron, a layer, or else separate neurons. Gives their names."""
    if len(units) == 1 and units[0].activation not in LAYER_ACTIVATIONS:
        builder.add_neuron(units[0]._replace(name=name))
        return [name]
    names = [f"{name}.{i}" for i in range(len(units))]
    if is_layer(units):
        builder.add_layer(name, units)
    else:
        for unit, own in zip(units, names, strict=True):
            builder.add_neuron(unit._replace(name=own))
    return names


def class_names(labels: Iterable[object]) -> list[str]:
    """Labels as text, with 1 for 1.0 as in a data set."""
    is_float = float | np.floating
    return [format_number(exact(x)) if isinstance(x, is_float) else str(x) for x in labels]


def _checked(number: int, layer: Any) -> tuple[Array, Array, str]:
    try:
        weights, biases, activation = layer
        matrix = np.atleast_2d(weights)
        if matrix.ndim == 2 and matrix.size:
            return matrix, np.broadcast_to(biases, len(matrix)), activation
    except (TypeError, ValueError):
        pass
    raise CircuitError(
        f"layer {number} is not (weights, biases, activation)",
        fix="Give a row of weights and a bias for each unit. Matrices from Keras need transposing.",
    )


def _exacts(numbers: Array) -> list[Number]:
    # Through text, a float32 keeps its own shortest spelling.
    return list(
        map(exact, (numbers.astype(str) if numbers.dtype.kind == "f" else numbers).tolist())
    )
