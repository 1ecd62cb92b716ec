"""Unrolling `for` loops and filling in `$`, so that the reader sees only a plain document.

What is made keeps its place in the source, with the values that it was made for.
"""

import keyword
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from gatesim.formats.yaml.hints import LOOP_ATTEMPT, Mark, loop_problem, place_of
from gatesim.formats.yaml.parameters import NAME, Numbers, filled_in, text_around_numbers, value_of
from gatesim.formats.yaml.tree import (
    LOOP,
    Item,
    Mapping,
    Scalar,
    Sequence,
    is_empty,
    place,
    texts_in,
)
from gatesim.formats.yaml.values import read_integer, read_pairs
from gatesim.model import limits
from gatesim.model.building.namespace import defined_twice
from gatesim.model.errors import CircuitError
from gatesim.model.names import range_size


class Turn(NamedTuple):
    """The values in force in a circuit that has `params`, or in one turn of a loop."""

    numbers: Numbers
    text: str = ""
    """The same, for an error: `n = 8, i = 3`."""

    def with_value(self, name: str, value: int) -> "Turn":
        numbers = {**self.numbers, name: value}
        if self.numbers and name not in self.numbers:
            return Turn(numbers, f"{self.text}, {name} = {value}")
        return Turn(numbers, ", ".join([f"{key} = {number}" for key, number in numbers.items()]))


class Work(NamedTuple):
    """What unrolling an item would come to. All but `entries` count at any depth, in loops."""

    entries: int = 0
    turns: int = 0
    words: int = 0
    idle_turns: int = 0
    """Those that make nothing, since all that they hold is loops without turns."""

    def plus(self, other: "Work", times: int = 1) -> "Work":
        return Work(
            self.entries + times * other.entries,
            self.turns + times * other.turns,
            self.words + times * other.words,
            self.idle_turns + times * other.idle_turns,
        )


@dataclass
class LoopedNode:
    """A node that stands in a loop, as it is written."""

    key: Scalar
    body: Item
    variables: Collection[str]
    times: int = 0
    """How often the loops around it make it."""

    def around(self, item: Scalar) -> list[str]:
        """The parts of its key or its formula that are the same in every turn."""
        try:
            return text_around_numbers(item.text, self.variables)
        except CircuitError:  # It is reported, with its place, when the first turn is made.
            return [""]


Entry = tuple[Scalar | None, Item, Turn | None]
"""A pair of a mapping or an item of a list, not yet filled in, and the values for it.

Where there are none, `$` is an ordinary character.
"""


class _Role(Enum):
    """What an item is, as far as it matters here. A node may be called `label` too."""

    NODES = auto()
    SECTION = auto()
    FIELDS = auto()
    LABEL = auto()
    OTHER = auto()


_SECTIONS = (_Role.NODES, _Role.SECTION)
_FIRST_TURNS = 8  # Few, since nested loops multiply them.


