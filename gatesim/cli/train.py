"""`gatesim train`."""

from typing import Any

import click

from gatesim.cli.options import (
    CIRCUIT_FORMATS,
    Reading,
    check_folder,
    complete_circuit,
    drop_missing_option,
    file_argument,
    format_option,
    formula_option,
    inputs_option,
    open_circuit,
    open_data,
    output_option,
    reading_options,
    target_option,
)
from gatesim.cli.output import choose_format, emit, emit_circuit, progress_bar
from gatesim.formats.suffixes import format_of
from gatesim.plots.figure import TRAINING_FORMATS
from gatesim.tables.writers import TEXT_FORMATS
from gatesim.training.settings import LOSSES, OPTIMIZERS, OUTPUT_ACTIVATIONS, STARTS


def _choice(words: tuple[str, ...]) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


@click.command(name="train")
@file_argument("data", "DATA")
@formula_option
@output_option("Write the circuit, or the table of --steps, here and not to standard output.")
@inputs_option
@target_option
@drop_missing_option
@click.option(
    "--test",
    metavar="DATA",
    shell_complete=complete_circuit,
    help="Also measure the result on these rows.",
)
@click.option(
    "--circuit",
    metavar="CIRCUIT",
    shell_complete=complete_circuit,
    help="Train this circuit, starting from its weights.",
)
@click.option("--hidden", type=int, metavar="N", help="Add a hidden layer of N tanh neurons.")
@click.option(
    "--activation",
    type=_choice(OUTPUT_ACTIVATIONS),
    help="The output's. By default, what suits the target.",
)
@click.option(
    "--rate",
    metavar="NUMBER",
    help="The learning rate. With --circuit or --start zeros, nothing is scaled or rounded.",
)
@click.option("--epochs", type=int, metavar="N", help="Pass over the data at most N times.")
@click.option("--seed", type=int, default=0, metavar="N", help="For the start and for shuffling.")
@click.option(
    "--start", type=_choice(STARTS), help="By default random, or the weights of --circuit."
)
@click.option("--fixed-bias", is_flag=True, help="Hold each bias at its starting value.")
@click.option("--no-scale", is_flag=True, help="Do not standardise real inputs while training.")
@click.option(
    "--shuffle/--no-shuffle",
    default=None,
    help="By default, only gradient descent shuffles the rows.",
)
@click.option("--batch", type=int, metavar="N", help="Rows in each step of gradient descent.")
@click.option("--optimizer", type=_choice(OPTIMIZERS), help="By default adam.")
@click.option("--loss", type=_choice(LOSSES), help="By default cross-entropy for classes.")
@click.option("--decay", metavar="NUMBER", help="Pull the weights toward 0, against overfitting.")
@click.option("--steps", is_flag=True, help="Print each step as it is worked by hand, in a table.")
@format_option(
    (*CIRCUIT_FORMATS, *TEXT_FORMATS),
    "By default, what -o names, or else yaml; with --steps, text.",
)
@click.option(
    "--plot",
    "plot_file",
    type=click.Path(),
    metavar="FILE",
    callback=check_folder,
    help="Plot the learning curve and regions: .svg, .png, .pdf, or a moving .gif.",
)
@reading_options
def command(
    data: str | None,
    formula: str | None,
    output: str | None,
    circuit: str | None,
    test: str | None,
    no_scale: bool,
    format_: str | None,
    plot_file: str | None,
    reading: Reading,
    **options: Any,
) -> None:
    """Learn weights from data.

    DATA is a CSV file, or a circuit whose truth table is the data. Two classes get one step
    neuron, more get a softmax layer, and numbers get a linear neuron.

    \b
    Examples:
      gatesim train nand --start zeros --steps -o steps.md
      gatesim train xor --hidden 4 -o learnt.yaml --plot learnt.gif
      gatesim train flowers.csv --target species -o flowers.yaml
    """
    from gatesim.training.train import train

    if (data is None) == (formula is None):
        raise click.UsageError("Give the data: a CSV file, a circuit such as nand, or -e FORMULA.")
    steps = options["steps"]
    chosen = choose_format(format_, output, [*TEXT_FORMATS * steps, *CIRCUIT_FORMATS])
    if chosen in TEXT_FORMATS and not steps:
        raise click.UsageError(f"--format {chosen} is for the table of --steps.")
    to_file = output not in (None, "-")
    if steps and chosen in CIRCUIT_FORMATS and not to_file:
        raise click.UsageError("--steps takes standard output, so the circuit needs -o FILE.")
    # A plot that cannot be made should fail before the work, not after it.
    animated = plot_file is not None and format_of(plot_file, TRAINING_FORMATS) == "gif"
    source = open_circuit(None, formula, reading) if data is None else open_data(data, reading)
    with progress_bar("Training") as progress:
        training = train(
            source,
            circuit=open_circuit(circuit, None, reading) if circuit else None,
            test=open_data(test, reading) if test else None,
            scale=not no_scale,
            animated=animated,
            progress=progress,
            **options,
        )
    if chosen in TEXT_FORMATS:
        emit([training.steps(chosen).encode()], output)
    else:
        emit_circuit(training.circuit, chosen, output)
        if steps:
            emit([training.steps().encode()], None)
    if to_file and not steps:
        click.echo(str(training))
    else:  # Standard output stays fit for a pipe.
        click.echo(f"\n{training}", err=True)
    if plot_file:
        training.plot().save(plot_file)
