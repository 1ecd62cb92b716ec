"""A formula's terms as neurons: one for a gate or an inequality, and more only where needed."""

import math
from collections.abc import Container, Mapping, Sequence
from fractions import Fraction
from functools import reduce

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place
from gatesim.model.formulas.terms import COMPARISONS, CONNECTIVES, Term
from gatesim.model.gates import gate_neurons
from gatesim.model.names import unused_names
from gatesim.model.neuron import LEVELS, Neuron
from gatesim.model.numbers import Number, simplest

_TOO_LARGE = 1 << limits.COMPUTED_BITS
_BIPOLAR = {kind for kind, levels in LEVELS.items() if levels == LEVELS["bipolar"]}
_SIGNS = {"+": (1, 1), "-": (1, -1), "negate": (-1,)}


class FormulaNeurons:
    """The neurons of one formula. The last is `name`; the others are `name.1`, `name.2`, ...

    `reads` has the signal that each name in the formula means, and `kinds` has its kind.
    """

    def __init__(
        self,
        name: str,
        terms: Sequence[Term],
        reads: Mapping[str, str],
        kinds: Mapping[str, str],
        activation: str,
        taken: Container[str] = (),
        at: Place | None = None,
    ) -> None:
        self.neurons: list[Neuron] = []
        self.sub_expressions: dict[str, str] = {}
        """What the user wrote for each inner neuron that has a text of its own."""
        self._terms, self._activation, self._at = terms, activation, at
        self._new_name = unused_names(f"{name}.", taken).__next__
        self._kinds = kinds
        self._bipolar = {signal for signal in reads.values() if kinds[signal] in _BIPOLAR}
        self._signals: dict[int, str] = {}
        """The signal of each term that is a name, a gate or a comparison."""
        self._constants: dict[int, Number] = {}
        """The value of each term that is made of numbers alone."""
        if not terms[-1].operands:
            terms = [*terms, Term("buffer", (len(terms) - 1,))]
        for position, term in enumerate(terms):
            if term.op == "name":
                self._signals[position] = reads[str(term.value)]
            elif term.op in CONNECTIVES or term.op in COMPARISONS:
                is_last = position == len(terms) - 1
                self._signals[position] = self._add(name if is_last else self._new_name(), term)
                if term.written and not is_last:
                    self.sub_expressions[self._signals[position]] = " ".join(term.written.split())
            else:
                self._fold(position, term)

    def _add(self, name: str, term: Term) -> str:
        if term.op in COMPARISONS:
            self.neurons += self._comparison(name, term)
        else:
            operands = [self._signals.get(i) or bool(self._constants[i]) for i in term.operands]
            self.neurons += gate_neurons(
                term.op, name, operands, self._new_name, self._bipolar, self._activation
            )
        if self._activation == "sign":
            self._bipolar.add(name)
        return name

    def _comparison(self, name: str, term: Term) -> list[Neuron]:
        larger, smaller = term.operands[::-1] if term.op in ("<", "<=") else term.operands
        weights, bias = self._difference(larger, smaller)
        if term.op not in ("==", "!="):
            return [Neuron(name, weights, bias, self._activation, term.op.endswith("="))]
        # An inner neuron pulls each positive sum below 0, so that only a sum of 0 reaches 0.
        levels = [LEVELS.get(self._kinds.get(source, self._activation), ()) for source in weights]
        if all(levels):
            highs = (max(w * x for x in xs) for w, xs in zip(weights.values(), levels, strict=True))
            inner, pull = "step", math.floor(max(0, sum(highs) + bias)) + 1
        else:
            inner, pull = "relu", 2  # No step can outweigh a sum that has no bound.
        above = Neuron(self._new_name(), weights, bias, inner, False)
        equal = {**weights, above.name: -pull}
        if term.op == "==":
            return [above, Neuron(name, equal, bias, self._activation, True)]
        unequal = {source: -weight for source, weight in equal.items()}
        return [above, Neuron(name, unequal, -bias, self._activation, False)]

    def _difference(self, left: int, right: int) -> tuple[dict[str, Number], Number]:
        """`left - right` as a weight for each signal, and a bias."""
        weights: dict[str, Number] = {}
        bias: Number = 0
        # Each is a term, what it is multiplied by, and whether it counts as 0 or 1.
        pending: list[tuple[int, Number, bool]] = [(right, -1, False), (left, 1, False)]
        while pending:
            position, factor, as_bit = pending.pop()
            term = self._terms[position]
            if position in self._constants:
                bias = self._checked(_plus(bias, _times(factor, self._constants[position])), term)
            elif signal := self._signals.get(position):
                if signal in self._bipolar and (as_bit or term.op != "name"):
                    factor = simplest(Fraction(factor, 2))  # It is high (s + 1) / 2 times.
                    bias += factor
                weights[signal] = self._checked(_plus(weights.get(signal, 0), factor), term)
            else:
                for operand, share in reversed(self._shares(term)):
                    scaled = self._checked(_times(factor, share), term)
                    pending.append((operand, scaled, term.op == "bus"))
        return weights, bias

    def _shares(self, term: Term) -> list[tuple[int, Number]]:
        """An arithmetic term as a weighted sum of its operands."""
        operands = term.operands
        if term.op == "bus":
            self._checked(1 << len(operands), term)
            return [(bit, 1 << (len(operands) - i)) for i, bit in enumerate(operands, 1)]
        if term.op == "sum":
            return [(operand, 1) for operand in operands]
        if term.op in _SIGNS:
            return list(zip(operands, _SIGNS[term.op], strict=True))
        for operand, other in (operands, operands[::-1]) if term.op == "*" else ():
            if other in self._constants:
                return [(operand, self._constants[other])]
        what = "multiplies two signals" if term.op == "*" else "takes a remainder"
        raise CircuitError(
            f"a neuron only adds up signals times numbers, and this {what}",
            self._at and self._at.shifted(term.offset),
            "For two bits, write `(a and b)`." if term.op == "*" else "For parity, write `xor`.",
        )

    def _fold(self, position: int, term: Term) -> None:
        """Note the term's value, if it reads no signal."""
        if not isinstance(term.value, str):
            self._constants[position] = term.value
        elif term.op in ("*", "sum", *_SIGNS) and all(i in self._constants for i in term.operands):
            parts = (_times(share, self._constants[i]) for i, share in self._shares(term))
            self._constants[position] = self._checked(reduce(_plus, parts), term)

    def _checked(self, number: Number, term: Term) -> Number:
        if abs(number.numerator) >= _TOO_LARGE or number.denominator >= _TOO_LARGE:
            raise limits.weight_too_large(self._at and self._at.shifted(term.offset))
        return number


def _times(a: Number, b: Number) -> Number:
    """The product. A number that is only multiplied by ±1 keeps its spelling, such as 2/6."""
    if a in (1, -1):
        return b if a == 1 else -b
    return _times(b, a) if b in (1, -1) else simplest(a * b)


def _plus(a: Number, b: Number) -> Number:
    return simplest(a + b) if a and b else a or b
