"""The one grammar of formulas: logic in words, signs or algebra, and arithmetic.

In `expect` and in a formula that has a comparison, `+` and `*` are arithmetic. Elsewhere they are
OR and AND.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, NoReturn

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, suggestion
from gatesim.model.formulas import hints
from gatesim.model.formulas.cursor import Cursor
from gatesim.model.formulas.minterms import read_rows
from gatesim.model.formulas.terms import COMPARISONS, CONNECTIVES, Scope, Term
from gatesim.model.formulas.tokens import LETTER, Token, is_bare_sum
from gatesim.model.gates import GATES
from gatesim.model.names import expand_range, is_range
from gatesim.model.numbers import Number, Ratio

# How tightly each operator binds.
_ARROW, _OR, _XOR, _AND, _NOT, _COMPARE, _ADD, _MULTIPLY, _NEGATE = range(1, 10)
_CONNECTIVES = {
    **dict.fromkeys(("implies", "iff"), _ARROW),
    **dict.fromkeys(("or", "nor"), _OR),
    **dict.fromkeys(("xor", "xnor"), _XOR),
    **dict.fromkeys(("and", "nand"), _AND),
}
_ARITHMETIC = {
    **_CONNECTIVES,
    **dict.fromkeys(COMPARISONS, _COMPARE),
    **dict.fromkeys(("+", "-"), _ADD),
    **dict.fromkeys(("*", "/", "%"), _MULTIPLY),
}


class NodeFormula(NamedTuple):
    terms: tuple[Term, ...]
    dont_cares: tuple[int, ...] = ()
    """The rows that `d(...)` lists."""


def parse_node(text: str, at: Place | None, scope: Scope, in_file: bool = True) -> NodeFormula:
    """Parse a node's formula. Its buses are opened into their members."""
    parser = _Parser(text, at, scope, "node")
    if in_file and "+" in text and is_bare_sum(parser.tokens[::-1]):
        fix = "For OR write `or`. For a neuron, compare the sum: `a + b >= 1`."
        raise CircuitError("this `+` could be OR or a sum", at and at.shifted(text.find("+")), fix)
    dont_cares = parser.take_dont_cares()
    return NodeFormula(parser.parse(), dont_cares)


def parse_logic(text: str, at: Place | None, scope: Scope) -> tuple[Term, ...]:
    """Parse a condition, which is true or false on each row."""
    return _Parser(text, at, scope, "condition").parse()


def parse_arithmetic(text: str, at: Place | None, scope: Scope) -> tuple[Term, ...]:
    """Parse an `expect` formula, which may give any number."""
    return _Parser(text, at, scope, "expect").parse()


