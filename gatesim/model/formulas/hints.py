"""What to tell someone whose formula has a token where it cannot stand."""

from gatesim.model.errors import suggestion
from gatesim.model.formulas.tokens import KEYWORDS, Token
from gatesim.model.gates import GATES
from gatesim.model.neuron import ACTIVATIONS

_NAMING = "A name before `=` is only for the start of -e: `F = a and b`."
FOR_NOT = "For NOT write `A'` or `not A`."
FOR_LISTS = "Write minterms and don't-cares as in `F(A,B,C) = m(1,2,4) + d(7)`."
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
    "\\": "For OR write `or`; for AND, `and`; for NOT, `A'` or `not A`.",
    ",": f"Put `;` between two formulas. {FOR_LISTS}",
    "=": f"To say that two formulas agree, write `<->`; to compare sums, `==`. {_NAMING}",
    "%": "Arithmetic needs a comparison, as in `a % 2 == 1`.",
}
_IN_ARITHMETIC = {
    "=": f"To compare, write `==`. {_NAMING}",
    "'": "In `expect`, and beside a comparison, `+` and `*` are arithmetic."
    " So write logic with `not`, `and`, `or` and `<->`.",
    ",": "A decimal takes a point, as in `0.5`.",
    ".": "To multiply write `*`; for AND, `and`.",
}
WORDS_FOR_LOGIC = _IN_ARITHMETIC["'"]
NO_POWERS = "A formula has no powers. Write the number itself, such as `512` or `0x200`."
COMPARE_THE_SUM = "A neuron compares its sum with a threshold, as in `0.5*a - b > 0.2`."


def fix_for_call(word: str, takes_numbers: bool) -> str:
    """For `word(...)`, where the word is no gate."""
    if takes_numbers:
        return FOR_LISTS
    if word.lower() == "sum":
        return "Compare the sum, as in `sum(a, b, c) >= 2`."
    if word.lower() in ACTIVATIONS:
        return f"{COMPARE_THE_SUM} For another activation, write the neuron with `weights`."
    return suggestion(word, GATES) or f"The gates are {', '.join(GATES)}."


def fix_for_vee(text: str, letter: str) -> str:
    """For the `v` of `p v q`. Whoever types that is likely to type `^` for AND."""
    wedge = ", and for AND `and`, since `^` is XOR" * ("^" in text)
    return f"For OR write `or`{wedge}. For an input `{letter}`, put `and` before it."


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
