"""What `minimize` gives: each output's formula, as text and as a circuit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from gatesim.minimization.expressions import Expression, GateTree
from gatesim.minimization.notation import Words
from gatesim.minimization.selection import Selection
from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError
from gatesim.model.formulas.inputs import inputs_of
from gatesim.model.formulas.tokens import written_name
from gatesim.model.names import unused_name


@dataclass(frozen=True)
class OutputFormula:
    formula: str
    terms: int
    """The products of a sum, or the sums of a product. A named gate is one term."""
    literals: int
    minimal: bool
    """Whether it is proved that this form has no shorter formula."""
    inputs: tuple[str, ...]
    """Those that `line` declares, or else those that the formula reads."""
    line: str
    """`y = formula`, as `-e` reads it."""


class Formulas(Mapping[str, OutputFormula]):
    """Each output's formula, by name. As a string, a line for each."""

    def __init__(
        self,
        results: Mapping[str, OutputFormula],
        selection: Selection,
        expressions: Mapping[str, Expression],
        form: str | None,
        notation: str,
    ) -> None:
        self._results, self._selection = results, selection
        self._expressions, self._form, self._notation = expressions, form, notation

    def __getitem__(self, name: str) -> OutputFormula:
        return self._results[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        return "\n".join(result.line for result in self.values())

    def _repr_latex_(self) -> str | None:
        """For a notebook, which shows the plain text if this gives none."""
        lines = (f"$${result.line}$$" for result in self.values())
        return "\n".join(lines) if self._notation == "latex" else None

    @cached_property
    def circuit(self) -> Circuit:
        """A circuit with these formulas as its nodes, and the source's inputs and buses."""
        selection = self._selection
        source, signals, fixed = selection.circuit, selection.signals, selection.fixed
        builder = Builder(source.name)
        inputs = [name for name in source.inputs if name not in fixed]
        for name in inputs:
            builder.add_input(name, source.kinds[name])
        nodes = self._expressions
        if self._form in ("nand", "nor"):
            nodes = _with_shared_gates(nodes, {*inputs, *source.buses})
        for name, expression in nodes.items():
            if expression != name:  # An output may be an input.
                is_bipolar = name in signals and source.levels(signals[name]) == (-1, 1)
                activation = "sign" if is_bipolar else "step"
                builder.add_formula(name, Words().spell(expression), activation=activation)
        builder.state_outputs()
        for name in signals:
            builder.add_output(name)
        for bus, members in source.buses.items():
            if {*inputs, *signals}.issuperset(members):
                builder.add_bus(bus, members)
        return builder.build()


def _with_shared_gates(
    outputs: Mapping[str, Expression], taken: Collection[str]
) -> dict[str, Expression]:
    """The outputs, after a node for each input's inverter (`not_a`) and each shared gate (`t`)."""
    uses = Counter(_inner_gates(outputs.values()))
    names: dict[GateTree, str] = {}
    nodes: dict[str, Expression] = {}
    used = {*taken, *outputs}

    def rewritten(expression: Expression) -> Expression:
        if isinstance(expression, str):
            return expression
        return expression._replace(operands=tuple(map(operand, expression.operands)))

    def operand(gate: Expression) -> Expression:
        if isinstance(gate, str):
            return gate
        first = gate.operands[0]
        inverts_input = isinstance(first, str) and set(gate.operands) == {first}
        if uses[gate] == 1 and not inverts_input:
            return rewritten(gate)
        if gate not in names:
            names[gate] = unused_name(f"not_{first}" if inverts_input else "t", used)
            used.add(names[gate])
            nodes[names[gate]] = rewritten(gate)
        return names[gate]

    rest = {name: rewritten(expression) for name, expression in outputs.items()}
    return nodes | rest


def _inner_gates(expressions: Iterable[Expression]) -> Iterator[GateTree]:
    for expression in expressions:
        if isinstance(expression, GateTree):
            yield from (operand for operand in expression.operands if isinstance(operand, GateTree))
            yield from _inner_gates(expression.operands)


def needs_declarations(texts: Mapping[str, str], reads: Mapping[str, Collection[str]]) -> bool:
    """Whether `-e` would find other inputs in some line of algebra, as it would in `C = AB`."""
    lines = {name: f"{written_name(name)} = {text}" for name, text in texts.items()}
    try:
        return any(
            set(inputs_of([lines[name] for name in names]))
            != set().union(*(reads[n] for n in names))
            for names in (*([name] for name in lines), lines)
        )
    except CircuitError:
        return True
