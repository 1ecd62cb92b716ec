import random
from itertools import product

import pytest
from proof_methods import check_by

from gatesim import CircuitError, check, load, loads
from gatesim.checking.replay import WrongValue
from gatesim.engine.boolean.program import Logic
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.conditions.expectation import bus_value, formula_value
from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.model.builder import Builder
from gatesim.model.formulas.parser import parse_arithmetic
from gatesim.model.formulas.terms import Scope

BUSES = {"a": ["a2", "a1", "a0"], "b": ["b1", "b0"]}


def random_number(rng, depth):
    """A formula, and the same thing in Python."""
    if not depth:
        return (rng.choice(["a", "b", "a", "b", "c", str(rng.choice([0, 1, 3, 10**20]))]),) * 2
    (x, python_x), (y, python_y) = random_number(rng, depth - 1), random_number(rng, depth - 1)
    shape = rng.choice(["({} + {})", "({} - {})", "({} * {})", "(-{})", "({} % 8)", None])
    if shape is None:
        return random_bit(rng, depth)
    return shape.format(x, y), shape.format(python_x, python_y)


def random_bit(rng, depth):
    if depth < 2 or rng.random() < 0.6:
        (x, python_x), (y, python_y) = random_number(rng, depth - 1), random_number(rng, depth - 1)
        comparison = rng.choice(["==", "!=", "<", "<=", ">", ">="])
        return f"({x} {comparison} {y})", f"({python_x} {comparison} {python_y})"
    texts, pythons = zip(*(random_bit(rng, depth - 1) for _ in range(3)), strict=True)
    rules = {"and": "== 3", "nand": "< 3", "or": "> 0", "nor": "== 0", "majority": "> 1"}
    gate, rule = rng.choice([*rules.items(), ("xor", "in (1, 3)"), ("xnor", "in (0, 2)")])
    return f"{gate}({', '.join(texts)})", f"({' + '.join(pythons)} {rule})"


@pytest.mark.parametrize("seed", range(150))
def test_formulas_mean_what_python_means(seed):
    text, python = random_number(random.Random(seed), 1 + seed % 3)
    terms = parse_arithmetic(text, None, Scope((), BUSES))
    rows = [{"a": a, "b": b, "c": c} for a, b, c in product(range(8), range(4), range(2))]
    values = [eval(python, {}, row) for row in rows]
    assert [formula_value(terms, row.get, 1) for row in rows] == values

    logic = Logic(6)
    one, bits = Sum(logic, constant=1), [Sum.of_bits(logic, [x]) for x in logic.inputs]
    sums = {"a": bus_value(bits[:3], one), "b": bus_value(bits[3:5], one), "c": bits[5]}
    number = formula_value(terms, sums.get, one)
    for value in set(values):
        (table,) = truth_integers(logic.program([(number == one * value).reaches(1)]))
        assert table == sum(1 << row for row, found in enumerate(values) if found == value)


def with_expect(name, **expect):
    """A bundled circuit with other expectations."""
    circuit, builder = load(name), Builder()
    for signal in circuit.inputs:
        builder.add_input(signal, circuit.kinds[signal])
    for neuron in circuit.neurons():
        builder.add_neuron(neuron)
    for output, signal in circuit.output_signals.items():
        builder.add_output(output, signal)
    for bus, members in circuit.buses.items():
        builder.add_bus(bus, members)
    for target, text in expect.items():
        builder.add_expect(target, text)
    return builder.build()


def multiplier(width, expect):
    """An array multiplier: each column is one chain of adders."""
    nodes, outputs = ["zero: 0"], []
    columns = [[] for _ in range(2 * width + 1)]
    for i, j in product(range(width), repeat=2):
        nodes.append(f"t{i}_{j}: a{i} and b{j}")
        columns[i + j].append(f"t{i}_{j}")
    for place, column in enumerate(columns[:-1]):
        while len(column) > 1:
            name, operands = f"f{len(nodes)}", [column.pop() if column else "zero" for _ in "abc"]
            nodes.append(f"{name}: {{use: full_adder, inputs: [{', '.join(operands)}]}}")
            column.append(f"{name}.sum")
            columns[place + 1].append(f"{name}.carry")
        outputs.append(f"p{place}: {column[0]}")
    a, b = f"a{width - 1}..a0", f"b{width - 1}..b0"
    return loads(
        f"inputs: [{a}, {b}]\noutputs: {{{', '.join(outputs)}}}\nexpect: {{p: {expect}}}\n"
        f"buses: {{a: [{a}], b: [{b}], p: [p{2 * width - 1}..p0]}}\n"
        + "\n  ".join(["nodes:", *nodes])
    )


@pytest.mark.parametrize("method", ["auto", "algebra", "sat"])
def test_the_32_bit_adder(method):
    assert check_by(method, load("adder32")).verdict == "equal"
    odd = with_expect("adder32", s="a + b + (a == 123456789 and b == 987654321)")
    (example,) = check_by(method, odd).counterexamples
    assert example.wrong == (WrongValue("s", 1111111111, 1111111110),)


def test_a_multiplier_that_is_beyond_sat_and_simulation():
    assert check(multiplier(24, "a * b")).verdict == "equal"


@pytest.mark.parametrize("method", ["auto", "simulation", "algebra", "sat"])
@pytest.mark.parametrize(
    ("expect", "error"),
    [
        ("b * a", None),
        ("(a + 1) * b - b", None),
        ("(a * b) % 256", None),
        ("a * b + 1", 1),
        ("a * b - a0 * a3 * b2", -1),
        ("a * b + 256 * (a1 and b1)", 256),
        ("a * b - 1024 * (a == 9 and b == 6)", -1024),
    ],
)
def test_results_are_never_truncated(method, expect, error):
    result = check_by(method, multiplier(4, expect))
    assert result.verdict == ("different" if error else "equal")
    for example in result.counterexamples:
        assert example.wrong[0].expected - example.wrong[0].actual == error


def test_a_formula_may_read_other_outputs_and_hidden_neurons():
    result = check(with_expect("half_adder", carry="not n0 and a + b != sum"))
    assert (result.verdict, result.unchecked) == ("equal", ("sum",))


def test_a_bipolar_output_is_shown_in_its_own_levels():
    (example,) = check(with_expect("bipolar_and", y="0")).counterexamples
    assert example.wrong == (WrongValue("y", -1, 1),)


def test_a_product_past_the_size_limit_is_refused():
    text = "inputs: [x0..x1999]\nbuses: {x: [x0..x1999]}\nnodes: {y: 1}\nexpect: {y: x * x > 5}"
    with pytest.raises(CircuitError, match="more than 2,000,000 nodes"):
        check(loads(text))
