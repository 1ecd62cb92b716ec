"""Whether flipping a few input bits can change a circuit's answer."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from gatesim.checking.claims import Claim, Claims, Outcome, Role
from gatesim.checking.enumeration import broken_on
from gatesim.checking.regions import Region
from gatesim.checking.replay import replay
from gatesim.checking.search import deadline_after, settle
from gatesim.engine.conditions.formulas import Quantity, Readings, total
from gatesim.engine.conditions.probes import Probe, compared, read_row, read_rows, winner
from gatesim.engine.exact import class_of
from gatesim.engine.numeric.columns import class_columns
from gatesim.engine.numeric.signals import Array
from gatesim.engine.predict import checked_rows
from gatesim.engine.rows import row_bits
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.model.assignments import all_inputs
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, listing
from gatesim.model.numbers import Number
from gatesim.model.progress import Progress, unreported

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Verdict = Literal["robust", "changes", "undecided"]


@dataclass(frozen=True)
class RowVerdict:
    """The verdict on one row. As a condition, it is true only for "robust"."""

    verdict: Verdict
    class_name: str | None
    """None if the circuit has no class. The classes of several classifiers have spaces between."""
    flips: tuple[str, ...] = ()
    """Inputs that change the answer when all are flipped. None of them can be left out."""
    new_class: str | None = None
    changed: tuple[str, ...] = ()
    """Where there is no class, the outputs that those flips change."""

    def __bool__(self) -> bool:
        return self.verdict == "robust"


@dataclass(frozen=True)
class Robustness(Sequence[RowVerdict]):
    """A verdict for each row. As a condition, it is true only if every row is robust."""

    rows: tuple[RowVerdict, ...]

    @property
    def verdicts(self) -> tuple[Verdict, ...]:
        return tuple(row.verdict for row in self.rows)

    @property
    def verdict(self) -> Verdict:
        """ "changes" if any row does; otherwise "undecided" if any row is; otherwise "robust"."""
        worst_first: tuple[Verdict, ...] = ("changes", "undecided")
        return next((verdict for verdict in worst_first if verdict in self.verdicts), "robust")

    def __getitem__(self, index):  # type: ignore[no-untyped-def]
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    def __bool__(self) -> bool:
        return self.verdict == "robust"


def robust(
    circuit: CircuitLike,
    rows: Mapping[str, object] | ArrayLike,
    flips: int = 1,
    *,
    timeout: float | None = 10,
    progress: Progress = unreported,
) -> Robustness:
    """For each row, prove that flipping up to `flips` inputs keeps the answer, or show how not.

    The answer is the class or, where there is none, the outputs. `rows` is rows × inputs, as for
    `predict`, or one row as a mapping, as for `evaluate`. `timeout` is for each row.
    """
    circuit = as_circuit(circuit)
    _check_question(circuit, flips)
    if isinstance(rows, Mapping):
        highs = np.array([[value > 0 for value in all_inputs(circuit, rows).values()]])
    else:
        highs = checked_rows(circuit, rows) > 0
    if not len(highs):
        raise CircuitError("there are no rows to ask about")
    verdicts = []
    for verdict in _verdicts(circuit, highs, flips, timeout):
        verdicts.append(verdict)
        progress(len(verdicts), len(highs))
    return Robustness(tuple(verdicts))


def refuse_real_inputs(circuit: Circuit) -> None:
    if real := [name for name in circuit.inputs if not circuit.levels(name)]:
        raise CircuitError(
            f"only a bit can be flipped, and {circuit.name} has real inputs: {listing(real)}",
            fix="Declare them `bit` or `bipolar`. For an ONNX file, give --input-kind.",
        )


def _check_question(circuit: Circuit, flips: int) -> None:
    """Refuse what cannot be asked, and note what was probably not meant."""
    if isinstance(flips, bool) or not isinstance(flips, int | np.integer) or flips < 0:
        raise CircuitError(f"the number of flips must be a whole number from 0 up, not {flips!r}")
    refuse_real_inputs(circuit)
    if not circuit.outputs:
        raise CircuitError(f"{circuit.name} has no outputs, so it gives no answer")
    scores = [probe for probe in _output_probes(circuit) if probe.aspect == "value"]
    if len(scores) > 1 and not circuit.classifiers:
        message = (
            f"{circuit.name} has no class, so any change in the value of an output counts."
            " To ask only which output is largest, give --argmax."
        )
        warnings.warn(Note(message), stacklevel=3)


def _verdicts(
    circuit: Circuit, highs: Array, flips: int, timeout: float | None
) -> Iterator[RowVerdict]:
    """`highs` is rows × inputs of where each input is high."""
    bits, inputs = highs.astype(np.int8), len(circuit.inputs)
    # Rows that read the same probes share their claims' sides, and with them their matrices.
    reading = cache(lambda probes: Claims.about(circuit).adding([], probes))
    for centre, (class_name, answer) in zip(bits.tolist(), _answers(circuit, bits), strict=True):
        region = Region(centre, (), range(inputs) if flips else (), min(int(flips), inputs))
        claims = replace(reading(tuple(answer)), each=[_unchanged(answer)], region=region)
        findings = settle(claims, deadline_after(timeout))
        if findings.rows:
            yield _change(claims, findings.rows[0], class_name)
        else:
            yield RowVerdict("undecided" if findings.pending else "robust", class_name)


def _output_probes(circuit: Circuit) -> list[Probe]:
    return [compared(circuit, signal) for signal in circuit.output_signals.values()]


def _answers(circuit: Circuit, bits: Array) -> Iterator[tuple[str | None, dict[Probe, Number]]]:
    """For each row: its class, and the readings that must stay as they are."""
    inputs = Claims.about(circuit).sides["circuit"].inputs(list(np.ascontiguousarray(bits.T)))
    if not circuit.classifiers:
        readings = read_rows(circuit, _output_probes(circuit), inputs, len(bits))
        for row in range(len(bits)):
            yield None, {probe: ratios.number(row) for probe, ratios in readings.items()}
        return
    for names in zip(*class_columns(circuit, inputs, len(bits)), strict=True):
        answer: dict[Probe, Number] = {}
        for (_, signals, classes), name in zip(circuit.classifiers, names, strict=True):
            if len(signals) == len(classes):
                answer[winner(circuit, signals[classes.index(name)])] = 1
            else:  # One neuron, whose low and high are the classes.
                answer[Probe(signals[0])] = classes.index(name)
        yield " ".join(names), answer


def _unchanged(answer: Mapping[Probe, Number]) -> Claim:
    def outcome(readings: Mapping[Role, Readings], one: Quantity) -> Outcome:
        own = readings["circuit"]
        changes = [one * (own[probe] != one * value) for probe, value in answer.items()]
        return Outcome(one * (total(changes) >= one), one * 0, one)

    return Claim("answer", outcome)


def _change(claims: Claims, row: int, class_name: str | None) -> RowVerdict:
    """Take back any flips that are not needed, and have the plain evaluator confirm the rest."""
    circuit, region = claims.circuit, claims.region
    bits = row_bits(row, len(region.centre))
    flips = [place for place, bit in enumerate(bits) if bit != region.centre[place]]
    while len(flips) > 1:
        fewer = [flips[:count] for count in range(1, len(flips) - 1)]
        fewer += [[place for place in flips if place != dropped] for dropped in flips]
        (still,) = broken_on(claims, [region.row(places) for places in fewer])
        if not still.any():
            break
        flips = fewer[still.argmax()]
    _, broken, trace = replay(claims, region.row(flips))
    if not broken:
        raise AssertionError(f"the plain evaluator finds no change on row {region.row(flips):#x}")
    names = tuple(circuit.inputs[place] for place in flips)
    if circuit.classifiers:
        new_class = " ".join(class_of(circuit, each, trace) for each in circuit.classifiers)
        return RowVerdict("changes", class_name, names, new_class)
    before = replay(claims, region.row([])).trace
    probes = _output_probes(circuit)
    old, new = (read_row(circuit, probes, row) for row in (before, trace))
    changed = (name for name, p in zip(circuit.outputs, probes, strict=True) if old[p] != new[p])
    return RowVerdict("changes", None, names, None, tuple(changed))
