"""Choosing how to settle some claims, and keeping to the time allowed."""

from __future__ import annotations

import math
import time
from contextlib import suppress
from functools import lru_cache

from gatesim.checking.claims import Claims, Settled
from gatesim.checking.copies.search import prove_copies, prove_reweighted
from gatesim.checking.enumeration import (
    FEW_ROWS,
    SAMPLES,
    search_rows,
    try_random_rows,
)
from gatesim.checking.findings import Findings, Limit, Search
from gatesim.checking.miters.search import search_miter
from gatesim.engine.boolean.lowering import first_non_boolean
from gatesim.model.circuit import Circuit
from gatesim.model.clock import OutOfTime
from gatesim.model.errors import CircuitError
from gatesim.model.graph import Graph
from gatesim.model.progress import Progress, unreported

_SECONDS_AFTER_A_DIFFERENCE = 2
_WIDE_FAN_IN, _DENSITY = 8, 1 / 32
"""A circuit is better held as matrices than as logic if it has so many edges for each neuron, and
this share of all the edges that it could have."""
_QUICKLY_SIMULATED_ROWS = 2**24
_EDGES_AS_SLOW_AS_NUMPY, _EDGES_AS_SLOW_AS_AN_INPUT = 5000, 10
"""Lowering so many edges takes as long as importing NumPy, and as one input's random values."""


def deadline_after(timeout: float | None) -> float:
    if timeout is not None and not timeout > 0:
        raise CircuitError(f"the timeout must be more than 0 seconds, not {timeout}")
    return time.monotonic() + (timeout or math.inf)


def settle(claims: Claims, deadline: float, progress: Progress = unreported) -> Findings:
    """Prove or refute each claim, or leave it pending when the time is up."""
    findings, start = Findings(len(claims.each)), time.monotonic()
    end, shown = deadline, 0

    def tick(share: float = 0) -> None:
        nonlocal end, shown
        now = time.monotonic()
        if findings.rows:  # The verdict is in. More wrong outputs are worth only a short wait.
            end = min(end, now + _SECONDS_AFTER_A_DIFFERENCE)
        if now >= end:
            raise OutOfTime
        if (thousandths := int(1000 * max(share, (now - start) / (end - start)))) > shown:
            progress(shown := thousandths, 1000)

    with suppress(OutOfTime):
        for share in _search(claims, findings, Limit(deadline, tick)):
            tick(share)
    return findings


def is_boolean(claims: Claims) -> bool:
    return not any(first_non_boolean(side.circuit, side.signals) for side in claims.sides.values())


def _search(claims: Claims, findings: Findings, limit: Limit) -> Search:
    """Cheap things come first, since lowering a wide network to logic takes seconds."""
    region, lowers = claims.region, is_boolean(claims)
    edges = sum(_wide_edges(side.circuit.graph) for side in claims.sides.values() if side.probes)
    settled: Settled = {}
    if edges or not lowers:
        prove_copies(claims, findings)
    if findings.pending and edges and region.size > _QUICKLY_SIMULATED_ROWS:
        yield from prove_reweighted(claims, findings)
    if findings.pending and edges and not region.is_everything:
        from gatesim.checking.bounds.search import search_by_bounds

        settled = yield from search_by_bounds(claims, findings, limit.deadline)
    if not findings.pending:
        return
    if not lowers or (edges and region.counted and region.size <= FEW_ROWS):
        yield from search_rows(claims, findings)
        return
    cost_of_trying = _EDGES_AS_SLOW_AS_NUMPY + _EDGES_AS_SLOW_AS_AN_INPUT * len(claims.inputs)
    if edges > cost_of_trying and region.size > SAMPLES:
        yield from try_random_rows(claims, findings)
    if findings.pending:
        yield from search_miter(claims, findings, limit, settled)


@lru_cache(maxsize=4)
def _wide_edges(graph: Graph) -> int:
    """The edges of a wide, dense network, and 0 for any other circuit."""
    edges, neurons = graph.number_of_edges(), len(Circuit(graph).neuron_names)
    return edges if edges >= neurons * max(_WIDE_FAN_IN, _DENSITY * len(graph)) else 0
