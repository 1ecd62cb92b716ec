import random

from functions import rows_of

from gatesim.synthesis.mapping.merging import collapsed, substituted
from gatesim.synthesis.network import Threshold


def fires(neuron, values):
    return sum(weight * values[source] for source, weight in neuron.weights.items()) >= neuron.least


def random_neuron(rng, sources, largest):
    weights = {source: rng.choice([-1, 1]) * rng.randint(1, largest) for source in sources}
    neuron = Threshold(weights, 0)
    return neuron._replace(least=rng.randint(neuron.span()[0], neuron.span()[1] + 1))


def test_a_collapse_keeps_the_function():
    rng, made = random.Random(0), 0
    for _ in range(1500):
        largest = rng.choice([1, 2, 5, 30_000])
        inner = random_neuron(rng, rng.sample(range(5), rng.randint(1, 4)), largest)
        outer = random_neuron(rng, [5, *rng.sample(range(5), rng.randint(0, 3))], largest)
        if merged := collapsed(outer, 5, inner):
            made += 1
            for row in rows_of(5):
                assert fires(merged, row) == fires(outer, [*row, fires(inner, row)])
    assert made > 400


def test_a_chain_of_carries_collapses_to_binary_weights():
    carry = Threshold({1: 1, 2: 1}, 2)
    for place in range(1, 8):
        carry = collapsed(Threshold({0: 1, 2 * place + 1: 1, 2 * place + 2: 1}, 2), 0, carry)
    assert carry == Threshold({i: 2 ** ((i - 1) // 2) for i in range(1, 17)}, 256)


def test_a_linear_signal_can_be_written_out_in_any_reader():
    rng, total = random.Random(1), Threshold({0: 1, 1: 1, 2: 1, 3: -2}, 1)
    for _ in range(50):
        outer = random_neuron(rng, [5, 4, *rng.sample(range(4), 2)], 4)
        for a, b, c, d in rows_of(4):
            row = [a, b, c, a + b + c > 1, d, a ^ b ^ c]
            assert fires(substituted(outer, 5, total), row) == fires(outer, row)
