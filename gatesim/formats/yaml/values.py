"""Reading one YAML item as text, a keyword, a number, names or fields."""

import re
from collections import abc
from itertools import takewhile

from gatesim.formats.yaml.hints import dollar_fix
from gatesim.formats.yaml.tree import (
    LOOP,
    Broken,
    Item,
    Mapping,
    Scalar,
    Sequence,
    is_empty,
    place,
    repeated,
)
from gatesim.model.errors import MAX_PROBLEMS, CircuitError, Place, Problem, nearest, suggestion
from gatesim.model.names import expand_range
from gatesim.model.numbers import Number, parse_number

Fields = dict[str, Item]
Groups = abc.Mapping[str, abc.Sequence[str]]
"""The names that stand for many in a list: layers, buses, and the buses of sub-circuits."""

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def unexpected(item: Item, wanted: str, fix: str | None = None) -> CircuitError:
    if isinstance(item, Broken):
        return CircuitError.of([item.problem])
    found = "a list" if isinstance(item, Sequence) else "a mapping"
    if isinstance(item, Scalar):
        found = f"`{item.text[:40]}`" if item.text else "nothing"
        if re.match(r"\w+(:\S| *=)", item.text):
            fix = "Write `key: value`, with a colon and a space."
    return CircuitError(f"expected {wanted}, but found {found}", place(item), fix)


def read_text(item: Item, wanted: str = "text") -> str:
    if not isinstance(item, Scalar):
        raise unexpected(item, wanted, "Text that starts with a bracket goes in quotes.")
    return item.text


def read_formula(item: Item) -> tuple[str, Place]:
    """A formula and its first character; only its line, if columns would not match the text."""
    text, at = read_text(item, "a formula"), place(item)
    line = at.line_text
    for quotes in (0, 1):
        if line.startswith(text, at.column - 1 + quotes):
            return text, at.shifted(quotes)
    return text.strip(), at._replace(column=0)


def read_keyword(item: Item, what: str, choices: abc.Sequence[str]) -> str:
    if isinstance(item, Scalar) and (word := item.text.strip().lower()) in choices:
        return word
    fix = f"Choose from {', '.join(choices)}."
    if not isinstance(item, Scalar) or not item.text:
        raise unexpected(item, f"an {what}", fix)
    fix = f"{suggestion(item.text, choices) or ''} {fix}".strip()
    raise CircuitError(f"there is no {what} `{item.text}`", place(item), fix)


def read_truth(item: Item) -> bool:
    if not isinstance(item, Scalar) or item.text.lower() not in _TRUTHS:
        raise unexpected(item, "true or false")
    return _TRUTHS[item.text.lower()]


def read_number(item: Item) -> Number:
    if not isinstance(item, Scalar) or not item.text:
        raise unexpected(item, "a number")
    try:
        return parse_number(item.text)
    except CircuitError as error:
        problem, at = error.problems[0], place(item)
        raise CircuitError(problem.message, at, dollar_fix(item.text, at) or problem.fix) from None


def read_integer(item: Item) -> int:
    number = read_number(item)
    if number.denominator != 1:
        raise unexpected(item, "a whole number")
    return number.numerator


def is_escaped(text: str) -> bool:
    """Whether the text is in backticks, and so one name whatever it looks like."""
    return len(text) > 2 and text[0] == "`" == text[-1]


def needs_escape(name: str) -> bool:
    """Whether the name, written bare, would be refused or read as something else."""
    return ".." in name or name == "<<" or name != name.strip() or is_escaped(name)


def read_name(item: Item) -> str:
    if not isinstance(item, Scalar) or not item.text:
        raise unexpected(item, "a name")
    if is_escaped(item.text):
        return item.text[1:-1].replace("``", "`")
    if ".." in item.text:
        raise CircuitError(
            f"`{item.text[:40]}` looks like a range, and one name belongs here",
            place(item),
            dollar_fix(item.text, place(item))
            or 'A range has a number at each end. A name with two dots goes in "`backticks`".',
        )
    if item.text != item.text.strip():
        fix = 'Remove it, or put the name in "`backticks`".'
        raise CircuitError(f"{item.text[:40]!r} starts or ends with a space", place(item), fix)
    return item.text


def read_names(item: Item, groups: Groups) -> abc.Sequence[str]:
    """The names that a name, a range or a group stands for."""
    if isinstance(item, Scalar) and not is_escaped(item.text):
        if item.text in groups:
            return groups[item.text]
        try:
            if (names := expand_range(item.text)) != [item.text]:
                return names
        except CircuitError as error:
            raise error.placed(place(item)) from None
    return [read_name(item)]


def read_list(item: Item) -> list[Item]:
    """A list's items. One word needs no brackets."""
    if isinstance(item, Sequence):
        return item.items
    if isinstance(item, Scalar) and len(words := re.split(r"[,\s]+", item.text)) > 1:
        raise unexpected(item, "a list", f"Write `[{', '.join(words[:8])}]`.")
    if not isinstance(item, Scalar):
        raise unexpected(item, "a list", "Write it as `[a, b]`.")
    return [item]


def read_pairs(item: Item | None, example: str) -> list[tuple[Scalar, Item]]:
    """A mapping's pairs. A list with one pair in each item, as people often write, is the same."""
    if item is None or isinstance(item, Mapping):
        return item.pairs if item else []
    pairs = []
    for part in item.items if isinstance(item, Sequence) else [item]:
        if not isinstance(part, Mapping):
            raise unexpected(part, "a mapping", f"Write it as `{example}`.")
        if len(part.pairs) != 1:
            raise unexpected(
                item, "a mapping", f"Write it as `{example}`, with the name as the key."
            )
        pairs += part.pairs
    return pairs


def read_fields(
    mapping: Mapping, keys: abc.Collection[str], fixes: abc.Mapping[str, str], found: list[Problem]
) -> Fields:
    """The values by their keys in lower case. Unknown keys go to `found`, with `fixes` if any."""
    fields: Fields = {}
    for key, value in mapping.pairs:
        word = key.text.lower()
        if word not in keys:
            fix = _layout_fix(mapping, key, keys) or fixes.get(word)
            meant = None if fix else nearest(word, keys)
            fix = fix or suggestion(word, keys) or f"The keys are {', '.join(keys)}."
            found.append(Problem(f"there is no key `{key.text}`", place(key), fix))
            if len(found) > MAX_PROBLEMS:
                raise CircuitError.of(found)
            if meant and all(other.text.lower() != meant for other, _ in mapping.pairs):
                fields[meant] = Broken(found[-1], key.mark)
        elif word in fields:
            first = next(other for other, _ in mapping.pairs if other.text.lower() == word)
            found.append(repeated(key, first))
        else:
            fields[word] = value
    return fields


def _layout_fix(mapping: Mapping, stranger: Scalar, keys: abc.Collection[str]) -> str | None:
    if LOOP.match(stranger.text):
        return "A loop goes inside a section, such as `nodes` or `outputs`."
    if stranger.text.startswith("\xa0"):
        return "Indent with plain spaces, not no-break ones."
    above = takewhile(lambda pair: pair[0] is not stranger, mapping.pairs)
    known = [(key, value) for key, value in above if key.text.lower() in keys or is_empty(value)]
    if known and is_empty(known[-1][1]):
        return f"If it belongs to `{known[-1][0].text}`, indent it further."
    return None
