"""Writing Verilog-2001: one comparison of whole numbers for each neuron."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from gatesim.engine.boolean.lowering import IntegerForm, integer_forms
from gatesim.formats.naming import Names, note_renamed
from gatesim.formats.netlists.buses import indices
from gatesim.formats.netlists.writers.exporting import check_two_valued, spelled, spellings, wrapped
from gatesim.formats.netlists.writers.verilog_keywords import KEYWORDS
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")
# An escaped identifier is any printable ASCII, but preprocessors act on macros, strings and
# comments even there. Tools need take only 1,024 characters.
# Icarus keeps `#` and `@` for itself.
_FORBIDDEN = re.compile(r'(?<=.{160}).{2,}|[^!-~]|[`"\\]|/(?=[/*])|^[#@]$')
_UNSIZED_BITS = 31  # A number with no width is a signed one of 32 bits.
_DECIMAL_BITS = 2048  # Wider numbers are in hexadecimal, since tools limit decimal digits.
_WIDEST = 2**15  # Tools need take only 65,536 bits.
_LONGEST_CHAIN = 16  # A sum with more terms is bracketed as a tree,
_BRANCHES = 4  # with this many terms in each bracket.

_HEADER = """\
// Written by gatesim. A negative weight is moved to the other side of its comparison, so every
// sum is unsigned, and is as wide as the numbers in it.
/* verilator lint_off WIDTH */"""


def write(circuit: Circuit, suffix: str) -> bytes:
    check_two_valued(circuit, "Verilog")
    forms = integer_forms(circuit, circuit.output_signals.values())
    spelling, names = spellings(circuit, forms, _FORBIDDEN, "Verilog")
    for name in forms:  # `fa_sum` reads better than the escaped `\fa.sum `.
        if "." in name and name not in circuit.output_signals:
            spelling[name] = names.fresh(spelling[name].replace(".", "_"))
    inputs, outputs = _ports(circuit, spelling, names)
    wires = {name: _identifier(text) for name, text in spelling.items()}
    wires |= {name: port.wire for name, port in (*outputs.items(), *inputs.items())}
    ranks = {name: rank for rank, name in enumerate(circuit.port_order)}
    ports = sorted([*inputs.items(), *outputs.items()], key=lambda pair: ranks.get(pair[0], 0))
    declarations = dict.fromkeys(f"  {port.declaration}" for _, port in ports)
    lines = [_HEADER, f"module {_identifier(spelled(circuit.name, _FORBIDDEN))} ("]
    lines += (",\n".join(declarations), ");")
    for name, form in forms.items():
        start = f"{'assign' if name in outputs else 'wire'} {wires[name]} ="
        lines.append("  " + wrapped([start, *_comparison(name, form, wires)], "\n      ") + ";")
    for name, signal in circuit.output_signals.items():
        if name not in forms:
            lines.append(f"  assign {outputs[name].wire} = {wires[signal]};")
    return "\n".join([*lines, "endmodule", "/* verilator lint_on WIDTH */\n"]).encode()


class _Port(NamedTuple):
    """An input or an output of the circuit. The bits of a vector share its declaration."""

    declaration: str
    wire: str


def _ports(
    circuit: Circuit, spelling: Mapping[str, str], names: Names
) -> tuple[dict[str, _Port], dict[str, _Port]]:
    """The inputs and the outputs. A bus is a vector, unless an earlier one has some of its bits."""
    vectors: dict[str, dict[str, _Port]] = {"input": {}, "output": {}}
    signed = set(circuit.signed)
    # A bus may list an output by its own name, or by that of the signal which it shows.
    shown = {signal: name for name, signal in reversed([*circuit.output_signals.items()])}
    port_names = {
        "input": {name: name for name in circuit.inputs},
        "output": shown | {name: name for name in circuit.outputs},
    }
    for bus, members in circuit.buses.items():
        for direction, known in port_names.items():
            bits = [known[member] for member in members if member in known]
            if not 1 < len(set(bits)) == len(members):
                continue
            if vectors[direction].keys().isdisjoint(bits):
                vector = _identifier(names.fresh(spelled(bus, _FORBIDDEN)))
                numbers = indices(members)
                kind = f"{direction} signed" if bus in signed else direction
                declaration = f"{kind} [{numbers[0]}:{numbers[-1]}] {vector}"
                for bit, number in zip(bits, numbers, strict=True):
                    vectors[direction][bit] = _Port(declaration, f"{vector}[{number}]")
            break
    passed = {
        name: names.fresh(f"{spelling[name]}_out")
        for name in circuit.outputs
        if name in port_names["input"] and name not in vectors["output"]
    }
    note_renamed(passed.items(), "a Verilog output cannot have the name of an input")

    def port(direction: str, name: str, text: str) -> _Port:
        if name in vectors[direction]:
            return vectors[direction][name]
        wire = _identifier(text)
        if name in signed:  # In braces it is unsigned, as a bit of a signed vector is already.
            return _Port(f"{direction} signed {wire}", f"{{{wire}}}")
        return _Port(f"{direction} {wire}", wire)

    return (
        {name: port("input", name, spelling[name]) for name in circuit.inputs},
        {name: port("output", name, passed.get(name, spelling[name])) for name in circuit.outputs},
    )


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
    products = [
        wire if wire and weight == 1 else f"{_number(weight, bits)}{wire and '*'}{wire}"
        for weight, wire in terms
    ]
    first, *others = _as_tree(products) if len(products) > _LONGEST_CHAIN else products
    return [lead + first, *(f"+ {product}" for product in others)]


def _as_tree(products: list[str]) -> list[str]:
    """With brackets. In one long chain, a simulator would redo half the sum for each change."""
    size = _BRANCHES
    while size < len(products):
        for start in range(0, len(products) - size // _BRANCHES, size):
            products[start] = f"({products[start]}"
            products[min(start + size, len(products)) - 1] += ")"
        size *= _BRANCHES
    return products


def _number(value: int, bits: int) -> str:
    if bits <= _UNSIZED_BITS:
        return str(value)
    return f"{bits}'d{value}" if bits <= _DECIMAL_BITS else f"{bits}'h{value:x}"
