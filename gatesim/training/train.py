"""Training: read the data, choose the circuit and the method, and measure the result."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gatesim.data.labelled_rows import Data, LabelledRows, read_rows
from gatesim.data.sources import Chosen
from gatesim.data.targets import match_targets
from gatesim.engine.numeric.blas import suitable_threads
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.model.building.editing import with_neurons
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, check_choice, listing
from gatesim.model.neuron import LEVELS, Neuron
from gatesim.model.numbers import exact
from gatesim.model.progress import Progress, unreported
from gatesim.training.gradients.descent import descend
from gatesim.training.learner import TrainingSet
from gatesim.training.result import Training
from gatesim.training.rule import RuleRun, train_neuron
from gatesim.training.scaling import scale_of, standardising
from gatesim.training.settings import OUTPUT_ACTIVATIONS, Settings, check_count
from gatesim.training.task import Task, blank_circuit, task_for

_EXACT_CELLS = 500  # Up to this many rows × inputs, somebody may well check the rule by hand.


def train(
    data: Any,
    y: Any = None,
    *,
    circuit: CircuitLike | None = None,
    hidden: int | None = None,
    activation: str | None = None,
    inputs: Chosen = (),
    target: Chosen = (),
    drop_missing: bool = False,
    test: Data | None = None,
    rate: object = None,
    epochs: int | None = None,
    seed: int = 0,
    start: str | None = None,
    fixed_bias: bool = False,
    scale: bool = True,
    shuffle: bool | None = None,
    batch: int | None = None,
    optimizer: str | None = None,
    loss: str | None = None,
    decay: object = None,
    steps: bool = False,
    progress: Progress = unreported,
) -> Training:
    """Learn weights from a table, a data frame, a circuit's truth table, or arrays: `train(X, y)`.

    Without `circuit`, each target gets a node that suits it, or one of the given `activation`,
    after `hidden` tanh units if any. Step and sign neurons learn by the perceptron rule, and all
    others by gradient descent. The remaining arguments are the options of `gatesim train`.
    """
    check_count("hidden", hidden, 1)
    check_choice("activation", activation, OUTPUT_ACTIVATIONS)
    if circuit is not None and (hidden or activation):
        message = "--hidden and --activation describe a new circuit, and --circuit gives one"
        raise CircuitError(message, fix="Use one or the other.")
    settings = Settings(
        rate=None if rate is None else exact(rate),
        epochs=epochs,
        seed=seed,
        start=start or ("random" if circuit is None else None),
        fixed_bias=fixed_bias,
        scale=scale,
        shuffle=shuffle,
        batch=batch,
        optimizer=optimizer,
        loss=loss,
        decay=None if decay is None else exact(decay),
        steps=steps,
    )
    given = None if circuit is None else as_circuit(circuit)
    if given is not None:
        _check_no_argmax(given)
    data = data if y is None else (data, y)
    rows = data
    if not isinstance(rows, LabelledRows):  # The command reads them first, to vet its options.
        rows = read_rows(data, given, inputs=inputs, targets=target, drop_missing=drop_missing)
    untrained = given or blank_circuit(
        rows, hidden, activation, smooth=settings.asks_for_gradients, ties=start == "zeros"
    )
    task = task_for(untrained, rows)
    held_out = None
    if test is not None:
        test_rows = read_rows(
            test, task.circuit, targets=target, drop_missing=drop_missing, like=rows
        )
        held_out = Task(task.circuit, test_rows, match_targets(task.circuit, test_rows))
    with suitable_threads(task.circuit.graph.number_of_edges()):
        return _trained(task, held_out, settings, progress)


def _trained(task: Task, held_out: Task | None, settings: Settings, progress: Progress) -> Training:
    neurons = _neurons_to_train(task)
    runs, descent = [], None
    if any(neuron.activation in LEVELS for neuron in neurons):
        _check_rule(task, neurons, settings.asks_for_gradients)
        loss, runs = "mistakes", _by_rule(task, settings, progress)
        changed = [run.neuron for run in runs]
    else:
        loss = _checked_loss(task, neurons, settings)
        descent = descend(task, loss == "cross-entropy", settings, progress)
        changed = descent.neurons
    trained = with_neurons(task.circuit, changed)
    task, held_out = task._replace(circuit=trained), held_out and held_out._replace(circuit=trained)
    return Training(task, settings, loss, held_out, tuple(runs), descent)


def _check_no_argmax(circuit: Circuit) -> None:
    used = circuit.ancestors(circuit.output_signals.values())
    for layer, (unit, *_) in circuit.layers.items():
        if circuit.kinds[unit] == "argmax" and unit in used:
            raise CircuitError(
                f"cannot train the argmax layer `{layer}`: its outputs have no slope to follow",
                circuit.places.get(unit),
                "Train it as softmax, which picks the same class. Read the result with --argmax.",
            )


def _neurons_to_train(task: Task) -> list[Neuron]:
    signals = [signal for target in task.targets for signal in target.answer.signals]
    if inputs := [signal for signal in signals if signal in task.circuit.inputs]:
        message = f"there is no neuron to train: the output {listing(inputs)} is an input"
        raise CircuitError(message, fix="Choose the other outputs with --target.")
    return list(task.circuit.neurons(task.circuit.cone(signals)))


def _check_rule(task: Task, neurons: Sequence[Neuron], smooth: bool) -> None:
    """The rule needs a target for each neuron, and gradient descent needs a slope in each."""
    circuit = task.circuit
    hard = [neuron for neuron in neurons if neuron.activation in LEVELS]
    read = {source for neuron in neurons for source in neuron.weights}
    if inner := next((neuron for neuron in hard if neuron.name in read), None):
        raise CircuitError(
            f"cannot train the hidden {inner.activation} neuron `{inner.name}`: the perceptron "
            "rule has no target for it, and its output has no slope for a gradient to follow",
            circuit.places.get(inner.name),
            "Give every neuron a smooth activation, such as sigmoid, or use --hidden N.",
        )
    if len(hard) < len(neurons):
        raise CircuitError(
            f"cannot train the {hard[0].activation} neuron `{hard[0].name}` by gradient descent, "
            "which the other neurons need: its output has no slope to follow",
            circuit.places.get(hard[0].name),
            f"Make it a {'sigmoid' if hard[0].activation == 'step' else 'tanh'} neuron.",
        )
    if smooth:
        raise CircuitError(
            f"the {hard[0].activation} neuron `{hard[0].name}` learns by the perceptron rule",
            fix="--batch, --optimizer, --loss and --decay are for smooth neurons, such as sigmoid.",
        )


def _by_rule(task: Task, settings: Settings, progress: Progress) -> list[RuleRun]:
    floats, inputs = task.rows.floats, task.circuit.inputs
    rows = task.rows.exact_rows() if settings.steps or floats.size <= _EXACT_CELLS else floats
    pairs = dict(zip(inputs, standardising(floats), strict=True)) if settings.scales else {}
    is_scaled = any(pair != (0, 1) for pair in pairs.values())
    runs = []
    for position, target in enumerate(task.targets):
        neuron = task.circuit.neuron(target.answer.node)
        numbers = np.flatnonzero(~np.isnan(target.values))
        if not len(numbers):
            continue
        is_whole = len(numbers) == len(floats) and tuple(neuron.weights) == inputs
        columns = np.array([inputs.index(source) for source in neuron.weights], np.intp)
        part: Any = ... if is_whole else np.ix_(numbers, columns)
        examples = TrainingSet(numbers, rows[part], floats[part], target.values[numbers] > 0)

        def share(done: int, total: int, before: int = position) -> None:
            progress(before * total + done, len(task.targets) * total)

        scale = scale_of(neuron.weights, pairs) if is_scaled else None
        runs.append(train_neuron(neuron, examples, scale, settings, share))
    return runs


def _checked_loss(task: Task, neurons: Sequence[Neuron], settings: Settings) -> str:
    """The loss to descend, once the settings are known to suit gradient descent."""
    names = {neuron.name for neuron in neurons}
    if settings.start == "zeros" and any(not names.isdisjoint(n.weights) for n in neurons):
        message = "hidden neurons cannot start from zeros: they would all stay alike"
        raise CircuitError(message, fix="Use --start random.")
    numbers = [target.answer.name for target in task.targets if not target.answer.classes]
    if numbers and settings.loss == "cross-entropy":
        message = f"cross-entropy is for classes, and {listing(numbers)} must give numbers"
        raise CircuitError(message, fix="Use --loss squared.")
    return settings.loss or ("squared" if numbers else "cross-entropy")
