import math
import operator
import re
import sys
import xml.etree.ElementTree as ET
from functools import reduce

import pygraphviz
import pytest
import yaml
from drawings import ODD_NAMES, SVG, dense, groups, oddly_named, picture, texts, tooltip

import gatesim
from gatesim.diagrams.render.graphviz_process import run_graphviz
from gatesim.diagrams.render.lettering import text_width

XOR_WEIGHTS = {
    ("x0", "n0"): "−0.5",
    ("x1", "n0"): "−0.5",
    (None, "n0"): "0.6",
    ("x0", "n1"): "0.5",
    ("x1", "n1"): "0.5",
    (None, "n1"): "−0.2",
    ("n0", "y"): "0.5",
    ("n1", "y"): "0.5",
    (None, "y"): "−0.6",
}


def ends(group):
    return group.get("data-signal"), group.get("data-neuron")


def weights(svg):
    return {ends(group): texts(group)[0] for group in groups(svg, "weight")}


def lines(svg):
    return {ends(group): group.find(f"{SVG}path") for group in groups(svg, "edge")}


def node_texts(svg, kind):
    return [texts(group) for group in groups(svg, kind)]


def neuron(text):
    return gatesim.loads(f"{{inputs: [a, b], nodes: {{y: {{{text}}}}}}}")


def test_xor_shows_every_weight_bias_and_gate():
    svg = picture("xor")
    assert weights(svg) == XOR_WEIGHTS
    assert node_texts(svg, "bias") == [["1"]] * 3
    assert node_texts(svg, "neuron") == [["n₀", "NAND"], ["n₁", "OR"], ["y", "AND"]]
    rings = [len(group.findall(f"{SVG}rect")) for group in groups(svg, "neuron")]
    assert rings == [1, 1, 2]


def test_the_svg_has_a_title_a_description_and_tooltips():
    svg = picture("xor")
    assert svg.find(f"{SVG}title").text == "xor"
    assert svg.find(f"{SVG}desc").text.endswith("Inputs: x0, x1. Outputs: y. Neurons: 3.")
    tooltips = [tooltip(group) for group in svg.iter(f"{SVG}g")]
    assert "x0 → n0: weight −0.5" in tooltips
    assert "y: fires when its weighted sum is above 0.6" in tooltips


def test_the_dot_source_has_the_same_edges():
    graph = pygraphviz.AGraph(string=gatesim.draw(gatesim.load("xor")).source)
    names = {"1": None, "x₀": "x0", "x₁": "x1", "n₀": "n0", "n₁": "n1", "y": "y"}
    name = {node: names[node.attr["label"].split("\\n")[0]] for node in graph}
    edges = [edge for edge in graph.edges() if edge.attr["style"] != "invis"]
    assert {(name[e[0]], name[e[1]]): e.attr["label"] for e in edges} == XOR_WEIGHTS
    assert [graph.out_degree(node) for node in graph if name[node] is None] == [1, 1, 1]
    assert graph.graph_attr["rankdir"] == "LR"


def test_a_wire_listed_twice_is_one_edge():
    assert weights(picture("half_adder"))["n0", "carry"] == "−4"


def test_symbolic_gives_the_classic_picture():
    svg = picture("and", symbolic=True)
    assert weights(svg) == {(None, "y"): "b", ("x0", "y"): "w₀", ("x1", "y"): "w₁"}
    assert node_texts(svg, "node") == [["x₀"], ["x₁"], ["1"], ["y"]]
    assert len(set(weights(picture("xor", symbolic=True)).values())) == 9


@pytest.mark.parametrize(
    ("inputs", "symbols"),
    [("x1, x2, x3", "w₁ w₂ w₃"), ("x2, x1, x0", "w₂ w₁ w₀"), ("p, q, r", "w₁ w₂ w₃")],
)
def test_a_symbolic_weight_has_the_number_of_its_input(inputs, symbols):
    circuit = gatesim.loads(f"inputs: [{inputs}]\nnodes:\n  y: and({inputs})")
    shown = weights(picture(circuit, symbolic=True))
    assert [shown[name, "y"] for name in circuit.inputs] == symbols.split()


def test_among_several_neurons_a_symbolic_weight_has_two_numbers():
    shown = weights(picture("xor", symbolic=True))
    assert " ".join(shown[ends] for ends in XOR_WEIGHTS) == "w₀₀ w₀₁ b₀ w₁₀ w₁₁ b₁ w₂₀ w₂₁ b₂"
    assert weights(picture(dense(12, 2), symbolic=True))["x11", "h0.1"] == "w₁,₁₁"


