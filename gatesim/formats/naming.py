"""Names for what a file leaves unnamed, or names twice."""

import warnings
from collections.abc import Iterable, Iterator

from gatesim.model.errors import Note
from gatesim.model.names import unused_names


class Names:
    """Hands out names that differ from the taken ones and from each other, in constant time."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)
        self._unused: dict[str, Iterator[str]] = {}
        self._ports: set[str] = set()
        self._repeats: list[tuple[str, str]] = []

    def fresh(self, wanted: str) -> str:
        """`wanted`, or else the first free one of `wanted_2`, `wanted_3`, ..."""
        if wanted in self.taken:
            return self._next(f"{wanted}_", 2)
        self.taken.add(wanted)
        return wanted

    def part_of(self, whole: str) -> str:
        """The first free one of `whole.1`, `whole.2`, ..., as a formula names its inner gates."""
        return self._next(f"{whole}.", 1)

    def port(self, given: str, default: str) -> str:
        """A port's name: the one that the file gives, unless that is empty or an earlier port's."""
        name = self.again(given) if given in self._ports else given or self.fresh(default)
        self._ports.add(name)
        return name

    def again(self, port: str) -> str:
        """A name for a second port that the file calls `port`."""
        self._repeats.append((port, name := self.fresh(port)))
        return name

    def note_repeats(self, circuit: str) -> None:
        note_renamed(self._repeats, f"{circuit} gives two ports one name")

    def _next(self, stem: str, first: int) -> str:
        if stem not in self._unused:
            self._unused[stem] = unused_names(stem, self.taken, first)
        name = next(self._unused[stem])
        self.taken.add(name)
        return name


def numbered(prefix: str, count: int) -> list[str]:
    """ABC's names for unnamed ports: `pi0` to `pi9`, or `pi00` to `pi10`."""
    width = len(str(count - 1))
    return [f"{prefix}{index:0{width}}" for index in range(count)]


def free_prefix(prefix: str, taken: Iterable[str]) -> str:
    """`prefix`, with as few underscores after it as let any number follow without a clash."""
    stems = {name.rstrip("0123456789") for name in taken if name[-1:].isdigit()}
    while prefix in stems:
        prefix += "_"
    return prefix


def note_renamed(ports: Iterable[tuple[str, str]], reason: str) -> None:
    """Tell the user of the ports, given with their new names, whose names have changed."""
    changes = [f"`{old}` is now `{new}`" for old, new in dict.fromkeys(ports) if old != new]
    if changes:
        more = f", and {len(changes) - 3} more" if len(changes) > 3 else ""
        warnings.warn(Note(f"{reason}: {', '.join(changes[:3])}{more}"), stacklevel=2)
