"""Choosing among the methods: one neuron, a symmetric network, mapping, exact search."""

import math
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gatesim.engine.boolean.program import literal_of
from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock, OutOfTime, share
from gatesim.model.errors import Note
from gatesim.model.progress import Progress, unreported
from gatesim.synthesis.circuits import as_network, computed_outputs
from gatesim.synthesis.exact.single import Attempt, single_neuron
from gatesim.synthesis.exact.small import minimised
from gatesim.synthesis.exact.symmetric import symmetric_network
from gatesim.synthesis.function import SMALL_INPUTS, Function
from gatesim.synthesis.identify import with_minimal_weights
from gatesim.synthesis.mapping.large import mappings
from gatesim.synthesis.network import Bounds, Network, Threshold, swept

DEFAULT_FANIN = 8
_SECONDS_AN_OUTPUT = 0.05


@dataclass(frozen=True)
class Job:
    spec: Circuit
    function: Function
    bounds: Bounds
    shallow: bool
    seconds: float
    """How long each search may take."""
    progress: Progress

    @cached_property
    def source(self) -> Network | None:
        """The specification's own neurons, if with minimal weights they meet the bounds."""
        network = with_minimal_weights(as_network(self.spec, self.function.inputs))
        return network if network.within(self.bounds) else None


class Found(NamedTuple):
    network: Network
    minimal: bool
    bounds: Bounds
    """Those that applied, the default included."""


class NoNeuron(NamedTuple):
    """An output that is not one neuron."""

    output: str
    part: Function
    attempt: Attempt


def fewest(job: Job) -> Found:
    """The result of the first method that applies, improved by exact search if it is small."""
    found = _without_mapping(job)
    if len(job.function.inputs) > SMALL_INPUTS:
        if job.bounds.fanin == math.inf:
            job = replace(job, bounds=job.bounds._replace(fanin=DEFAULT_FANIN))
        return found or _mapped(job, share(job.progress, 0.1, 1))
    found = found or _mapped(job, unreported)
    if found.minimal:
        return found
    clock = Clock(job.seconds, share(job.progress, 0.1, 1))
    room = len(job.spec.neuron_names) if job.shallow else None
    network, minimal = minimised(job.function.table, found.network, job.bounds, room, clock)
    return Found(network, minimal, job.bounds)


def one_each(job: Job, progress: Progress) -> Found | NoNeuron:
    """The minimal neuron for each output, or an output that has none."""
    function, inputs = job.function, len(job.function.inputs)
    clock = Clock(job.seconds + _SECONDS_AN_OUTPUT * function.outputs, progress)
    signals = {name: signal for signal, name in enumerate(function.inputs, 1)}
    neurons: dict[int, Threshold] = {}
    try:
        for output in function.narrowest_first():
            clock.tick()
            part = function.part([output])
            spans = np.array([1 + (job.spec.kinds[x] == "bipolar") for x in part.inputs], np.int8)
            attempt = single_neuron(part, spans // spans.min(initial=2), job.bounds, clock)
            if not attempt.neuron:
                return NoNeuron(computed_outputs(job.spec)[output], part, attempt)
            neurons[inputs + 1 + output] = attempt.neuron.renumbered(
                [*map(signals.__getitem__, part.inputs)]
            )
    except OutOfTime:
        if not job.source or job.source.depth() > 1:
            raise
        message = "the search for the smallest weights could not finish, so the source's are kept"
        warnings.warn(Note(message), stacklevel=1)
        return Found(job.source, function.outputs == 1, job.bounds)
    network = Network(inputs, neurons, [*map(literal_of, sorted(neurons))])
    if len(neurons) == 1:
        return Found(network, True, job.bounds)
    # Outputs that differ only on free rows might yet share a neuron.
    shared = swept(inputs, neurons.items(), network.outputs)
    return Found(shared, not function.has_free_rows, job.bounds)


def _without_mapping(job: Job) -> Found | None:
    with suppress(OutOfTime):
        if isinstance(found := one_each(job, share(job.progress, 0, 0.05)), Found):
            return found
    clock = Clock(job.seconds, share(job.progress, 0.05, 0.1))
    with suppress(OutOfTime):
        if result := symmetric_network(job.function, job.bounds, job.shallow, clock):
            network, minimal = result
            chosen = _best(job, [network])
            return Found(chosen, minimal and chosen is network, job.bounds)
    return None


def _mapped(job: Job, progress: Progress) -> Found:
    networks = mappings(job.function, job.source, job.bounds, job.shallow, progress)
    return Found(with_minimal_weights(_best(job, networks)), False, job.bounds)


def _best(job: Job, networks: Sequence[Network]) -> Network:
    """The best that has no more neurons than a source that meets the bounds."""

    def cost(network: Network) -> tuple[int, int]:
        return network.cost(job.shallow)

    best, most = min(networks, key=cost), len(job.spec.neuron_names)
    if best.size() <= most or not job.source:
        return best
    allowed = min([job.source, *(other for other in networks if other.size() <= most)], key=cost)
    if cost(best) < cost(allowed):
        message = (
            f"depth {best.depth()} is possible with {best.size():,} neurons, but a result never has"
            f" more than its source's {most:,}; to lift that, convert the source to .aig first"
        )
        warnings.warn(Note(message), stacklevel=1)
    return allowed
