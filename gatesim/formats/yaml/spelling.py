"""Spelling text, names and numbers so that the reader gets them back, and laying out YAML."""

import re
from collections.abc import Container, Iterable, Sequence
from decimal import Decimal
from textwrap import wrap

from gatesim.formats.yaml.values import is_escaped, needs_escape
from gatesim.model import limits
from gatesim.model.errors import CircuitError
from gatesim.model.names import runs_of
from gatesim.model.numbers import Number, format_number, parse_number

WIDTH = 100
_PLAIN_WORD = re.compile(r"(?!null$)\w[\w.$/+-]*")
_PLAIN_LINE = re.compile(r"(?!null$)[\w(~](?:(?!: | #).)*(?<![: ])")
LONGEST_KEY = 250  # YAML looks at most 1,024 bytes ahead for a key's colon.


def word(text: str) -> str:
    """Text as a scalar that may stand anywhere."""
    return text if _PLAIN_WORD.fullmatch(text) else _quoted(text)


def _quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    if not escaped.isprintable():
        if re.search("[\ud800-\udfff]", text):
            raise CircuitError(f"{text[:40]!r} is not valid Unicode, so it cannot be saved")
        escaped = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in escaped)
    return f'"{escaped}"'


def number(value: Number) -> str:
    text = format_number(value)
    if len(text) < 20 and "e" not in text:
        return text
    for spelling in (text, _as_fraction(value), _with_fewest_digits(text)):
        try:
            parse_number(spelling)
            return spelling
        except CircuitError:
            continue
    raise CircuitError(
        f"the number {text[:20]}{'...' * (len(text) > 20)} cannot be saved: a file holds at most "
        f"{limits.DIGITS} digits, and exponents within ±{limits.EXPONENT}",
        fix="Round or rescale the weights.",
    )


def _as_fraction(value: Number) -> str:
    short = max(abs(value.numerator), value.denominator) < 10**limits.DIGITS
    return f"{value.numerator}/{value.denominator}" if short else ""


def _with_fewest_digits(text: str) -> str:
    """A decimal with as much in its exponent as the limit allows: 1e-401 is `.1e-400`."""
    if "/" in text:
        return ""
    sign, digits, _ = (decimal := Decimal(text)).as_tuple()
    kept = "".join(map(str, digits)).rstrip("0")
    power = decimal.adjusted() + 1 - len(kept)
    exponent = max(-limits.EXPONENT, min(power, limits.EXPONENT))
    rest = f"{Decimal(f'{kept}e{power - exponent}'):f}".removeprefix("0")
    return f"{'-' * sign}{rest}e{exponent}"


def one_name(name: str, groups: Container[str] = ()) -> str:
    """A name, in backticks if it would be read as anything else."""
    odd = needs_escape(name) or name in groups
    return word(f"`{name.replace('`', '``')}`" if odd else name)


class SpelledNames(dict[str, str]):
    """Each name's spelling, worked out on first use. `groups` would be read as many names."""

    def __init__(self, groups: Container[str]) -> None:
        self._groups = groups

    def __missing__(self, name: str) -> str:
        spelled = self[name] = one_name(name, self._groups)
        return spelled

    def listed(self, names: Sequence[str]) -> list[str]:
        """The names, as ranges where three or more count up or down."""
        spelled = []
        for run in runs_of(names):
            text = f"{run[0]}..{run[-1]}"
            if len(run) > 2 and not is_escaped(text) and text not in self._groups:
                spelled.append(word(text))
            else:
                spelled += [self[name] for name in run]
        return spelled


def pair(key: str, value: str) -> str:
    """An entry of a mapping in braces."""
    return f"{key}: {value}" if len(key) < LONGEST_KEY else f"? {key} : {value}"


def heading(indent: str, key: str) -> str:
    """The start of an entry of an indented mapping, up to its colon."""
    return f"{indent}{key}:" if len(key) < LONGEST_KEY else f"{indent}? {key}\n{indent}:"


def text_entry(indent: str, key: str, text: str) -> str:
    plain = text.isprintable() and _PLAIN_LINE.fullmatch(text)
    return f"{heading(indent, key)} {text if plain else _quoted(text)}"


def paragraph_entry(indent: str, key: str, text: str) -> list[str]:
    """As `text_entry`, but folded over several lines where it is long and that loses nothing."""
    line = text_entry(indent, key, text)
    if len(line) <= WIDTH or not text.isprintable() or text != " ".join(text.split()):
        return [line]
    lines = wrap(text, WIDTH - len(indent) - 2, break_long_words=False, break_on_hyphens=False)
    return [f"{heading(indent, key)} >-", *(f"{indent}  {part}" for part in lines)]


def bracketed(head: str, items: Iterable[str], brackets: str, indent: str) -> list[str]:
    """`head [a, b]` on one line, or else with the items on full lines below it."""
    items = list(items)
    line = f"{head} {brackets[0]}{', '.join(items)}{brackets[1]}"
    if len(line) <= WIDTH or len(items) < 2:
        return [line]
    lines = [f"{head} {brackets[0]}"]
    line = blank = f"{indent} "
    for item in items:
        if len(line) + len(item) + 2 > WIDTH and line is not blank:
            lines.append(line)
            line = blank
        line = f"{line} {item},"
    return [*lines, f"{line[:-1]}{brackets[1]}"]
