"""Settling claims about a region: by bounds alone, then by branching and descent in turns."""

from collections.abc import Generator
from itertools import islice

import numpy as np

from gatesim.checking.bounds.branching import Branching
from gatesim.checking.bounds.descent import descend
from gatesim.checking.bounds.neighbourhood import Neighbourhood
from gatesim.checking.claims import Claims, Settled
from gatesim.checking.enumeration import FEW_ROWS
from gatesim.checking.findings import Findings

_MOST_OPEN, _FEW_OPEN = 64, 16
"""Branching over more open neurons would not end. Where simulation is a way, it gets only few."""
_STEPS_PER_FLIP = 20


def search_by_bounds(
    claims: Claims, findings: Findings, deadline: float
) -> Generator[float, None, Settled]:
    """Gives the neurons that bounds settle, for the method that takes on any claims left."""
    with np.errstate(all="ignore"):
        near = Neighbourhood(claims, findings)
    if not near.network.is_finite:
        return {}
    pending, must, may = near.broken(near.bounds)
    for claim, always, ever in zip(pending, must[:, 0], may[:, 0], strict=True):
        if always:
            findings.refute(claim, near.row([]))
        elif not ever:
            findings.prove(claim)
    region, descent, nodes = claims.region, descend(near), near.open_nodes()
    most_open = _MOST_OPEN if region.counted and region.size > FEW_ROWS else _FEW_OPEN
    if len(nodes) <= most_open and near.network.is_threshold[nodes].all():
        for share in Branching(near).search(deadline):
            yield share
            next(descent, None)
    elif region.size > FEW_ROWS:
        yield from islice(descent, _STEPS_PER_FLIP * (1 + region.flips))
    return near.settled() if findings.pending else {}
