"""Settling claims by evaluating rows as numbers, which works for neurons of any kind."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from gatesim.checking.claims import Claims
from gatesim.checking.findings import Findings, Search
from gatesim.checking.replay import refute_by_replay
from gatesim.engine.conditions.probes import read_rows
from gatesim.engine.rows import bit_matrix

if TYPE_CHECKING:
    from gatesim.engine.numeric.signals import Array

MOST_INPUTS = 32
"""No more than 2^32 rows are evaluated one by one."""
SAMPLES = 2048
FEW_ROWS = 2**19
"""So many take a second or so."""

_PLAIN_WORK = 20_000  # Rows times edges that take less time than importing NumPy.
_IN_ORDER_ROWS = 2**16
_BLOCK_SECONDS = 0.05
_LARGEST_BLOCK = 2**15


def search_rows(claims: Claims, findings: Findings) -> Search:
    """Past 2^MOST_INPUTS rows, this can only find a difference."""
    region = claims.region
    edges = sum(side.circuit.graph.number_of_edges() + 10 for side in claims.sides.values())
    if edges * region.size <= _PLAIN_WORK:
        for row in region.rows():
            refute_by_replay(claims, row, findings)
    else:
        if region.size > _IN_ORDER_ROWS:
            yield from try_random_rows(claims, findings)
        if region.size > 2**MOST_INPUTS:
            return
        yield from (done / region.size for done in _try_in_blocks(claims, region.rows(), findings))
    findings.pending.clear()


def try_random_rows(claims: Claims, findings: Findings) -> Search:
    rows = islice(claims.region.random_rows(), SAMPLES)
    return (0 for _ in _try_in_blocks(claims, rows, findings))


def broken_on(claims: Claims, rows: Sequence[int]) -> "Array":
    """Claims × rows of where each is broken."""
    import numpy as np

    from gatesim.engine.conditions.ratios import Ratios
    from gatesim.engine.numeric.blas import suitable_threads

    bits = np.ascontiguousarray(bit_matrix(rows, len(claims.inputs)).T)
    with suitable_threads(edges=0):  # A block's products are small.
        readings = {
            role: read_rows(side.circuit, side.probes, side.inputs(list(bits)), len(rows))
            for role, side in claims.sides.items()
        }
    outcomes = claims.outcomes(readings, Ratios.ones(len(rows)))
    return np.array([outcome.broken().is_nonzero() for outcome in outcomes])


def _try_in_blocks(claims: Claims, rows: Iterator[int], findings: Findings) -> Iterator[int]:
    """Yields the number of rows tried.

    Long numbers are far slower than short ones, so the size of a block follows the clock. Each
    claim gets the first row that breaks it, so what is found does not depend on those sizes.
    """
    done, size, quickest = 0, 16, math.inf
    while findings.pending and (block := list(islice(rows, size))):
        start, broken = time.monotonic(), broken_on(claims, block)
        for claim in list(findings.pending):
            if broken[claim].any():
                findings.refute(claim, block[broken[claim].argmax()])
        done += len(block)
        seconds = time.monotonic() - start
        quickest = min(quickest, seconds)  # A block of any size costs about this much.
        if seconds < _BLOCK_SECONDS + 2 * quickest:
            size = min(4 * size, _LARGEST_BLOCK)
        yield done
