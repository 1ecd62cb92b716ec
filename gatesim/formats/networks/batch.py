"""Reading one row of a model that was exported for a fixed batch of several.

That is right only if the model treats every row alike, and apart from the others. So a tensor that
depends on the inputs must always hold the rows one after another along its first axis. Only the
first row's part is kept, and an operator that would break this rule is refused.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.formats.networks.operators import Call, Classes, is_constant
from gatesim.model.errors import CircuitError

_PRODUCTS = ("MatMul", "Gemm")
_DEFAULT_AXES = {"Softmax": -1, "LogSoftmax": -1, "ArgMax": 0}


class Batch:
    """With one row there is nothing to mix, so every method then leaves things as they are."""

    def __init__(self, input_shapes: Iterable[Sequence[int]]) -> None:
        """A first dimension of 0 is one that the model leaves open."""
        sizes = {shape[0] if len(shape) > 1 else 1 for shape in input_shapes}
        self.rows = max([1, *sizes])
        if not sizes <= {0, self.rows}:
            raise self._refusal("its inputs do not all have")

    def whole_shape(self, row: Array) -> tuple[int, ...]:
        """The shape that the model gives to the tensor of which this is the first row's part."""
        return (self.rows * len(row), *row.shape[1:]) if row.ndim else ()

    def first_part(self, whole: Array) -> Array:
        if self.rows == 1:
            return whole
        if not whole.ndim or len(whole) % self.rows:
            raise self._refusal()
        return whole[: len(whole) // self.rows]

    def repeated(self, row: Array, step: int = 0) -> Array:
        """The whole tensor, if the numbers of each row are `step` more than those of the last."""
        if self.rows == 1:
            return row
        return np.add.outer(step * np.arange(self.rows), row).reshape(self.whole_shape(row))

    def one_row(self, whole: Array, step: int = 0) -> Array:
        """The inverse of `repeated`. A tensor that `repeated` cannot give is refused."""
        row = self.first_part(whole)
        if self.rows > 1 and not np.array_equal(self.repeated(row, step), whole):
            raise self._refusal()
        return row

    def operands(self, call: Call, inputs: Sequence[Array | None]) -> Sequence[Array | None]:
        """The inputs of an operator that computes, with constants cut down to one row as well."""
        varying = _varying(inputs)
        if self.rows == 1 or not varying:
            return inputs
        rank, is_product = varying[0].ndim, call.name in _PRODUCTS
        if (
            any(tensor.ndim != rank for tensor in varying)
            or (is_product and (inputs[0] is not varying[0] or rank == 1))
            or (call.name in _DEFAULT_AXES and _axis(call) % rank == 0)
        ):
            raise self._refusal()
        cut = list(inputs)
        for position, tensor in enumerate(inputs):
            if tensor is None or not is_constant(tensor) or (is_product and position == 1):
                continue
            if tensor.ndim > rank:
                raise self._refusal()
            if tensor.ndim == rank and len(tensor) > 1:
                cut[position] = self.one_row(tensor)
        return cut

    def check_result(self, inputs: Sequence[Array | None], result: Array | Classes) -> None:
        """A result grows along its first axis if, say, each row has a scale of its own."""
        if self.rows == 1 or isinstance(result, Classes):
            return
        if any(len(tensor) != len(result) for tensor in _varying(inputs)):
            raise self._refusal()

    def _refusal(self, what: str = "it mixes, moves or tells apart") -> CircuitError:
        return CircuitError(
            f"{what} the {self.rows:,} rows of the model's batch",
            fix="A circuit takes one row. Export the model with a first dimension of 1.",
        )


def _varying(inputs: Sequence[Array | None]) -> list[Array]:
    return [tensor for tensor in inputs if tensor is not None and not is_constant(tensor)]


def _axis(call: Call) -> int:
    return int(call.attributes.get("axis", _DEFAULT_AXES[call.name]))
