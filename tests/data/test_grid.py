"""NumPy's readers, against Python's `float` on each cell."""

import random

import pytest

from gatesim.data.sheets import grid
from gatesim.data.sheets.layout import find_layout

ODD_CELLS = ["1.", ".5", "-.25", "+3", " 1.5", "1.5 ", "1e-3", "1.5e3", '"2.5"', "0." + "3" * 17]
BAD_CELLS = ["", "1.2.3", ".-5", "1-", "1. 5", ".", "-", "1:", "/"]


def read(rows, separator):
    lines = [separator.join(row) for row in rows]
    return grid.read_grid(
        "\n".join([*lines, ""]), find_layout([separator.join("abc"), *lines], "t")
    )


@pytest.mark.parametrize("separator", [",", "\t", " ", " | "])
@pytest.mark.parametrize("spelling", ["{:.0f}", "{:.3f}", "{:g}", "{!r}"])
@pytest.mark.parametrize("low", [0, -9999])
def test_each_number_is_the_nearest_float(monkeypatch, separator, spelling, low):
    monkeypatch.setattr(grid, "_BLOCK_CHARACTERS", 40)
    rng = random.Random(0)
    rows = [[spelling.format(rng.uniform(low, 9)) for _ in "abc"] for _ in range(240)]
    for row, cell in zip(rows[30::8], ODD_CELLS if separator == "," else [], strict=False):
        row[1] = cell
    found = read(rows, separator)
    assert found.array.tolist() == [[float(cell.strip('"')) for cell in row] for row in rows]
    assert found.cells(1) == [row[1].strip(' "') for row in rows]


@pytest.mark.parametrize("cell", BAD_CELLS)
@pytest.mark.parametrize("usual", ["1", "1.5"])
def test_a_bad_cell_is_left_to_csv(cell, usual):
    assert read([[usual] * 3] * 30 + [[usual, cell, usual]], ",") is None


def test_a_short_row_in_a_block_of_its_own(monkeypatch):
    monkeypatch.setattr(grid, "_BLOCK_CHARACTERS", 1)
    assert read([["cat", "0", "1"]] * 30 + [["0", "1"]], ",") is None
    assert read([["0", "1", "cat"]] * 30 + [["0", "1", "", ""]], ",") is None


def test_words_keep_their_points():
    found = read([["1.5", "2", "I. setosa"], ["2.5", "1", "v1.2"], ["0.5", "1", "v12"]], ",")
    assert found.cells(2) == ["I. setosa", "v1.2", "v12"]
