"""Sets of rows in two forms that work alike: truth tables, and decision diagrams for wide ones."""

from collections.abc import Sequence
from typing import Any

from gatesim.engine.boolean.bdd import BddSpace
from gatesim.engine.rows import counting_patterns

Rows = Any
"""An integer or a diagram. Both have `&`, `|`, `^` and `bit_count`, and are false when empty."""


class TableSpace:
    """Rows as the bits of an integer. At `depth`, that many leading inputs have been decided."""

    def __init__(self, inputs: int) -> None:
        self.variables: Sequence[Rows] = counting_patterns(inputs)
        self._rows = 1 << inputs

    def every(self, depth: int = 0) -> Rows:
        return (1 << (self._rows >> depth)) - 1

    def split(self, rows: Rows, depth: int) -> tuple[Rows, Rows]:
        """What remains when the input at this depth is low, and when it is high."""
        return rows & self.every(depth + 1), rows >> (self._rows >> depth + 1)

    def start_job(self) -> None:
        """Work on tables has no limit."""

    def join(self, low: Rows, high: Rows, depth: int) -> Rows:
        return low | high << (self._rows >> depth + 1)


Space = TableSpace | BddSpace
