"""Several AND graphs of one function as one graph, in which equal signals are one signal.

This is lossless synthesis: Chatterjee, Mishchenko, Brayton, Wang and Kam, "Reducing structural bias
in technology mapping" (2006). The cover can then follow a different graph in each region.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gatesim.checking.miters.sampling import random_rows
from gatesim.checking.miters.sweeping import equal_signals
from gatesim.engine.boolean.program import Logic, Program, literal_of, translated, variable_of
from gatesim.model.clock import Clock
from gatesim.synthesis.mapping.choices import Choices

_SAMPLE_DOUBLINGS = 12
_CONFLICTS = 100  # A pair that takes more stays apart, and would slow the final proof if merged.


class Gate(NamedTuple):
    """Three literals. The first is the AND of the other two."""

    result: int
    left: int
    right: int


class Union(NamedTuple):
    gates: list[Gate]
    """Each after some gate for each of its operands. A signal may have several."""
    readers: Counter[int]
    """For each signal, the most readers that it has in any one graph."""
    literals: list[list[int]]
    """For each graph, what each of its variables has become."""


def united(graphs: Sequence[Program], choices: Choices, clock: Clock) -> Union:
    """Each signal is added to `choices`, with no neurons as yet."""
    logic, copies = Logic(choices.inputs), []
    for graph in graphs:
        every = [*map(literal_of, range(graph.first_gate + len(graph.gates)))]
        copies.append(logic.include(replace(graph, outputs=every), logic.inputs))
    equal = _equal_literals(Program(choices.inputs, logic.gates, ()), clock)
    signals = {variable: literal_of(variable) for variable in range(choices.inputs + 1)}
    for variable in map(variable_of, equal):
        if variable not in signals:
            signals[variable] = literal_of(choices.new_signal())
    literals = [[translated(translated(x, equal), signals) for x in copy] for copy in copies]
    gates: dict[Gate, None] = {}
    readers = Counter[int]()
    for graph, new in zip(graphs, literals, strict=True):
        own = dict.fromkeys(
            Gate(result, *sorted((translated(a, new), translated(b, new))))
            for result, (_, a, b, _) in zip(new[graph.first_gate :], graph.gates, strict=True)
        )
        proper = [gate for gate in own if _is_proper(gate, choices.inputs)]
        read = [translated(output, new) for output in graph.outputs]
        read += (operand for gate in proper for operand in (gate.left, gate.right))
        readers |= Counter(map(variable_of, read))
        gates |= dict.fromkeys(proper)
    return Union([*gates], readers, literals)


def _is_proper(gate: Gate, inputs: int) -> bool:
    """Merging can leave a gate that only repeats an operand, an input or a constant."""
    result, left, right = map(variable_of, gate)
    return result > inputs and len({0, result, left, right}) == 4


def _equal_literals(program: Program, clock: Clock) -> list[int]:
    search = equal_signals(program, random_rows(program.inputs, _SAMPLE_DOUBLINGS), _CONFLICTS)
    while True:
        clock.tick()
        try:
            next(search)
        except StopIteration as finished:
            literals: list[int] = finished.value
            return literals
