"""Reading a circuit file: find and expand its definitions, then build each in turn."""

from collections import abc
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from gatesim.formats.yaml.library import find_definitions
from gatesim.formats.yaml.nodes import NodeReader, read_connections, read_units
from gatesim.formats.yaml.outline import Definition, WrittenNode
from gatesim.formats.yaml.rehearsal import LeftOut
from gatesim.formats.yaml.tree import Item, Mapping, place
from gatesim.formats.yaml.values import (
    needs_escape,
    read_formula,
    read_integer,
    read_keyword,
    read_list,
    read_name,
    read_names,
    read_number,
    read_pairs,
    read_text,
    read_truth,
)
from gatesim.model.building.builder import Builder
from gatesim.model.building.parts import port_buses, port_names
from gatesim.model.circuit import Circuit
from gatesim.model.errors import MAX_PROBLEMS, CircuitError, Place, Problem
from gatesim.model.neuron import ACTIVATIONS, INPUT_KINDS


def read(data: bytes, path: str, params: abc.Mapping[str, int]) -> Circuit:
    definitions = find_definitions(data, path, params, rehearse=True)
    if rehearsal := next((found for found in definitions if found.is_rehearsal), None):
        _build_each(definitions[: definitions.index(rehearsal)])
        _Sections(rehearsal).rehearse()
        definitions = find_definitions(data, path, params, rehearse=False)
    _build_each(definitions)
    whole = definitions[-1]
    if whole.circuit is None:
        raise CircuitError.of(whole.problems)
    return whole.circuit


def _build_each(definitions: list[Definition]) -> None:
    for definition in definitions:
        if definition.circuit is None:
            try:
                definition.circuit = _Sections(definition).build()
            except CircuitError as error:
                definition.problems = list(error.problems)


def _inherited_problems(definition: Definition) -> list[Problem]:
    """The mistakes in the circuits that a definition uses or holds, with where it uses them."""
    problems: dict[tuple[str, Place | None], Problem] = {}
    for used, (use, at) in definition.uses.items():
        for problem in used.problems[: MAX_PROBLEMS + 1]:
            see = (*problem.see, (f"`{use}` is used here", at))
            problems.setdefault((problem.message, problem.at), problem._replace(see=see))
    for inner in definition.checked_inner:
        for problem in inner.problems:
            problems.setdefault((problem.message, problem.at), problem)
    for problem in definition.problems:
        problems.pop((problem.message, problem.at), None)
    return list(problems.values())


def _entries(item: Item | None) -> Iterator[tuple[Item, Item | None]]:
    """Names with their values, from a mapping or from a list in which a name may stand alone."""
    for part in [] if item is None else [item] if isinstance(item, Mapping) else read_list(item):
        yield from part.pairs if isinstance(part, Mapping) else [(part, None)]


