"""Parsing formulas: logic for nodes, and logic with arithmetic for `expect`."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, suggestion
from gatesim.model.gates import GATES
from gatesim.model.names import expand_range, is_range, range_size

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

_TOKEN = re.compile(
    r"`(?P<quoted>(?:[^`]|``)+)`|(?P<word>\w(?:[\w.]++|\[\d+\])*)|(?P<mark>[<>=!]=|&&|\|\||\S)"
)
_NUMBER = re.compile(r"\d+|0b[01]+|0x[0-9a-f]+", re.ASCII | re.IGNORECASE)
_SPELLINGS = {
    **dict.fromkeys(("~", "!", "¬"), "not"),
    **dict.fromkeys(("&", "&&", "∧"), "and"),
    **dict.fromkeys(("^", "⊕"), "xor"),
    **dict.fromkeys(("|", "||", "∨"), "or"),
    "−": "-",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
}
_NOT, _NEGATE = 4, 8
_BINDING = {
    "or": 1,
    "nor": 1,
    "xor": 2,
    "xnor": 2,
    "and": 3,
    "nand": 3,
    **dict.fromkeys(COMPARISONS, 5),
    "+": 6,
    "-": 6,
    "*": 7,
    "%": 7,
}
_FIXES = {
    "+": "For OR write `or`; for XOR, `xor`.",
    "*": "For AND write `and`.",
    "·": "For AND write `and`.",
    "'": "For NOT write `not a`.",
    "-": "For NOT write `not a`. A name with a dash goes in backticks.",
    "=": "A formula has no left-hand side. In `expect`, compare with `==`.",
    "`": "Close the backtick.",
}


class Term(NamedTuple):
    """One step of a formula, which is a tuple of terms with the result last.

    `op` is "name" or "number" (see `value`), a gate, a comparison, "+", "-", "*", "%" or "negate".
    `operands` are positions of earlier terms. `offset` is the position in the text.
    """

    op: str
    operands: tuple[int, ...] = ()
    value: str | int = ""
    offset: int = 0


@dataclass(slots=True)
class _Token:
    kind: str
    text: str
    symbol: str
    offset: int


def parse_logic(
    text: str,
    at: Place | None = None,
    signals: Container[str] = (),
    groups: Mapping[str, Sequence[str]] | None = None,
) -> tuple[Term, ...]:
    """Parse a node's formula. Among a gate's operands, a name in `groups` stands for many."""
    return _Parser(text, at, signals, groups or {}, arithmetic=False).parse()


def parse_arithmetic(
    text: str,
    at: Place | None = None,
    signals: Container[str] = (),
    buses: Mapping[str, Sequence[str]] | None = None,
) -> tuple[Term, ...]:
    """Parse an `expect` formula, where a bus is a number."""
    return _Parser(text, at, signals, buses or {}, arithmetic=True).parse()


def names_in(terms: Sequence[Term]) -> dict[str, int]:
    """The names that a formula reads, each with the offset of its first appearance."""
    names: dict[str, int] = {}
    for term in terms:
        if term.op == "name":
            names.setdefault(str(term.value), term.offset)
    return names


def least_size(text: str, widths: Mapping[str, int]) -> tuple[int, int]:
    """Bounds from below on a formula's gates and operands, with nothing expanded.

    `widths` has the number of signals in each group.
    """
    calls = operands = 0
    before, brackets = "", [""]  # The word before each bracket that is open.
    for quoted, word, mark in _TOKEN.findall(text):
        if mark == "(":
            brackets.append(before.lower())
            calls += brackets[-1] in GATES
        elif mark == ")" and len(brackets) > 1:
            brackets.pop()
        elif quoted or word in widths or (word and word.lower() not in GATES):
            width = widths.get(quoted.replace("``", "`") or word) or range_size(word)
            # Parity has a neuron for each binary digit of its fan-in, and each reads every operand.
            operands += width * (width.bit_length() if brackets[-1] in ("xor", "xnor") else 1)
        before = word
    return max(calls, 1), operands


def least_names(text: str) -> int:
    """A bound from below on the different names that a formula's ranges stand for."""
    widest: dict[str, int] = {}
    for _, word, _ in _TOKEN.findall(text):
        if is_range(word):
            family = re.sub(r"\d", "", word)  # Ranges that differ only in digits may overlap.
            widest[family] = max(widest.get(family, 0), range_size(word))
    return sum(widest.values())


