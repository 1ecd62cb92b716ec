"""Counting what a file would expand to, so that one past the limits is refused unbuilt.

A malformed item counts for little: it is reported when the circuit is built.
"""

from contextlib import suppress
from typing import NamedTuple

from gatesim.formats.yaml.outline import Definition
from gatesim.formats.yaml.tree import Item, Mapping, Scalar, Sequence, place
from gatesim.formats.yaml.values import is_escaped, read_integer, read_name, read_pairs
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError
from gatesim.model.formulas.sizes import least_size
from gatesim.model.names import range_size

# Each definition is built whole, so even small steps of nesting add up.
_ALL_DEFINITIONS = 4


class _Size(NamedTuple):
    """What each use of a circuit adds, and the widths of its buses."""

    nodes: int
    edges: int
    buses: dict[str, int]


def check_sizes(definitions: list[Definition]) -> None:
    """The definitions come each after those that it uses."""
    sizes: dict[Definition, _Size] = {}
    nodes = edges = 0
    for definition in definitions:
        built = definition.circuit
        size, inputs = (_built_size(built), 0) if built else _written_size(definition, sizes)
        sizes[definition] = size
        nodes, edges = nodes + size.nodes + inputs, edges + size.edges
    if max(nodes / limits.NODES, edges / limits.EDGES) > _ALL_DEFINITIONS:
        raise CircuitError(
            f"the circuit and its sub-circuits together would have more than {_ALL_DEFINITIONS} "
            f"times {limits.NODES:,} nodes or {limits.EDGES:,} edges, which is the limit",
            definitions[-1].at,
            "Nest them less deeply.",
        )


def _built_size(circuit: Circuit) -> _Size:
    buses = {name: len(members) for name, members in circuit.buses.items()}
    return _Size(len(circuit.neuron_names), circuit.graph.number_of_edges(), buses)


def _written_size(definition: Definition, sizes: dict[Definition, _Size]) -> tuple[_Size, int]:
    """The size of a definition, and its number of inputs."""
    widths = _group_widths(definition, sizes)
    buses = _bus_widths(definition, widths)
    inputs, outputs = (_port_count(definition, key, widths) for key in ("inputs", "outputs"))
    nodes = edges = 0
    for node in definition.nodes:
        body = node.body
        if isinstance(body, Scalar):
            gates, operands = least_size(body.text, widths)
            nodes, edges = nodes + gates, edges + operands
        elif body:
            wires = _count(body.get("inputs") or body.get("weights"), widths)
            if "use" in body:
                used = definition.use_of(node)
                size = sizes[used] if used else _Size(0, 0, {})
                nodes, edges = nodes + size.nodes, edges + max(size.edges, wires)
            else:
                units = widths.get(node.name, 1) if "units" in body else 1
                nodes, edges = nodes + units, edges + units * wires
        limits.check_size(inputs + nodes, edges, node.at)
    _check_expect(definition)
    return _Size(max(nodes, outputs), edges, buses), inputs


def _check_expect(definition: Definition) -> None:
    operands = 0
    for _, formula in _pairs(definition, "expect"):
        operands += least_size(formula.text, {})[1] if isinstance(formula, Scalar) else 0
        limits.check_size(0, operands, place(formula))


def _group_widths(definition: Definition, sizes: dict[Definition, _Size]) -> dict[str, int]:
    widths, units = {}, 0
    for node in definition.nodes:
        if not isinstance(node.body, dict):
            continue
        if "units" in node.body:
            with suppress(CircuitError):
                widths[node.name] = max(read_integer(node.body["units"]), 1)
            units += widths.get(node.name, 0)
            limits.check_size(units, 0, node.at)
            limits.check_names(widths.get(node.name, 0), len(node.name), node.at)
        elif "use" in node.body and (used := definition.use_of(node)):
            widths |= {f"{node.name}.{bus}": width for bus, width in sizes[used].buses.items()}
    return widths


def _bus_widths(definition: Definition, widths: dict[str, int]) -> dict[str, int]:
    """The width of each bus, which is added to `widths` too."""
    buses, total = {}, 0
    for key, members in _pairs(definition, "buses"):
        total += (width := _count(members, widths))
        limits.check_size(total, 0, place(key))
        with suppress(CircuitError):
            buses[read_name(key)] = width
            widths.setdefault(read_name(key), width)
    return buses


def _pairs(definition: Definition, section: str) -> list[tuple[Scalar, Item]]:
    try:
        return read_pairs(definition.sections.get(section), "")
    except CircuitError:
        return []


def _port_count(definition: Definition, key: str, widths: dict[str, int]) -> int:
    if key not in definition.sections:
        return 0
    count = _count(definition.sections[key], widths)
    limits.check_size(count, 0, place(definition.sections[key]))
    return count


def _count(item: Item | None, widths: dict[str, int], depth: int = 3) -> int:
    """How many names an item stands for. No list of names nests deeper than `depth`."""
    if isinstance(item, Scalar):
        if ".." in item.text and not is_escaped(item.text):
            return range_size(item.text)
        return widths.get(item.text, 1)
    count = 0
    if isinstance(item, Mapping) and depth:
        for key, value in item.pairs:
            count += max(_count(key, widths), _count(value, widths, depth - 1))
    elif isinstance(item, Sequence) and depth:
        for part in item.items:
            count += _count(part, widths, depth - 1)
    return count
