"""What a check sets out to prove: some claims, each to hold on every row that is assumed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from gatesim.checking.ports import Matching
from gatesim.checking.regions import Region, region_of
from gatesim.engine.conditions.formulas import (
    Condition,
    Formula,
    Meaning,
    Quantity,
    Readings,
    parse_expect,
    total,
)
from gatesim.engine.conditions.probes import NUMERIC, Probe, compared
from gatesim.model.circuit import Circuit
from gatesim.model.names import unused_name
from gatesim.model.neuron import LEVELS

Role = Literal["circuit", "reference", "dont_care"]

Settled = Mapping[Role, Mapping[str, int]]
"""For each side, the neurons that are 0 or 1 on every row of the region, with that bit."""


@dataclass(frozen=True, eq=False)
class Side:
    """A circuit that takes part, each input's place in the row, and what is read of it."""

    role: Role
    circuit: Circuit
    places: Mapping[str, int]
    probes: Sequence[Probe]

    @classmethod
    def of(cls, circuit: Circuit, probes: Iterable[Probe] = ()) -> Side:
        """The circuit that is checked, whose inputs come first in a row."""
        return cls("circuit", circuit, _places(circuit.inputs), list(dict.fromkeys(probes)))

    @property
    def signals(self) -> list[str]:
        return [probe.signal for probe in self.probes]

    def inputs(self, bits: Sequence[Quantity]) -> dict[str, Quantity]:
        """The values of its inputs, given the bits of a row."""
        kinds = self.circuit.kinds
        return {name: level(kinds[name], bits[place]) for name, place in self.places.items()}


class Outcome(NamedTuple):
    """The two ends of a claim. `binding` is 0 on a row that the claim is not about."""

    actual: Quantity
    expected: Quantity
    binding: Quantity

    def broken(self) -> Quantity:
        return self.binding * (self.actual != self.expected)


class Pair(NamedTuple):
    """An output of the circuit, and the reference's."""

    ours: Probe
    theirs: Probe


class Claim(NamedTuple):
    """`outcome(readings, one)` takes each side's readings, and answers in the type of `one`."""

    target: str
    """An output, a bus, or the text of a formula."""
    outcome: Callable[[Mapping[Role, Readings], Quantity], Outcome]
    paired: Pair | None = None
    """The outputs, if the claim is that they are equal."""
    free: Probe | None = None
    """The don't-care that is high where the reference leaves that output free."""
    formula: Condition | None = None
    """The formula, if the claim is that it holds."""


@dataclass(frozen=True)
class Claims:
    inputs: Mapping[str, tuple[int, int]]
    """The inputs of a row, with their low and high values. The circuit's own come first."""
    sides: Mapping[Role, Side]
    each: Sequence[Claim]
    region: Region
    assumptions: Sequence[Condition] = ()
    """What is assumed of a row, besides that it is in the region."""

    @classmethod
    def about(cls, circuit: Circuit) -> Claims:
        """No claims yet, about every row of a circuit."""
        inputs = _input_levels(circuit)
        return cls(inputs, {"circuit": Side.of(circuit)}, [], Region.everything(len(inputs)))

    @property
    def circuit(self) -> Circuit:
        return self.sides["circuit"].circuit

    def outcomes(self, readings: Mapping[Role, Readings], one: Quantity) -> list[Outcome]:
        """An outcome for each claim, on rows of the region."""
        outcomes = [claim.outcome(readings, one) for claim in self.each]
        if not self.assumptions:
            return outcomes
        met = total([each.value(readings["circuit"], one) for each in self.assumptions])
        assumed = one * (met >= one * len(self.assumptions))
        return [outcome._replace(binding=outcome.binding * assumed) for outcome in outcomes]

    def adding(self, claims: Iterable[Claim], probes: Iterable[Probe]) -> Claims:
        """These too, which read the circuit through the probes."""
        side = Side.of(self.circuit, [*self.sides["circuit"].probes, *probes])
        return replace(self, sides={**self.sides, "circuit": side}, each=[*self.each, *claims])


def level(kind: str, bit: Quantity, one: Quantity = 1) -> Quantity:
    """The value that stands for low or high in a signal of this kind."""
    return one * bit * 2 - one if kind in ("bipolar", "sign", "tanh") else bit


