"""A sum of products with the fewest terms, and then the fewest literals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from gatesim.engine.boolean.bdd import TooLarge
from gatesim.minimization.cubes import Cube, set_bits
from gatesim.minimization.exact.chart import Chart
from gatesim.minimization.exact.primes import prime_implicants
from gatesim.minimization.functions import EXACT_INPUTS, BooleanFunction, Unmanageable
from gatesim.minimization.irredundant import irredundant_cover
from gatesim.model.clock import Clock, OutOfTime, share
from gatesim.model.progress import Progress

MOST_TERMS = 5_000
"""For a function too wide to minimise exactly."""

_MOST_MARKS = 3_000_000
"""A chart with more marks than this takes too much memory, and could not be solved."""


class CubeCover(NamedTuple):
    cubes: Sequence[Cube]
    minimal: bool
    """Whether it is proved that no cover is cheaper."""

    @property
    def cost(self) -> tuple[int, int]:
        return len(self.cubes), sum(cube.literal_count for cube in self.cubes)


def cheapest_covers(
    functions: Mapping[str, BooleanFunction], seconds: float, progress: Progress
) -> dict[str, CubeCover]:
    """A cover of each function. The time is shared out, and what is left goes to the hard ones."""
    # The wide ones come first, so that a refusal is quick.
    covers = {n: _wide_cover(n, f) for n, f in functions.items() if len(f.inputs) > EXACT_INPUTS}
    clock, given = Clock(seconds), dict.fromkeys(functions.keys() - covers, 0.0)
    waiting = [name for name in functions if name in given]
    for _ in range(2):
        for done, name in enumerate(waiting):
            allowed = clock.left() / (len(waiting) - done)
            if name not in covers or allowed > given[name]:
                given[name] = allowed
                stage = share(progress, done / len(waiting), (done + 1) / len(waiting))
                cover = _cheapest_cover(functions[name], Clock(allowed, stage))
                covers[name] = min(cover, covers.get(name, cover), key=lambda found: found.cost)
        waiting = [name for name in waiting if not covers[name].minimal]
    return covers


def _wide_cover(name: str, function: BooleanFunction) -> CubeCover:
    try:
        cubes = irredundant_cover(function.space, function.on, function.off, MOST_TERMS)
    except TooLarge:
        inputs = len(function.inputs)
        reason = f"it reads {inputs} inputs, and none of up to {MOST_TERMS:,} terms was found"
        raise Unmanageable(name, reason) from None
    return CubeCover(cubes, minimal=False)


def _cheapest_cover(function: BooleanFunction, clock: Clock) -> CubeCover:
    """Some cheapest cover is made of primes, so list them, and then choose among them."""
    inputs = len(function.inputs)
    with suppress(OutOfTime, TooLarge):
        primes = prime_implicants(function.space.every() ^ function.off, inputs, clock.tick)
        essential, uncovered = _essential(primes, inputs, function.on)
        chart = _chart(primes, inputs, uncovered, clock)
        chart.reduce(clock.tick)
        chosen, minimal = chart.greedy_cover(clock.tick), True
        if chart.cost(chosen) > chart.least_cost():
            from gatesim.minimization.exact.branching import improve

            chosen, minimal = improve(chart, chosen, clock)
        return CubeCover(
            [*essential, *(primes[prime] for prime in (*chart.taken, *chosen))], minimal
        )
    return CubeCover(
        irredundant_cover(function.space, function.on, function.off, 1 << inputs), False
    )


def _essential(primes: Sequence[Cube], inputs: int, on: int) -> tuple[list[Cube], int]:
    """The primes that alone cover some row of `on`, and the rows of it that they leave."""
    once = twice = 0
    for prime in primes:
        table = prime.table(inputs)
        once, twice = once | table, twice | (once & table)
    lone = on & ~twice
    essential = [prime for prime in primes if prime.table(inputs) & lone]
    for prime in essential:
        on &= ~prime.table(inputs)
    return essential, on


def _chart(primes: Sequence[Cube], inputs: int, uncovered: int, clock: Clock) -> Chart:
    rows, rows_of, marks = set(set_bits(uncovered)), {}, 0
    for number, prime in enumerate(primes if rows else ()):
        clock.tick()
        is_small = 1 << inputs - prime.literal_count < len(rows)
        held = rows.intersection(prime.rows(inputs)) if is_small else set(filter(prime.holds, rows))
        rows_of[number] = held
        if (marks := marks + len(held)) > _MOST_MARKS:
            raise TooLarge
    return Chart(rows_of, [prime.literal_count for prime in primes])
