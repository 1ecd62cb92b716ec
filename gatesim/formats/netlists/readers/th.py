"""Reading `.th` threshold netlists, as TLCollapseVerify and threABC write them."""

import re
import warnings
from pathlib import Path

from gatesim.formats.netlists.buses import ascending_in
from gatesim.formats.netlists.readers.netlist import Netlist
from gatesim.formats.netlists.readers.statements import CUT_OFF, at_word, statements, unknown
from gatesim.formats.text import decode
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, Place, Source
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import Number

ALWAYS_HIGH = "CONST1"

_STATEMENTS = (".model", ".input", ".inputs", ".output", ".outputs", ".threshold", ".end")
_INTEGER = re.compile(rf"[-+]?[0-9]{{1,{limits.DIGITS}}}")

_Gate = tuple[list[str], list[int], Place]
"""The nets of a `.threshold` line, and the numbers on the next."""


def read(data: bytes, path: str, cut_latches: bool) -> Circuit:
    source = Source(path, decode(data, path))
    inputs, outputs, gates = _parse(source)
    nets = [net for nets, _, _ in gates for net in nets]
    for name, at in (*inputs, *((nets[-1], at) for nets, _, at in gates)):
        if name == ALWAYS_HIGH:
            message = f"`{name}` is always 1, so it cannot be an input or a gate"
            raise CircuitError(message, at_word(at, name), "Rename it.")
    netlist = Netlist(Path(path).stem, [*nets, *(port for port, _ in inputs + outputs)])
    netlist.ascending = ascending_in(source.text)
    for name, at in inputs:
        netlist.add_input(name, at)
    for name, at in outputs:
        netlist.add_output(name, name, at)
    passed = {name for name, _ in inputs} & {name for name, _ in outputs}
    for (*sources, name), numbers, at in gates:
        # An output that is an input still has its buffer, from the name to the same name.
        if not (name in passed and sources == [name] and numbers == [1, 1]):
            netlist.add([_neuron(name, sources, numbers)], at)
    return netlist.build()


def _parse(source: Source) -> tuple[list[tuple[str, Place]], list[tuple[str, Place]], list[_Gate]]:
    inputs: list[tuple[str, Place]] = []
    outputs: list[tuple[str, Place]] = []
    gates: list[_Gate] = []
    keyword, rest = "", statements(source)
    for line, (keyword, *nets) in rest:
        at = Place(source, line)
        if keyword == ".threshold":
            gates.append((nets, _numbers(nets, at, next(rest, None)), at))
            limits.check_size(len(gates), at=at)
        elif keyword in (".input", ".inputs"):
            limits.check_size(len(inputs) + len(nets), at=at)
            inputs += ((net, at) for net in nets)
        elif keyword in (".output", ".outputs"):
            outputs += ((net, at) for net in nets)
        elif keyword not in _STATEMENTS and line > 1:  # The first line is free text.
            raise unknown("a `.th` statement", keyword, _STATEMENTS, at)
    if not outputs and keyword != ".end":
        raise CircuitError("the file has no `.output`", Place(source), CUT_OFF)
    if keyword == ".threshold" and source.text[-1].isdigit():
        message = f"{source.name} ends with no newline or `.end`: see that its last number is whole"
        warnings.warn(Note(message), stacklevel=2)
    return inputs, outputs, gates


def _numbers(nets: list[str], gate: Place, statement: tuple[int, list[str]] | None) -> list[int]:
    if not nets:
        raise CircuitError("`.threshold` needs the gate's inputs and then its name", gate)
    if statement is None:
        raise CircuitError(f"the file ends before the weights of `{nets[-1]}`", gate, CUT_OFF)
    line, words = statement
    at = Place(gate.source, line)
    if len(words) != len(nets):
        wanted = f"{len(nets) - 1} weight(s) and a threshold"
        raise CircuitError(f"`{nets[-1]}` needs {wanted}, but this line has {len(words)} words", at)
    if not all(map(_INTEGER.fullmatch, words)):
        word = next(word for word in words if not _INTEGER.fullmatch(word))
        message = f"`{word[:40]}` is not a whole number of at most {limits.DIGITS} digits"
        raise CircuitError(message, at_word(at, word))
    return list(map(int, words))


def _neuron(name: str, sources: list[str], numbers: list[int]) -> Neuron:
    weights: dict[str, Number] = dict.fromkeys(sources, 0)
    for source, weight in zip(sources, numbers, strict=False):
        weights[source] += weight
    threshold = numbers[-1] - weights.pop(ALWAYS_HIGH, 0)
    return Neuron(name, weights, -threshold, fire_on_tie=True, as_threshold=True)
