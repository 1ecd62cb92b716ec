"""The interactive page: one HTML file that holds the picture, the circuit and the scripts."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from html import escape
from itertools import count
from pathlib import Path
from string import Template

from gatesim.diagrams.figure import Figure
from gatesim.diagrams.picture import compose, paint
from gatesim.diagrams.render.lettering import printable, printed_names
from gatesim.diagrams.render.svg import svg_text
from gatesim.diagrams.render.themes import THEMES, THICKEST, THINNEST, Theme
from gatesim.diagrams.wording import Options
from gatesim.formats.registry import dumps
from gatesim.model import limits
from gatesim.model.circuit import Circuit
from gatesim.model.editing import with_neurons
from gatesim.model.errors import CircuitError
from gatesim.model.numbers import Number, format_number

_SCRIPTS = ("numbers", "evaluate", "controls", "figure", "table", "plane", "neuron", "page")
_VARIABLES = Theme(*(f"var(--{colour})" for colour in Theme._fields))
_WIDE_VALUE = Fraction(-1, 8)


def page_text(circuit: Circuit, options: Options, theme: str | None) -> str:
    """With no theme, the page is light or dark as the reader's system is."""
    if options.symbolic or theme == "print":
        raise CircuitError(
            "the interactive page shows numbers, in colour",
            fix="Leave out --symbolic and --theme print, or draw a picture.",
        )
    figure = _unlit_figure(circuit, options)
    data = json.dumps(_page_data(circuit, options, figure), separators=(",", ":"))
    return Template(_asset("page.html")).substitute(
        title=escape(figure.title),
        description=escape(printable(circuit.description)),
        theme=theme or "",
        style=_colours() + _asset("page.css"),
        picture=svg_text(paint(figure, _VARIABLES)),
        data=data.replace("<", "\\u003c"),  # So that no name can end the script element.
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
    )


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _colours() -> str:
    def block(theme: str) -> str:
        colours = "".join(f"--{name}:{value};" for name, value in THEMES[theme]._asdict().items())
        return f"{{color-scheme:{theme};{colours}}}"

    return (
        f":root{block('light')}\n:root[data-theme=dark]{block('dark')}\n"
        f"@media (prefers-color-scheme: dark){{:root:not([data-theme=light]){block('dark')}}}\n"
    )


def _unlit_figure(circuit: Circuit, options: Options) -> Figure:
    """A figure with room for every value, which the page will fill in and light."""
    row = {name: (circuit.levels(name) or [_WIDE_VALUE])[0] for name in circuit.inputs}
    figure = compose(circuit, replace(options, row=row))
    figure.nodes = {name: replace(node, lit=False) for name, node in figure.nodes.items()}
    figure.edges = [replace(edge, idle=False) for edge in figure.edges]
    return figure


def _page_data(circuit: Circuit, options: Options, figure: Figure) -> Mapping[str, object]:
    """Signals go by their position: the inputs, then the neurons. Numbers are exact text.

    `numbers` holds each neuron's weights and then its bias, from the neuron's `start`.
    """
    place = {name: index for index, name in enumerate(circuit.graph)}
    printed = printed_names([*circuit.graph, *circuit.outputs])
    numbers: list[Number] = []
    neurons = []
    for neuron in circuit.neurons():
        units = circuit.layers[str(neuron.layer)] if neuron.activation == "softmax" else ()
        neurons.append(
            {
                "signal": place[neuron.name],
                "sources": [place[source] for source in neuron.weights],
                "start": len(numbers),
                "fireOnTie": bool(neuron.fire_on_tie),
                "softmaxUnits": [place[unit] for unit in units],
            }
        )
        numbers += [*neuron.weights.values(), neuron.bias]
    row = options.row or {name: (circuit.levels(name) or [0])[0] for name in circuit.inputs}
    boxes = (node for node in figure.nodes.values() if node.kind == "box")
    return {
        "name": circuit.name,
        "signals": [{"name": n, "text": printed[n], "kind": circuit.kinds[n]} for n in place],
        "row": [format_number(row[name]) for name in circuit.inputs],
        "neurons": neurons,
        "numbers": list(map(format_number, numbers)),
        "outputs": [
            {"text": printed[name], "signal": place[signal]}
            for name, signal in circuit.output_signals.items()
        ],
        "classifiers": [
            {"text": column, "signals": [place[name] for name in signals], "classes": classes}
            for column, signals, classes in circuit.classifiers
        ],
        "ports": [place[port.signal] for box in boxes for port in box.outputs],
        "yaml": _yaml_template(circuit),
        "biasInside": options.bias_inside,
        "digits": options.digits,
        "widths": [THINNEST, THICKEST],
        "limits": {"digits": limits.DIGITS, "exponent": limits.EXPONENT},
    }


def _yaml_template(circuit: Circuit) -> list[str]:
    """The circuit's file, cut into threes: text, a sign, and a position in `numbers`.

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
