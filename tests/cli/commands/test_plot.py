from pathlib import Path

import gatesim


def test_the_default_name_spares_the_diagram(command):
    assert command("plot", "xor").stdout == "Wrote xor-plot.svg\n"
    assert Path("xor-plot.svg").read_bytes() == gatesim.plot("xor").render("svg")


def test_options_reach_the_plot(command):
    Path("rows.csv").write_text("want,c,b,a\n1,1,0,1\n0,1,1,1\n")
    options = ["--data", "rows.csv", "--target", "want", "--set", "c=1", "-o", "-"]
    result = command("plot", "-e", "a and b and c", *options)
    assert "formula: y, with c = 1" in result.stdout
    assert "2 wrong" in result.stdout


def test_the_extension_picks_the_format(command):
    command("plot", "and", "-o", "and.pdf")
    assert Path("and.pdf").read_bytes().startswith(b"%PDF")
    result = command("plot", "and", "-o", "and.gif")
    assert (result.exit_code, Path("and.gif").exists()) == (2, False)
