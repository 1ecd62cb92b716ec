"""The quick way to read a table's rows: with NumPy, if they are regular."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any
from warnings import catch_warnings

import numpy as np

from gatesim.data.sheets.cells import EMPTY
from gatesim.data.sheets.layout import Layout
from gatesim.data.sheets.lines import ALIGNED
from gatesim.engine.numeric.signals import POWERS, Array, largest
from gatesim.model.numbers import SHORT_DIGITS

_PLAIN_NUMBER = re.compile(r"[-+]?(?!0\d)(\d++[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_SAMPLE_ROWS = 20  # They tell which columns hold words. A later word only costs time.
_BLOCK_CHARACTERS = 2**18  # So few that a block's text and arrays stay in the cache.


def read_grid(text: str, layout: Layout) -> Grid | None:
    """None for rows that `csv` has to read, or that have a mistake."""
    # NumPy only warns of blank lines and, before 2.3, if it has to read 1e-3 as an integer.
    with suppress(ValueError, Warning), catch_warnings(action="error"):
        return Grid(text, layout)
    return None


class Grid:
    """Rows × cells as numbers. In a column of words, each number is a place in a list of them."""

    def __init__(self, text: str, layout: Layout) -> None:
        sample = [row.cells for row in layout.sample[:_SAMPLE_ROWS]]
        self._had_commas = layout.shows_decimal_commas(text)
        self._text = text.replace(",", ".") if self._had_commas else text
        self._layout = layout
        columns = zip(*(cells for cells in sample if len(cells) == layout.width), strict=True)
        self.words: dict[int, defaultdict[str, int]] = {
            position: defaultdict(count().__next__)
            for position, cells in enumerate(columns)
            if not all(map(_PLAIN_NUMBER.fullmatch, set(cells)))
        }
        self.is_short = True
        """Whether no number has more digits than a float holds. False proves nothing."""
        blocks = map(self._numbers, _blocks(self._text))
        self.array = np.hstack([np.ascontiguousarray(block.T) for block in blocks]).T
        """Each column is contiguous, since most work goes column by column."""
        if self.array.shape[1] != layout.width:
            raise ValueError("the rows are too long or too short")
        for position, words in self.words.items():
            if re.search(r'[#"\\]', "".join(words)):
                raise ValueError("a word may be a comment, or have an escape")
            if position not in layout.used and any(word.strip() not in EMPTY for word in words):
                raise ValueError("an empty column has a word")

    def cells(self, position: int) -> list[str]:
        if position not in self.words:
            return self._cells[position :: self._layout.width]
        words = [
            word.replace(".", ",") if self._had_commas else word for word in self.words[position]
        ]
        places = self.array[:, position].astype(np.intp)
        return list(np.array(list(map(str.strip, words)), object)[places].tolist())

    @cached_property
    def _cells(self) -> list[str]:
        """Every cell, row after row."""
        separator, text = self._layout.separator, self._text[:-1]
        if separator == ALIGNED or any(mark in text for mark in {'"', " ", "\t"} - {separator}):
            return list(map(str.strip, self._load(text, object).ravel().tolist()))
        return text.replace("\n", separator).split(separator)

    def _numbers(self, text: str) -> Array:
        """By the quickest reader that can take these lines, and has taken all before them."""
        for reader in (self._single_digits, self._short_decimals) if self.is_short else ():
            with suppress(ValueError, OverflowError, Warning):
                return reader(text)
        self.is_short = False
        if not np.isfinite(floats := self._load(text[:-1], float)).all():
            raise ValueError("a cell is `nan` or `inf`")
        return floats

    def _single_digits(self, text: str) -> Array:
        """A table of bits, whose lines differ only in their digits, needs no parsing at all."""
        first = text[: text.index("\n") + 1]
        characters = np.frombuffer(text.encode("ascii"), np.uint8).reshape(-1, len(first))
        is_digit = _are_digits(characters)
        in_numbers = [position not in self.words for position in range(self._layout.width)]
        if (
            re.search(r"\d\d|[^\d\s,;|]", first)
            or sum(in_numbers) != is_digit[0].sum()
            or (is_digit != is_digit[0]).any()
            or ((characters != characters[0]) & ~is_digit).any()
        ):
            raise ValueError("the lines differ in more than single digits")
        first_row = self._load(first[:-1], np.int16).reshape(self._layout.width, 1)
        columns = np.repeat(first_row, len(characters), axis=1)
        columns[in_numbers] = characters.T[is_digit[0]] - ord("0")
        return columns.T

    def _short_decimals(self, text: str) -> Array:
        """NumPy reads 125 four times as fast as 1.25, and 125 / 100 is the very same float."""
        separator, width = self._layout.separator, self._layout.width
        places = self._decimal_places(text) if "." in text else None
        if places is None or self.words:
            whole = self._load(text[:-1].replace(".", ""), np.int64)
        else:  # The rows are known to be even, and one long line is quicker than many.
            cells = text.encode().translate(bytes.maketrans(b"\n", separator.encode()), b".")
            whole = self._load(cells[:-1].decode(), np.int64).reshape(-1, width)
        if (size := largest(whole)) >= 10**SHORT_DIGITS:
            raise ValueError("a number is too long for a float")
        if places is None:
            return whole.astype(np.int16) if size < 2**15 else whole
        return np.asarray(whole / POWERS[places])

    def _decimal_places(self, text: str) -> Array:
        """Rows × cells: how many digits follow each number's point."""
        separator, width = self._layout.separator, self._layout.width
        if separator == ALIGNED or '"' in text:
            raise ValueError("the separators do not show where the cells end")
        characters = np.frombuffer(text.encode(), np.uint8)
        points, line_ends = np.flatnonzero(characters == ord(".")), characters == ord("\n")
        ends = np.flatnonzero((characters == ord(separator)) | line_ends)
        if not np.array_equal(ends[width - 1 :: width], np.flatnonzero(line_ends)):
            raise ValueError("the rows are uneven")
        cells, places = np.searchsorted(ends, points), np.zeros(len(ends), np.intp)
        places[cells] = ends[cells] - points - 1
        first_and_last_decimals = characters[np.append(points + 1, ends[cells] - 1)]
        if (
            not _are_digits(first_and_last_decimals).all()
            or not np.diff(cells).all()  # A cell has two points.
            or places.max() > SHORT_DIGITS
            or places.reshape(-1, width)[:, list(self.words)].any()
        ):
            raise ValueError("a point is not that of a short decimal")
        return places.reshape(-1, width)

    def _load(self, text: str, dtype: Any) -> Array:
        separator, lines = self._layout.separator, text.split("\n")
        places: Any = {position: words.__getitem__ for position, words in self.words.items()}
        array = np.loadtxt(
            lines,
            dtype,
            comments=None,
            delimiter=None if separator == ALIGNED else separator,
            converters=None if dtype is object else places,
            quotechar='"',
            ndmin=2,
        )
        if len(array) != len(lines):
            raise ValueError("a line is blank, or a cell takes two")
        return array


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end


def _are_digits(characters: Array) -> Array:
    return np.asarray((characters >= ord("0")) & (characters <= ord("9")))
