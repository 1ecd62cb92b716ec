"""What the netlist writers share: a circuit as bits, and its names in a format's spelling."""

import re
from collections.abc import Iterable, Sequence

from gatesim.engine.boolean.lowering import first_non_boolean
from gatesim.formats.naming import Names, note_renamed
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError

_LINE_WIDTH = 92  # With an indent and a line's ending, that makes 100.


def check_two_valued(circuit: Circuit, format: str) -> None:
    if name := first_non_boolean(circuit):
        if name in circuit.inputs:
            fix = "Only YAML holds real inputs. If an ONNX network takes bits, give --input-kind."
        else:
            fix = "For a last layer, give --argmax. `gatesim synth` can replace hidden neurons."
        raise CircuitError(
            f"cannot write {circuit.name} as {format}, whose signals have two values:"
            f" `{name}` is {circuit.kinds[name]}",
            fix=fix,
        )


def spelled(name: str, forbidden: re.Pattern[str]) -> str:
    """The name with `_` for what is forbidden, or `u03b8` if that is one letter such as `θ`."""
    return forbidden.sub(lambda bad: f"u{ord(bad[0]):04x}" if _is_letter(bad[0]) else "_", name)


def _is_letter(text: str) -> bool:
    return len(text) == 1 and not text.isascii()


def spellings(
    circuit: Circuit, neurons: Iterable[str], forbidden: re.Pattern[str], format: str
) -> tuple[dict[str, str], Names]:
    """A legal spelling of each port and of these neurons, all different, and the names so taken."""
    ports = (*circuit.inputs, *circuit.outputs)
    spelling = {name: name for name in (*ports, *neurons)}
    names = Names(spelling)
    for name in list(filter(forbidden.search, spelling)):
        spelling[name] = names.fresh(spelled(name, forbidden))
    note_renamed(((port, spelling[port]) for port in ports), f"{format} cannot spell every port")
    return spelling, names


def wrapped(pieces: Sequence[str], line_break: str) -> str:
    """The pieces with spaces between them, and `line_break` wherever a line is full."""
    if len(line := " ".join(pieces)) < _LINE_WIDTH:
        return line
    lines: list[list[str]] = [[]]
    width = 0
    for piece in pieces:
        width += len(piece) + 1
        if lines[-1] and width > _LINE_WIDTH:
            lines.append([])
            width = len(piece)
        lines[-1].append(piece)
    return line_break.join(map(" ".join, lines))
