import random
from fractions import Fraction

import numpy as np
import pytest
from functions import all_weights, from_weights
from random_circuits import plain_rows, random_circuit

import gatesim
from gatesim.checking.copies.neurons import namesakes_agree
from gatesim.model.building.editing import with_neurons


def quantised(spec, **options):
    return gatesim.synthesize(spec, keep_structure=True, **options)


def has_same_neurons(circuit, spec):
    return all(namesakes_agree(spec, circuit))


def trained(inputs, seed=0):
    rng = random.Random(seed)
    weights = [Fraction(rng.randint(-(10**9), 10**9), 10**9) for _ in range(inputs)]
    return from_weights(weights, sum(weights) / 2 + Fraction(1, 7))


def sums_on_every_row(circuit):
    (neuron,) = circuit.neurons()
    sums = np.array([float(neuron.bias)])
    for weight in neuron.weights.values():
        sums = np.r_[sums, sums + float(weight)]
    return sums


@pytest.mark.parametrize("seed", range(30))
def test_neurons_names_and_wires_stay(seed):
    rng = random.Random(seed)
    spec = random_circuit(rng, inputs=rng.randint(1, 6), neurons=rng.randint(1, 9))
    circuit = quantised(spec).circuit
    assert (circuit.kinds, circuit.output_signals) == (spec.kinds, spec.output_signals)
    assert set(circuit.graph.edges) == set(spec.graph.edges)
    assert plain_rows(circuit) == plain_rows(spec)
    assert all(type(weight) is int for weight in all_weights(circuit))


@pytest.mark.parametrize(("inputs", "largest"), [(6, 18), (16, 5_000), (21, 200_000)])
def test_a_trained_neuron_gets_small_weights_and_the_same_table(inputs, largest):
    spec = trained(inputs)
    circuit = quantised(spec).circuit
    assert max(map(abs, all_weights(circuit))) <= largest
    assert ((sums_on_every_row(circuit) > 0) == (sums_on_every_row(spec) > 0)).all()


def test_a_wide_neuron_whose_weights_are_nearly_whole():
    rng = random.Random(0)
    whole = [rng.choice([-3, -1, 1, 2]) for _ in range(200)]
    noisy = [Fraction(3 * 10**5 * w + rng.randint(-50, 50), 10**6) for w in whole]
    circuit = quantised(from_weights(noisy, Fraction(45, 100))).circuit
    assert (all_weights(circuit), circuit.neuron("y").bias) == (whole, -1.5)


@pytest.mark.parametrize("inputs", [5, 20, 50])
def test_the_proof_sees_a_changed_neuron(inputs):
    spec = from_weights([1 + i % 3 for i in range(inputs)], inputs)
    neuron = spec.neuron("y")
    for other in (
        neuron._replace(bias=1 - inputs),
        neuron._replace(weights={**neuron.weights, "x0": 2}),
    ):
        assert not has_same_neurons(with_neurons(spec, [other]), spec)


def test_real_inputs_and_an_argmax_layer_are_scaled():
    spec = gatesim.loads(
        """
        inputs: {u: real, v: real}
        nodes:
          h: {weights: {u: 0.5, v: -0.25}, bias: 0.1}
          y:
            units: 2
            inputs: [h, u]
            weights: [[0.2, 0.4], [0.6, -0.2]]
            bias: [0, 0.1]
            activation: argmax
        """
    )
    circuit = quantised(spec).circuit
    assert all_weights(circuit) == [2, -1, 1, 2, 3, -1]
    assert [neuron.bias for neuron in circuit.neurons()] == [Fraction(2, 5), 0, Fraction(1, 2)]


def argmax_layer(weights, biases, kind):
    return gatesim.from_layers([(weights, biases, "argmax")], input_kind=kind)


@pytest.mark.parametrize("seed", range(12))
def test_a_narrow_argmax_layer_gets_small_weights_and_the_same_winners(seed):
    rng, shape = np.random.default_rng(seed), (2 + seed % 4, 1 + seed % 7)
    digits = 1 if seed % 3 == 0 else 9  # With one digit there are ties, which the first unit wins.
    numbers = (rng.normal(size=size).round(digits) for size in (shape, shape[0]))
    spec = argmax_layer(*numbers, ("bit", "bipolar")[seed % 2])
    circuit = quantised(spec).circuit
    assert max(map(abs, all_weights(circuit))) <= 40
    assert plain_rows(circuit) == plain_rows(spec)


def test_a_wide_binarised_argmax_layer_with_a_scale_for_each_unit():
    rng = np.random.default_rng(0)
    weights, biases = np.sign(rng.normal(size=(6, 60))) * rng.random((6, 1)), rng.normal(size=6)
    circuit = quantised(argmax_layer(weights, biases, "bipolar")).circuit
    assert max(map(abs, all_weights(circuit))) <= 50_000
    rows = rng.choice([-1, 1], (20_000, 60))
    winners = (rows @ weights.T + biases).argmax(axis=1)
    assert (gatesim.predict(circuit, rows).argmax(axis=1) == winners).all()


@pytest.mark.parametrize("inputs", [4, 60])
def test_the_proof_sees_a_changed_argmax_layer(inputs):
    weights = [[1] * inputs, [-1] * inputs]
    spec = argmax_layer(weights, [0, 0], "bipolar")
    assert has_same_neurons(argmax_layer(weights, [1, 0], "bipolar"), spec)
    assert not has_same_neurons(argmax_layer(weights, [0, 1], "bipolar"), spec)


def test_smooth_neurons_become_steps_if_no_output_changes():
    with pytest.warns(gatesim.Note, match="3 smooth neurons became steps"):
        circuit = quantised("sigmoid_xnor").circuit
    assert [row[-1] for row in gatesim.truth_table(circuit)] == [1, 0, 0, 1]
    nodes = "h: {weights: {a: 1}, bias: -2, activation: sigmoid}, y: {weights: {h: 1}, bias: -0.2}"
    with pytest.raises(gatesim.CircuitError, match="each sigmoid neuron, `y` changes"):
        quantised(gatesim.loads(f"inputs: [a]\nnodes: {{{nodes}}}"))


def test_a_bound_that_no_weights_meet():
    result = quantised(
        from_weights([Fraction(3, 10), Fraction(1, 10), Fraction(1, 10)], Fraction(3, 20)),
        max_weight=1,
    )
    assert not result and result.reason == "the smallest weights found for `y` reach 2, not 1"


@pytest.mark.parametrize("threshold", [Fraction(-7, 3), 0, 1000])
def test_a_wide_neuron_whose_weights_are_all_zero_stays_constant(threshold):
    circuit = quantised(from_weights([0] * 40, threshold)).circuit
    assert not any(all_weights(circuit))
    assert gatesim.evaluate(circuit, [0] * 40) == {"y": threshold <= 0}


def test_a_circuit_file_needs_no_extension(tmp_path):
    (path := tmp_path / "mine").write_text("inputs: [a, b]\nnodes: {y: 0.3*a + 0.4*b > 0.5}")
    assert quantised(path).circuit.neuron("y").weights == {"a": 1, "b": 1}
