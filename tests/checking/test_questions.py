"""`prove` and `assume`."""

import random
from itertools import product

import pytest
from random_circuits import random_circuit, random_network

import gatesim
from gatesim import CircuitError, check
from gatesim.checking import search
from gatesim.checking.bounds import search as bounds_search
from gatesim.engine.exact import trace


def random_condition(rng, names):
    """A formula that is also Python, once its names are replaced."""
    some = [f"`{name}`" for name in rng.sample(names, rng.randint(1, len(names)))]
    if rng.random() < 0.3:
        joined = f" {rng.choice(['and', 'or'])} "
        return joined.join(f"{name} {rng.choice(['>', '<='])} 0" for name in some[:3])
    weights = rng.choice([[1], [1, -1], [1, 2, -3]])
    total = " + ".join(f"{rng.choice(weights)} * {name}" for name in some)
    return f"{total} {rng.choice(['<', '<=', '<=', '>', '>=', '==', '!='])} {rng.randint(-3, 3)}"


def holds(text, values):
    pieces = text.split("`")
    pieces[1::2] = (f"values[{name!r}]" for name in pieces[1::2])
    return eval("".join(pieces), {"values": values})


@pytest.mark.parametrize("seed", range(120))
def test_verdicts_agree_with_brute_force(seed, monkeypatch):
    rng = random.Random(seed)
    if seed % 2:
        monkeypatch.setattr(search, "FEW_ROWS", 0)
        monkeypatch.setattr(bounds_search, "FEW_ROWS", 0)
    hidden = [None, "sign", "step", "relu", "sign"][seed % 5]
    circuit = random_network(rng, 8, [8, 3], hidden) if hidden else random_circuit(rng, inputs=8)
    inputs, neurons = list(circuit.inputs), list(circuit.neuron_names)
    assume = [random_condition(rng, rng.choice([inputs, inputs, neurons])) for _ in range(seed % 3)]
    prove = [random_condition(rng, rng.sample(neurons + inputs[:2], 3)) for _ in range(3)]
    every = product(*map(circuit.levels, inputs))
    rows = [trace(circuit, dict(zip(inputs, row, strict=True))).values for row in every]
    rows = [row for row in rows if all(holds(text, row) for text in assume)]
    if not rows:
        with pytest.raises(CircuitError, match="no row meets the assumptions"):
            check(circuit, prove=prove, assume=assume)
        return
    result = check(circuit, prove=prove, assume=assume)
    wrong = {text for text in prove if not all(holds(text, row) for row in rows)}
    assert (set(result.wrong), result.undecided) == (wrong, ())
    for example in result.counterexamples:
        values = trace(circuit, example.inputs).values
        assert values in rows and not any(holds(value.output, values) for value in example.wrong)


def test_buses_past_the_reach_of_simulation():
    assert check("adder32", prove="s > a", assume="b != 0")
    (example,) = check("adder32", prove="s != 5", assume=["a > 3", "a < 5"]).counterexamples
    assert example.wrong[0].reads == {"s": 5}
    assert [name for name, bit in example.inputs.items() if bit] == ["a2", "b0"]


def test_assumptions_narrow_a_reference_and_an_expect():
    assert not check("or", "xor") and check("or", "xor", assume="not (x0 and x1)")
    text = gatesim.dumps("adder32").replace("a + b", "a + b + (a > b)")
    assert not check(gatesim.loads(text)) and check(gatesim.loads(text), assume="a <= b")
    assert not check(gatesim.loads(text), assume="a >= b")


def test_a_reference_and_a_formula_are_both_checked():
    result = check("xor", "x0 xor x1", prove="y")
    assert (result.proved, result.wrong) == (("y",), ("y",))
    assert result.counterexamples[0].inputs == {"x0": 0, "x1": 0}


@pytest.mark.parametrize(
    "assume", ["x0 and not x0", ["x0", "not x0"], "x0 + x1 < 0", "y and x0 and x1", "0"]
)
def test_assumptions_that_no_row_meets_are_an_error(assume):
    with pytest.raises(CircuitError, match="no row meets the assumptions"):
        check("xor", prove="y or not y", assume=assume)


def test_a_reference_that_is_free_on_every_assumed_row_is_an_error():
    with pytest.raises(CircuitError, match="leaves every assumed row free"):
        check("xor", "y(x0,x1) = m(1,2) + d(3)", assume="x0 and x1")


def test_a_few_rows_of_a_wide_relu_network():
    network = random_network(random.Random(1), 100, [20, 2], "relu", "softmax")
    bits = " + ".join(f"({name} > 0)" for name in network.inputs)
    assert check(network, prove="y.0 + y.1 > 0.99", assume=f"{bits} <= 1")
    with pytest.raises(CircuitError, match="limited to 32 inputs"):
        check(network, prove="y.0 + y.1 > 0.99")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("s > c", "--prove:1:5: there is no signal or bus `c`"),
        ("s", "`s` is a bus, where a bit belongs"),
        ("class == 1", "give --argmax"),
        ("(0.5 * a) % 2 == 0", "`%` takes whole numbers"),
    ],
)
def test_bad_formulas(text, message):
    with pytest.raises(CircuitError) as caught:
        check("adder4", prove=text)
    assert message in str(caught.value)
