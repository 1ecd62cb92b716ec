"""Finding the bundled circuits."""

import os
import re
from pathlib import Path
from textwrap import indent

from gatesim.model.errors import CircuitError, suggestion


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _folder().glob("*.yaml"))


def bundled_path(name: str) -> Path:
    names = bundled_names()
    if name not in names:
        fix = _other_meaning(name) or suggestion(name, names) or "`gatesim examples` lists them."
        raise CircuitError(f"there is no bundled circuit `{name}`", fix=fix)
    return _folder() / f"{name}.yaml"


def standalone_text(name: str) -> str:
    """A bundled file, comments and all, with the bundled circuits that it uses under `circuits:`.

    A file beside it comes before a bundled circuit, so a plain copy would pick up, say, the
    user's own `full_adder.yaml`.
    """
    text, needed = bundled_path(name).read_text("utf-8"), [name]
    for user in needed:
        for use in re.findall(r"\buse: (\w+)", bundled_path(user).read_text("utf-8")):
            if use in bundled_names() and use not in needed:
                needed.append(use)
    if needed[1:] and "\ncircuits:\n" not in text:  # Where there is one, it is the last section.
        text += "\ncircuits:\n"
    for use in needed[1:]:
        text += f"  {use}:\n{indent(bundled_path(use).read_text('utf-8'), '    ')}"
    return text


def bundled_descriptions() -> dict[str, str]:
    """Each name, and the line that describes it. No circuit is built for this."""
    import yaml

    from gatesim.formats.yaml.tree import Loader

    texts = {name: bundled_path(name).read_bytes() for name in bundled_names()}
    return {name: yaml.load(text, Loader)["description"] for name, text in texts.items()}


def _other_meaning(word: str) -> str | None:
    """What to write, if the word was not meant as a bundled name."""
    if os.path.isdir(word):
        return f"It is a folder. Name a file in it, or for `check` all of them: {word}/*.yaml"
    if files := [path for path in (f"{word}.yaml", f"./{word}") if os.path.isfile(path)]:
        return f"For the file, write `{files[0]}`."
    if "\n" in word:
        return "For YAML text, use `gatesim.loads`."
    return "For a formula, use -e (in Python, `from_formula`)." if " " in word else None


def _folder() -> Path:
    """Inside the package once it is installed; beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "circuits" if (package / "circuits").is_dir() else package.parent / "circuits"
