"""Checking what a circuit shows to the outside: its outputs, buses, classes and `expect`."""

from collections.abc import Iterable, Mapping, Sequence

from gatesim.model.building.namespace import Namespace, SubCircuit, Written
from gatesim.model.building.parts import port_names
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Place, listing, suggestion
from gatesim.model.formulas.parser import parse_arithmetic
from gatesim.model.formulas.terms import Scope, names_in
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS


def unread_outputs(names: Namespace, needs: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """The outputs of a circuit that lists none: those of the nodes that nothing reads."""
    read = {source for sources in needs.values() for source in sources}
    unread = [name for node in names.nodes if node not in read for name in _signals(names, node)]
    return {name: names.ports.get(name, name) for name in unread}


def _signals(names: Namespace, name: str) -> list[str]:
    node = names.nodes[name]
    if isinstance(node, SubCircuit) and len(node.circuit.outputs) != 1:
        return list(port_names(name, node.circuit))
    return [unit.name for unit in node] if isinstance(node, list) else [name]


def resolve_outputs(names: Namespace) -> dict[str, str]:
    outputs = {}
    for name, (source, at) in (names.outputs or {}).items():
        signal = outputs[name] = names.ports.get(source, source)
        if names.check_signal(source, at) and name != signal and names.kind(name):
            names.report(
                f"output `{name}` shows `{source}`, but another signal is called `{name}`",
                at,
                "Rename one of them.",
            )
    return outputs


def resolve_buses(names: Namespace, outputs: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    buses = {}
    for name, (members, at) in names.buses.items():
        if name in outputs or name in names.ports or names.kind(name):
            names.report(f"bus `{name}` has the name of a signal", at, "Rename one of them.")
        buses[name] = tuple(m if m in outputs else names.ports.get(m, m) for m in members)
        if not members or len(set(buses[name])) < len(members):
            names.report(f"bus `{name}` must list one or more signals, each once", at)
        for member in members:
            if member in outputs or names.check_signal(member, at):
                kind = names.kind(outputs.get(member) or names.ports.get(member, member))
                if kind and kind not in LEVELS and kind not in ("sigmoid", "tanh"):
                    names.report(f"a bus holds bits, and `{member}` is {kind}", at)
    return buses


def check_port_order(
    names: Namespace, outputs: Mapping[str, str], order: Sequence[str], at: Place | None
) -> None:
    if order and sorted(order) != sorted({*names.input_kinds, *outputs}):
        fix = "Correct the list, or remove it to have the inputs first."
        names.report("`ports` must list each input and output once", at, fix)


def check_signed(names: Namespace, outputs: Mapping[str, str], signed: Sequence[Written]) -> None:
    for name, at in signed:
        if not (name in names.buses or name in names.input_kinds or name in outputs):
            names.report(f"`signed` is for buses and ports, and `{name}` is neither", at)


def check_classes(names: Namespace) -> None:
    for name, classes in names.classes.items():
        node, at = names.nodes.get(name), names.declared.get(name)
        in_layer = isinstance(names.nodes.get(names.owners.get(name, "")), list)
        if in_layer or (isinstance(node, list) and node[0].activation not in LAYER_ACTIVATIONS):
            names.report("`classes` is for a softmax layer, an argmax layer or a single neuron", at)
        elif node is not None:
            count = len(node) if isinstance(node, list) else 2
            if len(classes) != count or len(set(classes)) != count:
                names.report(f"`{name}` needs {count} different class names", at)


def check_expect(
    names: Namespace,
    expect: Mapping[str, Written],
    outputs: Mapping[str, str],
    buses: Mapping[str, Sequence[str]],
    circuit: Circuit | None,
) -> None:
    """`circuit` gives the classes that a formula may read. After a mistake there is none."""
    if not expect:
        return
    classes = [] if circuit else ["class"]
    for classifier in circuit.classifiers if circuit else ():
        classes += [classifier.column, *classifier.classes]
    words = (name for name in classes if not name[:1].isdigit())
    known = dict.fromkeys([*names.input_kinds, *buses, *outputs, *names.neurons, *words])
    scope = Scope(known, buses, list(names.input_kinds))
    for target, (text, at) in expect.items():
        if target not in outputs and target not in buses and target not in names.broken:
            fix = f"Choose from {listing([*outputs, *buses])}."
            names.report(f"`expect` names `{target}`, which is no output or bus", at, fix)
        try:
            terms = parse_arithmetic(text, at, scope)
        except CircuitError as error:
            names.report_all(error.problems)
            continue
        for name, offset in names_in(terms).items():
            place = at and at.shifted(offset)
            if name == target and name not in names.input_kinds:
                fix = "Say what it should be in terms of the inputs."
                names.report(f"`{target}` is expected to equal a formula of itself", place, fix)
            elif name not in known and name not in names.broken:
                names.report(f"there is no signal or bus `{name}`", place, suggestion(name, known))
