"""Choosing among the methods: one neuron, a symmetric network, digits, mapping, exact search."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from gatesim.engine.boolean.program import literal_of
from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock, OutOfTime, share
from gatesim.model.errors import Note
from gatesim.model.progress import Progress, unreported
from gatesim.solvers.separability import Conflict, separate
from gatesim.synthesis.arithmetic.digits import digit_network
from gatesim.synthesis.arithmetic.sums import is_proved, words_in
from gatesim.synthesis.circuits import as_network, computed_outputs
from gatesim.synthesis.decomposition import designs_from_table
from gatesim.synthesis.exact.search import MOST_NEURONS
from gatesim.synthesis.exact.single import Attempt, single_neuron
from gatesim.synthesis.exact.small import minimised
from gatesim.synthesis.exact.symmetric import symmetric_network
from gatesim.synthesis.function import SMALL_INPUTS, Function
from gatesim.synthesis.identify import with_minimal_weights
from gatesim.synthesis.mapping.mapper import Mapped, mappings
from gatesim.synthesis.network import Bounds, Network, Threshold, joined, swept

SEARCH_SECONDS = 10
"""For each search that could go on for ever, when there is no timeout."""

_SECONDS_AN_OUTPUT = 0.05
_FEW_WIRES = 3_000  # A design this small is mapped in a few seconds, so it can have rivals.
# Only trying every row proves some multipliers. That is sure to end, so it is worth a longer wait.
_SIMULATED_INPUTS, _SIMULATED_SECONDS = 32, 180
_WIRES_A_NEURON = 6  # About what mapping makes of a netlist.
_RIVALS = 3
_TRIAL_STEPS = 4  # Of the mapper, to show which of several designs is best.
_FEW_NEURONS = 8  # Exact search on one input more than SMALL_INPUTS gets nowhere past this.


@dataclass(frozen=True)
class Job:
    spec: Circuit
    function: Function
    bounds: Bounds
    depth: float
    """Being within this goes before having few neurons. It is 1 to ask for the least depth."""
    deadline: Clock
    progress: Progress

    @cached_property
    def source(self) -> Network:
        """The specification's own neurons."""
        return with_minimal_weights(as_network(self.spec, self.function.inputs))

    def seconds(self, fraction: float, default: float = SEARCH_SECONDS) -> float:
        """The time for one search: a fraction of what is left, or the default with no timeout."""
        left = self.deadline.left()
        return default if left == math.inf else fraction * left


class Found(NamedTuple):
    network: Network
    minimal: bool = False
    limits: Bounds | None = None
    """What held merging back, if that was more than the bounds."""
    reference: Network | None = None
    """A network that is known to equal the specification, and is easier to compare with."""


class NoNeuron(NamedTuple):
    """An output that is not one neuron."""

    output: str
    part: Function
    attempt: Attempt


def fewest(job: Job) -> Found:
    """The best that any method finds by the deadline. Raises OutOfTime if that is nothing."""
    contest = _Contest(job)
    with suppress(OutOfTime):
        contest.run()
    if not contest.entries:
        raise OutOfTime
    best = contest.best()
    if best.network.depth() <= 1:  # Its weights are minimal for the kinds of the inputs.
        return best
    return best._replace(network=with_minimal_weights(best.network))


def one_each(job: Job, fraction: float, progress: Progress) -> Found | NoNeuron:
    """The minimal neuron for each output, or an output that has none."""
    function, inputs = job.function, len(job.function.inputs)
    seconds = job.seconds(fraction) + _SECONDS_AN_OUTPUT * function.outputs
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


