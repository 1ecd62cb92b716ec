import random
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from proof_methods import check_by

from gatesim import CircuitError, check, load, loads
from gatesim.checking.bounds.intervals import Interval
from gatesim.checking.replay import WrongValue
from gatesim.engine.boolean.program import Logic
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.conditions.formulas import parse_condition, parse_expect
from gatesim.engine.conditions.probes import Probe
from gatesim.engine.rows import unpacked
from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.model.building.builder import Builder

PORTS = "inputs: [a2..a0, b1, b0, c]\nbuses: {a: [a2..a0], b: [b1, b0]}\nnodes: {y: c}\n"
ROWS = [{"a": a, "b": b, "c": c} for a, b, c in product(range(8), range(4), range(2))]
FACTORS = ["a", "b", "c", "a * b", "c * (0.5 * a + b)", "1"]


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
    circuit = loads(PORTS + f"expect: {{y: '{text}'}}")
    _, formula = parse_expect(circuit)["y"]
    values = [eval(python, {}, row) for row in ROWS]
    bits = list(product([0, 1], repeat=6))
    probes = list(map(Probe, circuit.inputs))
    assert [formula.value(dict(zip(probes, row, strict=True)), 1) for row in bits] == values

    logic = Logic(6)
    one, sums = Sum(logic, constant=1), [Sum.of_bits(logic, [x]) for x in logic.inputs]
    number = formula.value(dict(zip(probes, sums, strict=True)), one)
    for value in set(values):
        (table,) = truth_integers(logic.program([(number == one * value).reaches(1)]))
        assert table == sum(1 << row for row, found in enumerate(values) if found == value)

    columns = np.array(bits).T
    exact = [Interval(column, column) for column in columns]
    for readings in (exact, [Interval(0 * columns[0], 1 + 0 * columns[0]), *exact[1:]]):
        bounds = formula.value(dict(zip(probes, readings, strict=True)), Interval(1, 1))
        lows, highs = (np.broadcast_to(end, 64).tolist() for end in (bounds.low, bounds.high))
        assert all(low <= x <= high for low, x, high in zip(lows, values, highs, strict=True))


@pytest.mark.parametrize("seed", range(100))
def test_conditions_with_fractions_and_bipolar_signals_mean_what_python_means(seed):
    rng = random.Random(seed)
    sides = [
        " + ".join(
            f"{rng.choice(['0.1', '0.2', '-1.5', '2', '1/3'])} * {rng.choice(FACTORS)}"
            for _ in "ab"
        )
        for _ in "lr"
    ]
    text = f"{sides[0]} {rng.choice(['==', '!=', '<', '<=', '>', '>='])} {sides[1]}"
    python = re.sub(r"\d\.\d|1/3", lambda found: f"Fraction('{found[0]}')", text)
    expected = [eval(python, {"Fraction": Fraction}, row | {"c": 2 * row["c"] - 1}) for row in ROWS]
    circuit = loads(PORTS.replace("c]", "c: bipolar]"))
    condition, logic = parse_condition(circuit, text), Logic(6)
    holds = condition.literal(circuit, logic, dict(zip(circuit.inputs, logic.inputs, strict=True)))
    assert list(unpacked(*truth_integers(logic.program([holds])), 64)) == expected
    columns = dict(zip(circuit.inputs, np.array(list(product([0, 1], repeat=6))).T, strict=True))
    columns["c"] = 2 * columns["c"] - 1
    assert list(condition.holds_on(circuit, columns, 64)) == expected


@pytest.mark.parametrize("activation", ["softmax", "argmax"])
@pytest.mark.parametrize(
    ("classes", "text", "rows"),
    [
        ("", "class == 2", "0010"),
        ("classes: [cat, dog, owl]", "class == dog", "0101"),
        ("classes: [cat, dog, owl]", "class != cat and not a", "0100"),
        ("classes: ['true', 'false', maybe]", "class == true", "1000"),
        ("classes: [7, 3, 1]", "class > 2", "1101"),
        ("classes: [2.5, 1.5, 0.5]", "class > 1", "1101"),
        ("classes: ['1.0', '2.0', '3.0']", "class == 1", "1000"),
        ("classes: [other, 0, 1]", "class == 0 or class == other", "1101"),
    ],
)
def test_a_class_is_compared_with_its_name(activation, classes, text, rows):
    layer = f"inputs: [a, b], units: 3, weights: [[0, 0], [0, 2], [1, 0]], {classes}"
    circuit = loads(f"inputs: [a, b]\nnodes:\n  y: {{activation: {activation}, {layer}}}")
    columns = {"a": np.array([0, 0, 1, 1]), "b": np.array([0, 1, 0, 1])}
    holds = parse_condition(circuit, text).holds_on(circuit, columns, 4)
    assert "".join("01"[int(bit)] for bit in holds) == rows


@pytest.mark.parametrize(
    ("classes", "text", "message"),
    [
        ("[1, 2]", "class != 0", "no class is 0"),
        ("[cat, dog]", "a or 2 == class", "no class is 2"),
        ("[z, a]", "class == a", "(?s)`a` is both a class and a signal.*its number: 1"),
    ],
)
def test_a_class_that_is_missing_or_hidden_is_an_error(classes, text, message):
    layer = f"inputs: [a], units: 2, weights: [[0], [1]], classes: {classes}"
    circuit = loads(f"inputs: [a]\nnodes:\n  y: {{activation: argmax, {layer}}}")
    with pytest.raises(CircuitError, match=message):
        parse_condition(circuit, text)


def test_a_sigmoid_is_a_number_in_a_comparison_and_a_bit_elsewhere():
    circuit = loads("inputs: [a]\nnodes: {y: {weights: {a: 2}, bias: -1, activation: sigmoid}}")
    for text, rows in [("y", [0, 1]), ("y > 0.7", [0, 1]), ("y > 0.8", [0, 0]), ("y > 0", [1, 1])]:
        condition = parse_condition(circuit, text)
        assert list(condition.holds_on(circuit, {"a": np.array([0, 1])}, 2)) == rows


def test_a_fixed_real_input_is_a_number():
    circuit = loads("inputs: [a, x: real]\nnodes: {y: {weights: {a: 1, x: 1}, bias: -1}}")
    condition, logic, fixed = (
        parse_condition(circuit, "y and x > 0.3"),
        Logic(1),
        {"x": Fraction(1, 3)},
    )
    assert condition.literal(circuit, logic, {"a": logic.inputs[0]}, fixed) == logic.inputs[0]
    assert list(condition.holds_on(circuit, fixed | {"a": np.array([0, 1])}, 2)) == [0, 1]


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
