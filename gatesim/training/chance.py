"""Noticing a run that has learnt nothing, and saying what to try."""

from collections.abc import Iterator, Mapping, Sequence

from gatesim.training.gradients.descent import Descent
from gatesim.training.rule import RuleRun
from gatesim.training.scores import Score
from gatesim.training.settings import Settings
from gatesim.training.task import Task

_LEAST_GAIN = 0.05  # Fitting mere noise removes a few percent of a constant guess's error.


def chance_advice(
    task: Task,
    settings: Settings,
    history: Descent | Sequence[RuleRun],
    scores: Mapping[str, Score],
) -> list[str]:
    """Lines for the report; none if every output does better than the best constant guess."""
    for data, score in scores.items():
        for name, gain, guess in _gains(score):
            if gain >= _LEAST_GAIN:
                continue
            how = "no" if gain <= 0 else "hardly"
            verdict = f"On the {data} data, `{name}` does {how} better than chance: {guess}."
            if data == "test":
                return [verdict, _as_advice("more rows", "a smaller circuit", "--decay 0.01")]
            if isinstance(history, Descent):
                return [verdict, _as_advice(*_remedies(task, settings, history))]
            return []  # The rule has its own diagnosis, which says what to try.
    return []


def _as_advice(*remedies: str) -> str:
    *first, last = remedies
    return f"Try {', '.join(first)} or {last}." if first else f"Try {last}."


def _gains(score: Score) -> Iterator[tuple[str, float, str]]:
    """For each output, the share of a constant guess's error that it removes, and that guess."""
    for name, (classes, counts) in score.confusions.items():
        sizes = counts.sum(axis=1)
        if missed := sizes.sum() - sizes.max():
            gain = (counts.trace() - sizes.max()) / missed
            yield name, gain, f"always answering `{classes[sizes.argmax()]}`"
    for name, residual in score.residuals.items():
        if residual.r_squared is not None:
            yield name, residual.r_squared, "always answering the mean"


def _remedies(task: Task, settings: Settings, descent: Descent) -> Iterator[str]:
    if settings.epochs or settings.steps:
        yield "more --epochs"
    if settings.rate:
        yield "another --rate"
    if not settings.scales and "real" in task.circuit.kinds.values():
        yield "scaling (it is off in this run)"
    if any(layer.reads_neurons for layer in descent.network.layers):
        yield "more hidden neurons" if settings.start else "--start random"
        yield "another --seed"
    else:
        yield "a hidden layer: --hidden 8"
