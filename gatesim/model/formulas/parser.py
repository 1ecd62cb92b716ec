"""The one grammar of formulas: logic in words, signs or algebra, and arithmetic.

In `expect` and in a formula that has a comparison, `+` and `*` are arithmetic. Elsewhere they are
OR and AND.
"""

import re
from dataclasses import replace
from typing import NamedTuple, NoReturn

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place
from gatesim.model.formulas import hints
from gatesim.model.formulas.cursor import Cursor
from gatesim.model.formulas.minterms import read_rows, take_dont_cares
from gatesim.model.formulas.term_list import TermList
from gatesim.model.formulas.terms import COMPARISONS, CONNECTIVES, Scope, Term
from gatesim.model.formulas.tokens import NUMBERS, Token, is_bare_sum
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
    parser = _FormulaParser(text, at, scope, "node")
    if in_file and "+" in text and is_bare_sum(parser.tokens[::-1]):
        fix = "For OR write `or`. For a neuron, compare the sum: `a + b >= 1`."
        raise CircuitError("this `+` could be OR or a sum", at and at.shifted(text.find("+")), fix)
    dont_cares = take_dont_cares(parser.tokens, scope.inputs, at)
    return NodeFormula(parser.parse(), dont_cares)


def parse_logic(text: str, at: Place | None, scope: Scope) -> tuple[Term, ...]:
    """Parse a condition, which is true or false on each row."""
    return _FormulaParser(text, at, scope, "condition").parse()


def parse_arithmetic(text: str, at: Place | None, scope: Scope) -> tuple[Term, ...]:
    """Parse an `expect` formula, which may give any number."""
    return _FormulaParser(text, at, scope, "expect").parse()


