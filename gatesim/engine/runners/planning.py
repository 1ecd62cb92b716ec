"""Choosing a runner for a job, and spreading its pieces over the cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from gatesim.engine.boolean.program import Program
from gatesim.model.circuit import Circuit
from gatesim.model.graph import raw_tables
from gatesim.model.waiting import wait_for

Item = TypeVar("Item")
Result = TypeVar("Result")

# Rough seconds on a current desktop core. Only their ratios matter much.
_INTEGER_GATE_ROW, _INTEGER_PORT_ROW = 1.3e-11, 1e-10
_KERNEL_GATE_ROW, _KERNEL_PORT_ROW = 2e-12, 2e-11
_KERNEL_COMPILE, _KERNEL_SET_UP = 0.06, 0.002
_RECOVERY_GATE = 2e-5
_RECOVERY_SAVES = 0.3
_LOWER_ADDER = 1e-5
_NUMPY_IMPORT, _MATRIX_SET_UP, _MATRIX_SIGNAL_ROW, _MATRIX_EDGE_ROW = 0.1, 5e-5, 3e-9, 5e-11
_NARROW = 8


class Plan(NamedTuple):
    compiled: bool
    recover: bool
    threads: int
    row_seconds: float
    """For one row on one thread."""
    seconds: float


def plan(program: Program, rows: int, ports: int) -> Plan:
    """The quickest way to run so many rows, when `ports` signals a row go in or out."""
    gates, count, threads = len(program.gates), float(min(rows, 2**200)), cores()
    start_up = _KERNEL_SET_UP + _KERNEL_COMPILE * (
        "gatesim.engine.runners.kernel" not in sys.modules
    )
    options = []
    for recover in (False, True):
        left, before = gates * (1 - recover * _RECOVERY_SAVES), recover * gates * _RECOVERY_GATE
        row = left * _INTEGER_GATE_ROW + (ports + 1) * _INTEGER_PORT_ROW
        options.append(Plan(False, recover, 1, row, before + count * row))
        row = left * _KERNEL_GATE_ROW + (ports + 1) * _KERNEL_PORT_ROW
        options.append(Plan(True, recover, threads, row, before + start_up + count * row / threads))
    return min(options, key=lambda option: option.seconds)


def repays_lowering(circuit: Circuit, signals: Sequence[str], rows: int) -> bool:
    """Whether the signals can be lowered in less time than matrix products take on so many rows.

    A weight of many digits becomes many adders, so wide layers on few rows are better left as they
    are.
    """
    _, sources, _ = raw_tables(circuit.graph)
    if max(map(len, sources.values()), default=0) <= _NARROW:
        return True
    cone = [sources[name] for name in circuit.cone(signals)]
    adders = 0.0
    for edges in (edges for edges in cone if len(edges) > _NARROW):
        sample = islice(edges.values(), _NARROW)
        bits = max(max(map(abs, edge["weight"].as_integer_ratio())).bit_length() for edge in sample)
        adders += len(edges) * (bits - 1) / 3
    gathered = sum(map(len, {tuple(edges) for edges in cone}))
    row = (gathered + len(cone)) * _MATRIX_SIGNAL_ROW + sum(map(len, cone)) * _MATRIX_EDGE_ROW
    return (
        adders * _LOWER_ADDER < _NUMPY_IMPORT + len(cone) * _MATRIX_SET_UP + min(rows, 2**99) * row
    )


def cores() -> int:
    """The cores that this process may use, or NUMBA_NUM_THREADS."""
    if (asked := os.environ.get("NUMBA_NUM_THREADS", "")).isdecimal():
        return max(1, int(asked))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`map`, with at most `threads` items under way beyond the one that the caller holds.

    The caller's thread only waits, so it sees Ctrl-C at once, and stops when those items end.
    """
    if threads == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield wait_for(pending.popleft()).result()
        while pending:
            yield wait_for(pending.popleft()).result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for future in pending:
            wait_for(future)
