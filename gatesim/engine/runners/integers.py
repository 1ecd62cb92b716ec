"""The runner that needs no import: a Python integer holds one signal over many rows."""

from collections.abc import Iterable, Mapping, Sequence

from gatesim.engine.boolean.program import MAJ, XOR3, Program, is_inverted, operate, variable_of
from gatesim.engine.rows import counting_patterns
from gatesim.engine.runners.schedule import ADDER, Schedule, Step, schedule

_BLOCK_BITS = 17  # Integers of more than 2^17 rows fall out of the cache.
_MEMORY_BYTES = 2**25  # For all the slots together.


def simulate(program: Program, patterns: Sequence[int], rows: int) -> list[int]:
    """The value of every variable, given each input's. Bit r of an integer is row r."""
    values = [0, *patterns, *[0] * len(program.gates)]
    steps = ((*gate, slot, 0) for slot, gate in enumerate(program.gates, program.first_gate))
    _execute(steps, values, (1 << rows) - 1)
    return values


def simulate_outputs(program: Program, patterns: Sequence[int], rows: int) -> list[int]:
    values, ones = simulate(program, patterns, rows), (1 << rows) - 1
    return [value_of(literal, values, ones) for literal in program.outputs]


def value_of(literal: int, values: Sequence[int] | Mapping[int, int], ones: int) -> int:
    """A literal's value, given each variable's, and `ones` with a bit for each row."""
    value = values[variable_of(literal)]
    return value ^ ones if is_inverted(literal) else value


def _execute(steps: Iterable[Step], values: list[int], ones: int) -> None:
    for operation, a, b, c, result, total in steps:
        x = values[a >> 1] ^ ones if a & 1 else values[a >> 1]
        y = values[b >> 1] ^ ones if b & 1 else values[b >> 1]
        z = values[c >> 1] ^ ones if c & 1 else values[c >> 1]
        if operation == ADDER:
            values[result], values[total] = operate(MAJ, x, y, z), operate(XOR3, x, y, z)
        else:
            values[result] = operate(operation, x, y, z)


class IntegerSweep:
    """Runs chunks of 2^chunk_bits consecutive rows."""

    def __init__(self, program: Program, chunk_bits: int) -> None:
        self.chunk_bits, self.inputs = chunk_bits, program.inputs
        self.block_bits = min(chunk_bits, _BLOCK_BITS)
        while True:
            swept = range(self.inputs - chunk_bits + 1, self.inputs - self.block_bits + 1)
            self.scheduled = schedule(program, swept)
            excess = ((self.scheduled.slots << self.block_bits) // 8 // _MEMORY_BYTES).bit_length()
            if not excess or self.block_bits <= 8:
                break
            self.block_bits = max(8, self.block_bits - excess)

    def run(self, leading: Sequence[int], buffer: memoryview, stride: int) -> None:
        """With the leading inputs fixed, pack output k into `buffer` from byte k * stride."""
        scheduled, rows = self.scheduled, 1 << self.block_bits
        ones, size = (1 << rows) - 1, (rows + 7) // 8
        swept = [ones] * (self.chunk_bits - self.block_bits)
        values = [0, *(ones * bit for bit in leading), *swept]
        values += [*counting_patterns(self.block_bits), *[0] * (scheduled.slots - self.inputs - 1)]
        packed: list[tuple[int | None, bytes]] = [(None, b"")] * len(scheduled.outputs)
        for first_step, number in scheduled.blocks:
            _execute(scheduled.steps[first_step:], values, ones)
            for output, operand in enumerate(scheduled.outputs):
                value = values[variable_of(operand)]
                if packed[output][0] is not value:
                    bits = value_of(operand, values, ones)
                    packed[output] = value, bits.to_bytes(size, "little")
                at = output * stride + number * size
                buffer[at : at + size] = packed[output][1]


def run_packed(scheduled: Schedule, inputs: int, patterns: memoryview, size: int) -> bytearray:
    """Packed inputs of `size` bytes each in, packed outputs out, one after another."""
    ones = (1 << 8 * size) - 1
    given = (patterns[k * size : (k + 1) * size] for k in range(inputs))
    values = [0, *(int.from_bytes(pattern, "little") for pattern in given)]
    values += [0] * (scheduled.slots - len(values))
    _execute(scheduled.steps, values, ones)
    outputs = (value_of(operand, values, ones) for operand in scheduled.outputs)
    return bytearray().join(bits.to_bytes(size, "little") for bits in outputs)
