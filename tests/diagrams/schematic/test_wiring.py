"""What the lines of a schematic connect is what the circuit computes."""

import json
import random
from itertools import product

import pytest
from drawings import SVG, groups, picture, shape_box
from schematic_reader import Schematic

import gatesim
from gatesim.diagrams.schematic.channels import Passage, crossings, tracks
from gatesim.engine.exact import evaluate


def rows(circuit, rng):
    if len(circuit.inputs) <= 5:
        return list(product((0, 1), repeat=len(circuit.inputs)))
    return [[rng.randint(0, 1) for _ in circuit.inputs] for _ in range(32)]


def assert_reads_back(circuit, svg=None, **options):
    schematic = Schematic(svg or picture(circuit, style="gates", expand=True, **options))
    shown = [name for name in schematic.sources.values() if name in circuit.inputs]
    assert shown == [name for name in circuit.inputs if name in shown]
    for row in rows(circuit, random.Random(0)):
        inputs = dict(zip(circuit.inputs, row, strict=True))
        assert schematic.evaluate(inputs) == list(evaluate(circuit, inputs).items())


def random_formula(rng, signals, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(["", "", "not "]) + rng.choice(signals)
    gate = rng.choice(["and", "or", "xor", "nand", "nor", "xnor", "majority", "not"])
    count = {"not": 1, "majority": 3}.get(gate) or rng.choice(
        [2, 2, 2, 3, 4, 11 if depth == 1 else 2]
    )
    return f"{gate}({', '.join(random_formula(rng, signals, depth - 1) for _ in range(count))})"


def random_logic(rng):
    """Formulas, weighted neurons, constants and sub-circuits, with outputs in any order."""
    signals = [f"x{i}" for i in range(rng.choice([1, 2, 3, 4, 5, 12]))]
    whole = {"inputs": list(signals), "nodes": {}}
    for name in (f"n{i}" for i in range(rng.randint(1, 9))):
        reads = rng.sample(signals, rng.randint(1, min(len(signals), 4)))
        weights = {source: rng.choice([-2, -1, -1, 0, 0.5, 1, 1, 3]) for source in reads}
        neuron = {
            "weights": weights,
            "bias": rng.randint(-4, 4) / 2,
            "fire_on_tie": rng.random() < 0.5,
        }
        formula = random_formula(rng, signals, rng.randint(1, 2))
        wide = f"{rng.choice(['nand', 'or', 'xor'])}({', '.join(signals)}, {signals[0]})"
        box = {"use": rng.choice(["mux", "majority"]), "inputs": rng.choices(signals, k=3)}
        whole["nodes"][name] = rng.choice([*[formula] * 4, neuron, neuron, box, wide, "1", "0"])
        signals.append(name)
    shown = rng.choices(signals[-5:], k=rng.randint(1, 4))
    whole["outputs"] = {f"y{number}": signal for number, signal in enumerate(shown)}
    return gatesim.loads(json.dumps(whole))


@pytest.mark.parametrize("seed", range(20))
def test_a_random_schematic_computes_its_circuit(seed):
    assert_reads_back(random_logic(random.Random(seed)))


@pytest.mark.parametrize("name", ["xor", "half_adder", "decoder", "seven_segment", "alu4"])
def test_a_bundled_schematic_computes_its_circuit(name):
    assert_reads_back(gatesim.load(name))


def test_a_published_netlist_computes_its_circuit(corpus):
    assert_reads_back(gatesim.load(corpus / "iscas/c432.bench"))


@pytest.mark.parametrize("role", ["dot", "bubble"])
def test_reading_back_notices_a_missing_mark(role):
    circuit = gatesim.load("xor")
    svg = picture(circuit, style="gates")
    group = next(g for g in svg.iter(f"{SVG}g") if g.find(f"*[@class='{role}']") is not None)
    group.remove(group.find(f"*[@class='{role}']"))
    with pytest.raises(AssertionError):
        assert_reads_back(circuit, svg)


def test_wires_that_swap_heights_get_a_dogleg():
    routed = tracks([Passage(0, 0, (20,)), Passage(1, 20, (0,))])
    assert sorted(routed.values()) == [1, 2, 3]
    assert crossings(routed) == 1


def test_pins_swap_so_that_a_formula_written_backward_has_no_crossing():
    circuit = gatesim.loads("inputs: [a, b, c, d]\nnodes:\n  y: d and c or b and a")
    lines = Schematic(picture(circuit, style="gates")).lines
    assert sum(len(line) - 2 for line in lines) == 4  # Two corners after each AND, and no others.


def test_a_frame_holds_its_own_gates_and_no_others():
    svg = picture("adder4", style="gates", expand=True)
    for cluster in groups(svg, "cluster"):
        frame = shape_box(cluster)
        for gate in groups(svg, "gate"):
            text = gate.find(f"{SVG}text")
            x, y = float(text.get("x")), float(text.get("y"))
            is_inside = frame.left < x < frame.right and frame.top < y < frame.bottom
            assert is_inside == gate.get("data-signal").startswith(cluster.get("data-box") + ".")
