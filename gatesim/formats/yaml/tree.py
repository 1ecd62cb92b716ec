"""YAML as a tree of text with positions. Anchors and `<<` are resolved; no value is converted."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from sys import intern
from typing import Any

import yaml
from yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)

from gatesim.formats.text import decode
from gatesim.formats.yaml.hints import (
    depth_problem,
    place_of,
    split_value,
    syntax_problem,
    tag_problem,
)
from gatesim.model import limits
from gatesim.model.errors import MAX_PROBLEMS, CircuitError, Place, Problem, Source, suggestion

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
"""PyYAML may be built without libyaml. Its own parser gives the same events, more slowly."""

LOOP = re.compile(r"for +(?P<variable>\S+) +in +(?P<first>[^.]+)\.\.(?! *for )(?P<last>.+)", re.I)
"""A key that starts a loop. No name looks like one, since a name with `..` is in backticks."""

_STARTS_AS_JSON = re.compile(r'\s*\{\s*"')
_TWO_HALVES = re.compile(r"\\\\|(\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})")


@dataclass(slots=True, eq=False)
class Scalar:
    text: str
    mark: Any


@dataclass(slots=True, eq=False)
class Sequence:
    items: list[Item]
    mark: Any


@dataclass(slots=True, eq=False)
class Mapping:
    pairs: list[tuple[Scalar, Item]]
    mark: Any


@dataclass(slots=True, eq=False)
class Broken:
    """A value whose mistake is already known, so that the rest of the file can still be read."""

    problem: Problem
    mark: Any


Item = Scalar | Sequence | Mapping | Broken


def place(item: Item) -> Place:
    return place_of(item.mark)


def is_empty(item: Item) -> bool:
    return isinstance(item, Scalar) and not item.text


def is_null(item: Item) -> bool:
    """Whether it is `null` with no quotes, which is how programs write that there is no value."""
    if not isinstance(item, Scalar) or item.text != "null":
        return False
    at = place(item)
    return at.line_text.startswith("null", at.column - 1)


def texts_in(items: Iterable[Item | None]) -> Iterator[str]:
    """Every key and every value inside the items."""
    for item in items:
        if isinstance(item, Scalar):
            yield item.text
        elif isinstance(item, Sequence):
            yield from texts_in(item.items)
        elif isinstance(item, Mapping):
            yield from texts_in(part for pair in item.pairs for part in pair)


def may_have_loops(text: str) -> bool:
    return re.search(r"(?i:for) \s*+\S++\s++(?i:in)\s", text) is not None


def repeated(key: Scalar, first: Scalar) -> Problem:
    see = (("first given here", place(first)),)
    return Problem(f"`{key.text}` is given twice", place(key), "Rename or remove one.", see)


def parse(data: bytes, path: str) -> tuple[Item, list[Problem]]:
    """The file's one document, and the mistakes that did not stop the parser."""
    source = Source(path, _with_whole_escapes(decode(data, path)))
    stream = io.BytesIO(source.text.encode())
    stream.name = source  # Every mark carries its stream's name, and so can quote its line.
    composer = _Composer()
    try:
        documents = composer.compose(iter(Loader(stream).get_event, None))
    except yaml.YAMLError as error:
        problem = syntax_problem(error, source)
        line = problem.at.line if problem.at else 0
        earlier = [other for other in composer.problems if other.at and other.at.line < line]
        raise CircuitError.of([*earlier, problem]) from None
    documents = [item for item in documents if not is_empty(item)]
    if not documents:
        fix = "`gatesim examples xor` prints a circuit to start from."
        raise CircuitError("the file is empty", Place(source), fix)
    if len(documents) > 1:
        fix = "Remove the `---` above, or put the other circuit under `circuits:`."
        raise CircuitError("a file holds one YAML document", place(documents[1]), fix)
    return documents[0], composer.problems


def _with_whole_escapes(text: str) -> str:
    """JSON escapes a character past U+FFFF as two halves, which libyaml refuses."""
    if not _STARTS_AS_JSON.match(text):
        return text
    return _TWO_HALVES.sub(lambda m: json.loads(f'"{m[1]}"') if m[1] else m[0], text)


def _identity(key: Scalar) -> str | Scalar:
    """What no two keys of a mapping may share. Two loops may well have the same head."""
    return key if LOOP.match(key.text) else key.text


