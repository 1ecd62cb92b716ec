"""Gradient descent on any DAG of sigmoid, tanh, relu, linear and softmax neurons."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.model.errors import CircuitError
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import as_float
from gatesim.model.progress import Progress
from gatesim.training.gradients.fit import Fit
from gatesim.training.gradients.network import FloatNetwork
from gatesim.training.gradients.optimizers import SGD, Adam
from gatesim.training.settings import Settings
from gatesim.training.steps import DescentStep, check_length
from gatesim.training.task import Task

_EXPLOSION = 1e8  # A loss of this many times the first is on its way to infinity.


class Descent(NamedTuple):
    neurons: list[Neuron]
    losses: list[float]
    """Each epoch's mean loss over its batches."""
    path: Sequence[tuple[float, Callable[[], list[Neuron]]]]
    """For a circuit of two inputs: the neurons at the start and after each epoch."""
    has_scaled_inputs: bool
    has_scaled_targets: bool
    """Whether `losses` are for standardised targets."""
    network: FloatNetwork
    steps: Sequence[DescentStep]
    """Each batch, if the steps were asked for."""


def descend(task: Task, cross_entropy: bool, settings: Settings, progress: Progress) -> Descent:
    rng = np.random.default_rng(settings.seed)
    with np.errstate(all="ignore"):  # Overflow shows in the loss, and is reported from there.
        fit = Fit(task, cross_entropy, settings)
        fit.start(settings.start, rng)
        losses, path = [], []
        steps: list[DescentStep] = []
        for epoch, loss in enumerate(_epochs(fit, settings, rng, steps, progress)):
            losses.append(loss)
            if len(task.circuit.inputs) == 2:
                path.append((float(epoch), partial(fit.neurons_at, fit.network.parameters.copy())))
        if settings.epochs == 0 and not settings.start:
            neurons = []
        else:
            neurons = fit.unrounded() if settings.is_by_hand or settings.steps else fit.rounded()
    scaled = fit.has_scaled_inputs, fit.has_scaled_targets
    return Descent(neurons, losses[1:], path, *scaled, fit.network, steps)


def _epochs(
    fit: Fit,
    settings: Settings,
    rng: np.random.Generator,
    steps: list[DescentStep],
    progress: Progress,
) -> Iterator[float]:
    """Train, giving the loss at the start and then that of each epoch, and filling `steps`."""
    network, count = fit.network, len(fit.rows)
    size = settings.batch or min(512, max(32, count // 32))
    batches = math.ceil(count / size)
    epochs = _epoch_count(settings, batches)
    if settings.steps:
        check_length(epochs * (count + batches * (size > 1)) * len(network.parameters))
    is_textbook = settings.is_by_hand and settings.optimizer == "sgd"
    shuffles = not is_textbook if settings.shuffle is None else settings.shuffle
    decay = _decay(fit, settings)
    optimizer = (SGD if settings.optimizer == "sgd" else Adam)(network.parameters)
    rate = as_float(settings.rate or (0.1 if settings.optimizer == "sgd" else 0.03))
    first = fit.mean_loss()
    yield first
    for epoch in range(epochs):
        order = rng.permutation(count) if shuffles else np.arange(count)
        loss = 0.0
        for number in range(batches):
            batch, done = order[number * size : (number + 1) * size], epoch * batches + number
            values = fit.forward(batch)
            errors = fit.errors(values, batch)
            loss += fit.total_loss(errors)
            deltas = network.backward(values, errors, fit.cross_entropy)
            if decay is not None:
                network.gradient += decay * network.parameters
            if settings.fixed_bias:
                for layer in network.layers:
                    layer.bias_gradient[:] = 0
            # The default rate falls to nothing over the second half, so that the weights settle.
            cooling = min(1, 2 - 2 * done / (epochs * batches))
            if settings.steps:
                before = network.parameters.copy()
                optimizer.step(network.gradient, rate)
                change = network.gradient.copy(), before, network.parameters.copy()
                worked = values, fit.targets(batch), deltas
                steps.append(DescentStep(epoch + 1, batch, *worked, *change))
            else:
                optimizer.step(network.gradient, rate if settings.rate else rate * cooling)
            progress(done + 1, epochs * batches)
        _check_bounded(network, loss / count, first, epoch + 1)
        yield loss / count
    _check_bounded(network, fit.mean_loss(), first, epochs)


def _epoch_count(settings: Settings, batches: int) -> int:
    """By default 60, or more to make 2,000 steps, or fewer to stay near 20,000."""
    if settings.epochs is not None:
        return settings.epochs
    return 1 if settings.steps else max(2_000 // batches, min(60, 20_000 // batches), 5)


def _decay(fit: Fit, settings: Settings) -> Array | None:
    """The L2 penalty of each parameter, if there is any. Biases have none."""
    network, (rows, inputs) = fit.network, fit.rows.shape
    if settings.decay is not None:
        strength = as_float(settings.decay)
    elif settings.optimizer != "sgd" and fit.cross_entropy and fit.has_scaled_inputs:
        strength = min(0.001, 0.02 * inputs / rows)  # Few rows for each input invite overfitting.
    else:
        return None
    return np.where(network.is_weight, strength, 0).astype(network.parameters.dtype)


def _check_bounded(network: FloatNetwork, loss: float, first: float, epoch: int) -> None:
    if not (
        np.isfinite(network.parameters).all()
        and math.isfinite(loss)
        and loss <= _EXPLOSION * (first + 1)
    ):
        raise CircuitError(
            f"training diverged in epoch {epoch}: the loss grew without bound",
            fix="Lower the --rate, or leave it out. Large inputs need a small rate, or scaling.",
        )
