"""The same neurons and wires with small whole weights, each neuron keeping its function."""

import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gatesim.engine.boolean.lowering import integer_form
from gatesim.engine.rows import bit_matrix
from gatesim.model.building.editing import with_neurons
from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock, OutOfTime
from gatesim.model.errors import CircuitError, Note, counted
from gatesim.model.neuron import LEVELS, Neuron
from gatesim.model.numbers import Number, as_integers, simplest
from gatesim.solvers.linear_program import least_of
from gatesim.synthesis.argmax_weights import Levels, has_same_winners, smaller_layers
from gatesim.synthesis.circuits import rescaled
from gatesim.synthesis.function import TABLE_INPUTS
from gatesim.synthesis.identify import WIDEST_MINIMISED
from gatesim.synthesis.network import Bounds
from gatesim.synthesis.weights import Mask, Rows, minimal_neuron, rounded_neuron

_WIDEST_HALVED = 32  # Each half of such a neuron's sources has 65,536 rows.
_FINEST_GRID = 128  # The largest weight of 8 bits.
_BOUNDED_SECONDS = 10  # For each neuron, the search for whole weights within --max-weight.
_HARD = {"sigmoid": "step", "tanh": "sign", "softmax": "argmax"}

Rule = tuple[tuple[int, ...], int]
"""A weight for each source as a bit, and the least sum that fires."""


def hardened(spec: Circuit) -> Circuit:
    """The circuit with each smooth neuron made the step that it approaches."""
    for name, kind in spec.kinds.items():
        if kind in ("relu", "linear"):
            raise CircuitError(
                f"`{name}` is {kind}, so other weights would change its value",
                fix="Leave out --keep-structure."
                if spec.graph.out_degree(name)
                else "If this is a classifier's last layer, give --argmax.",
            )
    smooth = [neuron for neuron in spec.neurons() if neuron.activation in _HARD]
    steps = (n._replace(activation=_HARD[n.activation], fire_on_tie=None) for n in smooth)
    return with_neurons(spec, steps) if smooth else spec


def quantised(spec: Circuit, largest: float, clock: Clock | None) -> Circuit:
    """Whole weights, if possible within `largest`. Without a clock they are only scaled."""
    smallest = cache(_smallest)  # A netlist has few different rules.

    def with_whole_weights(units: list[Neuron], clock: Clock | None) -> list[Neuron]:
        if (levels := _source_levels(units[0], spec.kinds)) is None:
            return _scaled(units)
        if units[0].activation == "argmax":
            scaled = _scaled(units)
            if not clock or _largest_weight(scaled) <= 1:
                return scaled
            return min([scaled, *smaller_layers(units, levels, clock)], key=_largest_weight)
        (neuron,) = units
        rule, spans = _rule(neuron, spec.kinds), tuple(high - low for low, high in levels)
        weights, least = smallest(rule, spans, largest, clock) if clock else rule
        new = rescaled(dict(zip(neuron.weights, weights, strict=True)), least, spec.kinds)
        return [neuron._replace(weights=new.weights, bias=new.bias)]

    changed, late = [], 0
    for units in _scaled_together(spec):
        try:
            changed += with_whole_weights(units, clock)
        except OutOfTime:
            changed += with_whole_weights(units, None)
            late += len(units)
    if late:
        message = f"time ran out, so the weights of {counted(late, 'neuron')} are only scaled"
        warnings.warn(Note(message), stacklevel=1)
    return with_neurons(spec, changed)


def has_same_neurons(circuit: Circuit, spec: Circuit) -> bool:
    """Whether each neuron is proved to have the function of its namesake, over the same sources."""
    for units in _scaled_together(spec):
        others = [circuit.neuron(unit.name) for unit in units]
        for unit, other in zip(units, others, strict=True):
            if ([*unit.weights], unit.activation) != ([*other.weights], other.activation):
                return False
        levels = _source_levels(units[0], spec.kinds)
        if levels is not None and units[0].activation != "argmax":
            if not _agree(_rule(units[0], spec.kinds), _rule(others[0], spec.kinds)):
                return False
        elif _scaled(units) != _scaled(others) and (
            levels is None or not has_same_winners(units, others, levels)
        ):
            return False
    return True


