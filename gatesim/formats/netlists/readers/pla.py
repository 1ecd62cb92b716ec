"""Reading espresso's PLA format: a table of cubes, with don't-cares."""

import warnings
from dataclasses import dataclass, field
from itertools import chain, repeat
from pathlib import Path

from gatesim.formats.naming import Names, numbered
from gatesim.formats.netlists.readers.covers import cover_circuit, dont_care_circuit, first_conflict
from gatesim.formats.netlists.readers.statements import (
    CUT_OFF,
    at_word,
    is_count,
    statements,
    unknown,
)
from gatesim.formats.text import decode
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, Place, Problem, Source

# The sets that a file lists: f is on, d is don't-care and r is off.
_TYPES = ("f", "fd", "fr", "fdr", "r", "dr")
_MARK_OF_SET = {"f": "1", "d": "-", "r": "0"}
_READ = (".i", ".o", ".ilb", ".ob", ".p", ".type", ".e")
_IGNORED = (".model", ".name", ".phase", ".pair")  # The last two only steer espresso.
_MULTIPLE_VALUED = (".mv", ".kiss", ".symbolic", ".symbolic-output", ".label")
_INPUT_MARKS = str.maketrans("2xX", "---")
_OUTPUT_MARKS = str.maketrans("2xX34", "---01")


@dataclass
class _Table:
    source: Source
    counts: dict[str, int] = field(default_factory=dict)
    labels: dict[str, tuple[list[str], Place]] = field(default_factory=dict)
    type: str = "fd"
    ended: bool = False
    cubes: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def read(data: bytes, path: str, cut_latches: bool) -> Circuit:
    table = _parse(Source(path, decode(data, path)))
    name, at = Path(path).stem, Place(table.source)
    inputs, outputs = _ports(table, name)
    if "f" in table.type and "r" in table.type:
        _check_consistent(table, outputs)
    on, free, off = (_covers(table, outputs, kind) for kind in "fdr")
    if "f" not in table.type:
        dont_care = dont_care_circuit(name, inputs, free, None, at)
        return cover_circuit(name, inputs, off, at, dont_care, invert=True)
    stated = {port: on[port] + off[port] for port in outputs} if "r" in table.type else None
    return cover_circuit(name, inputs, on, at, dont_care_circuit(name, inputs, free, stated, at))


def _parse(source: Source) -> _Table:
    table = _Table(source)
    pieces: list[str] = []  # A cube may wrap over lines.
    start = length = width = 0
    for line, words in statements(source):
        if words[0][0] == ".":
            if pieces or words[0] in (".e", ".end"):
                table.ended = True
                break
            _add_statement(table, words, Place(source, line))
            if table.counts.keys() >= {".i", ".o"}:
                width = table.counts[".i"] + table.counts[".o"]
        elif width:
            start = start if pieces else line
            pieces += (fields := " ".join(words).replace("|", " ").split())
            length += sum(map(len, fields))
            if length >= width:
                _add_row(table, pieces, start, start == line)
                pieces, length = [], 0
        elif table.counts or not "".join(words).strip("012-~|"):  # Anything else is a title.
            raise CircuitError("`.i` and `.o` must come before the rows", Place(source, line))
    if pieces:
        _add_row(table, pieces, start, True)
    if not table.counts.keys() >= {".i", ".o"}:
        raise CircuitError("the file has no `.i` and `.o`", Place(source), CUT_OFF)
    if not table.ended and len(table.cubes) < table.counts.get(".p", 0):
        found = f"{len(table.cubes)} of the {table.counts['.p']} rows that `.p` promises"
        warnings.warn(Note(f"{source.name} has {found}, and no `.e`. {CUT_OFF}"), stacklevel=2)
    return table


