"""Reading Verilog, by having yosys turn it into BLIF.

The design goes in through standard input, so no file's name is ever part of a yosys script.
"""

import json
import os
import re
import shutil
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

from gatesim.formats.netlists.readers.blif import read_text
from gatesim.formats.text import decode
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, Place, Source, listing
from gatesim.model.waiting import run_program

_STEPS = (
    "async2sync; dffunmap",  # Resets and enables become gates, which leaves plain latches.
    "rename -hide t:*; rename -enumerate -pattern n% w:*",  # A cell must not take a port's name.
    "write_blif -noalias",
    "blackbox; write_json",  # Only this tells the order of the ports.
)
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"[^"\n]*"', re.DOTALL)
_MODULE = re.compile(r"\bmodule\s+([A-Za-z_]\w*)(?![\w$])(.*?)(?:\bendmodule\b|\Z)", re.S | re.A)
_INSTANCE = re.compile(r"(?<![\w.])\w+(?=\s*[#(]|\s+[\w\\`])")  # `adder a1 (`, or `adder #(`.
_ERROR = re.compile(r"^(?:(.*?):(\d+): )?ERROR: (.*)", re.MULTILINE)
_UNDRIVEN = re.compile(r"Wire \S+?\.\\(\S+).* is used but has no driver")
_DRIVEN_TWICE = re.compile(r"multiple conflicting drivers for \S+?\.\\?([^\s:]+)")


def read(data: bytes, path: str, cut_latches: bool) -> Circuit:
    source = Source(path, decode(data, path))
    output, log = _synthesised(source)
    netlist, _, description = output.rpartition("\n.end")
    modules = json.loads(description)["modules"] if netlist else {}
    ports = next((m["ports"] for m in modules.values() if "top" in m["attributes"]), None)
    if not ports:
        raise CircuitError("there is no module with ports and logic", Place(source))
    if both := [name for name, port in ports.items() if port["direction"] == "inout"]:
        raise CircuitError(f"a circuit has no inout ports: {listing(both)}", Place(source))
    if "\n.subckt $_TBUF_ " in netlist:
        fix = "Choose between the drivers with a multiplexer."
        raise CircuitError("a circuit has no tri-state logic: no signal is `z`", Place(source), fix)
    if twice := _DRIVEN_TWICE.search(log):
        raise CircuitError(f"`{twice[1]}` is wired to more than one driver", Place(source))
    try:
        circuit = read_text(Source(path, f"{netlist}\n.end\n"), cut_latches, list(ports))
    except CircuitError as error:  # Lines of the BLIF would mean nothing to the user.
        problems = [problem._replace(at=Place(source), see=()) for problem in error.problems]
        raise CircuitError.of(problems) from None
    for note in _notes(circuit, ports, log):
        warnings.warn(Note(f"{path}: {note}"), stacklevel=2)
    return circuit


def _notes(circuit: Circuit, ports: Mapping[str, Mapping[str, object]], log: str) -> Iterator[str]:
    """Where the circuit says more, or less, than the module."""
    if undriven := sorted(set(_UNDRIVEN.findall(log))):
        yield f"nothing drives {listing(undriven)}, so yosys gives any value in place of `x`"
    elif "$undef" in circuit.kinds:
        yield "an output depends on an `x`, which is taken as 0"
    if signed := [name for name, port in ports.items() if port.get("signed")]:
        yield f"signed ports keep their bits, but are read as unsigned numbers: {listing(signed)}"


def _synthesised(source: Source) -> tuple[str, str]:
    """What yosys writes, and its warnings."""
    if not (yosys := shutil.which("yosys")):
        raise CircuitError(
            f"cannot read {source.name}: Verilog is read by yosys, which is not on the PATH",
            fix="Install it from https://yosyshq.net/yosys/, or give the design as BLIF or AIGER.",
        )
    language = "verilog -defer" + " -sv" * source.name.lower().endswith(".sv")
    top = _top_module(source)
    synth = f"synth -flatten {f'-top {top}' if top else '-auto-top'} -run"
    # Without `tribuf`, yosys would take `enable ? a : 1'bz` for `a`.
    script = "; ".join([f"{synth} :coarse; proc; tribuf; {synth} coarse:", *_STEPS])
    command = [os.path.abspath(yosys), "-q", "-f", language, "-p", script, "-"]
    folder = os.path.dirname(os.path.abspath(source.name))  # For `include`.
    done = run_program(command, "\n".join(source.lines).encode(), folder=folder)
    log = done.stderr.decode(errors="backslashreplace")
    if not done.returncode:
        return decode(done.stdout, source.name), log
    found = _ERROR.search(log)
    file, line, cause = found.groups() if found else (None, None, f"status {done.returncode}")
    at = Place(source if file in (None, "<stdin>") else Source(file), int(line or 0))
    raise CircuitError(f"yosys cannot read this: {cause.strip()}", at)


def _top_module(source: Source) -> str | None:
    """The module that no other uses, test benches apart; of several, the one named as the file."""
    text = _COMMENT_OR_STRING.sub(" ", source.text)
    bodies = {name: body for name, body in _MODULE.findall(text) if re.search(r"\boutput\b", body)}
    used = {w for name, body in bodies.items() for w in set(_INSTANCE.findall(body)) - {name}}
    tops = [name for name in bodies if name not in used]
    chosen = [name for name in tops if name == Path(source.name).stem] or tops
    if len(chosen) > 1:
        message = f"the modules {listing(chosen)} could each be the circuit"
        raise CircuitError(message, Place(source), "Give the file the name of the one that is.")
    return chosen[0] if chosen else None
