"""Whether a path names a table or a circuit."""

import os
import re
from pathlib import Path

from gatesim.formats.files import FilePath, read_file
from gatesim.formats.registry import READERS
from gatesim.formats.text import decode

_JSON_TABLE = re.compile(r'\s*\{.*?"rows"\s*:\s*\[\s*[\[\]]', re.DOTALL)


def is_table(source: FilePath, bare: bool = False) -> bool:
    """Any extension that names no circuit format is a table's, and JSON may be either.

    `bare` is the answer for a file that has no extension.
    """
    suffix = Path(source).suffix.lower()
    if suffix == ".json":
        return bool(_JSON_TABLE.match(decode(read_file(source), os.fspath(source))))
    return suffix not in READERS if suffix else bare and os.path.exists(source)
