"""Lists of rows: minterms `Σm(1,2)`, maxterms `ΠM(0,3)` and don't-cares `d(7)`."""

import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, counted
from gatesim.model.formulas.tokens import Token

_KINDS = {
    **dict.fromkeys(("m", "Σ", "Σm"), "m"),
    **dict.fromkeys(("M", "Π", "ΠM"), "M"),
    **dict.fromkeys(("d", "D", "Σd", "Πd", "ΣD", "ΠD"), "d"),
}


class RowList(NamedTuple):
    """`kind` is "m", "M" or "d". `rows` has each row's number, and its offset in the text."""

    kind: str
    rows: dict[int, int]


def read_rows(token: Token, inputs: Sequence[str], at: Place | None) -> RowList:
    def fail(message: str, offset: int, fix: str) -> NoReturn:
        raise CircuitError(message, at and at.shifted(offset), fix)

    head, _, body = token.text.partition("(")
    kind = _KINDS.get("".join(head.split()).replace("∑", "Σ").replace("∏", "Π"))
    if not kind:
        fix = "Write `Σm` for the rows that are 1, or `ΠM` for those that are 0."
        fail(f"`{head.strip()}` could mean minterms or maxterms", token.offset, fix)
    if not body.endswith(")"):
        fail("expected a closing bracket", token.end, "A list holds only numbers: `m(1,2,4)`.")
    if not inputs:
        fix = "Name them first, most significant on the left: `F(A,B,C) = Σm(1,2,4)`."
        fail("a list of rows needs declared inputs", token.offset, fix)
    rows: dict[int, int] = {}
    start = token.offset + len(head) + 1
    for entry in body[:-1].split(",") if body[:-1].strip() else ():
        number, offset = entry.strip(), start + len(entry) - len(entry.lstrip())
        if not re.fullmatch(f"0|[1-9][0-9]{{,{limits.DIGITS}}}", number):
            found = f"`{number[:40]}`" if number else "nothing"
            fix = "Write each row in decimal, with no leading zero, and commas between."
            fail(f"expected the number of a row, but found {found}", offset, fix)
        if int(number) >> len(inputs):
            message = f"there is no row {number[:40]} with {counted(len(inputs), 'input')}"
            fail(message, offset, f"The rows are 0 to {2 ** len(inputs) - 1}.")
        rows.setdefault(int(number), offset)
        start += len(entry) + 1
    limits.check_size(len(rows), len(rows) * len(inputs), at)
    return RowList(kind, rows)


def take_dont_cares(
    tokens: list[Token], inputs: Sequence[str], at: Place | None
) -> tuple[int, ...]:
    """Remove the `+ d(...)` that may end a formula, and give its rows. `tokens` is reversed."""
    if len(tokens) < 3 or tokens[1].kind != "list":
        return ()
    free = read_rows(tokens[1], inputs, at)
    if free.kind != "d":
        return ()
    is_joined = tokens[2].symbol in ("or", "and", "+", ",")
    del tokens[1 : 3 if is_joined else 2]
    for token in (token for token in tokens if token.kind == "list"):
        for row in read_rows(token, inputs, at).rows:
            if row in free.rows:
                message = f"row {row} is listed as a don't-care, and before that too"
                place = at and at.shifted(free.rows[row])
                raise CircuitError(message, place, "Keep it in one list.")
    return tuple(free.rows)
