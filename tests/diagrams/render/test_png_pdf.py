import io
import re
import subprocess

import pytest
from drawings import ODD_NAMES, SVG, groups, oddly_named, picture, shape_box, text_box
from PIL import Image

import gatesim
from gatesim.diagrams.render import fonts


def image(name, dpi, **options):
    data = gatesim.draw(gatesim.load(name), **options).render("png", dpi=dpi)
    return Image.open(io.BytesIO(data))


def words_of_pdf(circuit, tool):
    command = [tool("pdftotext"), "-raw", "-", "-"]
    data = gatesim.draw(circuit).render("pdf")
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()


def test_dpi_sets_the_size_and_is_recorded():
    small, large = image("xor", 72), image("xor", 288)
    assert large.width == pytest.approx(4 * small.width, abs=4)
    assert large.info["dpi"] == pytest.approx((288, 288), abs=0.1)


def test_the_png_has_ink_wherever_the_svg_has_text():
    svg, png = picture("xor"), image("xor", 144).convert("L")
    assert png.width == pytest.approx(2 * float(svg.get("viewBox").split()[2]), abs=3)
    for text in svg.iter(f"{SVG}text"):
        darkest, lightest = png.crop([2 * side for side in text_box(text)]).getextrema()
        assert darkest < 140 and lightest > 220, text.text


def test_the_png_is_lit_where_the_svg_is():
    row = {"x0": 1, "x1": 0}
    png = image("xor", 72, fixed=row).convert("RGB")
    boxes = map(shape_box, groups(picture("xor", fixed=row), "input"))
    colours = [png.getpixel((box.left + 4, (box.top + box.bottom) / 2)) for box in boxes]
    assert colours == [(0xFF, 0xE2, 0x8A), (255, 255, 255)]


def test_a_machine_with_no_fonts_still_gets_letters(monkeypatch, tool):
    only_dejavu = re.sub(r"<dir(?![^\n]*matplotlib).*", "", fonts._settings())
    monkeypatch.setattr(fonts, "_settings", lambda: only_dejavu)
    words = words_of_pdf(gatesim.load("xor"), tool)
    assert all(word in words for word in ("NAND", "−0.5", "x₀"))


def test_odd_names_stay_literal(tool):
    words = words_of_pdf(oddly_named(), tool)
    assert [name for name in ODD_NAMES if name not in words] == []


def test_a_png_too_large_to_paint_is_refused():
    with pytest.raises(gatesim.CircuitError, match=r"takes from 1 to \d+ dpi"):
        image("xor", 100_000)


def test_a_letter_that_no_font_has_gets_a_note(monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    with pytest.warns(gatesim.Note, match="no installed font has `輸`;"):
        gatesim.draw(gatesim.from_formula("輸 and ա and θ")).render("png")
