import json
import random
import re
from itertools import combinations, pairwise

import pytest
from drawings import SVG, Box, dense, groups, picture, shape_box, text_box, texts, tooltip
from random_circuits import random_circuit

import gatesim
from gatesim.formats.bundled import bundled_names

SMALL = [name for name in bundled_names() if len(gatesim.load(name).neuron_names) <= 30]


def assert_nothing_overlaps(svg):
    page = Box(*map(float, svg.get("viewBox").split()))
    labels = [(g, t.text, text_box(t)) for g in svg.iter(f"{SVG}g") for t in g.iter(f"{SVG}text")]
    nodes = [(group, shape_box(group)) for group in groups(svg, "node")]
    for (_, text, box), (_, other, other_box) in combinations(labels, 2):
        assert not box.overlaps(other_box), f"{text} overlaps {other}"
    for owner, text, box in labels:
        assert page.holds(box)
        for node, shape in nodes:
            inside = node is owner and shape.holds(box)
            assert inside or not box.overlaps(shape), f"{text} overlaps {tooltip(node)}"
    for (_, shape), (_, other_shape) in combinations(nodes, 2):
        assert not shape.overlaps(other_shape)


def bit_count(port):
    return len(json.loads(port.get("data-bus", "[0]")))


def assert_ports_in_order(svg, circuit):
    inputs = [shape_box(group) for group in groups(svg, "input")]
    by_signal = {group.get("data-signal"): group for group in groups(svg, "neuron")}
    ends = groups(svg, "output") or [by_signal[name] for name in circuit.outputs]
    outputs = [shape_box(group) for group in ends]
    assert sum(map(bit_count, groups(svg, "input"))) == len(circuit.inputs)
    assert sum(map(bit_count, ends)) == len(circuit.outputs)
    for column in (inputs, outputs):
        assert column == sorted(column, key=lambda box: box.top)
        assert max(box.left for box in column) < min(box.right for box in column)
    for shape in (shape_box(group) for group in groups(svg, "neuron")):
        assert inputs[0].right < shape.left < outputs[0].right


def assert_edges_join_their_nodes(svg):
    """Each weight's line starts on its source and ends on its neuron, and bends in no node."""
    nodes = {
        g.get("data-signal"): shape_box(g) for g in groups(svg, "input") + groups(svg, "neuron")
    }
    for edge in (g for g in groups(svg, "edge") if g.get("data-neuron")):
        course = edge.find(f"{SVG}path").get("d")
        start, *bends, end = [
            Box(*map(float, 2 * step.split()[-1].split(",")))
            for step in re.split("[MLC]", course)[1:]
        ]
        assert near(nodes[edge.get("data-neuron")], 8).holds(end)
        if source := nodes.get(edge.get("data-signal")):
            assert near(source, 1).holds(start)
        assert not any(near(node, -1).holds(bend) for node in nodes.values() for bend in bends)


def assert_edges_miss_other_neurons(svg):
    circles = [(group.get("data-signal"), shape_box(group)) for group in groups(svg, "neuron")]
    for edge in groups(svg, "edge"):
        own = edge.get("data-signal"), edge.get("data-neuron")
        for point in points_along(edge):
            for name, box in circles:
                centre = complex(box.left + box.right, box.top + box.bottom) / 2
                assert name in own or abs(point - centre) > (box.bottom - box.top) / 2, tooltip(
                    edge
                )


def points_along(edge, steps=12):
    pieces = [
        [complex(*map(float, point.split(","))) for point in piece.split()]
        for piece in re.split("[MLC]", edge.find(f"{SVG}path").get("d"))[1:]
    ]
    for before, piece in pairwise(pieces):
        for t in (step / steps for step in range(steps)):
            points = [before[-1], *piece]
            while len(points) > 1:
                points = [a + t * (b - a) for a, b in pairwise(points)]
            yield points[0]


def near(box, margin):
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def assert_tidy(svg, circuit):
    assert_nothing_overlaps(svg)
    assert_ports_in_order(svg, circuit)
    assert_edges_join_their_nodes(svg)


@pytest.mark.parametrize("name", [*SMALL, "3-4-2"])
def test_every_edge_has_a_label_that_overlaps_nothing(name):
    circuit = dense(3, 4, 2) if name == "3-4-2" else gatesim.load(name)
    svg = picture(circuit)
    assert_tidy(svg, circuit)
    assert len(groups(svg, "weight")) == sum("data-neuron" in g.attrib for g in groups(svg, "edge"))
    assert all(any(texts(node)) for node in groups(svg, "node"))


@pytest.mark.parametrize("name", ["half_adder", "sigmoid_xnor", "adder4", "alu4"])
@pytest.mark.parametrize("bias", ["edge", "inside"])
def test_values_and_open_boxes_overlap_nothing(name, bias):
    circuit = gatesim.load(name)
    svg = picture(circuit, bias=bias, expand=True, fixed=dict.fromkeys(circuit.inputs, 1))
    assert_tidy(svg, circuit)


