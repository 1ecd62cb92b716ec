"""The proof that no single neuron computes an output, as short as can be found."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from gatesim.engine.boolean.program import Logic, inverse, inverted_if
from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock, OutOfTime
from gatesim.model.neuron import LEVELS
from gatesim.solvers.linear_program import LinearProgram
from gatesim.solvers.separability import Separation, separate
from gatesim.synthesis.exact.single import Attempt
from gatesim.synthesis.function import TABLE_INPUTS, Function, high_row
from gatesim.synthesis.weights import Mask, Rows

_MOST_PAIRED_ROWS = 1024
_PAIR_SECONDS = 5
_MOST_SHORTENED_ROWS = 128
_ARGUMENT = """\
There are as many high rows as low rows, and their inputs have the same sum. So whatever the
weights, both groups reach the same total; yet a neuron needs the high rows' to be greater."""

Row = tuple[int, ...]


@dataclass(frozen=True)
class Refutation:
    """High rows and low rows of an output, equal in number, whose inputs have the same sum."""

    output: str
    inputs: tuple[str, ...]
    high: tuple[Row, ...]
    low: tuple[Row, ...]

    def __str__(self) -> str:
        lines = [["", *self.inputs]]
        for level, rows in (("high", self.high), ("low", self.low)):
            for row, times in Counter(rows).items():
                lines.append([level if times == 1 else f"{level}, {times} times", *map(str, row)])
            lines += [["sum", *(str(sum(column)) for column in zip(*rows, strict=True))], []]
        first, *widths = (max(map(len, cells)) for cells in zip(*filter(None, lines), strict=True))
        table = [
            "  " + "  ".join([line[0].ljust(first), *map(str.rjust, line[1:], widths)])
            if line
            else ""
            for line in lines
        ]
        return "\n".join([*table, _ARGUMENT])


def refutation(spec: Circuit, output: str, part: Function, attempt: Attempt) -> Refutation | None:
    """None if no short conflict is found. Inputs that the output ignores are low."""
    groups = _conflicting_rows(part, attempt)
    if groups is None:
        return None
    levels = {name: LEVELS.get(spec.kinds[name], (0, 1)) for name in spec.inputs}

    def whole(bits: list[int]) -> Row:
        known = dict(zip(part.inputs, bits, strict=True))
        return tuple(values[known.get(name, 0)] for name, values in levels.items())

    high, low = (tuple(sorted(map(whole, rows.tolist()))) for rows in groups)
    return Refutation(output, spec.inputs, high, low)


def _conflicting_rows(function: Function, attempt: Attempt) -> tuple[Rows, Rows] | None:
    rows, high = attempt.rows, attempt.high
    complete = len(function.inputs) <= TABLE_INPUTS and len(rows) <= _MOST_PAIRED_ROWS
    if complete and (pairs := _equal_pairs(rows[high], rows[~high])):
        return pairs
    found = separate(rows, high)
    if isinstance(found, Separation):
        return None
    counts = {**found.high, **found.low} if found else {}
    if not complete and (not found or sum(counts.values()) > 4):
        with suppress(OutOfTime):
            if pairs := _crossed_pairs(function, Clock(_PAIR_SECONDS)):
                return pairs
    if not found:
        return None
    times = np.zeros(len(rows), np.int64)
    times[list(counts)] = list(counts.values())
    if times.sum() > 6 and len(rows) <= _MOST_SHORTENED_ROWS:
        times = _shortened(rows, high, times)
    return np.repeat(rows, times * high, axis=0), np.repeat(rows, times * ~high, axis=0)


def _shortened(rows: Rows, high: Mask, times: Rows) -> Rows:
    """How often to count each row in a shorter conflict, if a brief search finds one."""
    signed = np.vstack([rows.T, np.ones(len(rows), np.int8)]) * np.where(high, 1, -1)
    program = LinearProgram(np.ones(len(rows)), 0, times.sum())
    program.require(np.vstack([signed, -signed]), 0)
    program.require(high[None], 3)
    program.make_whole(len(rows))
    if (solution := program.solve(nodes=200)) is None:
        return times
    shorter: Rows = solution.round().astype(np.int64)
    return times if (signed @ shorter).any() else shorter


def _equal_pairs(highs: Rows, lows: Rows) -> tuple[Rows, Rows] | None:
    """Of all pairs of high rows and pairs of low rows, the first two with the same sum."""
    # In base 3, adding two rows of bits carries nothing.
    places = 3 ** np.arange(highs.shape[1])[::-1]
    sums = [np.add.outer(rows @ places, rows @ places) for rows in (highs, lows)]
    common = np.intersect1d(*sums)
    if not len(common):
        return None
    first, second = (np.argwhere(side == common[0])[0] for side in sums)
    return highs[first], lows[second]


def _crossed_pairs(function: Function, clock: Clock) -> tuple[Rows, Rows] | None:
    """By SAT, two high rows that become two low rows when they swap some of their bits."""
    inputs = len(function.inputs)
    logic = Logic(3 * inputs)
    a, b, swap = (logic.inputs[start : start + inputs] for start in range(0, 3 * inputs, inputs))
    crossed = [list(map(logic.mux, swap, x, y)) for x, y in ((a, b), (b, a))]
    demands = []
    for row, low in zip((a, b, *crossed), (0, 0, 1, 1), strict=True):
        value, free = logic.include(function.program, row)
        demands += [inverted_if(value, low), inverse(free)]
    if not (found := high_row(logic.program([logic.all_of(demands)]), clock)):
        return None
    bits = np.array(found, np.int8).reshape(3, inputs)
    return bits[:2], np.where(bits[2], bits[:2], bits[1::-1])
