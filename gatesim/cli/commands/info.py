"""`gatesim info`: size, depth, and what each neuron does."""

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit, progress_bar
from gatesim.cli.sources import NamedCircuit

_FORMATS = ("text", "json")


@click.command("info")
@options.circuit_argument
@click.option("--all", "every_neuron", is_flag=True, help="List every neuron, however many.")
@options.format_option(_FORMATS)
@options.output_option()
def command(
    source: NamedCircuit,
    every_neuron: bool,
    format_: str | None,
    output: str | None,
) -> None:
    """Show size, depth, and what each neuron does.

    A neuron's margin is the nearest that its sum comes to its threshold. Its tolerance is the
    relative error that all of its weights may have without changing any output.

    \b
    Examples:
      gatesim info xor
      gatesim info adder32 --format json
    """
    from gatesim.analysis.info import analyze
    from gatesim.analysis.info_text import as_json, as_text

    write = as_json if choose_format(format_, output, _FORMATS) == "json" else as_text
    circuit = source.circuit()
    with progress_bar("Analysing") as progress:
        analysis = analyze(circuit, progress=progress)
    emit([f"{write(analysis, every_neuron)}\n".encode()], output)
