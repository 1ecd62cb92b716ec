"""Running a program over consecutive rows, with whichever runner is quicker."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gatesim.engine.boolean.program import Logic, Program, cone_of, cut_out
from gatesim.engine.boolean.recovery import recover
from gatesim.engine.rows import BLOCK_BITS, SWEPT_BITS, first_high, row_bits
from gatesim.engine.runners import planning
from gatesim.engine.runners.integers import IntegerSweep
from gatesim.model.memory import collector_paused
from gatesim.model.progress import Progress, unreported

_BUFFER_BYTES = 24 * 2**20
"""For all the chunks under way. More only delays the first write, and less repeats more gates."""


class Chunk(NamedTuple):
    """Rows from `start`, packed for each output. The bytes last until the next chunk is taken."""

    start: int
    rows: int
    outputs: Sequence[memoryview]


class Runner:
    """A program made ready for some consecutive rows, by default all."""

    def __init__(self, program: Program, rows: range | None = None) -> None:
        self.rows = range(1 << program.inputs) if rows is None else rows
        self.inputs, self.outputs = program.inputs, len(program.outputs)
        count = self.rows.stop - self.rows.start
        plan = planning.plan(program, count, self.outputs)
        most = min(
            -(-count // plan.threads),
            8 * _BUFFER_BYTES // (plan.threads + 1) // max(1, self.outputs),
            int(planning.PIECE_SECONDS / plan.row_seconds),
        )
        self.chunk_bits = min(max(most.bit_length() - 1, 8), self.inputs, BLOCK_BITS + SWEPT_BITS)
        with collector_paused():
            program = recover(program) if plan.recover else program
            if plan.compiled and self.inputs >= BLOCK_BITS:
                from gatesim.engine.runners.kernel import KernelSweep

                self.chunk_bits = max(self.chunk_bits, BLOCK_BITS)
                self.run, self.threads = KernelSweep(program, self.chunk_bits).run, plan.threads
            else:
                self.run, self.threads = IntegerSweep(program, self.chunk_bits).run, 1

    def chunks(self, into: memoryview | None = None) -> Iterator[Chunk]:
        """Chunks that cover the rows, in order. The first and last may reach past them.

        `into`, for all rows only, is filled with each output in turn.
        """
        bits = self.chunk_bits
        size = ((1 << bits) + 7) // 8
        stride = size if into is None else size << (self.inputs - bits)
        held = self.threads + 1 if self.threads > 1 else 1
        ring = defaultdict[int, memoryview](lambda: memoryview(bytearray(self.outputs * size)))

        def run(number: int) -> Chunk:
            buffer = ring[number % held] if into is None else into[number * size :]
            self.run(row_bits(number, self.inputs - bits), buffer, stride)
            packed = [buffer[k * stride : k * stride + size] for k in range(self.outputs)]
            return Chunk(number << bits, 1 << bits, packed)

        numbers = range(self.rows.start >> bits, ((self.rows.stop - 1) >> bits) + 1)
        return planning.in_order(run, numbers, self.threads)


def truth_integers(program: Program) -> list[int]:
    """Each output over all rows, as one integer."""
    size = ((1 << program.inputs) + 7) // 8
    packed = memoryview(bytearray(size * len(program.outputs)))
    for _ in Runner(program).chunks(into=packed):
        pass
    return [int.from_bytes(packed[at : at + size], "little") for at in range(0, len(packed), size)]


def count_high(program: Program, progress: Progress = unreported) -> list[int]:
    """For each output, the number of rows on which it is high."""
    used = cut_out(program, cone_of(program, program.outputs), program.outputs)
    totals = [0] * len(program.outputs)
    for chunk in Runner(used).chunks():
        totals = [
            total + bit_count(bits) for total, bits in zip(totals, chunk.outputs, strict=True)
        ]
        progress(chunk.start + chunk.rows, 1 << used.inputs)
    return [total << (program.inputs - used.inputs) for total in totals]


def bit_count(packed: bytes | memoryview) -> int:
    """NumPy counts ten times faster, but is not worth importing for this."""
    if "numpy" not in sys.modules or len(packed) < 1024 or len(packed) % 8:
        return int.from_bytes(packed, "little").bit_count()
    import numpy as np

    return int(np.bitwise_count(np.frombuffer(packed, np.uint64)).sum(dtype=np.uint32))


def scan_for_high(program: Program) -> Iterator[tuple[int, int | None]]:
    """Search the rows in order for one on which any output is high.

    Several times a second this yields the number of rows searched and None, so that the caller
    can show progress or give up. If there is such a row, it comes last, in place of None.
    """
    logic = Logic(program.inputs)
    any_high = logic.program([logic.any_of(logic.include(program, logic.inputs))])
    for chunk in Runner(any_high).chunks():
        packed = bytes(chunk.outputs[0])
        if packed != bytes(len(packed)):
            bits = int.from_bytes(packed, "little")
            yield chunk.start + chunk.rows, chunk.start + first_high(bits)
            return
        yield chunk.start + chunk.rows, None


def seconds_to_run(program: Program) -> float:
    """A rough forecast of the time that `scan_for_high` takes, start-up included."""
    return planning.plan(program, 1 << program.inputs, 0).seconds
