"""The values of signals over a range of rows, from whichever engine the circuit needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import TYPE_CHECKING, Any

from gatesim.engine.boolean.lowering import first_non_boolean, lower_into
from gatesim.engine.boolean.program import LOW, Logic, Program, inverse
from gatesim.engine.runners.exhaustive import Runner, bit_count, count_high
from gatesim.engine.runners.planning import repays_lowering
from gatesim.model.circuit import Circuit
from gatesim.model.numbers import Number
from gatesim.model.progress import Progress
from gatesim.tables.bits import Packed, cut_to
from gatesim.tables.columns import TableColumn
from gatesim.tables.writers import Block, Masked

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BLOCK_CELLS = 2**19


@dataclass(frozen=True)
class Tabulator:
    """Computes some rows of a circuit. Row numbers count over the `free` inputs, in that order."""

    circuit: Circuit
    fixed: Mapping[str, Number]
    free: Sequence[str]
    rows: range
    progress: Progress

    @property
    def row_count(self) -> int:
        return self.rows.stop - self.rows.start

    def rows_past(self, limit: int) -> int | None:
        """The number of rows, if it is known to be over the limit."""
        return self.row_count if self.row_count > limit else None

    @property
    def is_whole(self) -> bool:
        return self.row_count == 1 << len(self.free)

    def is_boolean(self, signals: Sequence[str]) -> bool:
        """Whether a Boolean program is a way to these signals, and the quicker one."""
        if first_non_boolean(self.circuit, signals, self.fixed):
            return False
        return repays_lowering(self.circuit, signals, self.rows.stop - self.rows.start)

    def program(self, signals: Sequence[str], dont_cares: Sequence[str] = ()) -> Program:
        """The program for the signals, and after them for these signals of `circuit.dont_care`."""
        logic = Logic(len(self.free))
        inputs = dict(zip(self.free, logic.inputs, strict=True))
        outputs: list[int] = []
        for circuit, wanted in ((self.circuit, signals), (self.circuit.dont_care, dont_cares)):
            if circuit and wanted:
                literals = lower_into(logic, circuit, inputs, wanted, self.fixed)
                outputs += [literals[signal] for signal in wanted]
        return logic.program(outputs)

    def run(self, program: Program) -> Iterator[Packed]:
        return self._reported(cut_to(self.rows, Runner(program, self.rows).chunks()))

    def packed(self, signals: Sequence[str]) -> Iterator[Packed]:
        """Where each signal is high."""
        if self.is_boolean(signals):
            return self.run(self.program(signals))
        return self._packed_numbers(signals)

    def stated_highs(self, columns: Sequence[TableColumn]) -> Program | None:
        """The program, if one is the way, that is high where a column is and is no don't-care."""
        signals = [column.signals[0] for column in columns]
        dont_cares = [name for column in columns for name in column.dont_cares if name]
        if not dont_cares:
            return self.program(signals) if self.is_boolean(signals) else None
        logic = Logic(len(self.free))
        literals = logic.include(self.program(signals, dont_cares), logic.inputs)
        freeing = iter(literals[len(columns) :])
        stated = [inverse(next(freeing) if column.dont_cares else LOW) for column in columns]
        return logic.program(list(map(logic.and_, literals, stated)))

    def counts_without_listing(self, columns: Sequence[TableColumn]) -> list[int] | None:
        """As `counts`, if there is a way that does not visit each row, and so has no limit."""
        return None

    def counts(self, columns: Sequence[TableColumn]) -> list[int]:
        program = self.stated_highs(columns)
        if program and self.is_whole:
            return count_high(program, self.progress)
        totals = [0] * len(columns)
        for block in self.run(program) if program else self.packed([c.signals[0] for c in columns]):
            totals = list(map(add, totals, map(bit_count, block.columns)))
        return totals

    def arrays(self, columns: Sequence[TableColumn]) -> Iterator[Block]:
        """Blocks of the columns' values. A column that has don't-cares is `Masked`."""
        from gatesim.engine.numeric.columns import class_columns, evaluate_columns, high_columns

        circuit = self.circuit
        shown, bits = (
            [*dict.fromkeys(s for column in columns if column.role == role for s in column.signals)]
            for role in ("signal", "bus")
        )
        signals = [*dict.fromkeys([*shown, *bits])]
        dont_cares = [*dict.fromkeys(s for column in columns for s in column.dont_cares if s)]
        classify = any(column.role == "class" for column in columns)
        direct = not classify and self.is_boolean(signals) and self.fixed.keys().isdisjoint(signals)
        blocks = self.values(signals if direct else self.free, dont_cares, len(signals))
        for rows, known, free in blocks:
            if direct:
                arrays, truths = [known[s] for s in shown], [known[bit] > 0 for bit in bits]
            else:
                arrays = evaluate_columns(circuit, known, shown, rows)
                truths = high_columns(circuit, known, bits, rows)
            values = dict(zip(shown, arrays, strict=True))
            highs = dict(zip(bits, truths, strict=True))
            names = iter(class_columns(circuit, known, rows) if classify else ())
            yield [
                next(names) if column.role == "class" else _cells(column, values, highs, free)
                for column in columns
            ]

    def values(
        self, signals: Sequence[str], dont_cares: Sequence[str], width: int
    ) -> Iterator[tuple[int, dict[str, Any], dict[str, Any]]]:
        """What a program gives, in blocks that suit a table so wide.

        A block is its number of rows, the values of the signals and of the fixed inputs, and a 0 or
        1 for each of the don't-cares.
        """
        import numpy as np

        most = max(8, _BLOCK_CELLS // (max(width, len(signals)) + 1) // 8 * 8)
        for rows, columns in self.run(self.program(signals, dont_cares)):
            for start in range(0, rows, most):
                count = min(most, rows - start)
                packed = (np.frombuffer(column, np.uint8)[start // 8 :] for column in columns)
                bits = [np.unpackbits(p, count=count, bitorder="little") for p in packed]
                known: dict[str, Any] = dict(self.fixed)
                for signal, column in zip(signals, bits, strict=False):
                    high = column.view(np.int8)
                    known[signal] = 2 * high - 1 if self.circuit.levels(signal) == (-1, 1) else high
                yield count, known, dict(zip(dont_cares, bits[len(signals) :], strict=True))

    def _packed_numbers(self, signals: Sequence[str]) -> Iterator[Packed]:
        import numpy as np

        from gatesim.engine.numeric.columns import high_columns

        for rows, known, _ in self.values(self.free, (), len(signals)):
            highs = high_columns(self.circuit, known, signals, rows)
            yield Packed(rows, [np.packbits(high, bitorder="little").tobytes() for high in highs])

    def _reported(self, blocks: Iterable[Packed]) -> Iterator[Packed]:
        done = 0
        for block in blocks:
            yield block
            done += block.rows
            self.progress(done, self.row_count)


def _cells(
    column: TableColumn,
    values: Mapping[str, NDArray[Any]],
    highs: Mapping[str, NDArray[Any]],
    free: Mapping[str, NDArray[Any]],
) -> NDArray[Any] | Masked:
    """A signal's values, or the numbers on a bus."""
    if column.role == "signal":
        cells = values[column.signals[0]]
    else:
        cells = _numbers([highs[signal] for signal in column.signals])
    if not column.dont_cares:
        return cells
    masks = [free[name] if name else 0 * cells for name in column.dont_cares]
    return Masked(cells, _numbers(masks), len(masks))


def _numbers(bits: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """The number that the bits make on each row, most significant first."""
    kind = "int64" if len(bits) < 64 else "object"
    digits = (bit.astype("int8").astype(kind) for bit in bits)
    return reduce(lambda number, digit: 2 * number + digit, digits)
