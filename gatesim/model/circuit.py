"""The circuit: an immutable view of a networkx graph."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple, cast

import networkx as nx

from gatesim.model.errors import CircuitError, Place, suggestion
from gatesim.model.graph import Graph, ReadOnlyDict, raw_tables
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS, Neuron
from gatesim.model.numbers import Number

_LARGEST_SHOWN = 1_000
"""Nodes and edges. A notebook draws unasked, so it should take no more than a moment."""


class Formula(NamedTuple):
    """A node written as a formula, and the neurons that it became, with `name` last."""

    name: str
    text: str
    activation: str
    reads: Mapping[str, str]
    """Each name in the text, and the signal that it means."""
    neurons: tuple[str, ...]
    sub_expressions: Mapping[str, str]
    """The inner neurons that have a text of their own, and that text."""
    dont_cares: tuple[int, ...]
    """The rows that the text lists in `d(...)`."""


class Instance(NamedTuple):
    """One use of a sub-circuit. Its neuron `n` is `name.n` in the outer circuit."""

    name: str
    use: str
    circuit: Circuit
    inputs: Mapping[str, str]
    """Each input port, and the outer signal that drives it."""
    outputs: Mapping[str, str]
    """Each output port, and the outer signal that it is."""
    neurons: tuple[str, ...]


Part = Formula | Instance


class Classifier(NamedTuple):
    """A `class` column: a layer's unit with the largest sum, or one neuron's low or high."""

    column: str
    signals: tuple[str, ...]
    classes: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Circuit:
    """A DAG of neurons. Get one from `load`, `loads` or `from_networkx`.

    `graph` is the whole circuit, with formulas, layers and sub-circuits opened into neurons. Its
    nodes are signals: the inputs, then the neurons, each after all that it reads. Circuits are
    equal when their ports, neurons, buses, classes and `expect` are.
    """

    graph: Graph

    @property
    def name(self) -> str:
        return cast(str, self.graph.graph["name"])

    @property
    def description(self) -> str:
        return cast(str, self.graph.graph["description"])

    @property
    def inputs(self) -> tuple[str, ...]:
        return cast(tuple[str, ...], self.graph.graph["inputs"])

    @cached_property
    def outputs(self) -> tuple[str, ...]:
        return tuple(self.output_signals)

    @property
    def output_signals(self) -> Mapping[str, str]:
        """Each output's name, and the signal that it shows."""
        return cast(Mapping[str, str], self.graph.graph["outputs"])

    @property
    def buses(self) -> Mapping[str, tuple[str, ...]]:
        """Each bus, and its signals or outputs, most significant first."""
        return cast(Mapping[str, tuple[str, ...]], self.graph.graph["buses"])

    @property
    def expect(self) -> Mapping[str, str]:
        """Outputs and buses, and the formula that each should equal."""
        return cast(Mapping[str, str], self.graph.graph["expect"])

    @property
    def classes(self) -> Mapping[str, tuple[str, ...]]:
        """The class names given to softmax and argmax layers and to single neurons."""
        return cast(Mapping[str, tuple[str, ...]], self.graph.graph["classes"])

    @property
    def ranges(self) -> Mapping[str, tuple[Number, Number]]:
        """The least and greatest usual values of real inputs. They only guide plots."""
        return cast(Mapping[str, tuple[Number, Number]], self.graph.graph["ranges"])

    @property
    def port_order(self) -> tuple[str, ...]:
        """All ports in the order of a Verilog module, or none if the inputs simply come first."""
        return cast(tuple[str, ...], self.graph.graph["port_order"])

    @property
    def signed(self) -> tuple[str, ...]:
        """The buses and ports that a Verilog module declares `signed`. Only its export uses it."""
        return cast(tuple[str, ...], self.graph.graph["signed"])

    @property
    def parts(self) -> Mapping[str, Part]:
        """The nodes that were written as formulas or sub-circuits."""
        return cast(Mapping[str, Part], self.graph.graph["parts"])

    @property
    def dont_care(self) -> Circuit | None:
        """A circuit on the same inputs, high where the output of the same name is free."""
        return cast(Circuit | None, self.graph.graph["dont_care"])

    @property
    def lists_dont_cares(self) -> bool:
        """Whether the don't-cares are all in formulas, as `d(...)`, and so are saved with them."""
        free = self.dont_care.outputs if self.dont_care else ()
        parts = (self.parts.get(self.output_signals.get(output, "")) for output in free)
        return all(isinstance(part, Formula) and part.dont_cares for part in parts)

    @property
    def places(self) -> Mapping[str, Place]:
        """Where a person wrote the weights of a neuron, for those that were written."""
        return cast(Mapping[str, Place], self.graph.graph["places"])

    @cached_property
    def kinds(self) -> Mapping[str, str]:
        """Each signal's input kind or activation."""
        nodes, _, _ = raw_tables(self.graph)
        return ReadOnlyDict(
            {n: node.get("activation") or node["kind"] for n, node in nodes.items()}
        )

    @cached_property
    def neuron_names(self) -> tuple[str, ...]:
        return tuple(self.graph)[len(self.inputs) :]

    @cached_property
    def layers(self) -> Mapping[str, tuple[str, ...]]:
        """Each layer and its units, which are adjacent in the graph and read the same signals."""
        units: dict[str, list[str]] = {}
        for name, node in raw_tables(self.graph)[0].items():
            if "layer" in node:
                units.setdefault(node["layer"], []).append(name)
        return ReadOnlyDict({layer: tuple(names) for layer, names in units.items()})

    @cached_property
    def sub_expressions(self) -> Mapping[str, str]:
        """The inner neurons of formulas, and what was written for each."""
        formulas = (part for part in self.parts.values() if isinstance(part, Formula))
        return ReadOnlyDict(pair for part in formulas for pair in part.sub_expressions.items())

    @cached_property
    def classifiers(self) -> tuple[Classifier, ...]:
        """The softmax and argmax layers and the neurons with `classes` among the outputs."""
        found = {}
        for signal in self.output_signals.values():
            if self.kinds[signal] in LAYER_ACTIVATIONS:
                layer = self.graph.nodes[signal]["layer"]
                found[layer] = self.layers[layer]
            elif signal in self.classes:
                found[signal] = (signal,)
        plain = len(found) == 1 and "class" not in (*self.graph, *self.outputs)
        return tuple(
            Classifier(
                "class" if plain else f"{node}.class",
                signals,
                self.classes.get(node) or tuple(map(str, range(len(signals)))),
            )
            for node, signals in found.items()
        )

    def neuron(self, name: str) -> Neuron:
        return next(self.neurons([name]))

    def neurons(self, names: Iterable[str] | None = None) -> Iterator[Neuron]:
        """The named neurons; by default all, each after those that it reads."""
        nodes, sources, _ = raw_tables(self.graph)
        for name in self.neuron_names if names is None else names:
            node = nodes[name]
            yield Neuron(
                name,
                {source: edge["weight"] for source, edge in sources[name].items()},
                node["bias"],
                node["activation"],
                node["fire_on_tie"],
                "as_threshold" in node,
                node.get("label"),
                node.get("layer"),
            )

    def signal(self, name: str) -> str:
        """The signal that an output, an input or a neuron's name means."""
        signal = self.output_signals.get(name, name)
        if signal not in self.graph:
            fix = suggestion(name, [*self.outputs, *self.graph])
            raise CircuitError(f"there is no signal `{name}` in {self.name}", fix=fix)
        return signal

    def levels(self, signal: str) -> tuple[int, int] | None:
        """A signal's low and high values, or None if it is not two-valued."""
        return LEVELS.get(self.kinds[signal])

    def ancestors(self, signals: Iterable[str]) -> set[str]:
        """The signals, and all that they depend on: for softmax and argmax, the whole layer."""
        found = set().union(*nx.bfs_layers(self.graph.reverse(copy=False), list(signals)))
        for units in self.layers.values():
            if self.kinds[units[0]] in LAYER_ACTIVATIONS and not found.isdisjoint(units):
                found.update(units)
        return found

    def cone(self, signals: Iterable[str]) -> list[str]:
        """The neurons needed to compute the signals, each after those that it reads."""
        wanted = list(signals)
        if self._unread.issubset(wanted):  # Every neuron leads to one of these, so none is spare.
            return list(self.neuron_names)
        needed = self.ancestors(wanted)
        return [name for name in self.neuron_names if name in needed]

    @cached_property
    def _unread(self) -> frozenset[str]:
        """The neurons that no other reads."""
        _, _, readers = raw_tables(self.graph)
        return frozenset(name for name in self.neuron_names if not readers[name])

    @cached_property
    def depth(self) -> int:
        """The most neurons on a path to an output."""
        graph, inputs, outputs = self.graph, set(self.inputs), set(self.output_signals.values())
        if not self._unread <= outputs:
            graph = graph.subgraph(self.ancestors(outputs))
        generations = nx.topological_generations(graph.reverse(copy=False))
        return sum(not inputs.issuperset(generation) for generation in generations)

    def shape(self, name: str) -> Hashable:
        """A quick key that two neurons of this circuit share only if they differ just in names."""
        nodes, sources, _ = raw_tables(self.graph)
        # The graph shares equal attributes, and hashing a Fraction is slow.
        return id(nodes[name]), *map(id, sources[name].values())

    def _identity(self) -> Sequence[Any]:
        neurons = {
            n.name: n._replace(fire_on_tie=bool(n.fire_on_tie), as_threshold=False)
            for n in self.neurons()
        }
        ports = [(name, self.kinds[name]) for name in self.inputs], [*self.output_signals.items()]
        return ports, neurons, self.buses, self.classes, self.expect

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Circuit) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash((self.inputs, self.outputs, len(self.graph)))

    def __reduce__(self) -> tuple[Any, ...]:
        """`pickle` and `deepcopy` recurse, so they get the sub-circuits first, innermost first."""
        inner: list[Circuit] = []
        level = [self]
        while level:
            parts = (part for circuit in level for part in circuit.parts.values())
            level = list({id(p.circuit): p.circuit for p in parts if type(p) is Instance}.values())
            inner = level + inner
        return _restored, (inner, self.graph)

    def _repr_svg_(self) -> str | None:
        """A notebook shows the diagram; or `repr`, if the circuit is too large for a quick one."""
        if len(self.graph) + self.graph.number_of_edges() > _LARGEST_SHOWN:
            return None
        # By its public name, since the model imports none of the packages above it.
        return cast(str, import_module("gatesim").draw(self)._repr_svg_())

    def __repr__(self) -> str:
        sizes = len(self.inputs), len(self.neuron_names), len(self.outputs)
        return "<Circuit {}: {} in, {} neurons, {} out>".format(self.name, *sizes)


def _restored(sub_circuits: list[Circuit], graph: Graph) -> Circuit:
    return Circuit(graph)
