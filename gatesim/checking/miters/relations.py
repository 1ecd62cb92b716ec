"""The linear relations among a program's signals, such as a full adder's a + b + c = sum + 2 carry.

Each gate is a polynomial in the leaves of each of its cuts. Taking every product of leaves as one
more unknown makes these equations linear, and Gaussian elimination then cancels the products. So
adders are found however their gates are arranged, and every relation is exact.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any

from gatesim.checking.miters.polynomials import polynomial_of
from gatesim.engine.boolean.cuts import cuts_of
from gatesim.engine.boolean.program import HIGH, Program, is_inverted, literal_of, variable_of
from gatesim.model.numbers import Number, simplest

_Unknown = tuple[int, ...]
"""Minus a product's degree, then its variables. The least is eliminated first: so products go
before signals, early signals before late ones, and the constant last."""

_Equation = dict[_Unknown, int]
"""Multiples of unknowns that add up to 0 on every row."""


def _unknown(*variables: int) -> _Unknown:
    return -len(variables), *variables


class Relations:
    def __init__(self, program: Program, tick: Callable[[], object]) -> None:
        self._by_least: dict[_Unknown, _Equation] = {}
        for variable, cuts in enumerate(cuts_of(program), program.first_gate):
            tick()
            for leaves, table in cuts.items():
                equation = {_unknown(variable): -1}
                for coefficient, places in polynomial_of(table, len(leaves)):
                    equation[_unknown(*[leaves[place] for place in places])] = coefficient
                self._add(equation)

    def latest(self, terms: Iterable[tuple[int, int]]) -> Sequence[tuple[Number, int]]:
        """The same sum of weighted literals, in signals that are as late as they can be.

        If the program adds up these terms, the result has just the digits of its total.
        """
        left: dict[_Unknown, Number] = {}
        for weight, literal in terms:
            if is_inverted(literal):
                left[_unknown()] = left.get(_unknown(), 0) + weight
            if variable := variable_of(literal):
                signed = -weight if is_inverted(literal) else weight
                left[_unknown(variable)] = left.get(_unknown(variable), 0) + signed
        found = []
        while left:
            if equation := self._by_least.get(least := min(left)):
                _subtract(left, simplest(Fraction(left[least], equation[least])), equation)
            else:
                literal = HIGH if least == _unknown() else literal_of(least[-1])
                found.append((left.pop(least), literal))
        return found

    def _add(self, equation: _Equation) -> None:
        """File it under its least unknown, after cancelling those that already have an equation."""
        while equation:
            least = min(equation)
            if (known := self._by_least.get(least)) is None:
                divisor = math.gcd(*equation.values())
                self._by_least[least] = {x: multiple // divisor for x, multiple in equation.items()}
                return
            if equation[least] % known[least]:
                equation = {x: multiple * known[least] for x, multiple in equation.items()}
            _subtract(equation, equation[least] // known[least], known)


def _subtract(total: dict[_Unknown, Any], times: Number, equation: _Equation) -> None:
    for unknown, multiple in equation.items():
        if rest := total.get(unknown, 0) - times * multiple:
            total[unknown] = rest
        else:
            total.pop(unknown, None)
