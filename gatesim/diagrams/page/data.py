"""A circuit as the page's scripts read it."""

import math
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import count

from gatesim.diagrams.render.lettering import one_line_labels, printed_names
from gatesim.diagrams.render.themes import THICKEST, THINNEST
from gatesim.diagrams.wording import Options, unit_classes
from gatesim.formats.registry import dumps
from gatesim.model import limits
from gatesim.model.building.editing import with_neurons
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import LAYER_ACTIVATIONS
from gatesim.model.numbers import Number, as_float, format_number


def circuit_data(circuit: Circuit, options: Options) -> dict[str, object]:
    """Signals go by their position: the inputs, then the neurons. Numbers are exact text.

    `numbers` holds each neuron's weights and then its bias, from the neuron's `start`. A signal's
    `text` is the name to print, and `spoken` the one for a screen reader. `rivals` are the units of
    a neuron's softmax or argmax layer.
    """
    position = {name: index for index, name in enumerate(circuit.graph)}
    labels = one_line_labels(circuit)
    texts = printed_names([*circuit.graph, *circuit.outputs]) | labels
    numbers: list[Number] = []
    neurons = []
    for neuron in circuit.neurons():
        units = circuit.layers[str(neuron.layer)] if neuron.activation in LAYER_ACTIVATIONS else ()
        neurons.append(
            {
                "signal": position[neuron.name],
                "sources": [position[source] for source in neuron.weights],
                "start": len(numbers),
                "fireOnTie": bool(neuron.fire_on_tie),
                "rivals": [position[unit] for unit in units],
            }
        )
        numbers += [*neuron.weights.values(), neuron.bias]
    editable = bool(neurons) and not (options.symbolic or options.hide)
    row = options.row or {name: _first_value(circuit, name) for name in circuit.inputs}
    return {
        "signals": [
            {"name": name, "text": texts[name], "spoken": labels.get(name, name), "kind": kind}
            | _slider_range(circuit, name)
            for name, kind in circuit.kinds.items()
        ],
        "row": [format_number(row[name]) for name in circuit.inputs],
        "neurons": neurons,
        "numbers": list(map(format_number, numbers)),
        "outputs": [
            {"text": text, "signal": position[signal]}
            for text, signal in _outputs(circuit, texts, "names" in options.hide)
        ],
        "buses": [
            {"text": name, "signals": [position[circuit.signal(member)] for member in members]}
            for name, members in circuit.buses.items()
        ],
        "classifiers": [
            {"text": column, "signals": [position[name] for name in signals], "classes": classes}
            for column, signals, classes in circuit.classifiers
        ],
        "editable": editable,
        "yaml": _yaml_template(circuit) if editable else None,
        "biasInside": options.bias_inside,
        "digits": options.digits,
        "widths": [THINNEST, THICKEST],
        "limits": {"digits": limits.DIGITS, "exponent": limits.EXPONENT},
    }


def _first_value(circuit: Circuit, name: str) -> Number:
    """The low level of an input, or the middle of its range."""
    levels = circuit.levels(name)
    return levels[0] if levels else Fraction(sum(circuit.ranges.get(name, ())), 2)


def _slider_range(circuit: Circuit, name: str) -> dict[str, list[float]]:
    low, high = map(as_float, circuit.ranges.get(name, (0, 0)))
    return {"range": [low, high]} if 0 < high - low < math.inf else {}


def _outputs(circuit: Circuit, texts: Mapping[str, str], hidden: bool) -> Iterator[tuple[str, str]]:
    """Each one's heading, and its signal."""
    classes = {unit: f" ({name})" for unit, name in unit_classes(circuit).items()}
    for number, (name, signal) in enumerate(circuit.output_signals.items(), 1):
        yield f"output {number}" if hidden else texts[name] + classes.get(signal, ""), signal


def _yaml_template(circuit: Circuit) -> list[str]:
    """The circuit's file as a list: text, a number's sign, its position in `numbers`, text, ...

    gatesim's own writer is given a marker in place of each number, so the page needs no writer.
    """
    plain = dumps(circuit)
    mark = next(number for number in count(7_305_918) if str(number) not in plain)
    markers = count(mark * 10**8)
    marked = [
        neuron._replace(weights={s: next(markers) for s in neuron.weights}, bias=next(markers))
        for neuron in circuit.neurons()
    ]
    return re.split(rf"(-?){mark}(\d{{8}})", dumps(with_neurons(circuit, marked)))
