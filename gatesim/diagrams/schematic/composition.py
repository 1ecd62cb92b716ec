"""A circuit as a figure of gates."""

from dataclasses import replace
from functools import cached_property

from gatesim.diagrams.composition import Composer
from gatesim.diagrams.figure import End, Figure, Line
from gatesim.diagrams.schematic.gates import (
    StandardGate,
    find_gates,
    formula_parts,
    is_made_up,
    standard_gate,
)
from gatesim.model.neuron import Neuron


class SchematicComposer(Composer):
    def _may_lose_edges(self, name: str) -> bool:
        """A symbol with fewer pins would be another gate. A threshold box says how many it has."""
        if name in self.boxes:
            return False
        neuron = self.circuit.neuron(name)
        if neuron.layer or len(neuron.weights) == 1:  # With one input, it goes when that goes.
            return True
        return not (is_made_up(neuron) or standard_gate(neuron, self.circuit.kinds))

    def compose(self) -> Figure:
        self._inverters: dict[tuple[str, str | None], str] = {}
        figure = super().compose()
        figure.schematic, figure.names_gates = True, "gates" not in self.options.hide
        for units in (*self.circuit.layers.values(), *self.stages):
            if len(units) > 1 and units[0] in self.neurons:
                figure.layers.append(list(dict.fromkeys(self.ends[unit].node for unit in units)))
        return figure

    @cached_property
    def _written(self) -> set[str]:
        return formula_parts(self.circuit)

    @cached_property
    def _gates(self) -> dict[str, StandardGate]:
        """Symbolic weights could compute anything, so they have no standard gates."""
        whole = {
            name: neuron
            for name, neuron in self.neurons.items()
            if name not in self.elided and self.elided.keys().isdisjoint(neuron.weights)
        }
        return {} if self.options.symbolic else find_gates(self.circuit, whole, self._written)

    @cached_property
    def _merged(self) -> set[str]:
        return {name for gate in self._gates.values() for name in gate.merged}

    def _add_neuron(self, neuron: Neuron) -> None:
        name = neuron.name
        if ellipsis := self._add_ellipsis(name, "units"):
            self.ends[name] = End(ellipsis)
        elif name in self._merged:
            return
        elif name not in self._gates:
            self._add_threshold_gate(neuron)
        elif self._gates[name].name == "NOT" and name in self._written and is_made_up(neuron):
            self._add_inverter(neuron, self._gates[name])
        else:
            self._add_gate(neuron, self._gates[name])

    def _add_inverter(self, neuron: Neuron, gate: StandardGate) -> None:
        """All the `not a` in formulas share one inverter."""
        key = gate.pins[0].signal, self.cluster_of.get(neuron.name)
        if shared := self._inverters.get(key):
            node = self.figure.nodes[shared]
            self.figure.nodes[shared] = replace(node, merged=(*node.merged, neuron.name))
            self.ends[neuron.name] = End(shared)
        else:
            self._inverters[key] = self._add_gate(neuron, gate)

    def _add_gate(self, neuron: Neuron, gate: StandardGate) -> str:
        name = self.words.tooltip_name(neuron.name)
        tooltip = name if "gates" in self.options.hide else f"{name}: {gate.name}"
        shape = {"symbol": gate.symbol, "inverted": gate.inverted, "merged": gate.merged}
        graph, sources = self.circuit.graph, {pin.signal for pin in gate.pins}
        own = {neuron.name, *gate.merged}
        spread = all(
            source in self._inputs and own.issuperset(graph.succ[source]) for source in sources
        )
        node = self._add_node(neuron, [], tooltip, spread=spread, **shape)
        for source, inverted in gate.pins:
            tooltip = f"{self.words.tooltip_name(source)} → {name}"
            self._add_edge(source, End(node), tooltip, inverted=inverted)
        if neuron.name in self._written and is_made_up(neuron) and len(gate.pins) > 1:
            self.figure.terms.add(node)
        return node

    def _add_threshold_gate(self, neuron: Neuron) -> None:
        weights, words = self._weights(neuron), self.words
        lines = words.class_lines(neuron)
        if neuron.activation != "step":
            lines.append(Line(neuron.activation, "activation"))
        lines += words.rule_lines(neuron)
        if len(weights) < len(neuron.weights):
            lines.append(Line(f"{len(neuron.weights):,} inputs", "activation"))
        node = self._add_node(neuron, lines, words.tooltip(neuron), symbol="threshold")
        for source, (_, label, tooltip) in weights.items():
            self._add_edge(source, End(node), tooltip, neuron=neuron.name, label=label)

    def _add_node(self, neuron: Neuron, lines: list[Line], tooltip: str, **shape: object) -> str:
        """A signal's name and value are over its wire, unless an output says the same."""
        name, words = neuron.name, self.words
        is_plain_output = name in self._outputs and not neuron.label
        is_unnamed = is_made_up(neuron) or (name.startswith("$") and not neuron.label)  # By yosys.
        texts = [] if is_unnamed or is_plain_output else words.name_lines(neuron)
        caption = texts[0] if len(texts) == 1 else " ".join(texts)
        if not is_plain_output:
            caption = words.with_value(caption, [name])
        details = {
            "signal": name,
            "cluster": self.cluster_of.get(name),
            "caption": caption,
            **shape,
        }
        node = self._add("gate", lines, tooltip, **details)
        self.ends[name] = End(node)
        return node
