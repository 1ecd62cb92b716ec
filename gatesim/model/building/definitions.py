"""A circuit from formulas alone, as `-e` gives them: finding its inputs and naming its outputs."""

import re
import unicodedata
import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gatesim.model import limits
from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, Place, Source, listing, suggestion, wrong_type
from gatesim.model.formulas.hints import FOR_NOT
from gatesim.model.formulas.parser import parse_node
from gatesim.model.formulas.sizes import least_names, least_size
from gatesim.model.formulas.terms import Scope, names_in
from gatesim.model.formulas.tokens import (
    KEYWORDS,
    LETTER,
    Token,
    is_algebraic,
    is_bare_sum,
    tokenize,
    with_products_split,
)
from gatesim.model.names import expand_range, unused_name, unused_names

# `F =` or `F(A,B,C) =`, at the start of a line.
_HEAD = re.compile(
    r"""^[ \t]*+ (?P<output> `(?:[^`\n]|``)++` | \w(?:[\w.]++|\[\d+\])*+ ) [ \t]*+
    (?: \( (?P<inputs> (?:`[^`\n]*+`|[^()`\n])*+ ) \) [ \t]*+ )? =(?![=<>]) [ \t]*+""",
    re.VERBOSE | re.MULTILINE,
)
_OPERATOR = re.compile(r"(?:not|n?and|n?or|xn?or)(?![\w.\[])", re.IGNORECASE)


class _Equation(NamedTuple):
    """`output(inputs) = text`. An output that is not named is empty."""

    output: str
    inputs: Sequence[str]
    text: str
    at: Place


def from_formula(*formulas: str | list[str] | tuple[str, ...]) -> Circuit:
    """The circuit of one or more formulas, such as `"a and not b"` or `"F(A,B) = A'B + AB'"`."""
    texts: list[str] = []
    for given in formulas:
        for text in given if isinstance(given, list | tuple) else [given]:
            if not isinstance(text, str):
                raise wrong_type("a formula as text", given)
            texts.append(text)
    return formula_circuit(texts)


def formula_circuit(
    texts: Sequence[str], like: Circuit | None = None, beside: Sequence[str] = ()
) -> Circuit:
    """The circuit with an output for each formula.

    It starts with the inputs of `like`, and their buses. `beside` holds the command's other
    formulas, which help to decide whether `AB` is one name or two.
    """
    equations = _read(texts)
    if not equations:
        raise CircuitError("there is no formula", fix="Give one, such as `a and not b`.")
    builder = Builder("formula", "; ".join(texts))
    kinds = {name: like.kinds[name] for name in like.inputs} if like else {}
    buses = {n: b for n, b in like.buses.items() if kinds.keys() >= set(b)} if like else {}
    scope = _scope(equations, _read(beside), Scope(kinds, buses, list(kinds)))
    if not (like or any(equation.inputs for equation in equations)):
        _note_products(scope.inputs, "; ".join(texts))
    for name in scope.inputs:
        builder.add_input(name, kinds.get(name, "bit"))
    for bus, bits in buses.items():
        if builder.input_kinds.keys() >= set(bits):
            builder.add_bus(bus, bits)
    names = _output_names(equations, {*scope.signals, *buses})
    for equation, output in zip(equations, names, strict=True):
        if output in builder.input_kinds and not _passes_input(equation):
            message = f"`{output}` is both an input and an output"
            raise CircuitError(message, equation.at, "Give the output another name.")
        if not _passes_input(equation):
            builder.add_formula(output, _as_node(equation.text, scope), equation.at)
        builder.add_output(output, at=equation.at)
    return builder.build()


def _note_products(inputs: Sequence[str], text: str) -> None:
    """With no `'` or `+` in sight, the `AB` of `S = A ⊕ B; C = AB` is one name."""
    for name in filter(str.isalpha, inputs):
        if len(name) > 1 and f"`{name}`" not in text and all(map(inputs.__contains__, name)):
            message = f"`{name}` is read as one input; for a product, write `{' and '.join(name)}`"
            warnings.warn(Note(message), stacklevel=2)


def inputs_of(texts: Sequence[str]) -> Sequence[str]:
    """The inputs that the circuit of these formulas would have."""
    return _scope(_read(texts), [], Scope()).inputs


def names_output(text: str) -> bool:
    """Whether a formula starts with `name =`."""
    return bool(_HEAD.match(text))


