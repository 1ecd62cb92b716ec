"""One neuron for each output."""

import warnings
from typing import NamedTuple

import numpy as np

from gatesim.engine.boolean.program import literal_of
from gatesim.model.clock import Clock, OutOfTime
from gatesim.model.errors import Note
from gatesim.model.progress import Progress
from gatesim.synthesis.circuits import computed_outputs
from gatesim.synthesis.exact.single import Attempt, single_neuron
from gatesim.synthesis.function import Function
from gatesim.synthesis.job import Found, Job
from gatesim.synthesis.network import Network, Threshold, swept

_SECONDS_PER_OUTPUT = 0.05  # Added to the limit, so that thousands of easy outputs fit in it.


class NoNeuron(NamedTuple):
    """An output that is not one neuron."""

    output: str
    part: Function
    attempt: Attempt


def one_each(job: Job, fraction: float, progress: Progress) -> Found | NoNeuron:
    """The minimal neuron for each output, or an output that has none."""
    function, inputs = job.function, len(job.function.inputs)
    seconds = job.seconds(fraction) + _SECONDS_PER_OUTPUT * function.outputs
    clock = Clock(min(seconds, job.deadline.left()), progress)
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
            sources = [signals[name] for name in part.inputs]
            neurons[inputs + 1 + output] = attempt.neuron.renumbered(sources)
    except OutOfTime:
        if job.source.depth() > 1 or not job.source.within(job.bounds):
            raise
        message = "the search for the smallest weights could not finish, so the source's are kept"
        warnings.warn(Note(message), stacklevel=1)
        return Found(job.source, function.outputs == 1)
    network = Network(inputs, neurons, [*map(literal_of, sorted(neurons))])
    if len(neurons) == 1:
        return Found(network, True)
    # Outputs that differ only on free rows might yet share a neuron.
    return Found(swept(network), not function.has_free_rows)
