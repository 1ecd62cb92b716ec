"""`synthesize` on netlists of functions that have a known construction, and on proved minima."""

import random
from fractions import Fraction

import gatesim
from benchmarks.measure import Result, run, timed, tool
from benchmarks.synthesis import described
from gatesim.model.building.builder import Builder
from gatesim.model.neuron import Neuron

KNOWN = (
    ("a > b", {"a": 32, "b": 32}, 1, {}, 1),
    ("a == b", {"a": 8, "b": 8}, 1, {}, 2),
    ("a + b + c", {"a": 4, "b": 4, "c": 4}, 6, {}, 6),
    ("a + b", {"a": 8, "b": 8}, 9, {}, 9),
    ("a + b", {"a": 8, "b": 8}, 9, {"max_depth": 2}, 16),
    ("a + b", {"a": 64, "b": 64}, 65, {}, 65),
    ("a * b", {"a": 8, "b": 8}, 16, {}, 80),
    ("a + b + c + d + e > 2", dict.fromkeys("abcde", 1), 1, {"max_fanin": 3, "max_weight": 1}, 4),
)


def measure(folder):
    gatesim.synthesize("multiplier4", max_fanin=4)  # So that no time below includes imports.
    for formula, widths, result, options, known in KNOWN:
        spec = netlist(formula, widths, result, folder)
        seconds, found = timed(lambda s=spec, o=options: gatesim.synthesize(s, **o), repeats=1)
        settings = "".join(f", {option}={value}" for option, value in options.items())
        remark = f"{described(found.circuit)}; known {known}"
        yield Result(f"{formula}, {widths['a']} bits{settings}", seconds, remark=remark)
    for job, spec in {
        "Full adder": gatesim.load("full_adder"),
        "7-input parity": gatesim.from_formula("a xor b xor c xor d xor e xor f xor g"),
        "Seven-segment driver": gatesim.load("seven_segment"),
        "8-bit comparator": gatesim.load("comparator8"),
    }.items():
        seconds, found = timed(lambda spec=spec: gatesim.synthesize(spec))
        assert found.minimal
        yield Result(job, seconds, remark=f"{described(found.circuit)}, the proved minimum")
    for inputs in (16, 24):
        spec = trained_neuron(inputs)
        seconds, found = timed(lambda spec=spec: gatesim.synthesize(spec, keep_structure=True))
        assert gatesim.check(found.circuit, spec)
        largest = max(map(abs, found.circuit.neuron("y").weights.values()))
        yield Result(f"keep_structure, {inputs} inputs", seconds, remark=f"weights to {largest:,}")


def netlist(formula, widths, result, folder):
    ports = ", ".join(f"input [{bits - 1}:0] {name}" for name, bits in widths.items())
    module = f"module m({ports}, output [{result - 1}:0] y); assign y = {formula}; endmodule"
    (folder / "m.v").write_text(module)
    run(tool("yosys"), "-q", "-p", "read_verilog m.v; synth; write_blif m.blif", cwd=folder)
    return gatesim.load(folder / "m.blif")


def trained_neuron(inputs):
    """Weights of nine decimal places."""
    rng, builder = random.Random(0), Builder()
    weights = {f"x{i}": Fraction(rng.randint(-(10**9), 10**9), 10**9) for i in range(inputs)}
    for name in weights:
        builder.add_input(name)
    builder.add_neuron(Neuron("y", weights, Fraction(1, 7) - sum(weights.values()) / 2))
    return builder.build()
