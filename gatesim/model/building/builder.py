"""The one way to make a circuit. It checks everything, and reports mistakes together."""

from collections.abc import Iterable, Mapping, Sequence

from gatesim.model import limits
from gatesim.model.building.flattening import flatten
from gatesim.model.building.interface import (
    check_classes,
    check_expect,
    check_port_order,
    check_signed,
    resolve_buses,
    resolve_outputs,
    unread_outputs,
)
from gatesim.model.building.namespace import Bus, FormulaText, Namespace, SubCircuit, Written
from gatesim.model.building.parts import port_names
from gatesim.model.circuit import Circuit, Formula
from gatesim.model.errors import CircuitError, Place, check_choice, listing
from gatesim.model.graph import frozen_graph
from gatesim.model.memory import collector_paused
from gatesim.model.neuron import ACTIVATIONS, INPUT_KINDS, LAYER_ACTIVATIONS, Neuron
from gatesim.model.numbers import Number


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
        self._expect: dict[str, Written] = {}
        self._port_order: Sequence[str] = ()
        self._port_order_at: Place | None = None
        self._signed: list[Written] = []

    def add_input(self, name: str, kind: str = "bit", at: Place | None = None) -> None:
        if kind != "bit":
            self._check_choice("input kind", kind, INPUT_KINDS, at)
        if self._declare(name, at, 1, 0):
            self.input_kinds[name] = kind

    def add_neuron(self, neuron: Neuron, at: Place | None = None) -> None:
        if neuron.activation != "step":
            self._check_choice("activation", neuron.activation, ACTIVATIONS, at)
            if neuron.activation in LAYER_ACTIVATIONS:
                self.report(f"{neuron.activation} is for layers only", at, "Give the node `units`.")
        if self._declare(neuron.name, at, 1, len(neuron.weights)):
            self.nodes[neuron.name] = neuron._replace(layer=None) if neuron.layer else neuron

    def add_layer(self, name: str, units: Sequence[Neuron], at: Place | None = None) -> None:
        """Add the units as `name.0`, `name.1`, ..., whatever names they come with."""
        if not is_layer(units):
            message = f"layer `{name}` needs one or more units, with the same inputs and activation"
            self.report(message, at)
            self.add_broken(name, at)
        elif self._declare(name, at, len(units), len(units) * len(units[0].weights)):
            self._check_choice("activation", units[0].activation, ACTIVATIONS, at)
            named = [unit._replace(name=f"{name}.{i}", layer=name) for i, unit in enumerate(units)]
            self.nodes[name] = named
            self.multi_output.add(name)
            self._declare_members(name, (unit.name for unit in named))

    def add_formula(
        self, name: str, text: str, at: Place | None = None, activation: str = "step"
    ) -> None:
        """`at` is the formula's first character; `activation` is step or sign."""
        if self._declare(name, at, 0, 0):
            self.nodes[name] = FormulaText(text, activation)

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
        if self._declare(name, at, len(circuit.neuron_names), circuit.graph.number_of_edges()):
            in_order = {port: inputs[port] for port in circuit.inputs if wired}
            self.nodes[name] = SubCircuit(use, circuit, in_order)
            if not wired:
                self.mark_broken(name)
            if len(circuit.outputs) != 1:
                self.multi_output.add(name)
            self._declare_members(
                name, (port for port in port_names(name, circuit) if port != name)
            )

    def add_broken(self, name: str, at: Place | None = None) -> None:
        """Declare a node that could not be read, so that its readers get no error of their own."""
        if self._declare(name, at, 0, 0):
            self.mark_broken(name)

    def add_output(self, name: str, signal: str | None = None, at: Place | None = None) -> None:
        """Show `signal`, by default the one called `name`, as the next output."""
        outputs = self.outputs = self.outputs or {}
        self.check_name(name, at)
        if name in outputs:
            self.report_twice(f"output `{name}`", at, outputs[name].at)
        outputs.setdefault(name, Written(name if signal is None else signal, at))

    def state_outputs(self) -> None:
        """Have only the outputs added, even if none. Otherwise none means all unread nodes."""
        self.outputs = self.outputs or {}

    def add_bus(self, name: str, members: Sequence[str], at: Place | None = None) -> None:
        self.check_name(name, at)
        if name in self.buses:
            self.report_twice(f"bus `{name}`", at, self.buses[name].at)
        self.buses[name] = Bus(members, at)

    def add_expect(self, target: str, text: str, at: Place | None = None) -> None:
        if target in self._expect:
            self.report_twice(f"the `expect` of `{target}`", at, self._expect[target].at)
        self._expect[target] = Written(text, at)

    def order_ports(self, names: Sequence[str], at: Place | None = None) -> None:
        """List every input and output, if a Verilog module should not have its inputs first."""
        self._port_order, self._port_order_at = names, at

    def mark_signed(self, name: str, at: Place | None = None) -> None:
        """Have a Verilog module declare this bus or port `signed`."""
        self._signed.append(Written(name, at))

    def name_classes(self, node: str, classes: Sequence[str]) -> None:
        """Name the classes of a softmax or argmax layer, or the low and high of one neuron."""
        self.classes[node] = tuple(classes)

    def check_nodes(self) -> None:
        """In place of `build`: only raise the mistakes in the nodes, if there are any."""
        flatten(self)
        self.raise_problems()

    def build(self) -> Circuit:
        with collector_paused():
            needs = flatten(self)
            outputs = unread_outputs(self, needs) if self.outputs is None else resolve_outputs(self)
            buses = resolve_buses(self, outputs)
            check_port_order(self, outputs, self._port_order, self._port_order_at)
            check_signed(self, outputs, self._signed)
            check_classes(self)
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
            classes=self.classes,
            ranges=self.ranges,
            port_order=tuple(self._port_order),
            signed=tuple(name for name, _ in self._signed),
            parts=self.parts,
            dont_care=self.dont_care or self._listed_dont_cares(outputs),
            places=self._written_places(),
        )
        return Circuit(graph)

    def _declare(self, name: str, at: Place | None, nodes: int, edges: int) -> bool:
        if nodes > 1:
            limits.check_names(nodes, len(name), at)
        if name in self.declared:
            self.report_twice(f"`{name}`", at, self.declared[name])
            return False
        if not (name and name.isprintable()):
            self.check_name(name, at)
        self.declared[name] = at
        self.grow(nodes, edges, at)
        return True

    def _declare_members(self, node: str, names: Iterable[str]) -> None:
        for name in names:
            if self._declare(name, self.declared[node], 0, 0):
                self.owners[name] = node

    def _check_choice(self, what: str, word: str, choices: Sequence[str], at: Place | None) -> None:
        try:
            check_choice(what, str(word), choices)
        except CircuitError as error:
            self.report_all(error.placed(at).problems)

    def _written_places(self) -> dict[str, Place]:
        """Where a person wrote each neuron's weights. A gate's weights are gatesim's choice."""
        places: dict[str, Place] = {}
        for name, node in self.nodes.items() if self.written else ():
            if isinstance(node, SubCircuit):
                places |= {f"{name}.{inner}": at for inner, at in node.circuit.places.items()}
            elif isinstance(node, FormulaText) and name not in self.inequalities:
                continue
            elif at := self.declared[name]:
                names = [unit.name for unit in node] if isinstance(node, list) else [name]
                places |= dict.fromkeys(names, at.in_source())
        return places

    def _listed_dont_cares(self, outputs: Mapping[str, str]) -> Circuit | None:
        """The circuit that is high on the rows that the outputs' formulas list in `d(...)`."""
        parts = ((output, self.parts.get(signal)) for output, signal in outputs.items())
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


def is_layer(units: Sequence[Neuron]) -> bool:
    """Whether the neurons are alike enough to be the units of one layer."""
    return bool(units) and all(
        unit.weights.keys() == units[0].weights.keys()
        and (unit.activation, unit.fire_on_tie) == (units[0].activation, units[0].fire_on_tie)
        for unit in units
    )
