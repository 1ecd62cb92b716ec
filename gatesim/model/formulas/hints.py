"""What to tell someone whose formula has a token where it cannot stand."""

from gatesim.model.errors import suggestion
from gatesim.model.formulas.tokens import KEYWORDS, Token

_NAMING = "A name before `=` is only for the start of -e: `F = a and b`."
FOR_NOT = "For NOT write `A'` or `not A`."
_ANYWHERE = {
    "=<": "Write `<=`.",
    "`": "Close the backtick.",
    **dict.fromkeys("[]{}", "Group with round brackets."),
    **dict.fromkeys("\N{COMBINING OVERLINE}\N{COMBINING MACRON}", FOR_NOT),
    **dict.fromkeys("\N{DOWN TACK}⊥", "Write `true` or `false`."),
    **dict.fromkeys("Σσ∑Ππ∏", "List the rows in brackets, as in `Σm(1,2,4)`."),
}
_IN_LOGIC = {
    "-": "For NOT write `not a`; to subtract, compare the result, as in `a - b > 0`."
    " A name with a dash goes in backticks.",
    "/": "For NOT write `not a` or `a'`; for AND, `and`.",
    "\\": "For OR write `or`; for AND, `and`.",
    "=": f"To say that two formulas agree, write `<->`; to compare sums, `==`. {_NAMING}",
    "%": "Arithmetic needs a comparison, as in `a % 2 == 1`.",
}
_IN_ARITHMETIC = {
    "=": f"To compare, write `==`. {_NAMING}",
    "'": "Here `+` and `*` are arithmetic, so write logic with `not`, `and`, `or` and `<->`.",
    ",": "A decimal takes a point, as in `0.5`.",
    ".": "To multiply write `*`; for AND, `and`.",
}
WORDS_FOR_LOGIC = _IN_ARITHMETIC["'"]
COMPARE_THE_SUM = "A neuron compares its sum with a threshold, as in `0.5*a - b > 0.2`."


def fix_for(token: Token, arithmetic: bool) -> str | None:
    fixes = _ANYWHERE | (_IN_ARITHMETIC if arithmetic else _IN_LOGIC)
    if token.symbol in fixes:
        return fixes[token.symbol]
    if token.kind == "end" or token.symbol in ("(", ")", ",", "+", "*", "'", *KEYWORDS):
        return None
    return "A name with spaces or signs in it goes in backticks."


def fix_for_neighbours(word: str) -> str:
    """For an undeclared word that stands beside another operand."""
    operator = suggestion(word, sorted(KEYWORDS)) if len(word) > 1 else None
    fix = "Put an operator such as `and` between them. A name with a space goes in backticks."
    return f"{operator} {fix}" if operator else fix
