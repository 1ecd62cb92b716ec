"""Arithmetic as yosys writes it, with lookahead carries and trees, and Python's as the oracle."""

import math
import random
import re
import subprocess

import pytest
from functions import all_weights, largest_fanin

import gatesim
from gatesim.model.clock import Clock
from gatesim.synthesis.arithmetic.sums import words_in
from gatesim.synthesis.function import Function


@pytest.fixture
def netlist(tool, tmp_path):
    def make(formula, widths, result):
        ports = ", ".join(f"input [{bits - 1}:0] {name}" for name, bits in widths.items())
        module = f"module m({ports}, output [{result - 1}:0] y); assign y = {formula}; endmodule"
        (tmp_path / "m.v").write_text(module)
        script = "read_verilog m.v; synth; write_blif m.blif"
        subprocess.run([tool("yosys"), "-q", "-p", script], cwd=tmp_path, check=True)
        return gatesim.load(tmp_path / "m.blif")

    return make


def assert_computes(circuit, formula, widths, result):
    rng = random.Random(0)
    for trial in range(30):
        numbers = {name: rng.getrandbits(bits) for name, bits in widths.items()}
        if trial % 2:  # Near a tie, where a comparison is hard to get right.
            *others, last = widths
            near = sum(numbers[name] for name in others) + rng.randint(-1, 1)
            numbers[last] = near % 2 ** widths[last]
        row = {}
        for name in circuit.inputs:
            bus, place = re.fullmatch(r"(\w)\W*(\d+)\W*", name).groups()
            row[name] = numbers[bus] >> int(place) & 1
        wanted = eval(formula, numbers) % 2**result
        for name, bit in gatesim.evaluate(circuit, row).items():
            assert bit == wanted >> int(re.sub(r"\D", "", name) or 0) & 1


@pytest.mark.parametrize(
    ("formula", "widths", "result", "options", "neurons"),
    [
        ("a > b", {"a": 32, "b": 32}, 1, {}, 1),
        ("a + b >= c", {"a": 20, "b": 20, "c": 21}, 1, {}, 1),
        ("a == b", {"a": 8, "b": 8}, 1, {}, 2),
        ("a + b != c", {"a": 12, "b": 12, "c": 13}, 1, {}, 2),
        ("a + b", {"a": 8, "b": 8}, 9, {}, 9),
        ("a + b", {"a": 8, "b": 8}, 9, {"max_depth": 2}, 16),
        ("a + b", {"a": 40, "b": 40}, 41, {}, 41),
        ("a + b + c", {"a": 4, "b": 4, "c": 4}, 6, {}, 6),
        ("a - b", {"a": 12, "b": 12}, 13, {}, 13),
        ("a - b", {"a": 12, "b": 12}, 12, {}, 13),  # The borrow out is hidden.
        ("3 * a + 5 * b + 7", {"a": 11, "b": 11}, 15, {}, 15),
        ("a * b", {"a": 4, "b": 4}, 8, {}, 16 + 7),
        ("a * b + c", {"a": 5, "b": 5, "c": 5}, 10, {}, 25 + 10),
    ],
)
def test_known_constructions(netlist, formula, widths, result, options, neurons):
    found = gatesim.synthesize(netlist(formula, widths, result), **options)
    assert found.neurons <= neurons and found.depth <= options.get("max_depth", 99)
    assert_computes(found.circuit, formula, widths, result)


def test_a_sum_that_is_too_wide_for_the_bounds_goes_in_blocks(netlist):
    widths = {"a": 21, "b": 21}
    found = gatesim.synthesize(netlist("a + b", widths, 22), max_fanin=25, max_weight=255)
    assert found.neurons == 21 + 3  # Three blocks of seven digits, each with a carry out.
    assert largest_fanin(found.circuit) <= 25 and max(map(abs, all_weights(found.circuit))) <= 255
    assert_computes(found.circuit, "a + b", widths, 22)


def test_an_adder_that_is_wrong_on_one_row_is_not_taken_for_a_sum(netlist):
    widths = {"a": 12, "b": 12}
    found = gatesim.synthesize(netlist("(a + b) ^ (a == 1234 && b == 3210) << 5", widths, 13))
    row = {
        f"{bus}[{place}]": number >> place & 1
        for bus, number in (("a", 1234), ("b", 3210))
        for place in range(12)
    }
    assert gatesim.evaluate(found.circuit, row)["y[5]"] == (1234 + 3210 ^ 32) >> 5 & 1


def test_the_digits_of_a_product_are_found_in_any_order(tmp_path):
    """The upper half all read every input, so nothing but their values tells which is next."""
    gatesim.save(gatesim.load("multiplier", params={"n": 9}), path := tmp_path / "product.blif")
    text = path.read_text().replace("\\\n", "")
    outputs = re.search(r"\.outputs (.*)", text)[1]
    path.write_text(text.replace(outputs, " ".join(random.Random(0).sample(outputs.split(), 18))))
    assert gatesim.synthesize(path).neurons == 9 * 9 + 17


def test_outputs_that_are_seldom_high_are_no_digits(corpus):
    spec, clock = gatesim.load(corpus / "pla" / "cps.pla"), Clock(math.inf)
    function = Function.of(spec, spec.outputs, clock)
    assert not [*words_in(function.values(), function.supports(), clock)]
