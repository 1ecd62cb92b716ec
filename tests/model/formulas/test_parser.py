from itertools import product

import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, from_formula, loads, truth_table
from gatesim.model.formulas.parser import parse_arithmetic, parse_logic
from gatesim.model.formulas.sizes import least_names, least_size
from gatesim.model.formulas.terms import Scope, names_in
from gatesim.model.formulas.tokens import written_name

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
        ("a or b -> c", lambda a, b, c: (a | b) <= c),
        ("(a => b) ⇒ c", lambda a, b, c: (a <= b) <= c),
        ("(true implies a) and (b → false) iff c", lambda a, b, c: (a & (1 - b)) == c),
        ("(a -> a) and (b <=> c)", lambda a, b, c: b == c),
        ("a b + c'", lambda a, b, c: (a & b) | (1 - c)),
        ("(a + b)'(a + c)''", lambda a, b, c: (1 - (a | b)) & (a | c)),
        ("a(b + c)", lambda a, b, c: a & (b | c)),
        ("a·b ⊕ c*a + a'.b.c", lambda a, b, c: ((a & b) ^ (c & a)) | ((1 - a) & b & c)),
        ("~a ~b + a.(c)", lambda a, b, c: (1 - (a | b)) | (a & c)),
        ("a.b'.c", lambda a, b, c: a & (1 - b) & c),
        ("a majority(a, b, c)", lambda a, b, c: a & (b | c)),
        *(
            (f"at least {k} of (a, not b, c)", lambda a, b, c, k=k: a + 1 - b + c >= k)
            for k in (0, 1, 2, 3, 4, 99)
        ),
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
    for term in parse_arithmetic(text, None, Scope(groups=BUSES)):
        inside = " ".join(shown[position] for position in term.operands)
        shown.append(f"({term.op} {inside})" if term.operands else str(term.value))
    return shown[-1]


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("p + q * 2", "(+ p (* q 2))"),
        ("p − q \N{EN DASH} 1", "(- (- p q) 1)"),
        ("p - q - 1", "(- (- p q) 1)"),
        ("-p % 0x10", "(% (negate p) 16)"),
        ("not p + 1 ≥ q and c", "(and (not (>= (+ p 1) q)) c)"),
        ("sum(p, a) > .5e-1", "(> (+ (+ p1 p0) a) 1/20)"),
        ("a -> q < 1/3*p", "(implies a (< q (* 1/3 p)))"),
        ("(a xor b) + 0b10", "(+ (xor a b) 2)"),
    ],
)
def test_arithmetic(text, tree):
    assert bracketed(text) == tree


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a name, but the formula ends"),
        ("(a", "expected a closing bracket"),
        ("y = a", "only for the start of -e"),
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
        parse_logic(text, None, Scope())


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
        parse_arithmetic(text, None, Scope(groups=BUSES))


def test_depth_is_limited_but_length_is_not():
    assert names_in(parse_logic("(" * 100 + "a" + ")" * 100, None, Scope())) == {"a": 100}
    assert len(parse_logic(" or ".join(["a"] * 5000), None, Scope())[-1].operands) == 5000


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
    monkeypatch.delattr("gatesim.model.formulas.parser.expand_range")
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


@pytest.mark.parametrize(
    "name",
    ["a", "not", "True", "iff", "m", "sum", "1", "0.5", "a b", "a`b", "x0..x3", "a[1]", "g.s"],
)
def test_a_written_name_reads_back(name):
    assert from_formula(f"{written_name(name)} and z").inputs == (name, "z")


def node(formula, inputs="[A, B, Cin]"):
    return loads(f"inputs: {inputs}\nnodes:\n  y: {formula}")


def test_declared_names_make_products_and_win_over_them():
    assert plain_bits(node("AB + ACin + B.Cin")) == ["00010111"]
    assert plain_bits(node("AB + AB'", "[A, B, AB]")) == ["11111111"]
    assert plain_bits(node("m(1, 2) + ΠM(0,1,2,3,4,5,6)")) == ["01100001"]


def test_signals_may_be_called_like_the_new_words():
    assert plain_bits(node("implies implies iff", "[implies, iff]")) == ["1101"]
    assert plain_bits(node("sum(m or d)", "[sum, m, d]")) == ["00000111"]
    circuit = loads("inputs: [1e, a]\nnodes: {y: a}\nexpect: {y: 1e-3}")
    assert names_in(parse_arithmetic("1e-3", None, Scope.of(circuit))) == {"1e": 0}


