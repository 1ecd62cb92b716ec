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
from gatesim.training.learner import Learner, TrainingSet
from gatesim.training.scaling import Scale
from gatesim.training.settings import Settings
from gatesim.training.steps import RuleStep, check_length

_FIRST_EPOCHS = 100  # By default, only data that prove separable get more.
_MOST_EPOCHS = 100_000
_MOST_EXACT_CELLS, _MOST_FLOAT_CELLS = 10**7, 3 * 10**8  # Each is a few seconds' work.
_FEW_ROWS = 64  # So few that the best weights can be sought after every update.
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
    trial = max(_FIRST_EPOCHS, 2 * len(neuron.weights))  # The LP is slow on wide data.
    start = learner.snapshot()
    visited = {start}
    for epoch in range(1, limit + 1):
        updates = pocket.run_epoch(rng.permutation(count) if settings.shuffle else np.arange(count))
        progress(epoch, limit)
        if not updates:
            break
        if settings.epochs is None:
            weights = learner.snapshot()
            is_cycling = weights in visited and not settings.shuffle
            is_on_trial = epoch == trial and pocket.least_wrong
            if is_cycling or (is_on_trial and not examples.is_separable):
                break
            visited.add(weights)
    if settings.epochs is None:
        weights, wrong = pocket.best, pocket.least_wrong
    else:
        weights, wrong = learner.snapshot(), pocket.wrong
    if settings.start or weights != start:
        neuron = learner.saved(weights, wrong)
    best, history = (pocket.least_wrong, pocket.best_epoch), (pocket.epochs, pocket.steps)
    return RuleRun(examples, neuron, wrong, *best, scale is not None, *history, pocket.path)


def _default_epochs(learner: Learner, settings: Settings) -> int:
    budget = _MOST_EXACT_CELLS if learner.is_exact else _MOST_FLOAT_CELLS
    affordable = 0 if settings.steps else budget // learner.rows.size
    return min(_MOST_EPOCHS, max(_FIRST_EPOCHS, affordable))


class _Pocket:
    """Runs epochs, and keeps their history and the weights with the fewest wrong rows so far."""

    def __init__(self, learner: Learner, keeps_steps: bool) -> None:
        self.learner, self.keeps_steps = learner, keeps_steps
        self.epochs: list[Epoch] = []
        self.steps: list[RuleStep] = []
        self.path: list[tuple[float, Callable[[], Neuron]]] = []
        self.least_wrong = len(learner.rows)
        self.records_path = len(learner.neuron.weights) <= 2
        self._keep_if_best(0)
        self._record_path(0)

    def run_epoch(self, order: Array) -> int:
        """Gives the number of updates."""
        epoch, updates = len(self.epochs) + 1, 0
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
                    self._keep_if_best(epoch)
        if updates and not is_small:
            self._keep_if_best(epoch)
        self.epochs.append(Epoch(updates, self.wrong))
        return updates

    def _keep_if_best(self, epoch: int) -> None:
        weights, self.wrong = self.learner.snapshot(), self.learner.count_wrong()
        if self.wrong <= self.least_wrong:
            self.best, self.least_wrong, self.best_epoch = weights, self.wrong, epoch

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
