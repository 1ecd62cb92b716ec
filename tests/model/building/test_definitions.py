import pytest
from random_circuits import plain_bits

from gatesim import CircuitError, Note, check, dumps, from_formula, load, loads
from gatesim.model.building.definitions import formula_circuit
from gatesim.model.formulas.inputs import inputs_of


@pytest.mark.parametrize(
    ("formulas", "inputs", "outputs"),
    [
        (["p -> q"], "p q", {"y": "1101"}),
        (["p <-> q"], "p q", {"y": "1001"}),
        (["A'B + AB'"], "A B", {"y": "0110"}),
        (["x'y + xy'"], "x y", {"out": "0110"}),
        (["A'C + B"], "A B C", {"y": "01110011"}),
        (["b + a"], "a b", {"y": "0111"}),
        (["x10' + x2"], "x2 x10", {"y": "1011"}),
        (["AA'"], "A", {"y": "00"}),
        (["B.A"], "B A", {"y": "0001"}),
        (["AB"], "AB", {"y": "01"}),
        (["h.0 and fa.sum"], "h.0 fa.sum", {"y": "0001"}),
        (["`sel` + A"], "A sel", {"y": "0111"}),
        (["S = A'B + AB'", "C = AB"], "A B", {"S": "0110", "C": "0001"}),
        (["S = a xor b", "C = a and b"], "a b", {"S": "0110", "C": "0001"}),
        (["S = a xor b\r\nC = a and\n b\n"], "a b", {"S": "0110", "C": "0001"}),
        (["n = not a", "`my out` = n or b"], "a b", {"n": "1100", "my out": "1101"}),
        (["`;`; n = not `;`;"], ";", {"y": "01", "n": "10"}),
        (["a", "not a"], "a", {"y1": "01", "y2": "10"}),
        (["a = a", "n = ~a"], "a", {"a": "01", "n": "10"}),
        (["a ≡ b", "a ⊙ b"], "a b", {"y1": "1001", "y2": "1001"}),
        (["a ↑ b", "a ↓ b", "a ⊃ b"], "a b", {"y1": "1110", "y2": "1000", "y3": "1101"}),
        (["`not` and order"], "not order", {"y": "0001"}),
        (["a == b"], "a b", {"y": "1001"}),
        (["F(A,B,C) = Σm(1,2,4,7)"], "A B C", {"F": "01101001"}),
        (
            ["F(B, A) = ΠM(0,1)", "G = ∑ (1)", "H = m()"],
            "B A",
            {"F": "0011", "G": "0100", "H": "0000"},
        ),
        (["F(x1..x0) = x1"], "x1 x0", {"F": "0011"}),
        (["F(sel,a,b) = sel a + sel' b"], "sel a b", {"F": "01010011"}),
        (["F(sum, carry) = sum + carry"], "sum carry", {"F": "0111"}),
        (["F(A) = A", "G(B) = B"], "A B", {"F": "0011", "G": "0101"}),
    ],
)
def test_formulas_make_a_circuit_that_saves(formulas, inputs, outputs):
    circuit = from_formula(*formulas)
    assert circuit.inputs == tuple(inputs.split()) == tuple(inputs_of(formulas))
    assert dict(zip(circuit.outputs, plain_bits(circuit), strict=True)) == outputs
    assert loads(dumps(circuit)) == circuit == from_formula(formulas)


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        (["sum + carry"], r"(?s)`sum` could be one name.*F\(sel,a,b\) ="),
        (["in1 + in2"], r"(?s)`in1` could be one name.*F\(sel,a,b\) ="),
        (["AB + CIN"], r"(?s)1:6: `CIN` could be one name.*F\(sel,a,b\) ="),
        (["A`B + AB`"], "1:2: a backtick starts a name"),
        (["ĀB + A"], "a bar over a letter"),
        (["a and not"], "1:7: `not` lacks an operand"),
        (["a OR AND"], "`AND` lacks an operand"),
        (["my input"], "found `input`"),
        (["Σm(1,2)"], r"(?s)needs declared inputs.*F\(A,B,C\) ="),
        (["F(A,B) = A + C"], "1:14: `C` is not a declared input"),
        (["F(A,A) = A"], "1:5: input `A` is listed twice"),
        (["F(A B) = A"], "with commas between"),
        (["F(A,B) = m(1)", "G(B,A) = m(1)"], "numbered over all of the inputs"),
        (["A(A,B) = B"], "both an input and an output"),
        (["F = a", "F = b"], "`F` is defined twice"),
        (["F = a\nG = a and"], "2:10: expected a name"),
        ([], "there is no formula"),
    ],
)
def test_mistakes(formulas, message):
    with pytest.raises(CircuitError, match=message):
        from_formula(*formulas)


