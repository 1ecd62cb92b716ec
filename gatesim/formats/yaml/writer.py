"""Writing a circuit as a file that stands alone, is easy to edit, and loads back equal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import PurePath
from typing import NamedTuple

from gatesim.formats.yaml.spelling import (
    WIDTH,
    SpelledNames,
    bracketed,
    heading,
    number,
    one_name,
    pair,
    paragraph_entry,
    text_entry,
    word,
)
from gatesim.model.building.parts import port_buses, port_names
from gatesim.model.circuit import Circuit, Formula, Instance, Part
from gatesim.model.names import runs_of, unused_name
from gatesim.model.neuron import LAYER_ACTIVATIONS, Neuron
from gatesim.model.numbers import Number, Ratio

_NAMED_WEIGHTS = 8
"""With more weights than this, two lists are used if that saves naming the inputs one by one."""


class _Collection(NamedTuple):
    """A list or a mapping, which may be spread over lines. The items of a matrix are rows."""

    items: Sequence["str | _Collection"]
    brackets: str = "[]"

    def __str__(self) -> str:
        return f"{self.brackets[0]}{', '.join(map(str, self.items))}{self.brackets[1]}"


_Fields = dict[str, str | _Collection]


def write(circuit: Circuit, suffix: str = ".yaml") -> bytes:
    used = _used_circuits(circuit)
    keys = {identity: key for identity, (key, _) in used.items()}
    lines = [text_entry("", "name", circuit.name), *_CircuitWriter(circuit, keys, "").lines()]
    if used:
        lines += ["", "circuits:"]
    for key, inner in used.values():
        lines.append(heading("  ", word(key)))
        if inner.name != key:
            lines.append(text_entry("    ", "name", inner.name))
        lines += _CircuitWriter(inner, keys, "    ").lines()
    return "\n".join([*lines, ""]).encode()


def _used_circuits(circuit: Circuit) -> dict[int, tuple[str, Circuit]]:
    """Every sub-circuit at any depth, by identity, with a key of its own."""
    used: dict[int, tuple[str, Circuit]] = {}
    taken = {"", "<<"}
    users = [circuit]
    for user in users:
        for part in user.parts.values():
            if isinstance(part, Instance) and id(part.circuit) not in used:
                key = unused_name(PurePath(part.use).stem, taken)
                taken.add(key)
                used[id(part.circuit)] = key, part.circuit
                users.append(part.circuit)
    return used


class _CircuitWriter:
    """The lines of one definition. `keys` has the key of each used circuit, by identity."""

    def __init__(self, circuit: Circuit, keys: Mapping[int, str], indent: str) -> None:
        self.circuit, self.keys, self.indent = circuit, keys, indent
        formulas = [part for part in circuit.parts.values() if isinstance(part, Formula)]
        instances = [part for part in circuit.parts.values() if isinstance(part, Instance)]
        # A file has one activation for all of its formulas. Any others are written as neurons.
        formulas = [part for part in formulas if part.activation == formulas[0].activation]
        self.parts: list[Part] = [*instances, *formulas]
        inside = {neuron for part in self.parts for neuron in part.neurons}
        self.neurons = list(circuit.neurons(n for n in circuit.neuron_names if n not in inside))
        self.activation = _shared_activation(self.neurons, formulas)
        ties = Counter(neuron.fire_on_tie for neuron in self.neurons)
        self.fire_on_tie = ties.most_common(1)[0][0] if ties and None not in ties else None
        self.ports = {name: signal for part in instances for name, signal in _own_ports(part)}
        self.port_of = {signal: name for name, signal in reversed(self.ports.items())}
        buses = (bus for part in instances for bus in port_buses(part.name, part.circuit))
        self.names = SpelledNames({*circuit.layers, *circuit.buses, *buses})
        self.layer_of = {units: n for n, units in circuit.layers.items() if units[0] not in inside}
        self.numbers: dict[tuple[int, int], str] = {}  # A Fraction itself is slow to hash.

    def lines(self) -> Iterator[str]:
        circuit, indent, names = self.circuit, self.indent, self.names
        if circuit.description:
            yield from paragraph_entry(indent, "description", circuit.description)
        if self.activation != "step":
            yield f"{indent}activation: {self.activation}"
        if self.fire_on_tie is not None:
            yield f"{indent}fire_on_tie: {str(self.fire_on_tie).lower()}"
        yield from _entry(indent, "inputs", self._inputs())
        yield from _entry(indent, "outputs", self._outputs())
        if circuit.port_order:
            yield from _entry(indent, "ports", _Collection(names.listed(circuit.port_order)))
        if circuit.signed:
            yield from _entry(indent, "signed", _Collection([*map(one_name, circuit.signed)]))
        inner = f"{indent}  "
        if circuit.ranges:
            ends = {
                name: _Collection([*map(number, both)]) for name, both in circuit.ranges.items()
            }
            ranges = [pair(names[name], str(both)) for name, both in ends.items()]
            yield from _entry(indent, "ranges", _Collection(ranges, "{}"))
        if circuit.buses:
            yield f"{indent}buses:"
        # A port that is also an output's name would be taken for the output.
        port_of = {s: name for name, s in self.ports.items() if name not in circuit.output_signals}
        for bus, members in circuit.buses.items():
            spelled = [m if m in circuit.output_signals else port_of.get(m, m) for m in members]
            yield from _entry(inner, one_name(bus), _Collection(names.listed(spelled)))
        if self.parts or self.neurons:
            yield f"{indent}nodes:"
            yield from self._nodes(inner)
        if circuit.expect:
            yield f"{indent}expect:"
        for target, text in circuit.expect.items():
            yield from paragraph_entry(inner, one_name(target), text)

    def _inputs(self) -> _Collection:
        inputs, kinds = self.circuit.inputs, self.circuit.kinds
        if self.activation != "sign" and all(kinds[name] == "bit" for name in inputs):
            return _Collection(self.names.listed(inputs))
        alike = ((kind, list(names)) for kind, names in groupby(inputs, kinds.__getitem__))
        return _Collection(
            [pair(t, kind) for kind, run in alike for t in self.names.listed(run)], "{}"
        )

    def _outputs(self) -> _Collection:
        shown = {
            name: name if self.ports.get(name) == signal else self.port_of.get(signal, signal)
            for name, signal in self.circuit.output_signals.items()
        }
        if all(name == source for name, source in shown.items()):
            return _Collection(self._listed(list(shown)))
        pairs: list[str] = []
        outputs = iter(shown)
        for sources in runs_of(list(shown.values())):
            run = list(islice(outputs, len(sources)))
            left, right = self.names.listed(run), self._listed(sources)
            if len(left) > 1 or len(right) > 1:
                left, right = ([self.names[name] for name in side] for side in (run, sources))
            pairs += map(pair, left, right)
        return _Collection(pairs, "{}")

    def _listed(self, names: Sequence[str]) -> list[str]:
        layer = self.layer_of.get(tuple(names))
        if layer and one_name(layer) == word(layer):  # In backticks it would not stand for them.
            return [word(layer)]
        return self.names.listed(names)

    def _nodes(self, indent: str) -> Iterator[str]:
        """The nodes in the graph's order, in which each follows all that it reads."""
        starts: dict[str, Part | Neuron] = {neuron.name: neuron for neuron in self.neurons}
        starts |= {part.neurons[0]: part for part in self.parts if part.neurons}
        nodes = [starts[name] for name in self.circuit.neuron_names if name in starts]
        for node in (*nodes, *(part for part in self.parts if not part.neurons)):
            if isinstance(node, Formula):
                yield from paragraph_entry(indent, one_name(node.name), node.text)
            elif isinstance(node, Instance):
                inputs = _Collection(self._listed(self._sources(node.inputs.values())))
                fields: _Fields = {"use": word(self.keys[id(node.circuit)]), "inputs": inputs}
                yield from _node(indent, one_name(node.name), fields)
            elif not node.layer:
                yield from _node(indent, self.names[node.name], self._neuron(node))
            elif node.name == self.circuit.layers[node.layer][0]:
                yield from _node(indent, one_name(node.layer), self._layer(node.layer))

    def _sources(self, signals: Iterable[str]) -> list[str]:
        return [self.port_of.get(signal, signal) for signal in signals]

    def _neuron(self, neuron: Neuron) -> _Fields:
        sources = self._sources(neuron.weights)
        weights = [self._number(weight) for weight in neuron.weights.values()]
        fields: _Fields
        listed = self._listed(sources) if len(sources) > _NAMED_WEIGHTS else sources
        if 2 * len(listed) < len(sources):
            alike = weights.count(weights[0]) == len(weights)
            fields = {
                "inputs": _Collection(listed),
                "weights": weights[0] if alike else _Collection(weights),
            }
        else:
            pairs = list(map(pair, map(self.names.__getitem__, sources), weights))
            fields = {"weights": _Collection(pairs, "{}")}
        key = "threshold" if neuron.as_threshold else "bias"
        fields[key] = self._number(-neuron.bias if neuron.as_threshold else neuron.bias)
        if neuron.label:
            fields["label"] = word(neuron.label)
        return self._with_settings(fields, neuron.name, neuron)

    def _layer(self, name: str) -> _Fields:
        units = list(self.circuit.neurons(self.circuit.layers[name]))
        sources, as_threshold = units[0].weights, all(unit.as_threshold for unit in units)
        rows = [_Collection([self._number(unit.weights[s]) for s in sources]) for unit in units]
        offsets = [self._number(-unit.bias if as_threshold else unit.bias) for unit in units]
        fields: _Fields = {
            "units": str(len(units)),
            "inputs": _Collection(self._listed(self._sources(sources))),
            "weights": _Collection(rows),
            "threshold" if as_threshold else "bias": _Collection(offsets),
        }
        labels = [word(unit.label or "") for unit in units]
        if any(unit.label for unit in units):
            fields["label"] = _Collection(labels) if len(set(labels)) > 1 else labels[0]
        return self._with_settings(fields, name, units[0])

    def _with_settings(self, fields: _Fields, name: str, neuron: Neuron) -> _Fields:
        if neuron.activation != self.activation:
            fields["activation"] = neuron.activation
        if neuron.fire_on_tie != self.fire_on_tie:
            fields["fire_on_tie"] = str(neuron.fire_on_tie).lower()
        if classes := self.circuit.classes.get(name):
            fields["classes"] = _Collection([word(text) for text in classes])
        return fields

    def _number(self, value: Number) -> str:
        if type(value) is Ratio:
            return number(value)
        key = value.as_integer_ratio()
        return self.numbers.get(key) or self.numbers.setdefault(key, number(value))


