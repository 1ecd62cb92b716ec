"""Making a user's text inert in each table format."""

import re
import unicodedata

from gatesim.data.spreadsheet import protect

_MARKDOWN = {ord(mark): f"\\{mark}" for mark in "\\`*_[]|~$"} | {
    ord("&"): "&amp;",
    ord("<"): "&lt;",
    ord(">"): "&gt;",
}


def for_csv(text: str) -> str:
    text = protect(text)
    if re.search(r'[,;"\t\r\n]|^\s|\s$', text):
        return '"{}"'.format(text.replace('"', '""'))
    return text


def for_json(text: str) -> str:
    import json

    return json.dumps(text, ensure_ascii=False)


def for_markdown(text: str) -> str:
    return text.translate(_MARKDOWN)


def screen_width(text: str) -> int:
    """The columns that the text takes in a terminal."""
    if text.isascii():
        return len(text)
    visible = (c for c in text if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)
