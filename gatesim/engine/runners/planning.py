"""Choosing a runner for a job, and spreading its pieces over the cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from gatesim.engine.boolean.program import Program
from gatesim.model.circuit import Circuit
from gatesim.model.graph import Graph
from gatesim.model.numbers import Number, as_integers
from gatesim.model.waiting import wait_for

Item = TypeVar("Item")
Result = TypeVar("Result")

PIECE_SECONDS = 0.25
"""The longest that one piece of a job should take, so that progress shows and Ctrl-C is prompt."""

# Measured seconds on a current desktop core. Only their ratios matter much. A name that ends in
# ROW is for one row of one gate, port, signal or edge.
_INTEGER_GATE_ROW, _INTEGER_PORT_ROW = 1.3e-11, 1e-10
_KERNEL_GATE_ROW, _KERNEL_PORT_ROW = 2e-12, 2e-11
_MATRIX_SIGNAL_ROW, _MATRIX_EDGE_ROW = 2e-9, 3e-11
_KERNEL_COMPILE, _KERNEL_SET_UP = 0.06, 0.002
_NUMPY_IMPORT, _MATRIX_SET_UP = 0.1, 5e-5
_LOWER_ADDER, _RECOVERY_GATE = 1e-5, 2e-5

_RECOVERY_SAVES = 0.3  # The share of an arithmetic netlist's running time.
_NARROW = 8  # A neuron of no more inputs lowers to a few gates, whatever its weights.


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
    is_compiled = "gatesim.engine.runners.kernel" in sys.modules
    start_up = _KERNEL_SET_UP + (0 if is_compiled else _KERNEL_COMPILE)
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

    Each weight of a wide neuron becomes an adder, or several if it has many digits. So wide layers
    on few rows are better left as they are.
    """
    size = _wide_size(circuit.graph, tuple(signals))
    if size is None:
        return True
    count = min(rows, 2**99)
    matrix_row = size.moved * _MATRIX_SIGNAL_ROW + size.edges * _MATRIX_EDGE_ROW
    by_matrices = _NUMPY_IMPORT + size.neurons * _MATRIX_SET_UP + count * matrix_row
    return size.adders * (_LOWER_ADDER + count * _KERNEL_GATE_ROW) < by_matrices


class _Size(NamedTuple):
    neurons: int
    edges: int
    moved: int
    """The signals that go into and out of matrix products."""
    adders: float


@lru_cache(maxsize=8)
def _wide_size(graph: Graph, signals: Sequence[str]) -> _Size | None:
    """The size of the signals' cone, unless every neuron is narrow and so cheap to lower."""
    if max((count for _, count in graph.in_degree), default=0) <= _NARROW:
        return None
    circuit = Circuit(graph)
    layers: dict[tuple[str, ...], list[str]] = {}
    for name in circuit.cone(signals):
        layers.setdefault(tuple(graph.predecessors(name)), []).append(name)
    neurons = sum(map(len, layers.values()))
    edges = sum(len(sources) * len(units) for sources, units in layers.items())
    # One unit's weights stand for its layer's. Reading them all would cost as much as many rows.
    adders = sum(
        len(units) * _adders(circuit.neuron(units[0]).weights.values())
        for sources, units in layers.items()
        if len(sources) > _NARROW
    )
    return _Size(neurons, edges, neurons + sum(map(len, layers)), adders)


def _adders(weights: Iterable[Number]) -> float:
    """About a third of a whole weight's signed binary digits are not 0."""
    whole, _ = as_integers(filter(None, weights))
    return len(whole) * max(1, max(map(abs, whole), default=0).bit_length() / 3)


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
