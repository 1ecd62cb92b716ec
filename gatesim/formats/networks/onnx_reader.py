"""Reading ONNX: the graph is run once, on weighted sums in place of numbers."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError

from gatesim.engine.numeric.signals import Array
from gatesim.formats.networks.batch import Batch
from gatesim.formats.networks.constants import FOLDED, MOVING, RESHAPING, Constants, as_held
from gatesim.formats.networks.layers import class_names
from gatesim.formats.networks.network import NetworkBuilder
from gatesim.formats.networks.operators import (
    OPERATORS,
    Call,
    Classes,
    is_constant,
    numbers,
    shaped,
)
from gatesim.formats.networks.quantisers import QUANTISERS
from gatesim.formats.networks.sums import Sum, each
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Place, Source, listing

_Tensor = Array | Classes

_DOMAINS = ("", "ai.onnx", "ai.onnx.ml", "onnx.brevitas", "qonnx.custom_op.general")
_KEEPING_CLASSES = (*RESHAPING, "Identity", "Cast", "ArgMax")
_LABELLING = ("ArrayFeatureExtractor", "Gather")
_ARITHMETIC = ("Add", "Sub", "Mul", "Div", "MatMul", "Gemm")
_KNOWN = {*FOLDED, *OPERATORS, *QUANTISERS, *_LABELLING}
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What NumPy and onnx raise for tensors and attributes that do not fit their operator."""
_WHAT_IS_READ = "gatesim reads networks of dense layers; docs/networks.md lists the operators."


def read(data: bytes, path: str, input_kind: str, argmax: bool) -> Circuit:
    try:
        model = onnx.load_model_from_string(data)
    except DecodeError:
        model = None
    if model is None or not model.graph.output:
        raise CircuitError(f"{path} is not an ONNX model, or is cut off")
    try:
        with np.errstate(all="ignore"):
            return _Graph(model, path, input_kind, argmax).circuit(Path(path).stem)
    except CircuitError as error:
        raise error.placed(Place(Source(path))) from None
    except _MALFORMED as error:
        raise CircuitError(f"the model is malformed: {error}", Place(Source(path))) from None


