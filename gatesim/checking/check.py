"""Proving that a circuit meets its `expect`, or equals a reference, on every row."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from gatesim.checking.claims import Claims, all_free_claims, expect_claims, reference_claims
from gatesim.checking.enumeration import search_rows
from gatesim.checking.findings import Findings
from gatesim.checking.miter import search_miter
from gatesim.checking.ports import match_ports
from gatesim.checking.replay import Counterexample, replay
from gatesim.data.sources import is_table
from gatesim.engine.boolean.lowering import first_non_boolean
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing
from gatesim.model.progress import Progress, unreported

Verdict = Literal["equal", "different", "undecided"]

_MOST_COUNTEREXAMPLES = 8
_MOST_REPLAYED_NEURONS = 200_000
_SECONDS_AFTER_A_DIFFERENCE = 2


@dataclass(frozen=True)
class CheckResult:
    """A verdict and its evidence. As a condition, it is true only for "equal"."""

    inputs: int
    """The proof covers 2^inputs rows."""
    proved: tuple[str, ...]
    wrong: tuple[str, ...]
    undecided: tuple[str, ...]
    missing: tuple[str, ...]
    """Outputs of the reference that the circuit lacks."""
    unchecked: tuple[str, ...]
    """Outputs of the circuit that nothing was claimed about."""
    counterexamples: tuple[Counterexample, ...]
    """Rows that between them show the wrong outputs, or as many as a few rows can."""

    @property
    def verdict(self) -> Verdict:
        if self.wrong or self.missing:
            return "different"
        return "undecided" if self.undecided else "equal"

    def __bool__(self) -> bool:
        return self.verdict == "equal"

    def __repr__(self) -> str:
        evidence = "".join(f", {name}={value!r}" for name, value in vars(self).items() if value)
        return f"CheckResult(verdict={self.verdict!r}{evidence})"


def check(
    circuit: CircuitLike,
    against: CircuitLike | None = None,
    *,
    inputs: str | int | Sequence[str | int] = (),
    by_position: bool = False,
    timeout: float | None = 60,
    progress: Progress = unreported,
) -> CheckResult:
    """Prove the circuit's `expect`; or, given a reference, that the circuit equals it.

    `against` is a circuit, a bundled name, or the path of a circuit, a netlist or a truth table,
    whose input columns `inputs` may give.
    After `timeout` seconds the verdict is "undecided"; None waits for as long as it takes.
    """
    if timeout is not None and not timeout > 0:
        raise CircuitError(f"the timeout must be more than 0 seconds, not {timeout}")
    deadline = time.monotonic() + (timeout or math.inf)
    circuit = as_circuit(circuit)
    if not isinstance(against, Circuit | None) and (inputs or is_table(against)):
        from gatesim.data.spec import load_spec

        against = load_spec(against, inputs=inputs, like=circuit, by_position=by_position)
    claims, missing = _claims(circuit, against, by_position)
    findings = _search(claims, deadline, progress)
    if not (findings.rows or missing):
        _refuse_if_all_free(claims, deadline)
    targets = claims.targets
    claimed = {member for target in targets for member in circuit.buses.get(target, [target])}
    settled = findings.pending | findings.rows.keys()
    return CheckResult(
        inputs=len(claims.inputs),
        proved=tuple(target for claim, target in enumerate(targets) if claim not in settled),
        wrong=tuple(targets[claim] for claim in sorted(findings.rows)),
        undecided=tuple(targets[claim] for claim in sorted(findings.pending)),
        missing=missing,
        unchecked=tuple(o for o, s in circuit.output_signals.items() if not {o, s} & claimed),
        counterexamples=_counterexamples(claims, findings),
    )


def _claims(
    circuit: Circuit, against: CircuitLike | None, by_position: bool
) -> tuple[Claims, tuple[str, ...]]:
    """What is to be proved, and the outputs of the reference that the circuit lacks."""
    _refuse_real_inputs(circuit, "circuit")
    if against is None:
        if not circuit.expect:
            raise CircuitError(
                "there is nothing to check: the circuit has no `expect`",
                fix="Add one, as in `expect: {y: a xor b}`, or give a reference with --against.",
            )
        return expect_claims(circuit), ()
    against = as_circuit(against)
    _refuse_real_inputs(against, "reference")
    if not against.outputs:
        raise CircuitError("there is nothing to check: the reference has no outputs")
    matching = match_ports(circuit, against, by_position)
    missing = tuple(name for name in against.outputs if name not in matching.outputs)
    return reference_claims(circuit, against, matching), missing


def _refuse_real_inputs(circuit: Circuit, role: str) -> None:
    if real := [name for name in circuit.inputs if circuit.kinds[name] == "real"]:
        raise CircuitError(
            f"a check covers every row, and the {role} has real inputs: {listing(real)}",
            fix="Declare them `bit` or `bipolar`, or try chosen rows with `gatesim run --data`.",
        )


def _search(claims: Claims, deadline: float, progress: Progress) -> Findings:
    findings, start = Findings(len(claims.targets)), time.monotonic()
    if any(first_non_boolean(circuit, signals) for circuit, _, signals in claims.sides):
        search = search_rows(claims, findings)
    else:
        search = search_miter(claims, findings, deadline)
    shown = 0
    for share in search:
        now = time.monotonic()
        if findings.rows:  # The verdict is in. More wrong outputs are worth only a short wait.
            deadline = min(deadline, now + _SECONDS_AFTER_A_DIFFERENCE)
        if now >= deadline:
            break
        if (thousandths := int(1000 * max(share, (now - start) / (deadline - start)))) > shown:
            progress(shown := thousandths, 1000)
    return findings


def _refuse_if_all_free(claims: Claims, deadline: float) -> None:
    """A reference that cares about no row would pass any circuit."""
    all_free = all_free_claims(claims)
    if all_free is None:
        return
    findings = _search(all_free, deadline, unreported)
    if not (findings.rows or findings.pending):
        raise CircuitError("there is nothing to check: the reference leaves every row free")


def _counterexamples(claims: Claims, findings: Findings) -> tuple[Counterexample, ...]:
    examples: list[Counterexample] = []
    shown: set[str] = set()
    neurons = sum(len(side.circuit.graph) for side in claims.sides)
    most = min(_MOST_COUNTEREXAMPLES, 1 + _MOST_REPLAYED_NEURONS // max(1, neurons))
    for row, claim in sorted((row, claim) for claim, row in findings.rows.items()):
        if claims.targets[claim] not in shown and len(examples) < most:
            examples.append(replay(claims, row))
            shown.update(value.output for value in examples[-1].wrong)
            if claims.targets[claim] not in shown:
                raise AssertionError(f"the plain evaluator finds nothing wrong on row {row:#x}")
    return tuple(examples)
