"""Netlists given as text, round trips, and circuits that are hard to export."""

from importlib import import_module

import pytest

from gatesim import CircuitError, loads
from gatesim.formats.registry import READERS, encode
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron


def read(name, text, cut_latches=False):
    """The circuit in a file of this name and content."""
    reader = import_module(f"gatesim.formats.{READERS[name[name.rindex('.') :]]}")
    return reader.read(text.encode() if isinstance(text, str) else text, name, cut_latches)


def refusal(name, text, cut_latches=False):
    with pytest.raises(CircuitError) as caught:
        read(name, text, cut_latches)
    return str(caught.value)


def round_trip(circuit, suffix):
    return read(f"copy{suffix}", encode(circuit, suffix))


AWKWARD_NAMES = [
    *("a b", "a#b", "a_b", "θ", "u03b8", "\\", "a\\b", ".end", "CONST1", "n5", "$true", "1", "a=b"),
    *("wire", "logic", "`define", 'a"b', "a//b", "/*", "*/", "(*", "*)", "a[0]", "a;", " a ", "#"),
    *("é" * 2000, "é" * 2001),
]


def awkward_circuit():
    """Each name is a neuron and an output, and the next neuron reads it."""
    builder = Builder("my\ncircuit #1", "*/ synthesis translate_off\nendmodule")
    builder.add_input("in put")
    builder.add_input("module")
    for name, before in zip(AWKWARD_NAMES, ["in put", *AWKWARD_NAMES], strict=False):
        builder.add_neuron(Neuron(name, {before: -2, "module": -2}, 3))
        builder.add_output(name)
    return builder.build()


def odd_outputs_circuit():
    return loads(
        """
        inputs: [a, b, unread]
        outputs: {y: y, again: y, a: a, copy: b, low: low, high: high, z: z, not_a: not_a, w: not_a}
        nodes:
          y: nand(a, b)
          z: not y
          not_a: not a
          low: {weights: {}, bias: -1}
          high: {weights: {a: -1}, bias: 2}
          dead: {weights: {a: 1}, activation: relu}
        """.replace("\n        ", "\n")
    )