def test_the_svg_does_not_depend_on_how_python_sums_floats(monkeypatch):
    """Python 3.12's sum() makes up for rounding, and 3.11's does not."""

    def drawn(total):
        text_width.cache_clear()
        for name, module in list(sys.modules.items()):
            if name.startswith("gatesim.diagrams."):
                monkeypatch.setattr(module, "sum", total, raising=False)
        return [gatesim.draw(name).render("svg") for name in ("xor", "not", "mcculloch_pitts")]

    def plain(numbers):
        return reduce(operator.add, numbers, 0)

    def compensated(numbers):
        numbers = list(numbers)
        return math.fsum(numbers) if isinstance(plain(numbers), float) else plain(numbers)

    assert drawn(plain) == drawn(compensated)


def test_colour_shows_the_sign_and_width_the_size():
    line = lines(picture(neuron("weights: {a: 3, b: -3}, bias: 1")))
    plus, minus, small = line["a", "y"], line["b", "y"], line[None, "y"]
    assert plus.get("stroke") == small.get("stroke") != minus.get("stroke")
    assert plus.get("stroke-width") == minus.get("stroke-width")
    assert float(plus.get("stroke-width")) > float(small.get("stroke-width"))


def test_print_is_pure_black_and_white_with_dashes_only_for_an_unwritten_minus():
    svg = picture("xor", theme="print", fixed={"x0": 1, "x1": 0})
    text = ET.tostring(svg, encoding="unicode")
    assert set(re.findall("#[0-9a-f]{6}", text)) == {"#000000", "#ffffff"}
    assert "opacity" not in text
    assert b"dasharray" not in gatesim.draw("xor", theme="print").render()
    edges = groups(picture(dense(8, 7), theme="print"), "edge")
    dashed = ["stroke-dasharray" in edge.find(f"{SVG}path").attrib for edge in edges]
    assert any(dashed)
    assert dashed == ["−" in tooltip(edge) for edge in edges]


@pytest.mark.parametrize(
    ("text", "options", "shown"),
    [
        ("threshold: 2", {"bias": "inside"}, ["y", "> 2"]),
        ("bias: -2, fire_on_tie: true", {"bias": "inside"}, ["y", "AND", "≥ 2"]),
        ("bias: -2, fire_on_tie: true", {}, ["y", "AND", "≥ 0"]),
        ("bias: -2", {"bias": "inside", "symbolic": True}, ["y", "> θ"]),
        ("bias: -1/3, activation: relu", {"bias": "inside"}, ["y", "relu", "b = −1/3"]),
        ("bias: -1/2, activation: sign", {}, ["y", "OR", "sign"]),
        ("activation: tanh, label: φ_1 of x2", {}, ["φ₁ of x₂", "tanh"]),
    ],
)
def test_what_a_neuron_says(text, options, shown):
    svg = picture(neuron(f"weights: {{a: 1, b: 1}}, {text}"), **options)
    assert node_texts(svg, "neuron") == [shown]
    assert len(groups(svg, "bias")) == ("bias" not in options)


def test_rounded_weights_are_marked_and_exact_in_the_tooltip():
    svg = picture(neuron("weights: {a: 0.123456, b: 2/6}"), digits=2)
    assert weights(svg) == {("a", "y"): "≈0.12", ("b", "y"): "2/6", (None, "y"): "0"}
    assert "a → y: weight 0.123456" in map(tooltip, groups(svg, "weight"))


def test_values_light_one_row():
    svg = picture("xor", fixed={"x0": 1, "x1": 1})
    assert node_texts(svg, "input") == [["x₀ = 1"], ["x₁ = 1"]]
    captions = [shown[-1] for shown in node_texts(svg, "neuron")]
    assert captions == ["Σ = −0.4 → 0", "Σ = 0.8 → 1", "Σ = −0.1 → 0"]
    assert [group.get("data-signal") for group in groups(svg, "lit")] == ["x0", "x1", "n1"]


def test_a_sum_beside_a_threshold_leaves_the_bias_out():
    circuit = neuron("weights: {a: 0.1, b: 0.2}, threshold: 0.3")
    svg = picture(circuit, fixed={"a": 1, "b": 1}, bias="inside")
    assert node_texts(svg, "neuron") == [["y", "> 0.3", "Σ = 0.3 → 0"]]


def test_a_sub_circuit_is_a_box_with_its_ports():
    svg = picture("adder4", fixed={"a": 1, "b": 1})
    assert node_texts(svg, "box")[0] == [
        "fa0",
        "full_adder",
        "a",
        "b",
        "cin",
        "carry = 1",
        "sum = 0",
    ]
    assert len(groups(svg, "box")) == 4
    assert "fa0.carry → fa1.cin" in map(tooltip, groups(svg, "edge"))
    assert not groups(picture("adder4", expand=True), "box")


def test_a_layer_has_one_bias_node_and_a_dense_one_a_legend():
    small, large = picture(dense(3, 4, 2)), picture(dense(8, 12, 3))
    assert len(groups(small, "bias")) == len(groups(large, "bias")) == 2
    assert (len(weights(small)), len(groups(small, "legend"))) == (4 * 4 + 2 * 5, 0)
    assert (len(weights(large)), len(groups(large, "legend"))) == (0, 1)
    assert len({tooltip(edge) for edge in groups(large, "edge")}) == 12 * 9 + 3 * 13


