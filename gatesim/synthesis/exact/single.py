"""The minimal single neuron for one output, at any width."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gatesim.engine.boolean.program import literal_of
from gatesim.model.clock import Clock, OutOfTime
from gatesim.model.errors import Note
from gatesim.solvers.linear_program import least_of
from gatesim.synthesis.arithmetic.comparisons import inequality
from gatesim.synthesis.function import TABLE_INPUTS, Function
from gatesim.synthesis.identify import WIDEST_MINIMISED
from gatesim.synthesis.network import Bounds, Network, Threshold
from gatesim.synthesis.weights import Fit, Mask, Rows, minimal_neuron, rounded_neuron

_SAMPLES = 64
_LARGEST_SEARCHED_WEIGHT = 1024  # Past this, learning weights a few rows at a time takes seconds.
_MOST_INPUTS = 2_000  # The search holds at least as many rows as inputs.


@dataclass(frozen=True)
class Attempt:
    """The minimal neuron, over the inputs' positions; or None, and the rows that were fitted."""

    neuron: Threshold | None
    rows: Rows
    high: Mask
    ruled_out: bool = False
    """Whether it is known that no neuron is within the bounds."""


def single_neuron(function: Function, spans: Rows, bounds: Bounds, clock: Clock) -> Attempt:
    """`spans` is how far each input moves from low to high, which decides what is minimal.

    The neuron that is minimal on some rows, and proves right on all, is minimal on all.
    """
    if len(spans) > _MOST_INPUTS:
        raise OutOfTime
    # Without free rows there is no choice of sources, so fan-in is checked only afterwards.
    searched = bounds if function.has_free_rows else Bounds(weight=bounds.weight)
    whole = len(spans) <= TABLE_INPUTS
    rows, high = (function.table if whole else function.on(_first_rows(len(spans)))).cared(0)

    def fitted(fit: Callable[[Rows, Mask], Fit]) -> Fit:
        nonlocal rows, high
        while (found := fit(rows * spans, high)).neuron:
            weights, least = found.neuron
            neuron = Threshold({i: w * int(spans[i]) for i, w in weights.items()}, least)
            more, wanted = (rows[:0], high) if whole else _mistakes(function, neuron, rows, clock)
            if not len(more):
                return Fit(neuron) if len(weights) <= bounds.fanin else Fit(None, ruled_out=True)
            rows, high = np.vstack([rows, more]), np.concatenate([high, wanted])
            clock.tick()
        clock.tick()
        return found

    # These will do if the search fails. Rounding also gathers the rows that matter more quickly.
    rough = None if whole else _compared(function, bounds, clock)
    if rough and rough.largest_weight() > _LARGEST_SEARCHED_WEIGHT:
        return Attempt(rough, rows, high)
    if not rough and len(spans) > WIDEST_MINIMISED:
        rough = fitted(lambda rows, high: Fit(rounded_neuron(rows, high, searched))).neuron
    try:
        best = fitted(lambda rows, high: minimal_neuron(rows, high, searched, clock.left()))
    except OutOfTime:
        if not rough:
            raise
        best = Fit(None)
    if rough and not best.neuron:
        message = "the search could not finish, so the weights may not be the smallest"
        warnings.warn(Note(message), stacklevel=1)
    return Attempt(best.neuron or rough, rows, high, best.ruled_out)


def _compared(function: Function, bounds: Bounds, clock: Clock) -> Threshold | None:
    neuron = None if function.has_free_rows else inequality(function.values(), clock)
    if not (neuron and bounds.allow(neuron.weights.values())):
        return None
    return neuron.renumbered(range(-1, len(function.inputs)))


def _first_rows(inputs: int) -> Rows:
    """Seeded random rows, from all low to all high."""
    draws = np.random.default_rng(0).random((_SAMPLES, inputs))
    return (draws < np.linspace(0, 1, _SAMPLES)[:, None]).astype(np.int8)


def _mistakes(
    function: Function, neuron: Threshold, known: Rows, clock: Clock
) -> tuple[Rows, Mask]:
    """Rows that the neuron gets wrong; none only if there are none.

    Most are found a step or two away from known rows near the threshold, which spares SAT.
    """
    inputs = len(function.inputs)
    weights = np.array([neuron.weights.get(position, 0) for position in range(inputs)])
    steps = np.eye(inputs + 1, inputs, dtype=np.int8)
    if len(known):
        near = known[least_of(np.abs(known @ weights - neuron.least + 0.5), 4 * inputs)]
        tries = min(64 * inputs, 2**22 // inputs)
        limits = [[len(near)], [len(steps)], [len(steps)]]
        start, first, second = np.random.default_rng(len(known)).integers(limits, size=(3, tries))
        rows, high = function.on(near[start] ^ steps[first] ^ steps[second]).cared(0)
        wrong = np.flatnonzero((rows @ weights >= neuron.least) != high)[:inputs]
        if len(wrong):
            return rows[wrong], high[wrong]
    placed = {inputs + 1: neuron.renumbered(range(1, inputs + 1))}
    row = function.wrong_row(Network(inputs, placed, [literal_of(inputs + 1)]), clock)
    return function.on(steps ^ np.array(row, np.int8) if row else steps[:0]).cared(0)
