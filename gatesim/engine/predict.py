"""A circuit's outputs for an array of rows."""

from functools import lru_cache
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from gatesim.engine.boolean.lowering import first_non_boolean, lower
from gatesim.engine.boolean.program import Program
from gatesim.engine.numeric.columns import evaluate_columns
from gatesim.engine.numeric.signals import EXACT_BELOW, Array
from gatesim.engine.runners.patterns import run_rows
from gatesim.engine.runners.planning import repays_lowering
from gatesim.model.assignments import some_inputs
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, counted, listing
from gatesim.model.graph import Graph
from gatesim.model.numbers import exact
from gatesim.model.progress import Progress, unreported

_SLAB_VALUES = 2**20  # Rows are checked and run a slab at a time, while they are in the cache.
_rows_seen = WeakKeyDictionary[Graph, int]()


def predict(circuit: Circuit, rows: ArrayLike, *, progress: Progress = unreported) -> Array:
    """Rows × inputs in, rows × outputs out. A float means its shortest decimal spelling.

    The result is int8 if every output is two-valued, and otherwise float64. Given objects, such as
    Fractions, it is objects too, and relu and linear outputs are exact. A data frame's columns are
    matched by name. True and False are an input's high and low.
    """
    array = _as_array(circuit, rows)
    # Rows may come a block at a time, so lowering is weighed against all that have come so far.
    seen = _rows_seen[circuit.graph] = _rows_seen.get(circuit.graph, 0) + len(array)
    signals = list(circuit.output_signals.values())
    program = repays_lowering(circuit, signals, seen) and _boolean_program(circuit)
    bits_only = all(circuit.kinds[name] == "bit" for name in circuit.inputs)
    if program and bits_only and array.dtype.kind in "biu" and array.itemsize == 1:
        try:  # The runner checks the values as it packs them, which saves a pass.
            result = _run_bits(circuit, program, array.view(np.uint8), progress)
        except ValueError:
            _checked(circuit, array, 0)
            raise
    elif program:
        result = np.empty(array.shape, np.uint8)
        for span in _slabs(array):
            result[span] = _checked(circuit, array[span], span.start) > 0
        result = _run_bits(circuit, program, result, progress)
    else:
        result = _run_numbers(circuit, array, progress)
    progress(len(array), len(array))
    return result


def checked_rows(circuit: Circuit, rows: ArrayLike) -> Array:
    """What `predict` takes, as rows × inputs of values that the inputs can have."""
    return _checked(circuit, _as_array(circuit, rows), 0)


@lru_cache(maxsize=2)
def _boolean_program(circuit: Circuit) -> Program | None:
    """The program for the outputs, if they depend on two-valued signals alone."""
    return None if first_non_boolean(circuit) else lower(circuit)


def _run_bits(circuit: Circuit, program: Program, bits: Array, progress: Progress) -> Array:
    """The outputs' levels, given 0 or 1 for low or high."""
    result = run_rows(program, bits, progress).view(np.int8)
    bipolar = [circuit.levels(signal) == (-1, 1) for signal in circuit.output_signals.values()]
    if any(bipolar):
        result += (result - 1) * np.array(bipolar, np.int8)
    return result


def _run_numbers(circuit: Circuit, array: Array, progress: Progress) -> Array:
    signals, keep_exact = list(circuit.output_signals.values()), array.dtype == object
    dtype = np.int8 if all(map(circuit.levels, signals)) else object if keep_exact else np.float64
    result = np.empty((len(array), len(signals)), dtype)
    for span in _slabs(array):
        progress(span.start, len(array))
        slab = _checked(circuit, array[span], span.start)
        columns = dict(zip(circuit.inputs, _transposed(slab), strict=True))
        found = evaluate_columns(circuit, columns, signals, len(slab), exact=keep_exact)
        if found:
            result[span] = np.array(found, dtype).T
    return result


def _slabs(array: Array) -> list[slice]:
    step = max(2**13, _SLAB_VALUES // (array.shape[1] + 1))
    return [slice(start, start + step) for start in range(0, len(array), step)]


def _transposed(slab: Array) -> Array:
    """A copy with contiguous columns, made in tiles that stay in the cache: twice as fast."""
    columns = np.empty(slab.shape[::-1], slab.dtype)
    step = max(64, 2**15 // (slab.shape[1] + 1))
    for start in range(0, len(slab), step):
        columns[:, start : start + step] = slab[start : start + step].T
    return columns


def _as_array(circuit: Circuit, rows: Any) -> Array:
    inputs = circuit.inputs
    if titles := {str(title): title for title in getattr(rows, "columns", ())}:
        missing = [name for name in inputs if name not in titles]
        if not missing:
            rows = rows[[titles[name] for name in inputs]]
        elif len(missing) < len(inputs):
            raise CircuitError(f"the data frame has no column {listing(missing)}")
    try:
        array = np.asarray(rows)
    except ValueError:
        raise CircuitError("the rows differ in length") from None
    if isinstance(rows, list | tuple) and array.dtype.kind == "f":
        # NumPy would round a huge integer to make a float of it.
        huge = array.size and abs(array).max() > EXACT_BELOW
        array = np.asarray(rows, object) if huge else array
    if array.shape == (0,):
        array = array.reshape(0, len(inputs))
    if array.ndim != 2 or array.shape[1] != len(inputs):
        given = f"an array of shape {array.shape}" if array.ndim else f"a {type(rows).__name__}"
        raise CircuitError(
            f"{circuit.name} takes rows of {counted(len(inputs), 'input')}, not {given}",
            fix=f"Give a data frame, or a list of rows with a value for each of {listing(inputs)}.",
        )
    return array if array.dtype.kind in "biuf" else array.astype(object)


def _checked(circuit: Circuit, slab: Array, first_row: int) -> Array:
    """The slab as numbers that the inputs can take."""
    levels = [circuit.levels(name) for name in circuit.inputs]
    lows = np.array([pair[0] if pair else 0 for pair in levels], np.int8)
    real = np.array([pair is None for pair in levels], bool)
    if slab.dtype == bool:
        return np.where(slab, np.int8(1), lows)
    if slab.dtype == object:
        slab = _exact_cells(circuit, slab, first_row)
    if real.all():
        valid = np.isfinite(slab) if slab.dtype.kind == "f" else np.True_
    else:
        valid = (slab == 1) | (slab == lows)
        if real.any():
            valid |= real & np.isfinite(slab) if slab.dtype.kind == "f" else real
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        _refuse(circuit, first_row + row, column, slab[row, column])
    return slab


def _exact_cells(circuit: Circuit, slab: Array, first_row: int) -> Array:
    numbers = np.empty(slab.shape, object)
    for (row, column), value in np.ndenumerate(slab):
        try:
            numbers[row, column] = exact(value)
        except CircuitError:
            _refuse(circuit, first_row + row, column, value)
    return numbers


def _refuse(circuit: Circuit, row: int, column: int, value: object) -> NoReturn:
    try:
        some_inputs(circuit, {circuit.inputs[column]: exact(value)})
    except CircuitError as error:
        problem = error.problems[0]
        raise CircuitError(
            f"row {row}, column {column}: {problem.message}", fix=problem.fix
        ) from None
    raise AssertionError(f"{value!r} is valid")
