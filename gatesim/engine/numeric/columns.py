"""Any circuit on many rows at once, with the plain evaluator's answers.

A block of rows is first computed in floats: exactly where the numbers are short enough to scale to
whole floats, and otherwise with a bound on the error. The few rows on which a decision falls within
that bound are then computed again, strictly, in Python's integers.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import lru_cache
from typing import Literal

import numpy as np

from gatesim.engine.numeric.blas import suitable_threads
from gatesim.engine.numeric.signals import (
    Array,
    Column,
    Signal,
    from_floats,
    input_signal,
    is_narrow,
    take_rows,
    widened,
)
from gatesim.engine.numeric.stages import Stage, matrix_groups
from gatesim.model.circuit import Circuit, Classifier
from gatesim.model.graph import Graph
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS, high_above

_BLOCK_ROWS = 8192  # Enough to hide the cost of a NumPy call, and few enough for the cache.
_BLOCK_VALUES = 2**23  # Bounds the memory that a wide circuit takes.

_Form = Literal["numbers", "texts", "floats", "ratios", "highs"]


def evaluate_columns(
    circuit: Circuit,
    columns: Mapping[str, Column],
    signals: Sequence[str],
    rows: int,
    *,
    exact: bool = True,
    classifiers: Sequence[Classifier] = (),
) -> list[Array]:
    """Each signal over the rows, given valid values for the inputs that they depend on.

    Two-valued signals are int8 and floats are float64. The rest are exact, as int64 or as objects;
    without `exact`, they are float64. After them come the class numbers of any `classifiers`.
    """
    form: _Form = "numbers" if exact else "floats"
    return _evaluator(circuit.graph, tuple(signals), tuple(classifiers), form).run(columns, rows)


def high_columns(
    circuit: Circuit, columns: Mapping[str, Column], signals: Sequence[str], rows: int
) -> list[Array]:
    """Where each signal is high. The floats of `evaluate_columns` cannot settle a near tie."""
    return _evaluator(circuit.graph, tuple(signals), (), "highs").run(columns, rows)


def ratio_columns(
    circuit: Circuit, columns: Mapping[str, Column], signals: Sequence[str], rows: int
) -> list[Array]:
    """Each signal as rows × (numerator, denominator).

    A float is the plain evaluator's, to the last bit.
    """
    return _evaluator(circuit.graph, tuple(signals), (), "ratios").run(columns, rows)


def class_columns(circuit: Circuit, columns: Mapping[str, Column], rows: int) -> list[Array]:
    """For each of `circuit.classifiers`, the name of each row's class."""
    return spelled_columns(circuit, columns, (), rows)[1]


def spelled_columns(
    circuit: Circuit, columns: Mapping[str, Column], signals: Sequence[str], rows: int
) -> tuple[list[Array], list[Array]]:
    """`evaluate_columns`, with objects as `format_number` spells them, and `class_columns`."""
    classifiers = circuit.classifiers
    found = _evaluator(circuit.graph, tuple(signals), classifiers, "texts").run(columns, rows)
    names = (np.array(classifier.classes, object) for classifier in classifiers)
    return found[: len(signals)], list(map(np.take, names, found[len(signals) :]))


