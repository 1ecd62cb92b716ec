"""How well a circuit, exactly as it is saved, does on some rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gatesim.data.targets import respond
from gatesim.engine.numeric.signals import Array
from gatesim.training.gradients.network import total_loss
from gatesim.training.task import Task


class Confusion(NamedTuple):
    classes: tuple[str, ...]
    counts: Array
    """`counts[i, j]` rows of class i were given class j."""


class Residual(NamedTuple):
    rms: float
    """The root of the mean squared error, in the target's own units."""
    r_squared: float | None
    """The share of the target's variance that is explained; None if it has none."""


@dataclass(frozen=True, eq=False)
class Score:
    rows: int
    loss: float
    """The mean over the rows."""
    right: int | None
    """The rows on which every class is right; None if no target has classes."""
    confusions: Mapping[str, Confusion]
    residuals: Mapping[str, Residual]

    @property
    def accuracy(self) -> float | None:
        return None if self.right is None else self.right / self.rows


def score(task: Task, loss: str) -> Score:
    """`loss` is cross-entropy, squared, or mistakes."""
    count = len(task.rows.floats)
    total, wrong, confusions, residuals = 0.0, np.zeros(count, bool), {}, {}
    responses = respond(task.circuit, task.rows.columns(), count, [t.answer for t in task.targets])
    for target, (outputs, said) in zip(task.targets, responses, strict=True):
        answer, cared = target.answer, ~np.isnan(target.values)
        wanted = target.values[cared]
        if answer.classes:
            mistakes = cared & (said != target.values)
            wrong |= mistakes
            size = len(answer.classes)
            counts = np.bincount(wanted.astype(np.intp) * size + said[cared], minlength=size**2)
            confusions[answer.name] = Confusion(answer.classes, counts.reshape(size, size))
        elif len(wanted):
            mean_square, variance = float(np.mean((said[cared] - wanted) ** 2)), wanted.var()
            explained = float(1 - mean_square / variance) if variance else None
            residuals[answer.name] = Residual(mean_square**0.5, explained)
        if loss == "mistakes":
            total += int(mistakes.sum())
        else:
            errors = (outputs - target.wanted())[:, cared]
            total += total_loss(answer.activation, errors, loss == "cross-entropy")
    right = count - int(wrong.sum()) if confusions else None
    return Score(count, total / count, right, confusions, residuals)
