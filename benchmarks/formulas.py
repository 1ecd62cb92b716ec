"""Terms and time of `gatesim formula`, beside Espresso (pyeda's) and sympy, and of `table --where`.

Each output is minimised alone, from its truth table. Espresso is a heuristic, and proves nothing.
sympy takes minutes, so it runs only if GATESIM_SLOW_PEERS is set.
"""

import os
import random
from importlib import import_module
from importlib.util import find_spec

import gatesim
from benchmarks.measure import GATESIM, Result, corpus, run, timed

FUNCTIONS = (
    "pla/con1.pla",
    "pla/rd53.pla",
    "pla/risc.pla",
    "pla/9sym.pla",
    "mcnc/alu2.blif",
    "epfl/int2float.aig",
    "pla/t481.pla",
)
RANDOM_INPUTS, SEEDS = 10, range(8)


def measure(folder):
    ours, _ = timed(lambda: run(*GATESIM, "formula", "xor"), 11)
    table, _ = timed(lambda: run(*GATESIM, "table", "xor"), 11)
    yield Result("`formula xor`, whole command", ours, "`table xor`", table)
    where = ("table", "adder32", "--buses", "--where", "s == 5")
    seconds, text = timed(lambda: run(*GATESIM, *where), 5)
    assert len(text.splitlines()) == 2 + 6
    yield Result(
        "`table adder32 --where 's == 5'`, whole command", seconds, remark="6 rows of 2^64"
    )
    functions = [random_function(folder, seed) for seed in SEEDS]
    for seed, circuit in zip(SEEDS, functions, strict=True):
        yield beside_espresso(f"Random, {RANDOM_INPUTS} inputs, seed {seed}", circuit)
    if os.environ.get("GATESIM_SLOW_PEERS") and find_spec("sympy"):
        yield beside_sympy(f"Random, {RANDOM_INPUTS} inputs, seed 0", functions[0])
    for name in FUNCTIONS:
        yield beside_espresso(name, gatesim.load(corpus() / name))


def random_function(folder, seed):
    rng, path = random.Random(seed), folder / f"random{seed}.pla"
    rows = (f"{row:0{RANDOM_INPUTS}b} 1\n" for row in range(2**RANDOM_INPUTS) if rng.random() < 0.5)
    path.write_text(f".i {RANDOM_INPUTS}\n.o 1\n{''.join(rows)}.e\n")
    return gatesim.load(path)


def minimised(circuit):
    seconds, formulas = timed(lambda: gatesim.minimize(circuit, form="sop", timeout=600))
    assert all(found.minimal for found in formulas.values())
    return seconds, sum(found.terms for found in formulas.values())


def minterms(circuit):
    """For each output, the inputs' bits on each row where it is high."""
    table, inputs = gatesim.truth_table(circuit).to_numpy(), len(circuit.inputs)
    return [table[output == 1, :inputs].tolist() for output in table[:, inputs:].T]


def beside_espresso(job, circuit):
    seconds, terms = minimised(circuit)
    if not find_spec("pyeda"):
        return Result(job, seconds, remark=f"{terms} terms, the proved minimum")
    espresso = import_module("pyeda.boolalg.espresso")
    espresso.set_config(**import_module("pyeda.boolalg.minimization").CONFIG)
    # Espresso writes a low input as 1, and a high one as 2.
    covers = [{(tuple(bit + 1 for bit in row), (1,)) for row in rows} for rows in minterms(circuit)]
    theirs, found = timed(lambda: [espresso.espresso(len(circuit.inputs), 1, c) for c in covers], 1)
    their_terms = sum(map(len, found))
    assert terms <= their_terms
    remark = f"{terms} terms, the proved minimum; Espresso {their_terms}"
    return Result(job, seconds, "Espresso", theirs, remark)


def beside_sympy(job, circuit):
    sympy = import_module("sympy")
    seconds, terms = minimised(circuit)
    (rows,) = minterms(circuit)
    theirs, formula = timed(lambda: sympy.SOPform(sympy.symbols(circuit.inputs), rows), 1)
    assert terms <= len(formula.args)
    return Result(job, seconds, "sympy", theirs, f"{terms} terms; sympy {len(formula.args)}")
