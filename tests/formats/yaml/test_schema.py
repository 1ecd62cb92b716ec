import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

from gatesim import CircuitError, dumps, load, loads
from gatesim.formats.bundled import bundled_names, bundled_path
from gatesim.formats.yaml.outline import NODE_KEYS, SECTIONS
from gatesim.model.neuron import ACTIVATIONS, INPUT_KINDS

SCHEMA = json.loads((Path(__file__).parents[3] / "docs/circuit.schema.json").read_bytes())
VALIDATOR = Draft7Validator(SCHEMA)


def test_it_is_a_schema():
    Draft7Validator.check_schema(SCHEMA)


def test_it_has_the_keys_and_keywords_of_the_reader():
    parts = SCHEMA["definitions"]
    assert list(SCHEMA["properties"]) == list(SECTIONS)
    assert {*parts["neuron"]["properties"], *parts["instance"]["properties"]} == set(NODE_KEYS)
    assert parts["activation"]["enum"] == list(ACTIVATIONS)
    assert parts["kind"]["enum"] == list(INPUT_KINDS)


@pytest.mark.parametrize(
    "path",
    [*map(bundled_path, bundled_names()), *sorted(Path(__file__).parents[1].glob("released/*"))],
    ids=lambda path: path.name,
)
def test_it_accepts_files_as_written_and_as_saved(path):
    # The schema knows keys in lower case only.
    for text in (path.read_text("utf-8").replace("Threshold", "threshold"), dumps(load(path))):
        VALIDATOR.validate(yaml.safe_load(text))


NUMBERS = ["2", "-.5", "+0.5", "1e-3", "1/3", "−1", "1.", "random", ".", "1/", "1e", "x", "'1,5'"]
NODES = [
    *(f"{{weights: {{a: {number}}}}}" for number in NUMBERS),
    "{inputs: a, weights: 1, fire_on_tie: 'yes'}",
    "{weights: [a: 1]}",
    "{use: not, inputs: [x0: a]}",
    "{bias: 1}",
    "{weights: {a: 1}, bias: 1, threshold: 1}",
    "{weights: {a: 1}, fire_on_tie: 2}",
    "{weights: {a: 1}, activation: soft}",
    "{units: 0, inputs: a, weights: 1}",
    "{use: not, inputs: a, bias: 1}",
    "{gate: not}",
    "[a]",
    "",
]


@pytest.mark.parametrize(
    "text",
    [
        *(f"inputs: [a]\nnodes:\n  y: {node}" for node in NODES),
        "inputs: [a]",
        "inputs: {a: bool}\noutputs: [a]",
        "inputs: [a, b: real]\noutputs: [a, c: b]",
        "seed: 0.5\noutputs: []",
        "nodes: [y: 1]\nexpect:",
        "params: {n: 2}\nnodes: {y: {units: $n, inputs: [], weights: 1, bias: [for i in 1..n: 1]}}",
        "inputs: {for i in 0..1: {x$i: real}}\nranges: {x0: [0, 1]}\noutputs: [for i in 0..1: x$i]",
        "params: {n: 0.5}\nnodes: {y: 1}",
        "nodes: {for i in 0..1: {y$i: {gate: not}}}",
        "nodes: {y: 1}\ncircuits: {c: {node: {}}}",
    ],
)
def test_it_agrees_with_the_reader(text):
    try:
        readable = bool(loads(text))
    except CircuitError:
        readable = False
    assert VALIDATOR.is_valid(yaml.safe_load(text)) == readable
