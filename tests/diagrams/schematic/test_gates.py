"""Which symbols a circuit gets."""

import json
from collections import Counter

import pytest
from drawings import SVG, dense, groups, picture, texts, tooltip
from schematic_reader import Schematic

import gatesim


def symbols(circuit, **options):
    """Such as `and(2)`, with `~` for a bubble at the output and `'` for each at an input."""
    return Counter(
        "~" * symbol.inverted
        + f"{symbol.kind}({len(symbol.pins)})"
        + "'" * sum(p[1] for p in symbol.pins)
        for symbol in Schematic(picture(circuit, style="gates", **options)).symbols
    )


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a xor b", "xor(2)"),
        ("xnor(a, b, c, d, e)", "~xor(5)"),
        ("xor(a, b, a and b)", "xor(3) and(2)"),
        ("nand(x0..x19)", "~and(20)"),
        ("xor(x0..x19)", "xor(20)"),
        ("not (a or b)", "~or(2)"),
        ("not (a xor b)", "~xor(2)"),
        ("a nand a", "~and(2)"),
        ("a -> b", "or(2)'"),
        ("majority(a, b, c)", "threshold(3)"),
        ("not a and b or a and not b", "~buffer(1) ~buffer(1) and(2) and(2) or(2)"),
        ("not a and b or not a and c", "~buffer(1) and(2) and(2) or(2)"),
    ],
)
def test_a_formula_is_drawn_as_written(formula, expected):
    assert symbols(gatesim.from_formula(formula)) == Counter(expected.split())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("xor", "~and(2) or(2) and(2)"),
        ("mux", "and(2)' and(2) or(2)"),
        ("bipolar_and", "and(2)"),
        ("xor_two_neurons", "and(2) threshold(3)"),
        ("relu_xor", "threshold(2) threshold(2) threshold(2)"),
    ],
)
def test_a_weighted_neuron_gets_the_symbol_of_what_it_computes(name, expected):
    assert symbols(name) == Counter(expected.split())


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        ("bench", "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\ny = XNOR(a, b, c)\n", "~xor(3)"),
        ("blif", ".names a b y\n01 1\n10 1\n", "xor(2)"),
        ("blif", ".names a b y\n00 1\n11 1\n", "~xor(2)"),
        ("blif", ".names a b y\n00 0\n11 0\n", "xor(2)"),
        ("blif", ".names a b c y\n001 1\n010 1\n100 1\n111 1\n", "xor(3)"),
        ("blif", ".names a b c y\n01- 1\n1-0 1\n", "and(2)' and(2)' or(2)"),
    ],
)
def test_an_xor_in_a_netlist_is_one_symbol(tmp_path, suffix, text, expected):
    if suffix == "blif":
        text = f".model m\n.inputs a b c\n.outputs y\n{text}.end\n"
    (path := tmp_path / f"a.{suffix}").write_text(text)
    assert symbols(gatesim.load(path)) == Counter(expected.split())


def test_a_threshold_gate_shows_its_weights_and_threshold():
    neuron = {"weights": {"a": 2, "b": -0.5, "c": 1}, "threshold": 1, "fire_on_tie": True}
    circuit = gatesim.loads(json.dumps({"inputs": ["a", "b", "c"], "nodes": {"y": neuron}}))

    def shown(**options):
        return texts(*groups(picture(circuit, style="gates", **options), "gate"))

    assert shown() == ["2", "−0.5", "1", "≥ 1"]
    assert shown(symbolic=True) == ["w₁", "w₂", "w₃", "≥ θ"]
    assert shown(hide="weights") == ["≥ 1"]
    assert shown(hide="bias") == ["2", "−0.5", "1"]


def test_a_lit_row_marks_the_high_wires_and_writes_the_values():
    svg = picture("xor", style="gates", fixed={"x0": 1, "x1": 1}, theme="print")
    widths = {
        g.get("data-signal"): g.find(f"{SVG}path").get("stroke-width") for g in groups(svg, "wire")
    }
    assert {name for name in widths if widths[name] != widths["y"]} == {"x0", "x1", "n1"}
    assert set(texts(svg)) == {"x₀ = 1", "x₁ = 1", "n₀ = 0", "n₁ = 1", "y = 0"}


def test_a_cone_has_only_its_own_gates():
    assert symbols("half_adder", cone="carry") == Counter(["~and(2)", "~buffer(1)"])


def test_a_threshold_gate_says_how_many_inputs_it_has_if_some_are_left_out():
    svg = picture(dense(40, 1), style="gates")
    assert "40 inputs" in texts(*groups(svg, "gate"))


def test_the_dot_file_names_the_gates():
    source = gatesim.draw("mux", style="gates").source
    assert (source.count('label="AND'), source.count("label=OR"), source.count("odot")) == (2, 1, 1)


def test_a_gate_tells_its_kind_in_its_tooltip():
    shown = groups(picture("xor", style="gates"), "gate")
    assert list(map(tooltip, shown)) == ["n0: NAND", "n1: OR", "y: AND"]
