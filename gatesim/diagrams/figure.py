"""What a diagram shows, before anything has a place: nodes, edges and clusters."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gatesim.model.numbers import Number

Kind = Literal["input", "output", "neuron", "gate", "box", "bias", "constant", "ellipsis"]
Symbol = Literal["and", "or", "xor", "buffer", "threshold"]

GATE_NAMES: dict[tuple[Symbol | None, bool], str] = {
    ("and", False): "AND",
    ("and", True): "NAND",
    ("or", False): "OR",
    ("or", True): "NOR",
    ("xor", False): "XOR",
    ("xor", True): "XNOR",
    ("buffer", False): "BUF",
    ("buffer", True): "NOT",
}
"""By the symbol, and whether its output has a bubble."""


class Line(NamedTuple):
    """One line of text in a node."""

    text: str
    role: Literal["name", "gate", "rule", "activation"] = "name"


class Port(NamedTuple):
    """A named port of a box, or a pin of a gate or a neuron with its weight as the text."""

    text: str
    signal: str | None
    inverted: bool = False
    bus: tuple[str, ...] = ()


class End(NamedTuple):
    """Where an edge meets a node: the node's id and, if it has ports, which one of that side."""

    node: str
    port: int | None = None


@dataclass(frozen=True)
class FigureNode:
    id: str
    """Made up, since a user's name could mean something to DOT."""
    kind: Kind
    lines: tuple[Line, ...]
    tooltip: str
    signal: str | None = None
    bus: tuple[str, ...] = ()
    """In place of `signal`, for an input or output of several bits; the highest comes first."""
    box: str | None = None
    """The name of the sub-circuit's use."""
    cluster: str | None = None
    caption: str = ""
    """Text outside the node: under a neuron, or over a gate's output."""
    lit: bool = False
    ringed: bool = False
    """The neuron is an output, and has a double ring."""
    small: bool = False
    """The neuron is one of many in a dense layer."""
    host: str | None = None
    """The one node that this bias or constant feeds. It sits by that node, in no column."""
    inputs: tuple[Port, ...] = ()
    outputs: tuple[Port, ...] = ()
    symbol: Symbol | None = None
    inverted: bool = False
    """The gate's output has a bubble."""
    spread: bool = False
    """The gate's pins are as far apart as the inputs, which then run straight in."""
    merged: tuple[str, ...] = ()
    """The neurons besides `signal` that the gate stands for."""


@dataclass(frozen=True)
class Edge:
    tail: End
    head: End
    tooltip: str
    signal: str | None
    """What the edge carries; None for a bias or a bus."""
    neuron: str | None = None
    """The neuron whose weight or bias this is; None for a plain wire."""
    weight: Number | None = None
    """None for a plain wire, and where numbers are not shown."""
    label: str = ""
    idle: bool = False
    """The signal is 0 in the row that is lit."""
    lit: bool = False
    """The signal is high in that row."""
    dense: bool = False
    """One of too many to label."""
    inverted: bool = False
    """It enters a gate through a bubble."""
    bus: tuple[str, ...] = ()


class Cluster(NamedTuple):
    """An opened sub-circuit."""

    id: str
    label: str
    parent: str | None
    box: str


@dataclass
class Figure:
    title: str
    description: str
    digits: int
    schematic: bool = False
    """It is drawn as gates and right-angled wires."""
    names_gates: bool = True
    """Whether a format with no symbols may write their names."""
    nodes: dict[str, FigureNode] = field(default_factory=dict)
    """Each comes after all that it reads."""
    edges: list[Edge] = field(default_factory=list)
    clusters: list[Cluster] = field(default_factory=list)
    """Each comes after its parent."""
    first: list[str] = field(default_factory=list)
    """The nodes of the leftmost column, from the top."""
    last: list[str] = field(default_factory=list)
    layers: list[list[str]] = field(default_factory=list)
    """Other nodes that share a column, from the top."""
    terms: set[str] = field(default_factory=set)
    """The gates inside formulas, which look best side by side before the gate that they feed."""

    def largest_weight(self) -> Number:
        weights = {edge.weight for edge in self.edges if edge.weight}
        return max(max(weights), -min(weights)) if weights else 1
