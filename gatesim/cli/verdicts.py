"""The result of a check, as text and as JSON."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from textwrap import indent
from typing import TYPE_CHECKING, Any, NamedTuple

from gatesim.cli.options import Reading, reading_words
from gatesim.cli.shell import command_line
from gatesim.engine.conditions.expectation import bus_value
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
_DECIMAL_BITS = 64
_JSON_NUMBER_BITS = 4096


class Entry(NamedTuple):
    """How the command line named a circuit."""

    source: str | None
    formula: str | None
    reading: Reading

    @property
    def label(self) -> str:
        if self.source is None:
            return "formula"
        return "<stdin>" if self.source == "-" else self.source


class Checked(NamedTuple):
    entry: Entry
    circuit: Circuit
    reference: Circuit | None
    result: CheckResult


class Refused(NamedTuple):
    entry: Entry
    error: CircuitError


Outcome = Checked | Refused


def text_report(
    outcomes: Iterable[Outcome], against: str | None, several: bool, with_errors: bool
) -> Iterator[str]:
    """A file needs its errors in it. On a terminal, standard error shows them."""
    verdicts = Counter[str]()
    for outcome in outcomes:
        if isinstance(outcome, Checked):
            verdicts[outcome.result.verdict] += 1
            yield from _verdict_lines(outcome, against)
            continue
        verdicts["error"] += 1
        if several or with_errors:
            yield f"{outcome.entry.label}: error"
        if with_errors:
            yield indent(str(outcome.error), "  ")
    if several:
        counts = (f"{verdicts[verdict]} {words}" for verdict, words in _TALLY if verdicts[verdict])
        yield f"\n{verdicts.total()} circuits: {', '.join(counts)}"


def _verdict_lines(checked: Checked, against: str | None) -> Iterator[str]:
    entry, circuit, reference, result = checked
    subject = "its `expect`" if against is None else against
    if result.verdict == "equal":
        yield f"{entry.label}: equal to {subject} on {_rows(result.inputs, reference)}"
    elif result.verdict == "different":
        yield f"{entry.label}: different from {subject}"
    else:
        yield f"{entry.label}: undecided against {subject}"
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


def _rows(inputs: int, reference: Circuit | None) -> str:
    if reference is not None and reference.dont_care is not None:
        return "every row that it specifies"
    if not inputs:
        return "its one row"
    return f"all {2**inputs:,} rows" if inputs <= 20 else f"all 2^{inputs} rows"


def _run_line(entry: Entry, circuit: Circuit, example: Counterexample) -> str | None:
    """The shell command that explains the row, if it can be quoted safely."""
    named = ["-e", str(entry.formula)] if entry.source is None else []
    words = [*([] if entry.source is None else [entry.source]), *_settings(circuit, example)]
    flags = [*reading_words(entry.reading), "--explain"]
    if any(word.startswith("-") and word != "-" for word in words):
        return command_line(["gatesim", "run", *named, *flags, "--", *words])
    return command_line(["gatesim", "run", *named, *words, *flags])


def _counterexample_lines(entry: Entry, circuit: Circuit, example: Counterexample) -> Iterator[str]:
    row = [*_settings(circuit, example), *(f"{n}={v}" for n, v in example.ignored.items())]
    yield f"  On {' '.join(row) or 'its one row'}:"
    for value in example.wrong:
        expected, actual = format_number(value.expected), format_number(value.actual)
        yield f"    {value.output}: expected {expected}, actual {actual}"
    if line := _run_line(entry, circuit, example):
        yield f"    {line}"


def _settings(circuit: Circuit, example: Counterexample) -> list[str]:
    """NAME=VALUE for every input, with a bus in the place of its bits."""
    words = {name: f"{name}={value}" for name, value in example.inputs.items()}
    loose = set(words)
    for bus, bits in circuit.buses.items():
        if loose.issuperset(bits):
            loose.difference_update(bits)
            number = bus_value([example.inputs[bit] > 0 for bit in bits], 1)
            words |= dict.fromkeys(bits, f"{bus}={number:{'#x' * (len(bits) > _DECIMAL_BITS)}}")
    return list(dict.fromkeys(words.values()))


def _cell(value: Value) -> Value | str:
    """A number that JSON cannot hold exactly goes as text."""
    if isinstance(value, int) and value.bit_length() < _JSON_NUMBER_BITS:
        return value
    return value if isinstance(value, float) and math.isfinite(value) else format_number(value)
