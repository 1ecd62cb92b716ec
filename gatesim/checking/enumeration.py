"""Proving claims about circuits whose neurons are not all two-valued, by evaluating every row."""

import time
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from gatesim.checking.claims import NUMERIC, Claims, level
from gatesim.checking.findings import Findings, Search
from gatesim.checking.replay import replay
from gatesim.engine.rows import row_bits
from gatesim.model.errors import CircuitError
from gatesim.model.neuron import LAYER_ACTIVATIONS

if TYPE_CHECKING:
    from gatesim.engine.numeric.signals import Array

_MOST_INPUTS = 32
_PLAIN_WORK = 20_000  # Rows times edges that take less time than importing NumPy.
_SAMPLES = 2048
_IN_ORDER_INPUTS = 16
_BLOCK_SECONDS = 0.05
_LARGEST_BLOCK = 2**15


def search_rows(claims: Claims, findings: Findings) -> Search:
    """Past _MOST_INPUTS this can find a difference, and otherwise refuses."""
    _prove_copies(claims, findings)
    if not findings.pending:
        return
    inputs = len(claims.inputs)
    edges = sum(side.circuit.graph.number_of_edges() + 10 for side in claims.sides)
    if edges << inputs <= _PLAIN_WORK:
        for row in range(1 << inputs):
            _confirm(claims, row, findings)
    else:
        if inputs > _IN_ORDER_INPUTS:
            generator = Random(0)
            samples = [generator.getrandbits(inputs) for _ in range(_SAMPLES)]
            yield from (0 for _ in _try_in_blocks(claims, samples, findings))
        if inputs > _MOST_INPUTS:
            if findings.rows:
                return
            raise CircuitError(
                f"a proof is limited to {_MOST_INPUTS} inputs unless every neuron is step or sign, "
                f"and this needs {inputs}",
                fix=f"No difference was found on {_SAMPLES:,} random rows. Check a part at a time.",
            )
        yield from _try_in_blocks(claims, range(1 << inputs), findings)
    findings.pending.clear()


def _prove_copies(claims: Claims, findings: Findings) -> None:
    """Prove each output whose neurons are the reference's but for their names and order.

    Floats that must agree to the last bit are slow to compare, and seldom do so otherwise.
    """
    if len(claims.sides) < 2:
        return
    known: dict[object, int] = {}
    shown = []
    for circuit, places, signals in claims.sides[:2]:
        kinds = circuit.kinds
        numbers = {x: known.setdefault((p, kinds[x]), len(known)) for x, p in places.items()}
        for neuron in circuit.neurons(circuit.cone(signals)):
            terms = sorted((numbers[source], w) for source, w in neuron.weights.items())
            rule = neuron.activation, bool(neuron.fire_on_tie), neuron.bias, *terms
            # A unit that depends on its whole layer is taken as unlike any other.
            key = object() if neuron.activation in LAYER_ACTIVATIONS else rule
            numbers[neuron.name] = known.setdefault(key, len(known))
        shown.append([numbers[signal] for signal in signals])
    for claim, (ours, theirs) in enumerate(zip(*shown, strict=True)):
        if ours == theirs:
            findings.prove(claim)


def _try_in_blocks(claims: Claims, rows: Sequence[int], findings: Findings) -> Search:
    """Long numbers are far slower than short ones, so the size of a block follows the clock.

    Rows are confirmed in order, so that what is found does not depend on those sizes.
    """
    done, size = 0, 16
    while done < len(rows) and findings.pending:
        yield done / len(rows)
        start, block = time.monotonic(), rows[done : done + size]
        broken = _broken(claims, block)
        while (suspects := broken[list(findings.pending)].any(axis=0)).any():
            first = int(suspects.argmax())
            _confirm(claims, block[first], findings)
            broken[:, first] = False
            yield done / len(rows)
        done += size
        if time.monotonic() - start < _BLOCK_SECONDS:
            size = min(2 * size, _LARGEST_BLOCK)


def _broken(claims: Claims, rows: Sequence[int]) -> "Array":
    """Claims × rows of where each is broken."""
    import numpy as np

    from gatesim.engine.conditions.ratios import Ratios
    from gatesim.engine.numeric.columns import high_columns, ratio_columns

    inputs, count = len(claims.inputs), len(rows)
    if isinstance(rows, range):
        bits = np.arange(rows.start, rows.stop) >> np.arange(inputs - 1, -1, -1)[:, None] & 1
    else:
        bits = np.array([row_bits(row, inputs) for row in rows]).T
    readings = []
    for circuit, places, signals in claims.sides:
        kinds = circuit.kinds
        given = {name: level(kinds[name], bits[place]) for name, place in places.items()}
        numeric = [signal for signal in signals if kinds[signal] in NUMERIC]
        others = [signal for signal in signals if kinds[signal] not in NUMERIC]
        found = [Ratios.of(*pairs.T) for pairs in ratio_columns(circuit, given, numeric, count)]
        found += map(Ratios, high_columns(circuit, given, others, count))
        readings.append(dict(zip([*numeric, *others], found, strict=True)))
    outcomes = claims.outcomes(readings, Ratios(np.ones(count, np.int64)))
    return np.array([outcome.broken().whole != 0 for outcome in outcomes])


def _confirm(claims: Claims, row: int, findings: Findings) -> None:
    wrong = {value.output for value in replay(claims, row).wrong}
    for claim, target in enumerate(claims.targets):
        if target in wrong:
            findings.refute(claim, row)
