"""Cutting the text of `-e` into equations, each with the output and inputs that it names."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, Source
from gatesim.model.formulas.sizes import least_names, least_size
from gatesim.model.formulas.tokens import (
    tokenize,
)
from gatesim.model.names import expand_range

# `F =` or `F(A,B,C) =`, at the start of a line.
_HEAD = re.compile(
    r"""^[ \t]*+ (?P<output> `(?:[^`\n]|``)++` | \w(?:[\w.]++|\[\d+\])*+ ) [ \t]*+
    (?: \( (?P<inputs> (?:`[^`\n]*+`|[^()`\n])*+ ) \) [ \t]*+ )? =(?![=<>]) [ \t]*+""",
    re.VERBOSE | re.MULTILINE,
)


class Equation(NamedTuple):
    """`output(inputs) = text`. An output that is not named is empty."""

    output: str
    inputs: Sequence[str]
    text: str
    at: Place


def read_equations(texts: Sequence[str]) -> list[Equation]:
    """The equations in the texts. Any that would make too large a circuit is refused."""
    equations = [equation for text in texts for equation in _equations(text)]
    nodes = edges = 0
    for equation in equations:
        gates, operands = least_size(equation.text, {}, len(equation.inputs))
        nodes, edges = nodes + gates, edges + operands
        inputs = max(len(equation.inputs), least_names(equation.text))
        limits.check_size(nodes + inputs, edges, equation.at)
    return equations


def names_output(text: str) -> bool:
    """Whether a formula starts with `name =`."""
    return bool(_HEAD.match(text))


def _equations(text: str) -> Iterator[Equation]:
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
            yield Equation("", (), unnamed, place(start + piece.index(unnamed)))
        for head, stop in zip(heads, ends, strict=True):
            inputs = _head_inputs(head["inputs"] or "", place(start + max(0, head.start("inputs"))))
            output, formula = tokenize(head["output"])[0].text, piece[head.end() : stop].rstrip()
            yield Equation(output, inputs, formula, place(start + head.end()))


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


def passes_input(equation: Equation) -> bool:
    """Whether it is `a = a`, which makes an input an output too."""
    return [token.text for token in tokenize(equation.text)[:-1]] == [equation.output]
