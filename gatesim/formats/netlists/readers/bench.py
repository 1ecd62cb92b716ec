"""Reading ISCAS BENCH, with the LUTs and constants that ABC writes in it."""

import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gatesim.formats.netlists.readers.covers import cover_neurons
from gatesim.formats.netlists.readers.netlist import Netlist
from gatesim.formats.netlists.readers.statements import CUT_OFF, at_word, statements, unknown
from gatesim.formats.text import decode
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Place, Source
from gatesim.model.gates import cube_neuron, gate_neurons

_PORT = re.compile(r"(?i:(INPUT)|OUTPUT) ?\( ?([^ ,=]+?) ?\)")
_GATE = re.compile(r"([^ ,=]+) ?= ?(\w+)(?: 0[xX]([0-9a-fA-F]+))? ?(?:\(([^=]*)\))?")

_ANY_FAN_IN = {kind: kind.lower() for kind in ("AND", "OR", "NAND", "NOR", "XOR", "XNOR")}
_ONE_INPUT = {"NOT": "not", "INV": "not", "BUF": "buffer", "BUFF": "buffer"}
_GATES = _ANY_FAN_IN | _ONE_INPUT
_CONSTANTS = {"gnd": False, "vdd": True}
_FAN_INS = {**dict.fromkeys(_ONE_INPUT, 1), "DFF": 1, "DFFRSE": 5, "GND": 0, "VDD": 0}
_KINDS = (*_ANY_FAN_IN, *_FAN_INS, "LUT")
_LUT_INPUTS = 16  # Each of a LUT's rows may take a neuron.


class _Gate(NamedTuple):
    name: str
    kind: str
    operands: list[str]
    table: int
    at: Place


def read(data: bytes, path: str, cut_latches: bool) -> Circuit:
    source = Source(path, decode(data, path))
    ports: list[tuple[str, bool, Place]] = []
    gates: list[_Gate] = []
    for line, words in statements(source):
        text, at = " ".join(words), Place(source, line)
        if match := _GATE.fullmatch(text):
            gates.append(_gate(match, at))
        elif match := _PORT.fullmatch(text):
            ports.append((match[2], bool(match[1]), at))
        else:
            fix = "Write `INPUT(a)`, `OUTPUT(y)` or `y = AND(a, b)`."
            raise CircuitError("this is no port or gate", at, fix)
        limits.check_size(len(gates), len(ports), at)
    if not ports:
        raise CircuitError("the file has no INPUT or OUTPUT", Place(source), CUT_OFF)
    nets = [net for gate in gates for net in (gate.name, *gate.operands)]
    netlist = Netlist(Path(path).stem, [*nets, *(name for name, _, _ in ports)], cut_latches)
    netlist.constants = _CONSTANTS
    for name, is_input, at in ports:
        if is_input:
            netlist.add_input(name, at)
        else:
            netlist.add_output(name, name, at)
    for gate in gates:
        _add(netlist, gate)
    return netlist.build()


def _gate(match: re.Match[str], at: Place) -> _Gate:
    name, word, table, listed = match.groups("")
    kind = word.upper()
    operands = [operand.strip() for operand in listed.split(",")] if listed.strip() else []
    if kind not in _KINDS:
        raise unknown("a BENCH gate", word, _KINDS, at)
    if "" in operands or " " in "".join(operands):
        raise CircuitError(f"the inputs of `{name}` need one comma between each two", at)
    if (kind == "LUT") != bool(table):
        raise CircuitError("a LUT, and no other gate, has a table such as `0x8`", at_word(at, word))
    if len(operands) != _FAN_INS.get(kind, len(operands) or 1):
        message = f"{kind} takes {_FAN_INS.get(kind, '1 or more')} input(s), not {len(operands)}"
        raise CircuitError(message, at_word(at, word))
    return _Gate(name, kind, operands, int(table, 16) if table else 0, at)


def _add(netlist: Netlist, gate: _Gate) -> None:
    name, kind, operands, _, at = gate
    new_name = partial(netlist.names.part_of, name)
    if kind in _GATES:
        netlist.add(gate_neurons(_GATES[kind], name, operands, new_name), at)
    elif kind == "LUT":
        cubes, invert = _smaller_cover(gate)
        netlist.add(cover_neurons(name, operands, cubes, new_name, invert), at)
    elif not operands:
        netlist.add([cube_neuron(name, (), invert=not _CONSTANTS[kind.lower()])], at)
    elif set(operands[1:]) <= {"gnd"}:
        netlist.add_latch(name, operands[0], at)
    else:
        fix = "Turn its clock, set, reset and enable into logic before a DFF."
        raise CircuitError(f"latch `{name}` has controls other than `gnd`", at, fix)


def _smaller_cover(lut: _Gate) -> tuple[list[str], bool]:
    """The rows on which a LUT is high; or those on which it is low, and True, if they are fewer."""
    width = len(lut.operands)
    if width > _LUT_INPUTS:
        message = f"a LUT may have at most {_LUT_INPUTS} inputs"
        raise CircuitError(message, lut.at, "Map to smaller LUTs, or write the netlist as BLIF.")
    if lut.table >> 2**width:
        raise CircuitError(f"the table of `{lut.name}` has more than {2**width} rows", lut.at)
    invert = 2 * lut.table.bit_count() > 2**width
    bits = reversed(f"{lut.table:0{2**width}b}")
    rows = (row for row, bit in enumerate(bits) if (bit == "1") != invert)
    return [f"{row:0{width}b}"[::-1] for row in rows], invert  # The first input is the low bit.
