"""A text netlist as lines of words, with `#` comments and `\\` continuation."""

import io
import re
from collections.abc import Collection, Iterator

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, Source, suggestion

CUT_OFF = "The file seems to be cut off."


def statements(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The line number and the words of each statement that has any."""
    begun: list[str] = []
    start = 0
    for number, line in enumerate(io.StringIO(source.text, newline=None), 1):
        if "#" in line:
            line = line[: line.index("#")]
        if "\\" in line and line.rstrip().endswith("\\"):
            begun += line.rstrip()[:-1].split()
            start = start or number
        elif start:
            if words := begun + line.split():
                yield start, words
            begun, start = [], 0
        elif words := line.split():
            yield number, words
    if start:
        raise CircuitError("the file ends inside this statement", Place(source, start), CUT_OFF)


def at_word(at: Place, word: str) -> Place:
    """The place with the column of `word`, if that is on its line. For errors only: it is slow."""
    found = re.search(rf"(?<![^\s(,=]){re.escape(word[:200])}(?![^\s(),=])", at.line_text)
    return at._replace(column=found.start() + 1) if found else at


def unknown(what: str, word: str, known: Collection[str], at: Place) -> CircuitError:
    """The error for a word that is not one of those known."""
    fix = suggestion(word, known) or f"Choose from {', '.join(known)}."
    return CircuitError(f"`{word[:40]}` is not {what}", at_word(at, word), fix)


def is_count(word: str | bytes) -> bool:
    """Whether `int` takes the word as a plain number of sensible length."""
    return word.isascii() and word.isdigit() and len(word) <= limits.DIGITS
