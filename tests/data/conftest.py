import pytest

from gatesim.data.sheets import sheet


@pytest.fixture(autouse=True, params=["csv", "NumPy"])
def each_reader(request, monkeypatch):
    """The tables here are short, so NumPy would otherwise read few of them."""
    if request.param == "NumPy":
        monkeypatch.setattr(sheet, "_SHORT_TEXT", 0)
