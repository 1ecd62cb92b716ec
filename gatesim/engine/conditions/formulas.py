"""What a formula over a circuit's signals means, in `expect`, `--where`, `--assume` and `--prove`.

It is written once, for any type with the operators of a number: Python's own for one row, `Ratios`
for many rows, `Sum` for all rows and `Interval` for bounds. `one` is that type's 1.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING, Any, NamedTuple

from gatesim.engine.boolean.program import Logic
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.conditions.probes import (
    Probe,
    compared,
    read_logic,
    read_row,
    read_rows,
    winner,
)
from gatesim.engine.exact import Trace, class_of, float_as_fraction
from gatesim.model.circuit import Circuit, Classifier
from gatesim.model.errors import CircuitError, Place, Source, listing, suggestion
from gatesim.model.formulas.parser import parse_arithmetic, parse_logic
from gatesim.model.formulas.terms import CONNECTIVES, Scope, Term, names_in, names_read_as_bits
from gatesim.model.numbers import Number, Value, exact, format_number, parse_number

if TYPE_CHECKING:
    from gatesim.engine.numeric.signals import Array, Column

Quantity = Any
"""A number, Ratios, a Sum or an Interval."""

Readings = Mapping[Probe, Quantity]

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,18})?")
_TRUTHS = ("true", "false")
_OPERATORS: dict[str, Callable[..., Quantity]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "%": operator.mod,
    "negate": operator.neg,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Meaning(NamedTuple):
    """What a name stands for: a constant, plus a multiple of each of some probes."""

    multiples: Mapping[Probe, Number]
    constant: Number = 0

    def value(self, readings: Readings, one: Quantity) -> Quantity:
        parts = [_exact(readings[probe]) * times for probe, times in self.multiples.items()]
        return total([*parts, one * self.constant])


@dataclass(frozen=True)
class Formula:
    text: str
    terms: Sequence[Term]
    numbers: Mapping[str, Meaning]
    """The names that arithmetic reads."""
    bits: Mapping[str, Meaning]
    """The names that logic reads. Each is high where it is above 0."""

    @cached_property
    def probes(self) -> list[Probe]:
        meanings = (*self.numbers.values(), *self.bits.values())
        return list(dict.fromkeys(probe for meaning in meanings for probe in meaning.multiples))

    @property
    def signals(self) -> list[str]:
        return list(dict.fromkeys(probe.signal for probe in self.probes))

    def value(self, readings: Readings, one: Quantity) -> Quantity:
        numbers, bits = (
            {name: meaning.value(readings, one) for name, meaning in names.items()}
            for names in (self.numbers, self.bits)
        )
        values: list[Quantity] = []

        def read(position: int, names: Mapping[str, Quantity]) -> Quantity:
            term = self.terms[position]
            return names[str(term.value)] if term.op == "name" else values[position]

        for term in self.terms:
            if term.op == "name":
                value: Quantity = 0  # Its value depends on what reads it.
            elif term.op == "number":
                value = term.value
            elif term.op in CONNECTIVES:
                value = _gate_value(term.op, [read(at, bits) for at in term.operands], one)
            else:
                value = _OPERATORS[term.op](*(read(at, numbers) for at in term.operands))
            values.append(one * value)  # This turns truths and constants into the type of `one`.
        return read(-1, bits)


class Condition(Formula):
    """A formula whose value is 1 on the rows where it holds, and 0 on the others."""

    def literal(
        self,
        circuit: Circuit,
        logic: Logic,
        inputs: Mapping[str, int],
        fixed: Mapping[str, Number] | None = None,
    ) -> int:
        """Where it holds in a two-valued circuit, given a literal for each input not `fixed`."""
        readings = read_logic(circuit, self.probes, logic, inputs, fixed or {})
        holds: Sum = self.value(readings, Sum(logic, constant=1))
        return holds.reaches(1)

    def holds_on(self, circuit: Circuit, inputs: Mapping[str, Column], rows: int) -> Array:
        """Where it holds in any circuit, given each input's values on so many rows."""
        from gatesim.engine.conditions.ratios import Ratios

        holds: Ratios = self.value(read_rows(circuit, self.probes, inputs, rows), Ratios.ones(rows))
        return holds.is_nonzero()

    def shown_on(self, circuit: Circuit, row: Trace) -> dict[str, Value | str]:
        """The names that it reads, other than inputs, each with its value as a table shows it."""
        readings, inputs = read_row(circuit, self.probes, row), set(circuit.inputs)
        classes = {each.column: class_of(circuit, each, row) for each in circuit.classifiers}
        shown: dict[str, Value | str] = {}
        for name, meaning in {**self.numbers, **self.bits}.items():
            if inputs.issuperset(probe.signal for probe in meaning.multiples):
                continue
            if name in circuit.buses:
                shown[name] = meaning.value(readings, 1)
            else:
                shown[name] = classes.get(name) or row.values[circuit.signal(name)]
        return shown

    def part(self, last: int) -> Condition:
        """The sub-expression that ends at a term."""
        needed, stack = {last}, [last]
        while stack:
            operands = set(self.terms[stack.pop()].operands) - needed
            needed |= operands
            stack += operands
        new = {old: position for position, old in enumerate(sorted(needed))}
        terms = [
            self.terms[old]._replace(operands=tuple(new[at] for at in self.terms[old].operands))
            for old in new
        ]
        numbers = {name: self.numbers[name] for name in _names_read_as_numbers(terms)}
        bits = {name: self.bits[name] for name in names_read_as_bits(terms)}
        return Condition(self.text, terms, numbers, bits)


