import random
from itertools import compress, product

import pytest
from random_circuits import plain_bits, random_circuit

import gatesim
from gatesim.engine.boolean.lowering import lower, lower_into
from gatesim.engine.boolean.program import HIGH, MAJ, Logic
from gatesim.engine.boolean.recovery import recover
from gatesim.engine.boolean.threshold import at_least
from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.engine.runners.schedule import ADDER, schedule


@pytest.mark.parametrize("seed", range(150))
def test_program_equals_the_plain_evaluator(seed):
    rng = random.Random(seed)
    circuit = random_circuit(rng, inputs=rng.randint(1, 7), neurons=10, outputs=10, fan_in=12)
    rows = 2 ** len(circuit.inputs)
    columns = [f"{bits:0{rows}b}"[::-1] for bits in truth_integers(lower(circuit))]
    assert columns == plain_bits(circuit)


@pytest.mark.parametrize("seed", range(300))
def test_at_least_matches_arithmetic(seed):
    rng = random.Random(seed)
    count, largest = rng.randint(1, 11), rng.choice([1, 2, 8, 1000, 10**20])
    weights = [rng.randint(-largest, largest) for _ in range(count)]
    sums = [sum(compress(weights, bits)) for bits in product((0, 1), repeat=count)]
    least = rng.choice(sums) + rng.choice([0, 1])
    logic = Logic(count)
    result = at_least(logic, zip(weights, logic.inputs, strict=True), least)
    expected = sum((total >= least) << row for row, total in enumerate(sums))
    assert truth_integers(logic.program([result])) == [expected]


def gates_for(weights, least):
    logic = Logic(len(weights))
    return logic.program([at_least(logic, zip(weights, logic.inputs, strict=True), least)]).gates


def test_each_neuron_gets_a_cheap_form():
    assert len(gates_for([1] * 1000, 1000)) == 999
    assert [gate[0] for gate in gates_for([1, 1, 1], 2)] == [MAJ]
    comparator = [sign * 2**k for k in range(64) for sign in (1, -1)]
    assert len(gates_for(comparator, 1)) == 64
    assert len(gates_for([1] * 1001, 501)) < 2 * 1001


def test_recovery_finds_a_full_adder_made_of_ands():
    logic = Logic(3)
    a, b, c = logic.inputs

    def xor(x, y):
        return logic.or_(logic.and_(x, y ^ 1), logic.and_(x ^ 1, y))

    carry = logic.or_(logic.and_(a, b), logic.and_(xor(a, b), c))
    program = recover(logic.program([xor(xor(a, b), c), carry]))
    assert truth_integers(program) == [0b10010110, 0b11101000]
    assert [step[0] for step in schedule(program).steps] == [ADDER]


def test_a_tick_can_stop_one_huge_neuron():
    logic = Logic(300, tick=lambda: 1 / (len(logic.gates) < 2000))
    weights = ", ".join(f"1/{k}" for k in range(1, 301))
    node = f"{{inputs: [x1..x300], weights: [{weights}], threshold: 3}}"
    circuit = gatesim.loads(f"inputs: [x1..x300]\nnodes: {{y: {node}}}")
    with pytest.raises(ZeroDivisionError):
        lower_into(logic, circuit, dict(zip(circuit.inputs, logic.inputs, strict=True)), ["y"])
    assert len(logic.gates) < 3000


def test_a_cone_ends_at_a_neuron_that_is_given():
    circuit = gatesim.loads("inputs: [a, b, c]\nnodes: {p: a xor b, q: not p, y: q and c}")
    logic = Logic(3)
    known = dict(zip("abc", logic.inputs, strict=True)) | {"q": HIGH}
    assert lower_into(logic, circuit, known, ["y"]) == known | {"y": known["c"]}
    assert not logic.gates


@pytest.mark.parametrize("seed", range(60))
def test_recovery_keeps_the_function(seed):
    circuit = random_circuit(random.Random(seed), inputs=4, neurons=30, outputs=12, fan_in=4)
    columns = [f"{bits:016b}"[::-1] for bits in truth_integers(recover(lower(circuit)))]
    assert columns == plain_bits(circuit)
