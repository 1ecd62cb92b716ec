"""What a formula is parsed into, and what its names may mean."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from gatesim.model.circuit import Circuit
from gatesim.model.gates import GATES
from gatesim.model.numbers import Number

CONNECTIVES = (*GATES, "implies")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class Term(NamedTuple):
    """One step of a formula, which is a tuple of terms with the result last.

    `op` is "name" or "number" (see `value`), a connective, a comparison, "+", "-", "*", "%" or
    "negate". In a node's formula it may also be "sum", or "bus": a number whose bits are the
    operands.
    `operands` are positions of earlier terms. `offset` is the position in the text, and `written`
    the sub-expression, if it is short.
    """

    op: str
    operands: tuple[int, ...] = ()
    value: str | Number = ""
    offset: int = 0
    written: str = ""


class Scope(NamedTuple):
    """The names that are declared where a formula stands."""

    signals: Collection[str] = ()
    groups: Mapping[str, Sequence[str]] = {}
    """Buses and layers. Among a gate's operands, each stands for its members."""
    inputs: Sequence[str] = ()
    """What a list of minterms counts through, most significant first."""
    nodes_with_members: Container[str] = ()
    """Layers and sub-circuits. After one of these a dot picks a member, and is no AND."""

    @classmethod
    def of(cls, circuit: Circuit) -> Scope:
        """The scope of a formula about a whole circuit."""
        return cls({*circuit.graph, *circuit.outputs}, circuit.buses, circuit.inputs)

    def with_signals(self, names: Iterable[str]) -> Scope:
        return self._replace(signals={*self.signals, *names})

    def has(self, name: str) -> bool:
        return name in self.signals or name in self.groups


def names_in(terms: Sequence[Term]) -> dict[str, int]:
    """The names that a formula reads, each with the offset of its first appearance."""
    names: dict[str, int] = {}
    for term in terms:
        if term.op == "name":
            names.setdefault(str(term.value), term.offset)
    return names


def names_read_as_bits(terms: Sequence[Term]) -> dict[str, int]:
    """As `names_in`, but without those that only arithmetic reads, which may have any value."""
    takes_bits = (term for term in terms if term.op in CONNECTIVES or term.op == "bus")
    return names_in([*(terms[i] for term in takes_bits for i in term.operands), terms[-1]])
