import io
import random
import warnings
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import gatesim
from gatesim import CircuitError, Note
from gatesim.data.columns import Column
from gatesim.data.dataset import read_dataset
from gatesim.data.labelled_rows import LabelledRows
from gatesim.data.numbers import read_numbers
from gatesim.data.sheets.reading import stream_sheets
from gatesim.data.spec import load_spec
from gatesim.model.numbers import as_float, parse_number

CLEAN = "año,b,kind\n0.5,1200,cat\n-1.25,2,dog\n3,0.125,cat\n"
FEATURES = [[0.5, 1200], [-1.25, 2], [3, 0.125]]


def exact_row(data, row):
    rows = LabelledRows("data", data.inputs, data.features, {}, data)
    return rows.exact_rows()[row].tolist()


def whole(path, **options):
    """The data set, with every cell read."""
    data = read_dataset(path, **options)
    assert len(data.features) == len(next(iter(data.targets.values()))) == len(data.lines)
    return data


def targets(data):
    return {name: column.tolist() for name, column in data.targets.items()}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content, **options):
        (tmp_path / "d.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return whole("d.csv", **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace("0.5", '"0,5"').replace("-1.25", '"-1,25"').replace("0.125", '"0,125"'),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\n\n  \n,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("-", "−").replace("1200", "1.2E+03").replace("0.125", "1/8"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
        "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
        f"Pets, by size\n\n{CLEAN}",
        f"Pets,,\nRows,3,\n,,\n{CLEAN}",
        f"sizes,sizes,what\n{CLEAN}",
        "sep=;\n" + CLEAN.replace(",", ";"),
    ],
)
def test_every_form_reads_as_the_clean_file(read, content):
    data = read(content)
    assert data.inputs == ("año", "b")
    assert data.features.tolist() == FEATURES
    assert targets(data) == {"kind": ["cat", "dog", "cat"]}
    assert exact_row(data, 1) == [Fraction(-5, 4), 2]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("", ("x0", "x1", "y")),
        ("2,2,setosa\n", None),
        ("x,y,t\n", ("x", "y", "t")),
        ("t,f,out\n", ("t", "f", "out")),
        ("0,1,target\n", ("0", "1", "target")),
        ("'=a,θ,y\n", ("=a", "θ", "y")),
    ],
)
def test_headers(read, header, names):
    if names is None:
        with pytest.raises(CircuitError, match="`setosa` is not a number"):
            read(f"{header}1,2,0\n3,4,1\n")
    else:
        data = read(f"{header}1,2,0\n3,4,1\n")
        assert ((*data.inputs, *data.targets), len(data.features)) == (names, 2)


def test_truths_exact_values_and_lines(read):
    data = read("a,b,y\n\nTRUE,0.10000000000000000001,F\nf,1/3,t\n")
    assert exact_row(data, 0) == [1, Fraction(10**19 + 1, 10**20)]
    assert exact_row(data, 1) == [0, Fraction(1, 3)]
    assert (targets(data), list(data.lines)) == ({"y": [0, 1]}, [3, 4])


def test_targets_by_name_or_number(read):
    assert targets(read("p,a,q\n1,2,3\n", targets=["Q", "1"])) == {"q": [3], "p": [1]}
    assert read("1,2,3\n4,5,6\n", targets=["1"]).features.tolist() == [[2, 3], [5, 6]]


def test_a_circuit_chooses_the_columns(read):
    circuit = gatesim.loads("inputs: {a: bipolar, b: real}\nnodes: {y: {weights: {a: 1, b: 1}}}")
    data = read("Y,note,B,A\n1,x,0.5,FALSE\n0,z,2,1\n", circuit=circuit)
    assert (data.features.tolist(), targets(data)) == ([[-1, 0.5], [1, 2]], {"y": [1, 0]})


