"""A circuit as written (a template), and as expanded for its parameters (a definition)."""

from __future__ import annotations

import re
from collections import abc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gatesim.formats.yaml.expansion import LoopedNode, Turn
from gatesim.formats.yaml.hints import loop_problem
from gatesim.formats.yaml.tree import Item, Mapping, Scalar, is_empty, is_null, place
from gatesim.formats.yaml.values import (
    Fields,
    read_fields,
    read_name,
    read_pairs,
    unexpected,
)
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Place, Problem

DEFAULTS = ("activation", "fire_on_tie", "seed")
SECTIONS = (
    *("name", "description", "params", *DEFAULTS),
    *("inputs", "ranges", "outputs", "ports", "signed", "buses", "nodes", "expect", "circuits"),
)
NODE_KEYS = (
    *("weights", "bias", "threshold", "inputs"),
    *("activation", "fire_on_tie", "label", "classes", "units", "use", "params"),
)

_SECTION_FIXES = {
    **dict.fromkeys(("neurons", "gates", "layers", "perceptrons"), "Put them under `nodes`."),
    **dict.fromkeys(("weights", "bias", "threshold"), "It belongs to a node, under `nodes`."),
    "parameters": "Did you mean `params`?",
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


@dataclass(eq=False)
class Template:
    """One circuit as written: a file, or an entry of `circuits:` inside `outer`."""

    name: str
    at: Place
    folder: Path
    outer: Definition | None = None
    has_loops: bool = False
    sections: Fields = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    netlist: Circuit | None = None
    """The circuit, if the file is in another format."""

    def outline(self, root: Item) -> None:
        if not isinstance(root, Mapping):
            fix = "`gatesim examples xor` prints one to start from."
            raise unexpected(root, "a circuit, with `inputs:` and `nodes:`", fix)
        # An empty section is as good as none, but an empty default must not be guessed.
        sections = {
            key: value
            for key, value in read_fields(root, SECTIONS, _SECTION_FIXES, self.problems).items()
            if key in DEFAULTS or not (is_empty(value) or is_null(value))
        }
        if not sections.keys() & {"nodes", "outputs"}:
            fix = "Add `nodes:`, and under it a line such as `y: and(a, b)`."
            raise CircuitError.of(self.problems or [Problem("there are no nodes", self.at, fix)])
        self.sections = sections

    def parameter_names(self) -> list[str]:
        return [key.text for key, _ in read_pairs(self.sections.get("params"), "n: 8")]


class Size(NamedTuple):
    """A circuit's size at the least, its buses' widths, and how deep its sub-circuits nest."""

    inputs: int = 0
    nodes: int = 0
    edges: int = 0
    buses: abc.Mapping[str, int] = {}
    depth: int = 0

    @classmethod
    def of(cls, circuit: Circuit) -> Size:
        buses = {name: len(members) for name, members in circuit.buses.items()}
        return cls(0, len(circuit.neuron_names), circuit.graph.number_of_edges(), buses)


@dataclass(slots=True)
class WrittenNode:
    name: str
    at: Place
    body: Scalar | Fields | None
    """A formula's text, the fields of any other node, or None after a mistake."""
    used: Definition | None = None
    """The definition of a sub-circuit, if it was found."""


class FirstUse(NamedTuple):
    name: str
    at: Place


@dataclass(eq=False)
class Definition:
    """A template with values for its parameters, and no loop or `$` left once it is expanded."""

    template: Template
    turn: Turn | None
    problems: list[Problem]
    is_expanded: bool = False
    size: Size = field(default_factory=Size)
    sections: Fields = field(default_factory=dict)
    """All but `nodes`. None are left after a mistake that makes them useless."""
    nodes: list[WrittenNode] = field(default_factory=list)
    looped: list[LoopedNode] = field(default_factory=list)
    is_rehearsal: bool = False
    """Whether `nodes` has only the first and last turns of each loop."""
    inner: dict[str, Template] = field(default_factory=dict)
    checked_inner: list[Definition] = field(default_factory=list)
    """The entries of `circuits:` that have no parameters. They are built even if unused."""
    uses: dict[Definition, FirstUse] = field(default_factory=dict)
    """Each sub-circuit, with the first `use` that names it."""
    circuit: Circuit | None = None
    """Set once it is built."""

    def scopes(self) -> Iterator[Definition]:
        """This definition, then each one around it."""
        scope: Definition | None = self
        while scope:
            yield scope
            scope = scope.template.outer

    @contextmanager
    def stopping_at_mistake(self) -> Iterator[None]:
        """If the block raises, keep its mistakes and give up the rest of the definition."""
        try:
            yield
        except CircuitError as error:
            self.problems += error.problems
            self.sections = {}


def read_node(key: Scalar, value: Item, problems: list[Problem]) -> WrittenNode:
    """Mistakes go to `problems`."""
    try:
        if isinstance(value, Mapping) and _is_misspelt_loop(key, value):
            raise CircuitError.of([loop_problem(place(key))])
        return WrittenNode(read_name(key), place(key), _body(key, value, problems))
    except CircuitError as error:
        problems += error.problems
        return WrittenNode(key.text, place(key), None)


def _is_misspelt_loop(key: Scalar, body: Mapping) -> bool:
    starts_with_for = " " in key.text and key.text.lower().split()[:1] == ["for"]
    return starts_with_for and all(own.text.lower() not in NODE_KEYS for own, _ in body.pairs)


def _is_stray_field(key: Scalar, value: Scalar) -> bool:
    """Whether it is such as `bias: -1.5`, which is no formula. `bias: 1` is a constant node."""
    is_number = key.text in ("bias", "threshold") and re.fullmatch(r"[-−+./\d]+", value.text)
    return bool(is_number) and value.text not in ("0", "1")


def _body(key: Scalar, value: Item, problems: list[Problem]) -> Scalar | Fields | None:
    if isinstance(value, Mapping):
        known = len(problems)
        fields = read_fields(value, NODE_KEYS, _NODE_FIXES, problems)
        return fields if len(problems) == known else None
    if isinstance(value, Scalar) and _is_stray_field(key, value):
        fix = "Indent it as far as the neuron's `weights`."
        raise CircuitError(
            f"this `{key.text}` stands beside the nodes, not in one", place(key), fix
        )
    if isinstance(value, Scalar) and value.text:
        return value
    if isinstance(value, Scalar):
        fix = "Give it a formula, or indent its `weights` further than its name."
        raise CircuitError(f"node `{key.text}` is empty", place(key), fix)
    fix = "Write `y: and(a, b)`, or `y: {weights: {a: 1, b: 1}, threshold: 1.5}`."
    raise unexpected(value, "a formula or a mapping", fix)
