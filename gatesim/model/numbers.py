"""Exact numbers: reading what the user wrote, and writing it back."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Integral, Rational, Real
from typing import Any

from gatesim.model import limits
from gatesim.model.errors import CircuitError

Number = int | Fraction
"""A weight, a bias or an input."""

Value = int | Fraction | float
"""What a signal carries. Floats come only from sigmoid, tanh and softmax."""

SHORT_DIGITS = 15
"""A decimal with no more digits than this is the shortest spelling of its nearest float."""

_ASCII_MINUS = str.maketrans("−–", "--")
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*+)\.?(\d*+)(?:[eE]([-+]?\d+))?", re.ASCII)
_RATIO = re.compile(r"([-+]?\d+) */ *(\d+)", re.ASCII)


class Ratio(Fraction):
    """A number written with a slash. It prints as it was written: 2/6, not 1/3."""

    __slots__ = ("terms",)
    terms: tuple[int, int]

    def __new__(cls, numerator: int, denominator: int) -> Ratio:
        ratio = super().__new__(cls, numerator, denominator)
        ratio.terms = (numerator, denominator)
        return ratio

    def __neg__(self) -> Ratio:
        return Ratio(-self.terms[0], self.terms[1])

    def __abs__(self) -> Ratio:
        return Ratio(abs(self.terms[0]), self.terms[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Ratio, self.terms

    # Fraction compares itself with a float through this, and passes one argument.
    @classmethod
    def from_float(cls, f: float) -> Ratio:
        return cls(*f.as_integer_ratio())


@lru_cache(maxsize=4096)
def parse_number(text: str) -> Number:
    """The exact value of `2`, `-.5`, `1e-3` or `1/3`."""
    plain = text.strip() if text.isascii() else text.strip().translate(_ASCII_MINUS)
    if match := _DECIMAL.fullmatch(plain):
        sign, whole, decimals, exponent = match.groups("0")
        _check_digits(whole + decimals)
        if len(exponent) > 20 or abs(int(exponent)) > limits.EXPONENT:
            message = f"a number's exponent must be within ±{limits.EXPONENT}"
            raise CircuitError(message, fix="Rescale it.")
        digits, power = int(sign + whole + decimals), int(exponent) - len(decimals)
        scale: int = 10 ** abs(power)
        return digits * scale if power >= 0 else simplest(Fraction(digits, scale))
    if match := _RATIO.fullmatch(plain):
        for term in match.groups():
            _check_digits(term.lstrip("+-"))
        if not int(match[2]):
            raise CircuitError(f"`{text}` divides by zero")
        return Ratio(int(match[1]), int(match[2]))
    fix = "Write a finite number such as 2, -0.5, 1e-3 or 1/3."
    if re.fullmatch(r"[-+]?\d+,\d+", plain):
        fix = f"Write `{plain.replace(',', '.')}`, with a point."
    raise CircuitError(f"`{text[:40]}` is not a number", fix=fix)


def _check_digits(digits: str) -> None:
    if len(digits) > limits.DIGITS:
        raise CircuitError(f"a number may have at most {limits.DIGITS} digits", fix="Round it.")


def exact(value: object) -> Number:
    """Any Python or NumPy number, or text, as an exact number. A float means what it prints as."""
    if type(value) is int or isinstance(value, Fraction):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Rational):
        return Fraction(value)
    if isinstance(value, str | Real | Decimal):
        return parse_number(str(value))
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        return exact(value.item())
    raise CircuitError(f"{value!r} is not a number")


def simplest(number: Number) -> Number:
    """An int, if the number is whole."""
    return number.numerator if number.denominator == 1 else number


def format_number(value: Value) -> str:
    """A decimal where one is exact, else a fraction. A float gets its shortest spelling."""
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, Ratio):
        return "{}/{}".format(*value.terms)
    numerator, denominator = value.numerator, value.denominator
    if denominator == 1 and abs(numerator) < 10**16:
        return str(numerator)
    # 10^places is a multiple of any denominator of this size made of twos and fives.
    places = denominator.bit_length()
    scaled, remainder = divmod(abs(numerator) * 10**places, denominator)
    if remainder:
        return f"{Decimal(numerator)}/{Decimal(denominator)}"
    padded = str(Decimal(scaled))  # Unlike str(int), this takes any number of digits.
    digits = padded.rstrip("0")
    exponent = len(padded) - len(digits) - places
    decimal = Decimal(f"{'-' * (numerator < 0)}{digits}e{exponent}")
    mostly_zeros = exponent > 12 or exponent + len(digits) < -8
    return f"{decimal:e}".replace("+", "") if mostly_zeros else f"{decimal:f}"


def as_float(value: Value) -> float:
    """The nearest float, or an infinity where there is none."""
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def as_integers(numbers: Iterable[Number]) -> tuple[list[int], int]:
    """The numbers times the least scale that makes them all whole, and that scale."""
    given: list[Any] = list(numbers)
    if set(map(type, given)) == {int}:  # Ten times quicker, for a layer of whole weights.
        return given, 1
    ratios = [number.as_integer_ratio() for number in given]
    scale = math.lcm(*{denominator for _, denominator in ratios})
    return [numerator * (scale // denominator) for numerator, denominator in ratios], scale
