"""A specification: any circuit, or a truth table."""

from gatesim.data.sources import Chosen, DataFrame, is_table
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError

SpecLike = CircuitLike | DataFrame
"""A circuit or a truth table, in any form."""


def load_spec(
    source: SpecLike,
    *,
    inputs: Chosen = (),
    targets: Chosen = (),
    like: Circuit | None = None,
    by_position: bool = False,
) -> Circuit:
    """A circuit, a netlist or a truth table. The rows that are free are in `.dont_care`.

    `inputs` and `targets` choose a table's columns, and `like` is the circuit to be checked against
    it, perhaps `by_position`.
    """
    if isinstance(source, DataFrame) or (not isinstance(source, Circuit) and is_table(source)):
        from gatesim.data.truth_tables import read_truth_table  # It is slow to import.

        return read_truth_table(source, inputs, targets, like, by_position)
    if inputs or targets:
        name = source.name if isinstance(source, Circuit) else source
        raise CircuitError(
            f"--inputs and --target choose columns of a table, and {name} is not one"
        )
    return as_circuit(source)