def parse_condition(circuit: Circuit, text: str, origin: str = "formula") -> Condition:
    """Its comparisons read the values that a table shows. `origin` is for errors."""
    at, scope = Place(Source(origin, text), 1, 1), _scope(circuit)
    terms = parse_logic(text, at, scope)
    classes = _class_meanings(circuit)
    for name, offset in names_in(terms).items():
        if not scope.has(name):
            fix = suggestion(name, [*circuit.outputs, *circuit.buses, *classes, *circuit.graph])
            if name == "class":
                fix = "A class comes from a softmax or argmax layer. For scores, give --argmax."
            raise CircuitError(f"there is no signal or bus `{name}`", at.shifted(offset), fix)
    for name, offset in names_read_as_bits(terms).items():
        if name in classes or len(circuit.buses.get(name, ())) > 1:
            message = f"`{name}` is a {'class' if name in classes else 'bus'}, where a bit belongs"
            raise CircuitError(message, at.shifted(offset), "Compare it with something, by `==`.")
    _check_class_comparisons(circuit, terms, at)
    numbers = {n: classes.get(n) or _shown(circuit, n) for n in _names_read_as_numbers(terms)}
    bits = {name: _bits(circuit, name) for name in names_read_as_bits(terms)}
    return Condition(text, terms, numbers, bits)


def parse_expect(circuit: Circuit) -> dict[str, tuple[Meaning, Formula]]:
    """Each target of `expect` with its formula. Any two-valued signal is 0 or 1 in them."""
    scope, classes = _scope(circuit), _class_meanings(circuit)

    def meaning(name: str) -> Meaning:
        if name in classes or name in circuit.buses:
            return classes.get(name) or _bits(circuit, name)
        return Meaning({compared(circuit, circuit.signal(name)): 1})

    entries = {}
    for target, text in circuit.expect.items():
        terms = parse_arithmetic(text, None, scope)
        meanings = {name: meaning(name) for name in names_in(terms)}
        entries[target] = meaning(target), Formula(text, terms, meanings, meanings)
    return entries


def total(values: list[Quantity]) -> Quantity:
    """Added in pairs, since adding to a Sum copies it."""
    while len(values) > 1:
        unpaired = values[-1:] if len(values) % 2 else []
        values = [*map(operator.add, values[::2], values[1::2]), *unpaired]
    return values[0]


def _scope(circuit: Circuit) -> Scope:
    return Scope.of(circuit).with_signals(_class_meanings(circuit))


def _names_read_as_numbers(terms: Sequence[Term]) -> dict[str, int]:
    return names_in([terms[at] for term in terms if term.op in _OPERATORS for at in term.operands])


