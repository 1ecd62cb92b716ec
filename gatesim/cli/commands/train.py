"""`gatesim train`."""

from functools import partial
from typing import Any

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit, emit_circuit, progress_bar
from gatesim.cli.sources import NamedCircuit
from gatesim.formats.suffixes import format_of
from gatesim.model.errors import CircuitError, counted
from gatesim.plots.figure import TRAINING_FORMATS
from gatesim.tables.writers import TEXT_FORMATS
from gatesim.training.settings import LOSSES, OPTIMIZERS, OUTPUT_ACTIVATIONS, STARTS


@click.command(name="train")
@partial(options.circuit_argument, metavar="DATA")
@options.output_option(
    "Write the circuit, or the table of --steps, here and not to standard output."
)
@options.inputs_option
@options.target_option
@options.drop_missing_option
@click.option(
    "--test",
    metavar="DATA",
    shell_complete=options.complete_circuit,
    help="Also measure the result on the rows of this table.",
)
@click.option(
    "--circuit",
    metavar="CIRCUIT",
    shell_complete=options.complete_circuit,
    help="Train this circuit, starting from its weights.",
)
@click.option("--hidden", type=int, metavar="N", help="Add a hidden layer of N tanh neurons.")
@click.option(
    "--activation",
    type=options.choice(OUTPUT_ACTIVATIONS),
    help="The activation of the outputs. By default, what suits the target.",
)
@click.option(
    "--rate",
    metavar="NUMBER",
    help="The learning rate. Give it with --circuit or --start zeros to get the numbers that you "
    "would work out by hand.",
)
@click.option("--epochs", type=int, metavar="N", help="Pass over the data at most N times.")
@click.option(
    "--seed", type=int, default=0, metavar="N", help="Seed the random start and the shuffling."
)
@click.option(
    "--start",
    type=options.choice(STARTS),
    help="The first weights. By default random, or those of --circuit.",
)
@click.option("--fixed-bias", is_flag=True, help="Hold each bias at its starting value.")
@click.option("--no-scale", is_flag=True, help="Do not standardise real inputs while training.")
@click.option(
    "--shuffle/--no-shuffle",
    default=None,
    help="Take the rows in random order. By default, only gradient descent does.",
)
@click.option("--batch", type=int, metavar="N", help="Rows in each step of gradient descent.")
@click.option(
    "--optimizer",
    type=options.choice(OPTIMIZERS),
    help="The kind of gradient descent: adam (the default), or plain sgd.",
)
@click.option(
    "--loss",
    type=options.choice(LOSSES),
    help="What gradient descent lowers. By default, cross-entropy for classes.",
)
@click.option("--decay", metavar="NUMBER", help="Pull the weights toward 0, against overfitting.")
@click.option("--steps", is_flag=True, help="Print each step as it is worked by hand, in a table.")
@options.format_option(
    (*options.CIRCUIT_FORMATS, *TEXT_FORMATS),
    "By default, what -o names, or else yaml; with --steps, text.",
)
@click.option(
    "--plot",
    "plot_file",
    type=click.Path(),
    metavar="FILE",
    callback=options.check_folder,
    help="Plot the learning curve and regions: .svg, .png, .pdf, or a moving .gif.",
)
def command(
    source: NamedCircuit,
    output: str | None,
    circuit: str | None,
    test: str | None,
    no_scale: bool,
    format_: str | None,
    plot_file: str | None,
    **settings: Any,
) -> None:
    """Learn weights from data.

    DATA is a table (CSV, Markdown or aligned text), or a circuit whose truth table is the data.
    Two classes get one step neuron, more get a softmax layer, and numbers get a linear neuron.

    \b
    Examples:
      gatesim train nand --start zeros --steps -o steps.md
      gatesim train xor --hidden 4 -o learnt.yaml --plot learnt.gif
      gatesim train flowers.csv --target species -o flowers.yaml
    """
    from gatesim.data.labelled_rows import read_rows
    from gatesim.training.train import train

    if (source.word is None) == (source.formula is None):
        raise click.UsageError("Give the data: a table, a circuit such as nand, or -e FORMULA.")
    steps = settings["steps"]
    chosen = choose_format(format_, output, [*TEXT_FORMATS * steps, *options.CIRCUIT_FORMATS])
    if chosen in TEXT_FORMATS and not steps:
        raise click.UsageError(f"--format {chosen} is for the table of --steps.")
    to_file = output not in (None, "-")
    if steps and chosen in options.CIRCUIT_FORMATS and not to_file:
        raise click.UsageError("--steps takes standard output, so the circuit needs -o FILE.")
    # A plot that cannot be made should fail before the work, not after it.
    is_gif = plot_file is not None and format_of(plot_file, TRAINING_FORMATS) == "gif"
    words = source.word, circuit, test
    data = source.among(words).data()
    given = source.other(circuit).among(words).circuit() if circuit else None
    rows = read_rows(
        data,
        given,
        inputs=settings["inputs"],
        targets=settings["target"],
        drop_missing=settings["drop_missing"],
    )
    if is_gif and len(rows.inputs) != 2:
        message = f"cannot make a gif: {rows.name} has {counted(len(rows.inputs), 'input')}"
        fix = "A gif is for training on two inputs. Plot the curve as .svg, .png or .pdf."
        raise CircuitError(message, fix=fix)
    with progress_bar("Training") as progress:
        training = train(
            rows,
            circuit=given,
            test=source.other(test).among(words).data() if test else None,
            scale=not no_scale,
            progress=progress,
            **settings,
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
