"""`gatesim kmap`."""

from typing import Any

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit, emit_picture
from gatesim.diagrams.karnaugh.kmap import FORMATS, FORMS, NOTATIONS, kmap
from gatesim.diagrams.render.themes import THEMES


@click.command("kmap")
@options.circuit_argument
@click.option(
    "--form",
    type=click.Choice(FORMS, case_sensitive=False),
    default="sop",
    help="Group the 1s for a sum of products (the default), or the 0s for a product of sums.",
)
@click.option(
    "--notation",
    type=click.Choice(NOTATIONS, case_sensitive=False),
    help="`a and not b`, or AB'. By default words, or algebra if the circuit is so written.",
)
@click.option(
    "--cone", multiple=True, metavar="NAME", help="Only this output, bus or neuron. Repeatable."
)
@options.set_option
@options.inputs_option
@options.target_option
@click.option(
    "--theme",
    type=click.Choice(list(THEMES), case_sensitive=False),
    help="The colours; light by default. print is pure black and white.",
)
@click.option("--dpi", type=int, metavar="N", help="Dots per inch of a PNG (200).")
@options.format_option(FORMATS)
@options.output_option()
def command(
    source: str | None,
    formula: str | None,
    reading: options.Reading,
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
    circuit = options.open_spec(source, formula, reading, inputs, target)
    drawing = kmap(circuit, settings, **style).render(chosen, dpi=dpi)
    if chosen == "text":
        emit([drawing], output)
    else:
        emit_picture(drawing, chosen, output, f"{options.default_stem(source)}-kmap")
