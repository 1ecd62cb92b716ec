import math
import random
from fractions import Fraction
from itertools import product

import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, check, evaluate, load
from gatesim.analysis.slips import slips
from gatesim.engine.exact import trace
from gatesim.formats.bundled import bundled_names

TABLES = {
    **dict.fromkeys(["and", "bipolar_and"], "0001"),
    **dict.fromkeys(["xor", "xor_two_neurons", "mcculloch_pitts", "relu_xor"], "0110"),
    "or": "0111",
    "nand": "1110",
    "nor": "1000",
    "not": "10",
    "xnor": "1001",
    "majority": "00010111",
    "mux": "00110101",
    "half_adder": "0110 0001",
    "full_adder": "01101001 00010111",
    "parity7": "".join(str(row.bit_count() % 2) for row in range(128)),
    "decoder": " ".join(f"{128 >> line:08b}" for line in range(8)),
}
ARITHMETIC = {
    "adder4": lambda a, b: a + b,
    "adder8": lambda a, b: a + b,
    "adder32": lambda a, b: a + b,
    "multiplier4": lambda a, b: a * b,
    "comparator8": lambda a, b: a > b,
    "alu4": lambda op, a, b: (a + b, a - b, a & b, a | b)[op] % 16,
}


@pytest.mark.parametrize("name", TABLES)
def test_tables(name):
    assert plain_bits(load(name)) == TABLES[name].split()


@pytest.mark.parametrize("name", ARITHMETIC)
def test_arithmetic(name):
    circuit, rng = load(name), random.Random(name)
    sizes = {
        bus: 2 ** len(bits) for bus, bits in circuit.buses.items() if bits[0] in circuit.inputs
    }
    for _ in range(200):
        row = {
            bus: rng.choice([size - 1, *rng.sample(range(size), 3)]) for bus, size in sizes.items()
        }
        digits = "".join(map(str, evaluate(circuit, row).values()))
        assert int(digits, 2) == ARITHMETIC[name](**row)


def bits(name, n, row):
    return list(evaluate(load(name, params={"n": n}), row).values())


def binary(number, width):
    return [int(digit) for digit in f"{number:0{width}b}"]


@pytest.mark.parametrize("n", [1, 2, 5])
def test_those_of_any_size(n):
    rng = random.Random(n)
    for _ in range(8):
        a, b, d = rng.getrandbits(n), rng.getrandbits(n), rng.getrandbits(2**n)
        assert bits("adder", n, {"a": a, "b": b}) == binary(a + b, n + 1)
        assert bits("multiplier", n, {"a": a, "b": b}) == binary(a * b, 2 * n)
        assert bits("comparator", n, {"a": a, "b": b}) == [a > b]
        assert bits("multiplexer", n, {"s": a, "d": d}) == [d >> a & 1]
        assert bits("parity", n, binary(a, n)) == [a.bit_count() % 2]
        assert bits("sorter", n, binary(a, n)) == sorted(binary(a, n), reverse=True)


@pytest.mark.parametrize("n", [1, 7, 1000])
def test_the_adder_is_proved_at_any_width(n):
    assert check(load("adder", params={"n": n})).verdict == "equal"


@pytest.mark.parametrize("n", [1, 3, 11])
def test_the_multiplexer_is_proved_at_any_width(n):
    assert check(load("multiplexer", params={"n": n})).verdict == "equal"


def test_seven_segment():
    digits = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg"
    circuit = load("seven_segment")
    lit = ["".join(s for s, on in evaluate(circuit, {"x": x}).items() if on) for x in range(16)]
    assert lit == [*digits.split(), *[""] * 6]


def rows_of(name):
    return [trace(load(name), {"x0": a, "x1": b}).values for a, b in product((0, 1), repeat=2)]


def test_relu_xor_counts_in_its_hidden_layer():
    assert [(row["h1"], row["y"]) for row in rows_of("relu_xor")] == [
        (0, 0),
        (1, 1),
        (1, 1),
        (2, 0),
    ]


def test_sigmoid_xnor_rounds_nothing():
    rows = rows_of("sigmoid_xnor")
    assert [round(row["y"], 5) for row in rows] == [0.99995, 0.00005, 0.00005, 0.99995]
    assert rows[0]["both"] == pytest.approx(math.exp(-30), rel=1e-9, abs=0)


def test_perceptron():
    row = {"x0": Fraction("0.6"), "x1": Fraction("0.4"), "x2": Fraction("0.4")}
    assert trace(load("perceptron"), row).sums["y"] == Fraction("-0.02")


def test_a_wire_listed_twice_is_one_edge():
    assert load("half_adder").neuron("carry").weights == {"n0": -4}


@pytest.mark.parametrize("name", [name for name in bundled_names() if name != "perceptron"])
def test_every_output_has_an_expect_that_holds(name):
    circuit = load(name)
    covered = {bit for target in circuit.expect for bit in circuit.buses.get(target, [target])}
    assert covered == set(circuit.outputs)
    assert check(circuit).verdict == "equal"


@pytest.mark.parametrize("name", bundled_names())
def test_none_gets_a_note(name):
    assert slips(load(name)) == []


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(CircuitError, match="Did you mean `full_adder`"):
        load("fulladder")


@pytest.mark.parametrize("name", bundled_names())
def test_a_printed_circuit_ignores_the_files_beside_it(command, tmp_path, name):
    for other in bundled_names():
        (tmp_path / f"{other}.yaml").write_text("inputs: [p]\nnodes: {q: not p}")
    command("examples", name, "-o", f"{name}.yaml")
    assert load(f"{name}.yaml") == load(name)
