"""A network under construction: activations turn sums into layers, which become a circuit."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from gatesim.formats.networks.layers import add_units
from gatesim.formats.networks.sums import Sum
from gatesim.formats.networks.thresholds import LARGEST_QUANTISED, Comparer, Rise
from gatesim.model import limits
from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS, Neuron
from gatesim.model.numbers import Number, as_integers, exact, simplest

QUANTISER_BITS = 4
"""A quantiser takes a neuron for each rise of its staircase, so 15 for 4 bits."""

_TOO_MANY_INPUTS = limits.NODES // 2  # One activation of each would leave no room for a layer.
_ABOVE_ZERO = Rise(0, strict=True)
_RISING = ("softmax", "sigmoid", "tanh")  # These leave the largest sum the largest.


class SumLayer(NamedTuple):
    activation: str
    sums: Sequence[Sum]
    signals: range
    fire_on_tie: bool | None = None


class NetworkBuilder:
    """Signals are numbered: the inputs, then the units of each layer."""

    def __init__(self, inputs: int, input_kind: str) -> None:
        if inputs >= _TOO_MANY_INPUTS:
            message = f"it has {inputs:,} inputs, and must have fewer than {_TOO_MANY_INPUTS:,}"
            raise CircuitError(message)
        self.inputs = [Sum({signal: 1}) for signal in range(inputs)]
        self._kinds = [input_kind] * inputs
        self._layers: list[SumLayer] = []
        self._edges = 0

    def activate(
        self, activation: str, sums: Sequence[Sum], fire_on_tie: bool | None = None
    ) -> list[Sum]:
        """The signals of a new layer."""
        sums = self.unclipped(sums)
        if activation in LAYER_ACTIVATIONS:  # Their units must read the same signals.
            zeros = {signal: 0 for s in sums for signal in s.weights}
            limits.check_size(len(sums), len(sums) * len(zeros))
            sums = [Sum({**zeros, **s.weights}, s.scale, s.offset) for s in sums]
        signals = range(len(self._kinds), len(self._kinds) + len(sums))
        self._edges += sum(len(s.weights) for s in sums)
        limits.check_size(signals.stop, self._edges)
        self._kinds += [activation] * len(sums)
        self._layers.append(SumLayer(activation, sums, signals, fire_on_tie))
        return [Sum({signal: 1}) for signal in signals]

    def check_room(self, sums: Iterable[Sum]) -> None:
        """Refuse at once if clipping these sums would take too many neurons."""
        limits.check_size(len(self._kinds) + sum(not self._reads_one_bit(s) for s in sums))

    def unclipped(self, sums: Sequence[Sum]) -> list[Sum]:
        """The same values, with each clip made of relu neurons: one for each bound."""
        sums = [self._of_one_bit(s) if s.is_clipped and self._reads_one_bit(s) else s for s in sums]
        plain = [s.unclipped() for s in sums]
        lows = {i: exact(s.low) for i, s in enumerate(sums) if s.low != -math.inf}
        highs = {i: exact(s.high) for i, s in enumerate(sums) if s.high != math.inf}
        results = list(plain)
        if lows:
            above = self.activate("relu", [plain[i] - low for i, low in lows.items()])
            for (i, low), relu in zip(lows.items(), above, strict=True):
                results[i] = relu + low
        if highs:
            gaps = [plain[i] - high if i in lows else high - plain[i] for i, high in highs.items()]
            for (i, high), relu in zip(highs.items(), self.activate("relu", gaps), strict=True):
                results[i] = (results[i] if i in lows else high) - relu
        return results

    def staircase(self, sums: Sequence[Sum], rises: Sequence[Rise], activation: str) -> list[Sum]:
        """How many of the rises each sum has passed, from a step or sign neuron for each rise."""
        counts = [self._of_one_bit(s, rises) if self._reads_one_bit(s) else Sum({}) for s in sums]
        wide = {i: self._comparer(s) for i, s in enumerate(sums) if not self._reads_one_bit(s)}
        if wide and len(rises) >= 2**QUANTISER_BITS:
            raise CircuitError(
                f"it has {len(rises) + 1:,} levels, and the limit is {QUANTISER_BITS} bits",
                fix="Quantise to fewer bits. If this is the inputs' quantiser and they are bits, "
                "give --input-kind.",
            )
        low, high = LEVELS[activation]
        share = simplest(Fraction(1, high - low))
        # A clip settles the rises below it, and those above it.
        always = {i: bisect_right(rises, (sums[i].low, False)) for i in wide}
        at_most = {i: bisect_right(rises, (sums[i].high, False)) for i in wide}
        for i in wide:
            counts[i] += always[i]
        made: list[Sum] = []
        for number, rise in enumerate(rises if wide else ()):
            unsettled = [i for i in wide if always[i] <= number < at_most[i]]
            units = [wide[i].threshold(rise) for i in unsettled]
            ties = any(wide[i].can_tie for i in unsettled)
            # Where no sum can be 0, the two rises of ONNX's Sign are the same neurons.
            if units and (ties or not made or units != self._layers[-1].sums):
                made = self.activate(activation, units, not rise.strict if ties else None)
            for i, signal in zip(unsettled, made, strict=False):
                counts[i] += (signal - low) * share
        return counts

    def circuit(self, name: str, outputs: Sequence[Sum], classes: Sequence[str] = ()) -> Circuit:
        """The layers that the outputs need: `layer1`, `layer2`, ..., and last `y`."""
        last = self._output_layer(self.unclipped(outputs))
        needed, layers = set(last.signals), []
        for layer in reversed(self._layers):
            if not needed.isdisjoint(layer.signals):
                layers.append(layer)
                needed.update(*(s.weights for s in layer.sums))
        builder, names = Builder(name), {}
        for signal in range(len(self.inputs)):
            names[signal] = f"x{signal}"
            builder.add_input(names[signal], self._kinds[signal])
        for number, layer in enumerate(reversed(layers), 1):
            units = [_neuron(s, layer, names) for s in layer.sums]
            given = add_units(builder, "y" if layer is last else f"layer{number}", units)
            names.update(zip(layer.signals, given, strict=True))
        for signal in last.signals:
            builder.add_output(names[signal])
        if classes:
            builder.name_classes("y", classes)
        return builder.build()

    def classifier(self, scores: Sequence[Sum], argmax: bool) -> list[Sum]:
        """Outputs whose class is that of the largest score. With `argmax` they are two-valued."""
        scores = self.unclipped(scores)
        if len(scores) == 1:
            raise CircuitError("its class is the largest of just one score")
        if len(scores) == 2 and not (total := scores[0] + scores[1]).weights:
            # Two classes come as `-z, z` or `1 - p, p`, and one neuron tells them apart.
            if total.offset == 1 and self._activation_of(scores[1:]) == "sigmoid":
                return self.argmax(scores[1:]) if argmax else scores[1:]
            return self._decision(scores[1] - scores[0])
        is_softmax = self._activation_of(scores) == "softmax"
        return scores if is_softmax and not argmax else self.argmax(scores)

    def argmax(self, scores: Sequence[Sum]) -> list[Sum]:
        """An argmax layer in place of the last layer; or for one score, a step neuron."""
        scores = self.unclipped(scores)
        if (layer := self._layer_of(scores)) and layer.activation in _RISING:
            scores = layer.sums
        if len(scores) == 1:
            return self._decision(scores[0])
        return self.activate("argmax", _on_one_scale(scores))

    def _decision(self, score: Sum) -> list[Sum]:
        return self.activate("step", [self._comparer(score).threshold(_ABOVE_ZERO)])

    def two_valued(self, sums: Sequence[Sum]) -> str | None:
        """`step` if the sums can only be 0 or 1, `sign` if only -1 or 1, and otherwise None."""
        if not all(map(self._reads_one_bit, sums)):
            return None
        levels = {level for total in sums for level in self._levels(total)}
        return next((kind for kind in ("step", "sign") if levels <= {*LEVELS[kind]}), None)

    def _output_layer(self, outputs: list[Sum]) -> SumLayer:
        if layer := self._layer_of(outputs):
            return layer
        if activation := self.two_valued(outputs):
            self.activate(activation, [self._comparer(s).threshold(_ABOVE_ZERO) for s in outputs])
        else:
            self.activate("linear", outputs)
        return self._layers[-1]

    def _layer_of(self, sums: Sequence[Sum]) -> SumLayer | None:
        """The layer whose signals these sums are, just as they stand."""
        if any(len(s.weights) != 1 or s.offset for s in sums):
            return None
        terms = [(signal, s.scale * w) for s in sums for signal, w in s.weights.items()]
        return next((k for k in self._layers if terms == [(n, 1) for n in k.signals]), None)

    def _activation_of(self, sums: Sequence[Sum]) -> str | None:
        layer = self._layer_of(sums)
        return layer.activation if layer else None

    def _reads_one_bit(self, total: Sum) -> bool:
        """Then any function of the sum is a sum too, and needs no neuron."""
        return len(total.weights) <= 1 and all(self._kinds[s] in LEVELS for s in total.weights)

    def _levels(self, total: Sum) -> list[Number]:
        """The values of a sum that reads one bit, when that is low and when it is high."""
        pairs = [[(s, level) for level in LEVELS[self._kinds[s]]] for s in total.weights]
        return [total.value(dict([pair])) for pair in pairs[0]] if pairs else [total.value({})] * 2

    def _of_one_bit(self, total: Sum, rises: Sequence[Rise] | None = None) -> Sum:
        """A sum of one bit with its clip applied; or, given rises, how many it has passed."""
        levels = self._levels(total)
        if rises is not None:
            levels = [bisect_right(rises, (level, False)) for level in levels]
        for signal in total.weights:
            low, high = LEVELS[self._kinds[signal]]
            slope = Fraction(levels[1] - levels[0], high - low)
            return (Sum({signal: 1}) - low) * slope + levels[0]
        return Sum({}, 1, levels[0])

    def _comparer(self, total: Sum) -> Comparer:
        return Comparer(total, self._kinds)


def _on_one_scale(scores: Sequence[Sum]) -> Sequence[Sum]:
    """Scores in the same order on every row, with small whole weights if they are quantised."""
    scales, denominator = as_integers(s.scale for s in scores)
    rows = [{n: k * w for n, w in s.weights.items()} for s, k in zip(scores, scales, strict=True)]
    weights = [weight for row in rows for weight in row.values()]
    divisor = math.gcd(*weights) or 1
    if max(map(abs, weights), default=0) > LARGEST_QUANTISED * divisor:
        return scores
    least, factor = min(s.offset for s in scores), Fraction(denominator, divisor)
    return [
        Sum(
            {signal: weight // divisor for signal, weight in row.items()},
            1,
            (s.offset - least) * factor,
        )
        for s, row in zip(scores, rows, strict=True)
    ]


def _neuron(total: Sum, layer: SumLayer, names: dict[int, str]) -> Neuron:
    above, below = total.scale.as_integer_ratio()
    scaled = {
        weight: Fraction(top, below) if (top := above * weight) % below else top // below
        for weight in set(total.weights.values())
    }
    weights = {names[signal]: scaled[weight] for signal, weight in total.weights.items()}
    return Neuron("", weights, simplest(total.offset), layer.activation, layer.fire_on_tie)