class _FormulaParser(Cursor):
    """Precedence climbing. A method that reads a sub-expression returns its term's position."""

    def __init__(self, text: str, at: Place | None, scope: Scope, role: str) -> None:
        super().__init__(text, at, scope, arithmetic=role == "expect")
        self.role = role
        self.binding = _ARITHMETIC if self.arithmetic else _CONNECTIVES
        self.terms = TermList(at)
        self.depth = 0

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
        left = self._operand()
        while self.tokens[-1].symbol == "'":
            left = self._primed(left, start)
        following = self._next_binding()
        while following > tighter_than:
            binding, operators, operands = following, [], [left]
            while following == binding:
                operators.append(self._operator())
                operands.append(self._expression(binding))
                following = self._next_binding()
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
        if token.text == "<" and self.role != "expect" and self.text.startswith("- ", token.end):
            fix = "Write `b -> a` for the arrow, or `a < -b` for the comparison."
            self._fail("`<-` could be an arrow, or `<` and a minus", token.offset, fix)
        return self._take()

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
        if len(operators) == 1:
            return self._gate(operators[0], operands, start)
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
            return self.terms.add(
                operators[0].symbol, operands, operators[0].offset, self._since(start)
            )
        left = operands[0]
        for token, right in zip(operators, operands[1:], strict=True):
            divisor = self.terms[right].value
            if token.symbol == "%" and not (isinstance(divisor, int) and divisor.bit_count() == 1):
                self._fail("`%` takes a power of two", token.offset, "Write `% 16`, for example.")
            if token.symbol == "/":
                left = self._divided(left, token.offset, divisor)
            else:
                left = self.terms.add(token.symbol, (left, right), token.offset)
        return left

    def _divided(self, left: int, offset: int, divisor: str | Number) -> int:
        if not isinstance(divisor, int) or not divisor:
            fix = "Write `1/3` or `(a + b)/2`, for example."
            self._fail("`/` takes a whole number other than 0", offset, fix)
        if isinstance(numerator := self.terms[left].value, int):
            return self.terms.leaf("number", Ratio(numerator, divisor), offset)
        reciprocal = self.terms.leaf("number", Ratio(1, divisor), offset)
        return self.terms.add("*", (left, reciprocal), offset)

    # Operands

    def _primed(self, operand: int, start: int) -> int:
        """The NOT of an operand that a prime follows."""
        if self.arithmetic:
            self._unexpected("an operator")
        prime, term = self._take(), self.terms[operand]
        if term.op == "name":
            return self.terms.complement(str(term.value), prime.offset, self._since(start))
        return self.terms.add("not", [operand], prime.offset, self._since(start))

    def _operand(self) -> int:
        token = self.tokens[-1]
        if token.text in self.scope.signals and self._is_plain_name(token):  # The usual case.
            return self.terms.leaf("name", token.text, self._take().offset)
        if self._number_is_next():
            return self.terms.leaf("number", self._number(), token.offset)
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
            return self.terms.add("negate", [self._nested(_NEGATE)], token.offset)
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
            if token.symbol == "bit" and self.role != "node" and self.arithmetic:
                return self._selected_bit(token)
            if token.symbol in GATES or not self._may_be_factor(token):
                return self._call(token)
        return self._name(token)

    def _is_plain_name(self, token: Token) -> bool:
        """Whether the next token, a signal's name, cannot start a number, a NOT or a call."""
        is_word = token.kind == "word" and token.text[0].isalpha() and token.symbol != "not"
        return is_word and self.tokens[-2].symbol != "("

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
                return self.terms.leaf("number", int(token.symbol == "true"), token.offset)
            if ".." in name:
                self._fail(
                    f"`{name[:40]}` looks like a range, and one name belongs here",
                    token.offset,
                    "A range goes in a gate of many inputs, as in `and(x0..x3)`."
                    " A name with two dots goes in backticks.",
                )
        is_bus = name in scope.groups and name not in scope.nodes_with_members
        if is_bus and self.arithmetic and self.role == "node":
            return self.terms.bus(name, scope.groups[name], token.offset)
        return self.terms.leaf("name", name, token.offset)

    def _call(self, gate: Token) -> int:
        if gate.symbol not in GATES:
            fix = hints.fix_for_call(gate.text, bool(NUMBERS.match(self.text, gate.end)))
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
        operands += [self.terms.leaf("number", int(surplus > 0), token.offset)] * abs(surplus)
        return self._gate(replace(token, symbol="majority"), operands, token.offset)

    def _sum(self, token: Token) -> int:
        parts = self._arguments(opens_groups=True)
        if self.role == "node":
            return self.terms.add("sum", parts, token.offset)
        return self.terms.additions(parts, token.offset)

    def _selected_bit(self, token: Token) -> int:
        """`bit(d, s)` is bit number `s` of bus `d`."""
        self._take()
        bus = self.tokens[-1]
        if bus.text not in self.scope.groups or self.tokens[-2].symbol != ",":
            self._fail("`bit` takes a bus and a number", bus.offset, "Write `bit(d, s)`.")
        self._take()
        self._take()
        index = self._nested()
        self._close()
        return self.terms.selected_bit(self.scope.groups[bus.text], index, token.offset)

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
        elif token.kind == "word" and ".." in token.text and is_range(token.text):
            try:
                names = expand_range(token.text)
            except CircuitError as error:
                raise error.placed(self.at and self.at.shifted(token.offset)) from None
        else:
            return []
        return self.terms.names(names, self._take().offset)

    def _row_list(self, token: Token) -> int:
        listed = read_rows(token, self.scope.inputs, self.at)
        if listed.kind == "d":
            fix = "Put one `+ d(...)` last." if self.role == "node" else "Remove the list."
            self._fail("don't-cares belong at the end of a circuit's formula", token.offset, fix)
        written = self._since(token.offset)
        return self.terms.row_list(listed, self.scope.inputs, token.offset, written)

    # Terms

    def _gate(self, gate: Token, operands: list[int], start: int) -> int:
        for term in [self.terms[position] for position in operands] if self.arithmetic else ():
            if self._is_bit(term):
                continue
            if term.op in ("name", "bus"):
                fix = f"Name its bits, or compare it: `{term.value} != 0`."
                message = f"`{gate.text}` takes bits, and `{term.value}` is a bus"
                self._fail(message, term.offset, fix)
            fix = "Compare the number with something, or add brackets."
            self._fail(f"`{gate.text}` takes bits, and this is a number", term.offset, fix)
        op = "xnor" if gate.symbol == "iff" else gate.symbol
        return self.terms.add(op, operands, gate.offset, self._since(start))

    def _is_bit(self, term: Term) -> bool:
        if term.op == "name":
            return not self.arithmetic or len(self.scope.groups.get(str(term.value), ())) < 2
        return term.op in CONNECTIVES or term.op in COMPARISONS or term.value in (0, 1)
