"""Making a circuit from a networkx graph, or from another circuit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import networkx as nx

from gatesim.model.building.builder import Builder, is_layer
from gatesim.model.building.parts import instance_neurons, port_buses, port_names
from gatesim.model.circuit import Circuit, Formula, Instance, Part
from gatesim.model.errors import CircuitError, wrong_type
from gatesim.model.formulas.neurons import FormulaNeurons
from gatesim.model.formulas.parser import parse_node
from gatesim.model.formulas.terms import Scope, names_in, names_read_as_bits
from gatesim.model.graph import ReadOnlyDict
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import exact


def from_networkx(graph: nx.DiGraph[Any]) -> Circuit:
    """The circuit that a graph describes, in the form of `Circuit.graph`.

    Every edge needs a `weight`. A node with no edges in, no `bias` and no `activation` is an
    input. Without `graph.graph["outputs"]`, the outputs are the neurons that nothing reads.
    """
    if not isinstance(graph, nx.Graph):
        raise wrong_type("a networkx DiGraph", graph)
    if not isinstance(graph, nx.DiGraph) or graph.is_multigraph():
        raise CircuitError(f"a circuit is a networkx DiGraph, not a {type(graph).__name__}")
    if len({str(node) for node in graph}) < len(graph):
        raise CircuitError("two nodes of the graph have the same name as text")
    kinds, neurons = {}, []
    for node, attributes in graph.nodes(data=True):
        if graph.pred[node] or attributes.keys() & {"bias", "threshold", "activation"}:
            neurons.append(_neuron(graph, node))
        else:
            kinds[str(node)] = attributes.get("kind", "bit")
    declared = [name for name in map(str, graph.graph.get("inputs", ())) if name in kinds]
    return _assemble({name: kinds[name] for name in (*declared, *kinds)}, neurons, graph.graph)


def with_neurons(circuit: Circuit, changed: Iterable[Neuron]) -> Circuit:
    """The circuit with these neurons in place of those of the same names."""
    neurons = {neuron.name: neuron for neuron in (*circuit.neurons(), *changed)}
    kinds = {name: circuit.kinds[name] for name in circuit.inputs}
    return _assemble(kinds, neurons.values(), circuit.graph.graph)


def _neuron(graph: nx.DiGraph[Any], node: Any) -> Neuron:
    attributes = graph.nodes[node]
    if "bias" in attributes and "threshold" in attributes:
        raise CircuitError(f"node `{node}` has both a bias and a threshold")
    weights = {}
    for source, edge in graph.pred[node].items():
        if "weight" not in edge:
            raise CircuitError(f"the edge from `{source}` to `{node}` has no `weight`")
        weights[str(source)] = exact(edge["weight"])
    threshold, tie = attributes.get("threshold"), attributes.get("fire_on_tie")
    if tie not in (None, False, True):
        raise CircuitError(f"`fire_on_tie` of node `{node}` must be True or False")
    return Neuron(
        str(node),
        weights,
        exact(attributes.get("bias", 0)) if threshold is None else -exact(threshold),
        str(attributes.get("activation", "step")),
        None if tie is None else bool(tie),
        threshold is not None or bool(attributes.get("as_threshold")),
        str(attributes.get("label") or "") or None,
        attributes.get("layer"),
    )


def _assemble(
    kinds: Mapping[str, str], neurons: Iterable[Neuron], whole: Mapping[str, Any]
) -> Circuit:
    builder = Builder(str(whole.get("name") or "circuit"), str(whole.get("description", "")))
    builder.dont_care = whole.get("dont_care")
    for name, kind in kinds.items():
        builder.add_input(name, kind)
    for name, (low, high) in whole.get("ranges", {}).items():
        if kinds.get(str(name)) == "real":
            builder.ranges[str(name)] = min(exact(low), exact(high)), max(exact(low), exact(high))
    _add_neurons(builder, list(neurons))
    if (outputs := whole.get("outputs")) is not None:
        builder.state_outputs()
        for name in outputs:
            builder.add_output(
                str(name), str(outputs[name] if isinstance(outputs, Mapping) else name)
            )
        if set(order := whole.get("port_order", ())) == {*kinds, *outputs}:
            builder.order_ports(order)
    for name, members in whole.get("buses", {}).items():
        builder.add_bus(str(name), [str(member) for member in members])
    for name in whole.get("signed", ()):
        if name in builder.buses or name in kinds or name in (outputs or ()):
            builder.mark_signed(name)
    for target, text in whole.get("expect", {}).items():
        builder.add_expect(str(target), str(text))
    for node, classes in whole.get("classes", {}).items():
        if str(node) in builder:
            builder.name_classes(str(node), [str(name) for name in classes])
    circuit = builder.build()
    # Nobody else holds the new graph yet.
    parts = ReadOnlyDict(_intact_parts(circuit, whole.get("parts", {})))
    circuit.graph.graph = ReadOnlyDict(circuit.graph.graph, parts=parts)
    return circuit


def _add_neurons(builder: Builder, neurons: list[Neuron]) -> None:
    """Add the neurons, as layers where an edit has left their layers whole."""
    members: dict[str, dict[str, Neuron]] = {}
    for neuron in neurons:
        if neuron.layer:
            members.setdefault(neuron.layer, {})[neuron.name] = neuron
    layers = {}
    for layer, named in members.items():
        units = [named[name] for i in range(len(named)) if (name := f"{layer}.{i}") in named]
        if len(units) == len(named) and is_layer(units):
            layers[layer] = units
    for neuron in neurons:
        if neuron.layer not in layers:
            builder.add_neuron(neuron)
        elif neuron.name == f"{neuron.layer}.0":
            builder.add_layer(neuron.layer, layers[neuron.layer])


def _intact_parts(circuit: Circuit, parts: Mapping[str, Part]) -> dict[str, Part]:
    """The formulas and sub-circuits that would still give the circuit's neurons."""
    intact: dict[str, Part] = {}
    ports: dict[str, str] = {}
    groups: dict[str, Sequence[str]] = {**circuit.buses, **circuit.layers}
    signals = {*circuit.graph}
    nodes_with_members = {*circuit.layers}
    scope = Scope(signals, groups, circuit.inputs, nodes_with_members)
    shown = {*circuit.output_signals.values(), *(m for bus in circuit.buses.values() for m in bus)}
    for name, part in parts.items():
        reads = part.reads if isinstance(part, Formula) else part.inputs
        if not all(signal in circuit.graph for signal in (*reads.values(), *part.neurons)):
            continue
        if isinstance(part, Formula):
            unchanged = _formula_holds(circuit, part, ports, scope)
            hidden = set(part.neurons[:-1])
        else:
            unchanged = _instance_holds(circuit, part)
            hidden = set(part.neurons) - set(part.outputs.values())
        readers = {reader for neuron in hidden for reader in circuit.graph.successors(neuron)}
        if unchanged and readers <= set(part.neurons) and shown.isdisjoint(hidden):
            intact[name] = part
            if isinstance(part, Instance):
                ports |= {n: part.outputs[p] for n, p in port_names(name, part.circuit).items()}
                groups |= port_buses(name, part.circuit)
                signals.update(port_names(name, part.circuit))
                nodes_with_members.add(name)
    return intact


