import random
import re
import subprocess
import sys
from fractions import Fraction
from itertools import product

import pytest
from proof_methods import check_by
from random_circuits import plain_bits, random_circuit

import gatesim
from gatesim import CircuitError, check, from_formula, load, loads
from gatesim.checking.replay import WrongValue
from gatesim.model.building.builder import Builder
from gatesim.model.gates import cube_neuron
from gatesim.model.neuron import Neuron

METHODS = ("auto", "simulation", "sat")


def from_table(like, columns):
    """A sum of products on 0/1 inputs: the same ports as `like`, and none of its structure."""
    builder = Builder("table")
    for name in like.inputs:
        builder.add_input(name)
    for row, levels in enumerate(product([False, True], repeat=len(like.inputs))):
        builder.add_neuron(cube_neuron(f"row{row}", zip(like.inputs, levels, strict=True)))
    for number, (output, bits) in enumerate(zip(like.outputs, columns, strict=True)):
        rows = {f"row{row}": 1 for row, bit in enumerate(bits) if bit == "1"}
        builder.add_neuron(Neuron(f"out{number}", rows, Fraction(-1, 2)))
        builder.add_output(output, f"out{number}")
    return builder.build()


def row_number(example):
    return int("".join("01"[value > 0] for value in example.inputs.values()), 2)


def one_row(inputs, row):
    literals = (f"{'not ' * (bit == '0')}x{i}" for i, bit in enumerate(f"{row:0{inputs}b}"))
    return f"and({', '.join(literals)})"


def circuit_of(inputs, **nodes):
    lines = "".join(f"  {name}: {node}\n" for name, node in nodes.items())
    return loads(f"inputs: [{inputs}]\nnodes:\n{lines}")


@pytest.mark.parametrize("seed", range(60))
def test_every_method_agrees_with_the_plain_evaluator(seed):
    rng = random.Random(seed)
    circuit = random_circuit(rng, inputs=rng.randint(2, 7), neurons=rng.randint(3, 14))
    columns = plain_bits(circuit)
    output, row = rng.randrange(len(columns)), rng.randrange(len(columns[0]))
    bits = columns[output]
    changed = list(columns)
    changed[output] = bits[:row] + "10"[int(bits[row])] + bits[row + 1 :]
    for method in METHODS:
        assert check_by(method, circuit, from_table(circuit, columns)).verdict == "equal"
        result = check_by(method, circuit, from_table(circuit, changed))
        assert result.wrong == (circuit.outputs[output],)
        assert len(result.proved) == len(columns) - 1
        assert [row_number(example) for example in result.counterexamples] == [row]


@pytest.mark.parametrize("seed", range(25))
def test_sat_and_simulation_agree_past_the_reach_of_random_rows(seed):
    rng = random.Random(seed)
    circuit = random_circuit(rng, inputs=19, neurons=30, outputs=4, fan_in=9, bipolar=False)
    row, victim = rng.getrandbits(19), rng.choice(circuit.neuron_names)
    builder = Builder()
    for name in circuit.inputs:
        builder.add_input(name)
    builder.add_formula("rare", one_row(19, row))
    for neuron in circuit.neurons():
        builder.add_neuron(neuron._replace(name="sound") if neuron.name == victim else neuron)
    builder.add_formula(victim, "sound xor rare")
    for name in circuit.outputs:
        builder.add_output(name)
    faulty = builder.build()
    inputs = dict(zip(circuit.inputs, map(int, f"{row:019b}"), strict=True))
    good, bad = gatesim.evaluate(circuit, inputs), gatesim.evaluate(faulty, inputs)
    wrong = tuple(name for name in good if good[name] != bad[name])
    for method in METHODS:
        result = check_by(method, faulty, circuit)
        assert (result.wrong, result.undecided) == (wrong, ())
        assert [example.inputs for example in result.counterexamples] == [inputs] * bool(wrong)


def test_two_64_input_circuits_that_differ_on_one_row():
    row = 0xDEADBEEF01234567
    plain = circuit_of("x0..x63", y="majority(x0..x63)")
    odd = circuit_of("x0..x63", y=f"majority(x0..x63) xor {one_row(64, row)}")
    (example,) = check(odd, plain).counterexamples
    assert row_number(example) == row
    assert example.wrong == (WrongValue("y", 1, 0),)


def test_three_outputs_wrong_on_three_rows_are_all_reported():
    circuit = circuit_of("a, b", p="a and b", q="a and not b", r="b and not a")
    result = check(circuit, circuit_of("a, b", p=0, q=0, r=0))
    assert result.wrong == ("p", "q", "r")
    assert [(row_number(example), example.wrong) for example in result.counterexamples] == [
        (1, (WrongValue("r", 0, 1),)),
        (2, (WrongValue("q", 0, 1),)),
        (3, (WrongValue("p", 0, 1),)),
    ]


