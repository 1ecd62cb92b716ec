"""Which standard gate a neuron is."""

from bisect import bisect_left
from itertools import accumulate

from gatesim.analysis.rule import FiringRule, rule_of
from gatesim.model.circuit import Circuit


def gate_name(circuit: Circuit, neuron_name: str) -> str | None:
    """AND, OR, NAND, NOR, NOT, BUF or MAJ, if the neuron is exactly that gate of all it reads."""
    neuron = circuit.neuron(neuron_name)
    rule = rule_of(neuron, circuit.kinds)
    return gate_of(rule) if rule and len(rule.sources) == len(neuron.weights) else None


def gate_of(rule: FiringRule) -> str | None:
    needed, fan_in = count_needed(rule), len(rule.sources)
    if needed is None or len(set(rule.inverted)) > 1:
        return None
    inverted = rule.inverted[0]
    if fan_in == 1:
        return "NOT" if inverted else "BUF"
    if needed == fan_in:
        return "NOR" if inverted else "AND"
    if needed == 1:
        return "NAND" if inverted else "OR"
    return "MAJ" if needed == fan_in // 2 + 1 and not inverted else None


def count_needed(rule: FiringRule) -> int | None:
    """The k for which the rule is "at least k sources are active", if there is one."""
    if rule.constant is not None:
        return None
    needed = bisect_left(list(accumulate(reversed(rule.weights))), rule.least) + 1
    return needed if sum(rule.weights[:needed]) >= rule.least else None
