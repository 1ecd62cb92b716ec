"""`gatesim plot`."""

import click

from gatesim.cli.options import (
    Reading,
    circuit_argument,
    complete_circuit,
    default_stem,
    format_option,
    open_circuit,
    open_data,
    output_option,
    set_option,
)
from gatesim.cli.output import choose_format, emit_picture
from gatesim.diagrams.plot_figure import FORMATS


@click.command("plot")
@circuit_argument
@output_option("Write to this file, or - for standard output. By default, STEM-plot.svg.")
@format_option(FORMATS)
@click.option(
    "--data",
    metavar="DATA",
    shell_complete=complete_circuit,
    help="Mark the rows of a CSV file, or of another circuit's truth table.",
)
@click.option(
    "--target",
    multiple=True,
    metavar="COLUMN",
    help="The column of --data that has the classes; by default the last. Repeatable.",
)
@set_option
@click.option(
    "--cone", multiple=True, metavar="OUTPUT", help="Plot only this output or neuron. Repeatable."
)
def command(
    source: str | None,
    formula: str | None,
    reading: Reading,
    output: str | None,
    format_: str | None,
    data: str | None,
    target: tuple[str, ...],
    settings: dict[str, str],
    cone: tuple[str, ...],
) -> None:
    """Plot decision regions over two inputs.

    Each first-layer neuron is a line, with arrows to the side on which it fires.

    \b
    Examples:
      gatesim plot xor
      gatesim plot majority --set x2=1 -o majority.png
      gatesim plot line.yaml --data points.csv -o line.pdf
    """
    from gatesim.diagrams.plot import plot

    if target and not data:
        raise click.UsageError("--target chooses a column of --data.")
    chosen = choose_format(format_, output, FORMATS)
    circuit = open_circuit(source, formula, reading)
    rows = open_data(data, reading) if data else None
    picture = plot(circuit, rows, target=target, fixed=settings, cone=cone).render(chosen)
    # The suffix keeps it from replacing the diagram that `draw` writes.
    emit_picture(picture, chosen, output, f"{default_stem(source)}-plot")
