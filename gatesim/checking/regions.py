"""The rows that a question is about: all of them, or those near one row."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations, compress
from random import Random

from gatesim.engine.boolean.program import AND, HIGH, LOW, Logic, is_inverted, variable_of
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.conditions.formulas import Condition
from gatesim.engine.conditions.probes import Probe
from gatesim.engine.rows import row_bits, row_number
from gatesim.model.circuit import Circuit


@dataclass(frozen=True)
class Region:
    """The rows that differ from `centre` in any `free` inputs, and in up to `flips` `counted` ones.

    Inputs go by their places in the row. The rest are fixed, and free inputs are low in `centre`.
    """

    centre: Sequence[int]
    free: Sequence[int] = ()
    counted: Sequence[int] = ()
    flips: int = 0

    @classmethod
    def everything(cls, inputs: int) -> Region:
        return cls([0] * inputs, range(inputs))

    @property
    def is_everything(self) -> bool:
        return len(self.free) == len(self.centre)

    @cached_property
    def varying(self) -> list[int]:
        return sorted([*self.free, *self.counted])

    @cached_property
    def size(self) -> int:
        near = sum(math.comb(len(self.counted), count) for count in range(self.flips + 1))
        return near << len(self.free)

    def row(self, flipped: Iterable[int]) -> int:
        """The row that differs from the centre at these places."""
        return self._centre_row ^ sum(map(self._masks.__getitem__, flipped))

    def nth_row(self, number: int) -> int:
        """The row that differs from the centre where this row of the varying inputs is high."""
        if self.is_everything:
            return number
        return self.row(compress(self.varying, row_bits(number, len(self.varying))))

    def rows(self) -> Iterator[int]:
        """Every row, those with fewer flips first."""
        if self.is_everything:
            return iter(range(self.size))
        return self._rows_by_flips()

    def _rows_by_flips(self) -> Iterator[int]:
        counted = [self._masks[place] for place in self.counted]
        free = sum(self._masks[place] for place in self.free)
        for count in range(self.flips + 1):
            for masks in combinations(counted, count):
                near = self._centre_row ^ sum(masks)
                yield near
                subset = 0
                while subset := (subset - free) & free:  # The next subset, in rising order.
                    yield near | subset

    def random_rows(self) -> Iterator[int]:
        """Rows without end, the same each time, each with as many flips as it may have."""
        generator, free = Random(0), self._centre_row ^ self.row(self.free)
        while True:
            near = self.row(generator.sample(self.counted, self.flips))
            yield near | generator.getrandbits(len(self.centre)) & free

    @cached_property
    def _centre_row(self) -> int:
        return row_number(self.centre)

    @cached_property
    def _masks(self) -> list[int]:
        return [1 << place for place in reversed(range(len(self.centre)))]


def region_of(
    circuit: Circuit, assumptions: Sequence[Condition], inputs: int
) -> tuple[Region, list[Condition]]:
    """A region that holds every row that meets the assumptions, and those that it does not express.

    The region takes the assumptions that fix inputs, and the tightest bound on a sum of inputs. A
    row has so many `inputs`, of which the circuit's come first.
    """
    logic = Logic(inputs)
    readings = {
        Probe(name): Sum.of_bits(logic, [literal])
        for name, literal in zip(circuit.inputs, logic.inputs, strict=False)
    }
    fixed: dict[int, int] = {}
    others, budgets = [], []
    for part in (part for assumption in assumptions for part in _conjuncts(assumption)):
        if readings.keys() >= set(part.probes):
            literal = part.value(readings, Sum(logic, constant=1)).reaches(1)
            if _fix_inputs(logic, literal, fixed):
                continue
            budgets += [(excess, part) for excess in _excesses(part, readings, logic)]
        others.append(part)
    best = _with_fixed(inputs, fixed)
    expressed = None
    for excess, part in budgets:
        region, is_exact = _within_budget(inputs, fixed, excess)
        if region.size < best.size:
            best, expressed = region, part if is_exact and part.terms[-1].op != "==" else None
    return best, [part for part in others if part is not expressed]


def _conjuncts(condition: Condition) -> Iterator[Condition]:
    stack = [len(condition.terms) - 1]
    while stack:
        term = condition.terms[position := stack.pop()]
        if term.op == "and":
            stack += reversed(term.operands)
        else:
            yield condition.part(position)


def _fix_inputs(logic: Logic, literal: int, fixed: dict[int, int]) -> bool:
    """Add the values of inputs that a high literal plainly needs. Says whether it needs no more."""
    inputs, stack, seen, is_all = len(logic.inputs), [literal], {HIGH}, True
    while stack:
        if (literal := stack.pop()) in seen:
            continue
        seen.add(literal)
        variable, bit = variable_of(literal), int(not is_inverted(literal))
        if literal == LOW:
            is_all = False
        elif variable <= inputs:
            is_all &= fixed.setdefault(variable - 1, bit) == bit
        elif bit and (gate := logic.gates[variable - inputs - 1])[0] == AND:
            stack += gate[1:3]
        else:
            is_all = False
    return is_all


def _excesses(part: Condition, readings: dict[Probe, Sum], logic: Logic) -> list[Sum]:
    """For a comparison of sums of inputs, whole sums that are 0 or less wherever it holds."""
    last = part.terms[-1]
    if last.op not in ("<", "<=", "==", ">=", ">"):
        return []
    one = Sum(logic, constant=1)
    difference = replace(part, terms=[*part.terms[:-1], last._replace(op="-")])
    gap = difference.value(readings, one).whole()
    if any(variable_of(literal) > len(logic.inputs) for _, literal in gap.terms):
        return []
    cases = {"<": [gap + one], "<=": [gap], "==": [gap, -gap], ">=": [-gap], ">": [one - gap]}
    return cases[last.op]


def _with_fixed(inputs: int, fixed: dict[int, int]) -> Region:
    centre = [fixed.get(place, 0) for place in range(inputs)]
    return Region(centre, [place for place in range(inputs) if place not in fixed])


def _within_budget(inputs: int, fixed: dict[int, int], excess: Sum) -> tuple[Region, bool]:
    """A region with every row on which the excess is 0 or less, and whether it has no others."""
    lowest, terms = excess.positive_form()
    budget, centre, costs = -lowest, [fixed.get(place, 0) for place in range(inputs)], {}
    for cost, literal in terms:  # The cheapest come first.
        place, cheaper = variable_of(literal) - 1, int(is_inverted(literal))
        if place not in fixed:
            centre[place], costs[place] = cheaper, cost
        elif fixed[place] != cheaper:
            budget -= cost
    flips = sum(spent <= budget for spent in accumulate(costs.values()))
    counted = [place for place, cost in costs.items() if cost <= budget]
    free = [place for place in range(inputs) if place not in fixed and place not in costs]
    dearest = sum(costs[place] for place in counted[len(counted) - flips :])
    return Region(centre, free, sorted(counted), flips), dearest <= budget
