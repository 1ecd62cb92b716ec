"""Telling the caller of a public function which argument has the wrong type.

The annotations are looked at only when a call has failed or is bound to, so they cost no time.
"""

import inspect
import os
import reprlib
from collections import abc
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from numbers import Integral, Real
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from gatesim.model.errors import CircuitError, WrongType

_NUMBERS: dict[type, type] = {int: Integral, float: Real}
_WORDS: dict[Any, str] = {
    str: "text",
    int: "a whole number",
    float: "a number",
    NoneType: "None",
    os.PathLike: "a path",
    abc.Mapping: "a dict",
    abc.Sequence: "a list",
    abc.Iterable: "a list",
    abc.Callable: "a function",
}


def naming_wrong_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def public(*given: Any, **named: Any) -> Any:
        # A table calls `progress` only when it is read, long after this call.
        if not callable(named.get("progress", print)) and (why := _misfit(function, given, named)):
            raise WrongType(why)
        try:
            return function(*given, **named)
        except (TypeError, AttributeError, ValueError) as error:
            if isinstance(error, CircuitError) or not (message := _misfit(function, given, named)):
                raise
            raise WrongType(message) from None

    public.__module__ = "gatesim"  # Where `pickle` finds it, for a pool of processes.
    return public


def _misfit(function: Any, given: tuple[Any, ...], named: dict[str, Any]) -> str | None:
    """What is wrong with the first argument that does not fit its annotation, if any."""
    with suppress(TypeError):  # Python's own message for a missing or unknown one is clear.
        signature = inspect.signature(function)
        for name, value in signature.bind(*given, **named).arguments.items():
            hint = _hint(function, signature.parameters[name])
            if not _fits(value, hint):
                wanted = " or ".join(dict.fromkeys(map(_described, _choices(hint))))
                return (
                    f"`{name}` of `{function.__name__}` takes {wanted}, not {reprlib.repr(value)}"
                )
    return None


def _hint(function: Any, parameter: inspect.Parameter) -> Any:
    if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        with suppress(NameError):  # It is imported only for type checking.
            one = SimpleNamespace(__annotations__={"hint": parameter.annotation})
            return get_type_hints(one, function.__globals__)["hint"]
    return object


def _choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _described(hint: Any) -> str:
    kind = get_origin(hint) or hint
    words = _WORDS.get(kind, f"a {kind.__name__}")
    return "a list of text" if words == "a list" and get_args(hint) == (str,) else words


def _fits(value: object, hint: Any) -> bool:
    for choice in _choices(hint):
        kind = get_origin(choice) or choice
        if kind is Any or not isinstance(kind, type):
            return True
        if isinstance(value, _NUMBERS.get(kind, kind)):
            if _WORDS.get(kind) != "a list" or not isinstance(value, abc.Collection):
                return True
            if all(_fits(item, *get_args(choice)) for item in value):
                return True
    return False
