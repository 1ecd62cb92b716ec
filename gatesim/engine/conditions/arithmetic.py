"""Whole numbers of any size as signals of a Boolean program."""

from __future__ import annotations

from collections.abc import Iterable

from gatesim.engine.boolean.adders import add_columns
from gatesim.engine.boolean.program import HIGH, LOW, Logic
from gatesim.engine.boolean.threshold import at_least, positive_terms
from gatesim.engine.rows import first_high
from gatesim.model import limits


class Sum:
    """A number that depends on the row: a constant, plus the weights of the literals that are high.

    It has the operators of an integer, and a comparison gives a Sum that is 0 or 1. Adding only
    collects terms, so `a + b + c` becomes one adder tree, and `a > b` is lowered as a neuron is.
    """

    def __init__(
        self, logic: Logic, terms: Iterable[tuple[int, int]] = (), constant: int = 0
    ) -> None:
        self.logic, self.terms, self.constant = logic, tuple(terms), constant

    @classmethod
    def of_bits(cls, logic: Logic, bits: Iterable[int]) -> Sum:
        """The unsigned number with these bits, lowest first."""
        return cls(logic, ((1 << place, bit) for place, bit in enumerate(bits) if bit != LOW))

    def reaches(self, least: int) -> int:
        """The literal that is high where the number is `least` or more."""
        return at_least(self.logic, self.terms, least - self.constant)

    def positive_form(self) -> tuple[int, list[tuple[int, int]]]:
        """The same number as a constant and terms with positive weights, one for each variable."""
        terms, least = positive_terms(self.terms, -self.constant)
        return -least, terms

    def width(self) -> int:
        """So many bits that the number is 0 only if it is 0 modulo 2^width."""
        lowest, terms = self.positive_form()
        return max(abs(lowest), abs(lowest + sum(weight for weight, _ in terms))).bit_length()

    def __add__(self, other: Sum) -> Sum:
        return Sum(self.logic, self.terms + other.terms, self.constant + other.constant)

    def __neg__(self) -> Sum:
        return self * -1

    def __sub__(self, other: Sum) -> Sum:
        return self + -other

    def __mul__(self, other: Sum | int) -> Sum:
        if isinstance(other, Sum) and not other.terms:
            other = other.constant
        if isinstance(other, int):
            scaled = ((weight * other, literal) for weight, literal in self.terms)
            return Sum(self.logic, scaled, self.constant * other)
        if not self.terms:
            return other * self.constant
        left, right = self._few_terms(), other._few_terms()
        limits.check_size(len(self.logic.gates) + len(left) * len(right))
        return Sum(self.logic, ((v * w, self.logic.and_(a, b)) for v, a in left for w, b in right))

    def __mod__(self, power_of_two: Sum) -> Sum:
        return Sum.of_bits(self.logic, self._bits(power_of_two.constant.bit_length() - 1))

    def __ge__(self, other: Sum) -> Sum:
        return Sum.of_bits(self.logic, [(self - other).reaches(0)])

    def __gt__(self, other: Sum) -> Sum:
        return Sum.of_bits(self.logic, [(self - other).reaches(1)])

    def __ne__(self, other: Sum) -> Sum:  # type: ignore[override]
        width = (self - other).width()
        differences = map(self.logic.xor, self._bits(width), other._bits(width))
        return Sum.of_bits(self.logic, [self.logic.any_of(differences)])

    def __eq__(self, other: Sum) -> Sum:  # type: ignore[override]
        return Sum.of_bits(self.logic, [(self != other).reaches(1) ^ 1])

    def _bits(self, width: int) -> list[int]:
        """The number modulo 2^width, lowest bit first."""
        constant, terms = self.positive_form()
        columns: list[list[int]] = [[] for _ in range(width)]
        size = len(self.logic.gates)
        for weight, literal in (*terms, (constant, HIGH)):
            weight %= 1 << width
            size += 2 * weight.bit_count()
            limits.check_size(size)
            while weight:
                columns[first_high(weight)].append(literal)
                weight &= weight - 1
        return [*add_columns(self.logic, columns), *[LOW] * width][:width]

    def _few_terms(self) -> list[tuple[int, int]]:
        """The number as terms alone, about one for each binary digit."""
        lowest, terms = self.positive_form()
        width = sum(weight for weight, _ in terms).bit_length()
        if len(terms) > width:
            terms = list(Sum.of_bits(self.logic, Sum(self.logic, terms)._bits(width)).terms)
        return [*terms, (lowest, HIGH)] if lowest else terms
