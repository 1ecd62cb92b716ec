"""The subscripts of w and b in a symbolic figure."""

import re
from collections.abc import Iterable
from itertools import count

_LAST_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,4})\]?$")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(names: Iterable[str]) -> dict[str, int]:
    """A different number for each name: the one that it ends in, or else the next after those."""
    names = list(names)
    owners: dict[int, str] = {}
    for name in names:
        if match := _LAST_NUMBER.search(name):
            owners.setdefault(int(match[1]), name)
    own = {name: number for number, name in owners.items()}
    spare = count(max(owners, default=0) + 1)
    return {name: own[name] if name in own else next(spare) for name in names}


def subscript(*numbers: int) -> str:
    """₁₂ for 1 and 2. A comma parts the numbers if any has two digits."""
    separator = "," if max(numbers, default=0) > 9 else ""
    return separator.join(map(str, numbers)).translate(_LOWERED)
