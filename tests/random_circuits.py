"""Seeded random circuits, and their tables by the plain evaluator."""

from fractions import Fraction
from itertools import product

from gatesim.engine.boolean.program import AND, MAJ, MUX, XOR, XOR3, Logic
from gatesim.engine.exact import evaluate
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import LEVELS, Neuron

WEIGHT_STYLES = (
    lambda rng: rng.choice([-1, 1]),
    lambda rng: rng.randint(-3, 3),
    lambda rng: rng.randint(-100, 100),
    lambda rng: Fraction(rng.randint(-9, 9), rng.choice([2, 3, 10])),
    lambda rng: rng.choice([-1, 1]) * 10 ** rng.choice([0, 30]) + rng.randint(-1, 1),
    lambda rng: Fraction(rng.randint(-(10**17), 10**17), 10**17),
)


def random_circuit(rng, inputs=5, neurons=8, outputs=3, fan_in=6, bipolar=True):
    """Step and sign neurons with ties and negative, zero, fractional and huge weights."""
    builder = Builder("random")
    kinds = {f"x{i}": rng.choice(["bit", "bipolar"]) if bipolar else "bit" for i in range(inputs)}
    for name, kind in kinds.items():
        builder.add_input(name, kind)
    for name in (f"n{i}" for i in range(neurons)):
        draw = rng.choice(WEIGHT_STYLES)
        sources = rng.sample(list(kinds), rng.randint(min(1, len(kinds)), min(fan_in, len(kinds))))
        weights = {source: draw(rng) for source in sources}
        tie = sum(weight * rng.choice(LEVELS[kinds[s]]) for s, weight in weights.items())
        bias = rng.choice([0, 0, Fraction(1, 2)]) - tie
        kinds[name] = rng.choice(["step", "sign"]) if bipolar else "step"
        builder.add_neuron(Neuron(name, weights, bias, kinds[name], rng.random() < 0.5))
    for name in list(kinds)[-outputs:]:
        builder.add_output(name)
    return builder.build()


def plain_rows(circuit):
    """Every row, as a tuple of input values then output values."""
    return [
        (*row, *evaluate(circuit, dict(zip(circuit.inputs, row, strict=True))).values())
        for row in product(*map(circuit.levels, circuit.inputs))
    ]


def plain_bits(circuit):
    """Each output over all rows, as a string such as 0110."""
    columns = list(zip(*plain_rows(circuit), strict=True))[len(circuit.inputs) :]
    return ["".join("01"[value > 0] for value in column) for column in columns]


def random_network(rng, inputs, widths, hidden="sign", last="argmax"):
    """Dense layers `h0`, `h1`, ... and `y`, each with one style of weights and many ties."""
    builder, sources = Builder("network"), [f"x{i}" for i in range(inputs)]
    for name in sources:
        builder.add_input(name, rng.choice(["bit", "bit", "bipolar"]))
    for depth, width in enumerate(widths):
        name, activation = ("y", last) if depth == len(widths) - 1 else (f"h{depth}", hidden)
        draw, units = rng.choice(WEIGHT_STYLES), []
        tie = rng.random() < 0.5 if activation in ("step", "sign") else None
        for _ in range(width):
            weights = {source: draw(rng) for source in sources}
            bias = rng.choice([0, 1, 2]) * draw(rng)
            units.append(Neuron(name, weights, bias, activation, tie))
        builder.add_layer(name, units)
        sources = [f"{name}.{unit}" for unit in range(width)]
    return builder.build()


def random_logic(rng, inputs, gates):
    logic = Logic(inputs)
    while len(logic.gates) < gates:
        operands = (rng.randrange(2, 2 * (1 + inputs + len(logic.gates))) for _ in range(3))
        logic.apply(rng.choice([AND, AND, AND, AND, XOR, MAJ, XOR3, MUX]), *operands)
    return logic
