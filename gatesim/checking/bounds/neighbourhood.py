"""Claims about a region, seen from the front of their network.

Each flip adds a known gain to each sum of the front. So no row of the region takes a sum further
than its largest few gains do, and that settles most neurons when few inputs can flip.
"""

from collections.abc import Iterable

import numpy as np

from gatesim.checking.bounds.intervals import Interval
from gatesim.checking.bounds.network import Bounds, Network
from gatesim.checking.claims import Claims, Settled
from gatesim.checking.findings import Findings
from gatesim.engine.numeric.signals import Array
from gatesim.model.neuron import LEVELS


class Neighbourhood:
    """A flip goes by its position in `places`."""

    def __init__(self, network: Network, claims: Claims, findings: Findings) -> None:
        self.network, self.claims, self.findings = network, claims, findings
        self.region = region = claims.region
        centre = np.array(region.centre, float)
        self.places = np.array([*region.counted, *region.free], np.intp)
        """The inputs that can flip, with the counted ones first."""
        self.sums = network.weights @ centre + network.biases
        """The sums of the front at the centre."""
        self.gains = gains = network.weights[:, self.places] * (1 - 2 * centre[self.places])
        """Front nodes × flips: what each flip adds to each sum."""
        self.least = self.sums + (gains * self.best_flips(-gains)).sum(axis=1)
        self.most = self.sums + (gains * self.best_flips(gains)).sum(axis=1)
        self.bounds = network.bounds(self.least[:, None], self.most[:, None])
        """Over the whole region."""
        self.is_open = self.bounds.low[:, 0] != self.bounds.high[:, 0]

    def best_flips(self, gains: Array) -> Array:
        """For each line of gains, which flips make the row of the region that gains most."""
        counted, chosen = len(self.region.counted), gains > 0
        if left_out := counted - self.region.flips:
            largest = np.argpartition(gains[:, :counted], left_out, axis=1)[:, left_out:]
            is_large = np.zeros((len(gains), counted), bool)
            np.put_along_axis(is_large, largest, True, axis=1)
            chosen[:, :counted] &= is_large
        return chosen

    def open_nodes(self) -> Array:
        """The nodes of the front whose values the bounds do not settle."""
        return np.flatnonzero(self.is_open[: len(self.sums)])

    def settled(self) -> Settled:
        found = {}
        for role, side in self.claims.sides.items():
            two_valued = (name for name, kind in side.circuit.kinds.items() if kind in LEVELS)
            nodes = {name: self.network.numbers.get((role, name)) for name in two_valued}
            found[role] = {
                name: int(self.bounds.low[node, 0])
                for name, node in nodes.items()
                if node is not None and not self.is_open[node]
            }
        return found

    def broken(self, bounds: Bounds) -> dict[int, Interval]:
        """For each pending claim, bounds in each case on a number that is 1 where it is broken."""
        sides, ones = self.claims.sides, np.ones(bounds.low.shape[1])
        readings = {role: self.network.readings(side, bounds) for role, side in sides.items()}
        outcomes = self.claims.outcomes(readings, Interval(ones, ones))
        return {claim: outcomes[claim].broken() for claim in sorted(self.findings.pending)}

    def refute_with(self, flips: Array) -> None:
        """Refute the claims that this row is sure to break."""
        sums = (self.sums + self.gains[:, flips].sum(axis=1))[:, None]
        for claim, broken in self.broken(self.network.bounds(sums, sums)).items():
            if broken.low[0] > 0:
                self.findings.refute(claim, self.row(flips))

    def row(self, flips: Iterable[int]) -> int:
        return self.region.row(self.places[list(flips)].tolist())
