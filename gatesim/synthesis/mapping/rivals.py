"""Mapping several designs of one function, with the effort going to the one that does best."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gatesim.model.clock import Clock
from gatesim.synthesis.mapping.mapper import Mapped, mappings
from gatesim.synthesis.mapping.pruning import can_prune
from gatesim.synthesis.network import Bounds, Network

FEW_WIRES = 3_000
"""A design this small is mapped in a few seconds, so it can be mapped more than once."""
VERY_FEW_WIRES = 400
"""And this one in a few tenths of a second."""

_RIVALS = 3
_TRIAL_STEPS = 2  # A first cover and its annealing already show which design is best.
_STEPS_BEFORE_PRUNING = 2  # After the trial. Pruning then finds what more would, and sooner.
_PRUNING_FANIN = 8  # With less, few of the neurons that pruning fits are narrow enough.


def worth_mapping(designs: Sequence[Network]) -> list[Network]:
    """The design with the fewest wires, and then any rivals that are small and not far behind."""
    first, *others = sorted(designs, key=Network.wires)
    most = min(3 * first.wires(), FEW_WIRES)
    return [first, *(design for design in others if design.wires() <= most)][:_RIVALS]


def will_prune(network: Network, bounds: Bounds) -> bool:
    """Whether pruning can be relied on to finish the work."""
    return bounds.fanin >= _PRUNING_FANIN and can_prune(network)


def best_mappings(
    designs: Sequence[Network], bounds: Bounds, depth: float, clock: Clock
) -> Iterator[Mapped]:
    """Networks that equal one of the designs, and meet the bounds."""
    trials: list[tuple[Network, Iterator[Mapped]]] = []
    for design in designs:
        run = mappings(design, bounds, depth, clock)
        for mapped in islice(run, _TRIAL_STEPS):
            trials.append((mapped.network, run))
            yield mapped
    best, run = min(trials, key=lambda trial: trial[0].cost(depth))
    is_brief = will_prune(best, bounds) and best.wires() > VERY_FEW_WIRES
    yield from islice(run, _STEPS_BEFORE_PRUNING if is_brief else None)
