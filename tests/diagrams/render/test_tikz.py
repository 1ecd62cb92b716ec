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
    assert commands == {"begin", "end", "definecolor", "fontsize", "selectfont", "path", "node"}


def test_a_picture_too_large_for_tex_is_refused():
    with pytest.raises(gatesim.CircuitError, match="larger than TeX can measure"):
        tikz_text(Picture("", "", Rect(0, 20_000, 10), "#ffffff", []))
