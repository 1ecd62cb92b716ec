"""What differs between shells: who expands file names, and how a word is quoted."""

import os
import re
import shlex
from collections.abc import Sequence

_PLAIN_ON_WINDOWS = re.compile(r"[\w=.:/\\+-]+")
_LIVE_IN_WINDOWS_QUOTES = re.compile('["%$`“”„]')


def with_home(word: str) -> str:
    """`~/a.yaml` as a POSIX shell would pass it. `~a` stays, since it may be a formula."""
    return os.path.expanduser(word) if word[:2] in ("~/", f"~{os.sep}") else word


def file_names(word: str) -> list[str]:
    """The files that a pattern with `*` or `?` matches, since Windows leaves that to programs."""
    word = with_home(word)
    if not re.search("[*?]", word) or os.path.lexists(word):
        return [word]
    from glob import glob

    return sorted(glob(word.replace("[", "[[]"))) or [word]


def command_line(words: Sequence[str]) -> str | None:
    """A line to paste into this system's shell, or None if a word cannot be quoted safely."""
    return _windows_line(words) if os.name == "nt" else shlex.join(words)


def _windows_line(words: Sequence[str]) -> str | None:
    """Double quotes serve both cmd.exe and PowerShell, but each still acts on a few characters."""
    if any(map(_LIVE_IN_WINDOWS_QUOTES.search, words)):
        return None
    return " ".join(word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"' for word in words)