def test_a_test_file_is_matched_to_the_training_file(read):
    training = read("kind,a,b\ncat,1,2\ndog,3,4\n", targets=["kind"])
    for content in ("B,Kind,A\n6,dog,5\n", "dog,5,6\n"):
        test = read(content, like=training)
        assert (test.features.tolist(), targets(test)) == ([[5, 6]], {"kind": ["dog"]})
    with pytest.raises(CircuitError, match="there is no column `b`"):
        read("a,kind\n1,cat\n", like=training)
    with pytest.raises(CircuitError, match=r"the file has 2 columns, and d\.csv has 3"):
        read("1,2\n", like=training)


def test_labels_that_differ_only_in_case_get_a_note(read):
    with pytest.warns(Note, match="`Cat`, `cat` are separate classes"):
        read("a,y\n1,cat\n2,Cat\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "d.csv has no rows"),
        ("a,b,y\n", "d.csv has a header and no rows"),
        ("a,b,y\n1,,0\n3,4,1\n", "d.csv:2:3: column 2 (`b`): the cell is empty"),
        ("a,b,y\n1,2,0\n3,n/a,1\n", "d.csv:3:3: column 2 (`b`): `n/a` is not a number"),
        ("oops,2,0\n3,4,1\n5,6,1\n", "d.csv:1:1: column 1: `oops` is not a number"),
        ("1,2\n3,4,1\n5,6,1\n", "d.csv:1:3: this row has 2 cells, and the table has 3 columns"),
        ("a,y\n1,0\n2,O\n3,1\n", "d.csv:3:3: column 2 (`y`): `O` is not a number"),
        ("a,y\n1,cat\n2,\n3,dog\n", "d.csv:3:3: column 2 (`y`): the cell is empty"),
        ("a,y\n1,cat\n2,#N/A\n3,dog\n", "`#N/A` is not a class"),
        ("a,y\noops,cat\n2,dog\n3,cat\n", "d.csv:2:1: column 1 (`a`): `oops` is not a number"),
        (",0\n2,1\n3,0\n", "d.csv:1:1: column 1: the cell is empty"),
        ("n/a,cat\n2,dog\n3,cat\n", "d.csv:1:1: column 1: `n/a` is not a number"),
        ("0,1,NA\n1,0,1\n1,1,0\n", "d.csv:1:5: column 3: `NA` is not a number"),
        ("0,1,oops\n0,0,1\n1,1,0\n", "d.csv:1:5: column 3: `oops` is not a number"),
        ("oops,FALSE,TRUE\nTRUE,TRUE,TRUE\nFALSE,TRUE,FALSE\n", "d.csv:1:1: column 1"),
        ("cat,,\ndog,1,2\ncat,3,4\n", "d.csv:1:1: column 1: `cat` is not a number"),
        ("a b y\n1 2 0\n#N/A 3 1\n4 5 1\n", "d.csv:3:1: column 1 (`a`): `#N/A` is not"),
        ("0.9,\n0.1,0\n0.8,1\n", "d.csv:1:5: column 2: the cell is empty"),
        ("7,,,\n1,2,3,0\n4,5,6,1\n", "d.csv:1:3: column 2: the cell is empty"),
        ("0,1,2\n0.5,0.2,0\n0.1,0.9,1\n", "d.csv:1: this line could be a header"),
        ("height,weight,sick\ncm,kg,yesno\n170,60,0\n", "d.csv:2:1: column 1 (`height`)"),
        ('name,p,q\n"Bob,0.1,0.1\nAl,0.9,0.9\n"Cy",0.2,0.2\n', "d.csv:2: a quotation mark"),
        ("a,b,y\n1,2,0\n#N/A,3,1\n4,5,1\n", "d.csv:3:1: column 1 (`a`): `#N/A` is not"),
        ("a,b,y\n1,2,0\n-,-,-\n4,5,1\n", "d.csv:3:1: column 1 (`a`): `-` is not"),
        ("a,b,y\n1,2,0\nThe end\n", "d.csv:3:1: this row has 1 cell"),
        ("a,y\n1,0\nnan,1\n", "`nan` is not a number"),
        ("a,y\n1,0\n1_0,1\n", "`1_0` is not a number"),
        ("a,y\n1,0\n1e999999999,1\n", "exponent must be within"),
        ("a,y\n1,0\n1e400,1\n", "d.csv:3:1: `a` is too large to learn from"),
        ("a,y\n1,0\n2,5,1\n3,1\n", "d.csv:3:5: this row has 3 cells, and the table has 2 columns"),
        ("a,y\n1,5,0\n2,5,1\n", "d.csv:2:5: this row has 3 cells, and the table has 2 columns"),
        ('a,y\n"1,234",0\n2,1\n', "`1,234` could be 1234 or 1 and 234/1000"),
        ("a;y\n1.234;0\n2,5;1\n", "`1.234` could be 1234 or 1 and 234/1000"),
        ("a;y\n1.234,5;0\n2,5;1\n", "without thousands separators"),
        ("a,a,y\n1,2,0\n", "column 1 (`a`) and column 2 (`a`) have the same name"),
        ("y\n1\n0\n", "the file has 1 column, and none is left to be an input"),
        (b"PK\3\4\x14\0\0\0", "d.csv is not a text file"),
    ],
)
def test_errors(read, content, message):
    with pytest.raises(CircuitError) as error:
        read(content)
    assert message in str(error.value)


