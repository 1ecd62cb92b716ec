"""Proving that a circuit meets its `expect`, or equals a reference, on every row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from gatesim.checking.claims import (
    Claims,
    assuming,
    expect_claims,
    proving,
    reference_claims,
    vacuity_claims,
)
from gatesim.checking.enumeration import MOST_INPUTS, SAMPLES
from gatesim.checking.findings import Findings
from gatesim.checking.ports import match_ports
from gatesim.checking.references import formula_reference, is_formula
from gatesim.checking.replay import Counterexample, replay
from gatesim.checking.search import deadline_after, is_boolean, settle
from gatesim.data.spec import SpecLike, load_spec
from gatesim.engine.conditions.formulas import Condition, parse_condition
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing
from gatesim.model.progress import Progress, unreported

Verdict = Literal["equal", "different", "undecided"]

_MOST_COUNTEREXAMPLES = 8
_MOST_REPLAYED_EDGES = 200_000


@dataclass(frozen=True)
class CheckResult:
    """A verdict and its evidence. As a condition, it is true only for "equal"."""

    inputs: int
    """The proof covers 2^inputs rows, or those of them that meet the assumptions."""
    proved: tuple[str, ...]
    """Outputs, buses and formulas, as are the next two."""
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
    against: SpecLike | None = None,
    *,
    prove: str | Sequence[str] = (),
    assume: str | Sequence[str] = (),
    inputs: str | int | Sequence[str | int] = (),
    target: str | int | Sequence[str | int] = (),
    by_position: bool = False,
    timeout: float | None = 60,
    progress: Progress = unreported,
) -> CheckResult:
    """Prove that the circuit equals `against` and meets `prove`; with neither, its own `expect`.

    `against` is a circuit, a bundled name, a formula, or the path of a circuit, a netlist or a
    truth table, whose columns `inputs` and `target` may choose. Only rows that meet every formula
    of `assume` count. After `timeout` seconds the verdict is "undecided"; None sets no limit.
    """
    deadline, circuit = deadline_after(timeout), as_circuit(circuit)
    _refuse_real_inputs(circuit, "circuit")
    formulas = _conditions(circuit, prove, "--prove")
    claims, missing = Claims.about(circuit), tuple[str, ...]()
    if against is not None:
        reference = _reference(circuit, against, inputs, target, by_position)
        matching = match_ports(circuit, reference, by_position)
        claims = reference_claims(circuit, reference, matching)
        missing = tuple(name for name in reference.outputs if name not in matching.outputs)
    elif not formulas:
        claims = _own_claims(circuit)
    claims = assuming(proving(claims, formulas), _conditions(circuit, assume, "--assume"))
    findings = settle(claims, deadline, progress)
    if not (findings.rows or missing):
        _refuse_if_too_wide(claims, findings)
        if not (findings.pending or _some_row_counts(claims, deadline)):
            findings = Findings(len(claims.each))
    targets = [claim.target for claim in claims.each]
    claimed = {member for target in targets for member in circuit.buses.get(target, [target])}
    unchecked = (o for o, s in circuit.output_signals.items() if not {o, s} & claimed)
    unproved = findings.pending | findings.rows.keys()
    return CheckResult(
        inputs=len(claims.inputs),
        proved=tuple(target for claim, target in enumerate(targets) if claim not in unproved),
        wrong=tuple(targets[claim] for claim in sorted(findings.rows)),
        undecided=tuple(targets[claim] for claim in sorted(findings.pending)),
        missing=missing,
        unchecked=() if formulas and against is None else tuple(unchecked),
        counterexamples=_counterexamples(claims, findings),
    )


def _conditions(circuit: Circuit, texts: str | Sequence[str], option: str) -> list[Condition]:
    different = dict.fromkeys([texts] if isinstance(texts, str) else texts)
    return [parse_condition(circuit, text, option) for text in different]


def _own_claims(circuit: Circuit) -> Claims:
    if not circuit.expect:
        raise CircuitError(
            "there is nothing to check: the circuit has no `expect`",
            fix="Add one, as in `expect: {y: a xor b}`, or give --against or --prove.",
        )
    return expect_claims(circuit)


def _reference(
    circuit: Circuit,
    against: SpecLike,
    inputs: str | int | Sequence[str | int],
    target: str | int | Sequence[str | int],
    by_position: bool,
) -> Circuit:
    if is_formula(against):
        against = formula_reference(str(against), circuit, by_position)
    reference = load_spec(
        against, inputs=inputs, targets=target, like=circuit, by_position=by_position
    )
    _refuse_real_inputs(reference, "reference")
    if not reference.outputs:
        raise CircuitError("there is nothing to check: the reference has no outputs")
    return reference


def _refuse_real_inputs(circuit: Circuit, role: str) -> None:
    if real := [name for name in circuit.inputs if circuit.kinds[name] == "real"]:
        raise CircuitError(
            f"a check covers every row, and the {role} has real inputs: {listing(real)}",
            fix="Declare them `bit` or `bipolar` (for an ONNX file, with --input-kind), "
            "or try chosen rows with `gatesim run --data`.",
        )


def _refuse_if_too_wide(claims: Claims, findings: Findings) -> None:
    if findings.pending and claims.region.size > 2**MOST_INPUTS and not is_boolean(claims):
        raise CircuitError(
            f"a proof is limited to {MOST_INPUTS} inputs unless every neuron is step or sign, "
            f"and this needs {len(claims.region.varying)}",
            fix=f"No difference was found on {SAMPLES:,} random rows. Narrow them with --assume.",
        )


def _some_row_counts(claims: Claims, deadline: float) -> bool:
    """Claims about no row at all would pass any circuit. False if there is no time to tell."""
    if (vacuity := vacuity_claims(claims)) is None:
        return True
    findings = settle(vacuity, deadline)
    if findings.rows or findings.pending:
        return bool(findings.rows)
    if "dont_care" not in vacuity.sides:
        reason = "no row meets the assumptions"
    else:
        assumed = claims.assumptions or not claims.region.is_everything
        reason = f"the reference leaves every {'assumed row' if assumed else 'row'} free"
    raise CircuitError(f"there is nothing to check: {reason}")


def _counterexamples(claims: Claims, findings: Findings) -> tuple[Counterexample, ...]:
    examples: list[Counterexample] = []
    shown: set[int] = set()
    graphs = [side.circuit.graph for side in claims.sides.values()] if findings.rows else []
    work = sum(graph.number_of_edges() for graph in graphs)
    most = min(_MOST_COUNTEREXAMPLES, 1 + _MOST_REPLAYED_EDGES // max(1, work))
    for row, claim in sorted((row, claim) for claim, row in findings.rows.items()):
        if claim not in shown and len(examples) < most:
            example, broken, _ = replay(claims, row)
            if claim not in broken:
                raise AssertionError(f"the plain evaluator finds nothing wrong on row {row:#x}")
            examples.append(example)
            shown.update(broken)
    return tuple(examples)
