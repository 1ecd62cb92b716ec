"""Run benchmark suites and print their results as Markdown tables.

A suite is a module here with `measure(folder)`, which builds its workloads in the scratch folder,
checks that gatesim and the peer agree, and yields Results.
"""

import compileall
import tempfile
from importlib import import_module
from pathlib import Path

import click

import gatesim
from benchmarks.measure import Unavailable

SUITES = (
    "tables",
    "commands",
    "loading",
    "reading",
    "networks",
    "checking",
    "robust",
    "formulas",
    "drawing",
    "schematics",
    "page",
    "training",
    "synthesis",
    "constructions",
    "mapping",
    "sweep",
)


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
def main(suites):
    """Time gatesim beside each installed peer. By default every suite runs."""
    compileall.compile_dir(Path(gatesim.__file__).parent, quiet=1)  # As an install does.
    for suite in suites or SUITES:
        print(f"\n### {suite}\n\n| Job | gatesim (s) | Peer | Peer (s) | Ratio | Remark |")
        print("|---|--:|---|--:|--:|---|")
        with tempfile.TemporaryDirectory() as folder:
            try:
                for result in import_module(f"benchmarks.{suite}").measure(Path(folder)):
                    print(row(result), flush=True)
            except Unavailable as reason:
                print(f"\nThe rest was skipped: {reason}.")


def row(result):
    job, ours, peer, theirs, remark = result
    compared = f"{theirs:.3g} | {theirs / ours:.2f}×" if theirs else " | "
    return f"| {job} | {ours:.3g} | {peer} | {compared} | {remark} |"


main()
