"""Writing AIGER, ASCII or binary: the Boolean program as ANDs and inversions."""

from gatesim.engine.boolean.program import AND, Logic, Program
from gatesim.formats.netlists.writers.exporting import program_of
from gatesim.model.circuit import Circuit


class _AndLogic(Logic):
    """Makes every gate out of ANDs."""

    def xor(self, a: int, b: int) -> int:
        return self.and_(self.or_(a, b), self.and_(a, b) ^ 1)

    def xor3(self, a: int, b: int, c: int) -> int:
        return self.xor(self.xor(a, b), c)

    def majority(self, a: int, b: int, c: int) -> int:
        return self.or_(self.and_(a, b), self.and_(self.or_(a, b), c))

    def mux(self, select: int, high: int, low: int) -> int:
        return self.or_(self.and_(select, high), self.and_(select ^ 1, low))


def write(circuit: Circuit, suffix: str) -> bytes:
    program = _as_ands(program_of(circuit, "AIGER"))
    inputs, outputs, ands = program.inputs, len(program.outputs), len(program.gates)
    first = 2 * program.first_gate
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
    return _text(lines) + body + _text(symbols)


def _as_ands(program: Program) -> Program:
    if all(gate[0] == AND for gate in program.gates):
        return program
    logic = _AndLogic(program.inputs)
    return logic.program(logic.include(program, logic.inputs))


def _binary_ands(program: Program) -> bytes:
    data = bytearray()
    for variable, (_, a, b, _) in enumerate(program.gates, program.first_gate):
        for difference in (2 * variable - max(a, b), abs(b - a)):
            while difference > 127:
                data.append(difference & 127 | 128)
                difference >>= 7
            data.append(difference)
    return bytes(data)


def _text(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()
