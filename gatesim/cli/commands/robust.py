"""`gatesim robust`."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from gatesim.cli import options
from gatesim.cli.output import FAILED, UNDECIDED, choose_format, emit, progress_bar
from gatesim.cli.shell import with_home
from gatesim.cli.sources import NamedCircuit
from gatesim.model.errors import counted, listing

if TYPE_CHECKING:
    from gatesim.checking.robust import Robustness, RowVerdict

_FORMATS = ("text", "csv", "json")
_STATUSES = {"robust": 0, "changes": FAILED, "undecided": UNDECIDED}


@click.command("robust")
@options.circuit_argument
@options.set_option
@click.option(
    "--data", metavar="FILE", help="Ask about each row of this table; - is standard input."
)
@click.option(
    "--flips",
    type=click.IntRange(min=0),
    default=1,
    show_default=True,
    metavar="K",
    help="The most input bits that may change.",
)
@options.timeout_option(10, "Give up on a row after this long.")
@options.format_option(_FORMATS)
@options.output_option("Write the verdicts to this file.")
def command(
    source: NamedCircuit,
    settings: dict[str, str],
    data: str | None,
    flips: int,
    timeout: float,
    format_: str | None,
    output: str | None,
) -> None:
    """Prove that flipping a few inputs cannot change the answer.

    The answer is the class or, where there is none, the outputs. For a classifier in an ONNX file,
    give --input-kind bit and --argmax. The exit status is 0 if every row is robust, 1 if the answer
    can change on some row, 2 for bad input and 3 for undecided.

    \b
    Examples:
      gatesim robust comparator8 a=200 b=3
      gatesim robust -e 'majority(x0..x4)' x0=1 x1=1 x2=1 x3=1 x4=1 --flips 2
    """
    from gatesim.checking.robust import refuse_real_inputs, robust
    from gatesim.cli.run_data import read_rows

    if (data is None) == (not settings):
        raise click.UsageError("Give one row as NAME=VALUE words, or many with --data FILE.")
    if data == "-" and source.word == "-":
        raise click.UsageError("Standard input can hold the circuit or the data, not both.")
    format_ = choose_format(format_, output, _FORMATS)
    circuit = source.circuit()
    refuse_real_inputs(circuit)
    rows = settings if data is None else read_rows(circuit, with_home(data))
    with progress_bar("Rows") as progress:
        result = robust(circuit, rows, flips, timeout=timeout, progress=progress)
    if format_ == "csv":
        emit(_as_csv(result), output)
    elif format_ == "json":
        emit([f"{json.dumps(list(_as_json(result)), indent=2)}\n".encode()], output)
    else:
        lines = _table_lines(result, flips) if data else [_sentence(result[0], flips)]
        emit([f"{line}\n".encode(errors="backslashreplace") for line in lines], output)
    if data and (format_ != "text" or output not in (None, "-")):
        click.echo(_summary(result, flips), err=True)
    sys.exit(_STATUSES[result.verdict])


def _sentence(row: RowVerdict, flips: int) -> str:
    if row.verdict == "changes":
        return f"changes: flipping {_all_of(row.flips)} {_effect(row)}"
    answer = "the outputs" if row.class_name is None else f"the class from {row.class_name}"
    within = f"up to {flips} inputs" if flips != 1 else "one input"
    if row.verdict == "robust":
        return f"robust: flipping {within} never changes {answer}"
    return f"undecided: found neither a proof, nor a way to change {answer} by flipping {within}"


def _effect(row: RowVerdict) -> str:
    if row.class_name is None:
        return f"changes {listing(row.changed)}"
    return f"changes the class from {row.class_name} to {row.new_class}"


def _all_of(names: Sequence[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def _table_lines(result: Robustness, flips: int) -> Iterator[str]:
    """The rows that are not robust, and a summary."""
    for number, row in enumerate(result, 1):
        if row.verdict == "changes":
            yield f"Row {number}: flipping {_all_of(row.flips)} {_effect(row)}"
        elif row.verdict == "undecided":
            yield f"Row {number}: undecided"
    yield _summary(result, flips)


def _summary(result: Robustness, flips: int) -> str:
    counts = Counter[str](result.verdicts)
    words = {"robust": "robust", "changes": "can change", "undecided": "undecided"}
    tally = ", ".join(f"{counts[v]:,} {word}" for v, word in words.items() if counts[v])
    return f"{counted(len(result), 'row')}, up to {counted(flips, 'flip')}: {tally}"


def _as_csv(result: Robustness) -> Iterator[bytes]:
    from gatesim.tables.writers import format_rows

    lines = (
        [number, row.class_name or "", row.verdict, " ".join(row.flips)]
        for number, row in enumerate(result, 1)
    )
    return format_rows("csv", [], ["row", "class", "verdict", "flips"], lines)


def _as_json(result: Robustness) -> Iterator[dict[str, object]]:
    for number, row in enumerate(result, 1):
        head = {"row": number, "class": row.class_name, "verdict": row.verdict, "flips": row.flips}
        yield head | {"new_class": row.new_class, "changed": row.changed}
