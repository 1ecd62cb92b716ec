"""Signal names: ranges such as `a3..a0`, and new names that clash with none."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import count

from gatesim.model import limits
from gatesim.model.errors import CircuitError

_NUMBERED = re.compile(
    r"(?P<prefix>.*\D|)(?P<number>\d{1,18})(?P<suffix>\D*)", re.ASCII | re.DOTALL
)


def is_range(text: str) -> bool:
    return _range_ends(text) is not None


def range_size(text: str) -> int:
    """How many names `expand_range` would give."""
    if not (ends := _range_ends(text)):
        return 1
    first, last = ends
    return abs(int(first["number"]) - int(last["number"])) + 1


def expand_range(text: str) -> list[str]:
    """The names that `a3..a0` or `x[0]..x[7]` stands for. Any other text is one name."""
    ends = _range_ends(text)
    if not ends:
        return [text]
    (prefix, first, suffix), (other_prefix, last, other_suffix) = (end.groups() for end in ends)
    if (prefix, suffix) != (other_prefix, other_suffix):
        raise CircuitError(
            f"the ends of the range `{text}` differ in more than their numbers",
            fix=f"Write `{prefix}{first}{suffix}..{prefix}{last}{suffix}`.",
        )
    limits.check_size(range_size(text))
    limits.check_names(range_size(text), len(prefix + suffix))
    width = max(len(end) if end.startswith("0") else 0 for end in (first, last))
    step = 1 if int(first) <= int(last) else -1
    return [f"{prefix}{n:0{width}}{suffix}" for n in range(int(first), int(last) + step, step)]


def runs_of(names: Sequence[str]) -> Iterator[Sequence[str]]:
    """The names cut into pieces, each one name or just what its first and last make as a range."""
    keys = [_stem_and_number(name) for name in names]
    start = 0
    while start < len(names):
        end = start + 1
        if (first := keys[start]) and end < len(names) and (second := keys[end]):
            (stem, number), step = first, 1 if second > first else -1
            while end < len(names) and keys[end] == (stem, number + step * (end - start)):
                end += 1
        run = names[start:end]
        # Uneven leading zeros, spaces or dots in the names can make the range mean something else.
        text, ends = f"{run[0]}..{run[-1]}", [run[0].strip(), run[-1]]
        if len(run) > 1 and text.split("..") == ends and expand_range(text) == list(run):
            yield run
        else:
            yield from ([name] for name in run)
        start = end


def _stem_and_number(name: str) -> tuple[tuple[str, str], int] | None:
    found = _NUMBERED.fullmatch(name)
    return ((found["prefix"], found["suffix"]), int(found["number"])) if found else None


def _range_ends(text: str) -> tuple[re.Match[str], re.Match[str]] | None:
    if text.count("..") != 1:
        return None
    first, last = (_NUMBERED.fullmatch(end.strip()) for end in text.split(".."))
    return (first, last) if first and last else None


def whole_words(names: Iterable[str]) -> re.Pattern[str]:
    """A pattern that finds any of the names, where it is not part of a longer word."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")


def unused_names(stem: str, taken: Container[str], first: int = 1) -> Iterator[str]:
    """Each of `stem1`, `stem2`, ... that is not taken when its turn comes."""
    return (name for number in count(first) if (name := f"{stem}{number}") not in taken)


def unused_name(wanted: str, taken: Container[str]) -> str:
    """`wanted`, or the first of `wanted_2`, `wanted_3`, ... that is free."""
    return next(unused_names(f"{wanted}_", taken, 2)) if wanted in taken else wanted
