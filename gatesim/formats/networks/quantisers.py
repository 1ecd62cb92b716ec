"""The quantisers of QONNX and ONNX. On weights they give numbers, and on sums threshold neurons."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from gatesim.engine.numeric.signals import Array
from gatesim.formats.networks.operators import Call, along, is_constant, numbers, scaled
from gatesim.formats.networks.sums import each
from gatesim.formats.networks.thresholds import Rise
from gatesim.model.errors import CircuitError

_ROUNDINGS: dict[str, tuple[Callable[[Array], Array], Callable[[int], Rise]]] = {
    # Each way to round: on numbers, and as the rise at which a sum reaches a level.
    "ROUND": (np.round, lambda level: Rise(level - Fraction(1, 2), strict=level % 2 == 1)),
    "FLOOR": (np.floor, lambda level: Rise(level, strict=False)),
    "CEIL": (np.ceil, lambda level: Rise(level - 1, strict=True)),
}
_MOST_LEVELS = 2**16  # Far past what can be built, but a wide quantiser of input bits is free.


def _bipolar_quant(call: Call, x: Array, scale: Array) -> Array:
    """The sign, with +1 for 0, times a scale."""
    if is_constant(x):
        return np.asarray(np.where(x >= 0, scale, -scale))
    factor = numbers(scale)
    return scaled(call.staircase(x, [Rise(0, strict=False)], "sign"), 2 * factor, -factor)


def _quant(call: Call, x: Array, scale: Array, zero: Array, width: Array) -> Array:
    bits, get = width.item(), call.attributes.get
    signed, narrow = bool(get("signed", 1)), bool(get("narrow", 0))
    if bits not in range(1, 65):
        raise CircuitError(f"it has a width of {bits} bits")
    if bits == 1 and signed and not zero.any():
        return _bipolar_quant(call, x, scale)
    half = 2 ** (int(bits) - 1)
    low, high = (-half + narrow, half - 1) if signed else (0, 2 * half - 1 - narrow)
    rounding = get("rounding_mode", "ROUND").upper().replace("HALF_EVEN", "ROUND")
    if rounding not in _ROUNDINGS or low == -high - 1 == -1:
        raise CircuitError(f"its rounding, {rounding} to {int(bits)} bits, is not supported")
    return _dequantised(_levels(call, x, scale, zero, low, high, rounding), scale, zero)


def _quantize_linear(
    call: Call, x: Array, scale: Array, zero: Array | None = None, *clip: Array
) -> Array:
    """It rounds before it adds the zero point. `clip` has the bounds of a Clip that follows."""
    zero = np.zeros((), np.uint8) if zero is None else zero
    if zero.dtype.kind not in "iu" or zero.itemsize > 4 or call.attributes.get("output_dtype"):
        raise CircuitError("only its types of 8 to 32 bits are supported")
    whole = np.iinfo(zero.dtype)
    low, high = [bound.item() for bound in clip] or (whole.min, whole.max)
    scale, zero = (
        along(call.attributes.get("axis", 1), each_channel, x) for each_channel in (scale, zero)
    )
    if is_constant(x):
        return np.asarray(
            np.clip(np.round(np.float32(x) / np.float32(scale)) + zero, low, high), np.int64
        )
    if zero.min() != zero.max():
        raise CircuitError("its zero point must be the same for all channels")
    shift = int(zero.min())
    levels = _levels(call, x, scale, np.zeros(()), int(low) - shift, int(high) - shift, "ROUND")
    return scaled(levels, numbers(1), shift)


def _dequantize_linear(call: Call, x: Array, scale: Array, zero: Array | None = None) -> Array:
    axis = call.attributes.get("axis", 1)
    return _dequantised(
        x, along(axis, scale, x), np.zeros(()) if zero is None else along(axis, zero, x)
    )


def _levels(
    call: Call, x: Array, scale: Array, zero: Array, low: int, high: int, rounding: str
) -> Array:
    """`x / scale + zero`, rounded to a whole number from `low` to `high`."""
    round_numbers, rise_to = _ROUNDINGS[rounding]
    if is_constant(x):  # In float32, as the network was trained.
        unrounded = x.astype(np.float32) / scale.astype(np.float32) + zero.astype(np.float32)
        return np.asarray(np.clip(round_numbers(unrounded).astype(float), low, high))
    if high - low >= _MOST_LEVELS:
        raise CircuitError(f"it has {high - low + 1:,} levels", fix="Quantise to fewer bits.")
    steps = scaled(x, each(lambda size: 1 / Fraction(size), numbers(scale)), numbers(zero))
    rises = [rise_to(level) for level in range(low + 1, high + 1)]
    return scaled(call.staircase(steps, rises), numbers(1), low)


def _round(call: Call, x: Array) -> Array:
    """BinaryNet and DoReFa quantise by rounding a clipped value."""
    rounding = call.name.upper()
    bounds = np.array([(total.low, total.high) for total in x.flat], float)
    if not np.isfinite(bounds).all():
        raise CircuitError("its input has no bounds", fix="Clip the value before rounding it.")
    low, high = math.floor(bounds.min()), math.ceil(bounds.max())
    return _levels(call, x, np.ones(()), np.zeros(()), low, high, rounding)


def _dequantised(levels: Array, scale: Array, zero: Array) -> Array:
    factor = numbers(scale)
    if not is_constant(levels):
        return scaled(levels, factor, -factor * numbers(zero))
    # The exact products are short enough to be the shortest spellings of their floats, and so
    # the weights stay whole multiples of their scale.
    numerators = each(lambda number: number.numerator, factor).astype(float)
    denominators = each(lambda number: number.denominator, factor).astype(float)
    return np.asarray((levels.astype(float) - zero) * numerators / denominators)


QUANTISERS: dict[str, Callable[..., Array]] = {
    "BipolarQuant": _bipolar_quant,
    "Quant": _quant,
    "IntQuant": _quant,
    **dict.fromkeys(["Round", "Floor", "Ceil"], _round),
    "QuantizeLinear": _quantize_linear,
    "DequantizeLinear": _dequantize_linear,
}
