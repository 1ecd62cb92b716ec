"""No command loses a file of the user's."""

from pathlib import Path

import pytest

import gatesim

ROWS = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n"
OR = "inputs: [a, b]\nnodes: {y: a or b}\n"
FILES = {
    "own.csv": ROWS,
    "rows": ROWS,
    "mine": OR,
    "or.yaml": OR,
    "top.yaml": "inputs: [p, q]\nnodes: {n: {use: or.yaml, inputs: [p, q]}}\n",
}


@pytest.fixture
def files(command):
    for name, text in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(
    "line",
    [
        "run half_adder --data own.csv -o own.csv",
        "run half_adder --data own.csv -o ./own.csv",
        "train ./rows -o ./rows",
        "train own.csv --steps -o own.csv",
        "train own.csv --format yaml -o own.csv",
        "train or.yaml --test own.csv --steps -o own.csv",
        "synth own.csv --format yaml -o own.csv",
        "check or.yaml --against own.csv --format text -o own.csv",
        "check or.yaml ./mine --against own.csv -o ./mine",
        "table ./mine -o ./mine",
        "table top.yaml --format csv -o or.yaml",
        "info ./mine -o ./mine",
        "draw ./mine -o ./mine",
        "plot or.yaml --data own.csv --format svg -o own.csv",
    ],
)
def test_a_file_that_is_read_is_not_replaced(line, command, files):
    result = command(*line.split())
    assert (result.exit_code, "this command reads it" in result.stderr) == (2, True)
    assert {path.name: path.read_text() for path in Path().iterdir()} == FILES


@pytest.mark.parametrize(
    "line",
    [
        "convert ./mine -o ./mine",
        "synth or.yaml -o or.yaml",
        "train own.csv --circuit or.yaml -o or.yaml",
    ],
)
def test_a_circuit_may_replace_a_circuit(line, command, files):
    assert command(*line.split()).exit_code == 0
    path = Path(line.split()[-1])
    assert path.read_text() != OR
    assert gatesim.check(path, "own.csv")


@pytest.mark.parametrize(
    ("name", "format_"),
    [("draw", f) for f in ("svg", "png", "pdf", "html")]
    + [("plot", f) for f in ("svg", "png", "pdf")],
)
def test_a_default_name_replaces_only_our_own_picture(name, format_, command):
    path = Path(f"paper{'-plot' * (name == 'plot')}.{format_}")
    Path("paper.yaml").write_text(OR)
    assert command(name, "xor", "-o", path).exit_code == 0
    ours = path.read_bytes()
    for theirs in (b"my thesis", b"", b"pasted: " + ours, ours + b"edited"):
        path.write_bytes(theirs)
        result = command(name, "paper.yaml", "--format", format_)
        assert (result.exit_code, "-o" in result.stderr, path.read_bytes()) == (2, True, theirs)
    path.write_bytes(ours)
    assert command(name, "paper.yaml", "--format", format_).stdout == f"Wrote {path}\n"
    assert path.read_bytes() != ours
