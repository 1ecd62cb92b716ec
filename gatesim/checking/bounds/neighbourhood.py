"""Claims about a region, seen from the front of their network.

Each flip adds a known gain to each sum of the front. So no row of the region takes a sum further
than its largest few gains do, and that settles most neurons when few inputs can flip.
"""

from collections.abc import Iterable

import numpy as np

from gatesim.checking.bounds.intervals import Interval
from gatesim.checking.bounds.network import Bounds, network_of
from gatesim.checking.claims import Claims, Settled
from gatesim.checking.findings import Findings
from gatesim.engine.numeric.signals import Array
from gatesim.model.neuron import LEVELS


class Neighbourhood:
    def __init__(self, claims: Claims, findings: Findings) -> None:
        self.claims, self.findings, self.region = claims, findings, claims.region
        self.network = network = network_of(tuple(claims.sides.values()), len(claims.inputs))
        centre = np.array(self.region.centre, float)
        self.places = np.array([*self.region.counted, *self.region.free], np.intp)
        """The inputs that can flip, with the counted ones first."""
        self.sums = network.weights @ centre + network.biases
        """Of the front, at the centre."""
        self.gains = network.weights[:, self.places] * (1 - 2 * centre[self.places])
        """Front nodes × places: what each flip adds to each sum."""
        self.least = self.sums - self.best_gains(-self.gains)[0]
        self.most = self.sums + self.best_gains(self.gains)[0]
        self.bounds = network.bounds(self.least[:, None], self.most[:, None])

    def best_gains(self, gains: Array) -> tuple[Array, Array]:
        """For each line of gains: the most that a row of the region adds up, and its flips."""
        counted, flips = len(self.region.counted), self.region.flips
        chosen = gains > 0
        if flips < counted:
            largest = np.argpartition(gains[:, :counted], counted - flips, axis=1)[
                :, counted - flips :
            ]
            among = np.zeros((len(gains), counted), bool)
            np.put_along_axis(among, largest, True, axis=1)
            chosen[:, :counted] &= among
        return np.einsum("ij,ij->i", gains, chosen), chosen

    def settled(self) -> Settled:
        low, high, found = self.bounds.low[:, 0], self.bounds.high[:, 0], {}
        for role, side in self.claims.sides.items():
            nodes = {name: self.network.numbers.get((role, name)) for name in side.circuit.kinds}
            found[role] = {
                name: int(low[node])
                for name, node in nodes.items()
                if node is not None
                and side.circuit.kinds[name] in LEVELS
                and low[node] == high[node]
            }
        return found

    def broken(self, bounds: Bounds) -> tuple[list[int], Array, Array]:
        """The pending claims; and as claims × cases, where each must be broken and where it may."""
        sides = self.claims.sides
        readings = {role: self.network.readings(side, bounds) for role, side in sides.items()}
        ones = np.ones(bounds.low.shape[1])
        outcomes, pending = (
            self.claims.outcomes(readings, Interval(ones, ones)),
            sorted(self.findings.pending),
        )
        found = [outcomes[claim].broken() for claim in pending]
        return pending, np.array([x.low > 0 for x in found]), np.array([x.high > 0 for x in found])

    def row(self, flips: Iterable[int]) -> int:
        """Flips go by their positions in `places`."""
        return self.region.row(self.places[list(flips)].tolist())

    def open_nodes(self) -> Array:
        """The nodes of the front whose values the bounds do not settle."""
        return np.flatnonzero((self.bounds.low != self.bounds.high)[: len(self.sums), 0])

    def watched_nodes(self) -> Array:
        """The neurons that the claims read, where the bounds do not settle them."""
        network, is_open = self.network, (self.bounds.low != self.bounds.high)[:, 0]
        nodes = [
            network.node_of(side, probe)
            for side in self.claims.sides.values()
            for probe in side.probes
            if probe.signal not in side.places
        ]
        return np.array([node for node in nodes if is_open[node]], np.intp)