class _Contest:
    """The methods in turn, each entering what it finds. Any of them may run out of time."""

    def __init__(self, job: Job) -> None:
        self.entries: list[Found] = []
        self._job = job
        self._refusal: NoNeuron | None = None

    def best(self) -> Found:
        return min(self.entries, key=lambda f: (f.network.cost(self._job.depth), not f.minimal))

    def run(self) -> None:
        job, inputs = self._job, len(self._job.function.inputs)
        if self._by_one_each() or self._by_count():
            if inputs > SMALL_INPUTS or self.best().minimal:
                return
        elif inputs > SMALL_INPUTS and self._by_digits():
            return
        designs = self._designs
        searched = False
        if inputs <= SMALL_INPUTS:  # A first cover spares the search its longest steps, cheaply.
            self._map(designs[0], unreported, steps=1)
            if searched := self.best().network.size() <= MOST_NEURONS:
                self._search(job.seconds(0.7), share(job.progress, 0.1, 0.3))
        self._map_all(designs, share(job.progress, 0.3, 0.9))
        if inputs <= SMALL_INPUTS and not searched:
            self._search(job.seconds(1), share(job.progress, 0.9, 1))
        elif inputs == SMALL_INPUTS + 1 and self.best().network.size() <= _FEW_NEURONS:
            self._search(job.seconds(1) / 2, share(job.progress, 0.9, 1))

    def _enter(self, found: Found) -> None:
        if found.network.within(self._job.bounds):
            is_least = found.network.size() == 2 and self._needs_two
            self.entries.append(found._replace(minimal=found.minimal or is_least))

    @cached_property
    def _needs_two(self) -> bool:
        """Whether there is one output, and it is proved to be no single neuron."""
        if not self._refusal or self._job.function.outputs > 1:
            return False
        attempt = self._refusal.attempt
        return attempt.ruled_out or isinstance(separate(attempt.rows, attempt.high), Conflict)

    def _has_minimum(self) -> bool:
        return bool(self.entries) and self.best().minimal

    def _by_one_each(self) -> bool:
        """Whether each output is one neuron. Otherwise the source is the first entry."""
        job = self._job
        with suppress(OutOfTime):
            if isinstance(found := one_each(job, 0.3, share(job.progress, 0, 0.05)), Found):
                self.entries.append(found)
                return True
            self._refusal = found
        self._enter(Found(job.source))
        return False

    def _is_on_time(self, network: Network) -> bool:
        """By now one level is known not to do, or not to be within reach."""
        return network.depth() <= max(self._job.depth, 2)

    def _by_count(self) -> bool:
        """Whether the function is symmetric, and has a network that needs no more work."""
        job = self._job
        clock = Clock(job.seconds(0.3), share(job.progress, 0.05, 0.1))
        with suppress(OutOfTime):
            if result := symmetric_network(job.function, job.bounds, job.depth, clock):
                self._enter(Found(*result))
                return self._is_on_time(result[0])
        return False

    def _by_digits(self) -> bool:
        """Whether outputs are digits of sums, and that leaves nothing for other methods."""
        job, words = self._job, self._words()
        if not words:
            return False
        taken = {place for places, _ in words for place in places}
        others = [place for place in range(job.function.outputs) if place not in taken]
        reference = joined([*words, (others, job.source.part(others))])
        self._enter(Found(reference, reference=reference))
        for network, limits in self._mappings(self._designs[0].part(others)) if others else ():
            self._enter(Found(joined([*words, (others, network)]), False, limits, reference))
        if not self.entries:
            return False
        best = self.best().network
        if best.size() <= len(best.outputs) + 1:  # Only a sum's overflow is hidden.
            return self._is_on_time(best)
        return self._is_on_time(best) and job.source.wires() > _FEW_WIRES

    def _words(self) -> list[tuple[Sequence[int], Network]]:
        """The places of outputs that are proved to be the digits of a sum, and neurons for them."""
        job, source, found = self._job, self._job.source, []
        if job.function.has_free_rows:
            return []
        for word in words_in(job.function.values(), job.function.supports(), job.deadline):
            network = digit_network(word, source.inputs, job.bounds, job.depth)
            if not network or not self._is_on_time(network):
                continue
            others = [place for place in range(len(source.outputs)) if place not in word.outputs]
            freed = source.wires() - source.part(others).wires()
            repays = source.wires() <= _FEW_WIRES or network.size() * _WIRES_A_NEURON <= freed
            inputs = len({position for term in word.weights for position in term})
            patience = _SIMULATED_SECONDS if inputs <= _SIMULATED_INPUTS else SEARCH_SECONDS
            if repays and is_proved(word, source, job.seconds(0.5, patience)):
                found.append((word.outputs, network))
        return found

    @cached_property
    def _designs(self) -> list[Network]:
        """Of the source and the networks made from its table, those that are worth mapping."""
        job, designs = self._job, [self._job.source]
        for design in designs_from_table(job.function, job.bounds.fanin, job.deadline):
            self._enter(Found(design))
            if design not in designs:
                designs.append(design)
        first, *others = sorted(designs, key=Network.wires)
        most = min(3 * first.wires(), _FEW_WIRES)
        return [first, *(design for design in others if design.wires() <= most)][:_RIVALS]

    def _map_all(self, designs: Sequence[Network], progress: Progress) -> None:
        """Rival designs get a few steps each. Then a small winner is mapped afresh."""
        is_small = designs[0].wires() <= _FEW_WIRES
        part = 1 / (len(designs) + is_small)
        for done, design in enumerate(designs):
            steps = _TRIAL_STEPS if len(designs) > 1 else None
            self._map(design, share(progress, done * part, (done + 1) * part), steps)
        again, progress = is_small, share(progress, 1 - part, 1)
        while again and not (best := self.best()).reference:
            self._map(best.network, progress, limits=best.limits)
            # Each time balances the graph once more, which is worth repeating while depth is short.
            depth, progress = self.best().network.depth(), unreported
            again = max(self._job.depth, 2) < depth < best.network.depth()

    def _map(
        self,
        design: Network,
        progress: Progress,
        steps: int | None = None,
        limits: Bounds | None = None,
    ) -> None:
        mapped = islice(self._mappings(design, progress), steps)
        while not self._has_minimum() and (step := next(mapped, None)):
            self._enter(Found(step.network, limits=step.limits or limits))

    def _mappings(self, design: Network, progress: Progress = unreported) -> Iterator[Mapped]:
        job = self._job
        return mappings(design, job.bounds, job.depth, job.deadline, progress)

    def _search(self, seconds: float, progress: Progress) -> None:
        job, best = self._job, self.best()
        if best.minimal:
            return
        clock = Clock(seconds, progress)
        network, minimal = minimised(job.function.table, best.network, job.bounds, job.depth, clock)
        self._enter(Found(network, minimal))
