"""`gatesim info`: size, depth, and what each neuron does."""

import click

from gatesim.cli.options import (
    Reading,
    circuit_argument,
    format_option,
    open_circuit,
    output_option,
)
from gatesim.cli.output import choose_format, emit, progress_bar

_FORMATS = ("text", "json")


@click.command("info")
@circuit_argument
@click.option("--all", "every_neuron", is_flag=True, help="List every neuron, however many.")
@format_option(_FORMATS)
@output_option()
def command(
    source: str | None,
    formula: str | None,
    reading: Reading,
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
    circuit = open_circuit(source, formula, reading)
    with progress_bar("Analysing") as progress:
        analysis = analyze(circuit, progress=progress)
    emit([f"{write(analysis, every_neuron)}\n".encode()], output)
