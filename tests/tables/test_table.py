import csv
import io
import json
import random
from fractions import Fraction

import numpy as np
import pytest
from random_circuits import plain_rows, random_circuit

import gatesim
from gatesim.engine.runners import exhaustive, planning
from gatesim.tables import table as table_module
from gatesim.tables.writers import TEXT_FORMATS, format_rows


def pack(rows, first):
    highs = np.array([row[first:] for row in rows]).T > 0
    return np.packbits(highs, axis=1, bitorder="little")


@pytest.mark.parametrize("seed", range(40))
def test_every_view_equals_the_plain_evaluator(seed, monkeypatch):
    monkeypatch.setattr(exhaustive, "_BUFFER_BYTES", 1)
    monkeypatch.setattr(table_module, "_HELD_BYTES", seed)
    rng = random.Random(seed)
    inputs = rng.choice([1, 2, 3, 6, 10])
    circuit = random_circuit(rng, inputs, neurons=4)
    start, stop = sorted(rng.sample(range(2**inputs + 1), 2)) if seed % 2 else (None, None)
    expected = plain_rows(circuit)[start:stop]
    table = gatesim.truth_table(circuit, rows=slice(start, stop))
    assert list(table) == expected
    assert len(table) == len(expected)
    assert table.to_numpy().tolist() == [list(row) for row in expected]
    assert json.loads(table.text("json"))["rows"] == [list(row) for row in expected]
    assert np.array_equal(table.packed(), pack(expected, inputs))
    file = io.BytesIO()
    table.write(file, "bits")
    assert file.getvalue() == b"".join(table.stream("bits")) == pack(expected, inputs).tobytes()
    highs = [sum(row[inputs + k] > 0 for row in expected) for k in range(3)]
    assert list(table.counts().values()) == highs


@pytest.mark.parametrize("format", TEXT_FORMATS)
def test_the_bit_writer_and_the_cell_writer_agree(format):
    circuit = random_circuit(random.Random(3), inputs=5, outputs=1)
    table = gatesim.truth_table(circuit)
    rows = plain_rows(circuit)
    assert table.text(format).encode() == b"".join(
        format_rows(format, table.inputs, table.outputs, rows)
    )


def test_a_long_table_is_right_on_every_row():
    table = gatesim.truth_table(gatesim.load("adder8"))
    rows = np.loadtxt(io.StringIO(table.text("csv")), int, delimiter=",", skiprows=1)
    a, b, s = (
        part @ 2 ** np.arange(part.shape[1])[::-1] for part in np.split(rows, [8, 16], axis=1)
    )
    assert np.array_equal(256 * a + b, np.arange(2**16))
    assert np.array_equal(s, a + b)


def test_buses_are_numbers():
    table = gatesim.truth_table(gatesim.load("adder4"), {"a": 9}, buses=True)
    assert table.columns == ("a", "b", "s")
    assert list(table) == [(9, b, 9 + b) for b in range(16)]


def test_the_last_rows_of_a_64_input_table():
    table = gatesim.truth_table(gatesim.load("adder32"), buses=True, rows=slice(-2, None))
    most = 2**32 - 1
    assert list(table) == [(most, most - 1, 2 * most - 1), (most, most, 2 * most)]


def test_a_bus_wider_than_a_machine_word():
    circuit = gatesim.loads("inputs: [x69..x0]\nbuses: {x: [x69..x0]}\nnodes:\n  y: and(x)")
    table = gatesim.truth_table(circuit, buses=True, rows=slice(-1, None))
    assert table.text("csv") == f"x,y\n{2**70 - 1},1\n"


def test_relu_values_are_exact():
    circuit = gatesim.loads("""
inputs: [a, b]
nodes:
  h: {weights: {a: 1/3, b: 0.1}, bias: -0.1, activation: relu}
  y: {weights: {h: 3}, threshold: 1, fire_on_tie: true}
""")
    table = gatesim.truth_table(circuit, hidden=True)
    assert [row[2:] for row in table] == [(0, 0), (0, 0), (Fraction(7, 30), 0), (Fraction(1, 3), 1)]
    assert json.loads(table.text("json"))["rows"][3] == [1, 1, "1/3", 1]
    assert gatesim.truth_table(circuit).packed().tolist() == [[0b1000]]
    with pytest.raises(gatesim.CircuitError, match="one bit cannot hold `h`"):
        table.packed()


