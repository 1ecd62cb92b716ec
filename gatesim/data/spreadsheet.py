"""Text in a CSV cell that a spreadsheet will not run as a formula."""

import re

# Text that already starts with apostrophes gets one more, so that `unprotect` is an exact inverse.
# A signed number is left alone: a spreadsheet reads it as a number, which is what it is.
_RISKY = re.compile(r"'*(?:[\t\r]|\s*(?![-+]\d+(?:\.\d+)?\Z)[-+=@＝＋－＠])")


def protect(text: str) -> str:
    """The text, behind an apostrophe if it would start a formula. Quoting is the writer's job."""
    return f"'{text}" if _RISKY.match(text) else text


def unprotect(cell: str) -> str:
    """The text that `protect` was given."""
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell, 1) else cell
