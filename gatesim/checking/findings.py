"""The state of a search for rows that break claims."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

Search = Iterator[float]
"""A search under way. Several times a second it yields the share done, or 0 if that is unknown,
so that its caller can show progress, do something else, or give up."""


class Limit(NamedTuple):
    """When a search must end. Work that cannot yield calls `tick`, which raises once it is time."""

    deadline: float
    tick: Callable[[], None]


class Findings:
    """Claims are numbered from 0. One that is neither pending nor in `rows` is proved."""

    def __init__(self, claims: int) -> None:
        self.pending = set(range(claims))
        self.rows: dict[int, int] = {}
        """Each broken claim, and a row that breaks it."""

    def prove(self, claim: int) -> None:
        self.pending.discard(claim)

    def refute(self, claim: int, row: int) -> None:
        if claim in self.pending:
            self.pending.remove(claim)
            self.rows[claim] = row


class Renumbered(Findings):
    """The same findings, for a search that numbers rows in its own way."""

    def __init__(self, findings: Findings, true_row: Callable[[int], int]) -> None:
        self.pending, self.rows, self._true_row = findings.pending, findings.rows, true_row

    def refute(self, claim: int, row: int) -> None:
        super().refute(claim, self._true_row(row))
