"""Writing BLIF: the Boolean program, one `.names` a gate."""

import re
from functools import cache

from gatesim.engine.boolean.lowering import lower
from gatesim.engine.boolean.program import (
    AND,
    FAN_IN,
    MAJ,
    MUX,
    XOR,
    XOR3,
    is_inverted,
    variable_of,
)
from gatesim.formats.naming import free_prefix
from gatesim.formats.netlists.buses import ascending_comment
from gatesim.formats.netlists.writers.exporting import check_two_valued, spelled, spellings, wrapped
from gatesim.model.circuit import Circuit

# These would end a word, start a comment, continue a line or start a statement.
_FORBIDDEN = re.compile(r"[\s#]|\\$|^\.")
_CUBES = {
    AND: ("11",),
    XOR: ("10", "01"),
    MAJ: ("11-", "1-1", "-11"),
    XOR3: ("100", "010", "001", "111"),
    MUX: ("11-", "0-1"),
}
_OPPOSITE = {"0": "1", "1": "0", "-": "-"}


def write(circuit: Circuit, suffix: str) -> bytes:
    check_two_valued(circuit, "BLIF")
    program = lower(circuit)
    spelling, names = spellings(circuit, (), _FORBIDDEN, "BLIF")
    inputs = [spelling[name] for name in circuit.inputs]
    outputs = [spelling[name] for name in circuit.outputs]
    prefix, first = free_prefix("n", names.taken), program.first_gate
    nets = ["", *inputs, *(f"{prefix}{first + index}" for index in range(len(program.gates)))]
    # A gate takes the name and polarity of the first output that shows it, to save a buffer.
    inverted = bytearray(len(nets))
    for name, literal in zip(reversed(outputs), reversed(program.outputs), strict=True):
        if (variable := variable_of(literal)) >= first:
            nets[variable], inverted[variable] = name, is_inverted(literal)

    def is_flipped(literal: int) -> bool:
        return is_inverted(literal) != inverted[variable_of(literal)]

    comment = ascending_comment(circuit, [*inputs, *outputs])
    lines = [
        f"# {comment}\n" if comment else "",
        f".model {spelled(circuit.name, _FORBIDDEN)}\n",
        *(
            wrapped([keyword, *ports], " \\\n  ") + "\n"
            for keyword, ports in ((".inputs", inputs), (".outputs", outputs))
            if ports
        ),
    ]
    for variable, (operation, *literals) in enumerate(program.gates, first):
        operands = literals[: FAN_IN[operation]]
        reads = " ".join([nets[variable_of(literal)] for literal in operands])
        rows = _rows(operation, tuple(map(is_flipped, operands)), inverted[variable])
        lines.append(f".names {reads} {nets[variable]}\n{rows}")
    for name, literal in zip(outputs, program.outputs, strict=True):
        net = nets[variable_of(literal)]
        if not net:
            lines.append(f".names {name}\n" + "1\n" * literal)
        elif net != name:
            lines.append(f".names {net} {name}\n{int(not is_flipped(literal))} 1\n")
    return "".join([*lines, ".end\n"]).encode(errors="backslashreplace")


@cache
def _rows(operation: int, flips: tuple[int, ...], invert: int) -> str:
    cubes = (
        "".join(_OPPOSITE[mark] if flip else mark for mark, flip in zip(cube, flips, strict=True))
        for cube in _CUBES[operation]
    )
    return "".join(f"{cube} {1 - invert}\n" for cube in cubes)