def test_a_cone_keeps_only_what_its_output_needs():
    svg = picture("adder4", cone="s1", expand=True, fixed={"a": 3, "b0": 1, "b1": 0})
    assert node_texts(svg, "input") == [["a₁ = 1"], ["a₀ = 1"], ["b₁ = 0"], ["b₀ = 1"]]
    assert node_texts(svg, "output") == [["s₁ = 0"]]
    assert len(groups(picture("adder4", cone="s"), "output")) == 5


def test_odd_names_stay_literal_in_svg():
    svg = picture(oddly_named())
    assert [tooltip(group) for group in groups(svg, "input")] == [f"input {n}" for n in ODD_NAMES]
    assert {*ODD_NAMES, "<b>&lt;</b>", "<i>", "<u>"} <= set(texts(svg))
    plain = ("svg", "title", "desc", "g", "rect", "path", "polygon", "text")
    assert {element.tag for element in svg.iter()} == {SVG + tag for tag in plain}


@pytest.mark.parametrize("expand", [False, True])
def test_odd_names_stay_literal_in_dot(expand):
    source = gatesim.draw(oddly_named(), expand=expand).source
    shown = texts(ET.fromstring(run_graphviz(source, "dot", "svg")))
    for name in ODD_NAMES[:-1]:  # The last is long enough to be wrapped.
        assert shown.count(name) == (1 if expand else 2), name
    assert "<b>&lt;</b>" in shown


def test_odd_names_stay_literal_in_dot_tooltips():
    svg = ET.fromstring(run_graphviz(gatesim.draw(oddly_named()).source, "dot", "svg"))
    shown = {link.get("{http://www.w3.org/1999/xlink}title") for link in svg.iter(f"{SVG}a")}
    assert {f"input {name}" for name in ODD_NAMES} <= shown
    assert {f"{name} → <i>.{name}" for name in ODD_NAMES} <= shown


@pytest.mark.parametrize("expand", [False, True])
def test_graphviz_reads_dot_with_very_long_names(expand):
    long = "é&" * 9000
    inner = {"inputs": [long], "nodes": {"q": {"weights": {long: 1}, "label": long}}}
    nodes = {long + "y": {"use": "inner", "inputs": [long]}}
    whole = {"name": long, "inputs": [long], "circuits": {"inner": inner}, "nodes": nodes}
    circuit = gatesim.loads(yaml.safe_dump(whole))
    assert b"</svg>" in run_graphviz(gatesim.draw(circuit, expand=expand).source, "dot", "svg")


def test_the_edge_limit_is_for_pictures_and_can_be_lifted():
    wide = dense(50, 41)
    with pytest.raises(gatesim.CircuitError, match="2,050 edges, and the limit is 2,000"):
        gatesim.draw(wide, expand=True).render("svg")
    assert gatesim.draw(wide, expand=True).source.count(": weight ") == 2050
    assert len(groups(picture(wide, expand=True, force=True), "edge")) == 2050 + 41
    assert len(groups(picture(wide, expand=True, cone="h0.3"), "edge")) == 51


def test_a_notebook_gets_the_picture_and_save_goes_by_extension(tmp_path):
    diagram = gatesim.draw(gatesim.load("xor"))
    diagram.save(tmp_path / "a.SVG")
    diagram.save(str(tmp_path / "a.gv"))
    assert diagram._repr_svg_() == (tmp_path / "a.SVG").read_text(encoding="utf-8")
    assert diagram.source == (tmp_path / "a.gv").read_text(encoding="utf-8")
    with pytest.raises(gatesim.CircuitError, match="cannot tell a format from the name"):
        diagram.save(tmp_path / "a.jpg")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"theme": "blue"}, "there is no theme `blue`"),
        ({"bias": "top"}, "there is no bias style `top`"),
        ({"digits": -1}, "`digits` must be from 0 to 400"),
        ({"cone": "z"}, "there is no signal `z`"),
        ({"fixed": {"x0": 1}}, "no value is given for `x1`"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(gatesim.CircuitError, match=message):
        gatesim.draw(gatesim.load("xor"), **options)


def test_a_sub_circuit_is_a_cone_of_its_outputs():
    circuit = gatesim.loads(
        "inputs: [a, b, c]\nnodes:\n  h: {use: half_adder, inputs: [a, b]}\n  y: h.sum or c"
    )
    assert node_texts(picture(circuit, cone="h"), "output") == [["h.sum"], ["h.carry"]]


def test_a_softmax_neuron_shows_its_class():
    circuit = gatesim.loads(
        "inputs: [a]\nnodes:\n"
        "  y: {units: 2, inputs: [a], weights: 1, activation: softmax, classes: [cat, <dog>]}"
    )
    shown = node_texts(picture(circuit), "neuron")
    assert shown == [["y.0", "cat", "softmax"], ["y.1", "<dog>", "softmax"]]
