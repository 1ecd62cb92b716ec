"""What both styles share: buses, constants, wide layers and hiding."""

import json
import re
import xml.etree.ElementTree as ET

import pytest
from drawings import SVG, dense, groups, picture, texts, tooltip

import gatesim

pytestmark = pytest.mark.parametrize("style", ["neurons", "gates"])


def buses(svg):
    return {tuple(json.loads(group.get("data-bus"))) for group in groups(svg, "bus")}


def bits(stem, high, low):
    return tuple(f"{stem}{bit}" for bit in range(high, low - 1, -1))


def test_adder32_is_four_boxes_and_a_few_wires(style):
    svg = picture("adder32", style=style)
    assert (len(groups(svg, "box")), len(groups(svg, "edge"))) == (4, 17)
    assert [texts(bus) for bus in groups(svg, "bus")] == [["8"]] * 12
    assert {bits(stem, low + 7, low) for stem in "ab" for low in (0, 8, 16, 24)} < buses(svg)
    assert texts(groups(svg, "input")[0]) == ["a₃₁..a₂₄"]


def test_a_bus_shows_its_value_as_a_number(style):
    svg = picture("multiplier4", style=style, fixed={"a": 13, "b": 11})
    assert texts(groups(svg, "input")[0]) == ["a = 13"]
    assert texts(groups(svg, "output")[0]) == [f"p₇..p₃ = {13 * 11 >> 3}"]


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        ("d: {use: decoder, inputs: [x2, x1, x0]}", {bits("x", 2, 0)}),
        ("d: {use: decoder, inputs: [x0, x1, x2]}", set()),
        ("d: {use: decoder, inputs: [x2, x1, x1]}", set()),
        ("d: {use: decoder, inputs: [x2, x1, x0]}, n: not x0", set()),
        ("d: {use: full_adder, inputs: [x2, x1, x0]}", set()),
    ],
)
def test_bits_run_together_only_if_they_keep_their_order_everywhere(style, nodes, expected):
    text = f"{{inputs: [x2..x0], buses: {{x: [x2..x0]}}, nodes: {{{nodes}}}}}"
    assert buses(picture(gatesim.loads(text), style=style)) == expected


def test_a_constant_is_a_small_digit(style):
    svg = picture("adder4", style=style)
    assert [texts(constant) for constant in groups(svg, "constant")] == [["0"]]
    assert not groups(svg, "neuron") + groups(svg, "gate") + groups(svg, "bias")


@pytest.mark.parametrize("sizes", [(64, 32, 10), (784, 20, 40)])
def test_a_wide_layer_shows_its_ends_and_its_size(style, sizes):
    svg = picture(dense(*sizes, activation="relu", kind="real"), style=style)
    inputs, hidden, outputs = sizes
    shown = [group.get("data-signal") for group in groups(svg, "input")]
    assert shown == [f"x{i}" for i in (0, 1, 2, 3, *range(inputs - 4, inputs))]
    written = [text for group in groups(svg, "ellipsis") for text in texts(group)]
    assert written == [f"{inputs} inputs", f"{hidden} units", *["40 units"] * (outputs == 40)]


def test_a_neuron_for_each_input_is_left_out_with_its_input(style):
    nodes = {f"q{i}": {"weights": {f"x{i}": 1}, "threshold": 0.5} for i in range(30)}
    nodes["h"] = {"units": 2, "inputs": ["q0..q29"], "weights": "random"}
    circuit = gatesim.loads(json.dumps({"inputs": {"x0..x29": "real"}, "nodes": nodes}))
    svg = picture(circuit, style=style)
    shown = {group.get("data-signal") for group in groups(svg, "node")} - {None, "h.0", "h.1"}
    assert shown == {f"{stem}{i}" for stem in "xq" for i in (0, 1, 2, 3, 26, 27, 28, 29)}
    assert [texts(group) for group in groups(svg, "ellipsis")] == [["30 inputs"], ["30 units"]]


def test_expand_shows_all_of_a_wide_layer(style):
    svg = picture(dense(20, 2), style=style, expand=True)
    assert (len(groups(svg, "input")), groups(svg, "ellipsis")) == (20, [])


def test_an_input_that_is_wired_differently_is_never_left_out(style):
    nodes = {"h": {"units": 2, "inputs": ["x0..x39"], "weights": "random"}, "y": "h.0 and x20"}
    svg = picture(gatesim.loads(json.dumps({"inputs": ["x0..x39"], "nodes": nodes})), style=style)
    assert "x20" in [group.get("data-signal") for group in groups(svg, "input")]


def test_an_argmax_unit_has_a_bias_and_a_class_but_no_threshold(style):
    layer = "{units: 2, inputs: [a], weights: 1, bias: 2, activation: argmax, classes: [cat, dog]}"
    circuit = gatesim.loads(f"inputs: [a]\nnodes:\n  y: {layer}")
    shown = texts(picture(circuit, style=style, bias="inside"))
    assert [shown.count(text) for text in ("argmax", "b = 2", "cat", "dog")] == [2, 2, 1, 1]


SECRET = """
name: nand
description: NAND, then NOT
inputs: [a, b]
outputs: {y: last}
nodes:
  first: {weights: {a: -0.71, b: -0.72}, bias: 0.83, label: secret}
  middle: {weights: {a: 0.73, b: 0.74, first: 0.75}, bias: -0.84}
  last: {weights: {middle: -0.76}, bias: 0.085}
"""
GIVEAWAYS = {
    "names": "first|middle|last|secret",
    "gates": "(?i)nand|NOT|MAJ",
    "weights": r"0\.7[1-6]|Σ",
    "bias": r"0\.0?8[345]|Σ",
}


@pytest.mark.parametrize("hidden", GIVEAWAYS)
def test_what_is_hidden_is_in_no_text_or_tooltip(style, hidden):
    def words(**options):
        diagram = gatesim.draw(
            gatesim.loads(SECRET), style=style, fixed={"a": 1, "b": 0}, **options
        )
        labels = re.findall(r'(?:label|tooltip)=("[^"]*"|\w+)', diagram.source)
        return " ".join([*ET.fromstring(diagram.render()).itertext(), *labels])

    assert re.search(GIVEAWAYS[hidden], words())
    assert not re.search(GIVEAWAYS[hidden], words(hide=hidden))


def test_hidden_weights_leave_no_trace_in_the_lines(style):
    svg = picture("mux", style=style, hide=["weights,bias"])
    lines = [group.find(f"{SVG}path") for group in groups(svg, "edge")]
    assert len({(line.get("stroke"), line.get("stroke-width")) for line in lines}) == 1


def test_a_box_keeps_back_what_it_uses(style):
    svg = picture("adder4", style=style, hide="gates")
    assert "full_adder" not in " ".join(svg.itertext())
    assert tooltip(groups(svg, "box")[0]) == "fa0"


def test_a_wrong_word_to_hide_is_refused(style):
    with pytest.raises(gatesim.CircuitError, match="`weight`"):
        gatesim.draw("xor", style=style, hide="names,weight")
