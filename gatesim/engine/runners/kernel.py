"""The compiled runner. It executes the same steps as the integer runner, on vectors.

Memory is a row of slots, each of which holds one signal over a block of rows: few enough for the
live slots to stay in cache, and enough to hide the cost of reading a step.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain

from gatesim.engine.boolean.program import AND, LOW, MAJ, MUX, XOR, XOR3, Program, operate
from gatesim.engine.rows import BLOCK_BITS, counting_patterns
from gatesim.engine.runners.machine_code import (
    VECTOR_BYTES,
    Buffer,
    Value,
    Writer,
    address_of,
    machine_function,
)
from gatesim.engine.runners.schedule import ADDER, Block, Schedule, schedule

_SLOT_BYTES = 2**BLOCK_BITS // 8
_STEP_BYTES, _BLOCK_BYTES = 6 * 4, 2 * 4  # As 32-bit integers.

_READ, _WRITE = ADDER + 1, ADDER + 2
"""Steps that copy an input to a slot, and an operand to an output. The last field numbers those."""

_COMMONEST_FIRST = AND, ADDER, XOR, MAJ, XOR3, MUX, _WRITE, _READ


class KernelSweep:
    """Runs chunks of 2^chunk_bits consecutive rows, on any number of threads at once."""

    def __init__(self, program: Program, chunk_bits: int) -> None:
        swept = range(program.inputs - chunk_bits + 1, program.inputs - BLOCK_BITS + 1)
        scheduled = schedule(program, swept)
        self._kernel, self._blocks = Kernel(scheduled), _int32s(scheduled.blocks)
        counting = (bits.to_bytes(_SLOT_BYTES, "little") for bits in counting_patterns(BLOCK_BITS))
        self._trailing = b"\xff" * _SLOT_BYTES * len(swept) + b"".join(counting)

    def run(self, leading: Sequence[int], buffer: memoryview, stride: int) -> None:
        """With the leading inputs fixed, pack output k into `buffer` from byte k * stride."""
        fixed = b"".join(bytes([0xFF * bit]) * _SLOT_BYTES for bit in leading)
        self._kernel.run(self._blocks, fixed + self._trailing, bytearray(), buffer, stride)


class Kernel:
    """A schedule, ready to run. Each block starts by reading the first `reads` inputs."""

    def __init__(self, scheduled: Schedule, reads: int = 0) -> None:
        first = ((_READ, LOW, LOW, LOW, k + 1, k) for k in range(reads))
        last = ((_WRITE, operand, LOW, LOW, 0, k) for k, operand in enumerate(scheduled.outputs))
        self._steps = _int32s(chain(first, scheduled.steps, last))
        self._slots, self._reads, self._outputs = scheduled.slots, reads, len(scheduled.outputs)

    def run_packed(self, patterns: memoryview, size: int) -> bytearray:
        """Packed inputs of `size` bytes each in, packed outputs out. They fill whole blocks."""
        result = bytearray(self._outputs * size)
        blocks = _int32s(Block(0, number) for number in range(size // _SLOT_BYTES))
        self.run(blocks, b"", patterns, result, size)
        return result

    def run(
        self, blocks: array[int], inputs: bytes, source: Buffer, target: Buffer, stride: int
    ) -> None:
        """`inputs` fills the first slots. Signal k of `source` or `target` is at k * stride."""
        size = len(blocks) // 2 * _SLOT_BYTES
        for buffer, count in ((source, self._reads), (target, self._outputs)):
            assert not count or memoryview(buffer).nbytes >= (count - 1) * stride + size
        memory = bytearray(self._slots * _SLOT_BYTES + VECTOR_BYTES)
        start = -address_of(memory) % VECTOR_BYTES  # A vector must not straddle two cache lines.
        memory[start + _SLOT_BYTES : start + _SLOT_BYTES + len(inputs)] = inputs
        places = address_of(memory) + start, address_of(source), address_of(target)
        _run_blocks(*_span(blocks), *_span(self._steps), *places, stride)


@machine_function
def _run_blocks(
    code: Writer,
    blocks: Value,
    blocks_end: Value,
    steps: Value,
    steps_end: Value,
    memory: Value,
    source: Value,
    target: Value,
    stride: Value,
) -> None:
    """This runs once, to write the machine code. Python's `if` and `for` leave no trace in it."""
    with code.loop(blocks, blocks_end, _BLOCK_BYTES) as block:
        first_step, number = code.int32s(block, 2)
        with code.loop(steps + first_step * _STEP_BYTES, steps_end, _STEP_BYTES) as step:
            (kind,) = code.int32s(step, 1)
            for operation in code.cases(kind, _COMMONEST_FIRST):
                *operands, result, last = code.int32s(step + 4, 5)
                reads = [(memory + (x >> 1) * _SLOT_BYTES, code.spread(x & 1)) for x in operands]
                port = last * stride + number * _SLOT_BYTES
                result, total = memory + result * _SLOT_BYTES, memory + last * _SLOT_BYTES
                with code.loop(0, _SLOT_BYTES, VECTOR_BYTES) as at:
                    a, b, c = (code.load_vector(slot + at) ^ invert for slot, invert in reads)
                    if operation == _READ:
                        code.store_vector(result + at, code.load_vector(source + port + at))
                    elif operation == _WRITE:
                        code.store_vector(target + port + at, a)
                    elif operation == ADDER:
                        code.store_vector(result + at, operate(MAJ, a, b, c))
                        code.store_vector(total + at, operate(XOR3, a, b, c))
                    else:
                        code.store_vector(result + at, operate(operation, a, b, c))


def _int32s(records: Iterable[Iterable[int]]) -> array[int]:
    return array("i", list(chain.from_iterable(records)))


def _span(numbers: array[int]) -> tuple[int, int]:
    start, count = numbers.buffer_info()
    return start, start + count * numbers.itemsize
