"""Settling what is left of a prime implicant chart, by branch and bound.

The bound is the linear program in which a fraction of a prime may be taken. It is nearly exact, so
the search is short: HiGHS's own integer search spends ten times as long on cuts.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from gatesim.minimization.exact.chart import Chart
from gatesim.model.clock import Clock, OutOfTime
from gatesim.solvers.linear_program import TOLERANCE, Floats, LinearProgram

_SLICE_SECONDS = 0.5
"""HiGHS runs this long at a time, so that the clock and Ctrl-C are seen."""


def improve(chart: Chart, cover: list[int], clock: Clock) -> tuple[list[int], bool]:
    """The cheapest cover that the time allows, starting from this one, and whether it is proved.

    The number of primes and then the literals are two searches. A bound on a count can be rounded
    up, so they end far sooner than one search with a weighted cost.
    """
    searches: list[Sequence[int]] = [[1] * len(chart.literals)]
    if len({chart.literals[prime] for prime in chart.rows_of}) > 1:
        searches.append(chart.literals)
    try:
        for costs in searches:
            for cheaper in _cheaper_covers(chart, costs, cover, clock):
                cover = cheaper
    except OutOfTime:
        return cover, False
    return cover, True


def _cheaper_covers(
    chart: Chart, prime_costs: Sequence[int], cover: Sequence[int], clock: Clock
) -> Iterator[list[int]]:
    """Ever cheaper covers with no more primes than this one. The last is the cheapest."""
    primes = np.array(list(chart.rows_of))
    costs = np.take(prime_costs, primes)
    sizes = np.array([len(rows) for rows in chart.rows_of.values()])
    variable = {prime: place for place, prime in enumerate(chart.rows_of)}
    program = LinearProgram(costs, 0, 1)
    program.require_sums([[variable[p] for p in choice] for choice in chart.primes_of.values()], 1)
    if costs.max() > 1:
        program.require(-np.ones((1, len(primes))), -len(cover))
    best = sum(prime_costs[prime] for prime in cover)
    # A branch is a bound on its cost, and the least and most that it may take of each prime.
    branches = [(0.0, np.zeros(len(primes)), np.ones(len(primes)))]
    while branches:
        bound, lower, upper = branches.pop()
        if not _may_beat(bound, best) or (taken := _solve(program, lower, upper, clock)) is None:
            continue
        bound, doubt = costs @ taken, np.minimum(taken, 1 - taken)
        if doubt.max() > TOLERANCE:
            # Deciding a large prime that is half taken moves the bound most.
            is_chosen = np.arange(len(primes)) == np.argmax(sizes * doubt)
            branches += [(bound, lower, upper - is_chosen), (bound, lower + is_chosen, upper)]
        elif _may_beat(bound, best):
            best = round(bound)
            yield primes[taken > 0.5].tolist()


def _may_beat(bound: float, best: int) -> bool:
    """Costs are whole. The allowance is far above HiGHS's rounding, and errs toward searching."""
    return bound < best - 1 + 0.01


def _solve(program: LinearProgram, lower: Floats, upper: Floats, clock: Clock) -> Floats | None:
    """How much of each prime the cheapest fractional cover takes, or None if there is none."""
    program.confine(lower, upper)
    while True:
        clock.tick()
        taken = program.solve(min(_SLICE_SECONDS, clock.left()))
        if taken is not None or program.is_infeasible():
            return taken
