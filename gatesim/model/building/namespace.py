"""What each name means in a circuit that is being built, and the mistakes found so far."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gatesim.model import limits
from gatesim.model.circuit import Circuit, Part
from gatesim.model.errors import MAX_PROBLEMS, CircuitError, Place, Problem, listing, suggestion
from gatesim.model.formulas.terms import CONNECTIVES
from gatesim.model.neuron import Neuron

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Written(NamedTuple):
    """An output's signal or an `expect` formula, and where it stands."""

    text: str
    at: Place | None


class Bus(NamedTuple):
    members: Sequence[str]
    at: Place | None


class FormulaText(NamedTuple):
    text: str
    activation: str


class SubCircuit(NamedTuple):
    use: str
    circuit: Circuit
    inputs: Mapping[str, str]


DeclaredNode = Neuron | list[Neuron] | FormulaText | SubCircuit | None
"""A list is a layer's units. None is a node whose mistake is already reported."""


class Namespace:
    """The state that the passes of the builder share."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.declared: dict[str, Place | None] = {}
        """Inputs, nodes, layer units and sub-circuit ports, and where each was written."""
        self.owners: dict[str, str] = {}
        """Layer units and sub-circuit ports, and their nodes."""
        self.multi_output: set[str] = set()
        """Layers, and sub-circuits without exactly one output."""
        self.broken: set[str] = set()
        """Nodes whose mistake is already reported, so that their readers get no error."""
        self.input_kinds: dict[str, str] = {}
        self.nodes: dict[str, DeclaredNode] = {}
        self.mentions: dict[tuple[str, str], Place] = {}
        """Optional: where a node names a signal, to place an error more closely."""
        self.outputs: dict[str, Written] | None = None
        """The signal that each shows. None stands for the nodes that nothing reads."""
        self.classes: dict[str, tuple[str, ...]] = {}
        self.buses: dict[str, Bus] = {}
        self.neurons: dict[str, Neuron] = {}
        """Those of the nodes flattened so far."""
        self.ports: dict[str, str] = {}
        """The outputs of the sub-circuits flattened so far, and the signal that each is."""
        self.parts: dict[str, Part] = {}
        self.inequalities: set[str] = set()
        """The formulas that are one neuron, with weights as written."""
        self._node_count = self._edge_count = 0

    def __contains__(self, name: object) -> bool:
        return name in self.declared

    def kind(self, signal: str) -> str:
        """The signal's input kind or activation; empty if a mistake left it unknown."""
        neuron = self.neurons.get(signal)
        return neuron.activation if neuron else self.input_kinds.get(signal, "")

    def mark_broken(self, node: str) -> None:
        self.nodes[node] = None
        self.broken.add(node)

    def grow(self, nodes: int, edges: int, at: Place | None) -> None:
        """Count so many more towards the limits."""
        self._node_count += nodes
        self._edge_count += edges
        if self._node_count > limits.NODES or self._edge_count > limits.EDGES:
            limits.check_size(self._node_count, self._edge_count, at)

    def check_name(self, name: str, at: Place | None) -> None:
        if not name or _NOT_TEXT.search(name):
            self.report(f"{name[:40]!r} cannot be a name", at, "A name is one line of text.")

    def check_signal(self, name: str, at: Place | None) -> bool:
        """Whether the name means one signal. If it does not, that is reported."""
        if name in self.multi_output:
            members = listing(member for member, owner in self.owners.items() if owner == name)
            self.report(f"`{name}` is not one signal", at, f"Choose from {members}.")
        elif name in self.declared:
            return True
        elif name in self.buses:
            fix = f"Choose from {listing(self.buses[name].members)}."
            self.report(f"`{name}` is a bus, not one signal", at, fix)
        elif name.partition(".")[0] not in self.broken:
            self.report(f"there is no signal `{name}`", at, self._fix_for(name, at))
        return False

    def _fix_for(self, missing: str, at: Place | None) -> str:
        if at and f" {missing} = " in f" {at.turn}":
            return f"For the number, write `${missing}`."
        if (shown := (self.outputs or {}).get(missing)) and shown.text != missing:
            return f"It is only the name of an output. Nodes read that signal as `{shown.text}`."
        node = missing.partition(".")[0]
        if members := [member for member, owner in self.owners.items() if owner == node]:
            return f"Choose from {listing(members)}."
        if missing in ("bias", "threshold"):
            return f"A neuron's `{missing}` goes beside its `weights`, not among them."
        if fix := self._fix_for_class(missing):
            return fix
        if missing.lower() in CONNECTIVES:
            return f"If it is the operator, `{missing}` lacks an operand."
        if re.search(r"[+'(<>]| (?:and|or|xor) ", missing):
            return "A formula goes under `nodes`. Give it a name there, and write that name here."
        if joined := next((name for name in self.input_kinds if missing in name.split()), None):
            return f"There is one input called `{joined}`. Put commas between names."
        if missing in ("0", "1"):
            return f"For a constant, add a node such as `constant: {missing}`, and read that."
        return suggestion(missing, self.declared) or "Add it to the inputs, or define it as a node."

    def _fix_for_class(self, missing: str) -> str:
        """`class` and the names of classes are for formulas about a finished circuit."""
        for node, classes in self.classes.items():
            if classes and missing in ("class", *classes):
                index = classes.index(missing) if missing in classes else len(classes) - 1
                is_layer = node in self.multi_output
                single = f"`{node}`" if index else f"`not {node}`"
                test = f"unit `{node}.{index}` of an `argmax` layer" if is_layer else single
                return (
                    "A node cannot read `class` or a class's name, as `expect` can."
                    f" For `class == {classes[index]}`, read {test}."
                )
        return "A node cannot read `class`. Read an `argmax` unit." if missing == "class" else ""

    def report(self, message: str, at: Place | None = None, fix: str | None = None) -> None:
        self.report_all([Problem(message, at, fix)])

    def report_twice(self, what: str, at: Place | None, first: Place | None) -> None:
        self.report_all([defined_twice(what, at, first)])

    def report_all(self, problems: Iterable[Problem]) -> None:
        """Keep mistakes, each once, for `raise_problems`. Too many raise at once."""
        self.problems = list(dict.fromkeys([*self.problems, *problems]))
        if len(self.problems) > MAX_PROBLEMS:
            self.raise_problems()

    def raise_problems(self) -> None:
        if self.problems:
            raise self.error()

    def error(self) -> CircuitError:
        return CircuitError.of(sorted(self.problems, key=_position))


def defined_twice(what: str, at: Place | None, first: Place | None) -> Problem:
    if at and first and at != first and at.in_source() == first.in_source():
        fix = "Give each turn of the loop a name of its own, as in `y$i`."
        return Problem(f"{what} is defined twice", at, fix)
    see = (("first defined here", first),) if first else ()
    return Problem(f"{what} is defined twice", at, "Rename or remove one.", see)


def _position(problem: Problem) -> tuple[str, int, int]:
    at = problem.at
    return (at.source.name, at.line, at.column) if at else ("", 0, 0)
