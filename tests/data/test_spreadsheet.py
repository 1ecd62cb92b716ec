import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatesim.data.spreadsheet import protect, unprotect


@pytest.mark.parametrize("text", ["=1+1", "+a", "-a", "@SUM(A1)", "-1+1", " =1", "\tx", "'=1"])
def test_a_formula_gets_an_apostrophe(text):
    assert protect(text) == f"'{text}"


@pytest.mark.parametrize("text", ["a", "a=b", "010", "-1", "+0.5", "a'", "'a", ""])
def test_other_text_is_left_alone(text):
    assert protect(text) == unprotect(text) == text


@given(st.text("'=+-@ \ta1."))
def test_text_reads_back(text):
    assert unprotect(protect(text)) == text
