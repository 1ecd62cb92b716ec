"""Circuits of perceptron neurons: exact tables, diagrams, proofs, training and synthesis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gatesim.analysis.info import analyze as analyze
    from gatesim.checking.check import check as check
    from gatesim.checking.robust import robust as robust
    from gatesim.diagrams.diagram import draw as draw
    from gatesim.diagrams.karnaugh.kmap import kmap as kmap
    from gatesim.formats.networks.layers import from_layers as from_layers
    from gatesim.formats.networks.layers import from_sklearn as from_sklearn
    from gatesim.formats.registry import dumps as dumps
    from gatesim.formats.registry import from_dict as from_dict
    from gatesim.formats.registry import load as load
    from gatesim.formats.registry import loads as loads
    from gatesim.formats.registry import save as save
    from gatesim.minimization.minimize import minimize as minimize
    from gatesim.model.building.definitions import from_formula as from_formula
    from gatesim.model.building.editing import from_networkx as from_networkx
    from gatesim.model.circuit import Circuit as Circuit
    from gatesim.model.errors import CircuitError as CircuitError
    from gatesim.model.errors import Note as Note
    from gatesim.plots.plot import plot as plot
    from gatesim.synthesis.synthesize import synthesize as synthesize
    from gatesim.tables.evaluation import evaluate as evaluate
    from gatesim.tables.evaluation import explain as explain
    from gatesim.tables.evaluation import predict as predict
    from gatesim.tables.table import truth_table as truth_table
    from gatesim.training.train import train as train

# Each name is imported on first use, so that a command loads only what it needs.
_HOMES = {
    "Circuit": "model.circuit",
    "CircuitError": "model.errors",
    "Note": "model.errors",
    "analyze": "analysis.info",
    "check": "checking.check",
    "draw": "diagrams.diagram",
    "dumps": "formats.registry",
    "evaluate": "tables.evaluation",
    "explain": "tables.evaluation",
    "from_dict": "formats.registry",
    "from_formula": "model.building.definitions",
    "from_layers": "formats.networks.layers",
    "from_networkx": "model.building.editing",
    "from_sklearn": "formats.networks.layers",
    "kmap": "diagrams.karnaugh.kmap",
    "load": "formats.registry",
    "loads": "formats.registry",
    "minimize": "minimization.minimize",
    "plot": "plots.plot",
    "predict": "tables.evaluation",
    "robust": "checking.robust",
    "save": "formats.registry",
    "synthesize": "synthesis.synthesize",
    "train": "training.train",
    "truth_table": "tables.table",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gatesim' has no attribute {name!r}")
    from gatesim.arguments import naming_wrong_arguments

    value = getattr(import_module(f"gatesim.{_HOMES[name]}"), name)
    value = globals()[name] = value if isinstance(value, type) else naming_wrong_arguments(value)
    return value


def __dir__() -> list[str]:
    return __all__
