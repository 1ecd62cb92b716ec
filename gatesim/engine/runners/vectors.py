"""A 512-bit value for numba, with `&`, `|` and `^`.

LLVM splits it into the widest registers that the processor has. Spelling the vectors out, rather
than hoping that loops are vectorised, lets a step write over its own operand at full speed.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

VECTOR_WORDS = 8
_LLVM_VECTOR = ir.VectorType(ir.IntType(64), VECTOR_WORDS)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="gatesim.Vector")


_VECTOR = _VectorType()
register_model(_VectorType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _LLVM_VECTOR)
)


def _define(symbol: Any, instruction: str) -> None:
    type_callable(symbol)(lambda context: lambda a, b: _VECTOR if a == b == _VECTOR else None)
    lower_builtin(symbol, _VECTOR, _VECTOR)(
        lambda context, builder, signature, operands: getattr(builder, instruction)(*operands)
    )


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _LLVM_VECTOR.as_pointer())


def _load(typing: Any, words: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(address, align=1, typ=_LLVM_VECTOR)

    return _VECTOR(words, types.int64), emit


def _store(typing: Any, words: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)
        return context.get_dummy_value()

    return types.none(words, types.int64, _VECTOR), emit


def _spread(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = _LLVM_VECTOR(None)
        for lane in range(VECTOR_WORDS):
            vector = builder.insert_element(vector, arguments[0], ir.IntType(32)(lane))
        return vector

    return _VECTOR(types.int64), emit


load = intrinsic(_load)
"""load(words, index): the vector at that index of a flat int64 array. Bounds are not checked."""

store = intrinsic(_store)
"""store(words, index, vector)"""

spread = intrinsic(_spread)
"""spread(word): the word in every lane."""
