"""A data frame means what its CSV file would."""

import numpy as np
import pandas as pd
import pytest
from random_circuits import plain_bits

import gatesim
from gatesim import CircuitError, Note

PETS = pd.DataFrame(
    {"id": [7, 8, 9, 10], "kg": [4.5, 3.9, 30, 22.5], "cm": [30, 25, 35, 40], "pet": [*"ccdd"]}
)


@pytest.mark.parametrize("options", [{}, {"target": "cm", "inputs": "kg", "epochs": 2}])
def test_training_is_as_from_the_file(tmp_path, options):
    PETS.to_csv(path := tmp_path / "data.csv", index=False)
    from_frame = gatesim.train(PETS, test=PETS[::-1], **options)
    from_file = gatesim.train(path, test=path, **options)
    assert (from_frame.circuit, str(from_frame)) == (from_file.circuit, str(from_file))


def test_a_frame_with_no_names_has_no_header():
    training = gatesim.train(pd.DataFrame([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]]))
    assert (training.circuit.inputs, plain_bits(training.circuit)) == (("x0", "x1"), ["0111"])


@pytest.mark.parametrize("gap", [{"kg": [1, 2, np.nan, 4]}, {"pet": ["c", "c", None, "d"]}])
def test_a_missing_value(gap):
    with pytest.raises(CircuitError, match=r"data:3: column \d .*: the cell is empty"):
        gatesim.train(PETS.assign(**gap))
    with pytest.warns(Note, match="1 of the 4 rows"):
        assert gatesim.train(PETS.assign(**gap), drop_missing=True).score.rows == 3


@pytest.mark.parametrize(("low", "high"), [np.float32([0.1, 0.11]), (2**60, 2**60 + 1)])
def test_no_digit_is_lost(low, high):
    circuit = gatesim.loads(f"inputs: {{x: real}}\nnodes: {{y: x > {low!s}}}")
    frame = pd.DataFrame({"x": np.array([low, high]), "y": [False, True]})
    assert gatesim.train(frame, circuit=circuit, epochs=0).accuracy == 1


def test_every_reader_of_a_truth_table_takes_its_columns():
    frame = pd.DataFrame({"y": [0, 0, 0, 1], "a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "z": 0})
    chosen = {"inputs": "a,b", "target": "y"}
    assert gatesim.truth_table(frame, **chosen).counts() == {"y": 1}
    assert str(gatesim.minimize(frame, **chosen)).strip() == "y = a and b"
    assert str(gatesim.kmap(frame, **chosen)).startswith("y = a and b")


def test_a_truth_table_reads_back_with_its_dont_cares():
    frame = gatesim.truth_table(gatesim.from_formula("F(A,B) = m(1) + d(3)")).to_pandas()
    assert gatesim.check(gatesim.from_formula("F(A,B) = B"), frame).verdict == "equal"
    assert gatesim.check(gatesim.from_formula("F(A,B) = A + B"), frame).verdict == "different"
    assert plain_bits(gatesim.synthesize(frame).circuit)[0] in ("0100", "0101")
    assert str(gatesim.minimize(frame)).strip() == "F = B"


def test_a_class_called_none_is_not_a_missing_value():
    frame = pd.DataFrame({"dose": [1, 2, 8, 9, 5], "pain": ["None", "None", "Mild", "Mild", None]})
    with pytest.warns(Note, match="1 of the 5 rows"):
        circuit = gatesim.train(frame, drop_missing=True).circuit
    assert circuit.classes == {"pain": ("Mild", "None")}
