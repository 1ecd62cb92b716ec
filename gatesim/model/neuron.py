"""The neuron, and the values that each kind of signal takes."""

from collections.abc import Mapping
from typing import NamedTuple

from gatesim.model.numbers import Number

INPUT_KINDS = ("bit", "bipolar", "real")
ACTIVATIONS = ("step", "sign", "relu", "linear", "sigmoid", "tanh", "softmax", "argmax")
THRESHOLD_ACTIVATIONS = ("step", "sign")
LAYER_ACTIVATIONS = ("softmax", "argmax")
"""A unit with one of these depends on the sums of its whole layer, and stands for a class."""
FLOAT_ACTIVATIONS = ("sigmoid", "tanh", "softmax")

LEVELS = {"bit": (0, 1), "step": (0, 1), "argmax": (0, 1), "bipolar": (-1, 1), "sign": (-1, 1)}
"""Low and high, for the input kinds and activations that are two-valued."""


def high_above(kind: str) -> float:
    """The value above which a signal of this input kind or activation counts as high."""
    return 0.5 if kind in ("sigmoid", "softmax") else 0


class Neuron(NamedTuple):
    """`activation(sum of weight * signal + bias)`."""

    name: str
    weights: Mapping[str, Number]
    bias: Number = 0
    activation: str = "step"
    fire_on_tie: bool | None = None
    """Whether a sum of exactly 0 fires. None, for unstated, acts as False."""
    as_threshold: bool = False
    """The author wrote `threshold: -bias`, so show it that way."""
    label: str | None = None
    layer: str | None = None
    """The layer that this neuron is a unit of. The builder sets it."""

    @property
    def largest_weight(self) -> Number:
        """The greatest magnitude of a weight."""
        return max((max(weight, -weight) for weight in self.weights.values()), default=0)


def duel(unit: Neuron, rival: Neuron, wins_ties: bool) -> Neuron:
    """The step neuron that fires when a unit's sum beats that of a rival in its layer."""
    weights = {source: weight - rival.weights[source] for source, weight in unit.weights.items()}
    return Neuron(unit.name, weights, unit.bias - rival.bias, "step", wins_ties)
