"""Proving claims about two-valued circuits, by whichever way is quickest.

The claims become a miter: one Boolean program with an output for each, high where it is broken.
A small miter is simulated on every row. A large one gets random rows, then algebra for its sums,
and then SAT sweeping and exhaustive simulation in turns.
"""

import time
from collections.abc import Callable, Iterable, Sequence

from gatesim.checking import simulation
from gatesim.checking.claims import Claims, Outcome, Settled
from gatesim.checking.findings import Findings, Limit, Renumbered, Search
from gatesim.checking.sampling import Samples, every_row, random_rows
from gatesim.engine.boolean.program import HIGH, LOW, Logic, Program, inverted_if
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.conditions.probes import read_logic
from gatesim.engine.runners.exhaustive import seconds_to_run
from gatesim.model.memory import collector_paused

_AT_ONCE_SECONDS = 0.05
_SAT_SHARE = 0.15
"""SAT may well be quicker, so it gets this share of a simulation's time before that starts."""
_EASY_SWEEP_SECONDS = 2e-4  # For each gate.


def search_miter(claims: Claims, findings: Findings, limit: Limit, settled: Settled) -> Search:
    program, outcomes = build_miter(claims, settled, limit.tick)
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
    sweeping = _sweep(program, samples, findings)
    if findings.pending:
        yield from _take_turns(program, outcomes, sweeping, findings, limit.deadline)
    if findings.pending:
        yield from sweeping


def build_miter(
    claims: Claims, settled: Settled, tick: Callable[[], object]
) -> tuple[Program, list[Outcome]]:
    """Its inputs say which of the region's varying inputs differ from the centre."""
    region, readings = claims.region, {}
    logic = Logic(len(region.varying), tick)
    flips = dict(zip(region.varying, logic.inputs, strict=True))
    row = [inverted_if(flips.get(place, LOW), bit) for place, bit in enumerate(region.centre)]
    with collector_paused():
        for role, side in claims.sides.items():
            known = {name: row[place] for name, place in side.places.items()}
            known |= settled.get(role, {})
            readings[role] = read_logic(side.circuit, side.probes, logic, known, {})
        one = Sum(logic, constant=1)
        within = one * region.flips >= Sum(logic, [(1, flips[place]) for place in region.counted])
        outcomes = claims.outcomes(readings, one)
        if region.counted:
            outcomes = [each._replace(binding=each.binding * within) for each in outcomes]
        return logic.program([outcome.broken().reaches(1) for outcome in outcomes]), outcomes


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
        seconds = _AT_ONCE_SECONDS + _EASY_SWEEP_SECONDS * len(program.gates)
        yield from _turn(sweeping, seconds)
        bits = ((claim, outcomes[claim].broken()) for claim in sorted(findings.pending))
        yield from _turn(_rewrite(bits, findings), seconds)
    left = {claim: inputs for claim, inputs in supports.items() if claim in findings.pending}
    for seconds, claims in simulation.groups(program, left):
        if time.monotonic() + seconds > deadline:
            break
        if seconds > _AT_ONCE_SECONDS:
            yield from _turn(sweeping, _SAT_SHARE * seconds)
        yield from simulation.try_every_row(program, claims, findings)


def _turn(search: Search, seconds: float) -> Search:
    """Run a search for a while, and leave it ready to go on."""
    end = time.monotonic() + seconds
    for share in search:
        yield share
        if time.monotonic() > end:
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
            from gatesim.checking.algebra import rewrite

            yield from rewrite(zero, claim, findings)
            yield 0


def _sweep(program: Program, samples: Samples, findings: Findings) -> Search:
    """The solver is imported only if this search is ever started."""
    from gatesim.checking.sweeping import sweep

    yield from sweep(program, samples, findings)
