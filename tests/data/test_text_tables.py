"""Tables as logic tools, course pages and gatesim itself write them."""

import json
import random
import re
from pathlib import Path

import pandas as pd
import pytest
from random_circuits import plain_bits, random_circuit

import gatesim
from gatesim import CircuitError
from gatesim.data.spec import load_spec

SUFFIXES = {"text": "txt", "csv": "csv", "tsv": "tsv", "markdown": "md", "json": "json"}


@pytest.fixture
def table(command):
    def write(text, name="t.txt"):
        Path(name).write_text(text.replace(" / ", "\n") + "\n", "utf-8")
        return name

    return write


@pytest.mark.parametrize(
    "text",
    [
        "# note / A[1..0] | Y / ~~~~~~ / 00 | 0 / 01 | 1 / 1- | 1",
        "A1 A0 | Y / False False | False / False True | True / True x | True",
        "A[2] Y / 00 0 / 01 1 / 10 1 / 11 1",
        "A[1:0],Y / 0,0 / 1,1 / 0x2,1 / 0b11,1",
        "A Y / 00 0 / 01 1 / 1x 1",
        "A1   A0    Y / ============ / 0    0     0 / 0    1     1  # why / 1    -     1",
        "A1\t\tA0\tY / 0\t0\t\t\t0 / 0\t1\t1 / 1\t-\t1",
        "A1 A0\t| Y / 0 0\t| 0 / 0 1\t| 1 / 1 -\t| 1",
        "A1 A0|Y / 0 0|0 / # A comment, with a comma / 0 1|1 /  / 1 -|1",
        "|A1|A0||Y| / |-|-|-|-| / |F|F||F| / |F|T||T| / |T|-||T|",
        "+----+----+---+ / | A1 | A0 | Y | / +====+====+===+ / |0|0|0| / +--+ / |-|1|1| / |1|-|1|",
        "#  A1 A0 Y / 1  0  0  0 / 2  0  1  1 / 3  1  -  1",
        "The or gate /  / A1 A0 Y / 0 0 0 / - 1 1 / 1 - 1",
        "The or gate / A1 A0 Y / - - - / 0 0 0 / - 1 1 / 1 - 1",
        "╒══╤══╤═╕ / │A1│A0│Y│ / ╞══╪══╪═╡ / │ 0│ 0│0│ / ├──┼──┼─┤ / │ -│ 1│1│ / │ 1│ -│1│ / ╘═╛",
        "A1 A0 │ Y / ──────┼── / 0 0 │ 0 / 0 1 │ 1 / 1 d │ 1",
        "shape: (3, 3) / ┌─┬─┬─┐ / │ A1 ┆ A0 ┆ Y │ / │ --- ┆ --- ┆ --- │ / │ str ┆ str ┆ i64 │ / "
        "╞═╪═╪═╡ / │ 0 ┆ 0 ┆ 0 │ / │ 0 ┆ 1 ┆ 1 │ / │ 1 ┆ x ┆ 1 │ / └─┴─┴─┘",
        "| **A1** | `A0` | $Y$ | / |-|-|-| / | 0 | 0 | **0** | / | 0 | 1 | 1 | / | 1 | - | 1 |",
        "   A1  A0  Y / 0   0   0  0 / 1   0   1  1 / 2   1   -  1",
        'A1,A0,Y / 0,0,0 / # "so far, so good / 0,1,1 / #next / 1,-,1',
    ],
)
def test_ways_to_write_an_or_gate(table, text):
    spec = load_spec(table(text))
    assert (spec.inputs, spec.outputs, plain_bits(spec)) == (("A1", "A0"), ("Y",), ["0111"])


def test_runs_of_bits_with_no_header(table, command):
    table("000 0 / 001 0 / 010 0 / 011 1 / 100 0 / 101 1 / 110 1 / 111 1")
    assert gatesim.check("majority", "t.txt").verdict == "equal"
    assert plain_bits(gatesim.train("t.txt").circuit) == ["00010111"]
    assert command("run", "majority", "--data", "t.txt").stdout.endswith("1,1,0,1\n1,1,1,1\n")


def test_test_vectors(table):
    text = "# vectors / a[4] b[4] s[5] / 0010 0011 00101 / 0xf 0x1 10000"
    assert gatesim.check("adder4", table(text)).verdict == "equal"
    assert gatesim.check("adder4", table(text.replace("0xf", "0xe"))).verdict == "different"
    with pytest.raises(CircuitError, match=r"t.txt:4:1: .*`0x1f` is not a whole number from 0"):
        gatesim.check("adder4", table(text.replace("0xf", "0x1f")))


