"""Adding up a definition as its nodes come out of the expansion, to refuse a huge one unbuilt.

A malformed item counts for little: it is reported when the circuit is built.
"""

import re
from collections.abc import Iterable
from contextlib import suppress

from gatesim.formats.yaml.outline import Definition, Size, WrittenNode
from gatesim.formats.yaml.tree import LOOP, Item, Mapping, Scalar, Sequence, place, texts_in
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
from gatesim.model.names import range_size, whole_words

Widths = dict[str, int]
"""How many signals each layer or bus stands for."""

_NOTHING = Size()


def size_of(definition: Definition, arriving: Iterable[WrittenNode]) -> Size:
    """`arriving` fills `definition.nodes`."""
    groups: Widths = {}
    size = _add_up(definition, arriving, groups)
    # A layer, or a sub-circuit's bus, may be read before the line that gives its width.
    return _add_up(definition, definition.nodes, groups) if groups else size


def _add_up(definition: Definition, arriving: Iterable[WrittenNode], groups: Widths) -> Size:
    widths = dict(groups)
    buses = _bus_widths(definition, widths)
    inputs, outputs = (_port_count(definition, key, widths) for key in ("inputs", "outputs"))
    too_wide = {bus for bus, width in buses.items() if width >= limits.COMPUTED_BITS}
    wide_names = whole_words(too_wide)
    nodes = edges = depth = 0
    for node in arriving:
        body = node.body
        if isinstance(body, Scalar):
            gates, operands = least_size(body.text, widths, inputs)
            if too_wide and wide_names.search(body.text):
                check_compared_buses(*read_formula(body), too_wide)
            nodes, edges = nodes + gates, edges + operands
        elif body:
            used = node.used.size if node.used else _NOTHING
            own = _groups_of(node, used) if used.buses or "units" in body else {}
            groups |= own
            widths |= own
            wires = _count(body.get("inputs") or body.get("weights"), widths)
            if "use" in body:
                nodes, edges = nodes + used.nodes, edges + max(used.edges, wires)
                depth = max(depth, used.depth + 1)
            if "use" not in body or "units" in body:
                units = own.get(node.name, 1)
                nodes, edges = nodes + units, edges + units * wires
        limits.check_size(inputs + nodes, edges, node.at)
    if definition.is_rehearsal:
        nodes, edges = map(max, (nodes, edges), _over_all_turns(definition, widths, inputs))
    operands = 0
    for _, formula in _pairs(definition, "expect"):
        operands += least_size(formula.text, {}, inputs)[1] if isinstance(formula, Scalar) else 0
        limits.check_size(0, operands, place(formula))
    return Size(inputs, max(nodes, outputs), edges, buses, depth)


def _over_all_turns(definition: Definition, widths: Widths, inputs: int) -> tuple[int, int]:
    """The nodes and edges that loops make at the least, though only some turns were made."""
    uses = {node.at.in_source(): node.used.size for node in definition.nodes if node.used}
    nodes = edges = 0
    for node in definition.looped:
        own, wires = 1, 0
        if isinstance(node.body, Scalar):
            own, wires = least_size(_for_any_turn(node.around(node.body)), widths, inputs)
        elif isinstance(node.body, Mapping):
            own, wires = _least_of_fields(node.body, widths, uses.get(place(node.key), _NOTHING))
        nodes, edges = nodes + node.times * own, edges + node.times * wires
        limits.check_size(inputs + nodes, edges, place(node.key))
    return nodes, edges


def _least_of_fields(body: Mapping, widths: Widths, used: Size) -> tuple[int, int]:
    """The nodes and edges that a node has in any turn. A field with a `$` in it is left aside."""
    fields = {key.text.lower(): value for key, value in body.pairs}
    fixed = {
        key: value
        for key, value in fields.items()
        if not any("$" in text or LOOP.match(text) for text in texts_in([value]))
    }
    if "use" in fields:
        is_fixed = "use" in fixed and ("params" in fixed or "params" not in fields)
        return (used.nodes, used.edges) if is_fixed else (0, 0)
    units = _units(fixed["units"]) if "units" in fixed else 1
    if "inputs" in fixed:
        return units, units * _count(fixed["inputs"], widths)
    return units, _count(fixed.get("weights"), widths)


def _units(item: Item) -> int:
    try:
        return max(read_integer(item), 1)
    except CircuitError:
        return 1


def _for_any_turn(parts: list[str]) -> str:
    """A formula no larger than that of any turn: a word with a `$` in it is one name or number."""

    def least(word: re.Match[str]) -> str:
        return word[0] if "\0" not in word[0] else "_" if word[0][0].isalpha() else "0"

    return re.sub(r"[\w.\[\]\0]+", least, "\0".join(parts))


def _groups_of(node: WrittenNode, used: Size) -> Widths:
    groups = {f"{node.name}.{bus}": width for bus, width in used.buses.items()}
    if isinstance(node.body, dict) and "units" in node.body:
        units = groups[node.name] = _units(node.body["units"])
        limits.check_size(units, 0, node.at)
        limits.check_names(units, len(node.name), node.at)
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
            if isinstance(value, Scalar) and not (widths or ".." in key.text or ".." in value.text):
                count += 1  # The usual case, `a: 0.5`, is worth sparing two calls.
            else:
                count += max(_count(key, widths), _count(value, widths, depth - 1))
    elif isinstance(item, Sequence) and depth:
        for part in item.items:
            count += _count(part, widths, depth - 1)
    return count
