"""Satisfiability, of clauses and of a Boolean program. Only this module calls CaDiCaL."""

import math
from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import count

from pysat.solvers import Cadical195, pysolvers

from gatesim.engine.boolean.program import (
    AND,
    MAJ,
    XOR,
    XOR3,
    Program,
    cone_of,
    is_inverted,
    variable_of,
)

Answer = Generator[float, None, bool | None]
"""A search that yields 0 several times a second, so that its caller can stop it or see Ctrl-C.
It returns yes or no, or None if it has used up the conflicts that it was allowed."""

_SLICE_WORK = 5_000_000  # Conflicts times variables: a small part of a second.
_CALLS_BEFORE_RESTART = 200
_VARIABLES_BEFORE_RESTART = 2000
_ANSWERS = {1: True, 0: None, -1: False}
"""`pysolvers` is not documented, so a status that it might add must fail, not pass for a proof."""


class Solver:
    """Clauses over variables numbered from 1, where a minus sign inverts."""

    def __init__(self) -> None:
        self._cadical = Cadical195()
        self.add: Callable[[Iterable[int]], None] = self._cadical.add_clause

    def solve(self, assumptions: Sequence[int] = (), conflicts: float = math.inf) -> Answer:
        """Whether the clauses and the assumptions can all hold.

        CaDiCaL cannot be interrupted, so it runs in short slices.
        """
        step = max(20, min(1000, _SLICE_WORK // (1 + self._cadical.nof_vars())))
        while conflicts > 0:
            self._cadical.conf_budget(int(min(step, conflicts)))
            # `solve_limited` would take over Ctrl-C, and jump out of the solver in mid-step.
            status = pysolvers.cadical195_solve_lim(self._cadical.cadical, assumptions, 0)
            if (answer := _ANSWERS[status]) is not None:
                return answer
            conflicts -= step
            yield 0
        return None

    def decide(self, tick: Callable[[], object]) -> bool:
        """As `solve`, for a caller whose `tick` shows progress, and raises to give up."""
        search = self.solve()
        while True:
            tick()
            try:
                next(search)
            except StopIteration as end:
                return bool(end.value)

    def model(self) -> list[int]:
        """After an answer of yes, each variable in order, negated if it is false."""
        return pysolvers.cadical195_model(self._cadical.cadical) or []


class ProgramSolver:
    """Holds the clauses of only those gates that it has been asked about. The program may grow."""

    _switch: int
    """The variable that makes the latest passing clause bind."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._restart()

    def can_hold(self, literals: Sequence[int], one_of: Sequence[int] = ()) -> Answer:
        """Whether some row makes all of `literals` high, and one of `one_of` if that has any."""
        self._load([*literals, *one_of])
        assumptions = list(map(self._number, literals))
        if one_of:  # A clause cannot be taken back, so it binds only while a switch is on.
            self._solver.add([-self._switch])
            self._switch = next(self._unused)
            self._solver.add([-self._switch, *map(self._number, one_of)])
            assumptions.append(self._switch)
        return self._solver.solve(assumptions)

    def can_differ(self, a: int, b: int, conflicts: int) -> Answer:
        """Whether the literals differ on some row."""
        # Every answer of yes assigns every variable, so cones that are done with are a burden.
        self._calls += 1
        if self._calls > _CALLS_BEFORE_RESTART and len(self._numbers) > _VARIABLES_BEFORE_RESTART:
            self._restart()
        self._load([a, b])
        x, y = self._number(a), self._number(b)
        for assumptions in ([x, -y], [-x, y]):
            answer = yield from self._solver.solve(assumptions, conflicts)
            if answer is not False:
                return answer
            self._solver.add([-number for number in assumptions])
        return False

    def witness(self) -> dict[int, bool]:
        """After an answer of yes, the values of the input variables that the solver knows."""
        model = self._solver.model()
        return {
            variable: number <= len(model) and model[number - 1] > 0
            for variable, number in self._inputs.items()
        }

    def _restart(self) -> None:
        self._solver = Solver()
        self._solver.add([-1])
        self._numbers = {0: 1}  # The solver's number for each variable.
        self._inputs: dict[int, int] = {}
        self._unused = count(2)
        self._switch = 1
        self._calls = 0

    def _number(self, literal: int) -> int:
        number = self._numbers[variable_of(literal)]
        return -number if is_inverted(literal) else number

    def _load(self, literals: Sequence[int]) -> None:
        program, numbers, number = self._program, self._numbers, self._number
        cone = cone_of(program, [x for x in literals if x >> 1 not in numbers], numbers)
        for variable in cone.leaves:
            if variable not in numbers:
                numbers[variable] = self._inputs[variable] = next(self._unused)
        for variable in cone.gates:
            operation, a, b, c = program.gates[variable - program.first_gate]
            y = numbers[variable] = next(self._unused)
            for clause in gate_clauses(operation, y, number(a), number(b), number(c)):
                self._solver.add(clause)


def gate_clauses(operation: int, y: int, a: int, b: int, c: int) -> list[tuple[int, ...]]:
    """Clauses that hold when y is the gate's value (Tseitin, 1968). A minus sign inverts."""
    if operation == AND:
        return [(-y, a), (-y, b), (y, -a, -b)]
    if operation == XOR:
        return [(-y, a, b), (-y, -a, -b), (y, -a, b), (y, a, -b)]
    if operation == MAJ:
        return [(-y, a, b), (-y, a, c), (-y, b, c), (y, -a, -b), (y, -a, -c), (y, -b, -c)]
    if operation == XOR3:
        signs = (1, -1)
        return [(-i * j * k * y, i * a, j * b, k * c) for i in signs for j in signs for k in signs]
    return [(-y, -a, b), (y, -a, -b), (-y, a, c), (y, a, -c), (-y, b, c), (y, -b, -c)]
