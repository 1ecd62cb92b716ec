"""Which signals of a circuit get a formula or a map, and over which inputs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gatesim.data.spec import SpecLike, load_spec
from gatesim.minimization.functions import BooleanFunction, functions_of
from gatesim.model.assignments import some_inputs
from gatesim.model.circuit import Circuit, Formula
from gatesim.model.cones import cone_outputs
from gatesim.model.formulas.tokens import is_algebraic, tokenize
from gatesim.model.numbers import Number


class Selection(NamedTuple):
    circuit: Circuit
    signals: Mapping[str, str]
    """Each name asked for, and its signal."""
    fixed: Mapping[str, Number]
    places: Mapping[str, int]
    """The two-valued inputs that are not fixed, each with its position among them."""

    @property
    def inputs(self) -> list[str]:
        return list(self.places)

    @property
    def notation(self) -> str:
        """The answer to a question in algebra, or in minterms, is in algebra."""
        parts = map(self.circuit.parts.get, self.signals.values())
        texts = [part.text for part in parts if isinstance(part, Formula)]
        has_list = any(token.kind == "list" for text in texts for token in tokenize(text))
        return "algebra" if has_list or any(map(is_algebraic, texts)) else "words"

    def functions(self) -> dict[str, BooleanFunction]:
        return dict(functions_of(self.circuit, self.signals, self.fixed))

    def support(self, function: BooleanFunction) -> list[str]:
        """The inputs that the function depends on, in the circuit's order."""
        return sorted(function.support(), key=self.places.__getitem__)

    def declared(self, function: BooleanFunction, most: int) -> Sequence[str]:
        """All of the inputs or, if they are more than `most`, those that the function needs."""
        return self.inputs if len(self.places) <= most else self.support(function)


def select(
    source: SpecLike, fixed: Mapping[str, object] | None, cone: str | Iterable[str]
) -> Selection:
    circuit = load_spec(source)
    values = some_inputs(circuit, fixed or {})
    free = (name for name in circuit.inputs if name not in values and circuit.levels(name))
    signals = cone_outputs(circuit, cone) or circuit.output_signals
    return Selection(circuit, signals, values, {name: place for place, name in enumerate(free)})
