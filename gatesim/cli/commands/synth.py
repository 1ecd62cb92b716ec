"""`gatesim synth`."""

import sys
from functools import partial
from typing import Any

import click

from gatesim.cli import options
from gatesim.cli.output import FAILED, UNDECIDED, choose_format, emit_circuit, note, progress_bar
from gatesim.cli.sources import NamedCircuit
from gatesim.model.errors import counted


@click.command("synth")
@partial(options.circuit_argument, metavar="SPEC")
@options.inputs_option
@options.target_option
@click.option(
    "--single", is_flag=True, help="Give each output one neuron, or prove that none does."
)
@click.option(
    "--keep-structure",
    is_flag=True,
    help="Keep the neurons, names and wires, and find small whole weights for them.",
)
@click.option(
    "--max-fanin",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most signals that a neuron may read.",
)
@click.option(
    "--max-weight", type=click.IntRange(min=1), metavar="N", help="The largest size of a weight."
)
@click.option(
    "--max-depth",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most neurons on a path from an input to an output.",
)
@click.option(
    "--optimize",
    type=options.choice(["size", "depth"]),
    default="size",
    help="Aim for the fewest neurons (the default), or the least depth.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="Time for the whole search, and again for the proof.",
)
@options.output_option("Write to this file, not to standard output.")
@options.format_option(options.CIRCUIT_FORMATS)
def command(
    source: NamedCircuit,
    inputs: tuple[str, ...],
    target: tuple[str, ...],
    output: str | None,
    format_: str | None,
    **aims: Any,
) -> None:
    """Find few neurons for a function, with proof.

    SPEC is a circuit, a netlist, or a truth table, whose don't-cares and missing rows are
    free. The result has the same ports, and is proved equal to SPEC before it is written.

    Exits with 1 if the request is impossible, and 3 if nothing was found or proved.

    \b
    Examples:
      gatesim synth -e 'a xor b'
      gatesim synth -e '(a and b) or (c and d)' --single
      gatesim synth adder.blif --max-fanin 6 --max-depth 4 -o adder.yaml
      gatesim synth trained.yaml --keep-structure -o whole.yaml
    """
    from gatesim.synthesis.synthesize import synthesize

    chosen = choose_format(format_, output, options.CIRCUIT_FORMATS)
    is_kept = aims["keep_structure"] and not (inputs or target)
    spec = source.data() if is_kept else source.spec(inputs, target)
    with progress_bar("Synthesising") as progress:
        result = synthesize(spec, progress=progress, **aims)
    if result.verdict == "undecided":
        advice = " Try a longer --timeout." if result.timed_out else ""
        click.echo(f"{result.reason}\n  Nothing was written.{advice}", err=True)
        sys.exit(UNDECIDED)
    if result.circuit is None:
        click.echo(
            f"{result.reason}:\n\n{result.refutation}" if result.refutation else result.reason
        )
        sys.exit(FAILED)
    emit_circuit(result.circuit, chosen, output)
    limits = ("a fan-in of", result.merged_fanin), ("weights of", result.merged_weight)
    stopped = [f"{what} {limit}" for what, limit in limits if limit]
    if stopped:
        advice = "a larger --max-fanin or --max-weight may save more"
        note(f"neurons were merged only up to {' and '.join(stopped)}; {advice}")
    neurons = counted(result.neurons, "neuron")
    quality = "the proved minimum" if result.minimal else "the best found"
    if aims["keep_structure"]:
        weights = (neuron.largest_weight for neuron in result.circuit.neurons())
        quality = f"weights up to {max(weights, default=0)}"
    note(f"{neurons}, depth {result.depth}, {quality}; proved equal to the specification")
