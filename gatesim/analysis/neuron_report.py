"""What one neuron does, over all the values of its own inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from gatesim.analysis.gate_names import count_needed, gate_of
from gatesim.analysis.margins import find_margins, ignored_count
from gatesim.analysis.rule import FiringRule, rule_of
from gatesim.model.errors import counted
from gatesim.model.formulas.tokens import written_name
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS, Neuron
from gatesim.model.numbers import Number, simplest

_LISTED_FAN_IN = 12
"""Ties are counted by listing every row, which is quick up to this many inputs."""
# So that each fits on a line of the report:
_MOST_TIES = 8
_SPELLED_FAN_IN = 8
_MOST_PRODUCTS = 6


@dataclass(frozen=True)
class NeuronReport:
    """Margins and ties are for step and sign neurons that read only two-valued signals."""

    name: str
    sources: tuple[str, ...]
    function: str
    """A formula where one is short, else a description."""
    gate: str | None = None
    margin: Number | None = None
    """No row's sum is nearer than this to the threshold."""
    margin_at_most: Number | None = None
    """Some row's sum is this near. It equals `margin`, unless that is only a bound."""
    tolerance: Fraction | None = None
    """No output changes while each weight is wrong by less than this fraction of itself."""
    tolerance_exact: bool = True
    """False if the neuron may tolerate more."""
    ties: tuple[str, ...] = ()
    """Some rows whose sum is on the threshold, with a 1 for each source that is high."""
    tie_count: int | None = 0
    """The number of such rows, or None if they were not all counted."""
    ignored: tuple[str, ...] | None = ()
    """The sources that never matter, or None if finding them is out of reach."""
    constant: bool = False
    unused: bool = False
    """No output depends on it."""

    @property
    def exact(self) -> bool:
        settled = self.margin == self.margin_at_most and self.tolerance_exact
        return settled and self.ignored is not None


def report_on(neuron: Neuron, kinds: Mapping[str, str], effort: int) -> NeuronReport:
    sources = tuple(neuron.weights)
    rule = rule_of(neuron, kinds)
    if rule is None:
        # A source of weight 0 still reaches a unit through the rest of its layer.
        alone = neuron.activation not in LAYER_ACTIVATIONS
        zeros = tuple(source for source in sources if alone and not neuron.weights[source])
        function = f"{neuron.activation} of {counted(len(sources), 'input')}"
        constant = alone and zeros == sources
        return NeuronReport(neuron.name, sources, function, ignored=zeros, constant=constant)
    count = ignored_count(rule, effort)
    kept = rule.without_smallest(count or 0)
    mattering = set(kept.sources)
    report = NeuronReport(
        neuron.name,
        sources,
        _function(kept, sources, LEVELS[neuron.activation]),
        gate_of(rule) if len(mattering) == len(sources) else None,
        ignored=None if count is None else tuple(s for s in sources if s not in mattering),
        constant=rule.constant is not None,
    )
    return _with_margins(report, neuron, rule, kinds, effort)


def _with_margins(
    report: NeuronReport, neuron: Neuron, rule: FiringRule, kinds: Mapping[str, str], effort: int
) -> NeuronReport:
    bipolar = [LEVELS[kinds[source]][0] < 0 for source in rule.sources]
    found = find_margins(rule, bipolar, effort)
    unit = Fraction(1, neuron.bias.denominator)
    if rule.sources:
        unit = abs(Fraction(neuron.weights[rule.sources[0]])) * (1 + bipolar[0]) / rule.weights[0]
    ties: list[str] = []
    tie_count = 0 if found.least_margin else None
    if found.tie is not None and len(report.sources) <= _LISTED_FAN_IN:
        ties = _all_ties(rule, report.sources)
        tie_count = len(ties)
    elif found.tie is not None:
        high = rule.high_sources(found.tie)
        ties = ["".join("01"[source in high] for source in report.sources)]
    return replace(
        report,
        margin=simplest(found.least_margin * unit),
        margin_at_most=simplest(found.most_margin * unit),
        tolerance=found.tolerance,
        tolerance_exact=found.tolerance_exact,
        ties=tuple(ties[:_MOST_TIES]),
        tie_count=tie_count,
    )


def _all_ties(rule: FiringRule, sources: Sequence[str]) -> list[str]:
    terms = zip(rule.sources, rule.weights, rule.inverted, strict=True)
    shares = {source: (weight, 0) if flip else (0, weight) for source, weight, flip in terms}
    totals = [0]
    for source in sources:
        totals = [total + share for total in totals for share in shares.get(source, (0, 0))]
    rows = (row for row, total in enumerate(totals) if total == rule.tie)
    return [f"{row:0{len(sources)}b}" for row in rows if sources]


def _function(rule: FiringRule, order: Sequence[str], levels: tuple[int, int]) -> str:
    """The rule, whose sources all matter, as a formula if that is short."""
    if rule.constant is not None:
        return f"constant {levels[rule.constant]}"
    flips = dict(zip(rule.sources, rule.inverted, strict=True))
    names = [source for source in order if source in flips]
    gate, needed = gate_of(rule), count_needed(rule)
    if len(names) > _SPELLED_FAN_IN:
        what = gate or (f"at least {needed}" if needed else "threshold function")
        inverted = sum(rule.inverted) if needed and not gate else 0
        return f"{what} of {len(names):,} inputs" + f", {inverted:,} inverted" * (inverted > 0)
    if gate and len(names) > 1:
        return f"{'MAJORITY' if gate == 'MAJ' else gate}({', '.join(map(written_name, names))})"
    literals = {name: "NOT " * flips[name] + written_name(name) for name in names}
    if needed and 1 < needed < len(names):
        return f"at least {needed} of {', '.join(literals.values())}"
    weight = dict(zip(rule.sources, rule.weights, strict=True)).__getitem__
    # The sets that just reach the threshold are the prime implicants, and all are needed.
    products = [
        [literals[name] for name in chosen]
        for size in range(1, len(names) + 1)
        for chosen in combinations(names, size)
        if 0 <= sum(map(weight, chosen)) - rule.least < min(map(weight, chosen))
    ]
    if len(products) > _MOST_PRODUCTS and needed is None:
        return f"threshold function of {len(names)} inputs"
    return " OR ".join(
        f"({' AND '.join(product)})" if len(products) > 1 < len(product) else " AND ".join(product)
        for product in products
    )
