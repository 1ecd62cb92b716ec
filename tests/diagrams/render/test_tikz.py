import re
import subprocess

import pytest
from drawings import oddly_named
from PIL import Image

import gatesim
from gatesim.diagrams import STYLES
from gatesim.diagrams.render.geometry import Rect
from gatesim.diagrams.render.marks import Picture
from gatesim.diagrams.render.tikz import tikz_text
from gatesim.formats.bundled import bundled_names

# Each picture is a page of its own size.
PREAMBLE = r"""\usepackage{tikz}\hoffset=-1in\voffset=-1in
\newcommand\page[1]{\setbox0\hbox{#1}\pdfpagewidth=\wd0\pdfpageheight=\ht0\shipout\box0}
"""


def page(circuit, **options):
    return f"\\page{{{gatesim.draw(circuit, **options).render('latex').decode()}}}"


def test_every_bundled_circuit_compiles_in_both_styles(typeset):
    drawings = [(name, {"style": style}) for style in STYLES for name in bundled_names()]
    drawings += [("half_adder", {"theme": theme}) for theme in ("dark", "print")]
    drawings += [("xor", {"symbolic": True}), ("xor", {"fixed": {"x0": 1, "x1": 0}})]
    pages = typeset("".join(page(name, **options) for name, options in drawings), PREAMBLE)
    *texts, _ = pages.split("\f")
    assert len(texts) == len(drawings)
    assert all(text.strip() for text in texts)
    assert {"NAND", "OR", "AND", "−0.5", "0.6"} <= set(texts[bundled_names().index("xor")].split())


def test_names_stay_text(typeset):
    text = typeset(page(oddly_named()), PREAMBLE)
    for name in ("</script>", "$title", "{a}", "&amp;", "\\N", "<b>&lt;</b>"):
        assert name in text


def test_an_author_restyles_it_from_the_document(typeset, tool, tmp_path):
    styles = "gatesim/neuron body/.style={fill=green}, gatesim/edge negative/.style={draw=red}"
    styles += ", gatesim/weight text/.style={text=black}"
    typeset(page("xor") + f"\\tikzset{{{styles}}}" + page("xor"), PREAMBLE)
    subprocess.run([tool("pdftoppm"), "-png", "page.pdf", "p"], cwd=tmp_path, check=True)
    plain, restyled = (
        {colour for _, colour in Image.open(tmp_path / f"p-{number}.png").getcolors(2**20)}
        for number in (1, 2)
    )
    blue, orange, green = (0x00, 0x72, 0xB2), (0xC4, 0x4E, 0x00), (0, 255, 0)
    assert [colour in plain for colour in (blue, orange, green)] == [True, True, False]
    assert [colour in restyled for colour in (blue, orange, green)] == [True, False, True]


def test_it_names_no_font_and_no_library():
    text = gatesim.draw("xor").render("latex").decode()
    commands = set(re.findall(r"\\(\w+)", re.sub("%.*", "", text)))
    drawing = {"begin", "end", "definecolor", "fontsize", "selectfont", "path", "node"}
    fitting = {"resizebox", "ifdim", "else", "fi", "width", "height", "linewidth", "textheight"}
    assert commands == {"noindent", *drawing, *fitting}


def test_it_shrinks_to_the_line_and_the_page_and_never_grows(typeset):
    def measured(name, linewidth, **options):
        tikz = gatesim.draw(name, **options).render("latex").decode()
        return rf"{{\linewidth={linewidth}pt\setbox0\hbox{{{tikz}}}\the\wd0, \the\ht0\par}}"

    body = measured("xor", 150) + measured("xor", 1000) + measured("xor", 2000)
    text = typeset(body + measured("decoder", 1000), r"\usepackage{tikz}\textheight=400pt")
    sizes = [complex(*map(float, size)) for size in re.findall(r"(\S+)pt, (\S+)pt", text)]
    narrow, natural, roomy, tall = sizes
    assert narrow == pytest.approx(natural * 150 / natural.real, abs=0.1)
    assert 150 < natural.real == roomy.real < 1000
    assert tall.imag == pytest.approx(0.85 * 400, abs=0.1)


def test_a_name_of_one_letter_is_a_variable():
    circuit = gatesim.loads("{inputs: [x0, in, a cat], nodes: {y: 'x0 and in and `a cat`'}}")
    plain, symbolic = (
        re.findall(r"\) \{(.*)\};", gatesim.draw(circuit, symbolic=s).render("latex").decode())
        for s in (False, True)
    )
    assert {"$x_{0}$", "in", "a cat", "$y$", "AND"} <= set(plain)
    assert {"$w_{0}$", "$b$"} <= set(symbolic)


def test_a_picture_too_large_for_tex_is_refused():
    with pytest.raises(gatesim.CircuitError, match="larger than TeX can measure"):
        tikz_text(Picture("", "", Rect(0, 20_000, 10), "#ffffff", []))
