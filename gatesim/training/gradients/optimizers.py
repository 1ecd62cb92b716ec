"""Rules that turn a gradient into a step. Each changes the parameters in place."""

import math

import numpy as np

from gatesim.engine.numeric.signals import Array


class SGD:
    """Plain gradient descent."""

    def __init__(self, parameters: Array) -> None:
        self.parameters = parameters

    def step(self, gradient: Array, rate: float) -> None:
        self.parameters -= rate * gradient


class Adam:
    """Kingma and Ba (2015), with their constants, in the form at the end of their section 2."""

    BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8

    def __init__(self, parameters: Array) -> None:
        self.parameters = parameters
        self.mean = np.zeros_like(parameters)
        self.mean_square = np.zeros_like(parameters)
        self.steps = 0

    def step(self, gradient: Array, rate: float) -> None:
        self.steps += 1
        self.mean += (1 - self.BETA_1) * (gradient - self.mean)
        self.mean_square += (1 - self.BETA_2) * (gradient * gradient - self.mean_square)
        rate *= math.sqrt(1 - self.BETA_2**self.steps) / (1 - self.BETA_1**self.steps)
        self.parameters -= rate * self.mean / (np.sqrt(self.mean_square) + self.EPSILON)
