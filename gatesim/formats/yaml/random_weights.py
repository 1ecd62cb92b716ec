"""The draw behind `weights: random`. Saved files depend on it, so it must never change."""

from fractions import Fraction

from gatesim.model.numbers import Number, simplest


def random_weight(seed: int, node: str, source: str = "") -> Number:
    """A number in [-1, 1] with three decimals. A bias has no source.

    No name is empty or holds a line break, so different arguments hash different text.
    """
    from hashlib import sha256  # It loads OpenSSL, which most runs do not need.

    digest = sha256(f"{seed}\n{node}\n{source}".encode()).digest()
    return simplest(Fraction(int.from_bytes(digest[:8], "big") % 2001 - 1000, 1000))