def _formula_holds(circuit: Circuit, part: Formula, ports: Mapping[str, str], scope: Scope) -> bool:
    try:
        terms = parse_node(part.text, None, scope).terms
        if part.reads != {source: ports.get(source, source) for source in names_in(terms)}:
            return False
        made = FormulaNeurons(part.name, terms, part.reads, circuit.kinds, part.activation)
    except CircuitError:
        return False
    return (
        all(circuit.levels(part.reads[source]) for source in names_read_as_bits(terms))
        and not any(neuron in circuit.classes for neuron in part.neurons)
        and made.neurons == list(circuit.neurons(part.neurons))
    )


def _instance_holds(circuit: Circuit, part: Instance) -> bool:
    inner = part.circuit
    ports = {*port_names(part.name, inner), *port_buses(part.name, inner)}
    new_names = {part.name, *ports} - set(part.neurons)
    return (
        not any(name in circuit.graph or name in circuit.layers for name in new_names)
        and ports.isdisjoint(circuit.buses)
        and all(inner.levels(p) in (None, circuit.levels(s)) for p, s in part.inputs.items())
        and all(
            circuit.classes.get(f"{part.name}.{node}") == inner.classes.get(node)
            for node in (*inner.neuron_names, *inner.layers)
        )
        and instance_neurons(part) == list(circuit.neurons(part.neurons))
    )
