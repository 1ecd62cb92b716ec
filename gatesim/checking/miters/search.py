"""Proving claims about two-valued circuits, by whichever way is quickest.

A small miter is simulated on every row. A large one gets random rows, then algebra for its sums,
and then SAT sweeping and exhaustive simulation in turns.
"""

import time
from collections.abc import Iterable, Sequence

from gatesim.checking.claims import Claims, Outcome, Settled
from gatesim.checking.findings import Findings, Limit, Renumbered, Search
from gatesim.checking.miters import simulation
from gatesim.checking.miters.building import build_miter
from gatesim.checking.miters.sampling import Samples, every_row, random_rows
from gatesim.engine.boolean.program import HIGH, LOW, Logic, Program
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.runners.exhaustive import seconds_to_run

_AT_ONCE_SECONDS = 0.05
_SAT_SHARE = 0.15
"""SAT may well be quicker, so it gets this share of a simulation's time before that starts."""
_EASY_SWEEP_SECONDS = 2e-4  # For each gate.
_MOST_PARITY_GATES = 20_000
"""Algebra settles a single bit only if it is little but XORs, and it is slow to find that out."""


def search_miter(claims: Claims, findings: Findings, limit: Limit, settled: Settled) -> Search:
    program, outcomes = build_miter(claims, Logic(len(claims.region.varying), limit.tick), settled)
    findings = Renumbered(findings, claims.region.nth_row)
    for claim, literal in enumerate(program.outputs):
        if literal == LOW:
            findings.prove(claim)
    if not findings.pending:
        return
    # Up to 2^13 samples, and fewer where a value for every gate would pass 128 MB.
    doublings = max(8, min(13, 30 - (program.inputs + len(program.gates)).bit_length()))
    if program.inputs <= doublings:
        simulation.try_samples(program, every_row(program.inputs), findings)
        findings.pending.clear()
        return
    if seconds_to_run(program) < _AT_ONCE_SECONDS:
        yield from simulation.try_every_row(program, sorted(findings.pending), findings)
        return
    samples = random_rows(program.inputs, doublings)
    simulation.try_samples(program, samples, findings)
    yield from _rewrite_buses(outcomes, findings)
    sweeping = _sweep(claims, program, samples, findings, limit)
    if findings.pending:
        yield from _take_turns(program, outcomes, sweeping, findings, limit.deadline)
    if findings.pending:
        yield from sweeping


def _take_turns(
    program: Program,
    outcomes: Sequence[Outcome],
    sweeping: Search,
    findings: Findings,
    deadline: float,
) -> Search:
    """Simulate the claims that read few inputs, unless sweeping settles them in a shorter turn."""
    supports = simulation.narrow_supports(program)
    if not findings.pending <= supports.keys():  # Simulation cannot do it all, so it goes last.
        seconds = _easy_seconds(program)
        yield from _turn(sweeping, seconds, deadline)
        if len(program.gates) <= _MOST_PARITY_GATES:
            bits = ((claim, outcomes[claim].broken()) for claim in sorted(findings.pending))
            yield from _turn(_rewrite(bits, findings), seconds, deadline)
    left = {claim: inputs for claim, inputs in supports.items() if claim in findings.pending}
    for seconds, claims in simulation.groups(program, left):
        if time.monotonic() + seconds > deadline:
            break
        if seconds > _AT_ONCE_SECONDS:
            yield from _turn(sweeping, _SAT_SHARE * seconds, deadline)
        yield from simulation.try_every_row(program, claims, findings)


def _easy_seconds(program: Program) -> float:
    """Time enough to sweep two circuits that have most of their signals in common."""
    return _AT_ONCE_SECONDS + _EASY_SWEEP_SECONDS * len(program.gates)


def _turn(search: Search, seconds: float, deadline: float) -> Search:
    """Run a search for so much processor time, and leave it ready to go on.

    It gets at most a quarter of the time that is left, so that the other methods get their turns.
    """
    end, latest = time.process_time() + seconds, (3 * time.monotonic() + deadline) / 4
    for share in search:
        yield share
        if time.process_time() > end or time.monotonic() > latest:
            return


def _rewrite_buses(outcomes: Sequence[Outcome], findings: Findings) -> Search:
    """Algebra sees every row, so of a claim that binds only some it can give no counterexample."""
    for claim, (actual, expected, binding) in enumerate(outcomes):
        if len(actual.terms) > 1 and claim in findings.pending:
            found = findings if binding.reaches(1) == HIGH else Findings(len(outcomes))
            yield from _rewrite([(claim, actual - expected)], found)
            if claim not in found.pending and claim not in found.rows:
                findings.prove(claim)


def _rewrite(zeros: Iterable[tuple[int, Sum]], findings: Findings) -> Search:
    """Try algebra on claims, each with a number that is 0 on just the rows where it holds."""
    for claim, zero in zeros:
        if claim in findings.pending:
            from gatesim.checking.miters.algebra import rewrite

            yield from rewrite(zero, claim, findings)
            yield 0


def _sweep(
    claims: Claims, program: Program, samples: Samples, findings: Findings, limit: Limit
) -> Search:
    """SAT sweeping, with a pause to look for the twins of any wide neurons.

    The solver is imported only if this search is ever started.
    """
    from gatesim.checking.miters.sweeping import sweep
    from gatesim.checking.miters.twins import miter_with_twins, neurons_and_netlist

    sweeping = sweep(program, samples, findings)
    sides = neurons_and_netlist(claims)
    if sides and not sides.is_mostly_wide:
        yield from _turn(sweeping, _easy_seconds(program), limit.deadline)
    if sides and findings.pending:
        matched = yield from miter_with_twins(claims, sides, samples, limit.tick)
        sweeping = sweep(matched, samples, findings) if matched else sweeping
    yield from sweeping
