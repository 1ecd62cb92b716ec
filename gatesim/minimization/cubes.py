"""A cube: a product of literals, and the rows of a truth table on which it is high."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gatesim.engine.rows import first_high


class Cube(NamedTuple):
    """The rows whose numbers agree with `value` in the bits of `care`. Other bits of it are 0."""

    care: int
    value: int

    @property
    def literal_count(self) -> int:
        return self.care.bit_count()

    def holds(self, row: int) -> bool:
        return row & self.care == self.value

    def literals(self, inputs: int) -> list[tuple[int, bool]]:
        """The position of each input that it reads, and whether that must be high."""
        places = reversed(list(set_bits(self.care)))
        return [(inputs - 1 - place, bool(self.value >> place & 1)) for place in places]

    def table(self, inputs: int) -> int:
        """Its truth table, as an integer."""
        return _table_from_row_0((1 << inputs) - 1 - self.care) << self.value

    def rows(self, inputs: int) -> list[int]:
        rows = [self.value]
        for place in set_bits((1 << inputs) - 1 - self.care):
            rows += [row | 1 << place for row in rows]
        return rows


@lru_cache(maxsize=4096)
def _table_from_row_0(free: int) -> int:
    table = 1
    for place in set_bits(free):
        table |= table << (1 << place)
    return table


def set_bits(bits: int) -> Iterator[int]:
    """The places of the bits that are set, rising. For a truth table, these are its high rows."""
    while bits:
        yield first_high(bits)
        bits &= bits - 1