@pytest.mark.parametrize("inputs", [3, 18])
def test_the_first_differing_row_is_the_one_reported(inputs):
    names = f"x0..x{inputs - 1}"
    circuit = circuit_of(names, y=f"{one_row(inputs, 6)} or {one_row(inputs, 5)}")
    (example,) = check(circuit, circuit_of(names, y=0)).counterexamples
    assert row_number(example) == 5


def test_only_an_equal_result_is_true():
    assert check(load("xor"), "xor_two_neurons")
    assert not check(load("xor"), "or")


def test_low_and_high_match_across_conventions():
    assert check(load("bipolar_and"), "and", by_position=True).verdict == "equal"
    (example,) = check(load("bipolar_and"), "or", by_position=True).counterexamples
    assert list(example.inputs.values()) == [-1, 1]
    assert example.wrong == (WrongValue("y", 1, -1),)


class TestPorts:
    def test_names_match_in_any_order(self):
        circuit, reference = (circuit_of(order, y="a and not b") for order in ("a, b", "b, a"))
        assert check(circuit, reference).verdict == "equal"
        assert check(circuit, reference, by_position=True).verdict == "different"

    def test_a_half_adder_without_its_carry_fails(self):
        result = check(circuit_of("a, b", sum="a xor b"), "half_adder")
        assert (result.verdict, result.proved) == ("different", ("sum",))
        assert result.missing == ("carry",)

    def test_extra_outputs_and_the_inputs_that_only_they_read_are_left_alone(self):
        result = check(circuit_of("a, b, c", y="a or b", z="not c"), from_formula("a or b"))
        assert (result.verdict, result.unchecked) == ("equal", ("z",))

    def test_an_ignored_input_takes_both_values(self):
        assert check(from_formula("a"), from_formula("a or a and b")).verdict == "equal"
        (example,) = check(from_formula("a"), from_formula("a or b")).counterexamples
        assert (example.inputs, example.ignored) == ({"a": 0}, {"b": 1})

    def test_a_mismatch_lists_both_sides(self):
        with pytest.raises(CircuitError) as error:
            check(from_formula("a xor b"), "xor")
        assert str(error.value).splitlines() == [
            "the reference has no input `a`, `b`",
            "  The circuit has inputs `a`, `b` and outputs `y`.",
            "  The reference has inputs `x0`, `x1` and outputs `y`.",
            "  Rename the ports, or match them in order with --by-position.",
        ]

    def test_by_position_needs_as_many_inputs(self):
        with pytest.raises(CircuitError, match="the circuit has 3 and the reference has 2"):
            check(from_formula("a xor b xor c"), "xor", by_position=True)


class TestTables:
    def test_a_dash_stands_for_both_values(self, tmp_path):
        table = tmp_path / "spec.csv"
        table.write_text("x0,x1,y\n1,-,1\n")
        assert check(load("or"), table).verdict == "equal"
        (example,) = check(load("and"), table).counterexamples
        assert example.inputs == {"x0": 1, "x1": 0}

    @pytest.mark.parametrize("method", METHODS)
    def test_each_output_has_its_own_free_rows(self, tmp_path, method):
        table = tmp_path / "spec.pla"
        table.write_text(".i 2\n.o 2\n.ilb a b\n.ob p q\n01 11\n10 11\n11 -0\n.e\n")
        result = check_by(method, circuit_of("a, b", p="a or b", q="a or b"), table)
        assert (result.proved, result.wrong) == (("p",), ("q",))

    @pytest.mark.parametrize(
        ("name", "text", "message"),
        [
            ("empty.csv", "x0,x1,y\n", "no rows"),
            ("free.csv", "x0,x1,y\n0,0,-\n1,1,-\n", "leaves every row free"),
            ("free.pla", ".i 2\n.o 1\n.ilb x0 x1\n.ob y\n0- -\n1- -\n", "leaves every row free"),
        ],
    )
    def test_a_reference_that_says_nothing_is_no_pass(self, tmp_path, name, text, message):
        (tmp_path / name).write_text(text)
        with pytest.raises(CircuitError, match=message):
            check(load("xor"), tmp_path / name)


