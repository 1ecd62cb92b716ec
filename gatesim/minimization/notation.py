"""Writing an expression in words, in a logic course's algebra, or in LaTeX."""

from collections.abc import Collection, Container, Iterable, Sequence

from gatesim.minimization.expressions import INVERSE_OF, Expression, GateTree
from gatesim.model.formulas.tokens import LETTER, written_name
from gatesim.tables import latex

NOTATIONS = ("words", "algebra", "latex")


class Words:
    """`(a and not b) or c`."""

    sum_sign, product_sign, times = "Σ", "Π", " · "

    def name(self, name: str) -> str:
        return written_name(name)

    def spell(self, expression: Expression) -> str:
        if isinstance(expression, str):
            return self.name(expression)
        if not expression.operands:
            return "1" if expression.op == "and" else "0"
        if expression.op == "at least":
            return self._counting(expression)
        return self._gate(expression)

    def plainly(self, expression: Expression) -> str:
        """As `spell`, but with `nand(a, b)` for `not a or not b`, and likewise for NOR."""
        if isinstance(expression, GateTree) and expression.op in ("and", "or"):
            gates = [x for x in expression.operands if isinstance(x, GateTree) and x.op == "not"]
            if gates and len(gates) == len(expression.operands):
                inputs = [gate.operands[0] for gate in gates]
                return self._call("nand" if expression.op == "or" else "nor", inputs)
        return self.spell(expression)

    def head(self, output: str, inputs: Sequence[str] = ()) -> str:
        """What stands before the `=`: `F`, or `F(A,B,C)` to declare the inputs."""
        return self.name(output) + f"({','.join(map(self.name, inputs))})" * bool(inputs)

    def minterms(self, highs: Iterable[int], dont_cares: Iterable[int]) -> str:
        listed, free = (",".join(map(str, rows)) for rows in (highs, dont_cares))
        return f"{self.sum_sign}m({listed})" + f" + d({free})" * bool(free)

    def maxterms(self, lows: Iterable[int], dont_cares: Iterable[int]) -> str:
        listed, free = (",".join(map(str, rows)) for rows in (lows, dont_cares))
        return f"{self.product_sign}M({listed})" + f"{self.times}D({free})" * bool(free)

    def _gate(self, gate: GateTree) -> str:
        op, operands = gate.op, gate.operands
        if op == "not":
            return f"not {self.spell(operands[0])}"
        if not _is_infix(gate):
            return self._call(op, operands)
        return f" {op} ".join(
            f"({self.spell(operand)})" if _is_infix(operand) else self.spell(operand)
            for operand in operands
        )

    def _counting(self, gate: GateTree) -> str:
        is_majority = 2 * gate.least == len(gate.operands) + 1
        return self._call(
            "majority" if is_majority else f"at least {gate.least} of ", gate.operands
        )

    def _call(self, words: str, operands: Sequence[Expression]) -> str:
        return f"{words}({', '.join(map(self.spell, operands))})"


def _is_infix(expression: Expression) -> bool:
    """`a xnor b` stands between its operands, but a chain of such gates would be ambiguous."""
    if isinstance(expression, str) or expression.op in ("not", "at least", "nand", "nor"):
        return False
    return expression.op != "xnor" or len(expression.operands) == 2


class Algebra(Words):
    """`AB' + C`. Factors stand side by side if every input is one letter, with any digits."""

    signs = {"and": "·", "or": " + ", "xor": " ⊕ "}  # noqa: RUF012
    side_by_side = ""

    def __init__(self, inputs: Collection[str], outputs: Container[str]) -> None:
        self._lettered, self._outputs = all(map(LETTER.fullmatch, inputs)), outputs

    def plainly(self, expression: Expression) -> str:
        return self.spell(expression)

    def _gate(self, gate: GateTree) -> str:
        op, operands = INVERSE_OF.get(gate.op, gate.op), tuple(dict.fromkeys(gate.operands))
        if op != gate.op:
            return self._inverted(operands[0] if len(operands) == 1 else GateTree(op, operands))
        if op != "and":
            return self.signs[op].join(map(self.spell, operands))
        factors = [f"({self.spell(x)})" if _is_sum(x) else self.spell(x) for x in operands]
        product = self.side_by_side.join(factors)
        return product if self._is_clear(product) else self.signs[op].join(factors)

    def _inverted(self, operand: Expression) -> str:
        return (
            f"{self.spell(operand)}'" if isinstance(operand, str) else f"({self.spell(operand)})'"
        )

    def _is_clear(self, product: str) -> bool:
        """Whether the letters side by side spell no keyword, such as `or`, and no output."""
        words = "".join(c if c.isalnum() else " " for c in product).split()
        return self._lettered and all(
            LETTER.fullmatch(word) or (written_name(word) == word and word not in self._outputs)
            for word in words
        )


def _is_sum(expression: Expression) -> bool:
    return isinstance(expression, GateTree) and expression.op == "or"


class Latex(Algebra):
    r"""`A\,\overline{B} + C`, for mathematics mode."""

    sum_sign, product_sign, times = r"\Sigma ", r"\Pi ", r" \cdot "
    signs = {"and": r" \cdot ", "or": " + ", "xor": r" \oplus "}  # noqa: RUF012
    side_by_side = r"\,"  # Without a space, the bars over two letters would join.

    def name(self, name: str) -> str:
        letter = LETTER.fullmatch(name)
        if not (letter and name.isascii()):
            return f"\\textit{{{latex.text(name)}}}"
        return f"{letter[1]}_{{{letter[2]}}}" if letter[2] else name

    def _inverted(self, operand: Expression) -> str:
        return f"\\overline{{{self.spell(operand)}}}"

    def _is_clear(self, product: str) -> bool:
        return self._lettered

    def _call(self, words: str, operands: Sequence[Expression]) -> str:
        return super()._call(f"\\textrm{{{words}}}", operands)


def notation_named(name: str, inputs: Collection[str], outputs: Container[str]) -> Words:
    if name == "words":
        return Words()
    return Algebra(inputs, outputs) if name == "algebra" else Latex(inputs, outputs)
