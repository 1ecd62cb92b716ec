"""Proving claims about two-valued circuits, by whichever way is quickest.

The claims become a miter: one Boolean program with an output for each, high where it is broken.
A small miter is simulated on every row. A large one gets random rows, then algebra for its sums,
and then SAT sweeping and exhaustive simulation in turns.
"""

import time
from collections.abc import Iterable, Sequence

from gatesim.checking import simulation
from gatesim.checking.claims import Claims, Outcome
from gatesim.checking.findings import Findings, Search
from gatesim.checking.sampling import Samples, every_row, random_rows
from gatesim.engine.boolean.lowering import lower_into
from gatesim.engine.boolean.program import LOW, Logic, Program
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.runners.exhaustive import seconds_to_run
from gatesim.model.memory import collector_paused

_AT_ONCE_SECONDS = 0.05
_SAT_SHARE = 0.15
"""SAT may well be quicker, so it gets this share of a simulation's time before that starts."""
_EASY_SWEEP_SECONDS = 2e-4  # For each gate.


def search_miter(claims: Claims, findings: Findings, deadline: float) -> Search:
    program, outcomes = build_miter(claims)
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
    buses = ((c, o.actual - o.expected) for c, o in enumerate(outcomes) if o.actual.terms[1:])
    yield from _rewrite(buses, findings)
    sweeping = _sweep(program, samples, findings)
    if findings.pending:
        yield from _take_turns(program, outcomes, sweeping, findings, deadline)
    if findings.pending:
        yield from sweeping


def build_miter(claims: Claims) -> tuple[Program, list[Outcome]]:
    logic, readings = Logic(len(claims.inputs)), []
    with collector_paused():
        for circuit, places, signals in claims.sides:
            inputs = {name: logic.inputs[place] for name, place in places.items()}
            literals = lower_into(logic, circuit, inputs, signals)
            readings.append({signal: Sum.of_bits(logic, [literals[signal]]) for signal in signals})
        outcomes = claims.outcomes(readings, Sum(logic, constant=1))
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
