"""Parsing BLIF into models (Berkeley Logic Interchange Format, 1992, and yosys's additions)."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gatesim.formats.netlists.readers.statements import CUT_OFF, at_word, statements, unknown
from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, Problem, Source

_READ = (".model", ".inputs", ".outputs", ".names", ".latch", ".subckt", ".exdc", ".end")
# Timing, area and annotations, none of which changes the logic.
_IGNORED = frozenset(
    """.and_gate_delay .area .attr .attrib .clock .clock_event .cname .cycle .default_input_arrival
    .default_input_drive .default_max_input_load .default_output_load .default_output_required
    .delay .input_arrival .input_drive .max_input_load .output_load .output_required .param .wire
    .wire_load_slope""".split()  # noqa: SIM905
)
_UNMAP = "Have ABC turn the cells into logic: `read_library LIB; read FILE; unmap; write OUT.blif`."
_REFUSED = {
    ".gate": ("a library cell", _UNMAP),
    ".mlatch": ("a library cell", _UNMAP),
    ".search": ("another file", "Append that file's models to this one."),
    ".start_kiss": ("a state table", "Encode the states and synthesise it first."),
}


class Cover(NamedTuple):
    """A `.names`: its inputs then its output, and its rows, which all end in the same level."""

    nets: list[str]
    cubes: list[str]
    levels: set[str]
    at: Place


class Latch(NamedTuple):
    state: str
    next_net: str
    at: Place


class Use(NamedTuple):
    """A `.subckt`, with the outer net on each port."""

    model: str
    nets: dict[str, str]
    at: Place


@dataclass
class Model:
    name: str
    at: Place
    inputs: list[tuple[str, Place]] = field(default_factory=list)
    outputs: list[tuple[str, Place]] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)
    latches: list[Latch] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    exdc: Model | None = None
    is_black_box: bool = False
    has_end: bool = False


def parse(source: Source) -> dict[str, Model]:
    """The models by name, in file order."""
    models: dict[str, Model] = {}
    model: Model | None = None
    cover: Cover | None = None
    for line, words in statements(source):
        keyword = words[0]
        if cover and keyword[0] != ".":
            _add_row(cover, words, source, line)
            continue
        at, cover = Place(source, line), None
        if keyword == ".model" or not models:
            named = keyword == ".model" and len(words) > 1
            model = _add_model(models, words[1] if named else Path(source.name).stem, at)
        if keyword == ".end":
            models[next(reversed(models))].has_end, model = True, None
        elif model is None:
            raise CircuitError("this comes after `.end`", at, "Start a `.model`, or remove it.")
        elif keyword == ".names" and len(words) > 1:
            model.covers.append(cover := Cover(words[1:], [], set(), at))
            limits.check_size(len(model.covers), at=at)
        elif keyword == ".exdc":
            model.exdc = model = Model(model.name, at)
        elif keyword != ".model" and keyword not in _IGNORED:
            _add_statement(model, words, at)
    if not models:
        raise CircuitError("the file has no `.model`", Place(source), CUT_OFF)
    if cover and len(cover.nets) > 1 and not cover.cubes:
        raise CircuitError("the file ends before the rows of this `.names`", cover.at, CUT_OFF)
    return models


def _add_model(models: dict[str, Model], name: str, at: Place) -> Model:
    if name in models:
        see = (("first defined here", models[name].at),)
        raise CircuitError.of([Problem(f"model `{name}` is defined twice", at, see=see)])
    return models.setdefault(name, Model(name, at))


def _add_row(cover: Cover, words: list[str], source: Source, line: int) -> None:
    # A continued line may break a cube anywhere.
    cube, level = words[0] if len(words) == 2 else "".join(words[:-1]), words[-1]
    width = len(cover.nets) - 1
    cover.levels.add(level)
    if len(cube) != width or cube.strip("01-") or level not in ("0", "1"):
        shape = f"{width} of 0, 1 and -, then a space and 0 or 1" if width else "just 0 or 1"
        raise CircuitError(f"a row of `{cover.nets[-1]}` must be {shape}", Place(source, line))
    if len(cover.levels) > 1:
        raise CircuitError(
            f"some rows of `{cover.nets[-1]}` end in 1 and some in 0",
            Place(source, line),
            "List only the rows on which it is 1, or only those on which it is 0.",
        )
    cover.cubes.append(cube)


def _add_statement(model: Model, words: list[str], at: Place) -> None:
    match words:
        case [".inputs" | ".input", *nets]:
            limits.check_size(len(model.inputs) + len(nets), at=at)
            model.inputs += ((net, at) for net in nets)
        case [".outputs" | ".output", *nets]:
            model.outputs += ((net, at) for net in nets)
        case [".latch", next_net, state, *rest] if len(rest) <= 3:
            model.latches.append(Latch(state, next_net, at))
        case [".conn" | ".barbuf", driver, net]:
            model.covers.append(Cover([driver, net], ["1"], {"1"}, at))
        case [".subckt", name, *pairs]:
            model.uses.append(Use(name, _connections(pairs, at), at))
        case [".blackbox"]:
            model.is_black_box = True
        case _:
            raise _bad_statement(words[0], at)


def _connections(pairs: list[str], at: Place) -> dict[str, str]:
    nets: dict[str, str] = {}
    for pair in pairs:
        port, _, net = pair.partition("=")
        if not (port and net):
            raise CircuitError(f"`{pair[:40]}` is not PORT=NET", at_word(at, pair))
        if nets.setdefault(port, net) != net:
            raise CircuitError(f"port `{port}` is connected twice", at_word(at, pair))
    return nets


def _bad_statement(keyword: str, at: Place) -> CircuitError:
    if keyword in _REFUSED:
        what, fix = _REFUSED[keyword]
        return CircuitError(f"`{keyword}` brings in {what}, which gatesim cannot read", at, fix)
    if keyword in (*_READ, ".conn", ".barbuf", ".blackbox"):
        return CircuitError(f"`{keyword}` has the wrong number of words after it", at)
    if not keyword.startswith("."):
        return CircuitError("this line is no statement, and no `.names` comes just before it", at)
    return unknown("a BLIF statement", keyword, _READ, at)
