import random
from functools import cache
from itertools import product

import pytest
from random_circuits import plain_rows, random_circuit

import gatesim
from gatesim.minimization import covering, functions
from gatesim.minimization.exact import chart
from gatesim.minimization.minimize import minimize

FORMS = [None, "sop", "pos", "nand", "nor", "minterms", "maxterms"]


def listed(inputs, ones, free=()):
    """The circuit with these high rows and don't-cares."""
    ones, free = (",".join(map(str, sorted(rows))) for rows in (ones, free))
    return gatesim.from_formula(f"F({','.join(inputs)}) = m({ones})" + f" + d({free})" * bool(free))


def random_rows(rng, inputs, weights=(1, 1, 0)):
    """The rows that are high, and those that are free."""
    marks = rng.choices("10-", weights, k=2**inputs)
    return ({row for row, mark in enumerate(marks) if mark == kind} for kind in "1-")


def brute_force(inputs, ones, free):
    """The fewest terms and then literals, by trying every cube on the first row left to cover."""
    rows = list(product((0, 1), repeat=inputs))
    cubes = [
        (
            frozenset(
                r
                for r, row in enumerate(rows)
                if all(c in (b, None) for b, c in zip(row, cube, strict=True))
            ),
            inputs - cube.count(None),
        )
        for cube in product((0, 1, None), repeat=inputs)
    ]
    cubes = [(held, literals) for held, literals in cubes if held <= ones | free]

    @cache
    def cheapest(left):
        if not left:
            return 0, 0
        rests = ((cheapest(left - held), size) for held, size in cubes if min(left) in held)
        return min((terms + 1, literals + size) for (terms, literals), size in rests)

    return cheapest(frozenset(ones))


def highs(circuit, inputs, output):
    """The rows over these inputs on which the plain evaluator makes the output high."""
    assert set(circuit.inputs) <= set(inputs)
    rows = (dict(zip(inputs, row, strict=True)) for row in product((0, 1), repeat=len(inputs)))
    given = ({name: circuit.levels(name)[row[name]] for name in circuit.inputs} for row in rows)
    return {r for r, row in enumerate(given) if gatesim.evaluate(circuit, row)[output] > 0}


def check_minimum(inputs, ones, free):
    circuit, zeros = listed(inputs, ones, free), set(range(2 ** len(inputs))) - ones - free
    for form, covered in (("sop", ones), ("pos", zeros)):
        found = gatesim.minimize(circuit, form=form)["F"]
        assert (found.terms, found.literals) == brute_force(len(inputs), covered, free), found
        assert found.minimal


def check_reading_back(inputs, ones, free):
    circuit = listed(inputs, ones, free)
    for form, notation in product(FORMS, ("words", "algebra")):
        line = str(minimize(circuit, form=form, notation=notation))
        assert highs(gatesim.from_formula(line), inputs, "F") - free == ones, line


def test_every_function_of_three_inputs():
    for table in range(256):
        ones = {row for row in range(8) if table >> row & 1}
        check_minimum("ABC", ones, set())
        check_reading_back("ABC", ones, set())


def test_four_inputs_with_dont_cares_match_brute_force():
    rng = random.Random(1)
    for _ in range(150):
        check_minimum("ABCD", *random_rows(rng, 4, (3, 2, 1)))


def test_branch_and_bound_matches_brute_force(monkeypatch):
    """With no reductions and a cover of every prime, all is left to the search."""
    monkeypatch.setattr(chart.Chart, "reduce", lambda self, tick: None)
    monkeypatch.setattr(
        chart.Chart, "greedy_cover", lambda self, tick: [p for p, r in self.rows_of.items() if r]
    )
    rng = random.Random(2)
    for _ in range(25):
        check_minimum("ABCD", *random_rows(rng, 4, (3, 2, 1)))


@pytest.mark.parametrize(
    "inputs",
    [
        "ABCD",
        "nort",
        "dmMx",
        ["x0", "x1", "x10", "x2"],
        ["sel", "a", "b", "ab"],
        ["α", "c_in", "d[0]", "e.1"],
    ],
)
@pytest.mark.filterwarnings("ignore::gatesim.Note")
def test_any_names_read_back(inputs):
    rng = random.Random(3)
    for _ in range(8):
        check_reading_back(
            inputs, *random_rows(rng, 4, rng.choice([(3, 2, 1), (1, 6, 0), (6, 1, 0)]))
        )


def test_names_that_need_backticks_read_back():
    circuit = gatesim.from_formula("`or` and not `a b` or `1` and `true`")
    for notation in ("words", "algebra"):
        back = gatesim.from_formula(str(gatesim.minimize(circuit, notation=notation)))
        assert highs(back, circuit.inputs, "y") == highs(circuit, circuit.inputs, "y")


