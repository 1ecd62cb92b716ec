"""`gatesim formula`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from gatesim.cli import options
from gatesim.cli.output import choose_format, emit, emit_circuit, progress_bar
from gatesim.cli.sources import NamedCircuit
from gatesim.minimization.answers import DEFAULT_SECONDS
from gatesim.minimization.minimize import FORMS, minimize
from gatesim.minimization.notation import NOTATIONS
from gatesim.model.errors import CircuitError

_FORMATS = ("text", "json", "latex", *options.CIRCUIT_FORMATS)


@click.command("formula")
@options.circuit_argument
@click.option(
    "--form",
    type=options.choice(FORMS),
    help="sop is the minimal sum of products, and pos the minimal product of sums."
    " By default it is sop, unless one gate such as XOR is shorter.",
)
@click.option(
    "--notation",
    type=options.choice(NOTATIONS),
    help="`a and not b`, AB' or LaTeX. By default words, or algebra if the circuit is so written.",
)
@options.cone_option
@options.set_option
@options.inputs_option
@options.target_option
@options.timeout_option(
    DEFAULT_SECONDS, "Time for the search for a minimum. After it comes the best formula so far."
)
@options.format_option(_FORMATS)
@options.output_option("Write to this file. With .yaml, it is a circuit of the formulas.")
def command(
    source: NamedCircuit,
    form: str | None,
    notation: str | None,
    cone: tuple[str, ...],
    settings: dict[str, str],
    inputs: tuple[str, ...],
    target: tuple[str, ...],
    timeout: float,
    format_: str | None,
    output: str | None,
) -> None:
    """Simplify each output to a shortest formula.

    CIRCUIT may also be a truth table. Don't-cares take whichever value is shorter. Each formula is
    proved equal to its output, and is proved minimal too unless a note says otherwise.

    \b
    Examples:
      gatesim formula full_adder
      gatesim formula -e "F(A,B,C,D) = m(1,3,7,11,15) + d(0,2,5)" --form pos
      gatesim formula xor --form nand -o nands.yaml
      gatesim draw nands.yaml --style gates
    """
    if not format_ and Path(output or "").suffix.lower() in (".svg", ".png", ".pdf", ".html"):
        fix = "Write the circuit with `-o f.yaml`, then run `gatesim draw f.yaml --style gates`."
        raise CircuitError("`formula` makes no picture", fix=fix)
    format_ = choose_format(format_, output, _FORMATS)
    if format_ == "latex" and notation not in (None, "latex"):
        raise click.UsageError(f"A LaTeX file cannot have --notation {notation}.")
    circuit = source.spec(inputs, target)
    with progress_bar("Minimising") as progress:
        formulas = minimize(
            circuit,
            settings,
            form=form,
            notation="latex" if format_ == "latex" else notation,
            cone=cone,
            timeout=timeout,
            progress=progress,
        )
    if format_ in options.CIRCUIT_FORMATS:
        emit_circuit(formulas.circuit, format_, output)
    elif format_ == "json":
        records = {name: asdict(result) for name, result in formulas.items()}
        emit([f"{json.dumps(records, ensure_ascii=False, indent=2)}\n".encode()], output)
    elif format_ == "latex":  # The `%` lets a sentence go on straight after `\input`.
        lines = "\\par\n".join(f"${result.line}$" for result in formulas.values())
        emit([f"{lines}%\n".encode()], output)
    else:
        emit([f"{result.line}\n".encode() for result in formulas.values()], output)
