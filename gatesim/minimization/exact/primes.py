"""All the prime implicants of a truth table."""

from collections.abc import Callable

from gatesim.engine.boolean.bdd import TooLarge
from gatesim.minimization.cubes import Cube

_MOST_PRIMES = 200_000
"""A random function of 16 inputs has a third as many; some symmetric ones have millions."""


def prime_implicants(table: int, inputs: int, tick: Callable[[], None]) -> list[Cube]:
    """The largest cubes that lie within the table's high rows. `tick` may raise, to give up.

    A prime that does not read the first input is a prime of the AND of the table's two halves.
    Every other prime of a half is a prime of the whole, once the first input is added to it
    (Coudert, "Two-level logic minimization: an overview", 1994).
    """
    # A cube is one integer here, with `care` above `value`, which makes the sets quick.
    known: dict[tuple[int, int], set[int]] = {}

    def primes(table: int, inputs_left: int) -> set[int]:
        if not table:
            return set()
        if table.bit_count() == 1 << inputs_left:
            return {0}
        if (table, inputs_left) not in known:
            tick()
            half = 1 << inputs_left - 1  # The rows in a half, and the first input's bit in a row.
            low, high = table & (1 << half) - 1, table >> half
            both = primes(low & high, inputs_left - 1)
            known[table, inputs_left] = both.union(
                map((half << inputs).__or__, primes(low, inputs_left - 1) - both),
                map((half << inputs | half).__or__, primes(high, inputs_left - 1) - both),
            )
            if len(known[table, inputs_left]) > _MOST_PRIMES:
                raise TooLarge
        return known[table, inputs_left]

    return [Cube(*divmod(prime, 1 << inputs)) for prime in sorted(primes(table, inputs))]
