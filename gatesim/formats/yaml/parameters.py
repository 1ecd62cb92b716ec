"""Whole-number expressions of parameters, and text with `$n` or `$(n - 1)` filled in."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, WrongType, listing, suggestion
from gatesim.model.numbers import exact

Numbers = Mapping[str, int]
"""The parameters and loop variables that are in force."""

NAME = re.compile("[A-Za-z][A-Za-z0-9_]*")

_LONGEST = 200  # Python's parser recurses.
_TOO_LARGE = 10**limits.DIGITS
_CHARACTERS = re.compile(r"(?:[A-Za-z]\w*+|\d++(?!\w)|[-+*/%() ])*+", re.ASCII)
_DOLLAR = re.compile(rf"\$(\$|\(|{NAME.pattern}|)")
_DOLLAR_IN_LABEL = re.compile(r"\$(\()")


def whole_numbers(given: object) -> dict[str, int]:
    """The values of `--param` or `params=`."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise WrongType(f'`params` is a mapping such as {{"n": 8}}, not {type(given).__name__}')
    numbers = {}
    for name, value in given.items():
        with suppress(CircuitError):
            if (number := exact(value)).denominator == 1 and abs(number) < _TOO_LARGE:
                numbers[str(name)] = int(number)
                continue
        raise CircuitError(f"parameter `{name}` takes a whole number")
    return numbers


def check_parameters(
    circuit: str, given: Iterable[str], declared: Collection[str], at: Place | None = None
) -> None:
    for name in (name for name in given if name not in declared):
        fix = f"Its parameters are {listing(declared)}." if declared else "It has no `params`."
        raise CircuitError(f"`{circuit}` has no parameter `{name}`", at, fix)


def value_of(expression: str, numbers: Numbers) -> int:
    try:
        return _evaluate(_parsed(expression), numbers)
    except ZeroDivisionError:
        raise CircuitError(f"`{expression}` divides by zero") from None
    except OverflowError:
        message = f"`{expression}` is not a whole number of at most {limits.DIGITS} digits"
        raise CircuitError(message) from None


def filled_in(text: str, numbers: Numbers, is_label: bool = False) -> str:
    """In a label only `$(...)` counts, so that `$w_1$` stays mathematics."""
    result, slots = _template(text, is_label)
    for expression, is_bracketed, after in slots:
        if expression not in numbers and not is_bracketed:
            word, expression = expression, _leading_name(expression, numbers)
            after = word[len(expression) :] + after
        value = numbers[expression] if expression in numbers else value_of(expression, numbers)
        if value < 0 and re.match(r"\w", result[-1:]):  # In a formula, `c-1` would subtract.
            message = f"`{expression}` is {value} here, and a name cannot hold a negative number"
            raise CircuitError(message, fix="Check the parameters, and where the loop starts.")
        result += f"{value}{after}"
    return result


def text_around_numbers(text: str, numbers: Collection[str]) -> list[str]:
    """The parts of a text that `filled_in` leaves as they are: `p`, `_` and `` for `p$i_$j`."""
    start, slots = _template(text, False)
    parts = [start]
    for word, is_bracketed, after in slots:
        parts.append(after if is_bracketed else word[len(_leading_name(word, numbers)) :] + after)
    return parts


def _leading_name(word: str, numbers: Collection[str]) -> str:
    """`$i_0` is `$(i)_0`, unless there is an `i_0`."""
    name = word
    while name and name not in numbers:
        name = name[:_LONGEST].rpartition("_")[0]
    return name or word


class _Slot(NamedTuple):
    """What follows one `$`, and the plain text from there to the next."""

    expression: str
    is_bracketed: bool
    after: str


@lru_cache(maxsize=1024)
def _template(text: str, is_label: bool) -> tuple[str, list[_Slot]]:
    """The plain text before the first number, and a slot for each number."""
    plain, expressions, done = [""], [], 0
    while found := (_DOLLAR_IN_LABEL if is_label else _DOLLAR).search(text, done):
        plain[-1] += text[done : found.start()]
        done = found.end()
        if found[1] == "$":
            plain[-1] += "$"
        elif found[1] == "(":
            done = _after_bracket(text, done)
            expressions.append((text[found.end() : done - 1], True))
            plain.append("")
        elif found[1]:
            expressions.append((found[1], False))
            plain.append("")
        else:
            fix = "Write `$n` or `$(n - 1)`. For a dollar sign, write `$$`."
            raise CircuitError("expected a name or a bracket after `$`", fix=fix)
    plain[-1] += text[done:]
    slots = [_Slot(*found, after) for found, after in zip(expressions, plain[1:], strict=True)]
    return plain[0], slots


def _after_bracket(text: str, inside: int) -> int:
    depth = 1
    for position in range(inside, len(text)):
        depth += (text[position] == "(") - (text[position] == ")")
        if not depth:
            return position + 1
    raise CircuitError("this `$(` is never closed", fix="Add the `)`.")


def _power(base: int, exponent: int) -> int:
    if exponent < 0 or (abs(base).bit_length() - 1) * exponent > _TOO_LARGE.bit_length():
        raise OverflowError
    return int(base**exponent)


_OPERATORS: dict[type, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_ALLOWED = (ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, ast.Constant, *_OPERATORS)


@lru_cache(maxsize=1024)
def _parsed(expression: str) -> ast.expr:
    """Python's parser gives the tree, and nothing in it is ever run."""
    plain = expression.replace("$", "").strip()
    if len(plain) > _LONGEST:
        fix = "Give part of it a name under `params`."
        raise CircuitError(f"an expression may have at most {_LONGEST} characters", fix=fix)
    with suppress(SyntaxError):
        if _CHARACTERS.fullmatch(plain):
            tree = ast.parse(plain, mode="eval").body
            if all(_is_allowed(node) for node in ast.walk(tree)):
                return tree
    raise CircuitError(
        f"`{plain}` is not an expression of whole numbers",
        fix="Use numbers, names, brackets and `+ - * // % **`, as in `$(2*n - 1)`.",
    )


def _is_allowed(node: ast.AST) -> bool:
    return isinstance(node, _ALLOWED) and type(getattr(node, "value", 0)) is int


def _evaluate(node: Any, numbers: Numbers) -> int:
    value: int
    if isinstance(node, ast.Name):
        if node.id not in numbers:
            raise CircuitError(
                f"there is no parameter or loop variable `{node.id}`", fix=_fix(node.id, numbers)
            )
        return numbers[node.id]
    if isinstance(node, ast.BinOp):
        left, right = _evaluate(node.left, numbers), _evaluate(node.right, numbers)
        value = _OPERATORS[type(node.op)](left, right)
    elif isinstance(node, ast.UnaryOp):
        value = _OPERATORS[type(node.op)](_evaluate(node.operand, numbers))
    else:
        value = node.value
    if abs(value) >= _TOO_LARGE:
        raise OverflowError
    return value


def _fix(missing: str, numbers: Numbers) -> str:
    if start := max((name for name in numbers if missing.startswith(name)), key=len, default=""):
        return f"To follow `{start}` with more text, write `$({start}){missing[len(start) :]}`."
    known = f"Choose from {listing(numbers)}, or add" if numbers else "Add"
    return suggestion(missing, numbers) or f"{known} `{missing}` to `params`."
