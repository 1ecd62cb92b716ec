"""Every command and API function at three sizes, to catch what grows faster than its job.

Each line gives the time at the largest size, and the two smaller times. The large size is ten times
the middle one, or eight times where rows come in powers of two.
"""

import random
from functools import cache, partial

import numpy as np

import gatesim
from benchmarks import workloads
from benchmarks.measure import GATESIM, Result, run, timed
from gatesim.tables.writers import TEXT_FORMATS

NEURONS = (10, 10_000, 100_000)
ROWS = (10, 100_000, 1_000_000)


def measure(folder):
    yield Result("`examples`", timed(command("examples"))[0])
    for group in (files, circuits, tables, data, proofs, logic, networks, pictures):
        for job, sizes, prepare in group(folder):
            prepare(sizes[0])()  # Imports are paid once, here.
            small, middle, large = (timed(prepare(size), 1)[0] for size in sizes)
            remark = f"{small:.3g} s, then {middle:.3g} s; ×{large / middle:.1f}"
            yield Result(f"{job}: {', '.join(f'{size:,}' for size in sizes)}", large, remark=remark)


def command(*words):
    return partial(run, *GATESIM, *words)


@cache
def netlist(neurons):
    """Three-input neurons, each reading recent ones, over 16 inputs."""
    rng, names = random.Random(neurons), [f"x{k}" for k in range(16)]
    lines = ["inputs: [x0..x15]", "nodes:"]
    for k in range(neurons):
        sources = dict.fromkeys([names[-1], rng.choice(names[-50:]), rng.choice(names[:16])])
        weights = [rng.choice([-2, -1, 1, 2]) for _ in sources]
        pairs = ", ".join(map("{}: {}".format, sources, weights))
        lines.append(f"  n{k}: {{weights: {{{pairs}}}, threshold: {sum(weights) // 2 + 0.5}}}")
        names.append(f"n{k}")
    return gatesim.loads("\n".join([*lines, f"outputs: [{', '.join(names[-4:])}]"]))


def saved(folder, neurons, suffix="yaml"):
    path = folder / f"netlist{neurons}.{suffix}"
    if not path.exists():
        gatesim.save(netlist(neurons), path)
    return path


def files(folder):
    for suffix in ("yaml", "blif", "aig", "aag", "th", "v"):

        def save(n, suffix=suffix):
            return partial(gatesim.save, netlist(n), folder / f"netlist{n}.{suffix}")

        def load(n, suffix=suffix):
            return partial(gatesim.load, saved(folder, n, suffix))

        yield f"`save` .{suffix}, neurons", NEURONS, save
        if suffix != "v":
            yield f"`load` .{suffix}, neurons", NEURONS, load

    def text_file(name, text):
        (folder / name).write_text(text)
        return partial(gatesim.load, folder / name)

    def cubes(count):
        rng = random.Random(count)
        rows = ("".join(rng.choices("01-", k=16)) + " 1\n" for _ in range(count))
        return text_file("cubes.pla", ".i 16\n.o 1\n" + "".join(rows))

    def gates(count):
        return text_file("gates.bench", workloads.multiplier_bench(2 + int((count / 6) ** 0.5)))

    yield "`load` .pla, cubes", NEURONS, cubes
    yield "`load` .bench, gates", NEURONS, gates
    target = folder / "converted.blif"
    yield (
        "`convert`, neurons",
        NEURONS,
        lambda n: command("convert", saved(folder, n), "-o", target),
    )


def circuits(folder):
    row = {f"x{k}": k % 2 for k in range(16)}
    words = [f"{name}={bit}" for name, bit in row.items()]
    calls = {
        "from_networkx": lambda circuit: gatesim.from_networkx(circuit.graph),
        "evaluate": lambda circuit: gatesim.evaluate(circuit, row),
        "explain": lambda circuit: str(gatesim.explain(circuit, row)),
        "analyze": gatesim.analyze,
    }
    for name, call in calls.items():
        yield f"`{name}`, neurons", NEURONS, lambda n, call=call: partial(call, netlist(n))
    for name, *options in (["run", *words], ["info"], ["table", "--count"]):
        job = f"`{name}` command, neurons"
        yield job, NEURONS, lambda n, name=name, o=options: command(name, saved(folder, n), *o)


@cache
def network(inputs, activation="step"):
    return workloads.dense_circuit(workloads.dense_layers([inputs, 12, 4], 5, seed=1), activation)


def tables(folder):
    def write(inputs, format, activation="step"):
        table = gatesim.truth_table(network(inputs, activation))
        return lambda: sum(map(len, table.stream(format)))

    for format in (*TEXT_FORMATS, "bits"):
        yield f"table as {format}, inputs", (3, 20, 23), partial(write, format=format)
    for activation in ("sigmoid", "relu"):
        job = f"{activation} table as csv, inputs"
        yield job, (3, 16, 19), partial(write, format="csv", activation=activation)
    yield "`to_numpy`, inputs", (3, 20, 23), lambda n: gatesim.truth_table(network(n)).to_numpy
    adder = partial(command, "table", "adder32", "--buses", "--rows")
    yield "`table --buses`, rows", ROWS, lambda rows: adder(f"0:{rows}")


