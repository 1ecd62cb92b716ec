"""What the text of one cell means."""

import re
import unicodedata
from functools import lru_cache

from gatesim.model.errors import CircuitError
from gatesim.model.numbers import Number, parse_number

EMPTY = ("", "|")
"""A bar in a column of its own only divides the table."""
TRUTHS = {"true": 1, "t": 1, "false": 0, "f": 0}
NUMERIC = re.compile(r"[-+−–]?[.,]?\d[\d.,/ ]*(e[-+−]?\d+)?|0[xb][\da-f-]+|[-01]{2,}", re.I)
"""What was surely meant as a number or as a run of bits, even if it is a bad one."""
MISSING = re.compile(r"|\?|-|n/?a|nan|null|#n/a|#.*[!?]", re.IGNORECASE)
WITH_UNIT = re.compile(r"\W{0,2}\d[\d.,]*(\W.*)?")
"""A number with a sign or a unit beside it: `$5`, `5%`, `5 cm`."""
GROUPED = re.compile(r"[-+−–]?[1-9]\d{0,2}[.,]\d{3}")
"""A number whose mark could be a decimal one, or could separate thousands."""

_WITH_COMMA = re.compile(r"[-+−–]?\d*,\d+([eE][-+]?\d+)?")
_WORD_MARKS = {"true": "1", "t": "1", "false": "f", "f": "f"} | dict.fromkeys("-−–—xd", "-")
_NUMBER_MARKS: dict[Number, str] = {1: "1", 0: "0", -1: "n"}
_LOWS_AS_ZERO = str.maketrans("nf", "00")


def folded(name: str) -> str:
    """A name without what differs between two typings of it."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


@lru_cache(maxsize=1024)
def mark_of(cell: str) -> str:
    """A cell as one character: `0`, `1`, `n` for -1, `f` for false, or `-` for either.

    A missing value is `?`, and anything else is `!`.
    """
    plain = folded(cell)
    if plain in _WORD_MARKS or MISSING.fullmatch(plain):
        return _WORD_MARKS.get(plain, "?")
    try:
        return _NUMBER_MARKS.get(parse_number(plain.replace(",", ".")), "!")
    except CircuitError:
        return "!"


def is_bit(cell: str) -> bool:
    return mark_of(cell) not in "?!"


def is_value(cell: str) -> bool:
    return bool(NUMERIC.fullmatch(cell)) or is_bit(cell)


def has_decimal_comma(cell: str) -> bool:
    return bool(_WITH_COMMA.fullmatch(cell)) and not GROUPED.fullmatch(cell)


def as_bits(marks: str) -> str:
    """The marks with `0` for every kind of low."""
    return marks.translate(_LOWS_AS_ZERO)


def bus_marks(cell: str, width: int) -> str | None:
    """A mark for each bit of `5`, `0x5`, `0101`, `0b01-1` or `-`; None if the cell does not fit.

    No decimal number that fits a bus has as many digits as the bus has bits, so none is misread.
    """
    digits = folded(cell).removeprefix("0b").replace("x", "-")
    if len(digits) == width and not digits.strip("01-") and not cell.lower().startswith("0x"):
        return digits
    if mark_of(cell) == "-" and folded(cell) != "d":  # That may be meant as 13.
        return "-" * width
    try:
        number = int(cell, 0)
    except ValueError:
        return None
    return None if number < 0 or number >> width else f"{number:0{width}b}"
