import random
from fractions import Fraction

import numpy as np
import pytest

import gatesim
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron
from gatesim.training.gradients.network import FloatNetwork, total_loss


def random_dag(rng, activations):
    """Layers and lone neurons, with skipping edges. Every node is an output."""
    builder, signals = Builder(), ["a", "b", "c"]
    for name in signals:
        builder.add_input(name, "real")
    for node in (f"n{i}" for i in range(6)):
        sources, activation = rng.sample(signals, rng.randint(1, 3)), rng.choice(activations)
        units = [
            Neuron(node, {s: draw(rng) for s in sources}, draw(rng), activation)
            for _ in range(rng.randint(1 + (activation == "softmax"), 3))
        ]
        builder.add_layer(node, units)
        signals += [f"{node}.{i}" for i in range(len(units))]
    for name in signals[3:]:
        builder.add_output(name)
    return builder.build()


def draw(rng):
    return Fraction(rng.randint(-1000, 1000), 1000)


def ideal(rng, layer, rows):
    if layer.activation == "softmax":
        return np.eye(len(layer.units))[rng.integers(len(layer.units), size=rows)].T
    return rng.choice([-(layer.activation == "tanh"), 1], (len(layer.units), rows))


@pytest.mark.parametrize("cross_entropy", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_gradients_match_finite_differences(seed, cross_entropy):
    circuit = random_dag(random.Random(seed), ["sigmoid", "tanh", "relu", "linear", "softmax"])
    network, rng = FloatNetwork(circuit, circuit.outputs), np.random.default_rng(seed)
    rows = rng.normal(size=(5, 3))
    goals = {
        number: ideal(rng, layer, 5)
        for number, layer in enumerate(network.layers)
        if not (cross_entropy and layer.activation in ("relu", "linear")) and rng.random() < 0.7
    }

    def errors():
        values = network.forward(rows)
        return {n: values[network.layers[n].writes] - goal for n, goal in goals.items()}

    def loss_at(parameters):
        network.parameters[:] = parameters
        layers = network.layers
        return sum(total_loss(layers[n].activation, e, cross_entropy) for n, e in errors().items())

    network.backward(network.forward(rows), errors(), cross_entropy)
    start = network.parameters.copy()
    slopes = [(loss_at(start + h) - loss_at(start - h)) / 2e-6 for h in 1e-6 * np.eye(len(start))]
    assert network.gradient * len(rows) == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_the_forward_pass_matches_the_plain_evaluator(seed):
    circuit = random_dag(random.Random(seed), ["sigmoid", "tanh", "relu", "linear", "softmax"])
    network, row = FloatNetwork(circuit, circuit.outputs), [0.5, -1.25, 2.0]
    values = network.forward(np.array([row]))
    for name, value in gatesim.evaluate(circuit, dict(zip("abc", row, strict=True))).items():
        assert values[network.position[name], 0] == pytest.approx(float(value))
