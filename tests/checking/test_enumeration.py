"""Checks of circuits that are not two-valued, on too many rows for the plain evaluator alone."""

import operator
import random
from fractions import Fraction

import numpy as np
import pytest
from random_circuits import WEIGHT_STYLES

from gatesim import check, loads, truth_table
from gatesim.checking import enumeration, search
from gatesim.engine.conditions.ratios import Ratios
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron

# In floats both weights have the same size, and the sum at a = b = 1 is 0.
NEAR_TIE = """
inputs: [a, b, x0..x11]
nodes: {y: {activation: tanh, weights: {a: 1.00000000000000000001, b: -1}}}
buses: {out: [y]}
"""


def test_floats_do_not_decide_whether_an_output_is_high():
    assert check(loads(NEAR_TIE + "expect: {y: a and not b}")).verdict == "different"
    assert check(loads(NEAR_TIE + "expect: {y: a}"))


def test_nor_do_they_in_a_table():
    circuit = loads(NEAR_TIE)
    assert truth_table(circuit).counts() == {"y": 2**13}
    assert truth_table(circuit, buses=True).to_numpy()[:, -1].sum() == 2**13


@pytest.mark.parametrize("seed", range(30))
def test_the_operators_of_ratios_are_those_of_fractions(seed):
    rng = random.Random(seed)
    sizes = [1, 9, 2**31, 2**61, 2**63, 10**30]

    def draw(positive):
        top, scales = rng.choice(sizes), rng.choices(sizes, k=rng.randint(1, 2))
        pairs = [(rng.randint(1 if positive else -top, top), rng.choice(scales)) for _ in range(9)]
        array = np.array(pairs, np.int64 if max(top, *scales) < 2**63 else object)
        return Ratios.of(*array.T), [Fraction(*pair) for pair in pairs]

    for name in ("add", "sub", "mul", "mod", "lt", "le", "eq", "ne", "ge", "gt"):
        operation = getattr(operator, name)
        (a, xs), (b, ys) = draw(False), draw(name == "mod")
        found = -operation(a, b) * 3
        values = [Fraction(whole, found.scale) for whole in found.whole.tolist()]
        assert values == [-3 * operation(x, y) for x, y in zip(xs, ys, strict=True)], name


def test_a_copy_is_equal_at_any_width():
    def copy(layer, first=0):
        text = f"""
            inputs: [x0..x39]
            nodes:
              {layer}: {{inputs: [x0..x39], weights: {[*range(first, 40 + first)]}, bias: -400,
                activation: tanh}}
              y: {{weights: {{{layer}: 3}}, activation: linear}}
        """
        return loads(text)

    assert check(copy("h"), copy("g"))
    assert check(copy("h"), copy("h", first=1)).verdict == "different"


def network(seed, nudged):
    """With `nudged`, one weight is out by less than floats can show."""
    rng, builder = random.Random(seed), Builder()
    names = [f"x{i}" for i in range(5)]
    for name in names:
        builder.add_input(name, rng.choice(["bit", "bipolar"]))
    for number in range(6):
        draw = rng.choice(WEIGHT_STYLES)
        weights = {source: draw(rng) for source in rng.sample(names, 3)}
        tie = -sum(rng.sample(list(weights.values()), 2))
        weights[min(weights)] += Fraction(nudged and number == seed % 6, 10**19)
        activation = rng.choice(["step", "relu", "linear", "sigmoid", "tanh"])
        names.append(f"n{number}")
        builder.add_neuron(Neuron(names[-1], weights, tie, activation))
        builder.add_output(names[-1])
    return builder.build()


@pytest.mark.parametrize("seed", range(60))
def test_blocks_find_what_the_plain_evaluator_finds(seed, monkeypatch):
    circuit, reference = network(seed, True), network(seed if seed % 4 else seed + 1, False)
    with monkeypatch.context() as patch:
        patch.setattr(enumeration, "_PLAIN_WORK", 10**9)
        patch.setattr(search, "prove_copies", lambda *_: None)
        plain = check(circuit, reference)
    monkeypatch.setattr(enumeration, "_PLAIN_WORK", 0)
    assert check(circuit, reference) == plain
