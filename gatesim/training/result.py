"""What training gives: the circuit, its scores, and how it got there."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from gatesim.model.building.editing import with_neurons
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError
from gatesim.training.gradients.descent import Descent
from gatesim.training.report import report
from gatesim.training.rule import RuleRun
from gatesim.training.scores import Score, score
from gatesim.training.settings import Settings
from gatesim.training.steps import StepTable, descent_table, rule_table
from gatesim.training.task import Task

if TYPE_CHECKING:
    from gatesim.plots.figure import Plot


@dataclass(frozen=True, eq=False, repr=False)
class Training:
    """Print it for the report. `score` and `test` measure `circuit`, exactly as it is saved."""

    task: Task
    settings: Settings
    loss_name: str
    """cross-entropy, squared, or for the perceptron rule, mistakes."""
    held_out: Task | None
    runs: tuple[RuleRun, ...]
    """For the perceptron rule, one for each neuron."""
    descent: Descent | None

    @property
    def circuit(self) -> Circuit:
        return self.task.circuit

    @cached_property
    def score(self) -> Score:
        return score(self.task, self.loss_name)

    @cached_property
    def test(self) -> Score | None:
        return score(self.held_out, self.loss_name) if self.held_out else None

    @property
    def epochs(self) -> int:
        if self.descent:
            return len(self.descent.losses)
        return max((len(run.epochs) for run in self.runs), default=0)

    @property
    def accuracy(self) -> float | None:
        return self.score.accuracy

    @property
    def loss(self) -> float:
        return self.score.loss

    def steps(self, format: str = "text") -> StepTable:
        """The table that a student would work by hand, in any text format of a truth table."""
        if not self.settings.steps:
            raise CircuitError("the steps were not kept", fix="Train with `steps=True`.")
        if self.descent:
            return descent_table(format, self.descent.network, self.descent.steps)
        return rule_table(format, self.circuit.inputs, [(r.neuron, r.steps) for r in self.runs])

    def plot(self) -> Plot:
        """The learning curve, beside the decision regions if there are two inputs."""
        from gatesim.plots.learning import Curves, learning_plot

        if self.descent:
            scaled = " (standardised)" * self.descent.has_scaled_targets
            name = (
                "Cross-entropy" if self.loss_name == "cross-entropy" else f"Squared error{scaled}"
            )
            curves = Curves(name, {"": self.descent.losses}, counts=False)
            times = [time for time, _ in self.descent.path]
        else:
            wrong = {r.neuron.name: [epoch.wrong for epoch in r.epochs] for r in self.runs}
            curves = Curves("Rows wrong", wrong, counts=True)
            times = sorted({time for run in self.runs for time, _ in run.path})
        return learning_plot(*self.task, curves, times, self._circuit_at)

    def _circuit_at(self, time: float) -> Circuit:
        """A circuit of two inputs as it was after this many epochs."""
        if self.descent:
            return with_neurons(self.circuit, self.descent.path[int(time)][1]())
        paths = [run.path for run in self.runs]
        moments = [
            path[bisect_right(path, time, key=lambda moment: moment[0]) - 1] for path in paths
        ]
        return with_neurons(self.circuit, [neuron() for _, neuron in moments])

    def __repr__(self) -> str:
        scores = {"training": self.score} | ({"test": self.test} if self.test else {})
        return report(self.task, self.settings, self.descent or self.runs, self.loss_name, scores)
