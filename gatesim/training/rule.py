"""Training a step or sign neuron: epochs of the perceptron rule, and their history."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import simplest
from gatesim.model.progress import Progress
from gatesim.training.learner import Learner, TrainingSet, Weights
from gatesim.training.scaling import Scale
from gatesim.training.settings import Settings
from gatesim.training.steps import RuleStep, check_length

_FIRST_EPOCHS = 100  # By default, only data that prove separable get more.
_MOST_EPOCHS = 100_000
_MOST_EXACT_CELLS, _MOST_FLOAT_CELLS = 10**7, 3 * 10**8  # Each is a few seconds' work.
_FEW_ROWS = 64  # So few that the best weights can be sought after every update.
_SCORED_TOGETHER = 32  # So many sets of weights cost little more to score than one.
_ANIMATED_ROWS = 5_000  # With more, going row by row for the sake of a gif would slow every run.


class Epoch(NamedTuple):
    updates: int
    wrong: int
    """The rows that the weights get wrong once the epoch is over."""


@dataclass(frozen=True, eq=False, repr=False)
class RuleRun:
    """How the rule fared on one neuron."""

    examples: TrainingSet
    neuron: Neuron
    """Where the rule ended, if the epochs were given; else the best seen."""
    wrong: int
    """The rows that it gets wrong."""
    least_wrong: int
    best_epoch: int
    """When the weights with the fewest wrong rows were last seen; 0 is the start."""
    is_scaled: bool
    epochs: Sequence[Epoch]
    steps: Sequence[RuleStep]
    path: Sequence[tuple[float, Callable[[], Neuron]]]
    """For a neuron of up to two inputs: when, in epochs, it moved, and what it became."""

    @property
    def conflict(self) -> list[int]:
        return (self.examples.conflict or []) if self.wrong else []


def train_neuron(
    neuron: Neuron,
    examples: TrainingSet,
    scale: Scale | None,
    settings: Settings,
    progress: Progress,
) -> RuleRun:
    learner = Learner(neuron, examples, scale, settings)
    pocket = _Pocket(learner, settings.steps)
    rng, count = np.random.default_rng(settings.seed), len(examples.high)
    limit = _default_epochs(learner, settings) if settings.epochs is None else settings.epochs
    # Then a linear program says whether to go on. It is slow on wide data, so those wait longer.
    last_unproved = max(_FIRST_EPOCHS, 2 * len(neuron.weights))
    start = learner.snapshot()
    visited = {start}
    for epoch in range(1, limit + 1):
        updates = pocket.run_epoch(rng.permutation(count) if settings.shuffle else np.arange(count))
        progress(epoch, limit)
        if not updates:
            break
        if settings.epochs is None:
            weights = learner.snapshot()
            if weights in visited and not settings.shuffle:
                break
            if epoch == last_unproved and pocket.best().wrong and not examples.is_separable:
                break
            visited.add(weights)
    best = pocket.best()
    kept = best if settings.epochs is None else pocket.latest
    if settings.start or kept.weights != start:
        neuron = learner.saved(kept.weights, kept.wrong)
    return RuleRun(
        examples=examples,
        neuron=neuron,
        wrong=kept.wrong,
        least_wrong=best.wrong,
        best_epoch=best.epoch,
        is_scaled=scale is not None,
        epochs=pocket.epochs(),
        steps=pocket.steps,
        path=pocket.path,
    )


def _default_epochs(learner: Learner, settings: Settings) -> int:
    budget = _MOST_EXACT_CELLS if learner.is_exact else _MOST_FLOAT_CELLS
    affordable = 0 if settings.steps else budget // learner.rows.size
    return min(_MOST_EPOCHS, max(_FIRST_EPOCHS, affordable))


class _Scored(NamedTuple):
    epoch: int
    weights: Weights
    wrong: int


class _Pocket:
    """Runs epochs, and keeps their history and the best weights so far (Gallant, 1990)."""

    def __init__(self, learner: Learner, keeps_steps: bool) -> None:
        self.learner, self.keeps_steps = learner, keeps_steps
        self.steps: list[RuleStep] = []
        self.path: list[tuple[float, Callable[[], Neuron]]] = []
        self.records_path = len(learner.neuron.weights) <= 2
        self._updates: list[int] = []
        self._wrong_after: dict[int, int] = {}
        self._unscored = [(0, learner.snapshot())]
        self._best = self.latest = _Scored(0, learner.snapshot(), len(learner.rows))
        self._record_path(0)

    def run_epoch(self, order: Array) -> int:
        """Gives the number of updates."""
        epoch, updates = len(self._updates) + 1, 0
        is_small = len(order) <= _FEW_ROWS
        # A line does most of its moving in the first epoch.
        animated = self.records_path and epoch == 1 and len(order) <= _ANIMATED_ROWS
        turns = order[:, None] if is_small or animated or self.keeps_steps else order[None]
        for turn, rows in enumerate(turns, 1):
            mistakes, total, output = self.learner.present(rows)
            updates += mistakes
            if self.keeps_steps:
                self._record_step(epoch, rows[0], total, output)
            if mistakes:
                self._record_path(epoch - 1 + turn / len(turns))
                if is_small:
                    self._unscored.append((epoch, self.learner.snapshot()))
        if updates and not is_small:
            self._unscored.append((epoch, self.learner.snapshot()))
        if len(self._unscored) >= _SCORED_TOGETHER:
            self.best()
        self._updates.append(updates)
        return updates

    def best(self) -> _Scored:
        """The last weights with the fewest wrong rows. This brings `latest` up to date too."""
        counts = self.learner.count_wrong([w for _, w in self._unscored]) if self._unscored else []
        for (epoch, weights), wrong in zip(self._unscored, counts, strict=True):
            self.latest, self._wrong_after[epoch] = _Scored(epoch, weights, wrong), wrong
            if wrong <= self._best.wrong:
                self._best = self.latest
        self._unscored = []
        return self._best

    def epochs(self) -> list[Epoch]:
        """Only the last can have made no update, and so have no count of its own."""
        self.best()
        numbered = enumerate(self._updates, 1)
        return [
            Epoch(updates, self._wrong_after.get(n, self.latest.wrong)) for n, updates in numbered
        ]

    def _record_path(self, time: float) -> None:
        if self.records_path:
            self.path.append((time, partial(self.learner.neuron_at, self.learner.snapshot())))

    def _record_step(self, epoch: int, row: int, total: int, output: int) -> None:
        check_length(len(self.steps) + 1)
        learner = self.learner
        self.steps.append(
            RuleStep(
                epoch,
                int(learner.examples.numbers[row]) + 1,
                tuple(learner.examples.rows[row]),
                int(learner.targets[row]),
                simplest(Fraction(total, learner.unit * learner.row_unit)),
                output,
                tuple(learner.unscaled(learner.snapshot())),
            )
        )
