"""Neurons for the binary digits of a weighted sum: one each, since a digit can read those above it.

Digit k is high when the sum, less what the higher digits stand for, reaches 2^k (Kautz, 1961). That
makes wide neurons in a long chain, so the digits may also be taken a block at a time.
"""

import math
from collections.abc import Iterator, Mapping

from gatesim.engine.boolean.program import HIGH, inverted_if
from gatesim.synthesis.arithmetic.sums import Word
from gatesim.synthesis.network import Bounds, Network, Threshold, Wiring

_WIDEST_BLOCK = 12  # In digits. Each size is built, and weights double with each digit.
_MOST_STEPS = 64  # Neurons for the overflow of one block.

Sum = Mapping[int, int]
"""The weight of each literal. That of HIGH is the constant."""


def digit_network(word: Word, inputs: int, bounds: Bounds, depth: float) -> Network | None:
    """The best network within the bounds whose outputs are the word's digits, if there is one."""
    fitting = (each for each in _networks(word, inputs, depth) if each.within(bounds))
    return min(fitting, key=lambda network: network.cost(depth), default=None)


def _networks(word: Word, inputs: int, depth: float) -> Iterator[Network]:
    digits = len(word.outputs)
    # A multiplier in blocks would have no signal in common with its source, and be hardly smaller.
    has_products = any(len(term) > 1 for term in word.weights)
    blocks = range(1, min(digits, _WIDEST_BLOCK + 1))
    plans = [(_in_series, block) for block in (digits, *(() if has_products else blocks))]
    plans += [
        (_side_by_side, block) for block in blocks if depth < math.inf and block < max(depth, 2)
    ]
    for build, block in plans:
        wiring = Wiring(inputs)
        total = {
            wiring.all_of([wiring.inputs[position] for position in term]): weight
            for term, weight in word.weights.items()
        }
        if outputs := build(wiring, total, digits, block):
            yield wiring.network(outputs)


def _in_series(wiring: Wiring, total: Sum, digits: int, block: int) -> list[int]:
    """Each block of digits hands its overflow on to the next, as an adder does its carry."""
    found: list[int] = []
    while digits - len(found) > block:
        low, _ = _modulo(total, block)
        rest = {x: (total.get(x, 0) - low.get(x, 0)) >> block for x in (*total, HIGH)}
        own = _binary(wiring, low, block)
        for place, carry in enumerate(own[block:]):
            rest[carry] = rest.get(carry, 0) + (1 << place)
        found, total = found + own[:block], rest
    return found + _last_digits(wiring, total, digits - len(found))


def _side_by_side(wiring: Wiring, total: Sum, digits: int, block: int) -> list[int]:
    """Each block takes off its own overflow, found in one step for each value (Minnick, 1961)."""
    found: list[int] = []
    for start in range(0, digits, block):
        end = min(digits, start + block)
        low, greatest = _modulo(total, end)
        if greatest >> end > _MOST_STEPS:
            return []
        left = dict(low)
        for overflow in range(1 << end, greatest + 1, 1 << end):
            step = _reaches(wiring, low, overflow)
            left[step] = left.get(step, 0) - (1 << end)
        found += _chain(wiring, left, start, end)
    return found


def _last_digits(wiring: Wiring, total: Sum, digits: int) -> list[int]:
    """Adding half the modulus only inverts the top digit, and can spare one for the overflow."""
    low, _ = _modulo(total, digits)
    half = 1 << digits - 1
    least, _ = _span(low)
    low[HIGH] -= half * (least >= half)
    *others, top = _binary(wiring, low, digits)[:digits]
    return [*others, inverted_if(top, least >= half)]


def _binary(wiring: Wiring, total: Sum, digits: int) -> list[int]:
    """All the digits, and at least so many, of a sum that is never negative."""
    _, greatest = _span(total)
    found = _chain(wiring, total, 0, max(digits, greatest.bit_length()))
    odd = [literal for literal, weight in total.items() if weight % 2 and literal != HIGH]
    if len(odd) == 1:  # As in a product, whose last digit is one of its terms.
        found[0] = inverted_if(odd[0], total[HIGH] % 2)
    return found


def _chain(wiring: Wiring, total: Sum, start: int, end: int) -> list[int]:
    """Digits `start` up to `end`, lowest first, of a sum that is from 0 to 2^end - 1."""
    left, found = dict(total), []
    for place in reversed(range(start, end)):
        found.append(digit := _reaches(wiring, left, 1 << place))
        left[digit] = left.get(digit, 0) - (1 << place)
    return found[::-1]


def _modulo(total: Sum, digits: int) -> tuple[dict[int, int], int]:
    """A sum with the same last digits that is small and never negative, and its greatest value."""
    modulus = 1 << digits
    low = {
        x: weight % modulus if weight > 0 else -(-weight % modulus) for x, weight in total.items()
    }
    least, greatest = _span(low)
    shift = least // modulus * modulus
    return {**low, HIGH: low.get(HIGH, 0) - shift}, greatest - shift


def _span(total: Sum) -> tuple[int, int]:
    neuron = Threshold.over([(weight, literal) for literal, weight in total.items()], 0)
    least, greatest = neuron.span()
    return least - neuron.least, greatest - neuron.least


def _reaches(wiring: Wiring, total: Sum, least: int) -> int:
    return wiring.add(Threshold.over([(weight, x) for x, weight in total.items()], least))