class _Parser(Cursor):
    """Precedence climbing. A method that reads a sub-expression returns its term's position."""

    def __init__(self, text: str, at: Place | None, scope: Scope, role: str) -> None:
        super().__init__(text, at, scope, arithmetic=role == "expect")
        self.role = role
        self.binding = _ARITHMETIC if self.arithmetic else _CONNECTIVES
        self.terms: list[Term] = []
        self.complements: dict[str, int] = {}
        self.depth = 0

    def take_dont_cares(self) -> tuple[int, ...]:
        """Remove the `+ d(...)` that may end the formula, and give its rows."""
        if len(self.tokens) < 3 or self.tokens[1].kind != "list":
            return ()
        free = read_rows(self.tokens[1], self.scope.inputs, self.at)
        if free.kind != "d":
            return ()
        joined = self.tokens[2].symbol in ("or", "and", "+", ",")
        del self.tokens[1 : 3 if joined else 2]
        for token in (token for token in self.tokens if token.kind == "list"):
            for row in read_rows(token, self.scope.inputs, self.at).rows:
                if row in free.rows:
                    message = f"row {row} is listed as a don't-care, and before that too"
                    self._fail(message, free.rows[row], "Keep it in one list.")
        return tuple(free.rows)

    def parse(self) -> tuple[Term, ...]:
        try:
            result = self._expression()
        except RecursionError:  # Every kind of operator at each of the levels can come to this.
            self._refuse_depth()
        if self.tokens[-1].symbol == ")":
            self._fail("this bracket was never opened", self.tokens[-1].offset, "Remove it.")
        if self.tokens[-1].kind != "end":
            self._unexpected("an operator such as `and`")
        if self.role != "expect" and not self._is_bit(self.terms[result]):
            message = "this gives a number, where high or low is needed"
            self._fail(message, self.terms[result].offset, hints.COMPARE_THE_SUM)
        return tuple(self.terms)

    # Operators

    def _expression(self, tighter_than: int = 0) -> int:
        start = self.tokens[-1].offset
        left = self._primed()
        while (binding := self._next_binding()) > tighter_than:
            operators, operands = [], [left]
            while self._next_binding() == binding:
                operators.append(self._operator())
                operands.append(self._expression(binding))
            join = self._join_arithmetic if binding > _NOT else self._join_logic
            left = join(operators, operands, start)
        return left

    def _next_binding(self) -> int:
        """How tightly the next operator binds; 0 if none follows. Side by side is AND."""
        token = self.tokens[-1]
        if token.symbol in self.binding:
            return self.binding[token.symbol]
        if token.kind == "mark":
            return _AND if token.symbol in ("(", "not") else 0
        return 0 if token.kind == "end" or token.symbol == "not" else _AND

    def _operator(self) -> Token:
        token = self.tokens[-1]
        if token.symbol not in self.binding:
            self._check_neighbours(self.last, token)
            return Token("mark", "and", "and", token.offset, token.offset)
        if token.text == "=>" and re.match(r"[-−.]?\d", self.text[token.end :][:99].lstrip()):
            self._fail("`=>` means implies, and a number follows it", token.offset, "Write `>=`.")
        if self.text.startswith("<- ", token.offset):
            fix = "Write `b -> a` for the arrow, or `a < -b` for the comparison."
            self._fail("`<-` could be an arrow, or `<` and a minus", token.offset, fix)
        return self._take()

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
            if word.text == "v" and word is right and not self.scope.has("v"):
                fix = "For OR write `or`. For an input `v`, put `and` before it."
                self._fail("this `v` could be OR or an input", word.offset, fix)
            is_call = word is right and word.symbol in GATES and self.tokens[-2].symbol == "("
            if not (is_call or self._may_be_factor(word)):
                self._fail(message, right.offset, hints.fix_for_neighbours(word.text))

    def _may_be_factor(self, word: Token) -> bool:
        return self.scope.has(word.text) or bool(LETTER.fullmatch(word.text))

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

    def _join_logic(self, operators: list[Token], operands: list[int], start: int) -> int:
        unchained = [token for token in operators if token.symbol not in ("and", "or", "xor")]
        gate = (unchained or operators)[0]
        # One xnor among xors means the same however it is bracketed.
        if unchained and len(unchained if gate.symbol == "xnor" else operators) > 1:
            first, second = operators[0].text, operators[1].text
            call = f", or write `{gate.symbol}(a, b, c)` for one gate" * (gate.symbol in GATES)
            self._fail(
                f"a chain of operators with `{gate.text}` in it can be read in two ways",
                gate.offset,
                f"Add brackets, as in `(a {first} b) {second} c`{call}.",
            )
        return self._gate(gate, operands, start)

    def _join_arithmetic(self, operators: list[Token], operands: list[int], start: int) -> int:
        if operators[0].symbol in COMPARISONS:
            if len(operators) > 1:
                fix = "Write `a < b and b < c`."
                self._fail("comparisons cannot be chained", operators[1].offset, fix)
            return self._add(operators[0].symbol, operands, operators[0], self._since(start))
        left = operands[0]
        for token, right in zip(operators, operands[1:], strict=True):
            divisor = self.terms[right].value
            if token.symbol == "%" and not (isinstance(divisor, int) and divisor.bit_count() == 1):
                self._fail("`%` takes a power of two", token.offset, "Write `% 16`, for example.")
            if token.symbol == "/":
                left = self._divided(left, token, divisor)
            else:
                left = self._add(token.symbol, (left, right), token)
        return left

    def _divided(self, left: int, slash: Token, divisor: str | Number) -> int:
        if not isinstance(divisor, int) or not divisor:
            fix = "Write `1/3` or `(a + b)/2`, for example."
            self._fail("`/` takes a whole number other than 0", slash.offset, fix)
        if isinstance(numerator := self.terms[left].value, int):
            return self._leaf("number", Ratio(numerator, divisor), slash)
        return self._add("*", (left, self._leaf("number", Ratio(1, divisor), slash)), slash)

    # Operands

    def _primed(self) -> int:
        """An operand, with any primes after it."""
        start = self.tokens[-1].offset
        operand = self._operand()
        while self.tokens[-1].symbol == "'":
            if self.arithmetic:
                self._unexpected("an operator")
            prime, term = self._take(), self.terms[operand]
            if term.op == "name":
                operand = self._complement(str(term.value), prime, self._since(start))
            else:
                operand = self._add("not", [operand], prime, self._since(start))
        return operand

    def _operand(self) -> int:
        token = self.tokens[-1]
        if self._number_is_next():
            return self._leaf("number", self._number(), token)
        if token.kind in ("mark", "end") and not (
            token.symbol in ("(", "not") or (token.symbol == "-" and self.arithmetic)
        ):
            self._unexpected("a name")
        self._take()
        after = self.tokens[-1]
        if token.symbol == "(":
            inner = self._nested()
            self._close()
            return inner
        if token.symbol == "-":
            return self._add("negate", [self._nested(_NEGATE)], token)
        if token.symbol == "not" and after.kind != "end" and after.symbol not in (",", ")"):
            return self._not(token)
        if token.kind == "mark":
            self._unexpected("a name")
        if token.kind == "list":
            return self._row_list(token)
        if token.kind == "least":
            return self._at_least(token)
        if token.kind == "word" and after.symbol == "(":
            if token.symbol == "sum" and self.arithmetic:
                return self._sum(token)
            if token.symbol in GATES or not self._may_be_factor(token):
                return self._call(token)
        return self._name(token)

    def _not(self, token: Token) -> int:
        first, second = self.tokens[-1], self.tokens[-2]
        if first.kind == second.kind == "factor" and not self.arithmetic:
            sign, a, b = self.text[token.offset : first.offset], first.text, second.text
            message = f"`{token.text}` could apply to `{a}` or to the whole product"
            self._fail(message, token.offset, f"Write `{sign}({a}{b})` or `({sign}{a}){b}`.")
        return self._gate(token, [self._nested(_NOT)], token.offset)

    def _name(self, token: Token) -> int:
        name, scope = token.text, self.scope
        if token.kind == "word" and not scope.has(name):
            if token.symbol in ("true", "false"):
                return self._leaf("number", int(token.symbol == "true"), token)
            if ".." in name:
                self._fail(
                    f"`{name[:40]}` looks like a range, and one name belongs here",
                    token.offset,
                    "A range goes in a gate of many inputs, as in `and(x0..x3)`."
                    " A name with two dots goes in backticks.",
                )
        is_bus = name in scope.groups and name not in scope.boxes
        if is_bus and self.arithmetic and self.role == "node":
            bits = self._names(scope.groups[name], token)
            self.terms.append(Term("bus", tuple(bits), name, token.offset))
            return len(self.terms) - 1
        return self._leaf("name", name, token)

    def _call(self, gate: Token) -> int:
        if gate.symbol not in GATES:
            fix = suggestion(gate.text, GATES) or f"The gates are {', '.join(GATES)}."
            if gate.symbol == "sum":
                fix = "Compare the sum, as in `sum(a, b, c) >= 2`. For minterms write `m(1,2,4)`."
            self._fail(f"there is no gate `{gate.text}`", gate.offset, fix)
        operands = self._arguments(opens_groups=self.role != "expect")
        if gate.symbol == "buffer" and len(operands) > 1:
            self._fail("`buffer` takes one operand", gate.offset)
        return self._gate(gate, operands, gate.offset)

    def _at_least(self, token: Token) -> int:
        """`at least 2 of (a, b, c)` is a majority, once constants have tipped the balance."""
        operands = self._arguments(opens_groups=self.role != "expect")
        least = min(int(token.text.split()[2]), len(operands) + 1)
        surplus = len(operands) + 1 - 2 * least
        operands += [self._leaf("number", int(surplus > 0), token)] * abs(surplus)
        return self._gate(replace(token, symbol="majority"), operands, token.offset)

    def _sum(self, token: Token) -> int:
        """Outside a node it becomes additions, in pairs so that the terms stay shallow."""
        parts = self._arguments(opens_groups=True)
        if self.role == "node":
            return self._add("sum", parts, token)
        while len(parts) > 1:
            pairs = (parts[i : i + 2] for i in range(0, len(parts), 2))
            parts = [self._add("+", pair, token) if pair[1:] else pair[0] for pair in pairs]
        return parts[0]

    def _arguments(self, opens_groups: bool) -> list[int]:
        operands: list[int] = []
        while not operands or self.tokens[-1].symbol == ",":
            self._take()
            operands += self._many_names(opens_groups) or [self._nested()]
        self._close()
        return operands

    def _many_names(self, opens_groups: bool) -> list[int]:
        """The terms for a range or a group that is a whole operand of a call, if one is next."""
        token = self.tokens[-1]
        if token.kind in ("mark", "end") or self.tokens[-2].symbol not in (",", ")"):
            return []
        if token.text in self.scope.groups and opens_groups:
            names = self.scope.groups[token.text]
        elif token.kind == "word" and is_range(token.text):
            try:
                names = expand_range(token.text)
            except CircuitError as error:
                raise error.placed(self.at and self.at.shifted(token.offset)) from None
        else:
            return []
        return self._names(names, self._take())

    def _row_list(self, token: Token) -> int:
        """Minterms as the OR of one AND for each row, and maxterms as the AND of ORs."""
        inputs = self.scope.inputs
        kind, rows = read_rows(token, inputs, self.at)
        if kind == "d":
            fix = "Put one `+ d(...)` last." if self.role == "node" else "Remove the list."
            self._fail("don't-cares belong at the end of a circuit's formula", token.offset, fix)
        limits.check_size(0, len(self.terms) + len(rows) * len(inputs), self.at)
        inner, outer, plain_bit = ("and", "or", "1") if kind == "m" else ("or", "and", "0")
        plain = self._names(inputs if rows else (), token)
        parts = []
        for row in rows:
            literals = [
                term if bit == plain_bit else self._complement(name, token, f"{name}'")
                for name, term, bit in zip(inputs, plain, f"{row:0{len(inputs)}b}", strict=True)
            ]
            parts.append(self._add(inner, literals, token, f"{kind}({row})"))
        if not parts:
            return self._leaf("number", int(kind == "M"), token)
        return self._add(outer, parts, token, self._since(token.offset)) if parts[1:] else parts[0]

    # Terms

    def _gate(self, gate: Token, operands: list[int], start: int) -> int:
        for term in (self.terms[position] for position in operands) if self.arithmetic else ():
            if self._is_bit(term):
                continue
            if term.op in ("name", "bus"):
                fix = f"Name its bits, or compare it: `{term.value} != 0`."
                message = f"`{gate.text}` takes bits, and `{term.value}` is a bus"
                self._fail(message, term.offset, fix)
            fix = "Compare the number with something, or add brackets."
            self._fail(f"`{gate.text}` takes bits, and this is a number", term.offset, fix)
        op = "xnor" if gate.symbol == "iff" else gate.symbol
        return self._add(op, operands, gate, self._since(start))

    def _is_bit(self, term: Term) -> bool:
        if term.op == "name":
            return not self.arithmetic or len(self.scope.groups.get(str(term.value), ())) < 2
        return term.op in CONNECTIVES or term.op in COMPARISONS or term.value in (0, 1)

    def _complement(self, name: str, token: Token, written: str) -> int:
        """Each `A'` of a formula is the same term, as a schematic has one inverter an input."""
        if name not in self.complements:
            operand = self._leaf("name", name, token)
            self.complements[name] = self._add("not", [operand], token, written)
        return self.complements[name]

    def _names(self, names: Sequence[str], token: Token) -> list[int]:
        limits.check_size(0, len(self.terms) + len(names), self.at)
        first = len(self.terms)
        self.terms += [Term("name", (), name, token.offset) for name in names]
        return list(range(first, len(self.terms)))

    def _leaf(self, op: str, value: str | Number, token: Token) -> int:
        self.terms.append(Term(op, (), value, token.offset))
        return len(self.terms) - 1

    def _add(self, op: str, operands: Iterable[int], token: Token, written: str = "") -> int:
        self.terms.append(Term(op, tuple(operands), "", token.offset, written))
        return len(self.terms) - 1