class _Parser:
    """Precedence climbing. Each method returns the position of the term that it read."""

    def __init__(
        self,
        text: str,
        at: Place | None,
        signals: Container[str],
        groups: Mapping[str, Sequence[str]],
        arithmetic: bool,
    ) -> None:
        self.at, self.signals, self.groups, self.arithmetic = at, signals, groups, arithmetic
        self.terms: list[Term] = []
        self.depth = 0
        self.tokens = [*map(self._token, _TOKEN.finditer(text)), _Token("end", "", "", len(text))]
        self.tokens.reverse()

    @staticmethod
    def _token(match: re.Match[str]) -> _Token:
        kind, text = str(match.lastgroup), match[0]
        if kind == "quoted":
            return _Token(kind, text[1:-1].replace("``", "`"), "", match.start())
        return _Token(kind, text, _SPELLINGS.get(text) or text.lower(), match.start())

    def parse(self) -> tuple[Term, ...]:
        try:
            self._expression()
        except RecursionError:  # Every kind of operator at each of the levels can come to this.
            self._refuse_depth()
        if self.tokens[-1].kind != "end":
            self._unexpected("an operator such as `and`")
        return tuple(self.terms)

    def _expression(self, tighter_than: int = 0) -> int:
        left = self._operand()
        while (binding := _BINDING.get(self.tokens[-1].symbol, 0)) > tighter_than:
            if binding > _NOT and not self.arithmetic:
                self._unexpected("a logic operator")
            operators, operands = [], [left]
            while _BINDING.get(self.tokens[-1].symbol) == binding:
                operators.append(self.tokens.pop())
                operands.append(self._expression(binding))
            join = self._join_arithmetic if binding > _NOT else self._join_logic
            left = join(operators, operands)
        return left

    def _nested(self, tighter_than: int = 0) -> int:
        self.depth += 1
        if self.depth > limits.NESTING:
            self._refuse_depth()
        result = self._expression(tighter_than)
        self.depth -= 1
        return result

    def _refuse_depth(self) -> NoReturn:
        message = f"a formula may nest at most {limits.NESTING} levels deep"
        self._fail(message, self.tokens[-1].offset, "Give its inner parts nodes of their own.")

    def _join_logic(self, operators: list[_Token], operands: list[int]) -> int:
        inverting = [token for token in operators if token.symbol in ("nand", "nor", "xnor")]
        gate = (inverting or operators)[0]
        # One xnor among xors means the same however it is bracketed.
        if inverting and len(inverting if gate.symbol == "xnor" else operators) > 1:
            first, second = operators[0].symbol, operators[1].symbol
            self._fail(
                f"a chain of operators with `{gate.symbol}` in it can be read in two ways",
                gate.offset,
                f"Add brackets, as in `(a {first} b) {second} c`, "
                f"or write `{gate.symbol}(a, b, c)` for one gate.",
            )
        return self._gate(gate, operands)

    def _join_arithmetic(self, operators: list[_Token], operands: list[int]) -> int:
        if operators[0].symbol in COMPARISONS and len(operators) > 1:
            fix = "Write `a < b and b < c`."
            self._fail("comparisons cannot be chained", operators[1].offset, fix)
        left = operands[0]
        for token, right in zip(operators, operands[1:], strict=True):
            divisor = self.terms[right].value
            if token.symbol == "%" and not (isinstance(divisor, int) and divisor.bit_count() == 1):
                self._fail("`%` takes a power of two", token.offset, "Write `% 16`, for example.")
            left = self._add(Term(token.symbol, (left, right), offset=token.offset))
        return left

    def _operand(self) -> int:
        token = self.tokens[-1]
        if token.kind in ("mark", "end") and not (
            token.symbol in ("(", "not") or (token.symbol == "-" and self.arithmetic)
        ):
            self._unexpected("a name")
        self.tokens.pop()
        after = self.tokens[-1]
        if token.symbol == "(":
            inner = self._nested()
            self._close()
            return inner
        if token.symbol == "-":
            return self._add(Term("negate", (self._nested(_NEGATE),), offset=token.offset))
        if token.symbol == "not" and after.kind != "end" and after.symbol not in (",", ")"):
            return self._gate(token, [self._nested(_NOT)])
        if token.kind == "mark":
            self._unexpected("a name")
        if token.kind == "word" and after.symbol == "(":
            return self._call(token)
        if token.kind == "word" and _NUMBER.fullmatch(token.text):
            return self._number(token)
        if token.symbol in ("true", "false") and not self._is_known(token.text):
            return self._add(Term("number", value=int(token.symbol == "true"), offset=token.offset))
        if token.kind == "word" and ".." in token.text and not self._is_known(token.text):
            self._fail(
                f"`{token.text[:40]}` looks like a range, and one name belongs here",
                token.offset,
                "A range goes in a gate of many inputs, as in `and(x0..x3)`."
                " A name with two dots goes in backticks.",
            )
        return self._add(Term("name", value=token.text, offset=token.offset))

    def _is_known(self, name: str) -> bool:
        return name in self.signals or name in self.groups

    def _call(self, gate: _Token) -> int:
        if gate.symbol not in GATES:
            fix = suggestion(gate.text, GATES) or f"The gates are {', '.join(GATES)}."
            self._fail(f"there is no gate `{gate.text}`", gate.offset, fix)
        operands: list[int] = []
        while not operands or self.tokens[-1].symbol == ",":
            self.tokens.pop()
            operands += self._many_names() or [self._nested()]
        self._close()
        if gate.symbol == "buffer" and len(operands) > 1:
            self._fail("`buffer` takes one operand", gate.offset)
        return self._gate(gate, operands)

    def _many_names(self) -> list[int]:
        """The terms for a range or a group that is a whole operand of a call, if one is next."""
        token = self.tokens[-1]
        if token.kind in ("mark", "end") or self.tokens[-2].symbol not in (",", ")"):
            return []
        if token.text in self.groups and not self.arithmetic:
            names = self.groups[token.text]
        elif token.kind == "word" and is_range(token.text):
            try:
                names = expand_range(token.text)
            except CircuitError as error:
                raise error.placed(self.at and self.at.shifted(token.offset)) from None
        else:
            return []
        self.tokens.pop()
        limits.check_size(0, len(self.terms) + len(names), self.at)
        return [self._add(Term("name", value=name, offset=token.offset)) for name in names]

    def _number(self, token: _Token) -> int:
        text = token.symbol
        if token.text in self.signals:
            self._fail(
                f"a bare {text} could be the number or the signal of that name",
                token.offset,
                f"Put the signal in backticks: `{token.text}`.",
            )
        if not self.arithmetic and text not in ("0", "1"):
            fix = "A name made of digits goes in backticks."
            self._fail(f"{text[:40]} is neither 0 nor 1", token.offset, fix)
        if len(text) > limits.DIGITS:
            self._fail(f"a number may have at most {limits.DIGITS} digits", token.offset)
        if text.isdigit() and text[0] == "0" and len(text) > 1:
            fix = "Drop the leading zero for a decimal, or write binary as 0b0110."
            self._fail(f"{text[:40]} could be decimal or binary", token.offset, fix)
        value = int(text, 0)
        return self._add(Term("number", value=value, offset=token.offset))

    def _gate(self, gate: _Token, operands: list[int]) -> int:
        for term in (self.terms[position] for position in operands) if self.arithmetic else ():
            if term.op == "name" and len(self.groups.get(str(term.value), "")) > 1:
                fix = f"Name its bits, or compare it: `{term.value} != 0`."
                self._fail(
                    f"`{gate.text}` takes bits, and `{term.value}` is a bus", term.offset, fix
                )
            if term.op not in ("name", *GATES, *COMPARISONS) and term.value not in (0, 1):
                fix = "Compare the number with something, or add brackets."
                self._fail(f"`{gate.text}` takes bits, and this is a number", term.offset, fix)
        return self._add(Term(gate.symbol, tuple(operands), offset=gate.offset))

    def _add(self, term: Term) -> int:
        self.terms.append(term)
        return len(self.terms) - 1

    def _close(self) -> None:
        if self.tokens[-1].symbol != ")":
            self._unexpected("a closing bracket")
        self.tokens.pop()

    def _unexpected(self, wanted: str) -> NoReturn:
        token = self.tokens[-1]
        found = "the formula ends" if token.kind == "end" else f"found `{token.text}`"
        fix = _FIXES.get(token.symbol)
        if not fix and token.kind != "end" and token.symbol not in ("(", ")", ",", *GATES):
            fix = "A name with spaces or signs in it goes in backticks."
        self._fail(f"expected {wanted}, but {found}", token.offset, fix)

    def _fail(self, message: str, offset: int, fix: str | None = None) -> NoReturn:
        raise CircuitError(message, self.at and self.at.shifted(offset), fix)
