"""`gatesim draw`."""

from typing import Any

import click

from gatesim.cli.options import (
    Command,
    Reading,
    circuit_argument,
    default_stem,
    format_option,
    open_circuit,
    output_option,
    set_option,
)
from gatesim.cli.output import choose_format, emit, emit_picture
from gatesim.diagrams import DIAGRAM_FORMATS, HIDEABLE, STYLES
from gatesim.diagrams.render.themes import THEMES

theme_option = click.option(
    "--theme",
    type=click.Choice(list(THEMES), case_sensitive=False),
    help="The colours; light by default. print has no colour.",
)
_STYLE_OPTIONS = (
    click.option(
        "--style",
        type=click.Choice(STYLES, case_sensitive=False),
        default="neurons",
        help="Draw neurons with weights (the default), or a schematic of logic gates.",
    ),
    click.option(
        "--hide",
        multiple=True,
        metavar="LIST",
        help=f"Leave out any of {','.join(HIDEABLE)}. Repeatable.",
    ),
    click.option("--symbolic", is_flag=True, help="Write w1, w2 and b in place of numbers."),
    click.option(
        "--bias",
        type=click.Choice(["edge", "inside"], case_sensitive=False),
        default="edge",
        help="Draw each bias as an edge from a 1 (the default), or as a threshold in the neuron.",
    ),
    click.option("--expand", is_flag=True, help="Open sub-circuits, and show all of wide layers."),
    click.option(
        "--cone",
        multiple=True,
        metavar="OUTPUT",
        help="Draw only what this depends on. Repeatable.",
    ),
    theme_option,
    click.option(
        "--digits", type=int, default=3, metavar="N", help="Round longer numbers to N decimals (3)."
    ),
    click.option("--force", is_flag=True, help="Draw a picture however many edges it has."),
)


def style_options(command: Command) -> Command:
    """Adds the options that `draw` and `watch` pass on to `gatesim.draw`."""
    for option in reversed(_STYLE_OPTIONS):
        command = option(command)
    return command


@click.command("draw")
@circuit_argument
@output_option("Write to this file, or - for standard output. By default, CIRCUIT's stem + .svg.")
@format_option(DIAGRAM_FORMATS)
@set_option
@style_options
@click.option("--dpi", type=int, metavar="N", help="Dots per inch of a PNG (200).")
def command(
    source: str | None,
    formula: str | None,
    reading: Reading,
    output: str | None,
    format_: str | None,
    settings: dict[str, str],
    dpi: int | None,
    **style: Any,
) -> None:
    """Draw a circuit, as a picture or an interactive page.

    Give every input a value to light that row.

    \b
    Examples:
      gatesim draw xor
      gatesim draw full_adder --style gates
      gatesim draw xor --set x0=1 x1=0 -o row.png
      gatesim draw xor --theme print --bias inside -o xor.pdf
      gatesim draw xor -o xor.tex
      gatesim draw xor -o xor.html
    """
    from gatesim.diagrams.diagram import draw

    chosen = choose_format(format_, output, DIAGRAM_FORMATS)
    circuit = open_circuit(source, formula, reading)
    drawing = draw(circuit, fixed=settings or None, **style).render(chosen, dpi=dpi)
    if chosen == "dot":
        emit([drawing], output)
    else:
        emit_picture(drawing, chosen, output, default_stem(source))
