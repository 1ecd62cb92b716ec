import pytest

import gatesim
from gatesim.analysis.slips import MOST_NOTES, slips
from gatesim.formats.bundled import bundled_names


def notes(nodes, head="inputs: [a, b]"):
    return slips(gatesim.loads(f"{head}\nnodes:\n  " + "\n  ".join(nodes), name="c.yaml"))


def test_a_threshold_written_as_bias():
    (note,) = notes(["y: {weights: {a: 0.5, b: 0.5}, bias: 0.6}"])
    assert str(note).startswith("c.yaml:3:3: `y` is constant: it is 1 whatever its inputs are")
    assert note.fix.startswith("Did you mean `threshold: 0.6`?")


def test_a_bias_written_as_threshold():
    (note,) = notes(["y: {weights: {a: 1, b: 1}, threshold: -1.5}"])
    assert note.fix.startswith("Did you mean `bias: -1.5`?")


def test_a_constant_that_no_swap_mends():
    (note,) = notes(["y: {weights: {a: 1, b: 1}, threshold: 9}"])
    assert note.fix.endswith("check the numbers.")


def test_an_inequality_has_no_bias_to_swap():
    (note,) = notes(["y: a + b > -1"])
    assert note.fix.endswith("check the numbers.")


def test_a_tie():
    (note,) = notes(["y: {weights: {a: 1, b: 1}, bias: -2}"])
    assert note.message == (
        "`y` ties when a=1 b=1: its sum is exactly on the threshold, so it never fires"
    )
    assert "`fire_on_tie: true`" in note.fix


def test_a_tie_on_bipolar_inputs():
    (note,) = notes(["y: {weights: {a: 2, b: 1}, bias: 1}"], "inputs: {a: bipolar, b: bipolar}")
    assert note.message.startswith("`y` ties when a=-1 b=1")


def test_a_tie_in_a_wide_neuron():
    node = f"y: {{inputs: [x0..x99], weights: {[1] * 100}, threshold: 50}}"
    (note,) = notes([node], "inputs: [x0..x99]")
    assert "..." in note.message


@pytest.mark.parametrize(
    "node",
    [
        "y: {weights: {a: 1, b: 1}, bias: -2, fire_on_tie: true}",
        "y: {weights: {a: 1, b: 1}, bias: -1, fire_on_tie: false}",
        "y: {weights: {a: 2, b: 2}, bias: -3}",
        "y: {weights: {}, bias: 1}",
        "y: {weights: {a: 1}, activation: relu}",
        "y: a or 1",
    ],
)
def test_what_is_meant_gets_no_note(node):
    assert notes([node]) == []


def test_a_tie_counts_only_if_its_sources_can_give_it():
    sources = ["both: a and b", "either: a or b"]
    assert notes([*sources, "y: {weights: {both: 1, either: 2}, threshold: 1}"]) == []
    (note,) = notes([*sources, "y: {weights: {both: 1, either: 2}, threshold: 2}"])
    assert note.message.startswith("`y` ties when both=0 either=1")


def test_a_sub_circuit_gets_one_note_however_often_it_is_used():
    head = "inputs: [a]\ncircuits: {part: {inputs: [p], nodes: {q: {weights: {p: 1}}}}}"
    assert len(notes([f"u{i}: {{use: part, inputs: [a]}}" for i in range(9)], head)) == 1


def test_there_are_only_a_few_notes():
    assert len(notes([f"n{i}: {{weights: {{a: 1}}}}" for i in range(9)])) == MOST_NOTES


@pytest.mark.parametrize("name", bundled_names())
def test_no_bundled_circuit_has_a_slip(name):
    assert slips(gatesim.load(name)) == []


def test_a_threshold_that_is_indented_as_a_node():
    (note,) = notes(["y: {weights: {a: 1, b: 1}, bias: -0.5}", "threshold: 1"])
    assert note.message.startswith("`threshold` is read as a constant node")
    assert not notes(["y: {weights: {a: 1, bias: -0.5}}", "bias: 1"])
