from dataclasses import replace
from pathlib import Path

import pytest
from random_circuits import plain_bits

import gatesim
from gatesim.synthesis import synthesize

PROOF = """\
no single neuron computes `y`:

        a  b  c  d
  high  0  0  1  1
  high  1  1  0  0
  sum   1  1  1  1

  low   0  1  0  1
  low   1  0  1  0
  sum   1  1  1  1

There are as many high rows as low rows, and their inputs have the same sum. So whatever the
weights, both groups reach the same total; yet a neuron needs the high rows' to be greater.
"""


def test_the_circuit_goes_to_standard_output_and_the_verdict_beside_it(command):
    result = command("synth", "-", input="inputs: [b, a]\nnodes: {y: a xor b}")
    circuit = gatesim.loads(result.stdout)
    assert (circuit.inputs, plain_bits(circuit)) == (("b", "a"), ["0110"])
    assert result.stderr == (
        "note: 2 neurons, depth 2, the proved minimum; proved equal to the specification\n"
    )


def test_a_refusal_comes_with_its_proof_and_writes_nothing(command):
    result = command("synth", "-e", "(a and b) or (c and d)", "--single", "-o", "out.yaml")
    assert (result.exit_code, result.stdout) == (1, PROOF)
    assert not Path("out.yaml").exists()


def test_a_table_with_targets_and_free_rows(command):
    Path("table.csv").write_text("s,c,a,b\n0,0,0,0\n1,0,0,1\n1,0,1,0\n-,1,1,1\n")
    assert not command(
        "synth", "table.csv", "--target", "s", "--target", "c", "-o", "o.th"
    ).exit_code
    circuit = gatesim.load("o.th")
    assert (circuit.outputs, plain_bits(circuit)) == (("s", "c"), ["0111", "0001"])


def test_latches_are_cut_on_request(command):
    Path("loop.bench").write_text("INPUT(a)\nOUTPUT(y)\nq = DFF(y)\ny = AND(a, q)\n")
    assert command("synth", "loop.bench").exit_code == 2
    assert gatesim.loads(command("synth", "loop.bench", "--cut-latches").stdout).inputs == (
        "a",
        "q",
    )


def test_an_undecided_proof_writes_nothing(command, monkeypatch):
    check = synthesize.check
    monkeypatch.setattr(
        synthesize, "check", lambda *a, **k: replace(check(*a, **k), undecided=("y",))
    )
    result = command("synth", "xor", "-o", "out.yaml")
    assert (result.exit_code, result.stdout) == (3, "")
    assert result.stderr.startswith("a circuit was found, but not proved equal in the time given")
    assert not Path("out.yaml").exists()


def test_a_depth_that_is_not_reached_is_reported_and_writes_nothing(command):
    result = command(
        "synth",
        "-e",
        "a and b and c and d and e and f",
        *["--max-fanin", "2", "--max-depth", "2", "-o", "out.yaml"],
    )
    assert (result.exit_code, result.stdout) == (3, "") and not Path("out.yaml").exists()
    assert result.stderr == (
        "no circuit of depth 2 was found; the least depth found is 3\n  Nothing was written.\n"
    )


def test_a_trained_network_becomes_two_exact_neurons(command):
    assert not command("train", "xor", "--hidden", "4", "-o", "net.yaml").exit_code
    circuit = gatesim.loads(command("synth", "net.yaml").stdout)
    assert (len(circuit.neuron_names), plain_bits(circuit)) == (2, ["0110"])


def test_limits_that_the_user_did_not_set_are_stated(command):
    chain = "x0"
    for i in range(1, 40):
        chain = f"(x{i} {'and' if i % 2 else 'or'} {chain})"
    result = command("synth", "-e", f"{chain} xor z", "--max-fanin", "30")
    assert "note: neurons were merged only up to weights of 255;" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("xor --max-fanin 1", 1, "`y` depends on several inputs, which a fan-in of 1 cannot"),
        ("majority --single --max-fanin 2", 1, "computes `y` with a fan-in of at most 2"),
        ("xor --max-weight 0", 2, "0 is not in the range"),
        ("xor --max-depth 1", 1, "the least depth found is 2, and no single neuron computes `y`"),
        ("xor --keep-structure --single", 2, "--keep-structure changes only weights"),
        ("relu_xor --keep-structure", 2, "is relu, so other weights would change its value"),
        ("-e a --target y", 2, "--target choose columns of a table"),
        ("xor -e a", 2, "Give one circuit"),
        ("xor -o out.png", 2, "cannot tell a format"),
    ],
)
def test_what_cannot_be_done(command, arguments, status, message):
    result = command("synth", *arguments.split())
    assert result.exit_code == status and message in result.output


def test_a_table_has_no_structure_to_keep(command, tmp_path):
    (table := tmp_path / "and.csv").write_text("a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    result = command("synth", table, "--keep-structure")
    assert result.exit_code == 2 and "a table has no neurons to keep" in result.stderr
