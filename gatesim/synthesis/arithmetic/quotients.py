"""Finding that the outputs, as one binary number, are a weighted sum divided and rounded down.

Examples are an average, a division by 3, and the top half of a product. Their lowest digits are
hidden, and `sums.py` starts from those. Here a linear program fits the whole number instead.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from gatesim.model.clock import Clock
from gatesim.solvers.linear_program import least_of
from gatesim.synthesis.arithmetic.sums import Term
from gatesim.synthesis.function import CareTable
from gatesim.synthesis.network import Bounds, Network, Threshold, Wiring
from gatesim.synthesis.weights import Rows, rounded_neuron

_MOST_DIGITS = 16  # Weights for more would be past what floats can fit.
_ROWS_PER_FIT, _MOST_FITS = 256, 8


class _Quotient(NamedTuple):
    """The weighted sum of the terms, less `least`, divided by `divisor` and rounded down."""

    weights: Mapping[Term, int]
    least: int
    divisor: int


def quotient_network(table: CareTable, clock: Clock) -> Network | None:
    """One neuron for each digit, and an AND for each product of two inputs that the sum has.

    The digits are the outputs in their own order, from either end.
    """
    inputs, digits = table.rows.shape[1], range(len(table.high))
    cared = np.flatnonzero((table.high | table.low).any(axis=0))  # Other free digits count as low.
    if not (1 < len(digits) <= _MOST_DIGITS and len(cared)):
        return None
    shuffled = np.random.default_rng(0).permutation(cared)
    rows = table.rows[shuffled]
    singles, pairs = ([*combinations(range(inputs), size)] for size in (1, 2))
    for products, order in product(([], pairs), (digits[::-1], digits)):
        number = 2 ** np.array(digits) @ table.high[order][:, shuffled]
        if _neuron(singles + products, rows[:_ROWS_PER_FIT], number[:_ROWS_PER_FIT]):
            quotient = _with_fewest_products(singles, products, rows, number, clock)
            if quotient:
                return _network(quotient, inputs, order)
    return None


def _with_fewest_products(
    singles: list[Term], products: list[Term], rows: Rows, number: Rows, clock: Clock
) -> _Quotient | None:
    """Each product is a neuron. So rank them by least squares, and take just enough to fit."""
    values = _values([*products, *singles], rows).astype(float)
    values -= values.mean(axis=0)
    rough, *_ = np.linalg.lstsq(values.T @ values, values.T @ number, rcond=None)
    sizes = -np.abs(rough[: len(products)]).round(6)  # So that float noise decides no tie.
    ranked = [products[place] for place in least_of(sizes, len(products))]
    fitted = cache(lambda count: _fitted(singles + ranked[:count], rows, number, clock))
    return fitted(bisect_left(range(len(ranked)), True, key=lambda count: bool(fitted(count))))


def _fitted(terms: Sequence[Term], rows: Rows, number: Rows, clock: Clock) -> _Quotient | None:
    """Fit to some rows, and again with those that the fit gets wrong."""
    taken = np.arange(min(len(rows), _ROWS_PER_FIT))
    for _ in range(_MOST_FITS):
        clock.tick()
        if not (neuron := _neuron(terms, rows[taken], number[taken])):
            return None
        weights = {term: neuron.weights[i] for i, term in enumerate(terms) if i in neuron.weights}
        divisor = -neuron.weights[len(terms)]
        sums = _values([*weights], rows) @ np.array([*weights.values()], np.int64)
        if not len(wrong := np.flatnonzero((sums - neuron.least) // divisor != number)):
            return _Quotient(weights, neuron.least, divisor)
        taken = np.concatenate([taken, wrong[:_ROWS_PER_FIT]])
    return None


def _neuron(terms: Sequence[Term], rows: Rows, number: Rows) -> Threshold | None:
    """It reads the terms and then a guess, and fires unless the guess exceeds the number."""
    guesses = np.vstack([np.column_stack([_values(terms, rows), number + n]) for n in (0, 1)])
    return rounded_neuron(guesses, np.arange(len(guesses)) < len(rows), Bounds())


def _values(terms: Sequence[Term], rows: Rows) -> Rows:
    values: Rows = rows[:, [term[0] for term in terms]] & rows[:, [term[-1] for term in terms]]
    return values


def _network(quotient: _Quotient, inputs: int, order: Sequence[int]) -> Network:
    """`order` has the places of the outputs, lowest digit first. Each reads those above it."""
    wiring, outputs = Wiring(inputs), {}
    total = [
        (weight, wiring.all_of([wiring.inputs[position] for position in term]))
        for term, weight in quotient.weights.items()
    ]
    for digit, place in reversed([*enumerate(order)]):
        worth = quotient.divisor << digit
        outputs[place] = wiring.add(Threshold.over(total, quotient.least + worth))
        total.append((-worth, outputs[place]))
    return wiring.network([outputs[place] for place in sorted(outputs)])
