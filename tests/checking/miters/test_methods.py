import random
from itertools import combinations, product

import pytest
from random_circuits import random_logic

from gatesim.checking.findings import Findings
from gatesim.checking.miters import sweeping
from gatesim.checking.miters.algebra import rewrite
from gatesim.checking.miters.sampling import Samples
from gatesim.checking.miters.windows import equal_nearby
from gatesim.engine.boolean.program import AND, MAJ, MUX, XOR, XOR3, Program
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.rows import counting_patterns
from gatesim.engine.runners.integers import simulate, simulate_outputs
from gatesim.solvers.sat import gate_clauses

MEANINGS = {
    AND: lambda a, b, c: a and b,
    XOR: lambda a, b, c: a != b,
    MAJ: lambda a, b, c: a + b + c >= 2,
    XOR3: lambda a, b, c: (a + b + c) % 2,
    MUX: lambda a, b, c: b if a else c,
}


@pytest.mark.parametrize("operation", MEANINGS)
def test_clauses_hold_just_when_the_gate_does(operation):
    clauses = gate_clauses(operation, 1, 2, 3, 4)
    for values in product([False, True], repeat=4):
        holds = all(any(values[abs(x) - 1] == (x > 0) for x in clause) for clause in clauses)
        assert holds == (values[0] == MEANINGS[operation](*values[1:]))


@pytest.mark.parametrize("seed", range(10))
def test_a_window_as_wide_as_the_program_finds_exactly_the_equal_pairs(seed):
    program = Program(3, random_logic(random.Random(seed), 3, 20).gates, ())
    tables = simulate(program, counting_patterns(3), 8)
    for (earlier, later), flip in product(combinations(range(len(tables)), 2), (0, 1)):
        equal = tables[later] == tables[earlier] ^ 255 * flip
        assert equal_nearby(program, 2 * later, 2 * earlier + flip) == equal


@pytest.mark.parametrize("seed", range(30))
def test_sweeping_is_right_with_few_samples_and_little_patience(seed, monkeypatch):
    monkeypatch.setattr(sweeping, "_FIRST_CONFLICTS", 1)
    monkeypatch.setattr(sweeping, "_MANY_SILENT", 1000 * (seed % 2))
    rng = random.Random(seed)
    logic = random_logic(rng, 10, 200)
    signals = range(2, 422)
    outputs = [logic.all_of(rng.sample(signals, rng.randint(1, 12))) for _ in range(40)]
    program, findings = logic.program([0, 1, *outputs]), Findings(42)
    list(sweeping.sweep(program, Samples([rng.getrandbits(4) for _ in range(10)], 4), findings))
    tables = simulate_outputs(program, counting_patterns(10), 1024)
    assert not findings.pending
    assert findings.rows.keys() == {claim for claim, table in enumerate(tables) if table}
    assert all(tables[claim] >> row & 1 for claim, row in findings.rows.items())


@pytest.mark.parametrize("seed", range(30))
def test_algebra_is_right_on_any_logic(seed):
    rng = random.Random(seed)
    logic = random_logic(rng, 4, 25)
    tables = simulate(Program(4, logic.gates, ()), counting_patterns(4), 16)
    for pair in combinations(rng.sample(range(30), 10), 2):
        weight, findings = rng.choice([1, 2, 3, 8]), Findings(1)
        terms = [(weight, 2 * pair[0]), (-weight, 2 * pair[1])]
        list(rewrite(Sum(logic, terms), 0, findings))
        differences = tables[pair[0]] ^ tables[pair[1]]
        assert not findings.pending
        assert differences >> findings.rows[0] & 1 if findings.rows else not differences