class _Graph:
    def __init__(self, model: onnx.ModelProto, path: str, input_kind: str, argmax: bool) -> None:
        self.graph, self.argmax = model.graph, argmax
        versions = [o.version for o in model.opset_import if o.domain in ("", "ai.onnx")]
        self.constants = Constants(path, max(versions, default=1))
        self.sums_made = 0
        self.stored = {tensor.name: tensor for tensor in model.graph.initializer}
        self.readers: dict[str, list[onnx.NodeProto]] = {}
        for node in model.graph.node:
            for name in node.input:
                self.readers.setdefault(name, []).append(node)
        self._merge_clips()
        limits.check_size(
            0, sum(math.prod(t.dims) for t in self.stored.values() if len(t.dims) > 1)
        )
        given = {i.name: _shape(i) for i in model.graph.input if i.name not in self.stored}
        self.batch = Batch(given.values())
        shapes = {name: [1, *s[1:]] if len(s) > 1 else s for name, s in given.items()}
        # A model for images has many inputs, so refuse its convolutions before making them.
        self.tensors: dict[str, _Tensor] = {}
        self._nodes_for(model.graph.output[0].name)
        self.network = NetworkBuilder(sum(map(math.prod, shapes.values())), input_kind)
        inputs = iter(self.network.inputs)
        self.tensors = {name: shaped(inputs, shape) for name, shape in shapes.items()}

    def circuit(self, name: str) -> Circuit:
        """The outputs one after another; or, if one is a class, only that."""
        sums: list[Sum] = []
        for output in self.graph.output:
            for node in self._nodes_for(output.name):
                self._run(node)
            tensor = self._tensor(output.name)
            if isinstance(tensor, Classes):
                outputs = self.network.classifier(tensor.scores, self.argmax)
                # A layer's classes are numbered by default, but one neuron needs names for its own.
                numbered = ("0", "1") if len(outputs) == 1 else ()
                return self.network.circuit(name, outputs, tensor.labels or numbered)
            sums += _as_sums(tensor).flat
        if not sums:
            raise CircuitError("the model has no outputs")
        if self.argmax and not self.network.two_valued(sums):
            sums = self.network.argmax(sums)
        return self.network.circuit(name, sums)

    def _nodes_for(self, output: str) -> list[onnx.NodeProto]:
        """Those still to be run for a tensor. ONNX lists each node after all that it reads."""
        needed, nodes = {output}, []
        for node in reversed(self.graph.node):
            if any(name in needed and name not in self.tensors for name in node.output):
                nodes.append(node)
                needed.update(node.input)
        strange = (n.op_type for n in nodes if n.op_type not in _KNOWN or n.domain not in _DOMAINS)
        if operators := sorted(set(strange)):
            message = f"a circuit cannot hold the operator{'s' * (len(operators) > 1)} "
            raise CircuitError(message + listing(operators), fix=_WHAT_IS_READ)
        return nodes[::-1]

    def _tensor(self, name: str) -> _Tensor:
        if name not in self.tensors:
            if name not in self.stored:
                raise CircuitError(f"nothing that can be a circuit gives the tensor `{name}`")
            self.tensors[name] = self.constants.read(self.stored[name])
        return self.tensors[name]

    def _run(self, node: onnx.NodeProto) -> None:
        inputs = [self._tensor(name) if name else None for name in node.input]
        title = f"the {node.op_type} node `{node.name or node.output[0]}`"
        try:
            results = self._results(node, inputs)
        except CircuitError as error:
            message, _, fix, _ = error.problems[0]
            raise CircuitError(f"cannot read {title}: {message}", fix=fix) from None
        except _MALFORMED as error:
            raise CircuitError(f"{title} is malformed: {str(error)[:200]}") from None
        self.tensors.update(zip(node.output, results, strict=False))

    def _results(self, node: onnx.NodeProto, inputs: list[Any]) -> Sequence[_Tensor]:
        name = node.op_type
        if any(isinstance(tensor, Classes) for tensor in inputs):
            return [_relabelled(name, inputs)]
        is_fixed = all(tensor is None or is_constant(tensor) for tensor in inputs)
        if name in FOLDED and is_fixed:
            return self.constants.compute(node, inputs)
        if name in ("Shape", "Size"):
            return self.constants.evaluate(node, [self._stand_in(inputs[0])])
        if name == "Identity" or (name == "CastLike" and is_constant(inputs[0])):
            return inputs[:1]
        if name in MOVING:
            return self._moved(node, inputs)
        if name == "LogSoftmax" and not (self.argmax or self._only_reader(node, "ArgMax")):
            raise CircuitError("no neuron gives a logarithm", fix="Give --argmax for the class.")
        if name not in QUANTISERS and (is_fixed or name not in OPERATORS):
            what = "constants alone" if is_fixed else "a value that depends on the inputs"
            raise CircuitError(f"it is applied to {what}", fix=_WHAT_IS_READ)
        if name in _ARITHMETIC:
            _check_arithmetic(name, inputs)
        attributes = {attribute.name: _value(attribute) for attribute in node.attribute}
        call = Call(name, attributes, self.network)
        result = (OPERATORS | QUANTISERS)[name](call, *self.batch.operands(call, inputs))
        self.batch.check_result(inputs, result)
        if not isinstance(result, Classes):
            self._count(result)
        return [result]

    def _count(self, tensor: Array) -> None:
        """Stop a graph whose values grow past all that a circuit could hold."""
        if is_constant(tensor):
            self.constants.reserve(tensor.shape)
            return
        self.sums_made += tensor.size
        limits.check_size(self.sums_made)
        parts = (n for s in tensor.flat for x in (s.scale, s.offset) for n in x.as_integer_ratio())
        if max(map(abs, parts), default=0) >= 10**limits.DIGITS:
            raise CircuitError(f"it gives a number of more than {limits.DIGITS} digits")

    def _merge_clips(self) -> None:
        """A QuantizeLinear of few bits is written as one of 8 bits, and then a Clip."""
        for node in self.graph.node:
            if node.op_type == "QuantizeLinear" and (clip := self._only_reader(node, "Clip")):
                x, scale, zero = [*node.input, ""][:3]
                clip.op_type, clip.input[:] = node.op_type, [x, scale, zero, *clip.input[1:]]
                clip.attribute.extend(node.attribute)

    def _only_reader(self, node: onnx.NodeProto, operator: str) -> onnx.NodeProto | None:
        readers = self.readers.get(node.output[0], [])
        is_output = any(output.name == node.output[0] for output in self.graph.output)
        is_sole = len(readers) == 1 and readers[0].op_type == operator and not is_output
        return readers[0] if is_sole else None

    def _moved(self, node: onnx.NodeProto, inputs: list[Any]) -> list[Array]:
        count = len(inputs) if node.op_type == "Concat" else 1
        tensors, settings = inputs[:count], inputs[count:]
        if not all(setting is None or is_constant(setting) for setting in settings):
            raise CircuitError("its shape or indices depend on the inputs")
        if node.op_type in RESHAPING:
            (whole,) = self.constants.evaluate(node, [self._stand_in(tensors[0]), *settings])
            return [tensors[0].reshape(self.batch.first_part(whole).shape)]
        # The sums are numbered, onnx moves the numbers, and the sums follow.
        sums: list[Sum] = []
        numbered = []
        for tensor in tensors:
            row = _as_sums(self.batch.one_row(tensor)) if is_constant(tensor) else tensor
            self.constants.reserve(self.batch.whole_shape(row))
            numbered.append(np.arange(len(sums), len(sums) + row.size).reshape(row.shape))
            sums += row.flat
        wholes = [self.batch.repeated(row, len(sums)) for row in numbered]
        moved = self.constants.compute(node, [*wholes, *settings])
        results = [self.batch.one_row(whole, len(sums)) for whole in moved]
        limits.check_size(sum(places.size for places in results))
        return [each(sums.__getitem__, places) for places in results]

    def _stand_in(self, tensor: Array) -> Array:
        """An array that takes no memory, with the shape that the model gives to the tensor."""
        return np.broadcast_to(np.int8(0), self.batch.whole_shape(tensor))


