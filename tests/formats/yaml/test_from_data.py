from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import yaml

import gatesim
from gatesim import CircuitError, from_dict, load, loads
from gatesim.formats.bundled import bundled_names, bundled_path


@pytest.mark.parametrize("name", bundled_names())
def test_the_structure_of_a_file_is_that_file(name):
    assert from_dict(yaml.safe_load(bundled_path(name).read_bytes())) == load(name)


def test_python_and_numpy_values():
    layer = {
        "units": np.int64(2),
        "inputs": (0, "😀: x"),
        "weights": np.array([[0.1, 1], [2, -3]], np.float32),
        "bias": [Fraction(1, 3), 0.1],
        "fire_on_tie": np.True_,
        "label": None,
    }
    assert from_dict({"inputs": [0, "😀: x"], "nodes": {"h" * 2000: layer}}) == loads(
        f"inputs: [0, '😀: x']\nnodes:\n  ? {'h' * 2000}\n  : {{units: 2, inputs: [0, '😀: x'],"
        " weights: [[0.1, 1], [2, -3]], bias: [1/3, 0.1], fire_on_tie: true}"
    )
    assert from_dict({"params": {"n": 1}, "nodes": {"y$n": 1}}, params={"n": 2}).outputs == ("y2",)


def test_a_mistake_quotes_its_entry():
    with pytest.raises(CircuitError, match=r"""no signal `b`\n +"y": "a and b"\n +\^"""):
        from_dict({"inputs": ["a"], "nodes": {"y": "a and b"}})


def test_what_has_no_spelling():
    nodes = {}
    nodes["y"] = nodes
    for value, message in [
        ({"a"}, "hold a set"),
        (nodes, "holds itself"),
        (np.nan, "not a number"),
    ]:
        with pytest.raises(CircuitError, match=message):
            from_dict({"nodes": {"y": value}})


@pytest.mark.parametrize(
    ("function", "value", "right"),
    [
        ("load", {"inputs": []}, "gatesim.from_dict"),
        ("loads", {"inputs": []}, "gatesim.from_dict"),
        ("loads", Path("xor.yaml"), "gatesim.load"),
        ("truth_table", nx.DiGraph(), "gatesim.from_networkx"),
        ("draw", ["a and b"], "gatesim.from_formula"),
        ("from_dict", "inputs: [a]", "`loads`"),
        ("from_formula", {"inputs": []}, "gatesim.from_dict"),
        ("synthesize", {0: 1, 1: 0}, "a sequence of bits, not dict"),
        ("synthesize", {0, 1}, "a sequence of bits, not set"),
        ("from_networkx", np.eye(2), "gatesim.from_layers"),
    ],
)
def test_a_wrong_type_names_the_right_function(function, value, right):
    with pytest.raises(CircuitError, match=right) as caught:
        getattr(gatesim, function)(value)
    assert isinstance(caught.value, TypeError)


def test_a_data_frame_gives_its_rows_and_not_its_headings():
    layer = {"units": 1, "inputs": ["a", "b"], "weights": pd.DataFrame([[5, 7]])}
    circuit = from_dict({"inputs": ["a", "b"], "nodes": {"h": layer}})
    assert circuit.neuron("h.0").weights == {"a": 5, "b": 7}


def test_bytes_are_no_list_of_numbers():
    with pytest.raises(TypeError, match="cannot hold a bytes"):
        from_dict({"inputs": ["a"], "nodes": {"y": {"inputs": ["a"], "weights": b"1"}}})
