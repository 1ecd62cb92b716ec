"""Choosing each function's expression in the form asked for, and proving it."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import NamedTuple

from gatesim.engine.boolean.bdd import TooLarge
from gatesim.minimization.covering import CubeCover, cheapest_covers
from gatesim.minimization.cubes import Cube, set_bits
from gatesim.minimization.expressions import Expression, agrees, names_read, products, two_level
from gatesim.minimization.functions import EXACT_INPUTS, BooleanFunction, Unmanageable
from gatesim.minimization.named import named_gate
from gatesim.minimization.selection import Selection
from gatesim.model.errors import Note, listing
from gatesim.model.progress import Progress, unreported

DEFAULT_SECONDS = 10
ROW_LISTS = ("minterms", "maxterms")
"""The forms that list rows by number, and are not minimised."""


class Simplified(NamedTuple):
    expression: Expression
    terms: int
    minimal: bool


def find_answers(
    selection: Selection,
    functions: Mapping[str, BooleanFunction],
    form: str | None,
    seconds: float = DEFAULT_SECONDS,
    progress: Progress = unreported,
) -> dict[str, Simplified]:
    """An expression for each function, proved equal to it. With no form, the plainest."""
    if form in ROW_LISTS:
        answers = {name: _canonical(selection, f, form) for name, f in functions.items()}
    elif form is None:
        answers = _plainest(selection, functions, seconds, progress)
    else:
        answers = _two_levels(selection, functions, form, seconds, progress)
    for name, function in functions.items():
        _prove(name, answers[name].expression, function)
    return {name: answers[name] for name in functions}


def _prove(name: str, expression: Expression, function: BooleanFunction) -> None:
    try:
        if not agrees(expression, function):
            raise AssertionError(f"the formula found for `{name}` is wrong")
    except TooLarge:
        raise Unmanageable(name, "the one found is too large to prove") from None


def _plainest(
    selection: Selection,
    functions: Mapping[str, BooleanFunction],
    seconds: float,
    progress: Progress,
) -> dict[str, Simplified]:
    """A named gate where that is shorter than the minimal sum of products."""
    answers = {
        name: Simplified(gate, 1, len(gate.operands) <= EXACT_INPUTS)
        for name, function in functions.items()
        if not function.dont_cares and (gate := named_gate(function, selection.support(function)))
    }
    others = {name: function for name, function in functions.items() if name not in answers}
    for name, answer in _two_levels(selection, others, "sop", seconds, progress).items():
        # With don't-cares, only the cover shows which of the inputs are needed.
        read = list(names_read(answer.expression))
        inputs = sorted(set(read), key=selection.places.__getitem__)
        may_shorten = others[name].dont_cares and len(inputs) < len(read)
        gate = named_gate(others[name], inputs) if may_shorten else None
        answers[name] = Simplified(gate, 1, answer.minimal) if gate else answer
    return answers


def _two_levels(
    selection: Selection,
    functions: Mapping[str, BooleanFunction],
    form: str,
    seconds: float,
    progress: Progress,
) -> dict[str, Simplified]:
    covered = {n: f.inverse() if form in ("pos", "nor") else f for n, f in functions.items()}
    covers = cheapest_covers(covered, seconds, progress)
    _note_unproved(functions, covers)
    return {
        name: Simplified(
            two_level(form, products(cubes, functions[name], selection.places)), len(cubes), minimal
        )
        for name, (cubes, minimal) in covers.items()
    }


def _canonical(selection: Selection, function: BooleanFunction, form: str) -> Simplified:
    two_levels, rows = ("sop", function.on) if form == "minterms" else ("pos", function.off)
    every_input = (1 << len(function.inputs)) - 1
    terms = products([Cube(every_input, row) for row in set_bits(rows)], function, selection.places)
    return Simplified(two_level(two_levels, terms), len(terms), False)


def _note_unproved(
    functions: Mapping[str, BooleanFunction], covers: Mapping[str, CubeCover]
) -> None:
    unproved = [name for name in functions if not covers[name].minimal]
    wide = [name for name in unproved if len(functions[name].inputs) > EXACT_INPUTS]
    reasons = {
        f"that is tried for up to {EXACT_INPUTS} inputs": wide,
        "the search was cut short; a longer --timeout may help": [
            name for name in unproved if name not in wide
        ],
    }
    for reason, names in reasons.items():
        if names:
            message = f"{listing(names)}: correct, but not proved minimal, since {reason}"
            warnings.warn(Note(message), stacklevel=2)
