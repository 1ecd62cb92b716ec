"""A circuit as a figure of neurons, with their weights and biases as edges."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from gatesim.analysis.gate_names import gate_name
from gatesim.diagrams.composition import Composer
from gatesim.diagrams.figure import Edge, End, Line
from gatesim.model.neuron import THRESHOLD_ACTIVATIONS, Neuron

_MOST_LABELLED = 48
"""Neurons that all read the same signals are too dense to label past this many edges."""
_MOST_LABELLED_BESIDE_DENSE = 12
"""Beside a dense layer, many labels on the next would look out of place."""


class NetworkComposer(Composer):
    def _may_lose_edges(self, name: str) -> bool:
        return name not in self.boxes

    def _stands_alone(self, constant: str) -> bool:
        """A constant that a neuron reads gets a column too, since its edge carries a weight."""
        readers = self.circuit.graph.succ[constant]
        return super()._stands_alone(constant) or any(name in self.neurons for name in readers)

    def _add_outputs(self) -> None:
        """End in the output neurons themselves if all can stand last; otherwise in their names."""
        signals, readers = self.circuit.output_signals, self.circuit.graph.succ
        loose = self.neurons.keys() - self.cluster_of.keys() - self.constants
        if all(
            name == signal and name in loose and not readers[name]
            for name, signal in signals.items()
        ):
            self.figure.last += dict.fromkeys(self.ends[name].node for name in signals)
        else:
            super()._add_outputs()

    def _add_neuron(self, neuron: Neuron) -> None:
        if units := self._layers.get(neuron.name):
            self._add_layer(units)
        else:
            self._add_unit(neuron, None, dense=False)

    # Layers

    @cached_property
    def _layers(self) -> dict[str, list[Neuron]]:
        """Each unit's layer: a declared one, a dense one written neuron by neuron, or a stage."""
        neurons = [n for n in self.neurons.values() if n.name not in self.constants]
        if len(self.neurons) == 1 and not self.boxes:
            return {neurons[0].name: neurons}  # The classic picture: its 1 heads the inputs.
        groups: dict[object, list[Neuron]] = {}
        for neuron in neurons:
            key = neuron.layer, self.cluster_of.get(neuron.name), frozenset(neuron.weights)
            groups.setdefault(key, []).append(neuron)
        layers = [
            units
            for units in groups.values()
            if _is_dense(units, _MOST_LABELLED) or (units[0].layer and len(units) > 1)
        ]
        layers += [[self.neurons[name] for name in stage] for stage in self.stages]
        return {unit.name: units for units in layers for unit in units}

    @cached_property
    def _most_labelled(self) -> int:
        has_dense = any(_is_dense(units, _MOST_LABELLED) for units in self._layers.values())
        return _MOST_LABELLED_BESIDE_DENSE if has_dense else _MOST_LABELLED

    def _add_layer(self, units: Sequence[Neuron]) -> None:
        dense, bias = _is_dense(units, self._most_labelled), None
        if self._has_bias_edges:
            cluster = self.cluster_of.get(units[0].name)
            bias = self._add_bias_node(cluster)
            self._head_column(bias, units[0], cluster)
        for unit in units:
            if ellipsis := self._add_ellipsis(unit.name, "units"):
                self.ends[unit.name] = End(ellipsis)
            else:
                self._add_unit(unit, bias, dense)
        self.figure.layers.append(list(dict.fromkeys(self.ends[u.name].node for u in units)))

    def _head_column(self, bias: str, unit: Neuron, cluster: str | None) -> None:
        """Put a layer's bias node at the top of the column that the layer reads, if it has one."""
        sources = {self.ends[source].node for source in unit.weights}
        for column in (self.figure.first, *self.figure.layers) if sources else ():
            if sources.issubset(column) and self.figure.nodes[column[-1]].cluster == cluster:
                column.insert(0, bias)

    # Neurons

    @property
    def _has_bias_edges(self) -> bool:
        return not self.options.bias_inside and "bias" not in self.options.hide

    def _add_bias_node(self, cluster: str | None, host: str | None = None) -> str:
        return self._add("bias", [Line("1")], "the constant 1", cluster=cluster, host=host)

    def _add_unit(self, neuron: Neuron, bias: str | None, dense: bool) -> None:
        name, words, cluster = neuron.name, self.words, self.cluster_of.get(neuron.name)
        node = self._add(
            "neuron",
            list(self._lines(neuron, dense)),
            words.tooltip(neuron),
            signal=name,
            cluster=cluster,
            caption=words.caption(neuron),
            lit=words.is_lit(name),
            ringed=name in self._outputs,
            small=dense,
        )
        head = self.ends[name] = End(node)
        if self._has_bias_edges:
            tail = End(bias or self._add_bias_node(cluster, host=node))
            number, label, tooltip = words.bias(neuron, dense)
            edge = Edge(tail, head, tooltip, None, name, number, label, dense=dense)
            self.figure.edges.append(edge)
        for source, (number, label, tooltip) in self._weights(neuron, dense).items():
            self._add_edge(
                source, head, tooltip, neuron=name, weight=number, label=label, dense=dense
            )

    def _lines(self, neuron: Neuron, dense: bool) -> Iterator[Line]:
        options = self.options
        yield from map(Line, self.words.name_lines(neuron))
        yield from self.words.class_lines(neuron)
        is_captioned = not (options.symbolic or dense or "gates" in options.hide)
        if is_captioned and (gate := gate_name(self.circuit, neuron.name)):
            yield Line(gate, "gate")
        if neuron.activation != "step":
            yield Line(neuron.activation, "activation")
        if options.bias_inside:
            yield from self.words.rule_lines(neuron)
        elif neuron.fire_on_tie and neuron.activation in THRESHOLD_ACTIVATIONS:
            yield Line("≥ 0", "activation")


def _is_dense(units: Sequence[Neuron], most_edges: int) -> bool:
    fan_in = len(units[0].weights)
    return min(len(units), fan_in) > 1 and len(units) * fan_in > most_edges
