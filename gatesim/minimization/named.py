"""Functions with a name that is plainer than their sum of products: parity, and "at least k"."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import comb

from gatesim.engine.boolean.bdd import TooLarge
from gatesim.minimization.expressions import GateTree, agrees, literal
from gatesim.minimization.functions import BooleanFunction


def named_gate(function: BooleanFunction, inputs: Sequence[str]) -> GateTree | None:
    """One gate of these inputs that is the function. AND and OR are left to the two-level forms."""
    with suppress(TooLarge):
        return next(
            (gate for gate in _candidates(function, inputs) if agrees(gate, function)), None
        )
    return None


def _candidates(function: BooleanFunction, inputs: Sequence[str]) -> Iterator[GateTree]:
    """The gates that are high on a fitting number of rows."""
    count = len(inputs)
    on, off = int(function.on.bit_count()), int(function.off.bit_count())
    unread = len(function.inputs) - count

    def fits(high_rows: int) -> bool:
        return on <= high_rows << unread <= (1 << len(function.inputs)) - off

    if count > 1 and fits(1 << count - 1):
        yield from (GateTree(op, tuple(inputs)) for op in ("xor", "xnor"))
    high_rows = 1
    for least in range(count - 1, 1, -1):
        high_rows += comb(count, least)
        if fits(high_rows):
            operands = (literal(name, _helps(function, name)) for name in inputs)
            yield GateTree("at least", tuple(operands), least)


def _helps(function: BooleanFunction, name: str) -> bool:
    """Whether the input is high on a larger share of the high rows than of the low rows."""
    high = function.space.variables[function.inputs.index(name)]
    on, off = function.on, function.off
    return bool(
        (on & high).bit_count() * off.bit_count() > (off & high).bit_count() * on.bit_count()
    )
