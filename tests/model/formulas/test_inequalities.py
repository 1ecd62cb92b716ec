import random
from fractions import Fraction
from itertools import product

import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, dumps, evaluate, from_formula, from_networkx, loads, train
from gatesim.model.neuron import Neuron


@pytest.mark.parametrize(("sign", "bits"), [(">", "0000"), (">=", "0001")])
def test_an_inequality_is_one_neuron_with_its_numbers_and_its_tie_rule(sign, bits):
    circuit = from_formula(f"0.1*a + 0.2*b {sign} 0.3")
    weights = {"a": Fraction(1, 10), "b": Fraction(2, 10)}
    assert list(circuit.neurons()) == [Neuron("y", weights, Fraction(-3, 10), "step", sign == ">=")]
    assert plain_bits(circuit) == [bits]


def test_it_saves_as_written_until_it_is_changed():
    text = "inputs: {x: real, z: real}\noutputs: [y]\nnodes:\n  y: 2/6*x - z < 0.5\n"
    circuit = loads(text)
    assert text in dumps(circuit) == dumps(from_networkx(circuit.graph))
    graph = circuit.graph.copy()
    graph.nodes["y"]["bias"] = 1
    assert "{weights: {x: -2/6, z: 1}, bias: 1}" in dumps(from_networkx(graph))


def test_it_trains_like_any_neuron():
    start = loads("inputs: [x0, x1]\nnodes: {y: 0*x0 + 0*x1 >= 0}")
    trained = train("and", circuit=start).circuit
    assert (plain_bits(trained), trained.neuron("y").fire_on_tie) == (["0001"], True)


VALUES = {"bit": (0, 1), "bipolar": (-1, 1), "real": (-1000, Fraction(-1, 2), 0, 1, 1000)}


def random_sum(rng, depth):
    """Text that means the same to gatesim and, given fractions, to Python."""
    if not depth:
        return rng.choice(["a", "b", "c", "a", "b", "c", "1", "2"])
    left, right = random_sum(rng, depth - 1), random_sum(rng, rng.randrange(depth))
    forms = ["{} + {}", "{} - ({})", "-({})", "2*({})", "({})*(1 - 4)", "0.5*({})", "({})/4"]
    return rng.choice([*forms, "({} > {})", "sum([{}, {}])"]).format(left, right)


@pytest.mark.parametrize("seed", range(150))
def test_random_comparisons_agree_with_python(seed):
    rng = random.Random(seed)
    kinds = dict(zip("abc", rng.choices(list(VALUES), k=3), strict=True))
    sign, activation = rng.choice(["<", "<=", ">", ">=", "==", "!="]), rng.choice(["step", "sign"])
    python = f"{random_sum(rng, 3)} {sign} {random_sum(rng, 1)}"
    text = python.replace("sum([", "sum(").replace("])", ")")
    circuit = loads(f"activation: {activation}\ninputs: {kinds}\nnodes: {{y: '{text}'}}")
    assert len(circuit.neuron_names) == text.count(" > ") + {">": 0, "==": 2, "!=": 2}.get(sign, 1)
    assert loads(dumps(circuit)) == circuit
    for values in product(*(VALUES[kind] for kind in kinds.values())):
        row = dict(zip("abc", values, strict=True))
        assert (evaluate(circuit, row)["y"] == 1) == eval(python, {}, row), (text, row)


def test_a_bus_is_a_number_and_a_sum_counts_its_bits():
    circuit = loads(
        "inputs: {a1..a0: bipolar, b1..b0: bit}\nbuses: {a: [a1, a0], b: [b1, b0]}\n"
        "nodes: {gt: a > b, eq: a == b + 1, few: sum(b) < 2, both: (b1 and a1) + b0 >= 2}"
    )
    rows = list(product(range(4), repeat=2))
    expected = [[a > b, a == b + 1, b < 3, a > 1 and b == 3] for a, b in rows]
    assert plain_bits(circuit) == ["".join(str(int(row[i])) for row in expected) for i in range(4)]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a + a*(x + 1) > 0", r"(?s)5:11: a neuron only adds .* multiplies two signals.*a and b"),
        ("a % 2 == 1", "takes a remainder"),
        ("x and a > 0", "logic reads two-valued signals, and `x` is real"),
        ("p or a > 0", "`or` takes bits, and `p` is a bus"),
        ("h > 0", "`h` is not one signal"),
        ("a" + "*9e400" * 9 + " > 0", "more than 10,000 bits"),
    ],
)
def test_what_no_neuron_can_do(formula, message):
    with pytest.raises(CircuitError, match=message):
        loads(
            "inputs: {a: bit, x: real}\nbuses: {p: [a]}\nnodes:\n"
            f"  h: {{units: 2, inputs: [a], weights: 1}}\n  y: {formula}"
        )
