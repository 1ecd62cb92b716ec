"""What all public functions have in common."""

from pathlib import Path

import pytest

import gatesim
from gatesim import CircuitError

ROW = {"x0": 1, "x1": 0}
CALLS = {
    "evaluate": (lambda c: gatesim.evaluate(c, ROW), {"y": 1}),
    "explain": (lambda c: gatesim.explain(c, ROW).outputs, {"y": 1}),
    "predict": (lambda c: gatesim.predict(c, [[1, 0], [1, 1]]).tolist(), [[1], [0]]),
    "truth_table": (lambda c: gatesim.truth_table(c).counts(), {"y": 2}),
    "draw": (lambda c: "NAND" in gatesim.draw(c).source, True),
    "check": (lambda c: gatesim.check(c).verdict, "equal"),
    "analyze": (lambda c: gatesim.analyze(c).depth, 2),
    "plot": (lambda c: len(gatesim.plot(c).figure.axes), 1),
    "train": (lambda c: gatesim.train(c).accuracy, 0.75),
    "synthesize": (lambda c: gatesim.synthesize(c).neurons, 2),
    "dumps": (lambda c: gatesim.loads(gatesim.dumps(c)).outputs, ("y",)),
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", CALLS)
def test_a_circuit_may_be_a_name_or_a_path(name):
    call, expected = CALLS[name]
    gatesim.save("xor", "mine.yaml")
    for source in (gatesim.load("xor"), "xor", "mine.yaml", Path("mine.yaml")):
        assert call(source) == expected


def test_a_result_in_place_of_its_circuit():
    with pytest.raises(TypeError, match=r"not Training\s+Pass its `\.circuit`"):
        gatesim.save(gatesim.train("and"), "and.yaml")


def test_a_row_may_be_in_input_order():
    circuit = gatesim.from_formula("b and not a")
    assert gatesim.evaluate(circuit, [1, 0]) == {"y": 1}
    assert gatesim.explain(circuit, (0, 1)).outputs == {"y": 0}
    with pytest.raises(CircuitError, match="takes 2 values, not 1"):
        gatesim.evaluate(circuit, [1])


def test_a_table_saves_by_extension():
    gatesim.truth_table("not").save("t.csv")
    gatesim.truth_table("xor").save("t.bin")
    assert Path("t.csv").read_text().splitlines()[1:] == ["0,1", "1,0"]
    assert Path("t.bin").read_bytes() == bytes([0b0110])


def test_a_check_shows_its_verdict():
    assert repr(gatesim.check("xor")) == "CheckResult(verdict='equal', inputs=2, proved=('y',))"


@pytest.mark.parametrize(
    ("source", "fix"),
    [
        ("xor.yaml", "For the bundled circuit, write `xor` with no extension."),
        ("mine", "For the file, write `mine.yaml`."),
        ("bare", "For the file, write `./bare`."),
        ("class", "for `check` all of them: class/*.yaml"),
        ("a xor b", "For a formula, use -e"),
        ("inputs: [a]\noutputs: [a]", "For YAML text, use `gatesim.loads`."),
    ],
)
def test_a_source_that_was_meant_another_way(source, fix):
    Path("mine.yaml").touch()
    Path("bare").touch()
    Path("class").mkdir()
    with pytest.raises(CircuitError) as caught:
        gatesim.load(source)
    assert fix in str(caught.value)


def test_target_is_one_keyword():
    Path("t.csv").write_text("both,a,b\n0,0,0\n0,0,1\n0,1,0\n1,1,1\n")
    for make in (gatesim.train, gatesim.synthesize):
        assert make("t.csv", target="both").circuit.outputs == ("both",)
