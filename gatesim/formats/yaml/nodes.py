"""Reading the four kinds of node: formula, neuron, layer and sub-circuit."""

from collections import abc
from dataclasses import dataclass, field

from gatesim.formats.yaml.outline import WrittenNode
from gatesim.formats.yaml.random_weights import random_weight
from gatesim.formats.yaml.tree import Item, Mapping, Scalar, Sequence, is_null, place
from gatesim.formats.yaml.values import (
    Fields,
    Groups,
    read_formula,
    read_integer,
    read_keyword,
    read_list,
    read_names,
    read_number,
    read_pairs,
    read_text,
    read_truth,
    unexpected,
)
from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Place, counted, listing, suggestion
from gatesim.model.neuron import ACTIVATIONS, Neuron
from gatesim.model.numbers import Number


def read_units(item: Item) -> int:
    if (units := read_integer(item)) < 1:
        raise unexpected(item, "one or more units")
    return units


def read_connections(key: Item, value: Item, keys: Groups, values: Groups) -> list[tuple[str, str]]:
    """The names on the left of `s3..s0: add.s`, each with its name on the right."""
    left = read_names(key, keys)
    right = [name for item in _listed(value) for name in read_names(item, values)]
    if len(left) != len(right):
        raise CircuitError(
            f"this gives {counted(len(right), 'signal')} for {counted(len(left), 'name')}",
            place(value),
            "Make the two sides equally long, as in `s3..s0: t3..t0`.",
        )
    return list(zip(left, right, strict=True))


def _listed(item: Item) -> list[Item]:
    return item.items if isinstance(item, Sequence) else [item]


def _has_keys(item: Item) -> bool:
    """Whether it is a mapping, or a list of pairs."""
    first = item.items[0] if isinstance(item, Sequence) and item.items else item
    return isinstance(first, Mapping)


