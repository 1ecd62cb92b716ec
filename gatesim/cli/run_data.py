"""`gatesim run --data`: a table through a circuit, a block of rows at a time."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from gatesim.cli.output import emit, progress_bar
from gatesim.data.dataset import complete_rows, note_left_out, read_inputs, refuse_gaps
from gatesim.data.header import Header
from gatesim.data.sheets.reading import stream_sheets
from gatesim.engine.numeric.columns import spelled_columns
from gatesim.engine.numeric.signals import Array, Decimals
from gatesim.formats.files import open_file
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import LEVELS
from gatesim.model.numbers import format_number, parse_number
from gatesim.model.progress import Progress, unreported
from gatesim.tables.bits import Packed
from gatesim.tables.text_formats import Cell
from gatesim.tables.writers import Spelled, class_levels, format_blocks, format_two_valued

Rows = tuple[int, Mapping[str, Decimals | Array]]
"""A number of rows, and each input's values on them."""

_NOT_JSON = re.compile(r"\n(?:\+|-?\.|-?0\d)|\.\D")
_BLOCK_BYTES = 2**17  # The cells of so much text stay in the cache.
_MOST_BLOCK_BYTES = 2**23
_BYTES_PER_NEURON, _BYTES_PER_INPUT = 200, 2**15
"""Each block costs some time for each neuron and column, so larger circuits get larger blocks."""


def run_data(
    circuit: Circuit, path: str, drop_missing: bool, format_: str, output: str | None
) -> None:
    inputs = circuit.inputs
    shown = output not in (None, "-") or not sys.stdout.isatty()
    with _opened(path) as stream, progress_bar("Running", shown) as progress:
        blocks = _read(circuit, stream, path, progress, drop_missing)
        signals = [*inputs, *circuit.output_signals.values()]
        deciding = [signal for classifier in circuit.classifiers for signal in classifier.signals]
        results = [*circuit.outputs, *(classifier.column for classifier in circuit.classifiers)]
        if all(map(circuit.levels, signals)) and set(deciding).issubset(signals):
            levels: list[Sequence[Cell]] = [LEVELS[circuit.kinds[signal]] for signal in signals]
            levels += map(class_levels, circuit.classifiers)
            packed = _packed(circuit, blocks, list(map(signals.index, deciding)))
            pieces = format_two_valued(format_, inputs, results, levels, packed)
        else:
            pieces = format_blocks(format_, inputs, results, _columns(circuit, blocks, format_))
        emit(pieces, output)


def read_rows(circuit: Circuit, path: str) -> Array:
    """The whole table as rows × inputs, for a circuit whose inputs are all two-valued."""
    with _opened(path) as stream:
        blocks = [
            np.array([values[name] for name in circuit.inputs]).reshape(-1, rows).T
            for rows, values in _read(circuit, stream, path, unreported, None)
        ]
    return np.vstack([np.empty((0, len(circuit.inputs)), np.int8), *blocks])


def _opened(path: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == "-" else open_file(path)


def _read(
    circuit: Circuit, stream: BinaryIO, path: str, progress: Progress, drop_missing: bool | None
) -> Iterator[Rows]:
    """`drop_missing` is None for a command that has no such option to suggest."""
    name, size = ("<stdin>", 0) if path == "-" else (path, os.fstat(stream.fileno()).st_size)
    block = _BYTES_PER_NEURON * len(circuit.graph) + _BYTES_PER_INPUT * len(circuit.inputs)
    block = min(max(block, _BLOCK_BYTES), _MOST_BLOCK_BYTES)
    inputs, rows, kept = None, 0, 0
    for sheet in stream_sheets(stream, name, circuit.inputs, block):
        inputs = inputs or Header(sheet, circuit).inputs_of(circuit)
        columns = [replace(column, sheet=sheet) for column in inputs]
        if drop_missing:
            columns = complete_rows(columns)
        elif drop_missing is not None:
            refuse_gaps(columns)
        count = len(columns[0].sheet if columns else sheet)
        rows, kept = rows + len(sheet), kept + count
        if count:
            yield count, read_inputs(columns, circuit)
        if size:
            progress(stream.tell(), size)
    note_left_out(name, rows, kept)


def _packed(circuit: Circuit, blocks: Iterable[Rows], again: Sequence[int]) -> Iterator[Packed]:
    """The inputs and the outputs, and then once more those at the positions in `again`."""
    from gatesim.engine.predict import predict

    for rows, values in blocks:
        high = np.array([values[name] for name in circuit.inputs]).reshape(-1, rows) > 0
        results = predict(circuit, high.T).T > 0
        bits = np.packbits(np.vstack([high, results]), axis=1, bitorder="little")
        yield Packed(rows, list(map(bytes, [*bits, *bits[list(again)]])))


def _columns(circuit: Circuit, blocks: Iterable[Rows], format_: str) -> Iterator[list[Any]]:
    signals = list(circuit.output_signals.values())
    for rows, values in blocks:
        given = (values[name] for name in circuit.inputs)
        found, classes = spelled_columns(circuit, values, signals, rows)
        yield [
            *(_echo(c.text, format_) if isinstance(c, Decimals) else c for c in given),
            *(Spelled(column.tolist()) if column.dtype == object else column for column in found),
            *classes,
        ]


def _echo(numbers: Sequence[str], format_: str) -> Spelled:
    """An input as the file has it, unless that is `.5`, `+1` or the like, which JSON forbids."""
    if format_ == "json" and _NOT_JSON.search("\n".join(["", *numbers, ""])):
        return Spelled(format_number(parse_number(text)) for text in numbers)
    return Spelled(numbers)
