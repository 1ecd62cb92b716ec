"""What `synthesize` takes, as a circuit; and any circuit as one whose signals are two-valued."""

import os
import re
import tempfile
from collections.abc import Hashable, Iterable, Mapping, Set
from pathlib import Path

import numpy as np

from gatesim.checking.check import check
from gatesim.data.long_tables import diagram_neurons
from gatesim.data.sources import Chosen, DataFrame, TableLike
from gatesim.data.spec import load_spec
from gatesim.engine.boolean.decision_diagram import decision_diagram
from gatesim.engine.boolean.lowering import first_non_boolean
from gatesim.engine.conditions.probes import NUMERIC
from gatesim.engine.numeric.columns import evaluate_columns, high_columns
from gatesim.engine.rows import bit_matrix
from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock
from gatesim.model.errors import CircuitError, counted, listing, wrong_type
from gatesim.model.names import unused_names
from gatesim.synthesis.circuits import as_circuit, computed_outputs
from gatesim.synthesis.function import INTEGER_INPUTS
from gatesim.synthesis.network import Bounds, Wiring
from gatesim.synthesis.quantisation import hardened
from gatesim.tables.table import TruthTable

Spec = Circuit | TableLike | TruthTable | Iterable[object]

_MARKS: dict[object, str] = {0: "0", 1: "1", None: "-", "0": "0", "1": "1", "-": "-"}
_BLOCK_ROWS = 2**14


def specified(spec: Spec, inputs: Chosen, targets: Chosen) -> Circuit:
    """The rows that are free are in the circuit's `dont_care`."""
    if isinstance(spec, TruthTable):
        return _of_table(spec, inputs, targets)
    is_bits = isinstance(spec, str) and re.fullmatch("[01-]{2,}", spec)
    if isinstance(spec, str | os.PathLike | DataFrame) and not is_bits:
        return load_spec(spec, inputs=inputs, targets=targets)
    if inputs or targets:
        raise CircuitError("`inputs` and `target` choose columns of a table, and this is not one")
    if isinstance(spec, Circuit):
        return spec
    # A dict would give its keys, and a set has no order.
    if not isinstance(spec, Iterable) or isinstance(spec, Mapping | Set):
        raise wrong_type("a circuit, a path, a truth table or a sequence of bits", spec)
    return _of_bits(spec)


def _of_table(table: TruthTable, inputs: Chosen, targets: Chosen) -> Circuit:
    """Part of a table means what it would in a file: the rows that it lacks are free."""
    circuit = table.circuit
    hidden = set(circuit.neuron_names).difference(circuit.outputs).intersection(table.outputs)
    if table.row_count == 1 << len(circuit.inputs) and not (hidden or inputs or targets):
        return circuit
    with tempfile.TemporaryDirectory() as folder:
        table.save(path := Path(folder, "table.csv"))
        return load_spec(path, inputs=inputs or table.inputs, targets=targets)


def _of_bits(bits: Iterable[object]) -> Circuit:
    """The output `y` on each row in turn, over inputs `x0`, `x1` and so on."""
    marks = []
    for row, bit in enumerate(bits):
        if not isinstance(bit, Hashable) or bit not in _MARKS:
            fix = "Give 0 or 1 for each row, or None or - where the value does not matter."
            raise CircuitError(f"row {row} is {bit!r}, which is not a bit", fix=fix)
        marks.append(_MARKS[bit])
    if len(marks).bit_count() != 1:
        raise CircuitError(f"a truth table has 2, 4, 8, ... rows, and this has {len(marks):,}")
    names = [f"x{position}" for position in range(len(marks).bit_length() - 1)]
    tables, hidden = {"y": "".join(marks).encode()}, unused_names("n", ())

    def where(mark: bytes) -> Builder:
        builder = Builder("table")
        for name in names:
            builder.add_input(name)
        for neuron in diagram_neurons(names, tables, mark, hidden.__next__):
            builder.add_neuron(neuron)
        builder.add_output("y")
        return builder

    builder = where(b"1")
    builder.dont_care = where(b"-").build() if "-" in marks else None
    return builder.build()


def two_valued(spec: Circuit, clock: Clock) -> Circuit:
    """The circuit itself; or, if it has other neurons than steps, one with the same table."""
    if real := [name for name in spec.inputs if not spec.levels(name)]:
        raise CircuitError(
            f"synthesis needs two-valued inputs, and {spec.name} has real ones: {listing(real)}",
            fix="Declare them `bit` or `bipolar` (for an ONNX file, with --input-kind), "
            "or keep the neurons with --keep-structure.",
        )
    if not (other := first_non_boolean(spec)):
        return spec
    if len(spec.inputs) > INTEGER_INPUTS:
        raise CircuitError(
            f"`{other}` is {spec.kinds[other]}, so synthesis must go by the table of {spec.name}, "
            f"and {counted(len(spec.inputs), 'input')} are too many for that",
            fix=f"The most is {INTEGER_INPUTS}. With step or sign neurons there is no limit.",
        )
    shown = {name: spec.output_signals[name] for name in computed_outputs(spec)}
    numeric = {name: signal for name, signal in shown.items() if spec.kinds[signal] in NUMERIC}
    values: dict[str, set[object]] = {name: set() for name in numeric}
    blocks, rows = [], range(1 << len(spec.inputs))
    for start in rows[::_BLOCK_ROWS]:
        clock.tick()
        bits = bit_matrix(rows[start : start + _BLOCK_ROWS], len(spec.inputs))
        given = {
            name: 2 * column - 1 if spec.kinds[name] == "bipolar" else column
            for name, column in zip(spec.inputs, bits.T, strict=True)
        }
        blocks.append(np.array(high_columns(spec, given, [*shown.values()], len(bits)), bool))
        columns = evaluate_columns(spec, given, [*numeric.values()], len(bits))
        for name, column in zip(numeric, columns, strict=True):
            values[name].update(column.tolist())
            if not (values[name] <= {0, 1} or values[name] <= {-1, 1}):
                raise CircuitError(
                    f"output `{name}` is {spec.kinds[shown[name]]}, and is not always 0 or 1, nor "
                    "always -1 or 1",
                    fix="Make it a step neuron. For a classifier's last layer, give --argmax.",
                )
    diagram, wiring = decision_diagram(np.hstack(blocks)), Wiring(len(spec.inputs))
    assert diagram
    network = wiring.network(wiring.include_gates(diagram, wiring.inputs))
    bipolar = [n for n, s in shown.items() if spec.kinds[s] == "tanh" or -1 in values.get(n, ())]
    tabulated = as_circuit(network, spec.inputs, spec, Bounds(), bipolar)
    if set(NUMERIC).isdisjoint(spec.kinds.values()):
        # A network that was trained to the end often works as well with steps, and is far smaller.
        steps = hardened(spec)
        if check(steps, tabulated, by_position=True, timeout=None):
            return steps
    return tabulated
