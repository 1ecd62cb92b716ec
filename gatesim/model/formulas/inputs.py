"""Finding the inputs of formulas that stand in no file, and so whether `AB` is one or two."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gatesim.model.errors import CircuitError, Place, listing, suggestion
from gatesim.model.formulas.equations import Equation, passes_input, read_equations
from gatesim.model.formulas.hints import FOR_LISTS, FOR_NOT
from gatesim.model.formulas.parser import parse_node
from gatesim.model.formulas.terms import Scope, names_in
from gatesim.model.formulas.tokens import (
    KEYWORDS,
    LETTER,
    Token,
    is_algebraic,
    tokenize,
    with_products_split,
)

_OPERATOR = re.compile(r"(?:not|n?and|n?or|xn?or)(?![\w.\[])", re.IGNORECASE)


def inputs_of(texts: Sequence[str]) -> Sequence[str]:
    """The inputs that the circuit of these formulas would have."""
    return scope_of(read_equations(texts), [], Scope()).inputs


def scope_of(equations: Sequence[Equation], others: Sequence[Equation], given: Scope) -> Scope:
    """The given names, with the formulas' outputs and inputs."""
    scope = given.with_signals(e.output for e in equations if e.output and not passes_input(e))
    inputs = _declared_inputs(equations, scope) or _found_inputs(equations, others, scope)
    return scope.with_signals(inputs)._replace(inputs=inputs)


def _declared_inputs(equations: Sequence[Equation], scope: Scope) -> list[str]:
    """The inputs that the formulas list in brackets, if any does. No others may then be read."""
    declared = [name for equation in equations for name in equation.inputs]
    if not declared:
        return []
    # Rows are numbered over the declared inputs, whatever the circuit being checked has.
    has_rows = any(token.kind == "list" for e in equations for token in tokenize(e.text))
    inputs = list(dict.fromkeys(declared if has_rows else [*scope.inputs, *declared]))
    scope = scope.with_signals(inputs)._replace(inputs=inputs)
    for _, own, text, at in equations:
        lists = [token for token in tokenize(text) if token.kind == "list"]
        if lists and own and own != inputs:
            message = f"rows are numbered over all of the inputs in order: {listing(inputs)}"
            fix = "Declare just those, in that order."
            raise CircuitError(message, at.shifted(lists[0].offset), fix)
        for name, offset in _names_read(text, at, scope).items():
            if not scope.has(name):
                fix = _fix_for_undeclared(name, inputs)
                raise CircuitError(f"`{name}` is not a declared input", at.shifted(offset), fix)
    return inputs


def _fix_for_undeclared(name: str, inputs: Sequence[str]) -> str:
    if re.fullmatch(r"[mM]\d+", name):
        return FOR_LISTS
    if set(name.swapcase()) <= set(inputs):
        return f"Capitals and small letters differ. Did you mean `{name.swapcase()}`?"
    return suggestion(name, inputs) or "Add it to those in the brackets."


def _found_inputs(
    equations: Sequence[Equation], others: Sequence[Equation], scope: Scope
) -> list[str]:
    """The names read: in order of appearance, or in alphabetical order in algebraic notation."""
    algebraic = any(is_algebraic(equation.text) for equation in (*equations, *others))
    letters = _letters(equations, others, scope, algebraic)
    with_letters = scope.with_signals(letters)
    found: dict[str, None] = {}
    for _, _, text, at in equations:
        for name, offset in _names_read(text, at, with_letters).items():
            if scope.has(name):
                continue
            if _OPERATOR.match(text, offset):
                fix = "Give it its operands. An input of that name goes in backticks."
                raise CircuitError(f"`{name}` lacks an operand", at.shifted(offset), fix)
            found[name] = None
    return [*scope.inputs, *(sorted(found, key=_alphabetical) if algebraic else found)]


def _names_read(text: str, at: Place, scope: Scope) -> dict[str, int]:
    return names_in(parse_node(text, at, scope, in_file=False).terms)


def _letters(
    equations: Sequence[Equation], others: Sequence[Equation], scope: Scope, algebraic: bool
) -> set[str]:
    """The single letters that the words are products of: `A.B` always, and `AB` in algebra."""
    words = [word for equation in equations for word in _words(equation)]
    spellings = {
        re.sub(r"[\d₀-₉]", "", factor)
        for word, _ in (*words, *(word for other in others for word in _words(other)))
        for factor in word.text.split(".")
    }
    words_with = Counter(letter for spelling in spellings for letter in set(spelling))
    letters: set[str] = set()
    for word, at in words:
        if scope.has(word.text) or len(with_products_split([word], scope, at)) > 1:
            continue
        if algebraic and "\N{COMBINING MACRON}" in unicodedata.normalize("NFD", word.text):
            raise CircuitError("a bar over a letter is not read", at.shifted(word.offset), FOR_NOT)
        if word.text in ("v", "V"):  # Alone it may mean OR, which the parser then asks about.
            continue
        factors = [f for f in word.text.removesuffix(".").split(".") if not scope.has(f)]
        if not algebraic:
            if "." in word.text and all(map(LETTER.fullmatch, factors)):
                letters.update(factors)
        elif all(_is_product(factor, words_with) for factor in factors):
            letters.update(letter[0] for letter in LETTER.finditer(word.text))
        else:
            raise CircuitError(
                f"`{word.text[:40]}` could be one name, or a product of single letters",
                at.shifted(word.offset),
                _fix_for_product(words, scope),
            )
    return letters


def _fix_for_product(words: Sequence[tuple[Token, Place]], scope: Scope) -> str:
    unknown = (word.text for word, _ in words if not scope.has(word.text))
    letters = {letter[0] for word in unknown for letter in LETTER.finditer(word)}
    head = ",".join(sorted(letters, key=_alphabetical)[:26])
    return (
        f"Declare the inputs: `F({head}) = ...` for single letters,"
        " or as in `F(sel,a,b) = sel a + sel' b` for longer names."
    )


def _words(equation: Equation) -> Iterator[tuple[Token, Place]]:
    """The words that are no keyword, number or range."""
    for token, after in pairwise(tokenize(equation.text)):
        if token.text == "\\":  # LaTeX, for which the parser has the better error.
            break
        is_keyword = token.symbol in KEYWORDS or (token.symbol, after.symbol) == ("sum", "(")
        is_name = token.kind == "word" and not token.text[0].isdigit() and ".." not in token.text
        if is_name and not is_keyword:
            yield token, equation.at


def _is_product(word: str, words_with: Counter[str]) -> bool:
    """Whether it is one letter, two capitals, or letters that each occur in another word too."""
    found = LETTER.findall(word)
    if not found or "".join(map("".join, found)) != word:
        return False
    letters = [letter for letter, _ in found]
    two_capitals = len(letters) == 2 and all(map(str.isupper, letters))
    return len(letters) == 1 or two_capitals or all(words_with[letter] > 1 for letter in letters)


def _alphabetical(name: str) -> tuple[str, int, str]:
    """`x2` comes before `x10`."""
    stem = name.rstrip("0123456789")
    return stem.casefold(), len(name), name
