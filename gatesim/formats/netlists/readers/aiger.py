"""Reading AIGER, ASCII and binary (Biere, 2007; version 1.9 by Biere, Heljanko and Wieringa)."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from gatesim.engine.boolean.program import HIGH, LOW, inverse, is_inverted, uninverted, variable_of
from gatesim.formats.naming import free_prefix, numbered
from gatesim.formats.netlists.buses import ascending_in
from gatesim.formats.netlists.readers.netlist import Netlist
from gatesim.formats.netlists.readers.statements import CUT_OFF, at_word, is_count
from gatesim.formats.text import decode
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Place, Source
from gatesim.model.gates import cube_neuron

_SYMBOL = re.compile(rb"([ilobc])([0-9]{1,18}) (.*)")


class _Header(NamedTuple):
    variables: int
    inputs: int
    latches: int
    outputs: int
    ands: int
    bad: int = 0
    constraints: int = 0
    justice: int = 0
    fairness: int = 0

    @property
    def ports(self) -> dict[str, int]:
        """How many there are of each kind that the symbol table can name."""
        counts = self.inputs, self.latches, self.outputs, self.bad, self.constraints
        return dict(zip("ilobc", counts, strict=True))


class _Symbols(NamedTuple):
    """The names that the file gives to its ports; empty for those that have none."""

    inputs: list[str]
    latches: list[str]
    outputs: list[str]


class _Entry(NamedTuple):
    """An input, latch, output or AND. One that defines a literal has that first."""

    literals: list[int]
    at: Place


class _File:
    """A cursor over the bytes. Errors give the line or, past binary data, the byte offset."""

    def __init__(self, data: bytes, path: str) -> None:
        self.binary = data.startswith(b"aig")
        self.source = Source(path, "" if self.binary else decode(data, path))
        self.data = data if self.binary else "\n".join(self.source.lines).encode()
        self.start = self.offset = self.line = 0
        self.counts_lines = True
        self.last_literal = 0

    @property
    def at(self) -> Place:
        return Place(self.source, self.line if self.counts_lines else 0)

    def error(self, message: str, fix: str | None = None) -> CircuitError:
        where = "" if self.counts_lines else f"at byte {self.start}, "
        return CircuitError(where + message, self.at, fix)

    def next_line(self) -> bytes:
        end = self.data.find(b"\n", self.offset)
        self.start, self.offset = self.offset, end + 1 if end >= 0 else len(self.data)
        self.line += 1
        return self.data[self.start : self.offset]

    def header(self) -> _Header:
        kind, *counts = self.next_line().split() or [b""]
        if kind not in (b"aag", b"aig") or not 5 <= len(counts) <= 9:
            raise self.error("an AIGER file starts with `aag M I L O A` or `aig M I L O A`")
        if not all(map(is_count, counts)):
            raise self.error("the counts in the header must be whole numbers")
        header = _Header(*map(int, counts))
        defined = header.inputs + header.latches + header.ands
        limits.check_size(defined, header.outputs + header.bad + header.constraints, self.at)
        if header.variables < defined or (self.binary and header.variables > defined):
            raise self.error(f"the header has M = {header.variables}, but I + L + A = {defined}")
        if header.justice or header.fairness:
            raise self.error("justice and fairness properties have no combinational meaning")
        self.last_literal = 2 * header.variables + 1
        return header

    def entries(self, what: str, count: int, sizes: tuple[int, ...]) -> Iterator[_Entry]:
        """The next `count` lines, each with one of these numbers of literals."""
        for index in range(count):
            line = self.next_line()
            words = line.split()
            if not line:
                raise self.error(f"the file ends after {index} of {count} {what}", CUT_OFF)
            if len(words) not in sizes or not all(map(is_count, words)):
                size = " or ".join(map(str, sizes))
                raise self.error(f"each line of the {what} must be {size} whole number(s)")
            literals = list(map(int, words))
            if max(literals) > self.last_literal:
                message = f"literal {max(literals)} is past the header's last, {self.last_literal}"
                raise self.error(message)
            if line[-1:].isdigit() and 0 < literals[-1] * 10 <= self.last_literal:
                raise self.error("the last number may have lost digits", "End it with a newline.")
            yield _Entry(literals, self.at)

    def binary_ands(self, first: int, count: int) -> list[_Entry]:
        """Each AND is two differences, in groups of 7 bits with the lowest group first."""
        self.counts_lines = False
        data, offset, at = self.data, self.offset, self.at
        ands: list[_Entry] = []
        for gate in range(first, first + 2 * count, 2):
            self.start, literals = offset, [gate]
            try:
                for _ in range(2):
                    difference = shift = 0
                    while (byte := data[offset]) > 127 and shift < 70:
                        difference |= (byte - 128) << shift
                        offset, shift = offset + 1, shift + 7
                    offset += 1
                    literals.append(literals[-1] - (difference | byte << shift))
            except IndexError:
                self.start = offset
                message = f"the file ends after {len(ands)} of {count} ANDs"
                raise self.error(message, CUT_OFF) from None
            if literals[1] == gate or literals[2] < 0 or byte > 127:
                raise self.error(f"AND {gate} does not read two earlier literals")
            ands.append(_Entry(literals, at))
        self.offset = offset
        return ands

    def symbols(self, header: _Header) -> dict[tuple[str, int], str]:
        """The names of ports, by kind and position."""
        counts = header.ports
        symbols: dict[tuple[str, int], str] = {}
        while line := self.next_line():
            if match := _SYMBOL.match(line):
                kind, index = match[1].decode(), int(match[2])
                if index >= counts[kind] or (kind, index) in symbols:
                    raise self.error(f"`{kind}{index}` is named twice, or is past the last port")
                if self.binary and not line.endswith(b"\n"):
                    raise self.error("the file ends inside a name", CUT_OFF)
                symbols[kind, index] = decode(match[3], self.source.name)
            elif line.startswith(b"c"):  # ABC puts data of its own straight after the `c`.
                break
            elif line.strip():
                fix = "See that the counts in the header are right."
                raise self.error("expected a name such as `i0 x`, or `c` and a comment", fix)
        return symbols

    def comment(self) -> str:
        """All that follows the symbols. Tools put binary data there too."""
        return self.data[self.offset :].decode(errors="replace")


def read(data: bytes, path: str, cut_latches: bool) -> Circuit:
    file = _File(data, path)
    header = file.header()
    first_latch, first_and = 2 * header.inputs + 2, 2 * (header.inputs + header.latches) + 2
    if file.binary:
        inputs = [_Entry([literal], file.at) for literal in range(2, first_latch, 2)]
        latches = [
            _Entry([first_latch + 2 * index, *literals], at)
            for index, (literals, at) in enumerate(file.entries("latches", header.latches, (1, 2)))
        ]
    else:
        inputs = list(file.entries("inputs", header.inputs, (1,)))
        latches = list(file.entries("latches", header.latches, (2, 3)))
    outputs = list(file.entries("outputs", header.outputs + header.bad + header.constraints, (1,)))
    if file.binary:
        ands = file.binary_ands(first_and, header.ands)
    else:
        ands = list(file.entries("ANDs", header.ands, (3,)))
        _check_literals(inputs, latches + ands, outputs)
    symbols = file.symbols(header)
    netlist = Netlist(Path(path).stem, symbols.values(), cut_latches)
    netlist.ascending = ascending_in(file.comment())
    signals = _Signals(netlist)
    signals.add_ports(_port_symbols(header, symbols), inputs, latches, outputs)
    signals.add_ands(ands)
    return netlist.build()


def _check_literals(inputs: list[_Entry], gates: list[_Entry], outputs: list[_Entry]) -> None:
    """`gates` are latches and ANDs. Binary files cannot make these mistakes."""
    defined = {LOW}
    for (literal, *_), at in (*inputs, *gates):
        if literal in defined or is_inverted(literal):
            reason = "it already is" if literal in defined - {LOW} else "it is inverted or constant"
            raise CircuitError(f"literal {literal} cannot be defined here: {reason}", at)
        defined.add(literal)
    for literals, at in (*outputs, *gates):
        for literal in literals:
            if uninverted(literal) not in defined:
                raise CircuitError(f"nothing drives literal {literal}", at_word(at, str(literal)))


def _port_symbols(header: _Header, symbols: Mapping[tuple[str, int], str]) -> _Symbols:
    names = {
        kind: [symbols.get((kind, index), "") for index in range(count)]
        for kind, count in header.ports.items()
    }
    return _Symbols(names["i"], names["l"], names["o"] + names["b"] + names["c"])


class _Signals:
    """Turns literals into signals. An AND takes the name and polarity of its first output."""

    def __init__(self, netlist: Netlist) -> None:
        self.netlist = netlist
        self.meaning: dict[int, tuple[str, bool]] = {}
        """Each literal's signal, and the level of that signal when the literal is true."""
        self.inverters: dict[int, str] = {}

    def add_ports(
        self,
        symbols: _Symbols,
        inputs: list[_Entry],
        latches: list[_Entry],
        outputs: list[_Entry],
    ) -> None:
        netlist = self.netlist
        sources = self._port_names(symbols.inputs, "pi") + self._port_names(symbols.latches, "lo")
        for name, (literals, _) in zip(sources, inputs + latches, strict=True):
            self._define(literals[0], name)
        for name, (_, at) in zip(sources, inputs, strict=False):
            netlist.add_input(name, at)
        defaults = numbered("po", len(outputs))
        for symbol, default, ([literal], at) in zip(
            symbols.outputs, defaults, outputs, strict=True
        ):
            passes_through = self.meaning.get(literal) == (symbol, True)
            name = symbol if passes_through else netlist.names.port(symbol, default)
            netlist.add_output(name, self._net(name, literal, at), at)
        defaults = numbered("li", len(latches))
        for symbol, default, (literals, at) in zip(symbols.latches, defaults, latches, strict=True):
            state = self.meaning[literals[0]][0]
            name = netlist.names.fresh(f"{state}_in" if symbol else default)
            netlist.add_latch(state, self._net(name, literals[1], at), at, name)

    def add_ands(self, ands: list[_Entry]) -> None:
        meaning, add = self.meaning, self.netlist.add
        prefix = free_prefix("n", self.netlist.names.taken)
        for (literal, a, b), at in ands:
            if literal not in meaning:
                self._define(literal, f"{prefix}{variable_of(literal)}")
            if min(a, b) <= HIGH and LOW not in meaning:
                self._define(LOW, self._net(f"{prefix}0", LOW, at))
        for (literal, a, b), at in ands:
            name, high = meaning[literal]
            add([cube_neuron(name, (meaning[a], meaning[b]), not high)], at)

    def _port_names(self, symbols: list[str], prefix: str) -> list[str]:
        return list(map(self.netlist.names.port, symbols, numbered(prefix, len(symbols))))

    def _define(self, literal: int, name: str) -> None:
        self.meaning[literal], self.meaning[inverse(literal)] = (name, True), (name, False)

    def _net(self, name: str, literal: int, at: Place) -> str:
        """A signal that equals the literal. If there is none yet, it is called `name`."""
        if literal in (LOW, HIGH):
            self.netlist.add([cube_neuron(name, (), invert=literal == LOW)], at)
            return name
        if literal not in self.meaning:
            self._define(literal, name)
        signal, high = self.meaning[literal]
        if not high and literal not in self.inverters:
            self.inverters[literal] = name
            self.netlist.add([cube_neuron(name, [(signal, False)])], at)
        return signal if high else self.inverters[literal]
