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
_OVERLINE = "\u0305"
_ACCENTS = {
    r"\hat": "\u0302",
    r"\tilde": "\u0303",
    r"\bar": "\u0304",
    r"\overline": _OVERLINE,
    r"\dot": "\u0307",
    r"\vec": "\u20d7",
}
_LOW = str.maketrans("0123456789+−()ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ᵢⱼₖₙ")
_HIGH = str.maketrans("0123456789+−()in", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿ")
_AS_TYPED = re.compile(r"[A-Za-z0-9+=<>()\[\],.:;/|!?]")
_ITALIC = re.compile("[A-Za-zα-ωϵϑϕ]")
_OPERATORS = set("+−=<>≤≥≠≈≡→↔⇒⇔∧∨⊕×")


class TextRun(NamedTuple):
    text: str
    italic: bool
    overlined: bool


class ScriptedText(NamedTuple):
    """A stretch of the base line, and the subscript and superscript that follow it."""

    base: list[TextRun]
    below: list[TextRun]
    above: list[TextRun]


class Math(str):
    """A label that is mathematics. As a string it is what the user wrote, dollars and all."""

    terms: list[ScriptedText]
    latex: str


def one_line(math: Math) -> str:
    """The formula as plain text, for a list or a heading: `h₁⁽²⁾`, or else `h_(out)`."""

    def spelled(runs: list[TextRun]) -> str:
        return "".join(c + _OVERLINE * run.overlined for run in runs for c in run.text)

    def script(runs: list[TextRun], mark: str, letters: Mapping[int, int]) -> str:
        text = spelled(runs)
        if all(ord(letter) in letters for letter in text):
            return text.translate(letters)
        return f"{mark}{text}" if len(text) == 1 else f"{mark}({text})"

    return "".join(
        spelled(base) + script(below, "_", _LOW) + script(above, "^", _HIGH)
        for base, below, above in math.terms
    )


def html_table(math: Math, size: float) -> str:
    """The formula in Graphviz's language for labels."""

    def tagged(run: TextRun) -> str:
        text = f"<I>{escape(run.text)}</I>" if run.italic else escape(run.text)
        return f"<O>{text}</O>" if run.overlined else text

    def spelled(runs: list[TextRun]) -> str:
        return "".join(map(tagged, runs)) or " "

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
        self.terms = [ScriptedText([], [], [])]
        self.accent = ""

    def sequence(self, place: str, end: str) -> str:
        pieces = []
        while (token := next(self.tokens, "")) != end:
            is_script = token in ("_", "^")
            pieces.append(self._script(token, place) if is_script else self._atom(token, place))
        return "".join(piece + " " * (piece[0] == "\\") for piece in pieces)

    def _script(self, token: str, place: str) -> str:
        script = "below" if token == "_" else "above"
        if place != "base" or getattr(self.terms[-1], script):
            raise _Unsupported("one subscript or superscript on another")
        return token + self._argument(script, accent="")

    def _accented(self, token: str, place: str) -> str:
        """Only LaTeX could keep one line unbroken over another, or past a subscript."""
        is_nested, term = bool(self.accent), self._term(place)
        argument = self._argument(place, _ACCENTS[token])
        if is_nested or term is not self.terms[-1]:
            raise _Unsupported(f"`{token}` there")
        return token + argument

    def _argument(self, place: str, accent: str) -> str:
        outer, self.accent = self.accent, accent
        token = next(self.tokens, "")
        argument = self._atom(token, place)
        self.accent = outer
        return argument if token == "{" else f"{{{argument}}}"

    def _atom(self, token: str, place: str) -> str:
        if token == "{":
            if not (group := self.sequence(place, end="}")):
                raise _Unsupported("empty braces")
            return f"{{{group}}}"
        if token in _ACCENTS:
            return self._accented(token, place)
        if token in (_SPACE, r"\,"):
            self._add(" ", place)
            return token
        if words := _WORDS.fullmatch(token):
            self._add(words[1], place)
            return f"\\mathrm{{{words[1].replace(' ', _SPACE)}}}"
        return self._character(token, place)

    def _character(self, token: str, place: str) -> str:
        character = _CHARACTERS.get(token, token)
        command = character if _AS_TYPED.fullmatch(character) else latex.SYMBOLS.get(character)
        if not command:
            raise _Unsupported(f"`{token}` there" if token else "a formula that is unfinished")
        text = unicodedata.normalize("NFC", character + self.accent.replace(_OVERLINE, ""))
        is_between = place == "base" and character in _OPERATORS and self._follows_operand()
        self._add(f" {text} " if is_between else text, place, bool(_ITALIC.match(character)))
        return f"{{{command}}}" if "^" in command or "'" in command else command

    def _follows_operand(self) -> bool:
        base = self.terms[-1].base
        return bool(base) and not base[-1].text.endswith(tuple(" (["))

    def _term(self, place: str) -> ScriptedText:
        """The term to add to. After a subscript or superscript, the base line starts a new one."""
        if place == "base" and (self.terms[-1].below or self.terms[-1].above):
            self.terms.append(ScriptedText([], [], []))
        return self.terms[-1]

    def _add(self, text: str, place: str, italic: bool = False) -> None:
        runs: list[TextRun] = getattr(self._term(place), place)
        overlined = self.accent == _OVERLINE
        if runs and (runs[-1].italic, runs[-1].overlined) == (italic, overlined):
            text = runs.pop().text + text
        runs.append(TextRun(text, italic, overlined))
