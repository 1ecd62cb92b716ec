"""The result of a check, as text, JSON and CSV."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent
from typing import TYPE_CHECKING, Any, NamedTuple

from gatesim.cli.shell import command_line
from gatesim.cli.sources import NamedCircuit, reading_words
from gatesim.engine.rows import row_number
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing
from gatesim.model.numbers import Value, format_number

if TYPE_CHECKING:
    from gatesim.checking.check import CheckResult
    from gatesim.checking.replay import Counterexample

_TALLY = (
    ("equal", "equal"),
    ("different", "different"),
    ("undecided", "undecided"),
    ("error", "with an error"),
)
_LONGEST_FORMULA = 80
_DECIMAL_BITS = 64
_JSON_NUMBER_BITS = 4096


class Question(NamedTuple):
    """What the command line asked of every circuit."""

    against: str | None
    prove: Sequence[str]
    assume: Sequence[str]


class Checked(NamedTuple):
    entry: NamedCircuit
    circuit: Circuit
    reference: Circuit | None
    result: CheckResult


class Refused(NamedTuple):
    entry: NamedCircuit
    error: CircuitError


Outcome = Checked | Refused


def text_report(
    outcomes: Iterable[Outcome], question: Question, several: bool, with_errors: bool
) -> Iterator[str]:
    """A file needs its errors in it. On a terminal, standard error shows them."""
    verdicts = Counter[str]()
    for outcome in outcomes:
        if isinstance(outcome, Checked):
            verdicts[outcome.result.verdict] += 1
            yield from _verdict_lines(outcome, question)
            continue
        verdicts["error"] += 1
        if several or with_errors:
            yield f"{outcome.entry.label}: error"
        if with_errors:
            yield indent(str(outcome.error), "  ")
    if several:
        counts = (f"{verdicts[verdict]} {words}" for verdict, words in _TALLY if verdicts[verdict])
        yield f"\n{verdicts.total()} circuits: {', '.join(counts)}"


def _verdict_lines(checked: Checked, question: Question) -> Iterator[str]:
    entry, circuit, _, result = checked
    yield f"{entry.label}: {_headline(checked, question)}"
    if result.missing:
        yield f"  The reference has {listing(result.missing)}, which the circuit lacks."
        yield f"  The circuit's outputs are {listing(circuit.outputs)}."
        if result.unchecked:
            yield "  If only the names differ, match the ports in order with --by-position."
    for example in result.counterexamples:
        yield from _counterexample_lines(entry, circuit, example)
    shown = {value.output for example in result.counterexamples for value in example.wrong}
    if others := [name for name in result.wrong if name not in shown]:
        yield f"  Also wrong, on other rows: {listing(others)}."
    if result.undecided:
        yield f"  Neither a proof nor a difference was found for {listing(result.undecided)}."
    if result.verdict == "undecided":
        yield "  A longer --timeout may settle it."
    if result.unchecked and not result.missing:
        yield f"  Not checked: {listing(result.unchecked)}."


def as_csv(outcomes: Iterable[Outcome]) -> Iterator[bytes]:
    """A line for each circuit, as for a grade book."""
    from gatesim.tables.writers import format_rows

    columns = ["circuit", "verdict", "neurons", "depth", "wrong", "missing", "error"]
    return format_rows("csv", [], columns, [_csv_line(outcome) for outcome in outcomes])


def _csv_line(outcome: Outcome) -> list[str | int]:
    if isinstance(outcome, Refused):
        return [outcome.entry.label, "error", "", "", "", "", outcome.error.problems[0].message]
    entry, circuit, _, result = outcome
    size = [len(circuit.neuron_names), circuit.depth]
    return [
        entry.label,
        result.verdict,
        *size,
        "; ".join(result.wrong),
        "; ".join(result.missing),
        "",
    ]


def as_json(checked: Outcome) -> dict[str, Any]:
    if isinstance(checked, Refused):
        return {"circuit": checked.entry.label, "verdict": "error", "error": str(checked.error)}
    entry, circuit, _, result = checked
    counterexamples = [
        {
            "inputs": example.inputs,
            "ignored": example.ignored,
            "wrong": [
                {"output": v.output, "expected": _cell(v.expected), "actual": _cell(v.actual)}
                for v in example.wrong
            ],
            "command": _run_line(entry, circuit, example),
        }
        for example in result.counterexamples
    ]
    head = {"circuit": entry.label, "verdict": result.verdict}
    return head | vars(result) | {"counterexamples": counterexamples}


def _headline(checked: Checked, question: Question) -> str:
    result, formulas = checked.result, list(dict.fromkeys(question.prove))
    subject = question.against or ("" if formulas else "its `expect`")
    # A formula may be just an output's name, and then only a counterexample tells the two apart.
    values = [value for example in result.counterexamples for value in example.wrong]
    outputs = {value.output for value in values if value.reads is None}
    shown = {value.output for value in values if value.reads is not None}
    failed = [f for f in formulas if f in shown or (f in result.wrong and f not in outputs)]
    if result.verdict == "undecided":
        return f"undecided against {subject}" if subject else "undecided"
    if result.verdict == "equal":
        parts = [f"equal to {subject}"] if subject else []
        parts += [_formulas(formulas, "hold")] if formulas else []
        return f"{', and '.join(parts)} on {_rows(checked, question)}"
    differs = result.missing or len(failed) < len(result.wrong)
    parts = [f"different from {subject}"] if differs else []
    return ", and ".join(parts + ([_formulas(failed, "fail")] if failed else []))


def _formulas(texts: Sequence[str], verb: str) -> str:
    return f"{len(texts)} formulas {verb}" if len(texts) > 1 else f"{_quoted(texts[0])} {verb}s"


def _quoted(formula: str) -> str:
    return f"`{formula[:_LONGEST_FORMULA]}{'...' * (len(formula) > _LONGEST_FORMULA)}`"


def _rows(checked: Checked, question: Question) -> str:
    inputs, reference = checked.result.inputs, checked.reference
    if question.assume:
        return "every row that meets the assumption" + "s" * (len(question.assume) > 1)
    if reference is not None and reference.dont_care is not None:
        return "every row that it specifies"
    if not inputs:
        return "its one row"
    return f"all {2**inputs:,} rows" if inputs <= 20 else f"all 2^{inputs} rows"


def _run_line(entry: NamedCircuit, circuit: Circuit, example: Counterexample) -> str | None:
    """The shell command that explains the row, if it can be quoted safely."""
    named = ["-e", str(entry.formula)] if entry.word is None else []
    words = [*([] if entry.word is None else [entry.word]), *_settings(circuit, example)]
    flags = [*reading_words(entry.reading), "--explain"]
    if any(word.startswith("-") and word != "-" for word in words):
        return command_line(["gatesim", "run", *named, *flags, "--", *words])
    return command_line(["gatesim", "run", *named, *words, *flags])


def _counterexample_lines(
    entry: NamedCircuit, circuit: Circuit, example: Counterexample
) -> Iterator[str]:
    row = [*_settings(circuit, example), *(f"{n}={v}" for n, v in example.ignored.items())]
    yield f"  On {' '.join(row) or 'its one row'}:"
    for value in example.wrong:
        expected, actual = format_number(value.expected), format_number(value.actual)
        if value.reads is None:
            yield f"    {value.output}: expected {expected}, actual {actual}"
            continue
        reads = " ".join(
            f"{name}={read if isinstance(read, str) else format_number(read)}"
            for name, read in value.reads.items()
        )
        yield f"    {_quoted(value.output)} is false" + f", with {reads}" * bool(reads)
    if line := _run_line(entry, circuit, example):
        yield f"    {line}"


def _settings(circuit: Circuit, example: Counterexample) -> list[str]:
    """NAME=VALUE for every input, with a bus in the place of its bits."""
    words = {name: f"{name}={value}" for name, value in example.inputs.items()}
    loose = set(words)
    for bus, bits in circuit.buses.items():
        if loose.issuperset(bits):
            loose.difference_update(bits)
            number = row_number([example.inputs[bit] > 0 for bit in bits])
            words |= dict.fromkeys(bits, f"{bus}={number:{'#x' * (len(bits) > _DECIMAL_BITS)}}")
    return list(dict.fromkeys(words.values()))


def _cell(value: Value) -> Value | str:
    """A number that JSON cannot hold exactly goes as text."""
    if isinstance(value, int) and value.bit_length() < _JSON_NUMBER_BITS:
        return value
    return value if isinstance(value, float) and math.isfinite(value) else format_number(value)
