import random
from itertools import product

import pytest
from random_circuits import plain_bits, plain_rows, random_circuit

import gatesim
from gatesim import CircuitError, Note
from gatesim.data.spec import load_spec

XOR = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
HALF_ADDER = "a,b,carry,sum\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,0\n"


@pytest.fixture
def spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, **options):
        (tmp_path / "t.csv").write_text(text)
        return load_spec("t.csv", **options)

    return load


def marks(circuit):
    """Each output over all rows, with a dash where it is free."""
    found = dict(zip(circuit.outputs, plain_bits(circuit), strict=True))
    if free := circuit.dont_care:
        for name, mask in zip(free.outputs, plain_bits(free), strict=True):
            found[name] = "".join(
                "-" if m == "1" else b for b, m in zip(found[name], mask, strict=True)
            )
    return found


@pytest.mark.parametrize(
    "text",
    [
        XOR,
        XOR.replace("0", "FALSE").replace("1", "True"),
        XOR.replace("0", "F").replace("1", "T"),
        XOR.replace("0", "0.0").replace("1", "1.0"),
        XOR.replace(",", ";"),
        f"Exclusive or\n{XOR}1,1,0\n",
        XOR[6:],
        XOR.replace("a,b,y", "x,t,f"),
        XOR.replace("a,b,y", "1,2,22"),
    ],
)
def test_forms_of_a_full_table(spec, text):
    circuit = spec(text)
    assert (plain_bits(circuit), circuit.dont_care) == (["0110"], None)


def test_dashes_and_missing_rows_are_free(spec):
    assert marks(spec("a,b,y\n1,-,1\n")) == {"y": "--11"}
    assert marks(spec("a,b,y\nX,1,0\n0,0,x\n0,1,-\n")) == {"y": "-0-0"}
    assert marks(spec("x,1,0\n0,0,1\n")) == {"y": "10-0"}


def test_a_column_of_remarks_is_left_out(spec):
    with pytest.warns(Note, match=r"column 3 \(`why`\) has no bits"):
        assert marks(spec("a,y,why\n0,1,\n1,0,it inverts\n")) == {"y": "10"}


def test_bipolar_columns_stay_bipolar(spec):
    rows = [(-1, 0, -1), (-1, 1, 1), (1, 0, 1), (1, 1, -1)]
    assert plain_rows(spec("a,b,y\n" + "".join("{},{},{}\n".format(*r) for r in rows))) == rows


@pytest.mark.parametrize("seed", range(12))
def test_long_tables_with_free_rows(spec, seed):
    rng, wanted = random.Random(seed), {"p": "", "q": ""}
    low, lines = "-1" if seed % 2 else "0", ["a,b,c,d,e,f,g,p,q"]
    for start in product([low, "1"], repeat=6):
        ends = rng.choice([["-"], [low, "1"], [low, "1"], ["1"]]) if seed > 1 else [low, "1"]
        given = {end: rng.choices([low, "1", "-"][: 2 + (seed > 1)], k=2) for end in ends}
        lines += [",".join([*start, end, *values]) for end, values in given.items()]
        for end in (low, "1"):
            for name, value in zip("pq", given.get(end) or given.get("-", "--"), strict=True):
                wanted[name] += "0" if value == low else value
    if seed % 3:
        lines[1:] = rng.sample(lines[1:], len(lines) - 1)
    assert marks(spec("\n".join(lines), targets=["p", "q"])) == wanted


def test_a_long_regular_table_gives_a_small_circuit(spec):
    rows = (",".join(f"{row:012b}{row.bit_count() % 2}") for row in range(2**12))
    assert len(spec("\n".join(rows)).neuron_names) < 50


@pytest.mark.parametrize("seed", range(10))
def test_a_written_table_reads_back(spec, seed, command):
    circuit = random_circuit(random.Random(seed), inputs=3 + seed % 5, neurons=2)
    gatesim.save(circuit, "c.yaml")
    read = spec(command("table", "c.yaml", "--format", "csv").stdout, like=circuit)
    assert (read.inputs, read.outputs) == (circuit.inputs, circuit.outputs)
    assert plain_bits(read) == plain_bits(circuit)


def test_odd_names_read_back(spec, command):
    names = ("=1+1", 'a"b', "a,b", "1", "010", "-x", "A", "a")
    circuit = gatesim.from_formula(" and ".join(f"`{name}`" for name in names))
    gatesim.save(circuit, "c.yaml")
    text = command("table", "c.yaml", "--format", "csv").stdout
    assert spec(text).inputs == spec(text, like=circuit).inputs == names


def test_a_table_of_buses_reads_back(spec, command):
    adder = gatesim.load("adder4")
    text = command("table", "adder4", "--buses", "--format", "csv").stdout
    assert gatesim.check(adder, spec(text, like=adder)).verdict == "equal"


def test_like_tells_inputs_from_outputs(spec):
    circuit = gatesim.loads("inputs: [a, b]\nnodes: {sum: a xor b}")
    assert marks(spec("SUM,B,A\n1,0,1\n", like=circuit)) == {"sum": "-1--"}
    assert marks(spec(HALF_ADDER, like=circuit)) == {"carry": "0001", "sum": "0110"}
    assert spec(XOR[6:], like=circuit).inputs == ("a", "b")
    assert spec("a,b,c,sum\n0,0,0,0\n0,0,1,1\n", like=circuit).inputs == ("a", "b", "c")
    assert spec("p,q,r,s\n0,0,0,0\n", like=circuit).outputs == ("r", "s")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{XOR}0,1,0\n", "t.csv:6:5: this row contradicts line 3: `y` is low here"),
        (f"{XOR}1,-,1\n", "t.csv:6:5: this row contradicts line 5: `y` is high here"),
        ("a,b,y\n", "t.csv has a header and no rows"),
        ("a,b,y\n0,2,1\n", "t.csv:2:3: column 2 (`b`): `2` is not a bit"),
        ("a,b,y\n0,1,\n1,1,0\n", "t.csv:2:5: column 3 (`y`): the cell is empty"),
        ("0,0,?\n0,1,1\n1,1,0\n", "t.csv:1:5: column 3: `?` is not a bit"),
        ("a,y\n0,1\n-1,0\n", "t.csv:3:1: column 1 (`a`) has both 0 and -1"),
        ("a,y,z\n0,0,yes\n1,0,no\n", "column 3 (`z`): `yes` is not a bit"),
        ("a,a\n0,1\n", "have the same name"),
    ],
)
def test_errors(spec, text, message):
    with pytest.raises(CircuitError) as error:
        spec(text)
    assert message in str(error.value)


def test_other_sources_are_circuits():
    assert load_spec("xor") == gatesim.load("xor")
    with pytest.raises(CircuitError, match="choose columns of a table"):
        load_spec("xor", targets=["y"])
