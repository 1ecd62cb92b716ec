"""Listing the rows on which a program's output is high, without visiting the others."""

from collections.abc import Generator, Iterator, Sequence

from gatesim.engine.boolean.program import Program, inverted_if, literal_of
from gatesim.engine.rows import counting_patterns, row_number
from gatesim.engine.runners.integers import simulate_outputs
from gatesim.solvers.sat import ProgramSolver

_BLOCK_INPUTS = 12
"""Simulating a block of 2^12 rows costs little more than simulating one row."""


def high_blocks(program: Program) -> Iterator[tuple[int, int]]:
    """Blocks in rising order, each as its first row and an integer whose bit r is row r after that.

    This is a depth-first walk over the leading inputs, low before high. It enters a branch only
    when SAT has found a high row there, so it never meets a dead end, and simulation fills in the
    block. During a long search it yields blocks of 0, so that the caller can show progress.
    """
    inner, solver = min(program.inputs, _BLOCK_INPUTS), ProgramSolver(program)
    ones = (1 << (1 << inner)) - 1
    stack: list[tuple[list[bool], Sequence[bool] | None]] = [([], None)]
    while stack:
        prefix, known = stack.pop()
        if known is None or known[: len(prefix)] != prefix:
            known = yield from _high_row(solver, program, prefix)
        if known is not None and len(prefix) == program.inputs - inner:
            patterns = [*(ones * bit for bit in prefix), *counting_patterns(inner)]
            (highs,) = simulate_outputs(program, patterns, 1 << inner)
            yield row_number(prefix) << inner, highs
        elif known is not None:
            stack += [([*prefix, True], known), ([*prefix, False], known)]


def _high_row(
    solver: ProgramSolver, program: Program, prefix: list[bool]
) -> Generator[tuple[int, int], None, Sequence[bool] | None]:
    """The bits of a high row that starts with the prefix, if there is one."""
    given = [inverted_if(literal_of(place), not bit) for place, bit in enumerate(prefix, 1)]
    search = solver.can_hold([*program.outputs, *given])
    while True:
        try:
            next(search)
        except StopIteration as end:
            if not end.value:
                return None
            witness = solver.witness()
            return [witness.get(variable, False) for variable in range(1, program.first_gate)]
        yield row_number(prefix) << (program.inputs - len(prefix)), 0
