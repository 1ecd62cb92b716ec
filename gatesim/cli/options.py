"""Arguments and options that mean the same in every command."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import click
from click.shell_completion import CompletionItem

from gatesim.checking.references import is_formula
from gatesim.cli.output import note
from gatesim.cli.shell import file_names, with_home
from gatesim.data.sources import is_table
from gatesim.formats.bundled import bundled_names
from gatesim.formats.files import read_stream
from gatesim.formats.networks.argmax import with_argmax
from gatesim.formats.registry import WRITERS, load, loads
from gatesim.formats.suffixes import format_named
from gatesim.formats.yaml.parameters import check_parameters, whole_numbers
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing
from gatesim.model.neuron import INPUT_KINDS

Command = TypeVar("Command", bound=Callable[..., Any])

_FORMULA_SIGN = re.compile(r"[+'&|=>⊕∧∨→]| (and|or|xor) ")

CIRCUIT_FORMATS = tuple(dict.fromkeys(format_named(suffix.lstrip(".")) for suffix in WRITERS))


def complete_circuit(
    ctx: click.Context, param: click.Parameter, typed: str
) -> list[CompletionItem]:
    """The bundled names that fit, or else the shell's own file names."""
    from glob import escape, glob

    names = [name for name in bundled_names() if name.startswith(typed)]
    if not names:
        return [CompletionItem(typed, type="file")]
    return [CompletionItem(name) for name in (*names, *sorted(glob(f"{escape(typed)}*")))]


formula_option = click.option(
    "-e",
    "--formula",
    metavar="FORMULA",
    multiple=True,
    callback=lambda ctx, param, texts: "; ".join(texts) if texts else None,
    help="Use a formula, such as 'a and not b', as the circuit. Repeat it for more outputs.",
)
inputs_option = click.option(
    "--inputs",
    multiple=True,
    metavar="COLUMNS",
    help="A table's input columns: names, numbers or ranges, as in a,b or 1..4. Repeatable.",
)
target_option = click.option(
    "--target",
    multiple=True,
    metavar="COLUMNS",
    help="A table's output columns, written as for --inputs. Repeatable.",
)
drop_missing_option = click.option(
    "--drop-missing", is_flag=True, help="Leave out the rows that have an empty cell, ? or NA."
)


class Reading(TypedDict, total=False):
    """How to read a circuit: the keywords of `load`."""

    params: dict[str, int]
    cut_latches: bool
    input_kind: str
    argmax: bool


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `reading`, to be passed to `open_circuit`."""

    @click.option(
        "--param",
        "params",
        multiple=True,
        metavar="NAME=NUMBER",
        callback=lambda ctx, param, words: whole_numbers(_parse_settings(words)),
        help="Set one of a circuit's `params`, as in n=16. Repeatable.",
    )
    @click.option(
        "--cut-latches",
        is_flag=True,
        help="Turn each latch of a netlist into an input and an output.",
    )
    @click.option(
        "--input-kind",
        type=click.Choice(INPUT_KINDS, case_sensitive=False),
        default="real",
        help="What the inputs of an ONNX network are; by default real.",
    )
    @click.option(
        "--argmax", is_flag=True, help="Make the last layer give 1 for its largest sum, else 0."
    )
    @wraps(command)
    def with_reading(**given: Any) -> None:
        reading = {keyword: given.pop(keyword) for keyword in Reading.__annotations__}
        command(reading=reading, **given)

    return with_reading


def reading_words(reading: Reading) -> list[str]:
    """The options that make another command read a circuit in the same way."""
    words = [f"--param={name}={value}" for name, value in reading.get("params", {}).items()]
    words += ["--cut-latches"] if reading.get("cut_latches") else []
    if (input_kind := reading.get("input_kind", "real")) != "real":
        words += ["--input-kind", input_kind]
    return [*words, "--argmax"] if reading.get("argmax") else words


def reading_for(source: str | None, reading: Reading) -> Reading:
    """Without the parameters that only another circuit on the command line has."""
    params = reading.get("params")
    if not params or not (others := [word for word in _circuit_words() if word != source]):
        return reading
    theirs = set(params) - set(_parameter_names(source))
    theirs = {name for name in theirs if any(name in _parameter_names(word) for word in others)}
    return {**reading, "params": {name: params[name] for name in params if name not in theirs}}


def _circuit_words() -> Iterator[str]:
    """Each word of the running command that may name a circuit."""
    context = click.get_current_context(silent=True)
    given = context.params if context else {}
    words = [given.get(key) for key in ("against", "source", "circuit", "data", "test")]
    for word in filter(None, [*words, *given.get("sources", ())]):
        yield from file_names(word)


def _parameter_names(word: str | None) -> list[str]:
    from gatesim.formats.yaml.library import parameters_of

    with suppress(CircuitError):  # It is reported when the circuit is read.
        return parameters_of(with_home(word)) if word else []
    return []


def circuit_argument(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `source`, `formula` and `reading`, to be passed to `open_circuit`."""
    return file_argument("source", "CIRCUIT")(formula_option(reading_options(command)))


