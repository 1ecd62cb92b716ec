"""The truth table. It is computed as it is read, so its size costs no memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import log10
from typing import TYPE_CHECKING, Any, BinaryIO

from gatesim.data.sources import Chosen
from gatesim.data.spec import SpecLike, load_spec
from gatesim.engine.runners.exhaustive import Runner
from gatesim.formats.files import FilePath, whole_file
from gatesim.formats.suffixes import format_of
from gatesim.model import limits
from gatesim.model.assignments import some_inputs
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing
from gatesim.model.neuron import LEVELS
from gatesim.model.progress import Progress, unreported
from gatesim.tables.columns import TableColumn, input_columns, output_columns
from gatesim.tables.tabulator import Tabulator
from gatesim.tables.text_formats import BY_NAME, Cell
from gatesim.tables.writers import (
    TEXT_FORMATS,
    Block,
    class_levels,
    format_blocks,
    format_two_valued,
    html_table,
    spell_column,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FORMATS = (*TEXT_FORMATS, "bits")

_PREVIEW_ROWS = 64
_HELD_BYTES = 2**27


def truth_table(
    circuit: SpecLike,
    fixed: Mapping[str, object] | None = None,
    *,
    hidden: bool = False,
    buses: bool = False,
    where: str | Iterable[str] = (),
    rows: slice | range | None = None,
    inputs: Chosen = (),
    target: Chosen = (),
    progress: Progress = unreported,
) -> TruthTable:
    """The table over the inputs that are not `fixed`.

    `hidden` adds the hidden neurons, `buses` shows each bus as one number, and `where` keeps only
    the rows on which a formula, or each of several, holds. `rows` then picks consecutive rows,
    counted from 0. If `circuit` is itself a table, `inputs` and `target` choose its columns.
    """
    circuit = load_spec(circuit, inputs=inputs, targets=target)
    values = some_inputs(circuit, fixed or {})
    left, right = input_columns(circuit, buses), output_columns(circuit, buses, hidden)
    # The rows count upward in the input columns, whatever the order of a bus's bits as ports.
    in_order = dict.fromkeys(signal for column in left for signal in column.signals)
    free = [name for name in in_order if name not in values]
    if real := [name for name in free if not circuit.levels(name)]:
        raise CircuitError(
            f"a truth table cannot list every value of a real input: {listing(real)}",
            fix=f"Fix each one, as in `--set {real[0]}=0.5`, or give rows to `gatesim run --data`."
            " If an ONNX network takes bits, give --input-kind.",
        )
    source = Tabulator(circuit, values, free, range(1 << len(free)), progress)
    formulas = [where] if isinstance(where, str) else list(where)
    chosen = source.rows if rows is None else source.rows[rows.start : rows.stop : rows.step]
    if chosen.step != 1 or not (chosen or formulas):
        raise CircuitError(
            "the rows must be one or more consecutive rows of the table",
            fix=f"It has 2^{len(free)} rows, counted from 0; STOP is one past the last row wanted.",
        )
    if formulas:
        from gatesim.tables.filtering import filtered

        source = filtered(source, formulas, rows)
    else:
        source = replace(source, rows=chosen)
    return TruthTable(source, left, right, limited=rows is None)


@dataclass(frozen=True, repr=False)
class TruthTable:
    """Iterate for rows, each a tuple of the values of `columns`."""

    _source: Tabulator
    _inputs: Sequence[TableColumn]
    _outputs: Sequence[TableColumn]
    limited: bool

    @property
    def circuit(self) -> Circuit:
        return self._source.circuit

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(column.name for column in self._inputs)

    @property
    def outputs(self) -> tuple[str, ...]:
        return tuple(column.name for column in self._outputs)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.inputs + self.outputs

    @property
    def row_count(self) -> int:
        """As `len`, which cannot go past 2^63."""
        return self._source.row_count

    def __len__(self) -> int:
        return self.row_count

    def __iter__(self) -> Iterator[tuple[Cell, ...]]:
        for block in self._numbers():
            yield from zip(*(column.tolist() for column in block), strict=True)

    def to_numpy(self) -> NDArray[Any]:
        """Rows × columns: integers or floats, or objects where only those are exact."""
        import numpy as np

        self._check_size(limits.TEXT_ROWS, "an array")
        result: NDArray[Any] = np.zeros((len(self.columns), self.row_count), np.int8)
        done = 0
        for block in filter(None, self._numbers()):
            result = result.astype(np.result_type(result, *{c.dtype for c in block}), copy=False)
            for target, column in zip(result, block, strict=True):
                target[done : done + len(column)] = column
            done += len(block[0])
        return result.T

    def to_pandas(self) -> Any:
        """A pandas DataFrame with the table's column names. A don't-care is a missing value."""
        from gatesim.tables.frames import data_frame

        self._check_size(limits.TEXT_ROWS, "a data frame")
        return data_frame(self.columns, self._source.arrays([*self._inputs, *self._outputs]))

    def packed(self) -> NDArray[np.uint8]:
        """Outputs × bytes. Row r of an output is bit r % 8 of byte r // 8."""
        import numpy as np

        signals = self._bit_signals()
        result = np.empty((len(signals), (self.row_count + 7) // 8), np.uint8)
        source = self._source
        if source.is_whole and source.is_boolean(signals):
            for chunk in Runner(source.program(signals)).chunks(into=result.reshape(-1).data):
                source.progress(chunk.start + chunk.rows, self.row_count)
        else:
            for output, start, bits in self._pieces(signals):
                result[output, start : start + len(bits)] = np.frombuffer(bits, np.uint8)
        return result

    def counts(self) -> dict[str, int]:
        """For each output, the number of rows on which it is high and not a don't-care."""
        columns = self._signal_columns()
        totals = self._source.counts_without_listing(columns)
        if totals is None:
            self._check_size(limits.COUNT_ROWS, "a count")
            totals = self._source.counts(columns)
        return {column.name: total for column, total in zip(columns, totals, strict=True)}

    def text(self, format: str = "text") -> str:
        """The table as text, csv, tsv, json, markdown or latex."""
        return b"".join(self.stream(format)).decode()

    def stream(self, format: str = "text") -> Iterator[bytes]:
        """The bytes of a text format, or of `bits`, piece by piece."""
        if format == "bits":
            return self._bits_in_order(self._bit_signals())
        if self.limited:
            self._check_size(limits.TEXT_ROWS, "text")
        source, columns = self._source, [*self._inputs, *self._outputs]
        signals = [signal for column in columns for signal in column.signals]
        fixed, kinds = source.fixed, source.circuit.kinds
        two_valued = all(signal in fixed or kinds[signal] in LEVELS for signal in signals)
        if two_valued and all(c.role != "bus" and not c.dont_cares for c in columns):
            shown = (column.signals[0] for column in columns if column.role == "signal")
            levels: list[Sequence[Cell]]
            levels = [(fixed[s], fixed[s]) if s in fixed else LEVELS[kinds[s]] for s in shown]
            levels += map(class_levels, source.circuit.classifiers)
            return format_two_valued(
                format, self.inputs, self.outputs, levels, source.packed(signals)
            )
        widths = [int(log10(2) * len(c.signals)) + 1 if c.role == "bus" else 1 for c in columns]
        return format_blocks(format, self.inputs, self.outputs, source.arrays(columns), widths)

    def write(self, file: BinaryIO, format: str = "text") -> None:
        """Write to a new binary file. For `bits` this is quicker than `stream`."""
        if format != "bits" or not file.seekable() or getattr(file, "mode", "") == "ab":
            file.writelines(self.stream(format))
            return
        base, size = file.tell(), (self.row_count + 7) // 8
        for output, start, bits in self._pieces(self._bit_signals()):
            file.seek(base + output * size + start)
            file.write(bits)

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write a file, by default in the format that the extension names."""
        format = format or format_of(path, FORMATS)
        with whole_file(path) as file:
            self.write(file, format)

    def __repr__(self) -> str:
        return self._head().text() + self._rest()

    def _repr_html_(self) -> str:
        rows: list[tuple[str, ...]] = []
        for block in self._head()._source.arrays([*self._inputs, *self._outputs]):
            rows += zip(*(spell_column(BY_NAME["text"], column) for column in block), strict=True)
        names, split = self.columns, len(self._inputs)
        return html_table(names[:split], names[split:], rows) + self._rest()

    def _head(self, rows: int = _PREVIEW_ROWS) -> TruthTable:
        return replace(self, _source=replace(self._source, rows=self._source.rows[:rows]))

    def _rest(self) -> str:
        if count := self._source.rows_past(_PREVIEW_ROWS):
            return f"... {_in_words(count)} in all"
        return "..." * (self._head(_PREVIEW_ROWS + 1).row_count > _PREVIEW_ROWS)

    def _numbers(self) -> Iterator[Block]:
        """Blocks in which a don't-care has the value that the circuit gives it."""
        columns = (*self._inputs, *self._outputs)
        return self._source.arrays([column._replace(dont_cares=()) for column in columns])

    def _signal_columns(self) -> list[TableColumn]:
        if any(column.role == "bus" for column in self._outputs):
            raise CircuitError("bits and counts are for single signals", fix="Leave out --buses.")
        return [column for column in self._outputs if column.role == "signal"]

    def _bit_signals(self) -> list[str]:
        self._check_size(limits.BITS_ROWS, "bits")
        signals = [column.signals[0] for column in self._signal_columns()]
        if many := [signal for signal in signals if not self._source.circuit.levels(signal)]:
            raise CircuitError(f"one bit cannot hold {listing(many)}", fix="Use a text format.")
        return signals

    def _pieces(self, signals: Sequence[str]) -> Iterator[tuple[int, int, bytes | memoryview]]:
        """Packed rows, each piece with its output's position and the byte at which it starts."""
        done = 0
        for rows, columns in self._source.packed(signals):
            for output, bits in enumerate(columns):
                yield output, done // 8, bits
            done += rows

    def _bits_in_order(self, signals: Sequence[str]) -> Iterator[bytes]:
        """Each pass streams one output, and holds as many of the next as fit in memory."""
        waiting = iter(signals)
        while group := list(islice(waiting, 1 + 8 * _HELD_BYTES // max(1, self.row_count))):
            held: list[list[bytes]] = [[] for _ in group]
            for output, _, bits in self._pieces(group):
                if output:
                    held[output].append(bytes(bits))
                else:
                    yield bytes(bits)
            yield from (piece for pieces in held for piece in pieces)

    def _check_size(self, limit: int, what: str) -> None:
        if count := self._source.rows_past(limit):
            larger = {"--format bits": limits.BITS_ROWS, "--count": limits.COUNT_ROWS}
            ways = [way for way, most in larger.items() if count <= most]
            fix = f"Use {' or '.join(['--rows START:STOP', '--set', *ways])}."
            message = f"the table has {_in_words(count)}"
            raise CircuitError(
                f"{message}, and the limit for {what} is {_in_words(limit)}", fix=fix
            )


def _in_words(rows: int) -> str:
    power = rows.bit_length() - 1
    return f"{'over ' * (rows != 1 << power)}2^{power} rows" if power > 16 else f"{rows:,} rows"
