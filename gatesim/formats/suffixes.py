"""Which format a word or a file's extension names."""

from collections.abc import Sequence
from pathlib import Path

from gatesim.formats.files import FilePath
from gatesim.model.errors import CircuitError

_OTHER_NAMES = {
    "txt": "text",
    "md": "markdown",
    "tex": "latex",
    "bin": "bits",
    "gv": "dot",
    "yml": "yaml",
    "verilog": "v",
    "sv": "v",
}


def format_named(word: str) -> str:
    return _OTHER_NAMES.get(word.lower(), word.lower())


def format_of(path: FilePath, known: Sequence[str]) -> str:
    """A path with no extension gets the first of the known formats."""
    chosen = format_named(Path(path).suffix.lstrip(".")) or known[0]
    if chosen not in known:
        raise CircuitError(
            f"cannot tell a format from the name {path}",
            fix=f"The formats are {', '.join(known)}.",
        )
    return chosen
