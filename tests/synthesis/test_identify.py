from functions import minimal_sums, rows_of

from gatesim.synthesis.identify import Identifier
from gatesim.synthesis.network import Bounds


def test_just_the_threshold_functions_of_four_inputs_get_neurons_and_those_are_minimal():
    identify, found = Identifier(Bounds()), {}
    for table in range(1 << 16):
        if neuron := identify(table, 4):
            sums = (sum(w * row[s - 1] for s, w in neuron.weights.items()) for row in rows_of(4))
            bits = "".join(str(int(total >= neuron.least)) for total in sums)
            assert bits == f"{table:016b}"[::-1]
            found[bits] = sum(map(abs, neuron.weights.values()))
    assert found == minimal_sums(4)
