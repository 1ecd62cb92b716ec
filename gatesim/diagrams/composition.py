"""Choosing what a circuit's figure shows and says: the part that both styles share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gatesim.diagrams.buses import Bundles, PortRow, Terminal, bundles, terminals
from gatesim.diagrams.elision import Elision, Elisions, elisions
from gatesim.diagrams.figure import Cluster, Edge, End, Figure, FigureNode, Kind, Line, Port
from gatesim.diagrams.render.lettering import printed_names, wrapped
from gatesim.diagrams.wording import Options, Weight, Wording
from gatesim.engine.exact import activate
from gatesim.model.circuit import Circuit, Instance
from gatesim.model.neuron import THRESHOLD_ACTIVATIONS, Neuron


def instances(circuit: Circuit) -> list[Instance]:
    return [part for part in circuit.parts.values() if isinstance(part, Instance)]


class Composer(ABC):
    """Adds the ports, boxes, clusters, constants and buses. A style adds the neurons."""

    def __init__(self, circuit: Circuit, options: Options) -> None:
        self.circuit, self.options = circuit, options
        closed = [] if options.expand else instances(circuit)
        self.boxes = {neuron: box for box in closed for neuron in box.neurons}
        """Each neuron that is inside a box, and the box."""
        wide = Elisions({}, []) if options.expand else elisions(circuit, self._may_lose_edges)
        self.elided = {name: gap for name, gap in wide.left_out.items() if name not in self.boxes}
        """Each signal that is left out behind a "⋮"."""
        self.stages = wide.stages
        """Columns with a neuron of its own for each of many inputs; see elision.py."""
        self._ellipses: dict[Elision, str] = {}
        self._inputs, self._outputs = set(circuit.inputs), set(circuit.output_signals.values())
        self.ends: dict[str, End] = {}
        """Where each signal leaves its node."""
        self.cluster_of: dict[str, str] = {}
        """The innermost cluster of each neuron that has one."""

    @abstractmethod
    def _may_lose_edges(self, name: str) -> bool:
        """Whether a neuron can be drawn with only some of its inputs."""

    @abstractmethod
    def _add_neuron(self, neuron: Neuron) -> None:
        """Add what stands for a neuron that is in sight, and set its end."""

    def edge_count(self) -> int:
        """The weights and the wires into boxes that would be drawn, found without drawing them."""
        graph, elided = self.circuit.graph, self.elided
        count = sum(len(wires) for wires, _ in self.terminals.values())
        for name, fan_in in graph.in_degree:
            if name not in self.boxes and name not in elided:
                count += len(graph.pred[name].keys() - elided.keys()) if elided else fan_in
        return count

    def compose(self) -> Figure:
        circuit = self.circuit
        self.words = Wording(circuit, self.options, self.neurons)
        self.figure = Figure(self.words.title(), self.words.description(), self.options.digits)
        if self.options.expand:
            self._add_clusters()
        self._add_inputs()
        for name in circuit.neuron_names:
            if name in self.boxes:
                if name == self.boxes[name].neurons[0]:
                    self._add_box(self.boxes[name])
            elif name in self.constants:
                if self._stands_alone(name):
                    self.ends[name] = End(self._add_constant(name, self.cluster_of.get(name)))
            elif name not in self.ends:
                self._add_neuron(self.neurons[name])
        self._add_outputs()
        return self.figure

    @cached_property
    def neurons(self) -> dict[str, Neuron]:
        """Those that are not inside boxes."""
        names = (name for name in self.circuit.neuron_names if name not in self.boxes)
        return {neuron.name: neuron for neuron in self.circuit.neurons(names)}

    def _add(self, kind: Kind, lines: Sequence[Line], tooltip: str, **details: Any) -> str:
        node = FigureNode(f"{kind}{len(self.figure.nodes)}", kind, tuple(lines), tooltip, **details)
        self.figure.nodes[node.id] = node
        return node.id

    def _add_edge(self, signal: str, head: End, tooltip: str, **details: Any) -> None:
        """From a signal. A constant is written afresh beside each pin, port or output it feeds."""
        tail = self.ends.get(signal) or End(self._add_constant(signal, host=head.node))
        details |= {"idle": self.words.is_idle(signal), "lit": self.words.is_lit(signal)}
        self.figure.edges.append(Edge(tail, head, tooltip, signal, **details))

    # Inputs, outputs and boxes

    @cached_property
    def sides(self) -> dict[str | None, tuple[PortRow, PortRow]]:
        """The inputs and outputs of each box by its name, and the circuit's own under None."""
        circuit = self.circuit
        inputs = {name: name for name in circuit.inputs}
        sides: dict[str | None, tuple[PortRow, PortRow]] = {
            None: (PortRow(inputs, circuit.buses), PortRow(circuit.output_signals, circuit.buses))
        }
        for box in {box.name: box for box in self.boxes.values()}.values():
            # An input that is passed straight on goes round the box.
            own = {port: out for port, out in box.outputs.items() if self.boxes.get(out) is box}
            sides[box.name] = (
                PortRow(box.inputs, box.circuit.buses),
                PortRow(own, box.circuit.buses),
            )
        return sides

    @cached_property
    def bundles(self) -> Bundles:
        graph, sides = self.circuit.graph, [side for pair in self.sides.values() for side in pair]
        signals = {signal for side in sides for signal in side.ports.values()}
        read = {s for s in signals if any(reader not in self.boxes for reader in graph.succ[s])}
        from_neurons = signals - self.boxes.keys() - self._inputs
        return bundles(sides, read, from_neurons)

    @cached_property
    def terminals(self) -> dict[str, tuple[list[Terminal], list[Terminal]]]:
        """Of each box's two sides."""
        found = {}
        for name, (inputs, outputs) in self.sides.items():
            if name is not None:
                printed = printed_names([*inputs.ports, *outputs.ports])
                left, right = (list(terminals(s, self.bundles, printed)) for s in (inputs, outputs))
                found[name] = left, right
        return found

    def _add_inputs(self) -> None:
        for terminal in terminals(self.sides[None][0], self.bundles, self.words.printed):
            signal = terminal.signals[0]
            node = self._add_ellipsis(signal, "inputs") or self._add_port("input", terminal)
            self.ends[signal] = End(node)
        self.figure.first += dict.fromkeys(end.node for end in self.ends.values())

    def _add_outputs(self) -> None:
        for terminal in terminals(self.sides[None][1], self.bundles, self.words.printed):
            signal = terminal.signals[0]
            if signal not in self.elided:
                self.figure.last.append(node := self._add_port("output", terminal))
                self._add_wire(terminal, End(node), terminal.name)
            elif signal == self.elided[signal].first:
                self.figure.last.append(self._add("ellipsis", [], "more outputs"))

    def _add_port(self, kind: Kind, terminal: Terminal) -> str:
        name, text, signals = terminal
        lines = wrapped(text)
        lines[-1] = self.words.with_value(lines[-1], signals)
        if len(signals) > 1:
            return self._add(kind, [*map(Line, lines)], f"{kind} {name}", bus=signals)
        (signal,) = signals
        is_renamed = signal != name and "names" not in self.options.hide
        tooltip = f"{kind} {name}" + (f", which is {signal}" if is_renamed else "")
        lit = self.words.is_lit(signal)
        return self._add(kind, [*map(Line, lines)], tooltip, signal=signal, lit=lit)

    def _add_box(self, box: Instance) -> None:
        left, right = self.terminals[box.name]
        inputs = tuple(_port(terminal.text, terminal) for terminal in left)
        outputs = tuple(_port(self.words.with_value(t.text, t.signals), t) for t in right)
        name, use = self.words.box_names(box)
        lines = [Line(text) for text in wrapped(name) if name]
        lines += [Line(text, "gate") for text in wrapped(use) if use]
        tooltip = self.words.box_title(box)
        node = self._add("box", lines, tooltip, box=box.name, inputs=inputs, outputs=outputs)
        for place, terminal in enumerate(left):
            target = f"{name}.{terminal.name}" if name else terminal.name
            self._add_wire(terminal, End(node, place), target)
        self.ends |= {terminal.signals[0]: End(node, place) for place, terminal in enumerate(right)}

    def _add_wire(self, terminal: Terminal, head: End, target: str) -> None:
        first, last = terminal.signals[0], terminal.signals[-1]
        if len(terminal.signals) == 1:
            self._add_edge(first, head, f"{self.words.tooltip_name(first)} → {target}")
        else:
            tooltip = (
                f"{self.words.tooltip_name(first)}..{self.words.tooltip_name(last)} → {target}"
            )
            wire = Edge(self.ends[first], head, tooltip, None, bus=terminal.signals)
            self.figure.edges.append(wire)

    def _add_clusters(self) -> None:
        pending: list[tuple[str, Instance, str | None]]
        pending = [("", instance, None) for instance in instances(self.circuit)]
        for prefix, instance, parent in pending:  # The list grows as inner ones are found.
            id_, path = f"cluster{len(self.figure.clusters)}", prefix + instance.name
            label = self.words.box_title(instance)
            self.figure.clusters.append(Cluster(id_, label, parent, path))
            inner_names = {f"{path}.{name}": name for name in instance.circuit.neuron_names}
            self.cluster_of |= dict.fromkeys(inner_names, id_)
            self.words.shorten(inner_names)
            pending += [(f"{path}.", inner, id_) for inner in instances(instance.circuit)]

    # Constants and wide layers

    @cached_property
    def constants(self) -> set[str]:
        return {
            name
            for name, neuron in self.neurons.items()
            if not neuron.weights
            and neuron.activation in THRESHOLD_ACTIVATIONS
            and not neuron.layer
        }

    def _stands_alone(self, constant: str) -> bool:
        """Whether a constant needs a place in a column."""
        return not (constant in self._outputs or self.circuit.graph.succ[constant])

    def _add_constant(self, name: str, cluster: str | None = None, host: str | None = None) -> str:
        neuron = self.neurons[name]
        value = self.words.number(activate(neuron, neuron.bias))
        tooltip = f"{self.words.tooltip_name(name)}: the constant {value}"
        return self._add(
            "constant", [Line(value)], tooltip, signal=name, cluster=cluster, host=host
        )

    def _add_ellipsis(self, signal: str, plural: str) -> str | None:
        """The node that stands for a signal which is left out, made when the first is met."""
        if not (elision := self.elided.get(signal)):
            return None
        if elision not in self._ellipses:
            size = f"{elision.size:,} {plural}"
            lines = [Line(size, "activation")]
            self._ellipses[elision] = self._add("ellipsis", lines, f"{size} in all")
        return self._ellipses[elision]

    def _weights(self, neuron: Neuron, dense: bool = False) -> dict[str, Weight]:
        """By their sources, those that are drawn."""
        sources = [name for name in neuron.weights if name not in self.elided]
        return dict(zip(sources, self.words.weights(neuron, sources, dense), strict=True))


def _port(text: str, terminal: Terminal) -> Port:
    if len(terminal.signals) > 1:
        return Port(text, None, bus=terminal.signals)
    return Port(text, terminal.signals[0])
