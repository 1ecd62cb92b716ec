from itertools import product

import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, from_formula, loads
from gatesim.model.formula import least_names, least_size, names_in, parse_arithmetic, parse_logic

BUSES = {"p": ("p1", "p0"), "q": ("q1", "q0")}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a or b and c", lambda a, b, c: a | (b & c)),
        ("a xor b and c", lambda a, b, c: a ^ (b & c)),
        ("a or b xor c", lambda a, b, c: a | (b ^ c)),
        ("not a and b or c", lambda a, b, c: ((1 - a) & b) | c),
        ("~a & !b | ¬c", lambda a, b, c: 1 - ((a | b) & c)),
        ("(a || b) && c", lambda a, b, c: (a | b) & c),
        ("a NAND (b nor c)", lambda a, b, c: 1 - (a & (1 - (b | c)))),
        ("a xor b xnor c", lambda a, b, c: 1 - (a ^ b ^ c)),
        ("majority(a, b, c, 1)", lambda a, b, c: a + b + c >= 2),
        ("xor(a, a, b, c, 1) or 0", lambda a, b, c: 1 ^ b ^ c),
        ("buffer(a) and not(b) and c", lambda a, b, c: a & (1 - b) & c),
    ],
)
def test_logic(text, meaning):
    expected = "".join(str(int(meaning(*row))) for row in product((0, 1), repeat=3))
    assert plain_bits(from_formula(text)) == [expected]


def test_inputs_come_in_order_of_appearance_and_the_output_avoids_them():
    circuit = from_formula("y or `a ``b` or and(x2..x0, a[1], θ)")
    assert circuit.inputs == ("y", "a `b", "x2", "x1", "x0", "a[1]", "θ")
    assert circuit.outputs == ("out",)


def bracketed(text):
    shown = []
    for term in parse_arithmetic(text, buses=BUSES):
        inside = " ".join(shown[position] for position in term.operands)
        shown.append(f"({term.op} {inside})" if term.operands else str(term.value))
    return shown[-1]


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("p + q * 2", "(+ p (* q 2))"),
        ("p - q - 1", "(- (- p q) 1)"),
        ("-p % 0x10", "(% (negate p) 16)"),
        ("not p + 1 ≥ q and c", "(and (not (>= (+ p 1) q)) c)"),
        ("(a xor b) + 0b10", "(+ (xor a b) 2)"),
    ],
)
def test_arithmetic(text, tree):
    assert bracketed(text) == tree


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a name, but the formula ends"),
        ("a b", "expected an operator such as `and`, but found `b`"),
        ("(a", "expected a closing bracket"),
        ("a + b", "For OR write `or`"),
        ("a * b", "For AND write `and`"),
        ("a'", "For NOT write `not a`"),
        ("y = a", "no left-hand side"),
        ("`a", "Close the backtick"),
        ("a nand b and c", "can be read in two ways"),
        ("a nor b nor c", "can be read in two ways"),
        ("a xnor b xnor c", "can be read in two ways"),
        ("nadn(a, b)", "there is no gate `nadn`"),
        ("and()", "expected a name, but found `\\)`"),
        ("buffer(a, b)", "takes one operand"),
        ("a and 2", "2 is neither 0 nor 1"),
        ("or(a0..b3)", "differ in more than their numbers"),
        ("(" * 101 + "a" + ")" * 101, "at most 100 levels"),
        ("not " * 5000 + "a", "at most 100 levels"),
    ],
    ids=lambda text: text[:20],
)
def test_logic_errors(text, message):
    with pytest.raises(CircuitError, match=message):
        parse_logic(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p and q", "`and` takes bits, and `p` is a bus"),
        ("a or p + 1", "`or` takes bits, and this is a number"),
        ("not 2", "`not` takes bits"),
        ("p < q < 3", "cannot be chained"),
        ("p % 3", "takes a power of two"),
        ("p % 0", "takes a power of two"),
        ("p % q", "takes a power of two"),
        ("p == 010", "decimal or binary"),
        ("9" * 401, "at most 400 digits"),
        ("a or a xor a and a < a + a * buffer(" * 100 + "a" + ")" * 100, "at most 100 levels"),
    ],
    ids=lambda text: text[:20],
)
def test_arithmetic_errors(text, message):
    with pytest.raises(CircuitError, match=message):
        parse_arithmetic(text, buses=BUSES)


def test_depth_is_limited_but_length_is_not():
    assert names_in(parse_logic("(" * 100 + "a" + ")" * 100)) == {"a": 100}
    assert len(parse_logic(" or ".join(["a"] * 5000))[-1].operands) == 5000


def test_least_size_counts_without_expanding():
    assert least_size("and(x1..x999999999, not(p)) or `q`", {"p": 2, "q": 3}) == (2, 10**9 + 4)


def test_least_size_of_parity_is_what_is_built():
    text = "xnor(x1..x20)"
    assert 0.9 < least_size(text, {})[1] / from_formula(text).graph.number_of_edges() <= 1


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("and(x0..x1500000, z0..z1500000)", "2,000,000 nodes"),
        (f"and({', '.join(['x0..x999999'] * 11)})", "10,000,000 edges"),
        ("xor(x0..x999999)", "10,000,000 edges"),
    ],
    ids=["inputs", "operands", "parity"],
)
def test_a_huge_formula_is_refused_unexpanded(monkeypatch, text, limit):
    monkeypatch.delattr("gatesim.model.formula.expand_range")
    with pytest.raises(CircuitError, match=f"more than {limit}"):
        from_formula(text)


def test_overlapping_ranges_count_once():
    assert least_names("and(x0..x9) or xor(x1..x8, z3..z1)") == 13


@pytest.mark.parametrize("text", ["x0..x3", "not(x0..x3)", "a and x0..x3", "or(a..d)"])
def test_a_misplaced_range_does_not_become_an_input(text):
    with pytest.raises(CircuitError, match="looks like a range, and one name belongs here"):
        from_formula(text)


def test_true_and_false_are_constants_unless_a_signal_has_the_name():
    assert plain_bits(from_formula("a or False")) == ["01"]
    assert plain_bits(from_formula("and(a, TRUE) xor true")) == ["10"]
    assert from_formula("a or `false`").inputs == ("a", "false")
    assert plain_bits(loads("inputs: [true]\nnodes: {y: true and True}")) == ["01"]
