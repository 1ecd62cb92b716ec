"""Finding outputs that are the binary digits of a weighted sum of inputs and of their products.

Only the function is used, never its gates or names. The last digit of a sum is the parity of the
terms whose weights are odd. Each next digit is the carry so far, plus the parity of the terms whose
weights have that bit. So the rows on which at most two inputs are high give the weights a bit at a
time (Hensel lifting). Random rows throw out wrong guesses, and `is_proved` settles the rest.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce
from itertools import combinations, product
from operator import and_, xor
from random import Random
from typing import NamedTuple

import numpy as np

from gatesim.checking.check import check
from gatesim.engine.boolean.program import LOW, Program, cone_of, cut_out, variable_of
from gatesim.engine.rows import packed, unpacked
from gatesim.engine.runners.integers import simulate_outputs
from gatesim.minimization.cubes import set_bits
from gatesim.model.building.builder import Builder
from gatesim.model.clock import Clock
from gatesim.model.neuron import Neuron
from gatesim.synthesis.network import Network, with_plain_outputs

_SAMPLES = 256
_MOST_INPUTS = 1024
_MOST_MULTIPLIED_INPUTS = 128
_NARROWEST = 4  # A next digit is sought among the outputs as narrow as the fourth narrowest.
_MOST_CANDIDATES = 64

Term = tuple[int, ...]
"""The product of the inputs at these positions, rising. The empty one is the constant 1."""


class Word(NamedTuple):
    """The outputs at these places, lowest first, are the last digits of the sum."""

    outputs: Sequence[int]
    weights: Mapping[Term, int]


def words_in(program: Program, supports: Sequence[int], clock: Clock) -> Iterator[Word]:
    """Likely words, which share no output. A support has bit i set if it includes input i."""
    lifting = _Lifting(program, supports, clock)
    unused = sorted(range(len(supports)), key=lambda output: supports[output].bit_count())
    unused = [output for output in unused if 1 < supports[output].bit_count() <= _MOST_INPUTS]
    simple = _at_most_quadratic(program)
    for first in [output for output in unused if simple[output]]:
        words = [Word([], {})]
        candidates = [first] if first in unused else []
        while longer := lifting.extended(words[-1], candidates):
            words.append(longer)
            candidates = _next_digits(longer, unused, supports)
        # Any simple outputs pass for digits. It is a carry through several that shows a sum.
        while len(words) > 1 and simple[words[-1].outputs[-1]]:
            words.pop()
        outputs, weights = words[-1]
        if len(outputs) > 2:
            unused = [output for output in unused if output not in outputs]
            modulus = 1 << len(outputs)
            yield Word(outputs, {t: w - modulus * (2 * w > modulus) for t, w in weights.items()})


def _next_digits(word: Word, unused: Sequence[int], supports: Sequence[int]) -> list[int]:
    """The outputs that read all that the last digit does and little more, nearest ports first."""
    last = word.outputs[-1]
    wider = [output for output in unused if supports[output] & supports[last] == supports[last]]
    widths = {
        output: supports[output].bit_count() for output in wider if output not in word.outputs
    }
    widest = max(sorted(widths.values())[:_NARROWEST], default=0)
    narrow = [output for output, width in widths.items() if width <= widest]
    return sorted(narrow, key=lambda output: (widths[output], abs(output - last)))[
        :_MOST_CANDIDATES
    ]


def is_proved(word: Word, source: Network, seconds: float) -> bool:
    """Whether `check` proves that the source's outputs are these digits."""
    network = with_plain_outputs(source.part(word.outputs))
    builder = Builder()
    for signal in range(1, network.inputs + 1):
        builder.add_input(f"x{signal}")
    for signal, (weights, least) in network.neurons.items():
        named = {f"x{source}": weight for source, weight in weights.items()}
        builder.add_neuron(Neuron(f"x{signal}", named, -least, fire_on_tie=True))
    digits = [f"digit{place}" for place in range(len(word.outputs))]
    for digit, output in zip(digits, network.outputs, strict=True):
        builder.add_output(digit, f"x{variable_of(output)}")
    builder.add_bus("word", digits[::-1])
    terms = ([str(w), *(f"x{position + 1}" for position in t)] for t, w in word.weights.items())
    total, modulus = " + ".join(map(" * ".join, terms)), 1 << len(digits)
    fits = min(word.weights.values()) > 0 and sum(word.weights.values()) < modulus
    builder.add_expect("word", total if fits else f"({total}) % {modulus}")
    return seconds > 0 and bool(check(builder.build(), timeout=seconds))


