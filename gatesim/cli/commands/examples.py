"""`gatesim examples`: the bundled circuits."""

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit
from gatesim.formats.bundled import bundled_descriptions, bundled_names, standalone_text


def _complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in bundled_names() if name.startswith(typed)]


@click.command("examples")
@click.argument("name", required=False, shell_complete=_complete)
@options.output_option()
def command(name: str | None, output: str | None) -> None:
    """List the bundled circuits, or print one to start from.

    Any command takes a bundled name in place of a file.

    \b
    Examples:
      gatesim examples
      gatesim examples xor -o mine.yaml
    """
    if name is not None:
        choose_format(None, output, ["yaml"])
        emit([standalone_text(name).encode()], output)
        return
    descriptions = bundled_descriptions()
    width = max(map(len, descriptions))
    emit([f"{name:{width}}  {text}\n".encode() for name, text in descriptions.items()], output)