class _Evaluator:
    def __init__(
        self,
        circuit: Circuit,
        signals: Sequence[str],
        classifiers: Sequence[Classifier],
        form: _Form,
    ) -> None:
        self.signals, self.classifiers, self.form = signals, classifiers, form
        self.kinds = circuit.kinds
        kept = {*signals, *(signal for c in classifiers for signal in c.signals)}
        self.stages = list(_stages(circuit, circuit.cone(kept)))
        self.edges = sum(len(stage.sources) * len(stage.names) for stage in self.stages)
        floats = {name for stage in self.stages if stage.gives_floats for name in stage.names}
        many_valued = {s for s in signals if self.kinds[s] not in LEVELS and form != "highs"}
        self.exact = set() if form == "floats" else many_valued - floats
        if form == "ratios":
            self.exact |= many_valued
        # Rounding matters in itself only where it reaches a result with no decision on the way.
        for stage in reversed(self.stages):
            if stage.activation not in LEVELS and not many_valued.isdisjoint(stage.names):
                stage.shown = True
                many_valued.update(stage.sources)
        last_reader = {source: stage for stage in self.stages for source in stage.sources}
        self.inputs = [name for name in circuit.inputs if name in kept or name in last_reader]
        self.released: dict[Stage, list[str]] = {stage: [] for stage in self.stages}
        for source in last_reader.keys() - kept:
            self.released[last_reader[source]].append(source)
        live = most = len(self.inputs) + 1
        for stage in self.stages:
            most = max(most, live + len(stage.names))
            live += len(stage.names) - len(self.released[stage])
        self.block_rows = max(16, min(_BLOCK_ROWS, _BLOCK_VALUES // most))

    def run(self, columns: Mapping[str, Column], rows: int) -> list[Array]:
        if not (self.signals or self.classifiers):
            return []
        if not rows:
            return [result[:0] for result in self.run(dict.fromkeys(self.inputs, 1), 1)]
        blocks = []
        threads = suitable_threads(self.edges) if rows >= _BLOCK_ROWS else nullcontext()
        with threads, np.errstate(all="ignore"):  # Overflow shows in the bounds.
            for start in range(0, rows, self.block_rows):
                span = slice(start, min(rows, start + self.block_rows))
                block = {name: take_rows(columns[name], span) for name in self.inputs}
                blocks.append(self._block(block, span.stop - start))
        return [np.concatenate(parts) for parts in zip(*blocks, strict=True)]

    def _block(self, columns: Mapping[str, Column], rows: int) -> list[Array]:
        results, doubt = self._pass(columns, rows, strict=False)
        again = np.flatnonzero(doubt)
        if not len(again):
            return results
        subset = {name: take_rows(column, again) for name, column in columns.items()}
        if narrow := {name: widened(c) for name, c in subset.items() if is_narrow(c)}:
            settled = self._block(subset | narrow, len(again))
        else:
            settled, _ = self._pass(subset, len(again), strict=True)
        if len(again) == rows:
            return settled
        results = [
            old.astype(np.result_type(old, new)) for old, new in zip(results, settled, strict=True)
        ]
        for result, values in zip(results, settled, strict=True):
            result[again] = values
        return results

    def _pass(
        self, columns: Mapping[str, Column], rows: int, strict: bool
    ) -> tuple[list[Array], Array]:
        """The signals and then the classes' numbers, and the rows on which they may be wrong."""
        signals = {name: input_signal(column, rows, strict) for name, column in columns.items()}
        doubt = np.zeros(rows, bool)
        winners: dict[str, Array] = {}
        floats: dict[str, Array] = {}
        for stage in self.stages:
            sums = stage.sums([signals[source] for source in stage.sources], rows, strict)
            if stage.activation in LAYER_ACTIVATIONS and self.classifiers:
                winners[stage.names[0]] = stage.winners(sums, doubt)
            if strict and stage.gives_floats:
                floats |= dict(zip(stage.names, stage.plain_floats(sums), strict=True))
                outputs = [from_floats(floats[name]) for name in stage.names]
            else:
                outputs = stage.outputs(sums, doubt)
            signals.update(zip(stage.names, outputs, strict=True))
            for source in self.released[stage]:
                del signals[source]
        if any(signals[name].error for name in self.exact):
            return [], np.ones(rows, bool)
        results = [self._result(s, signals[s], floats.get(s), doubt) for s in self.signals]
        for first, *_ in (classifier.signals for classifier in self.classifiers):
            if first not in winners:
                winners[first] = _is_high(signals[first], high_above(self.kinds[first]), doubt)
            results.append(winners[first])
        return results, doubt

    def _result(self, name: str, signal: Signal, plain: Array | None, doubt: Array) -> Array:
        """`plain` has the plain evaluator's floats, where a strict pass has found them."""
        if self.form == "highs":
            return _is_high(signal, high_above(self.kinds[name]), doubt)
        if self.form == "ratios":
            return signal.ratios()
        if self.kinds[name] in LEVELS:
            return signal.values.astype(np.int8)
        if name not in self.exact:
            return signal.floats() if plain is None else plain
        return signal.texts() if self.form == "texts" else signal.numbers()


@lru_cache(maxsize=8)
def _evaluator(
    graph: Graph, signals: Sequence[str], classifiers: Sequence[Classifier], form: _Form
) -> _Evaluator:
    """Kept by graph, which is compared by identity. Equal circuits may add up in other orders."""
    return _Evaluator(Circuit(graph), signals, classifiers, form)


def _stages(circuit: Circuit, names: Sequence[str]) -> Iterator[Stage]:
    floats: set[str] = set()
    for neurons in matrix_groups(circuit, names):
        stage = Stage(neurons, not floats.isdisjoint(neurons[0].weights))
        floats.update(stage.names if stage.gives_floats else ())
        yield stage


def _is_high(signal: Signal, cut: float, doubt: Array) -> Array:
    if signal.error:
        doubt |= ~(abs(signal.values - cut) > signal.error)
    high: Array = (signal.floats() > cut) if cut else (signal.values > 0)
    return high
