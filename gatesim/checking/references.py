"""A formula as the reference of a check, where a file or a bundled name could also stand."""

import os
import re

from gatesim.formats.bundled import bundled_names, bundled_path
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing

_WORD = re.compile(r"[\w-]+")
# It ends in an extension; or it has a slash, and no comparison for that to be a fraction in.
_PATH = re.compile(r".*\.(v|[A-Za-z]{2,}\d*)|[^<>=≤≥≠]*[/\\][^<>=≤≥≠]*|-", re.DOTALL)


def is_formula(against: object) -> bool:
    """Whether this is text that names no file or bundled circuit, and looks like no path."""
    if not isinstance(against, str) or _PATH.fullmatch(against):
        return False
    return against not in bundled_names() and not os.path.exists(against)


def formula_reference(text: str, circuit: Circuit, by_position: bool) -> Circuit:
    """The formula on the circuit's inputs. With no name, it is for the circuit's one output."""
    from gatesim.model.building.definitions import formula_circuit
    from gatesim.model.formulas.equations import names_output

    like = None if by_position else circuit
    if _WORD.fullmatch(text) and not _is_made_of_inputs(text, circuit):
        bundled_path(text)  # This is a misspelt name, and that raises the error which says so.
    reference = formula_circuit([text], like)
    read = reference.ancestors(reference.output_signals.values()).intersection(reference.inputs)
    if read and read.isdisjoint(circuit.inputs):  # It has names of its own, which will not match.
        reference, like = formula_circuit([text]), None
    if by_position or names_output(text) or reference.outputs == circuit.outputs:
        return reference
    if len(circuit.outputs) != 1 or len(reference.outputs) != 1:
        raise CircuitError(
            f"the formula does not say which output it is for: {listing(circuit.outputs)}",
            fix="Name the output first, as in `sum = a xor b; carry = a and b`.",
        )
    name = circuit.outputs[0].replace("`", "``")
    return formula_circuit([f"`{name}` = {text}"], like)


def _is_made_of_inputs(word: str, circuit: Circuit) -> bool:
    """Such as `a`, `AB` or `1`."""
    from gatesim.model.building.definitions import formula_circuit

    try:
        return formula_circuit([word], circuit).inputs == circuit.inputs
    except CircuitError:
        return False
