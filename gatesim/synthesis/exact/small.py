"""The fewest neurons for a function of few inputs, and the proof that they are fewest."""

from contextlib import suppress
from dataclasses import replace

from gatesim.engine.boolean.program import literal_of
from gatesim.model.clock import Clock, OutOfTime
from gatesim.synthesis.exact.search import Steps, network_of
from gatesim.synthesis.function import CareTable
from gatesim.synthesis.network import Bounds, Network, swept

_EASY_STEPS = 16  # For each size on the way up: about a second.
_ROOM_FOR_DEPTH = 4  # Neurons that a search for less depth may add.


def minimised(
    table: CareTable, best: Network, bounds: Bounds, depth: float, clock: Clock
) -> tuple[Network, bool]:
    """The network improved until that proves impossible or time runs out, and whether proved.

    Coming within `depth`, or as near as may be, goes before having few neurons.
    """
    wires = [_wire(table, output) for output in range(len(table.high))]
    computed = [wire is None for wire in wires]
    rest = CareTable(table.rows, table.high[computed], table.low[computed])

    def search(size: int, depth: float, clock: Clock) -> Network | None:
        if not (network := network_of(rest, size, depth, bounds, clock)):
            return None
        shown = iter(network.outputs)
        return swept(replace(network, outputs=[wire or next(shown) for wire in wires]))

    try:
        while best.depth() > max(depth, 2):
            if not (flatter := search(best.size() + _ROOM_FOR_DEPTH, best.depth() - 1, clock)):
                break
            best = flatter
        allowed, least = max(depth, best.depth()), 1
        # Few neurons take few clauses, so working up is quickest while the answers are easy.
        with suppress(OutOfTime):
            while least < best.size():
                best = search(least, allowed, Steps(_EASY_STEPS, clock)) or best
                least += 1
        while least < best.size() and (
            smaller := search(best.size() - 1, max(depth, best.depth()), clock)
        ):
            best = smaller
    except OutOfTime:
        return best, False
    # Past two levels, it is not known that more neurons could not do with fewer.
    return best, best.depth() <= max(depth, 2)


def _wire(table: CareTable, output: int) -> int | None:
    """The literal of an input that equals the output wherever that is not free."""
    rows, high = table.cared(output)
    return next((literal_of(i) for i, bits in enumerate(rows.T, 1) if (bits == high).all()), None)
