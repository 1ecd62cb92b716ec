"""Networks for a circuit of any size: shape it as an AND graph, map it, collapse it."""

from gatesim.engine.boolean.program import Program
from gatesim.engine.boolean.recovery import recover
from gatesim.model.clock import share
from gatesim.model.progress import Progress
from gatesim.synthesis.function import SMALL_INPUTS, Function
from gatesim.synthesis.identify import Identifier
from gatesim.synthesis.mapping.collapsing import collapsed, flattened
from gatesim.synthesis.mapping.cover import mapped
from gatesim.synthesis.mapping.graphs import and_graph, rewritten, table_graphs
from gatesim.synthesis.network import Bounds, Network

# Effort goes by the number of AND gates, never by the clock, so that results repeat.
# aigverse cannot be interrupted, and at either of these limits a pass takes about a second.
_MOST_REWRITTEN = 50_000
_MOST_GATES_BY_DEPTH = 30_000_000
_RETRIED_GATES = 10_000
_MOST_ROUNDS = 3
_ALL_COLLAPSED = 1_000


def mappings(
    function: Function, source: Network | None, bounds: Bounds, shallow: bool, progress: Progress
) -> list[Network]:
    """Several networks within the bounds. A small circuit gets more tries than a large one.

    `source` is a network that already meets the bounds, to be collapsed as it stands.
    """
    tries = _Tries(function, bounds, shallow, share(progress, 0, 0.7))
    found = tries.run()
    smallest = len(tries.best(found).neurons)
    if source and shallow and len(source.neurons) < smallest:
        # Nothing larger than the source may be chosen, so flatten some small networks too.
        small = source, tries.cover(tries.graphs[0], shallow=False)
        found += [flattened(network, bounds) for network in small]
    elif source and len(source.neurons) < 1.5 * smallest:
        found.append(source)
    part = 0.3 / len(found)
    return [
        collapsed(network, bounds, shallow, share(progress, 0.7 + i * part, 0.7 + (i + 1) * part))
        for i, network in enumerate(found)
    ]


class _Tries:
    """Mappings of each graph as it is and rewritten, and then of the best one rewritten again."""

    def __init__(self, function: Function, bounds: Bounds, shallow: bool, progress: Progress):
        self._bounds, self._shallow, self._progress = bounds, shallow, progress
        self._adders = bounds.fanin >= 4 and bounds.weight >= 2
        self._identify = Identifier(bounds)
        self.graphs = [self._shaped(function.values())]
        self._gates = gates = len(self.graphs[0].gates)
        if gates <= _RETRIED_GATES:
            afresh = table_graphs(function, 2 * gates + 100)
            self.graphs += (and_graph(graph, self._adders) for graph in afresh)
        self._rounds = min(_MOST_ROUNDS, _RETRIED_GATES // (gates + 1) + 1)
        slow = gates > _MOST_REWRITTEN or gates * _depth(self.graphs[0]) > _MOST_GATES_BY_DEPTH
        if slow or len(function.inputs) <= SMALL_INPUTS:  # Exact search will see to a small one.
            self._rounds = 0
        self._done, self._planned = 0, len(self.graphs) + self._rounds

    def run(self) -> list[Network]:
        """The mappings that are worth collapsing."""
        found = [self.cover(graph, self._shallow) for graph in self.graphs]
        if self._rounds:
            found += map(self._cover_rewritten, self.graphs)
        for _ in range(self._rounds - 1):
            found.append(self._cover_rewritten(self._shaped(self.best(found).program())))
            if self.best(found) is not found[-1]:
                break
        return found if self._gates <= _ALL_COLLAPSED else [self.best(found)]

    def best(self, networks: list[Network]) -> Network:
        return min(networks, key=lambda network: network.cost(self._shallow))

    def cover(self, graph: Program, shallow: bool) -> Network:
        start, end = (min(1, (self._done + more) / self._planned) for more in (0, 1))
        self._done += 1
        progress = share(self._progress, start, end)
        network = mapped(graph, self._bounds, shallow, self._identify, progress)
        return flattened(network, self._bounds) if shallow else network

    def _cover_rewritten(self, graph: Program) -> Network:
        graph = rewritten(graph, self._shallow)
        return self.cover(graph if self._shallow else self._shaped(graph), self._shallow)

    def _shaped(self, program: Program) -> Program:
        # The second pass finds the adders among the XORs that the first has found.
        return and_graph(recover(recover(program)), self._adders)


def _depth(graph: Program) -> int:
    levels = [0] * graph.first_gate
    for _, a, b, _ in graph.gates:
        levels.append(1 + max(levels[a >> 1], levels[b >> 1]))
    return max(levels)
