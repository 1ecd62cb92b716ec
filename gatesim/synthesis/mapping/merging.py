"""One neuron in place of a neuron and another that it reads, by algebra on their weights."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product

from gatesim.model.clock import Clock
from gatesim.synthesis.mapping.choices import Choices
from gatesim.synthesis.network import Network, Threshold

_FORMS = 2
"""How many neurons of a signal are merged with how many of each source. The work is its square."""
_LARGEST_LISTED_SUM = 1 << 14

Ratio = tuple[int, int]
"""A numerator and a denominator, which is 0 for infinity. `Fraction` is several times slower."""


def offer_merges(choices: Choices, cover: Network, clock: Clock) -> None:
    """For each neuron of the cover, offer neurons that do without some of its sources."""
    present = {*range(cover.inputs + 1), *cover.neurons}
    readers = Counter(source for neuron in cover.neurons.values() for source in neuron.weights)
    readers.update(cover.shown())
    forms = {}
    for signal, neuron in cover.neurons.items():
        others = filter(present.issuperset, choices.neurons[signal])
        narrowest = dict.fromkeys([neuron.sources(), *sorted(others, key=len)[:_FORMS]])
        forms[signal] = [choices.neurons[signal][sources] for sources in narrowest]
    linear = _linear_forms(choices, cover, present)
    for signal, neuron in cover.neurons.items():
        clock.tick()
        for is_linear, outers in ((True, linear.get(signal, [])), (False, forms[signal])):
            for outer in outers[:_FORMS]:
                for source in outer.weights:
                    for inner in linear.get(source, ()):
                        choices.offer(signal, substituted(outer, source, inner), is_linear)
        for outer in forms[signal][:_FORMS]:
            for source in outer.weights:
                for inner in forms.get(source, ()):
                    if merged := collapsed(outer, source, inner):
                        choices.offer(signal, merged)
        offer_absorbed(choices, signal, neuron, cover.neurons, readers)


def offer_absorbed(
    choices: Choices,
    signal: int,
    neuron: Threshold,
    neurons: Mapping[int, Threshold],
    readers: Mapping[int, int],
) -> Threshold:
    """Collapse into a neuron each source in turn that has no other reader. Gives the result."""
    for source in neuron.weights:
        if readers[source] == 1 and source in neurons and source in neuron.weights:
            merged = collapsed(neuron, source, neurons[source])
            if merged and choices.offer(signal, merged):
                neuron = merged
    return neuron


def _linear_forms(
    choices: Choices, cover: Network, present: set[int]
) -> dict[int, list[Threshold]]:
    """The narrowest ways in which signals of the cover are linear in others of it.

    An equation can be solved for any of its terms. So an adder's `a + b + cin = s + 2 cout` can
    take the place of `cin` as well as of `s`.
    """
    hidden = cover.neurons.keys() - cover.shown()
    found = defaultdict(list)
    for signal in cover.neurons:
        for sources, form in choices.linear.get(signal, {}).items():
            if present.issuperset(sources):
                found[signal].append(form)
                for source, weight in form.weights.items():
                    if abs(weight) == 1 and source in hidden:
                        found[source].append(_solved_for(source, signal, form))
    return {
        signal: sorted(forms, key=lambda form: len(form.weights))[: 2 * _FORMS]
        for signal, forms in found.items()
    }


def substituted(outer: Threshold, signal: int, inner: Threshold) -> Threshold:
    """`outer` without `signal`, which is linear: it is the sum of `inner`, less `least - 1`."""
    others = dict(outer.weights)
    weight = others.pop(signal)
    return _combined(1, others, weight, inner, outer.least + weight * (inner.least - 1))


def _solved_for(source: int, signal: int, inner: Threshold) -> Threshold:
    """The linear form of a source of weight 1 or -1, from that of the signal which reads it."""
    others = {**inner.weights, signal: -1}
    sign = others.pop(source)
    return Threshold({s: -sign * w for s, w in others.items()}, 1 - sign * (inner.least - 1))


def collapsed(outer: Threshold, signal: int, inner: Threshold) -> Threshold | None:
    """`outer` reading the sources of `inner` in place of `signal`, if some mix of the two does.

    See Lee, Kuo, Lai and Jiang, "Analytic approaches to the collapse operation and equivalence
    verification of threshold logic circuits" (2016).
    """
    others = dict(outer.weights)
    weight, least = others.pop(signal), outer.least
    if weight < 0:
        inner, weight, least = inner.inverted(), -weight, least - weight
    outer_sizes, outer_floor = _magnitudes(others)
    inner_sizes, inner_floor = _magnitudes(inner.weights)
    mix = _mix(outer_sizes, inner_sizes, weight, least - outer_floor, inner.least - inner_floor)
    if mix is None:
        return None
    times_outer, times_inner, least = mix
    least += times_outer * outer_floor + times_inner * inner_floor
    return _combined(times_outer, others, times_inner, inner, least)


def _magnitudes(weights: Mapping[int, int]) -> tuple[tuple[int, ...], int]:
    """The weights without their signs, in order, and the least sum that they had with them."""
    sizes = tuple(sorted(map(abs, weights.values())))
    return sizes, (sum(weights.values()) - sum(sizes)) // 2


def _combined(
    times_outer: int, outer: dict[int, int], times_inner: int, inner: Threshold, least: int
) -> Threshold:
    weights = {source: times_outer * weight for source, weight in outer.items()}
    for source, weight in inner.weights.items():
        if total := weights.pop(source, 0) + times_inner * weight:
            weights[source] = total
    return Threshold(weights, least)


@lru_cache(maxsize=1 << 16)
def _mix(
    others: tuple[int, ...], inner: tuple[int, ...], weight: int, least: int, inner_least: int
) -> tuple[int, int, int] | None:
    """The least factors for the two sums, and a threshold for their total. Weights are positive.

    The other sources of the outer neuron keep it low, or make it high, or leave it to the inner
    one. The total must tell the same in each of these cases.
    """
    stays_low, first_open = _sums_around(others, least - weight)
    last_open, fires = _sums_around(others, least)
    inner_low, inner_high = _sums_around(inner, inner_least)
    if first_open is None or last_open is None or inner_low is None or inner_high is None:
        return None
    highs, lows = [(first_open, inner_high)], [(last_open, inner_low)]
    if fires is not None:
        highs.append((fires, 0))
    if stays_low is not None:
        lows.append((stays_low, sum(inner)))
    # Each high pair of sums must outweigh each low one, which bounds the ratio inner : outer.
    lower, upper = (0, 1), (1, 0)
    for (outer_high, high), (outer_low, low) in product(highs, lows):
        if high > low and _is_less(lower, ratio := (outer_low - outer_high, high - low)):
            lower = ratio
        elif high < low and _is_less(ratio := (outer_high - outer_low, low - high), upper):
            upper = ratio
        elif high == low and outer_high <= outer_low:
            return None
    if not _is_less(lower, upper):
        return None
    times_inner, times_outer = _simplest_between(lower, upper)
    return times_outer, times_inner, min(times_outer * a + times_inner * b for a, b in highs)


def _sums_around(weights: Sequence[int], least: int) -> tuple[int | None, int | None]:
    """Of the sums of some of the weights, the greatest under `least` and the least from it."""
    total = sum(weights)
    if least <= 0 or least > total:
        return (None, 0) if least <= 0 else (total, None)
    if total > _LARGEST_LISTED_SUM:  # It is safe to assume that every sum occurs.
        return least - 1, least
    sums = 1
    for weight in weights:
        sums |= sums << weight
    upper = sums >> least
    return (sums % (1 << least)).bit_length() - 1, least + (upper & -upper).bit_length() - 1


def _is_less(a: Ratio, b: Ratio) -> bool:
    return a[0] * b[1] < b[0] * a[1]


def _simplest_between(lower: Ratio, upper: Ratio) -> Ratio:
    """The ratio with the least terms strictly between two, by their continued fractions."""
    (low, low_unit), (high, high_unit) = lower, upper
    whole, rest = divmod(low, low_unit)
    if _is_less((whole + 1, 1), upper):
        return whole + 1, 1
    unit, part = _simplest_between((high_unit, high - whole * high_unit), (low_unit, rest))
    return whole * unit + part, unit