def expect_claims(circuit: Circuit) -> Claims:
    """Each entry of the circuit's `expect` holds."""

    def claim(target: str, actual: Meaning, formula: Formula) -> Claim:
        def outcome(readings: Mapping[Role, Readings], one: Quantity) -> Outcome:
            own = readings["circuit"]
            return Outcome(actual.value(own, one), formula.value(own, one), one)

        return Claim(target, outcome)

    entries = parse_expect(circuit)
    probes = (p for actual, f in entries.values() for p in (*actual.multiples, *f.probes))
    each = (claim(target, *entry) for target, entry in entries.items())
    return Claims.about(circuit).adding(each, probes)


def reference_claims(circuit: Circuit, reference: Circuit, matching: Matching) -> Claims:
    """Each matched output equals the reference's, wherever the reference cares."""
    inputs, partners = _input_levels(circuit), dict(matching.inputs)
    for name, levels in _input_levels(reference).items():
        if name not in partners:
            partners[name] = unused_name(name, inputs)
            inputs[partners[name]] = levels
    places = _places(list(inputs))
    their_places = {name: places[partner] for name, partner in partners.items()}
    each = [_equal(circuit, our, reference, their) for their, our in matching.outputs.items()]
    pairs = [claim.paired for claim in each if claim.paired]
    sides = [
        Side.of(circuit, [pair.ours for pair in pairs]),
        Side("reference", reference, their_places, [pair.theirs for pair in pairs]),
    ]
    if dont_care := reference.dont_care:
        free_places = {name: their_places[name] for name in dont_care.inputs}
        sides.append(Side("dont_care", dont_care, free_places, [c.free for c in each if c.free]))
    by_role = {side.role: side for side in sides}
    return Claims(inputs, by_role, each, Region.everything(len(inputs)))


def _equal(circuit: Circuit, output: str, reference: Circuit, their_output: str) -> Claim:
    our = compared(circuit, circuit.output_signals[output])
    their = compared(reference, reference.output_signals[their_output])
    our_kind, their_kind = circuit.kinds[our.signal], reference.kinds[their.signal]
    frees = reference.dont_care.output_signals if reference.dont_care else {}
    free = Probe(frees[their_output]) if their_output in frees else None

    def outcome(readings: Mapping[Role, Readings], one: Quantity) -> Outcome:
        actual, expected = readings["circuit"][our], readings["reference"][their]
        if our_kind in NUMERIC or their_kind in NUMERIC:
            actual, expected = level(our_kind, actual, one), level(their_kind, expected, one)
        return Outcome(actual, expected, one - readings["dont_care"][free] if free else one)

    return Claim(output, outcome, Pair(our, their), free)


def proving(claims: Claims, formulas: Sequence[Condition]) -> Claims:
    """The claims, and that each formula holds."""

    def claim(formula: Condition) -> Claim:
        def outcome(readings: Mapping[Role, Readings], one: Quantity) -> Outcome:
            return Outcome(formula.value(readings["circuit"], one), one, one)

        return Claim(formula.text, outcome, formula=formula)

    return claims.adding(map(claim, formulas), _probes_of(formulas))


def assuming(claims: Claims, assumptions: Sequence[Condition]) -> Claims:
    """The claims, about only the rows that meet the assumptions."""
    if not assumptions:
        return claims
    region, others = region_of(claims.circuit, assumptions, len(claims.inputs))
    return replace(claims.adding([], _probes_of(others)), region=region, assumptions=others)


def vacuity_claims(claims: Claims) -> Claims | None:
    """The one claim that no row is both assumed and cared about. None, if it is plainly false."""
    frees = [claim.free for claim in claims.each if claim.free]
    can_all_be_free = len(frees) == len(claims.each)
    if not (can_all_be_free or claims.assumptions):
        return None
    sides: dict[Role, Side] = {"circuit": Side.of(claims.circuit, _probes_of(claims.assumptions))}
    if can_all_be_free:
        sides["dont_care"] = claims.sides["dont_care"]

    def outcome(readings: Mapping[Role, Readings], one: Quantity) -> Outcome:
        if not can_all_be_free:
            return Outcome(one, one * 0, one)
        free = total([readings["dont_care"][probe] for probe in frees])
        return Outcome(one * (one * len(frees) > free), one * 0, one)

    return replace(claims, sides=sides, each=[Claim("", outcome)])


def _probes_of(formulas: Iterable[Formula]) -> list[Probe]:
    return [probe for formula in formulas for probe in formula.probes]


def _input_levels(circuit: Circuit) -> dict[str, tuple[int, int]]:
    return {name: LEVELS[circuit.kinds[name]] for name in circuit.inputs}


def _places(names: Sequence[str]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}
