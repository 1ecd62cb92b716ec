"""Writing a small function in machine code, through LLVM, with Python's own operators.

llvmlite, the LLVM inside numba, loads and compiles such a function several times faster than numba
loads one from its cache. So nothing is kept on disk between runs.
"""

from __future__ import annotations

import ctypes
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from llvmlite import binding, ir

Buffer = bytearray | memoryview

VECTOR_BYTES = 64
"""LLVM splits a vector into the widest registers that the processor has."""

_INT32, _WORD = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, VECTOR_BYTES // 8)


def _operator(instruction: str) -> Callable[[Value, Value | int], Value]:
    def emit(self: Value, other: Value | int) -> Value:
        operand = _WORD(other) if isinstance(other, int) else other.llvm
        return Value(self.builder, getattr(self.builder, instruction)(self.llvm, operand))

    return emit


class Value:
    """A 64-bit word or a vector that the function will compute. An operator adds an instruction."""

    def __init__(self, builder: Any, llvm: Any) -> None:
        self.builder, self.llvm = builder, llvm

    __add__, __mul__, __rshift__ = _operator("add"), _operator("mul"), _operator("ashr")
    __and__, __or__, __xor__ = _operator("and_"), _operator("or_"), _operator("xor")


class Writer:
    """The statements of the function that is being written. Addresses are not checked."""

    def __init__(self, builder: Any) -> None:
        self._builder = builder

    def int32s(self, address: Value, count: int) -> list[Value]:
        loads = (self._load(address + 4 * k, _INT32) for k in range(count))
        return [Value(self._builder, self._builder.sext(load, _WORD)) for load in loads]

    def load_vector(self, address: Value) -> Value:
        return Value(self._builder, self._load(address, _VECTOR))

    def store_vector(self, address: Value, vector: Value) -> None:
        pointer = self._builder.inttoptr(address.llvm, _VECTOR.as_pointer())
        self._builder.store(vector.llvm, pointer, align=1)

    def spread(self, bit: Value) -> Value:
        """A vector in which every bit is this word, 0 or 1."""
        builder, lanes = self._builder, ir.VectorType(_INT32, _VECTOR.count)
        first = builder.insert_element(_VECTOR(None), builder.neg(bit.llvm), _INT32(0))
        return Value(builder, builder.shuffle_vector(first, first, lanes(None)))

    @contextmanager
    def loop(self, start: Value | int, stop: Value | int, step: int) -> Iterator[Value]:
        """`for value in range(start, stop, step)`, with the `with` block as its body."""
        builder, before = self._builder, self._builder.block
        start, stop = (_WORD(x) if isinstance(x, int) else x.llvm for x in (start, stop))
        body, after = builder.append_basic_block(), builder.append_basic_block()
        builder.cbranch(builder.icmp_signed("<", start, stop), body, after)
        builder.position_at_end(body)
        value = builder.phi(_WORD)
        value.add_incoming(start, before)
        yield Value(builder, value)
        following = builder.add(value, _WORD(step))
        value.add_incoming(following, builder.block)
        builder.cbranch(builder.icmp_signed("<", following, stop), body, after)
        builder.position_at_end(after)

    def cases(self, value: Value, choices: Sequence[int]) -> Iterator[int]:
        """Gives each choice in turn. What is written meanwhile runs if the value is that choice."""
        builder, after = self._builder, self._builder.append_basic_block()
        for choice in choices:
            with builder.if_then(builder.icmp_signed("==", value.llvm, _WORD(choice))):
                yield choice
                builder.branch(after)
        builder.branch(after)
        builder.position_at_end(after)

    def _load(self, address: Value, kind: Any) -> Any:
        pointer = self._builder.inttoptr(address.llvm, kind.as_pointer())
        return self._builder.load(pointer, align=1, typ=kind)


def machine_function(write: Callable[..., None]) -> Callable[..., None]:
    """The function that `write` writes, given a `Writer` and then a `Value` for each argument.

    The result takes integers, and releases the GIL while it runs.
    """
    count, module = len(inspect.signature(write).parameters) - 1, ir.Module()
    function = ir.Function(module, ir.FunctionType(ir.VoidType(), [_WORD] * count), "run")
    builder = ir.IRBuilder(function.append_basic_block())
    write(Writer(builder), *(Value(builder, argument) for argument in function.args))
    builder.ret_void()
    engine = binding.create_mcjit_compiler(binding.parse_assembly(str(module)), _this_machine())
    engine.finalize_object()
    run = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * count)(engine.get_function_address("run"))
    run.engine = engine  # type: ignore[attr-defined]  # It owns the code.
    return run


def address_of(buffer: Buffer) -> int:
    """Where a writable buffer starts. The caller keeps it alive."""
    return ctypes.addressof((ctypes.c_char * 0).from_buffer(buffer))


def _this_machine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    features = ""
    with suppress(RuntimeError):  # LLVM cannot list them on every system.
        features = binding.get_host_cpu_features().flatten()
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(binding.get_host_cpu_name(), features, jit=True)
