"""Cutting a formula into tokens, and a word such as `AB` into the declared names in it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from gatesim.model.errors import CircuitError, Place
from gatesim.model.formulas.terms import COMPARISONS, CONNECTIVES, Scope

KEYWORDS = frozenset({*CONNECTIVES, "iff", "true", "false"})
LETTER = re.compile(r"([^\W\d_₀-₉])([\d₀-₉]*)")
"""A name as a logic course writes it: one letter, with any digits."""
NUMBERS = re.compile(r"\s*+\([\d\s,]++\)")
"""Whole numbers in brackets, which are most likely rows of a truth table."""

TOKEN = re.compile(
    r"""(?=\S)(?:`(?P<quoted>(?:[^`]|``)+)`
    | (?P<list>(?:[Σ∑Π∏]\s*+[mMdD]?|[mMdD])\s*+\(\s*+(?:\d[^()]*+\)?|\)))
    | (?P<least>(?i:at\s++least\s++[0-9]{1,9}\s++of)(?=\s*+\())
    | (?P<word>\w(?:[\w.]++|\[\d+\])*)
    | (?P<mark><[-=]>|[-=]>|=<|[<>=!]=|&&|\|\||\S))""",
    re.VERBOSE,
)
_SPELLINGS = {
    **dict.fromkeys(("~", "!", "¬"), "not"),
    **dict.fromkeys(("&", "&&", "∧"), "and"),
    **dict.fromkeys(("^", "⊕", "⊻"), "xor"),
    "⊙": "xnor",
    **dict.fromkeys(("↑", "⊼"), "nand"),
    **dict.fromkeys(("↓", "⊽"), "nor"),
    **dict.fromkeys(("|", "||", "∨"), "or"),
    **dict.fromkeys(("->", "=>", "→", "⇒", "⟶", "⟹", "⊃"), "implies"),
    **dict.fromkeys(("<->", "<=>", "↔", "⇔", "⟷", "⟺", "≡"), "iff"),
    **dict.fromkeys(("·", "⋅", "∙", "•", "\N{MULTIPLICATION SIGN}"), "*"),
    **dict.fromkeys(("\N{RIGHT SINGLE QUOTATION MARK}", "\N{PRIME}"), "'"),
    **dict.fromkeys(("−", "\N{EN DASH}"), "-"),
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}
_LONGEST_PRODUCT = 200  # Splitting a word takes quadratic time.


@dataclass(slots=True)
class Token:
    """`kind` is "word", "quoted", "mark", "end", "list" (of rows), "least" (`at least 2 of`) or
    "factor" (of a word that was split).

    `symbol` is the one spelling of an operator or keyword. What can only be a name has none.
    """

    kind: str
    text: str
    symbol: str
    offset: int
    end: int

    def is_name(self) -> bool:
        return self.kind == "quoted" or (self.kind == "word" and not self.text.isdigit())


def tokenize(text: str) -> list[Token]:
    tokens = []
    for match in TOKEN.finditer(text):
        kind, written, (start, end) = match.lastgroup or "", match[0], match.span()
        if kind == "quoted":
            written, symbol = written[1:-1].replace("``", "`"), ""
        else:
            symbol = _SPELLINGS.get(written) or written.lower()
        tokens.append(Token(kind, written, symbol, start, end))
    tokens.append(Token("end", "", "", len(text), len(text)))
    return tokens


def has_comparison(tokens: list[Token]) -> bool:
    return not {token.symbol for token in tokens}.isdisjoint(COMPARISONS)


def is_algebraic(text: str) -> bool:
    """Whether a formula uses `'` or `+` as logic."""
    tokens = tokenize(text)
    return not has_comparison(tokens) and any(token.symbol in ("'", "+") for token in tokens)


def is_bare_sum(tokens: list[Token]) -> bool:
    """Whether a formula is only names joined by `+`, which could be their OR or their sum."""
    return (
        len(tokens) > 3
        and all(token.text == "+" and token.kind == "mark" for token in tokens[1::2][:-1])
        and all(token.is_name() for token in tokens[::2])
    )


@lru_cache(maxsize=1024)
def written_name(name: str) -> str:
    """A name as a formula must spell it: in backticks, unless it is a plain word."""
    is_word = re.fullmatch(r"[^\W\d](?:\w|\.(?=\w)|\[\d+\])*", name)
    is_product = "." in name and all(map(LETTER.fullmatch, name.split(".")))
    plain = is_word and not is_product and name.lower() not in KEYWORDS
    return name if plain else f"`{name.replace('`', '``')}`"


def with_products_split(tokens: list[Token], scope: Scope, at: Place | None) -> list[Token]:
    """The tokens, with each undeclared word that is made of declared names cut into those."""
    split: list[Token] = []
    for token in tokens:
        is_undeclared = token.kind == "word" and token.text not in scope.signals
        if is_undeclared and token.symbol not in KEYWORDS and not token.text[0].isdigit():
            split += _factors(token, scope, at) or [token]
        else:
            split.append(token)
    return split


def _factors(token: Token, scope: Scope, at: Place | None) -> list[Token]:
    word = token.text
    is_member = word.partition(".")[0] in scope.nodes_with_members
    if len(word) > _LONGEST_PRODUCT or ".." in word or word in scope.groups or is_member:
        return []
    # For each length, up to two ways to cut so much of the word, as the ends of the pieces.
    cuts: dict[int, list[tuple[int, ...]]] = {0: [(0,)]}
    for start in range(len(word)):
        if start in cuts and not word[start].isdigit():
            for end in range(start + 1, len(word) + 1):
                if word[start:end] in scope.signals or (start and word[start:end] == "."):
                    cuts[end] = [*cuts.get(end, ()), *((*cut, end) for cut in cuts[start])][:2]
    readings = [
        [_piece(word[start:end], token.offset + start) for start, end in pairwise(cut)]
        for cut in cuts.get(len(word), ())
    ]
    if len(readings) > 1:
        first, second = (" ".join(piece.text for piece in reading) for reading in readings)
        message = f"`{word}` could be the product `{first}` or `{second}`"
        raise CircuitError(message, at and at.shifted(token.offset), "Put `and` between the names.")
    return readings[0] if readings else []


def _piece(text: str, offset: int) -> Token:
    if text == ".":
        return Token("mark", text, text, offset, offset + 1)
    return Token("factor", text, "", offset, offset + len(text))