class TestOtherActivations:
    @staticmethod
    def counter(inputs, activation, expect, bias=0):
        return loads(
            f"inputs: [x0..x{inputs - 1}]\n"
            f"buses: {{x: [x0..x{inputs - 1}]}}\n"
            f"nodes:\n  y: {{inputs: [x0..x{inputs - 1}], weights: {[1] * inputs}, "
            f"bias: {bias}, activation: {activation}}}\n"
            f"expect:\n  y: {expect}\n"
        )

    def test_they_equal_their_step_versions(self):
        assert check(load("relu_xor"), "xor", by_position=True).verdict == "equal"
        assert check(load("xnor"), "sigmoid_xnor", by_position=True).verdict == "equal"

    def test_two_is_not_one(self):
        assert check(self.counter(2, "relu", "x0 + x1")).verdict == "equal"
        for reference in (None, "or"):
            (example,) = check(self.counter(2, "relu", "x0 or x1"), reference).counterexamples
            assert (row_number(example), example.wrong) == (3, (WrongValue("y", 1, 2),))

    @pytest.mark.parametrize("inputs", [3, 13, 17])
    @pytest.mark.parametrize(("activation", "low"), [("sigmoid", 0), ("tanh", -1)])
    def test_a_soft_output_is_high_above_its_middle(self, inputs, activation, low):
        assert check(self.counter(inputs, activation, "x != 0")).verdict == "equal"
        (example,) = check(self.counter(inputs, activation, "x != 0 and x != 5")).counterexamples
        assert row_number(example) == 5
        assert example.wrong[0].expected == low
        assert 0.8 < example.wrong[0].actual < 1

    def test_fractions_and_large_numbers_stay_exact(self):
        total = " + ".join(f"x{i}" for i in range(12))
        assert check(self.counter(12, "linear", f"{total} + {10**30}", "1e30")).verdict == "equal"
        (example,) = check(self.counter(12, "linear", total, "1e-30")).counterexamples
        assert example.wrong == (WrongValue("y", 0, Fraction(1, 10**30)),)

    def test_past_the_limit_a_difference_is_found_but_nothing_is_proved(self):
        assert check(self.counter(70, "sigmoid", "x0")).verdict == "different"
        with pytest.raises(CircuitError, match="limited to 32 inputs"):
            check(self.counter(70, "sigmoid", "x != 0"))

    def test_real_inputs_are_refused(self):
        with pytest.raises(CircuitError, match="the circuit has real inputs: `x0`, `x1`, `x2`"):
            check(load("perceptron"), "majority")


def test_without_expect_or_reference_there_is_nothing_to_check():
    with pytest.raises(CircuitError, match="there is nothing to check"):
        check(from_formula("a or b"))


def test_parity_in_any_order():
    def chain(order):
        steps = {f"t{k}": f"t{k - 1} xor x{i}" for k, i in enumerate(order, 1)}
        return circuit_of("x0..x79", t0=0, **steps)

    shuffled = random.Random(1).sample(range(80), 80)
    assert check(chain(range(80)), chain(shuffled)).verdict == "equal"


def test_narrow_outputs_of_a_wide_circuit_are_settled_though_another_is_too_hard():
    circuit = loads(
        "inputs: [a29..a0, b29..b0]\n"
        "buses: {a: [a29..a0], b: [b29..b0], c: [a8..a0], d: [b8..b0]}\n"
        "nodes: {hard: 1, narrow: 1}\n"
        "expect:\n"
        "  hard: a * b != 1000000007 * 998244353\n"
        "  narrow: (c + d) * (c - d) == c * c - d * d\n"
    )
    reports = []
    result = check(circuit, timeout=3, progress=lambda done, total: reports.append(done / total))
    assert (result.verdict, result.proved) == ("undecided", ("narrow",))
    assert result.undecided == ("hard",)
    assert reports == sorted(reports) and 0 < reports[-1] <= 1


def test_a_small_check_imports_nothing_heavy():
    script = (
        "import sys, gatesim\n"
        "assert gatesim.check(gatesim.load('adder8')) and gatesim.check(gatesim.load('relu_xor'))\n"
        "assert not gatesim.check(gatesim.load('xor'), 'or')\n"
        "print({'numpy', 'numba', 'pysat'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("iscas/c499.bench", "iscas/c1355.bench"),
        ("iscas/c6288.bench", "synthesis/c6288.blif"),
        ("th/b14.th", "synthesis/b14.blif"),
        ("epfl/adder.aig", "epfl_best/adder_size_2022.blif"),
        ("epfl/bar.aig", "epfl_best/bar_size_2015.blif"),
        ("epfl/i2c.aig", "epfl_best/i2c_size_2024.blif"),
        ("epfl/router.aig", "epfl_best/router_size_2024.blif"),
    ],
)
def test_public_pairs_are_equal(corpus, first, second):
    circuit, reference = (load(corpus / name, cut_latches=True) for name in (first, second))
    assert check(circuit, reference, by_position=True).verdict == "equal"


@pytest.mark.parametrize("seed", range(8))
def test_a_changed_netlist_gets_the_verdict_that_abc_gives(corpus, tool, tmp_path, seed):
    original = corpus / "iscas/c2670.bench"
    lines = original.read_text().splitlines()
    line = random.Random(seed).choice([n for n, text in enumerate(lines) if "= AND(" in text])
    # The gate's last operand becomes a copy of its first.
    lines[line] = re.sub(r"\((\w+)(.*), *\w+\)", r"(\1\2, \1)", lines[line])
    changed = tmp_path / "changed.bench"
    changed.write_text("\n".join(lines) + "\n")
    script = f"cec {original} {changed}"
    said = subprocess.check_output([tool("berkeley-abc"), "-q", script], text=True)
    verdict = "equal" if "are equivalent" in said else "different"
    assert "equivalent" in said.lower()
    assert check_by("sat", load(changed), original).verdict == verdict
