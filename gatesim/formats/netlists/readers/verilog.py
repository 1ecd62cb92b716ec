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

from gatesim.formats.netlists.readers.blif import netlist_of
from gatesim.formats.netlists.readers.netlist import CUT_LATCHES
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
_UNDRIVEN = re.compile(r"Wire \S+?\.\\?(\S+)(?: (\[\d+\]))? is used but has no driver")
_OUT_OF_RANGE = re.compile(r"^(.*?):(\d+): Warning: .*out of bounds on signal `\\?(.*?)'", re.M)
_DRIVEN_TWICE = re.compile(r"multiple conflicting drivers for \S+?\.\\?([^\s:]+)")

_Ports = Mapping[str, Mapping[str, object]]
"""Each port of the module, as yosys describes it in JSON."""


def read(data: bytes, path: str, cut_latches: bool) -> Circuit:
    source = Source(path, decode(data, path))
    output, log = _synthesised(source)
    blif, _, description = output.rpartition("\n.end")
    modules = json.loads(description)["modules"] if blif else {}
    ports = next((m["ports"] for m in modules.values() if "top" in m["attributes"]), None)
    if not ports:
        raise CircuitError("there is no module with ports and logic", Place(source))
    _check_logic(source, ports, blif, log)
    if "\n.latch " in blif and not cut_latches:
        message = "the module has a register, or a variable that an `always` block may leave unset"
        raise CircuitError(f"{message}, and a circuit has no memory", Place(source), CUT_LATCHES)
    try:
        netlist = netlist_of(Source(path, f"{blif}\n.end\n"), cut_latches)
        netlist.port_order = list(ports)
        netlist.signed = [name for name, port in ports.items() if port.get("signed")]
        netlist.undefined = ()  # `_notes` reports `$undef`, without a line of the BLIF.
        circuit = netlist.build()
    except CircuitError as error:  # Lines of the BLIF would mean nothing to the user.
        problems = [problem._replace(at=Place(source), see=()) for problem in error.problems]
        raise CircuitError.of(problems) from None
    for note in _notes(circuit):
        warnings.warn(Note(f"{path}: {note}"), stacklevel=2)
    return circuit


def _check_logic(source: Source, ports: _Ports, blif: str, log: str) -> None:
    """Refuse what is not two-valued logic. yosys would choose a value, and at most warn."""
    at = Place(source)
    if both := [name for name, port in ports.items() if port["direction"] == "inout"]:
        raise CircuitError(f"a circuit has no inout ports: {listing(both)}", at)
    if "\n.subckt $_TBUF_ " in blif:
        fix = "Choose between the drivers with a multiplexer."
        raise CircuitError("a circuit has no tri-state logic: no signal is `z`", at, fix)
    if twice := _DRIVEN_TWICE.search(log):
        raise CircuitError(f"`{twice[1]}` is wired to more than one driver", at)
    if undriven := dict.fromkeys(wire + bit for wire, bit in _UNDRIVEN.findall(log)):
        fix = "Look for a misspelt name, a missing `assign`, or an input left unconnected."
        raise CircuitError(f"nothing drives {listing(undriven)}", at, fix)
    if outside := _OUT_OF_RANGE.search(log):
        file, line, vector = outside.groups()
        raise CircuitError(f"this selects a bit that `{vector}` lacks", _place(source, file, line))


def _notes(circuit: Circuit) -> Iterator[str]:
    """Where the circuit says more, or less, than the module."""
    if "$undef" in circuit.kinds:
        yield "an output depends on an `x`, which is taken as 0"
    if circuit.signed:
        names = listing(circuit.signed)
        yield f"signed ports keep their bits, but are read as unsigned numbers: {names}"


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
    if not (found := _ERROR.search(log)):
        message = f"yosys stopped with status {done.returncode}, and gave no reason"
        fix = "Look for a module that contains itself, or a vector or loop too large for memory."
        raise CircuitError(message, Place(source), fix)
    file, line, cause = found.groups()
    raise CircuitError(f"yosys cannot read this: {cause.strip()}", _place(source, file, line))


def _place(source: Source, file: str | None, line: str | None) -> Place:
    """A place that yosys names, in the design or in a file that it includes."""
    return Place(Source(file) if file and file != "<stdin>" else source, int(line or 0))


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
