"""What is to be synthesised: outputs that are high, low or free on each row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gatesim.checking.findings import Findings
from gatesim.checking.miters.sampling import random_rows
from gatesim.checking.miters.simulation import try_every_row
from gatesim.engine.boolean.lowering import lower_into
from gatesim.engine.boolean.program import (
    LOW,
    Logic,
    Program,
    cone_of,
    cut_out,
    inverse,
    variable_of,
)
from gatesim.engine.rows import counting_patterns, packed, row_bits, unpacked
from gatesim.engine.runners.exhaustive import seconds_to_run, truth_integers
from gatesim.engine.runners.integers import simulate_outputs
from gatesim.model.circuit import Circuit
from gatesim.model.clock import Clock
from gatesim.synthesis.identify import all_rows
from gatesim.synthesis.network import Network
from gatesim.synthesis.weights import Mask, Rows

SMALL_INPUTS = 4
"""A function of no more inputs than this gets an exact search."""
TABLE_INPUTS = 16
"""Weights for more inputs than this are fitted to samples, which SAT adds to."""
INTEGER_INPUTS = 20
"""Up to this many inputs, each output's table can be had as one integer."""
_MOST_INTEGER_BITS = 2**26
_SIMULATED_SECONDS = 2
_TOLD_APART = 2048  # Sets of inputs are kept to this many bits, so that memory stays linear.


class CareTable(NamedTuple):
    """Some rows, and outputs × rows of where each output is high and where it is low."""

    rows: Rows
    high: Mask
    low: Mask

    def cared(self, output: int) -> tuple[Rows, Mask]:
        """The rows on which an output is not free, and its level on them."""
        cared = self.high[output] | self.low[output]
        return self.rows[cared], self.high[output][cared]

    def distinct_outputs(self) -> int:
        """The size of a set of outputs of which no two can be the same neuron."""
        chosen: list[int] = []
        for output, (high, low) in enumerate(zip(self.high, self.low, strict=True)):
            if (self.high[chosen] & low | self.low[chosen] & high).any(axis=1).all():
                chosen.append(output)
        return len(chosen)


@dataclass(frozen=True)
class Function:
    inputs: tuple[str, ...]
    """The names of the inputs that matter."""
    program: Program
    """Each output's value, and then whether each is free."""

    @classmethod
    def of(cls, spec: Circuit, outputs: Sequence[str], clock: Clock) -> Function:
        logic = Logic(len(spec.inputs), clock.tick)
        inputs = dict(zip(spec.inputs, logic.inputs, strict=True))
        literals = []
        for circuit in (spec, spec.dont_care):
            signals = circuit.output_signals if circuit else {}
            known = lower_into(logic, circuit, inputs, [*signals.values()]) if circuit else {}
            literals += [known[signals[name]] if name in signals else LOW for name in outputs]
        return cls(spec.inputs, logic.program(literals)).part(range(len(outputs)))

    @property
    def outputs(self) -> int:
        return len(self.program.outputs) // 2

    @property
    def has_free_rows(self) -> bool:
        return any(self.program.outputs[self.outputs :])

    def values(self) -> Program:
        """A program for the outputs, which gives the free rows whatever the source gave them."""
        logic = Logic(len(self.inputs))
        return logic.program(logic.include(self.program, logic.inputs)[: self.outputs])

    @property
    def has_integers(self) -> bool:
        inputs = len(self.inputs)
        return inputs <= INTEGER_INPUTS and self.outputs << inputs <= _MOST_INTEGER_BITS

    @cached_property
    def integers(self) -> list[int]:
        """The table of each output of the program."""
        return truth_integers(self.program)

    def supports(self) -> list[int]:
        """For each output, a bit for each input that it depends on, or that its gates read."""
        inputs = len(self.inputs)
        if self.has_integers:
            tables = self.integers[: self.outputs]
            return [sum(1 << i for i in _deciding([table], inputs)) for table in tables]
        supports = [0, *(1 << position % _TOLD_APART for position in range(inputs))]
        for _, *operands in self.program.gates:
            a, b, c = map(variable_of, operands)
            supports.append(supports[a] | supports[b] | supports[c])
        return [supports[variable_of(literal)] for literal in self.program.outputs[: self.outputs]]

    def narrowest_first(self) -> list[int]:
        widths = [support.bit_count() for support in self.supports()]
        return sorted(range(self.outputs), key=widths.__getitem__)

    def part(self, outputs: Sequence[int]) -> Function:
        """Some of the outputs, over the inputs that matter to them."""
        shown = [self.program.outputs[i + half] for half in (0, self.outputs) for i in outputs]
        cone = cone_of(self.program, shown)
        program = cut_out(self.program, cone, shown)
        kept = sorted(_essential(program), key=cone.leaves.__getitem__)
        logic = Logic(len(kept))
        literals = dict(zip(kept, logic.inputs, strict=True))
        shown = logic.include(program, [literals.get(i, LOW) for i in range(program.inputs)])
        return Function(tuple(self.inputs[cone.leaves[i] - 1] for i in kept), logic.program(shown))

    @cached_property
    def table(self) -> CareTable:
        """Every row. For at most TABLE_INPUTS inputs."""
        return self.on(all_rows(len(self.inputs)))

    def on(self, rows: Rows) -> CareTable:
        results = simulate_outputs(self.program, [packed(x > 0) for x in rows.T], len(rows))
        values, free = np.split(np.array([unpacked(bits, len(rows)) for bits in results]), 2)
        return CareTable(rows, values & ~free, ~values & ~free)

    def wrong_row(self, network: Network, clock: Clock) -> list[int] | None:
        """A row on which the network differs, or None if there is provably none."""
        logic = Logic(len(self.inputs))
        wanted = logic.include(self.program, logic.inputs)
        given = logic.include(network.program(), logic.inputs)
        differences = map(logic.xor, given, wanted)
        cared = map(inverse, wanted[self.outputs :])
        wrong = logic.any_of(map(logic.and_, differences, cared))
        return high_row(logic.program([wrong]), clock)


def high_row(program: Program, clock: Clock) -> list[int] | None:
    """A row on which the program's one output is high, or None if there is provably none."""
    from gatesim.checking.miters.sweeping import sweep  # Only wide functions need its solver.

    findings = Findings(1)
    if seconds_to_run(program) < min(_SIMULATED_SECONDS, clock.left()):
        search = try_every_row(program, [0], findings)
    else:
        search = sweep(program, random_rows(program.inputs, 10), findings)
    for _ in search:
        if findings.pending:
            clock.tick()
    return row_bits(findings.rows[0], program.inputs) if findings.rows else None


def _essential(program: Program) -> list[int]:
    """The positions of the inputs, without those that a whole table shows to change nothing."""
    if program.inputs > TABLE_INPUTS:
        return list(range(program.inputs))
    return _deciding(truth_integers(program), program.inputs)


def _deciding(tables: Sequence[int], inputs: int) -> list[int]:
    """The positions of the inputs that change some table."""
    return [
        position
        for position, pattern in enumerate(counting_patterns(inputs))
        if any((table ^ table << (1 << inputs - 1 - position)) & pattern for table in tables)
    ]
