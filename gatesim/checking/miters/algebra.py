"""Proving that a sum of signals is zero, by rewriting it as a polynomial in the inputs.

SAT cannot show that two multipliers or adder trees of different shapes agree. In algebra it is
easy: a full adder's `sum + 2 carry` is just `a + b + c`. Each gate, last first, is replaced by its
polynomial (Ciesielski et al., "Verification of gate-level arithmetic circuits by function
extraction", 2015). For a single bit the coefficients are modulo 2, where an XOR is a plain sum, so
parity trees are easy too. Other kinds of logic make the polynomial explode, and are soon given up.
"""

from collections import defaultdict
from collections.abc import Sequence

from gatesim.checking.findings import Findings, Search
from gatesim.checking.miters.polynomials import polynomial_of
from gatesim.engine.boolean.cuts import LEAF_TABLES
from gatesim.engine.boolean.program import is_inverted, operate, variable_of
from gatesim.engine.boolean.recovery import recover
from gatesim.engine.conditions.arithmetic import Sum

Monomial = frozenset[int]
"""A product of variables. Each is 0 or 1, so no power is above the first."""

_STEPS_PER_GATE = 40
_SPARE_STEPS = 5000
"""Adders take fewer steps than these. A polynomial that takes more is exploding."""
_MOST_READERS = 500


class _Polynomial:
    """Coefficients modulo 2^width, filed under the latest variable of their monomial."""

    def __init__(self, width: int) -> None:
        self._mask = (1 << width) - 1
        self.by_latest: defaultdict[int, dict[Monomial, int]] = defaultdict(dict)

    def add(self, coefficient: int, monomial: Monomial) -> None:
        terms = self.by_latest[max(monomial, default=0)]
        if total := (terms.pop(monomial, 0) + coefficient) & self._mask:
            terms[monomial] = total


def rewrite(difference: Sum, claim: int, findings: Findings) -> Search:
    """Settle the claim that `difference` is 0 on every row, if that takes few steps."""
    constant, terms = difference.positive_form()
    program = recover(difference.logic.program([literal for _, literal in terms]))
    polynomial = _Polynomial(difference.width())
    polynomial.add(constant, Monomial())
    for (weight, _), literal in zip(terms, program.outputs, strict=True):
        polynomial.add(weight * is_inverted(literal), Monomial())
        if variable := variable_of(literal):
            polynomial.add(-weight if is_inverted(literal) else weight, Monomial([variable]))
    steps = _SPARE_STEPS + _STEPS_PER_GATE * len(program.gates)
    for variable, (operation, *operands) in reversed(
        [*enumerate(program.gates, program.first_gate)]
    ):
        products = _gate_polynomial(operation, operands)
        readers = polynomial.by_latest.pop(variable, {})
        steps -= sum(len(products) + len(monomial) for monomial in readers)
        if steps < 0 or len(readers) > _MOST_READERS:
            return
        for monomial, coefficient in readers.items():
            others = monomial - {variable}
            for factor, product in products:
                polynomial.add(coefficient * factor, others | product)
        yield 0
    if left := [monomial for terms in polynomial.by_latest.values() for monomial in terms]:
        # With only the inputs of a shortest monomial high, all the others are 0, and it is not.
        findings.refute(claim, sum(1 << (program.inputs - v) for v in min(left, key=len)))
    else:
        findings.prove(claim)


def _gate_polynomial(operation: int, operands: Sequence[int]) -> list[tuple[int, Monomial]]:
    leaves = zip(LEAF_TABLES, operands, strict=True)
    table = operate(operation, *(~leaf if is_inverted(x) else leaf for leaf, x in leaves))
    products = [
        (coefficient, Monomial(variable_of(operands[place]) for place in places))
        for coefficient, places in polynomial_of(table, 3)
    ]
    return [(coefficient, product) for coefficient, product in products if 0 not in product]
