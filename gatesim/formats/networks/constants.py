"""An ONNX model's constants: reading them, and computing others with onnx's own evaluator.

Floats are held as the float64 with the same shortest spelling, so that 0.1 means 0.1.
"""

import math
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper, shape_inference
from onnx.reference import ReferenceEvaluator

from gatesim.engine.numeric.signals import Array, widened
from gatesim.formats.files import read_file
from gatesim.model import limits
from gatesim.model.errors import CircuitError

RESHAPING = frozenset(("Reshape", "Flatten", "Squeeze", "Unsqueeze"))
"""Operators that keep the elements in their order."""
MOVING = RESHAPING | {"Identity", "Transpose", "Concat", "Split", "Slice", "Gather", "Expand"}
"""Operators that only move elements about."""
_COMPUTING = """
    Constant ConstantOfShape Shape Size Range Cast CastLike Add Sub Mul Div Mod Pow Sqrt Reciprocal
    Neg Abs Sign Round Floor Ceil Clip Min Max Exp Log Relu Sigmoid Tanh Equal Greater Less Not
    GreaterOrEqual LessOrEqual Where ReduceMean ReduceMax ReduceMin ReduceSum ReduceProd
"""
FOLDED = MOVING.union(_COMPUTING.split())
"""Operators that are computed on constants. Each takes time in proportion to its tensors."""

_SHAPE_ELEMENTS = 64  # Shape inference needs the values of shapes and axes, but not of weights.


class Constants:
    def __init__(self, path: str, opset: int) -> None:
        self._path, self._opset = Path(path), opset
        self._files: dict[str, bytes] = {}
        self._room = 10 * limits.EDGES  # A weight may be quantised, cast and transposed in turn.

    def read(self, tensor: onnx.TensorProto) -> Array:
        self.reserve(tensor.dims)
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            tensor.raw_data = self._external_bytes({e.key: e.value for e in tensor.external_data})
            tensor.data_location = onnx.TensorProto.DEFAULT
        return as_held(numpy_helper.to_array(tensor))

    def compute(self, node: onnx.NodeProto, inputs: Sequence[Array | None]) -> list[Array]:
        for attribute in node.attribute:
            if attribute.HasField("sparse_tensor"):
                raise CircuitError("sparse tensors are not supported")
            if attribute.HasField("t"):
                value = self.read(attribute.t)
                if node.op_type == "Constant":
                    return [value]
        with _explained():
            for shape in self._shapes(node, _by_name(node, inputs)):
                self.reserve(shape)
        return self.evaluate(node, inputs)

    def evaluate(self, node: onnx.NodeProto, inputs: Sequence[Array | None]) -> list[Array]:
        """As `compute`, for a node whose results are known to take no room."""
        # Given a bare node, the evaluator would take the newest version of its operator.
        outputs = [helper.make_empty_tensor_value_info(name) for name in node.output]
        graph = helper.make_graph([node], "node", [], outputs)
        with _explained(), warnings.catch_warnings(action="ignore"):
            evaluator = ReferenceEvaluator(graph, opsets={"": self._opset})
            results = evaluator.run(None, _by_name(node, inputs))
        return [as_held(np.asarray(result)) for result in results]

    def reserve(self, shape: Sequence[int]) -> None:
        """Refuse a tensor that is too large, before it is made."""
        size = math.prod(max(1, length) for length in shape)
        self._room -= size
        if size > limits.EDGES or self._room < 0:
            raise CircuitError(f"it has too many numbers: a tensor may have {limits.EDGES:,}")

    def _shapes(self, node: onnx.NodeProto, given: Mapping[str, Array]) -> list[list[int]]:
        if node.op_type not in ("ConstantOfShape", "Range", "Expand", "Gather", "Concat"):
            # The others give no more elements than their inputs have, once those are broadcast.
            is_elementwise = node.op_type not in MOVING and not node.op_type.startswith("Reduce")
            shapes = [array.shape for array in given.values()]
            return [list(np.broadcast_shapes(*shapes) if is_elementwise else shapes[0])]
        types = {
            name: helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in given.items()
        }
        data = {
            n: numpy_helper.from_array(a) for n, a in given.items() if a.size <= _SHAPE_ELEMENTS
        }
        schema = onnx.defs.get_schema(node.op_type, self._opset)
        found = shape_inference.infer_node_outputs(schema, node, types, data)[node.output[0]]
        dimensions = found.tensor_type.shape.dim
        if not found.tensor_type.HasField("shape") or not all(
            d.HasField("dim_value") for d in dimensions
        ):
            raise CircuitError("the size of its result is unknown")
        return [[dimension.dim_value for dimension in dimensions]]

    def _external_bytes(self, entries: Mapping[str, str]) -> bytes:
        name = entries.get("location", "")
        if name not in self._files:
            path = self._path.parent / name
            beside = {
                os.path.realpath(self._path.parent),
                os.path.dirname(os.path.realpath(self._path)),
            }
            if not name.isprintable() or os.path.dirname(os.path.realpath(path)) not in beside:
                fix = "Put the file of weights in the model's own folder, and export it again."
                raise CircuitError(f"its weights are in `{name}`, which is not beside it", fix=fix)
            if not path.is_file():
                raise CircuitError(f"its weights are in {path}, which is missing")
            self._files[name] = read_file(path)
        start, data = int(entries.get("offset", 0)), self._files[name]
        end = start + int(entries.get("length", len(data) - start))
        if end > len(data):
            raise CircuitError(f"its weights are in `{name}`, which is cut off")
        return data[start:end]


def _by_name(node: onnx.NodeProto, inputs: Sequence[Array | None]) -> dict[str, Array]:
    pairs = zip(node.input, inputs, strict=True)
    return {name: array for name, array in pairs if array is not None}


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except CircuitError:
        raise
    except Exception as error:  # onnx has no one type for a malformed node.
        raise CircuitError(f"onnx cannot compute it: {str(error)[:200]}") from None


def as_held(array: Array) -> Array:
    if array.dtype.kind == "V":  # bfloat16 and the other types that NumPy lacks.
        array = array.astype(np.int64 if "int" in array.dtype.name else np.float32)
    if array.dtype.kind == "O":  # Text. Arrays of objects are kept for sums.
        return array.astype(str)
    if array.dtype.kind != "f" or array.dtype == np.float64:
        return array
    # Half precision prints too few digits: its 100.125 would be 100.1.
    distinct, places = np.unique(array.astype(np.float32), return_inverse=True)
    return np.asarray(widened(distinct)[places]).reshape(array.shape)
