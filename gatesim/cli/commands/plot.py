"""`gatesim plot`."""

from typing import Any

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit_picture
from gatesim.cli.sources import NamedCircuit
from gatesim.plots.figure import FORMATS


@click.command("plot")
@options.circuit_argument
@options.output_option("Write to this file, or - for standard output. By default, STEM-plot.svg.")
@options.format_option(FORMATS)
@click.option(
    "--data",
    metavar="DATA",
    shell_complete=options.complete_circuit,
    help="Mark the rows of a CSV file, or of another circuit's truth table.",
)
@options.inputs_option
@options.target_option
@options.drop_missing_option
@options.set_option
@options.cone_option
@options.theme_option
@options.dpi_option
def command(
    source: NamedCircuit,
    output: str | None,
    format_: str | None,
    data: str | None,
    settings: dict[str, str],
    dpi: int | None,
    **choices: Any,
) -> None:
    """Plot decision regions over two inputs.

    Each first-layer neuron is a line, with arrows to the side on which it fires. If the circuit
    has more than two inputs, give the others values.

    \b
    Examples:
      gatesim plot xor
      gatesim plot majority --set x2=1 -o majority.png
      gatesim plot line.yaml --data points.csv -o line.pdf
    """
    from gatesim.plots.plot import plot

    if not data and any(choices[name] for name in ("inputs", "target", "drop_missing")):
        raise click.UsageError("--inputs, --target and --drop-missing are for --data.")
    chosen = choose_format(format_, output, FORMATS)
    circuit = source.among([data]).circuit()
    rows = source.other(data).among([source.word]).data() if data else None
    picture = plot(circuit, rows, fixed=settings, **choices)
    # The suffix keeps it from replacing the diagram that `draw` writes.
    emit_picture(picture.render(chosen, dpi=dpi), chosen, output, f"{source.stem}-plot")
