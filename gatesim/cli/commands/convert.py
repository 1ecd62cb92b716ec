"""`gatesim convert`."""

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit_circuit
from gatesim.cli.sources import NamedCircuit


@click.command("convert")
@options.circuit_argument
@options.output_option("Write to this file, not to standard output.")
@options.format_option(options.CIRCUIT_FORMATS)
def command(
    source: NamedCircuit,
    output: str | None,
    format_: str | None,
) -> None:
    """Write a circuit in another format.

    Reads YAML, ONNX, Verilog, BENCH, BLIF, PLA, AIGER and .th. Writes YAML, Verilog (.v), BLIF,
    AIGER (.aig is binary, .aag is text) and .th. The function is kept exactly, or the conversion
    is refused.

    \b
    Examples:
      gatesim convert xor -o xor.v
      gatesim convert s27.bench --cut-latches -o s27.yaml
    """
    chosen = choose_format(format_, output, options.CIRCUIT_FORMATS)
    circuit = source.circuit()
    emit_circuit(circuit, chosen, output)
