"""Which inputs and units of a wide layer give way to a "⋮".

Whatever is left out is wired just as its neighbours that are shown. A quantised network often
starts with a neuron for each input, which reads nothing else. Those make a stage, which is drawn as
a layer and left out together with the inputs.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from gatesim.model.circuit import Circuit

WIDEST = 16
"""A layer of more units is taller than a printed page."""
_SHOWN_AT_EACH_END = 4


class Elision(NamedTuple):
    first: str
    """The first signal that is left out, which tells one "⋮" from another."""
    size: int
    """Of the whole layer."""


class Elisions(NamedTuple):
    left_out: dict[str, Elision]
    stages: list[list[str]]


def elisions(circuit: Circuit, may_lose_edges: Callable[[str], bool]) -> Elisions:
    """`may_lose_edges` tells whether a neuron still makes sense with some inputs not drawn."""
    found = Elisions({}, [])
    for layer in (circuit.inputs, *circuit.layers.values()):
        for run, *stages in _runs(circuit, layer) if len(layer) > WIDEST else ():
            readers = {
                name for signals in (run, *stages) for name in circuit.graph.succ[signals[0]]
            }
            is_layer = bool(readers) or layer is not circuit.inputs
            if len(run) > WIDEST and is_layer and all(map(may_lose_edges, readers)):
                found.stages.extend(stages)
                for signals in (run, *stages):
                    middle = signals[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END]
                    found.left_out.update(dict.fromkeys(middle, Elision(middle[0], len(run))))
    return found


def _runs(circuit: Circuit, signals: Sequence[str]) -> Iterator[list[list[str]]]:
    """Each run of signals that are wired alike, followed by its stages."""
    graph, outputs = circuit.graph, set(circuit.output_signals.values())
    units = {unit for layer in circuit.layers.values() for unit in layer}

    def is_in_stage(name: str) -> bool:
        is_loose = graph.in_degree(name) == 1 and name not in units and name not in outputs
        return is_loose and bool(graph.succ[name]) and units.issuperset(graph.succ[name])

    def wiring(signal: str) -> object:
        own = stages[signal]
        onward = [(circuit.kinds[name], set(graph.succ[name])) for name in own]
        return graph.succ[signal].keys() - own, onward, signal in outputs

    has_stages = signals is circuit.inputs
    stages = {s: list(filter(is_in_stage, graph.succ[s])) if has_stages else [] for s in signals}
    for _, run in groupby(signals, wiring):
        yield list(map(list, zip(*([signal, *stages[signal]] for signal in run), strict=True)))
