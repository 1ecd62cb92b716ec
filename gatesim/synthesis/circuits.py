"""From a circuit to a network, and from a network to a circuit with the specification's ports."""

import math
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from gatesim.engine.boolean.lowering import integer_forms
from gatesim.engine.boolean.program import literal_of, variable_of
from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit, Formula
from gatesim.model.formulas.parser import parse_arithmetic
from gatesim.model.formulas.terms import Scope, names_in
from gatesim.model.names import unused_names
from gatesim.model.neuron import LEVELS, Neuron
from gatesim.model.numbers import simplest
from gatesim.synthesis.network import Bounds, Network, Threshold, swept, with_plain_outputs


def computed_outputs(spec: Circuit) -> list[str]:
    """The outputs other than those that are an input, under its own name."""
    inputs = set(spec.inputs)
    return [name for name in spec.outputs if name not in inputs]


def as_network(spec: Circuit, inputs: Sequence[str]) -> Network:
    """The circuit's own neurons. Any input other than `inputs` is taken as low."""
    shown = [spec.output_signals[name] for name in computed_outputs(spec)]
    forms = integer_forms(spec, shown)
    numbers = {name: number for number, name in enumerate((*inputs, *forms), 1)}
    neurons = {
        numbers[name]: Threshold({numbers[s]: w for s, w in weights.items() if s in numbers}, least)
        for name, (weights, least) in forms.items()
    }
    return swept(Network(len(inputs), neurons, [literal_of(numbers[signal]) for signal in shown]))


def as_circuit(
    network: Network,
    inputs: Sequence[str],
    spec: Circuit,
    bounds: Bounds,
    bipolar: Collection[str] = (),
) -> Circuit:
    """A network over `inputs`, for the computed outputs, with all the ports of `spec`.

    An output is -1 when low if it is so in `spec`, or is among `bipolar`.
    """
    network = with_plain_outputs(network)
    bipolar = {*bipolar, *(n for n, s in spec.output_signals.items() if _is_bipolar(spec.kinds[s]))}
    writer = _Writer(spec, inputs, bounds, bipolar)
    shown = dict(zip(computed_outputs(spec), map(variable_of, network.outputs), strict=True))
    first_name = {signal: name for name, signal in reversed(shown.items())}
    depths = network.depths()
    for signal in sorted(network.neurons, key=lambda signal: (depths[signal], signal)):
        writer.names[signal] = writer.add(network.neurons[signal], first_name.get(signal))
    for name, original in spec.output_signals.items():
        source = writer.names[shown[name]] if name in shown else original
        if _is_bipolar(writer.kinds[source]) != (name in bipolar):
            twin = network.neurons.get(shown[name], Threshold({shown[name]: 1}, 1))
            source = writer.add(twin, name)
        writer.builder.add_output(name, source)
        if original in spec.classes and source == name:
            writer.builder.name_classes(name, spec.classes[original])
    _keep_buses_and_expect(spec, writer.builder)
    writer.builder.order_ports(spec.port_order)
    return writer.builder.build()


class _Writer:
    """Names neurons, and rescales each for the levels of the signals that it reads."""

    def __init__(self, spec: Circuit, inputs: Sequence[str], bounds: Bounds, bipolar: set[str]):
        self.builder = Builder(spec.name, _description(spec))
        self.names = dict(enumerate(inputs, 1))
        self.kinds = {name: spec.kinds[name] for name in spec.inputs}
        self._bounds, self._bipolar = bounds, bipolar
        self._hidden_kind = (
            "sign" if {self.kinds[name] for name in inputs} == {"bipolar"} else "step"
        )
        self._hidden_names = unused_names("h", {*spec.inputs, *spec.outputs, *spec.buses})
        self._as_bits: dict[str, str] = {}
        for name, kind in self.kinds.items():
            self.builder.add_input(name, kind)

    def add(self, neuron: Threshold, output: str | None) -> str:
        """Add a neuron as that output, or as a hidden one. Gives its name."""
        weights = {self.names[source]: w for source, w in sorted(neuron.weights.items())}
        written = rescaled(weights, neuron.least, self.kinds)
        if not self._bounds.allow(written.weights.values()):
            # Beside a bipolar source, a bit's weight doubles. So read bits alone.
            bits = {self._bit(source): weight for source, weight in weights.items()}
            written = rescaled(bits, neuron.least, self.kinds)
        if output is None:
            return self._add(written, next(self._hidden_names), self._hidden_kind)
        return self._add(written, output, "sign" if output in self._bipolar else "step")

    def _add(self, neuron: Neuron, name: str, activation: str) -> str:
        self.builder.add_neuron(neuron._replace(name=name, activation=activation))
        self.kinds[name] = activation
        return name

    def _bit(self, source: str) -> str:
        if _is_bipolar(self.kinds[source]) and source not in self._as_bits:
            self._as_bits[source] = self._add(
                Neuron("", {source: 1}), next(self._hidden_names), "step"
            )
        return self._as_bits.get(source, source)


def rescaled(weights: Mapping[str, int], least: int, kinds: Mapping[str, str]) -> Neuron:
    """A rule over bits as one over its sources' own values, with whole weights in lowest terms.

    The bias is halfway between two sums, so that there is no tie.
    """
    bipolar = {source for source in weights if _is_bipolar(kinds[source])}
    doubled = {s: weight if s in bipolar else 2 * weight for s, weight in weights.items()}
    divisor = math.gcd(*doubled.values()) or 2
    bias = Fraction(1 - 2 * least + sum(weights[source] for source in bipolar), divisor)
    return Neuron("", {s: weight // divisor for s, weight in doubled.items()}, simplest(bias))


def _is_bipolar(kind: str) -> bool:
    return LEVELS.get(kind) == LEVELS["bipolar"]


def _description(spec: Circuit) -> str:
    """The source's own may speak of neurons that are gone, unless it is just its formula."""
    formulas = (part.text for part in spec.parts.values() if isinstance(part, Formula))
    return spec.description if spec.description in formulas else f"Synthesised from {spec.name}"


def _keep_buses_and_expect(spec: Circuit, builder: Builder) -> None:
    """Keep those that speak only of ports."""
    ports = {*spec.inputs, *spec.outputs}
    buses = {bus: members for bus, members in spec.buses.items() if ports.issuperset(members)}
    for bus, members in buses.items():
        builder.add_bus(bus, members)
    for name in spec.signed:
        if name in ports or name in buses:
            builder.mark_signed(name)
    scope = Scope.of(spec) if spec.expect else Scope()
    for target, text in spec.expect.items():
        names = names_in(parse_arithmetic(text, None, scope))
        if all(name in ports or name in buses for name in (target, *names)):
            builder.add_expect(target, text)
