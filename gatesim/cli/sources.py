"""Opening the circuits and tables that a command line names."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypedDict

import click

from gatesim.checking.references import is_formula
from gatesim.cli.output import note
from gatesim.cli.shell import with_home
from gatesim.data.sources import is_table
from gatesim.formats.files import read_stream
from gatesim.formats.networks.argmax import with_argmax
from gatesim.formats.registry import load, loads
from gatesim.formats.yaml.parameters import check_parameters
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing

_FORMULA_SIGN = re.compile(r"[+'&|=>⊕∧∨→]| (and|or|xor) ")


class Reading(TypedDict, total=False):
    """How to read a circuit: the keywords of `load`."""

    params: dict[str, int]
    cut_latches: bool
    input_kind: str
    argmax: bool


class NamedCircuit(NamedTuple):
    """How the command line named a circuit: by a word, or by `-e`."""

    word: str | None
    formula: str | None
    reading: Reading

    @property
    def label(self) -> str:
        return "formula" if self.word is None else "<stdin>" if self.word == "-" else self.word

    @property
    def stem(self) -> str:
        """What to call a file that is made from this circuit, when there is no -o."""
        return "circuit" if self.word == "-" else Path(self.label).stem

    def other(self, word: str) -> "NamedCircuit":
        """Another word of the same command line, to be read in the same way."""
        return NamedCircuit(word, None, self.reading)

    def among(self, words: Sequence[str | None]) -> "NamedCircuit":
        """Without the parameters that only other circuits on the command line have."""
        params, others = self.reading.get("params"), [w for w in words if w and w != self.word]
        if not (params and others):
            return self
        own = _parameter_names(self.word)
        kept = {
            name: value
            for name, value in params.items()
            if name in own or not any(name in _parameter_names(word) for word in others)
        }
        return self._replace(reading={**self.reading, "params": kept})

    def circuit(self) -> Circuit:
        """Read the circuit, and note its likely slips."""
        from gatesim.analysis.slips import slips

        circuit = _read_circuit(*self)
        for slip in slips(circuit):
            note(str(slip))
        return circuit

    def spec(self, inputs: Sequence[str], target: Sequence[str]) -> Circuit:
        """As `circuit`, but it may also be a truth table, with its free rows in `.dont_care`."""
        if self.formula is not None or not self.word or not is_table(path := with_home(self.word)):
            if inputs or target:
                raise click.UsageError("--inputs and --target choose columns of a table.")
            return self.circuit()
        from gatesim.data.spec import load_spec

        _refuse_formula(self.word)
        spec = load_spec(path, inputs=inputs, targets=target)
        note_columns(self.word, spec)
        return spec

    def data(self) -> Circuit | str:
        """A circuit, whose truth table is the data; or else the path of a table."""
        path = self.word and with_home(self.word)
        return path if path and is_table(path, bare=True) else self.circuit()


def _read_circuit(source: str | None, formula: str | None, reading: Reading) -> Circuit:
    if (source is None) == (formula is None):
        raise click.UsageError(
            "Give one circuit: a file, a bundled name such as xor, or -e FORMULA."
        )
    if source is None:
        from gatesim.model.building.definitions import from_formula

        check_parameters("formula", reading.get("params", {}), ())
        return from_formula(str(formula))
    if source == "-":
        text = read_stream(sys.stdin.buffer, "standard input")
        circuit = loads(text, params=reading.get("params"), name="<stdin>")
        return with_argmax(circuit) if reading.get("argmax") else circuit
    _refuse_formula(source)
    return load(with_home(source), **reading)


def _refuse_formula(source: str) -> None:
    if _FORMULA_SIGN.search(source) and is_formula(source):
        raise CircuitError(f"there is no file `{source}`", fix="For a formula, put -e before it.")


def note_columns(source: str, spec: Circuit) -> None:
    note(f"read {source} with inputs {listing(spec.inputs)} and outputs {listing(spec.outputs)}")


def reading_words(reading: Reading) -> list[str]:
    """The options that make another command read a circuit in the same way."""
    words = [f"--param={name}={value}" for name, value in reading.get("params", {}).items()]
    words += ["--cut-latches"] if reading.get("cut_latches") else []
    if (input_kind := reading.get("input_kind", "real")) != "real":
        words += ["--input-kind", input_kind]
    return [*words, "--argmax"] if reading.get("argmax") else words


def _parameter_names(word: str | None) -> list[str]:
    from gatesim.formats.yaml.library import parameters_of

    with suppress(CircuitError):  # It is reported when the circuit is read.
        return parameters_of(with_home(word)) if word else []
    return []
