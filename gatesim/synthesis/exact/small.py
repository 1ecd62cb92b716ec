"""The fewest neurons for a function of few inputs, and the proof that they are fewest."""

from gatesim.engine.boolean.program import literal_of
from gatesim.model.clock import Clock, OutOfTime
from gatesim.synthesis.exact.search import network_of
from gatesim.synthesis.function import CareTable
from gatesim.synthesis.network import Bounds, Network, swept


def minimised(
    table: CareTable, best: Network, bounds: Bounds, room: int | None, clock: Clock
) -> tuple[Network, bool]:
    """The network improved until that proves impossible or time runs out, and whether proved.

    With `room`, depth comes first, and the network may grow to that many neurons for it.
    """
    wires = [_wire(table, output) for output in range(len(table.high))]
    computed = [wire is None for wire in wires]
    rest = CareTable(table.rows, table.high[computed], table.low[computed])

    def search(size: int, depth: int | None) -> Network | None:
        if not (network := network_of(rest, size, depth, bounds, clock)):
            return None
        shown = iter(network.outputs)
        return swept(best.inputs, network.neurons.items(), [wire or next(shown) for wire in wires])

    try:
        while room and best.depth() > 2:
            if not (flatter := search(max(room, best.size()), best.depth() - 1)):
                break
            best = flatter
        while smaller := search(best.size() - 1, max(1, best.depth()) if room else None):
            best = smaller
    except OutOfTime:
        return best, False
    # Past two levels, it is not known that more neurons could not do with fewer.
    return best, not room or best.depth() <= 2


def _wire(table: CareTable, output: int) -> int | None:
    """The literal of an input that equals the output wherever that is not free."""
    rows, high = table.cared(output)
    return next((literal_of(i) for i, bits in enumerate(rows.T, 1) if (bits == high).all()), None)