class _Sections:
    """Feeds one definition to a builder. Those that it uses are built already."""

    def __init__(self, definition: Definition) -> None:
        self.definition, self.sections = definition, definition.sections
        self.builder = Builder(definition.template.name, written=True)
        self.groups: dict[str, abc.Sequence[str]] = {}
        self.buses: list[tuple[str, list[str], Place]] = []
        self._buses_are_sound = False

    def build(self) -> Circuit:
        builder, definition = self.builder, self.definition
        reader = self._read_up_to_nodes()
        for node in definition.nodes:
            reader.add(node)
        # The items take more memory than the graph will, so they go before it comes.
        definition.nodes.clear()
        # After a mistake in either section, its names would be reported again as missing.
        if self._read_outputs() and self._buses_are_sound:
            for bus in self.buses:
                builder.add_bus(*bus)
            self._read_signed()
            self._read_expect()
        self._read_port_order()
        return builder.build()

    def rehearse(self) -> None:
        """Raise the mistakes that show in the first and last turns of the loops."""
        left_out = LeftOut(self.definition)
        reader = self._read_up_to_nodes()
        if not self._buses_are_sound:
            self.builder.raise_problems()
        written = read_pairs(self.sections.get("buses"), "")
        for (name, members, at), (_, listed) in zip(self.buses, written, strict=True):
            self.builder.add_bus(name, members, at)
            if left_out.may_be_in(listed):
                left_out.add_bus(name)
        for node in self.definition.nodes:
            if left_out.may_be_read_by(node):
                for name in dict.fromkeys([node.name, *self._members(node)]):
                    self.builder.add_broken(name, node.at)
            else:
                reader.add(node)
        self.builder.check_nodes()

    def _members(self, node: WrittenNode) -> abc.Sequence[str]:
        """The units of a layer, or the ports and buses of a sub-circuit."""
        if used := node.used and node.used.circuit:
            return [*port_names(node.name, used), *port_buses(node.name, used)]
        return self.groups.get(node.name, ()) if _has_members(node.body) else ()

    def _read_up_to_nodes(self) -> NodeReader:
        """Read what the nodes depend on, and give the reader for them."""
        builder, definition = self.builder, self.definition
        builder.report_all([*definition.problems, *_inherited_problems(definition)])
        if not self.sections and builder.problems:
            builder.raise_problems()
        self._read_titles()
        activation, fire_on_tie, seed = self._read_defaults()
        self._find_groups()
        self._read_buses()
        signals = self._read_inputs(activation)
        self._read_ranges()
        signals.update(node.name for node in definition.nodes if not _has_members(node.body))
        signals = {name for name in signals if name not in self.groups and not needs_escape(name)}
        return NodeReader(builder, activation, fire_on_tie, seed, self.groups, signals)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except CircuitError as error:
            self.builder.report_all(error.problems)

    def _read_titles(self) -> None:
        with self._reporting():
            if "name" in self.sections:
                self.builder.name = read_text(self.sections["name"]).strip()
        with self._reporting():
            if "description" in self.sections:
                self.builder.description = read_text(self.sections["description"]).strip()

    def _read_defaults(self) -> tuple[str, bool | None, int]:
        activation, fire_on_tie, seed = "step", None, 0
        with self._reporting():
            if "activation" in self.sections:
                activation = read_keyword(self.sections["activation"], "activation", ACTIVATIONS)
        with self._reporting():
            if "fire_on_tie" in self.sections:
                fire_on_tie = read_truth(self.sections["fire_on_tie"])
        seeds = [s.sections["seed"] for s in self.definition.scopes() if "seed" in s.sections]
        with self._reporting():
            if seeds:
                seed = read_integer(seeds[0])
        return activation, fire_on_tie, seed

    def _find_groups(self) -> None:
        for node in self.definition.nodes:
            if not isinstance(node.body, dict):
                continue
            if "units" in node.body:
                with suppress(CircuitError):  # It is reported with the rest of the node.
                    units = range(read_units(node.body["units"]))
                    self.groups[node.name] = [f"{node.name}.{unit}" for unit in units]
            elif node.used and node.used.circuit:
                self.groups |= port_buses(node.name, node.used.circuit)

    def _read_buses(self) -> None:
        with self._reporting():
            for key, value in read_pairs(self.sections.get("buses"), "a: [a3..a0]"):
                members = [n for item in read_list(value) for n in read_names(item, self.groups)]
                self.buses.append((read_name(key), members, place(key)))
                self.groups.setdefault(read_name(key), members)
            self._buses_are_sound = True

    def _read_inputs(self, activation: str) -> set[str]:
        inputs: set[str] = set()
        try:
            for key, value in _entries(self.sections.get("inputs")):
                names, kind, at = read_names(key, self.groups), "bit", place(key)
                with self._reporting():
                    if value is not None:
                        kind = read_keyword(value, "input kind", INPUT_KINDS)
                    elif activation == "sign":
                        raise CircuitError(
                            "with `activation: sign`, the inputs must state their kinds",
                            place(self.sections["inputs"]),
                            "Write `{a: bipolar}` for -1/+1, or `{a: bit}` for 0/1.",
                        )
                for name in names:
                    self.builder.add_input(name, kind, at)
                inputs.update(names)
        except CircuitError as error:  # Without the inputs, every node would look wrong.
            self.builder.report_all(error.problems)
            self.builder.raise_problems()
        return inputs

    def _read_outputs(self) -> bool:
        """Whether the section was free of mistakes."""
        if "outputs" in self.sections:
            self.builder.state_outputs()
        with self._reporting():
            for key, value in _entries(self.sections.get("outputs")):
                shown, at = value or key, place(value or key)
                for name, signal in read_connections(key, shown, self.groups, self.groups):
                    self.builder.add_output(name, signal, at)
            return True
        return False

    def _read_ranges(self) -> None:
        with self._reporting():
            for key, value in read_pairs(self.sections.get("ranges"), "x: [0, 10]"):
                ends = [read_number(end) for end in read_list(value)]
                if len(ends) != 2 or ends[0] > ends[1]:
                    message = "a range is the least value, then the greatest"
                    raise CircuitError(message, place(value), "Write it as `[0, 10]`.")
                for name in read_names(key, self.groups):
                    if self.builder.input_kinds.get(name) != "real":
                        message = f"`ranges` is for real inputs, and `{name}` is not one"
                        raise CircuitError(message, place(key), "Remove it.")
                    self.builder.ranges[name] = ends[0], ends[1]

    def _read_port_order(self) -> None:
        if section := self.sections.get("ports"):
            with self._reporting():
                names = [n for item in read_list(section) for n in read_names(item, self.groups)]
                self.builder.order_ports(names, place(section))

    def _read_signed(self) -> None:
        if section := self.sections.get("signed"):
            with self._reporting():
                for item in read_list(section):
                    self.builder.mark_signed(read_name(item), place(item))

    def _read_expect(self) -> None:
        with self._reporting():
            for key, value in read_pairs(self.sections.get("expect"), "y: a xor b"):
                with self._reporting():
                    self.builder.add_expect(read_name(key), *read_formula(value))


def _has_members(body: object) -> bool:
    return isinstance(body, dict) and ("use" in body or "units" in body)