# Each formula has `§` where the error must point.
@pytest.mark.parametrize(
    ("formula", "message", "fix"),
    [
        ("A §+ B", "could be OR or a sum", "a + b >= 1"),
        ("§-1", "-1 is neither 0 nor 1", "compares its sum"),
        ("§-A", "found `-`", "For NOT write `not a`"),
        ("§0.5*A + B", "0.5 is neither 0 nor 1", "compares its sum"),
        ("A §-> B -> A", "can be read in two ways", "`(a -> b) -> c`."),
        ("A §-> B <-> A", "can be read in two ways", "`(a -> b) <-> c`."),
        ("A + B §=> 1", "`=>` means implies", "`>=`"),
        ("A + B §=< 1", "found `=<`", "`<=`"),
        ("A + B §= 1", "found `=`", "`==`"),
        ("A §= B", "found `=`", "`<->`"),
        ("A §<- B", "could be an arrow", "`b -> a`"),
        ("A or B§)", "never opened", "Remove"),
        ("§~AB", "could apply to `A` or to the whole", "`~(AB)` or `(~A)B`"),
        ("A§' + B > 0", "found `'`", "`not`, `and`, `or` and `<->`"),
        ("A§B + B > 0", "expected an operator", "`not`, `and`, `or` and `<->`"),
        ("§2A > 1", "neither a number nor a signal", "`2*A`"),
        ("2 §A > 1", "expected an operator", "write `*`"),
        ("A §adn B", "found `adn`", "Did you mean `and`?"),
        ("A §v B", "could be OR or an input", "write `or`"),
        ("(A > 0) §+ B", "this gives a number", "compares its sum"),
        ("A §/ B > 1", "takes a whole number", "`1/3`"),
        ("m(1, §8)", "no row 8 with 3 inputs", "0 to 7"),
        ("m(1, §010)", "expected the number of a row", "in decimal"),
        ("§Πm(1)", "minterms or maxterms", "`ΠM`"),
        ("m(1, 2) + d(§2)", "listed as a don't-care", "one list"),
        ("§d(2) + m(1)", "belong at the end", "last"),
        ("§sum(A, B)", "there is no gate `sum`", "Compare the sum"),
    ],
)
def test_an_error_has_the_column_the_cause_and_a_fix(formula, message, fix):
    with pytest.raises(CircuitError) as caught:
        node(formula.replace("§", ""))
    (problem,) = caught.value.problems
    assert problem.at.column == len("  y: ") + formula.index("§") + 1
    assert message in problem.message
    assert fix in problem.fix


def test_a_word_that_splits_in_two_ways():
    with pytest.raises(CircuitError, match="could be the product `a bc` or `ab c`"):
        node("abc", "[a, ab, bc, c]")


def test_a_dot_after_a_sub_circuit_is_no_and():
    with pytest.raises(CircuitError, match=r"there is no signal `g\.a`"):
        loads("inputs: [a]\nnodes: {g: {use: not, inputs: [a]}, y: g.a}")


def test_inner_neurons_know_their_sub_expressions():
    circuit = from_formula("F = A'B + (A + B)'A'", "G = not (A ->  B) and (A + B > 1)")
    assert list(circuit.sub_expressions.values()) == [
        *("A'", "A'B", "A + B", "(A + B)'", "(A + B)'A'"),
        *("A -> B", "not (A -> B)", "A + B > 1"),
    ]
    assert circuit.sub_expressions["F.2"] == "A'B"


@pytest.mark.parametrize(("index", "offset"), [("s", 0), ("s - 1", -1), ("s + 2", 2)])
def test_bit_picks_a_member_of_a_bus_by_its_place(index, offset):
    circuit = loads("inputs: [s1..s0, d2..d0]\nbuses: {s: s1..s0, d: d2..d0}\noutputs: d0")
    rows = [row[:5] for row in truth_table(circuit, where=f"bit(d, {index}) == 1")]
    wanted = [
        row
        for row in product((0, 1), repeat=5)
        if 0 <= (place := 2 * row[0] + row[1] + offset) < 3 and row[4 - place]
    ]
    assert rows == wanted


def test_bit_needs_a_bus():
    with pytest.raises(CircuitError, match="`bit` takes a bus and a number"):
        parse_arithmetic("bit(a, 1)", None, Scope({"a"}))


def test_an_expect_may_put_a_minus_straight_after_less_than():
    assert parse_arithmetic("p <- q", None, Scope(groups=BUSES))[-1].op == "<"
