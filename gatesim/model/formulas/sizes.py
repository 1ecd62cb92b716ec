"""How large a formula is at least, found without expanding its ranges."""

import re
from collections.abc import Mapping

from gatesim.model.formulas.tokens import KEYWORDS, TOKEN
from gatesim.model.gates import GATES
from gatesim.model.names import is_range, range_size


def least_size(text: str, widths: Mapping[str, int]) -> tuple[int, int]:
    """Bounds from below on gates and operands. `widths` has the number of signals in each group."""
    calls = operands = 0
    before, brackets = "", [""]  # The word before each bracket that is open.
    for quoted, _, _, word, mark in TOKEN.findall(text):  # Tokens would take three times as long.
        if mark == "(":
            brackets.append(before.lower())
            calls += brackets[-1] in GATES
        elif mark == ")" and len(brackets) > 1:
            brackets.pop()
        elif quoted or word in widths or (word and word.lower() not in KEYWORDS):
            width = widths.get(quoted.replace("``", "`") or word) or range_size(word)
            # Parity has a neuron for each binary digit of its fan-in, and each reads every operand.
            operands += width * (width.bit_length() if brackets[-1] in ("xor", "xnor") else 1)
        before = word
    return max(calls, 1), operands


def least_names(text: str) -> int:
    """A bound from below on the different names that a formula's ranges stand for."""
    widest: dict[str, int] = {}
    for _, _, _, word, _ in TOKEN.findall(text):
        if is_range(word):
            family = re.sub(r"\d", "", word)  # Ranges that differ only in digits may overlap.
            widest[family] = max(widest.get(family, 0), range_size(word))
    return sum(widest.values())
