"""Settling claims about a region: by bounds alone, then by branching and descent in turns."""

from collections.abc import Generator
from itertools import islice

from gatesim.checking.bounds.branching import Branching
from gatesim.checking.bounds.descent import descend
from gatesim.checking.bounds.neighbourhood import Neighbourhood
from gatesim.checking.bounds.network import network_of
from gatesim.checking.claims import Claims, Settled
from gatesim.checking.enumeration import FEW_ROWS
from gatesim.checking.findings import Findings, Search
from gatesim.engine.numeric.blas import suitable_threads

_MOST_OPEN, _FEW_OPEN = 64, 16
"""Branching over more open neurons would not end. Where simulation is a way, it gets only few."""
_STEPS_PER_FLIP = 20
"""Descent alone can prove nothing, so it gets only so many steps."""


def search_by_bounds(
    claims: Claims, findings: Findings, deadline: float
) -> Generator[float, None, Settled]:
    """Gives the neurons that bounds settle, for the method that takes on any claims left."""
    network = network_of(tuple(claims.sides.values()), len(claims.inputs))
    if not network.is_finite:
        return {}
    with suitable_threads(edges=0):  # Its products are small, however large the network is.
        near = Neighbourhood(network, claims, findings)
        yield from _search(near, deadline)
    return near.settled() if findings.pending else {}


def _search(near: Neighbourhood, deadline: float) -> Search:
    findings = near.findings
    for claim, broken in near.broken(near.bounds).items():
        if broken.low[0] > 0:
            findings.refute(claim, near.row([]))
        elif broken.high[0] <= 0:
            findings.prove(claim)
    if not findings.pending:
        return
    region, descent, nodes = near.region, descend(near), near.open_nodes()
    most_open = _MOST_OPEN if region.counted and region.size > FEW_ROWS else _FEW_OPEN
    if len(nodes) <= most_open and near.network.is_threshold[nodes].all():
        for steps, share in enumerate(Branching(near).search(deadline)):
            yield share
            if steps > len(nodes):  # Most searches end with their first batch of cases.
                next(descent, None)
    elif region.size > FEW_ROWS:
        yield from islice(descent, _STEPS_PER_FLIP * (1 + region.flips))
