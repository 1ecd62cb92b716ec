"""Arguments and options that mean the same in every command."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from gatesim.cli.shell import file_names, with_home
from gatesim.cli.sources import NamedCircuit, Reading
from gatesim.diagrams.render.themes import THEMES
from gatesim.formats.bundled import bundled_names
from gatesim.formats.registry import WRITERS
from gatesim.formats.suffixes import format_named
from gatesim.formats.yaml.parameters import whole_numbers
from gatesim.model.errors import CircuitError
from gatesim.model.neuron import INPUT_KINDS

Command = TypeVar("Command", bound=Callable[..., Any])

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


def choice(words: Iterable[str]) -> click.Choice[str]:
    return click.Choice(list(words), case_sensitive=False)


def timeout_option(default: float | None, help: str) -> Callable[[Command], Command]:
    seconds = click.FloatRange(min=0, min_open=True)
    return click.option(
        "--timeout", type=seconds, default=default, show_default=True, metavar="SECONDS", help=help
    )


cone_option = click.option(
    "--cone",
    multiple=True,
    metavar="NAME",
    help="Only this output, bus or neuron, and what it depends on. Repeatable.",
)
theme_option = click.option(
    "--theme", type=choice(THEMES), help="The colours; light by default. print has no colour."
)
dpi_option = click.option("--dpi", type=int, metavar="N", help="Dots per inch of a PNG (200).")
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


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `reading`, a `Reading`."""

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
        type=choice(INPUT_KINDS),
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


def circuit_argument(command: Callable[..., None], metavar: str = "CIRCUIT") -> Callable[..., None]:
    """Adds `source`, a `NamedCircuit`."""

    @file_argument("source", metavar)
    @click.option(
        "-e",
        "--formula",
        "formulas",
        metavar="FORMULA",
        multiple=True,
        help="Use a formula, such as 'a and not b', as the circuit. Repeat it for more outputs.",
    )
    @reading_options
    @wraps(command)
    def with_source(
        source: str | None, formulas: Sequence[str], reading: Reading, **others: Any
    ) -> None:
        command(
            source=NamedCircuit(source, "; ".join(formulas) if formulas else None, reading),
            **others,
        )

    return with_source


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
        source: NamedCircuit, words: tuple[str, ...], sets: tuple[str, ...], **others: Any
    ) -> None:
        # With -e, click takes the first word for the circuit.
        if source.formula is not None and source.word and "=" in source.word:
            words, source = (source.word, *words), source._replace(word=None)
        command(source=source, settings=_parse_settings([*sets, *words]), **others)

    return with_settings


def _parse_settings(words: Iterable[str]) -> dict[str, str]:
    """`a=1 b=0` as a mapping. A name may hold `=`, since a value never does."""
    settings: dict[str, str] = {}
    for word in words:
        name, _, value = word.rpartition("=")
        if not name:
            fix = 'Write `a=1`, with no spaces. A formula goes in quotes: -e "A + B".'
            raise CircuitError(f"`{word}` is not NAME=VALUE", fix=fix)
        if settings.setdefault(name, value) != value:
            raise CircuitError(f"two different values are given for `{name}`")
    return settings
