"""The result of an analysis, as text for people and as JSON for programs."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction
from typing import Any

from gatesim.analysis.neuron_report import NeuronReport
from gatesim.model.errors import counted, listing
from gatesim.model.formulas.tokens import written_name
from gatesim.model.numbers import Number, as_float, format_number
from gatesim.tables.escapes import screen_width

LISTED_NEURONS = 50
"""A larger circuit gets only a summary, unless every neuron is asked for."""

_SUMMARIES = {
    "constant": "Constant",
    "unused": "Unused",
    "tying": "With a row on the threshold",
    "ignoring": "Ignoring an input",
    "inexact": "Too wide for exact figures",
}


@dataclass(frozen=True)
class Analysis:
    name: str
    inputs: int
    outputs: int
    neurons: int
    edges: int
    depth: int
    """The most neurons on a path to an output."""
    max_fanin: int
    max_weight: Number
    """By absolute value. Biases and thresholds do not count."""
    unused_inputs: tuple[str, ...]
    formulas: Mapping[str, str]
    """When each output is high, for those that have a short formula."""
    gates: Mapping[str, int]
    """How many neurons are each standard gate."""
    remarks: Mapping[str, Sequence[str]] = field(repr=False)
    """The neurons that are `constant`, `unused`, `tying`, `ignoring` an input, or `inexact`."""
    weakest: NeuronReport | None
    """Of the neurons in use, the first with the least tolerance."""
    reports: Mapping[str, NeuronReport] = field(repr=False)

    def __str__(self) -> str:
        return as_text(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def as_text(analysis: Analysis, every_neuron: bool = False) -> str:
    sizes = ", ".join(
        counted(getattr(analysis, f"{noun}s"), noun)
        for noun in ("input", "output", "neuron", "edge")
    )
    head = [
        f"{analysis.name}: {sizes}",
        f"depth {analysis.depth:,}, largest fan-in {analysis.max_fanin:,}, "
        f"largest weight {format_number(analysis.max_weight)}",
    ]
    if every_neuron or analysis.neurons <= LISTED_NEURONS:
        reports = list(analysis.reports.values())
        table, remarks = _table(reports), [line for r in reports for line in _remarks(r)]
    else:
        table, remarks = [], list(_summary(analysis))
    if analysis.unused_inputs:
        remarks.append(f"No output reads {listing(analysis.unused_inputs)}.")
    formulas = [f"{written_name(name)} = {text}" for name, text in analysis.formulas.items()]
    parts = [head, formulas, table, remarks, _verdict(analysis)]
    return "\n\n".join("\n".join(part) for part in parts if part)


def _table(reports: Sequence[NeuronReport]) -> list[str]:
    rows = [("neuron", "margin", "tolerance", "function")] if reports else []
    for report in reports:
        tolerance = "-" if report.tolerance is None else _percent(report.tolerance)
        tolerance = tolerance if report.tolerance_exact else f">= {tolerance}"
        rows.append((report.name, _margin(report), tolerance, report.function))
    widths = [max(map(screen_width, column)) for column in zip(*rows, strict=True)]
    return [
        "".join(
            cell + " " * (width + 2 - screen_width(cell))
            for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def _margin(report: NeuronReport) -> str:
    if report.margin is None or report.margin_at_most is None:
        return "-"
    least, most = format_number(report.margin), format_number(report.margin_at_most)
    return least if least == most else f"{least} to {most}"


def _percent(share: Fraction) -> str:
    """Rounded down, since it is a promise."""
    rounded = Context(3, ROUND_DOWN).divide(Decimal(100 * share.numerator), share.denominator)
    return f"{format_number(Fraction(rounded))}%"


def _remarks(report: NeuronReport) -> Iterator[str]:
    name = f"`{report.name}`"
    if report.constant:
        yield f"{name} is constant."
    elif report.ignored:
        yield f"{name} ignores {listing(report.ignored)}."
    if report.ties and report.tie_count is None:
        inputs = counted(len(report.sources), "input")
        yield f"{name} ties on row {report.ties[0]} of its {inputs}, and perhaps on others."
    elif report.tie_count:
        rows, more = ", ".join(report.ties), report.tie_count - len(report.ties)
        rows = f"row{'s' * (report.tie_count > 1)} {rows}" + f" and {more:,} more" * (more > 0)
        yield f"{name} ties on {rows} of {listing(report.sources, len(report.sources))}."
    if report.unused:
        yield f"{name} is unused: no output depends on it."
    unknown = {
        "exact margin": report.margin != report.margin_at_most,
        "exact tolerance": not report.tolerance_exact,
        "ignored inputs": report.ignored is None,
    }
    if not report.exact:
        yield f"{name} is too wide; out of reach: {', '.join(filter(unknown.get, unknown))}."


def _summary(analysis: Analysis) -> Iterator[str]:
    if analysis.gates:
        counts = {**analysis.gates, "other": analysis.neurons - sum(analysis.gates.values())}
        yield f"Gates: {', '.join(f'{count:,} {gate}' for gate, count in counts.items() if count)}."
    for key, title in _SUMMARIES.items():
        if names := analysis.remarks[key]:
            yield f"{title}: {counted(len(names), 'neuron')} ({listing(names, 4)})."
    yield "Give --all for a line on each neuron."


def _verdict(analysis: Analysis) -> list[str]:
    weakest = analysis.weakest
    if weakest is None or weakest.tolerance is None:
        reason = "Margins are for step and sign neurons that read only two-valued signals."
        return [reason] if analysis.edges else []
    promise = f"tolerates weight errors under {_percent(weakest.tolerance)}"
    if not weakest.tolerance:
        promise = "is not sure to tolerate any weight error"
    subject = "The weakest neuron is" if weakest.tolerance_exact else "The weakest neuron may be"
    return [f"{subject} `{weakest.name}`: it has margin {_margin(weakest)}, and {promise}."]


def as_json(analysis: Analysis, every_neuron: bool = False) -> str:
    whole = vars(analysis).copy()
    listed = every_neuron or analysis.neurons <= LISTED_NEURONS
    whole["remarks"] = {key: len(names) for key, names in analysis.remarks.items()}
    whole["reports"] = list(analysis.reports.values()) if listed else None
    return json.dumps(whole, default=_plain, ensure_ascii=False, indent=2)


def _plain(value: NeuronReport | Fraction) -> object:
    if isinstance(value, NeuronReport):
        return vars(value)
    return round(value) if value.denominator == 1 or math.isinf(as_float(value)) else float(value)
