"""Choices that need signals which no graph has: for narrow functions, parity and equality."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from gatesim.engine.boolean.program import (
    inverse,
    inverted_if,
    is_inverted,
    literal_of,
    variable_of,
)
from gatesim.engine.rows import packed, unpacked
from gatesim.synthesis.identify import all_rows
from gatesim.synthesis.mapping.choices import Choices, Sources
from gatesim.synthesis.mapping.merging import collapsed
from gatesim.synthesis.mapping.union import Union
from gatesim.synthesis.network import Threshold
from gatesim.synthesis.weights import Rows

_XOR, _XNOR = 0b0110, 0b1001
_MOST_CONJUNCTS = 256


class _Pair(NamedTuple):
    """Two neurons over the places of some leaves. `outer` reads `hidden` as one place more."""

    hidden: Threshold
    outer: Threshold
    linear: bool


def offer_patterns(choices: Choices, union: Union, cuts: Mapping[tuple[int, Sources], int]) -> None:
    """`cuts` has the tables of signals over two or three leaves, where those are no neuron."""
    xors: dict[int, tuple[int, int]] = {}
    for (signal, leaves), table in cuts.items():
        literals = [*map(literal_of, leaves)]
        for hidden, outer, linear in _pairs(table, len(leaves)):
            if all(choices.limits.allow(part.weights.values()) for part in (hidden, outer)):
                literal = choices.literal_for(hidden.reading(literals))
                choices.offer(signal, outer.reading([*literals, literal]), linear)
        if len(leaves) == 2 and table in (_XOR, _XNOR) and max(leaves) < signal:
            xors.setdefault(signal, (literals[0], inverted_if(literals[1], table == _XNOR)))
    _offer_parities(choices, xors, union.readers)
    _offer_equalities(choices, xors, union)


@cache
def _pairs(table: int, inputs: int) -> list[_Pair]:
    """The best ways to make a function of two neurons: linear ones, and then narrow ones."""
    high, grid = unpacked(table, 1 << inputs), _small_weights(inputs + 1)
    hiddens, sums = [*_narrow_neurons(inputs).values()], _outer_sums(inputs)
    least = sums[high].min(axis=0)
    fits = sums[~high].max(axis=0) < least
    linear = fits & (np.ptp(sums, axis=0) == 1)
    usable = linear if linear.any() else fits
    found = []
    for place in np.flatnonzero(usable.any(axis=1)):
        best = usable[place].argmax()
        outer = Threshold.of(grid[best].tolist(), int(least[place, best]))
        found.append(_Pair(hiddens[place], outer, bool(linear.any())))
    narrowest = min((len(pair.hidden.weights) for pair in found), default=0)
    return [pair for pair in found if len(pair.hidden.weights) == narrowest]


@cache
def _outer_sums(inputs: int) -> Rows:
    """The outer neuron's sum, by row, by hidden neuron, and by its small weights."""
    rows, grid = all_rows(inputs), _small_weights(inputs + 1).astype(np.int8)
    hidden = np.array([unpacked(table, len(rows)) for table in _narrow_neurons(inputs)])
    sums: Rows = (rows @ grid[:, :-1].T)[:, None] + hidden.T[..., None] * grid[:, -1]
    return np.ascontiguousarray(sums)


@cache
def _narrow_neurons(inputs: int) -> dict[int, Threshold]:
    """By table, every neuron of two or three inputs that is low when they all are."""
    found: dict[int, Threshold] = {}
    for weights in _small_weights(inputs).tolist():
        sums = all_rows(inputs) @ weights
        for least in range(1, sums.max() + 1):
            if (table := packed(sums >= least)) not in found:
                found[table] = Threshold.of(weights, least)
    return {table: neuron for table, neuron in found.items() if len(neuron.weights) > 1}


@cache
def _small_weights(inputs: int) -> Rows:
    """Least first. No neuron of four inputs needs a weight above 3."""
    return np.array(sorted(product(range(-3, 4), repeat=inputs), key=lambda w: sum(map(abs, w))))


