import random
from itertools import product

import pytest
from functions import all_weights
from random_circuits import plain_bits, plain_rows, random_circuit

import gatesim
from gatesim.engine.exact import trace
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron


@pytest.mark.parametrize("seed", range(24))
def test_ports_keep_their_names_order_and_kinds(seed):
    rng = random.Random(seed)
    spec = random_circuit(rng, inputs=rng.randint(1, 6), neurons=rng.randint(1, 7))
    circuit = gatesim.synthesize(
        spec,
    ).circuit
    assert (circuit.inputs, circuit.outputs) == (spec.inputs, spec.outputs)
    assert plain_rows(circuit) == plain_rows(spec)
    assert len(circuit.neuron_names) <= len(spec.neuron_names)
    assert all(type(weight) is int for weight in all_weights(circuit))
    for row in product(*map(circuit.levels, circuit.inputs)):
        assert all(trace(circuit, dict(zip(circuit.inputs, row, strict=True))).sums.values())


def test_a_bipolar_specification_gets_sign_neurons():
    text = "activation: sign\ninputs: {a: bipolar, b: bipolar}\nnodes: {y: a xor b}"
    circuit = gatesim.synthesize(gatesim.loads(text)).circuit
    assert [neuron.activation for neuron in circuit.neurons()] == ["sign", "sign"]
    assert sorted(map(abs, all_weights(circuit))) == [1, 1, 1, 1, 2]


def test_buses_and_expect_stay_if_they_speak_of_ports():
    spec = gatesim.loads(
        """
        inputs: [h1, b]
        outputs: {c: carry, s: s, again: b}
        buses: {total: [c, s], inner: [either, s]}
        nodes: {carry: h1 and b, either: h1 or b, s: either and not carry}
        expect: {total: h1 + b, s: either and not c}
        """
    )
    circuit = gatesim.synthesize(spec).circuit
    assert (circuit.buses, circuit.expect) == ({"total": ("c", "s")}, {"total": "h1 + b"})
    assert circuit.output_signals == {"c": "c", "s": "s", "again": "b"}
    assert gatesim.check(gatesim.loads(gatesim.dumps(circuit)))


def test_hidden_names_avoid_the_ports():
    circuit = gatesim.synthesize(gatesim.from_formula("h1 xor h2")).circuit
    assert circuit.neuron_names == ("h3", "y")


@pytest.mark.parametrize("weights", ["{a: .2, b: .1, c: .1}", "{a: 1/2, b: 1/4, c: 1/4}"])
def test_the_bound_is_on_whole_weights_whatever_the_source_has(weights):
    node = f"{{weights: {weights}, threshold: {0.15 if '.' in weights else 0.3}}}"
    spec = gatesim.loads(f"inputs: [a, b, c]\nnodes: {{y: {node}}}")
    result = gatesim.synthesize(spec, max_weight=1)
    assert result.neurons == 2 and {*all_weights(result.circuit)} <= {-1, 1}
    assert plain_bits(result.circuit) == ["00011111"]


def dense(rng, widths, largest):
    """A trained network's shape: every neuron reads the whole layer before it."""
    builder, sources = Builder(), [f"x{i}" for i in range(widths[0])]
    for name in sources:
        builder.add_input(name)
    for layer, width in enumerate(widths[1:]):
        units = [f"h{layer}_{i}" for i in range(width)]
        for name in units:
            weights = {source: rng.randint(-largest, largest) or 1 for source in sources}
            builder.add_neuron(Neuron(name, weights, -(sum(weights.values()) // 2)))
        sources = units
    return builder.build()


@pytest.mark.parametrize("widths", [(12, 5, 2), (24, 4, 3), (300, 80, 4)])
def test_wide_neurons_are_not_split_unless_a_bound_says_so(widths):
    result = gatesim.synthesize(dense(random.Random(0), widths, 20))
    assert result.neurons <= sum(widths[1:]) and result.proof


def test_the_timeout_covers_lowering():
    spec = dense(random.Random(0), (300, 80, 4), 1000)
    result = gatesim.synthesize(spec, max_fanin=8, timeout=0.05)
    assert (result.verdict, result.timed_out, result.circuit) == ("undecided", True, None)


def test_the_least_depth_may_take_more_neurons_than_the_source():
    spec = gatesim.loads(
        "inputs: [x0..x6]\nnodes:\n  four: sum(x0..x6) >= 4\n  two: sum(x0..x6) - 4*four >= 2\n"
        "  y: sum(x0..x6) - 4*four - 2*two >= 1"
    )
    result = gatesim.synthesize(spec, optimize="depth")
    assert (result.neurons, result.depth, plain_bits(result.circuit)) == (4, 2, plain_bits(spec))


def test_progress_only_rises():
    shares = []
    gatesim.synthesize("alu4", progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares) and 0.5 < shares[-1] <= 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_fanin": 0}, "the largest fan-in must be a whole number from 1, not 0"),
        ({"max_weight": 1.5}, "the largest weight must be a whole number from 1, not 1.5"),
        ({"max_depth": 0}, "the largest depth must be a whole number from 1, not 0"),
        ({"optimize": "speed"}, "cannot optimize `speed`"),
        ({"timeout": 0}, "the timeout must be more than 0 seconds, not 0"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(gatesim.CircuitError, match=message):
        gatesim.synthesize("xor", **options)
