"""A Karnaugh map: its cells, the groups of the minimal formula, and its form as text."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from gatesim.minimization.answers import Simplified, find_answers
from gatesim.minimization.cubes import set_bits
from gatesim.minimization.expressions import high_rows
from gatesim.minimization.functions import BooleanFunction
from gatesim.minimization.notation import Words, notation_named
from gatesim.minimization.selection import Selection
from gatesim.model.errors import CircuitError, counted
from gatesim.tables.escapes import screen_width

_FEWEST_INPUTS, _MOST_INPUTS = 2, 6
_KEYS = ascii_lowercase[15:] + ascii_lowercase[:15] + ascii_uppercase
"""From `p`, since the early letters are the usual names of inputs."""


class Axis(NamedTuple):
    """Some of the inputs, whose values run along one side of a map in Gray code."""

    inputs: Sequence[str]

    @property
    def codes(self) -> list[int]:
        return [position ^ position >> 1 for position in range(1 << len(self.inputs))]

    @property
    def labels(self) -> list[str]:
        return [f"{code:0{len(self.inputs)}b}" for code in self.codes]

    @property
    def title(self) -> str:
        return ("" if all(len(name) == 1 for name in self.inputs) else " ").join(self.inputs)


class CellGroup(NamedTuple):
    """The cells of one term."""

    key: str
    """The letter that marks them."""
    term: str
    rows: frozenset[int]


class Map(NamedTuple):
    output: str
    formula: str
    function: BooleanFunction
    down: Axis
    across: Axis
    groups: Sequence[CellGroup]

    @property
    def grid(self) -> list[list[int]]:
        """For each cell, the number of its row in the truth table."""
        columns = self.across.codes
        return [[code * len(columns) + column for column in columns] for code in self.down.codes]

    def value(self, row: int) -> str:
        return "1" if self.function.on >> row & 1 else "0" if self.function.off >> row & 1 else "-"


def maps_of(selection: Selection, form: str, notation: str) -> list[Map]:
    """A map for each signal. The groups are of its 1s for the form `sop`, and its 0s for `pos`."""
    functions = selection.functions()
    if len(selection.inputs) < _FEWEST_INPUTS:
        raise CircuitError(
            f"a map needs {_FEWEST_INPUTS} or more inputs, and this would have "
            + counted(len(selection.inputs), "input"),
            fix="Use `gatesim table`.",
        )
    functions = {name: _mapped(selection, name, f) for name, f in functions.items()}
    answers = find_answers(selection, functions, form)
    writer = notation_named(notation, selection.inputs, functions)
    return [_map(name, f, answers[name], form, writer) for name, f in functions.items()]


def _mapped(selection: Selection, name: str, function: BooleanFunction) -> BooleanFunction:
    """The function over the inputs that its map shows."""
    needed = set(selection.declared(function, _MOST_INPUTS))
    if len(needed) > _MOST_INPUTS:
        raise CircuitError(
            f"a map shows up to {_MOST_INPUTS} inputs, and `{name}` depends on {len(needed)}",
            fix="Fix some with --set, choose an output with --cone, or use `gatesim formula`.",
        )
    spare = [source for source in selection.inputs if source not in needed]
    needed.update(spare[: max(0, _FEWEST_INPUTS - len(needed))])
    return function.over([source for source in selection.inputs if source in needed])


def _map(
    output: str, function: BooleanFunction, answer: Simplified, form: str, writer: Words
) -> Map:
    expression, inputs = answer.expression, function.inputs
    terms = (
        [expression] if isinstance(expression, str) or answer.terms == 1 else expression.operands
    )
    initials = {name[0].lower() for name in (output, *inputs)}
    keys = (key for key in _KEYS if key.lower() not in initials)
    flip = function.space.every() if form == "pos" else 0
    groups = [
        CellGroup(
            next(keys), writer.spell(term), frozenset(set_bits(high_rows(term, function) ^ flip))
        )
        for term in terms
    ]
    down, across = Axis(inputs[: len(inputs) // 2]), Axis(inputs[len(inputs) // 2 :])
    return Map(output, writer.spell(expression), function, down, across, groups)


def map_text(karnaugh: Map) -> str:
    """The formula, the grid with each group's letter in its cells, and the key to the letters."""
    down, across, groups = karnaugh.down, karnaugh.across, karnaugh.groups
    cells = [
        [karnaugh.value(row) + "".join(g.key for g in groups if row in g.rows) for row in line]
        for line in karnaugh.grid
    ]
    corner = f"{down.title} \\ {across.title}"
    left, width = screen_width(corner), max(map(len, sum(cells, across.labels)))

    def line(label: str, texts: Sequence[str]) -> str:
        return f"{label} | {'  '.join(text.ljust(width) for text in texts)}".rstrip()

    lines = [f"{karnaugh.output} = {karnaugh.formula}", "", line(corner, across.labels)]
    lines.append("-" * (left + 1) + "+" + "-" * ((width + 2) * len(across.labels) - 1))
    lines += [
        line(label.rjust(left), texts) for label, texts in zip(down.labels, cells, strict=True)
    ]
    lines += [""] * bool(groups) + [f"{group.key}: {group.term}" for group in groups]
    return "\n".join(lines)
