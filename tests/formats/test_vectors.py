"""Verilog vectors keep their meaning through yosys, whichever way their indices run."""

import subprocess
from itertools import product

import pytest

import gatesim

RANGES = {
    "falling": ("3:0", "3:0", "4:0"),
    "mixed": ("0:3", "4:1", "0:4"),
    "signed": ("1:-2", "-3:0", "2:6"),
}


@pytest.fixture(scope="module")
def adders(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")
    for name, (a, b, s) in RANGES.items():
        ports = f"input [{a}] a, input [{b}] b, output [{s}] s"
        (folder / "add.v").write_text(f"module add({ports}); assign s = a + b; endmodule")
        script = f"read_verilog add.v; synth; write_blif {name}.blif"
        script += f"; aigmap; write_aiger -symbols {name}.aig"
        subprocess.run([tool("yosys"), "-q", "-p", script], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize(("name", "suffix"), list(product(RANGES, ["blif", "aig"])))
def test_an_adder_adds_counts_upward_and_equals_the_others(adders, name, suffix):
    adder = adders / f"{name}.{suffix}"
    sums = [(a, b, a + b) for a, b in product(range(16), repeat=2)]
    assert list(gatesim.truth_table(adder, buses=True)) == sums
    assert list(gatesim.truth_table(adder, {"a": 1}, buses=True, rows=range(1, 3))) == sums[17:19]
    assert gatesim.check(adder, "adder4") and gatesim.check("adder4", adder)
    assert gatesim.check(adder, adders / "falling.blif")


@pytest.mark.parametrize("suffix", ["blif", "aig", "aag", "th", "sv"])
def test_an_export_keeps_the_order_of_its_vectors(adders, suffix):
    gatesim.save(adders / "mixed.blif", copy := adders / f"export.{suffix}")
    sums = [(a, b, a + b) for a, b in product(range(16), repeat=2)]
    assert list(gatesim.truth_table(copy, buses=True)) == sums


def test_a_copy_that_lost_the_order_of_its_vectors_still_equals_its_source(adders):
    copy = adders / "copy.blif"
    copy.write_text((adders / "mixed.blif").read_text().partition("\n")[2])
    assert gatesim.load(copy).buses["a"] == ("a[3]", "a[2]", "a[1]", "a[0]")
    assert gatesim.check(copy, adders / "mixed.blif")


def test_buses_match_from_end_to_end_and_not_by_the_names_of_their_bits():
    def top_bit(bus):
        return gatesim.loads(f"inputs: [p, q]\nbuses: {{a: {bus}}}\noutputs: {{y: p}}")

    reference = gatesim.loads("inputs: [u, v]\nbuses: {a: [u, v]}\noutputs: {y: u}")
    assert gatesim.check(top_bit("[p, q]"), reference)
    assert gatesim.check(top_bit("[q, p]"), reference).wrong == ("y",)
    with pytest.raises(gatesim.CircuitError, match="the reference has no input `p`"):
        gatesim.check(top_bit("[p]"), reference)
