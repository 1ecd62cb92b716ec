"""A parser's place in a formula: taking tokens and numbers, and failing at a column."""

import re
from typing import NoReturn

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place
from gatesim.model.formulas import hints
from gatesim.model.formulas.terms import Scope
from gatesim.model.formulas.tokens import (
    LETTER,
    NUMBERS,
    Token,
    has_comparison,
    tokenize,
    with_products_split,
)
from gatesim.model.gates import GATES
from gatesim.model.numbers import Number, parse_number

_WHOLE = re.compile(r"\d+|0b[01]+|0x[0-9a-f]+", re.ASCII | re.IGNORECASE)
_DECIMAL = re.compile(r"(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?", re.ASCII)
_ALGEBRA = {"+": "or", "*": "and", ".": "and"}
_AFTER_OPERANDS = {"'", ")", ",", "and", "or", "xor", "xnor", "nand", "nor", "implies", "iff"}
_LONGEST_WRITTEN = 200  # A longer sub-expression is of no use as a heading.


class Cursor:
    def __init__(self, text: str, at: Place | None, scope: Scope, arithmetic: bool) -> None:
        self.text, self.at, self.scope = text, at, scope
        tokens = with_products_split(tokenize(text), scope, at)
        self.arithmetic = arithmetic or has_comparison(tokens)
        for token in () if self.arithmetic else tokens:
            if token.symbol in _ALGEBRA:
                token.symbol = _ALGEBRA[token.symbol]
        self.tokens = tokens[::-1]
        """Those not yet read, with the next one last."""
        self.last = tokens[-1]
        """The token read last."""

    def _take(self) -> Token:
        self.last = self.tokens.pop()
        return self.last

    def _since(self, start: int) -> str:
        """The text read since that offset, if it is short."""
        return self.text[start : self.last.end] if self.last.end - start < _LONGEST_WRITTEN else ""

    def _close(self) -> None:
        if self.tokens[-1].symbol != ")":
            self._unexpected("a closing bracket")
        self._take()

    def _unexpected(self, wanted: str) -> NoReturn:
        token = self.tokens[-1]
        found = "the formula ends" if token.kind == "end" else f"found `{token.text[:40]}`"
        is_power = self.last.text == token.text == "*"
        fix = hints.NO_POWERS if is_power else hints.fix_for(token, self.arithmetic)
        self._fail(f"expected {wanted}, but {found}", token.offset, fix)

    def _fail(self, message: str, offset: int, fix: str | None = None) -> NoReturn:
        raise CircuitError(message, self.at and self.at.shifted(offset), fix)

    def _check_neighbours(self, left: Token, right: Token) -> None:
        """Two operands with nothing between are a product only where nothing else is likely."""
        message = f"expected an operator, but found `{right.text[:40]}`"
        if self.arithmetic:
            number = left.kind == "word" and left.text[0].isdigit()
            fix = "To multiply, write `*`." if number else hints.WORDS_FOR_LOGIC
            self._fail(message, right.offset, fix)
        if right.kind == "quoted" and left.end == right.offset and not self.scope.has(right.text):
            self._fail("a backtick starts a name, and is no NOT", right.offset, hints.FOR_NOT)
        for word in (token for token in (right, left) if token.kind == "word"):
            if word.text[0].isdigit() and not self.scope.has(word.text):
                self._fail(message, right.offset, hints.COMPARE_THE_SUM)
            if word is right and self._may_be_vee(word):
                fix = hints.fix_for_vee(self.text, word.text)
                self._fail(f"this `{word.text}` could be OR or an input", word.offset, fix)
            is_call = word is right and word.symbol in GATES and self.tokens[-2].symbol == "("
            if not (is_call or self._may_be_factor(word)):
                is_list = right.kind == "list" or NUMBERS.match(self.text, right.end)
                fix = hints.FOR_LISTS if is_list else hints.fix_for_neighbours(word.text)
                self._fail(message, right.offset, fix)

    def _may_be_vee(self, word: Token) -> bool:
        """Whether the next token is an undeclared `v` before an operand, as ∨ is often typed."""
        if word.text not in ("v", "V") or self.scope.has(word.text):
            return False
        after = self.tokens[-2]
        return after.kind != "end" and after.symbol not in _AFTER_OPERANDS

    def _may_be_factor(self, word: Token) -> bool:
        return self.scope.has(word.text) or bool(LETTER.fullmatch(word.text))

    def _number_is_next(self) -> bool:
        token = self.tokens[-1]
        if token.text[:1].isalpha():
            return False
        if token.kind == "word" and _WHOLE.fullmatch(token.text):
            return True
        if self.arithmetic and token.kind != "quoted" and not self.scope.has(token.text):
            return bool(_DECIMAL.match(self.text, token.offset))
        if token.kind == "word":
            return bool(_DECIMAL.fullmatch(token.text)) and not self.scope.has(token.text)
        # Outside arithmetic these are no numbers, but `_number` has the fitting error.
        return token.symbol == "-" and not self.arithmetic and self.tokens[-2].text[:1].isdigit()

    def _number(self) -> Number:
        token = self._take()
        text = token.text
        if text in self.scope.signals and token.kind == "word":
            message = f"a bare {text} could be the number or the signal of that name"
            self._fail(message, token.offset, f"Put the signal in backticks: `{text}`.")
        if not self.arithmetic and text not in ("0", "1"):
            text += self.tokens[-1].text * (token.symbol == "-")
            fix = f"{hints.COMPARE_THE_SUM} A name made of digits goes in backticks."
            if NUMBERS.match(self.text, max(0, self.text.rfind("(", 0, token.offset))):
                fix = hints.FOR_LISTS
            self._fail(f"{text[:40]} is neither 0 nor 1", token.offset, fix)
        if not _WHOLE.fullmatch(text):
            return self._decimal(token)
        if len(text) > limits.DIGITS:
            self._fail(f"a number may have at most {limits.DIGITS} digits", token.offset)
        if text.isdigit() and text[0] == "0" and len(text) > 1:
            fix = "Drop the leading zero for a decimal, or write binary as 0b0110."
            self._fail(f"{text[:40]} could be decimal or binary", token.offset, fix)
        return int(text, 0)

    def _decimal(self, first: Token) -> Number:
        """`.5` and `1e-3` are several tokens each, and `2x` is one."""
        text = _DECIMAL.findall(self.text, first.offset, first.offset + 2 * limits.DIGITS)[0]
        while self.last.end < first.offset + len(text):
            self._take()
        try:
            number = parse_number(text)
        except CircuitError as error:
            raise error.placed(self.at and self.at.shifted(first.offset)) from None
        if rest := self.text[first.offset + len(text) : self.last.end][:40]:
            message = f"`{text}{rest}` is neither a number nor a signal"
            self._fail(message, first.offset, f"To multiply, write `{text}*{rest}`.")
        return number