def _shape(value: onnx.ValueInfoProto) -> list[int]:
    """Only the first of several dimensions, which counts the rows of a batch, may be left open."""
    shape = [dimension.dim_value for dimension in value.type.tensor_type.shape.dim]
    if not value.type.tensor_type.HasField("shape") or min(shape[len(shape) > 1 :], default=1) < 1:
        message = f"the input `{value.name}` has no fixed size"
        raise CircuitError(message, fix="Export the model with only its batch size left open.")
    return shape


def _check_arithmetic(operator: str, inputs: Sequence[Array | None]) -> None:
    """Sums neither round nor wrap. An operator's inputs have one type, which a constant shows."""
    for dtype in (tensor.dtype for tensor in inputs if tensor is not None):
        if dtype.kind in "iu" and (operator == "Div" or dtype not in (np.int32, np.int64)):
            effect = "rounds" if operator == "Div" else "wraps around"
            raise CircuitError(f"it {effect} in {dtype}", fix="Cast its inputs to float first.")


def _as_sums(tensor: Array) -> Array:
    return (
        each(lambda number: Sum({}, 1, number), numbers(tensor)) if is_constant(tensor) else tensor
    )


def _relabelled(operator: str, inputs: list[Any]) -> Classes:
    if operator in _KEEPING_CLASSES and isinstance(inputs[0], Classes):
        return inputs[0]
    if operator in _LABELLING and isinstance(classes := inputs[1], Classes) and not classes.labels:
        return classes._replace(labels=class_names(inputs[0].ravel().tolist()))
    raise CircuitError("it computes with a class, which can only be an output")


def _value(attribute: onnx.AttributeProto) -> Any:
    value = onnx.helper.get_attribute_value(attribute)
    if attribute.type in (attribute.FLOAT, attribute.FLOATS):
        return as_held(np.asarray(value, np.float32))
    if attribute.type == attribute.STRINGS:
        return [text.decode() for text in value]
    return value.decode() if attribute.type == attribute.STRING else value
