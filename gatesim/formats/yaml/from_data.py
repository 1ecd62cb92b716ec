"""Python data as the text of a circuit file, so that one reader serves both."""

import json
import os
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

from gatesim.formats.yaml.spelling import LONGEST_KEY
from gatesim.model.errors import CircuitError, WrongType
from gatesim.model.numbers import exact, format_number


def file_text(data: Mapping[str, object]) -> str:
    """JSON with a line for each key, so that an error can quote the entry at fault."""
    try:
        return _spelled(data, "")
    except RecursionError:
        raise CircuitError("this nests too deeply, or holds itself") from None


def _spelled(value: Any, indent: str) -> str:
    if isinstance(value, Mapping):
        inner = f"{indent}  "
        pairs = (f"{_key(key)}: {_spelled(item, inner)}" for key, item in value.items())
        return f"{{\n{inner}" + f",\n{inner}".join(pairs) + f"\n{indent}}}"
    if value is None or isinstance(value, str | bool):
        return json.dumps(value)
    if isinstance(value, Number):
        return format_number(exact(value))
    if hasattr(value, "__array__"):
        import numpy

        array = numpy.asarray(value)  # A DataFrame itself would give its headings, not its rows.
        return _spelled(list(array) if array.ndim else array.item(), indent)
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return f"[{', '.join(_spelled(item, indent) for item in value)}]"
    if isinstance(value, os.PathLike):
        return json.dumps(os.fspath(value))
    raise WrongType(
        f"a circuit's structure cannot hold a {type(value).__name__}",
        fix="Use dicts, lists, arrays, text and numbers.",
    )


def _key(key: object) -> str:
    text = json.dumps(str(key))
    return text if len(text) < LONGEST_KEY else f"? {text} "