def test_ten_is_ten(table):
    assert gatesim.check("adder4", table("a b s / 10 10 20 / 11 10 21")).verdict == "equal"


def test_one_bit_of_a_vector_is_not_a_bus(table):
    assert load_spec(table("a[4],a[3],y / 0,1,1 / 1,1,0 / 0,0,0")).inputs == ("a[4]", "a[3]")


@pytest.mark.parametrize("format", SUFFIXES)
@pytest.mark.parametrize("options", [[], ["--buses"], ["--rows", "0:20"], ["--rows", "77:99"]])
def test_a_part_of_a_table_is_equal_to_its_source(command, format, options):
    name = f"t.{SUFFIXES[format]}"
    command("table", "adder4", *options, "-o", name)
    assert gatesim.check("adder4", name).verdict == "equal"


@pytest.mark.parametrize("format", SUFFIXES)
def test_odd_names_read_back(command, format):
    names = ["a_1", "x[0]", "<&>", "#a", "=1", "t", "θ", "2", "p q"] + ["a|b"] * (format != "text")
    circuit = gatesim.from_formula(" and ".join(f"`{name}`" for name in names))
    Path(path := f"t.{SUFFIXES[format]}").write_text(gatesim.truth_table(circuit).text(format))
    assert list(load_spec(path).inputs) == names


def shuffled(circuit, format, rng, spoil):
    """The circuit's table with its rows in another order, and perhaps one output changed."""
    text = gatesim.truth_table(circuit).text(format)
    low_plus_high = sum(circuit.levels(circuit.outputs[-1]))
    if format == "json":
        document = json.loads(text)
        rng.shuffle(rows := document["rows"])
        if spoil:
            rows[0][-1] = low_plus_high - rows[0][-1]
        return json.dumps(document, indent=rng.choice([None, 2]))
    lines = text.splitlines()
    head = len(lines) - 2 ** len(circuit.inputs)
    rows = rng.sample(lines[head:], len(lines) - head)
    if spoil:
        rows[0] = re.sub(r"-?\d(?=\D*$)", lambda cell: str(low_plus_high - int(cell[0])), rows[0])
    return "\n".join(lines[:head] + rows)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.filterwarnings("ignore::gatesim.Note")
def test_random_tables_read_back(command, seed):
    rng = random.Random(seed)
    circuit = random_circuit(rng, inputs=1 + seed % 6, neurons=2 + seed % 4)
    graph = circuit.graph.copy()
    dropped = rng.choice([name for name in circuit.outputs if name not in circuit.inputs])
    graph.graph["outputs"] = {n: s for n, s in circuit.output_signals.items() if n != dropped}
    lacking = gatesim.from_networkx(graph)
    for format, suffix in SUFFIXES.items():
        path = Path(f"t.{suffix}")
        path.write_text(shuffled(circuit, format, rng, spoil=False))
        assert gatesim.check(circuit, path).verdict == "equal"
        assert gatesim.check(lacking, path).missing == (dropped,)
        path.write_text(shuffled(circuit, format, rng, spoil=True))
        assert gatesim.check(circuit, path).verdict == "different"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"rows": [[0, 1]]}', "t.json is not a JSON table"),
        ('{"inputs": ["a"], "outputs": ["y"], "rows": [[0, 1], null]}', "is not a JSON table"),
        ('{"inputs": ["a"], "outputs": ["y"], "rows": [[0, 1]', "t.json:2:1: this is not JSON"),
        ('{"inputs": ["a"], "outputs": ["y"], "rows": [[0, null]]}', "the cell is empty"),
    ],
)
def test_bad_json(table, text, message):
    with pytest.raises(CircuitError, match=message):
        load_spec(table(text, "t.json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0" * 200_000 + " 1", "a cell has more than 131,072 characters"),
        ("a[9999..0] y" + " / 5 1" * 30_000, "the table would be too large"),
    ],
    ids=["cell", "bus"],
)
def test_limits(table, text, message):
    with pytest.raises(CircuitError, match=message):
        load_spec(table(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0;0;0 / 0,1,1 / 1,0,1 / 1,1,1", "t.txt:1:1: this row has 1 cell"),
        ("Half adder table / a b y / 0 0 0 / 0 1 1", "If line 1 is a title, put `#` before it"),
        ("m,a,b,y / 0,0,0,0 / 1,0,1,1 / 2,1,0,1 / 3,1,1,1", "choose the others with --inputs"),
    ],
)
def test_a_table_that_is_refused_with_the_cause(table, text, message):
    with pytest.raises(CircuitError, match=message):
        load_spec(table(text))


