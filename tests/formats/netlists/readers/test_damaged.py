"""A damaged file gives a CircuitError or a valid circuit."""

import random
import re

import networkx as nx
import pytest
from netlist_files import read

from gatesim import CircuitError, evaluate
from gatesim.formats.registry import encode

pytestmark = pytest.mark.filterwarnings("ignore::gatesim.Note")

SAMPLES = {
    "t.bench": b"INPUT(a)\nINPUT(b)\nOUTPUT(y)\nOUTPUT(a)\nq = DFF(y)\nn = XOR(a, b, q)\n"
    b"m = LUT 0x6 ( n, vdd )\nk = gnd\nw = NOR(m, k) # c\ny = BUFF(w)\n",
    "t.blif": b".model t\n.inputs a[0] \\\n a[1]\n.outputs y z\n.latch y q re c 0\n"
    b".subckt s i=a[0] o=n\n.names n q a[1] y\n1-0 1\n011 1\n.names $true $undef z\n11 0\n"
    b".exdc\n.outputs y\n.names a[0] y\n0 1\n.end\n"
    b".model s\n.inputs i\n.outputs o\n.names i m\n0 1\n.conn m o\n.end\n",
    "t.pla": b"title\n.i 3\n.o 2\n.ilb a b c\n.ob y\n.p 4\n.type fdr\n1-0 1~\n011|-1\n00\n0 01\n"
    b"111 00\n.e\n",
    "t.aag": b"aag 7 2 1 2 3 1\n2\n4\n8 13 0\n6\n2\n1\n6 13 15\n12 2 8\n14 3 1\n"
    b"i0 a\nl0 q\no1 a\nb0 y\nc\nx\n",
    "t.aig": b"aig 6 2 1 2 3\n11\n12\n0\n\x02\x04\x05\x02\x01\x02i0 a\nl0 q\no1 y\nc\nx\n",
    "t.th": b"title\n.model t\n.input a b\n.output y a\n.threshold n y\n-1 0\n.threshold a a\n1 1\n"
    b".threshold a b CONST1 n\n3 -2 1 2\n.end\n",
}
STRAYS = [b"", b" ", b"\n", b"\\", b"#", b"\0", b"\xff", b"-", b"0", b"1", b"9" * 12, b"9" * 5000]
STRAYS += [text.encode() for text in ("²", "\x85", "\u2028", "\ufeff", "=", "(", ".")]


def damaged(data, rng):
    """The file with a few bytes, words or lines replaced, moved, repeated or cut off."""
    for _ in range(rng.randint(1, 3)):
        pieces = re.findall(rng.choice([rb"(?s).", rb"\w+|\W", rb"\S+|\s", rb".*\n?"]), data)
        pieces = pieces or [b""]
        at, other = rng.randrange(len(pieces)), rng.choice(pieces)
        edits = [[other], [other], [other, pieces[at]], [], [rng.choice(STRAYS)]]
        pieces[at : len(pieces) if rng.random() < 0.1 else at + 1] = rng.choice(edits)
        data = b"".join(pieces)
    return data


def survives(name, data):
    try:
        circuit = read(name, data, cut_latches=True)
    except CircuitError as error:
        assert str(error).startswith(name), data
        return False
    assert nx.is_directed_acyclic_graph(circuit.graph), data
    assert set(evaluate(circuit, dict.fromkeys(circuit.inputs, 1)).values()) <= {0, 1}, data
    copy = read("copy.aig", encode(circuit, ".aig"))
    assert (copy.inputs, copy.outputs) == (circuit.inputs, circuit.outputs), data
    return True


@pytest.mark.parametrize("name", SAMPLES)
def test_mutations(name):
    rng = random.Random(name)
    assert survives(name, SAMPLES[name])
    assert {survives(name, damaged(SAMPLES[name], rng)) for _ in range(1500)} == {False, True}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_cut(name):
    data = SAMPLES[name]
    assert {survives(name, data[:length]) for length in range(len(data) + 1)} == {False, True}
