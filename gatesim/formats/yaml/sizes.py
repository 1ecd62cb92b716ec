"""Adding up a definition as its nodes come out of the expansion, to refuse a huge one unbuilt.

A malformed item counts for little: it is reported when the circuit is built.
"""

from collections.abc import Iterable
from contextlib import suppress

from gatesim.formats.yaml.outline import Definition, Size, WrittenNode
from gatesim.formats.yaml.tree import Item, Mapping, Scalar, Sequence, place
from gatesim.formats.yaml.values import (
    is_escaped,
    read_formula,
    read_integer,
    read_name,
    read_pairs,
)
from gatesim.model import limits
from gatesim.model.errors import CircuitError
from gatesim.model.formulas.sizes import check_compared_buses, least_size
from gatesim.model.names import range_size

Widths = dict[str, int]
"""How many signals each layer or bus stands for."""


def size_of(definition: Definition, arriving: Iterable[WrittenNode], planned: int) -> Size:
    """`arriving` fills `definition.nodes`, which is going to have `planned` of them."""
    groups: Widths = {}
    size = _add_up(definition, arriving, planned, groups)
    # A layer, or a sub-circuit's bus, may be read before the line that gives its width.
    return _add_up(definition, definition.nodes, 0, groups) if groups else size


def _add_up(
    definition: Definition, arriving: Iterable[WrittenNode], planned: int, groups: Widths
) -> Size:
    widths = dict(groups)
    buses = _bus_widths(definition, widths)
    inputs, outputs = (_port_count(definition, key, widths) for key in ("inputs", "outputs"))
    too_wide = {bus for bus, width in buses.items() if width >= limits.COMPUTED_BITS}
    nodes = edges = depth = 0
    for count, node in enumerate(arriving, 1):
        body = node.body
        if isinstance(body, Scalar):
            gates, operands = least_size(body.text, widths, inputs)
            if too_wide:
                check_compared_buses(*read_formula(body), too_wide)
            nodes, edges = nodes + gates, edges + operands
        elif body:
            used = node.used.size if node.used else Size()
            own = _groups_of(node, used)
            groups |= own
            widths |= own
            wires = _count(body.get("inputs") or body.get("weights"), widths)
            if "use" in body:
                nodes, edges = nodes + used.nodes, edges + max(used.edges, wires)
                depth = max(depth, used.depth + 1)
            if "use" not in body or "units" in body:
                units = own.get(node.name, 1)
                nodes, edges = nodes + units, edges + units * wires
        limits.check_size(inputs + nodes + max(0, planned - count), edges, node.at)
    operands = 0
    for _, formula in _pairs(definition, "expect"):
        operands += least_size(formula.text, {}, inputs)[1] if isinstance(formula, Scalar) else 0
        limits.check_size(0, operands, place(formula))
    return Size(inputs, max(nodes, outputs), edges, buses, depth)


def _groups_of(node: WrittenNode, used: Size) -> Widths:
    groups = {f"{node.name}.{bus}": width for bus, width in used.buses.items()}
    if isinstance(node.body, dict) and "units" in node.body:
        with suppress(CircuitError):
            groups[node.name] = max(read_integer(node.body["units"]), 1)
        limits.check_size(groups.get(node.name, 0), 0, node.at)
        limits.check_names(groups.get(node.name, 0), len(node.name), node.at)
    return groups


def _bus_widths(definition: Definition, widths: Widths) -> Widths:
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


def _port_count(definition: Definition, key: str, widths: Widths) -> int:
    if key not in definition.sections:
        return 0
    count = _count(definition.sections[key], widths)
    limits.check_size(count, 0, place(definition.sections[key]))
    return count


def _count(item: Item | None, widths: Widths, depth: int = 3) -> int:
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
