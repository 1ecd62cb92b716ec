"""A circuit's size, and what each of its neurons does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse, islice

from gatesim.analysis.info_text import Analysis
from gatesim.analysis.neuron_report import NeuronReport, report_on
from gatesim.analysis.subset_sums import LEAST_EFFORT
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.minimization.summary import short_formulas
from gatesim.model.circuit import Circuit
from gatesim.model.memory import collector_paused
from gatesim.model.neuron import LEVELS
from gatesim.model.progress import Progress, unreported

_EFFORT, _MOST_EFFORT = 2**20, 2**16
"""The steps of search to share among wide neurons, and the most for one. Steps rather than seconds,
so that the result is the same on every machine."""
_WIDE = 16
"""A neuron with no more inputs than this needs only LEAST_EFFORT."""


def analyze(circuit: CircuitLike, *, progress: Progress = unreported) -> Analysis:
    """Measure a circuit, and report on each neuron."""
    circuit = as_circuit(circuit)
    with collector_paused():
        groups = _alike(circuit)
        used = circuit.ancestors(circuit.output_signals.values())
        examples = list(circuit.neurons(names[0] for names in groups))
        fan_ins = [len(neuron.weights) for neuron in examples]
        wide = sum(fan_in > _WIDE for fan_in in fan_ins)
        effort = max(LEAST_EFFORT, min(_MOST_EFFORT, _EFFORT // (wide or 1)))
        reports = _Reports(circuit, used, effort)
        samples = []
        for done, names in enumerate(groups):
            progress(done, len(groups))
            samples.append((reports[names[0]], names))
    gates = Counter(report.gate for report, names in samples if report.gate for _ in names)
    weights = [weight for neuron in examples for weight in neuron.weights.values()]
    weakest = _weakest(samples, used)
    return Analysis(
        circuit.name,
        len(circuit.inputs),
        len(circuit.outputs),
        len(circuit.neuron_names),
        sum(fan_in * len(names) for fan_in, names in zip(fan_ins, groups, strict=True)),
        circuit.depth,
        max(fan_ins, default=0),
        max(max(weights, default=0), -min(weights, default=0)),
        tuple(name for name in circuit.inputs if name not in used),
        short_formulas(circuit),
        dict(gates.most_common()),
        _remarks(circuit, samples, used),
        None if weakest is None else reports[weakest],
        reports,
    )


_Samples = Sequence[tuple[NeuronReport, Sequence[str]]]
"""A report on one neuron of each group, with the whole group."""


class _Reports(Mapping[str, NeuronReport]):
    """Each neuron's report, made when it is first asked for."""

    def __init__(self, circuit: Circuit, used: set[str], effort: int) -> None:
        self._circuit, self._used, self._effort = circuit, used, effort
        self._made: dict[str, NeuronReport] = {}

    def __getitem__(self, name: str) -> NeuronReport:
        if name not in self._made:
            report = report_on(self._circuit.neuron(name), self._circuit.kinds, self._effort)
            self._made[name] = report if name in self._used else replace(report, unused=True)
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._circuit.neuron_names)

    def __len__(self) -> int:
        return len(self._circuit.neuron_names)


def _alike(circuit: Circuit) -> list[list[str]]:
    """The neurons, in groups that differ only in names."""
    mixed = len({LEVELS.get(kind) for kind in set(circuit.kinds.values())}) > 1
    groups: dict[object, list[str]] = {}
    for name in circuit.neuron_names:
        source_levels = tuple(map(circuit.levels, circuit.graph.pred[name])) if mixed else ()
        groups.setdefault((circuit.shape(name), source_levels), []).append(name)
    return list(groups.values())


def _weakest(samples: _Samples, used: set[str]) -> str | None:
    ranked = [
        ((report.tolerance, report.margin_at_most), name)
        for report, names in samples
        if report.tolerance is not None
        for name in islice(filter(used.__contains__, names), 1)
    ]
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _remarks(circuit: Circuit, samples: _Samples, used: set[str]) -> dict[str, Sequence[str]]:
    def where(test: Callable[[NeuronReport], object]) -> tuple[str, ...]:
        found = {name for report, names in samples if test(report) for name in names}
        return tuple(filter(found.__contains__, circuit.neuron_names)) if found else ()

    return {
        "constant": where(lambda report: report.constant),
        "unused": tuple(filterfalse(used.__contains__, circuit.neuron_names)),
        "tying": where(lambda report: report.ties),
        "ignoring": where(lambda report: report.ignored and not report.constant),
        "inexact": where(lambda report: not report.exact),
    }
