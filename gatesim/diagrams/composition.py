"""Choosing what a circuit's figure shows, and what each part of it says."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gatesim.analysis.gate_names import gate_name
from gatesim.diagrams.figure import Cluster, Edge, End, Figure, Kind, Line, Node, Port
from gatesim.diagrams.render.lettering import (
    equation,
    exact_text,
    label_lines,
    number_text,
    printable,
    printed_names,
    wrapped,
)
from gatesim.diagrams.subscripts import numbered, subscript
from gatesim.engine.exact import Trace, trace, weighted_sum
from gatesim.model.circuit import Circuit, Instance
from gatesim.model.errors import listing
from gatesim.model.neuron import LEVELS, Neuron, high_above
from gatesim.model.numbers import Number, as_float

# Neurons that all read the same signals are too dense to label past this many edges.
_MOST_LABELLED, _FEW_EDGES = 48, 12


@dataclass(frozen=True)
class Options:
    symbolic: bool
    bias_inside: bool
    expand: bool
    digits: int
    row: Mapping[str, Number] | None
    """The values of all inputs, to light one row."""


def compose(circuit: Circuit, options: Options) -> Figure:
    return _Composer(circuit, options).compose()


def closed_boxes(circuit: Circuit, expand: bool) -> dict[str, Instance]:
    """Each neuron that is hidden in a box, and the sub-circuit that the box stands for."""
    boxes = [] if expand else _instances(circuit)
    return {neuron: box for box in boxes for neuron in box.neurons}


def _instances(circuit: Circuit) -> list[Instance]:
    return [part for part in circuit.parts.values() if isinstance(part, Instance)]


class _Composer:
    def __init__(self, circuit: Circuit, options: Options) -> None:
        self.circuit, self.options = circuit, options
        self.figure = Figure(printable(circuit.name), _description(circuit), options.digits)
        self.row = Trace({}, {}) if options.row is None else trace(circuit, options.row)
        self.boxes = closed_boxes(circuit, options.expand)
        self.neurons = {n.name: n for n in circuit.neurons() if n.name not in self.boxes}
        self.outputs = set(circuit.output_signals.values())
        self.ends: dict[str, End] = {}  # Where each signal leaves its node.
        self.homes: dict[str, tuple[str, str]] = {}  # A neuron's cluster, and its name in there.
        if options.expand:
            self._add_clusters()
        inner_names = (name for _, name in self.homes.values())
        self.printed = printed_names([*circuit.graph, *circuit.outputs, *inner_names])
        self.classes = {
            unit: name
            for layer, units in circuit.layers.items()
            for unit, name in zip(units, circuit.classes.get(layer, ()), strict=False)
        }
        self.numbers = numbered(self.neurons) if options.symbolic else {}

    def compose(self) -> Figure:
        for name in self.circuit.inputs:
            node = self._add_port("input", name, name)
            self.ends[name] = End(node)
            self.figure.first.append(node)
        layers = {units[0].name: units for units in self._layers()}
        # Beside a dense layer, a thicket of labels on the next would look out of place.
        most = _FEW_EDGES if any(map(_is_dense, layers.values())) else _MOST_LABELLED
        for name in self.circuit.neuron_names:
            if name in layers:
                self._add_layer(layers[name], _is_dense(layers[name], most))
            elif name in self.boxes:
                if name == self.boxes[name].neurons[0]:
                    self._add_box(self.boxes[name])
            elif name not in self.ends:
                self._add_neuron(self.neurons[name])
        self._add_outputs()
        return self.figure

    def _add(self, kind: Kind, lines: Sequence[Line], tooltip: str, **details: Any) -> str:
        node = Node(f"{kind}{len(self.figure.nodes)}", kind, tuple(lines), tooltip, **details)
        self.figure.nodes[node.id] = node
        return node.id

    def _add_clusters(self) -> None:
        pending: list[tuple[str, Instance, str | None]]
        pending = [("", instance, None) for instance in _instances(self.circuit)]
        for prefix, instance, parent in pending:  # The list grows as inner ones are found.
            label = printable(f"{instance.name}: {instance.use}")
            cluster = Cluster(f"cluster{len(self.figure.clusters)}", label, parent)
            self.figure.clusters.append(cluster)
            path = f"{prefix}{instance.name}."
            self.homes |= {path + n: (cluster.id, n) for n in instance.circuit.neuron_names}
            pending += [(path, inner, cluster.id) for inner in _instances(instance.circuit)]

    # Inputs, outputs and boxes

    def _add_port(self, kind: Kind, name: str, signal: str) -> str:
        lines = wrapped(self.printed[name])
        lines[-1] = self._with_value(lines[-1], signal)
        tooltip = f"{kind} {name}" + (f", which is {signal}" if signal != name else "")
        return self._add(kind, [*map(Line, lines)], tooltip, signal=signal, lit=self._lit(signal))

    def _add_outputs(self) -> None:
        """End in the output neurons themselves if all can stand last; otherwise in their names."""
        signals, readers = self.circuit.output_signals, self.circuit.graph.succ
        if all(
            name == signal and name in self.neurons and name not in self.homes and not readers[name]
            for name, signal in signals.items()
        ):
            self.figure.last += [self.ends[name].node for name in signals]
            return
        for name, signal in signals.items():
            self.figure.last.append(self._add_port("output", name, signal))
            self._add_wire(signal, End(self.figure.last[-1]), name)

    def _add_box(self, box: Instance) -> None:
        printed = printed_names([*box.inputs, *box.outputs])
        inputs = [Port(printed[port], signal) for port, signal in box.inputs.items()]
        outputs = [
            Port(self._with_value(printed[port], signal), signal)
            for port, signal in box.outputs.items()
            if self.boxes.get(signal) is box  # An input that is passed straight on goes round.
        ]
        lines = [*map(Line, wrapped(box.name)), *(Line(text, "gate") for text in wrapped(box.use))]
        tooltip = printable(f"{box.name}: {box.use}")
        node = self._add("box", lines, tooltip, inputs=tuple(inputs), outputs=tuple(outputs))
        for place, (port, signal) in enumerate(box.inputs.items()):
            self._add_wire(signal, End(node, place), f"{box.name}.{port}")
        self.ends |= {port.signal: End(node, place) for place, port in enumerate(outputs)}

    def _add_wire(self, signal: str, head: End, target: str) -> None:
        idle = self.row.values.get(signal) == 0
        wire = Edge(self.ends[signal], head, f"{signal} → {target}", signal, idle=idle)
        self.figure.edges.append(wire)

    # Neurons

    def _layers(self) -> Iterator[list[Neuron]]:
        """The layers that were declared, and dense ones that were written neuron by neuron."""
        if len(self.neurons) == 1 and not self.boxes:
            yield list(self.neurons.values())  # The classic picture: its 1 heads the inputs.
            return
        groups: dict[object, list[Neuron]] = {}
        for neuron in self.neurons.values():
            key = neuron.layer, self._cluster(neuron), frozenset(neuron.weights)
            groups.setdefault(key, []).append(neuron)
        for units in groups.values():
            if _is_dense(units) or (units[0].layer and len(units) > 1):
                yield units

    def _add_layer(self, units: Sequence[Neuron], dense: bool) -> None:
        bias = None
        if not self.options.bias_inside:
            cluster = self._cluster(units[0])
            bias = self._add_one(cluster)
            self._head_column(bias, units[0], cluster)
        self.figure.layers.append([self._add_neuron(unit, bias, dense) for unit in units])

    def _head_column(self, bias: str, unit: Neuron, cluster: str | None) -> None:
        """Put a layer's bias node at the top of the column that the layer reads, if it has one."""
        sources = {self.ends[source].node for source in unit.weights}
        for column in (self.figure.first, *self.figure.layers) if sources else ():
            if sources.issubset(column) and self.figure.nodes[column[-1]].cluster == cluster:
                column.insert(0, bias)

    def _add_one(self, cluster: str | None, above: str | None = None) -> str:
        return self._add("bias", [Line("1")], "the constant 1", cluster=cluster, above=above)

    def _add_neuron(self, neuron: Neuron, bias: str | None = None, dense: bool = False) -> str:
        name, cluster = neuron.name, self._cluster(neuron)
        node = self._add(
            "neuron",
            list(self._lines(neuron, dense)),
            _arithmetic(neuron),
            signal=name,
            cluster=cluster,
            caption=self._caption(neuron),
            lit=self._lit(name),
            ringed=name in self.outputs,
            small=dense,
        )
        self.ends[name] = End(node)
        if not self.options.bias_inside:
            tail = End(bias or self._add_one(cluster, above=node))
            self._add_weight(tail, None, name, neuron.bias, dense, self._symbol("b", name))
        numbers = numbered(neuron.weights) if self.options.symbolic else {}
        for source, weight in neuron.weights.items():
            symbol = self._symbol("w", name, numbers[source]) if numbers else ""
            self._add_weight(self.ends[source], source, name, weight, dense, symbol)
        return node

    def _add_weight(
        self, tail: End, source: str | None, name: str, weight: Number, dense: bool, symbol: str
    ) -> None:
        if self.options.symbolic:
            label = exact = symbol
        else:
            label = "" if dense else number_text(weight, self.options.digits)
            exact = exact_text(weight)
        edge = Edge(
            tail,
            self.ends[name],
            f"{source} → {name}: weight {exact}" if source else f"{name}: bias {exact}",
            source,
            name,
            None if self.options.symbolic else weight,
            "" if dense else label,
            idle=source is not None and self.row.values.get(source) == 0,
            dense=dense,
        )
        self.figure.edges.append(edge)

    def _symbol(self, letter: str, neuron: str, *source: int) -> str:
        """The neuron's number comes first, unless it is the only one: w₁₂ is a row and a column."""
        own = [self.numbers[neuron]] if len(self.numbers) > 1 else []
        return letter + subscript(*own, *source)

    def _lines(self, neuron: Neuron, dense: bool) -> Iterator[Line]:
        name = self.homes[neuron.name][1] if neuron.name in self.homes else neuron.name
        yield from map(
            Line, label_lines(neuron.label) if neuron.label else wrapped(self.printed[name])
        )
        if neuron.name in self.classes and not neuron.label:
            yield from (Line(text, "activation") for text in wrapped(self.classes[neuron.name]))
        if not (self.options.symbolic or dense) and (gate := gate_name(self.circuit, neuron.name)):
            yield Line(gate, "gate")
        if neuron.activation != "step":
            yield Line(neuron.activation, "activation")
        if self.options.bias_inside:
            yield Line(self._rule(neuron), "rule")
        elif neuron.fire_on_tie and neuron.activation in LEVELS:
            yield Line("≥ 0", "activation")

    def _rule(self, neuron: Neuron) -> str:
        """A threshold with its comparison; or the bias, of a neuron that has no threshold."""
        symbolic, digits = self.options.symbolic, self.options.digits
        if neuron.activation in LEVELS:
            symbol = self._symbol("θ", neuron.name)
            threshold = symbol if symbolic else number_text(-neuron.bias, digits)
            return f"{'≥' if neuron.fire_on_tie else '>'} {threshold}"
        if symbolic:
            return f"+ {self._symbol('b', neuron.name)}"
        return equation("b", number_text(neuron.bias, digits))

    def _cluster(self, neuron: Neuron) -> str | None:
        return self.homes[neuron.name][0] if neuron.name in self.homes else None

    # The row that is lit

    def _lit(self, signal: str) -> bool:
        return self.row.values.get(signal, 0) > high_above(self.circuit.kinds[signal])

    def _with_value(self, text: str, signal: str) -> str:
        if signal not in self.row.values:
            return text
        return equation(text, number_text(self.row.values[signal], self.options.digits))

    def _caption(self, neuron: Neuron) -> str:
        if neuron.name not in self.row.sums:
            return ""
        total = self.row.sums[neuron.name]
        if self.options.bias_inside and neuron.activation in LEVELS:
            # The sum is shown as it is compared with the threshold.
            products = weighted_sum(neuron._replace(bias=0), self.row.values)
            total = as_float(products) if isinstance(total, float) else products
        value = number_text(self.row.values[neuron.name], self.options.digits)
        return f"{equation('Σ', number_text(total, self.options.digits))} → {value}"


def _is_dense(units: Sequence[Neuron], most_edges: int = _MOST_LABELLED) -> bool:
    fan_in = len(units[0].weights)
    return min(len(units), fan_in) > 1 and len(units) * fan_in > most_edges


def _arithmetic(neuron: Neuron) -> str:
    """A neuron's tooltip. Its weights are in the tooltips of its edges."""
    name = printable(f"{neuron.name} ({neuron.label})") if neuron.label else neuron.name
    if neuron.activation not in LEVELS:
        return f"{name}: {neuron.activation} of its weighted sum plus {exact_text(neuron.bias)}"
    comparison = "at least" if neuron.fire_on_tie else "above"
    return f"{name}: fires when its weighted sum is {comparison} {exact_text(-neuron.bias)}"


def _description(circuit: Circuit) -> str:
    ports = f"Inputs: {listing(circuit.inputs)}. Outputs: {listing(circuit.outputs)}."
    summary = f"{ports} Neurons: {len(circuit.neuron_names)}.".replace("`", "")
    return printable(f"{circuit.description.strip()}\n{summary}".strip())
