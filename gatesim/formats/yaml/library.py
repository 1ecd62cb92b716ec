"""Finding every circuit that a file defines or uses, each once."""

import os
from pathlib import Path

from gatesim.formats.bundled import bundled_names, bundled_path
from gatesim.formats.files import read_file
from gatesim.formats.registry import READERS, load
from gatesim.formats.yaml.outline import Definition
from gatesim.formats.yaml.tree import Item, parse, place
from gatesim.formats.yaml.values import read_pairs, read_text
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
from gatesim.model.ordering import dependency_order

_YAML_SUFFIXES = (".yaml", ".yml", ".json")


def find_definitions(data: bytes, path: str) -> list[Definition]:
    """Each definition after those that it uses or holds, so the file's own comes last."""
    library = _Library()
    library.open(path, data)
    while library.unread:
        library.read(*library.unread.pop())
    return _in_order(library.found)


class _Library:
    def __init__(self) -> None:
        self.found: list[Definition] = []
        self.unread: list[tuple[Definition, Item]] = []
        self._files: dict[str, Definition] = {}
        self._entries: dict[int, Definition] = {}  # By identity, since aliases share an item.

    def open(self, path: str, data: bytes | None = None) -> Definition:
        real_path = os.path.realpath(path)
        if real_path in self._files:
            return self._files[real_path]
        name = "circuit" if path.startswith("<") else Path(path).stem
        definition = Definition(name, Place(Source(path)), Path(path).parent)
        self._files[real_path] = definition
        self.found.append(definition)
        try:
            if data is None and Path(path).suffix.lower() not in _YAML_SUFFIXES:
                definition.circuit = load(Path(path))
            else:
                data = read_file(path, circuit=True) if data is None else data
                root, definition.problems = parse(data, path)
                self.unread.append((definition, root))
        except CircuitError as error:
            definition.problems += error.problems
        return definition

    def read(self, definition: Definition, root: Item) -> None:
        try:
            definition.outline(root)
            for key, body in read_pairs(definition.sections.get("circuits"), "name: {inputs: ...}"):
                if key.text in definition.inner:
                    raise CircuitError(f"circuit `{key.text}` is defined twice", place(key))
                if id(body) not in self._entries:
                    inner = Definition(key.text, place(key), definition.folder, definition)
                    self._entries[id(body)] = inner
                    self.found.append(inner)
                    self.unread.append((inner, body))
                definition.inner[key.text] = self._entries[id(body)]
        except CircuitError as error:
            definition.problems += error.problems
            definition.sections, definition.nodes = {}, []
        self._find_uses(definition)

    def _find_uses(self, definition: Definition) -> None:
        missing = set()
        for body in (node.body for node in definition.nodes):
            if isinstance(body, dict) and "use" in body:
                use, at = "", place(body["use"])
                try:
                    use = read_text(body["use"], "the name of a circuit")
                    if use not in definition.uses and use not in missing:
                        definition.uses[use] = self._find(use, at, definition), at
                except CircuitError as error:
                    missing.add(use)
                    definition.problems += error.problems
                    if len(missing) > MAX_PROBLEMS:
                        return

    def _find(self, use: str, at: Place, user: Definition) -> Definition:
        for scope in user.scopes():
            if use in scope.inner:
                return scope.inner[use]
        for suffix in ("",) if Path(use).suffix.lower() in READERS else _YAML_SUFFIXES:
            if os.path.isfile(path := user.folder / f"{use}{suffix}"):
                return self.open(str(path))
        if use in bundled_names():
            return self.open(str(bundled_path(use)))
        known = [key for scope in user.scopes() for key in scope.inner]
        known += [*bundled_names(), *sorted(path.stem for path in user.folder.glob("*.yaml"))]
        raise CircuitError(
            f"there is no circuit `{use}` under `circuits:`, beside this file, or bundled",
            at,
            suggestion(use, known) or "`gatesim examples` lists the bundled ones.",
        )


def _in_order(found: list[Definition]) -> list[Definition]:
    def refuse(loop: list[Definition]) -> None:
        steps = [
            (f"`{user.name}` uses `{use}`", at)
            for user, following in zip(loop, [*loop[1:], loop[0]], strict=True)
            for use, (used, at) in user.uses.items()
            if used is following
        ]
        through = f", through {listing(user.name for user in loop[1:])}" if loop[1:] else ""
        message = f"`{loop[0].name}` uses itself{through}"
        fix = "Remove the `use`, or rename the circuit if another of that name is meant."
        at = steps[0][1] if steps else loop[0].at
        raise CircuitError.of([Problem(message, at, fix, tuple(steps[1:8]))])

    needs = {
        user: [*(used for used, _ in user.uses.values()), *user.inner.values()] for user in found
    }
    order = dependency_order(needs, refuse)
    depths: dict[Definition, int] = {}
    for user in order:
        depths[user] = 0
        for used, at in user.uses.values():
            depths[user] = max(depths[user], depths[used] + 1)
            if depths[user] > limits.NESTING:
                message = f"sub-circuits may nest at most {limits.NESTING} levels deep"
                raise CircuitError(message, at, "Use the inner circuits directly.")
    return order
