"""Trying the first and last turns of long loops, so that a mistake in them is reported at once.

A rehearsal must never refuse a sound file. So it passes over each node that may read one of the
turns that were left out. A mistake in such a node is found when the whole circuit is built.
"""

import re

from gatesim.formats.yaml.outline import Definition, WrittenNode
from gatesim.formats.yaml.tree import Item, texts_in
from gatesim.model.names import whole_words


class LeftOut:
    """The names that a rehearsal lacks, and that the whole circuit may have."""

    def __init__(self, definition: Definition) -> None:
        self._present = {node.name for node in definition.nodes}
        self._patterns = [
            re.compile(r"-?\d+".join(re.escape(_bare(part)) for part in looped.around(looped.key)))
            for looped in definition.looped
        ]

    def add_bus(self, name: str) -> None:
        self._patterns.append(whole_words([_bare(name)]))

    def may_be_read_by(self, node: WrittenNode) -> bool:
        body = node.body
        return any(map(self.may_be_in, body.values() if isinstance(body, dict) else [body]))

    def may_be_in(self, item: Item | None) -> bool:
        """A name may be part of a word, as in the product `a1b1`, or lie inside a range."""
        return any(
            found not in self._present or ".." in text
            for text in map(_bare, texts_in([item]))
            for pattern in self._patterns
            for found in pattern.findall(text)
        )


def _bare(text: str) -> str:
    return text.replace("`", "")
