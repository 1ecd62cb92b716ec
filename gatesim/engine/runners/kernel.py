"""The compiled runner. It executes the same steps as the integer runner, on vectors.

Memory is one flat array of words, in which slot s is the _WORDS words from s * _WORDS: small
enough for the live slots to stay in cache, and large enough to hide the cost of reading a step.
"""

from collections.abc import Sequence

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from gatesim.engine.boolean.program import AND, MAJ, MUX, XOR, XOR3, Program, operate
from gatesim.engine.rows import BLOCK_BITS, counting_patterns
from gatesim.engine.runners.jit import compiled
from gatesim.engine.runners.schedule import ADDER, Schedule, schedule
from gatesim.engine.runners.vectors import VECTOR_WORDS, load, spread, store

Words = NDArray[np.int64]
Indices = NDArray[np.int32]

_WORDS = 2**BLOCK_BITS // 64

register_jitable(operate)


class KernelSweep:
    """Runs chunks of 2^chunk_bits consecutive rows, on any number of threads at once."""

    def __init__(self, program: Program, chunk_bits: int) -> None:
        self.inputs = program.inputs
        plan = schedule(program, range(self.inputs - chunk_bits + 1, self.inputs - BLOCK_BITS + 1))
        self.code = Code(plan)
        jumps = [_WORDS << (self.inputs - slot - BLOCK_BITS) for slot in plan.swept]
        self.digits = np.array([plan.swept, plan.restarts, jumps], np.int64)
        counting = (bits.to_bytes(8 * _WORDS, "little") for bits in counting_patterns(BLOCK_BITS))
        self.counting = np.frombuffer(b"".join(counting), np.int64).reshape(BLOCK_BITS, _WORDS)

    def run(self, leading: Sequence[int], buffer: memoryview, stride: int) -> None:
        """With the leading inputs fixed, pack output k into `buffer` from byte k * stride."""
        memory = self.code.new_memory()
        slots = memory.reshape(-1, _WORDS)
        slots[1 : len(leading) + 1] = -np.array(leading, np.int64)[:, None]
        slots[self.inputs + 1 - BLOCK_BITS : self.inputs + 1] = self.counting
        target = np.frombuffer(buffer, np.int64)
        _sweep(self.code.steps, self.code.outputs, self.digits, memory, target, stride // 8)


class Code:
    """A schedule as arrays."""

    def __init__(self, plan: Schedule) -> None:
        self.steps = np.array(plan.steps, np.int32).reshape(-1, 6)
        self.outputs = np.array(plan.outputs, np.int32)
        self.slots = plan.slots

    def new_memory(self) -> Words:
        """Zeroed, and starting on a cache line."""
        words = np.zeros(self.slots * _WORDS + VECTOR_WORDS, np.int64)
        return words[-words.ctypes.data % 64 // 8 :][: self.slots * _WORDS]

    def run_packed(self, patterns: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Inputs × bytes in, outputs × bytes out. The bytes must fill whole blocks."""
        words = patterns.view(np.int64)
        result = np.empty((len(self.outputs), words.shape[1]), np.int64)
        _run_patterns(self.steps, self.outputs, words, self.new_memory(), result.reshape(-1))
        return result.view(np.uint8)


@compiled
def _sweep(
    steps: Indices, outputs: Indices, digits: Words, memory: Words, target: Words, stride: int
) -> None:
    start = restart = 0
    for count in range(1 << digits.shape[1]):
        digit = 0
        while count and count % (1 << digit) == 0:
            slot, restart = digits[0, digit], digits[1, digit]
            _copy(memory, slot * _WORDS, memory, slot * _WORDS, 1)
            start ^= digits[2, digit]
            digit += 1
        _run_block(steps[restart:], outputs, memory, target, start, stride)


@compiled
def _run_patterns(
    steps: Indices, outputs: Indices, patterns: Words, memory: Words, target: Words
) -> None:
    inputs, stride = patterns.shape
    for start in range(0, stride, _WORDS):
        for k in range(inputs):
            _copy(patterns, k * stride + start, memory, (k + 1) * _WORDS, 0)
        _run_block(steps, outputs, memory, target, start, stride)


@compiled
def _run_block(
    steps: Indices, outputs: Indices, memory: Words, target: Words, start: int, stride: int
) -> None:
    for k in range(len(steps)):
        # Each call names a constant, so each becomes a loop with no branch in it.
        if steps[k, 0] == AND:
            _step(AND, steps, k, memory)
        elif steps[k, 0] == ADDER:
            _step(ADDER, steps, k, memory)
        elif steps[k, 0] == XOR:
            _step(XOR, steps, k, memory)
        elif steps[k, 0] == MAJ:
            _step(MAJ, steps, k, memory)
        elif steps[k, 0] == XOR3:
            _step(XOR3, steps, k, memory)
        else:
            _step(MUX, steps, k, memory)
    for k in range(len(outputs)):
        _copy(memory, (outputs[k] >> 1) * _WORDS, target, k * stride + start, outputs[k] & 1)


@register_jitable(inline="always")  # type: ignore[untyped-decorator]
def _step(operation: int, steps: Indices, k: int, memory: Words) -> None:
    a, b, c = steps[k, 1], steps[k, 2], steps[k, 3]
    result, total = steps[k, 4] * _WORDS, steps[k, 5] * _WORDS
    for word in range(0, _WORDS, VECTOR_WORDS):
        x = load(memory, (a >> 1) * _WORDS + word) ^ spread(-(a & 1))
        y = load(memory, (b >> 1) * _WORDS + word) ^ spread(-(b & 1))
        z = load(memory, (c >> 1) * _WORDS + word) ^ spread(-(c & 1))
        if operation == ADDER:
            store(memory, result + word, operate(MAJ, x, y, z))
            store(memory, total + word, operate(XOR3, x, y, z))
        else:
            store(memory, result + word, operate(operation, x, y, z))


@register_jitable  # type: ignore[untyped-decorator]
def _copy(source: Words, start: int, target: Words, to: int, invert: int) -> None:
    for word in range(0, _WORDS, VECTOR_WORDS):
        store(target, to + word, load(source, start + word) ^ spread(-invert))
