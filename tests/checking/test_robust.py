import csv
import random
import warnings
from itertools import combinations

import numpy as np
import pytest
from random_circuits import random_circuit, random_network

import gatesim
from gatesim import CircuitError, Note, robust
from gatesim.checking import search
from gatesim.checking.bounds import search as bounds_search
from gatesim.engine.exact import class_of, trace


def answer(circuit, row, flips=()):
    """The class, or else the outputs as `check` compares them, by the plain evaluator."""
    values = {
        name: sum(circuit.levels(name)) - row[name] if name in flips else row[name] for name in row
    }
    found = trace(circuit, values)
    if circuit.classifiers:
        return class_of(circuit, circuit.classifiers[0], found)
    outputs = [(circuit.kinds[s], found.values[s]) for s in circuit.output_signals.values()]
    return [value > 0.5 if kind == "sigmoid" else value for kind, value in outputs]


def agrees_with_brute_force(circuit, rng, flips):
    rows = [{name: rng.choice(circuit.levels(name)) for name in circuit.inputs} for _ in range(3)]
    with warnings.catch_warnings(action="ignore", category=Note):
        result = robust(circuit, [list(row.values()) for row in rows], flips)
    for row, found in zip(rows, result, strict=True):
        before = answer(circuit, row)
        near = (some for count in range(flips + 1) for some in combinations(row, count))
        changes = any(answer(circuit, row, some) != before for some in near)
        assert found.verdict == ("changes" if changes else "robust")
        if changes:
            assert len(found.flips) <= flips and answer(circuit, row, found.flips) != before
            fewer = combinations(found.flips, len(found.flips) - 1)
            assert all(answer(circuit, row, some) == before for some in fewer)
        if circuit.classifiers:
            assert found.class_name == before
            assert found.new_class == (answer(circuit, row, found.flips) if changes else None)


@pytest.mark.parametrize("seed", range(20))
def test_logic_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    agrees_with_brute_force(random_circuit(rng, inputs=9, outputs=1), rng, seed % 4)


@pytest.mark.parametrize("method", ["auto", "branching", "sat"])
@pytest.mark.parametrize("seed", range(16))
def test_threshold_networks_agree_with_brute_force(seed, method, monkeypatch):
    if method != "auto":
        monkeypatch.setattr(search, "FEW_ROWS", 0)
        monkeypatch.setattr(bounds_search, "descend", lambda near: iter(()))
        monkeypatch.setattr(bounds_search, "_FEW_OPEN", 64 if method == "branching" else -1)
    rng = random.Random(seed)
    widths = rng.choice([[3], [9, 3], [9, 8, 2]])
    hidden, last = rng.choice(["sign", "step"]), ["argmax", "argmax", "softmax", "sign"][seed % 4]
    agrees_with_brute_force(random_network(rng, 10, widths, hidden, last), rng, rng.randint(1, 3))


@pytest.mark.parametrize("hidden", ["relu", "sigmoid", "tanh", "sign"])
@pytest.mark.parametrize("last", ["softmax", "argmax", "sigmoid", "linear"])
def test_other_activations_agree_with_brute_force(hidden, last):
    rng = random.Random(hidden + last)
    agrees_with_brute_force(random_network(rng, 10, [9, 2], hidden, last), rng, 2)


def test_a_vote_of_1001_changes_with_just_enough_flips():
    vote = gatesim.from_formula("majority(x0..x1000)")
    row = np.arange(1001) < 520
    assert robust(vote, [row], 19)
    (found,) = robust(vote, [row], 20)
    assert len(found.flips) == 20 and found.changed == ("y",)


def test_one_row_may_be_a_mapping_with_buses():
    comparator = gatesim.load("comparator8")
    assert robust(comparator, {"a": 255, "b": 0}, 1).verdicts == ("robust",)
    assert robust(comparator, {"a": 255, "b": 0}, 2).verdict == "changes"


def test_scores_get_a_note_that_names_argmax():
    scores = random_network(random.Random(0), 3, [2], last="linear")
    with pytest.warns(Note, match="--argmax"):
        robust(scores, [[1, 1, 1]])


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([[0, 2]], {}, "row 0, column 1: input `x1` is 0 or 1, not 2"),
        ([], {}, "there are no rows"),
        ({"x0": 1}, {}, "no value is given for `x1`"),
        ([[0, 1]], {"flips": -1}, "must be a whole number"),
        ([[0, 1]], {"flips": 1.5}, "must be a whole number"),
        ([[0, 1]], {"timeout": 0}, "must be more than 0"),
    ],
)
def test_bad_questions_are_refused(rows, options, message):
    with pytest.raises(CircuitError, match=message):
        robust("xor", rows, **options)


@pytest.mark.parametrize("flips", [1, 3, 5])
def test_the_recorded_verdicts_on_a_published_network(corpus, flips):
    folder = corpus / "networks"
    network = gatesim.load(folder / "TFC_1W1A.onnx", input_kind="bit", argmax=True)
    digits = np.loadtxt(folder / "mnist100.csv", int, delimiter=",", skiprows=1)[:, :784]
    with open(folder / "mnist100-answers.csv") as file:
        recorded = [(row["TFC_1W1A"], row[f"flips{flips}"]) for row in csv.DictReader(file)]
    result = robust(network, digits, flips, timeout=None)
    assert [(row.class_name, row.verdict) for row in result] == recorded
