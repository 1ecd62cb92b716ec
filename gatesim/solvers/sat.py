"""Asking CaDiCaL whether two signals of a Boolean program can differ."""

from collections.abc import Generator

from pysat.solvers import Cadical195, pysolvers

from gatesim.engine.boolean.cones import cone_of
from gatesim.engine.boolean.program import AND, MAJ, XOR, XOR3, Program

_SLICE_WORK = 5_000_000  # Conflicts times variables: a small part of a second.
_CALLS_BEFORE_RESTART = 200
_VARIABLES_BEFORE_RESTART = 2000
_ANSWERS = {1: True, 0: None, -1: False}
"""`pysolvers` is not documented, so a status that it might add must fail, not pass for a proof."""


class Solver:
    """Holds the clauses of only those gates that it has been asked about. The program may grow."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._restart()

    def can_differ(self, a: int, b: int, conflicts: int) -> Generator[float, None, bool | None]:
        """Whether the literals differ on some row, or None if the conflicts run out first."""
        # Every answer of yes assigns every variable, so cones that are done with are a burden.
        self._calls += 1
        if self._calls > _CALLS_BEFORE_RESTART and len(self._numbers) > _VARIABLES_BEFORE_RESTART:
            self._restart()
        self._load(a, b)
        x, y = self._number(a), self._number(b)
        for assumptions in ([x, -y], [-x, y]):
            answer = yield from self._solve(assumptions, conflicts)
            if answer is not False:
                return answer
            self._cadical.add_clause([-literal for literal in assumptions])
        return False

    def witness(self) -> dict[int, bool]:
        """After an answer of yes, the values of the input variables that the solver knows."""
        model = pysolvers.cadical195_model(self._cadical.cadical) or ()
        return {
            variable: number <= len(model) and model[number - 1] > 0
            for variable, number in self._inputs.items()
        }

    def _restart(self) -> None:
        self._cadical = Cadical195(bootstrap_with=[[-1]])
        self._numbers = {0: 1}  # The solver's number for each variable.
        self._inputs: dict[int, int] = {}
        self._calls = 0

    def _solve(self, assumptions: list[int], conflicts: int) -> Generator[float, None, bool | None]:
        """CaDiCaL cannot be interrupted, so it runs in short slices."""
        step = max(20, min(1000, _SLICE_WORK // len(self._numbers)))
        for spent in range(0, conflicts, step):
            self._cadical.conf_budget(min(step, conflicts - spent))
            # `solve_limited` would take over Ctrl-C, and jump out of the solver in mid-step.
            status = pysolvers.cadical195_solve_lim(self._cadical.cadical, assumptions, 0)
            if (answer := _ANSWERS[status]) is not None:
                return answer
            yield 0
        return None

    def _number(self, literal: int) -> int:
        number = self._numbers[literal >> 1]
        return -number if literal & 1 else number

    def _load(self, *literals: int) -> None:
        program, numbers, number = self._program, self._numbers, self._number
        cone = cone_of(program, literals, numbers)
        for variable in cone.leaves:
            if variable not in numbers:
                numbers[variable] = self._inputs[variable] = len(numbers) + 1
        add_clause = self._cadical.add_clause
        for variable in cone.gates:
            operation, a, b, c = program.gates[variable - program.first_gate]
            y = numbers[variable] = len(numbers) + 1
            for clause in gate_clauses(operation, y, number(a), number(b), number(c)):
                add_clause(clause)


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
