"""Logic gates as neurons. No sum made here ever lands on its threshold."""

from collections.abc import Callable, Container, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from gatesim.model.neuron import Neuron
from gatesim.model.numbers import Number

GATES = ("and", "or", "nand", "nor", "xor", "xnor", "majority", "not", "buffer")
_INVERSE_OF = {"nand": "and", "nor": "or", "xnor": "xor", "not": "buffer"}


@lru_cache(maxsize=4096)
def bias_for(least: int) -> Fraction:
    """The bias with which a whole-numbered sum fires from `least` upward."""
    return Fraction(1 - 2 * least, 2)


def cube_neuron(name: str, literals: Iterable[tuple[str, bool]], invert: bool = False) -> Neuron:
    """One neuron, high when each 0/1 signal has its given level; or low, with `invert`.

    No literals make a constant 1. An OR is the inverted cube of the opposite levels.
    """
    weights: dict[str, Number] = {}
    highs = 0
    for signal, high in literals:
        weights[signal] = weights.get(signal, 0) + (1 if high != invert else -1)
        highs += high
    return Neuron(name, weights, bias_for(1 - highs if invert else highs))


def gate_neurons(
    gate: str,
    name: str,
    operands: Sequence[str | bool],
    new_name: Callable[[], str],
    bipolar: Container[str] = (),
    activation: str = "step",
) -> list[Neuron]:
    """The neurons of one of GATES, or of "implies", ending with the one called `name`.

    Operands are signals or constants; those in `bipolar` carry -1/+1. Only parity takes more than
    one neuron: it counts its high operands in binary, top digit first, each digit subtracting the
    digits above it, and the last digit is the answer (Kautz, 1961).
    """
    plain, count = _INVERSE_OF.get(gate, gate), len(operands)
    shares: dict[str, int] = {}
    given = 0
    for position, operand in enumerate(operands):
        share = -1 if gate == "implies" and not position else 1
        if isinstance(operand, str):
            shares[operand] = shares.get(operand, 0) + share
        else:
            given += share * operand
    signed = {signal for signal in shares if signal in bipolar} if bipolar else set()
    neurons = []
    if plain == "xor":
        for digit in range(count.bit_length() - 1, 0, -1):
            carry = new_name()
            neurons.append(_at_least(carry, shares, 2**digit - given, signed, activation))
            shares[carry] = -(2**digit)
            if activation == "sign":
                signed.add(carry)
    least = {"and": count, "implies": 0, "majority": count // 2 + 1}.get(plain, 1) - given
    if plain != gate:
        shares, least = {signal: -share for signal, share in shares.items()}, 1 - least
    neurons.append(_at_least(name, shares, least, signed, activation))
    return neurons


def _at_least(
    name: str, shares: dict[str, int], least: int, bipolar: set[str], activation: str
) -> Neuron:
    """Fires when the shares of the high signals add up to `least` or more."""
    if not bipolar:
        return Neuron(name, dict(shares), bias_for(least), activation)
    # A bipolar signal s is high (s + 1) / 2 times. Doubling everything keeps the weights whole.
    weights = {signal: share * (1 if signal in bipolar else 2) for signal, share in shares.items()}
    return Neuron(name, weights, 1 - 2 * least + sum(shares[s] for s in bipolar), activation)
