"""Which symbol stands for which neurons.

A neuron is a standard gate if its weights compute one. The neurons that gatesim itself made up,
such as `y.1`, may vanish into a symbol; a neuron that someone named is always drawn.
"""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from gatesim.analysis.gate_names import count_needed
from gatesim.analysis.rule import rule_of
from gatesim.diagrams.figure import GATE_NAMES, Symbol
from gatesim.model.circuit import Circuit, Formula
from gatesim.model.gates import gate_neurons
from gatesim.model.neuron import LEVELS, THRESHOLD_ACTIVATIONS, Neuron

_MADE_UP = re.compile(r"\.[0-9]+$")


class Pin(NamedTuple):
    signal: str
    inverted: bool = False


class StandardGate(NamedTuple):
    symbol: Symbol
    pins: tuple[Pin, ...]
    inverted: bool = False
    merged: tuple[str, ...] = ()
    """The other neurons that it stands for."""

    @property
    def name(self) -> str:
        return GATE_NAMES[self.symbol, self.inverted]


def is_made_up(neuron: Neuron) -> bool:
    return not (neuron.layer or neuron.label) and bool(_MADE_UP.search(neuron.name))


def standard_gate(neuron: Neuron, kinds: Mapping[str, str]) -> StandardGate | None:
    """The AND, OR or buffer of all that a neuron reads, with the fewest bubbles."""
    rule = rule_of(neuron, kinds)
    if not rule or len(rule.sources) < len(neuron.weights):
        return None
    needed, inverted = count_needed(rule), dict(zip(rule.sources, rule.inverted, strict=True))
    if needed not in (1, len(inverted)):
        return None
    # By De Morgan's law, bubbles on all inputs are one on the output of the other symbol.
    flip = all(inverted.values())
    pins = tuple(Pin(source, inverted[source] != flip) for source in neuron.weights)
    if len(pins) == 1:
        return StandardGate("buffer", pins, flip)
    return StandardGate("or" if (needed == 1) != flip else "and", pins, flip)


def formula_parts(circuit: Circuit) -> set[str]:
    """The neurons that formulas made, in sub-circuits too."""
    found: set[str] = set()
    pending = [("", circuit)]
    for prefix, inner in pending:  # The list grows as sub-circuits are found.
        for part in inner.parts.values():
            if isinstance(part, Formula):
                found.update(prefix + name for name in part.neurons)
            else:
                pending.append((f"{prefix}{part.name}.", part.circuit))
    return found


def find_gates(
    circuit: Circuit, neurons: Mapping[str, Neuron], written: Collection[str]
) -> dict[str, StandardGate]:
    """The standard gates among these neurons. Those in `written` come from formulas."""
    finder = _Finder(circuit, neurons)
    for name, neuron in neurons.items():
        gate = finder.counting_xor(neuron) or standard_gate(neuron, circuit.kinds)
        if gate and name in written:
            gate = finder.tied(neuron, gate) or finder.negated(name, gate) or gate
        elif gate:
            gate = finder.minterm_xor(name, gate) or gate
        if gate:
            finder.gates[name] = gate
    return finder.gates


class _Finder:
    def __init__(self, circuit: Circuit, neurons: Mapping[str, Neuron]) -> None:
        self.circuit, self.neurons = circuit, neurons
        self.outputs = set(circuit.output_signals.values())
        self.gates: dict[str, StandardGate] = {}

    def _is_inner(self, name: str, readers: Collection[str]) -> bool:
        """Whether a neuron is made up, and seen by nothing but these."""
        if name not in self.neurons or name in self.outputs:
            return False
        is_private = all(reader in readers for reader in self.circuit.graph.succ[name])
        return is_private and is_made_up(self.neurons[name])

    def _is_built(self, gate: str, operands: list[str], names: list[str]) -> bool:
        """Whether the named neurons are just what gatesim makes of this gate."""
        kinds, spare = self.circuit.kinds, iter(names)
        bipolar = {name for name in operands if LEVELS.get(kinds[name]) == LEVELS["bipolar"]}
        built = gate_neurons(gate, names[-1], operands, spare.__next__, bipolar, kinds[names[-1]])
        return all(kinds[name] in LEVELS for name in operands) and all(
            (made.weights, made.bias, made.activation) == (own.weights, own.bias, own.activation)
            for made, own in zip(built, map(self.neurons.__getitem__, names), strict=True)
        )

    def counting_xor(self, neuron: Neuron) -> StandardGate | None:
        """Parity as `gate_neurons` builds it: it reads its operands, then its carries."""
        sources = list(neuron.weights)
        for carries in range(1, len(sources).bit_length()):
            operands, names = sources[:-carries], [*sources[-carries:], neuron.name]
            if (
                len(operands).bit_length() == len(names)
                and neuron.activation in THRESHOLD_ACTIVATIONS
                and all(self._is_inner(carry, names) for carry in names[:-1])
            ):
                for gate in ("xor", "xnor"):
                    if self._is_built(gate, operands, names):
                        pins = tuple(map(Pin, operands))
                        return StandardGate("xor", pins, gate == "xnor", tuple(names[:-1]))
        return None

    def minterm_xor(self, name: str, gate: StandardGate) -> StandardGate | None:
        """Parity as a BLIF or PLA cover has it: an OR of all the odd rows, or of all even ones."""
        if gate.symbol != "or" or any(pin.inverted for pin in gate.pins):
            return None
        rows = set()
        for source, _ in gate.pins:
            cube = self.gates.get(source)
            if not cube or cube.merged or not self._is_inner(source, [name]):
                return None
            if (cube.symbol, cube.inverted) not in (("and", False), ("or", True)):
                return None
            rows.add(frozenset((signal, low != cube.inverted) for signal, low in cube.pins))
        operands = [pin.signal for pin in self.gates[gate.pins[0].signal].pins]
        parities = {sum(not low for _, low in row) % 2 for row in rows}
        if len(parities) > 1 or len(rows) != 2 ** (len(operands) - 1):
            return None
        if any({signal for signal, _ in row} != set(operands) for row in rows):
            return None
        cubes = tuple(pin.signal for pin in gate.pins)
        return StandardGate(
            "xor", tuple(map(Pin, operands)), (parities == {0}) != gate.inverted, cubes
        )

    def tied(self, neuron: Neuron, gate: StandardGate) -> StandardGate | None:
        """`a nand a` keeps its shape, since a circuit of NANDs alone is the point of writing it."""
        if gate.symbol == "buffer" and gate.inverted:
            operands = [gate.pins[0].signal] * 2
            if self._is_built("nand", operands, [neuron.name]):
                return StandardGate("and", gate.pins * 2, inverted=True)
            if self._is_built("nor", operands, [neuron.name]):
                return StandardGate("or", gate.pins * 2, inverted=True)
        return None

    def negated(self, name: str, gate: StandardGate) -> StandardGate | None:
        """The `not` of `not (a and b)` is a bubble."""
        source = gate.pins[0].signal
        inner = self.gates.get(source)
        if gate.name != "NOT" or not inner or not self._is_inner(source, [name]):
            return None
        if inner.name not in ("AND", "OR", "XOR"):
            return None
        return inner._replace(inverted=True, merged=(*inner.merged, source))