def _bits(circuit: Circuit, name: str) -> Meaning:
    """The unsigned number on a bus. A signal is a bus of one bit."""
    multiples: dict[Probe, int] = {}
    for place, member in enumerate(reversed(circuit.buses.get(name, [name]))):
        probe = Probe(circuit.signal(member))
        multiples[probe] = multiples.get(probe, 0) + 2**place
    return Meaning(multiples)


def _shown(circuit: Circuit, name: str) -> Meaning:
    """A bus or a signal with the value that a table shows."""
    if name in circuit.buses:
        return _bits(circuit, name)
    signal = circuit.signal(name)
    if levels := circuit.levels(signal):
        low, high = levels
        return Meaning({Probe(signal): high - low}, low)
    return Meaning({Probe(signal, "value"): 1})


def _class_numbers(circuit: Circuit) -> tuple[dict[str, Number], dict[str, Number]]:
    """The value of each class that is named by a number, and of each that is named by a word."""
    names = dict.fromkeys(name for each in circuit.classifiers for name in each.classes)
    numbers = {name: parse_number(name) for name in names if _NUMBER.fullmatch(name)}
    numbers |= {name: int(name.lower() == "true") for name in names if name.lower() in _TRUTHS}
    # A class that is named by a word is numbered in order, after any that are named by numbers.
    first = max(numbers.values(), default=-1) + 1
    return numbers, {name: first + k for k, name in enumerate(n for n in names if n not in numbers)}


def _check_class_comparisons(circuit: Circuit, terms: Sequence[Term], at: Place) -> None:
    """Refuse `class != 10` where there is no such class, since it would hold on every row."""
    numbers, words = _class_numbers(circuit)
    values, meanings = numbers | words, _class_meanings(circuit)
    columns = {each.column: each.classes for each in circuit.classifiers if each.column in meanings}
    for term in terms:
        sides = [terms[side] for side in term.operands] if term.op in ("==", "!=") else []
        for column, other in permutations(sides, 2):
            if column.op != "name" or not (classes := columns.get(str(column.value))):
                continue
            here = at.shifted(other.offset)
            if other.op == "number" and other.value not in [values[name] for name in classes]:
                message = f"no class is {format_number(exact(other.value))}"
                raise CircuitError(message, here, f"The classes are {listing(classes)}.")
            if other.op == "name" and other.value in classes and other.value not in meanings:
                fix = f"For the class, write its number: {format_number(values[str(other.value)])}."
                raise CircuitError(f"`{other.value}` is both a class and a signal", here, fix)


def _class_meanings(circuit: Circuit) -> dict[str, Meaning]:
    """Each `class` column, and the names of classes. A signal or bus of the same name wins."""
    numbers, words = _class_numbers(circuit)
    meanings = {word: Meaning({}, number) for word, number in words.items()}
    for classifier in circuit.classifiers:
        meanings[classifier.column] = _class_column(circuit, classifier, numbers | words)
    taken = Scope.of(circuit) if meanings else Scope()
    return {name: meaning for name, meaning in meanings.items() if not taken.has(name)}


def _class_column(circuit: Circuit, classifier: Classifier, numbers: dict[str, Number]) -> Meaning:
    values = [numbers[name] for name in classifier.classes]
    if len(classifier.signals) < len(values):  # One neuron, whose low and high are the classes.
        low, high = values
        return Meaning({Probe(classifier.signals[0]): high - low}, low)
    units = (winner(circuit, unit) for unit in classifier.signals)
    return Meaning(dict(zip(units, values, strict=True)))


def _exact(reading: Quantity) -> Quantity:
    return float_as_fraction(reading) if isinstance(reading, float) else reading


def _gate_value(gate: str, operands: Sequence[Quantity], one: Quantity) -> Quantity:
    bits = [one * (operand > one * 0) for operand in operands]
    if gate == "implies":
        premise, conclusion = bits
        return conclusion >= premise
    highs = total(bits)
    if gate in ("xor", "xnor"):
        high = highs % (one * 2)
    elif gate in ("and", "nand"):
        high = highs >= one * len(operands)
    elif gate == "majority":
        high = highs * 2 > one * len(operands)
    else:
        high = highs >= one
    return one - high if gate in ("nand", "nor", "xnor", "not") else high
