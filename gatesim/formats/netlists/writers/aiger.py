"""Writing AIGER, ASCII or binary: the Boolean program as ANDs and inversions."""

from gatesim.engine.boolean.ands import as_ands
from gatesim.engine.boolean.lowering import lower
from gatesim.engine.boolean.program import Program, literal_of
from gatesim.formats.netlists.buses import ascending_comment
from gatesim.formats.netlists.writers.exporting import check_two_valued
from gatesim.model.circuit import Circuit


def write(circuit: Circuit, suffix: str) -> bytes:
    check_two_valued(circuit, "AIGER")
    program = as_ands(lower(circuit))
    inputs, outputs, ands = program.inputs, len(program.outputs), len(program.gates)
    first = literal_of(program.first_gate)
    lines = [f"{suffix[1:]} {inputs + ands} {inputs} 0 {outputs} {ands}"]
    if suffix == ".aag":
        lines += map(str, (*range(2, first, 2), *program.outputs))
        lines += (f"{first + 2 * n} {b} {a}" for n, (_, a, b, _) in enumerate(program.gates))
        body = b""
    else:
        lines += map(str, program.outputs)
        body = _binary_ands(program)
    symbols = [f"i{index} {name}" for index, name in enumerate(circuit.inputs)]
    symbols += (f"o{index} {name}" for index, name in enumerate(circuit.outputs))
    if comment := ascending_comment(circuit, [*circuit.inputs, *circuit.outputs]):
        symbols += "c", comment
    return _text(lines) + body + _text(symbols)


def _binary_ands(program: Program) -> bytes:
    data = bytearray()
    for variable, (_, a, b, _) in enumerate(program.gates, program.first_gate):
        for difference in (literal_of(variable) - max(a, b), abs(b - a)):
            while difference > 127:
                data.append(difference & 127 | 128)
                difference >>= 7
            data.append(difference)
    return bytes(data)


def _text(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()
