"""Which inputs and units of a wide layer give way to a "⋮"."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from gatesim.model.circuit import Circuit

WIDEST = 16
"""A layer of more units is taller than a printed page."""
_SHOWN_AT_EACH_END = 4


class Elision(NamedTuple):
    first: str
    """The first signal that is left out."""
    size: int
    """Of the whole layer."""


def elisions(circuit: Circuit, may_lose_edges: Callable[[str], bool]) -> dict[str, Elision]:
    """The signals that are left out. Each is wired just as those round it that are shown.

    `may_lose_edges` tells whether a neuron still makes sense with some of its inputs not drawn.
    """
    left_out: dict[str, Elision] = {}
    for layer in (circuit.inputs, *circuit.layers.values()):
        for run in _alike(circuit, layer) if len(layer) > WIDEST else ():
            readers = circuit.graph.succ[run[0]]
            is_layer = bool(readers) or layer is not circuit.inputs
            if len(run) > WIDEST and is_layer and all(map(may_lose_edges, readers)):
                middle = run[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END]
                left_out |= dict.fromkeys(middle, Elision(middle[0], len(run)))
    return left_out


def _alike(circuit: Circuit, signals: Sequence[str]) -> Iterator[list[str]]:
    """Runs of signals that have the same readers, and are all outputs or all not."""
    outputs = set(circuit.output_signals.values())
    for _, run in groupby(signals, lambda name: (set(circuit.graph.succ[name]), name in outputs)):
        yield list(run)
