"""`gatesim run`: one row, or the rows of a table."""

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit
from gatesim.cli.shell import with_home
from gatesim.cli.sources import NamedCircuit
from gatesim.model.circuit import Circuit
from gatesim.model.numbers import Value
from gatesim.tables.writers import TEXT_FORMATS, format_rows


@click.command("run")
@options.circuit_argument
@options.set_option
@click.option("--explain", is_flag=True, help="Show each neuron's arithmetic, and why it fired.")
@click.option(
    "--data",
    type=click.Path(allow_dash=True),
    metavar="FILE",
    help="Run every row of this table; - is standard input.",
)
@options.drop_missing_option
@options.format_option(TEXT_FORMATS, "By default, what -o names, or else text; with --data, csv.")
@options.output_option()
def command(
    source: NamedCircuit,
    settings: dict[str, str],
    explain: bool,
    data: str | None,
    drop_missing: bool,
    format_: str | None,
    output: str | None,
) -> None:
    """Give the outputs for one row, or for each row of a file.

    Give every input a value, or give a bus a number such as 5, 0b0101 or 0x5. Names that start
    with a dash go after --.

    \b
    Examples:
      gatesim run xor x0=1 x1=0 --explain
      gatesim run -e 'a and not b' a=1 b=0
      gatesim run model.yaml --data rows.csv -o results.csv
    """
    formats = TEXT_FORMATS if data is None else sorted(TEXT_FORMATS, key=lambda f: f != "csv")
    format_ = choose_format(format_, output, formats)
    if data is not None and settings:
        raise click.UsageError("Give one row as NAME=VALUE words, or many with --data; not both.")
    if data is not None and explain:
        raise click.UsageError("--explain is for one row. Give it as NAME=VALUE words, not --data.")
    if data is None and drop_missing:
        raise click.UsageError("--drop-missing is for --data.")
    if explain and format_ not in ("text", "latex"):
        raise click.UsageError(f"--explain writes text or latex, not {format_}.")
    if data == source.word == "-":
        raise click.UsageError("Standard input can be the circuit or the data, but not both.")
    circuit = source.circuit()
    if data is None:
        _run_row(circuit, settings, explain, format_, output)
    else:
        from gatesim.cli.run_data import run_data

        run_data(circuit, with_home(data), drop_missing, format_, output)


def _run_row(
    circuit: Circuit, given: dict[str, str], explained: bool, format_: str, output: str | None
) -> None:
    from gatesim.engine.explain import explain

    row = explain(circuit, given)
    if format_ == "text":
        lines = [str(row)] if explained else row.result_lines()
        emit(["".join(f"{line}\n" for line in lines).encode()], output)
    elif explained:
        from gatesim.tables.explanation import explanation_latex

        emit([explanation_latex(row).encode()], output)
    else:
        results = {**row.outputs, **row.classes}
        cells: list[Value | str] = [
            *row.inputs.values(),
            *row.outputs.values(),
            *row.classes.values(),
        ]
        emit(format_rows(format_, circuit.inputs, list(results), [cells]), output)
