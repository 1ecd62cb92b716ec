"""`gatesim convert`."""

import click

from gatesim.cli.options import (
    CIRCUIT_FORMATS,
    Reading,
    circuit_argument,
    format_option,
    open_circuit,
    output_option,
)
from gatesim.cli.output import choose_format, emit_circuit


@click.command("convert")
@circuit_argument
@output_option("Write to this file, not to standard output.")
@format_option(CIRCUIT_FORMATS)
def command(
    source: str | None,
    formula: str | None,
    reading: Reading,
    output: str | None,
    format_: str | None,
) -> None:
    """Write a circuit in another format.

    Reads YAML, BENCH, BLIF, PLA, AIGER and .th. Writes YAML, BLIF, AIGER (.aig is binary, .aag is
    text), .th and Verilog (.v). The function is kept exactly, or the conversion is refused.

    \b
    Examples:
      gatesim convert xor -o xor.v
      gatesim convert s27.bench --cut-latches -o s27.yaml
    """
    chosen = choose_format(format_, output, CIRCUIT_FORMATS)
    circuit = open_circuit(source, formula, reading)
    emit_circuit(circuit, chosen, output)
