"""SAT sweeping: merge the signals that are equal, from the inputs up, until the outputs are low.

Two versions of a circuit share most of their internal signals. Simulation suggests which, and each
merge makes the next proof a local one (Kuehlmann et al., 2002; Mishchenko et al., 2006).
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from random import Random

from gatesim.checking.findings import Findings, Search
from gatesim.checking.miters.sampling import Samples
from gatesim.checking.miters.windows import equal_nearby
from gatesim.engine.boolean.program import (
    AND,
    LOW,
    Logic,
    Program,
    cone_of,
    cut_out,
    is_inverted,
    literal_of,
    translated,
    variable_of,
)
from gatesim.engine.rows import first_high
from gatesim.engine.runners.integers import simulate, value_of
from gatesim.solvers.sat import Answer, ProgramSolver

# The solver's conflicts for one merge in the first pass, and the factors for each later pass and
# for an output.
_FIRST_CONFLICTS, _GROWTH, _OUTPUT_SHARE = 1000, 6, 10
_FAILURES_PER_CUT = 20
"""Every so many failed proofs in a pass, the conflicts for the next are cut down."""
_NEIGHBOURS, _MOST_NEIGHBOURS = 15, 8192
"""The rows added beside each witness, and the rows in all at which that stops."""
_MANY_SILENT = 1000
"""Large control logic has thousands of signals that are low on every sample. Telling those apart
would take most of the time, so the first pass then compares only signals with the same inputs."""
_SUPPORT_BITS = 2048


def sweep(program: Program, samples: Samples, findings: Findings) -> Search:
    """Settle whether each output can be high, in ever more patient passes over what is left."""
    conflicts, witnesses = _FIRST_CONFLICTS, _Witnesses(program.inputs)
    while findings.pending:
        program = _pending_part(program, findings)
        one_pass = _Pass(program.inputs, witnesses, conflicts)
        outputs = yield from one_pass.rebuild(program, samples, conflicts == _FIRST_CONFLICTS)
        yield from one_pass.settle(outputs, findings)
        program = Program(program.inputs, one_pass.logic.gates, outputs)
        conflicts *= _GROWTH


def equal_signals(
    program: Program, samples: Samples, conflicts: int
) -> Generator[float, None, list[int]]:
    """A literal for each variable. Two get the same one, or inverses, only if that is proved."""
    every = list(map(literal_of, range(program.first_gate + len(program.gates))))
    one_pass = _Pass(program.inputs, _Witnesses(program.inputs), conflicts)
    return one_pass.rebuild(Program(program.inputs, program.gates, every), samples)


def _pending_part(program: Program, findings: Findings) -> Program:
    outputs = [x if claim in findings.pending else LOW for claim, x in enumerate(program.outputs)]
    cone = cone_of(program, outputs)._replace(leaves=range(1, program.first_gate))
    return cut_out(program, cone, outputs)


def _supports(program: Program) -> list[int]:
    """For each variable, a bit for each input that it reads. Past some inputs, they share bits."""
    supports = [0, *(1 << place % _SUPPORT_BITS for place in range(program.inputs))]
    for _, a, b, c in program.gates:
        supports.append(supports[a >> 1] | supports[b >> 1] | supports[c >> 1])
    return supports


def _cut_points(program: Program) -> list[bool]:
    """For each variable, whether it is more than the inside of a wide AND or a sum of products.

    Such insides are most of a netlist and have no partner. They are also seldom high, so that they
    look like each other, and it is hard work to tell them apart.
    """
    uses = [0] * (2 * (program.first_gate + len(program.gates)))
    for operation, *operands in program.gates:
        for literal in operands:
            uses[literal if operation == AND else literal | 1] += 1
    for literal in program.outputs:
        uses[literal | 1] += 2
    return [
        inverted + (plain > 0) >= 2 for plain, inverted in zip(uses[::2], uses[1::2], strict=True)
    ]


class _Witnesses:
    """The rows that the solver has found. Signals are simulated on them only when asked for."""

    def __init__(self, inputs: int) -> None:
        self.patterns, self.rows = [0] * inputs, 0
        self._values: dict[int, int] = {}
        self._generator = Random(0)

    def add(self, row: dict[int, bool]) -> None:
        """Add a row, and some that differ from it in one input: they often tell others apart."""
        count = min(len(row), _NEIGHBOURS) if self.rows < _MOST_NEIGHBOURS else 0
        block = ((2 << count) - 1) << self.rows
        for variable, high in row.items():
            if high:
                self.patterns[variable - 1] |= block
        for place, variable in enumerate(self._generator.sample(list(row), count), 1):
            self.patterns[variable - 1] ^= 1 << (self.rows + place)
        self.rows += count + 1
        self.forget_values()

    def forget_values(self) -> None:
        self._values = {0: 0}

    def value(self, program: Program, literal: int) -> int:
        values = self._values
        if not self.rows:
            return 0
        if variable_of(literal) not in values:
            cone = cone_of(program, [literal], values)
            leaves = [values[v] if v in values else self.patterns[v - 1] for v in cone.leaves]
            found = simulate(cut_out(program, cone), leaves, self.rows)
            values.update(zip((0, *cone.leaves, *cone.gates), found, strict=True))
        return value_of(literal, values, (1 << self.rows) - 1)


@dataclass(slots=True)
class _Candidates:
    """Signals that agree on the random rows, as a decision tree over the witnesses."""

    literal: int
    is_mixed: bool = False
    """Whether a look nearby has failed to prove a signal equal to `literal`."""
    witness: int = 0
    branches: tuple[_Candidates, _Candidates] | None = None


class _Pass:
    """One copy of a program into `logic`, in which no signal is kept that is proved a repeat."""

    def __init__(self, inputs: int, witnesses: _Witnesses, conflicts: int) -> None:
        self.logic = Logic(inputs)
        self._program = Program(inputs, self.logic.gates, ())  # It grows with the logic.
        self._solver = ProgramSolver(self._program)
        self._witnesses, self._conflicts, self._failures = witnesses, conflicts, 0
        self._failures_behind = [0] * (inputs + 1)
        """For each variable, the most failed proofs on any path to it."""
        witnesses.forget_values()

    def rebuild(
        self, program: Program, samples: Samples, is_first: bool = False
    ) -> Generator[float, None, list[int]]:
        """Copy the program, and give its outputs."""
        ones, first, behind = (1 << samples.size) - 1, program.first_gate, self._failures_behind
        cut_points = _cut_points(program)
        classes: dict[tuple[int, int], _Candidates] = {}
        kept: dict[int, int] = {}  # For each variable of the copy, the literal that stands for it.
        new: list[int] = []
        signatures = simulate(program, *samples)
        by_support = is_first and signatures.count(0) > _MANY_SILENT
        supports = _supports(program) if by_support else [0] * len(signatures)
        for variable, signature in enumerate(signatures):
            literal = literal_of(variable)
            if variable >= first:
                operation, a, b, c = program.gates[variable - first]
                a, b, c = new[a >> 1] ^ a & 1, new[b >> 1] ^ b & 1, new[c >> 1] ^ c & 1
                literal = self.logic.apply(operation, a, b, c)
                if literal >> 1 == len(behind):
                    behind.append(max(behind[a >> 1], behind[b >> 1], behind[c >> 1]))
            if literal >> 1 not in kept:
                # A signal and its inverse share a class, as whichever is low on the first row.
                flip = signature & 1
                equal = literal ^ flip
                alone = _Candidates(equal)
                key = signature ^ ones if flip else signature, supports[variable]
                tree = classes.setdefault(key, alone)
                if tree is not alone:
                    equal = yield from self._find_equal(equal, tree, cut_points[variable])
                    yield 0
                kept[literal >> 1] = equal ^ flip ^ is_inverted(literal)
            new.append(translated(literal, kept))
        return [translated(literal, new) for literal in program.outputs]

    def settle(self, outputs: Sequence[int], findings: Findings) -> Search:
        """Try the outputs that merging has not made low, with more patience than a merge gets."""
        witnesses, failures = self._witnesses, 0
        for claim, literal in enumerate(outputs):
            if claim not in findings.pending:
                continue
            answer: bool | None = literal != LOW
            if answer and not witnesses.value(self._program, literal):
                conflicts = self._conflicts * _OUTPUT_SHARE // (1 + failures)
                answer = yield from self._can_differ(literal, LOW, conflicts)
            if answer is None:
                failures += 1
            elif answer:
                sample = first_high(witnesses.value(self._program, literal))
                findings.refute(claim, Samples(witnesses.patterns, witnesses.rows).row(sample))
            else:
                findings.prove(claim)
            yield 0

    def _find_equal(
        self, literal: int, tree: _Candidates, is_cut_point: bool
    ) -> Generator[float, None, int]:
        """An earlier literal that is proved equal to this one, or else this one."""
        program, witnesses = self._program, self._witnesses
        # Only a cut point is worth the solver's time; any other gets at most a look nearby,
        # and only while its class shows no sign of holding different signals.
        if not is_cut_point and (tree.branches or tree.is_mixed or tree.literal == LOW):
            return literal
        is_split = tree.branches is not None
        value = witnesses.value(program, literal) if is_split else 0
        while tree.branches:
            tree = tree.branches[value >> tree.witness & 1]
        other = tree.literal
        told_apart = is_split and value != witnesses.value(program, other)
        if not told_apart and equal_nearby(program, literal, other):
            return other
        if not is_cut_point:
            tree.is_mixed = True
            return literal
        if witnesses.value(program, literal) == witnesses.value(program, other):
            # Whatever lies beyond a pair that was too hard is likely to be harder still.
            behind = self._failures_behind[variable_of(literal)]
            divisor = (1 + behind) ** 2 + self._failures // _FAILURES_PER_CUT
            answer = yield from self._can_differ(literal, other, self._conflicts // divisor)
            if answer is None:
                self._failures_behind[variable_of(literal)] += 1
                self._failures += 1
            if not answer:
                return literal if answer is None else other
        value = witnesses.value(program, literal)
        tree.witness = first_high(value ^ witnesses.value(program, other))
        old, new = _Candidates(other), _Candidates(literal)
        tree.branches = (old, new) if value >> tree.witness & 1 else (new, old)
        return literal

    def _can_differ(self, a: int, b: int, conflicts: int) -> Answer:
        answer = yield from self._solver.can_differ(a, b, conflicts)
        if answer:
            self._witnesses.add(self._solver.witness())
        return answer
