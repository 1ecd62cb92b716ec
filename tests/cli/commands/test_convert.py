from pathlib import Path

import pytest
from random_circuits import plain_bits

from gatesim import load

LATCH = "INPUT(a)\nOUTPUT(q)\nq = DFF(d)\nd = XOR(a, q)\n"


@pytest.mark.parametrize("name", ["x.yaml", "x.yml", "x.blif", "x.aig", "x.aag", "x.th", "X.BLIF"])
def test_the_extension_picks_the_format(name, command):
    result = command("convert", "xor", "-o", name)
    assert (result.exit_code, result.output) == (0, "")
    assert plain_bits(load(name)) == ["0110"]


def test_standard_output_gets_yaml_unless_told_otherwise(command):
    Path("x.yaml").write_text(command("convert", "-e", "a and not b").stdout)
    assert plain_bits(load("x.yaml")) == ["0010"]
    binary = command("convert", "-e", "a and not b", "--format", "aig").stdout_bytes
    assert binary == b"aig 3 2 0 1 1\n6\n\x01\x03i0 a\ni1 b\no0 y\n"


def test_latches_need_the_option(command):
    Path("t.bench").write_text(LATCH)
    refused = command("convert", "t.bench", "-o", "t.yaml")
    assert refused.exit_code == 2 and "--cut-latches" in refused.stderr
    assert command("convert", "t.bench", "--cut-latches", "-o", "t.yaml").exit_code == 0
    assert plain_bits(load("t.yaml")) == ["0101", "0110"]


@pytest.mark.parametrize("suffix", ["yaml", "blif", "aig", "th", "v"])
def test_dropped_dont_cares_get_one_note(suffix, command):
    Path("t.pla").write_text(".i 1\n.o 1\n0 1\n1 -\n")
    assert command("convert", "t.pla", "-o", f"t.{suffix}").stderr == (
        "note: the don't-cares of t are dropped: each row keeps its present value\n"
    )


def test_a_refusal_leaves_the_old_file(command):
    Path("t.th").write_text("old")
    text = "inputs: [a, b]\nnodes:\n  y: {weights: {a: 1e30, b: 1}, threshold: 1e30}\n"
    result = command("convert", "-", "-o", "t.th", input=text)
    assert result.exit_code == 2 and "whose tools add in 32 bits" in result.stderr
    assert Path("t.th").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["xor", "-o", "x.pla"], "cannot tell a format from the name x.pla"),
        (["t.csv"], "cannot read t.csv: it is a table, not a circuit\n  A CSV file goes to `synth"),
        (["t.edif"], "cannot read t.edif: `.edif` is not a circuit format"),
    ],
)
def test_formats_that_it_does_not_take(arguments, message, command):
    result = command("convert", *arguments)
    assert result.exit_code == 2 and result.stderr.startswith(message)
