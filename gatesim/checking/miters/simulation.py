"""Looking for a high output of a miter by simulation: on samples, or on every row that matters."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from gatesim.checking.findings import Findings, Search
from gatesim.checking.miters.sampling import Samples
from gatesim.engine.boolean.program import Program, cone_of, cut_out
from gatesim.engine.rows import first_high, row_bits
from gatesim.engine.runners.exhaustive import scan_for_high, seconds_to_run
from gatesim.engine.runners.integers import simulate_outputs

_MOST_INPUTS = 40
_MOST_GROUPS = 64
_SPARE_INPUTS = 6
"""A claim that is narrower still is better off alone: a wide group may never get its turn."""

Support = frozenset[int]
"""The input variables that a signal reads."""


class Group(NamedTuple):
    """Claims to simulate together, and the forecast for that."""

    seconds: float
    claims: Sequence[int]


def try_samples(miter: Program, samples: Samples, findings: Findings) -> None:
    """Refute what the samples can, starting with the earliest and using few of them."""
    highs = simulate_outputs(miter, *samples)
    broken = [claim for claim in findings.pending if highs[claim]]
    row_of, used = cache(samples.row), 0
    for claim in sorted(broken, key=lambda claim: first_high(highs[claim])):
        sample = first_high(highs[claim] & used or highs[claim])
        used |= 1 << sample
        findings.refute(claim, row_of(sample))


def try_every_row(miter: Program, claims: Sequence[int], findings: Findings) -> Search:
    """Try every value of the inputs that the claims read. Each broken one gets its first row."""
    while claims := [claim for claim in claims if claim in findings.pending]:
        inputs, part = _part(miter, claims)
        for searched, row in scan_for_high(part):
            if row is not None:
                bits = dict(zip(inputs, row_bits(row, part.inputs), strict=True))
                patterns = [bits.get(variable, 0) for variable in range(1, miter.first_gate)]
                try_samples(miter, Samples(patterns, 1), findings)
            elif searched == 1 << part.inputs:
                findings.pending.difference_update(claims)
            yield searched / (1 << part.inputs)


def narrow_supports(miter: Program) -> dict[int, Support]:
    """The support of each claim that reads few enough inputs for simulation to be thinkable."""
    supports: list[Support | None] = [Support()]
    supports += (Support([variable]) for variable in range(1, miter.first_gate))
    for _, a, b, c in miter.gates:
        x, y, z = supports[a >> 1], supports[b >> 1], supports[c >> 1]
        if x is None or y is None or z is None:
            supports.append(None)
        else:  # Most gates can share the set of an operand.
            union = x if y <= x and z <= x else y if x <= y and z <= y else x | y | z
            supports.append(union if len(union) <= _MOST_INPUTS else None)
    found = enumerate(supports[literal >> 1] for literal in miter.outputs)
    return {claim: support for claim, support in found if support is not None}


def groups(miter: Program, supports: Mapping[int, Support]) -> list[Group]:
    """The claims, grouped by their inputs, cheapest first. Any left over are for SAT."""
    members: dict[Support, list[int]] = {}
    for claim, support in sorted(supports.items(), key=lambda entry: -len(entry[1])):
        wider = (s for s in members if support <= s and len(s) <= len(support) + _SPARE_INPUTS)
        home = next(wider, support)
        if home in members or len(members) < _MOST_GROUPS:
            members.setdefault(home, []).append(claim)
    return sorted(
        Group(seconds_to_run(_part(miter, claims)[1]), claims) for claims in members.values()
    )


def _part(miter: Program, claims: Sequence[int]) -> tuple[Sequence[int], Program]:
    """The input variables that the claims read, and their program on those alone."""
    outputs = [miter.outputs[claim] for claim in claims]
    cone = cone_of(miter, outputs)
    return cone.leaves, cut_out(miter, cone, outputs)
