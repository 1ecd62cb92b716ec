"""Unrolling `for` loops and filling in `$`, so that the reader sees only a plain document.

What is made keeps its place in the source, with the values that it was made for.
"""

import keyword
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gatesim.formats.yaml.hints import Mark
from gatesim.formats.yaml.parameters import NAME, Numbers, filled_in, value_of
from gatesim.formats.yaml.tree import LOOP, Item, Mapping, Scalar, Sequence, is_empty, place
from gatesim.formats.yaml.values import read_integer, read_pairs
from gatesim.model import limits
from gatesim.model.errors import CircuitError
from gatesim.model.names import range_size


class Turn(NamedTuple):
    """The values in force in a circuit that has `params`, or in one turn of a loop."""

    numbers: Numbers
    text: str = ""
    """The same, for an error: `n = 8, i = 3`."""

    def with_value(self, name: str, value: int) -> "Turn":
        numbers = {**self.numbers, name: value}
        return Turn(numbers, ", ".join([f"{key} = {number}" for key, number in numbers.items()]))


class Work(NamedTuple):
    """What unrolling an item would come to. `turns`, and `words` in loops, count at any depth."""

    entries: int = 0
    turns: int = 0
    words: int = 0

    def plus(self, other: "Work", times: int = 1) -> "Work":
        return Work(*(own + times * more for own, more in zip(self, other, strict=True)))


Entry = tuple[Scalar | None, Item, Turn | None]
"""A pair of a mapping or an item of a list, not yet filled in, and the values for it.

Where there are none, `$` is an ordinary character.
"""

# What an item is, as far as finding labels needs: a node may be called `label` too.
_NODES, _FIELDS, _LABEL, _OTHER = range(4)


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
        self.plan(item, turn)
        return self._filled(item, turn)

    def plan(self, item: Item, turn: Turn | None) -> int:
        """Refuse an item that would go past the limits, unmade. Gives its number of entries."""
        work = self._measure(item, turn or Turn({}))
        self._work = self._work.plus(work)
        _check(self._work, item)
        return work.entries

    def nodes(self, section: Item, turn: Turn | None) -> Iterator[tuple[Scalar, Item]]:
        """The pairs of `nodes`, one at a time, so that the caller can stop at a limit."""
        for key, value, values in _entries(section, turn):
            if key is None:
                listed = Sequence([self._filled(value, values, _NODES)], value.mark)
                yield from read_pairs(listed, "y: and(a, b)")
            else:
                yield self._pair(key, value, values, _NODES)

    def _measure(self, item: Item, turn: Turn, in_loop: bool = False) -> Work:
        """Only the heads of loops are evaluated, and most loops need just one turn looked at."""
        if not isinstance(item, Mapping | Sequence):
            return Work(entries=1, words=_words(item) if in_loop else 0)
        work = Work(words=in_loop)
        for key, value in _written_entries(item):
            if not (key and (loop := _loop(key, value, turn))):
                _, turns, words = self._measure(value, turn, in_loop)
                work = work.plus(Work(1, turns, words + bool(key and in_loop)))
                continue
            variable, values = loop
            turns = max(0, values.stop - values.start)
            work = _check(work.plus(Work(turns=turns)), key)
            alike = not any(re.search(rf"\b{variable}\b", head) for head in _loop_heads(value))
            for number in values[:1] if alike else values:
                self._turns_measured += 1
                _check(Work(turns=self._turns_measured), key)
                body = self._measure(value, turn.with_value(variable, number), in_loop=True)
                work = _check(work.plus(body, turns if alike else 1), key)
        return work

    def _filled(self, item: Item, turn: Turn | None, role: int = _OTHER) -> Item:
        if isinstance(item, Scalar):
            return self._scalar(item, turn, role == _LABEL)
        if not isinstance(item, Mapping | Sequence):
            return item
        mark, entries = _marked(item, turn), list(_entries(item, turn))
        if isinstance(item, Mapping) and all(key for key, _, _ in entries):
            return Mapping([self._pair(k, v, values, role) for k, v, values in entries if k], mark)
        items = [
            Mapping([self._pair(key, value, values, role)], _marked(key, values))
            if key
            else self._filled(value, values, role)
            for key, value, values in entries
        ]
        return Sequence(items, mark)

    def _pair(self, key: Scalar, value: Item, turn: Turn | None, role: int) -> tuple[Scalar, Item]:
        is_label = role == _FIELDS and key.text.lower() == "label"
        inner = _FIELDS if role == _NODES else _LABEL if is_label else _OTHER
        return self._scalar(key, turn), self._filled(value, turn, inner)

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


def _entries(item: Item, turn: Turn | None) -> Iterator[Entry]:
    """The entries of an item, with each loop replaced by those of its body, turn after turn."""
    for key, value in _written_entries(item):
        if key and (loop := _loop(key, value, turn)):
            variable, values = loop
            for number in values:
                yield from _entries(value, (turn or Turn({})).with_value(variable, number))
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


def _loop(key: Scalar, body: Item, turn: Turn | None) -> tuple[str, range] | None:
    """The variable and its values, if the key starts a loop."""
    if not (head := LOOP.match(key.text)):
        return None
    at, numbers = place(Scalar("", _marked(key, turn))), turn.numbers if turn else {}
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


def _words(item: Item) -> int:
    """A long formula or a range is as much work as a long list."""
    words = re.findall(r"[\w$.]+", item.text) if isinstance(item, Scalar) else []
    return max(1, sum(map(range_size, words)))


def _loop_heads(item: Item) -> Iterator[str]:
    for key, value in _written_entries(item) if isinstance(item, Mapping | Sequence) else ():
        if key and LOOP.match(key.text):
            yield key.text
        yield from _loop_heads(value)


def _check(work: Work, item: Item) -> Work:
    if work.turns > limits.TURNS:
        raise _past_limit(f"{limits.TURNS:,} turns of loops", item)
    if work.words > limits.EDGES:
        raise _past_limit(f"{limits.EDGES:,} words and numbers", item)
    return work


def _past_limit(what: str, item: Item) -> CircuitError:
    message = f"this would come to more than {what}, which is the limit"
    return CircuitError(message, place(item), "Use smaller parameters or shorter loops.")


def _marked(item: Item, turn: Turn | None) -> Any:
    mark = item.mark
    return Mark(mark.name, mark.line, mark.column, turn.text) if turn else mark