def test_sigmoid_values_and_counts():
    table = gatesim.truth_table(gatesim.load("sigmoid_xnor"))
    assert table.to_numpy()[:, 2] == pytest.approx([0.99995, 0.00005, 0.00005, 0.99995], abs=1e-5)
    assert list(table.counts().values()) == [2]


def test_softmax_adds_a_class_column():
    circuit = gatesim.loads("""
inputs: [a]
nodes:
  p: {units: 2, inputs: [a], weights: [[-2], [2]], bias: [1, -1],
      activation: softmax, classes: [cat, =dog]}
""")
    rows = list(csv.reader(io.StringIO(gatesim.truth_table(circuit).text("csv"))))
    assert [row[-1] for row in rows] == ["class", "cat", "'=dog"]
    assert float(rows[1][1]) == pytest.approx(1 / (1 + np.exp(-2)))


def test_counts_skip_inputs_that_nothing_reads():
    circuit = gatesim.loads("inputs: [x0..x39]\nnodes:\n  y: x3 or x30")
    assert gatesim.truth_table(circuit).counts() == {"y": 3 * 2**38}


def test_a_circuit_with_no_inputs_has_one_row():
    table = gatesim.truth_table(gatesim.from_formula("1"))
    assert (list(table), table.text("csv"), table.packed().tolist()) == ([(1,)], "y\n1\n", [[1]])


def test_a_notebook_gets_the_first_rows_as_inert_html():
    html = gatesim.truth_table(gatesim.from_formula("`</script>` or and(x0..x49)"))._repr_html_()
    assert "&lt;/script&gt;" in html
    assert html.count("<tr>") == 65
    assert html.endswith("2^51 rows in all")


@pytest.mark.parametrize(
    ("format", "name", "shown"),
    [
        ("csv", "=1+1", "'=1+1,y"),
        ("csv", 'a"b', '"a""b",y'),
        ("tsv", "a,b", '"a,b"\ty'),
        ("json", "\\", r'["\\"]'),
        ("markdown", "a|b", r"| a\|b |"),
        ("markdown", "<x>", "&lt;x&gt;"),
        ("latex", "a_1", r"a\_1 &"),
        ("latex", "\\", r"\textbackslash{} &"),
        ("latex", "θ", r"$\theta$ &"),
        ("text", "入力", "入力 | y\n-----+--\n   0 | 0"),
    ],
)
def test_names_stay_text(format, name, shown):
    assert shown in gatesim.truth_table(gatesim.from_formula(f"`{name}`")).text(format)


def test_wide_layers_on_few_rows_give_the_same_table(monkeypatch):
    circuit = random_circuit(random.Random(5), inputs=6, neurons=40, outputs=30, fan_in=40)
    expected = plain_rows(circuit)
    for seconds_an_adder in (0, 100):
        monkeypatch.setattr(planning, "_LOWER_ADDER", seconds_an_adder)
        assert planning.repays_lowering(circuit, circuit.outputs, 64) == (seconds_an_adder == 0)
        table = gatesim.truth_table(circuit)
        assert json.loads(table.text("json"))["rows"] == [list(row) for row in expected]
        assert np.array_equal(table.packed(), pack(expected, 6))


def test_a_formula_heads_its_inner_columns():
    circuit = gatesim.from_formula("(p -> q) and not p or not p")
    table = gatesim.truth_table(circuit, hidden=True)
    assert table.outputs == ("p -> q", "not p", "(p -> q) and not p", "y")
    assert list(table)[3] == (1, 1, 1, 0, 0, 0)
    assert table.text().startswith("p   q | p -> q   not p   (p -> q) and not p   y\n")


def test_a_data_frame_keeps_names_and_types():
    frame = gatesim.truth_table("adder4", {"a": 9}, buses=True).to_pandas()
    assert list(frame.columns) == ["a", "b", "s"]
    assert (frame.s == frame.b + 9).all()
    assert len(frame) == 16
    frame = gatesim.truth_table("sigmoid_xnor").to_pandas()
    assert [dtype.kind for dtype in frame.dtypes] == ["i", "i", "f"]
    assert list(gatesim.truth_table("xor", where="0").to_pandas().columns) == ["x0", "x1", "y"]


def test_a_dont_care_is_missing_from_a_data_frame():
    table = gatesim.truth_table(gatesim.from_formula("F(A,B) = m(1) + d(3)"))
    assert table.to_pandas().F.fillna(9).tolist() == [0, 1, 0, 9]
    assert """<td>1</td><td style="border-left: 1px solid">-</td>""" in table._repr_html_()
