import tracemalloc

import pytest
from netlist_files import read, refusal
from random_circuits import plain_bits

from gatesim import Note


def test_an_and_with_inversions_is_one_neuron():
    circuit = read("t.aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2 5\n")
    assert (circuit.inputs, circuit.neuron_names) == (("pi0", "pi1"), ("po0",))
    assert circuit.neuron("po0").weights == {"pi0": 1, "pi1": -1}
    assert plain_bits(circuit) == ["0010"]


def test_unsorted_ands_and_an_inverted_output_that_is_also_read():
    text = "aag 9 2 0 2 3\n2\n4\n6\n13\n6 13 15\n12 2 4\n14 3 5\ni0 n7\no1 c d\nc\ni1 no\n"
    circuit = read("t.aag", text)
    assert (circuit.inputs, circuit.outputs) == (("n7", "pi1"), ("po0", "c d"))
    assert (plain_bits(circuit), len(circuit.neuron_names)) == (["0110", "1110"], 3)


def test_constant_repeated_and_pass_through_outputs():
    circuit = read("t.aag", "aag 2 1 0 8 1\n2\n0\n1\n2\n3\n3\n4\n4\n5\n4 3 1\ni0 a\no2 a\n")
    assert plain_bits(circuit) == ["00", "11", "01", "10", "10", "10", "10", "01"]
    assert [circuit.output_signals[name] for name in ("a", "po4", "po6")] == ["a", "po3", "po5"]


def test_ports_of_one_name_stay_distinct():
    with pytest.warns(Note, match="`a` is now `a_2`, `a` is now `a_3`"):
        circuit = read("t.aag", "aag 2 2 0 1 0\n2\n4\n3\ni0 a\ni1 a\no0 a\n")
    assert (circuit.inputs, circuit.outputs) == (("a", "a_2"), ("a_3",))
    assert plain_bits(circuit) == ["1100"]


def test_binary_differences_with_a_newline_byte_and_two_groups():
    circuit = read("t.aig", b"aig 71 70 0 1 1\n142\n\x0a\x81\x01o0 y\nc\0\xff")
    assert circuit.neuron("y").weights == {"pi65": 1, "pi00": -1}


@pytest.mark.parametrize(
    "data",
    [
        b"aag 4 1 2 1 1 1 1\n2\n4 9 1\n6 4 6\n6\n8\n3\n8 4 2\nl1 q\nb0 bad\nc0 safe\n",
        b"aig 4 1 2 1 1 1 1\n9 1\n4 6\n6\n8\n3\n\x04\x02l1 q\nb0 bad\nc0 safe\n",
    ],
)
def test_latches_and_properties(data):
    assert "--cut-latches" in refusal("t.aig", data)
    circuit = read("t.aig", data, cut_latches=True)
    assert circuit.inputs == ("pi0", "lo0", "q")
    assert circuit.outputs == ("po0", "bad", "safe", "li0", "q_in")
    assert plain_bits(circuit) == ["01010101", "00000011", "11110000", "11111100", "00110011"]


@pytest.mark.parametrize(
    "header",
    ["aig 1000000000 0 0 0 1000000000", "aag 1999999 0 0 0 1999999", "aig 0 0 0 9999999 0"],
)
def test_a_header_allocates_nothing(header):
    read("t.aag", "aag 1000000000000 0 0 0 0\n")
    tracemalloc.start()
    refusal("t.aig", header + "\n")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"agg 0 0 0 0 0\n", ":1: an AIGER file starts with `aag M I L O A` or `aig M I L O A`"),
        (b"aag 1 -1 0 0 0\n", ":1: the counts in the header must be whole numbers"),
        (b"aag 1 2 0 0 0\n", ":1: the header has M = 1, but I + L + A = 2"),
        (b"aig 3 2 0 0 0\n", ":1: the header has M = 3, but I + L + A = 2"),
        (b"aag 0 0 0 0 0 0 0 1\n", ":1: justice and fairness properties have no combinational"),
        (b"aag 2 2 0 0 0\n2\n", ":3: the file ends after 1 of 2 inputs"),
        (b"aag 2 1 0 0 1\n2\n4 2\n", ":3: each line of the ANDs must be 3 whole number(s)"),
        (b"aag 20 1 0 0 1\n2\n4 2 2", ":3: the last number may have lost digits"),
        (b"aag 1 1 0 1 0\n2\n4\n", ":3: literal 4 is past the header's last, 3"),
        (b"aag 2 1 0 1 0\n2\n5\n", ":3:1: nothing drives literal 5"),
        (b"aag 2 2 0 0 0\n2\n2\n", ":3: literal 2 cannot be defined here: it already is"),
        (b"aag 1 1 0 0 0\n3\n", ":2: literal 3 cannot be defined here: it is inverted or constant"),
        (b"aag 2 0 0 0 2\n2 4 4\n4 3 3\n", ":2: there is a loop through `n1`, `n2`"),
        (b"aag 1 1 0 0 0\n2\ni1 a\n", ":3: `i1` is named twice, or is past the last port"),
        (b"aag 2 1 0 0 0\n2\n4 2 2\n", ":3: expected a name such as `i0 x`, or `c` and a comment"),
        (b"aig 3 1 0 0 2\n\x02\x00\x02", ": at byte 17, the file ends after 1 of 2 ANDs"),
        (b"aig 2 1 0 0 1\n\x00\x00", ": at byte 14, AND 4 does not read two earlier literals"),
        (b"aig 2 1 0 0 1\n\x02\x03", ": at byte 14, AND 4 does not read two earlier literals"),
        (b"aig 2 1 0 0 1\n" + b"\x80" * 99, ": at byte 14, AND 4 does not read two earlier"),
        (b"aig 1 1 0 0 0\ni0 na", ": at byte 14, the file ends inside a name"),
    ],
)
def test_mistakes(data, message):
    assert refusal("t.aig", data).startswith(f"t.aig{message}")
