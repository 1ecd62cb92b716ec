"""`gatesim kmap`."""

from typing import Any

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit, emit_picture
from gatesim.cli.sources import NamedCircuit
from gatesim.diagrams.karnaugh.kmap import FORMATS, FORMS, NOTATIONS, kmap


@click.command("kmap")
@options.circuit_argument
@click.option(
    "--form",
    type=options.choice(FORMS),
    default="sop",
    help="Group the 1s for a sum of products (the default), or the 0s for a product of sums.",
)
@click.option(
    "--notation",
    type=options.choice(NOTATIONS),
    help="`a and not b`, or AB'. By default words, algebra if the circuit is so written, or "
    "LaTeX's overlines in a .tex file.",
)
@options.cone_option
@options.set_option
@options.inputs_option
@options.target_option
@options.theme_option
@options.dpi_option
@options.format_option(FORMATS)
@options.output_option()
def command(
    source: NamedCircuit,
    settings: dict[str, str],
    inputs: tuple[str, ...],
    target: tuple[str, ...],
    dpi: int | None,
    format_: str | None,
    output: str | None,
    **style: Any,
) -> None:
    """Show a Karnaugh map, with the groups of the minimal formula.

    CIRCUIT may also be a truth table. Each output gets a map of 2 to 6 inputs.

    \b
    Examples:
      gatesim kmap majority
      gatesim kmap -e "F(A,B,C,D) = m(0,2,8,10) + d(5)" -o map.svg
      gatesim kmap seven_segment --cone a --form pos -o map.tex
    """
    chosen = choose_format(format_, output, FORMATS)
    circuit = source.spec(inputs, target)
    drawing = kmap(circuit, settings, **style).render(chosen, dpi=dpi)
    if chosen == "text":
        emit([drawing], output)
    else:
        emit_picture(drawing, chosen, output, f"{source.stem}-kmap")