class Expansion:
    """Expands the items of one load, and holds all of them together to the limits."""

    def __init__(self) -> None:
        self._work = Work()
        self._characters = self._turns_measured = 0

    def parameters(self, section: Item | None, outer: Turn | None, given: Numbers) -> Turn | None:
        """A circuit's values: those around it, then its own. A default may use earlier ones."""
        if section is None:
            return outer
        turn, own = outer or Turn({}), set()
        for key, default in read_pairs(section, "n: 8"):
            name = _variable(key, key.text)
            if name in own:
                raise CircuitError(f"parameter `{name}` is given twice", place(key))
            own.add(name)
            value = given[name] if name in given else read_integer(self._filled(default, turn))
            turn = turn.with_value(name, value)
        return turn

    def section(self, item: Item, turn: Turn | None) -> Item:
        self._plan(item, turn, None)
        return self._filled(item, turn, _Role.SECTION)

    def plan_nodes(self, section: Item, turn: Turn | None) -> list[LoopedNode]:
        """The nodes that stand in loops, each with how often it is going to be made."""
        looped: dict[Scalar, LoopedNode] = {}
        self._plan(section, turn, looped)
        return list(looped.values())

    def _plan(self, item: Item, turn: Turn | None, looped: dict[Scalar, LoopedNode] | None) -> None:
        """Refuse an item that would go past the limits, before any of it is made."""
        work = self._measure(item, turn or Turn({}), 0, looped)
        self._work = _check(self._work.plus(work), item)

    def nodes(
        self, section: Item, turn: Turn | None, ends_only: bool
    ) -> Iterator[tuple[Scalar, Item]]:
        """The pairs of `nodes`, one at a time, so that the caller can stop at a limit.

        With `ends_only`, each loop has just its first few turns and its last.
        """
        for key, value in self._filled_entries(section, turn, _Role.NODES, ends_only):
            if key is None:
                yield from read_pairs(Sequence([value], value.mark), "y: and(a, b)")
            else:
                yield key, value

    def _measure(
        self, item: Item, turn: Turn, times: int, looped: dict[Scalar, LoopedNode] | None
    ) -> Work:
        """The work of making an item once. Loops make it so many `times`, which is 0 outside any.

        Only the heads of loops are evaluated, and most loops need just one turn looked at.
        """
        in_loop = times > 0
        if not isinstance(item, Mapping | Sequence):
            words = _words(item.text) if in_loop and isinstance(item, Scalar) else 0
            return Work(entries=1, words=words)
        work = Work(words=in_loop)
        for key, value in _written_entries(item):
            if not (key and (loop := _loop(key, value, turn))):
                _, turns, words, idle_turns = self._measure(value, turn, times, None)
                work = work.plus(Work(1, turns, words + bool(key and in_loop), idle_turns))
                if looped is not None and in_loop:
                    for name, body in [(key, value)] if key else _pairs_of(value):
                        looped.setdefault(name, LoopedNode(name, body, turn.numbers)).times += times
                continue
            variable, values = loop
            turns = max(0, values.stop - values.start)
            work = _check(work.plus(Work(turns=turns)), key)
            heads = filter(LOOP.match, texts_in([value]))
            alike = not any(re.search(rf"\b{variable}\b", head) for head in heads)
            stands_for = turns if alike else 1
            for number in values[:1] if alike else values:
                self._turns_measured += 1
                _check(Work(turns=self._turns_measured), key)
                inner = turn.with_value(variable, number)
                each = self._measure(value, inner, max(times, 1) * stands_for, looped)
                if not each.entries:
                    each = each.plus(Work(idle_turns=1))
                work = _check(work.plus(each, stands_for), key)
        return work

    def _filled(self, item: Item, turn: Turn | None, role: _Role = _Role.OTHER) -> Item:
        if isinstance(item, Scalar):
            return self._scalar(item, turn, role is _Role.LABEL)
        if not isinstance(item, Mapping | Sequence):
            return item
        mark, entries = _marked(item, turn), list(self._filled_entries(item, turn, role))
        if isinstance(item, Mapping) and _makes_pairs(item):
            return Mapping([(key, value) for key, value in entries if key], mark)
        items = [Mapping([(key, value)], key.mark) if key else value for key, value in entries]
        return Sequence(items, mark)

    def _filled_entries(
        self, item: Item, turn: Turn | None, role: _Role, ends_only: bool = False
    ) -> Iterator[tuple[Scalar | None, Item]]:
        """A name that a loop repeats in a section is refused here, before the other turns run."""
        made_in_loops: dict[str, Scalar] = {}
        for key, value, values in _entries(item, turn, ends_only):
            value = self._filled(value, values, _role_under(key, role) if key else role)
            key = key and self._scalar(key, values)
            name = key or value
            if values is not turn and role in _SECTIONS and isinstance(name, Scalar):
                first = made_in_loops.setdefault(name.text, name)
                if first is not name:
                    twice = defined_twice(f"`{name.text}`", place(name), place(first))
                    raise CircuitError.of([twice])
            yield key, value

    def _scalar(self, item: Scalar, turn: Turn | None, is_label: bool = False) -> Scalar:
        if turn is None:
            return item
        made = Scalar(item.text, _marked(item, turn))
        if "$" in item.text:
            try:
                made.text = filled_in(item.text, turn.numbers, is_label)
            except CircuitError as error:
                raise error.placed(place(made)) from None
        self._characters += len(made.text)
        if self._characters > limits.FILE_BYTES:
            raise _past_limit(f"{limits.FILE_BYTES >> 20} MB of text", made)
        return made


