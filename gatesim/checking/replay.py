"""Testing claims on one row with the plain evaluator, which has the last word on a difference."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gatesim.checking.claims import Claim, Claims, Outcome, level
from gatesim.checking.findings import Findings
from gatesim.engine.conditions.probes import read_row
from gatesim.engine.exact import Trace, trace
from gatesim.engine.rows import row_bits
from gatesim.model.numbers import Value


@dataclass(frozen=True)
class WrongValue:
    """An output or a bus that is not what it should be; or a formula, which should be 1."""

    output: str
    expected: Value
    actual: Value
    reads: Mapping[str, Value | str] | None = field(default=None, repr=False, compare=False)
    """For a formula, the values of the outputs, neurons, buses and classes that it reads."""


@dataclass(frozen=True)
class Counterexample:
    """A row, and everything that is wrong on it.

    `inputs` has the circuit's inputs, and `ignored` those that only the reference has.
    """

    inputs: Mapping[str, int]
    ignored: Mapping[str, int]
    wrong: tuple[WrongValue, ...]


class Replay(NamedTuple):
    example: Counterexample
    broken: list[int]
    """The claims that the row breaks, which may be none."""
    trace: Trace
    """The circuit's own."""


def replay(claims: Claims, row: int) -> Replay:
    bits = row_bits(row, len(claims.inputs))
    traces, readings = {}, {}
    for role, side in claims.sides.items():
        traces[role] = trace(side.circuit, side.inputs(bits))
        readings[role] = read_row(side.circuit, side.probes, traces[role])
    outcomes, own = claims.outcomes(readings, 1), traces["circuit"]
    broken = [number for number, outcome in enumerate(outcomes) if outcome.broken()]
    wrong = tuple(_as_shown(claims, claims.each[n], outcomes[n], own) for n in broken)
    given = [
        (name, claims.inputs[name][bit]) for name, bit in zip(claims.inputs, bits, strict=True)
    ]
    count = len(claims.circuit.inputs)
    return Replay(Counterexample(dict(given[:count]), dict(given[count:]), wrong), broken, own)


def refute_by_replay(claims: Claims, row: int, findings: Findings) -> None:
    for claim in replay(claims, row).broken:
        findings.refute(claim, row)


def _as_shown(claims: Claims, claim: Claim, outcome: Outcome, row: Trace) -> WrongValue:
    """An output is shown with the value that it has, and low and high in its own convention."""
    circuit, expected = claims.circuit, outcome.expected
    if claim.formula:
        return WrongValue(claim.target, 1, 0, claim.formula.shown_on(circuit, row))
    if claim.target not in circuit.output_signals:
        return WrongValue(claim.target, expected, outcome.actual)
    signal = circuit.output_signals[claim.target]
    is_number = claim.paired is not None and claim.paired.theirs.aspect == "value"
    if expected in (0, 1) and not is_number:
        expected = level(circuit.kinds[signal], expected)
    return WrongValue(claim.target, expected, row.values[signal])
