"""`check` with one method of proof in the place of its own choice, so that tests compare them."""

from unittest.mock import patch

import gatesim
from gatesim.checking import search
from gatesim.checking.algebra import rewrite
from gatesim.checking.miter import build_miter
from gatesim.checking.sampling import random_rows
from gatesim.checking.simulation import try_every_row
from gatesim.checking.sweeping import sweep


def miter(claims):
    return build_miter(claims, {}, lambda: None)


def by_simulation(claims, findings, *rest):
    return try_every_row(miter(claims)[0], sorted(findings.pending), findings)


def by_sat(claims, findings, *rest):
    program, _ = miter(claims)
    return sweep(program, random_rows(program.inputs, 13), findings)


def by_algebra(claims, findings, *rest):
    """SAT finishes what algebra gives up."""
    for claim, outcome in enumerate(miter(claims)[1]):
        yield from rewrite(outcome.actual - outcome.expected, claim, findings)
    yield from by_sat(claims, findings, *rest)


def check_by(method, *circuits):
    if method == "auto":
        return gatesim.check(*circuits)
    found = {"simulation": by_simulation, "sat": by_sat, "algebra": by_algebra}[method]
    with patch.object(search, "search_miter", found):
        return gatesim.check(*circuits)
