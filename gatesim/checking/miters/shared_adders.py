"""Lowering a wide neuron with the adders of the netlist that it is compared with.

Two adder trees that group their terms differently share no signals, which defeats SAT. But an
adder keeps a sum: a + b + c is its sum bit plus twice its carry. So wherever the netlist has the
carry of some of the neuron's terms, the neuron may as well add those terms next. Its tree then has
the netlist's shape, and sweeping can merge the two. Random rows only suggest which signals are the
same: every step is exact, whatever the netlist does.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from gatesim.checking.claims import Claims, Role, Side
from gatesim.checking.miters.building import build_miter
from gatesim.checking.miters.sampling import random_rows
from gatesim.engine.boolean.lowering import integer_form, lower_into
from gatesim.engine.boolean.program import (
    AND,
    FAN_IN,
    MAJ,
    XOR3,
    Logic,
    Program,
    inverse,
    is_inverted,
    operate,
    variable_of,
)
from gatesim.engine.boolean.recovery import recover
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.runners.integers import simulate
from gatesim.model.neuron import THRESHOLD_ACTIVATIONS

_WIDE_FAN_IN = 32
"""A narrower neuron can be simulated on every row."""
_SAMPLE_DOUBLINGS = 11


def wide_neurons(claims: Claims) -> list[tuple[Side, str]]:
    """The wide neurons that read only inputs, if the claims compare two circuits on every row."""
    if "reference" not in claims.sides or not claims.region.is_everything:
        return []
    return [
        (side, name)
        for side in claims.sides.values()
        for name, fan_in in side.circuit.graph.in_degree
        if fan_in > _WIDE_FAN_IN
        and side.circuit.kinds[name] in THRESHOLD_ACTIVATIONS
        and all(source in side.places for source in side.circuit.graph.predecessors(name))
    ]


def miter_with_shared_adders(
    claims: Claims, wide: Sequence[tuple[Side, str]], tick: Callable[[], object]
) -> Program | None:
    """A miter whose wide neurons add as the other circuit does. None if that has no such adders."""
    netlist, outputs = Logic(len(claims.inputs), tick), list[int]()
    for side in claims.sides.values():
        if all(side is not own for own, _ in wide):
            inputs = {name: netlist.inputs[place] for name, place in side.places.items()}
            literals = lower_into(netlist, side.circuit, inputs, side.signals)
            outputs += (literals[signal] for signal in side.signals)
    carries = _Carries(recover(netlist.program(outputs)))
    logic, known = Logic(len(claims.inputs), tick), defaultdict[Role, dict[str, int]](dict)
    for side, name in wide if carries.full else ():
        tick()
        form = integer_form(side.circuit.neuron(name), side.circuit.kinds).in_lowest_terms()
        terms = [(weight, logic.inputs[side.places[x]]) for x, weight in form.weights.items()]
        total = _added_alike(logic, carries, terms)
        if 2 * len(total.terms) < sum(weight.bit_count() for weight, _ in terms):
            known[side.role][name] = total.reaches(form.least)
    return build_miter(claims, logic, known)[0] if known else None


class _Carries:
    """The gates of a program that may be carries, each as its operands' values on samples."""

    def __init__(self, program: Program) -> None:
        samples = random_rows(program.inputs, _SAMPLE_DOUBLINGS)
        self.ones = (1 << samples.size) - 1
        self._values = simulate(program, *samples)
        self.full, self.half = (
            [
                [self.values(literal) for literal in operands[: FAN_IN[wanted]]]
                for operation, *operands in program.gates
                if operation == wanted
            ]
            for wanted in (MAJ, AND)
        )

    def values(self, literal: int) -> int:
        return self._values[variable_of(literal)] ^ self.ones * is_inverted(literal)


def _added_alike(logic: Logic, carries: _Carries, terms: Iterable[tuple[int, int]]) -> Sum:
    """The sum of weighted inputs, after every adder that fits has had its turn."""
    bits = _Bits(logic, carries.ones)
    for weight, literal in terms:
        for place in range(abs(weight).bit_length()):
            if abs(weight) >> place & 1:
                bits.put((1 if weight > 0 else -1) << place, literal, carries.values(literal))
    full, half = list(carries.full), list(carries.half)
    while bits.use_adders(full) or bits.use_adders(half):
        pass
    return bits.total()


class _Bits:
    """A sum, as a constant and literals that each count for a power of two."""

    def __init__(self, logic: Logic, ones: int) -> None:
        self._logic, self._ones, self._constant = logic, ones, 0
        self._literals: dict[int, defaultdict[int, list[int]]] = {}
        """By their values on the samples, and then by their weight."""

    def put(self, weight: int, literal: int, values: int) -> None:
        if weight < 0:
            self._constant += weight
            weight, literal, values = -weight, inverse(literal), values ^ self._ones
        self._literals.setdefault(values, defaultdict(list))[weight].append(literal)

    def total(self) -> Sum:
        groups = (group for alike in self._literals.values() for group in alike.items())
        terms = ((weight, literal) for weight, literals in groups for literal in literals)
        return Sum(self._logic, terms, self._constant)

    def use_adders(self, carries: list[list[int]]) -> bool:
        """Add the bits that each carry is of, or their inverses. The carries used are removed."""
        before = len(carries)
        carries[:] = [
            operands
            for operands in carries
            if not self._add(operands, False) | self._add([x ^ self._ones for x in operands], True)
        ]
        return len(carries) < before

    def _add(self, operands: Sequence[int], inverted: bool) -> bool:
        if len(self._literals.keys() & operands) < len(operands):
            return False
        logic, held = self._logic, [self._literals[values] for values in operands]
        weights = [weight for weight in held[0] if all(each[weight] for each in held)]
        for weight in weights:
            literals = [each[weight].pop() for each in held]
            if len(operands) == 3:
                self.put(weight, logic.xor3(*literals), operate(XOR3, *operands))
                self.put(2 * weight, logic.majority(*literals), operate(MAJ, *operands))
                continue
            a, b = operands
            if inverted and a & b:  # The netlist's carry is an OR, as in a + b + 1.
                self.put(-weight, logic.xor(*literals), a ^ b)
                self.put(2 * weight, logic.or_(*literals), a | b)
            else:
                self.put(weight, logic.xor(*literals), a ^ b)
                self.put(2 * weight, logic.and_(*literals), a & b)
        return bool(weights)
