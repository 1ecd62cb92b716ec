"""`gatesim check`."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse

import click

from gatesim.checking.references import formula_reference, is_formula
from gatesim.cli import options
from gatesim.cli.output import BAD_INPUT, FAILED, UNDECIDED, choose_format, emit, progress_bar
from gatesim.cli.shell import file_names, with_home
from gatesim.cli.sources import NamedCircuit, Reading, note_columns
from gatesim.cli.verdicts import Checked, Outcome, Question, Refused, as_csv, as_json, text_report
from gatesim.data.sources import is_table
from gatesim.formats.files import open_file
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Place, Source

_Loader = Callable[[Circuit], Circuit | None]

_FORMATS = ("text", "json", "csv")
_STATUSES = {"error": BAD_INPUT, "different": FAILED, "undecided": UNDECIDED, "equal": 0}
"""Of several circuits, the first of these verdicts that occurs sets the exit status."""


@click.command("check")
@click.argument("sources", metavar="CIRCUIT...", nargs=-1, shell_complete=options.complete_circuit)
@click.option(
    "-e",
    "--formula",
    "formulas",
    multiple=True,
    metavar="FORMULA",
    help="Use a formula, such as 'a and not b', as a circuit. Repeat it for more circuits. "
    "Formulas that name their outputs, as in 'S = a xor b', make one circuit together.",
)
@click.option(
    "--against",
    metavar="SPEC",
    shell_complete=options.complete_circuit,
    help="The reference: a circuit, a netlist, a truth table or a formula.",
)
@click.option(
    "--prove",
    multiple=True,
    metavar="FORMULA",
    help="Prove that this holds on every row, such as 's >= a'. Repeatable.",
)
@click.option(
    "--assume",
    multiple=True,
    metavar="FORMULA",
    help="Consider only the rows on which this holds. Repeatable.",
)
@options.inputs_option
@options.target_option
@click.option("--by-position", is_flag=True, help="Match ports in order, not by name.")
@options.reading_options
@options.timeout_option(60, "Give up on a circuit after this long.")
@options.format_option(_FORMATS)
@options.output_option("Write the verdicts to this file.")
def command(
    sources: Sequence[str],
    formulas: Sequence[str],
    against: str | None,
    prove: Sequence[str],
    assume: Sequence[str],
    inputs: Sequence[str],
    target: Sequence[str],
    by_position: bool,
    reading: Reading,
    timeout: float,
    format_: str | None,
    output: str | None,
) -> None:
    """Prove `expect`, a formula, or equality with a reference.

    The proof covers every row. Each circuit gets a verdict, and the exit status is 0 if all are
    equal, 1 for a difference, 2 for bad input and 3 for undecided.

    \b
    Examples:
      gatesim check full_adder
      gatesim check -e 'x0 and not x1 or x1 and not x0' --against xor
      gatesim check adder4 --assume 'b > 0' --prove 's > a'
      gatesim check submissions/*.yaml --against answer.csv -o grades.csv
    """
    paths = [path for word in sources for path in file_names(word)]
    named = [NamedCircuit(path, None, reading) for path in paths]
    named += [NamedCircuit(None, formula, reading) for formula in _circuits_of(formulas)]
    entries = [entry.among([*paths, against]) for entry in named]
    if not entries:
        raise click.UsageError("Give a circuit: a file, a bundled name such as xor, or -e FORMULA.")
    if by_position and against is None:
        raise click.UsageError("--by-position needs --against.")
    format_, question = choose_format(format_, output, _FORMATS), Question(against, prove, assume)
    reference = NamedCircuit(against, None, reading).among(paths)
    reference_for = _reference_loader(reference, inputs, target, by_position)
    verdicts: set[str] = set()

    def outcomes() -> Iterator[Outcome]:
        """One at a time, so that each verdict shows as soon as it is known."""
        for entry in entries:
            try:
                checked = _check(entry, question, reference_for, by_position, timeout)
            except CircuitError as error:
                verdicts.add("error")
                yield Refused(entry, error)
                click.echo(error, err=True)
            else:
                verdicts.add(checked.result.verdict)
                yield checked

    several, to_file = len(entries) > 1, output not in (None, "-")
    pending = outcomes()
    if format_ == "text":
        _write(text_report(pending, question, several, with_errors=to_file), output)
    elif format_ == "csv":
        emit(as_csv(pending), output)
    else:
        _write([json.dumps(list(map(as_json, pending)), indent=2)], output)
    list(pending)  # If a pipe's reader left early, the other circuits still count for the status.
    sys.exit(next(status for verdict, status in _STATUSES.items() if verdict in verdicts))


def _circuits_of(formulas: Sequence[str]) -> list[str]:
    """Formulas that name their outputs are one circuit. Any other is a circuit of its own."""
    if len(formulas) < 2:
        return list(formulas)
    from gatesim.model.formulas.equations import names_output

    named = "; ".join(filter(names_output, formulas))
    return [*filter(None, [named]), *filterfalse(names_output, formulas)]


def _write(lines: Iterable[str], output: str | None) -> None:
    emit((f"{line}\n".encode(errors="backslashreplace") for line in lines), output)


def _check(
    entry: NamedCircuit,
    question: Question,
    reference_for: _Loader,
    by_position: bool,
    timeout: float,
) -> Checked:
    from gatesim.checking.check import check

    if entry.formula is not None and is_formula(question.against):
        from gatesim.model.building.definitions import formula_circuit

        circuit = formula_circuit([entry.formula], beside=[str(question.against)])
    else:
        circuit = entry.circuit()
    reference = reference_for(circuit)
    if entry.formula is not None and reference is not None:
        circuit = _with_output_of(circuit, reference)
    try:
        with progress_bar("Checking") as progress:
            result = check(
                circuit,
                reference,
                prove=question.prove,
                assume=question.assume,
                by_position=by_position,
                timeout=timeout,
                progress=progress,
            )
    except CircuitError as error:
        raise error.placed(Place(Source(entry.label))) from None
    return Checked(entry, circuit, reference, result)


def _reference_loader(
    named: NamedCircuit, inputs: Sequence[str], target: Sequence[str], by_position: bool
) -> _Loader:
    """A table is read beside each circuit, whose ports tell its input columns from its outputs."""
    against = named.word
    if against is None or is_formula(against) or not is_table(path := with_home(against)):
        if inputs or target:
            raise click.UsageError(
                "--inputs and --target choose columns of a table after --against."
            )
        if is_formula(against):
            return lambda circuit: formula_reference(str(against), circuit, by_position)
        reference = None if against is None else named.circuit()
        return lambda circuit: reference
    from gatesim.data.spec import load_spec

    def read_table(circuit: Circuit) -> Circuit:
        table = load_spec(
            path, inputs=inputs, targets=target, like=circuit, by_position=by_position
        )
        if set(table.inputs) != set(circuit.inputs):
            note_columns(against, table)
        return table

    with open_file(path):  # A wrong path is reported once, not for each circuit.
        return read_table


def _with_output_of(formula: Circuit, reference: Circuit) -> Circuit:
    """A formula's only output stands for a reference's only one, whatever they are called."""
    is_pair = len(formula.outputs) == len(reference.outputs) == 1
    if not is_pair or reference.outputs[0] in formula.graph:
        return formula
    from gatesim.model.building.editing import from_networkx

    graph = formula.graph.copy()
    graph.graph["outputs"] = {reference.outputs[0]: formula.outputs[0]}
    return from_networkx(graph)
