"""Choosing among the methods: one neuron, counts, arithmetic, mapping, pruning, exact search."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from gatesim.model.clock import OutOfTime, share
from gatesim.solvers.separability import Conflict, separate
from gatesim.synthesis.arithmetic.digits import digit_network
from gatesim.synthesis.arithmetic.quotients import quotient_network
from gatesim.synthesis.arithmetic.sums import is_proved, words_in
from gatesim.synthesis.decomposition import designs_from_table
from gatesim.synthesis.exact.small import minimised
from gatesim.synthesis.exact.symmetric import symmetric_network
from gatesim.synthesis.function import SMALL_INPUTS, TABLE_INPUTS
from gatesim.synthesis.identify import with_minimal_weights
from gatesim.synthesis.job import SEARCH_SECONDS, Found, Job
from gatesim.synthesis.mapping.choices import merge_limits
from gatesim.synthesis.mapping.mapper import mappings
from gatesim.synthesis.mapping.pruning import can_prune, prunings
from gatesim.synthesis.mapping.rivals import (
    FEW_WIRES,
    VERY_FEW_WIRES,
    best_mappings,
    will_prune,
    worth_mapping,
)
from gatesim.synthesis.network import Network, joined
from gatesim.synthesis.one_each import NoNeuron, one_each

# Only trying every row proves some multipliers. That is sure to end, so it is worth a longer wait.
_SIMULATED_INPUTS, _SIMULATED_SECONDS = 32, 180
_WIRES_PER_NEURON = 6  # About what mapping makes of a netlist.
_FEW_NEURONS = 8  # Exact search on one input more than SMALL_INPUTS gets nowhere past this.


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


class _Contest:
    """The methods in turn, each entering what it finds. Any of them may run out of time."""

    def __init__(self, job: Job) -> None:
        self.entries: list[Found] = []
        self._job = job
        self._refusal: NoNeuron | None = None

    def best(self) -> Found:
        return min(self.entries, key=lambda f: (f.network.cost(self._job.depth), not f.minimal))

    def run(self) -> None:
        inputs = len(self._job.function.inputs)
        if self._by_one_each() or self._by_count():
            if inputs > SMALL_INPUTS or self.best().minimal:
                return
        elif inputs > SMALL_INPUTS and self._by_digits():
            return
        if not self._by_quotient():
            self._map()
            self._remap()
        self._prune()
        if inputs <= SMALL_INPUTS:
            self._search(1)
        elif inputs == SMALL_INPUTS + 1 and self.best().network.size() <= _FEW_NEURONS:
            self._search(0.5)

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

    def _follow(self, steps: Iterable[Found]) -> None:
        """Enter each, until there is a proved minimum."""
        steps = iter(steps)
        while not (self.entries and self.best().minimal) and (found := next(steps, None)):
            self._enter(found)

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

    def _is_shallow_enough(self, network: Network) -> bool:
        """A depth of 1 has been tried by now, so 2 is the least that can be asked."""
        return network.depth() <= max(self._job.depth, 2)

    def _by_count(self) -> bool:
        """Whether the function is symmetric, and has a network that needs no more work."""
        job = self._job
        clock = job.search_clock(0.5, share(job.progress, 0.05, 0.1))
        with suppress(OutOfTime):
            if result := symmetric_network(job.function, job.bounds, job.depth, clock):
                self._enter(Found(*result))
                return self._is_shallow_enough(result[0])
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
        if others:
            rest = self._designs[0].part(others)
            for network, limits in mappings(rest, job.bounds, job.depth, job.deadline):
                self._enter(Found(joined([*words, (others, network)]), False, limits, reference))
        return self._needs_no_mapping(FEW_WIRES if others else VERY_FEW_WIRES)

    def _by_quotient(self) -> bool:
        """Whether the outputs are a sum's leading digits, and that leaves nothing for mapping."""
        job = self._job
        if not SMALL_INPUTS < len(job.function.inputs) <= TABLE_INPUTS:
            return False
        if not (network := quotient_network(job.function.table, job.deadline)):
            return False
        self._enter(Found(network))
        # A sum with products fits any table that has few enough rows.
        most_wires = math.inf if job.function.has_free_rows else VERY_FEW_WIRES
        return self._needs_no_mapping(most_wires) and self.best().network is network

    def _needs_no_mapping(self, most_wires: float) -> bool:
        """Whether to settle for an arithmetic form.

        Mapping seldom beats one. It gets a try only if the form has hidden neurons to spare, and
        the source has at most so many wires.
        """
        if not self.entries or not self._is_shallow_enough(best := self.best().network):
            return False
        hidden = best.size() - len(best.outputs)
        spare = len(best.outputs) if best.depth() <= 2 else 1  # A carry each, or one overflow.
        return hidden <= spare or self._job.source.wires() > most_wires

    def _words(self) -> list[tuple[Sequence[int], Network]]:
        """The places of outputs that are proved to be the digits of a sum, and neurons for them."""
        job, source, found = self._job, self._job.source, []
        if job.function.has_free_rows:
            return []
        for word in words_in(job.function.values(), job.function.supports(), job.deadline):
            network = digit_network(word, source.inputs, job.bounds, job.depth)
            if not network or not self._is_shallow_enough(network):
                continue
            others = [place for place in range(len(source.outputs)) if place not in word.outputs]
            freed = source.wires() - source.part(others).wires()
            repays = source.wires() <= FEW_WIRES or network.size() * _WIRES_PER_NEURON <= freed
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
        return worth_mapping(designs)

    def _map(self) -> None:
        job = self._job
        steps = best_mappings(self._designs, job.bounds, job.depth, job.deadline)
        for done, (network, limits) in enumerate(steps, 1):
            self._enter(Found(network, limits=limits))
            share(job.progress, 0.1, 0.8)(done, done + 1)  # How many steps follow is not known.
            if self.best().minimal:
                return

    def _remap(self) -> None:
        """Map the best network afresh: as gates, it has shapes that its design had not.

        That is cheap if it is very small. Each time also balances the gates once more, which is
        worth repeating while that brings the depth nearer to its bound.
        """
        job, best, last_depth = self._job, self.best(), math.inf
        again = best.network.wires() <= VERY_FEW_WIRES and not will_prune(best.network, job.bounds)
        while not best.reference and self._designs[0].wires() <= FEW_WIRES:
            if not (again or max(job.depth, 2) < best.network.depth() < last_depth):
                return
            steps = mappings(best.network, job.bounds, job.depth, job.deadline)
            self._follow(Found(network, limits=limits or best.limits) for network, limits in steps)
            again, best, last_depth = False, self.best(), best.network.depth()

    def _prune(self) -> None:
        job, best = self._job, self.best()
        if can_prune(best.network) and not best.minimal:
            limits = merge_limits(job.bounds)
            steps = prunings(best.network, job.function.table, limits, job.depth, job.deadline)
            self._follow(Found(network, limits=best.limits) for network in steps)

    def _search(self, fraction: float) -> None:
        job, best = self._job, self.best()
        if not best.minimal:
            clock = job.search_clock(fraction, share(job.progress, 0.8, 1))
            table = job.function.table
            self._enter(Found(*minimised(table, best.network, job.bounds, job.depth, clock)))
