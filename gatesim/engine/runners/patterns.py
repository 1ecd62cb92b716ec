"""Running a program on given rows, with whichever runner is quicker."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.boolean.program import Program
from gatesim.engine.boolean.recovery import recover
from gatesim.engine.rows import BLOCK_BITS
from gatesim.engine.runners import integers, planning
from gatesim.engine.runners.schedule import schedule
from gatesim.model.memory import collector_paused
from gatesim.model.progress import Progress, unreported

Bytes = NDArray[np.uint8]

_PIECE_BYTES = 2**23  # Packing makes eight passes over a piece, so it should stay in the cache.
_BLOCK_ROWS = 2**BLOCK_BITS


def run_rows(program: Program, rows: Bytes, progress: Progress = unreported) -> Bytes:
    """Rows × inputs of 0 and 1 in, rows × outputs out. Any other value raises ValueError."""
    ports = program.inputs + len(program.outputs)
    plan = planning.plan(program, len(rows), ports)
    with collector_paused():
        run_packed = _runner(program, plan.recover, plan.compiled)
    most = min(_PIECE_BYTES // max(1, ports), int(planning.PIECE_SECONDS / plan.row_seconds))
    piece = max(1, most // _BLOCK_ROWS) * _BLOCK_ROWS
    result = np.empty((len(rows), len(program.outputs)), np.uint8)

    def run(start: int) -> int:
        packed = _pack(rows[start : start + piece], _BLOCK_ROWS if plan.compiled else 64)
        _unpack(run_packed(packed), result[start : start + piece])
        return min(start + piece, len(rows))

    # NumPy releases the GIL while it packs, so even the integer runner gains from threads.
    threads = planning.cores() if len(rows) > piece else 1
    for done in planning.in_order(run, range(0, len(rows), piece), threads):
        progress(done, len(rows))
    return result


@lru_cache(maxsize=2)
def _runner(program: Program, recovers: bool, compiled: bool) -> Callable[[Bytes], Bytes]:
    """Kept, since a file's rows arrive a block at a time."""
    scheduled = schedule(recover(program) if recovers else program)
    if compiled:
        from gatesim.engine.runners.kernel import Kernel

        run_packed = Kernel(scheduled, program.inputs).run_packed
    else:
        run_packed = partial(integers.run_packed, scheduled, program.inputs)

    def run(patterns: Bytes) -> Bytes:
        size = patterns.shape[1]
        packed = run_packed(patterns.reshape(-1).data, size)
        return np.frombuffer(packed, np.uint8).reshape(len(scheduled.outputs), size)

    return run


# The order of rows inside a piece is free, as long as unpacking undoes it. Bit k of a byte comes
# from the kth eighth of the piece, which turns packing into eight passes over contiguous words.


def _pack(rows: Bytes, multiple: int) -> Bytes:
    """Inputs × bytes, with the rows padded to a multiple."""
    if len(rows) % multiple:
        rows = np.pad(rows, ((0, -len(rows) % multiple), (0, 0)))
    size, inputs = len(rows) // 8, rows.shape[1]
    eighths = np.ascontiguousarray(rows).reshape(8, size * inputs).view(np.uint64)
    packed = np.zeros_like(eighths[0])
    for eighth in eighths[::-1]:
        if eighth.view(np.uint8).max(initial=0) > 1:
            raise ValueError("a row holds a value other than 0 and 1")
        packed <<= 1
        packed |= eighth
    return np.ascontiguousarray(packed.view(np.uint8).reshape(size, inputs).T)


def _unpack(packed: Bytes, rows: Bytes) -> None:
    by_row = packed.T.copy()
    words = by_row.reshape(-1).view(np.uint64)
    for start in range(0, len(rows), len(by_row)):
        eighth = rows[start : start + len(by_row)]
        np.bitwise_and(by_row[: len(eighth)], 1, out=eighth)
        words >>= 1
