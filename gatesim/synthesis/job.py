"""What every method is given, and what it gives back."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock
from gatesim.model.progress import Progress
from gatesim.synthesis.circuits import as_network
from gatesim.synthesis.exact.search import Steps
from gatesim.synthesis.function import Function
from gatesim.synthesis.identify import with_minimal_weights
from gatesim.synthesis.network import Bounds, Network

SEARCH_SECONDS = 10
"""For each search that could go on for ever, when there is no timeout."""

_SEARCH_STEPS = 200  # The same for an exact search, which counts its work. It is about as long.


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

    def search_clock(self, fraction: float, progress: Progress) -> Clock:
        """For an exact search: a fraction of the time left or, with no timeout, of its steps."""
        clock = Clock(self.seconds(fraction, math.inf), progress)
        return Steps(fraction * _SEARCH_STEPS, clock) if clock.left() == math.inf else clock


class Found(NamedTuple):
    network: Network
    minimal: bool = False
    limits: Bounds | None = None
    """What held merging back, if that was more than the bounds."""
    reference: Network | None = None
    """A network that is known to equal the specification, and is easier to compare with."""
