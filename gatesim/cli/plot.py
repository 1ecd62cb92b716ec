"""`gatesim plot`."""

import click

from gatesim.cli.draw import theme_option
from gatesim.cli.options import (
    Reading,
    circuit_argument,
    complete_circuit,
    default_stem,
    drop_missing_option,
    format_option,
    inputs_option,
    open_circuit,
    open_data,
    output_option,
    set_option,
    target_option,
)
from gatesim.cli.output import choose_format, emit_picture
from gatesim.plots.figure import FORMATS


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
@inputs_option
@target_option
@drop_missing_option
@set_option
@click.option(
    "--cone", multiple=True, metavar="OUTPUT", help="Plot only this output or neuron. Repeatable."
)
@theme_option
def command(
    source: str | None,
    formula: str | None,
    reading: Reading,
    output: str | None,
    format_: str | None,
    data: str | None,
    inputs: tuple[str, ...],
    target: tuple[str, ...],
    drop_missing: bool,
    settings: dict[str, str],
    cone: tuple[str, ...],
    theme: str | None,
) -> None:
    """Plot decision regions over two inputs.

    Each first-layer neuron is a line, with arrows to the side on which it fires.

    \b
    Examples:
      gatesim plot xor
      gatesim plot majority --set x2=1 -o majority.png
      gatesim plot line.yaml --data points.csv -o line.pdf
    """
    from gatesim.plots.plot import plot

    if (inputs or target or drop_missing) and not data:
        raise click.UsageError("--inputs, --target and --drop-missing are for --data.")
    chosen = choose_format(format_, output, FORMATS)
    circuit = open_circuit(source, formula, reading)
    rows = open_data(data, reading) if data else None
    picture = plot(
        circuit,
        rows,
        inputs=inputs,
        target=target,
        drop_missing=drop_missing,
        fixed=settings,
        cone=cone,
        theme=theme,
    )
    # The suffix keeps it from replacing the diagram that `draw` writes.
    emit_picture(picture.render(chosen), chosen, output, f"{default_stem(source)}-plot")