@pytest.mark.parametrize("seed", range(12))
def test_weighted_circuits_equal_their_formulas_and_circuits(seed):
    circuit = random_circuit(random.Random(seed), inputs=5, neurons=6)
    rows, form = plain_rows(circuit), FORMS[seed % len(FORMS)]
    formulas = gatesim.minimize(circuit, form=form)
    saved = gatesim.loads(gatesim.dumps(formulas.circuit))
    assert plain_rows(saved) == rows
    for column, output in enumerate(circuit.outputs, 5):
        back = gatesim.from_formula(formulas[output].line)
        assert highs(back, circuit.inputs, output) == {
            r for r, row in enumerate(rows) if row[column] > 0
        }


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("xor_two_neurons", "x0 xor x1"),
        ("relu_xor", "x0 xor x1"),
        ("sigmoid_xnor", "x0 xnor x1"),
        ("nand", "nand(x0, x1)"),
        ("F(A,B,C,D) = Σm(0,2,8,10)", "B'D'"),
        ("F(A,B,C) = Σm(1,2,4,7)", "A ⊕ B ⊕ C"),
        ("y = not (a xor b xor c)", "xnor(a, b, c)"),
        ("y = a and b or a and not c or b and not c", "majority(a, b, not c)"),
        ("y = a + b + c + d >= 2", "at least 2 of (a, b, c, d)"),
        ("y = a and b or a and not b", "a"),
        ("y = a or not a", "1"),
    ],
)
def test_the_plainest_answer(source, expected):
    circuit = gatesim.from_formula(source) if "=" in source else source
    assert [found.formula for found in gatesim.minimize(circuit).values()] == [expected]


def test_dont_cares_can_make_a_named_gate():
    assert gatesim.minimize(listed("ABC", {2, 3, 4}, {5, 6}))["F"].formula == "A ⊕ B"


@pytest.mark.parametrize(
    ("text", "terms", "literals"),
    [("F(A,B,C,D) = Σm(1,3,7,11,15) + d(0,2,5)", 2, 4), ("F(A,B,C) = Σm(0,1,2,5,6,7)", 3, 6)],
)
def test_textbook_exercises(text, terms, literals):
    found = gatesim.minimize(gatesim.from_formula(text), form="sop")["F"]
    assert (found.terms, found.literals, found.minimal) == (terms, literals, True)


@pytest.mark.parametrize(("name", "terms"), [("con1", 9), ("rd53", 31), ("9sym", 84)])
def test_published_minima(corpus, name, terms):
    formulas = gatesim.minimize(corpus / "pla" / f"{name}.pla", form="sop", timeout=100).values()
    assert sum(found.terms for found in formulas) == terms
    assert all(found.minimal for found in formulas)


@pytest.mark.parametrize("form", ["nand", "nor"])
def test_one_kind_of_gate_with_shared_inverters(form):
    circuit = gatesim.minimize("seven_segment", form=form).circuit
    assert gatesim.check(circuit, "seven_segment").verdict == "equal"
    gates = gatesim.analyze(circuit).gates
    assert gates.keys() == {form.upper(), "NOT"}
    assert gates["NOT"] <= len(circuit.inputs)


def test_a_hidden_neuron_and_fixed_inputs():
    assert str(gatesim.minimize("xor", cone="n1")) == "n1 = x0 or x1"
    assert str(gatesim.minimize("full_adder", {"cin": 1})) == "sum = a xnor b\ncarry = a or b"


def test_an_output_needs_only_the_inputs_that_it_depends_on():
    assert gatesim.minimize("adder32", cone="s0")["s0"].formula == "a0 xor b0"
    wired_to_many = gatesim.from_formula("(a or b) and (xor(x0..x39) or xnor(x0..x39))")
    found = gatesim.minimize(wired_to_many)["y"]
    assert (found.formula, found.minimal) == ("a or b", True)


def test_past_sixteen_inputs_a_formula_is_right_but_not_claimed_minimal():
    text = " or ".join(f"(a{i} and not b{i})" for i in range(30))
    for circuit, terms in (
        (gatesim.from_formula(text), 30),
        (gatesim.from_formula("or(x0..x17)"), 18),
    ):
        with pytest.warns(gatesim.Note, match="not proved minimal"):
            formulas = gatesim.minimize(circuit)
        assert (formulas["y"].terms, formulas["y"].minimal) == (terms, False)
        assert gatesim.check(formulas.circuit, circuit).verdict == "equal"


