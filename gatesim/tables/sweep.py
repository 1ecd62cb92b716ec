"""The values of signals over a range of rows, from whichever engine the circuit needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from gatesim.engine.exhaustive import Runner
from gatesim.engine.lowering import lower_into, obstacle
from gatesim.engine.planning import repays_lowering
from gatesim.engine.program import Logic, Program
from gatesim.model.circuit import Circuit
from gatesim.model.numbers import Number
from gatesim.model.progress import Progress, unreported
from gatesim.tables.bits import Packed, cut_to
from gatesim.tables.columns import Column

if TYPE_CHECKING:
    from numpy.typing import NDArray

_BLOCK_CELLS = 2**19


class Sweep(NamedTuple):
    """Some rows of a circuit. Row numbers count over the `free` inputs, in that order."""

    circuit: Circuit
    fixed: Mapping[str, Number]
    free: Sequence[str]
    rows: range
    progress: Progress

    def program(self, signals: Sequence[str]) -> Program:
        logic = Logic(len(self.free))
        inputs = dict(zip(self.free, logic.inputs, strict=True))
        literals = lower_into(logic, self.circuit, inputs, signals, self.fixed)
        return logic.program([literals[signal] for signal in signals])

    def is_boolean(self, signals: Sequence[str]) -> bool:
        """Whether a Boolean program is a way to these signals, and the quicker one."""
        if obstacle(self.circuit, signals, self.fixed):
            return False
        return repays_lowering(self.circuit, signals, self.rows.stop - self.rows.start)

    def packed(self, signals: Sequence[str]) -> Iterator[Packed]:
        """Where each signal is high."""
        if self.is_boolean(signals):
            blocks = cut_to(self.rows, Runner(self.program(signals), self.rows).chunks())
        else:
            blocks = self._packed_numbers(signals)
        done = 0
        for block in blocks:
            yield block
            done += block.rows
            self.progress(done, self.rows.stop - self.rows.start)

    def arrays(self, columns: Sequence[Column]) -> Iterator[list[NDArray[Any]]]:
        """Blocks of the columns' values."""
        from gatesim.engine.numeric import class_columns, evaluate_columns, high_columns

        circuit = self.circuit
        shown, bits = (
            [*dict.fromkeys(s for column in columns if column.role == role for s in column.signals)]
            for role in ("signal", "bus")
        )
        signals = [*dict.fromkeys([*shown, *bits])]
        classify = any(column.role == "class" for column in columns)
        direct = not classify and self.is_boolean(signals) and self.fixed.keys().isdisjoint(signals)
        for rows, known in self._levels(signals if direct else self.free, len(signals)):
            if direct:
                arrays, truths = [known[s] for s in shown], [known[bit] > 0 for bit in bits]
            else:
                arrays = evaluate_columns(circuit, known, shown, rows)
                truths = high_columns(circuit, known, bits, rows)
            values = dict(zip(shown, arrays, strict=True))
            highs = dict(zip(bits, truths, strict=True))
            names = iter(class_columns(circuit, known, rows) if classify else ())
            yield [next(names) if c.role == "class" else _value(c, values, highs) for c in columns]

    def _levels(self, signals: Sequence[str], width: int) -> Iterator[tuple[int, dict[str, Any]]]:
        """Blocks, for a table so wide, of the fixed inputs and of signals that a program gives."""
        import numpy as np

        most = max(8, _BLOCK_CELLS // (max(width, len(signals)) + 1) // 8 * 8)
        for rows, columns in self.packed(signals):
            for start in range(0, rows, most):
                count = min(most, rows - start)
                known: dict[str, Any] = dict(self.fixed)
                for signal, column in zip(signals, columns, strict=True):
                    packed = np.frombuffer(column, np.uint8)[start // 8 :]
                    bits = np.unpackbits(packed, count=count, bitorder="little").view(np.int8)
                    known[signal] = 2 * bits - 1 if self.circuit.levels(signal) == (-1, 1) else bits
                yield count, known

    def _packed_numbers(self, signals: Sequence[str]) -> Iterator[Packed]:
        import numpy as np

        from gatesim.engine.numeric import high_columns

        for rows, known in self._replace(progress=unreported)._levels(self.free, len(signals)):
            highs = high_columns(self.circuit, known, signals, rows)
            yield Packed(rows, [np.packbits(high, bitorder="little").tobytes() for high in highs])


def _value(
    column: Column, values: Mapping[str, NDArray[Any]], highs: Mapping[str, NDArray[Any]]
) -> NDArray[Any]:
    """A signal's values, or the numbers on a bus."""
    if column.role == "signal":
        return values[column.signals[0]]
    kind = "int64" if len(column.signals) < 64 else "object"
    bits = (highs[signal].astype("int8").astype(kind) for signal in column.signals)
    return reduce(lambda number, bit: 2 * number + bit, bits)
