"""Exact numbers of any size as signals of a Boolean program."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction

from gatesim.engine.boolean.adders import add_terms
from gatesim.engine.boolean.program import HIGH, LOW, Logic, inverse
from gatesim.engine.boolean.threshold import at_least, positive_terms
from gatesim.model import limits
from gatesim.model.errors import CircuitError
from gatesim.model.numbers import Number, as_integers, simplest


class Sum:
    """A number that depends on the row: a constant, plus the weights of the literals that are high.

    It has the operators of a number, and a comparison gives a Sum that is 0 or 1. Adding only
    collects terms, so `a + b + c` becomes one adder tree, and `a > b` is lowered as a neuron is.
    """

    def __init__(
        self, logic: Logic, terms: Iterable[tuple[Number, int]] = (), constant: Number = 0
    ) -> None:
        self.logic, self.terms, self.constant = logic, tuple(terms), constant

    @classmethod
    def of_bits(cls, logic: Logic, bits: Iterable[int]) -> Sum:
        """The unsigned number with these bits, lowest first."""
        return cls(logic, ((1 << place, bit) for place, bit in enumerate(bits) if bit != LOW))

    def reaches(self, least: int) -> int:
        """The literal that is high where the number is `least` or more."""
        constant, terms = self._scaled()
        return at_least(self.logic, terms, least * self._denominator - constant)

    def whole(self) -> Sum:
        """The least multiple of the number that has no fractions. It has the same sign."""
        constant, terms = self._scaled()
        return Sum(self.logic, terms, constant)

    def positive_form(self) -> tuple[int, list[tuple[int, int]]]:
        """`whole()` as a constant, and terms with positive weights, one for each variable."""
        constant, terms = self._scaled()
        terms, least = positive_terms(terms, -constant)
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

    def __mul__(self, other: Sum | Number) -> Sum:
        if isinstance(other, Sum) and not other.terms:
            other = other.constant
        if not isinstance(other, Sum):
            scaled = ((weight * other, literal) for weight, literal in self.terms)
            return Sum(self.logic, scaled, self.constant * other)
        if not self.terms:
            return other * self.constant
        left, right = self._few_terms(), other._few_terms()
        limits.check_size(len(self.logic.gates) + len(left) * len(right))
        return Sum(self.logic, ((v * w, self.logic.and_(a, b)) for v, a in left for w, b in right))

    def __mod__(self, power_of_two: Sum) -> Sum:
        if self._denominator != 1:
            raise CircuitError("`%` takes whole numbers, and this formula gives it fractions")
        return Sum.of_bits(self.logic, self._bits(int(power_of_two.constant).bit_length() - 1))

    def __ge__(self, other: Sum) -> Sum:
        return Sum.of_bits(self.logic, [(self - other).reaches(0)])

    def __gt__(self, other: Sum) -> Sum:
        return Sum.of_bits(self.logic, [inverse((other - self).reaches(0))])

    def __ne__(self, other: Sum) -> Sum:  # type: ignore[override]
        scale = math.lcm(self._denominator, other._denominator)
        left, right, width = self * scale, other * scale, ((self - other) * scale).width()
        differences = map(self.logic.xor, left._bits(width), right._bits(width))
        return Sum.of_bits(self.logic, [self.logic.any_of(differences)])

    def __eq__(self, other: Sum) -> Sum:  # type: ignore[override]
        return Sum.of_bits(self.logic, [inverse((self != other).reaches(1))])

    @property
    def _denominator(self) -> int:
        return math.lcm(self.constant.denominator, *(w.denominator for w, _ in self.terms))

    def _scaled(self) -> tuple[int, list[tuple[int, int]]]:
        """The constant and the terms, times the denominator."""
        (constant, *weights), _ = as_integers([self.constant, *(w for w, _ in self.terms)])
        return constant, [(w, literal) for w, (_, literal) in zip(weights, self.terms, strict=True)]

    def _bits(self, width: int) -> list[int]:
        """The number modulo 2^width, lowest bit first."""
        constant, terms = self.positive_form()
        terms = [(weight % (1 << width), literal) for weight, literal in (*terms, (constant, HIGH))]
        limits.check_size(len(self.logic.gates) + 2 * sum(w.bit_count() for w, _ in terms))
        return [*add_terms(self.logic, terms), *[LOW] * width][:width]

    def _few_terms(self) -> list[tuple[Number, int]]:
        """The number as terms alone, about one for each binary digit."""
        lowest, terms = self.positive_form()
        width = sum(weight for weight, _ in terms).bit_length()
        few = Sum(self.logic, terms)
        if len(terms) > width:
            few = Sum.of_bits(self.logic, few._bits(width))
        unit = simplest(Fraction(1, self._denominator))
        return [(w * unit, literal) for w, literal in (*few.terms, (lowest, HIGH)) if w]
