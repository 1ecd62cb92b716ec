"""Choosing a neuron for each signal that the outputs need: few in all, and within a depth."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from gatesim.engine.boolean.program import variable_of
from gatesim.model.clock import Clock
from gatesim.synthesis.mapping.annealing import Annealer
from gatesim.synthesis.mapping.catalogue import Catalogue
from gatesim.synthesis.mapping.choices import Choices, Sources
from gatesim.synthesis.network import Network, Threshold

_SWEEPS, _FEWEST_SWEEPS = 48, 8
"""The first is divided by the fourth root of the neurons, so a hundred get 15. Ten times as many
sweeps would save only a few percent more neurons."""


def cover_of(inputs: int, chosen: Mapping[int, Threshold], outputs: Sequence[int]) -> Network:
    """The chosen neurons that the outputs need, each after those that it reads."""
    neurons: dict[int, Threshold] = {}
    stack = [*map(variable_of, reversed(outputs))]
    while stack:
        signal = stack.pop()
        if signal > inputs and signal not in neurons:
            neuron = chosen[signal]
            if missing := [s for s in neuron.weights if s > inputs and s not in neurons]:
                stack += [signal, *missing]
            else:
                neurons[signal] = neuron
    return Network(inputs, neurons, outputs)


def improved(choices: Choices, cover: Network, depth: float, clock: Clock) -> Network:
    """A small cover within `depth`, or as near to that as the choices allow."""
    if not cover.neurons:
        return cover
    catalogue = Catalogue(choices)
    # Finding these takes a pass for each level, and they matter only under a bound.
    earliest = catalogue.earliest() if depth < math.inf else [0] * len(choices.neurons)
    # With no bound, twice the present depth leaves every signal room to move.
    due = max(int(min(depth, 2 * cover.depth() + 10)), *(earliest[s] for s in cover.shown()))
    if cover.depth() > due:
        cover = _hurried(choices, cover, due, earliest)
    sweeps = max(_FEWEST_SWEEPS, round(_SWEEPS / len(cover.neurons) ** 0.25))
    found = Annealer(cover, earliest, due).run(catalogue, sweeps, clock)
    chosen = {signal: choices.neurons[signal][sources] for signal, sources in found.items()}
    return cover_of(cover.inputs, chosen, cover.outputs)


def shallowest(choices: Choices, cover: Network) -> Network:
    """The cover with each signal as early as it can be made from the signals before it."""
    depths = dict.fromkeys(range(cover.inputs + 1), 0)
    chosen = {}
    for signal, neuron in cover.neurons.items():
        options = {
            sources: (1 + max(map(depths.__getitem__, sources), default=0), len(sources))
            for sources in (neuron.sources(), *choices.neurons[signal])
            if all(source in depths for source in sources)
        }
        best = min(options, key=options.__getitem__)
        chosen[signal], (depths[signal], _) = choices.neurons[signal][best], options[best]
    return cover_of(cover.inputs, chosen, cover.outputs)


def _hurried(choices: Choices, cover: Network, depth: int, earliest: Sequence[int]) -> Network:
    """A cover within the depth. From the outputs back, each late signal takes an earlier neuron."""
    depths, chosen = cover.depths(), dict(cover.neurons)
    due = dict.fromkeys(cover.shown(), depth)
    waiting = defaultdict(list, {depth: sorted(due)})

    def cost(sources: Sources) -> float:
        """A guess at the neurons that it takes to have these sources before `deadline`."""
        if any(earliest[source] >= deadline for source in sources):
            return math.inf
        late = (depths[s] - deadline + 1 for s in sources if depths.get(s, 0) >= deadline)
        absent = (1 + earliest[s] / 2 for s in sources if s not in depths and s not in due)
        return math.fsum(map(math.sqrt, late)) + sum(absent) + len(sources) / 50

    for deadline in range(depth, 0, -1):
        for signal in waiting.pop(deadline, ()):
            if signal <= cover.inputs or due[signal] < deadline:
                continue
            if depths.get(signal, math.inf) > deadline:
                chosen[signal] = choices.neurons[signal][min(choices.neurons[signal], key=cost)]
            for source in chosen[signal].weights:
                if due.get(source, deadline) >= deadline:
                    due[source] = deadline - 1
                    waiting[deadline - 1].append(source)
    return cover_of(cover.inputs, chosen, cover.outputs)