@pytest.mark.parametrize("row", ["5%,6%,0", "$5,$6,1", "5 cm,6 cm,1"])
def test_a_first_row_with_units_is_no_header(table, row):
    with pytest.raises(CircuitError, match=r"t.txt:1:1: .* is not a number"):
        gatesim.train(table(f"{row} / .1,.2,0 / .9,.8,1 / .7,.8,1"))


def test_under_a_header_counting_numbers_are_a_row(table):
    training = gatesim.train(table("u,v,y / 0,1,2 / 1,3,4 / 5,5,4"), epochs=1)
    assert training.circuit.inputs == ("u", "v")
    assert gatesim.check("adder4", table("A[4],B[4],S[5] / 0,1,2 / 1,3,4")).verdict == "different"


def test_a_printed_data_frame(table):
    frame = pd.DataFrame({"Hours of work": [1.5, 9], "Sleep": [8, 7], "Passed?": ["no", "yes"]})
    circuit = gatesim.train(table(str(frame))).circuit
    assert (circuit.inputs, circuit.outputs) == (("Hours of work", "Sleep"), ("Passed?",))


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        ("2019,2020,label / 1,2,a / 3,4,b", ("2019", "2020")),
        ("2019,2020,label / 1,2,0 / 3,4,1", ("2019", "2020")),
        ("1950,2020,c / 1901,1988,a / 1920,1999,b", ("x0", "x1")),
        ("1,2,a / 3,4,b / 5,6,b", ("x0", "x1")),
        ("u,v,w,y / 4,5,6,c / 3,4,1,b / 5,6,1,b", ("u", "v", "w")),
    ],
)
def test_years_may_be_names(table, text, inputs):
    assert gatesim.train(table(text), epochs=1).circuit.inputs == inputs


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", "400,410,420,kind / 1,2,1,a / 3,4,1,b / 5,5,5,a", "could be a header"),
        ("t.txt", "a b y / 1 2 0 / 3 4 1 / … … … / 5 6 1 / 7 8 1", "shortened when it was printed"),
        ("t.md", "|a|b|y| / |1|2|0| / |3|4|1| / |5|5|1| / Good luck", "a remark, put `#` before"),
        ("t.xlsx", "PK", "Save the sheet as CSV"),
    ],
)
def test_data_that_are_refused_with_the_cause(table, name, text, message):
    with pytest.raises(CircuitError, match=message):
        gatesim.train(table(text, name))


def test_a_long_table_that_contradicts_itself(table):
    rows = [f"{row:07b} 0" for row in range(128)]
    with pytest.raises(CircuitError, match=r"t.txt:130:9: this row contradicts line 4"):
        load_spec(table(" / ".join(["a[7] y", *rows, "0000010 1"])), inputs="a")


def test_a_markdown_rule_of_single_dashes(table):
    rows = "| 0 | 0 | 0 | 0 | / | 0 | 1 | 1 | 0 | / | 1 | 0 | 1 | 0 | / | 1 | 1 | 0 | 1 |"
    spec = load_spec(table(f"| a | b | s | c | / | - | - | - | - | / {rows}"))
    assert (spec.outputs, plain_bits(spec)) == (("s", "c"), ["0110", "0001"])


def test_a_heading_may_name_each_bit(table):
    assert load_spec(table("A B | Y / 00 | 0 / 01 | 1 / 1- | 1")).inputs == ("A", "B")
    table("BA Y / 00 0 / 01 1 / 1- 0")
    assert gatesim.check(gatesim.from_formula("Y = AB'"), "t.txt").verdict == "equal"


@pytest.mark.parametrize(
    ("text", "message"),
    [("0,7 / # a note / 0,2 /  1,5 ", "a decimal comma"), ("x / 0.7 / - / 0.2", "t.txt:3:1:")],
)
def test_one_real_column_loses_nothing(table, command, text, message):
    Path("c.yaml").write_text("inputs: {x: real}\nnodes: {y: x > 0.5}")
    result = command("run", "c.yaml", "--data", table(text))
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_space_in_a_time_does_not_part_cells_between_tabs(table):
    rows = "2024-05-01 09:30\t0\t1 / 2024-05-01 09:45\t1\t0"
    spec = load_spec(table(f"time\ta\ty / {rows}"), inputs="a", targets="y")
    assert plain_bits(spec) == ["10"]