def _scaled_together(spec: Circuit) -> Iterator[list[Neuron]]:
    """Each neuron alone, but the units of an argmax layer together, since their sums compete."""
    for neuron in spec.neurons():
        if neuron.activation != "argmax":
            yield [neuron]
        elif neuron.layer and spec.layers[neuron.layer][0] == neuron.name:
            yield [*spec.neurons(spec.layers[neuron.layer])]


def _source_levels(neuron: Neuron, kinds: Mapping[str, str]) -> Levels | None:
    """The low and high of each source, or None if some source is not two-valued."""
    levels = [LEVELS[kinds[source]] for source in neuron.weights if kinds[source] in LEVELS]
    return levels if len(levels) == len(neuron.weights) else None


def _largest_weight(units: Sequence[Neuron]) -> Number:
    return max(unit.largest_weight for unit in units)


def _scaled(units: Sequence[Neuron]) -> list[Neuron]:
    """The neurons times the one number that makes their weights whole and in lowest terms."""
    whole, scale = as_integers(weight for unit in units for weight in unit.weights.values())
    factor = Fraction(scale, math.gcd(*whole) or 1)

    def times(number: Number) -> Number:
        return simplest(factor * number)

    return [
        unit._replace(weights={s: times(w) for s, w in unit.weights.items()}, bias=times(unit.bias))
        for unit in units
    ]


def _rule(neuron: Neuron, kinds: Mapping[str, str]) -> Rule:
    weights, least = integer_form(neuron, kinds).in_lowest_terms()
    return tuple(weights.values()), least


def _agree(rule: Rule, small: Rule) -> bool:
    if rule == small:
        return True
    if len(rule[0]) > _WIDEST_HALVED:
        return _is_near_multiple(rule, small)
    return not len(_Halves(rule).mistakes(small)[0])