class _Composer:
    """Turns parser events into items, with a stack in place of recursion."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._anchors: dict[str, tuple[Item, int]] = {}  # With the count of values inside.
        self._aliased = 0

    def compose(self, events: Iterator[Any]) -> list[Item]:
        items: list[Item] = []
        around: list[tuple[Any, list[Item], int]] = []
        for count, event in enumerate(events):
            kind = type(event)
            if kind is ScalarEvent:
                item: Item = Scalar(intern(event.value), event.start_mark)
                items.append(self._marked(item, event, 1) if event.anchor or event.tag else item)
            elif kind is MappingStartEvent or kind is SequenceStartEvent:
                around.append((event, items, count + self._aliased))
                items = []
                if len(around) > limits.NESTING:
                    raise CircuitError.of([depth_problem(place_of(event.start_mark))])
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                start, outer, before = around.pop()
                if kind is MappingEndEvent:
                    item = Mapping(self._pairs(items, start.flow_style), start.start_mark)
                else:
                    item = Sequence(items, start.start_mark)
                if start.anchor or start.tag:
                    item = self._marked(item, start, count + self._aliased - before)
                items = outer
                items.append(item)
            elif kind is AliasEvent:
                items.append(self._alias(event))
        return items

    def _marked(self, item: Item, event: Any, size: int) -> Item:
        if event.tag:
            item = self._broken(tag_problem(place(item)), item.mark)
        if event.anchor:
            self._anchors[event.anchor] = item, size
        return item

    def _alias(self, event: Any) -> Item:
        at = place_of(event.start_mark)
        if event.anchor not in self._anchors:
            fix = suggestion(event.anchor, self._anchors) or "If it is a name, put it in quotes."
            problem = Problem(f"no value before this has the anchor `&{event.anchor}`", at, fix)
            return self._broken(problem, event.start_mark)
        item, size = self._anchors[event.anchor]
        self._aliased += size
        if self._aliased > limits.EDGES:
            message = f"aliases would repeat more than {limits.EDGES:,} values, which is the limit"
            raise CircuitError(message, at, "Split the file into smaller circuits.")
        return item

    def _pairs(self, items: list[Any], in_braces: bool) -> list[tuple[Scalar, Item]]:
        pairs = []
        seen = {"<<"}
        rest = iter(items)
        for key in rest:
            value = next(rest)
            empty = type(value) is Scalar and not value.text
            if empty or type(key) is not Scalar or key.text in seen:
                return self._unusual_pairs(items, in_braces)
            seen.add(key.text)
            pairs.append((key, value))
        return pairs

    def _unusual_pairs(self, items: list[Item], in_braces: bool) -> list[tuple[Scalar, Item]]:
        """The pairs of a mapping with a merge, an empty value, or a mistake."""
        written = self._written_pairs(items, in_braces)
        own: dict[str | Scalar, tuple[Scalar, Item]] = {}
        for key, value in written:
            if _identity(key) in own:
                self._report(repeated(key, own[key.text][0]))
            own.setdefault(_identity(key), (key, value))
        pairs: dict[str | Scalar, tuple[Scalar, Item]] = {}
        for text, pair in own.items():
            for key, value in self._merged(pair[1]) if text == "<<" else [pair]:
                pairs.setdefault(_identity(key), own.get(key.text, (key, value)))
        return list(pairs.values())

    def _written_pairs(self, items: list[Item], in_braces: bool) -> list[tuple[Scalar, Item]]:
        """The pairs as their author meant them: a value that YAML split is one broken value."""
        pairs: list[tuple[Scalar, Item]] = []
        for key, value in zip(items[::2], items[1::2], strict=True):
            if isinstance(key, Broken):
                continue
            if not isinstance(key, Scalar):
                fix = "Put it in quotes, or write a range such as `a3..a0`."
                self._report(Problem("a key must be text", place(key), fix))
            elif not in_braces or not is_empty(value):
                pairs.append((key, value))
            elif ":" in key.text:
                name, _, rest = key.text.partition(":")
                fix = f"Write `{name}: {rest}`."
                problem = Problem("a colon needs a space after it", place(key), fix)
                pairs.append((Scalar(name, key.mark), self._broken(problem, key.mark)))
            elif not pairs or not self._rejoin(pairs, key):
                pairs.append((key, value))
        return pairs

    def _rejoin(self, pairs: list[tuple[Scalar, Item]], piece: Scalar) -> bool:
        """Whether a key with no value is really a piece of the value before it."""
        key, value = pairs[-1]
        if isinstance(value, Scalar) and (
            problem := split_value(value.text, piece.text, place(value))
        ):
            pairs[-1] = key, self._broken(problem, value.mark)
        return isinstance(pairs[-1][1], Broken)

    def _merged(self, value: Item) -> Iterator[tuple[Scalar, Item]]:
        for item in value.items if isinstance(value, Sequence) else [value]:
            if isinstance(item, Mapping):
                yield from item.pairs
            elif not isinstance(item, Broken):
                fix = "Write `<<: *anchor`, where `&anchor` stands before a mapping."
                self._report(Problem("`<<` merges mappings only", place(item), fix))

    def _broken(self, problem: Problem, mark: Any) -> Broken:
        self._report(problem)
        return Broken(problem, mark)

    def _report(self, problem: Problem) -> None:
        self.problems.append(problem)
        if len(self.problems) > MAX_PROBLEMS:
            raise CircuitError.of(self.problems)
