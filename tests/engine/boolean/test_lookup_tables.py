import random

import pytest
from netlist_files import read
from random_circuits import plain_bits

from gatesim.engine.boolean.lowering import lower, lower_into
from gatesim.engine.boolean.program import Logic
from gatesim.engine.runners.exhaustive import truth_integers


def with_whole_tables(circuit):
    logic, signals = Logic(len(circuit.inputs)), list(circuit.output_signals.values())
    inputs = dict(zip(circuit.inputs, logic.inputs, strict=True))
    literals = lower_into(logic, circuit, inputs, signals, whole_tables=True)
    return logic.program([literals[signal] for signal in signals])


@pytest.mark.parametrize("seed", range(30))
def test_random_covers_agree_with_the_plain_evaluator(seed):
    rng, nets = random.Random(seed), list("abcde")
    lines = [".model t", ".inputs a b c d e", ".outputs n5 n6 n7"]
    for name in (f"n{i}" for i in range(8)):
        sources, level = rng.sample(nets, rng.randint(1, 5)), rng.choice("01")
        cubes = ("".join(rng.choices("0011-", k=len(sources))) for _ in range(rng.randint(1, 7)))
        lines += [f".names {' '.join(sources)} {name}", *(f"{cube} {level}" for cube in cubes)]
        nets.append(name)
    circuit = read("t.blif", "\n".join([*lines, ".end\n"]))
    tables = truth_integers(with_whole_tables(circuit))
    assert [f"{table:032b}"[::-1] for table in tables] == plain_bits(circuit)


def test_the_minterms_of_a_parity_become_its_xors():
    cubes = "".join(f"{row:06b} 1\n" for row in range(64) if row.bit_count() % 2)
    circuit = read("t.blif", f".inputs a b c d e f\n.outputs y\n.names a b c d e f y\n{cubes}")
    assert len(with_whole_tables(circuit).gates) == 5 < len(lower(circuit).gates)
