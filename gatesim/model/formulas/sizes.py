"""How large a formula is at least, found without expanding its ranges."""

import re
from collections.abc import Container, Mapping

from gatesim.model import limits
from gatesim.model.errors import Place
from gatesim.model.formulas.tokens import KEYWORDS, TOKEN, has_comparison, tokenize
from gatesim.model.gates import GATES
from gatesim.model.names import is_range, range_size

_MINTERMS = re.compile(r"[Σ∑]?\s*m?\s*\(")
_SUMS = set("+-*/()")


def least_size(text: str, widths: Mapping[str, int], inputs: int = 0) -> tuple[int, int]:
    """Bounds from below on gates and operands.

    `widths` has the number of signals in each group. Each minterm reads all of the `inputs`.
    """
    gates = inverters = operands = 0
    before, brackets = "", [""]  # The word before each bracket that is open.
    operators = set()
    for quoted, rows, _, word, mark in TOKEN.findall(text):  # Tokens take three times as long.
        if mark:
            operators.add(mark)
            if mark == "(":
                brackets.append(before.lower())
                gates += brackets[-1] in GATES
            elif mark == ")" and len(brackets) > 1:
                brackets.pop()
        elif rows:
            numbers = set(re.findall(r"\d+", rows))
            operands += len(numbers) * inputs
            if numbers and _MINTERMS.match(rows):  # A digit stands for at most four high inputs.
                inverters = max(inverters, inputs - 4 * min(map(len, numbers)))
        elif not (quoted or word in widths or ".." in word):
            if word.lower() in KEYWORDS:
                operators.add(word)
            elif word and not word[0].isdigit():
                operands += 1
        else:
            width = widths.get(quoted.replace("``", "`") or word) or range_size(word)
            # Parity has a neuron for each binary digit of its fan-in, and each reads every operand.
            operands += width * (width.bit_length() if brackets[-1] in ("xor", "xnor") else 1)
        before = word
    if operators - _SUMS in ({"=="}, {"!="}):  # Two neurons read the sum, and one reads the other.
        return 2, 2 * operands + 1
    return max(gates + inverters, 1), operands


def check_compared_buses(text: str, at: Place, too_wide: Container[str]) -> None:
    """Refuse a node that reads a bus as a number, if its place values would pass the limit."""
    tokens = tokenize(text)
    for i, token in enumerate(tokens if has_comparison(tokens) else ()):
        if token.text in too_wide and token.is_name():
            is_opened = tokens[i - 1].symbol in ("(", ",") and tokens[i + 1].symbol in (")", ",")
            if not is_opened:
                raise limits.weight_too_large(at.shifted(token.offset))


def least_names(text: str) -> int:
    """A bound from below on the different names that a formula's ranges stand for."""
    widest: dict[str, int] = {}
    for _, _, _, word, _ in TOKEN.findall(text):
        if is_range(word):
            family = re.sub(r"\d", "", word)  # Ranges that differ only in digits may overlap.
            widest[family] = max(widest.get(family, 0), range_size(word))
    return sum(widest.values())
