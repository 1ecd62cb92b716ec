import pytest
from drawings import picture, texts

import gatesim


@pytest.fixture
def no_pygraphviz(tmp_path, monkeypatch):
    (tmp_path / "pygraphviz.py").write_text("raise ImportError('libX11.so.6 is missing')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_the_system_dot_stands_in(no_pygraphviz, tool):
    tool("dot")
    assert gatesim.draw(gatesim.load("xor")).render("png").startswith(b"\x89PNG")


def test_only_png_and_pdf_need_graphviz(no_pygraphviz, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "NAND" in texts(picture("xor"))
    with pytest.raises(gatesim.CircuitError, match=r"cannot be loaded: libX11.so.6 is missing"):
        gatesim.draw("xor").render("pdf")
