"""Looking for a row that breaks a claim, by moving one flip at a time towards a threshold."""

import numpy as np

from gatesim.checking.bounds.neighbourhood import Neighbourhood
from gatesim.checking.findings import Search
from gatesim.engine.numeric.signals import Array


def descend(near: Neighbourhood) -> Search:
    """Each step adds the flip that leaves the least margin, after taking one back if it must.

    This can only refute, and it goes on for as long as it is asked to.
    """
    network, region, generator = near.network, near.region, np.random.default_rng(0)
    watched, centre = _watched_nodes(near), near.sums[:, None]
    sides = np.sign(network.bounds(centre, centre).sums[watched])
    flips: list[int] = []
    while near.findings.pending and len(near.places):
        spent = [flip for flip in flips if flip < len(region.counted)]
        if spent and len(spent) == region.flips:
            flips.remove(generator.choice(spent))
        here = centre + near.gains[:, flips].sum(axis=1, keepdims=True)
        sums = here + near.gains
        sums[:, flips] = here - near.gains[:, flips]
        bounds = network.bounds(sums, sums)
        for claim, broken in near.broken(bounds).items():
            if broken.low.max() > 0:
                near.findings.refute(claim, near.row({*flips} ^ {int(broken.low.argmax())}))
        margins = (sides * bounds.sums[watched]).min(axis=0, initial=np.inf)
        best = generator.choice(np.flatnonzero(margins == margins.min()))
        flips = sorted({*flips} ^ {int(best)})
        yield 0


def _watched_nodes(near: Neighbourhood) -> Array:
    """The open neurons that the claims read."""
    nodes = [
        near.network.node_of(side, probe)
        for side in near.claims.sides.values()
        for probe in side.probes
        if probe.signal not in side.places
    ]
    return np.array([node for node in nodes if near.is_open[node]], np.intp)
