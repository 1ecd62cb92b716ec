"""Whether something that a user gives is a table or a circuit."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from gatesim.formats.files import FilePath, read_file
from gatesim.formats.registry import READERS
from gatesim.formats.text import decode

_JSON_TABLE = re.compile(r'\s*\{.*?"rows"\s*:\s*\[\s*[\[\]]', re.DOTALL)


@runtime_checkable
class DataFrame(Protocol):
    """Of pandas or polars, neither of which is imported just to be recognised."""

    @property
    def columns(self) -> Any: ...
    @property
    def dtypes(self) -> Any: ...


TableLike = FilePath | DataFrame
Chosen = str | int | Sequence[str | int]
"""Columns as a user gives them: names, numbers from 1, or ranges."""


def is_table(source: object, bare: bool = False) -> bool:
    """Any extension that names no circuit format is a table's, and JSON may be either.

    `bare` is the answer for a file that has no extension.
    """
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, DataFrame)
    suffix = Path(source).suffix.lower()
    if suffix == ".json":
        return bool(_JSON_TABLE.match(decode(read_file(source), os.fspath(source))))
    return suffix not in READERS if suffix else bare and os.path.exists(source)