@dataclass
class NodeReader:
    """Adds the nodes of one definition to a builder, under the definition's defaults."""

    builder: Builder
    activation: str
    fire_on_tie: bool | None
    seed: int
    groups: Groups
    signals: abc.Container[str]
    """Names that are sure to mean one signal. Any other mention may need an error of its own."""
    _numbers: dict[int, dict[str, Number]] = field(default_factory=lambda: {1: {}, -1: {}})
    """Each number and its negative by their text, so that the graph can share equal ones."""

    def add(self, node: WrittenNode) -> None:
        name, at, body = node.name, node.at, node.body
        used = node.used.circuit if node.used else None
        try:
            if isinstance(body, Scalar):
                activation = "sign" if self.activation == "sign" else "step"
                self.builder.add_formula(name, *read_formula(body), activation)
            elif body is None or ("use" in body and used is None):
                self.builder.add_broken(name, at)
            elif used is not None:
                self._add_instance(name, at, body, used)
            else:
                self._add_neurons(name, at, body)
        except CircuitError as error:
            self.builder.report_all(error.problems)
            if name not in self.builder:
                self.builder.add_broken(name, at)

    def _add_neurons(self, name: str, at: Place, fields: Fields) -> None:
        if "params" in fields:
            fix = "A circuit's own `params` go beside `nodes`, not in one."
            raise CircuitError(
                "a node's `params` is for a sub-circuit", place(fields["params"]), fix
            )
        if "weights" not in fields:
            fix = "Give it `weights`, or write a gate as a formula: `y: and(a, b)`."
            raise CircuitError(f"`{name}` has no weights", at, fix)
        if "bias" in fields and "threshold" in fields:
            fix = "Keep one: `threshold: t` means `bias: -t`."
            message = f"`{name}` has both a bias and a threshold"
            raise CircuitError(message, place(fields["threshold"]), fix)
        if "units" in fields:
            self.builder.add_layer(name, self._units(name, at, fields), at)
        else:
            weights = fields["weights"]
            if "inputs" in fields or not _has_keys(weights):
                wires = self._row(name, self._sources(name, at, fields), weights)
            else:
                wires = self._named_weights(name, weights)
            self.builder.add_neuron(self._neuron(name, wires, fields), at)
        if "classes" in fields:
            classes = [read_text(item, "a class name") for item in read_list(fields["classes"])]
            self.builder.name_classes(name, classes)

    def _neuron(self, name: str, weights: dict[str, Number], fields: Fields) -> Neuron:
        activation, tie, label = self.activation, self.fire_on_tie, None
        bias: Number = 0
        for key, value in fields.items():
            if key == "bias":
                bias = self._number(value, name)
            elif key == "threshold":
                bias = self._number(value, name, sign=-1)
            elif key == "activation":
                activation = read_keyword(value, "activation", ACTIVATIONS)
            elif key == "fire_on_tie":
                tie = read_truth(value)
            elif key == "label" and not is_null(value):
                label = read_text(value) or None
        return Neuron(name, weights, bias, activation, tie, "threshold" in fields, label)

    def _units(self, name: str, at: Place, fields: Fields) -> list[Neuron]:
        count = read_units(fields["units"])
        sources = self._sources(name, at, fields)
        each = {
            key: _one_each(fields[key], count, "row" if key == "weights" else key, "unit")
            for key in ("weights", "bias", "threshold", "label")
            if key in fields
        }
        if isinstance(fields["weights"], Sequence):
            for row in each["weights"]:
                if not isinstance(row, Sequence):
                    raise unexpected(row, "a row of weights", "Write `[[1, 2], [3, 4]]`.")
        units = []
        for index in range(count):
            unit, own = f"{name}.{index}", fields | {key: each[key][index] for key in each}
            units.append(self._neuron(unit, self._row(unit, sources, own["weights"]), own))
        return units

    def _sources(self, name: str, at: Place, fields: Fields) -> list[str]:
        if "inputs" not in fields:
            fix = "Add `inputs: [a, b]`."
            raise CircuitError(f"`{name}` does not say which signals its weights are for", at, fix)
        return [source for item in read_list(fields["inputs"]) for source in self._read(name, item)]

    def _read(self, node: str, item: Item) -> abc.Sequence[str]:
        """The signals that an item names, as `node` reads them."""
        if isinstance(item, Scalar) and item.text in self.signals:
            return (item.text,)
        names = read_names(item, self.groups)
        self._mention(node, (name for name in names if name not in self.signals), item)
        return names

    def _mention(self, node: str, names: abc.Iterable[str], item: Item) -> None:
        at = place(item)
        for name in names:
            self.builder.mentions.setdefault((node, name), at)

    def _named_weights(self, name: str, mapping: Item) -> dict[str, Number]:
        weights: dict[str, Number] = {}
        for key, value in read_pairs(mapping, "{a: 1, b: 1}"):
            if key.text in self.signals and key.text not in weights:
                weights[key.text] = self._number(value, name, key.text)
            else:
                self._row(name, self._read(name, key), value, weights)
        return weights

    def _row(
        self,
        name: str,
        sources: abc.Sequence[str],
        row: Item,
        into: dict[str, Number] | None = None,
    ) -> dict[str, Number]:
        """Each source with its weight. A wire listed twice adds its weights."""
        if isinstance(row, Mapping):
            fix = "A neuron has either `inputs` and a list, or `weights: {a: 1, b: 1}` alone."
            raise unexpected(row, "a list of weights", fix)
        if isinstance(row, Sequence) and row.items and isinstance(row.items[0], Sequence):
            raise unexpected(row.items[0], "a number", "For a layer, give the node `units`.")
        weights = {} if into is None else into
        items = _one_each(row, len(sources), "weight", "input")
        for source, item in zip(sources, items, strict=True):
            weight = self._number(item, name, source)
            weights[source] = weights[source] + weight if source in weights else weight
        return weights

    def _number(self, item: Item, node: str, source: str = "", sign: int = 1) -> Number:
        known, text = self._numbers[sign], item.text if isinstance(item, Scalar) else ""
        if (number := known.get(text)) is not None:
            return number
        if text.lower() == "random":
            return random_weight(self.seed, node, source)
        number = known[text] = read_number(item) if sign > 0 else -read_number(item)
        return number

    def _add_instance(self, name: str, at: Place, fields: Fields, used: Circuit) -> None:
        use = read_text(fields["use"])
        for key in (key for key in fields if key not in ("use", "inputs", "params")):
            fix = "It has only `use`, `inputs` and `params`, and keeps its own conventions."
            raise CircuitError(f"a sub-circuit takes no `{key}`", place(fields[key]), fix)
        given = fields.get("inputs")
        if given and not _has_keys(given):
            signals: list[str] = []
            for item in read_list(given):
                signals += (found := read_names(item, self.groups))
                self._mention(name, found, item)
            if len(signals) != len(used.inputs):
                has, count = counted(len(used.inputs), "input"), len(signals)
                fix = f"Its inputs are {listing(used.inputs)}."
                raise CircuitError(f"`{use}` has {has}, and this gives {count}", at, fix)
            inputs = dict(zip(used.inputs, signals, strict=True))
        else:
            inputs = self._named_ports(name, use, used, read_pairs(given, "{port: signal}"))
        self.builder.add_instance(name, use, used, inputs, at)

    def _named_ports(
        self, name: str, use: str, used: Circuit, pairs: list[tuple[Scalar, Item]]
    ) -> dict[str, str]:
        inputs: dict[str, str] = {}
        ports = set(used.inputs)
        for key, value in pairs:
            for port in (port for port in read_names(key, used.buses) if port not in ports):
                fix = suggestion(port, used.inputs) or ""
                fix = f"{fix} Its inputs are {listing(used.inputs)}.".strip()
                raise CircuitError(f"`{use}` has no input `{port}`", place(key), fix)
            for port, signal in read_connections(key, value, used.buses, self.groups):
                if port in inputs:
                    raise CircuitError(f"input `{port}` is connected twice", place(key))
                inputs[port] = signal
                self._mention(name, [signal], value)
        return inputs


def _one_each(item: Item, count: int, what: str, whom: str) -> list[Item]:
    """A list of `count` items, or one item that serves for all."""
    if not isinstance(item, Sequence):
        return [item] * count
    if len(item.items) != count:
        fix = f"Give one {what} for each {whom}."
        if len(item.items) > count and what == "weight":
            fix += " A decimal takes a point, not a comma."
        message = f"this gives {counted(len(item.items), what)} for {counted(count, whom)}"
        raise CircuitError(message, place(item), fix)
    return item.items
