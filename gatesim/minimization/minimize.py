"""`gatesim.minimize`: a short formula for each output, proved equal to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from gatesim.data.sources import Chosen
from gatesim.data.spec import SpecLike, load_spec
from gatesim.minimization.answers import DEFAULT_SECONDS, ROW_LISTS, Simplified, find_answers
from gatesim.minimization.cubes import set_bits
from gatesim.minimization.expressions import names_read
from gatesim.minimization.formulas import Formulas, OutputFormula, needs_declarations
from gatesim.minimization.functions import EXACT_INPUTS, BooleanFunction, Unmanageable, wired_inputs
from gatesim.minimization.notation import NOTATIONS, Words, notation_named
from gatesim.minimization.selection import Selection, select
from gatesim.model.errors import CircuitError, check_choice
from gatesim.model.memory import collector_paused
from gatesim.model.progress import Progress, unreported

FORMS = ("sop", "pos", "nand", "nor", *ROW_LISTS)


def minimize(
    circuit: SpecLike,
    fixed: Mapping[str, object] | None = None,
    *,
    form: str | None = None,
    notation: str | None = None,
    cone: str | Iterable[str] = (),
    inputs: Chosen = (),
    target: Chosen = (),
    timeout: float = DEFAULT_SECONDS,
    progress: Progress = unreported,
) -> Formulas:
    """What each output computes, as a formula over the inputs that are not `fixed`.

    `form` is "sop", "pos", "nand", "nor", "minterms" or "maxterms"; by default it is a named gate
    where there is one, and otherwise the minimal sum of products. `notation` is "words", "algebra"
    or "latex". `cone` names the outputs or hidden neurons wanted. After `timeout` seconds in all,
    the search for a minimum ends with the best formula so far. `inputs` and `target` choose the
    columns of a truth table.
    """
    check_choice("form", form, FORMS)
    check_choice("notation", notation, NOTATIONS)
    if not timeout > 0:
        raise CircuitError("the timeout must be more than 0 seconds")
    with collector_paused():
        selection = select(load_spec(circuit, inputs=inputs, targets=target), fixed, cone)
        try:
            functions = selection.functions()
            if form in ROW_LISTS:
                functions = {name: _listed(selection, name, f) for name, f in functions.items()}
            answers = find_answers(selection, functions, form, timeout, progress)
        except Unmanageable as error:
            wired = wired_inputs(selection.circuit, selection.signals, selection.fixed)
            narrow = [name for name, inputs in wired.items() if len(inputs) <= EXACT_INPUTS]
            raise Unmanageable(error.name, error.reason, narrow) from None
        return _written(selection, functions, answers, form, notation or selection.notation)


def _listed(selection: Selection, name: str, function: BooleanFunction) -> BooleanFunction:
    """The function over the inputs that its rows are numbered by."""
    if len(function.inputs) > EXACT_INPUTS:
        reason = f"its rows are listed for up to {EXACT_INPUTS} inputs, and it has more"
        raise Unmanageable(name, reason)
    return function.over(selection.declared(function, EXACT_INPUTS))


def _written(
    selection: Selection,
    functions: Mapping[str, BooleanFunction],
    answers: Mapping[str, Simplified],
    form: str | None,
    notation: str,
) -> Formulas:
    writer = notation_named(notation, selection.inputs, answers)
    spell = writer.spell if form else writer.plainly
    texts = {
        name: _row_list(writer, functions[name], form)
        if form in ROW_LISTS and functions[name].inputs
        else spell(answer.expression)
        for name, answer in answers.items()
    }
    reads = {name: list(names_read(answer.expression)) for name, answer in answers.items()}
    declare = form in ROW_LISTS or (notation == "algebra" and needs_declarations(texts, reads))
    results = {}
    for name, (_, terms, minimal) in answers.items():
        inputs: Sequence[str] = sorted(set(reads[name]), key=selection.places.__getitem__)
        if declare:
            inputs = selection.declared(functions[name], EXACT_INPUTS)
        line = f"{writer.head(name, inputs if declare else ())} = {texts[name]}"
        results[name] = OutputFormula(
            texts[name], terms, len(reads[name]), minimal, tuple(inputs), line
        )
    expressions = {name: answer.expression for name, answer in answers.items()}
    return Formulas(results, selection, expressions, form, notation)


def _row_list(writer: Words, function: BooleanFunction, form: str | None) -> str:
    if form == "minterms":
        return writer.minterms(set_bits(function.on), set_bits(function.dont_cares))
    return writer.maxterms(set_bits(function.off), set_bits(function.dont_cares))
