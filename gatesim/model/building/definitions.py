"""A circuit from formulas alone, as `-e` gives them."""

import warnings
from collections.abc import Sequence

from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, wrong_type
from gatesim.model.formulas.equations import Equation, passes_input, read_equations
from gatesim.model.formulas.inputs import scope_of
from gatesim.model.formulas.terms import Scope
from gatesim.model.formulas.tokens import (
    is_bare_sum,
    tokenize,
    with_products_split,
)
from gatesim.model.names import unused_name, unused_names


def from_formula(*formulas: str | list[str] | tuple[str, ...]) -> Circuit:
    """The circuit of one or more formulas, such as `"a and not b"` or `"F(A,B) = A'B + AB'"`."""
    texts: list[str] = []
    for given in formulas:
        for text in given if isinstance(given, list | tuple) else [given]:
            if not isinstance(text, str):
                raise wrong_type("a formula as text", given)
            texts.append(text)
    return formula_circuit(texts)


def formula_circuit(
    texts: Sequence[str], like: Circuit | None = None, beside: Sequence[str] = ()
) -> Circuit:
    """The circuit with an output for each formula.

    It starts with the inputs of `like`, and their buses. `beside` holds the command's other
    formulas, which help to decide whether `AB` is one name or two.
    """
    equations = read_equations(texts)
    if not equations:
        raise CircuitError("there is no formula", fix="Give one, such as `a and not b`.")
    builder = Builder("formula", "; ".join(texts))
    kinds = {name: like.kinds[name] for name in like.inputs} if like else {}
    buses = {n: b for n, b in like.buses.items() if kinds.keys() >= set(b)} if like else {}
    scope = scope_of(equations, read_equations(beside), Scope(kinds, buses, list(kinds)))
    if not (like or any(equation.inputs for equation in equations)):
        _note_products(scope.inputs, "; ".join(texts))
    _note_other_conventions(equations)
    for name in scope.inputs:
        builder.add_input(name, kinds.get(name, "bit"))
    for bus, bits in buses.items():
        if builder.input_kinds.keys() >= set(bits):
            builder.add_bus(bus, bits)
    names = _output_names(equations, {*scope.signals, *buses})
    for equation, output in zip(equations, names, strict=True):
        if output in builder.input_kinds and not passes_input(equation):
            message = f"`{output}` is both an input and an output"
            raise CircuitError(message, equation.at, "Give the output another name.")
        if not passes_input(equation):
            builder.add_formula(output, _as_node(equation.text, scope), equation.at)
        builder.add_output(output, at=equation.at)
    return builder.build()


def _note_products(inputs: Sequence[str], text: str) -> None:
    """With no `'` or `+` in sight, the `AB` of `S = A ⊕ B; C = AB` is one name."""
    for name in filter(str.isalpha, inputs):
        if len(name) > 1 and f"`{name}`" not in text and all(map(inputs.__contains__, name)):
            message = f"`{name}` is read as one input; for a product, write `{' and '.join(name)}`"
            warnings.warn(Note(message), stacklevel=2)


def _note_other_conventions(equations: Sequence[Equation]) -> None:
    """Note where a formula is sound, but some books would read it differently."""
    for equation in equations:
        tokens = tokenize(equation.text)
        written, symbols = {token.text for token in tokens}, {token.symbol for token in tokens}
        is_logic_course = "∨" in written or "implies" in symbols or "iff" in symbols
        if "^" in written and is_logic_course and "and" not in symbols:
            warnings.warn(Note("`^` is read as XOR; for AND, write `&` or `and`"), stacklevel=2)
    is_second_d = [equation.output for equation in equations[1:]] == ["d"]
    if is_second_d and tokenize(equations[1].text)[0].kind == "list":
        message = "`d` is read as a second output; for don't-cares, end the first with `+ d(...)`"
        warnings.warn(Note(message), stacklevel=2)


def _as_node(text: str, scope: Scope) -> str:
    """A node may not be just `a + b`, so it gets brackets, and a saved file loads."""
    return f"({text})" if is_bare_sum(with_products_split(tokenize(text), scope, None)) else text


def _output_names(equations: Sequence[Equation], taken: set[str]) -> list[str]:
    """A lone unnamed output is `y`, or `out` if that is taken. Several are `y1`, `y2`, ..."""
    if sum(not equation.output for equation in equations) > 1:
        spare = unused_names("y", taken)
    else:
        spare = iter([unused_name("out", taken) if "y" in taken else "y"])
    return [equation.output or next(spare) for equation in equations]
