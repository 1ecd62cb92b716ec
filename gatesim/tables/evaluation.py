"""The public `evaluate`, `explain` and `predict`. The engine's own know nothing of files."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from gatesim.engine import exact
from gatesim.engine.explain import Explanation
from gatesim.engine.explain import explain as explain_row
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, counted, listing
from gatesim.model.numbers import Value
from gatesim.model.progress import Progress, unreported

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Row = Mapping[str, object] | Iterable[object]
"""Values by the name of an input or a bus, or one for each input in order."""


def evaluate(circuit: CircuitLike, inputs: Row) -> dict[str, Value]:
    """Each output's value on one row, exactly."""
    circuit = as_circuit(circuit)
    return exact.evaluate(circuit, _by_name(circuit, inputs))


def explain(circuit: CircuitLike, inputs: Row) -> Explanation:
    """Each neuron's arithmetic on one row. Print it for the text of `gatesim run --explain`."""
    circuit = as_circuit(circuit)
    return explain_row(circuit, _by_name(circuit, inputs))


def predict(
    circuit: CircuitLike, rows: ArrayLike, *, progress: Progress = unreported
) -> NDArray[Any]:
    """Rows × outputs, for rows × inputs: an array, a list of rows, or a data frame."""
    from gatesim.engine.predict import predict as predict_rows

    return predict_rows(as_circuit(circuit), rows, progress=progress)


def _by_name(circuit: Circuit, row: Row) -> Mapping[str, object]:
    if hasattr(row, "items"):  # A row of a data frame is no Mapping, but has its names.
        return dict(row.items())
    values = list(row)
    if len(values) != len(circuit.inputs):
        raise CircuitError(
            f"{circuit.name} takes {counted(len(circuit.inputs), 'value')}, not {len(values)}",
            fix=f"Give one for each of {listing(circuit.inputs)}, or a mapping by name.",
        )
    return dict(zip(circuit.inputs, values, strict=True))