def _at_most_quadratic(program: Program) -> list[bool]:
    """For each output, whether it looks like a parity of inputs and of pairs of them.

    Such a function has even parity over the corners of any three-dimensional box of rows.
    """
    rng = Random(0)
    start, *edges = ([rng.getrandbits(_SAMPLES) for _ in range(program.inputs)] for _ in range(4))
    corners = []
    for taken in product((False, True), repeat=3):
        steps = [edge for edge, is_taken in zip(edges, taken, strict=True) if is_taken]
        patterns = [reduce(xor, bits) for bits in zip(start, *steps, strict=True)]
        corners.append(simulate_outputs(program, patterns, _SAMPLES))
    return [not reduce(xor, values) for values in zip(*corners, strict=True)]


class _Lifting:
    def __init__(self, program: Program, supports: Sequence[int], clock: Clock) -> None:
        self._program, self._supports, self._clock = program, supports, clock
        rng = Random(1)
        self._patterns = [rng.getrandbits(_SAMPLES) for _ in range(program.inputs)]
        self._samples = simulate_outputs(program, self._patterns, _SAMPLES)
        self._probed = cache(self._probe)
        self._values = cache(lambda term: unpacked(self._pattern(term), _SAMPLES).astype(np.int64))

    def extended(self, word: Word, candidates: Sequence[int]) -> Word | None:
        """The word with a candidate as its next digit, if any is; by choice with no products."""
        place = len(word.outputs)
        carry = self._carry(word.weights, place) if candidates else LOW
        for degree, output in product((1, 2), candidates):
            if degree == 2 and self._supports[output].bit_count() > _MOST_MULTIPLIED_INPUTS:
                continue
            self._clock.tick()
            weights, digit = dict(word.weights), carry
            terms, values = self._probed(self._supports[output], degree)
            for term, high in zip(
                terms, unpacked(values[output], len(terms)).tolist(), strict=True
            ):
                total = weights.get(term, 0) + (weights.get((), 0) if term else 0)
                if len(term) == 2:
                    total += weights.get(term[:1], 0) + weights.get(term[1:], 0)
                if total >> place & 1 != high:
                    weights[term] = weights.get(term, 0) + (1 << place)
                    digit ^= self._pattern(term)
            # An output that is seldom high passes for a constant, which is no sum.
            if digit == self._samples[output] and any(weights):
                return Word([*word.outputs, output], weights)
        return None

    def _pattern(self, term: Term) -> int:
        return reduce(and_, map(self._patterns.__getitem__, term), (1 << _SAMPLES) - 1)

    def _carry(self, weights: Mapping[Term, int], place: int) -> int:
        """The carry into a place that is above all of the weights, on the random rows."""
        columns = np.zeros((place, _SAMPLES), np.int64)
        for term, weight in weights.items():
            values = self._values(term)
            for lower in set_bits(weight):
                columns[lower] += values
        carry = np.zeros(_SAMPLES, np.int64)
        for column in columns:
            carry = (carry + column) // 2
        return packed(carry % 2 > 0)

    def _probe(self, support: int, degree: int) -> tuple[list[Term], dict[int, int]]:
        """The terms over a support, short ones first, and the values of the outputs that have it.

        Bit r of a value is for the row on which just the inputs of term r are high.
        """
        outputs = [output for output, its in enumerate(self._supports) if its == support]
        shown = [self._program.outputs[output] for output in outputs]
        positions = [*set_bits(support)]
        terms = [term for size in range(degree + 1) for term in combinations(positions, size)]
        patterns = [0] * self._program.inputs
        for row, term in enumerate(terms):
            for position in term:
                patterns[position] |= 1 << row
        cone = cone_of(self._program, shown)
        given = [patterns[leaf - 1] for leaf in cone.leaves]
        values = simulate_outputs(cut_out(self._program, cone, shown), given, len(terms))
        return terms, dict(zip(outputs, values, strict=True))
