"""Writing Verilog-2001: one comparison of whole numbers for each neuron."""

import re
from collections.abc import Mapping

from gatesim.engine.boolean.lowering import IntegerForm
from gatesim.formats.naming import note_renamed
from gatesim.formats.netlists.writers.exporting import integer_forms, spelled, spellings, wrapped
from gatesim.formats.netlists.writers.verilog_keywords import KEYWORDS
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")
# An escaped identifier is any printable ASCII, but preprocessors act on macros, strings and
# comments even there. Tools need take only 1,024 characters.
# Icarus keeps `#` and `@` for itself.
_FORBIDDEN = re.compile(r'(?<=.{160}).{2,}|[^!-~]|[`"\\]|/(?=[/*])|^[#@]$')
_UNSIZED_BITS = 31
_DECIMAL_BITS = 2048
_WIDEST = 2**15

_HEADER = """\
// Written by gatesim. A negative weight is moved to the other side of its comparison, so every
// sum is unsigned, and is as wide as the numbers in it.
/* verilator lint_off WIDTH */"""


def write(circuit: Circuit, suffix: str) -> bytes:
    forms = integer_forms(circuit, "Verilog")
    spelling, names = spellings(circuit, forms, _FORBIDDEN, "Verilog")
    inputs = set(circuit.inputs)
    passed = {
        name: names.fresh(f"{spelling[name]}_out") for name in circuit.outputs if name in inputs
    }
    note_renamed(passed.items(), "a Verilog output cannot have the name of an input")
    for name in forms:  # `fa_sum` reads better than the escaped `\fa.sum `.
        if "." in name and name not in circuit.output_signals:
            spelling[name] = names.fresh(spelling[name].replace(".", "_"))
    wires = {name: _identifier(text) for name, text in spelling.items()}
    shown = {name: _identifier(passed.get(name, spelling[name])) for name in circuit.outputs}
    ports = [f"input {wires[name]}" for name in circuit.inputs]
    ports += (f"output {port}" for port in shown.values())
    lines = [_HEADER, f"module {_identifier(spelled(circuit.name, _FORBIDDEN))} ("]
    lines += (",\n".join(f"  {port}" for port in ports), ");")
    for name, form in forms.items():
        start = f"{'assign' if name in shown else 'wire'} {wires[name]} ="
        lines.append("  " + wrapped([start, *_comparison(name, form, wires)], "\n      ") + ";")
    for name, signal in circuit.output_signals.items():
        if name not in forms:
            lines.append(f"  assign {shown[name]} = {wires[signal]};")
    return "\n".join([*lines, "endmodule", "/* verilator lint_on WIDTH */\n"]).encode()


def _identifier(name: str) -> str:
    return name if _PLAIN.fullmatch(name) and name not in KEYWORDS else f"\\{name} "


def _comparison(name: str, form: IntegerForm, wires: Mapping[str, str]) -> list[str]:
    """The terms and operators of `2*a + b >= c + 1`."""
    weights, least = form
    left = [(weight, wires[source]) for source, weight in weights.items() if weight > 0]
    right = [(-weight, wires[source]) for source, weight in weights.items() if weight < 0]
    most, fewest = sum([weight for weight, _ in left]), -sum([weight for weight, _ in right])
    if not fewest < least <= most:
        return [f"1'b{int(least <= fewest)}"]
    # There is always a number, even 0: without one, Verilog would add in one bit.
    (left if least < 0 or not most else right).append((abs(least), ""))
    bits = (most - fewest + abs(least)).bit_length()
    if bits > _WIDEST:
        message = f"in whole numbers, the weights of `{name}` need more than {_WIDEST:,} bits"
        raise CircuitError(f"cannot write Verilog: {message}", fix="Round them.")
    if most:
        return [*_sum("", left, bits), *_sum(">= ", right, bits)]
    return [*_sum("", right, bits), *_sum("<= ", left, bits)]


def _sum(lead: str, terms: list[tuple[int, str]], bits: int) -> list[str]:
    pieces = []
    for weight, wire in terms:
        if wire and weight == 1:
            pieces.append(lead + wire)
        else:
            pieces.append(f"{lead}{_number(weight, bits)}{wire and '*'}{wire}")
        lead = "+ "
    return pieces


def _number(value: int, bits: int) -> str:
    if bits <= _UNSIZED_BITS:
        return str(value)
    return f"{bits}'d{value}" if bits <= _DECIMAL_BITS else f"{bits}'h{value:x}"