def _own_ports(part: Instance) -> list[tuple[str, str]]:
    """A sub-circuit's outputs and their signals, but for those that only pass an input on."""
    passed = set(part.inputs.values())
    ports = port_names(part.name, part.circuit).items()
    return [(name, part.outputs[port]) for name, port in ports if part.outputs[port] not in passed]


def _shared_activation(neurons: Sequence[Neuron], formulas: Sequence[Formula]) -> str:
    """The commonest activation that leaves the formulas as they are."""
    if formulas and formulas[0].activation == "sign":
        return "sign"
    counts = Counter(neuron.activation for neuron in neurons)
    barred = {*LAYER_ACTIVATIONS, *["sign"] * bool(formulas)}
    allowed = [name for name in counts if name not in barred]
    return max(["step", *allowed], key=counts.__getitem__)


def _node(indent: str, key: str, fields: _Fields) -> list[str]:
    """A node on one line if it fits, and otherwise with a line or more for each field."""
    head = heading(indent, key)
    line = f"{head} {{{', '.join([f'{name}: {value}' for name, value in fields.items()])}}}"
    if len(line) <= WIDTH:
        return [line]
    return [head, *(line for field in fields.items() for line in _entry(f"{indent}  ", *field))]


def _entry(indent: str, key: str, value: str | _Collection) -> list[str]:
    head = heading(indent, key)
    if isinstance(value, str):
        return [f"{head} {value}"]
    rows = [row for row in value.items if isinstance(row, _Collection)]
    if not rows:
        return bracketed(head, map(str, value.items), value.brackets, indent)
    inner = f"{indent}  "
    lines = (bracketed(f"{inner}-", map(str, row.items), "[]", inner) for row in rows)
    return [head, *(line for row in lines for line in row)]
