"""The cheapest exact Boolean form of `sum of weights >= least`.

Heavy inputs that decide alone or in pairs become plain gates. What is left becomes a decision
diagram if that is small, and an adder tree otherwise, so the cost is at most linear in the digits
of the weights. See Eén and Sörensson, "Translating pseudo-Boolean constraints into SAT" (2006).
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

from gatesim.engine.boolean.adders import add_columns
from gatesim.engine.boolean.program import HIGH, LOW, Logic, inverted_if, is_inverted, uninverted

Terms = list[tuple[int, int]]
"""Positive weights with their literals, lightest first."""

_WIDEST_DIAGRAM = 20  # With more inputs, adders are nearly always smaller.
_NODES_PER_ADDER = 1.5  # What a full adder costs a runner, in multiplexers.


class _Interval(NamedTuple):
    """The thresholds, both ends included, for which one node is the rule on the lightest terms."""

    first: int
    last: int
    node: int


def at_least(logic: Logic, terms: Iterable[tuple[int, int]], least: int) -> int:
    """A literal that is high when the weights of the high literals add up to `least` or more."""
    rest, least = positive_terms(terms, least)
    peeled, least = _peel(rest, least)
    constant = HIGH if least <= 0 else LOW
    result = _core(logic, rest, least) if rest else constant
    for gate, run in groupby(reversed(peeled), key=lambda step: step[0]):
        if gate == "majority":
            for _, a, b in run:
                result = logic.majority(a, b, result)
        else:
            join = logic.all_of if gate == "and" else logic.any_of
            neutral = result == (gate == "and")
            result = join([literal for _, literal, _ in run] + [result] * (not neutral))
    return result


def positive_terms(terms: Iterable[tuple[int, int]], least: int) -> tuple[Terms, int]:
    """The same rule with each variable once and no weight below 1, using w·x = w - w·(not x)."""
    weights: dict[int, int] = {}
    for weight, literal in terms:
        if is_inverted(literal):
            weight, least = -weight, least - weight
        if literal > HIGH:
            plain = uninverted(literal)
            weights[plain] = weights.get(plain, 0) + weight
    least -= sum(weight for weight in weights.values() if weight < 0)
    return sorted((abs(w), inverted_if(x, w < 0)) for x, w in weights.items() if w), least


def _peel(rest: Terms, least: int) -> tuple[list[tuple[str, int, int]], int]:
    """Take off the heaviest terms while each is just a gate around the rule for the others."""
    total = sum(weight for weight, _ in rest)
    peeled = []
    while 0 < least <= total:
        weight, literal = rest[-1]
        if weight >= least:
            peeled.append(("or", literal, LOW))
        elif total - weight < least:
            peeled.append(("and", literal, LOW))
            least -= weight
        elif rest[-2][0] == weight and total - 2 * weight < least <= 2 * weight:
            peeled.append(("majority", literal, rest.pop(-2)[1]))
            least, total = least - weight, total - weight
        else:
            return peeled, least
        rest.pop()
        total -= weight
    rest.clear()
    return peeled, least


def _core(logic: Logic, terms: Terms, least: int) -> int:
    divisor = math.gcd(*(weight for weight, _ in terms))
    weights = tuple(weight // divisor for weight, _ in terms)
    literals = [literal for _, literal in terms]
    least = -(-least // divisor)
    if len(weights) <= _WIDEST_DIAGRAM and (diagram := _diagram(weights, least)):
        nodes = [LOW, HIGH]
        for term, high, low in diagram:
            nodes.append(logic.mux(literals[term], nodes[high], nodes[low]))
        return nodes[-1]
    return _adder_tree(logic, weights, literals, least)


@lru_cache(maxsize=4096)
def _diagram(weights: tuple[int, ...], least: int) -> list[tuple[int, int, int]] | None:
    """Nodes (term, if high, if low), numbered from 2 with the root last; None if adders cost less.

    Each node serves a whole interval of remaining thresholds, so equal sub-rules are found without
    listing sums (Abío and others, "A new look at BDDs for pseudo-Boolean constraints", 2012).
    """
    budget = _NODES_PER_ADDER * sum(len(_signed_digits(weight)) for weight in weights)
    totals = [0, *accumulate(weights)]
    beyond = 2 * totals[-1] + 1
    known = [[_Interval(-beyond, 0, HIGH), _Interval(total + 1, beyond, LOW)] for total in totals]
    nodes: list[tuple[int, int, int]] = []

    def find(count: int, need: int) -> _Interval | None:
        return next((span for span in known[count] if span.first <= need <= span.last), None)

    stack = [(len(weights), least)]
    while stack:
        count, need = stack[-1]
        weight = weights[count - 1]
        high, low = find(count - 1, need - weight), find(count - 1, need)
        if high is None or low is None:
            stack.append((count - 1, need if high else need - weight))
            continue
        node = low.node
        if high.node != low.node:
            nodes.append((count - 1, high.node, low.node))
            if len(nodes) > budget:
                return None
            node = len(nodes) + 1
        first, last = max(high.first + weight, low.first), min(high.last + weight, low.last)
        known[count].append(_Interval(first, last, node))
        stack.pop()
    return nodes


def _adder_tree(logic: Logic, weights: Sequence[int], literals: Sequence[int], least: int) -> int:
    """Bit `top` of 2^top + sum - least, where `top` is so high that this is the sign."""
    top = max(least, sum(weights) - least + 1).bit_length()
    constant = 2**top - least
    columns: list[list[int]] = [[] for _ in range(top + 2)]
    for weight, literal in zip(weights, literals, strict=True):
        logic.tick()
        for place, negative in _signed_digits(weight):
            columns[place].append(inverted_if(literal, negative))
            constant -= negative << place
    for place, column in enumerate(columns):
        column += [HIGH] * (constant >> place & 1)
    return add_columns(logic, columns[: top + 1])[top]


@lru_cache(maxsize=4096)
def _signed_digits(weight: int) -> tuple[tuple[int, bool], ...]:
    """The fewest (place, is negative) digits that make a weight: 7 is 8 - 1."""
    digits = []
    while weight:
        lowest = weight & -weight
        negative = bool(weight & 2 * lowest) and weight != 3 * lowest
        digits.append((lowest.bit_length() - 1, negative))
        weight += lowest if negative else -lowest
    return tuple(digits)
