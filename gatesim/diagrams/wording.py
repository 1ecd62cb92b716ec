"""What a figure says of each neuron, weight and value, and what it keeps back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gatesim.diagrams.figure import Line
from gatesim.diagrams.render.lettering import (
    equation,
    exact_text,
    label_lines,
    number_text,
    printable,
    printed_names,
    wrapped,
)
from gatesim.diagrams.subscripts import numbered, subscript
from gatesim.engine.exact import Trace, trace, weighted_sum
from gatesim.model.circuit import Circuit, Instance
from gatesim.model.errors import listing
from gatesim.model.neuron import THRESHOLD_ACTIVATIONS, Neuron, high_above
from gatesim.model.numbers import Number, Value, as_float


@dataclass(frozen=True)
class Options:
    symbolic: bool = False
    bias_inside: bool = False
    expand: bool = False
    digits: int = 3
    row: Mapping[str, Number] | None = None
    """The values of all inputs, to light one row."""
    style: str = "neurons"
    hide: frozenset[str] = frozenset()


class Weight(NamedTuple):
    """What is shown of a weight or a bias."""

    number: Number | None
    """For the colour and width of its edge."""
    label: str
    tooltip: str


def unit_classes(circuit: Circuit) -> dict[str, str]:
    """The class that each unit of a classifier's layer stands for."""
    return {
        unit: name
        for layer, units in circuit.layers.items()
        for unit, name in zip(units, circuit.classes.get(layer, ()), strict=False)
    }


