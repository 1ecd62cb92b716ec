"""Specifications from truth tables and weights, and threshold functions by trying all weights."""

from functools import cache
from itertools import product

import numpy as np

from gatesim.formats.netlists.readers import pla
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron


def rows_of(inputs):
    return list(product([0, 1], repeat=inputs))


def from_bits(*columns):
    """A circuit with an output for each string such as 0110, in which `-` is a free row."""
    inputs = len(columns[0]).bit_length() - 1
    lines = [f".i {inputs}", f".o {len(columns)}"]
    lines += [
        f"{row:0{inputs}b} {''.join(marks)}" for row, marks in enumerate(zip(*columns, strict=True))
    ]
    return pla.read("\n".join(lines).encode(), "table.pla", False)


def from_weights(weights, threshold):
    builder = Builder()
    named = {f"x{i}": weight for i, weight in enumerate(weights)}
    for name in named:
        builder.add_input(name)
    builder.add_neuron(Neuron("y", named, -threshold, fire_on_tie=True))
    return builder.build()


@cache
def minimal_sums(inputs):
    """Each threshold function of up to 4 inputs, and its least sum of magnitudes."""
    rows, found = np.array(rows_of(inputs)), {}
    for weights in sorted(product(range(-3, 4), repeat=inputs), key=lambda w: sum(map(abs, w))):
        sums = (rows @ weights).tolist()
        for least in {*sums, max(sums) + 1}:
            bits = "".join("01"[total >= least] for total in sums)
            found.setdefault(bits, sum(map(abs, weights)))
    return found


def agrees(bits, wanted):
    return all(mark in ("-", bit) for bit, mark in zip(bits, wanted, strict=True))


def all_weights(circuit):
    return [weight for neuron in circuit.neurons() for weight in neuron.weights.values()]


def largest_fanin(circuit):
    return max((len(neuron.weights) for neuron in circuit.neurons()), default=0)
