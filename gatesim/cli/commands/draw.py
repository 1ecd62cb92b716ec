"""`gatesim draw`."""

from typing import Any

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit, emit_picture
from gatesim.cli.sources import NamedCircuit
from gatesim.diagrams import DIAGRAM_FORMATS, HIDEABLE, STYLES
from gatesim.model.limits import DRAWN_EDGES

_STYLE_OPTIONS = (
    click.option(
        "--style",
        type=options.choice(STYLES),
        default="neurons",
        help="Draw neurons with weights (the default), or a schematic of logic gates.",
    ),
    click.option(
        "--hide",
        multiple=True,
        metavar="LIST",
        help=f"Leave out any of {', '.join(HIDEABLE)}, as in --hide names,gates.",
    ),
    click.option("--symbolic", is_flag=True, help="Write w1, w2 and b in place of numbers."),
    click.option(
        "--bias",
        type=options.choice(["edge", "inside"]),
        default="edge",
        help="Draw each bias as an edge from a 1 (the default), or as a threshold in the neuron.",
    ),
    click.option("--expand", is_flag=True, help="Open sub-circuits, and show all of wide layers."),
    options.cone_option,
    options.theme_option,
    click.option(
        "--digits",
        type=int,
        default=3,
        metavar="N",
        help="Round longer numbers to N decimals; by default 3.",
    ),
    click.option("--force", is_flag=True, help=f"Allow more than {DRAWN_EDGES:,} edges."),
)


def style_options(command: options.Command) -> options.Command:
    """Adds the options that `draw` and `watch` pass on to `gatesim.draw`."""
    for option in reversed(_STYLE_OPTIONS):
        command = option(command)
    return command


@click.command("draw")
@options.circuit_argument
@options.output_option(
    "Write to this file, or - for standard output. By default, CIRCUIT's stem + .svg."
)
@options.format_option(DIAGRAM_FORMATS)
@options.set_option
@style_options
@options.dpi_option
def command(
    source: NamedCircuit,
    output: str | None,
    format_: str | None,
    settings: dict[str, str],
    dpi: int | None,
    **style: Any,
) -> None:
    """Draw a circuit, as a picture or an interactive page.

    If you give every input a value, the picture shows what each signal is on that row.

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
    circuit = source.circuit()
    drawing = draw(circuit, fixed=settings or None, **style).render(chosen, dpi=dpi)
    if chosen == "dot":
        emit([drawing], output)
    else:
        emit_picture(drawing, chosen, output, source.stem)
