"""Turning a circuit's formulas, layers and sub-circuits into plain neurons."""

from collections.abc import Iterable, Mapping, Sequence

from gatesim.model.building.namespace import FormulaText, Namespace, SubCircuit
from gatesim.model.building.ordering import dependency_order
from gatesim.model.building.parts import (
    instance_neurons,
    instantiate,
    port_buses,
    port_names,
    rewired,
)
from gatesim.model.circuit import Formula
from gatesim.model.errors import MAX_PROBLEMS, CircuitError, Problem, listing
from gatesim.model.formulas.neurons import FormulaNeurons
from gatesim.model.formulas.parser import NodeFormula, parse_node
from gatesim.model.formulas.terms import Scope, names_in, names_read_as_bits
from gatesim.model.neuron import LEVELS, Neuron


def flatten(names: Namespace) -> Mapping[str, Iterable[str]]:
    """Fill in `names.neurons`, `ports` and `parts`. Gives the nodes and inputs that each reads."""
    flattener = _Flattener(names)
    needs = flattener.resolve_references()
    for name in dependency_order(needs, flattener.report_loop):
        flattener.flatten(name)
    return needs


class _Flattener:
    def __init__(self, names: Namespace) -> None:
        self.names = names
        self.formulas: dict[str, tuple[NodeFormula, dict[str, int]]] = {}
        """Those parsed and not yet flattened, each with the names in it and their offsets."""

    def resolve_references(self) -> dict[str, Iterable[str]]:
        """Check what each node reads, and give the nodes and inputs that it needs."""
        names = self.names
        with_members = {
            name for name, node in names.nodes.items() if not isinstance(node, Neuron | FormulaText)
        }
        scope = Scope(names.declared, self._groups(), list(names.input_kinds), with_members)
        plain = names.input_kinds.keys() | (names.nodes.keys() - with_members)
        needs: dict[str, Iterable[str]] = {}
        for name in names.nodes:
            sources = needs[name] = self._sources(name, scope)
            if not plain.issuperset(sources):
                needs[name] = self._owners(name, sources)
        return needs

    def _groups(self) -> dict[str, Sequence[str]]:
        """The members of each bus, each layer and each output bus of a sub-circuit."""
        names = self.names
        groups = {name: members for name, (members, _) in names.buses.items()}
        for name, node in names.nodes.items():
            if isinstance(node, list):
                groups[name] = [unit.name for unit in node]
            elif isinstance(node, SubCircuit):
                for bus, members in port_buses(name, node.circuit).items():
                    if bus in names or bus in groups:
                        what = f"`{bus}`, a bus of `{name}`,"
                        names.report_twice(what, names.declared[name], names.declared.get(bus))
                    groups[bus] = members
        return groups

    def _sources(self, name: str, scope: Scope) -> Iterable[str]:
        node = self.names.nodes[name]
        if isinstance(node, Neuron):
            return node.weights
        if isinstance(node, FormulaText):
            return self._parse(name, node.text, scope)
        if isinstance(node, SubCircuit):
            return dict.fromkeys(node.inputs.values())
        return node[0].weights if node else ()

    def _parse(self, name: str, text: str, scope: Scope) -> Iterable[str]:
        at = self.names.declared[name]
        try:
            formula = parse_node(text, at, scope)
        except CircuitError as error:
            self.names.mark_broken(name)
            self.names.report_all(error.problems)
            return ()
        self.names.grow(0, len(formula.terms) - 1, at)
        offsets = names_in(formula.terms)
        self.formulas[name] = formula, offsets
        return offsets

    def _owners(self, name: str, sources: Iterable[str]) -> list[str]:
        """The node or input behind each source. One that is no signal is reported."""
        names, at = self.names, self.names.declared[name]
        owners = []
        for source in sources:
            if name in self.formulas:
                _, offsets = self.formulas[name]
                place = at and at.shifted(offsets[source])
            else:
                place = names.mentions.get((name, source), at)
            if names.check_signal(source, place):
                owners.append(names.owners.get(source, source))
            else:
                names.mark_broken(name)
        return owners

    def report_loop(self, loop: list[str]) -> None:
        declared = self.names.declared
        steps = list(zip(loop, [*loop[1:], loop[0]], strict=True))[:MAX_PROBLEMS]
        see = tuple((f"`{a}` reads `{b}`", at) for a, b in steps if (at := declared[a]))
        message = f"there is a loop through {listing(loop, MAX_PROBLEMS)}"
        fix = "A circuit has no feedback: remove one of these connections."
        self.names.report_all([Problem(message, declared[loop[0]], fix, see)])

    def flatten(self, name: str) -> None:
        """Turn a node into neurons, once the nodes that it reads have been."""
        names, node = self.names, self.names.nodes[name]
        if isinstance(node, Neuron):
            names.neurons[name] = self._rewired(node) if names.ports else node
        elif isinstance(node, list):
            names.neurons |= {unit.name: self._rewired(unit) for unit in node}
        elif isinstance(node, FormulaText):
            self._flatten_formula(name, node)
        elif node is not None:
            self._flatten_sub_circuit(name, node)

    def _rewired(self, neuron: Neuron) -> Neuron:
        if self.names.ports.keys().isdisjoint(neuron.weights):
            return neuron
        return neuron._replace(weights=rewired(neuron.weights, self.names.ports))

    def _flatten_formula(self, name: str, node: FormulaText) -> None:
        names, at = self.names, self.names.declared[name]
        (terms, dont_cares), sources = self.formulas.pop(name)
        reads = {source: names.ports.get(source, source) for source in sources}
        kinds = {signal: names.kind(signal) for signal in reads.values()}
        if not all(map(LEVELS.__contains__, kinds.values())):
            for source, offset in names_read_as_bits(terms).items():
                if (kind := kinds[reads[source]]) and kind not in LEVELS:
                    names.report(
                        f"logic reads two-valued signals, and `{source}` is {kind}",
                        at and at.shifted(offset),
                        f"Compare it with a threshold, as in `{source} > 0.5`.",
                    )
        try:
            made = FormulaNeurons(name, terms, reads, kinds, node.activation, names.declared, at)
        except CircuitError as error:
            names.mark_broken(name)
            names.report_all(error.problems)
            return
        edges = sum([len(neuron.weights) for neuron in made.neurons])
        names.grow(len(made.neurons), edges - (len(terms) - 1), at)
        self._add_neurons(name, made.neurons)
        if terms[-1].op in ("<", "<=", ">", ">="):
            names.inequalities.add(name)
        inside = tuple([neuron.name for neuron in made.neurons])
        names.parts[name] = Formula(
            name, node.text, node.activation, reads, inside, made.sub_expressions, dont_cares
        )

    def _flatten_sub_circuit(self, name: str, node: SubCircuit) -> None:
        names = self.names
        inputs = {port: names.ports.get(source, source) for port, source in node.inputs.items()}
        for port, signal in inputs.items():
            wanted, kind = node.circuit.kinds[port], names.kind(signal)
            if kind and wanted != "real" and LEVELS.get(kind) != LEVELS[wanted]:
                names.report(
                    f"input `{port}` of `{node.use}` is {wanted}, and `{signal}` is {kind}",
                    names.mentions.get((name, node.inputs[port]), names.declared[name]),
                    f"Put a {'step' if wanted == 'bit' else 'sign'} neuron between them.",
                )
        instance = names.parts[name] = instantiate(name, node.use, node.circuit, inputs)
        self._add_neurons(name, instance_neurons(instance))
        for outer, port in port_names(name, node.circuit).items():
            names.ports[outer] = instance.outputs[port]
        names.classes |= {f"{name}.{n}": classes for n, classes in node.circuit.classes.items()}

    def _add_neurons(self, node: str, neurons: Iterable[Neuron]) -> None:
        names, declared = self.names, self.names.declared
        for neuron in neurons:
            name = neuron.name
            if name in names.neurons or (name in declared and names.owners.get(name, name) != node):
                what = f"`{name}`, inside `{node}`,"
                names.report_twice(what, declared[node], declared.get(name))
            names.neurons[name] = neuron
