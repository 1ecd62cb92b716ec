r"""Labels such as `$\hat{y}_1$`: a small part of LaTeX's mathematics, parsed.

The LaTeX that a figure gets is written afresh from the tables here, so no other command can pass.
"""

import re
import unicodedata
import warnings
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from gatesim.model.errors import Note
from gatesim.tables import latex

SCRIPT_SCALE = 0.7

_LONGEST = 200  # Characters. This also bounds the depth of the parser's recursion.
_WORDS = re.compile(r"\\(?:text|mathrm)\{([A-Za-z0-9 .,]+)\}")
_TOKEN = re.compile(rf"{_WORDS.pattern}|\\[A-Za-z]+|\\.|\S", re.DOTALL)
_OTHER_SPELLINGS = r"∧\land ∨\lor ¬\lnot ≤\le ≥\ge ≠\ne →\to ∑\sum ∏\prod ⋯\dots ′' ∗*"
_CHARACTERS = {
    **{command: character for character, command in reversed(latex.SYMBOLS.items())},
    **{word[1:]: word[0] for word in _OTHER_SPELLINGS.split()},
}
_SPACE = "\\ "
_ACCENTS = {
    r"\hat": "\u0302",
    r"\tilde": "\u0303",
    r"\bar": "\u0304",
    r"\overline": "\u0305",
    r"\dot": "\u0307",
    r"\vec": "\u20d7",
}
_LOW = str.maketrans("0123456789+−()ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ᵢⱼₖₙ")
_HIGH = str.maketrans("0123456789+−()in", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿ")
_AS_TYPED = re.compile(r"[A-Za-z0-9+=<>()\[\],.:;/|!?]")
_ITALIC = re.compile("[A-Za-zα-ωϵϑϕ]")
_OPERATORS = set("+−=<>≤≥≠≈≡→↔⇒⇔∧∨⊕×")


class Run(NamedTuple):
    text: str
    italic: bool


class Term(NamedTuple):
    """A stretch of the base line, and the subscript and superscript that follow it."""

    base: list[Run]
    below: list[Run]
    above: list[Run]


class Math(str):
    """A label that is mathematics. As a string it is what the user wrote, dollars and all."""

    terms: list[Term]
    latex: str


def one_line(math: Math) -> str:
    """The formula as plain text, for a list or a heading: `h₁⁽²⁾`, or else `h_(out)`."""

    def script(runs: list[Run], mark: str, letters: Mapping[int, int]) -> str:
        text = "".join(run.text for run in runs)
        if all(ord(letter) in letters for letter in text):
            return text.translate(letters)
        return f"{mark}{text}" if len(text) == 1 else f"{mark}({text})"

    return "".join(
        "".join(run.text for run in base) + script(below, "_", _LOW) + script(above, "^", _HIGH)
        for base, below, above in math.terms
    )


def html_table(math: Math, size: float) -> str:
    """The formula in Graphviz's language for labels."""

    def spelled(runs: list[Run]) -> str:
        return "".join(f"<I>{escape(t)}</I>" if italic else escape(t) for t, italic in runs) or " "

    cells = []
    for base, below, above in math.terms:
        cells.append(spelled(base))
        if below or above:
            lines = "".join(f'{spelled(runs)}<BR ALIGN="LEFT"/>' for runs in (above, below))
            cells.append(f'<FONT POINT-SIZE="{SCRIPT_SCALE * size:.1f}">{lines}</FONT>')
    row = "".join(f"<TD>{cell}</TD>" for cell in cells)
    return f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"><TR>{row}</TR></TABLE>'


def parsed(label: str) -> str:
    """A `Math` if the label is wholly in `$…$` and can be set. Otherwise the label itself."""
    if len(label) > _LONGEST or not re.fullmatch(r"\$\s*[^$\s][^$]*\$", label):
        return label
    parser, math = _Parser(label[1:-1]), Math(label)
    try:
        math.latex = f"${parser.sequence('base', end='')}$"
    except _Unsupported as error:
        message = f"the label `{label}` is shown as plain text: gatesim cannot set {error}"
        warnings.warn(Note(message), stacklevel=2)
        return label
    math.terms = parser.terms
    return math


class _Unsupported(Exception):
    pass


class _Parser:
    """Each method reads some tokens, adds their runs to `terms`, and returns their LaTeX.

    `place` is the field of the term that they go in.
    """

    def __init__(self, source: str) -> None:
        self.tokens = (token[0] for token in _TOKEN.finditer(source))
        self.terms = [Term([], [], [])]
        self.accents = ""

    def sequence(self, place: str, end: str) -> str:
        pieces = []
        while (token := next(self.tokens, "")) != end:
            is_script = token in ("_", "^")
            pieces.append(self._script(token, place) if is_script else self._atom(token, place))
        return " ".join(pieces)

    def _script(self, token: str, place: str) -> str:
        script = "below" if token == "_" else "above"
        if place != "base" or getattr(self.terms[-1], script):
            raise _Unsupported("one subscript or superscript on another")
        accents, self.accents = self.accents, ""
        argument = self._atom(next(self.tokens, ""), script)
        self.accents = accents
        return f"{token}{{{argument}}}"

    def _atom(self, token: str, place: str) -> str:
        if token == "{":
            if not (group := self.sequence(place, end="}")):
                raise _Unsupported("empty braces")
            return f"{{{group}}}"
        if token in _ACCENTS:
            self.accents += _ACCENTS[token]
            argument = self._atom(next(self.tokens, ""), place)
            self.accents = self.accents[:-1]
            return f"{token}{{{argument}}}"
        if token in (_SPACE, r"\,"):
            self._add(Run(" ", False), place)
            return token
        if words := _WORDS.fullmatch(token):
            self._add(Run(words[1], False), place)
            return f"\\mathrm{{{words[1].replace(' ', _SPACE)}}}"
        return self._character(token, place)

    def _character(self, token: str, place: str) -> str:
        character = _CHARACTERS.get(token, token)
        command = character if _AS_TYPED.fullmatch(character) else latex.SYMBOLS.get(character)
        if not command:
            raise _Unsupported(f"`{token}` there" if token else "a formula that is unfinished")
        text = unicodedata.normalize("NFC", character + self.accents)
        is_between = place == "base" and character in _OPERATORS and self._follows_operand()
        self._add(Run(f" {text} " if is_between else text, bool(_ITALIC.match(character))), place)
        return f"{{{command}}}" if "^" in command or "'" in command else command

    def _follows_operand(self) -> bool:
        base = self.terms[-1].base
        return bool(base) and not base[-1].text.endswith(tuple(" (["))

    def _add(self, run: Run, place: str) -> None:
        if place == "base" and (self.terms[-1].below or self.terms[-1].above):
            self.terms.append(Term([], [], []))
        runs: list[Run] = getattr(self.terms[-1], place)
        if runs and runs[-1].italic == run.italic:
            run = Run(runs.pop().text + run.text, run.italic)
        runs.append(run)
