"""The rows of a truth table on which some conditions hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.boolean.program import Logic, Program, inverse
from gatesim.engine.conditions.formulas import Condition, parse_condition
from gatesim.engine.rows import row_bits
from gatesim.engine.runners.patterns import run_rows
from gatesim.model import limits
from gatesim.model.errors import CircuitError
from gatesim.model.progress import unreported
from gatesim.tables.bits import Packed
from gatesim.tables.columns import TableColumn
from gatesim.tables.high_rows import Matches, count_rows, high_rows, skipped
from gatesim.tables.tabulator import Tabulator

_BATCH_CELLS = 2**22
_SIZE_SECONDS, _COUNT_SECONDS = 1, 60
"""The longest enumeration that is worth making to size up a table, and for `counts`."""
_WORD_BITS = 64


def filtered(whole: Tabulator, formulas: Sequence[str], rows: slice | range | None) -> Tabulator:
    """Just the rows on which all the formulas hold. `rows` picks among those."""
    conditions = [parse_condition(whole.circuit, text, "--where") for text in formulas]
    found = Filtered(whole.circuit, whole.fixed, whole.free, whole.rows, whole.progress, conditions)
    if found.selector is None and whole.row_count > limits.BITS_ROWS and not (rows and rows.stop):
        raise CircuitError(
            f"the table has 2^{len(whole.free)} rows, and each must be tried, since --where reads"
            " a neuron that is not two-valued",
            fix="Fix some inputs with --set, or ask for the first few rows with --rows :10.",
        )
    if rows is None:
        return found
    from_the_end = min(rows.start or 0, rows.stop or 0) < 0
    every = range(found.row_count) if from_the_end else whole.rows
    return replace(found, rows=every[rows.start : rows.stop])


@dataclass(frozen=True)
class Filtered(Tabulator):
    """Its `rows` count only the matching rows, and may run past the last of them."""

    conditions: Sequence[Condition]

    @cached_property
    def selector(self) -> Program | None:
        """The program that is high on the matching rows, if a program is the way to them."""
        circuit, whole = self.circuit, self._whole
        signals = {signal: None for condition in self.conditions for signal in condition.signals}
        if not (circuit.dont_care or whole.is_boolean(list(signals))):
            return None
        logic = Logic(len(self.free))
        inputs = dict(zip(self.free, logic.inputs, strict=True))
        holds = [c.literal(circuit, logic, inputs, self.fixed) for c in self.conditions]
        # Nothing is known of an output where it is a don't-care, so such a row does not match.
        freeing = circuit.dont_care.output_signals if circuit.dont_care else {}
        read = [free for name, free in freeing.items() if circuit.signal(name) in signals]
        unknown = logic.include(whole.program((), read), logic.inputs)
        return logic.program([logic.all_of([*holds, *map(inverse, unknown)])])

    @cached_property
    def row_count(self) -> int:
        counted = self._counted_rows
        return sum(len(offsets) for _, offsets in self._wanted()) if counted is None else counted

    def rows_past(self, limit: int) -> int | None:
        if self.rows.stop - self.rows.start <= limit:
            return None
        return self._counted_rows if (self._counted_rows or 0) > limit else None

    @property
    def is_whole(self) -> bool:
        return False

    def run(self, program: Program) -> Iterator[Packed]:
        for inputs in self._batches():
            outputs = np.packbits(run_rows(program, inputs).T, axis=1, bitorder="little")
            yield Packed(len(inputs), [column.tobytes() for column in outputs])

    def counts_without_listing(self, columns: Sequence[TableColumn]) -> list[int] | None:
        if not self.selector or self.rows != self._whole.rows:
            return None
        if not (highs := self.stated_highs(columns)):
            return None
        logic = Logic(len(self.free))
        (matching,) = logic.include(self.selector, logic.inputs)
        both = [logic.and_(matching, high) for high in logic.include(highs, logic.inputs)]
        return count_rows(logic.program(both), _COUNT_SECONDS, self.progress)

    @property
    def _whole(self) -> Tabulator:
        every = range(1 << len(self.free))
        return Tabulator(self.circuit, self.fixed, self.free, every, unreported)

    @cached_property
    def _counted_rows(self) -> int | None:
        """The number of rows, if that can be had without finding each."""
        counts = count_rows(self.selector, _SIZE_SECONDS, self.progress) if self.selector else None
        return max(0, min(*counts, self.rows.stop) - self.rows.start) if counts else None

    def _batches(self) -> Iterator[NDArray[np.uint8]]:
        """The inputs' bits on the wanted rows. All batches but the last fill whole bytes."""
        inputs = len(self.free)
        size = max(8, _BATCH_CELLS // (inputs + 1) // 8 * 8)
        waiting, count = [], 0
        for first, offsets in self._wanted():
            for start in range(0, len(offsets), size):
                waiting.append(_input_bits(first, offsets[start : start + size], inputs))
                if (count := count + len(waiting[-1])) >= size:
                    batch, rest = np.split(np.concatenate(waiting), [size])
                    waiting, count = [rest], len(rest)
                    yield batch
        if count:
            yield np.concatenate(waiting)

    def _wanted(self) -> Iterator[Matches]:
        """The matches that `rows` asks for."""
        if self.rows.start >= self.rows.stop:
            return
        passed, rest = skipped(self.selector, self.rows.start) if self.selector else (0, None)
        for first, offsets in high_rows(rest) if rest else self._tried():
            self.progress(first, 1 << len(self.free))
            start, stop = (
                min(max(end - passed, 0), len(offsets)) for end in (self.rows.start, self.rows.stop)
            )
            yield first, offsets[start:stop]
            if (passed := passed + len(offsets)) >= self.rows.stop:
                return

    def _tried(self) -> Iterator[Matches]:
        first = 0
        for rows, inputs, _ in self._whole.values(self.free, (), len(self.free)):
            holds = [
                condition.holds_on(self.circuit, inputs, rows) for condition in self.conditions
            ]
            yield first, np.flatnonzero(np.all(holds, axis=0))
            first += rows


def _input_bits(first: int, offsets: NDArray[Any], inputs: int) -> NDArray[np.uint8]:
    """Rows × inputs. The rows are of one aligned block, so they differ only in the last word."""
    leading, last_word = divmod(first, 1 << _WORD_BITS)
    words = (offsets.astype(np.uint64) + np.uint64(last_word)).astype(">u8")
    split = max(0, inputs - _WORD_BITS)
    bits = np.empty((len(offsets), inputs), np.uint8)
    bits[:, :split] = row_bits(leading, split)
    word_bits = np.unpackbits(words.view(np.uint8)).reshape(-1, _WORD_BITS)
    bits[:, split:] = word_bits[:, _WORD_BITS - (inputs - split) :]
    return bits
