"""What bad input raises, and how it points at its cause."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

MAX_PROBLEMS = 20
_EXCERPT_WIDTH = 100
_CONTROL_TO_SPACE = dict.fromkeys([*range(32), *range(127, 160)], " ")
# A message may quote a file, whose control characters a terminal would obey.
_CONTROL_TO_ESCAPE = {code: f"\\x{code:02x}" for code in _CONTROL_TO_SPACE if code != ord("\n")}


class Source:
    """A file's name and text, kept so that an error can quote a line."""

    def __init__(self, name: str, text: str = "") -> None:
        self.name = name
        self.text = text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


class Place(NamedTuple):
    """A position in a file. Lines and columns count from 1; 0 means unknown."""

    source: Source
    line: int = 0
    column: int = 0
    turn: str = ""
    """The parameters and loop variables that the text there was expanded for: `n = 8, i = 3`."""

    def __str__(self) -> str:
        return ":".join([self.source.name, *(str(n) for n in (self.line, self.column) if n)])

    def shifted(self, columns: int) -> Place:
        column = self.column + columns
        return Place(self.source, self.line, column, self.turn) if self.column and columns else self

    def in_source(self) -> Place:
        """The place that all turns of a loop share."""
        return self._replace(turn="") if self.turn else self

    @property
    def line_text(self) -> str:
        """The source line, or nothing if it is unknown."""
        lines = self.source.lines
        return lines[self.line - 1] if 0 < self.line <= len(lines) else ""

    def excerpt(self) -> list[str]:
        """The source line, cut to a readable width, with a caret under the column."""
        start = max(0, self.column - _EXCERPT_WIDTH * 3 // 4)
        shown = self.line_text[start : start + _EXCERPT_WIDTH].translate(_CONTROL_TO_SPACE).rstrip()
        if not shown:
            return []
        caret = [" " * (self.column - 1 - start) + "^"] if self.column else []
        return [f"    {text}" for text in (shown, *caret)]


class Problem(NamedTuple):
    """One mistake: its cause, where it is, the likely fix, and other places involved."""

    message: str
    at: Place | None = None
    fix: str | None = None
    see: tuple[tuple[str, Place], ...] = ()

    def __str__(self) -> str:
        lines = [f"{self.at}: {self.message}", *self.at.excerpt()] if self.at else [self.message]
        if self.at and self.at.turn:
            lines.append(f"  where {self.at.turn}")
        for remark, place in self.see:
            lines += [f"  {place}: {remark}", *place.excerpt()]
        if self.fix:
            lines.append(f"  {self.fix}")
        return "\n".join(lines).translate(_CONTROL_TO_ESCAPE)


class CircuitError(ValueError):
    """Bad input. `problems` holds each independent mistake that was found."""

    def __init__(self, message: str, at: Place | None = None, fix: str | None = None) -> None:
        super().__init__(message)
        self.problems: tuple[Problem, ...] = (Problem(message, at, fix),)

    @classmethod
    def of(cls, problems: Sequence[Problem]) -> CircuitError:
        """A mistake in a loop is kept for its first turn only."""
        distinct: dict[Problem | Place, Problem] = {}
        for problem in problems:
            at = problem.at
            distinct.setdefault(at.in_source() if at and at.turn else problem, problem)
        error = cls(problems[0].message)
        error.problems = tuple(distinct.values())
        return error

    def placed(self, at: Place | None) -> CircuitError:
        """The same error, with `at` as the place of each problem that has none."""
        return self.of([problem._replace(at=problem.at or at) for problem in self.problems])

    def __str__(self) -> str:
        shown = [str(problem) for problem in self.problems[:MAX_PROBLEMS]]
        if len(self.problems) > MAX_PROBLEMS:
            shown.append("There are more mistakes; mend these first.")
        return "\n".join(shown)


class WrongType(CircuitError, TypeError):
    """An argument that a function cannot take at all."""


def wrong_type(wanted: str, value: object) -> WrongType:
    """The error for a value in place of a circuit's source, naming the function that takes it."""
    message = f"expected {wanted}, not {type(value).__name__}"
    return WrongType(message, fix=_function_for(value))


def _function_for(value: object) -> str | None:
    """It goes by attributes, so that no library is imported just to be recognised."""
    if hasattr(value, "output_signals"):
        return "It is a circuit already."
    if hasattr(value, "circuit"):
        return "Pass its `.circuit`."
    if hasattr(value, "is_directed"):
        return "For a networkx DiGraph, use `gatesim.from_networkx`."
    if hasattr(value, "get_params"):
        return "For a scikit-learn model, use `gatesim.from_sklearn`."
    if hasattr(value, "state_dict"):
        return "Export a PyTorch model to ONNX, or give its weights to `gatesim.from_layers`."
    if hasattr(value, "read"):
        return "Give `gatesim.load` the file's path, or `gatesim.loads` its text."
    if isinstance(value, Mapping):
        return "For the structure of a circuit file, use `gatesim.from_dict`."
    if isinstance(value, os.PathLike):
        return "For a file, use `gatesim.load`."
    if isinstance(value, str | bytes):
        return "For a file use `gatesim.load`; for YAML, `loads`; for a formula, `from_formula`."
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "For formulas, use `gatesim.from_formula`."
    if isinstance(value, list | tuple) or hasattr(value, "shape"):
        return "For arrays of weights use `gatesim.from_layers`; for rows of data, `gatesim.train`."
    return None


class Note(UserWarning):
    """Something that the user should know, though the result stands."""


def listing(names: Iterable[str], most: int = 8) -> str:
    """Names for a message: the first few, in backticks."""
    first = [f"`{name}`" for name in islice(names, most + 1)]
    return ", ".join(first[:most] + ["..."] * (len(first) > most)) or "none"


def counted(count: int, noun: str) -> str:
    """`1 weight`, `2 weights`, `2 biases`."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that is spelled most like the word, if any is near."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in islice(choices, 5000)}
    matches = get_close_matches(word.casefold()[:100], folded, n=1, cutoff=0.5)
    return folded[matches[0]] if matches else None


def suggestion(word: str, choices: Iterable[str]) -> str | None:
    """`Did you mean ...?` with the nearest choice, if any is near."""
    choice = nearest(word, choices)
    return None if choice is None else f"Did you mean `{choice}`?"


def check_choice(what: str, word: str | None, choices: Collection[str]) -> None:
    """Refuse an option's value that is given, and is none of its choices."""
    if word is not None and word not in choices:
        fix = suggestion(str(word), choices) or f"Choose from {', '.join(choices)}."
        raise CircuitError(f"there is no {what} `{word}`", fix=fix)
