"""`gatesim synth`."""

import sys
from typing import Literal

import click

from gatesim.cli.options import (
    CIRCUIT_FORMATS,
    Reading,
    file_argument,
    format_option,
    formula_option,
    inputs_option,
    open_spec,
    output_option,
    reading_options,
    target_option,
)
from gatesim.cli.output import (
    FAILED,
    UNDECIDED,
    choose_format,
    emit_circuit,
    note,
    progress_bar,
)
from gatesim.model.errors import counted


@click.command("synth")
@file_argument("source", "SPEC")
@formula_option
@reading_options
@inputs_option
@target_option
@click.option(
    "--single", is_flag=True, help="Give each output one neuron, or prove that none does."
)
@click.option(
    "--max-fanin",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most signals that a neuron may read. By default 8 in a large circuit, else any.",
)
@click.option(
    "--max-weight", type=click.IntRange(min=1), metavar="N", help="The largest size of a weight."
)
@click.option(
    "--optimize",
    type=click.Choice(["size", "depth"], case_sensitive=False),
    default="size",
    help="Aim for the fewest neurons (the default), or the fewest levels.",
)
@click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    help="Time for the search for a minimum, and again for the proof. By default 10 and 600.",
)
@output_option("Write to this file, not to standard output.")
@format_option(CIRCUIT_FORMATS)
def command(
    source: str | None,
    formula: str | None,
    reading: Reading,
    inputs: tuple[str, ...],
    target: tuple[str, ...],
    single: bool,
    max_fanin: int | None,
    max_weight: int | None,
    optimize: Literal["size", "depth"],
    timeout: float | None,
    output: str | None,
    format_: str | None,
) -> None:
    """Find few neurons for a function, with proof.

    SPEC is a circuit, a netlist, or a truth table, whose don't-cares and missing rows are
    free. The result has the same ports, and is proved equal to SPEC before it is written.

    Exits with 1 if the request is impossible, and 3 if time runs out before the proof.

    \b
    Examples:
      gatesim synth -e 'a xor b'
      gatesim synth -e '(a and b) or (c and d)' --single
      gatesim synth adder.blif --max-fanin 6 --optimize depth -o adder.yaml
    """
    from gatesim.synthesis.synthesize import synthesize

    chosen = choose_format(format_, output, CIRCUIT_FORMATS)
    spec = open_spec(source, formula, reading, inputs, target)
    with progress_bar("Synthesising") as progress:
        result = synthesize(
            spec,
            single=single,
            max_fanin=max_fanin,
            max_weight=max_weight,
            optimize=optimize,
            timeout=timeout,
            progress=progress,
        )
    if result.verdict == "undecided":
        click.echo(f"{result.reason}\n  Nothing was written. Try a longer --timeout.", err=True)
        sys.exit(UNDECIDED)
    if result.circuit is None:
        click.echo(
            f"{result.reason}:\n\n{result.refutation}" if result.refutation else result.reason
        )
        sys.exit(FAILED)
    emit_circuit(result.circuit, chosen, output)
    neurons = counted(result.neurons, "neuron")
    quality = "the proved minimum" if result.minimal else "the best found"
    note(f"{neurons}, depth {result.depth}, {quality}; proved equal to the specification")
