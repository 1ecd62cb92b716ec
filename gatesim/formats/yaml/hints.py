"""Slips in YAML's syntax, told in a circuit author's terms and with what to write."""

import re
from typing import Any, NamedTuple

import yaml

from gatesim.model import limits
from gatesim.model.errors import Place, Problem, Source

LOOP_ATTEMPT = re.compile(r"for +\S+ +in\b", re.IGNORECASE)
"""A key that was likely meant as a loop, such as `for i in range(n)`."""

_TAG_FIX = 'For NOT write `not a`, or put the formula in quotes: "!a".'
_TAG = "`!` starts a YAML tag, and a circuit file has none"

# What to look for on the lines that the parser complains of: the group marks the column.
_SLIPS = (
    (r"^ *(\t)", "YAML does not allow a tab as indent", "Indent with spaces."),
    (r"(?:^ *|:)(\xa0)", "this is a no-break space", "Type a plain space in its place."),
    (r"^ *(```)", "this is a Markdown fence, not YAML", "Remove the lines of backticks."),
    (r"(?:: +|- +|[\[,] *)(!)", _TAG, _TAG_FIX),
    (
        r"(?:^ *|: +|- +|[\[{,] *)(`)",
        "YAML does not allow a backtick at the start of a value",
        'Put the whole name or formula in quotes: "`a b` and c".',
    ),
    (
        r"[\[{](?:[^\"']*?[ ,])??([^\s\"'\[\]{},:]+\[)",
        "inside [ ] or { }, YAML reads the `[` in a name as the start of a list",
        'Put the name in quotes: "a[0]".',
    ),
    (
        r"(?:^ *|[{,] *)[\w.]+(:)[^\s:]",
        "a colon needs a space after it",
        "Write `key: value`.",
    ),
    (r"^ *[\w.]+ *(=)", "YAML uses a colon, not `=`", "Write `key: value`."),
    (
        r": +('+) +[^\s',\]}]",
        "YAML does not allow text after the closing quote",
        'Put the whole formula in quotes, and an odd name in backticks: "`a b` and c".',
    ),
    (r"(?:^| )(//)", "a YAML comment starts with `#`", "Write `#` in place of `//`."),
    (
        r"^ *[\w.]+: +[^\s\"'\[{][^#]*?(:)(?: |$)",
        "YAML reads this second colon as the start of another mapping",
        "Put text with a colon in quotes, and a mapping in { } or on lines of its own.",
    ),
)
_FIXES = {
    "',' or ']'": "Put a comma between items, and close each `[` with `]`.",
    "',' or '}'": "Put a comma between items, and close each `{` with `}`.",
    "quoted scalar": "Close the quotes. Inside double quotes, write a backslash twice.",
    "expected ':'": "Write `key: value`.",
    "cannot start": "Put the value in quotes.",
    "anchor": "Put the value in quotes.",
    "alias": "Put the value in quotes.",
}
_LONGEST_SEARCHED = 1000


class Mark(NamedTuple):
    """Like a parser's mark, for an item that the expansion made."""

    name: Source
    line: int
    column: int
    turn: str


def place_of(mark: Any) -> Place:
    """The place of a parser's mark, whose `name` is the file's Source."""
    return Place(mark.name, mark.line + 1, mark.column + 1, mark.turn if type(mark) is Mark else "")


def tag_problem(at: Place) -> Problem:
    return Problem(_TAG, at, _TAG_FIX)


def loop_problem(at: Place) -> Problem:
    fix = "Write `for i in 0..n-1:`. Both ends are included."
    return Problem("this is not how a loop is written", at, fix)


def dollar_fix(text: str, at: Place) -> str | None:
    """For text that is no number or range, if it lacks a `$`, or its `$` was not filled in."""
    if not at.turn:
        return "`$` needs `params`, such as `params: {n: 8}`." if "$" in text else None
    for variable in re.findall(r"(\w+) = ", at.turn):
        if re.search(rf"(?:\b|\.\.\w*){variable}\b", text):
            return f"For the value of `{variable}`, write `${variable}` or `$({variable} - 1)`."
    return None


def depth_problem(at: Place) -> Problem:
    return Problem(f"YAML may nest at most {limits.NESTING} levels deep", at, "Flatten it.")


def split_value(value: str, piece: str, at: Place) -> Problem | None:
    """The mistake, if a comma inside { } cut `piece` from `value` against the author's wish."""
    if value.count("(") > value.count(")"):
        return Problem(
            "inside { }, YAML splits this formula at its comma",
            at,
            "Put the formula in quotes, or write each node on a line of its own.",
        )
    if re.fullmatch(r"[-+−]?\d+,\d+", f"{value},{piece}"):
        fix = f"Write `{value}.{piece}`, with a point."
        return Problem(f"`{value},{piece}` is not a number", at, fix)
    return None


def syntax_problem(error: yaml.YAMLError, source: Source) -> Problem:
    if not isinstance(error, yaml.MarkedYAMLError):
        return _forbidden_character(error, source)
    at = place_of(error.problem_mark)
    if "nesting depth" in str(error.problem):  # The parser looks ahead, and has a limit of its own.
        return depth_problem(at)
    began = place_of(error.context_mark or error.problem_mark)
    # A block begins far from its mistake; a key or a bracket begins at it.
    in_block = "block" in str(error.context)
    # Text that lacks its colon runs on, and the parser trips over the colon of the next line.
    ran_on = "mapping values" in str(error.problem)
    lines = [at.line] if in_block else [at.line, began.line - ran_on]
    for line in [1] if source.text.startswith("//") else lines:
        if slip := _slip_on(Place(source, line)):
            return slip
    said = f"{error.problem} {error.context or ''}".strip()
    fix = next((fix for words, fix in _FIXES.items() if words in said), None)
    see = () if in_block or began.line == at.line else (("it begins here", began),)
    return Problem(
        f"this is not valid YAML: {said}",
        at,
        fix or "Check the indent: the keys of one mapping start in the same column.",
        see,
    )


def _slip_on(at: Place) -> Problem | None:
    line = at.line_text[:_LONGEST_SEARCHED]
    # Comments and quoted text hold no slips.
    code = re.sub(r"\"[^\"]*\"|'[^']*'|(?:^| )#.*", lambda found: "'" * len(found[0]), line)
    for pattern, message, fix in _SLIPS:
        if found := re.search(pattern, code):
            return Problem(message, at._replace(column=found.start(1) + 1), fix)
    return None


def _forbidden_character(error: Any, source: Source) -> Problem:
    before = Source("", source.text.partition(chr(error.character))[0]).lines
    at = Place(source, len(before), len(before[-1]) + 1)
    message = f"YAML does not allow the character U+{error.character:04X}"
    return Problem(message, at, "Remove it, and check that this is a text file.")
