"""Looking for a row that breaks a claim, by moving one flip at a time towards a threshold."""

import numpy as np

from gatesim.checking.bounds.neighbourhood import Neighbourhood
from gatesim.checking.findings import Search


def descend(near: Neighbourhood) -> Search:
    """Each step takes back a flip at random, and adds the one that leaves the least margin.

    This can only refute, and it goes on for as long as it is asked to.
    """
    network, region, generator = near.network, near.region, np.random.default_rng(0)
    watched = near.watched_nodes()
    at_centre = np.sign(network.bounds(near.sums[:, None], near.sums[:, None]).sums[watched])
    counted = len(region.counted)
    flips: list[int] = []
    while near.findings.pending:
        spent = [flip for flip in flips if flip < counted]
        if spent and len(spent) == region.flips:
            flips.remove(generator.choice(spent))
        steps = near.gains.copy()
        steps[:, flips] *= -1
        sums = (near.sums + near.gains[:, flips].sum(axis=1))[:, None] + steps
        bounds = network.bounds(sums, sums)
        pending, must, _ = near.broken(bounds)
        for claim, cases in zip(pending, must, strict=True):
            if cases.any():
                near.findings.refute(claim, near.row({*flips} ^ {int(cases.argmax())}))
        margins = (at_centre * bounds.sums[watched]).min(axis=0, initial=np.inf)
        best = int(np.lexsort((generator.random(len(margins)), margins))[0])
        flips = sorted({*flips} ^ {best})
        yield 0
