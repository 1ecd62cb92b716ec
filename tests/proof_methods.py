"""`check` with one method of proof in the place of its own choice, so that tests compare them."""

from unittest.mock import patch

import gatesim
from gatesim.checking import search
from gatesim.checking.miters.algebra import rewrite
from gatesim.checking.miters.building import build_miter
from gatesim.checking.miters.sampling import random_rows
from gatesim.checking.miters.simulation import try_every_row
from gatesim.checking.miters.sweeping import sweep
from gatesim.engine.boolean.program import Logic


def miter(claims):
    return build_miter(claims, Logic(len(claims.inputs)), {})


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
