"""The one way to make a circuit. It checks everything, and reports mistakes together."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gatesim.model import limits
from gatesim.model.circuit import Circuit, Formula, Part
from gatesim.model.errors import MAX_PROBLEMS, CircuitError, Place, Problem, check_choice, listing
from gatesim.model.formulas.neurons import FormulaNeurons
from gatesim.model.formulas.parser import parse_node
from gatesim.model.formulas.terms import Scope, Term, names_in, names_read_as_bits
from gatesim.model.graph import frozen_graph
from gatesim.model.interface import check_expect, check_port_order, resolve_buses, resolve_outputs
from gatesim.model.memory import collector_paused
from gatesim.model.namespace import Namespace
from gatesim.model.neuron import ACTIVATIONS, INPUT_KINDS, LAYER_ACTIVATIONS, LEVELS, Neuron
from gatesim.model.numbers import Number
from gatesim.model.ordering import dependency_order
from gatesim.model.parts import (
    instance_neurons,
    instantiate,
    port_buses,
    port_names,
    rewired,
)


class _Formula(NamedTuple):
    text: str
    activation: str
    terms: tuple[Term, ...] = ()
    dont_cares: tuple[int, ...] = ()


class _Use(NamedTuple):
    use: str
    circuit: Circuit
    inputs: Mapping[str, str]


# A list is a layer's units. None is a node whose mistake is already reported.
_Node = Neuron | list[Neuron] | _Formula | _Use | None


class Builder(Namespace):
    """Takes inputs, nodes and outputs in any order; `build` gives the circuit or raises.

    `at` is where a thing was written, for errors. Give `written=True` if a person chose the
    weights, so that likely slips in them get a note.
    """

    def __init__(self, name: str = "circuit", description: str = "", written: bool = False) -> None:
        super().__init__()
        self.name, self.description, self.written = name, description, written
        self.dont_care: Circuit | None = None
        self.ranges: dict[str, tuple[Number, Number]] = {}
        self.mentions: dict[tuple[str, str], Place] = {}
        """Optional: where a node names a signal, to place an error more closely."""
        self._nodes: dict[str, _Node] = {}
        self._outputs: dict[str, tuple[str, Place | None]] | None = None
        self._expect: dict[str, tuple[str, Place | None]] = {}
        self._classes: dict[str, tuple[str, ...]] = {}
        self._port_order: tuple[Sequence[str], Place | None] = (), None
        self._node_count = self._edge_count = 0
        self._parts: dict[str, Part] = {}

    def add_input(self, name: str, kind: str = "bit", at: Place | None = None) -> None:
        self._check_choice("input kind", kind, INPUT_KINDS, at)
        if self._claim(name, at, 1, 0):
            self.input_kinds[name] = kind

    def add_neuron(self, neuron: Neuron, at: Place | None = None) -> None:
        if neuron.activation != "step":
            self._check_choice("activation", neuron.activation, ACTIVATIONS, at)
            if neuron.activation in LAYER_ACTIVATIONS:
                self.report(f"{neuron.activation} is for layers only", at, "Give the node `units`.")
        if self._claim(neuron.name, at, 1, len(neuron.weights)):
            self._nodes[neuron.name] = neuron._replace(layer=None) if neuron.layer else neuron

    def add_layer(self, name: str, units: Sequence[Neuron], at: Place | None = None) -> None:
        """Add the units as `name.0`, `name.1`, ..., whatever names they come with."""
        if not is_layer(units):
            message = f"layer `{name}` needs one or more units, with the same inputs and activation"
            self.report(message, at)
            self.add_broken(name, at)
        elif self._claim(name, at, len(units), len(units) * len(units[0].weights)):
            self._check_choice("activation", units[0].activation, ACTIVATIONS, at)
            named = [unit._replace(name=f"{name}.{i}", layer=name) for i, unit in enumerate(units)]
            self._nodes[name] = named
            self.compound.add(name)
            self._own(name, (unit.name for unit in named))

    def add_formula(
        self, name: str, text: str, at: Place | None = None, activation: str = "step"
    ) -> None:
        """`at` is the formula's first character; `activation` is step or sign."""
        if self._claim(name, at, 0, 0):
            self._nodes[name] = _Formula(text, activation)

    def add_instance(
        self,
        name: str,
        use: str,
        circuit: Circuit,
        inputs: Mapping[str, str],
        at: Place | None = None,
    ) -> None:
        """Add a sub-circuit, with a signal for each of its input ports."""
        wired = inputs.keys() == set(circuit.inputs)
        if not wired:
            fix = f"Its inputs are {listing(circuit.inputs)}."
            if strangers := [port for port in inputs if port not in circuit.inputs]:
                self.report(f"`{use}` has no input {listing(strangers)}", at, fix)
            else:
                missing = (port for port in circuit.inputs if port not in inputs)
                self.report(f"`{name}` leaves {listing(missing)} of `{use}` unconnected", at, fix)
        if self._claim(name, at, len(circuit.neuron_names), circuit.graph.number_of_edges()):
            in_order = {port: inputs[port] for port in circuit.inputs if wired}
            self._nodes[name] = _Use(use, circuit, in_order)
            if not wired:
                self._break(name)
            if len(circuit.outputs) != 1:
                self.compound.add(name)
            self._own(name, (port for port in port_names(name, circuit) if port != name))

    def add_broken(self, name: str, at: Place | None = None) -> None:
        """Declare a node that could not be read, so that its readers get no error of their own."""
        if self._claim(name, at, 0, 0):
            self._break(name)

    def add_output(self, name: str, signal: str | None = None, at: Place | None = None) -> None:
        """Show `signal`, by default the one called `name`, as the next output."""
        outputs = self._outputs = self._outputs or {}
        self.check_name(name, at)
        if name in outputs:
            self.report_twice(f"output `{name}`", at, outputs[name][1])
        outputs.setdefault(name, (name if signal is None else signal, at))

    def state_outputs(self) -> None:
        """Have only the outputs added, even if none. Otherwise none means all unread nodes."""
        self._outputs = self._outputs or {}

    def add_bus(self, name: str, members: Sequence[str], at: Place | None = None) -> None:
        self.check_name(name, at)
        if name in self.buses:
            self.report_twice(f"bus `{name}`", at, self.buses[name][1])
        self.buses[name] = (members, at)

    def add_expect(self, target: str, text: str, at: Place | None = None) -> None:
        if target in self._expect:
            self.report_twice(f"the `expect` of `{target}`", at, self._expect[target][1])
        self._expect[target] = (text, at)

    def order_ports(self, names: Sequence[str], at: Place | None = None) -> None:
        """List every input and output, if a Verilog module should not have its inputs first."""
        self._port_order = names, at

    def name_classes(self, node: str, classes: Sequence[str]) -> None:
        """Name the classes of a softmax or argmax layer, or the low and high of one neuron."""
        self._classes[node] = tuple(classes)

    def build(self) -> Circuit:
        with collector_paused():
            needs = self._resolve_references()
            for name in dependency_order(needs, self._report_loop):
                self._open(name)
            if self._outputs is None:
                outputs = self._unread_outputs(needs)
            else:
                outputs = resolve_outputs(self, self._outputs)
            buses = resolve_buses(self, outputs)
            check_port_order(self, outputs, *self._port_order)
            self._check_classes()
            circuit = None if self.problems else self._circuit(outputs, buses)
            check_expect(self, self._expect, outputs, buses, circuit)
        if circuit is None or self.problems:
            raise self.error()
        return circuit

    def _circuit(self, outputs: dict[str, str], buses: dict[str, tuple[str, ...]]) -> Circuit:
        graph = frozen_graph(
            self.input_kinds,
            self.neurons.values(),
            name=self.name,
            description=self.description,
            outputs=outputs,
            buses=buses,
            expect={target: text.strip() for target, (text, _) in self._expect.items()},
            classes=self._classes,
            ranges=self.ranges,
            port_order=tuple(self._port_order[0]),
            parts=self._parts,
            dont_care=self.dont_care or self._listed_dont_cares(outputs),
            places=self._written_places(),
        )
        return Circuit(graph)

    # Names

    def _claim(self, name: str, at: Place | None, nodes: int, edges: int) -> bool:
        if nodes > 1:
            limits.check_names(nodes, len(name), at)
        if name in self.declared:
            self.report_twice(f"`{name}`", at, self.declared[name])
            return False
        if not (name and name.isprintable()):
            self.check_name(name, at)
        self.declared[name] = at
        self._grow(nodes, edges, at)
        return True

    def _break(self, name: str) -> None:
        self._nodes[name] = None
        self.broken.add(name)

    def _own(self, node: str, names: Iterable[str]) -> None:
        for name in names:
            if self._claim(name, self.declared[node], 0, 0):
                self.owners[name] = node

    def _grow(self, nodes: int, edges: int, at: Place | None) -> None:
        self._node_count += nodes
        self._edge_count += edges
        if self._node_count > limits.NODES or self._edge_count > limits.EDGES:
            limits.check_size(self._node_count, self._edge_count, at)

    def _check_choice(self, what: str, word: str, choices: Sequence[str], at: Place | None) -> None:
        try:
            check_choice(what, str(word), choices)
        except CircuitError as error:
            self.report_all(error.placed(at).problems)

    # Nodes

    def _resolve_references(self) -> dict[str, Iterable[str]]:
        """Check what each node reads, and give the nodes and inputs that it needs."""
        groups = {name: members for name, (members, _) in self.buses.items()}
        for name, node in self._nodes.items():
            if isinstance(node, list):
                groups[name] = [unit.name for unit in node]
            elif isinstance(node, _Use):
                for bus, members in port_buses(name, node.circuit).items():
                    if bus in self or bus in groups:
                        what = f"`{bus}`, a bus of `{name}`,"
                        self.report_twice(what, self.declared[name], self.declared.get(bus))
                    groups[bus] = members
        simple = self.input_kinds.keys() | {
            n for n, node in self._nodes.items() if type(node) is Neuron
        }
        boxes = {n for n, node in self._nodes.items() if not isinstance(node, Neuron | _Formula)}
        scope = Scope(self.declared, groups, list(self.input_kinds), boxes)
        needs: dict[str, Iterable[str]] = {}
        for name, node in self._nodes.items():
            if type(node) is Neuron and simple.issuperset(node.weights):
                needs[name] = node.weights
                continue
            reads = self._reads(name, scope)
            found = [source for source, at in reads.items() if self.check_signal(source, at)]
            needs[name] = [self.owners.get(source, source) for source in found]
            if len(found) < len(reads):
                self._break(name)
        return needs

    def _reads(self, name: str, scope: Scope) -> dict[str, Place | None]:
        node, at = self._nodes[name], self.declared[name]
        if node is None:
            return {}
        if isinstance(node, _Formula):
            try:
                terms, dont_cares = parse_node(node.text, at, scope)
            except CircuitError as error:
                self._break(name)
                self.report_all(error.problems)
                return {}
            self._grow(0, len(terms) - 1, at)
            self._nodes[name] = _Formula(node.text, node.activation, terms, dont_cares)
            return {source: at and at.shifted(offset) for source, offset in names_in(terms).items()}
        if isinstance(node, _Use):
            sources: Iterable[str] = node.inputs.values()
        else:
            sources = (node[0] if isinstance(node, list) else node).weights
        return {source: self.mentions.get((name, source), at) for source in sources}

    def _open(self, name: str) -> None:
        """Turn a node into neurons, once the nodes that it reads are open."""
        node = self._nodes[name]
        if isinstance(node, Neuron):
            self.neurons[name] = self._rewired(node) if self.ports else node
        elif isinstance(node, list):
            self.neurons |= {unit.name: self._rewired(unit) for unit in node}
        elif isinstance(node, _Formula):
            self._open_formula(name, node)
        elif node is not None:
            self._open_instance(name, node)

    def _rewired(self, neuron: Neuron) -> Neuron:
        if self.ports.keys().isdisjoint(neuron.weights):
            return neuron
        return neuron._replace(weights=rewired(neuron.weights, self.ports))

    def _open_formula(self, name: str, node: _Formula) -> None:
        at = self.declared[name]
        reads = {source: self.ports.get(source, source) for source in names_in(node.terms)}
        for source, offset in names_read_as_bits(node.terms).items():
            if (kind := self.kind(reads[source])) and kind not in LEVELS:
                self.report(
                    f"logic reads two-valued signals, and `{source}` is {kind}",
                    at and at.shifted(offset),
                    f"Compare it with a threshold, as in `{source} > 0.5`.",
                )
        try:
            made = FormulaNeurons(name, node.terms, reads, self.kind, node.activation, self, at)
        except CircuitError as error:
            self._break(name)
            self.report_all(error.problems)
            return
        edges = sum(len(neuron.weights) for neuron in made.neurons)
        self._grow(len(made.neurons), edges - (len(node.terms) - 1), at)
        self._adopt(name, made.neurons)
        names = tuple(neuron.name for neuron in made.neurons)
        self._parts[name] = Formula(
            name, node.text, node.activation, reads, names, made.sub_expressions, node.dont_cares
        )

    def _open_instance(self, name: str, node: _Use) -> None:
        inputs = {port: self.ports.get(source, source) for port, source in node.inputs.items()}
        for port, signal in inputs.items():
            wanted, kind = node.circuit.kinds[port], self.kind(signal)
            if kind and wanted != "real" and LEVELS.get(kind) != LEVELS[wanted]:
                self.report(
                    f"input `{port}` of `{node.use}` is {wanted}, and `{signal}` is {kind}",
                    self.mentions.get((name, node.inputs[port]), self.declared[name]),
                    f"Put a {'step' if wanted == 'bit' else 'sign'} neuron between them.",
                )
        instance = self._parts[name] = instantiate(name, node.use, node.circuit, inputs)
        self._adopt(name, instance_neurons(instance))
        for outer, port in port_names(name, node.circuit).items():
            self.ports[outer] = instance.outputs[port]
        self._classes |= {f"{name}.{n}": names for n, names in node.circuit.classes.items()}

    def _adopt(self, node: str, neurons: Iterable[Neuron]) -> None:
        for neuron in neurons:
            name = neuron.name
            if name in self.neurons or (
                name in self.declared and self.owners.get(name, name) != node
            ):
                self.report_twice(
                    f"`{name}`, inside `{node}`,", self.declared[node], self.declared.get(name)
                )
            self.neurons[name] = neuron

    def _written_places(self) -> dict[str, Place]:
        places: dict[str, Place] = {}
        for name, node in self._nodes.items() if self.written else ():
            if isinstance(node, _Use):
                places |= {f"{name}.{inner}": at for inner, at in node.circuit.places.items()}
            elif node and _has_written_weights(node) and (at := self.declared[name]):
                names = [unit.name for unit in node] if isinstance(node, list) else [name]
                places |= dict.fromkeys(names, at.in_source())
        return places

    # Outputs and classes

    def _unread_outputs(self, needs: Mapping[str, Iterable[str]]) -> dict[str, str]:
        read = {source for sources in needs.values() for source in sources}
        names = [
            name for node in self._nodes if node not in read for name in self._outputs_of(node)
        ]
        return {name: self.ports.get(name, name) for name in names}

    def _outputs_of(self, name: str) -> list[str]:
        node = self._nodes[name]
        if isinstance(node, _Use) and len(node.circuit.outputs) != 1:
            return list(port_names(name, node.circuit))
        return [unit.name for unit in node] if isinstance(node, list) else [name]

    def _listed_dont_cares(self, outputs: Mapping[str, str]) -> Circuit | None:
        """The circuit that is high on the rows that the outputs' formulas list in `d(...)`."""
        parts = ((output, self._parts.get(signal)) for output, signal in outputs.items())
        free = {
            n: part.dont_cares for n, part in parts if type(part) is Formula and part.dont_cares
        }
        if not free:
            return None
        builder = Builder(self.name)
        for name, kind in self.input_kinds.items():
            builder.add_input(name, kind)
        for output, rows in free.items():
            builder.add_formula(output, f"m({','.join(map(str, rows))})")
        return builder.build()

    def _check_classes(self) -> None:
        for name, classes in self._classes.items():
            node, at = self._nodes.get(name), self.declared.get(name)
            in_layer = isinstance(self._nodes.get(self.owners.get(name, "")), list)
            if in_layer or (isinstance(node, list) and node[0].activation not in LAYER_ACTIVATIONS):
                self.report(
                    "`classes` is for a softmax layer, an argmax layer or a single neuron", at
                )
            elif node is not None:
                count = len(node) if isinstance(node, list) else 2
                if len(classes) != count or len(set(classes)) != count:
                    self.report(f"`{name}` needs {count} different class names", at)

    def _report_loop(self, loop: list[str]) -> None:
        steps = list(zip(loop, [*loop[1:], loop[0]], strict=True))[:MAX_PROBLEMS]
        see = tuple((f"`{a}` reads `{b}`", at) for a, b in steps if (at := self.declared[a]))
        problem = Problem(
            f"there is a loop through {listing(loop, MAX_PROBLEMS)}",
            self.declared[loop[0]],
            "A circuit has no feedback: remove one of these connections.",
            see,
        )
        self.report_all([problem])


def _has_written_weights(node: _Node) -> bool:
    """Of formulas, only an inequality does. A gate's weights are gatesim's choice."""
    return not isinstance(node, _Formula) or node.terms[-1].op in ("<", "<=", ">", ">=")


def is_layer(units: Sequence[Neuron]) -> bool:
    """Whether the neurons are alike enough to be the units of one layer."""
    return bool(units) and all(
        unit.weights.keys() == units[0].weights.keys()
        and (unit.activation, unit.fire_on_tie) == (units[0].activation, units[0].fire_on_tie)
        for unit in units
    )
