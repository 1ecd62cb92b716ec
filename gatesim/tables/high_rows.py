"""Finding and counting the rows on which a program is high, among too many to try each."""

from collections.abc import Iterator
from contextlib import suppress
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.boolean.bdd import TooLarge, bdds_of
from gatesim.engine.boolean.program import HIGH, Logic, Program
from gatesim.engine.rows import unpacked
from gatesim.engine.runners.exhaustive import Runner, count_high, seconds_to_run
from gatesim.model.progress import Progress

Matches = tuple[int, NDArray[np.intp]]
"""A row's number, and how far after it each of some high rows is."""

_AT_ONCE_SECONDS = 0.05
"""An enumeration so short is quicker than preparing any other method."""


def high_rows(program: Program) -> Iterator[Matches]:
    """The rows on which a program is high, in order.

    SAT skips straight to them, but may be stuck where enumeration would not be. So it gets as long
    as enumeration would take, and then enumeration goes on from where it stopped.
    """
    seconds, done = seconds_to_run(program), 0
    if seconds > _AT_ONCE_SECONDS:
        from gatesim.solvers.rows import high_blocks

        deadline = monotonic() + seconds
        for first, highs in high_blocks(program):
            yield first, np.flatnonzero(unpacked(highs, highs.bit_length()))
            done = first + highs.bit_length()
            if monotonic() > deadline and done < 1 << program.inputs:
                break
        else:
            return
    for first, rows, (packed,) in Runner(program, range(done, 1 << program.inputs)).chunks():
        offsets = _set_bits(np.frombuffer(packed, np.uint8))
        yield first, offsets[(max(0, done - first) <= offsets) & (offsets < rows)]


def _set_bits(packed: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Only the bytes that are not 0 are opened, since matches are often few."""
    used = np.flatnonzero(packed)
    byte, bit = np.unpackbits(packed[used, None], axis=1, bitorder="little").nonzero()
    return 8 * used[byte] + bit


def count_rows(program: Program, most_seconds: float, progress: Progress) -> list[int] | None:
    """On how many rows each output is high, if a decision diagram or so long a run can tell."""
    seconds = seconds_to_run(program)
    if seconds > _AT_ONCE_SECONDS:
        with suppress(TooLarge):
            _, read, outputs = bdds_of(program)
            return [rows.bit_count() << program.inputs - len(read) for rows in outputs]
    return count_high(program, progress) if seconds <= most_seconds else None


def skipped(program: Program, count: int) -> tuple[int, Program]:
    """How many of the first `count` high rows could be skipped, and the program without them."""
    if count and seconds_to_run(program) > _AT_ONCE_SECONDS:
        with suppress(TooLarge):
            passed, bits = _nth_high_row(program, count)
            logic, later = Logic(program.inputs), HIGH
            for literal, bit in reversed(list(zip(logic.inputs, bits, strict=True))):
                later = logic.and_(literal, later) if bit else logic.or_(literal, later)
            return passed, logic.program([logic.and_(later, *logic.include(program, logic.inputs))])
    return 0, program


def _nth_high_row(program: Program, count: int) -> tuple[int, list[bool]]:
    """The last row with at most `count` high rows before it: how many it has, and its bits."""
    space, read, (rest,) = bdds_of(program)
    variables = dict(zip(read, space.variables, strict=True))
    passed, bits, unread = 0, [], program.inputs - len(read)
    for variable in range(1, program.first_gate):
        if variable in variables:
            high = rest & variables[variable]
            low = rest ^ high
        else:
            low, high, unread = rest, rest, unread - 1
        below = low.bit_count() << unread
        bits.append(passed + below <= count)
        passed, rest = (passed + below, high) if bits[-1] else (passed, low)
    return passed, bits