@given(st.lists(st.text("0123456789..--+e", min_size=1, max_size=17), min_size=1, max_size=3))
@example(["1.2.3", "4"])
@example(["-", "1-2"])
@example(["-.5", "+7.", "0.30000000000001"])
def test_numbers_are_read_as_in_a_circuit_file(cells):
    data = "a,b\n" + "".join(f"{cell},0\n" for cell in cells)
    (sheet,) = stream_sheets(io.BytesIO(data.encode()), "t", ["a", "b"], 1000)
    columns = [Column(sheet, 0, "a")]
    try:
        expected = [as_float(parse_number(cell)) for cell in cells]
    except CircuitError:
        with pytest.raises(CircuitError):
            read_numbers(columns)
    else:
        assert read_numbers(columns)[0].floats.tolist() == expected


def test_blocks_of_any_size_give_the_same_rows():
    rows = [
        f'{i},"two\nlines"\n' if i % 7 == 0 else f"{i},x\n" + "\n" * (i % 5 == 0)
        for i in range(400)
    ]
    data = ("n,word\n" + "".join(rows)).encode()
    lines = data.decode().split("\n")
    for size in (30, 1000):
        blocks = list(stream_sheets(io.BytesIO(data), "t", (), size))
        found = [pair for b in blocks for pair in zip(b.row_lines, b.cells(0), strict=True)]
        assert [int(cell) for _, cell in found] == list(range(400))
        assert all(lines[line - 1].startswith(f"{cell},") for line, cell in found)


def test_a_first_accent_far_into_a_file(read):
    data = read(("a,y\n" + "1,cat\n" * 200_000 + "2,ñu\n").encode("cp1252"))
    assert data.targets["y"][-1] == "ñu"


@pytest.mark.parametrize("padding", ["", "a", "aa"])
def test_a_stream_is_not_judged_by_half_a_character(padding):
    stream = io.BufferedReader(io.BytesIO((f"{padding}a,y\n" + "1,ééé\n" * 140_000).encode()))
    assert {cell for b in stream_sheets(stream, "t", (), 2**18) for cell in b.cells(1)} == {"ééé"}


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_file_gives_a_result_or_a_circuit_error(seed, tmp_path):
    rng, path, xor = random.Random(seed), tmp_path / "d.csv", gatesim.load("xor")
    warnings.simplefilter("ignore", Note)
    outcomes = set()
    for _ in range(150):
        data = bytearray(rng.choice([CLEAN, "x0,x1,y\n0,0,0\n0,1,1\n1,-,1\n"]).encode())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data) + 1)
            new = rng.choices(b'01-,;\t\n\r". xe\0\xff', k=rng.randint(0, 2))
            data[at : at + rng.choice([0, 1, 1, 8])] = new
        path.write_bytes(data)
        for reader in (
            whole,
            load_spec,
            lambda path: whole(path, circuit=xor),
            lambda path: load_spec(path, like=xor),
        ):
            try:
                outcomes.add(bool(reader(path)))
            except CircuitError as error:
                outcomes.add(not str(error))
    assert outcomes == {True, False}


