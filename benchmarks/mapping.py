"""`gatesim synth` on other public circuits, for size and for depth."""

import re

from benchmarks.measure import Result, abc, corpus
from benchmarks.synthesis import described, synthesised

CIRCUITS = (
    "iscas/c432.bench",
    "iscas/c1355.bench",
    "iscas/c2670.bench",
    "mcnc/alu2.blif",
    "epfl/i2c.aig",
)


def measure(folder):
    for name in CIRCUITS:
        source = corpus() / name
        report = abc(f"read {source}; strash; print_stats")
        gates, depth = re.search(r"and = *(\d+) +lev = *(\d+)", report).groups()
        for aim in ("size", "depth"):
            seconds, circuit = synthesised(source, folder, "--optimize", aim)
            remark = f"{described(circuit)}; the source has {int(gates):,} AND gates, depth {depth}"
            yield Result(f"{source.stem}, {aim}", seconds, remark=remark)
