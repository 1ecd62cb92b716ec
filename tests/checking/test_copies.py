import random
from itertools import product

import numpy as np
import pytest

import gatesim
from gatesim.checking.copies.rules import rules_agree
from gatesim.model.building.editing import with_neurons


def fires(rule):
    weights, least = rule
    rows = product([0, 1], repeat=len(weights))
    return [sum(w * x for w, x in zip(weights, row, strict=True)) >= least for row in rows]


@pytest.mark.parametrize("scale", [1, 10**6, 2**47, 2**58, 10**30])
def test_rules_agree_only_if_their_tables_do(scale):
    rng, answers = random.Random(scale), set()
    for _ in range(150):
        weights, least = [rng.randint(-4, 4) for _ in range(6)], rng.randint(-4, 4)
        noise = max(1, scale // rng.choice([2, 50]))
        one, other = (
            (tuple(w * s + rng.randint(-n, n) for w in weights), least * s - s // 2)
            for s, n in ((scale, noise), rng.choice([(1, 0), (scale, noise)]))
        )
        answers.add(agree := rules_agree(one, other))
        same = fires(one) == fires(other)
        assert agree == same or (same and scale > 2**40)
    assert answers == {False, True}


def test_a_binarised_network_equals_its_quantised_version_until_a_bias_moves():
    rng = np.random.default_rng(0)

    def layer(inputs, units, activation):
        signs, scales = rng.choice([-1, 1], (units, inputs)), rng.uniform(0.1, 2, (units, 1))
        return signs * scales.round(5), rng.normal(size=units).round(6), activation

    layers = [layer(100, 40, "sign"), layer(40, 10, "argmax")]
    network = gatesim.from_layers(layers, input_kind="bipolar")
    small = gatesim.synthesize(network, keep_structure=True).circuit
    assert small != network
    assert gatesim.check(small, network).verdict == gatesim.check(network, small).verdict == "equal"
    for name in (small.neuron_names[0], small.neuron_names[-1]):
        neuron = small.neuron(name)
        moved = with_neurons(small, [neuron._replace(bias=neuron.bias + 4 * neuron.largest_weight)])
        assert gatesim.check(moved, network).verdict == "different"
