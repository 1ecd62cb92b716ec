import json
from pathlib import Path

import pytest

VOTE = """
inputs: [a, b, c, d, e]
nodes:
  y: {weights: {a: 1, b: 1, c: 1, d: 1, e: 1}, bias: -2.5, classes: [against, for]}
"""
ROWS = "e,d,c,b,a,note\n1,1,1,1,1,all\n0,0,0,0,1,one\n0,0,0,1,1,two\n"


@pytest.fixture
def robust(command):
    Path("vote.yaml").write_text(VOTE)
    Path("rows.csv").write_text(ROWS)
    return lambda *arguments, **options: command("robust", "vote.yaml", *arguments, **options)


def test_one_row(robust):
    row = "a=1", "b=0", "c=0", "d=0", "e=0"
    kept, changed = robust(*row), robust(*row, "--flips", 2)
    assert (kept.exit_code, changed.exit_code) == (0, 1)
    assert kept.stdout == "robust: flipping one input never changes the class from against\n"
    assert changed.stdout == "changes: flipping `d` and `e` changes the class from against to for\n"


def test_a_table_lists_the_rows_that_can_change(robust):
    assert robust("--data", "rows.csv").stdout.splitlines() == [
        "Row 3: flipping `e` changes the class from against to for",
        "3 rows, up to 1 flip: 2 robust, 1 can change",
    ]


def test_csv_has_every_row_and_leaves_the_summary_to_standard_error(robust):
    result = robust("--data", "-", "--flips", 2, "--format", "csv", input=ROWS)
    assert result.stdout.splitlines() == [
        "row,class,verdict,flips",
        "1,for,robust,",
        "2,against,changes,d e",
        "3,against,changes,e",
    ]
    assert result.stderr == "3 rows, up to 2 flips: 1 robust, 2 can change\n"


def test_json(robust):
    robust("--data", "rows.csv", "-o", "found.json")
    last = json.loads(Path("found.json").read_text())[-1]
    assert (last["row"], last["flips"], last["new_class"]) == (3, ["e"], "for")


def test_no_time_is_undecided(robust):
    result = robust("--data", "rows.csv", "--timeout", 1e-9)
    assert result.exit_code == 3 and "3 undecided" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "Give one row"),
        (["a=1", "--data", "rows.csv"], "Give one row"),
        (["a=1"], "no value is given for `b`"),
        (["--data", "rows.csv", "-o", "rows.csv"], "rows.csv"),
    ],
)
def test_bad_input(robust, arguments, said):
    result = robust(*arguments)
    assert result.exit_code == 2 and said in result.stderr
    assert Path("rows.csv").read_text() == ROWS


def test_real_inputs_cannot_be_flipped(command):
    result = command("robust", "-", "x=1", input="inputs: [x: real]\nnodes: {y: x > 0}")
    assert result.exit_code == 2 and "--input-kind" in result.stderr
