"""Collecting a formula's terms, and spelling out the shorthands that have no term of their own."""

from collections.abc import Iterable, Sequence

from gatesim.model import limits
from gatesim.model.errors import Place
from gatesim.model.formulas.minterms import RowList
from gatesim.model.formulas.terms import Term
from gatesim.model.numbers import Number


class TermList(list[Term]):
    """Each method appends terms, and gives the position of its result. `offset` is in the text."""

    def __init__(self, at: Place | None) -> None:
        self._at = at
        self._complements: dict[str, int] = {}

    def leaf(self, op: str, value: str | Number, offset: int) -> int:
        self.append(Term(op, (), value, offset))
        return len(self) - 1

    def add(self, op: str, operands: Iterable[int], offset: int, written: str = "") -> int:
        self.append(Term(op, tuple(operands), "", offset, written))
        return len(self) - 1

    def names(self, names: Sequence[str], offset: int) -> list[int]:
        limits.check_size(0, len(self) + len(names), self._at)
        first = len(self)
        self.extend([Term("name", (), name, offset) for name in names])
        return list(range(first, len(self)))

    def bus(self, name: str, members: Sequence[str], offset: int) -> int:
        self.append(Term("bus", tuple(self.names(members, offset)), name, offset))
        return len(self) - 1

    def complement(self, name: str, offset: int, written: str) -> int:
        """Each `A'` of a formula is the same term, as a schematic has one inverter an input."""
        if name not in self._complements:
            operand = self.leaf("name", name, offset)
            self._complements[name] = self.add("not", [operand], offset, written)
        return self._complements[name]

    def row_list(self, listed: RowList, inputs: Sequence[str], offset: int, written: str) -> int:
        """Minterms as the OR of one AND for each row, and maxterms as the AND of ORs."""
        kind, rows = listed
        if not rows:
            return self.leaf("number", int(kind == "M"), offset)
        limits.check_size(0, len(self) + len(rows) * len(inputs), self._at)
        inner, outer, plain_bit = ("and", "or", "1") if kind == "m" else ("or", "and", "0")
        plain, parts = self.names(inputs, offset), []
        for row in rows:
            literals = [
                term if bit == plain_bit else self.complement(name, offset, f"{name}'")
                for name, term, bit in zip(inputs, plain, f"{row:0{len(inputs)}b}", strict=True)
            ]
            parts.append(self.add(inner, literals, offset, f"{kind}({row})"))
        return self.add(outer, parts, offset, written) if parts[1:] else parts[0]

    def additions(self, parts: Sequence[int], offset: int) -> int:
        """The sum, added in pairs so that the terms stay shallow."""
        while len(parts) > 1:
            pairs = [parts[i : i + 2] for i in range(0, len(parts), 2)]
            parts = [self.add("+", pair, offset) if pair[1:] else pair[0] for pair in pairs]
        return parts[0]

    def selected_bit(self, members: Sequence[str], index: int, offset: int) -> int:
        """The member of a bus whose place value is 2 ** index, or 0 if it has none."""
        cases = []
        for place, member in enumerate(reversed(self.names(members, offset))):
            is_chosen = self.add("==", (index, self.leaf("number", place, offset)), offset)
            cases.append(self.add("and", (is_chosen, member), offset))
        return self.add("or", cases, offset)
