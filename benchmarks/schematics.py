"""Gate schematics beside netlistsvg's, of the same netlists: wire crossings, and time.

It needs yosys, and netlistsvg from npm.
"""

import json
import random
import re
import xml.etree.ElementTree as ET
from itertools import pairwise

from benchmarks.measure import GATESIM, Result, corpus, run, timed, tool

NETLISTS = (
    *("iscas/c17.bench", "iscas/c432.bench", "iscas/c499.bench"),
    *("mcnc/cm85a.blif", "mcnc/rd53.blif", "mcnc/z4ml.blif", "mcnc/comp.blif"),
    *("mcnc/parity.blif", "epfl/ctrl.blif"),
)
BUNDLED = ("full_adder", "adder4", "alu4", "multiplier4", "seven_segment", "comparator8")
SVG = "{http://www.w3.org/2000/svg}"


def measure(folder):
    ours = theirs = 0
    for name, module in netlists(folder):
        result, mine, peers = compared(f"{name}, in two-input gates", *both_files(module, folder))
        ours, theirs = ours + mine, theirs + peers
        yield result
    # Each tool takes the published file, with its gates of up to nine inputs.
    published = corpus() / "iscas/c432"
    script = f'read_verilog "{published}.v"; write_json "{folder / "c432.json"}"'
    run(tool("yosys"), "-q", "-p", script)
    result, _, _ = compared("c432", f"{published}.bench", folder / "c432.json", repeats=5)
    totals = f"in two-input gates, {ours:,} crossings in all against {theirs:,}"
    yield result._replace(remark=f"{result.remark}; the target is a ratio of 2; {totals}")


def compared(job, bench, netlist, repeats=1):
    """Both whole commands, and the crossings in each picture."""
    our_svg, their_svg = netlist.with_suffix(".ours.svg"), netlist.with_suffix(".theirs.svg")
    ours, _ = timed(lambda: run(*GATESIM, "draw", bench, "--style=gates", "-o", our_svg), repeats)
    theirs, _ = timed(lambda: run(tool("netlistsvg"), netlist, "-o", their_svg), repeats)
    mine, peers = crossings(our_wires(our_svg)), crossings(their_wires(their_svg))
    remark = f"{mine:,} crossings against {peers:,}"
    return Result(f"schematic of {job}", ours, "netlistsvg", theirs, remark), mine, peers


def netlists(folder):
    """Each circuit as a module of yosys's JSON, in gates that both tools draw as one symbol."""
    blif, mapped = folder / "source.blif", folder / "mapped.json"
    for source in (*BUNDLED, *NETLISTS):
        run(*GATESIM, "convert", source if source in BUNDLED else corpus() / source, "-o", blif)
        script = f'read_blif "{blif}"; techmap; abc -g AND,OR,XOR; opt_clean; write_json "{mapped}"'
        run(tool("yosys"), "-q", "-p", script)
        (module,) = json.loads(mapped.read_text())["modules"].values()
        yield source, module
    for gates in (10, 30, 100):
        yield f"{gates} random gates", random_module(gates, random.Random(gates))


def random_module(gates, rng):
    nets = list(range(2, 2 + max(4, gates // 6)))
    ports = {f"x{net}": {"direction": "input", "bits": [net]} for net in nets}
    cells, read = {}, set()
    for net in range(nets[-1] + 1, nets[-1] + 1 + gates):
        a, b = rng.sample(nets, 2)
        cells[f"g{net}"] = {
            "type": rng.choice(["$_AND_", "$_OR_", "$_XOR_"]),
            "port_directions": {"A": "input", "B": "input", "Y": "output"},
            "connections": {"A": [a], "B": [b], "Y": [net]},
        }
        nets.append(net)
        read |= {a, b}
    unread = [net for net in nets[len(ports) :] if net not in read]
    ports |= {f"y{net}": {"direction": "output", "bits": [net]} for net in unread}
    return {"ports": ports, "cells": cells}


def both_files(module, folder):
    """The module as BENCH for gatesim and as JSON for netlistsvg."""
    lines = []
    for name, port in module["ports"].items():
        (net,) = port["bits"]
        if port["direction"] == "input":
            lines.append(f"INPUT(n{net})")
        else:
            source = {"0": "gnd", "1": "vdd"}.get(net, f"n{net}")
            lines += [f"OUTPUT(out_{name})", f"out_{name} = BUF({source})"]
    for cell in module["cells"].values():
        nets = {pin: f"n{net}" for pin, (net,) in cell["connections"].items()}
        lines.append(f"{nets.pop('Y')} = {cell['type'].strip('$_')}({', '.join(nets.values())})")
    bench, netlist = folder / "gates.bench", folder / "gates.json"
    bench.write_text("\n".join(lines))
    netlist.write_text(json.dumps({"modules": {"top": module}}))
    return bench, netlist


def our_wires(path):
    for group in ET.parse(path).iter(f"{SVG}g"):
        for wire in group.iter(f"{SVG}path") if "edge" in group.get("class").split() else ():
            points = [
                (float(x), float(y)) for x, y in re.findall("([^ML,]+),([^ML]+)", wire.get("d"))
            ]
            yield from ((group.get("data-signal"), *ends) for ends in pairwise(points))


def their_wires(path):
    for line in ET.parse(path).getroot().findall(f"{SVG}line"):
        ends = [(float(line.get(f"x{end}")), float(line.get(f"y{end}"))) for end in "12"]
        yield line.get("class"), *ends


def crossings(wires):
    """The points at which a level stretch of one net passes through an upright one of another."""
    level, upright = set(), set()
    for net, (x1, y1), (x2, y2) in wires:
        if y1 == y2:
            level.add((net, y1, *sorted((x1, x2))))
        else:
            upright.add((net, x1, *sorted((y1, y2))))
    return len(
        {
            (x, y)
            for net, y, left, right in level
            for other, x, top, bottom in upright
            if left < x < right and top < y < bottom and net != other
        }
    )
