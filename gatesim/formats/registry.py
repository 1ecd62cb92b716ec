"""Loading and saving circuits, in the format that a file's extension names.

A format is a module with one or both of

    read(data: bytes, path: str, cut_latches: bool) -> Circuit
    write(circuit: Circuit, suffix: str) -> bytes

and is imported only when it is used. In place of `cut_latches`, the YAML reader takes `params`, and
the ONNX reader `input_kind` and `argmax`.
"""

import os
import warnings
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from gatesim.formats.bundled import bundled_names, bundled_path
from gatesim.formats.files import FilePath, read_file, write_file
from gatesim.formats.networks.argmax import with_argmax
from gatesim.formats.yaml.parameters import whole_numbers
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, WrongType, check_choice, listing, wrong_type
from gatesim.model.memory import collector_paused
from gatesim.model.neuron import INPUT_KINDS

CircuitLike = Circuit | FilePath
"""A circuit, or what `load` takes."""
Params = Mapping[str, int]
"""Values for the `params` of a circuit file."""

READERS = {
    ".yaml": "yaml.reader",
    ".yml": "yaml.reader",
    ".json": "yaml.reader",
    ".bench": "netlists.readers.bench",
    ".blif": "netlists.readers.blif",
    ".pla": "netlists.readers.pla",
    ".aig": "netlists.readers.aiger",
    ".aag": "netlists.readers.aiger",
    ".th": "netlists.readers.th",
    ".v": "netlists.readers.verilog",
    ".sv": "netlists.readers.verilog",
    ".onnx": "networks.onnx_reader",
}
WRITERS = {
    ".yaml": "yaml.writer",
    ".yml": "yaml.writer",
    ".blif": "netlists.writers.blif",
    ".aig": "netlists.writers.aiger",
    ".aag": "netlists.writers.aiger",
    ".th": "netlists.writers.th",
    ".v": "netlists.writers.verilog",
    ".sv": "netlists.writers.verilog",
}

_TABLE_USES = (
    "A CSV file goes to `synth FILE`, `train FILE`, `check --against FILE` or `run --data FILE`."
)


def load(
    source: FilePath,
    *,
    params: Params | None = None,
    cut_latches: bool = False,
    input_kind: str = "real",
    argmax: bool = False,
) -> Circuit:
    """Read a YAML file, a netlist, a network, or a bundled circuit (a word with no extension).

    `input_kind` is for ONNX, which does not say whether inputs are bits. `argmax` makes the last
    layer an argmax layer.
    """
    check_choice("input kind", input_kind, INPUT_KINDS)
    path = path_of(source)
    suffix = Path(path).suffix.lower() or ".yaml"
    if suffix in (".csv", ".tsv"):
        raise CircuitError(f"cannot read {path}: it is a table, not a circuit", fix=_TABLE_USES)
    if suffix not in READERS:
        fix = f"The formats are {', '.join(READERS)}. Export a trained model as ONNX."
        raise CircuitError(f"cannot read {path}: `{suffix}` is not a circuit format", fix=fix)
    if not os.path.lexists(path) and path.removesuffix(".yaml") in bundled_names():
        fix = f"For the bundled circuit, write `{Path(path).stem}` with no extension."
        raise CircuitError(f"cannot read {path}: there is no such file", fix=fix)
    data = read_file(path, circuit=True)
    if READERS[suffix] == READERS[".yaml"]:
        circuit = _read(suffix, data, path, whole_numbers(params))
    else:
        if names := whole_numbers(params):
            fix = "Only a YAML circuit has `params`. A Verilog module keeps its default values."
            raise CircuitError(f"cannot set {listing(names)} in {path}", fix=fix)
        if suffix == ".onnx":
            return _read_network(data, path, input_kind, argmax)
        circuit = _read(suffix, data, path, cut_latches)
    return with_argmax(circuit) if argmax else circuit


def path_of(source: FilePath) -> str:
    if not isinstance(source, str | os.PathLike):
        raise wrong_type("a path or a bundled name", source)
    path = os.fspath(source)
    is_word = isinstance(source, str) and not Path(path).suffix and Path(path).name == path
    return str(bundled_path(path)) if is_word else path


def as_circuit(source: CircuitLike) -> Circuit:
    if isinstance(source, Circuit):
        return source
    if not isinstance(source, str | os.PathLike):
        raise wrong_type("a Circuit, a path or a bundled name", source)
    return load(source)


def loads(text: str | bytes, *, params: Params | None = None, name: str = "<text>") -> Circuit:
    """Read a circuit from YAML text. `name` stands for the file in errors."""
    if not isinstance(text, str | bytes):
        raise wrong_type("YAML text", text)
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    return _read(".yaml", data, name, whole_numbers(params))


def from_dict(data: Mapping[str, object], *, params: Params | None = None) -> Circuit:
    """Read a circuit from the structure of a circuit file, as dicts, lists, text and numbers."""
    if not isinstance(data, Mapping):
        raise wrong_type("a dict", data)
    from gatesim.formats.yaml.from_data import file_text

    return loads(file_text(data), params=params, name="<dict>")


def save(circuit: CircuitLike, path: FilePath) -> None:
    """Write a circuit, in the format that the extension names."""
    if not isinstance(path, str | os.PathLike):
        message = f"expected a path to save to, not {type(path).__name__}"
        raise WrongType(message, fix="Write `save(circuit, path)`. For the text, use `dumps`.")
    write_file(path, encode(as_circuit(circuit), Path(path).suffix))


def dumps(circuit: CircuitLike) -> str:
    """A circuit as YAML text."""
    return encode(as_circuit(circuit), ".yaml").decode()


def encode(circuit: Circuit, suffix: str) -> bytes:
    suffix = suffix.lower() or ".yaml"
    if suffix not in WRITERS:
        raise CircuitError(
            f"cannot write a circuit as `{suffix}`", fix=f"The formats are {', '.join(WRITERS)}."
        )
    with collector_paused():
        data: bytes = import_module(f"gatesim.formats.{WRITERS[suffix]}").write(circuit, suffix)
    if circuit.dont_care and not (suffix in (".yaml", ".yml") and circuit.lists_dont_cares):
        message = f"the don't-cares of {circuit.name} are dropped: each row keeps its present value"
        warnings.warn(Note(message), stacklevel=2)
    return data


def _read(suffix: str, data: bytes, path: str, option: bool | Params) -> Circuit:
    reader = import_module(f"gatesim.formats.{READERS[suffix]}")
    with collector_paused():
        circuit: Circuit = reader.read(data, path, option)
    return circuit


def _read_network(data: bytes, path: str, input_kind: str, argmax: bool) -> Circuit:
    if not find_spec("onnx"):
        message = f"cannot read {path}: that needs the onnx package"
        raise CircuitError(message, fix='Install it with: pip install "gatesim[onnx]"')
    from gatesim.formats.networks.onnx_reader import read

    with collector_paused():
        return read(data, path, input_kind, argmax)
