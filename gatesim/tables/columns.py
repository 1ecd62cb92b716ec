"""Which columns a table has."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from gatesim.model.circuit import Circuit


class TableColumn(NamedTuple):
    """One signal; a bus of signals, most significant first; or a classifier's class."""

    name: str
    signals: tuple[str, ...]
    role: Literal["signal", "bus", "class"] = "signal"
    dont_cares: tuple[str | None, ...] = ()
    """For each signal, the one in `circuit.dont_care` that frees it. Empty if there are none."""


def input_columns(circuit: Circuit, buses: bool) -> list[TableColumn]:
    return _columns(circuit, {name: name for name in circuit.inputs}, buses, {})


def output_columns(circuit: Circuit, buses: bool, hidden: bool) -> list[TableColumn]:
    """The hidden neurons if they are wanted, then the outputs, then the classes."""
    shown = set(circuit.output_signals.values())
    inner = _headings(
        circuit, [n for n in circuit.neuron_names if n not in shown] if hidden else []
    )
    dont_cares = circuit.dont_care.output_signals if circuit.dont_care else {}
    return [
        *_columns(circuit, {**inner, **circuit.output_signals}, buses, dont_cares),
        *(TableColumn(c.column, c.signals, "class") for c in circuit.classifiers),
    ]


def _headings(circuit: Circuit, neurons: Sequence[str]) -> dict[str, str]:
    """Each heading with its neuron. One inside a formula goes by its part of the text, once."""
    written = circuit.sub_expressions if neurons else {}
    headings: dict[str, str] = {}
    for neuron in neurons:
        text = written.get(neuron, neuron)
        is_a_name = text in circuit.graph or text in circuit.output_signals
        is_unlike = circuit.kinds[headings.get(text, neuron)] != circuit.kinds[neuron]
        headings.setdefault(neuron if is_a_name or is_unlike else text, neuron)
    return headings


def _columns(
    circuit: Circuit, signals: Mapping[str, str], buses: bool, dont_cares: Mapping[str, str]
) -> list[TableColumn]:
    """A column for each name, or for each bus that lies wholly among them, at its first member."""

    def column(name: str, members: Sequence[str], role: Literal["signal", "bus"]) -> TableColumn:
        freeing = tuple(map(dont_cares.get, members))
        return TableColumn(name, tuple(signals[m] for m in members), role, freeing * any(freeing))

    names_of = {signal: name for name, signal in signals.items()} | {name: name for name in signals}
    whole: dict[str, list[TableColumn]] = {}
    for bus, members in circuit.buses.items() if buses else ():
        if all(member in names_of for member in members):
            names = [names_of[member] for member in members]
            bus_column = column(bus, names, "bus")
            for name in names:
                whole.setdefault(name, []).append(bus_column)
    columns = [c for name in signals for c in whole.get(name) or [column(name, [name], "signal")]]
    return list(dict.fromkeys(columns))
