"""The quick way to read a table's rows: with `np.loadtxt`, if they are regular."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any
from warnings import catch_warnings

import numpy as np

from gatesim.data.cells import EMPTY, has_decimal_comma
from gatesim.data.layout import ALIGNED, Layout
from gatesim.engine.numeric.signals import Array

_PLAIN_NUMBER = re.compile(r"[-+]?(?!0\d)(\d++[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_SMALL_INTEGER = re.compile(r"-?\d{1,4}")
_TYPED_ROWS = 20


class Grid:
    """Rows × cells as numbers. In a column of words, each number is a place in a list of them."""

    def __init__(self, lines: Sequence[str], layout: Layout) -> None:
        """Raises ValueError for rows that `csv` has to read, or that have a mistake."""
        sample = (cell for row in layout.sample[:_TYPED_ROWS] for cell in row.cells)
        self._had_commas = (
            layout.separator != ","
            and any(map(has_decimal_comma, sample))
            and not any("." in line for line in lines)
        )
        self._lines = [line.replace(",", ".") for line in lines] if self._had_commas else lines
        self._layout = layout
        self.words: dict[int, defaultdict[str, int]] = {}
        self.array = self._numbers()
        if self.array.shape != (len(lines), layout.width) or not np.isfinite(self.array).all():
            raise ValueError("the rows are uneven, or have `nan`")
        for position, words in self.words.items():
            if re.search(r'[#"\\]', "".join(words)):
                raise ValueError("a word may be a comment, or have an escape")
            if position not in layout.used and any(word.strip() not in EMPTY for word in words):
                raise ValueError("an empty column has a word")

    def cells(self, position: int) -> list[str]:
        if position not in self.words:
            return list(map(str.strip, self._text[:, position].tolist()))
        words = [
            word.replace(".", ",") if self._had_commas else word for word in self.words[position]
        ]
        places = self.array[:, position].astype(np.intp)
        return list(np.array(list(map(str.strip, words)), object)[places].tolist())

    @cached_property
    def _text(self) -> Array:
        return self._load(object)

    def _numbers(self) -> Array:
        layout, is_small = self._layout, True
        sample = [
            row.cells for row in layout.sample[:_TYPED_ROWS] if len(row.cells) == layout.width
        ]
        for position, cells in enumerate(map(set, zip(*sample, strict=True))):
            if all(map(_PLAIN_NUMBER.fullmatch, cells)):
                is_small = is_small and all(map(_SMALL_INTEGER.fullmatch, cells))
            else:
                self.words[position] = defaultdict(count().__next__)
        if not self._lines:
            raise ValueError("there are no rows")
        converters = {position: places.__getitem__ for position, places in self.words.items()}
        if is_small:  # Integers are far quicker. Before 2.3, NumPy only warns if one is 0.5.
            with suppress(ValueError, OverflowError, Warning), catch_warnings(action="error"):
                return self._load(np.int16, converters)
        return self._load(float, converters)

    def _load(self, dtype: Any, converters: Any = None) -> Array:
        separator = self._layout.separator
        return np.loadtxt(
            self._lines,
            dtype,
            comments=None,
            delimiter=None if separator == ALIGNED else separator,
            converters=converters,
            quotechar='"',
            ndmin=2,
        )
