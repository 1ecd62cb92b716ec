"""The report on a training run, as text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from gatesim.data.labelled_rows import LabelledRows
from gatesim.model.circuit import Circuit
from gatesim.model.errors import counted
from gatesim.model.numbers import exact, format_number
from gatesim.tables.writers import format_rows
from gatesim.training.chance import chance_advice
from gatesim.training.gradients.descent import Descent
from gatesim.training.rule import RuleRun
from gatesim.training.scores import Confusion, Score
from gatesim.training.settings import Settings
from gatesim.training.task import Task

Fact = tuple[str, str]

_LOSS_NAMES = {"mistakes": "mistakes per row", "squared": "half the squared error"}
_SHOWN_INPUTS = 8
_SHOWN_CLASSES = 30
_NOISY_ROWS = 64  # With more, the rule seldom comes upon the best weights.


def report(
    task: Task,
    settings: Settings,
    history: Descent | Sequence[RuleRun],
    loss: str,
    scores: Mapping[str, Score],
) -> str:
    """`scores` is by the kind of data. The confusion matrix is that of the last."""
    facts = [*_columns(task.rows), _size(task.circuit), *_history(history, settings)]
    facts += [*_scaling(history), *_measures(loss, scores)]
    lines = [f"{label + ':':<10}{text}" for label, text in facts]
    for run in () if isinstance(history, Descent) else history:
        if run.wrong:
            lines += ["", *_diagnosis(run, task.rows, settings)]
    is_worked = settings.steps or settings.is_by_hand
    if is_worked and isinstance(history, Descent) and not settings.optimizer:
        lines += ["", "Adam sizes its own steps. For rate × gradient, give --optimizer sgd."]
    if settings.epochs != 0 and (advice := chance_advice(task, settings, history, scores)):
        lines += ["", *advice]
    *_, (data, score) = scores.items()
    for name, confusion in score.confusions.items():
        if 2 < len(confusion.classes) <= _SHOWN_CLASSES:
            lines += ["", f"Confusion matrix of `{name}` on the {data} data:", _matrix(confusion)]
    return "\n".join(lines)


def _columns(rows: LabelledRows) -> list[Fact]:
    return [("Columns", rows.columns_taken)] if rows.columns_taken else []


def _size(circuit: Circuit) -> Fact:
    kinds = Counter(circuit.kinds[name] for name in circuit.neuron_names)
    neurons = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    plural = "s" * (kinds.total() > 1)
    return "Circuit", f"{counted(len(circuit.inputs), 'input')}, {neurons} neuron{plural}"


def _history(history: Descent | Sequence[RuleRun], settings: Settings) -> Iterator[Fact]:
    if isinstance(history, Descent):
        optimizer = "SGD" if settings.optimizer == "sgd" else "Adam"
        yield "Epochs", f"{len(history.losses):,} of gradient descent with {optimizer}"
        return
    for run in history:
        whose = f"`{run.neuron.name}`: " * (len(history) > 1)
        yield "Epochs", whose + _epochs(run)
        if len(run.neuron.weights) <= _SHOWN_INPUTS:
            numbers = [*run.neuron.weights.items(), ("bias", run.neuron.bias)]
            yield "Weights", whose + ", ".join(f"{n} {format_number(w)}" for n, w in numbers)


def _scaling(history: Descent | Sequence[RuleRun]) -> Iterator[Fact]:
    if isinstance(history, Descent):
        scaled = ["inputs"] * history.has_scaled_inputs + ["targets"] * history.has_scaled_targets
    else:
        scaled = ["inputs"] * any(run.is_scaled for run in history)
    if scaled:
        what = " and ".join(scaled)
        yield "Scaling", f"{what} standardised for training; the weights are for the original units"


def _measures(loss: str, scores: Mapping[str, Score]) -> Iterator[Fact]:
    losses = ", ".join(f"{score.loss:.4g} on the {data} data" for data, score in scores.items())
    yield "Loss", f"{losses} ({_LOSS_NAMES.get(loss, loss)})"
    for data, score in scores.items():
        if score.right is not None:
            percent = 1000 * score.right // score.rows / 10  # Down, so that 100% means every row.
            share = f"{score.right:,} of {counted(score.rows, 'row')}"
            yield "Accuracy", f"{percent:g}% on the {data} data ({share})"
        for name, (rms, r_squared) in score.residuals.items():
            fit = "" if r_squared is None else f", R² {r_squared:.4g}"
            yield "Error", f"{rms:.4g} RMS in `{name}` on the {data} data{fit}"


def _epochs(run: RuleRun) -> str:
    text = f"{len(run.epochs):,} of the perceptron rule"
    if not run.epochs:
        return text
    updates, wrong = run.epochs[-1]
    if not updates:
        total = sum(epoch.updates for epoch in run.epochs)
        return f"{text}, with {counted(total, 'update')}; the last was clean"
    return (
        f"{text}; the last made {counted(updates, 'update')} and left {counted(wrong, 'row')} wrong"
    )


def _diagnosis(run: RuleRun, rows: LabelledRows, settings: Settings) -> Iterator[str]:
    seen = f"in epoch {run.best_epoch:,}" if run.best_epoch else "at the start"
    best = f"{seen}, with {counted(run.least_wrong, 'row')} wrong"
    verdict = f"`{run.neuron.name}` has not converged."
    if settings.epochs is None:
        yield f"{verdict} It keeps the best weights seen, {best}."
    else:
        yield verdict + f" Better weights were seen {best}." * (run.least_wrong < run.wrong)
    if run.examples.is_separable:
        yield _advice(run, settings.fixed_bias)
        return
    shape = {1: "threshold", 2: "line"}.get(len(run.neuron.weights), "plane")
    if run.conflict:
        yield f"No {shape} separates the rows, so no single neuron can fit them. These conflict:"
        yield from _conflict(run, rows)
    else:
        yield f"Found no {shape} that separates the rows. Try a hidden layer: --hidden 4."
    if len(run.examples.high) > _NOISY_ROWS and not isinstance(rows.origin, Circuit):
        yield "If the classes merely overlap, --activation sigmoid finds a better single neuron."


def _conflict(run: RuleRun, rows: LabelledRows) -> Iterator[str]:
    for level, is_high in (("high", True), ("low", False)):
        group = [row for row in run.conflict if run.examples.high[row] == is_high]
        names = [rows.row_name(run.examples.numbers[row]) for row in group]
        if len(run.neuron.weights) > _SHOWN_INPUTS:
            yield f"  {level:<5}{', '.join(names)}"
            continue
        for row, name in zip(group, names, strict=True):
            cells = zip(run.neuron.weights, run.examples.rows[row], strict=True)
            values = " ".join(f"{source}={format_number(exact(x))}" for source, x in cells)
            yield f"  {level:<5}{values}  ({name})"
    if len(run.conflict) == 2:
        yield "They have the same inputs, so no circuit on these inputs can fit both."
    else:
        yield "A mix of the high rows equals a mix of the low ones. Try a hidden layer: --hidden 4."


def _advice(run: RuleRun, fixed_bias: bool) -> str:
    """For rows that are separable."""
    if fixed_bias and not run.neuron.bias:
        return "The rows are separable, but perhaps not with a bias of 0. Free it, or add epochs."
    if fixed_bias and run.examples.rules_out(run.neuron.bias):
        return "The rows are separable, but not with a bias of this sign. Leave out --fixed-bias."
    return "The rows are separable, so the rule only needs more --epochs."


def _matrix(confusion: Confusion) -> str:
    classes, counts = confusion
    rows = [[name, *line] for name, line in zip(classes, counts.tolist(), strict=True)]
    return b"".join(format_rows("text", ["true \\ given"], classes, rows)).decode().rstrip("\n")
