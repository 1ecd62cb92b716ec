"""Matching wide neurons with a netlist of them, by reading their sums off its adders.

Two adder trees that group their terms differently share no signals, which defeats SAT. So here a
neuron gets no tree of its own. Random rows suggest its twin, the netlist's signal that does its
job. The neuron's sum is rewritten in the signals just behind the twin, where so little is left to
add that SAT can prove the two equal. The next layer then reads the twin, and is matched in turn.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Generator, Sequence
from typing import NamedTuple

from gatesim.checking.claims import Claims, Side
from gatesim.checking.miters.building import build_miter
from gatesim.checking.miters.relations import Relations
from gatesim.checking.miters.sampling import Samples
from gatesim.engine.boolean.lowering import integer_forms, lower_into
from gatesim.engine.boolean.program import (
    Cone,
    Logic,
    Program,
    cut_out,
    inverse,
    literal_of,
    variable_of,
)
from gatesim.engine.boolean.threshold import Terms, at_least, positive_terms
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.runners.integers import simulate, simulate_outputs, value_of
from gatesim.solvers.sat import Answer, ProgramSolver

_WIDE_FAN_IN = 12
"""Sweeping matches a narrower neuron by its truth table."""
_CONFLICTS = 20_000
"""Where the rewriting has worked, the proof takes a small part of these."""
_MOST_TWINS = 3


class Sides(NamedTuple):
    neurons: Side
    netlist: Side

    @property
    def is_mostly_wide(self) -> bool:
        circuit = self.neurons.circuit
        return circuit.graph.number_of_edges() > _WIDE_FAN_IN * len(circuit.neuron_names)


def neurons_and_netlist(claims: Claims) -> Sides | None:
    """The two circuits, if they are compared on every row and the smaller has a wide neuron."""
    if "reference" not in claims.sides or not claims.region.is_everything:
        return None
    both = claims.sides["circuit"], claims.sides["reference"]
    sides = Sides(*sorted(both, key=lambda side: len(side.circuit.graph)))
    fan_ins = sides.neurons.circuit.graph.in_degree
    return sides if any(fan_in > _WIDE_FAN_IN for _, fan_in in fan_ins) else None


def miter_with_twins(
    claims: Claims, sides: Sides, samples: Samples, tick: Callable[[], object]
) -> Generator[float, None, Program | None]:
    """The miter in which each neuron that has a twin is replaced by it. None if no wide one has."""
    logic, (neurons, netlist) = Logic(len(samples.patterns), tick), sides
    ours, theirs = ({x: logic.inputs[k] for x, k in side.places.items()} for side in sides)
    theirs = lower_into(logic, netlist.circuit, theirs, netlist.signals, whole_tables=True)
    twins, widest = _Twins(logic, [theirs[signal] for signal in netlist.signals], samples), 0
    for name, form in integer_forms(neurons.circuit, neurons.signals).items():
        if form.weights.keys() <= ours.keys():
            twin = yield from twins.find(*positive_terms(form.terms(ours), form.least))
            if twin is not None:
                ours[name], widest = twin, max(widest, len(form.weights))
    if widest <= _WIDE_FAN_IN:
        return None
    known = {name: literal for name, literal in ours.items() if name in neurons.circuit.graph}
    return build_miter(claims, logic, {neurons.role: known, netlist.role: theirs})[0]


class _Twins:
    """The signals of a netlist, as possible twins."""

    def __init__(self, logic: Logic, outputs: Sequence[int], samples: Samples) -> None:
        self._netlist = Program(len(logic.inputs), tuple(logic.gates), outputs)
        self._tick, self._rows = logic.tick, samples.size
        self._values = simulate(self._netlist, *samples)
        self._by_values = defaultdict[int, list[int]](list)
        """Outputs come first, and then the signals that most gates read."""
        readers = Counter(variable_of(x) for _, *operands in logic.gates for x in operands)
        much_read = (variable for variable, _ in readers.most_common())
        for variable in dict.fromkeys((*map(variable_of, outputs), *much_read)):
            for literal in (literal_of(variable), inverse(literal_of(variable))):
                self._by_values[self._values_of(literal)].append(literal)

    def find(self, terms: Terms, least: int) -> Generator[float, None, int | None]:
        """A literal that is proved high just when the weights of the high terms reach `least`."""
        alone = Logic(len(terms), self._tick)
        weights, sources = [weight for weight, _ in terms], [literal for _, literal in terms]
        neuron = alone.program([at_least(alone, zip(weights, alone.inputs, strict=True), least)])
        (values,) = simulate_outputs(neuron, list(map(self._values_of, sources)), self._rows)
        for twin in self._by_values[values][:_MOST_TWINS]:
            if cone := _gates_between(self._netlist, set(map(variable_of, sources)), twin):
                window = cut_out(self._netlist, cone, [twin, *sources])
                if (yield from _can_differ(window, weights, least, self._tick)) is False:
                    return twin
        yield 0
        return None

    def _values_of(self, literal: int) -> int:
        return value_of(literal, self._values, (1 << self._rows) - 1)


def _gates_between(program: Program, sources: Collection[int], literal: int) -> Cone | None:
    """The cone of a literal as far back as these variables. None if it reads anything else.

    The gates farthest from the literal come first, so that the latest are nearest to the total.
    """
    gates, stack = set(), [variable_of(literal)]
    while stack:
        variable = stack.pop()
        if variable and variable not in sources and variable not in gates:
            if variable < program.first_gate:
                return None
            gates.add(variable)
            stack += map(variable_of, program.gates[variable - program.first_gate][1:])
    distances = Counter[int]()
    for variable in sorted(gates, reverse=True):
        for operand in map(variable_of, program.gates[variable - program.first_gate][1:]):
            distances[operand] = max(distances[operand], distances[variable] + 1)
    return Cone(sorted(sources), sorted(gates, key=lambda gate: (-distances[gate], gate)))


def _can_differ(
    window: Program, weights: Sequence[int], least: int, tick: Callable[[], object]
) -> Answer:
    """Whether the first output ever differs from the neuron that reads the other outputs."""
    twin, *sources = window.outputs
    terms = Relations(window, tick).latest(zip(weights, sources, strict=True))
    logic = Logic(window.inputs, tick)
    every = [twin, *(literal for _, literal in terms)]
    twin, *literals = logic.include(Program(window.inputs, window.gates, every), logic.inputs)
    total = Sum(logic, zip((weight for weight, _ in terms), literals, strict=True))
    neuron = total.reaches(least)
    solver = ProgramSolver(Program(window.inputs, logic.gates, ()))
    return solver.can_differ(neuron, twin, _CONFLICTS)