def _read(texts: Sequence[str]) -> list[_Equation]:
    equations = [equation for text in texts for equation in _equations(text)]
    nodes = edges = 0
    for equation in equations:
        gates, operands = least_size(equation.text, {}, len(equation.inputs))
        nodes, edges = nodes + gates, edges + operands
        inputs = max(len(equation.inputs), least_names(equation.text))
        limits.check_size(nodes + inputs, edges, equation.at)
    return equations


def _equations(text: str) -> Iterator[_Equation]:
    """The formulas in a text. A new one starts after `;`, or on a line that begins `name =`."""
    source = Source("formula", text)
    lines = [0, *(end.end() for end in re.finditer("\r\n?|\n", text))]

    def place(offset: int) -> Place:
        line = bisect_right(lines, offset)
        return Place(source, line, offset - lines[line - 1] + 1)

    semicolons = [token.offset for token in tokenize(text) if token.symbol == ";"]
    for semicolon, end in pairwise([-1, *semicolons, len(text)]):
        start, piece = semicolon + 1, text[semicolon + 1 : end]
        heads = list(_HEAD.finditer(piece))
        first, *ends = [*(head.start() for head in heads), len(piece)]
        if unnamed := piece[:first].strip():
            yield _Equation("", (), unnamed, place(start + piece.index(unnamed)))
        for head, stop in zip(heads, ends, strict=True):
            inputs = _head_inputs(head["inputs"] or "", place(start + max(0, head.start("inputs"))))
            output, formula = tokenize(head["output"])[0].text, piece[head.end() : stop].rstrip()
            yield _Equation(output, inputs, formula, place(start + head.end()))


def _head_inputs(text: str, at: Place) -> list[str]:
    """The names between the brackets of `F(A,B,C)`."""
    names: dict[str, None] = {}
    tokens = tokenize(text)
    for token, after in zip(tokens[::2], tokens[1::2], strict=False):
        if not token.is_name() or (after.symbol != "," and after.kind != "end"):
            fix = "To name the inputs write `F(A,B,C) =`; to compare, `==`."
            place = at.shifted((after if token.is_name() else token).offset)
            raise CircuitError("expected the names of inputs, with commas between", place, fix)
        for name in expand_range(token.text) if token.kind == "word" else [token.text]:
            if name in names:
                raise CircuitError(f"input `{name}` is listed twice", at.shifted(token.offset))
            names[name] = None
        limits.check_size(len(names), 0, at)
    return list(names)


def _scope(equations: Sequence[_Equation], others: Sequence[_Equation], given: Scope) -> Scope:
    """The given names, with the formulas' outputs and inputs."""
    scope = given.with_signals(e.output for e in equations if e.output and not _passes_input(e))
    inputs = _declared_inputs(equations, scope) or _found_inputs(equations, others, scope)
    return scope.with_signals(inputs)._replace(inputs=inputs)


def _passes_input(equation: _Equation) -> bool:
    """Whether it is `a = a`, which makes an input an output too."""
    return [token.text for token in tokenize(equation.text)[:-1]] == [equation.output]


def _declared_inputs(equations: Sequence[_Equation], scope: Scope) -> list[str]:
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
                fix = suggestion(name, inputs) or "Add it to those in the brackets."
                raise CircuitError(f"`{name}` is not a declared input", at.shifted(offset), fix)
    return inputs


def _found_inputs(
    equations: Sequence[_Equation], others: Sequence[_Equation], scope: Scope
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
    equations: Sequence[_Equation], others: Sequence[_Equation], scope: Scope, algebraic: bool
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
                "Declare the inputs, as in `F(sel,a,b) = sel a + sel' b`, or write the logic"
                " with `not`, `and` and `or`.",
            )
    return letters


def _words(equation: _Equation) -> Iterator[tuple[Token, Place]]:
    """The words that are no keyword, number or range."""
    for token, after in pairwise(tokenize(equation.text)):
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


def _as_node(text: str, scope: Scope) -> str:
    """A node may not be just `a + b`, so it gets brackets, and a saved file loads."""
    return f"({text})" if is_bare_sum(with_products_split(tokenize(text), scope, None)) else text


def _output_names(equations: Sequence[_Equation], taken: set[str]) -> list[str]:
    """A lone unnamed output is `y`, or `out` if that is taken. Several are `y1`, `y2`, ..."""
    if sum(not equation.output for equation in equations) > 1:
        spare = unused_names("y", taken)
    else:
        spare = iter([unused_name("out", taken) if "y" in taken else "y"])
    return [equation.output or next(spare) for equation in equations]
