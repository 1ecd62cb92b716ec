"""Names and numbers as a figure prints them, and the room that they take."""

import math
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import lru_cache

from gatesim.diagrams.render.mathematics import SCRIPT_SCALE, Math, TextRun, one_line, parsed
from gatesim.model.circuit import Circuit
from gatesim.model.numbers import Value, format_number

FONTS = ("Helvetica", "Arial", "Liberation Sans", "DejaVu Sans")

_SUBSCRIPTS = str.maketrans("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ")
_INDEXED = re.compile(r"(?<!\S)([^\W\d_])(?:_?([0-9]+)|_([ijkn]))(?!\S)")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LONGEST_NUMBER = 12
_LINE_LENGTH, _MOST_LINES = 20, 4
# In ems, between Helvetica's widths and DejaVu's, which is the widest of FONTS.
_WIDTHS = {
    **dict.fromkeys("ijlI.,:;'|!/\\()[] ft", 0.33),
    **dict.fromkeys("r₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", 0.41),
    **dict.fromkeys("−≈=+<>≥&w", 0.76),
    **dict.fromkeys("mMW@%→…", 0.96),
}


def subscripted(text: str) -> str:
    """`x0` as x₀ and `x_1` as x₁. Only a single letter takes a subscript."""
    return _INDEXED.sub(lambda word: word[1] + (word[2] or word[3]).translate(_SUBSCRIPTS), text)


def printed_names(names: Iterable[str]) -> dict[str, str]:
    """Each name with its subscript, unless two names would then look the same."""
    printed = {name: subscripted(name) for name in names}
    uses = Counter(printed.values())
    return {name: text if uses[text] == 1 else name for name, text in printed.items()}


def printable(text: str) -> str:
    """Free text, such as a label or a description, without the characters that XML forbids."""
    return _NOT_IN_XML.sub(" ", text)


def wrapped(text: str) -> list[str]:
    """The lines of a name or label. A long one is cut short, and is whole in its tooltip."""
    if len(text) <= _LINE_LENGTH and text.isprintable():
        return [text]
    rows = printable(text[:1000]).split("\n")
    lines = [line for row in rows for line in textwrap.wrap(row, _LINE_LENGTH)]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1] += "…"
    return lines[:_MOST_LINES] or [""]


def label_lines(label: str) -> list[str]:
    """The lines of a label. One that is mathematics is a single `Math`."""
    text = parsed(label)
    return [text] if isinstance(text, Math) else wrapped(subscripted(label))


def one_line_labels(circuit: Circuit) -> dict[str, str]:
    """Each label as plain text. One that could be taken for another signal also gives its name."""
    labels = {
        neuron.name: " ".join(
            one_line(line) if isinstance(line, Math) else line for line in label_lines(neuron.label)
        )
        for neuron in circuit.neurons()
        if neuron.label
    }
    uses = Counter((printed_names(circuit.graph) | labels).values())
    return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in labels.items()}


def exact_text(value: Value) -> str:
    return format_number(value).replace("-", "−")


def number_text(value: Value, digits: int) -> str:
    """A number to `digits` decimals, or significant digits if it is below 1 or huge.

    One that is rounded, or was a float to begin with, starts with ≈.
    """
    return _shortened(exact_text(value), value, digits)


@lru_cache(maxsize=1024, typed=True)
def _shortened(text: str, value: Value, digits: int) -> str:
    """The text is in the key because equal numbers may be written differently: 1/3 and 2/6."""
    if "inf" in text or ("/" in text and len(text) <= _LONGEST_NUMBER):
        return text
    numerator, denominator = value.as_integer_ratio()
    whole = abs(numerator) // denominator
    whole_digits = len(str(whole)) if 0 < whole < 10**_LONGEST_NUMBER else 0
    context = Context(prec=max(1, digits + whole_digits))
    rounded = context.divide(Decimal(numerator), Decimal(denominator)).normalize(context)
    if rounded == value and not isinstance(value, float):
        return text
    form = "f" if -5 < rounded.adjusted() < _LONGEST_NUMBER else "e"
    return "≈" + format(rounded, form).replace("+", "").replace("-", "−")


def equation(left: str, number: str) -> str:
    """`x = 1`, or `x ≈ 0.33` for a rounded number."""
    left = one_line(left) if isinstance(left, Math) else left
    return f"{left} ≈ {number[1:]}" if number.startswith("≈") else f"{left} = {number}"


@lru_cache(maxsize=4096, typed=True)
def text_width(text: str, size: float) -> float:
    """An estimate that needs no font, so that a layout is the same on every machine."""
    if isinstance(text, Math):
        small = SCRIPT_SCALE * size
        return math.fsum(
            runs_width(base, size) + max(runs_width(below, small), runs_width(above, small))
            for base, below, above in text.terms
        )
    # The last digit of a plain sum() of floats depends on the version of Python.
    return size * math.fsum(_WIDTHS.get(letter) or _usual_width(letter) for letter in text)


def runs_width(runs: Iterable[TextRun], size: float) -> float:
    return text_width("".join(run.text for run in runs), size)


def _usual_width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.05
    return 0.72 if character.isupper() else 0.6
