"""Testing claims on one row with the plain evaluator, which has the last word on a difference."""

from collections.abc import Mapping
from dataclasses import dataclass

from gatesim.checking.claims import NUMERIC, Claims, Outcome, level, reading
from gatesim.engine.exact import trace
from gatesim.engine.rows import row_bits
from gatesim.model.numbers import Value


@dataclass(frozen=True)
class WrongValue:
    """An output or a bus that is not what it should be."""

    output: str
    expected: Value
    actual: Value


@dataclass(frozen=True)
class Counterexample:
    """A row, and everything that is wrong on it.

    `inputs` has the circuit's inputs, and `ignored` those that only the reference has.
    """

    inputs: Mapping[str, int]
    ignored: Mapping[str, int]
    wrong: tuple[WrongValue, ...]


def replay(claims: Claims, row: int) -> Counterexample:
    """What is wrong on a row, which may be nothing."""
    bits = row_bits(row, len(claims.inputs))
    values, readings = [], []
    for circuit, places, signals in claims.sides:
        kinds = circuit.kinds
        inputs = {name: level(kinds[name], bits[place]) for name, place in places.items()}
        values.append(trace(circuit, inputs).values)
        readings.append({name: reading(kinds[name], values[-1][name]) for name in signals})
    wrong = [
        _as_shown(claims, claim, outcome, values[0])
        for claim, outcome in enumerate(claims.outcomes(readings, 1))
        if outcome.broken()
    ]
    given = [
        (name, claims.inputs[name][bit]) for name, bit in zip(claims.inputs, bits, strict=True)
    ]
    own = len(claims.sides[0].places)
    return Counterexample(dict(given[:own]), dict(given[own:]), tuple(wrong))


def _as_shown(
    claims: Claims, claim: int, outcome: Outcome, values: Mapping[str, Value]
) -> WrongValue:
    """An output is shown with the value that it has, and low and high in its own convention."""
    circuit, target = claims.sides[0].circuit, claims.targets[claim]
    if target not in circuit.output_signals:
        return WrongValue(target, outcome.expected, outcome.actual)
    signal, expected = circuit.output_signals[target], outcome.expected
    numeric = any(side.circuit.kinds[side.signals[claim]] in NUMERIC for side in claims.sides[1:2])
    if expected in (0, 1) and not numeric:
        expected = level(circuit.kinds[signal], expected)
    return WrongValue(target, expected, values[signal])
