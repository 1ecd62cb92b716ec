"""An exact dependency among whole vectors, at nearly the cost of finding one in floats.

Elimination in whole numbers spends its time on numbers thousands of digits long. Here the matrix is
inverted just once, modulo a small prime, and each product with that inverse gives one more digit of
the answer (Dixon, "Exact solution of linear equations using p-adic expansions", 1982).
"""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from gatesim.engine.numeric.signals import Array

_PRIME = 1_048_573
"""Just under 2^20, so that floats add up thousands of products of digits exactly."""
_MOST_COLUMNS = 2**13


def dependency(matrix: Array) -> list[int] | None:
    """Whole x, not all 0, with `matrix @ x = 0`, for a matrix of Python integers.

    None if there is none, and very rarely when the prime hides it.
    """
    if matrix.shape[1] > _MOST_COLUMNS:
        return None
    rows, inverse = _leading_inverse((matrix % _PRIME).astype(np.int64))
    rank = len(rows)
    if rank == matrix.shape[1]:
        return None
    square, target = matrix[rows, :rank], -matrix[rows, rank]
    for residues, modulus in _lifts(square, inverse, target):
        numerators, denominator = _as_fractions(residues, modulus)
        if (square @ numerators == target * denominator).all():
            break
    found = [*numerators.tolist(), denominator] + [0] * (matrix.shape[1] - rank - 1)
    return None if (matrix @ np.array(found, object)).any() else found


def _leading_inverse(matrix: Array) -> tuple[list[int], Array]:
    """Gauss-Jordan elimination modulo the prime, up to the first column that depends on others.

    Gives a pivot row for each column before that, and the inverse of the square that they make.
    """
    height, width = matrix.shape
    table = np.hstack([matrix, np.eye(height, dtype=np.int64)])
    rows: list[int] = []
    for column in range(width):
        # Only what is multiplied is reduced. The rest grows by under 2^40 a step.
        factors = table[:, column] % _PRIME
        unused = np.setdiff1d(np.flatnonzero(factors), rows)
        if not len(unused):
            break
        rows.append(row := int(unused[0]))
        pivot = table[row, column:] % _PRIME * pow(int(factors[row]), -1, _PRIME) % _PRIME
        table[:, column:] -= np.outer(factors, pivot)
        table[row, column:] = pivot
    return rows, (table[rows, width:][:, rows] % _PRIME).astype(float)


def _lifts(square: Array, inverse: Array, target: Array) -> Iterator[tuple[Array, int]]:
    """The solution of `square @ x = target` modulo ever higher powers of the prime."""
    parts, rest = [], abs(square)
    while rest.any():  # The matrix is cut into digits too, to be multiplied in floats.
        parts.append((rest % _PRIME * np.sign(square)).astype(float))
        rest = rest // _PRIME
    solution, modulus, due = np.zeros_like(target), 1, 4
    for step in count(1):
        digit = inverse @ (target % _PRIME).astype(float) % _PRIME
        for place, part in enumerate(parts):
            target = target - _PRIME**place * _integers(part @ digit)
        target = target // _PRIME
        solution, modulus = solution + modulus * _integers(digit), modulus * _PRIME
        if step == due:
            due += due // 2
            yield solution, modulus


def _integers(floats: Array) -> Array:
    return floats.astype(np.int64).astype(object)


def _as_fractions(residues: Array, modulus: int) -> tuple[Array, int]:
    """Numerators and a common denominator, which are right once the modulus is large enough.

    Euclid's algorithm finds the one short fraction that a residue can be (Wang, 1981).
    """
    short, denominator = math.isqrt(modulus // 2), 1
    for residue in residues:
        a, b, before, factor = modulus, residue * denominator % modulus, 0, 1
        while b > short:
            quotient, remainder = divmod(a, b)
            a, b, before, factor = b, remainder, factor, before - quotient * factor
        denominator *= abs(factor)
        if denominator > short:
            break
    half = modulus // 2
    return (residues * denominator + half) % modulus - half, denominator
