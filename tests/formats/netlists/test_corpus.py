"""Public benchmark files, with ABC and yosys as the judges."""

import os
import random
import re
import shutil
import subprocess
from operator import mul
from pathlib import Path

import pytest
from netlist_files import awkward_circuit, odd_outputs_circuit, round_trip
from random_circuits import plain_bits

from gatesim import dumps, evaluate, load, loads, save

pytestmark = pytest.mark.filterwarnings("ignore::gatesim.Note")

ROOT = Path(os.environ.get("GATESIM_CORPUS") or "no corpus")
# ABC refuses the first three, and drops the outputs that the last leaves unnamed.
UNTIDY = {"pla/cps.pla", "pla/test3.pla", "pla/dekoder.pla", "pla/newxcpla1.pla"}
ASCII_AIGER = {
    "and": ["0001"],
    "buffer": ["01"],
    "cnt1": ["01", "10"],
    "empty": [],
    "false": ["0"],
    "halfadder": ["0110", "0001"],
    "inverter": ["10"],
    "toggle": ["01", "10", "10"],
    "true": ["1"],
    "xorxormiter": ["0000"],
}


def files(*suffixes):
    """With no corpus there is still one case, so that the fixture can say why it is skipped."""
    found = (path for suffix in suffixes for path in ROOT.glob(f"*/*{suffix}"))
    return sorted(path.relative_to(ROOT).as_posix() for path in found) or ["missing"]


@pytest.fixture
def abc(tool, tmp_path):
    def run(script):
        command = [tool("berkeley-abc"), "-c", script]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run


def tidy_pla(text):
    """The same rows, one a line, with no title and no names."""
    inputs, outputs = (int(re.search(rf"\.{key} (\d+)", text)[1]) for key in "io")
    marks = "".join("".join(re.findall(r"^[-01 ]+$", text, re.MULTILINE)).split())
    rows = re.findall(f"(.{{{inputs}}})(.{{{outputs}}})", marks)
    return "\n".join([f".i {inputs}\n.o {outputs}", *map(" ".join, rows), ".e\n"]).encode()


@pytest.mark.parametrize("name", files(".bench", ".blif", ".pla", ".aig"))
def test_abc_finds_the_exports_equal_to_the_original(name, corpus, abc, tmp_path):
    circuit = load(corpus / name, cut_latches=True)
    data, original = (corpus / name).read_bytes(), f"original{Path(name).suffix}"
    (tmp_path / original).write_bytes(tidy_pla(data.decode()) if name in UNTIDY else data)
    save(circuit, tmp_path / "export.blif")
    save(circuit, tmp_path / "export.aig")
    said = abc(
        f"read {original}; strash; comb; write_aiger reference.aig;"
        "cec -n reference.aig export.aig; cec export.aig export.blif"
    )
    assert said.count("Networks are equivalent") == 2, said


@pytest.mark.parametrize(
    "name", ["epfl/ctrl.aig", "mcnc/z4ml.blif", "pla/bw.pla", "iscas/c17.bench"]
)
def test_ports_have_the_names_that_abc_gives_them(name, corpus, abc):
    circuit = load(corpus / name)
    names = re.findall(r" \d+=(\S+)", abc(f'read "{corpus.resolve() / name}"; print_io'))
    assert names == [*circuit.inputs, *circuit.outputs]


@pytest.mark.parametrize("name", files(".bench", ".pla", ".aag", "z4ml.blif", "des.blif", "2.th"))
def test_yaml_holds_a_netlist_whole(name, corpus):
    circuit = load(corpus / name, cut_latches=True)
    assert loads(dumps(circuit)) == circuit


@pytest.mark.parametrize("name", ASCII_AIGER)
def test_ascii_aiger(name, corpus):
    assert plain_bits(load(corpus / f"aiger/{name}.aag", cut_latches=True)) == ASCII_AIGER[name]


@pytest.mark.parametrize("name", ["bw", "dekoder"])
def test_an_exdc_frees_the_same_rows_as_its_pla(name, corpus):
    blif, pla = load(corpus / f"mcnc/{name}.blif"), load(corpus / f"pla/{name}.pla")
    assert plain_bits(blif.dont_care) == plain_bits(pla.dont_care)


@pytest.mark.parametrize("name", files(".th"))
def test_th_gates_fire_from_their_thresholds(name, corpus):
    circuit = load(corpus / name)
    copy = round_trip(circuit, ".th")
    gates = re.findall(r"\.threshold (.*)\n(.*)", (corpus / name).read_text())
    outputs = len(circuit.outputs)
    rng = random.Random(name)
    for _ in range(5):
        row = {port: rng.randint(0, 1) for port in circuit.inputs}
        values = dict(row)
        for nets, numbers in gates[outputs:] + gates[:outputs]:
            (*sources, gate), (*weights, threshold) = nets.split(), map(int, numbers.split())
            values[gate] = sum(map(mul, weights, map(values.get, sources))) >= threshold
        expected = {port: values[port] for port in circuit.outputs}
        assert evaluate(circuit, row) == evaluate(copy, row) == expected


def test_b14_as_thresholds_is_b14_with_its_latches_cut(corpus, abc, tmp_path):
    save(load(corpus / "th/b14.th"), tmp_path / "th.aig")
    said = abc(f'read "{corpus.resolve()}/synthesis/b14.blif"; strash; comb; cec -n th.aig')
    assert "Networks are equivalent" in said


def test_c432_from_verilog(corpus, abc, tool, tmp_path):
    shutil.copy(corpus / "iscas/c432.v", tmp_path)
    command = [
        tool("yosys"),
        "-q",
        "-p",
        "synth -flatten -auto-top; write_blif design.blif",
        "c432.v",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    circuit = load(corpus / "iscas/c432.v")
    assert (len(circuit.inputs), len(circuit.outputs)) == (36, 7)
    save(circuit, tmp_path / "export.aig")
    assert "Networks are equivalent" in abc("cec design.blif export.aig")


@pytest.mark.parametrize("make", [awkward_circuit, odd_outputs_circuit])
def test_abc_reads_awkward_exports(make, abc, tmp_path):
    save(make(), tmp_path / "export.blif")
    save(make(), tmp_path / "export.aig")
    abc("read export.blif; strash; write_aiger from_blif.aig")
    abc("read export.aig; write_aiger from_aig.aig")
    for name in ("from_blif.aig", "from_aig.aig"):
        assert plain_bits(load(tmp_path / name)) == plain_bits(make())