def random_composite(rng):
    """Layers, boxes within boxes, constants, unused nodes, and outputs in any order."""
    signals = [f"x{i}" for i in range(rng.randint(1, 5))]
    inner = {"l": {"units": 2, "inputs": ["p", "q"], "weights": "random"}}
    inner["f"] = {"use": "full_adder", "inputs": ["l.0", "l.1", "p"]}
    pair = {"inputs": ["p", "q"], "nodes": inner, "outputs": {"u": "f.sum", "v": "q", "w": "l.1"}}
    whole = {"inputs": [*signals], "circuits": {"pair": pair}, "nodes": {}}
    for name in (f"n{i}" for i in range(rng.randint(1, 6))):
        reads = rng.sample(signals, rng.randint(1, min(len(signals), 6)))
        units = rng.choice([1, 2, 3, 12])
        node, made = rng.choice(
            [
                ({"inputs": reads, "weights": "random"}, [name]),
                ("1", [name]),
                ({"use": "pair", "inputs": [reads[0], reads[-1]]}, [f"{name}.u", f"{name}.w"]),
                (
                    {"units": units, "inputs": reads, "weights": "random"},
                    [f"{name}.{unit}" for unit in range(units)],
                ),
            ]
        )
        whole["nodes"][name] = node
        signals += made
    if rng.random() < 0.7:
        whole["outputs"] = rng.sample(signals[-8:], rng.randint(1, 2))
    return gatesim.loads(json.dumps(whole))


@pytest.mark.parametrize("seed", range(16))
def test_random_circuits_are_tidy(seed):
    rng = random.Random(seed)
    circuit = random_composite(rng) if seed % 4 else random_circuit(rng, neurons=10, fan_in=3)
    svg = picture(circuit, expand=rng.random() < 0.6)
    assert_tidy(svg, circuit)
    assert_edges_miss_other_neurons(svg)


@pytest.mark.parametrize("name", ["xor", "mux", "full_adder", "2-4-1"])
def test_no_other_edge_comes_near_a_weight(name):
    svg = picture(dense(2, 4, 1, kind="real") if name == "2-4-1" else name)
    for label in (group for group in groups(svg, "weight") if group.get("data-signal")):
        around = near(shape_box(label), 3)
        for edge in (edge for edge in groups(svg, "edge") if tooltip(edge) != tooltip(label)):
            points = (Box(p.real, p.imag, p.real, p.imag) for p in points_along(edge, 100))
            assert not any(map(around.holds, points)), (tooltip(label), tooltip(edge))


def test_neurons_that_serve_one_output_are_in_the_order_of_the_outputs():
    tops = {
        g.get("data-signal"): shape_box(g).top for g in groups(picture("seven_segment"), "neuron")
    }
    assert sorted("abcdefg", key=lambda segment: tops[f"{segment}.1"]) == list("abcdefg")


def test_a_box_turns_its_outputs_over_so_that_their_wires_do_not_cross():
    boxes = groups(picture("adder4"), "box")
    assert [texts(box)[-2:] for box in boxes] == [["carry", "sum"]] * 4


def test_clusters_hold_their_own_neurons_and_no_others():
    svg = picture("adder4", expand=True)
    clusters = groups(svg, "cluster")
    assert [texts(cluster) for cluster in clusters] == [[f"fa{i}: full_adder"] for i in range(4)]
    for number, frame in enumerate(map(shape_box, clusters)):
        for neuron in groups(svg, "neuron"):
            belongs = neuron.get("data-signal").startswith(f"fa{number}.")
            assert frame.holds(shape_box(neuron)) == frame.overlaps(shape_box(neuron)) == belongs


def test_a_deep_circuit_has_level_trunks():
    nodes = {f"n{i + 1}": f"n{i} and x{i + 1}" for i in range(80)}
    whole = {"inputs": ["n0", "x1..x80"], "outputs": ["n80", "n2"], "nodes": nodes}
    circuit = gatesim.loads(json.dumps(whole))
    svg = picture(circuit)
    assert_tidy(svg, circuit)
    longest = next(g for g in groups(svg, "edge") if g.get("data-signal") == "x80")
    assert len(re.findall("[LC]", longest.find(f"{SVG}path").get("d"))) < 10


def test_a_netlist_is_tidy(corpus):
    circuit = gatesim.load(corpus / "iscas/c432.bench")
    svg = picture(circuit)
    assert_tidy(svg, circuit)


@pytest.mark.parametrize(
    "text",
    [
        "{inputs: [a], outputs: [a], nodes: {}}",
        "{inputs: [], nodes: {y: 1}}",
        "{inputs: [a, b], outputs: [], nodes: {y: not a}}",
        "{inputs: [], outputs: [], nodes: {}}",
    ],
)
def test_degenerate_circuits(text):
    circuit = gatesim.loads(text)
    svg = picture(circuit)
    assert sum(len(groups(svg, kind)) for kind in ("input", "neuron", "constant")) == len(
        circuit.graph
    )
    assert_nothing_overlaps(svg)
