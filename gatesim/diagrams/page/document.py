"""The interactive page: one HTML file that holds the pictures, the circuit and the scripts."""

import json
import re
import zlib
from html import escape
from pathlib import Path
from string import Template

from gatesim.diagrams.page.data import circuit_data
from gatesim.diagrams.page.sheets import Sheets, View
from gatesim.diagrams.render.lettering import printable
from gatesim.diagrams.render.themes import THEMES, Theme
from gatesim.diagrams.wording import Options, Wording
from gatesim.model.circuit import Circuit
from gatesim.model.memory import collector_paused

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


@collector_paused()
def page_text(
    circuit: Circuit, options: Options, theme: str | None, only: View | None = None
) -> str:
    """With no theme, the page is light or dark as the reader's system is.

    A page from `watch` has `only` one picture, so that it is quick to make, and asks for others.
    """
    colours = Theme(*(f"var(--{name})" for name in Theme._fields))
    if theme and THEMES[theme].monochrome:
        colours = colours._replace(negative=colours.positive)
    sheets, title = Sheets(circuit, options, colours, only), Wording(circuit, options, {}).title()
    data = circuit_data(circuit, options) | {"name": title, "styles": sheets.styles}
    data |= {
        "fingerprint": zlib.crc32(
            json.dumps([data, theme, [sheet["boxes"] for sheet in sheets.data]]).encode()
        ),
        "view": sheets.first_view._asdict(),
        "sheets": sheets.data,
        "symbols": sheets.symbols.data,
    }
    return _filled(
        title=title,
        description="" if options.hide else circuit.description,
        theme=theme,
        pictures="".join(sheets.pictures),
        data=data,
    )


def empty_page(title: str) -> str:
    """For `watch` to report on, until there is a circuit to show."""
    return _filled(title=title, description="", theme=None, pictures="", data=None)


def _filled(*, title: str, description: str, theme: str | None, pictures: str, data: object) -> str:
    return Template(_asset("page.html")).substitute(
        title=escape(printable(title)),
        description=escape(printable(description)),
        theme=theme or "",
        style=_colours() + _asset("page.css"),
        pictures=pictures,
        # So that no name can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=_bundled("main.js", set()),
    )


def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def _bundled(name: str, included: set[str]) -> str:
    """A module as plain script, in which each import is replaced by what it imports, once."""
    if name in included:
        return ""
    included.add(name)
    text = re.sub("(?m)^export ", "", _asset(f"scripts/{name}"))
    return _IMPORT.sub(lambda statement: _bundled(statement[1], included), text)


def _colours() -> str:
    def block(theme: str) -> str:
        colours = "".join(f"--{name}:{value};" for name, value in THEMES[theme]._asdict().items())
        return f"{{color-scheme:{'dark' if theme == 'dark' else 'light'};{colours}}}"

    chosen = "".join(f":root[data-theme={theme}]{block(theme)}\n" for theme in THEMES)
    system = f'@media (prefers-color-scheme: dark){{:root[data-theme=""]{block("dark")}}}\n'
    return f":root{block('light')}\n{chosen}{system}"
