"""Files as a release read or wrote them. Add to `released/`; never edit what is there."""

import math
import re
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from random_circuits import plain_rows

from gatesim import evaluate, load, save

FOLDER = Path(__file__).parent / "released"


@pytest.mark.parametrize("name", ["0.1-logic.yaml", "0.1-logic-saved.yaml"])
def test_logic(name):
    circuit = load(FOLDER / name)
    assert circuit.name == "logic"
    assert circuit.description == "Formulas, ranges, buses, anchors and sub-circuits"
    assert list(circuit.expect) == ["s", "gt", "same"]
    assert circuit.neuron("greater").label == "a > b"
    for a, b in product(range(4), repeat=2):
        assert evaluate(circuit, {"a": a, "b": b}) == {
            **{f"s{place}": (a + b) >> place & 1 for place in range(3)},
            "gt": a > b,
            "odd..name": (a ^ b).bit_count() % 2,
            "a0": a % 2,
            "same": a == b,
            "tie": a >= b,
            "any": a + b > 0,
        }


@pytest.mark.parametrize("name", ["0.1-network.yaml", "0.1-network-saved.yaml"])
def test_network(name):
    circuit = load(FOLDER / name)
    assert circuit.classes == {"out": ("cat", "dog"), "sure": ("no", "yes")}
    assert evaluate(circuit, {"x0": 3, "x1": 1, "flag": -1}) == {
        "out.0": pytest.approx(1 / (1 + math.exp(1.3 - 2))),
        "out.1": pytest.approx(1 / (1 + math.exp(2 - 1.3))),
        "sure": pytest.approx(1 / (1 + math.exp(-1))),
        "line": 3,
        "soft": pytest.approx(math.tanh(1.5)),
        "pole": 1,
        "drawn": 3 * Fraction("0.136") + Fraction("0.993"),
    }


def test_json():
    rows = [(-1, -1, -1), (-1, 1, 1), (1, -1, 1), (1, 1, -1)]
    assert plain_rows(load(FOLDER / "0.1-bipolar.json")) == rows


@pytest.mark.parametrize("name", ["0.2-loops.yaml", "0.2-loops-saved.yaml"])
def test_loops(name):
    circuit = load(FOLDER / name)
    for a, b in product(range(8), repeat=2):
        assert evaluate(circuit, {"a": a, "b": b}) == {
            "c3": a + b > 7,
            **{f"s{place}": (a + b) >> place & 1 for place in range(3)},
            "greater": a > b,
            "implied": a % 2 <= b % 2,
            "odd": a.bit_count() % 2,
            "minterms": a % 2 < b % 2 or a & 2 > b & 2,
            "tie": a & b & 1,
        }


@pytest.mark.parametrize("name", ["0.2-classifier.yaml", "0.2-classifier-saved.yaml"])
def test_classifier(name):
    circuit = load(FOLDER / name)
    assert circuit.classes == {"pet": ("cat", "dog", "fish")}
    assert circuit.ranges == {"x": (0, 10), "y": (-1, 1)}
    assert circuit.neuron("above").label == r"$\theta_1$"
    assert evaluate(circuit, [2, 2]) == {"above": 0, "pet.0": 1, "pet.1": 0, "pet.2": 0}
    assert evaluate(circuit, [-1, 0]) == {"above": 1, "pet.0": 0, "pet.1": 0, "pet.2": 1}


def test_a_verilog_module_keeps_its_ports(tmp_path):
    circuit = load(FOLDER / "0.2-ports-saved.yaml")
    for a, b in product(range(4), repeat=2):
        outputs = evaluate(circuit, {"a": a, "b": b})
        assert 4 * outputs["s[0]"] + 2 * outputs["s[1]"] + outputs["s[2]"] == a + b
    save(circuit, tmp_path / "ports.v")
    declared = re.findall(r"(\w+put) .*?(\[.*?\]) (\w+)", (tmp_path / "ports.v").read_text())
    assert declared == [("output", "[0:2]", "s"), ("input", "[1:0]", "a"), ("input", "[2:1]", "b")]


def test_a_verilog_module_keeps_its_signs(tmp_path):
    circuit = load(FOLDER / "0.2-signed-saved.yaml")
    for a in range(-2, 2):
        outputs = evaluate(circuit, {"a": a % 4})
        assert -4 * outputs["y[2]"] + 2 * outputs["y[1]"] + outputs["y[0]"] == -a
    save(circuit, tmp_path / "signed.v")
    assert re.findall(r"signed \[.*?\] (\w+)", (tmp_path / "signed.v").read_text()) == ["a", "y"]
