import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from random_circuits import plain_bits

import gatesim

PETS = "kilos;class;tail\n4,5;cat;30\n3,9;cat;25\n30;dog;35\n22,5;dog;40\n"
MORE_PETS = "0,1;mouse;8\n0,2;mouse;9\n"


def test_without_a_file_the_circuit_can_be_piped(command):
    result = command("train", "nand")
    assert plain_bits(gatesim.loads(result.stdout)) == ["1110"]
    assert "Accuracy: 100% on the training data (4 of 4 rows)" in result.stderr


def test_with_a_file_the_report_is_the_output(command):
    result = command("train", "-e", "a or not b", "-o", "out.yaml")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith("Circuit:  2 inputs, 1 step neuron\nEpochs:   ")
    assert plain_bits(gatesim.load("out.yaml")) == ["1011"]


def test_steps_are_a_table_in_any_format(command):
    options = ["--start", "zeros", "--rate", "1/2", "--epochs", 1, "--steps", "--format"]
    assert command("train", "or", *options, "csv").stdout == (
        "epoch,row,x0,x1,target,sum,output,error,w(x0),w(x1),bias\n"
        "1,1,0,0,0,0,0,0,0,0,0\n"
        "1,2,0,1,1,0,0,1,0,0.5,0.5\n"
        "1,3,1,0,1,0.5,1,0,0,0.5,0.5\n"
        "1,4,1,1,1,1,1,0,0,0.5,0.5\n"
    )
    assert len(json.loads(command("train", "or", *options, "json").stdout)["rows"]) == 4
    assert "\\begin{tabular}" in command("train", "or", *options, "latex").stdout


@pytest.mark.parametrize("text", [PETS, PETS + MORE_PETS])
@pytest.mark.parametrize("options", [[], ["--hidden", 3]])
def test_class_names_survive_into_run(command, text, options):
    Path("pets.csv").write_text(text)
    command("train", "pets.csv", "--target", "class", "-o", "pets.yaml", *options)
    rows = csv.DictReader(io.StringIO(command("run", "pets.yaml", "--data", "pets.csv").stdout))
    assert [row["class"] for row in rows] == [line.split(";")[1] for line in text.split()[1:]]


def test_a_test_file_is_matched_by_name_and_scored(command):
    Path("pets.csv").write_text(PETS + MORE_PETS)
    Path("test.csv").write_text("class,tail,kilos\ncat,28,4\nmouse,38,28\ndog,38,28\n")
    result = command("train", "pets.csv", "--target", 2, "--test", "test.csv", "-o", "pets.yaml")
    assert result.stdout.endswith(
        "Accuracy: 66.6% on the test data (2 of 3 rows)\n\n"
        "Confusion matrix of `y` on the test data:\n"
        "true \\ given | cat dog mouse\n"
        "-------------+--------------\n"
        "         cat |   1   0     0\n"
        "         dog |   0   1     0\n"
        "       mouse |   0   1     0\n"
    )


def test_conflicting_rows_are_named_by_line(command):
    Path("xor.csv").write_text("a,b,y\n0,0,0\n\n0,1,1\n1,0,1\n1,1,0\n")
    result = command("train", "xor.csv", "-o", "out.yaml")
    assert result.exit_code == 0
    assert "  high a=0 b=1  (line 4)\n" in result.stdout


def test_fractions_in_a_file_are_exact(command):
    Path("thirds.csv").write_text("a,y\n1/3,1\n-2/3,0\n")
    result = command("train", "thirds.csv", "--start", "zeros", "--rate", 1, "--steps")
    assert "7/9" in result.stdout


def test_the_iris_file(command, corpus):
    result = command("train", corpus / "classify/iris.csv", "-o", "iris.yaml")
    assert "4 inputs, 3 softmax neurons" in result.stdout
    assert int(result.stdout.split("data (")[-1].split(" of 150")[0]) >= 145


def test_a_gif_shows_the_line_moving(command):
    command("train", "or", "--start", "zeros", "--plot", "or.gif")
    with Image.open("or.gif") as film:
        first = film.convert("RGB")
        film.seek(film.n_frames - 1)
        left = (0, 0, film.width // 2, film.height)
        assert film.n_frames > 4
        assert first.crop(left).tobytes() != film.convert("RGB").crop(left).tobytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give the data"),
        (["missing.csv"], "cannot read missing.csv"),
        (["nandd"], "Did you mean `nand`?"),
        (["and", "-o", "and.csv"], "cannot tell a format from the name and.csv"),
        (["and", "-o", "and.yaml", "--plot", "and.jpg"], "The formats are svg, png, pdf, gif"),
        (["and", "--format", "csv"], "--format csv is for the table of --steps"),
        (["majority", "--plot", "m.gif"], "A gif is for training on two inputs"),
    ],
)
def test_mistakes_write_nothing(command, arguments, message):
    result = command("train", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not list(Path().iterdir())


def test_a_small_job_loads_nothing_heavy():
    script = "import gatesim, sys; print(gatesim.train('nand'), *sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert {b"numba", b"highspy", b"matplotlib"}.isdisjoint(words.split())
