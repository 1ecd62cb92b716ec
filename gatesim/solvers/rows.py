"""Listing the rows on which a program's output is high, without visiting the others.

SAT finds the leading inputs of each block that has a high row, and simulation fills in the block.
Each question to SAT is about a whole span of inputs, and only a span that matters is halved. So a
row costs a few questions, however many inputs there are.
"""

from collections.abc import Generator, Iterator, Sequence
from typing import TypeVar

from gatesim.engine.boolean.program import Program, inverted_if, literal_of
from gatesim.engine.rows import counting_patterns, row_number
from gatesim.engine.runners.integers import simulate_outputs
from gatesim.solvers.sat import ProgramSolver

_BLOCK_INPUTS = 12
"""Simulating a block of 2^12 rows costs little more than simulating one row."""

_Bits = list[bool]
_T = TypeVar("_T")
_Search = Generator[float, None, _T]
"""It yields now and then while SAT is at work."""


def high_blocks(program: Program) -> Iterator[tuple[int, int]]:
    """Blocks in rising order, each as its first row and an integer whose bit r is row r after that.

    During a long search it yields blocks of 0, so that the caller can show progress.
    """
    inner = min(program.inputs, _BLOCK_INPUTS)
    ones, done = (1 << (1 << inner)) - 1, 0
    for leading in _Walk(program, program.inputs - inner).blocks():
        if isinstance(leading, list):
            patterns = [*(ones * bit for bit in leading), *counting_patterns(inner)]
            (highs,) = simulate_outputs(program, patterns, 1 << inner)
            yield row_number(leading) << inner, highs
            done = row_number(leading) + 1 << inner
        else:
            yield done, 0


class _Walk:
    """A block is known by the bits of its leading inputs. All those here have a high row."""

    def __init__(self, program: Program, leading: int) -> None:
        self._solver, self._outputs = ProgramSolver(program), program.outputs
        self._leading = leading

    def blocks(self) -> Iterator[_Bits | float]:
        """Each block in rising order, between the yields of the searches."""
        if (found := (yield from self._find([]))) is None:
            return
        yield (first := (yield from self._lowest(found, range(self._leading))))
        # Each entry stands for the blocks that first rise above a listed one within a span.
        waiting = [(first, range(self._leading))]
        while waiting:
            block, span = waiting.pop()
            if (found := (yield from self._flipped(block, span, False))) is None:
                continue
            if len(span) > 1:
                waiting += ((block, half) for half in _halves(span))
            else:
                rest = range(span.stop, self._leading)
                yield (block := (yield from self._lowest(found, rest)))
                waiting.append((block, rest))

    def _lowest(self, block: _Bits, span: range) -> _Search[_Bits]:
        """A block that starts as this one does, and is then as low over the span as can be."""
        if not any(block[span.start : span.stop]):
            return block
        if all_low := (yield from self._find(block[: span.start] + [False] * len(span))):
            return all_low
        if len(span) > 1 and (yield from self._flipped(block, span, True)):
            for half in _halves(span):
                block = yield from self._lowest(block, half)
        return block

    def _flipped(self, block: _Bits, span: range, bit: bool) -> _Search[_Bits | None]:
        """A block that starts as this one does, but within the span flips at least one such bit."""
        flips = [_is(place, not bit) for place in span if block[place] == bit]
        return (yield from self._find(block[: span.start], flips)) if flips else None

    def _find(self, start: _Bits, one_of: Sequence[int] = ()) -> _Search[_Bits | None]:
        given = [*self._outputs, *map(_is, range(len(start)), start)]
        if not (yield from self._solver.can_hold(given, one_of)):
            return None
        witness = self._solver.witness()
        return [witness.get(variable, False) for variable in range(1, self._leading + 1)]


def _is(place: int, bit: bool) -> int:
    """The literal that is high where the input at this place has this bit."""
    return inverted_if(literal_of(place + 1), not bit)


def _halves(span: range) -> tuple[range, range]:
    return span[: len(span) // 2], span[len(span) // 2 :]
