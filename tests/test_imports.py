"""Imports point one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import gatesim

PACKAGE = Path(gatesim.__file__).parent
LAYERS = [
    {"cli"},
    {"training", "synthesis"},
    {"diagrams", "plots"},
    {"checking", "analysis", "minimization"},
    {"tables", "data"},
    {"solvers"},
    {"formats"},
    {"engine"},
    {"model"},
]
LAYER_OF = {package: number for number, layer in enumerate(LAYERS) for package in layer}


def imports():
    """Each module, and the project's modules that it imports anywhere in its text."""
    found = {}
    for path in PACKAGE.glob("*/**/*.py"):
        names = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        own = {name for name in names if name.split(".")[0] == "gatesim"}
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        found[module.removesuffix(".__init__")] = own
    return found


def package_of(module):
    return module.split(".")[1]


def test_no_package_imports_a_layer_above_it():
    for module, imported in imports().items():
        own = LAYER_OF[package_of(module)]
        assert [name for name in imported if LAYER_OF[package_of(name)] < own] == [], module


def test_packages_of_one_layer_have_no_import_cycle():
    graph = {package: set() for package in LAYER_OF}
    for module, imported in imports().items():
        graph[package_of(module)] |= set(map(package_of, imported)) - {package_of(module)}
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_modules_have_no_import_cycle():
    graph = imports()
    assert set(TopologicalSorter(graph).static_order()) >= set(graph)


def test_every_public_name_resolves():
    assert [getattr(gatesim, name).__name__ for name in gatesim.__all__] == gatesim.__all__
