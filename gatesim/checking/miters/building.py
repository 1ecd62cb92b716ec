"""The miter of some claims: a Boolean program with an output for each, high where it is broken."""

from gatesim.checking.claims import Claims, Outcome, Settled
from gatesim.engine.boolean.program import LOW, Logic, Program, inverted_if
from gatesim.engine.conditions.arithmetic import Sum
from gatesim.engine.conditions.probes import read_logic
from gatesim.model.memory import collector_paused


def build_miter(claims: Claims, logic: Logic, known: Settled) -> tuple[Program, list[Outcome]]:
    """Its inputs say which of the region's varying inputs differ from the centre.

    `known` has the literals of any neurons that are not to be lowered.
    """
    region, readings = claims.region, {}
    flips = dict(zip(region.varying, logic.inputs, strict=True))
    row = [inverted_if(flips.get(place, LOW), bit) for place, bit in enumerate(region.centre)]
    with collector_paused():
        for role, side in claims.sides.items():
            literals = {name: row[place] for name, place in side.places.items()}
            literals |= known.get(role, {})
            readings[role] = read_logic(side.circuit, side.probes, logic, literals, {})
        one = Sum(logic, constant=1)
        within = one * region.flips >= Sum(logic, [(1, flips[place]) for place in region.counted])
        outcomes = claims.outcomes(readings, one)
        if region.counted:
            outcomes = [each._replace(binding=each.binding * within) for each in outcomes]
        return logic.program([outcome.broken().reaches(1) for outcome in outcomes]), outcomes