def file_argument(name: str, metavar: str) -> Callable[[Command], Command]:
    return click.argument(
        name, metavar=metavar, required=False, callback=_one_file, shell_complete=complete_circuit
    )


def _one_file(ctx: click.Context, param: click.Parameter, word: str | None) -> str | None:
    if word is None or ctx.resilient_parsing:
        return word
    first, *others = file_names(word)
    if others:
        raise click.BadParameter(f"{word} matches {len(others) + 1} files, but one is needed.")
    return first


def output_option(help: str = "Write to this file.") -> Callable[[Command], Command]:
    return click.option(
        "-o", "--output", type=click.Path(), metavar="FILE", callback=check_folder, help=help
    )


def check_folder(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
    """A mistyped folder should be found before the work, not after it."""
    path = path and with_home(path)
    if path and not ctx.resilient_parsing and not os.path.isdir(folder := Path(path).parent):
        raise CircuitError(f"cannot write {path}: there is no folder {folder}")
    return path


class _Format(click.Choice[str]):
    """A format goes by its extension too, as in `--format tex`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert(format_named(value), param, ctx)


def format_option(formats: Sequence[str], help: str = "") -> Callable[[Command], Command]:
    return click.option(
        "--format",
        "format_",
        type=_Format(formats),
        help=help or f"By default, what the extension of -o names, or else {formats[0]}.",
    )


def open_circuit(source: str | None, formula: str | None, reading: Reading) -> Circuit:
    """Read the circuit that the command line names, and note its likely slips."""
    from gatesim.analysis.slips import slips

    circuit = _read_circuit(source, formula, reading)
    for slip in slips(circuit):
        note(str(slip))
    return circuit


def _read_circuit(source: str | None, formula: str | None, reading: Reading) -> Circuit:
    if (source is None) == (formula is None):
        raise click.UsageError(
            "Give one circuit: a file, a bundled name such as xor, or -e FORMULA."
        )
    reading = reading_for(source, reading)
    if source is None:
        from gatesim.model.formulas.definitions import from_formula

        check_parameters("formula", reading.get("params", {}), ())
        return from_formula(str(formula))
    if source == "-":
        text = read_stream(sys.stdin.buffer, "standard input")
        circuit = loads(text, params=reading.get("params"), name="<stdin>")
        return with_argmax(circuit) if reading.get("argmax") else circuit
    _refuse_formula(source)
    return load(with_home(source), **reading)


def _refuse_formula(source: str) -> None:
    if _FORMULA_SIGN.search(source) and is_formula(source):
        raise CircuitError(f"there is no file `{source}`", fix="For a formula, put -e before it.")


def open_spec(
    source: str | None,
    formula: str | None,
    reading: Reading,
    inputs: Sequence[str],
    target: Sequence[str],
) -> Circuit:
    """As `open_circuit`, but it may also be a truth table, with its free rows in `.dont_care`."""
    if formula is not None or source is None or not is_table(path := with_home(source)):
        if inputs or target:
            raise click.UsageError("--inputs and --target choose columns of a table.")
        return open_circuit(source, formula, reading)
    from gatesim.data.spec import load_spec

    _refuse_formula(source)
    spec = load_spec(path, inputs=inputs, targets=target)
    note_columns(source, spec)
    return spec


def note_columns(source: str, spec: Circuit) -> None:
    note(f"read {source} with inputs {listing(spec.inputs)} and outputs {listing(spec.outputs)}")


def open_data(source: str, reading: Reading) -> Circuit | str:
    """A circuit, whose truth table is the data; or else the path of a table."""
    path = with_home(source)
    return path if is_table(path, bare=True) else open_circuit(source, None, reading)


def set_option(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `settings`: the values given as `--set a=1`, or as plain `a=1` after the circuit."""

    @click.argument("words", nargs=-1, metavar="[NAME=VALUE]...")
    @click.option(
        "--set",
        "sets",
        multiple=True,
        metavar="NAME=VALUE",
        help="Fix an input or a bus. Repeatable.",
    )
    @wraps(command)
    def with_settings(
        source: str | None, words: tuple[str, ...], sets: tuple[str, ...], **others: Any
    ) -> None:
        # With -e, click takes the first word for the circuit.
        if others["formula"] is not None and source is not None and "=" in source:
            words, source = (source, *words), None
        command(source=source, settings=_parse_settings([*sets, *words]), **others)

    return with_settings


def default_stem(source: str | None) -> str:
    """What to call a file that is made from this circuit, when there is no -o."""
    return "formula" if source is None else "circuit" if source == "-" else Path(source).stem


def _parse_settings(words: Iterable[str]) -> dict[str, str]:
    """`a=1 b=0` as a mapping. A name may hold `=`, since a value never does."""
    settings: dict[str, str] = {}
    for word in words:
        name, _, value = word.rpartition("=")
        if not name:
            raise CircuitError(f"`{word}` is not NAME=VALUE", fix="Write `a=1`, with no spaces.")
        if settings.setdefault(name, value) != value:
            raise CircuitError(f"two different values are given for `{name}`")
    return settings
