import random
import re
import xml.etree.ElementTree as ET
from itertools import combinations, product

import pytest

import gatesim
from gatesim.diagrams.karnaugh.lettering import Lettering
from gatesim.diagrams.karnaugh.picture import paint_maps
from gatesim.diagrams.render.geometry import Rect
from gatesim.diagrams.render.themes import THEMES

CORNERS = "F(A,B,C,D) = Σm(0,2,8,10)"


def random_function(seed):
    """Its inputs, its mark on each row, and its circuit."""
    rng = random.Random(seed)
    inputs = "ABCDEG"[: 2 + seed % 5]
    marks = rng.choices("10-", (4, 3, 1), k=2 ** len(inputs))
    ones, free = (",".join(str(r) for r, m in enumerate(marks) if m == kind) for kind in "1-")
    return inputs, marks, gatesim.from_formula(f"F({','.join(inputs)}) = m({ones}) + d({free})")


def rows_of_term(term, inputs, form):
    """The rows on which a product is 1, or a sum is 0."""
    literals = re.findall(r"([A-Z])('?)", term)
    wanted = {inputs.index(name): (prime == "") == (form == "sop") for name, prime in literals}
    rows = enumerate(product((False, True), repeat=len(inputs)))
    return {number for number, row in rows if all(row[i] == bit for i, bit in wanted.items())}


@pytest.mark.parametrize("form", ["sop", "pos"])
@pytest.mark.parametrize("seed", range(10))
def test_the_text_holds_the_function_and_each_terms_cells(seed, form):
    inputs, marks, circuit = random_function(seed)
    formula, grid, *key = str(gatesim.kmap(circuit, form=form)).split("\n\n")
    assert formula == str(gatesim.minimize(circuit, form=form))
    header, _, *lines = ([side.split() for side in line.split("|")] for line in grid.splitlines())
    for codes in (header[1], [label for (label,), _ in lines]):
        around = zip(codes, [*codes[1:], codes[0]], strict=True)
        assert all((int(a, 2) ^ int(b, 2)).bit_count() == 1 for a, b in around)
    cells = {
        int(down + across, 2): cell
        for (down,), texts in lines
        for across, cell in zip(header[1], texts, strict=True)
    }
    assert [cells[row][0] for row in range(len(marks))] == marks
    for letter, term in (line.split(": ") for part in key for line in part.splitlines()):
        assert {row for row in cells if letter in cells[row]} == rows_of_term(term, inputs, form)


@pytest.mark.parametrize("seed", range(10))
def test_each_outline_goes_round_just_the_cells_of_its_term(seed):
    inputs, marks, circuit = random_function(seed)
    groups = paint_maps(gatesim.kmap(circuit).maps, THEMES["print"], Lettering()).groups
    texts = [mark for group in groups for mark in group.marks if hasattr(mark, "text")]
    codes = [text for text in texts if text.role == "code"]

    def row_at(point):
        (down,) = (c.text for c in codes if c.at.imag == pytest.approx(point.imag))
        (across,) = (c.text for c in codes if c.at.real == pytest.approx(point.real))
        return int(down + across, 2)

    cells = {row_at(text.at): text for text in texts if text.role == "value"}
    assert [cells[row].text.replace("–", "-") for row in range(len(marks))] == marks
    for group in (group for group in groups if group.about):
        pieces = [Rect.around(path.curve) for path in group.marks]
        inside = {row for row, cell in cells.items() if any(p.holds(cell.at) for p in pieces)}
        assert inside == rows_of_term(group.about["term"], inputs, "sop")


def test_one_group_wraps_round_all_four_corners():
    groups = paint_maps(
        gatesim.kmap(gatesim.from_formula(CORNERS)).maps, THEMES["print"], Lettering()
    ).groups
    (group,) = (group for group in groups if group.about)
    frame = next(m.rect for g in groups for m in g.marks if m.role == "frame")
    assert group.about["term"] == "B'D'"
    assert len(group.marks) == 4
    assert not any(frame.holds(path.curve[end]) for path in group.marks for end in (0, -1))


def test_a_wide_circuit_shows_the_inputs_that_an_output_needs():
    assert "a1 a0 \\ b1 b0 |" in str(gatesim.kmap("adder32", cone="s1"))
    with pytest.raises(gatesim.CircuitError, match="up to 6 inputs, and `s3` depends on 8"):
        gatesim.kmap("adder32", cone="s3")
    with pytest.raises(gatesim.CircuitError, match="2 or more inputs"):
        gatesim.kmap("not")


@pytest.mark.parametrize("formula", ["a or not a or b", "a and not a and b"])
@pytest.mark.parametrize("form", ["sop", "pos"])
def test_a_constant_has_one_group_or_none(formula, form):
    maps = gatesim.kmap(gatesim.from_formula(formula), form=form)
    assert len(maps.maps[0].groups) == (("or" in formula) == (form == "sop"))
    assert ET.fromstring(maps._repr_svg_()).tag.endswith("svg")


def test_names_stay_text_in_svg_and_tikz(typeset):
    maps = gatesim.kmap(gatesim.from_formula("`</svg>&` and not `\\end{document}%` or x1"))
    assert "</svg>&" in "".join(ET.fromstring(maps.render("svg")).itertext())
    assert "end{document}%" in typeset(maps.render("latex").decode(), "\\usepackage{tikz}")


def test_tikz_has_the_terms_as_mathematics_unless_a_notation_is_chosen():
    circuit = gatesim.from_formula(CORNERS)
    assert rb"{$F = \overline{B}\,\overline{D}{}$}" in gatesim.kmap(circuit).render("latex")
    assert b"{F = not B and not D}" in gatesim.kmap(circuit, notation="words").render("latex")


@pytest.mark.parametrize("form", ["sop", "pos"])
@pytest.mark.parametrize("notation", ["words", "algebra"])
def test_a_long_formula_breaks_between_its_terms(form, notation):
    (one,) = gatesim.kmap(random_function(4)[2], form=form, notation=notation).maps
    lines = [line.replace("′", "'") for line in Lettering().formula_lines(one, 11, 300)]
    assert len(lines) > 1
    assert "".join(lines).replace(" ", "") == f"F={one.formula}".replace(" ", "")
    assert all(any(group.term in line for line in lines) for group in one.groups)


def test_the_letters_of_groups_that_share_a_corner_are_apart():
    maps = gatesim.kmap(gatesim.from_formula("F(A,B,C,D) = m(0,1,2,5,8,9,10) + d(15)")).maps
    groups = paint_maps(maps, THEMES["light"], Lettering()).groups
    gaps = [mark.rect for group in groups for mark in group.marks if mark.role == "gap"]
    assert all(abs(a.centre - b.centre) >= a.width for a, b in combinations(gaps, 2))