def _role_under(key: Scalar, role: _Role) -> _Role:
    if role is _Role.FIELDS and key.text.lower() == "label":
        return _Role.LABEL
    return _Role.FIELDS if role is _Role.NODES else _Role.OTHER


def _makes_pairs(item: Item) -> bool:
    """Whether its entries all have keys. It goes by what is written, as a loop may have no turn."""
    return all(
        key and (not LOOP.match(key.text) or _makes_pairs(value))
        for key, value in _written_entries(item)
    )


def _entries(item: Item, turn: Turn | None, ends_only: bool) -> Iterator[Entry]:
    """The entries of an item, with each loop replaced by those of its body, turn after turn."""
    for key, value in _written_entries(item):
        if key and (loop := _loop(key, value, turn)):
            variable, values = loop
            for number in (
                [*values[:_FIRST_TURNS], *values[_FIRST_TURNS:][-1:]] if ends_only else values
            ):
                inner = (turn or Turn({})).with_value(variable, number)
                yield from _entries(value, inner, ends_only)
        else:
            yield key, value, turn


def _written_entries(item: Item) -> Iterator[tuple[Scalar | None, Item]]:
    if isinstance(item, Mapping):
        yield from item.pairs
        return
    for part in item.items if isinstance(item, Sequence) else [item]:
        if isinstance(part, Mapping) and any(LOOP.match(key.text) for key, _ in part.pairs):
            yield from part.pairs
        else:
            yield None, part


def _pairs_of(item: Item) -> list[tuple[Scalar, Item]]:
    return item.pairs if isinstance(item, Mapping) else []


def _loop(key: Scalar, body: Item, turn: Turn | None) -> tuple[str, range] | None:
    """The variable and its values, if the key starts a loop."""
    head, numbers = LOOP.match(key.text), turn.numbers if turn else {}
    if not head and not (numbers and LOOP_ATTEMPT.match(key.text)):
        return None
    at = place_of(_marked(key, turn))
    if not head:
        raise CircuitError.of([loop_problem(at)])
    if is_empty(body):
        raise CircuitError("this loop is empty", at, "Indent its lines further than the `for`.")
    if head["variable"] in numbers:
        message = f"`{head['variable']}` is already a parameter or a loop's variable"
        raise CircuitError(message, at, "Choose another name.")
    try:
        first, last = (value_of(head[end], numbers) for end in ("first", "last"))
    except CircuitError as error:
        raise error.placed(at) from None
    return _variable(key, head["variable"]), range(first, last + 1)


def _variable(key: Scalar, name: str) -> str:
    if not NAME.fullmatch(name) or keyword.iskeyword(name):
        fix = "Use a name such as `n`, `i` or `word_size`."
        raise CircuitError(f"`{name[:40]}` cannot name a whole number", place(key), fix)
    return name


@lru_cache(maxsize=1024)
def _words(text: str) -> int:
    """A long formula or a range is as much work as a long list."""
    return max(1, sum(map(range_size, re.findall(r"[\w$.]+", text))))


def _check(work: Work, item: Item) -> Work:
    if work.turns > limits.TURNS:
        raise _past_limit(f"{limits.TURNS:,} turns of loops", item)
    if work.idle_turns > limits.IDLE_TURNS:
        raise _past_limit(f"{limits.IDLE_TURNS:,} turns that make nothing", item)
    if work.words > limits.EDGES:
        raise _past_limit(f"{limits.EDGES:,} words and numbers", item)
    return work


def _past_limit(what: str, item: Item) -> CircuitError:
    message = f"this would come to more than {what}, which is the limit"
    return CircuitError(message, place(item), "Use smaller parameters or shorter loops.")


def _marked(item: Item, turn: Turn | None) -> Any:
    mark = item.mark
    return Mark(mark.name, mark.line, mark.column, turn.text) if turn else mark
