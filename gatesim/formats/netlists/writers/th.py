"""Writing `.th` threshold netlists that TLCollapseVerify and threABC can read.

They keep weights and sums in C `int`s, read names and short lines into 1,000 bytes, and take the
first gates to be one buffer or inverter for each output, in order.
"""

import re

from gatesim.engine.boolean.lowering import IntegerForm, integer_forms
from gatesim.formats.netlists.buses import ascending_comment
from gatesim.formats.netlists.readers.th import ALWAYS_HIGH
from gatesim.formats.netlists.writers.exporting import check_two_valued, spelled, spellings
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError

_LARGEST = 2**31 - 1
_FORBIDDEN = re.compile(rf"(?<=.{{90}}).{{2,}}|[\s#]|\\$|^\.|(?<=^{ALWAYS_HIGH})$")


def write(circuit: Circuit, suffix: str) -> bytes:
    check_two_valued(circuit, "`.th`")
    forms = integer_forms(circuit, circuit.output_signals.values())
    spelling, names = spellings(circuit, forms, _FORBIDDEN, "`.th`")
    read = {source for form in forms.values() for source in form.weights}
    # An output's own gate cannot be read, so a neuron of the same name needs another.
    inner = spelling | {
        name: names.fresh(f"{spelling[name]}_gate") for name in circuit.outputs if name in forms
    }
    inputs = [spelling[name] for name in circuit.inputs]
    outputs = [spelling[name] for name in circuit.outputs]
    comment = ascending_comment(circuit, [*inputs, *outputs])
    lines = [
        f"Threshold logic gate list written by gatesim. {comment}".rstrip(),
        f".model {spelled(circuit.name, _FORBIDDEN)}",
        " ".join([".input", *inputs]),
        " ".join([".output", *outputs]),
    ]
    for name, signal in circuit.output_signals.items():
        form = forms.get(signal)
        if form is None or signal in read or not _fits_an_output(form):
            form = IntegerForm({signal: 1}, 1)
            read.add(signal)
        lines += _gate(spelling[name], form, inner)
    for name, form in forms.items():
        if name in read:
            if max(sum(map(abs, form.weights.values())), abs(form.least)) > _LARGEST:
                raise _too_large(circuit, name)
            lines += _gate(inner[name], form, inner)
    return "\n".join([*lines, ".end\n"]).encode(errors="backslashreplace")


def _fits_an_output(form: IntegerForm) -> bool:
    """Whether a neuron is a constant or an inverter."""
    return not form.weights or (form.least == 0 and list(form.weights.values()) == [-1])


def _gate(name: str, form: IntegerForm, spelling: dict[str, str]) -> tuple[str, str]:
    if not form.weights:
        return f".threshold {ALWAYS_HIGH} {name}", "1 1" if form.least <= 0 else "-1 0"
    sources = " ".join(map(spelling.__getitem__, form.weights))
    return f".threshold {sources} {name}", " ".join(map(str, (*form.weights.values(), form.least)))


def _too_large(circuit: Circuit, neuron: str) -> CircuitError:
    return CircuitError(
        f"cannot write {circuit.name} as `.th`, whose tools add in 32 bits:"
        f" in whole numbers, the weights or the threshold of `{neuron}` pass {_LARGEST:,}",
        fix="`gatesim synth` finds small weights for the same function. Verilog holds any weights.",
    )
