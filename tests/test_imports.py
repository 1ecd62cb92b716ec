"""Imports point one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import gatesim

PACKAGE = Path(gatesim.__file__).parent
ORDER = [
    "cli",
    "training",
    "synthesis",
    "diagrams",
    "analysis",
    "tables",
    "data",
    "formats",
    "engine",
    "model",
]


def imports():
    """Each module, and the project's modules that it imports anywhere in its text."""
    found = {}
    for path in (path for package in ORDER for path in (PACKAGE / package).glob("*.py")):
        names = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        own = {name for name in names if name.split(".")[0] == "gatesim"}
        found[f"gatesim.{path.parent.name}.{path.stem}"] = own
    return found


def test_packages_import_only_those_after_them():
    for module, imported in imports().items():
        allowed = ORDER[ORDER.index(module.split(".")[1]) :]
        assert [name for name in imported if f"{name}.".split(".")[1] not in allowed] == [], module


def test_modules_have_no_import_cycle():
    graph = imports()
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)


def test_every_public_name_resolves():
    assert [getattr(gatesim, name).__name__ for name in gatesim.__all__] == gatesim.__all__