def _smallest(rule: Rule, spans: tuple[int, ...], largest: float, clock: Clock) -> Rule:
    """`spans` is how far each source moves from low to high, which decides what is small."""
    clock.tick()
    unit = min(spans, default=1)
    steps = np.array(spans, np.int8) // unit
    found = (
        _on_a_grid(rule) if len(spans) > _WIDEST_HALVED else _fitted(rule, steps, largest, clock)
    )

    def size(each: Rule) -> float:
        sizes = [abs(weight) * 2 // span for weight, span in zip(each[0], spans, strict=True)]
        return max(sizes, default=0) // (math.gcd(*sizes) or 1)

    return found if found and size(found) <= size(rule) else rule


def _fitted(rule: Rule, steps: Rows, largest: float, clock: Clock) -> Rule | None:
    """A linear program on the rows nearest the threshold, and on any that it gets wrong."""
    halves, inputs = _Halves(rule), len(steps)
    rows, high = halves.every_row() if inputs <= TABLE_INPUTS else halves.nearest()
    while True:
        clock.tick()
        if inputs <= WIDEST_MINIMISED:
            neuron = minimal_neuron(rows * steps, high, Bounds()).neuron
        else:
            neuron = rounded_neuron(rows * steps, high, Bounds())
        if neuron and neuron.largest_weight() > largest:
            seconds = min(_BOUNDED_SECONDS, clock.left())
            neuron = (
                minimal_neuron(rows * steps, high, Bounds(weight=largest), seconds).neuron or neuron
            )
        if not neuron:
            return None
        weights = (neuron.weights.get(place, 0) * int(step) for place, step in enumerate(steps))
        small = tuple(weights), neuron.least
        more, wanted = halves.mistakes(small)
        if not len(more):
            return small
        rows, high = np.vstack([rows, more]), np.concatenate([high, wanted])


class _Halves:
    """All rows of a rule as pairs of half rows, which takes the square root of the time to search.

    The second halves are in the order of their sums, so for each first half the rule is low up to
    some place and high from there (Horowitz and Sahni, 1974).
    """

    def __init__(self, rule: Rule) -> None:
        weights, least = rule
        self._split = len(weights) // 2
        first, second = (
            bit_matrix(range(1 << width), width)
            for width in (self._split, len(weights) - self._split)
        )
        sums = _all_sums(weights[self._split :])
        order = np.argsort(sums, kind="stable")
        self._first, self._second, self._sums = first, second[order], sums[order]
        self._needed = least - _all_sums(weights[: self._split])
        self._first_high = np.searchsorted(self._sums, self._needed)

    def every_row(self) -> tuple[Rows, Mask]:
        return self._rows(*np.indices((len(self._first), len(self._second))).reshape(2, -1))

    def nearest(self) -> tuple[Rows, Mask]:
        """The rows nearest the threshold, about 100 for each source."""
        firsts = np.tile(np.arange(len(self._first)), 2)
        seconds = np.r_[self._first_high - 1, self._first_high].clip(0, len(self._second) - 1)
        near = least_of(abs(self._sums[seconds] - self._needed[firsts]), 200 * self._split)
        return self._rows(firsts[near], seconds[near])

    def mistakes(self, small: Rule) -> tuple[Rows, Mask]:
        """Some of the rows on which other weights differ; none only if there are none."""
        weights, count = np.array(small[0], np.int64), len(self._second)
        needed = small[1] - self._first @ weights[: self._split]
        # Each sum carries its place in its last digits, so that the extremes can be traced.
        keys = self._second @ weights[self._split :] * count + np.arange(count)
        has_low, has_high = (np.flatnonzero(self._first_high != end) for end in (0, count))
        best_low = np.maximum.accumulate(keys)[self._first_high[has_low] - 1]
        worst_high = np.minimum.accumulate(keys[::-1])[::-1][self._first_high[has_high]]
        firsts, seconds = np.r_[has_low, has_high], np.r_[best_low, worst_high] % count
        slack = np.r_[
            needed[has_low] - 1 - best_low // count, worst_high // count - needed[has_high]
        ]
        worst = least_of(slack, 8 * len(weights) + 1)
        worst = worst[slack[worst] < 0]
        return self._rows(firsts[worst], seconds[worst])

    def _rows(self, firsts: Rows, seconds: Rows) -> tuple[Rows, Mask]:
        rows = np.hstack([self._first[firsts], self._second[seconds]])
        return rows, seconds >= self._first_high[firsts]


def _all_sums(weights: Sequence[int]) -> NDArray[np.object_]:
    """By row, in Python's integers, since a trained weight can have any number of digits."""
    sums = np.zeros(1, object)
    for weight in reversed(weights):
        sums = np.r_[sums, sums + weight]
    return sums


def _on_a_grid(rule: Rule) -> Rule | None:
    """For a wide neuron: its weights rounded to a few steps, if the errors never add up to one."""
    weights, least = rule
    top = max(map(abs, weights)) or 1
    shares = np.array([weight / top for weight in weights])
    for steps in range(1, _FINEST_GRID):
        if abs((rounded := (shares * steps).round()) - shares * steps).sum() < 1:
            small = tuple(map(int, rounded))
            for threshold in (least * steps // top + more for more in (0, 1, 2)):
                if _is_near_multiple(rule, (small, threshold)):
                    return small, threshold
    return None


def _is_near_multiple(rule: Rule, small: Rule) -> bool:
    """Whether the rule is so near a multiple of the small one that no row can tell them apart."""
    (weights, least), (small_weights, small_least) = rule, small
    step = Fraction(max(map(abs, weights)), max(map(abs, small_weights)) or 1)
    errors = [w - step * v for w, v in zip(weights, small_weights, strict=True)]
    lowest, highest = sum(e for e in errors if e < 0), sum(e for e in errors if e > 0)
    return step * (small_least - 1) + highest < least <= step * small_least + lowest