def _add_statement(table: _Table, words: list[str], at: Place) -> None:
    keyword, *rest = words
    if keyword in (".i", ".o", ".p"):
        if len(rest) != 1 or not is_count(rest[0]):
            raise CircuitError(f"`{keyword}` needs one whole number", at)
        if table.counts.setdefault(keyword, int(rest[0])) != int(rest[0]):
            raise CircuitError(f"`{keyword}` is given twice", at)
        limits.check_size(table.counts.get(".i", 0) + table.counts.get(".o", 0), at=at)
    elif keyword in (".ilb", ".ob"):
        table.labels.setdefault(keyword, ([], at))[0].extend(rest)
    elif keyword == ".type":
        table.type = " ".join(rest)
        if table.type not in _TYPES:
            raise unknown("a PLA type", table.type, _TYPES, at)
    elif keyword in _MULTIPLE_VALUED:
        message = f"`{keyword}` is for multiple-valued functions, and gatesim reads binary ones"
        raise CircuitError(message, at)
    elif keyword not in _IGNORED:
        raise unknown("a PLA statement", keyword, _READ, at)


def _add_row(table: _Table, pieces: list[str], line: int, on_one_line: bool) -> None:
    inputs, outputs = table.counts[".i"], table.counts[".o"]
    row = "".join(pieces)
    cube, marks = row[:inputs].translate(_INPUT_MARKS), row[inputs:].translate(_OUTPUT_MARKS)
    if wrong := cube.lstrip("01-") or marks.lstrip("01-~"):
        at = Place(table.source, line)
        at = at._replace(column=at.line_text.find(wrong[0]) + 1)
        fix = "Inputs are 0, 1 or -; outputs may also be ~."
        raise CircuitError(f"{wrong[0]!r} cannot be in this part of a row", at, fix)
    split_elsewhere = on_one_line and len(pieces) == 2 and inputs and len(pieces[0]) != inputs
    if len(row) != inputs + outputs or split_elsewhere:
        message = f"this row does not have {inputs} input(s) and {outputs} output(s)"
        raise CircuitError(message, Place(table.source, line), "Compare it with `.i` and `.o`.")
    table.cubes.append(cube)
    table.values.append(marks)
    table.lines.append(line)
    if len(table.lines) > limits.EDGES:
        limits.check_size(0, len(table.lines), Place(table.source, line))


def _ports(table: _Table, name: str) -> list[list[str]]:
    """The names of the inputs and of the outputs. Those left out are ABC's: `x0` and `z0`."""
    names = Names(label for labels, _ in table.labels.values() for label in labels)
    sides = []
    for keyword, count, prefix in ((".ilb", ".i", "x"), (".ob", ".o", "z")):
        defaults = numbered(prefix, table.counts[count])
        labels, at = table.labels.get(keyword, ([], Place(table.source)))
        if len(labels) > len(defaults):
            message = f"`{keyword}` has {len(labels)} names, but `{count}` is {len(defaults)}"
            raise CircuitError(message, at_word(at, labels[len(defaults)]))
        sides.append(list(map(names.port, chain(labels, repeat("")), defaults)))
    names.note_repeats(name)
    return sides


def _covers(table: _Table, outputs: list[str], kind: str) -> dict[str, list[str]]:
    """For each output, the cubes of its on, don't-care or off set, if the file lists that set."""
    covers: list[list[str]] = [[] for _ in outputs]
    mark = _MARK_OF_SET[kind]
    for cube, marks in zip(table.cubes, table.values, strict=True) if kind in table.type else ():
        column = -1
        while (column := marks.find(mark, column + 1)) >= 0:
            covers[column].append(cube)
    return dict(zip(outputs, covers, strict=True))


def _check_consistent(table: _Table, outputs: list[str]) -> None:
    if conflict := first_conflict(table.cubes, table.values):
        first, second, output = conflict
        level, other = table.values[second][output], table.values[first][output]
        problem = Problem(
            f"this row makes `{outputs[output]}` {level} on inputs for which it is already {other}",
            Place(table.source, table.lines[second]),
            "Mend one of the two rows.",
            ((f"it is {other} here", Place(table.source, table.lines[first])),),
        )
        raise CircuitError.of([problem])
