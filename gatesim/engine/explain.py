"""One row, with each neuron's arithmetic laid out as it would be on a blackboard."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from gatesim.engine.exact import Trace, class_of, trace, weighted_sum
from gatesim.engine.rows import row_number
from gatesim.model.assignments import all_inputs
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import THRESHOLD_ACTIVATIONS, Neuron, high_above
from gatesim.model.numbers import Number, Value, as_float, format_number


class Product(NamedTuple):
    source: str
    weight: Number
    value: Value
    product: Value


@dataclass(frozen=True)
class Step:
    """What one neuron did."""

    neuron: Neuron
    products: tuple[Product, ...]
    sum: Value
    """Of the products alone, to compare with a threshold."""
    total: Value
    """The sum with the bias added."""
    value: Value
    winner: tuple[str, Value] | None = None
    """For a unit of an argmax layer, the unit that won and its total."""

    @property
    def fired(self) -> bool | None:
        """None unless the neuron is a step or sign neuron."""
        return self.value == 1 if self.neuron.activation in THRESHOLD_ACTIVATIONS else None

    def __str__(self) -> str:
        neuron = self.neuron
        weights = _aligned([short(product.weight) for product in self.products])
        values = _aligned([short(product.value) for product in self.products])
        lines = [
            (product.source, f"{weight} × {value} =", product.product)
            for product, weight, value in zip(self.products, weights, values, strict=True)
        ]
        lines += [(name, "", value) for name, value in self.totals()]
        names, sums, numbers = zip(*lines, strict=True)
        name_width, sum_width = max(map(len, names)), max(map(len, sums))
        table = [
            f"  {name:{name_width}}  {text:{sum_width}} {number}".rstrip()
            for name, text, number in zip(
                names, sums, _aligned([short(n) for n in numbers]), strict=True
            )
        ]
        return "\n".join([f"{neuron.name} ({neuron.activation})", *table, f"  {self.reason()}"])

    def totals(self) -> list[tuple[str, Value]]:
        """The two lines under the products, with the bias or threshold as the file has it."""
        if self.neuron.as_threshold:
            return [("sum", self.sum), ("threshold", -self.neuron.bias)]
        return [("bias", self.neuron.bias), ("sum", self.total)]

    def reason(self) -> str:
        neuron, total = self.neuron, short(self.total)
        result = f"{neuron.name} = {short(self.value)}"
        if neuron.activation == "softmax":
            return f"{result}, its share of the softmax over {neuron.layer}"
        if self.winner:
            winner, best = self.winner
            if winner == neuron.name:
                return f"no sum in {neuron.layer} is larger than {total}, so it wins: {result}"
            how = "the same sum and comes first" if best == self.total else "a larger sum"
            return f"{winner} has {how}, so it loses: {result}"
        if self.fired is None:
            return f"{neuron.name} = {neuron.activation}({total}) = {short(self.value)}"
        left, right = (short(self.sum), short(-neuron.bias)) if neuron.as_threshold else (total, 0)
        outcome = "fires" if self.fired else "does not fire"
        if self.total:
            return f"{left} {'>' if self.fired else '<'} {right}, so it {outcome}: {result}"
        rule = "with" if neuron.fire_on_tie else "without"
        return f"{left} = {right} is a tie, so {rule} fire_on_tie it {outcome}: {result}"


@dataclass(frozen=True, repr=False)
class Explanation:
    """A circuit on one row. Print it for the arithmetic, or read `steps` and `outputs`."""

    circuit: Circuit
    row: Trace = field(hash=False)

    @property
    def inputs(self) -> dict[str, Value]:
        return {name: self.row.values[name] for name in self.circuit.inputs}

    @property
    def outputs(self) -> dict[str, Value]:
        return {name: self.row.values[s] for name, s in self.circuit.output_signals.items()}

    @property
    def buses(self) -> dict[str, int]:
        """The number on each bus of outputs."""
        circuit, numbers = self.circuit, {}
        shown = set(circuit.output_signals.values())
        for bus, members in circuit.buses.items():
            signals = [circuit.signal(member) for member in members]
            if shown.issuperset(signals):
                bits = (self.row.values[s] > high_above(circuit.kinds[s]) for s in signals)
                numbers[bus] = row_number(bits)
        return numbers

    @property
    def classes(self) -> dict[str, str]:
        return {c.column: class_of(self.circuit, c, self.row) for c in self.circuit.classifiers}

    @cached_property
    def steps(self) -> dict[str, Step]:
        """Each neuron's step, after those of the neurons that it reads."""
        neurons, (values, sums) = list(self.circuit.neurons()), self.row
        won = (unit for unit in neurons if unit.activation == "argmax" and values[unit.name])
        winners = {unit.layer: (unit.name, sums[unit.name]) for unit in won}
        return {n.name: _step(n, self.row, winners.get(n.layer)) for n in neurons}

    def result_lines(self) -> Iterator[str]:
        for name, value in {**self.outputs, **self.buses}.items():
            yield f"{name} = {format_number(value)}"
        for column, label in self.classes.items():
            yield f"{column} = {label}"

    def given(self) -> str:
        row = ", ".join(f"{name} = {format_number(value)}" for name, value in self.inputs.items())
        return row and f"Given {row}"

    def __str__(self) -> str:
        parts = [self.given(), *map(str, self.steps.values())]
        return "\n\n".join(filter(None, [*parts, "\n".join(self.result_lines())]))

    def __repr__(self) -> str:
        return f"<Explanation of {self.circuit.name}: {', '.join(self.result_lines())}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


def explain(circuit: Circuit, inputs: Mapping[str, object]) -> Explanation:
    """Why the circuit gives what it does, given a value for each input or input bus."""
    return Explanation(circuit, trace(circuit, all_inputs(circuit, inputs)))


def _step(neuron: Neuron, row: Trace, winner: tuple[str, Value] | None) -> Step:
    def add_up(weights: Mapping[str, Number]) -> Value:
        total = weighted_sum(Neuron(neuron.name, weights), row.values)
        rounded = any(isinstance(row.values[source], float) for source in weights)
        return as_float(total) if rounded else total

    products = tuple(
        Product(source, weight, row.values[source], add_up({source: weight}))
        for source, weight in neuron.weights.items()
    )
    total, value = row.sums[neuron.name], row.values[neuron.name]
    return Step(neuron, products, add_up(neuron.weights), total, value, winner)


def short(value: Value) -> str:
    """Exact numbers in full, and floats to six digits."""
    return f"{value:.6g}" if isinstance(value, float) else format_number(value)


def _aligned(numbers: list[str]) -> list[str]:
    """The numbers at one width, with their decimal points in line."""
    parts = [number.partition(".") for number in numbers]
    left = max((len(whole) for whole, _, _ in parts), default=0)
    right = max((len(point + decimals) for _, point, decimals in parts), default=0)
    return [whole.rjust(left) + (point + decimals).ljust(right) for whole, point, decimals in parts]