class Wording:
    def __init__(self, circuit: Circuit, options: Options, neurons: Mapping[str, Neuron]) -> None:
        """`neurons` are those that the figure has."""
        self.circuit, self.options, self.hide = circuit, options, options.hide
        self.row = Trace({}, {}) if options.row is None else trace(circuit, options.row)
        self.printed = printed_names([*circuit.graph, *circuit.outputs])
        self._inner: dict[str, str] = {}
        self._inputs = set(circuit.inputs)
        weighted = (name for name, neuron in neurons.items() if neuron.weights)
        self._numbers = numbered(weighted if len(neurons) > 1 else ()) if options.symbolic else {}
        self._classes = unit_classes(circuit)

    # The circuit and its boxes. Their names and descriptions tend to give the answer away.

    def title(self) -> str:
        return "circuit" if self.hide else printable(self.circuit.name)

    def description(self) -> str:
        circuit = self.circuit
        outputs = len(circuit.outputs) if "names" in self.hide else listing(circuit.outputs)
        ports = f"Inputs: {listing(circuit.inputs)}. Outputs: {outputs}."
        summary = f"{ports} Neurons: {len(circuit.neuron_names)}.".replace("`", "")
        return printable(f"{'' if self.hide else circuit.description.strip()}\n{summary}".strip())

    def box_names(self, box: Instance) -> tuple[str, str]:
        """Its own name and the name of what it uses. One that is hidden is empty."""
        return "" if "names" in self.hide else box.name, "" if "gates" in self.hide else box.use

    def box_title(self, box: Instance) -> str:
        return printable(": ".join(filter(None, self.box_names(box))))

    # Neurons

    def shorten(self, inner_names: Mapping[str, str]) -> None:
        """Call these neurons by the names that they have in their own sub-circuit."""
        printed = printed_names(inner_names.values())
        self._inner |= {name: printed[inner] for name, inner in inner_names.items()}

    def tooltip_name(self, signal: str) -> str:
        """A signal's name in a tooltip."""
        return "neuron" if "names" in self.hide and signal not in self._inputs else signal

    def name_lines(self, neuron: Neuron) -> list[str]:
        if "names" in self.hide:
            return []
        if neuron.label:
            return label_lines(neuron.label)
        return wrapped(self._inner.get(neuron.name) or self.printed[neuron.name])

    def class_lines(self, neuron: Neuron) -> list[Line]:
        if neuron.name not in self._classes or neuron.label:
            return []
        return [Line(text, "activation") for text in wrapped(self._classes[neuron.name])]

    def tooltip(self, neuron: Neuron) -> str:
        """Its weights are in the tooltips of its edges."""
        name = self.tooltip_name(neuron.name)
        if neuron.label and "names" not in self.hide:
            name = printable(f"{name} ({neuron.label})")
        if "bias" in self.hide or self.options.symbolic:
            return name
        if neuron.activation not in THRESHOLD_ACTIVATIONS:
            return f"{name}: {neuron.activation} of its weighted sum plus {exact_text(neuron.bias)}"
        comparison = "at least" if neuron.fire_on_tie else "above"
        return f"{name}: fires when its weighted sum is {comparison} {exact_text(-neuron.bias)}"

    def rule_lines(self, neuron: Neuron) -> list[Line]:
        """A threshold with its comparison; or the bias, of a neuron that has no threshold."""
        if "bias" in self.hide:
            return []
        symbolic = self.options.symbolic
        if neuron.activation in THRESHOLD_ACTIVATIONS:
            threshold = self.symbol("θ", neuron) if symbolic else self.number(-neuron.bias)
            text = f"{'≥' if neuron.fire_on_tie else '>'} {threshold}"
        elif symbolic:
            text = f"+ {self.symbol('b', neuron)}"
        else:
            text = equation("b", self.number(neuron.bias))
        return [Line(text, "rule")]

    # Weights

    def number(self, value: Value) -> str:
        return number_text(value, self.options.digits)

    def symbol(self, letter: str, neuron: Neuron, *source: int) -> str:
        """The neuron's number comes first, unless it is the only one: w₁₂ is a row and a column."""
        own = [self._numbers[neuron.name]] if len(self._numbers) > 1 and neuron.weights else []
        return letter + subscript(*own, *source)

    def weights(self, neuron: Neuron, sources: Sequence[str], dense: bool) -> list[Weight]:
        symbols = numbered(neuron.weights) if self.options.symbolic else {}
        shown, target = [], self.tooltip_name(neuron.name)
        for source in sources:
            weight, edge = neuron.weights[source], f"{self.tooltip_name(source)} → {target}"
            if "weights" in self.hide:
                shown.append(Weight(None, "", edge))
            elif symbols:
                symbol = self.symbol("w", neuron, symbols[source])
                shown.append(Weight(None, "" if dense else symbol, f"{edge}: weight {symbol}"))
            else:
                label = "" if dense else self.number(weight)
                shown.append(Weight(weight, label, f"{edge}: weight {exact_text(weight)}"))
        return shown

    def bias(self, neuron: Neuron, dense: bool) -> Weight:
        name = self.tooltip_name(neuron.name)
        if self.options.symbolic:
            symbol = self.symbol("b", neuron)
            return Weight(None, "" if dense else symbol, f"{name}: bias {symbol}")
        label = "" if dense else self.number(neuron.bias)
        return Weight(neuron.bias, label, f"{name}: bias {exact_text(neuron.bias)}")

    # The row that is lit

    def is_lit(self, signal: str) -> bool:
        return self.row.values.get(signal, 0) > high_above(self.circuit.kinds[signal])

    def is_idle(self, signal: str) -> bool:
        return self.row.values.get(signal) == 0

    def with_value(self, text: str, signals: Sequence[str]) -> str:
        """`text = value`, or just the value if there is no text. A bus's bits make one number."""
        if not self.row.values:
            return text
        if len(signals) == 1:
            value = self.number(self.row.values[signals[0]])
        else:
            value = exact_text(int("".join("01"[self.is_lit(bit)] for bit in signals), 2))
        return equation(text, value) if text else value

    def caption(self, neuron: Neuron) -> str:
        """Its sum and its value. The sum would tell of a hidden weight or bias."""
        if neuron.name not in self.row.sums:
            return ""
        value = self.number(self.row.values[neuron.name])
        if self.hide & {"weights", "bias"}:
            return f"→ {value}"
        total = self.row.sums[neuron.name]
        if self.options.bias_inside and neuron.activation in THRESHOLD_ACTIVATIONS:
            # The sum is shown as it is compared with the threshold.
            products = weighted_sum(neuron._replace(bias=0), self.row.values)
            total = as_float(products) if isinstance(total, float) else products
        return f"{equation('Σ', self.number(total))} → {value}"
