"""`check` with one method of proof in the place of its own choice, so that tests compare them."""

from importlib import import_module
from unittest.mock import patch

import gatesim
from gatesim.checking.algebra import rewrite
from gatesim.checking.miter import build_miter
from gatesim.checking.sampling import random_rows
from gatesim.checking.simulation import try_every_row
from gatesim.checking.sweeping import sweep


def by_simulation(claims, findings, deadline):
    return try_every_row(build_miter(claims)[0], sorted(findings.pending), findings)


def by_sat(claims, findings, deadline):
    program, _ = build_miter(claims)
    return sweep(program, random_rows(program.inputs, 13), findings)


def by_algebra(claims, findings, deadline):
    """SAT finishes what algebra gives up."""
    for claim, outcome in enumerate(build_miter(claims)[1]):
        yield from rewrite(outcome.actual - outcome.expected, claim, findings)
    yield from by_sat(claims, findings, deadline)


def check_by(method, *circuits):
    if method == "auto":
        return gatesim.check(*circuits)
    search = {"simulation": by_simulation, "sat": by_sat, "algebra": by_algebra}[method]
    with patch.object(import_module(gatesim.check.__module__), "search_miter", search):
        return gatesim.check(*circuits)
