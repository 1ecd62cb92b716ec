from fractions import Fraction

import pytest

from gatesim.diagrams.render.lettering import number_text, printed_names, wrapped
from gatesim.model.numbers import parse_number


@pytest.mark.parametrize(
    ("written", "digits", "shown"),
    [
        ("-0.5", 3, "−0.5"),
        ("2/6", 3, "2/6"),
        ("-1/3", 0, "−1/3"),
        ("32768", 1, "32768"),
        ("-127.5", 3, "−127.5"),
        ("0.0625", 3, "0.0625"),
        ("0.123456", 3, "≈0.123"),
        ("0.123456", 6, "0.123456"),
        ("-12.34567", 2, "≈−12.35"),
        ("0.99999", 3, "≈1"),
        ("0.00000012345", 3, "≈1.23e−7"),
        ("1e30", 3, "1e30"),
        (str(10**30 + 1), 3, "≈1e30"),
        ("1234567/7654321", 3, "≈0.161"),
        ("0", 3, "0"),
    ],
)
def test_numbers_are_exact_or_marked(written, digits, shown):
    assert number_text(parse_number(written), digits) == shown


def test_a_float_is_never_shown_as_exact():
    assert number_text(1.0, 3) == "≈1"
    assert number_text(Fraction(1), 3) == "1"


def test_subscripts():
    names = ["x0", "x_1", "θ12", "w_i", "op1", "h.0", "010", "c_out"]
    shown = ["x₀", "x₁", "θ₁₂", "wᵢ", "op1", "h.0", "010", "c_out"]
    assert list(printed_names(names).values()) == shown


def test_names_that_would_look_alike_stay_as_written():
    assert printed_names(["x1", "x_1", "x2"]) == {"x1": "x1", "x_1": "x_1", "x2": "x₂"}


def test_long_text_is_wrapped_and_then_cut():
    assert wrapped("the carry out of the top bit") == ["the carry out of the", "top bit"]
    assert wrapped("a" * 5000) == ["a" * 20] * 3 + ["a" * 20 + "…"]


def test_equal_fractions_each_stay_as_written():
    written = ["1/3", "2/6", "1/2", "0.5"]
    assert [number_text(parse_number(text), 3) for text in written] == written
