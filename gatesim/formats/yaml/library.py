"""Finding every circuit that a file defines or uses, and expanding it for its parameters."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gatesim.formats.bundled import bundled_names, bundled_path
from gatesim.formats.files import read_file, record_read
from gatesim.formats.registry import READERS, load, path_of
from gatesim.formats.yaml.expansion import Expansion, LoopedNode
from gatesim.formats.yaml.outline import (
    Definition,
    FirstUse,
    Size,
    Template,
    WrittenNode,
    read_node,
)
from gatesim.formats.yaml.parameters import Numbers, check_parameters
from gatesim.formats.yaml.sizes import size_of
from gatesim.formats.yaml.tree import Item, Scalar, may_have_loops, parse, place
from gatesim.formats.yaml.values import Fields, read_integer, read_pairs, read_text
from gatesim.model import limits
from gatesim.model.errors import (
    MAX_PROBLEMS,
    CircuitError,
    Place,
    Problem,
    Source,
    listing,
    suggestion,
)

_YAML_SUFFIXES = (".yaml", ".yml", ".json")
# Each definition is built whole, so even small steps of nesting add up.
_ALL_DEFINITIONS = 4
# Loops that make fewer nodes than this reach their mistakes within about a second anyway.
_LONG_LOOPS = 10_000


def find_definitions(data: bytes, path: str, params: Numbers, rehearse: bool) -> list[Definition]:
    """Each definition after those that it uses or holds, so the file's own comes last.

    With `rehearse`, a definition with long loops gets only their first and last turns.
    """
    library = _Library(rehearse)
    whole = library.define(library.open(path, data), params)
    library.expand(whole, whole.template.at)
    return library.expanded


def parameters_of(source: str) -> list[str]:
    """The names that `load` would take in `params`, found without building anything."""
    path = path_of(source)
    if Path(path).suffix.lower() not in ("", *_YAML_SUFFIXES):
        return []
    return _Library().open(path, read_file(path, circuit=True)).parameter_names()


class _Library:
    """A definition's uses are expanded in the middle of it, so that their sizes count at once."""

    def __init__(self, rehearse: bool = False) -> None:
        self._rehearse = rehearse
        self.expanded: list[Definition] = []
        self._unfinished: list[Definition] = []
        self._expansion = Expansion()
        self._files: dict[str, Template] = {}
        self._entries: dict[tuple[int, str], Template] = {}  # By identity: aliases share an item.
        self._definitions: dict[tuple[Template, str], Definition] = {}
        self._with_parameters = self._nodes = self._edges = 0

    def open(self, path: str, data: bytes | None = None) -> Template:
        real_path = os.path.realpath(path)
        if real_path in self._files:
            return self._files[real_path]
        name = "circuit" if path.startswith("<") else Path(path).stem
        template = self._files[real_path] = Template(name, Place(Source(path)), Path(path).parent)
        try:
            if data is None and Path(path).suffix.lower() not in _YAML_SUFFIXES:
                template.netlist = load(Path(path))
            else:
                data = read_file(path, circuit=True) if data is None else data
                root, template.problems = parse(data, path)
                template.has_loops = may_have_loops(place(root).source.text)
                template.outline(root)
        except CircuitError as error:
            template.problems += error.problems
        return template

    def define(self, template: Template, given: Numbers, at: Place | None = None) -> Definition:
        """The template with these values for its parameters. `at` is where they are given."""
        outer, problems = template.outer.turn if template.outer else None, []
        try:
            turn = self._expansion.parameters(template.sections.get("params"), outer, given)
        except CircuitError as error:
            turn, problems = None, list(error.problems)
        if given and not (problems or template.problems):
            check_parameters(template.name, given, template.parameter_names(), at)
        key = template, turn.text if turn else ""
        if key not in self._definitions:
            self._definitions[key] = Definition(template, turn, [*template.problems, *problems])
            if not problems:
                self._definitions[key].sections = dict(template.sections)
        return self._definitions[key]

    def expand(self, definition: Definition, at: Place) -> None:
        """Fill in the definition and add up its size, if that is not done. `at` asks for it."""
        if definition in self._unfinished:
            raise _loop_error(self._unfinished[self._unfinished.index(definition) :])
        if not definition.is_expanded and len(self._unfinished) <= limits.NESTING:
            self._unfinished.append(definition)
            self._expand_sections(definition)
            definition.size = size_of(definition, self._expand_nodes(definition))
            for inner in definition.inner.values():
                if "params" not in inner.sections:  # Even if nothing uses it, it must be right.
                    definition.checked_inner.append(self.define(inner, {}))
                    self.expand(definition.checked_inner[-1], inner.at)
            self._finish(self._unfinished.pop())
        if not definition.is_expanded or (
            self._unfinished and definition.size.depth >= limits.NESTING
        ):
            message = f"sub-circuits may nest at most {limits.NESTING} levels deep"
            raise CircuitError(message, at, "Use the inner circuits directly.")

    def _finish(self, definition: Definition) -> None:
        if netlist := definition.template.netlist:
            definition.circuit, definition.size = netlist, Size.of(netlist)
        definition.is_expanded = True
        self.expanded.append(definition)
        self._nodes += definition.size.inputs + definition.size.nodes
        self._edges += definition.size.edges
        self._with_parameters += definition.turn is not None
        at = self._unfinished[0].template.at if self._unfinished else definition.template.at
        if max(self._nodes / limits.NODES, self._edges / limits.EDGES) > _ALL_DEFINITIONS:
            raise CircuitError(
                f"the circuit and its sub-circuits together would have more than {_ALL_DEFINITIONS}"
                f" times {limits.NODES:,} nodes or {limits.EDGES:,} edges, which is the limit",
                at,
                "Nest them less deeply.",
            )
        if self._with_parameters > limits.VARIANTS:
            message = f"parameters may make at most {limits.VARIANTS:,} different sub-circuits"
            raise CircuitError(message, at, "Write the nodes in a loop instead.")

    def _expand_sections(self, definition: Definition) -> None:
        """Expand all but the nodes, and count those."""
        sections, turn = definition.sections, definition.turn
        with definition.stopping_at_mistake():
            self._find_inner(definition)
            if turn or definition.template.has_loops:
                for key in [key for key in sections if key not in ("nodes", "params", "circuits")]:
                    sections[key] = self._expansion.section(sections[key], turn)
                if "nodes" in sections:
                    definition.looped = self._expansion.plan_nodes(sections["nodes"], turn)
        definition.is_rehearsal = self._rehearse and _is_worth_rehearsing(definition.looped)

    def _find_inner(self, definition: Definition) -> None:
        outer = definition.template
        for key, body in read_pairs(definition.sections.get("circuits"), "name: {inputs: ...}"):
            if key.text in definition.inner:
                raise CircuitError(f"circuit `{key.text}` is defined twice", place(key))
            identity = id(body), definition.turn.text if definition.turn else ""
            if identity not in self._entries:
                inner = Template(key.text, place(key), outer.folder, definition, outer.has_loops)
                self._entries[identity] = inner
                try:
                    inner.outline(body)
                except CircuitError as error:
                    inner.problems += error.problems
            definition.inner[key.text] = self._entries[identity]

    def _expand_nodes(self, definition: Definition) -> Iterator[WrittenNode]:
        for node in self._written_nodes(definition):
            if node.used:
                self.expand(node.used, definition.uses[node.used].at)
            definition.nodes.append(node)
            yield node

    def _written_nodes(self, definition: Definition) -> Iterator[WrittenNode]:
        section, turn = definition.sections.pop("nodes", None), definition.turn
        found: dict[str, Template] = {}
        with definition.stopping_at_mistake():
            pairs: Iterable[tuple[Scalar, Item]]
            if section and (turn or definition.template.has_loops):
                pairs = self._expansion.nodes(section, turn, definition.is_rehearsal)
            else:
                pairs = read_pairs(section, "y: and(a, b)")
            for key, value in pairs:
                node = read_node(key, value, definition.problems)
                if isinstance(node.body, dict) and "use" in node.body:
                    try:
                        node.used = self._used(node.body, definition, found)
                    except CircuitError as error:
                        definition.problems += error.problems
                if len(definition.problems) > MAX_PROBLEMS:
                    raise CircuitError.of(definition.problems)
                yield node

    def _used(self, fields: Fields, user: Definition, found: dict[str, Template]) -> Definition:
        use, at = read_text(fields["use"], "the name of a circuit"), place(fields["use"])
        if use not in found:
            found[use] = self._find(use, at, user)
        pairs = read_pairs(fields.get("params"), "{n: 4}")
        given = {key.text: read_integer(value) for key, value in pairs}
        used = self.define(found[use], given, place(fields.get("params") or fields["use"]))
        user.uses.setdefault(used, FirstUse(use, at))
        return used

    def _find(self, use: str, at: Place, user: Definition) -> Template:
        folder = user.template.folder
        for scope in user.scopes():
            if use in scope.inner:
                return scope.inner[use]
        for suffix in ("",) if Path(use).suffix.lower() in READERS else _YAML_SUFFIXES:
            path = folder / f"{use}{suffix}"
            record_read(path, circuit=True)  # If it is missing, making it changes the circuit.
            if os.path.isfile(path):
                return self.open(str(path))
        if use in bundled_names():
            return self.open(str(bundled_path(use)))
        known = [key for scope in user.scopes() for key in scope.inner]
        known += [*bundled_names(), *sorted(path.stem for path in folder.glob("*.yaml"))]
        raise CircuitError(
            f"there is no circuit `{use}` under `circuits:`, beside this file, or bundled",
            at,
            suggestion(use, known) or "`gatesim examples` lists the bundled ones.",
        )


def _is_worth_rehearsing(looped: list[LoopedNode]) -> bool:
    """A rehearsal compares each of these nodes with every other, which must be the lesser work."""
    return sum(node.times for node in looped) > max(_LONG_LOOPS, len(looped) ** 2)


def _loop_error(loop: list[Definition]) -> CircuitError:
    names = [definition.template.name for definition in loop]
    steps = [
        (f"`{user.template.name}` uses `{user.uses[used].name}`", user.uses[used].at)
        for user, used in zip(loop, [*loop[1:], loop[0]], strict=True)
        if used in user.uses
    ]
    through = f", through {listing(names[1:])}" if loop[1:] else ""
    fix = "Remove the `use`, or rename the circuit if another of that name is meant."
    at = steps[0][1] if steps else loop[0].template.at
    return CircuitError.of(
        [Problem(f"`{names[0]}` uses itself{through}", at, fix, tuple(steps[1:8]))]
    )
