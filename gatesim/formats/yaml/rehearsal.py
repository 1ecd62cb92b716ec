"""Trying the first and last turns of long loops, so that a mistake in them is reported at once.

A rehearsal must never refuse a sound file. So it passes over each node that may read one of the
turns that were left out. A mistake in such a node is found when the whole circuit is built.
"""

import re
from collections.abc import Callable

from gatesim.formats.yaml.expansion import LoopedNode
from gatesim.formats.yaml.outline import Definition, WrittenNode
from gatesim.formats.yaml.tree import Item, place, texts_in
from gatesim.model.names import whole_words

_STEADY_KEY = re.compile(r"[A-Za-z_]+\$(?:[A-Za-z]+|\([\w +-]+\))")
"""Such as `c$i` or `c$(n-i)`, whose number only rises or only falls from turn to turn."""


class LeftOut:
    """The names that a rehearsal lacks, and that the whole circuit may have."""

    def __init__(self, definition: Definition) -> None:
        self._present = {node.name for node in definition.nodes}
        self._families = [_family(looped, definition) for looped in definition.looped]

    def add_bus(self, name: str) -> None:
        self._families.append((whole_words([_bare(name)]), bool))

    def may_be_read_by(self, node: WrittenNode) -> bool:
        body = node.body
        return any(map(self.may_be_in, body.values() if isinstance(body, dict) else [body]))

    def may_be_in(self, item: Item | None) -> bool:
        """A name may be part of a word, as in the product `a1b1`, or lie inside a range."""
        return any(
            ".." in text or (name not in self._present and may_be_made(name))
            for text in map(_bare, texts_in([item]))
            for pattern, may_be_made in self._families
            for name in pattern.findall(text)
        )


def _family(
    looped: LoopedNode, definition: Definition
) -> tuple[re.Pattern[str], Callable[[str], bool]]:
    """A pattern for the names that a node of a loop may get, and a closer test of such a name."""
    parts = looped.around(looped.key)
    pattern = re.compile(r"-?\d+".join(re.escape(_bare(part)) for part in parts))
    loops = len(looped.variables) - len(definition.turn.numbers if definition.turn else ())
    if loops > 1 or not _STEADY_KEY.fullmatch(looped.key.text):
        return pattern, bool

    # The first and last turns are present, so no other turn has a number beyond theirs.
    at = place(looped.key)
    made = sorted(_by_number(node.name) for node in definition.nodes if node.at.in_source() == at)
    return pattern, lambda name: not made or made[0] < _by_number(name) < made[-1]


def _by_number(name: str) -> tuple[int, str]:
    """Puts `c9` before `c10`."""
    return len(name), name


def _bare(text: str) -> str:
    return text.replace("`", "")
