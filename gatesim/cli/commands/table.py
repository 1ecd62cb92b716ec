"""`gatesim table`."""

import sys
from collections.abc import Iterable

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit, progress_bar
from gatesim.cli.sources import NamedCircuit
from gatesim.tables.table import FORMATS, truth_table
from gatesim.tables.writers import format_rows


def _parse_rows(ctx: click.Context, param: click.Parameter, text: str | None) -> slice | None:
    if text is None:
        return None
    try:
        start, stop = (
            int(end, 10 if end.isdigit() else 0) if end else None for end in text.split(":")
        )
    except ValueError:
        raise click.BadParameter("write START:STOP, such as 0:16, 100: or :8.") from None
    return slice(start, stop)


@click.command("table")
@options.circuit_argument
@options.format_option(FORMATS)
@options.output_option()
@click.option("--all", "hidden", is_flag=True, help="Show the hidden neurons too.")
@options.set_option
@click.option(
    "--where",
    multiple=True,
    metavar="FORMULA",
    help="Only the rows on which this holds, such as 'y and not a' or 's == 5'. Repeatable.",
)
@click.option(
    "--rows",
    metavar="START:STOP",
    callback=_parse_rows,
    help="Only these rows, counted from 0. 0:4 gives rows 0 to 3.",
)
@click.option("--buses", is_flag=True, help="Show each bus as one number.")
@click.option("--count", is_flag=True, help="Count the rows on which each output is high.")
@options.inputs_option
@options.target_option
def command(
    source: NamedCircuit,
    format_: str | None,
    output: str | None,
    hidden: bool,
    settings: dict[str, str],
    where: tuple[str, ...],
    rows: slice | None,
    buses: bool,
    count: bool,
    inputs: tuple[str, ...],
    target: tuple[str, ...],
) -> None:
    """Print a circuit's truth table.

    CIRCUIT may also be a truth table, such as a CSV file. A don't-care shows as -.

    \b
    Examples:
      gatesim table xor --all
      gatesim table -e 'a and not b' --format latex
      gatesim table adder4 --buses --set a=5 -o sums.csv
      gatesim table adder32 --buses --where "s == 5"
    """
    format_ = choose_format(format_, output, FORMATS)
    to_screen = output in (None, "-") and sys.stdout.isatty()
    if format_ == "bits" and count:
        raise click.UsageError("--count gives numbers, which --format bits cannot hold.")
    circuit = source.spec(inputs, target)
    with progress_bar("Rows", shown=count or bool(where) or not to_screen) as progress:
        table = truth_table(
            circuit, settings, hidden=hidden, buses=buses, where=where, rows=rows, progress=progress
        )
        if count:
            counts = table.counts()
        elif output in (None, "-"):
            emit(table.stream(format_), None, text=format_ != "bits")
        else:
            table.save(str(output), format_)
    if count:
        emit(_count_text(counts, format_), output)


def _count_text(counts: dict[str, int], format_: str) -> Iterable[bytes]:
    if format_ == "text":
        return ["".join(f"{name} = {total}\n" for name, total in counts.items()).encode()]
    return format_rows(format_, [], list(counts), [list(counts.values())])