def _offer_parities(
    choices: Choices, xors: Mapping[int, tuple[int, int]], readers: Mapping[int, int]
) -> None:
    """A tree of XORs is the last binary digit of a count (Kautz, 1961; Minnick, 1961)."""
    # In ANDs, an XOR reads each of its operands twice.
    by_xors = Counter(2 * [variable_of(x) for operands in xors.values() for x in operands])
    widest = int(choices.limits.fanin) - int(choices.limits.fanin).bit_length() + 1
    for signal in (signal for signal in xors if readers[signal] > by_xors[signal]):
        for through_shared in (False, True):
            pending, odd, inverted = [*xors[signal]], set[int](), False
            for done, literal in enumerate(pending, 1):
                leaf, inverted = variable_of(literal), inverted ^ is_inverted(literal)
                room = len(odd) + len(pending) - done + 2 <= widest and done < 4 * widest
                if leaf in xors and room and (through_shared or readers[leaf] <= 2):
                    pending += xors[leaf]
                else:
                    odd ^= {leaf}
            if len(odd) > 3:
                _offer_parity(choices, literal_of(signal, inverted), sorted(odd))


def _offer_parity(choices: Choices, result: int, leaves: Sequence[int]) -> None:
    """The count less its higher digits; and, in two levels, less 2 for each even step reached."""
    count = [(1, literal_of(leaf)) for leaf in leaves]
    digits, steps = count.copy(), count.copy()
    if 2 ** (len(leaves).bit_length() - 1) <= choices.limits.weight:
        for place in range(len(leaves).bit_length() - 1, 0, -1):
            digits.append((-(2**place), choices.literal_for(Threshold.over(digits, 2**place))))
        choices.add_for(result, Threshold.over(digits, 1), linear=True)
    if len(leaves) * 3 // 2 <= choices.limits.fanin:
        for step in range(2, len(leaves) + 1, 2):
            steps.append((-2, choices.literal_for(Threshold.over(count, step))))
        choices.add_for(result, Threshold.over(steps, 1), linear=True)


def _offer_equalities(choices: Choices, xors: Mapping[int, tuple[int, int]], union: Union) -> None:
    """An AND of XNORs says that two numbers are equal."""
    ands: dict[int, tuple[int, int]] = {}
    for result, left, right in union.gates:
        if variable_of(result) not in xors and max(left, right) < result:
            ands.setdefault(result, (left, right))
    by_ands = Counter(operand for operands in ands.values() for operand in operands)
    fanin, weight = choices.bounds
    digits = int(min(fanin / 2, np.log2(weight) + 1, _MOST_CONJUNCTS))
    for root in (root for root in ands if union.readers[variable_of(root)] > by_ands[root]):
        tree, pairs, others = [root], {}, dict[int, None]()
        for literal in tree:
            if literal in ands and len(tree) < 2 * _MOST_CONJUNCTS:
                tree += ands[literal]
            elif variable_of(literal) in xors:
                a, b = xors[variable_of(literal)]
                pairs[literal] = a, b if is_inverted(literal) else inverse(b)
            else:
                others[literal] = None
        if min(len(pairs), digits) > 2:
            offer_equations(choices, root, _equations(sorted(pairs.values()), digits), others)


def _equations(pairs: Sequence[tuple[int, int]], digits: int) -> Iterator[Threshold]:
    """That the literals of each pair are equal, as equations of numbers of at most `digits`."""
    numbers = -(-len(pairs) // digits)
    for number in range(numbers):
        bits = pairs[number * len(pairs) // numbers : (number + 1) * len(pairs) // numbers]
        difference = [(2**k, a) for k, (a, _) in enumerate(bits)]
        yield Threshold.over(difference + [(-(2**k), b) for k, (_, b) in enumerate(bits)], 0)


def offer_equations(
    choices: Choices, result: int, equations: Iterable[Threshold], others: Iterable[int] = ()
) -> None:
    """The result says that the others are high, and each sum reaches its `least` and no more."""
    literals = [*others]
    for reaches in equations:
        if not choices.bounds.allow(reaches.weights.values()):
            return
        passes = reaches._replace(least=reaches.least + 1)
        literals += choices.literal_for(reaches), inverse(choices.literal_for(passes))
    every = Threshold.over([(1, literal) for literal in literals], len(literals))
    choices.add_for(result, every)
    if (last := variable_of(literals[-1])) in every.weights:
        inner = passes if is_inverted(literals[-1]) else passes.inverted()
        if merged := collapsed(every, last, inner):
            choices.add_for(result, merged)