def test_public_data_sets(corpus):
    iris = read_dataset(corpus / "classify/iris.csv")
    assert (iris.features.shape, iris.header.is_named, iris.lines[0]) == ((150, 4), False, 2)
    digits = read_dataset(corpus / "classify/digits.csv")
    assert (digits.features.shape, set(digits.targets["y"])) == ((1797, 64), set(range(10)))


def test_an_open_quote_does_not_swallow_the_rows_after_it(read):
    text = 'x0,x1,y,remark\n0,0,0,ok\n0,1,1,"5 inch\n1,0,1,ok\n1,1,0,ok\n'
    with pytest.raises(CircuitError, match="csv:3: a quotation mark in this row is never closed"):
        read(text, circuit=gatesim.load("xor"))
    with pytest.raises(CircuitError, match="csv:3: a quotation mark"):
        read(text.replace("1,ok", '1,ok"'), circuit=gatesim.load("xor"))
    two_lines = text.replace("inch", 'inch\nlong"')
    assert read(two_lines, circuit=gatesim.load("xor")).lines == [2, 3, 5, 6]


def test_a_raised_digit_is_not_a_digit(read):
    with pytest.raises(CircuitError, match="`10³` is not a number"):
        read("a,y\n1,0\n2,1\n10³,1\n")


@pytest.mark.parametrize("late", ["0.5", "40000", "1e-3", "-70000"])
def test_a_number_that_is_no_small_integer_far_down(read, late):
    assert read("a,y\n" + "1,0\n" * 300 + f"{late},1\n").features[-1, 0] == float(late)


def test_more_words_than_a_small_integer_can_count(read):
    data = read("a,y\n" + "".join(f"1,w{i}\n" for i in range(40_000)))
    assert data.targets["y"][-1] == "w39999"


def test_one_column_with_decimal_commas(command):
    with open("c.yaml", "w") as file:
        file.write("inputs: {x: real}\nnodes: {y: {weights: {x: 1}, threshold: 0.5}}")
    result = command("run", "c.yaml", "--data", "-", input="0,7\n0,2\n1,5\n")
    assert (result.exit_code, "decimal comma" in result.stderr) == (2, True)
    result = command("run", "c.yaml", "--data", "-", input="x\n0,7\n0,2\n1,5\n")
    assert result.stdout == "x,y\n0.7,1\n0.2,0\n1.5,1\n"


@pytest.mark.parametrize("label", ["1", "cat"])
def test_numpy_and_csv_read_the_same(read, label):
    """One fraction is enough to send a file the slow way."""
    rng = random.Random(0)
    rows = [f"{rng.gauss(0, 9)!r},{rng.random():.3e},{label}\n" for _ in range(300)]
    quick = read("".join(["a,b,y\n", *rows]))
    slow = read("".join(["a,b,y\n", *rows, f"1/2,0,{label}\n"]))
    assert [data.header.sheet.numbers(0) is None for data in (quick, slow)] == [False, True]
    assert (quick.features.tolist(), targets(quick)) == (
        slow.features.tolist()[:-1],
        {"y": targets(slow)["y"][:-1]},
    )
    assert (
        exact_row(quick, 299)
        == exact_row(slow, 299)
        == list(map(Fraction, rows[299].split(",")[:2]))
    )


def test_a_column_that_is_left_out_still_shows_the_decimal_mark(read):
    data = read("a\tb\tkind\n3,934\t0,5\tcat\n1,250\t2,25\tdog\n", inputs=["a"])
    assert data.features.tolist() == [[3.934], [1.25]]
