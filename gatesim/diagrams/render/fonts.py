"""Finding fonts for PNG and PDF, and warning of letters that none of them has."""

import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import escape
from importlib.util import find_spec
from pathlib import Path

from gatesim.model.errors import Note, listing

# All but Latin, Greek, Cyrillic, subscripts, arrows and common signs, which DejaVu Sans has.
_RARE = re.compile("[^\x20-\u045f\u2080-\u209c\u2190-\u22ffᵢⱼ…]")


@contextmanager
def font_environment() -> Iterator[dict[str, str]]:
    """Variables that show Fontconfig the system's fonts and the DejaVu that matplotlib ships."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fonts.conf")
        path.write_text(_settings(), encoding="utf-8")
        yield {"FONTCONFIG_FILE": str(path)}


def note_missing_letters(text: str) -> None:
    if not (missing := set(_RARE.findall(text))):
        return
    from matplotlib.font_manager import findSystemFonts, get_font

    for path in (str(_dejavu_folder() / "DejaVuSans.ttf"), *findSystemFonts()):
        with suppress(OSError, RuntimeError):  # Not every file among the fonts can be read.
            font = get_font(path)
            missing = {letter for letter in missing if not font.get_char_index(ord(letter))}
        if not missing:
            return
    message = f"no installed font has {listing(sorted(missing))}; install one, or draw an SVG"
    warnings.warn(Note(message), stacklevel=2)


def _settings() -> str:
    template = Path(__file__).with_name("fonts.conf").read_text(encoding="utf-8")
    return template.replace("$dejavu", escape(str(_dejavu_folder())))


def _dejavu_folder() -> Path:
    """Found without importing matplotlib, which would take longer than the drawing."""
    package = find_spec("matplotlib")
    return Path((package and package.origin) or "").parent / "mpl-data" / "fonts" / "ttf"
