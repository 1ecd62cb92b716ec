"""The choices that steer training."""

import math
from dataclasses import dataclass
from numbers import Integral

from gatesim.model.errors import CircuitError, check_choice
from gatesim.model.numbers import Number, as_float

OUTPUT_ACTIVATIONS = ("step", "sign", "sigmoid", "tanh", "linear", "softmax")
STARTS = ("random", "zeros")
OPTIMIZERS = ("adam", "sgd")
LOSSES = ("cross-entropy", "squared")


@dataclass(frozen=True)
class Settings:
    """See `train`. None leaves the choice to the method; for `start` it means the circuit's own."""

    rate: Number | None
    epochs: int | None
    seed: int
    start: str | None
    fixed_bias: bool
    scale: bool
    shuffle: bool | None
    batch: int | None
    optimizer: str | None
    loss: str | None
    decay: Number | None
    steps: bool

    def __post_init__(self) -> None:
        if self.rate is not None and not 0 < as_float(self.rate) < math.inf:
            raise CircuitError("the rate must be above 0", fix="Try 0.1.")
        if self.decay is not None and not 0 <= as_float(self.decay) < math.inf:
            raise CircuitError("the decay must be 0 or more", fix="Try 0.001.")
        check_count("epochs", self.epochs, 0)
        check_count("seed", self.seed, 0)
        check_count("batch", self.batch, 1)
        check_choice("start", self.start, STARTS)
        check_choice("optimizer", self.optimizer, OPTIMIZERS)
        check_choice("loss", self.loss, LOSSES)

    @property
    def is_by_hand(self) -> bool:
        """The start and the rate are the user's own, so the result can be worked out on paper."""
        return self.rate is not None and self.start != "random"

    @property
    def scales(self) -> bool:
        """Whether real data are standardised. That would change the numbers of an exercise."""
        return self.scale and not (self.is_by_hand or self.steps or self.fixed_bias)

    @property
    def asks_for_gradients(self) -> bool:
        return any(c is not None for c in (self.batch, self.optimizer, self.loss, self.decay))


def check_count(what: str, count: object, least: int) -> None:
    if count is not None and not (isinstance(count, Integral) and int(count) >= least):
        raise CircuitError(f"`{what}` must be a whole number, {least} or more, not {count}")