@pytest.mark.parametrize("text", ["Σm(1) + d(0, 3)", "ΠM(2)·Πd(0,3)", "A'B d(0,3)", "M(2)·D(0,3)"])
def test_dont_cares_reach_the_circuit_and_its_file(text):
    circuit = from_formula(f"F(A,B) = {text}", "G = A")
    for copy in (circuit, loads(dumps(circuit))):
        assert plain_bits(copy)[0][1:3] == "10"
        assert (copy.dont_care.outputs, plain_bits(copy.dont_care)) == (("F",), ["1001"])


def test_a_reference_takes_the_names_of_its_circuit():
    mux = load("mux")
    reference = formula_circuit(["b select + select' a"], like=mux)
    assert (reference.inputs, plain_bits(reference)) == (mux.inputs, plain_bits(mux))
    assert formula_circuit(["a > b"], like=load("adder4")).neuron("y").weights["b2"] == -4
    assert formula_circuit(["AB"], beside=["(A' + B')'"]).inputs == ("A", "B")


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [("A'D + CD", "equal"), ("D and (C or not A)", "equal"), ("D", "different")],
)
def test_a_reference_numbers_its_rows_over_its_own_inputs(answer, verdict):
    homework = "y(A,B,C,D) = Σm(1,3,7,11,15) + d(0,2,5)"
    assert check(from_formula(answer), homework).verdict == verdict


def test_a_name_that_spells_other_inputs_gets_a_note():
    with pytest.warns(Note, match="`AB` is read as one input.*`A and B`"):
        assert from_formula("S = A ⊕ B", "C = AB").inputs == ("A", "B", "AB")


@pytest.mark.parametrize("text", ["p v q'", "p V q", "(p)v(q')", "p' v ~q", "p + q v r"])
def test_a_v_between_operands_is_not_guessed(text):
    with pytest.raises(CircuitError, match="could be OR or an input"):
        from_formula(text)


@pytest.mark.parametrize("text", ["F(u,v,w) = u v w'", "u'v + w", "u v' w", "uv + u v w + vw'"])
def test_a_v_that_can_only_be_an_input(text):
    assert from_formula(text).inputs == ("u", "v", "w")


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("x'yz + x'yz' + xz", "`F(x,y,z) = ...`"),
        ("F(A,B,C) = m(1,2) + dc(3)", "+ d(7)"),
        ("F(A,B,C) = m(1,2) + X(3)", "+ d(7)"),
        ("F(A,B,C) = sum m(1,2)", "m(1,2,4)"),
        ("F(A,B,C) = m1 + m2", "m(1,2,4)"),
        ("F(A,B,C) = ab + c", "Did you mean `AB`?"),
        ("\\overline{A}B + C", "`A'`"),
        ("(p v q) ^ r", "`^` is XOR"),
        ("a + b == 2**9", "no powers"),
        ("step(a - b)", "compares its sum"),
    ],
)
def test_a_textbook_spelling_gets_its_own_fix(text, fix):
    with pytest.raises(CircuitError) as error:
        from_formula(text)
    assert fix in error.value.problems[0].fix


@pytest.mark.parametrize(
    ("text", "note"),
    [("(p -> q) ^ p", "read as XOR"), ("F(x,y) = Σ(1); d(x,y) = Σ(0)", "a second output")],
)
def test_a_formula_that_a_book_reads_differently_gets_a_note(text, note):
    with pytest.warns(UserWarning, match=note):
        from_formula(text)