def data(folder):
    @cache
    def points(rows):
        x = np.random.default_rng(rows).normal(size=(rows, 2)).round(4)
        y = x[:, 1] > 0.7 * x[:, 0] + 0.1
        path = folder / f"points{rows}.csv"
        np.savetxt(path, np.c_[x, y], "%g", ",", header="x0,x1,y", comments="")
        return x, path

    def bits(rows, activation):
        x = np.random.default_rng(rows).integers(0, 2, (rows, 30), np.uint8)
        return partial(gatesim.predict, network(30, activation), x)

    model, plot = folder / "line.yaml", folder / "line.png"
    model.write_text(
        "inputs: {x0..x1: real}\nnodes:\n  y: {weights: {x0: -0.7, x1: 1}, bias: -0.1}"
    )
    line = gatesim.load(model)
    yield "`predict`, bits, rows", ROWS, partial(bits, activation="step")
    yield "`predict`, sigmoid, rows", ROWS, partial(bits, activation="sigmoid")
    yield "`predict`, real, rows", ROWS, lambda n: partial(gatesim.predict, line, points(n)[0])
    commands = {
        "run --data": lambda path: command("run", model, "--data", path),
        "train": lambda path: command("train", path, "--epochs", 5),
        "train --hidden": lambda path: command("train", path, "--hidden", 8, "--epochs", 5),
        "plot --data": lambda path: command("plot", model, "--data", path, "-o", plot),
    }
    for name, make in commands.items():
        yield f"`{name}`, rows", ROWS, lambda n, make=make: make(points(n)[1])


def proofs(folder):
    def against_export(n):
        return command("check", saved(folder, n), "--against", saved(folder, n, "aig"))

    def wide(inputs):
        """A neuron against itself with its weights tripled and listed backwards."""
        ((weights, thresholds),) = workloads.dense_layers([inputs, 1], 100)
        first = workloads.dense_circuit([(weights, thresholds)])
        neuron = first.neuron("n1_0")
        pairs = ", ".join(f"{name}: {3 * w}" for name, w in reversed(neuron.weights.items()))
        body = f"{{weights: {{{pairs}}}, bias: {3 * neuron.bias - 1}}}"
        second = gatesim.loads(f"inputs: [n0_0..n0_{inputs - 1}]\nnodes:\n  n1_0: {body}")
        return partial(gatesim.check, first, second)

    yield "`check` against an export, neurons", (10, 1000, 10_000), against_export
    yield "`check` of a wide neuron, inputs", (10, 1000, 10_000), wide
    yield "`synth`, neurons", (10, 200, 2000), lambda n: command("synth", saved(folder, n))


def logic(folder):
    def sized(name, circuit, *options):
        return lambda n: command(name, circuit, "--param", f"n={n}", *options)

    def map_of(inputs):
        return command("kmap", "-e", f"majority(x1..x{inputs})", "-o", folder / "map.svg")

    bits = (4, 100, 1000)
    yield "`check adder`, bits", bits, sized("check", "adder")
    yield "`check adder --prove`, bits", bits, sized("check", "adder", "--prove", "s >= a")
    where = sized("table", "adder", "--buses", "--where", "s == 5")
    yield "`table adder --where`, bits", bits, where
    yield "`formula parity`, inputs", (3, 30, 300), sized("formula", "parity")
    yield "`formula comparator`, bits", (2, 5, 8), sized("formula", "comparator")
    yield "`kmap`, inputs", (2, 4, 6), map_of


def networks(folder):
    @cache
    def layers(inputs):
        rng = np.random.default_rng(inputs)
        hidden, scores = (rng.choice([-1, 1], shape) for shape in ((32, inputs), (10, 32)))
        return [(hidden, [0.5] * 32, "sign"), (scores, [0] * 10, "argmax")]

    def build(inputs):
        return gatesim.from_layers(layers(inputs), input_kind="bit")

    def robust(inputs):
        rows = np.random.default_rng(0).integers(0, 2, (10, inputs))
        return partial(gatesim.robust, build(inputs), rows, 2)

    def quantise(inputs):
        return partial(gatesim.synthesize, build(inputs), keep_structure=True)

    inputs = (10, 200, 2000)
    yield "`from_layers`, inputs", inputs, lambda n: partial(build, n)
    yield "`robust`, 10 rows at 2 flips, inputs", inputs, robust
    yield "`keep_structure`, inputs", inputs, quantise


def pictures(folder):
    def schematic(n):
        return command("draw", saved(folder, n), "--style", "gates", "-o", folder / "gates.svg")

    yield "`draw --style gates`, neurons", (4, 20, 200), schematic
    for suffix in ("svg", "png", "pdf", "tex", "html", "dot"):

        def draw(n, suffix=suffix):
            return command("draw", saved(folder, n), "-o", folder / f"picture.{suffix}")

        sizes = (4, 10, 20) if suffix == "tex" else (4, 20, 200)  # A longer chain is past TeX.
        yield f"`draw` .{suffix}, neurons", sizes, draw