@pytest.mark.filterwarnings("ignore::gatesim.Note")
def test_decision_diagrams_agree_with_the_plain_evaluator(monkeypatch):
    """Every function is taken to be too wide for a table."""
    monkeypatch.setattr(functions, "_TABLE_INPUTS", 0)
    monkeypatch.setattr(functions, "EXACT_INPUTS", 0)
    monkeypatch.setattr(covering, "EXACT_INPUTS", 0)
    rng = random.Random(5)
    for _ in range(6):
        check_reading_back("ABCDE", *random_rows(rng, 5, (3, 3, 1)))


def test_wide_named_gates():
    names = ", ".join(f"x{i}" for i in range(41))
    assert (
        str(gatesim.minimize(gatesim.from_formula("majority(x0..x40)"))) == f"y = majority({names})"
    )
    assert str(gatesim.minimize(gatesim.from_formula("xnor(x0..x40)"))) == f"y = xnor({names})"


def test_a_timeout_gives_a_right_formula_that_is_not_claimed_minimal():
    ones, free = random_rows(random.Random(4), 9)
    with pytest.warns(gatesim.Note, match="--timeout"):
        formulas = gatesim.minimize(listed("abcdefghi", ones, free), timeout=1e-6)
    assert not formulas["F"].minimal
    table = gatesim.truth_table(formulas.circuit)
    assert {r for r, row in enumerate(table) if row[-1]} == ones


@pytest.mark.parametrize(
    ("circuit", "options", "message"),
    [
        ("adder32", {}, "(?s)up to 5,000 terms.*up to 16 inputs: `s7`, .* `s0`"),
        ("adder32", {"cone": "s20", "form": "minterms"}, "up to 16 inputs"),
        (gatesim.from_formula("and(x0..x999)"), {}, "1,000 inputs"),
        (
            gatesim.loads("inputs: {u: real}\nnodes:\n  y: {weights: {u: 1}, bias: 1}"),
            {},
            "--set u=",
        ),
        ("xor", {"form": "dnf"}, "there is no form"),
        ("xor", {"cone": "n9"}, "no signal `n9`"),
        ("xor", {"timeout": 0}, "more than 0"),
    ],
)
def test_refusals(circuit, options, message):
    with pytest.raises(gatesim.CircuitError, match=message):
        gatesim.minimize(circuit, **options)


def test_no_timeout():
    assert gatesim.minimize("xor", form="sop", timeout=float("inf"))["y"].minimal


def test_a_wrong_cover_is_never_given_out(monkeypatch):
    monkeypatch.setattr(chart.Chart, "greedy_cover", lambda self, tick: [])
    with pytest.raises(AssertionError, match="is wrong"):
        gatesim.minimize(listed("ABC", {0, 1, 2, 5, 6, 7}))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("xor(x0..x99)", " xor ".join(f"x{i}" for i in range(100))),
        ("sum(x0..x63) >= 10", f"at least 10 of ({', '.join(f'x{i}' for i in range(64))})"),
        ("sum(x0..x39) - z > 3", f"at least 5 of ({', '.join(f'x{i}' for i in range(40))}, not z)"),
    ],
    ids=["parity", "count", "inverted"],
)
def test_wide_gates_that_count(text, wanted):
    assert minimize(gatesim.from_formula(text))["y"].formula == wanted


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.filterwarnings("ignore::gatesim.Note")
def test_counting_gives_what_the_truth_table_gives(monkeypatch, seed):
    rng = random.Random(seed)
    signs = {name: rng.choice([1, -1]) for name in "abcde"}
    nodes = {}
    for name in "pqy":
        weight = rng.choice([1, -1, 2])
        weights = {x: sign * weight for x, sign in signs.items()}
        weights["c"] += seed % 4 == 0  # Then it does not just count.
        weights |= {earlier: rng.randint(-4, 4) for earlier in nodes}
        nodes[name] = {"weights": weights, "bias": rng.randint(-2, 2) + 0.5}
    kind = rng.choice(["bit", "bipolar"])
    circuit = gatesim.from_dict({"inputs": dict.fromkeys(signs, kind), "nodes": nodes})
    fixed = {"b": 1} if seed % 2 else {}
    wanted = str(minimize(circuit, fixed, form="minterms"))
    monkeypatch.setattr(functions, "_TABLE_INPUTS", 0)
    assert str(minimize(circuit, fixed, form="minterms")) == wanted


def test_a_notebook_typesets_only_the_latex_notation():
    assert minimize("not", notation="latex")._repr_latex_().startswith("$$y = \\overline{")
    assert minimize("not")._repr_latex_() is None
