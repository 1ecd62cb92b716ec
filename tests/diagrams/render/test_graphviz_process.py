import pytest
from drawings import picture, texts

import gatesim
from gatesim.diagrams.render import graphviz_process


@pytest.fixture
def no_pygraphviz(tmp_path, monkeypatch):
    monkeypatch.setattr(graphviz_process, "_waiting", {})
    (tmp_path / "pygraphviz.py").write_text("raise ImportError('libX11.so.6 is missing')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_the_system_dot_stands_in(no_pygraphviz, tool):
    tool("dot")
    assert "NAND" in texts(picture("xor"))
    assert gatesim.draw(gatesim.load("xor")).render("png").startswith(b"\x89PNG")


def test_with_no_graphviz_at_all_only_dot_is_written(no_pygraphviz, monkeypatch):
    monkeypatch.setenv("PATH", "")
    diagram = gatesim.draw(gatesim.load("xor"))
    assert diagram.source.startswith("digraph")
    with pytest.raises(gatesim.CircuitError, match=r"cannot be loaded: libX11.so.6 is missing"):
        diagram.render("svg")


@pytest.mark.parametrize("dies", [False, True])
def test_a_process_that_was_started_ahead(dies):
    expected = graphviz_process.run_graphviz("digraph {a -> b}", "dot", "canon")
    graphviz_process.start_ahead("dot", "canon")
    process = graphviz_process._waiting["dot", "canon"]
    if dies:
        process.kill()
        process.communicate()
    assert graphviz_process.run_graphviz("digraph {a -> b}", "dot", "canon") == expected
    assert (process.returncode == 0) != dies
