"""A circuit's definition, sorted into sections and nodes, with nothing yet expanded or built."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gatesim.formats.yaml.tree import Item, Mapping, Scalar, is_empty, is_null, place
from gatesim.formats.yaml.values import (
    Fields,
    read_fields,
    read_name,
    read_pairs,
    unexpected,
)
from gatesim.model.circuit import Circuit
from gatesim.model.errors import MAX_PROBLEMS, CircuitError, Place, Problem

DEFAULTS = ("activation", "fire_on_tie", "seed")
SECTIONS = (
    *("name", "description", *DEFAULTS),
    *("inputs", "outputs", "buses", "nodes", "expect", "circuits"),
)
NODE_KEYS = (
    *("weights", "bias", "threshold", "inputs"),
    *("activation", "fire_on_tie", "label", "classes", "units", "use"),
)

_SECTION_FIXES = {
    **dict.fromkeys(("neurons", "gates", "layers", "perceptrons"), "Put them under `nodes`."),
    **dict.fromkeys(("weights", "bias", "threshold"), "It belongs to a node, under `nodes`."),
    **dict.fromkeys(("edges", "connections"), "A node's `weights` name the signals that it reads."),
}
_NODE_FIXES = {
    **dict.fromkeys(
        ("gate", "type", "op", "function", "formula"),
        "Write a gate as a formula: `y: and(a, b)`. A neuron has `weights`.",
    ),
    **dict.fromkeys(("name", "id"), "A node's name is its key: `y: {weights: ...}`."),
    "w": "Did you mean `weights`?",
    "b": "Did you mean `bias`?",
    "theta": "Did you mean `threshold`?",
}


@dataclass(slots=True)
class Node:
    """A formula's text, the fields of any other node, or None after a mistake."""

    name: str
    at: Place
    body: Scalar | Fields | None


@dataclass(eq=False)
class Definition:
    """One circuit: a file, or an entry of `circuits:` inside `outer`."""

    name: str
    at: Place
    folder: Path
    outer: Definition | None = None
    sections: Fields = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
    inner: dict[str, Definition] = field(default_factory=dict)
    uses: dict[str, tuple[Definition, Place]] = field(default_factory=dict)
    """Each value of `use` that was found, and where it first appears."""
    problems: list[Problem] = field(default_factory=list)
    circuit: Circuit | None = None
    """Set once it is built."""

    def outline(self, root: Item) -> None:
        if not isinstance(root, Mapping):
            fix = "`gatesim examples xor` prints one to start from."
            raise unexpected(root, "a circuit, with `inputs:` and `nodes:`", fix)
        sections = read_fields(root, SECTIONS, _SECTION_FIXES, self.problems)
        # An empty section is as good as none, but an empty convention must not be guessed.
        self.sections = {
            key: value
            for key, value in sections.items()
            if key in DEFAULTS or not (is_empty(value) or is_null(value))
        }
        if not self.sections.keys() & {"nodes", "outputs"}:
            fix = "Add `nodes:`, and under it a line such as `y: and(a, b)`."
            raise CircuitError.of(self.problems or [Problem("there are no nodes", self.at, fix)])
        for key, value in read_pairs(self.sections.get("nodes"), "y: and(a, b)"):
            try:
                self.nodes.append(Node(read_name(key), place(key), self._body(key, value)))
            except CircuitError as error:
                self.problems += error.problems
                self.nodes.append(Node(key.text, place(key), None))
            if len(self.problems) > MAX_PROBLEMS:
                raise CircuitError.of(self.problems)

    def _body(self, key: Scalar, value: Item) -> Scalar | Fields | None:
        if isinstance(value, Mapping):
            known = len(self.problems)
            fields = read_fields(value, NODE_KEYS, _NODE_FIXES, self.problems)
            return fields if len(self.problems) == known else None
        if isinstance(value, Scalar) and value.text:
            return value
        if isinstance(value, Scalar):
            fix = "Give it a formula, or indent its `weights` further than its name."
            raise CircuitError(f"node `{key.text}` is empty", place(key), fix)
        fix = "Write `y: and(a, b)`, or `y: {weights: {a: 1, b: 1}, threshold: 1.5}`."
        raise unexpected(value, "a formula or a mapping", fix)

    def scopes(self) -> Iterator[Definition]:
        """This definition, then each one around it."""
        scope: Definition | None = self
        while scope:
            yield scope
            scope = scope.outer

    def use_of(self, node: Node) -> Definition | None:
        """The definition that a node uses, if it is a sub-circuit and that was found."""
        use = node.body.get("use") if isinstance(node.body, dict) else None
        return self.uses[use.text][0] if isinstance(use, Scalar) and use.text in self.uses else None
