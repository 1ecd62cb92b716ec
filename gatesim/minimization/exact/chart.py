"""The prime implicant chart of Quine and McCluskey, and choosing the cheapest cover from it."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence


class Chart:
    """Rows that are still to be covered, and the primes, by number, that can cover them.

    One cover is cheaper than another if it has fewer primes, or as many with fewer literals.
    """

    def __init__(self, rows_of: Mapping[int, Iterable[int]], literals: Sequence[int]) -> None:
        self.literals = literals
        self.rows_of = {prime: set(rows) for prime, rows in rows_of.items()}
        self.primes_of: dict[int, set[int]] = {}
        for prime, rows in self.rows_of.items():
            for row in rows:
                self.primes_of.setdefault(row, set()).add(prime)
        self.taken: list[int] = []
        self._shrunk_rows, self._shrunk_primes = set(self.primes_of), set(self.rows_of)

    def reduce(self, tick: Callable[[], None]) -> None:
        """Take the essential primes, and drop what is dominated. Some cheapest cover remains."""
        while self._shrunk_rows or self._shrunk_primes:
            while self._shrunk_rows:
                tick()
                if (row := self._shrunk_rows.pop()) in self.primes_of:
                    self._examine_row(row)
            while self._shrunk_primes:
                tick()
                if (prime := self._shrunk_primes.pop()) in self.rows_of:
                    self._examine_prime(prime)

    def greedy_cover(self, tick: Callable[[], None]) -> list[int]:
        """A good cover of the rows. It takes first the primes whose rows have few other choices."""
        chart = Chart(self.rows_of, self.literals)
        queue = sorted(map(chart._rank, chart.rows_of))
        while chart.primes_of:
            *_, prime = queued = heapq.heappop(queue)
            if prime in chart.rows_of and (rank := chart._rank(prime)) > queued:
                heapq.heappush(queue, rank)
            elif prime in chart.rows_of:
                chart._take(prime)
                chart.reduce(tick)
        return self._without_spares(chart.taken)

    def cost(self, cover: Sequence[int]) -> tuple[int, int]:
        return len(cover), sum(self.literals[prime] for prime in cover)

    def least_cost(self) -> tuple[int, int]:
        """No cover is cheaper than this, since rows that share no prime need one each."""
        used: set[int] = set()
        needed = []
        for primes in sorted(self.primes_of.values(), key=len):
            if used.isdisjoint(primes):
                used |= primes
                needed.append(min(primes, key=self.literals.__getitem__))
        return self.cost(needed)

    def _examine_row(self, row: int) -> None:
        """A row with one prime needs it. A row that has all of this row's primes comes free."""
        primes = self.primes_of[row]
        if len(primes) == 1:
            self._take(*primes)
        else:
            for other in _common(self.rows_of, primes) - {row}:
                self._drop_row(other)

    def _examine_prime(self, prime: int) -> None:
        """A prime is not needed if another, with no more literals, has all of its rows."""
        rows = self.rows_of[prime]
        rivals = _common(self.primes_of, rows) - {prime} if rows else ()
        if not rows or any(self.literals[rival] <= self.literals[prime] for rival in rivals):
            for row in self.rows_of.pop(prime):
                self.primes_of[row].remove(prime)
                self._shrunk_rows.add(row)

    def _take(self, prime: int) -> None:
        self.taken.append(prime)
        for row in list(self.rows_of[prime]):
            self._drop_row(row)

    def _drop_row(self, row: int) -> None:
        for prime in self.primes_of.pop(row):
            self.rows_of[prime].remove(row)
            self._shrunk_primes.add(prime)

    def _rank(self, prime: int) -> tuple[int, int, int]:
        """Best first. A row with k primes is worth 1/k, in whole numbers so that ties are exact."""
        worth = sum([2**20 // len(self.primes_of[row]) for row in self.rows_of[prime]])
        return -worth, self.literals[prime], prime

    def _without_spares(self, cover: Sequence[int]) -> list[int]:
        times_covered = Counter(row for prime in cover for row in self.rows_of[prime])
        kept = []
        for prime in sorted(cover, key=self.literals.__getitem__, reverse=True):
            if all(times_covered[row] > 1 for row in self.rows_of[prime]):
                times_covered.subtract(self.rows_of[prime])
            else:
                kept.append(prime)
        return kept


def _common(sets: Mapping[int, set[int]], keys: Iterable[int]) -> set[int]:
    """What is in the set of every key."""
    return set.intersection(*map(sets.__getitem__, keys))
