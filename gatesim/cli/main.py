"""The `gatesim` group: finding commands, and turning failures into messages and exit statuses."""

import sys
import warnings
from collections import Counter
from importlib import import_module
from typing import Any

import click

from gatesim.cli.output import BAD_INPUT, INTERRUPTED, note
from gatesim.cli.sources import Reading
from gatesim.formats.files import recording_reads
from gatesim.model.errors import CircuitError, Note, nearest

_GROUPS = {
    "Everyday": ("table", "draw", "run", "watch", "examples"),
    "What a circuit computes": ("formula", "kmap", "info", "plot"),
    "Proofs": ("check", "robust"),
    "Making circuits": ("train", "synth", "convert"),
}
COMMANDS = tuple(name for group in _GROUPS.values() for name in group)
_GUESSES = {"simplify": "formula", "minimize": "formula", "truth": "table", "karnaugh": "kmap"}
"""What a newcomer may type for a command."""


class _Commands(click.Group):
    """Imports `gatesim.cli.commands.NAME.command` only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if not ctx.resilient_parsing and (near := nearest(cmd_name, [*COMMANDS, *_GUESSES])):
                meant = _GUESSES.get(near, near)
                ctx.fail(f"There is no command `{cmd_name}`. Did you mean `{meant}`?")
            return None
        return _command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _GROUPS.items():
            rows = [(name.ljust(width), _command(name).get_short_help_str(80)) for name in names]
            with formatter.section(title):
                formatter.write_dl(rows)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name), words)
        return name, command, words

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings(), recording_reads():
                warnings.simplefilter("always", Note)
                warnings.showwarning = lambda message, *_: note(str(message))
                return super().invoke(ctx)
        except BrokenPipeError:  # The reader of a pipe that -o names has had enough of a table.
            sys.exit(0)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(INTERRUPTED)
        except CircuitError as error:
            click.echo(str(error), err=True)
        except MemoryError:
            click.echo("there is not enough memory for this job", err=True)
        except OSError as error:
            click.echo(f"{error.filename or 'standard output'}: {error.strerror}", err=True)
        sys.exit(BAD_INPUT)


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"gatesim.cli.commands.{name}").command
    # In the help, a command's own options come before those for reading a circuit.
    command.params.sort(key=lambda param: param.name in Reading.__annotations__)
    return command


def _refuse_repeats(ctx: click.Context, words: list[str]) -> None:
    """Of an option that takes one value and is given two, click would keep the last in silence."""
    _, _, given = ctx.command.make_parser(ctx).parse_args(list(words))
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, click.Option) and not option.multiple:
            name = "/".join([*option.opts, *option.secondary_opts])
            ctx.fail(f"{name} can be given only once.")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gatesim")
def cli() -> None:
    """Exact truth tables, diagrams, proofs, training and synthesis for perceptron circuits.

    A CIRCUIT is a YAML file, a netlist, an ONNX network, a bundled name, or - for YAML on standard
    input. `-e FORMULA` can take its place.

    \b
    Examples:
      gatesim table xor
      gatesim draw xor
      gatesim formula -e "A'B + AB"
      gatesim examples xor > mine.yaml
    """
